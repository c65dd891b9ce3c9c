"""Conversions of IR expressions with a chosen rounding. Each rounds once."""

from __future__ import annotations

import enum
import math

from ..dtypes import DType, bfloat16, float16, float32, float64, uint64, unsigned
from ..ir.arithmetic import absolute, bitcast, call, cast, const, maximum, minimum, where, widen
from ..ir.expr import Expr, Value, known
from .basic import clamp


class Rounding(enum.Enum):
    NEAREST_EVEN = enum.auto()
    FLOOR = enum.auto()
    CEIL = enum.auto()
    HALF_AWAY = enum.auto()
    TRUNCATE = enum.auto()
    ODD = enum.auto()
    """An inexact result is the neighbour whose last bit is set."""


_PRECISION = {bfloat16: 8, float16: 11, float32: 24, float64: 53}
_LIBRARY = {
    Rounding.NEAREST_EVEN: "rint",
    Rounding.FLOOR: "floor",
    Rounding.CEIL: "ceil",
    Rounding.TRUNCATE: "trunc",
}


def convert_rounded(
    x: Expr, dtype: DType, rounding: Rounding = Rounding.NEAREST_EVEN, *, saturate: Value = False
) -> Expr:
    """`x` as another integer or float type. `saturate` may be a run-time bool.

    With it, what lies beyond an integer or a 16-bit float type gives the nearest finite value, and NaN 0.
    Without it a float overflows as IEEE 754 says, and an integer keeps its low bits, though an infinity
    still gives a limit and NaN 0. float32 and float64 results never saturate.
    """
    if x.dtype is dtype:
        return x
    if dtype.kind == "float":
        return _to_float(x, dtype, rounding, saturate)
    if x.dtype.kind != "float":
        return cast(where(saturate, _limited(x, dtype), x), dtype)
    whole = round_to_integral(widen(x), rounding)
    return where(saturate, cast(whole, dtype), _low_bits(whole, dtype))


def round_to_integral(x: Expr, rounding: Rounding) -> Expr:
    """A float without its fraction, in its own type."""
    if rounding in _LIBRARY:
        return call(_LIBRARY[rounding], x)
    wide = widen(x)
    whole = call("trunc", wide)
    fraction = call("fabs", wide - whole)
    further = (
        fraction >= 0.5
        if rounding is Rounding.HALF_AWAY
        else (fraction > 0.0) & (call("trunc", whole * 0.5) * 2.0 == whole)
    )
    return cast(where(further, whole + call("copysign", const(1, wide.dtype), wide), whole), x.dtype)


def finite(x: Expr, largest: float) -> Expr:
    """A float held to a magnitude, with 0 for NaN."""
    held: Expr = clamp(x, -largest, largest)
    return where(x == x, held, 0.0)


def _limited(x: Expr, dtype: DType) -> Expr:
    (low, high), (own_low, own_high) = dtype.limits, x.dtype.limits
    x = maximum(x, low) if low > own_low else x
    return minimum(x, high) if high < own_high else x


def _low_bits(whole: Expr, dtype: DType) -> Expr:
    magnitude = absolute(whole)
    low = cast(call("fmod", magnitude, const(2.0**64, whole.dtype)), uint64)
    return where(magnitude == math.inf, cast(whole, dtype), cast(where(whole < 0.0, -low, low), dtype))


def _to_float(x: Expr, dtype: DType, rounding: Rounding, saturate: Value) -> Expr:
    if not dtype.is_narrow_float:
        return _to_wide_float(x, dtype, rounding)
    # Rounding to odd keeps all that a second rounding, to two or more bits fewer, needs to know.
    wide = _to_wide_float(x, float32, Rounding.ODD)
    can_overflow = x.dtype.kind == "float" or x.dtype.limits[1] > dtype.largest
    if can_overflow and known(saturate) is not False:
        wide = where(saturate, finite(wide, dtype.largest), wide)
    return _narrowed(wide, dtype, rounding)


def _to_wide_float(x: Expr, dtype: DType, rounding: Rounding) -> Expr:
    if _PRECISION.get(x.dtype, x.dtype.bits) <= _PRECISION[dtype] or rounding is Rounding.NEAREST_EVEN:
        return cast(x, dtype)
    if dtype is float32:
        return _narrowed(_to_wide_float(x, float64, Rounding.ODD), dtype, rounding)
    high, low = cast(x >> 32, float64) * 2.0**32, cast(x & 0xFFFFFFFF, float64)
    nearest = high + low
    return _corrected(nearest, low - (nearest - high), x < 0, rounding)


def _narrowed(x: Expr, dtype: DType, rounding: Rounding) -> Expr:
    nearest = cast(x, dtype)
    if rounding is Rounding.NEAREST_EVEN:
        return nearest
    return _corrected(nearest, x - cast(nearest, x.dtype), x < 0.0, rounding)


def _corrected(nearest: Expr, error: Expr, negative: Expr, rounding: Rounding) -> Expr:
    """Another rounding of `nearest + error`. Neighbouring floats of one sign have neighbouring bits."""
    word = unsigned(nearest.dtype.size)
    bits, outward = bitcast(nearest, word), where(negative, -error, error)
    short, past = outward > 0.0, outward < 0.0
    inner, outer = bits - cast(past, word), bits + cast(short, word)
    if rounding is Rounding.HALF_AWAY:
        gap = cast(bitcast(outer, nearest.dtype), error.dtype) - cast(nearest, error.dtype)
        return bitcast(where(gap == error + error, outer, bits), nearest.dtype)
    chosen = {
        Rounding.FLOOR: where(negative, outer, inner),
        Rounding.CEIL: where(negative, inner, outer),
        Rounding.TRUNCATE: inner,
        Rounding.ODD: inner | cast(short | past, word),
    }
    return bitcast(chosen[rounding], nearest.dtype)
