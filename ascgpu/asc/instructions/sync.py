"""Flags and barriers within one core. Effects happen in program order, so these only keep account."""

from __future__ import annotations

from collections import defaultdict

from ...check.ordering import Channel, acquire, drain, release
from ...check.require import require
from ...dtypes import int32, uint64
from ...ir.arithmetic import cast, const, where
from ...ir.builder import current, let
from ...ir.expr import Expr
from ...ir.merge import Stateful
from ..core import CoreState
from ..define import Refusal, instruction, wide, within
from ..enums import HardEvent, PipeID
from ..marks import Places, byte_of, has_byte, with_byte
from ..signatures import Integer
from .mutexes import Mutex, alloc_mutex_id, release_mutex_id

__all__ = ["Mutex", "alloc_mutex_id", "pipe_barrier", "release_mutex_id", "set_flag", "wait_flag"]

EVENT_IDS = 8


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
            lambda given: f"{event.name} id {given} is not taken; release only what alloc_event_id gave.",
            number,
        )
        self[event] &= ~bit


class _Flags(_WordPerEvent, CoreState):
    """A byte for each id: 0, or which `set_flag` raised it."""

    def __init__(self) -> None:
        self.setters: defaultdict[HardEvent, Places] = defaultdict(Places)
        self.clear()

    def at_exit(self) -> None:
        for event, places in self.setters.items():
            message = (
                f"Nothing waits for this {event.name} flag, so a later kernel would find it set; "
                "add a wait_flag before the end."
            )
            for number in places.revisit():
                require(~has_byte(self[event], number), "flag-unconsumed", message)


def _id(event_id: Integer) -> Expr:
    number = wide(event_id)
    within("event_id", number, 0, EVENT_IDS - 1, kind="flag-id-misuse")
    return number


@instruction("S")
def set_flag(event: HardEvent, event_id: Integer = 0) -> None:
    flags, number = _Flags.of_core(), _id(event_id)
    require(
        byte_of(flags[event], number) == 0,
        "flag-double-set",
        lambda given: f"{event.name} flag {given} is still set; wait for it before setting it again.",
        number,
    )
    flags[event] = with_byte(flags[event], number, flags.setters[event].here())
    release(event.name.split("_")[0], Channel(event, EVENT_IDS), number)


@instruction("S")
def wait_flag(event: HardEvent, event_id: Integer = 0) -> None:
    flags, number, pipe = _Flags.of_core(), _id(event_id), event.name.split("_")[1]
    builder = current()
    builder.pipe = pipe  # the one that a finding is about
    require(
        byte_of(flags[event], number) != 0,
        "deadlock",
        lambda given: (
            f"Nothing has set {event.name} flag {given}, so {pipe} is blocked for ever; "
            "call set_flag before this wait."
        ),
        number,
    )
    builder.pipe = "S"
    flags[event] = with_byte(flags[event], number, 0)
    acquire(Channel(event, EVENT_IDS), pipe, number)


@instruction("S")
def pipe_barrier(pipe: PipeID) -> None:
    if pipe is PipeID.PIPE_S:
        raise Refusal("param-range", "PIPE_S is not supported, because the scalar unit orders itself.")
    drain(pipe.value)
