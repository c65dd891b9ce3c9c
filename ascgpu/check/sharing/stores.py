"""Which of a core's stores a flag covers, when it is set on another pipe than theirs."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from ...dtypes import int64
from ...ir.access import GLOBAL, ONE, ZERO, Access, Memory, Scope
from ...ir.arithmetic import cast, maximum, where
from ...ir.builder import Cell, load, store
from ...ir.expr import SUBCORE, Expr
from ...ir.procedures import procedure
from ...ir.statements import Instruction, Statement, descend
from ..ordering import ALL, PIPES, ClockRows, HandOver


class StoreClocks:
    """For each pipe and each flag of a core, a time before which every store is known to be done."""

    def __init__(self, body: list[Statement], store_pipe: str, subcores: int) -> None:
        self._store_pipe = store_pipe
        self._rows = ClockRows(body, len(PIPES))
        self._memory = Memory("store_clocks", Scope.SLOT, self._rows.count * int64.size, subcores)
        self._clear = procedure(lambda: store([self._rows.count], (self._at(ZERO, ONE), ZERO)))
        self._raise = procedure(self._raised)

    def start(self) -> None:
        self.latest = Cell("latest_store", int64)
        self._clear()

    def hand_over(self, step: HandOver, values: Sequence[Expr], tick: Callable[[], Expr]) -> None:
        source, target = (self._rows.of(end, *values) for end in step)
        self._raise(source, target, tick() if step.source in (ALL, self._store_pipe) else 0)

    def after(self, call: Instruction, tick: Callable[[], Expr]) -> None:
        """The compiler may make a scalar access wait for a store, and it is taken to."""
        may_wait = call.pipe == "S" and any(
            any(access.memory.name == "UB" for access in each.writes)
            or any(access.memory is GLOBAL for access in each.reads)
            for each in descend(call.body)
        )
        if call.pipe == ALL or may_wait:
            self.hand_over(HandOver(ALL, "S"), (), tick)

    def lag(self, pipe: str, now: Expr) -> Expr:
        """How many ticks ago the last time was whose stores a pipe knows to be done; 0 if it knows of all."""
        if pipe in (ALL, self._store_pipe):
            return ZERO
        done = self._raise(self._rows.of(pipe), self._rows.of(pipe), 0)
        return where(done > self.latest.get(), ZERO, now - done + 1) * cast(self.latest.get() > 0, int64)

    def _at(self, row: Expr, *strides: Expr) -> Access:
        return Access(self._memory, int64, cast(SUBCORE, int64), row * int64.size, strides)

    def _raised(self, source: Expr, target: Expr, done: Expr) -> Expr:
        for row in (ZERO, source, target):  # S issues every pipe's work
            done = maximum(done, load(self._at(row)))
        store((), (self._at(target), done))
        return done
