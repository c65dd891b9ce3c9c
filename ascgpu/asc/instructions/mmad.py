"""The cube's matrix product. Its operands are unfolded from their fractals into plain matrices first."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

from ...check.kinds import Severity
from ...check.ordering import drain
from ...check.require import require
from ...chips import BLOCK, SIDE, Chip
from ...dtypes import (
    DType,
    bfloat16,
    float8_e4m3fn,
    float8_e5m2,
    float16,
    float32,
    hifloat8,
    int4x2,
    int8,
    int32,
    int64,
    uint8,
)
from ...errors import CompileError
from ...formulas.codes import DECODERS
from ...formulas.hfloat32 import FRACTION_BITS, round_to_hfloat32
from ...ir.access import ONE, Access, Memory, Scope
from ...ir.arithmetic import all_of, cast, maximum, minimum, where
from ...ir.builder import let, load, product, store
from ...ir.control import branch
from ...ir.expr import Expr, Lane, Value, known
from ..core import this_core
from ..define import forms, in_memory, same_dtype, supported, wide
from ..enums import TPosition
from ..tensors import LocalTensor
from .mmad_modes import (
    Hf32Mode,
    MmadParams,
    set_hf32_mode,
    set_hf32_trans_mode,
    set_mm_layout_transform,
    unit_flag_order,
)
from .transfer import Axis

__all__ = ["MmadParams", "mmad", "set_hf32_mode", "set_hf32_trans_mode", "set_mm_layout_transform"]

_FP8 = (float8_e4m3fn, float8_e5m2)
_TYPES = {
    2002: (int8, float16),
    2201: (int8, float16, bfloat16, float32, int4x2),
    3510: (int8, float16, bfloat16, float32, *_FP8, hifloat8),
}
_ALIGNMENT = 1024
_SELF_ORDERING = 10
"""Fractals of result from which a product needs no barrier against the one before or after."""


Spread = Callable[[LocalTensor, Memory, Expr, Expr], None]
"""Unfolds a sparse right matrix into a plain one, given the depth and the padded number of columns."""


class _Plain(NamedTuple):
    left: Memory
    right: Memory
    product: Memory


@cache
def _plain(chip: Chip) -> _Plain:
    growth = 8 if int4x2 in _TYPES[chip.arch] else 4  # from a byte to 32-bit numbers
    sizes = (growth * chip.memories["L0A"], growth * chip.memories["L0B"], chip.memories["L0C"])
    return _Plain(*(Memory(name, Scope.SLOT, size) for name, size in zip(_Plain._fields, sizes, strict=True)))


def _unfold(name: str, tensor: LocalTensor, plain: Memory, dtype: DType, along_k: Value, *axes: Axis) -> None:
    """Widen an operand. `along_k` is the plain matrix's stride between the two numbers of an int4x2."""
    decode = DECODERS.get(tensor.dtype)
    source = load(tensor.access(name, [axis.src_stride for axis in axes], dtype=uint8 if decode else None))
    numbers, strides = (
        decode(source) if decode else [cast(source, dtype)],
        tuple(wide(axis.dst_stride) for axis in axes),
    )
    targets = (
        Access(plain, dtype, offset=wide(wide(along_k) * each * dtype.size), strides=strides)
        for each in range(2)
    )
    store([axis.extent for axis in axes], *zip(targets, numbers, strict=False))


def require_room(name: str, tensor: LocalTensor, nbytes: Expr) -> None:
    memory = tensor.where
    size = this_core().chip.memories[memory]
    require(
        nbytes <= size,
        "local-out-of-bounds",
        lambda needed: f"At these sizes `{name}` takes {needed} bytes of {memory}, which has {size}.",
        nbytes,
        severity=Severity.FATAL,
    )


def _round_if_hf32(*matrices: tuple[Memory, Expr]) -> None:
    """Each plain matrix comes with its number of elements."""
    mode, arch = Hf32Mode.of_core(), this_core().chip.arch

    def round_in_place() -> None:
        for memory, elements in matrices:
            lanes = Access(memory, int32, strides=(ONE,))
            toward_zero, to_even = (round_to_hfloat32(load(lanes), arch, tie) for tie in (0, None))
            store([elements], (lanes, where(mode.ties_toward_zero, toward_zero, to_even)))

    if arch in FRACTION_BITS:
        branch(mode.enabled, round_in_place)


def multiply(
    dst: LocalTensor,
    fm: LocalTensor,
    filter: LocalTensor,
    bias: LocalTensor | None,
    params: MmadParams,
    spread: Spread | None = None,
) -> None:
    for memory, operand in (("L0C", {"dst": dst}), ("L0A", {"fm": fm}), ("L0B", {"filter": filter})):
        in_memory(memory, **operand)
    supported(
        fm.dtype if fm.dtype in _FP8 and filter.dtype in _FP8 else same_dtype(fm=fm, filter=filter), _TYPES
    )
    total = int32 if fm.dtype in (int8, int4x2) else float32
    if dst.dtype is not total or (bias is not None and bias.dtype is not total):
        raise CompileError(f"The product of {fm.dtype} matrices, and its bias, must be {total}.")
    if bias is not None and bias.where != "L0C":
        in_memory("BIAS", bias=bias)
    params = params.read()
    m, n, k = map(wide, (params.m, params.n, params.k))
    branch(all_of(m > 0, n > 0, k > 0), lambda: _multiply(dst, fm, filter, bias, params, spread))


