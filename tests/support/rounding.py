"""Rounding by rational arithmetic, and numbers that try it."""

import math
from fractions import Fraction

import ml_dtypes
import numpy as np

from ascgpu import dtypes
from ascgpu.formulas.rounding import Rounding

ROUNDINGS = {
    "NONE": Rounding.NEAREST_EVEN,
    "RINT": Rounding.NEAREST_EVEN,
    "FLOOR": Rounding.FLOOR,
    "CEIL": Rounding.CEIL,
    "ROUND": Rounding.HALF_AWAY,
    "TRUNC": Rounding.TRUNCATE,
    "ODD": Rounding.ODD,
}
"""By the name of a `RoundMode`, without its `CAST_`."""
_TO_INTEGER = {
    Rounding.NEAREST_EVEN: round,
    Rounding.FLOOR: math.floor,
    Rounding.CEIL: math.ceil,
    Rounding.HALF_AWAY: lambda x: math.trunc(x + Fraction(1 if x > 0 else -1, 2)),
    Rounding.TRUNCATE: math.trunc,
    Rounding.ODD: lambda x: math.floor(x) | (x.denominator > 1),
}


def integral(number, rounding):
    """A float as a whole one of the same sign."""
    return math.copysign(_TO_INTEGER[rounding](Fraction(number)), number) if math.isfinite(number) else number


def to_integer(number, limits, rounding, saturate):
    low, high = limits
    if not math.isfinite(number):
        return 0 if math.isnan(number) else high if number > 0 else low
    whole = _TO_INTEGER[rounding](Fraction(number))
    return min(max(whole, low), high) if saturate else (whole - low) % (high - low + 1) + low


def exactly_rounded(number, dtype, rounding, saturate):
    """A Python number as `dtype` holds it, by rational arithmetic."""
    if dtype.is_integer:
        return to_integer(number, dtype.limits, rounding, saturate)
    info = ml_dtypes.finfo(dtype.numpy)
    largest = float(info.max)
    if saturate and dtype.size <= 2:
        number = 0.0 if math.isnan(number) else min(max(number, -largest), largest)
    if number == 0 or not math.isfinite(number):
        return float(number)
    exponent = abs(number).bit_length() if isinstance(number, int) else math.frexp(number)[1]
    unit = Fraction(2) ** (max(exponent - 1, info.minexp) - info.nmant)
    magnitude = abs(_TO_INTEGER[rounding](Fraction(number) / unit) * unit)
    inward = Rounding.FLOOR if number > 0 else Rounding.CEIL
    if magnitude > largest:
        magnitude = largest if rounding in (inward, Rounding.TRUNCATE, Rounding.ODD) else math.inf
    return math.copysign(float(magnitude), number)


def awkward(dtype, count, seed=0):
    """Limits, and numbers that are a tie, or next to one, for some narrower type."""
    rng = np.random.default_rng(seed)
    word = dtypes.unsigned(dtype.size).numpy
    bits = rng.integers(0, 1 << dtype.bits, count, word)
    if dtype.is_integer:
        special, numbers = [0, 1, *dtype.limits], bits.view(dtype.numpy)
        numbers[::2] >>= rng.integers(0, dtype.bits, count // 2).astype(dtype.numpy)
    else:
        special = [0.0, 0.5, 2.5, 65520.0, 2.0**-25, 2.0**31, 2.0**63, dtype.largest, math.inf, math.nan]
        special += [-each for each in special]
        with np.errstate(over="ignore"):
            bits.view(dtype.numpy)[::2] = rng.standard_normal(count // 2) * 2.0 ** rng.integers(
                -8, 18, count // 2
            )
    kept = rng.choice([1, 4, 9, 12, 17, 20, 25, 36, 54], count)
    cut = np.maximum(dtype.bits - kept - (0 if dtype.is_integer else 5), 0).astype(word)
    bits = (bits >> cut << cut) + rng.integers(-1, 2, count).astype(word)
    with np.errstate(over="ignore"):
        return np.concatenate([np.array(special, dtype.numpy), bits.view(dtype.numpy)])


def rounded_array(numbers, dtype, rounding=Rounding.NEAREST_EVEN, saturate=None):
    """By default integers saturate, and floats do not."""
    saturate = dtype.is_integer if saturate is None else saturate
    exact = numbers if numbers.dtype.kind in "iu" else numbers.astype(np.float64)
    return np.array(
        [exactly_rounded(each, dtype, rounding, saturate) for each in exact.tolist()], dtype.numpy
    )
