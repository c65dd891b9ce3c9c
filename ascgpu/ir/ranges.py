"""What is known of an integer or a boolean without running the program."""

from __future__ import annotations

import operator
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from ..dtypes import DType, bool_
from . import ops
from .ops import Op

_ANY_POWER = 1 << 64


class Range(NamedTuple):
    low: int
    high: int
    unit: int = 1
    """A power of two that divides the value."""

    @classmethod
    def exactly(cls, number: int) -> Range:
        return cls(int(number), int(number), number & -number or _ANY_POWER)

    @classmethod
    @cache
    def of_type(cls, dtype: DType) -> Range:
        return cls(0, 1) if dtype is bool_ else cls(*dtype.limits)

    def union(self, other: Range) -> Range:
        return Range(min(self.low, other.low), max(self.high, other.high), min(self.unit, other.unit))

    def meet(self, other: Range) -> Range:
        """What both say. They can only disagree in code that never runs, where anything is true."""
        low, high = max(self.low, other.low), min(self.high, other.high)
        return Range(low, high, max(self.unit, other.unit)) if low <= high else self

    def fits(self, dtype: DType) -> bool:
        low, high, _ = Range.of_type(dtype)
        return low <= self.low and self.high <= high


def _corners(function: Callable[[int, int], int], left: Range, right: Range, unit: int = 1) -> Range:
    (a, b, _), (c, d, _) = left, right
    values = function(a, c), function(a, d), function(b, c), function(b, d)
    return Range(min(values), max(values), min(unit, _ANY_POWER))


def _decided(surely: bool, surely_not: bool) -> Range:
    return Range(int(surely), int(not surely_not))


def _and(left: Range, right: Range) -> Range | None:
    unit, highs = max(left.unit, right.unit), [each.high for each in (left, right) if each.low >= 0]
    if highs:
        return Range(0, min(highs) & -unit, unit)
    return Range(-_ANY_POWER, _ANY_POWER, unit)


def _or(left: Range, right: Range) -> Range | None:
    if min(left.low, right.low) < 0:
        return None
    return Range(0, (1 << max(left.high, right.high).bit_length()) - 1, min(left.unit, right.unit))


def _remainder(left: Range, right: Range) -> Range | None:
    if right.low <= 0:
        return None
    if right.low == right.high and left.unit % right.low == 0:
        return Range.exactly(0)
    return Range(max(min(left.low, 0), 1 - right.high), min(max(left.high, 0), right.high - 1))


def _truncating(left: int, right: int) -> int:
    return left // right if left >= 0 else -(-left // right)


def _shift(function: Callable[[int, int], int]) -> Callable[[Range, Range], Range | None]:
    def rule(left: Range, right: Range) -> Range | None:
        if right.low < 0 or right.high > 64:
            return None
        return _corners(function, left, right, left.unit << right.low if function is operator.lshift else 1)

    return rule


_RULES: dict[Op, Callable[..., Range | None]] = {
    ops.ADD: lambda a, b: _corners(operator.add, a, b, min(a.unit, b.unit)),
    ops.SUBTRACT: lambda a, b: _corners(operator.sub, a, b, min(a.unit, b.unit)),
    ops.MULTIPLY: lambda a, b: _corners(operator.mul, a, b, a.unit * b.unit),
    ops.NEGATE: lambda a: Range(-a.high, -a.low, a.unit),
    ops.QUOTIENT: lambda a, b: _corners(_truncating, a, b) if b.low > 0 else None,
    ops.REMAINDER: _remainder,
    ops.MINIMUM: lambda a, b: _corners(min, a, b, min(a.unit, b.unit)),
    ops.MAXIMUM: lambda a, b: _corners(max, a, b, min(a.unit, b.unit)),
    ops.AND: _and,
    ops.OR: _or,
    ops.XOR: _or,
    ops.SHIFT_LEFT: _shift(operator.lshift),
    ops.SHIFT_RIGHT: _shift(operator.rshift),
    ops.EQUAL: lambda a, b: _decided(a.low == a.high == b.low == b.high, a.high < b.low or b.high < a.low),
    ops.LESS: lambda a, b: _decided(a.high < b.low, a.low >= b.high),
    ops.LESS_EQUAL: lambda a, b: _decided(a.high <= b.low, a.low > b.high),
    ops.WHERE: lambda _, a, b: a.union(b),
    ops.CONVERT: lambda a: a,
    ops.REINTERPRET: lambda a: a,
}


def range_of(op: Op, dtype: DType, *operands: Range) -> Range:
    """The range of an operation's result. One that may wrap keeps only its unit."""
    result, whole = _RULES[op](*operands), Range.of_type(dtype)
    if result is None:
        return whole
    return result if result.fits(dtype) else whole._replace(unit=min(result.unit, 1 << dtype.bits))
