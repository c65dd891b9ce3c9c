"""Loading fractals for the cube. A fractal is 512 bytes: 16 rows of one block."""

from __future__ import annotations

from ...chips import FRACTAL
from ...dtypes import float16, float32, int32, uint8, uint16, uint32
from ...ir.arithmetic import where
from ...ir.builder import stateful
from ...ir.control import branch
from ...ir.expr import Expr, Value
from ..core import this_core
from ..define import (
    fit,
    forms,
    instruction,
    multiple_of,
    on_chips,
    same_dtype,
    supported,
    wide,
    within,
)
from ..descriptors import Descriptor, bits
from ..signatures import Integer
from ..tensors import LocalTensor, Tensor
from .cube_fill import InitConstValueParams, init_const_value
from .image_to_columns import IMAGE_FORMS
from .transfer import Axis, element_of, require_apart, take_path, transfer
from .types import ON_CUBE

__all__ = [
    "InitConstValueParams",
    "LoadData2DParams",
    "LoadData2DParamsV2",
    "LoadData2dTransposeParams",
    "LoadData2dTransposeParamsV2",
    "broad_cast_vec_to_mm",
    "init_const_value",
    "load_data",
    "load_data_with_transpose",
]

_INTO_L0 = ("L1 L0A", "L1 L0B")


@stateful
class LoadData2DParams(Descriptor):
    """All in fractals. With `addr_mode` the source steps backward."""

    start_index: Integer = bits(uint16)
    repeat_times: Integer = bits(uint8, 1)
    src_stride: Integer = bits(uint16)
    sid: Integer = bits(uint8)
    dst_gap: Integer = bits(uint16)
    if_transpose: Integer = bits(uint8)
    addr_mode: Integer = bits(uint8)


@stateful
class LoadData2DParamsV2(Descriptor):
    """A rectangle of fractals: m counts 16 rows, and k blocks. The strides are between steps of k."""

    m_start_position: Integer = bits(uint32)
    k_start_position: Integer = bits(uint32)
    m_step: Integer = bits(uint16, high=255)
    k_step: Integer = bits(uint16, high=255)
    src_stride: Integer = bits(int32)
    dst_stride: Integer = bits(uint16)
    if_transpose: Integer = bits(uint8)
    sid: Integer = bits(uint8)


@stateful
class LoadData2dTransposeParams(Descriptor):
    """The source is counted in squares, the destination in fractals."""

    start_index: Integer = bits(uint16)
    repeat_times: Integer = bits(uint8, 1)
    src_stride: Integer = bits(uint16)
    dst_gap: Integer = bits(uint16)
    dst_frac_gap: Integer = bits(uint16)
    addr_mode: Integer = bits(uint8)


@stateful
class LoadData2dTransposeParamsV2(Descriptor):
    """Both sides are counted in fractals."""

    start_index: Integer = bits(uint16)
    repeat_times: Integer = bits(uint8)
    src_stride: Integer = bits(uint16)
    dst_gap: Integer = bits(uint16)
    dst_frac_gap: Integer = bits(uint16)
    src_frac_gap: Integer = bits(uint16)
    addr_mode: Integer = bits(uint8)


def _scaled(axes: tuple[Axis, ...], unit: int) -> list[Axis]:
    return [
        Axis(extent, wide(dst_stride) * unit, wide(src_stride) * unit)
        for extent, dst_stride, src_stride in axes
    ]


def _move(dst: Tensor, src: Tensor, first: Value, *axes: Axis) -> None:
    """Copy fractals, over axes that are counted in them."""
    transfer(dst, src, *_scaled(axes, FRACTAL), Axis(FRACTAL), src_at=wide(first) * FRACTAL)


def _transpose(dst: Tensor, src: Tensor, first: Value, halves: Axis, *axes: Axis) -> None:
    """Transpose squares. One is a fractal of b16, or two: stacked for b8, side by side for b32.

    `halves` has the fractals from a square's first to its second.
    """
    unit = element_of(dst)
    per_fractal = FRACTAL // unit.size
    (_, dst_half, src_half), *outer = _scaled((halves, *axes), per_fractal)
    square = {
        1: [Axis(2, dst_half, 16), Axis(16, 32, 1), Axis(2, 16, src_half), Axis(16, 1, 32)],
        2: [Axis(16, 16, 1), Axis(16, 1, 16)],
        4: [Axis(2, dst_half, 64), Axis(2, 64, src_half), Axis(8, 8, 1), Axis(8, 1, 8)],
    }[unit.size]
    transfer(dst, src, *outer, *square, unit=unit, src_at=wide(first) * FRACTAL)


def _signed(stride: Integer, addr_mode: Integer) -> Expr:
    return wide(where(wide(addr_mode) != 0, -wide(stride), stride))


