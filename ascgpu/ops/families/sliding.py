"""Windows that slide over a tensor's last axes, for convolution and pooling."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import prod
from typing import NamedTuple

from .. import rules, xp
from ..lazy.tensor import Tensor

_LIMIT = (1 << 31) - 1
_MAX_ELEMENTS = 1 << 40


class Slide(NamedTuple):
    """How a window moves along one axis."""

    size: int
    step: int
    dilation: int
    before: int
    """How far ahead of the first element it starts. This may be negative."""
    places: int

    @property
    def span(self) -> int:
        """From the start of the first window to the end of the last."""
        return (self.places - 1) * self.step + (self.size - 1) * self.dilation + 1

    def part(self, start: int, count: int) -> Slide:
        return self._replace(before=self.before - start * self.step, places=min(count, self.places - start))


def per_axis(name: str, values: Sequence[int], rank: int, low: int, *other_lengths: int) -> Sequence[int]:
    """An attribute with a value for each axis, or one for all."""
    lengths = sorted({1, rank, *other_lengths})
    rules.require(
        len(values) in lengths, f"`{name}` has {len(values)} values; it can have {rules.listing(lengths)}"
    )
    rules.require(
        all(low <= each <= _LIMIT for each in values),
        f"`{name}` is {list(values)}, and its values must be from {low} to {_LIMIT}",
    )
    return [*values] * rank if len(values) == 1 else values


def slides_over(
    name: str,
    x: Tensor,
    sizes: Sequence[int],
    steps: Sequence[int],
    dilations: Sequence[int],
    pads: Sequence[tuple[int, int]],
    ceil_mode: bool = False,
) -> list[Slide]:
    """With `ceil_mode` a last window may overhang."""
    slides = []
    for length, size, step, dilation, (before, after) in zip(
        x.shape[-len(sizes) :], sizes, steps, dilations, pads, strict=True
    ):
        padded, reach = before + length + after, (size - 1) * dilation + 1
        places = (padded - reach + (step - 1) * ceil_mode) // step + 1
        rules.require(
            places > 0,
            f"`{name}` has an axis of {padded} with its padding, which must hold a window of {reach}",
        )
        slides.append(Slide(size, step, dilation, before, places))
    require_feasible([each.span for each in slides])
    return slides


def require_feasible(extents: Sequence[int]) -> None:
    rules.require(
        prod(extents) < _MAX_ELEMENTS,
        f"the attributes ask for planes of shape {list(extents)}; the limit is 2**40 elements",
    )


def windows(x: Tensor, slides: Sequence[Slide], fill: float = 0) -> Tensor:
    """The last axes come to count the windows, and as many new ones run through each."""
    axes = list(enumerate(slides, x.ndim - len(slides)))
    for axis, slide in axes:
        x = xp.pad(x, axis, slide.before, slide.span - slide.before - x.shape[axis], fill)
    for axis, slide in axes:
        x = xp.windows(x, axis, slide.size, slide.step, slide.dilation)
    return x


def in_strips(
    function: Callable[[Tensor, Sequence[Slide]], Sequence[Tensor]],
    x: Tensor,
    slides: Sequence[Slide],
    rank: int,
    cost: int,
) -> list[Tensor]:
    """A function of blocks of the first `rank` axes, and of strips of rows if one such block is too large.

    It needs `cost` elements of scratch memory for each place of the window.
    """
    first, *others = slides
    row_cost = max(1, cost * prod(each.places for each in others))
    rows = max(1, xp.block_size() // row_cost)

    def block(x: Tensor) -> list[Tensor]:
        strips = [function(x, [first.part(start, rows), *others]) for start in range(0, first.places, rows)]
        return [xp.concat(parts, -len(slides)) for parts in zip(*strips, strict=True)]

    return xp.in_blocks(block, [x], rank, row_cost * first.places)
