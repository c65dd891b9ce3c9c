"""The 3-D forms of `load_data`, which bring parts of an unfolded feature map into L0A or L0B."""

from __future__ import annotations

from typing import NamedTuple

from ...check.require import require
from ...chips import BLOCK, FRACTAL, SIDE
from ...dtypes import CODES, float16, int4x2, int8, uint8
from ...ir.access import ONE, ZERO
from ...ir.arithmetic import all_of, any_of, where
from ...ir.builder import let
from ...ir.control import branch, count
from ...ir.expr import Expr, Value, known
from ..core import this_core
from ..define import multiple_of, on_chips, same_dtype, supported, wide, within
from ..tensors import LocalTensor, scratch
from .image_params import (
    ImageRegisters,
    LoadData3DParamsV1,
    LoadData3DParamsV2,
    LoadData3DParamsV2Pro,
    LoadDataRepeatParam,
    set_fmatrix,
    set_load_data_boundary,
    set_load_data_padding_value,
    set_load_data_repeat,
)
from .mmad import require_room
from .transfer import Axis, bits_of, element_of, fill, require_apart, take_path, transfer
from .types import B16_B32, COMMON, per_block
from .unfolding import Pitches, Side, Tile, Unfolded

__all__ = [
    "LoadData3DParamsV1",
    "LoadData3DParamsV2",
    "LoadData3DParamsV2Pro",
    "LoadDataRepeatParam",
    "set_fmatrix",
    "set_load_data_boundary",
    "set_load_data_padding_value",
    "set_load_data_repeat",
]

_ON_3510 = (*COMMON, *(code for code in CODES if code is not int4x2))
_TYPES = {2002: (*COMMON, int4x2), 2201: (*COMMON, int4x2), 3510: _ON_3510}
_TRANSPOSABLE = {2002: B16_B32, 2201: B16_B32, 3510: _ON_3510}


class _Repeats(NamedTuple):
    """Tiles that lie side by side in the result, or one below another."""

    first: Tile
    times: Expr
    sideways: Expr
    stride: Expr
    """In the unfolded matrix: blocks, or 16 rows."""

    @property
    def bands(self) -> Expr:
        return wide(where(self.sideways, ONE, self.times) * self.first.bands)

    @property
    def blocks(self) -> Expr:
        return wide(where(self.sideways, self.times, ONE) * self.first.blocks)

    def copy(self, matrix: Unfolded, dst: LocalTensor, pitches: Pitches) -> None:
        first, sideways = self.first, self.sideways
        step = wide(where(sideways, wide(pitches.block) * first.blocks, wide(pitches.band) * first.bands))

        def turn(repeat: Expr, _: object = None) -> None:
            tile = first._replace(
                first_row=where(sideways, 0, repeat * self.stride * SIDE) + first.first_row,
                first_byte=where(sideways, repeat * self.stride * BLOCK, 0) + first.first_byte,
            )
            matrix.copy(tile, dst.moved(repeat * step), pitches)

        turn(ZERO) if known(self.times) == 1 else count(ZERO, self.times, ONE, turn, "repeat")


