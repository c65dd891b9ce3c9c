"""Rounding to whole numbers and to decimal places."""

from __future__ import annotations

import sys

from ...dtypes import float64, int8, int32, int64, uint8
from ...formulas.numbers import fraction
from .. import xp
from ..lazy.tensor import Tensor
from ..table import CHIP_FLOATS, FLOATS, INTEGERS, NUMBERS, WIDE_UNSIGNED, Typing, operator
from .division import floor_divide

_FLOAT32_DECIMALS = 60
"""Rounding to more places than this leaves any float32 as it is."""


@operator("Floor", NUMBERS + WIDE_UNSIGNED, Typing.SAME, in_place=True)
def floor(self: Tensor) -> Tensor:
    """The nearest whole number that is no greater."""
    return xp.floor(self)


@operator("Ceil", FLOATS, Typing.SAME, in_place=True)
def ceil(self: Tensor) -> Tensor:
    """The nearest whole number that is no less."""
    return xp.ceil(self)


@operator("Trunc", (int8, uint8, int32, *CHIP_FLOATS), Typing.SAME, in_place=True)
def trunc(self: Tensor) -> Tensor:
    """The whole part: `self` rounded toward zero."""
    return xp.trunc(self)


@operator("Frac", INTEGERS + CHIP_FLOATS, Typing.SAME, in_place=True)
def frac(input: Tensor) -> Tensor:
    """`input - trunc(input)`."""
    rest: Tensor = fraction(input)
    return rest


@operator("Round", (int32, int64, *FLOATS), Typing.SAME, in_place=True)
def round(self: Tensor) -> Tensor:
    """The nearest whole number; the even one of two."""
    return xp.round(self)


def _nearest_multiple(x: Tensor, unit: int) -> Tensor:
    below = floor_divide(xp.astype(x, int64), xp.astype(unit, int64))
    return (below + (x - below * unit + (below & 1) > unit // 2)) * unit


@operator("RoundDecimals", (int32, int64, *FLOATS), Typing.SAME, in_place=True)
def round_decimals(self: Tensor, decimals: int = 0) -> Tensor:
    """The nearest multiple of `10 ** -decimals`; the even one of two. An integer result must fit its type."""
    if not decimals:
        return xp.round(self)
    if self.dtype.is_integer:
        if decimals > 0:
            return self
        return _nearest_multiple(self, 10**-decimals) if -decimals < len(str(int64.limits[1])) else self * 0
    most = sys.float_info.max_10_exp
    if decimals > (most if self.dtype is float64 else _FLOAT32_DECIMALS):
        return self
    if decimals < -most:
        return xp.where(xp.isfinite(self), self * 0, self)
    # In float32, 0.35 * 10 would round to the tie 3.5, although that number is a little under 0.35.
    wide, power = xp.astype(self, float64), 10.0 ** abs(decimals)
    scaled = wide * power if decimals > 0 else wide / power
    rounded = xp.round(scaled) / power if decimals > 0 else xp.round(scaled) * power
    return xp.where(xp.abs(scaled) < 2.0**52, rounded, self) if self.dtype is float64 else rounded
