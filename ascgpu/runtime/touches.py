"""The bytes that a call reads or writes, and whether two calls are sure to share one."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..drivers.host import array_at
from ..drivers.libraries import Layout

_EFFORT = 1 << 16
"""Candidates that NumPy may try before two views are taken to be apart."""


class Footprint(NamedTuple):
    """What a call does through one argument, from the argument's address on."""

    name: str
    written: bool
    nbytes: int
    """Up to its last byte."""
    gapped: Layout | None = None
    """Its layout, if that skips bytes."""
    exact: bool = True
    """If not, the call uses some of the bytes, and nobody can tell which."""
    atomic: bool = False
    is_workspace: bool = False

    @classmethod
    def of(cls, name: str, written: bool, layout: Layout) -> Footprint:
        """For a layout that has elements, and no negative stride."""
        reach, has_gaps = 1, False
        for stride, extent in sorted(zip(layout.strides, layout.shape, strict=True)):
            has_gaps |= extent > 1 and stride > reach
            reach += (extent - 1) * stride
        return cls(name, written, reach * layout.dtype.size, layout if has_gaps else None)


class Touch(NamedTuple):
    start: int
    """In bytes from the start of the allocation."""
    footprint: Footprint

    @property
    def stop(self) -> int:
        return self.start + self.footprint.nbytes

    def __str__(self) -> str:
        name, written, _, gapped, exact, *_ = self.footprint
        some = "some of " * (bool(gapped) or not exact)
        return (
            f"{'writes' if written else 'reads'} {some}bytes {self.start}..{self.stop - 1} through `{name}`"
        )

    def clashes(self, other: Touch) -> bool:
        """Whether one is sure to write a byte that the other uses."""
        mine, theirs = self.footprint, other.footprint
        if not (mine.written or theirs.written) or (mine.atomic and theirs.atomic):
            return False
        if max(self.start, other.start) >= min(self.stop, other.stop):
            return False
        if self._covers(other) or other._covers(self):
            return True
        if not (mine.exact and theirs.exact):
            return False
        try:
            return bool(np.shares_memory(self._view(), other._view(), _EFFORT))  # type: ignore[arg-type]
        except np.exceptions.TooHardError:
            return False

    def _covers(self, other: Touch) -> bool:
        is_solid = self.footprint.exact and not self.footprint.gapped
        return is_solid and self.start <= other.start and other.stop <= self.stop

    def _view(self) -> np.ndarray:
        """An array that is only compared, and never read."""
        if (layout := self.footprint.gapped) is None:
            return array_at(1 + self.start, np.dtype("V1"), (self.footprint.nbytes,), (1,))
        return array_at(1 + self.start, np.dtype(f"V{layout.dtype.size}"), layout.shape, layout.strides)