def _by_repeats(dst: LocalTensor, src: Tensor, params: LoadData2DParams) -> None:
    """Copy one fractal for each repeat, transposing it if asked."""
    path = take_path(dst, src, *_INTO_L0, "GM L1", "GM L0A", "GM L0B")
    supported(same_dtype(dst=dst, src=src), ON_CUBE)
    params = params.read()
    gap = 0 if this_core().chip.arch == 3510 else params.dst_gap
    repeats = Axis(params.repeat_times, 1 + gap, _signed(params.src_stride, params.addr_mode))
    if dst.dtype.size != 2 or path not in _INTO_L0:
        within("if_transpose", wide(params.if_transpose), 0, 0)
        _move(dst, src, params.start_index, repeats)
        return
    branch(
        params.if_transpose != 0,
        lambda: _transpose(dst, src, params.start_index, Axis(1), repeats),
        lambda: _move(dst, src, params.start_index, repeats),
    )


def _by_rectangle(dst: LocalTensor, src: Tensor, params: LoadData2DParamsV2) -> None:
    """Copy a rectangle of fractals on dav-3510, transposing the whole of it if asked."""
    path = take_path(dst, src, *_INTO_L0, "GM L1")
    on_chips("LoadData2DParamsV2", 3510)
    supported(same_dtype(dst=dst, src=src), ON_CUBE)
    params = params.read()
    if path not in _INTO_L0:
        within("if_transpose", wide(params.if_transpose), 0, 0)
    first = params.k_start_position * params.src_stride + params.m_start_position
    rows, columns, to, along = map(wide, (params.m_step, params.k_step, params.dst_stride, params.src_stride))

    def plain() -> None:
        require_apart("dst_stride", columns, to, rows)
        _move(dst, src, first, Axis(columns, to, along), Axis(rows))

    def transposed() -> None:
        tall, broad = {1: (2, 1), 2: (1, 1), 4: (1, 2)}[dst.dtype.size]  # a square, in fractals
        multiple_of("m_step", rows, tall)
        multiple_of("k_step", columns, broad)
        require_apart("dst_stride", rows // tall * broad, to, columns // broad * tall)
        halves = Axis(2, 1, 1) if tall == 2 else Axis(2, to, along)
        _transpose(
            dst,
            src,
            first,
            halves,
            Axis(rows // tall, broad * to, tall),
            Axis(columns // broad, tall, broad * along),
        )

    branch(params.if_transpose != 0, transposed, plain)


load_data = forms("load_data", None, _by_repeats, _by_rectangle, *IMAGE_FORMS)


@instruction(None)
def load_data_with_transpose(
    dst: LocalTensor, src: LocalTensor, params: LoadData2dTransposeParams | LoadData2dTransposeParamsV2
) -> None:
    """Transpose one square for each repeat."""
    take_path(dst, src, *_INTO_L0[this_core().chip.arch == 3510 :])
    supported(same_dtype(dst=dst, src=src), {2201: ON_CUBE, 3510: ON_CUBE})
    params = params.read()
    if isinstance(params, LoadData2dTransposeParamsV2):
        on_chips("LoadData2dTransposeParamsV2", 3510)
        unit, src_half = 1, 1 + params.src_frac_gap
    else:
        unit, src_half = 1 if dst.dtype.size == 2 else 2, 1
    repeats = Axis(
        params.repeat_times, 1 + params.dst_gap, _signed(params.src_stride, params.addr_mode) * unit
    )
    _transpose(dst, src, params.start_index * unit, Axis(2, 1 + params.dst_frac_gap, src_half), repeats)


@instruction(None)
def broad_cast_vec_to_mm(
    dst: LocalTensor,
    src: LocalTensor,
    block_count: Integer,
    block_len: Integer,
    src_gap: Integer,
    dst_gap: Integer,
) -> None:
    """On dav-2002, turn each 16 elements into a 16 x 16 tile of L0C that has them in every row.

    `block_len` counts 16 elements, `src_gap` blocks, and `dst_gap` tiles.
    """
    take_path(dst, src, "UB L0C")
    supported(same_dtype(dst=dst, src=src), (float16, float32, int32))
    count, length = fit("block_count", block_count, int32), fit("block_len", block_len, uint8)
    within("block_count", count, 1, 255)
    within("block_len", length, 1, 255)
    row = 16 * dst.dtype.size
    multiple_of("the address of dst", dst.start, 16 * row, "misaligned-address")
    pieces = Axis(
        count,
        (length + fit("dst_gap", dst_gap, uint8)) * 16 * row,
        length * row + fit("src_gap", src_gap, uint8) * 32,
    )
    transfer(dst, src, pieces, Axis(length, 16 * row, row), Axis(16, row, 0), Axis(row))
