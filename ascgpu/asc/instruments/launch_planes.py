"""The shadow of global memory, as the host sees it during one launch. See `check/planes.py`."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Collection, Iterator, Mapping
from itertools import islice
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from ...check.planes import HEADER_BYTES, MARKED, READ, UNWRITTEN
from ...chips import BLOCK
from ...drivers.interface import ALIGNMENT
from ...memory.ranges import MAX_RANGES
from ...memory.space import Allocation
from ..passing import Passed

_PIECE = 1 << 20
"""Codes that are looked at in one step."""


class LaunchPlanes:
    def __init__(self, passed: Passed, written: Collection[int], system_bytes: int) -> None:
        """`written` are the bases of the regions that the kernel may write."""
        self._passed, self._driver = passed, passed.driver
        self._places: dict[int, tuple[int, int]] = {}
        """By a region's base, that of its plane and where in that its codes start."""
        fresh = {base: each for base, each in passed.allocations.items() if each.unwritten}
        groups = list(_overlapping(passed.regions))
        first = [(-1, self._new(0), 0), (-1, self._new(system_bytes), HEADER_BYTES * bool(system_bytes))]
        for bases, end in groups:
            if any(base in written or base in fresh for base in bases):
                low = bases[0] & -ALIGNMENT
                plane = self._new(end - low)
                self._places |= {base: (plane, HEADER_BYTES + base - low) for base in bases}
        self._at_first = {self._places[base]: list(each.unwritten) for base, each in fresh.items()}
        for (plane, start), unwritten in self._at_first.items():
            self._driver.fill(plane + MARKED, 1, 1)
            for low, high in unwritten:
                self._driver.fill(plane + start + low, UNWRITTEN, high - low)
        entries = [*first, *((base, *place) for base, place in self._places.items())]
        self.entries = len(entries)
        self.directory = passed.provide(self._driver.upload(np.array(entries, np.int64).T.flatten()))

    def _new(self, nbytes: int) -> int:
        buffer = self._driver.allocate(HEADER_BYTES + nbytes)
        return self._passed.provide(buffer)

    def _bytes(self, plane: int, low: int, high: int) -> NDArray[np.uint8]:
        return np.frombuffer(self._driver.read(plane + low, high - low, None), np.uint8)

    def was_read(self, allocation: Allocation) -> bool:
        """It is known for one that had unwritten bytes."""
        plane, _ = self._places[allocation.buffer.address]
        return bool(self._bytes(plane, READ, READ + 1)[0])

    def runs(
        self, plane: int, start: int, low: int, high: int, code: int | None = None
    ) -> Iterator[tuple[int, int]]:
        """The stretches of a region's bytes, between two offsets, that have a code, or else are undefined."""
        begun: int | None = None
        for first in range(low, high, _PIECE):
            codes = self._bytes(plane, start + first, start + min(first + _PIECE, high))
            if begun is None and not codes.max():
                continue
            chosen = (codes & 1).view(bool) if code is None else codes == code
            for edge in (np.flatnonzero(np.diff(chosen, prepend=begun is not None)) + first).tolist():
                if begun is not None:
                    yield begun, edge
                begun = edge if begun is None else None
        if begun is not None:
            yield begun, high

    def is_padding(self, plane: int, start: int, low: int, high: int) -> bool:
        """Whether some bytes only fill out a block, in device memory where they were undefined already."""
        unwritten = self._at_first.get((plane, start), [])
        index = bisect_right(unwritten, low, key=itemgetter(0)) - 1
        return high - low < BLOCK and high % BLOCK == 0 and index >= 0 and high <= unwritten[index][1]

    def note_written(self, allocation: Allocation) -> bool:
        """Take what the kernel defined out of an allocation's unwritten bytes. False if that is nothing."""
        before = self._at_first[place := self._places[allocation.buffer.address]]
        left = list(islice((run for each in before for run in self.runs(*place, *each)), MAX_RANGES))
        edges = [0, *(edge for run in left for edge in run), allocation.nbytes]
        allocation.unwritten.remove_all(zip(edges[::2], edges[1::2], strict=True))
        return left != before


def _overlapping(regions: Mapping[int, int]) -> Iterator[tuple[list[int], int]]:
    """The bases of each group of regions that share bytes, and where it ends."""
    bases: list[int] = []
    end = 0
    for base in sorted(regions):
        if bases and base >= end:
            yield bases, end
            bases = []
        bases.append(base)
        end = max(end, base + regions[base])
    if bases:
        yield bases, end
