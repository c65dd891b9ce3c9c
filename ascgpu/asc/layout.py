"""How tensors and queues tell a profile where they lie in local memory."""

from __future__ import annotations

from typing import NamedTuple

from ..errors import Location
from ..ir.access import ONE
from ..ir.builder import current, emit
from ..ir.expr import Expr
from ..ir.statements import Note
from .enums import TPosition


class Placed(NamedTuple):
    """Its note's values are a start, the bytes of each buffer, and how many buffers follow one another."""

    owner: str
    """The class that stands for it in the kernel."""
    position: TPosition
    location: Location


def note_placed(owner: object, position: TPosition, start: Expr, nbytes: Expr, count: Expr = ONE) -> None:
    emit(Note(Placed(type(owner).__name__, position, current().location), (start, nbytes, count)))
