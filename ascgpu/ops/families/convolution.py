"""Convolution, as matrix products of the weights with blocks of the input's windows."""

from __future__ import annotations

from collections.abc import Sequence
from math import gcd, prod
from typing import Annotated, NamedTuple

from ...dtypes import DType, bfloat16, float16, float32
from .. import rules, xp
from ..lazy.tensor import Tensor
from ..parameters import Ints
from ..table import CHIP_FLOATS, Output, operator
from . import cube
from .sliding import Slide, in_strips, per_axis, require_feasible, slides_over, windows

_MODES = {float32: range(4), float16: range(4), bfloat16: (0, 1, 3)}
_FEW_FILTERS = 8
"""Fewer than this on a lone channel do not repay copying its windows out for a product."""
_FEW_PLACES = 512
"""Images with fewer share one product."""


class _Filters(NamedTuple):
    weight: Tensor
    """[groups, outputs, inputs, *window]"""
    bias: Tensor | None
    dtype: DType
    """The result's."""

    def finished(self, sums: Tensor) -> Tensor:
        """From [images, channels, *places]."""
        if self.bias is not None:
            sums = sums + xp.reshape(self.bias, (self.bias.size, *(1,) * (sums.ndim - 2)))
        return xp.astype(sums, self.dtype)


def _by_fold(patches: Tensor, filters: _Filters, rank: int) -> Tensor:
    groups, outputs, _, *window = filters.weight.shape
    weight = xp.reshape(filters.weight, (groups, outputs, *(1,) * rank, *window))
    return xp.sum(xp.expand_dims(patches, 2) * weight, range(-rank, 0))


def _by_product(patches: Tensor, filters: _Filters, rank: int) -> Tensor:
    groups, outputs, inputs, *window = filters.weight.shape
    images, places = patches.shape[0], patches.shape[2 : 2 + rank]
    apart, together = (1, images) if prod(places) < _FEW_PLACES else (images, 1)
    patches = xp.reshape(patches, (apart, together, groups, inputs, *places, *window))
    patches = xp.permute_dims(patches, (0, 2, 3, *range(4 + rank, 4 + 2 * rank), 1, *range(4, 4 + rank)))
    depth = inputs * prod(window)
    product = xp.matmul(
        xp.reshape(filters.weight, (groups, outputs, depth)),
        xp.reshape(patches, (apart, groups, depth, together * prod(places))),
        filters.dtype if filters.bias is None else None,
    )
    return xp.moveaxis(xp.reshape(product, (apart, groups, outputs, together, *places)), 3, 1)


def _correlation(x: Tensor, filters: _Filters, slides: Sequence[Slide]) -> Tensor:
    groups, outputs, inputs, *window = filters.weight.shape
    folded = inputs == 1 and outputs < _FEW_FILTERS

    def strip(x: Tensor, slides: Sequence[Slide]) -> list[Tensor]:
        sums = (_by_fold if folded else _by_product)(windows(x, slides), filters, len(slides))
        shape = (x.shape[0], groups * outputs, *(each.places for each in slides))
        return [filters.finished(xp.reshape(sums, shape))]

    copies = prod(each.step for each in slides) + (0 if folded else prod(window))
    return in_strips(strip, x, slides, 1, groups * (inputs * copies + outputs))[0]


