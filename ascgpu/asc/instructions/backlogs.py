"""Whether a cross-core counter could pass 15 in some schedule, between a block's cube and vector cores.

With each set, and at each barrier of all cores, a core leaves a note of the waits that it has done. A set is
safe if the notes that came with the setter's own waits show that its partner has taken enough earlier sets.
"""

from __future__ import annotations

from collections.abc import Callable

from ...check.require import require
from ...dtypes import int32, int64
from ...ir.access import ONE, ZERO, Access, Memory, Scope
from ...ir.arithmetic import cast, maximum
from ...ir.builder import load, reduce, store
from ...ir.control import choose
from ...ir.expr import Expr, Lane, Value
from ..core import this_core
from ..define import wide

MAX_BACKLOG = 15
COUNTERS_OF_CORE = 32
BARRIER = COUNTERS_OF_CORE
"""In place of the number of a counter."""
_KEPT = MAX_BACKLOG + 1
"""Notes for each counter. One is overwritten only by a set that is known to come after its last use."""
_PER_COUNTER = _KEPT * COUNTERS_OF_CORE
_PER_DIRECTION = (COUNTERS_OF_CORE + 1) * _PER_COUNTER
_NOTES = Memory("flag_notes", Scope.SLOT, 4 * _PER_DIRECTION * int32.size)


def require_room(backlog: Expr, flag: Value, waiter: str) -> None:
    require(
        backlog <= MAX_BACKLOG,
        "cross-core-flag-overflow",
        lambda number, sets: (
            f"This can make {sets} sets of cross-core flag {number} that {waiter} has yet to wait for, and "
            f"its counter holds {MAX_BACKLOG}. Wait for an answer at least once in {MAX_BACKLOG} sets."
        ),
        *(flag, backlog),
    )


class Link:
    """This core's end of what passes between the cube core and one of its vector cores."""

    def __init__(self, vector: Value, waits: Callable[[], Expr], barriers: Expr) -> None:
        """`waits` gives, for a lane of each of this core's counters, how many of the link's sets it took."""
        is_cube = this_core().side == "cube"
        self._outward, self._inward = (
            (wide(vector) * 2 + int(way)) * _PER_DIRECTION for way in (is_cube, not is_cube)
        )
        self._waits, self._barriers = waits, barriers

    def leave_note(self, counter: Value, number: Expr) -> None:
        """To go with the set of this number, from 1, of one of the partner's counters."""
        at = wide((self._outward + _note(wide(counter), number)) * int32.size)
        store([COUNTERS_OF_CORE], (Access(_NOTES, int32, ZERO, at, (ONE,)), cast(self._waits(), int32)))

    def taken(self, counter: Expr) -> Expr:
        """How many sets of one of its counters the partner is known to have waited for."""
        start, waits = wide((self._inward + counter) * int32.size), self._waits()
        latest = _note(cast(Lane(0), int64), waits)
        notes = Access(_NOTES, int32, ZERO, start, (ZERO,), cast(latest, int32), waits > 0)
        at_barrier = wide(start + _note(wide(BARRIER), self._barriers) * int32.size)
        by_barrier = choose(
            self._barriers > 0, lambda: wide(load(Access(_NOTES, int32, ZERO, at_barrier))), lambda: ZERO
        )
        return maximum(wide(reduce("maximum", [COUNTERS_OF_CORE], load(notes))), by_barrier)


def _note(counter: Expr, number: Expr) -> Expr:
    return counter * _PER_COUNTER + ((number - 1) & (_KEPT - 1)) * COUNTERS_OF_CORE
