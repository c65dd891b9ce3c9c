"""An operator's plan, with the bytes that it is sure to use."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from math import prod
from typing import Any

from ..backends.interface import Backend, Step
from ..ir.sweep import Sweep
from ..memory.space import Place
from ..ops.lazy.schedule import Task
from ..ops.overlap import pattern
from ..ops.plans import Plan
from ..ops.table import Operator
from ..runtime.hazards import Uses
from ..runtime.touches import Footprint

_ALL = 1 << 64


def camel(name: str) -> str:
    return re.sub("_(.?)", lambda match: match[1].upper(), name)


class DevicePlan(Plan):
    def __init__(
        self, operator: Operator, arguments: Sequence[Any], outputs: Sequence[Any], backend: Backend
    ) -> None:
        self._visited: defaultdict[int, dict[Hashable, int]] = defaultdict(dict)
        """For each slot, how many bytes each of the patterns that it is used in is sure to visit."""
        self._scattered: set[int] = set()
        """The slots that an index or a library may write in part."""
        self._scatters = False
        super().__init__(operator, arguments, outputs, backend)
        self.footprints = [self._footprint(slot) for slot in range(len(self.slots))]
        """For each slot, and the workspace if there is one. It is None where nothing is used."""
        if self.workspace:
            self.footprints.append(Footprint("workspace", True, self.workspace, is_workspace=True))
        self._visited.clear()

    def uses(self, places: Iterable[Place | None]) -> Uses:
        return [(place, each) for place, each in zip(places, self.footprints, strict=False) if place and each]

    def _prepare(self, task: Task) -> Step:
        for each in task.operands:
            nbytes = _ALL  # a library takes whole arrays
            if isinstance(task.work, Sweep):
                shape = task.work.shape
                steps = zip(shape, each.along(len(shape)), strict=True)
                nbytes = each.dtype.size * prod(extent for extent, stride in steps if stride)
            visited, key = self._visited[each.buffer.slot], pattern(each)
            visited[key] = max(visited.get(key, 0), nbytes * (each.index is None))
        is_call = not isinstance(task.work, Sweep)
        self._scattered.update(each.buffer.slot for each in task.written if is_call or each.index is not None)
        self._scatters |= any(each.index is not None for each in task.written)
        return super()._prepare(task)

    def _footprint(self, slot: int) -> Footprint | None:
        """A slice, a gather and a scatter in place use only a part of their tensor."""
        name, layout = self.slots[slot]
        if not self.spans[slot] or slot not in self._visited:
            return None
        twins = [at for at, each in enumerate(self.slots) if each.name == name]
        count = prod(extent for extent, stride in zip(layout.shape, layout.strides, strict=True) if stride)
        exact = sum(self._visited[slot].values()) >= count * layout.dtype.size
        if len(twins) > 1:
            exact &= not self._scatters and self._scattered.isdisjoint(twins)  # even by way of scratch
        elif slot >= self.first_output:
            exact |= slot not in self._scattered
        return Footprint.of(camel(name), slot >= self.first_output, layout)._replace(exact=exact)
