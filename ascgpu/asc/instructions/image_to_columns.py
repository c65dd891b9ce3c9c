"""The 3-D form of `load_data`, which unfolds a feature map so that a convolution is a matrix product.

Row `y * width + x` of the unfolded matrix is the window at that output pixel. Its columns run through the
channel groups, then the filter's rows, then its columns, then a group's channels.
"""

from __future__ import annotations

from collections.abc import Sequence

from ...check.kinds import Severity
from ...check.require import require
from ...chips import BLOCK
from ...dtypes import int32, uint8, uint16, uint64
from ...errors import CompileError
from ...ir.access import ONE, ZERO
from ...ir.arithmetic import all_of, cast, maximum, where
from ...ir.builder import let, load, stateful, store
from ...ir.control import count
from ...ir.expr import Expr, Lane
from ..core import CoreState, this_core
from ..define import fit, instruction, multiple_of, same_dtype, supported, wide
from ..descriptors import Descriptor, bits
from ..signatures import Integer, Number, check_argument
from ..tensors import LocalTensor
from .transfer import bits_of, require_apart, take_path
from .types import COMMON

__all__ = ["LoadData3DParamsV2", "LoadDataRepeatParam", "set_load_data_repeat"]

_WORDS = BLOCK // uint64.size


@stateful
class LoadData3DParamsV2(Descriptor):
    """The map is NC1HWC0, and `pad_list` is left, right, top, bottom.

    `m_extension` rows and `k_extension` columns of the unfolded matrix are loaded, from the two start points.
    """

    pad_list: Sequence[Integer] = (0, 0, 0, 0)
    l1_h: Integer = bits(uint16, high=32767)
    l1_w: Integer = bits(uint16, high=32767)
    channel_size: Integer = bits(uint16)
    k_extension: Integer = bits(uint16)
    m_extension: Integer = bits(uint16)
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
class LoadDataRepeatParam(Descriptor):
    """On dav-3510, `dst_stride` is the fractals from one block of columns to the next."""

    repeat_stride: Integer = bits(uint16)
    repeat_time: Integer = bits(uint8, 1)
    repeat_mode: Integer = bits(uint8, high=1)
    dst_stride: Integer = bits(uint16)


@stateful
class _Repeat(CoreState):
    dst_stride: Expr = ZERO


def _implemented(holds: Integer, what: str) -> None:
    require(holds, "param-range", f"{what} is not implemented.", severity=Severity.FATAL)


@instruction("S")
def set_load_data_repeat(param: LoadDataRepeatParam) -> None:
    param = param.read()
    _implemented(param.repeat_time == 1, "A `repeat_time` other than 1")
    _Repeat.of_core().dst_stride = wide(param.dst_stride)


def by_image(dst: LocalTensor, src: LocalTensor, params: LoadData3DParamsV2) -> None:
    """Unfold part of a feature map into L0A."""
    _implemented(dst.where != "L0B", "The 3-D load into L0B")
    take_path(dst, src, "L1 L0A", "L1 L0B")
    supported(same_dtype(dst=dst, src=src), COMMON)
    params, per_block = params.read(), BLOCK // dst.dtype.size
    if len(check_argument("pad_list", params.pad_list, Sequence[Integer])) != 4:
        raise CompileError("`pad_list` must have four entries: left, right, top, bottom.")
    left, right, top, bottom = (
        fit(f"pad_list[{side}]", each, uint8) for side, each in enumerate(params.pad_list)
    )
    _implemented(params.en_transpose == 0, "`en_transpose`")
    _implemented(params.channel_size % per_block == 0, f"A `channel_size` that is no multiple of {per_block}")
    multiple_of("k_start_pt", wide(params.k_start_pt), per_block)
    filter_w, filter_h = (
        wide(params.filter_w + 256 * params.filter_size_w),
        wide(params.filter_h + 256 * params.filter_size_h),
    )
    out_w = _outputs("l1_w", left + params.l1_w + right, filter_w, params.dilation_filter_w, params.stride_w)
    out_h = _outputs("l1_h", top + params.l1_h + bottom, filter_h, params.dilation_filter_h, params.stride_h)
    fractals, blocks = (
        wide((params.m_extension + 15) // 16),
        wide((params.k_extension + per_block - 1) // per_block),
    )
    if this_core().chip.arch == 3510:
        block_pitch, fractal_pitch = _Repeat.of_core().dst_stride, ONE
        require_apart("set_load_data_repeat's dst_stride", blocks, block_pitch, fractals)
    else:
        block_pitch, fractal_pitch = ONE, blocks
    element = bits_of(check_argument("pad_value", params.pad_value, Number), dst.dtype)
    padding = let(cast(element, uint64) * (uint64.limits[1] // element.dtype.limits[1]))

    def narrow(value: Integer) -> Expr:
        return let(cast(value, int32))

    def load_block(block: Expr, _: object) -> None:
        tap = wide(params.k_start_pt // per_block + block)
        group, pixel = wide(tap // (filter_w * filter_h)), narrow(params.m_start_pt) + Lane(0) * 16 + Lane(1)
        row = pixel // narrow(maximum(out_w, 1))
        y = row * narrow(params.stride_h) + narrow(
            tap // filter_w % filter_h * params.dilation_filter_h - top
        )
        x = (pixel - row * narrow(out_w)) * narrow(params.stride_w) + narrow(
            tap % filter_w * params.dilation_filter_w - left
        )
        height, width = narrow(params.l1_h), narrow(params.l1_w)
        inside = all_of(
            let(group < params.channel_size // per_block),
            row < narrow(out_h),
            y >= 0,
            y < height,
            x >= 0,
            x < width,
        )
        index = cast(y * width + x, uint64) * _WORDS + cast(Lane(2), uint64)
        source = src.access(
            "src",
            [0] * 3,
            dtype=uint64,
            at=group * params.l1_h * params.l1_w * BLOCK,
            index=index,
            mask=inside,
        )
        target = dst.access(
            "dst", [fractal_pitch * 16 * _WORDS, _WORDS, 1], dtype=uint64, at=block * block_pitch * 512
        )
        store([fractals, 16, _WORDS], (target, where(inside, load(source), padding)))

    does_something = all_of(
        *(each > 0 for each in (params.l1_h, params.l1_w, params.channel_size, filter_w, filter_h))
    )
    count(ZERO, wide(where(does_something, blocks, 0)), ONE, load_block, "block")


def _outputs(name: str, padded: Expr, taps: Expr, dilation: Integer, stride: Integer) -> Expr:
    """How many windows fit along one side."""
    window = wide((taps - 1) * dilation + 1)
    require(
        (padded >= window) | (padded == 0),
        "param-range",
        lambda length, least: f"With its padding `{name}` is {length}, and the dilated filter needs {least}.",
        *(padded, window),
    )
    return wide((padded - window) // stride + 1)
