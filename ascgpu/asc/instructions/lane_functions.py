"""What the vector unit does to one element, for memory-vector and Reg instructions alike."""

from __future__ import annotations

import enum
import operator
from collections.abc import Callable

from ...dtypes import DType, int4x2, uint16, uint32, unsigned
from ...formulas.codes import DECODERS
from ...formulas.rounding import Rounding
from ...ir import arithmetic
from ...ir.arithmetic import bitcast, call, cast, where, widen
from ...ir.expr import Expr


class RoundMode(enum.IntEnum):
    CAST_NONE = 0
    CAST_RINT = 1
    CAST_FLOOR = 2
    CAST_CEIL = 3
    CAST_ROUND = 4
    CAST_TRUNC = 5
    CAST_ODD = 6
    CAST_HYBRID = 7


ROUNDINGS = {
    RoundMode.CAST_NONE: Rounding.NEAREST_EVEN,
    RoundMode.CAST_RINT: Rounding.NEAREST_EVEN,
    RoundMode.CAST_FLOOR: Rounding.FLOOR,
    RoundMode.CAST_CEIL: Rounding.CEIL,
    RoundMode.CAST_ROUND: Rounding.HALF_AWAY,
    RoundMode.CAST_TRUNC: Rounding.TRUNCATE,
    RoundMode.CAST_ODD: Rounding.ODD,
}
"""CAST_HYBRID is hifloat8's own."""


class CMPMODE(enum.IntEnum):
    LT = 0
    GT = 1
    EQ = 2
    LE = 3
    GE = 4
    NE = 5


COMPARISONS: dict[CMPMODE, Callable[[Expr, Expr], Expr]] = {
    mode: getattr(operator, mode.name.lower()) for mode in CMPMODE
}
"""Only NE holds for a NaN."""


def maximum(x: Expr, y: Expr) -> Expr:
    """NaN wins, and +0 is above -0."""
    if x.dtype.kind != "float":
        return arithmetic.maximum(x, y)
    word = unsigned(x.dtype.size)
    both = bitcast(x, word) & bitcast(y, word)
    return bitcast(bitcast(arithmetic.float_maximum(x, y), word) & (both | word.limits[1] >> 1), x.dtype)


def minimum(x: Expr, y: Expr) -> Expr:
    if x.dtype.kind != "float":
        return arithmetic.minimum(x, y)
    word = unsigned(x.dtype.size)
    either = bitcast(x, word) | bitcast(y, word)
    return bitcast(bitcast(arithmetic.float_minimum(x, y), word) | either & 1 << word.bits - 1, x.dtype)


def divide(x: Expr, y: Expr) -> Expr:
    """Integers truncate, and give 0 for a divisor of 0."""
    return x / y if x.dtype.kind == "float" else x // y


def relu(x: Expr) -> Expr:
    """NaN stays, and -0 becomes +0."""
    if x.dtype.kind != "float":
        return arithmetic.maximum(x, 0)
    return arithmetic.absolute(arithmetic.float_maximum(x, 0))


def leaky_relu(x: Expr, slope: Expr) -> Expr:
    return where(x > 0, x, x * slope)


def exp(x: Expr) -> Expr:
    return call("exp", x)


def ln(x: Expr) -> Expr:
    return call("log", x)


def sqrt(x: Expr) -> Expr:
    return call("sqrt", x)


def reciprocal(x: Expr) -> Expr:
    return divide(arithmetic.const(1, x.dtype), x)


def rsqrt(x: Expr) -> Expr:
    return cast(1.0 / sqrt(widen(x)), x.dtype)


def _places(x: Expr, count: Expr) -> Expr:
    """A count of any integer type in the type of `x`. A negative one is as good as the width."""
    return cast(arithmetic.minimum(cast(count, unsigned(count.dtype.size)), x.dtype.bits + 1), x.dtype)


def shift_left(x: Expr, count: Expr) -> Expr:
    """A signed value keeps its sign bit, unless the count is above the width."""
    places = _places(x, count)
    if x.dtype.kind == "uint":
        return x << places
    sign, rest = x.dtype.limits
    return (x << places) & rest | x & where(places > x.dtype.bits, 0, arithmetic.const(sign, x.dtype))


def shift_right(x: Expr, count: Expr, rounds: bool = False) -> Expr:
    """A signed value is filled with its sign. With `rounds`, it also gains the last bit shifted out."""
    places = _places(x, count)
    if not rounds or x.dtype.kind == "uint":
        return x >> places
    return (x >> places) + (x >> (places - 1) & cast(places != 0, x.dtype))


def invert(x: Expr) -> Expr:
    """Every bit, a float's too."""
    return bitcast(~bitcast(x, unsigned(x.dtype.size)), x.dtype)


def from_nibbles(code: Expr, dtype: DType) -> Expr:
    """A byte of int4x2 as a uint32 that holds two elements of a 16-bit type."""
    low, high = (bitcast(cast(each, dtype), uint16) for each in DECODERS[int4x2](code))
    return cast(low, uint32) | cast(high, uint32) << 16
