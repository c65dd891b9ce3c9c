"""A set of an allocation's bytes."""

from __future__ import annotations

import threading
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator

from ..drivers.thread import hold_across_fork

MAX_RANGES = 1 << 14
_lock = threading.RLock()
hold_across_fork(_lock)


class Ranges:
    """It starts as all of `nbytes` bytes, and only shrinks. Past `MAX_RANGES` it loses its shortest ones."""

    __slots__ = ("_edges",)

    def __init__(self, nbytes: int = 0) -> None:
        self._edges = [0, nbytes] if nbytes else []
        """Each range's start and stop, in order."""

    def __bool__(self) -> bool:
        return bool(self._edges)

    def __iter__(self) -> Iterator[tuple[int, int]]:
        """Each start and stop as they are now, in order."""
        edges = self._edges.copy()
        return zip(edges[::2], edges[1::2], strict=True)

    def __repr__(self) -> str:
        return f"Ranges({list(self)})"

    def clear(self) -> None:
        if self._edges:
            with _lock:
                self._edges = []

    def remove(self, start: int, stop: int) -> None:
        if self._edges:
            self.remove_all([(start, stop)])

    def remove_all(self, ranges: Iterable[tuple[int, int]]) -> None:
        """It is fastest with the ranges in order."""
        with _lock:
            edges = self._edges
            for start, stop in ranges:
                if start < stop:
                    first, last = bisect_left(edges, start), bisect_right(edges, stop)
                    edges[first:last] = [start] * (first % 2) + [stop] * (last % 2)
            if len(edges) > 2 * MAX_RANGES:
                longest = sorted(self, key=lambda each: each[0] - each[1])[: MAX_RANGES // 2]
                self._edges = [edge for each in sorted(longest) for edge in each]