def _rounded_up(number: Value, unit: int) -> Expr:
    """How many units cover it."""
    return wide((wide(number) + (unit - 1)) // unit)


def _lay_out(dst: LocalTensor, down: Expr, across: Expr) -> tuple[Expr, Expr]:
    """The fractals from one to the next, down and across, for a result that has so many."""
    require_room("dst", dst, down * across * FRACTAL)
    if this_core().chip.arch == 3510:
        pitch = ImageRegisters.of_core().dst_stride
        require_apart("set_load_data_repeat's dst_stride", across, pitch, down)
        return ONE, pitch
    return (ONE, down) if dst.where == "L0B" else (across, ONE)


def _straight(dst: LocalTensor, matrix: Unfolded, repeats: _Repeats, jump: Expr | None) -> None:
    down, across = (jump, jump) if jump is not None else _lay_out(dst, repeats.bands, repeats.blocks)
    repeats.copy(matrix, dst, Pitches(BLOCK, down * FRACTAL, across * FRACTAL))


def _transposed(dst: LocalTensor, matrix: Unfolded, repeats: _Repeats, jump: Expr | None) -> None:
    """By way of a row-major copy, padded to whole fractals of its transpose."""
    arch, unit = this_core().chip.arch, element_of(dst)
    if dst.dtype not in _TRANSPOSABLE[arch]:
        require(False, "param-range", f"On dav-{arch} a 3-D load cannot transpose {dst.dtype}, as into L0B.")
        return
    in_block, height = per_block(unit), repeats.first.band_height
    fractals = _rounded_up(repeats.blocks * in_block, SIDE), _rounded_up(repeats.bands * height, in_block)
    down, across = (jump, jump) if jump is not None else _lay_out(dst, *fractals)
    plain, pitch = scratch(unit), wide(fractals[0] * SIDE)
    if in_block != SIDE:
        fill(plain, matrix.padding, Axis(pitch * fractals[1] * in_block))
    repeats.copy(matrix, plain, Pitches(pitch * unit.size, pitch * unit.size * height, BLOCK))
    transfer(
        dst,
        plain,
        Axis(fractals[1], across * SIDE * in_block, pitch * in_block),
        Axis(fractals[0], down * SIDE * in_block, SIDE),
        Axis(SIDE, in_block, 1),
        Axis(in_block, 1, pitch),
        unit=unit,
    )


def _unfolded(
    src: LocalTensor, across: Side, down: Side, groups: Value, last_group: Value, boundary_unit: int
) -> Unfolded:
    registers = ImageRegisters.of_core()
    boundary, least = wide(registers.boundary * boundary_unit), 1024 if boundary_unit == 1 else FRACTAL
    require(
        (boundary == 0) | ((boundary >= least) & (src.start < boundary)),
        "param-range",
        lambda at, start: (
            f"The boundary, byte {at}, must be {least} or more, and past `src` at byte {start}."
        ),
        *(boundary, src.start),
    )
    # A negative number wraps in an unsigned type, as it would have in the call.
    number = registers.pad_value if src.dtype.kind == "float" else wide(registers.pad_value)
    return Unfolded(
        src, across, down, wide(groups), wide(last_group), let(bits_of(number, src.dtype)), boundary
    )


def _sides(params: LoadData3DParamsV1 | LoadData3DParamsV2, *taps: Value) -> tuple[Side, Side]:
    """Set the registers from the parameters, as the instruction does."""
    registers = ImageRegisters.of_core()
    registers.set_map(params.l1_h, params.l1_w, params.pad_list)
    registers.set_padding(params.pad_value)
    left, right, top, bottom = registers.pad_list
    return (
        Side(*map(wide, (params.l1_w, left, right, taps[0], params.stride_w, params.dilation_filter_w))),
        Side(*map(wide, (params.l1_h, top, bottom, taps[1], params.stride_h, params.dilation_filter_h))),
    )


def _by_fractals(dst: LocalTensor, src: LocalTensor, params: LoadData3DParamsV1) -> None:
    """Unfold one fractal for each repeat, on dav-2002. Into L0B, each is transposed."""
    take_path(dst, src, "L1 L0A", "L1 L0B")
    on_chips("LoadData3DParamsV1", 2002)
    supported(same_dtype(dst=dst, src=src), (int8, uint8, float16))
    params = params.read()
    across, down = _sides(params, params.filter_w, params.filter_h)
    within("fetch_filter_w", wide(params.fetch_filter_w), 0, across.taps - 1)
    within("fetch_filter_h", wide(params.fetch_filter_h), 0, down.taps - 1)
    corner, few = wide(params.left_top_w + across.before), let(params.c_size != 0)
    require(
        (corner >= 0) & (corner % across.stride == 0),
        "param-range",
        "`left_top_w` must be a whole number of strides from the left edge of the padding.",
    )
    pixel_bytes = where(few, wide(8), BLOCK)
    matrix = _unfolded(
        src.moved(where(few, params.c1_index * across.size * down.size * 8, 0)),
        across,
        down._replace(before=wide(-params.left_top_h)),
        where(few, ZERO, 1 << 16),  # the parameters do not say where the groups end
        pixel_bytes % BLOCK,
        BLOCK,
    )
    tap = (
        where(few, 0, wide(params.c1_index)) * down.taps + params.fetch_filter_h
    ) * across.taps + params.fetch_filter_w
    tile = Tile(corner // across.stride, tap * pixel_bytes, 1, 1)
    repeats = _Repeats(tile, wide(params.repeat_time), let(params.repeat_mode == 0), ONE)
    (_transposed if dst.where == "L0B" else _straight)(dst, matrix, repeats, wide(params.jump_stride))


def _by_rectangle(dst: LocalTensor, src: LocalTensor, params: LoadData3DParamsV2) -> None:
    """Unfold a rectangle. With `en_transpose`, and always into L0B, the whole of it is transposed."""
    take_path(dst, src, "L1 L0A", "L1 L0B")
    supported(same_dtype(dst=dst, src=src), _TYPES)
    params, registers = params.read(), ImageRegisters.of_core()
    sides = _sides(
        params, params.filter_w + 256 * params.filter_size_w, params.filter_h + 256 * params.filter_size_h
    )
    in_block = per_block(src.dtype)
    channels = wide(params.channel_size)
    spare = wide(channels % in_block)
    remainders = [each for each in (0, 4, 8, 16, 32) if each < in_block and each * BLOCK // in_block % 4 == 0]
    require(
        any_of(*(spare == each for each in remainders)),
        "param-range",
        lambda given: f"`channel_size` is {given}; divided by {in_block}, it must leave one of {remainders}.",
        channels,
    )
    multiple_of("k_start_pt", wide(params.k_start_pt), in_block)
    matrix = _unfolded(src, *sides, channels // in_block, spare * BLOCK // in_block, 1)

    def repeats(band_height: int) -> _Repeats:
        bands, blocks = (
            _rounded_up(params.m_extension, band_height),
            _rounded_up(params.k_extension, in_block),
        )
        tile = Tile(params.m_start_pt, params.k_start_pt // in_block * BLOCK, bands, blocks, band_height)
        return _Repeats(tile, registers.repeat_time, let(registers.repeat_mode != 0), registers.repeat_stride)

    def load() -> None:
        depth_unit = min(in_block, SIDE) if this_core().chip.arch == 3510 else SIDE
        branch(
            (params.en_transpose != 0) | (dst.where == "L0B"),
            lambda: _transposed(dst, matrix, repeats(depth_unit), None),
            lambda: _straight(dst, matrix, repeats(SIDE), None),
        )

    sizes = (
        matrix.pixels,
        matrix.taps,
        channels,
        params.m_extension,
        params.k_extension,
        registers.repeat_time,
    )
    branch(all_of(*(each > 0 for each in sizes)), load)


def _by_packed_rectangle(dst: LocalTensor, src: LocalTensor, params: LoadData3DParamsV2Pro) -> None:
    take_path(dst, src, "L1 L0A", "L1 L0B")
    params, registers = params.read(), ImageRegisters.of_core()
    extents = [wide(params.ext_config) >> shift & 0xFFFF for shift in range(0, 64, 16)]
    window = [wide(params.filter_config) >> shift & 0xFF for shift in range(0, 48, 8)]
    message = "No feature map has been described; call set_fmatrix, or load with LoadData3DParamsV2 first."
    require((registers.height > 0) | (extents[0] == 0) | (extents[1] == 0), "param-range", message)
    unpacked = LoadData3DParamsV2(
        registers.pad_list, registers.height, registers.width, params.channel_size, *extents, *window
    )
    unpacked.en_transpose, unpacked.pad_value = params.en_transpose, registers.pad_value
    unpacked.filter_size_w, unpacked.filter_size_h = params.filter_size_w, params.filter_size_h
    _by_rectangle(dst, src, unpacked)


IMAGE_FORMS = (_by_fractals, _by_rectangle, _by_packed_rectangle)
