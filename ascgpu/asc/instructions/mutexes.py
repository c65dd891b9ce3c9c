"""dav-3510's mutexes, which order one pipe's work after another's."""

from __future__ import annotations

from ...check.ordering import PIPES, Channel, acquire, release
from ...check.require import require
from ...dtypes import int64, uint8, uint64
from ...ir.arithmetic import any_of, cast, const, pick, where
from ...ir.builder import let, stateful
from ...ir.control import branch
from ...ir.expr import Expr, Value
from ..core import CoreState
from ..define import Refusal, instruction, on_chips, wide, within
from ..enums import PipeID
from ..marks import PER_WORD, UNMARKED, Places, byte_of, has_byte, in_byte, with_byte
from ..signatures import Integer

_IDS, _USER_IDS = 32, 28
_CHANNEL = Channel("mutexes", _IDS)
_Table = tuple[Expr, ...]
"""A byte for each id."""


def _holds(table: _Table, number: Expr, value: int) -> Expr:
    return byte_of(pick(table, number // PER_WORD), number) == in_byte(number, value)


def _changed(table: _Table, number: Expr, value: Value) -> _Table:
    return tuple(
        let(where(number // PER_WORD == index, with_byte(word, number, value), word), "mutexes")
        for index, word in enumerate(table)
    )


@stateful
class _Mutexes(CoreState):
    lockers: _Table
    """0, or which call holds it."""
    pipes: _Table
    """Which pipe locked it last."""
    allocated: Expr

    def __init__(self) -> None:
        self.lockers = self.pipes = (UNMARKED,) * (_IDS // PER_WORD)
        self.allocated, self.places = const(0, uint64), Places()

    def at_exit(self) -> None:
        message = "This mutex is never unlocked, so a later kernel would hang on it; add its Mutex.unlock."
        for number in self.places.revisit():
            require(~any_of(*(has_byte(word, number) for word in self.lockers)), "flag-unconsumed", message)


def _id(given: Integer) -> Expr:
    on_chips("a mutex", 3510)
    number = wide(given)
    within("id", number, 0, _USER_IDS - 1, kind="flag-id-misuse")
    return wide(number & (_IDS - 1))


def _number_of(pipe: PipeID) -> int:
    if pipe.value not in PIPES:
        raise Refusal("param-range", f"a mutex is for one pipe, not {pipe.name}.")
    return PIPES.index(pipe.value) + 1


class Mutex:
    """Each `lock` of an id is followed by an `unlock` on the same pipe, before any other use of that id."""

    @staticmethod
    @instruction("S")
    def lock(id: Integer, pipe: PipeID) -> None:
        """Hold up a pipe until the id's last holder has unlocked it, unless that was the same pipe."""
        state, number, own = _Mutexes.of_core(), _id(id), _number_of(pipe)
        require(
            _holds(state.lockers, number, 0),
            "flag-id-misuse",
            lambda found: f"Mutex {found} is still locked; unlock it before locking it again.",
            number,
        )
        branch(~_holds(state.pipes, number, own), lambda: acquire(_CHANNEL, pipe.value, number))
        state.lockers = _changed(state.lockers, number, state.places.here())
        state.pipes = _changed(state.pipes, number, own)

    @staticmethod
    @instruction("S")
    def unlock(id: Integer, pipe: PipeID) -> None:
        """Free the id, once the pipe's earlier work is done."""
        state, number, own = _Mutexes.of_core(), _id(id), _number_of(pipe)
        require(
            ~_holds(state.lockers, number, 0) & _holds(state.pipes, number, own),
            "flag-id-misuse",
            lambda found: f"{pipe.value} does not hold mutex {found}; lock it first, on the same pipe.",
            number,
        )
        state.lockers = _changed(state.lockers, number, 0)
        release(pipe.value, _CHANNEL, number)


@instruction("S")
def alloc_mutex_id() -> Expr:
    on_chips("a mutex", 3510)
    state = _Mutexes.of_core()
    bit = let(~state.allocated & (state.allocated + 1), "bit")
    message = f"All {_USER_IDS} mutex ids are taken; give one back with release_mutex_id."
    require(bit < 1 << _USER_IDS, "event-exhausted", message)
    state.allocated = let(state.allocated | bit, "allocated")
    # Each digit of the bit's position is 1 for half of the positions.
    halves = (sum(1 << at for at in range(_IDS) if at >> digit & 1) for digit in range(5))
    digits = (cast(bit & half != 0, int64) << digit for digit, half in enumerate(halves))
    return let(cast(sum(digits, const(0, int64)), uint8), "mutex_id")


@instruction("S")
def release_mutex_id(id: Integer) -> None:
    state, number = _Mutexes.of_core(), _id(id)
    bit = 1 << cast(number, uint64)
    require(
        state.allocated & bit != 0,
        "flag-id-misuse",
        lambda found: f"Mutex id {found} is not taken; release only what alloc_mutex_id gave.",
        number,
    )
    state.allocated = let(state.allocated & ~bit, "allocated")