def _multiply(
    dst: LocalTensor,
    fm: LocalTensor,
    filter: LocalTensor,
    bias: LocalTensor | None,
    params: MmadParams,
    spread: Spread | None,
) -> None:
    chip, total, per_block = this_core().chip, dst.dtype, BLOCK // fm.dtype.size
    m, n, k, plain = wide(params.m), wide(params.n), wide(params.k), _plain(chip)
    packed = 2 if fm.dtype is int4x2 else 1
    per_row = per_block * packed  # numbers in a fractal's row
    m1, n1, k1 = (wide((size + (unit - 1)) // unit) for size, unit in ((m, SIDE), (n, SIDE), (k, per_row)))
    pitch, columns = wide(k1 * per_row), wide(n1 * SIDE)
    require_room("fm", fm, m1 * k1 * SIDE * BLOCK)
    require_room("dst", dst, m1 * n1 * SIDE * SIDE * total.size)

    def unfold_matrix() -> None:
        padded = k1 + (k1 & 1) * cast(params.k_direction_align != 0, int64) if fm.dtype is float32 else k1
        down, along = (1, m1) if chip.arch == 3510 else (padded, 1)  # Nz or Zz, in fractals
        rows = Axis(m1, SIDE * pitch, down * SIDE * per_block), Axis(SIDE, pitch, per_block)
        along_row = Axis(k1, per_row, along * SIDE * per_block), Axis(per_block, packed)
        _unfold("fm", fm, plain.left, total, 1, *rows, *along_row)

    def unfold_vector() -> None:
        _unfold("fm", fm, plain.left, total, 1, Axis((k + (packed - 1)) // packed, packed))

    is_vector = all_of(m == 1, (params.disable_gemv == 0) | (chip.arch != 3510), spread is None)
    branch(is_vector, unfold_vector, unfold_matrix)
    if spread:
        spread(filter, plain.right, k, columns)
    else:
        require_room("filter", filter, n1 * k1 * SIDE * BLOCK)
        depth = Axis(k1, per_row * columns, per_block * columns), Axis(per_block, packed * columns, 1)
        _unfold("filter", filter, plain.right, total, columns, *depth, Axis(columns, 1, per_block))
    if fm.dtype is float32:
        _round_if_hf32((plain.left, (m - 1) * pitch + k), (plain.right, k * columns))
    left, right = (
        Access(each, total, strides=(step, ONE))
        for each, step in ((plain.left, pitch), (plain.right, columns))
    )
    inside = None if known(n % SIDE) == 0 else cast(Lane(0) * SIDE + Lane(2), int64) < n
    in_nz: list[Value] = [m1 * SIDE * SIDE, SIDE, 1]
    adds = let((params.cmatrix_init_val == 0) | (params.is_bias != 0), "adds")
    from_table = let(adds & (params.cmatrix_source != 0) & ("BIAS" in chip.memories))

    def in_place() -> None:
        target = dst.access("dst", [SIDE, in_nz[0], 1])
        product([m, n, k], replace(target, bounds=None), left, right, adds)

    def finish(start: LocalTensor | None) -> None:
        result = load(Access(plain.product, total, strides=(wide(SIDE), columns, wide(1))))
        if start is not None:
            strides = [SIDE, 0, 1] if start.where == "BIAS" else in_nz
            result = load(start.access("dst" if start is dst else "bias", strides, mask=inside)) + result
        store([n1, m, SIDE], (dst.access("dst", in_nz, mask=inside, align=_ALIGNMENT), result))

    def accumulate() -> None:
        if bias is not None:
            finish(bias)
        else:
            branch(from_table, lambda: finish(LocalTensor(total, TPosition.C2, 0)), lambda: finish(dst))

    def by_way_of_plain() -> None:
        product([m, columns, k], Access(plain.product, total, strides=(columns, ONE)), left, right)
        branch(adds, accumulate, lambda: finish(None))

    end = dst.start + m * n * total.size
    fits = all_of(dst.start >= maximum(dst.low, 0), end > dst.start, end <= minimum(dst.end, dst.region.size))
    is_whole = all_of(m % SIDE == 0, n % SIDE == 0, dst.start % _ALIGNMENT == 0, fits)
    with unit_flag_order(params.unit_flag, "M"):
        branch(m1 * n1 >= _SELF_ORDERING, partial(drain, "M"))
        branch(is_whole & ~(from_table if bias is None else adds), in_place, by_way_of_plain)


def _without_bias(dst: LocalTensor, fm: LocalTensor, filter: LocalTensor, params: MmadParams) -> None:
    """`dst` in L0C (Nz) is `fm` in L0A (Zz; Nz on dav-3510) times `filter` in L0B (Zn)."""
    multiply(dst, fm, filter, None, params)


def _with_bias(
    dst: LocalTensor, fm: LocalTensor, filter: LocalTensor, bias: LocalTensor | None, params: MmadParams
) -> None:
    """With `bias`, a row in the bias table or a matrix in L0C, the product is added to that."""
    multiply(dst, fm, filter, bias, params)


mmad = forms("mmad", "M", _without_bias, _with_bias)
