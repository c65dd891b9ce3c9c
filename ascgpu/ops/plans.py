"""A plan: all of a call that does not depend on addresses, so that a repeated call works none of it out."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from ..backends.dump import dump_if_asked
from ..backends.interface import Backend, Step
from ..drivers.libraries import Layout, array_at
from ..dtypes import uint8
from ..ir.sweep import Element, Sweep, Write
from .lazy.schedule import Task, place_scratch
from .rules import invalid
from .table import Operator
from .tracing import trace

_MAX_PLANS = 4096
PLANS: dict[Hashable, Plan] = {}


def span(layout: Layout) -> range:
    """Where a tensor's bytes lie, from its first element."""
    if 0 in layout.shape:
        return range(0)
    steps = [(extent - 1) * stride for extent, stride in zip(layout.shape, layout.strides, strict=True)]
    below, size = sum(step for step in steps if step < 0), layout.dtype.size
    return range(below * size, (sum(steps) - below + 1) * size)


def _overlapping(one: range, other: range) -> range:
    """The distances from `other`'s address to `one`'s at which the two share a byte."""
    return range(other.start - one.stop + 1, other.stop - one.start) if one and other else range(0)


class _Hazard(NamedTuple):
    """An input that is still read once an output has begun to be written."""

    source: int
    target: int
    distances: range
    may_coincide: bool
    """Whether at one address each element is read by the very lane that overwrites it."""


class Plan:
    def __init__(
        self, operator: Operator, arguments: Sequence[Any], outputs: Sequence[Any], backend: Backend
    ) -> None:
        self.name, self.backend = operator.name, backend
        self.slots, self.first_output, self.results, tasks = trace(
            operator, arguments, outputs, backend.driver
        )
        self.workspace = place_scratch(tasks, len(self.slots))
        """Bytes. Its address comes after those of the slots."""
        self.spans = [span(layout) for _, layout in self.slots]
        self._steps = [(self._prepare(task), _places(task.operands)) for task in tasks]
        written = range(self.first_output, len(self.slots))
        self._hazards = [hazard for target in written for hazard in self._hazards_of(target, tasks)]
        self._output_pairs = [
            (a, b, _overlapping(self.spans[a], self.spans[b])) for a, b in combinations(written, 2)
        ]

    def _prepare(self, task: Task) -> Step:
        if not isinstance(task.work, Sweep):
            return task.work.call
        dump_if_asked(task.work, self.name)
        step, (target, value, _) = self.backend.prepare_sweep(task.work), task.work.writes[0]
        if len(task.operands) == 2 and isinstance(value, Element) and _pattern(value) == _pattern(target):
            # A copy onto itself, which is how a change to a few elements in place begins.
            return lambda addresses, stream: None if addresses[0] == addresses[1] else step(addresses, stream)
        return step

    def _hazards_of(self, target: int, tasks: Sequence[Task]) -> list[_Hazard]:
        writes = [[each for each in task.written if each.buffer.slot == target] for task in tasks]
        first = next((turn for turn, found in enumerate(writes) if found), len(tasks))
        safe: dict[int, bool] = {}
        for turn, task in enumerate(tasks[first:], first):
            same = (
                {_pattern(each) for each in writes[turn]}
                if turn == first and isinstance(task.work, Sweep)
                else set()
            )
            for read in (each for each in task.operands if each.buffer.slot < self.first_output):
                slot = read.buffer.slot
                safe[slot] = safe.get(slot, True) and _pattern(read) in same and read.index is None
        return [
            _Hazard(slot, target, _overlapping(self.spans[slot], self.spans[target]), ok)
            for slot, ok in safe.items()
        ]

    def check_outputs(self, addresses: Sequence[int]) -> None:
        for one, other, distances in self._output_pairs:
            if addresses[one] - addresses[other] in distances and self._share_bytes(one, other, addresses):
                raise invalid(f"`{self.slots[one].name}` and `{self.slots[other].name}` overlap")

    def _share_bytes(self, one: int, other: int, addresses: Sequence[int]) -> bool:
        """Views can interleave, as those of a packed query and key do. NumPy works it out without reading."""
        layouts = ((addresses[slot], *self.slots[slot].layout) for slot in (one, other))
        left, right = (array_at(at, np.dtype(f"V{dtype.size}"), *rest) for at, dtype, *rest in layouts)
        return bool(np.shares_memory(left, right))

    def run(self, addresses: list[int], stream: object) -> None:
        """The result is as if every input were read before any output is written."""
        spares = {}
        for source, target, distances, may_coincide in self._hazards:
            distance = addresses[source] - addresses[target]
            if distance in distances and (distance or not may_coincide) and source not in spares:
                spares[source], addresses[source] = self._copy(addresses[source], self.spans[source], stream)
        for step, places in self._steps:
            step([addresses[slot] + offset for slot, offset in places], stream)

    def _copy(self, address: int, where: range, stream: object) -> tuple[object, int]:
        spare, start = scratch(self.backend, len(where), stream)
        source, target = (Element(uint8, 0, (1,), None) for _ in range(2))
        self.backend.prepare_sweep(Sweep((len(where),), (), [Write(target, source)]))(
            [address + where.start, start], stream
        )
        return spare, start - where.start


def scratch(backend: Backend, nbytes: int, stream: object) -> tuple[object, int]:
    """An array and its address. It may be dropped as soon as the work that uses it is in the stream."""
    driver = backend.driver
    with driver.using(stream):
        array = driver.xp.empty(nbytes, np.uint8)
    return array, driver.address(array)


def _start(element: Element) -> int:
    return int(element.buffer.start) + element.offset * element.dtype.size


def _places(operands: Sequence[Element]) -> list[tuple[int, int]]:
    return [(each.buffer.slot, _start(each)) for each in operands]


def _pattern(element: Element) -> Hashable:
    return _start(element), element.along(32), element.dtype.size, element.index


def remember(key: Hashable, plan: Plan) -> Plan:
    if len(PLANS) >= _MAX_PLANS:
        PLANS.clear()
    PLANS[key] = plan
    return plan
