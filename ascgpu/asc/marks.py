"""Run-time state that remembers a place in the kernel: words with a byte for each of eight things."""

from __future__ import annotations

from collections.abc import Iterator

from ..dtypes import uint64
from ..errors import Location
from ..formulas.bits import EVERY_BYTE
from ..ir.arithmetic import cast, const
from ..ir.builder import current
from ..ir.expr import Expr, Value

UNMARKED = const(0, uint64)
PER_WORD = 8
BYTE = 0xFF


def in_byte(index: Value, value: Value) -> Expr:
    """A word that has only this byte."""
    return cast(value, uint64) << cast(index & (PER_WORD - 1), uint64) * 8  # type: ignore[operator]


def byte_of(word: Expr, index: Value) -> Expr:
    """The word with its other bytes cleared."""
    return word & in_byte(index, BYTE)


def with_byte(word: Expr, index: Value, value: Value) -> Expr:
    return word & ~in_byte(index, BYTE) | in_byte(index, value)


def has_byte(word: Expr, value: int) -> Expr:
    differences = word ^ value * EVERY_BYTE
    return (differences - EVERY_BYTE) & ~differences & EVERY_BYTE << 7 != 0  # only a zero byte borrows


class Places:
    """Numbers for the calls that leave a mark, from 1. Any past the 255th share its number."""

    def __init__(self) -> None:
        self.numbers: dict[Location, int] = {}

    def here(self) -> int:
        if len(self.numbers) < BYTE:
            self.numbers.setdefault(current().location, len(self.numbers) + 1)
        return self.numbers.get(current().location, BYTE)

    def revisit(self) -> Iterator[int]:
        """Each number, with findings put down to its place."""
        builder, outer = current(), current().location
        for builder.location, number in self.numbers.items():
            yield number
        builder.location = outer
