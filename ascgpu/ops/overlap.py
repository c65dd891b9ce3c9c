"""Whether a call's tensors share memory, and whether that matters."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..drivers.host import array_at
from ..drivers.libraries import Layout
from ..ir.sweep import Element, Sweep
from .lazy.schedule import Task
from .rules import invalid
from .tracing import Slot

_EFFORT = 1 << 16
"""Candidates that NumPy may try before it takes two views to overlap."""


def span(layout: Layout) -> range:
    """Where a tensor's bytes lie, from its first element."""
    if 0 in layout.shape:
        return range(0)
    steps = [(extent - 1) * stride for extent, stride in zip(layout.shape, layout.strides, strict=True)]
    below, size = sum(step for step in steps if step < 0), layout.dtype.size
    return range(below * size, (sum(steps) - below + 1) * size)


def near(one: range, other: range) -> range:
    """The distances from `other`'s address to `one`'s at which the two spans meet."""
    return range(other.start - one.stop + 1, other.stop - one.start) if one and other else range(0)


def share_bytes(*tensors: tuple[int, Layout]) -> bool:
    """Views can interleave, as those of a packed query and key do. NumPy works it out without reading."""
    left, right = (array_at(at or 1, np.dtype(f"V{dtype.size}"), *rest) for at, (dtype, *rest) in tensors)
    return bool(np.may_share_memory(left, right, max_work=_EFFORT))  # type: ignore[arg-type]


def require_apart(*outputs: tuple[int, Slot]) -> None:
    if share_bytes(*((address, slot.layout) for address, slot in outputs)):
        raise invalid(" and ".join(f"`{slot.name}`" for _, slot in outputs) + " overlap")


def start_of(element: Element) -> int:
    """In bytes from the address of its slot."""
    return int(element.buffer.start) + element.offset * element.dtype.size


def pattern(element: Element) -> Hashable:
    """Equal for elements that name the same bytes at every point, if their slots have one address."""
    if element.index is not None:
        return object()
    strides = element.strides
    first = next((axis for axis, stride in enumerate(strides) if stride), len(strides))
    return start_of(element), strides[first:], element.dtype.size


class Hazard(NamedTuple):
    """An input that is still read once an output has begun to be written."""

    source: int
    target: int
    distances: range
    may_coincide: bool
    """Whether at one address each element is read by the very lane that overwrites it."""


def hazards(tasks: Sequence[Task], spans: Sequence[range], first_output: int) -> Iterator[Hazard]:
    """A sweep's plain write is the first to its elements, so until then they hold what they did."""
    begun: set[int] = set()
    safe: dict[tuple[int, int], bool] = {}
    for task in tasks:
        outputs = [each for each in task.written if each.buffer.slot < len(spans)]
        begun.update(each.buffer.slot for each in outputs)
        overwritten = {(each.buffer.slot, pattern(each)) for each in outputs if isinstance(task.work, Sweep)}
        for read in (each for each in task.operands if each.buffer.slot < first_output):
            for target in begun:
                pair = read.buffer.slot, target
                safe[pair] = safe.get(pair, True) and (target, pattern(read)) in overwritten
    for (source, target), may_coincide in safe.items():
        yield Hazard(source, target, near(spans[source], spans[target]), may_coincide)
