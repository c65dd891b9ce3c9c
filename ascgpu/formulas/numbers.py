"""Signs, fractions and whole powers of lazy tensors and expressions."""

from __future__ import annotations

from ..dtypes import int8
from .basic import Array, namespace


def signum(x: Array) -> Array:
    """1, 0 or -1 as int8, and 0 for NaN."""
    xp = namespace(x)
    return xp.astype(x > 0, int8) - xp.astype(x < 0, int8)


def fraction(x: Array) -> Array:
    """What is left of `x` without its whole part. It is NaN for an infinity."""
    return x - namespace(x).trunc(x)


def integer_power(base: Array, exponent: Array) -> Array:
    """It wraps, and a negative power is 0 unless the base is 1 or -1."""
    xp = namespace(base)
    result, squared = xp.astype(1, base.dtype), base
    for bit in range(base.dtype.bits - (base.dtype.kind == "int")):
        result = result * xp.where((exponent & 1 << bit) != 0, squared, 1)
        squared = squared * squared
    # For a base of 1 or -1 only the exponent's lowest bit counts, so a negative one has come out right.
    return xp.where((exponent < 0) & (xp.abs(base) != 1), 0, result)
