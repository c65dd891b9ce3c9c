"""How instructions tell the race check what orders their pipes."""

from __future__ import annotations

from collections.abc import Hashable
from typing import NamedTuple

from ..dtypes import int64
from ..ir.arithmetic import cast
from ..ir.builder import emit, let
from ..ir.expr import Value
from ..ir.statements import Note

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


def release(pipe: str, channel: Channel, flag: Value = 0) -> None:
    emit(Note(HandOver(pipe, channel), (let(cast(flag, int64)),)))


def acquire(channel: Channel, pipe: str, flag: Value = 0) -> None:
    """What S waits for, every pipe's later work does, because S issues it."""
    emit(Note(HandOver(channel, pipe), (let(cast(flag, int64)),)))


def drain(pipe: str) -> None:
    emit(Note(HandOver(pipe, "S" if pipe == ALL else pipe)))


def memory_barrier(*, before_scalar_loads: bool) -> None:
    emit(Note(MemoryBarrier(before_scalar_loads)))
