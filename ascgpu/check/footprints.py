"""The bytes that an access is certain to touch, as a few numbers.

That is all of them, unless it has gaps along more than two axes, a mask or an index. Along the axes that a
mask or an index varies on, it is two elements: the lowest and highest active ones, or of the first indices.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ..dtypes import int64
from ..ir.access import ONE, ZERO, Access, Load, has_lanes
from ..ir.arithmetic import absolute, cast, maximum, minimum, where
from ..ir.builder import let, reduce
from ..ir.expr import Expr, Lane, Value, known, walk

FAR = 1 << 60
"""Within this many bytes of the base, address arithmetic cannot wrap."""
_MAX_RUNS, _MAX_GROUPS = 1 << 12, 16
"""These bound the time that comparing two footprints takes."""
_SAMPLED = 64


class Footprint(NamedTuple):
    """`groups` groups of `runs` runs of `length` bytes, from `low`. With no length it is empty."""

    low: Expr
    length: Expr
    runs: Expr = ONE
    run_stride: Expr = ONE
    groups: Expr = ONE
    group_stride: Expr = ONE

    @property
    def high(self) -> Expr:
        return (
            self.low + self.length + (self.runs - 1) * self.run_stride + (self.groups - 1) * self.group_stride
        )

    def meets(self, other: Footprint) -> Expr:
        """Whether they share a byte. Each run of this one is held against each group of the other."""
        group, run, their_group = (cast(Lane(axis), int64) for axis in range(3))
        start = self.low + group * self.group_stride + run * self.run_stride
        start = start - other.low - their_group * other.group_stride
        last = start + self.length - 1
        nearest = minimum(maximum(last, 0) // other.run_stride, other.runs - 1)
        shared = (last >= 0) & (nearest * other.run_stride + other.length > start)
        return reduce("any", [self.groups, self.runs, other.groups], shared)


class _Axis(NamedTuple):
    extent: Expr
    stride: Expr


def is_regular(access: Access) -> bool:
    return access.mask is None and access.index is None


def footprint(access: Access, shape: Sequence[Expr]) -> Footprint:
    """In bytes from the access's base."""
    size, irregular = access.dtype.size, _irregular_axes(access)
    low, present, axes = access.offset, has_lanes(shape), []
    if not is_regular(access):
        first, last = (end_lane(access, shape, how) for how in ("minimum", "maximum"))
        low, present = first, present & (first <= last)
        axes.append(_Axis(where(first < last, ONE + ONE, ONE), last - first))
    for axis, (extent, stride) in enumerate(zip(shape, access.strides, strict=True)):
        if axis not in irregular and known(extent) != 1 and known(stride) != 0:
            axes.append(_Axis(where(stride == 0, ONE, cast(extent, int64)), absolute(stride) * size))
            low = low + (axes[-1].extent - 1) * minimum(stride, 0) * size
    found = _lattice(let(low, "low"), ONE * size, axes)
    return found._replace(length=let(where(present, found.length, ZERO), "length"))


def active_span(access: Access, shape: Sequence[Expr], active: Value) -> tuple[Expr, Expr]:
    """The bytes from the first to the last of the lanes in which `active` holds."""
    offset = access.lane_offset()
    low = reduce("minimum", shape, where(active, offset, FAR))
    return low, reduce("maximum", shape, where(active, offset, -FAR)) + access.dtype.size


def end_lane(access: Access, shape: Sequence[Expr], how: str) -> Expr:
    """The lowest or the highest offset of an active lane, at index 0 of the regular axes."""
    irregular, lowest = _irregular_axes(access), how == "minimum"
    extents = [extent if axis in irregular else 1 for axis, extent in enumerate(shape)]
    if access.mask is None:  # the indices are as good as random, so a few tell as much as all
        extents = [
            minimum(extent, 1 if axis + 1 < len(shape) else _SAMPLED) for axis, extent in enumerate(shape)
        ]
    offsets = where(
        True if access.mask is None else access.mask, access.lane_offset(), FAR if lowest else -FAR
    )
    return let(
        minimum(reduce("minimum", extents, offsets), FAR) if lowest else reduce("maximum", extents, offsets)
    )


def _irregular_axes(access: Access) -> set[int]:
    nodes = list(walk(part for part in (access.mask, access.index) if part is not None))
    if access.index is not None or any(isinstance(node, Load) for node in nodes):
        return set(range(len(access.strides)))
    return {node.axis for node in nodes if isinstance(node, Lane)}


def _lattice(low: Expr, length: Expr, axes: list[_Axis]) -> Footprint:
    while joined := [each for each in axes if known(each.stride == length)]:
        axes = [each for each in axes if each is not joined[0]]
        length = length * joined[0].extent
    if not axes:
        return Footprint(low, length)
    span = filled = length = let(length)
    for extent, stride in axes:
        span, filled = span + (extent - 1) * stride, filled * extent
    dense = let(span == filled, "dense")
    # Of more than two axes the longest are kept, and the longer of those is the one solved by division.
    runs = groups = _Axis(ONE, ONE)
    for axis in axes:
        groups = _choose(axis.extent > runs.extent, runs, _choose(axis.extent > groups.extent, axis, groups))
        runs = _choose(axis.extent > runs.extent, axis, runs)
    return Footprint(
        low,
        where(dense, span, length),
        where(dense, ONE, minimum(runs.extent, _MAX_RUNS)),
        maximum(runs.stride, 1),
        where(dense, ONE, minimum(groups.extent, _MAX_GROUPS)),
        groups.stride,
    )


def _choose(condition: Expr, chosen: _Axis, other: _Axis) -> _Axis:
    return _Axis(*(let(where(condition, *pair)) for pair in zip(chosen, other, strict=True)))
