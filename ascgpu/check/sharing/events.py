"""How instructions tell the check of shared memory what orders cores, and what empties a scalar cache."""

from __future__ import annotations

import enum
from typing import NamedTuple

from ...dtypes import int64
from ...ir.arithmetic import cast
from ...ir.builder import emit, let
from ...ir.expr import Value
from ...ir.statements import Note
from ..ordering import ALL

LINE = 64
"""Bytes of a line of the scalar unit's cache."""
FLAG_IDS = 16
"""How many flags there are between cores."""


class Act(enum.Enum):
    SET_FLAG = enum.auto()
    WAIT_FLAG = enum.auto()
    BARRIER_OF_ALL = enum.auto()
    BARRIER_OF_VECTOR_CORES = enum.auto()
    SOFTWARE_BARRIER = enum.auto()
    IB_SET = enum.auto()
    IB_WAIT = enum.auto()
    BEGIN_TURN = enum.auto()
    END_TURN = enum.auto()
    FLUSH_LINE = enum.auto()
    FLUSH_ALL = enum.auto()


FLUSHES = (Act.FLUSH_LINE, Act.FLUSH_ALL)


class Event(NamedTuple):
    act: Act
    mode: int = 0
    pipe: str = ALL
    """The one whose earlier work it vouches for."""


def announce(event: Event, offset: Value = 0, base: Value = 0, cores: Value = 0) -> None:
    """`offset` is a flag's id, or with `base` a place in GM. `cores` is how many must come to a barrier."""
    emit(Note(event, tuple(let(cast(each, int64)) for each in (offset, base, cores))))
