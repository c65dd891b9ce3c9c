"""Pooling over the last two axes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import inf, prod

from ...dtypes import bfloat16, float16, float32, int32, int64, uint16
from .. import rules, xp
from ..lazy.tensor import Tensor
from ..parameters import Ints
from ..table import CHIP_FLOATS, INTEGERS, Output, Typing, operator
from . import cube
from .sliding import Slide, in_strips, per_axis, require_feasible, slides_over, windows

_WINDOW = (-2, -1)
_MODES = {float32: (0, 1, 2), float16: (0, 1, 2), bfloat16: (0, 1)}


def _require_planes(self: Tensor) -> None:
    rules.has_rank("self", self, 3, 4)
    rules.require(
        all(self.shape[-2:]), f"`self` has shape {list(self.shape)}, and its planes must not be empty"
    )


def _even_pads(name: str, padding: Sequence[int], sizes: Sequence[int]) -> list[tuple[int, int]]:
    padding = per_axis(name, padding, 2, 0)
    rules.require(
        all(2 * each <= size for each, size in zip(padding, sizes, strict=True)),
        f"`{name}` is {list(padding)}, and must be at most half of the window, {list(sizes)}",
    )
    return [(each, each) for each in padding]


def _starting_inside(slides: Sequence[Slide], x: Tensor) -> list[Slide]:
    """Unlike convolution, pooling drops a window that starts after the elements end."""
    return [
        each.part(0, -(-(each.before + length) // each.step))
        for each, length in zip(slides, x.shape[-2:], strict=True)
    ]


def _pooled(
    function: Callable[[Tensor, Sequence[Slide]], Sequence[Tensor]], x: Tensor, slides: Sequence[Slide]
) -> list[Tensor]:
    """Only a padded copy of the planes takes scratch memory."""
    slides = _starting_inside(slides, x)
    if all(
        not each.before and each.span <= length for each, length in zip(slides, x.shape[-2:], strict=True)
    ):
        return list(function(x, slides))
    return in_strips(function, x, slides, x.ndim - 2, prod(each.step for each in slides))


@operator("MaxPool", (*CHIP_FLOATS, *INTEGERS, uint16), Typing.SAME, channels_first=True)
def max_pool(
    self: Tensor,
    kernel_shape: Ints,
    strides: Ints = (),
    auto_pad: int = 0,
    pads: Ints = (),
    dilations: Ints = (),
    ceil_mode: int = 0,
) -> Tensor:
    """The largest value in each window.

    As in ONNX, no `strides` means steps of 1, and four `pads` are top, left, bottom and right. A window that
    starts in the bottom or right padding is dropped; one wholly in the top or left gives the lowest value.
    """
    _require_planes(self)
    rules.one_of("auto_pad", auto_pad, [0])
    dilations = per_axis("dilations", dilations, 2, 1, 0, 4)
    rules.require(set(dilations) <= {1}, f"`dilations` is {list(dilations)}, and its values must be 1")
    sizes, steps = per_axis("kernel_shape", kernel_shape, 2, 1), per_axis("strides", strides or [1], 2, 1)
    pads = per_axis("pads", pads or [0], 2, 0, 4)
    ends = list(zip(pads[:2], pads[-2:], strict=True))
    rules.require(
        all(sum(each) <= size for each, size in zip(ends, sizes, strict=True)),
        f"`pads` is {list(pads)}, and must add to an axis no more than the window, {list(sizes)}",
    )
    slides = slides_over("self", self, sizes, steps, (1, 1), ends, bool(ceil_mode))
    lowest = self.dtype.limits[0] if self.dtype.is_integer else -inf
    return _pooled(lambda x, slides: [xp.max(windows(x, slides, lowest), _WINDOW)], self, slides)[0]


@operator(
    "MaxPool2dWithIndices",
    CHIP_FLOATS,
    Typing.SAME,
    outputs=["out", Output("indices", int64, also=(int32,))],
    channels_first=True,
)
def max_pool2d_with_indices(
    self: Tensor,
    kernel_size: Ints,
    stride: Ints = (),
    padding: Ints = (0,),
    dilation: Ints = (1,),
    ceil_mode: bool = False,
) -> tuple[Tensor, Tensor]:
    """The largest value in each window, and where it first comes in its flattened plane.

    No `stride` means steps of `kernel_size`. NaN is the largest of all.
    """
    _require_planes(self)
    sizes = per_axis("kernel_size", kernel_size, 2, 1)
    steps, dilations = per_axis("stride", stride or sizes, 2, 1), per_axis("dilation", dilation, 2, 1)
    slides = slides_over(
        "self", self, sizes, steps, dilations, _even_pads("padding", padding, sizes), ceil_mode
    )
    plane = self.shape[-2:]
    beyond = prod(plane)
    positions = xp.reshape(xp.indices([beyond + 1], 0)[:-1], plane)

    def strip(x: Tensor, slides: Sequence[Slide]) -> list[Tensor]:
        values = windows(x, slides, -inf)
        best = xp.max(values, _WINDOW, keepdims=True)
        found = xp.where((values == best) | xp.isnan(values), windows(positions, slides, beyond), beyond)
        return [xp.squeeze(each, _WINDOW) for each in (best, xp.min(found, _WINDOW, keepdims=True))]

    out, indices = _pooled(strip, self, slides)
    return out, indices


def _overlaps(slide: Slide, low: int, high: int) -> Tensor:
    """How much of each window lies from `low` to just short of `high`."""
    starts = xp.astype(xp.indices([slide.places], 0), int64) * slide.step - slide.before
    return xp.astype(xp.minimum(starts + slide.size, high) - xp.maximum(starts, low), float32).stored


@operator("AvgPool2d", CHIP_FLOATS, Typing.SAME, channels_first=True)
def avg_pool2d(
    self: Tensor,
    kernel_size: Ints,
    strides: Ints = (),
    paddings: Ints = (0,),
    ceil_mode: bool = False,
    count_include_pad: bool = True,
    divisor_override: int = 0,
    cube_math_type: int = 0,
) -> Tensor:
    """The mean of each window.

    No `strides` means steps of `kernel_size`. Of the values of `cube_math_type`, only 2 rounds the input.
    """
    _require_planes(self)
    sizes = per_axis("kernel_size", kernel_size, 2, 1)
    steps, pads = per_axis("strides", strides or sizes, 2, 1), _even_pads("paddings", paddings, sizes)
    slides = slides_over("self", self, sizes, steps, (1, 1), pads, ceil_mode)
    rounded = cube.operand(self, cube_math_type, _MODES)
    counted = [
        (-pad * count_include_pad, length + pad * count_include_pad)
        for (pad, _), length in zip(pads, self.shape[-2:], strict=True)
    ]

    def strip(x: Tensor, slides: Sequence[Slide]) -> list[Tensor]:
        pairs = list(zip(slides, counted, strict=True))
        sums = xp.sum(windows(x, slides), _WINDOW, keepdims=True)
        if divisor_override or all(
            low <= -it.before and it.span - it.before <= high for it, (low, high) in pairs
        ):
            return [xp.squeeze(sums / (divisor_override or prod(sizes)), _WINDOW)]
        rows, columns = (_overlaps(slide, *ends) for slide, ends in pairs)
        return [xp.squeeze(sums / (rows[:, None] * columns)[..., None, None], _WINDOW)]

    return _pooled(strip, rounded if cube_math_type == cube.USE_FP16 else self, slides)[0]


def _uneven_means(x: Tensor, axis: int, count: int) -> Tensor:
    """Of `count` stretches that cover an axis, which is counted from the end, and may overlap."""
    length = x.shape[axis]
    grid = (count, min(length, length // count + 2), *(1,) * (-axis - 1))
    turn = xp.astype(xp.indices(grid, 0), int64)
    start, stop = xp.quotient(turn * length, count), xp.quotient((turn + 1) * length + (count - 1), count)
    place = (start + xp.indices(grid, 1)).stored
    stop = stop.stored
    values = xp.pick(xp.expand_dims(x, axis), {x.ndim + axis: xp.minimum(place, length - 1)})
    sums = xp.sum(xp.where(place < stop, values, 0), axis, keepdims=True)
    return xp.squeeze(sums / xp.astype(stop - start, float32).stored, axis)


@operator("AdaptiveAvgPool2d", CHIP_FLOATS, Typing.SAME, channels_first=True)
def adaptive_avg_pool2d(self: Tensor, output_size: Ints) -> Tensor:
    """The means of a grid of `output_size` windows that cover each plane."""
    _require_planes(self)
    *outer, height, width = self.shape
    rows, columns = per_axis("output_size", output_size, 2, 1)
    require_feasible([rows, columns])
    if height % rows == width % columns == 0:
        return xp.mean(xp.reshape(self, (*outer, rows, height // rows, columns, width // columns)), (-3, -1))

    def block(x: Tensor) -> list[Tensor]:
        return [_uneven_means(_uneven_means(x, -2, rows), -1, columns)]

    return xp.in_blocks(block, [self], len(outer), rows * width)[0]
