"""A stretch of local memory that is handed out from the bottom up."""

from __future__ import annotations

from ...check.require import require
from ...errors import Location
from ...ir.access import ZERO
from ...ir.builder import current, stateful
from ...ir.expr import Expr, known
from ...ir.merge import Stateful
from ..define import wide


@stateful
class Arena(Stateful):
    copyable = False
    start: Expr
    cursor: Expr
    size: Expr

    def __init__(self, name: str, size: Expr = ZERO) -> None:
        self.name = name
        self.cover(ZERO, size)

    def cover(self, start: Expr, size: Expr) -> None:
        """Start again, empty."""
        self.start, self.cursor, self.size = start, start, size
        self._ledger: dict[Location, Expr] = {}
        """What each call took, for messages. It ignores control flow, so only constants can be trusted."""

    def take(self, nbytes: Expr) -> Expr:
        here, start = current().location, self.cursor
        earlier = "".join(_line(place, size) for place, size in self._ledger.items() if place != here)
        require(
            start + nbytes <= self.start + self.size,
            "buffer-capacity",
            lambda wanted, used, size: (
                f"This needs {wanted} bytes of {self.name}, where {used} of {size} are taken"
                + (f", by:{earlier}" if earlier and used else ".")
            ),
            *(nbytes, self.cursor - self.start, self.size),
        )
        self._ledger[here] = nbytes
        self.cursor = wide(start + nbytes)
        return start


def _line(place: Location, size: Expr) -> str:
    called = f" (called from line {place.caller.lineno})" if place.caller else ""
    nbytes = "?" if known(size) is None else known(size)
    return f"\n  {nbytes:>8}  line {place.lineno}{called}: {place.line.strip()}"
