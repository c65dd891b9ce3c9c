"""`data_copy_pad`, which moves any number of bytes between GM and UB."""

from __future__ import annotations

from ...chips import BLOCK
from ...dtypes import DType, bool_, int64, uint8, uint16, uint32, uint64, unsigned
from ...errors import CompileError
from ...ir.arithmetic import all_ones, bitcast, cast, maximum, where
from ...ir.builder import load, stateful, store
from ...ir.control import branch
from ...ir.expr import Expr
from ..core import this_core
from ..define import fit, forms, multiple_of, on_chips, same_dtype, wide, within
from ..descriptors import Descriptor, bits
from ..signatures import Integer, Number, check_argument
from ..tensors import GlobalTensor, LocalTensor
from .data_copy import DataCopyParams
from .transfer import Axis, extent, take_path, transfer


@stateful
class DataCopyExtParams(Descriptor):
    """`block_count` pieces of `block_len` bytes. The strides are gaps: bytes in GM, blocks in UB."""

    block_count: Integer = bits(uint16, 1, high=4095)
    block_len: Integer = bits(uint32, high=(1 << 21) - 1)
    src_stride: Integer = bits(int64)
    dst_stride: Integer = bits(int64)
    rsv: Integer = bits(uint32)


@stateful
class DataCopyPadExtParams(Descriptor):
    """Elements to leave on each side of a piece, and with `is_pad` what to fill them with."""

    dtype: DType
    is_pad: Integer = bits(uint8)
    left_padding: Integer = bits(uint8)
    right_padding: Integer = bits(uint8)
    padding_value: Number = 0


@stateful
class DataCopyPadParams(Descriptor):
    """As `DataCopyPadExtParams`, but `padding_value` is the element's bits."""

    is_pad: Integer = bits(uint8)
    left_padding: Integer = bits(uint8)
    right_padding: Integer = bits(uint8)
    padding_value: Integer = bits(uint64)


def _whole_blocks(nbytes: Integer) -> Expr:
    return wide((nbytes + (BLOCK - 1)) & -BLOCK)


def _read(params: DataCopyExtParams | DataCopyParams, dtype: DType, *, to_ub: bool) -> tuple[Expr, ...]:
    """The count, the length, and the gaps in GM and in UB, all in bytes."""
    on_chips("padding", 2201, 3510)
    params = params.read()
    names = ("src_stride", "dst_stride") if to_ub else ("dst_stride", "src_stride")
    gm_gap, ub_gap = (wide(getattr(params, name)) for name in names)
    length = wide(params.block_len)
    multiple_of("block_len", length, dtype.size)
    if this_core().chip.arch == 3510:
        within(names[0], gm_gap, -length if to_ub else 0, (1 << 40) - 1)
        within(names[1], ub_gap, 0, uint16.limits[1])
        gm_gap, ub_gap = gm_gap if to_ub else maximum(gm_gap, 0), maximum(ub_gap, 0)
    else:
        gm_gap, ub_gap = fit(names[0], gm_gap, uint32), fit(names[1], ub_gap, uint32)
    return wide(params.block_count), length, gm_gap, ub_gap * BLOCK


def _padding_bits(padding: DataCopyPadExtParams | DataCopyPadParams, dtype: DType) -> Expr:
    word = unsigned(dtype.size)
    if isinstance(padding, DataCopyPadParams):
        return cast(padding.padding_value, word)
    if check_argument("dtype", padding.dtype, DType) is not dtype:
        raise CompileError(f"`pad_params` is for {padding.dtype}, but the tensors are {dtype}.")
    value = cast(check_argument("padding_value", padding.padding_value, Number), dtype)
    return cast(value, word) if dtype is bool_ else bitcast(value, word)


def _to_ub(
    dst: LocalTensor,
    src: GlobalTensor,
    data_copy_params: DataCopyExtParams | DataCopyParams,
    pad_params: DataCopyPadExtParams | DataCopyPadParams,
) -> None:
    """Each piece starts a block in UB, after its left padding; filler runs to the end of its last block."""
    dtype = same_dtype(dst=dst, src=src)
    size, word = dtype.size, unsigned(dtype.size)
    take_path(dst, src, ("GM", "UB"))
    count, length, gm_gap, ub_gap = _read(data_copy_params, dtype, to_ub=True)
    padding = pad_params.read()
    for side in ("left_padding", "right_padding"):
        within(side, getattr(padding, side), 0, BLOCK // size)
    left, right, is_pad = (
        wide(padding.left_padding * size),
        wide(padding.right_padding * size),
        padding.is_pad != 0,
    )
    value = _padding_bits(padding, dtype)
    if size == 8:
        within("padding_value", where(is_pad, cast(value, int64), 0), 0, 0)
    filler = where(is_pad, value, all_ones(word))
    count, width = wide(where(length > 0, count, 0)), _whole_blocks(left + length + right)
    pitch, data_end = wide(width + ub_gap), wide((left + length) & -size)

    def fill(start: Expr, end: Expr, element: Expr) -> None:
        lanes = dst.access("dst", [pitch // size, 1], dtype=word, at=start)
        store([extent(count), extent((end - start) // size)], (lanes, element))

    def repeat_first_element() -> None:
        fill(data_end, width, load(dst.access("dst", [pitch // size, 0], dtype=word)))

    fill(wide(0), left, filler)
    transfer(dst, src, Axis(count, pitch, length + gm_gap), Axis(length, 1, 1), dst_at=left)
    repeats = (left + right == 0) & ~(is_pad & (this_core().chip.arch == 3510))
    branch(
        data_end < width, lambda: branch(repeats, repeat_first_element, lambda: fill(data_end, width, filler))
    )


def _to_gm(dst: GlobalTensor, src: LocalTensor, data_copy_params: DataCopyExtParams | DataCopyParams) -> None:
    """Each piece starts a block in UB, and exactly its bytes reach GM."""
    dtype = same_dtype(dst=dst, src=src)
    take_path(dst, src, ("UB", "GM"))
    count, length, gm_gap, ub_gap = _read(data_copy_params, dtype, to_ub=False)
    transfer(dst, src, Axis(count, length + gm_gap, _whole_blocks(length) + ub_gap), Axis(length, 1, 1))


data_copy_pad = forms("data_copy_pad", None, _to_ub, _to_gm)
