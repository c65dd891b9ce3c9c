"""The parameters of the 3-D loads, and the registers that they share."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ...dtypes import float64, int16, uint8, uint16, uint32, uint64
from ...errors import CompileError
from ...ir.access import ONE, ZERO
from ...ir.arithmetic import cast, const
from ...ir.builder import let, stateful
from ...ir.expr import Expr
from ..core import CoreState
from ..define import fit, instruction, on_chips, wide, within
from ..descriptors import Descriptor, bits
from ..signatures import Integer, Number, check_argument


@stateful
class LoadData3DParamsV1(Descriptor):
    """On dav-2002. Each repeat loads one fractal, `jump_stride` fractals after the last.

    The first has 16 windows from the one whose corner is at `left_top_w` and `left_top_h`, and their pixel at
    `fetch_filter_w` and `fetch_filter_h` in channel group `c1_index`. In `repeat_mode` 0 the next fractal is
    to its right, and in mode 1 below it. With `c_size` the map has only 8 bytes of channels.
    """

    pad_list: Sequence[Integer] = (0, 0, 0, 0)
    l1_h: Integer = bits(uint16, 1, low=1, high=32767)
    l1_w: Integer = bits(uint16, 1, low=1, high=32767)
    c1_index: Integer = bits(uint16, high=4095)
    fetch_filter_w: Integer = bits(uint8, high=254)
    fetch_filter_h: Integer = bits(uint8, high=254)
    left_top_w: Integer = bits(int16, low=-255)
    left_top_h: Integer = bits(int16, low=-255)
    stride_w: Integer = bits(uint8, 1, low=1, high=63)
    stride_h: Integer = bits(uint8, 1, low=1, high=63)
    filter_w: Integer = bits(uint8, 1, low=1)
    filter_h: Integer = bits(uint8, 1, low=1)
    dilation_filter_w: Integer = bits(uint8, 1, low=1)
    dilation_filter_h: Integer = bits(uint8, 1, low=1)
    jump_stride: Integer = bits(uint8, 1, low=1, high=127)
    repeat_mode: Integer = bits(uint8, high=1)
    repeat_time: Integer = bits(uint8, 1)
    c_size: Integer = bits(uint8, high=1)
    pad_value: Number = 0


@stateful
class LoadData3DParamsV2(Descriptor):
    """The map is NC1HWC0, and `pad_list` is left, right, top, bottom.

    `m_extension` rows and `k_extension` columns of the unfolded matrix are loaded, from the two start points.
    """

    pad_list: Sequence[Integer] = (0, 0, 0, 0)
    l1_h: Integer = bits(uint16, 1, high=32767)
    l1_w: Integer = bits(uint16, 1, high=32767)
    channel_size: Integer = bits(uint16, 1)
    k_extension: Integer = bits(uint16, 1)
    m_extension: Integer = bits(uint16, 1)
    k_start_pt: Integer = bits(uint16)
    m_start_pt: Integer = bits(uint16, high=32767)
    stride_w: Integer = bits(uint8, 1, low=1, high=63)
    stride_h: Integer = bits(uint8, 1, low=1, high=63)
    filter_w: Integer = bits(uint8, 1)
    filter_h: Integer = bits(uint8, 1)
    dilation_filter_w: Integer = bits(uint8, 1)
    dilation_filter_h: Integer = bits(uint8, 1)
    en_transpose: Integer = bits(uint8)
    pad_value: Number = 0
    filter_size_w: Integer = bits(uint8, high=1)
    filter_size_h: Integer = bits(uint8, high=1)
    f_matrix_ctrl: Integer = bits(uint8, high=0)


@stateful
class LoadData3DParamsV2Pro(Descriptor):
    """`LoadData3DParamsV2`, packed. The map's sizes and padding are those that were last set or loaded with.

    From the low bits up, `ext_config` has 16 each of `k_extension, m_extension, k_start_pt, m_start_pt`, and
    `filter_config` 8 each of the strides, the filter's sizes and the dilations, with w before h.
    """

    channel_size: Integer = bits(uint16)
    en_transpose: Integer = bits(uint8)
    en_small_k: Integer = bits(uint8, high=0)
    filter_size_w: Integer = bits(uint8, high=1)
    filter_size_h: Integer = bits(uint8, high=1)
    f_matrix_ctrl: Integer = bits(uint8, high=0)
    ext_config: Integer = bits(uint64)
    filter_config: Integer = bits(uint64, 0x010101010101)


@stateful
class _RepeatFields(Descriptor):
    repeat_time: Integer = bits(uint8, 1)
    repeat_stride: Integer = bits(uint16)
    repeat_mode: Integer = bits(uint8, high=1)
    dst_stride: Integer = bits(uint16)


_C_NAMES = {"repeatTime": "repeat_time", "repeatStride": "repeat_stride", "repeatMode": "repeat_mode"}


@stateful
class LoadDataRepeatParam(_RepeatFields):
    """In mode 0 the repeats go down, and `repeat_stride` counts 16 rows; in mode 1 across, in blocks.

    On dav-3510, `dst_stride` is the fractals from one block of the result's columns to the next.
    """

    def __init__(self, *args: Any, **keywords: Any) -> None:
        super().__init__(*args, **{_C_NAMES.get(name, name): value for name, value in keywords.items()})


@stateful
class ImageRegisters(CoreState):
    height: Expr = ZERO
    width: Expr = ZERO
    pad_list: tuple[Expr, ...] = (ZERO,) * 4
    pad_value: Expr = const(0.0, float64)
    """A number, which each load converts to its own type."""
    boundary: Expr = ZERO
    repeat_time: Expr = ONE
    repeat_stride: Expr = ZERO
    repeat_mode: Expr = ZERO
    dst_stride: Expr = ZERO

    def initialise(self) -> None:
        self.boundary, self.pad_value = ZERO, const(0.0, float64)

    def set_map(self, height: Integer, width: Integer, pad_list: Sequence[Integer]) -> None:
        if len(check_argument("pad_list", pad_list, Sequence[Integer])) != 4:
            raise CompileError("`pad_list` must have four entries: left, right, top, bottom.")
        self.height, self.width = wide(height), wide(width)
        self.pad_list = tuple(fit(f"pad_list[{side}]", each, uint8) for side, each in enumerate(pad_list))

    def set_padding(self, pad_value: Number) -> None:
        self.pad_value = let(cast(check_argument("pad_value", pad_value, Number), float64))


@instruction("S")
def set_fmatrix(l1_h: Integer, l1_w: Integer, pad_list: Sequence[Integer]) -> None:
    """Describe the feature map for `LoadData3DParamsV2Pro`."""
    for name, size in (("l1_h", l1_h), ("l1_w", l1_w)):
        within(name, wide(size), 1, 32767)
    ImageRegisters.of_core().set_map(fit("l1_h", l1_h, uint16), fit("l1_w", l1_w, uint16), pad_list)


@instruction("S")
def set_load_data_padding_value(pad_value: Number) -> None:
    """The padding for `LoadData3DParamsV2Pro`. The other 3-D loads replace it with their own."""
    ImageRegisters.of_core().set_padding(pad_value)


@instruction("S")
def set_load_data_boundary(boundary: Integer) -> None:
    """The address at which 3-D loads wrap to the start of L1, or 0. It counts bytes, but blocks for V1."""
    on_chips("a boundary", 2002, 2201)
    ImageRegisters.of_core().boundary = fit("boundary", boundary, uint32)


@instruction("S")
def set_load_data_repeat(param: LoadDataRepeatParam) -> None:
    """Have each later V2 load take several rectangles, which it lays out as one matrix."""
    on_chips("repeating", 2201, 3510)
    param, registers = param.read(), ImageRegisters.of_core()
    for name in param.fields:
        setattr(registers, name, getattr(param, name))
