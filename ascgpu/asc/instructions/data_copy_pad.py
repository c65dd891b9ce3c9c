"""`data_copy_pad`, which moves any number of bytes between GM and UB, or from UB to L1."""

from __future__ import annotations

import enum

from ...chips import BLOCK
from ...dtypes import DType, bool_, float64, int64, uint8, uint16, uint32, uint64, unsigned
from ...errors import CompileError
from ...ir.arithmetic import all_ones, as_expr, cast, const, maximum, where
from ...ir.builder import let, load, stateful
from ...ir.control import branch
from ...ir.expr import Expr
from ..core import CoreState, this_core
from ..define import fit, forms, instruction, multiple_of, on_chips, round_up, same_dtype, wide, within
from ..descriptors import Descriptor, bits
from ..enums import TPosition
from ..signatures import Integer, Number, check_argument
from ..tensors import GlobalTensor, LocalTensor, scratch
from .copy_blocks import DataCopyParams
from .copy_fractals import Nd2NzParams, lay_out_as_nz
from .loop_mode import in_loop_mode
from .transfer import Axis, bits_of, fill, take_path, transfer

__all__ = [
    "DataCopyExtParams",
    "DataCopyPadExtParams",
    "DataCopyPadParams",
    "PaddingMode",
    "data_copy_pad",
    "set_pad_value",
]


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


class PaddingMode(enum.Enum):
    """Whether each piece starts a block in UB, or the pieces lie end to end there."""

    Normal = enum.auto()
    Compact = enum.auto()


@stateful
class _PadValue(CoreState):
    is_set: Expr = const(False, bool_)
    real: Expr = const(0, float64)
    whole: Expr = const(0, int64)


@instruction("S")
def set_pad_value(padding_value: Number, pos: TPosition | None = TPosition.MAX) -> None:
    """The filler of later copies without `is_pad`. It is converted to each copy's dtype."""
    state = _PadValue.of_core()
    state.is_set, state.real = const(True, bool_), let(cast(padding_value, float64))
    state.whole = wide(as_expr(padding_value))


def _whole_blocks(nbytes: Expr) -> Expr:
    return wide(round_up(nbytes, BLOCK))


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
    return bits_of(check_argument("padding_value", padding.padding_value, Number), dtype)


def _filler(padding: DataCopyPadExtParams | DataCopyPadParams, dtype: DType) -> Expr:
    state, is_pad, value = _PadValue.of_core(), wide(padding.is_pad) != 0, _padding_bits(padding, dtype)
    if dtype.size == 8:
        within("padding_value", where(is_pad, cast(value, int64), 0), 0, 0)
    preset = bits_of(state.real if dtype.kind == "float" else state.whole, dtype)
    return let(where(is_pad, value, where(state.is_set, preset, all_ones(value.dtype))), "filler")


def _to_ub(
    dst: LocalTensor,
    src: GlobalTensor,
    data_copy_params: DataCopyExtParams | DataCopyParams,
    pad_params: DataCopyPadExtParams | DataCopyPadParams,
    *,
    mode: PaddingMode = PaddingMode.Normal,
) -> None:
    """Each piece starts a block in UB, after its left padding; filler runs to the end of its last block.

    In the compact mode the pieces lie end to end, and only the last is followed by filler.
    """
    path, dtype = take_path(dst, src, "GM UB"), same_dtype(dst=dst, src=src)
    count, length, gm_gap, ub_gap = _read(data_copy_params, dtype, to_ub=True)
    padding, size = pad_params.read(), dtype.size
    filler, count = _filler(padding, dtype), wide(where(length > 0, count, 0))

    def compact(dst: LocalTensor, src: GlobalTensor) -> None:
        end = wide((count * length) & -size)
        transfer(dst, src, Axis(count, length, length + gm_gap), Axis(length))
        fill(dst, filler, Axis((_whole_blocks(end) - end) // size), at=end)

    if mode is PaddingMode.Compact:
        on_chips("the compact mode", 3510)
        in_loop_mode(path, dst, src, compact)
        return
    for side in ("left_padding", "right_padding"):
        within(side, getattr(padding, side), 0, BLOCK // size)
    left, right = wide(padding.left_padding * size), wide(padding.right_padding * size)
    width, end = _whole_blocks(left + length + right), wide((left + length) & -size)
    pitch, tail = wide(width + ub_gap), Axis(wide((width - end) // size))
    rows = Axis(count, pitch // size)
    repeats_first = (left + right == 0) & ((wide(padding.is_pad) == 0) | (this_core().chip.arch != 3510))

    def normal(dst: LocalTensor, src: GlobalTensor) -> None:
        def fill_tail() -> None:
            first = load(dst.access("dst", [rows.dst_stride, 0], dtype=filler.dtype))
            branch(
                repeats_first,
                lambda: fill(dst, first, rows, tail, at=end),
                lambda: fill(dst, filler, rows, tail, at=end),
            )

        fill(dst, filler, rows, Axis(left // size))
        transfer(dst, src, Axis(count, pitch, length + gm_gap), Axis(length), dst_at=left)
        branch(end < width, fill_tail)

    in_loop_mode(path, dst, src, normal)


def _to_gm(
    dst: GlobalTensor,
    src: LocalTensor,
    data_copy_params: DataCopyExtParams | DataCopyParams,
    *,
    mode: PaddingMode = PaddingMode.Normal,
) -> None:
    """Exactly the pieces' bytes reach GM."""
    path, dtype = take_path(dst, src, "UB GM"), same_dtype(dst=dst, src=src)
    count, length, gm_gap, ub_gap = _read(data_copy_params, dtype, to_ub=False)
    if mode is PaddingMode.Compact:
        on_chips("the compact mode", 3510)
    pieces = Axis(
        count, length + gm_gap, length if mode is PaddingMode.Compact else _whole_blocks(length) + ub_gap
    )
    in_loop_mode(path, dst, src, lambda dst, src: transfer(dst, src, pieces, Axis(length)))


def _to_l1(
    dst: LocalTensor,
    src: LocalTensor,
    data_copy_params: DataCopyExtParams | DataCopyParams,
    nd2nz_params: Nd2NzParams,
) -> None:
    """The pieces go to a workspace as they would to GM, and one matrix goes from there to L1 as NZ."""
    take_path(dst, src, "UB L1")
    dtype, matrix = same_dtype(dst=dst, src=src), nd2nz_params.read()
    count, length, gap, ub_gap = _read(data_copy_params, dtype, to_ub=False)
    within("nd_num", wide(matrix.nd_num), 1, 1)
    workspace = scratch(dtype)
    rows = Axis(matrix.n_value, matrix.src_d_value * dtype.size)
    fill(workspace, all_ones(uint8), rows, Axis(matrix.d_value * dtype.size))  # what no piece covers
    transfer(workspace, src, Axis(count, length + gap, _whole_blocks(length) + ub_gap), Axis(length))
    lay_out_as_nz(dst, workspace, matrix)


data_copy_pad = forms("data_copy_pad", None, _to_ub, _to_gm, _to_l1)
