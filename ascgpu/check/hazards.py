"""Which pairs of accesses on one core need ordering, and what to say when they lack it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from ..errors import Location
from ..ir.access import Memory
from .ordering import PIPES

_AUTO_SYNCED = ("V", "MTE2", "MTE3")


@dataclass(frozen=True)
class Rules:
    """Those of one core."""

    auto_sync: bool
    """Whether the compiler orders scalar accesses against V, MTE2 and MTE3."""
    orders_vector_pipe: bool
    """Whether the compiler or the hardware orders V against itself."""


@dataclass(frozen=True)
class Operand:
    """What one instruction of the kernel's text reads, or writes, of one tensor."""

    instruction: object
    location: Location
    name: str
    pipe: str
    memory: Memory
    writes: bool
    atomic: bool

    @property
    def kind(self) -> int:
        """Whether two operands in one memory are rivals depends on just this."""
        return PIPES.index(self.pipe) + 8 * self.writes + 16 * self.atomic

    @property
    def verb(self) -> str:
        return "writes" if self.writes else "reads"

    def _is_auto_synced(self, other: Operand, rules: Rules) -> bool:
        covered = self.pipe == "S" and not (self.writes and self.memory.is_global)
        return rules.auto_sync and covered and other.pipe in _AUTO_SYNCED

    def must_follow(self, earlier: Operand, rules: Rules) -> bool:
        """Whether sharing a byte with an earlier access, unordered, is a fault or makes the compiler wait."""
        if self.memory is not earlier.memory or not (self.writes or earlier.writes):
            return False
        if self.pipe != earlier.pipe:
            return not earlier._is_auto_synced(self, rules)
        if self.pipe == "V":
            return not rules.orders_vector_pipe
        return self.pipe != "S" and earlier.writes and not (self.atomic and earlier.atomic)

    def awaits(self, earlier: Operand, rules: Rules) -> bool:
        return self._is_auto_synced(earlier, rules)


def kinds_of(operands: Iterable[Operand]) -> int:
    return sum({1 << each.kind for each in operands})


def race_kind(earlier: Operand, later: Operand) -> str:
    if earlier.pipe == later.pipe:
        return "missing-pipe-barrier"
    return "race-war" if not earlier.writes else "race-waw" if later.writes else "race-raw"


def explain_race(earlier: Operand, later: Operand, place: str, events: Iterable[str]) -> str:
    event = f"{earlier.pipe}_{later.pipe}"
    if earlier.pipe == later.pipe:
        missing, fix = "No barrier", f"Call pipe_barrier(PipeID.PIPE_{later.pipe}) between them."
    elif event in events:
        missing = f"No {event} event"
        fix = f"Put set_flag and wait_flag of HardEvent.{event} between them, or use a queue."
    else:
        missing, fix = (
            "No chain of events",
            "Order them by way of a third pipe, or with pipe_barrier(PipeID.PIPE_ALL).",
        )
    return (
        f"{later.name} {later.verb} {place} on {later.pipe}, while {earlier.name} may still be "
        f"{earlier.verb[:-1].removesuffix('e')}ing them on {earlier.pipe}, at {earlier.location}:\n"
        f"{earlier.location.excerpt()}{earlier.location.callers()}\n{missing} orders the two. {fix}"
    )
