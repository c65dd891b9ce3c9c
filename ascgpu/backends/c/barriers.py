"""The pass that puts a barrier between statements whose threads could touch each other's bytes."""

from __future__ import annotations

import math
from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

from ...ir import statements as ir
from ...ir.access import Access, Memory
from ...ir.expr import known


class _Touch(NamedTuple):
    memory: Memory
    start: float
    end: float
    writes: bool
    by_first_thread: bool

    def conflicts(self, other: _Touch) -> bool:
        meets = self.memory is other.memory and self.start < other.end and other.start < self.end
        same_thread = self.by_first_thread and other.by_first_thread
        return meets and (self.writes or other.writes) and not same_thread


_Pending = frozenset[_Touch]
"""What some thread may have touched since the last barrier."""


def insert_barriers(program: ir.Program, private: Collection[Memory]) -> ir.Program:
    return replace(program, body=_Pass(private).body(program.body, frozenset())[0])


def _touch(access: Access, statement: ir.Statement, writes: bool) -> _Touch:
    start, end = -math.inf, math.inf
    if not access.memory.is_global and access.index is None:
        before, after = access.reach(ir.shape_of(statement))
        edges = known(access.offset + before), known(access.offset + after)
        start, end = (start, end) if None in edges else edges
    return _Touch(access.memory, start, end, writes, writes and not ir.shape_of(statement))


def _is_between_barriers(access: Access, statement: ir.Statement, writes: bool) -> bool:
    """Whether it is under the lock, or `AGREED`, either of which has a barrier on each side."""
    if isinstance(statement, ir.Map | ir.Reduce | ir.Product):
        return isinstance(statement, ir.Map) and statement.atomic and bool(access.strides)
    return access.memory.is_global and not writes


class _Pass:
    def __init__(self, private: Collection[Memory]) -> None:
        self._private = private
        self._at_breaks: dict[ir.Label, _Pending] = {}
        self._procedures: dict[ir.Program, _Pending] = {}

    def _touches(self, statement: ir.Statement) -> _Pending:
        own = frozenset(
            _touch(access, statement, writes)
            for writes, accesses in ((False, statement.reads), (True, statement.writes))
            for access in accesses
            if access.memory not in self._private and not _is_between_barriers(access, statement, writes)
        )
        if not isinstance(statement, ir.Call):
            return own
        if (procedure := statement.procedure) not in self._procedures:
            self._procedures[procedure] = frozenset().union(*map(self._touches, procedure.statements))
        return own | self._procedures[procedure]

    def body(self, body: list[ir.Statement], pending: _Pending) -> tuple[list[ir.Statement], _Pending]:
        result: list[ir.Statement] = []
        for statement in body:
            touches = self._touches(statement)
            if any(new.conflicts(old) for new in touches for old in pending):
                result.append(ir.Barrier())
                pending = frozenset()
            statement, pending = self._statement(statement, pending | touches)
            result.append(statement)
        return result, pending

    def _statement(self, statement: ir.Statement, pending: _Pending) -> tuple[ir.Statement, _Pending]:
        match statement:
            case ir.If(_, then, otherwise):
                (then, after_then), (otherwise, pending) = (
                    self.body(then, pending),
                    self.body(otherwise, pending),
                )
                return replace(statement, then=then, otherwise=otherwise), pending | after_then
            case ir.Loop(body):
                while True:
                    rebuilt, at_end = self.body(body, pending)
                    if at_end <= pending:
                        return replace(statement, body=rebuilt), frozenset()
                    pending |= at_end
            case ir.Region(body):
                rebuilt, pending = self.body(body, pending)
                if isinstance(statement, ir.Block):
                    pending |= self._at_breaks.pop(statement.label, frozenset())
                return replace(statement, body=rebuilt), pending
            case ir.Break(label):
                self._at_breaks[label] = self._at_breaks.get(label, frozenset()) | pending
                return statement, frozenset()
            case ir.Report(site) if site.fatal:
                return statement, frozenset()
            case ir.Reduce() | ir.Observe() | ir.Map(atomic=True):  # each ends in a barrier
                return statement, frozenset()
        return statement, pending
