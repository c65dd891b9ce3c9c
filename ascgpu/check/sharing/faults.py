"""What to call a clash between two accesses to shared memory, and what to say about it."""

from __future__ import annotations

import enum
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ...chips import BLOCK
from ...errors import KernelError
from ..findings import bytes_of
from .events import LINE
from .recording import Use

_FLUSH = "data_cache_clean_and_invalid"


class Cause(enum.Enum):
    UNORDERED = enum.auto()
    OTHER_PIPE = enum.auto()
    """A flag orders the cores, but does not cover the earlier one's store."""
    UNFLUSHED = enum.auto()
    """The earlier write may still be in its core's cache."""
    KEPT = enum.auto()
    """The later core has had the line in its cache since before the earlier write."""


class Touch(NamedTuple):
    use: Use
    core: int
    argument: int
    base: int
    low: int
    high: int

    def ends_in(self, low: int) -> bool:
        """Whether it writes whole blocks, and an overlap from this address on is only a part of the last."""
        return self.use.writes and self.use.whole_blocks and self.high - BLOCK < low

    @property
    def verb(self) -> str:
        return "atomically updates" if self.use.atomic else "writes" if self.use.writes else "reads"


class Fault(Exception):
    def __init__(self, cause: Cause, later: Touch, earlier: Touch) -> None:
        self.cause, self.later, self.earlier = cause, later, earlier

    def error(self, arguments: Sequence[str], subcores: int, name_core: Callable[[int], str]) -> KernelError:
        this, other = self.later, self.earlier
        low, high = max(this.low, other.low), min(this.high, other.high)
        if self.cause is Cause.UNORDERED and low < high and other.ends_in(low) and not this.ends_in(low):
            this, other = other, this

        def describe(touch: Touch) -> str:
            first, end = (
                each - touch.base for each in ((low, high) if low < high else (touch.low, touch.high))
            )
            place = bytes_of(first, end, touch.use.memory, touch.argument, arguments)
            return f"On {name_core(touch.core)}, {touch.use.name} {touch.verb} {place} on {touch.use.pipe}"

        kind, fix = self._diagnosis(this, other, low, high)
        there = other.use.location
        lines = [
            f"{describe(this)}.",
            f"{describe(other)}, at {there}:",
            there.excerpt() + there.callers(),
            fix,
        ]
        return KernelError(kind, "\n".join(lines), this.use.location, this.core // subcores, this.use.pipe)

    def _diagnosis(self, this: Touch, other: Touch, low: int, high: int) -> tuple[str, str]:
        """The kind, and the fix."""
        if low >= high or (self.cause is Cause.KEPT and this.use.writes):
            return "cache-line-conflict", (
                f"A scalar write goes back to GM as a whole {LINE}-byte line, so one of the two can be lost. "
                f"Give each core its own lines, use data_copy_pad, or have them take turns and call {_FLUSH}."
            )
        if self.cause is Cause.KEPT:
            return "stale-scalar-cache", (
                f"This core's scalar cache has held the line since before that; call {_FLUSH} before this."
            )
        if self.cause is Cause.UNFLUSHED:
            before = "this" if this.core == other.core else "that core signals"
            return "stale-scalar-cache", (
                f"That write may still be in the scalar cache; call {_FLUSH} after it, before {before}."
            )
        if self.cause is Cause.OTHER_PIPE:
            return "cross-core-race", (
                f"The flag between them does not wait for that; set it on PipeID.PIPE_{other.use.pipe}."
            )
        if this.ends_in(low):
            return "tail-overrun", (
                f"This copy moves whole {BLOCK}-byte blocks; use data_copy_pad for a ragged tail."
            )
        return "cross-core-race", (
            "Nothing orders the two. Give each core its own bytes, or put sync_all or a flag between them."
        )
