"""A plan: all of a call that does not depend on addresses, so that a repeated call works none of it out."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from itertools import combinations
from typing import Any

import numpy as np

from ..backends.dump import dump_if_asked
from ..backends.interface import Backend, Step
from ..dtypes import uint8
from ..ir.sweep import Element, Sweep, Write
from .lazy.schedule import Task, place_scratch
from .overlap import hazards, near, pattern, require_apart, share_bytes, span, start_of
from .table import Operator
from .tracing import trace

_MAX_PLANS = 4096
PLANS: dict[Hashable, Plan] = {}


class Plan:
    def __init__(
        self, operator: Operator, arguments: Sequence[Any], outputs: Sequence[Any], backend: Backend
    ) -> None:
        self.name, self.backend = operator.name, backend
        self.slots, self.first_output, self.results, tasks = trace(operator, arguments, outputs, backend)
        self.workspace = place_scratch(tasks, len(self.slots))
        """Bytes. Its address comes after those of the slots."""
        self.spans = [span(layout) for _, layout in self.slots]
        self._steps = [(self._prepare(task), _places(task.operands)) for task in tasks]
        written = range(self.first_output, len(self.slots))
        self._hazards = list(hazards(tasks, self.spans, self.first_output))
        self._output_pairs = [(a, b, near(self.spans[a], self.spans[b])) for a, b in combinations(written, 2)]

    def _prepare(self, task: Task) -> Step:
        if not isinstance(task.work, Sweep):
            return task.work.call
        dump_if_asked(task.work, self.name)
        step, (target, value, _) = self.backend.prepare_sweep(task.work), task.work.writes[0]
        if len(task.operands) == 2 and isinstance(value, Element) and pattern(value) == pattern(target):
            # A copy onto itself, which is how a change to a few elements in place begins.
            return lambda addresses, stream: None if addresses[0] == addresses[1] else step(addresses, stream)
        return step

    def check_outputs(self, addresses: Sequence[int]) -> None:
        for one, other, distances in self._output_pairs:
            if addresses[one] - addresses[other] in distances:
                require_apart(*((addresses[slot], self.slots[slot]) for slot in (one, other)))

    def run(self, addresses: list[int], stream: object) -> None:
        """The result is as if every input were read before any output is written."""
        spares = {}
        for source, target, distances, may_coincide in self._hazards:
            distance = addresses[source] - addresses[target]
            if distance not in distances or (may_coincide and not distance) or source in spares:
                continue
            if share_bytes(*((addresses[slot], self.slots[slot].layout) for slot in (source, target))):
                spares[source], addresses[source] = self._copy(addresses[source], self.spans[source], stream)
        for step, places in self._steps:
            step([addresses[slot] + offset for slot, offset in places], stream)

    def run_with_own_workspace(self, addresses: Sequence[int], stream: object) -> None:
        _workspace, address = _scratch(self.backend, self.workspace, stream) if self.workspace else (None, 0)
        self.run([*addresses, address], stream)

    def _copy(self, address: int, where: range, stream: object) -> tuple[object, int]:
        spare, start = _scratch(self.backend, len(where), stream)
        source, target = (Element(uint8, 0, (1,), None) for _ in range(2))
        self.backend.prepare_sweep(Sweep((len(where),), (), [Write(target, source)]))(
            [address + where.start, start], stream
        )
        return spare, start - where.start


def _scratch(backend: Backend, nbytes: int, stream: object) -> tuple[object, int]:
    """An array and its address. It may be dropped as soon as the work that uses it is in the stream."""
    driver = backend.driver
    with driver.using(stream):
        array = driver.xp.empty(nbytes, np.uint8)
    return array, driver.address(array)


def _places(operands: Sequence[Element]) -> list[tuple[int, int]]:
    return [(each.buffer.slot, start_of(each)) for each in operands]


def remember(key: Hashable, plan: Plan) -> Plan:
    if len(PLANS) >= _MAX_PLANS:
        PLANS.clear()
    PLANS[key] = plan
    return plan