def _transposed(
    x: Tensor, filters: _Filters, spreads: Sequence[Slide], slides: Sequence[Slide] = ()
) -> Tensor:
    """Each input lays a window on the output as `spreads` say, whose `places` are the output's extents.

    Outputs that lie a step apart meet the same taps, so each such phase is a correlation with those alone.
    `slides` has the axes whose phase is already chosen.
    """
    if len(slides) == len(spreads):
        return _correlation(x, filters, slides)
    size, step, dilation, before, length = spreads[len(slides)]
    axis, period, common = 2 + len(slides), min(step, length), gcd(step, dilation)
    outer = (x.shape[0], prod(filters.weight.shape[:2]), *(each.places for each in slides))
    inner, places = [each.places for each in spreads[len(slides) + 1 :]], -(-length // period)

    def untouched(phases: int) -> Tensor:
        return filters.finished(xp.full((*outer, places, phases, *inner), 0, float32))

    last_taps = {(tap * dilation - before) % step: tap for tap in range(size)}
    parts, done = [], 0
    for phase, last in sorted(each for each in last_taps.items() if each[0] < period):
        weight = xp.narrow(filters.weight, axis + 1, slice(last, None, -step // common))
        lead = (last * dilation - before - phase) // step
        slide = Slide(weight.shape[axis + 1], 1, dilation // common, lead, places)
        part = _transposed(x, filters._replace(weight=weight), spreads, [*slides, slide])
        parts += [untouched(phase - done), xp.expand_dims(part, axis + 1)]
        done = phase + 1
    phases = xp.concat([*parts, untouched(period - done)], axis + 1)
    return xp.narrow(xp.reshape(phases, (*outer, places * period, *inner)), axis, slice(length))


def _spreads(
    x: Tensor,
    sizes: Sequence[int],
    steps: Sequence[int],
    dilations: Sequence[int],
    pads: Sequence[tuple[int, int]],
    output_padding: Sequence[int],
) -> list[Slide]:
    extras, spreads = per_axis("output_padding", output_padding, len(sizes), 0), []
    for length, size, step, dilation, (before, after), extra in zip(
        x.shape[2:], sizes, steps, dilations, pads, extras, strict=True
    ):
        rules.require(
            extra < max(step, dilation),
            f"`output_padding` is {list(extras)}, and must be less than `stride` or `dilation` on each axis",
        )
        whole = Slide(size, step, dilation, before, length).span + extra
        rules.require(
            whole > before + after, f"`padding` takes {before + after} from an output axis of only {whole}"
        )
        spreads.append(Slide(size, step, dilation, before, whole - before - after))
    require_feasible([each.places for each in spreads])
    return spreads


def _grouped(x: Tensor, weight: Tensor, transposed: bool, groups: int) -> Tensor:
    """The weights as [groups, outputs, inputs, *window]."""
    rules.has_rank("weight", weight, x.ndim)
    rules.at_least("groups", groups, 1)
    first, second, *window = weight.shape
    rules.require(all(window), f"`weight` has shape {list(weight.shape)}, and its window must not be empty")
    rules.require(first % groups == 0, f"`groups` is {groups}, and must divide `weight.shape[0]`, {first}")
    channels = first if transposed else second * groups
    rules.require(
        x.shape[1] == channels,
        f"`input` has {x.shape[1]} channels, and must have {channels}"
        f" for `weight` {list(weight.shape)} and `groups` {groups}",
    )
    weight = xp.reshape(weight, (groups, first // groups, second, *window))
    return xp.moveaxis(weight, 1, 2) if transposed else weight


@operator(
    "Convolution",
    CHIP_FLOATS,
    outputs=[Output("out", "returned")],
    trailing="cube_math_type",
    channels_first=True,
)
def convolution(
    input: Tensor,
    weight: Tensor,
    bias: Annotated[Tensor, CHIP_FLOATS] | None = None,
    stride: Ints = (1,),
    padding: Ints = (0,),
    dilation: Ints = (1,),
    transposed: bool = False,
    output_padding: Ints = (0,),
    groups: int = 1,
    cube_math_type: int = 0,
    *,
    dtype: DType | None = None,
) -> Tensor:
    """Convolution in 1, 2 or 3 dimensions, with groups and dilation, or its transpose.

    In 1 and 2 dimensions `padding` may give both ends of each axis: left, right; or top, bottom, left, right.
    """
    rules.has_rank("input", input, 3, 4, 5)
    dtype, rank = rules.one_of("out.dtype", dtype or input.dtype, CHIP_FLOATS), input.ndim - 2
    x, weight = (cube.operand(each, cube_math_type, _MODES) for each in (input, weight))
    filters = _Filters(_grouped(x, weight, transposed, groups), bias, dtype)
    channels = prod(filters.weight.shape[:2])
    if bias is not None:
        rules.has_shape("bias", bias, [channels], [1, channels, *[1] * rank])
    padding = per_axis("padding", padding, rank, 0, *[2 * rank] * (rank < 3))
    ends = (padding, padding) if len(padding) == rank else (padding[::2], padding[1::2])
    steps, dilations = per_axis("stride", stride, rank, 1), per_axis("dilation", dilation, rank, 1)
    geometry = weight.shape[2:], steps, dilations, list(zip(*ends, strict=True))
    if not transposed:
        return _correlation(x, filters, slides_over("input", x, *geometry))
    spreads = _spreads(x, *geometry, output_padding)
    cost = channels * prod(each.places for each in spreads)
    return xp.in_blocks(lambda x: [_transposed(x, filters, spreads)], [x], 1, cost)[0]
