"""Products whose right matrix has two zeros in every four rows, and is stored without them.

Each stored element has a two-bit index. Of a pair, the first's is its place in the four, and the second's is
its place less one. Four indices make a byte, from the low bits up.
"""

from __future__ import annotations

from ...chips import BLOCK, FRACTAL
from ...dtypes import int8, int32, uint8
from ...ir.access import Access, Memory
from ...ir.arithmetic import cast, maximum, where
from ...ir.builder import load, store
from ...ir.expr import Expr, Lane
from ..core import this_core
from ..define import forms, in_memory, instruction, on_chips, same_dtype, supported, wide, within
from ..tensors import LocalTensor, scratch
from .load_data import LoadData2DParams
from .mmad import MmadParams, multiply, require_room
from .transfer import Axis, take_path, transfer

__all__ = ["load_data_with_sparse", "mmad_with_sparse"]

_PER_BYTE = 4


def _indices_of(weights: LocalTensor) -> LocalTensor:
    """The cube keeps them in a buffer of its own, at a quarter of the weights' address."""
    nbytes = this_core().chip.memories["L0B"] // _PER_BYTE
    return scratch(uint8, "sparse_indices", nbytes).moved(weights.start // _PER_BYTE)


def _load(dst: LocalTensor, src: LocalTensor, idx: LocalTensor, load_data_params: LoadData2DParams) -> None:
    """Load `repeat_times` consecutive fractals from `start_index` on, with 128 bytes of `idx` for each."""
    take_path(dst, src, "L1 L0B")
    on_chips("a sparse matrix", 2201)
    in_memory("L1", idx=idx)
    supported(same_dtype(dst=dst, src=src), (int8,))
    supported(idx.dtype, (uint8, int8))
    params = load_data_params.read()
    within("if_transpose", wide(params.if_transpose), 0, 0)
    first, nbytes = wide(params.start_index * FRACTAL), wide(params.repeat_times * FRACTAL)
    transfer(dst, src, Axis(nbytes), src_at=first)
    indices = load(idx.access("idx", [1], dtype=uint8, at=first // _PER_BYTE))
    store([nbytes // _PER_BYTE], (_indices_of(dst).access("the indices", [1]), indices))


def _load_as_documented(
    dst: LocalTensor, src: LocalTensor, idx: LocalTensor, *, load_data_param: LoadData2DParams
) -> None:
    _load(dst, src, idx, load_data_param)


load_data_with_sparse = forms("load_data_with_sparse", None, _load, _load_as_documented)


def spread_pair(indices: Expr, first: Expr, second: Expr, place: Expr) -> Expr:
    """What stands at one place of four, given a stored pair and its indices in the low four bits."""
    first_place = indices & 3
    second_place = maximum((indices >> 2 & 3) + 1, first_place)
    return where(first_place == place, first, 0) + where(second_place == place, second, 0)


def _spread(filter: LocalTensor, plain: Memory, k: Expr, columns: Expr) -> None:
    """Put the zeros back. The lanes are (fractal row, index byte, pair, place in the four, column)."""
    fractal_rows = wide((k + (2 * BLOCK - 1)) // (2 * BLOCK))
    require_room("filter", filter, fractal_rows * columns * BLOCK)
    first, second = (
        cast(load(filter.access("filter", [columns * BLOCK, _PER_BYTE, 2, 0, BLOCK], at=which)), int32)
        for which in range(2)
    )
    per_column = BLOCK // _PER_BYTE
    byte = load(_indices_of(filter).access("the indices", [columns * per_column, 1, 0, 0, per_column]))
    pair = cast(byte, int32) >> Lane(2) * 4
    value = spread_pair(pair, first, second, Lane(3))
    strides = (*(wide(columns * rows) for rows in (2 * BLOCK, 8, 4, 1)), wide(1))
    store([fractal_rows, per_column, 2, 4, columns], (Access(plain, int32, strides=strides), value))


@instruction("M")
def mmad_with_sparse(dst: LocalTensor, fm: LocalTensor, filter: LocalTensor, mmad_params: MmadParams) -> None:
    """As `mmad`, for a `filter` that `load_data_with_sparse` brought. `k` is the depth with the zeros."""
    on_chips("a sparse matrix", 2201)
    supported(fm.dtype, (int8,))
    multiply(dst, fm, filter, None, mmad_params, _spread)
