"""How instructions tell the race check what orders their pipes."""

from __future__ import annotations

from collections.abc import Hashable
from typing import NamedTuple

from ..dtypes import int64
from ..ir.access import ZERO
from ..ir.arithmetic import cast
from ..ir.builder import emit, let
from ..ir.expr import Expr, Value
from ..ir.statements import Note, Statement, descend

PIPES = ("S", "V", "M", "MTE1", "MTE2", "MTE3", "FIX")
ALL = "ALL"
"""As an instruction's pipe: it waits for all earlier work of its core, and all later work waits for it."""
VECTOR_FUNCTION = "vector function"
"""The name of the instruction that holds one."""


class Channel(NamedTuple):
    """Some flags, each of which carries the news of finished work from one pipe to another."""

    name: Hashable
    flags: int = 1


class HandOver(NamedTuple):
    """The target learns that the source's work so far is done, and all that the source had waited for."""

    source: str | Channel
    target: str | Channel


class MemoryBarrier(NamedTuple):
    """In a vector function, earlier stores come before the later loads of one unit."""

    before_scalar_loads: bool


class ClockRows:
    """Numbers for a core's clocks: first the pipes', then one for each flag that some code uses."""

    def __init__(self, body: list[Statement], first_flag: int) -> None:
        self._rows: dict[str | Channel, int] = {pipe: row for row, pipe in (*enumerate(PIPES), (0, ALL))}
        self.count = first_flag
        for note in descend(body):
            for end in note.what if isinstance(note, Note) and isinstance(note.what, HandOver) else ():
                if isinstance(end, Channel) and end not in self._rows:
                    self._rows[end], self.count = self.count, self.count + end.flags

    def of(self, end: str | Channel, flag: Expr = ZERO) -> Expr:
        return self._rows[end] + (flag & end.flags - 1 if isinstance(end, Channel) else ZERO)


def release(pipe: str, channel: Channel, flag: Value = 0) -> None:
    emit(Note(HandOver(pipe, channel), (let(cast(flag, int64)),)))


def acquire(channel: Channel, pipe: str, flag: Value = 0) -> None:
    """What S waits for, every pipe's later work does, because S issues it."""
    emit(Note(HandOver(channel, pipe), (let(cast(flag, int64)),)))


def drain(pipe: str) -> None:
    emit(Note(HandOver(pipe, "S" if pipe == ALL else pipe)))


def memory_barrier(*, before_scalar_loads: bool) -> None:
    emit(Note(MemoryBarrier(before_scalar_loads)))
