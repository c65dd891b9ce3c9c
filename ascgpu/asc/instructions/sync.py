"""Flags and barriers within one core. Effects happen in program order, so these only keep account."""

from __future__ import annotations

from collections import defaultdict

from ...check.kinds import Severity
from ...check.ordering import Channel, acquire, drain, release
from ...check.require import require
from ...dtypes import int32, uint64
from ...errors import Location
from ...ir.arithmetic import any_of, cast, const, where
from ...ir.builder import current, let
from ...ir.expr import Expr
from ...ir.merge import Stateful
from ..core import CoreState
from ..define import Refusal, instruction, wide
from ..enums import HardEvent, PipeID
from ..signatures import Integer

__all__ = ["pipe_barrier", "set_flag", "wait_flag"]

EVENT_IDS = 8
_BYTE = 0xFF


class _WordPerEvent(Stateful):
    def clear(self) -> None:
        for event in HardEvent:
            self[event] = const(0, uint64)

    def __getitem__(self, event: HardEvent) -> Expr:
        word: Expr = current().get((self, event.name))
        return word

    def __setitem__(self, event: HardEvent, word: Expr) -> None:
        current().set((self, event.name), let(word, event.name))


class EventIds(_WordPerEvent, CoreState):
    """A bit for each id that the pipe has handed out."""

    def __init__(self) -> None:
        self.clear()

    def first_free(self, event: HardEvent) -> Expr:
        number = const(EVENT_IDS, int32)
        for each in reversed(range(EVENT_IDS)):
            number = where(self[event] & (1 << each) == 0, each, number)
        number = let(number, "event_id")
        require(
            number < EVENT_IDS,
            "event-exhausted",
            f"All {EVENT_IDS} ids of {event.name} are taken; release one.",
        )
        return number

    def take(self, event: HardEvent) -> Expr:
        number = self.first_free(event)
        self[event] |= 1 << cast(number, uint64)
        return number

    def release(self, event: HardEvent, number: Integer) -> None:
        bit = 1 << cast(number, uint64)
        require(
            self[event] & bit != 0,
            "flag-id-misuse",
            lambda given: f"{event.name} id {given} is not taken.",
            number,
        )
        self[event] &= ~bit


class _Flags(_WordPerEvent, CoreState):
    """A byte for each id: 0, or which `set_flag` raised it."""

    def __init__(self) -> None:
        self.setters: defaultdict[HardEvent, list[Location]] = defaultdict(list)
        self.clear()

    def number_of_this_setter(self, event: HardEvent) -> int:
        places = self.setters[event]
        if current().location not in places and len(places) < _BYTE:
            places.append(current().location)
        return places.index(current().location) + 1 if current().location in places else _BYTE

    def at_exit(self) -> None:
        for event, places in self.setters.items():
            raised = [(self[event] >> 8 * each) & _BYTE for each in range(EVENT_IDS)]
            for number, current().location in enumerate(places, 1):
                message = f"Nothing waits for this {event.name} flag, so a later kernel would find it set."
                require(~any_of(*(each == number for each in raised)), "flag-unconsumed", message)


def _position(event_id: Integer) -> Expr:
    number = wide(event_id)
    require(
        (number >= 0) & (number < EVENT_IDS),
        "flag-id-misuse",
        lambda given: f"`event_id` is {given}, and must be from 0 to {EVENT_IDS - 1}.",
        number,
    )
    return cast(number & (EVENT_IDS - 1), uint64) * 8


@instruction("S")
def set_flag(event: HardEvent, event_id: Integer = 0) -> None:
    flags, position = _Flags.of_core(), _position(event_id)
    require(
        (flags[event] >> position) & _BYTE == 0,
        "flag-double-set",
        lambda number: f"{event.name} flag {number} is still set; wait for it before setting it again.",
        event_id,
    )
    flags[event] = flags[event] & ~(_BYTE << position) | (flags.number_of_this_setter(event) << position)
    release(event.name.split("_")[0], Channel(event, EVENT_IDS), event_id)


@instruction("S")
def wait_flag(event: HardEvent, event_id: Integer = 0) -> None:
    flags, position = _Flags.of_core(), _position(event_id)
    require(
        (flags[event] >> position) & _BYTE != 0,
        "deadlock",
        lambda number: f"Nothing has set {event.name} flag {number}; call set_flag before this wait.",
        event_id,
        severity=Severity.FATAL,
    )
    flags[event] = flags[event] & ~(_BYTE << position)
    acquire(Channel(event, EVENT_IDS), event.name.split("_")[1], event_id)


@instruction("S")
def pipe_barrier(pipe: PipeID) -> None:
    if pipe is PipeID.PIPE_S:
        raise Refusal("param-range", "PIPE_S is not supported, because the scalar unit orders itself.")
    drain(pipe.value)
