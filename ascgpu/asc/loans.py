"""Which of its buffers a queue has lent out, so that a tensor can tell whether it is still the borrower."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from ..check.kinds import Severity
from ..check.require import level, report, require
from ..dtypes import int32
from ..formulas.bits import EVERY_BYTE
from ..ir.arithmetic import const
from ..ir.builder import let, stateful
from ..ir.control import branch
from ..ir.expr import Expr, known
from ..ir.merge import Stateful
from .core import CoreState, this_core
from .marks import BYTE, UNMARKED, Places, byte_of, has_byte, in_byte, with_byte

EVENTS_OF_POSITION = 8
_QUEUED, _FREED = 1, 2
_NONE = const(0, int32)


@stateful
class Ledger(Stateful):
    """That of the queues made at one place in the kernel. Unlike their own fields, it holds on every path."""

    copyable = False
    states: Expr
    """A byte for each buffer: twice the times that it has been freed, plus 1 while it is enqueued."""
    borrowers: Expr
    """A byte for each buffer: 0, or which `alloc_tensor` took it."""
    events: Expr
    """How many event ids the buffers hold."""

    def __init__(self, number: int) -> None:
        vars(self).update(states=UNMARKED, borrowers=UNMARKED, events=_NONE)
        self.number, self.places = number, Places()
        self.position: str | None = None
        """Queues that agree on it share their event ids. None if it has no events."""

    def stamp(self, buffer: Expr) -> Expr:
        """Left as an expression, so that comparing it with a later one folds if nothing came between."""
        return byte_of(self.states, buffer)

    def is_queued(self, buffer: Expr) -> Expr:
        return self.states & in_byte(buffer, _QUEUED) != 0

    def is_freed_since(self, buffer: Expr, stamp: Expr) -> Expr:
        return self.states & in_byte(buffer, BYTE - _QUEUED) != stamp

    def lend(self, buffer: Expr) -> None:
        self.borrowers = let(with_byte(self.borrowers, buffer, self.places.here()), "borrowers")

    def set_queued(self, buffer: Expr, queued: bool) -> None:
        bit = in_byte(buffer, _QUEUED)
        self.states = let(self.states | bit if queued else self.states & ~bit, "states")

    def take_back(self, buffer: Expr) -> None:
        following = byte_of(self.states + in_byte(buffer, _FREED), buffer)
        self.states = let(self.states & ~in_byte(buffer, BYTE) | following, "states")
        self.borrowers = let(with_byte(self.borrowers, buffer, 0), "borrowers")

    def take_all_back(self) -> None:
        self.states = let((self.states + _FREED * EVERY_BYTE) & ~(_QUEUED * EVERY_BYTE), "states")
        self.borrowers, self.events = UNMARKED, _NONE

    def hold_events(self, count: Expr) -> None:
        if (position := self.position) is None:
            return
        self.events = count
        total = sum((each.events for each in Ledgers.every() if each.position == position), _NONE)
        require(
            total <= EVENTS_OF_POSITION,
            "event-exhausted",
            lambda buffers: (
                f"This makes {buffers} live queue buffers at {position}, which has {EVENTS_OF_POSITION} "
                "event ids. Call free_all_event on a queue that is done with, or use slices of one buffer."
            ),
            total,
            severity=Severity.ERROR,
        )

    def release_events(self) -> None:
        self.events = _NONE

    def report_leaks(self) -> None:
        message = "This tensor is still allocated when the kernel ends; give it back with free_tensor."
        for number in self.places.revisit():
            require(~has_byte(self.borrowers, number), "tensor-leak", message)


class Ledgers(CoreState):
    def __init__(self) -> None:
        self._by_number: dict[int, Ledger] = {}

    @classmethod
    def here(cls) -> Ledger:
        number = this_core().call_site()
        return cls.of_core()._by_number.setdefault(number, Ledger(number))

    @classmethod
    def every(cls) -> list[Ledger]:
        return list(cls.of_core()._by_number.values())

    def at_exit(self) -> None:
        for ledger in self.every():
            branch(ledger.borrowers != 0, ledger.report_leaks, rare=True)


def require_lent(
    queue: Expr, buffer: Expr, stamp: Expr, subject: Callable[[int, int], str], start: Expr, end: Expr
) -> None:
    """Fault the use of a tensor that has been freed, or that is enqueued. `subject` names it by its bytes."""
    if level() == "off" or known(queue) == -1:
        return

    def explain(first: int, last: int, is_freed: int) -> str:
        return subject(first, last) + (
            " has been freed, and its buffer may have a new owner; call free_tensor after the last use."
            if is_freed
            else " is still in its queue, so nothing has waited for its data; use what deque gives."
        )

    def fault(ledger: Ledger) -> None:
        values = (start, end, ledger.is_freed_since(buffer, stamp))
        report(
            "use-after-free",
            explain,
            *values,
            classify=lambda *found: "use-after-free" if found[2] else "queue-state",
        )

    for ledger in Ledgers.every():
        if ledger.places.numbers and known(queue) in (None, ledger.number):
            branch(
                (queue == ledger.number) & (ledger.stamp(buffer) != stamp), partial(fault, ledger), rare=True
            )
