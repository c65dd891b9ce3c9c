"""The gamma functions of lazy tensors and expressions, and what other special functions share with them."""

from __future__ import annotations

import math
from collections.abc import Sequence

from ..dtypes import float64
from .basic import Array, namespace

_BERNOULLI = {14: 7 / 6, 12: -691 / 2730, 10: 5 / 66, 8: -1 / 30, 6: 1 / 42, 4: -1 / 30, 2: 1 / 6}
_SHIFT = 8
"""From here up, Stirling's series with those Bernoulli numbers is as accurate as float64."""


def polynomial(coefficients: Sequence[float], x: Array) -> Array:
    """The highest power comes first."""
    total = x * coefficients[0] + coefficients[1]
    for coefficient in coefficients[2:]:
        total = total * x + coefficient
    return total


def reduced_angle(x: Array) -> Array:
    """`pi * x` less the nearest multiple of pi, which is taken off before anything is rounded."""
    return (x - namespace(x).round(x)) * math.pi


def lgamma(x: Array) -> Array:
    """`log(|gamma(x)|)` as float64, which is infinite at 0 and the negative integers."""
    xp = namespace(x)
    # The terms cancel near the zeros, so every type is computed in float64. Below -2**53 all are poles.
    x = xp.maximum(xp.astype(x, float64), -(2.0**53))
    positive = xp.where(x < 0, 1 - x, x)
    is_small = positive < _SHIFT
    z, steps = xp.where(is_small, positive + _SHIFT, positive), positive
    for step in range(1, _SHIFT):
        steps = steps * (positive + step)
    inverse = 1 / z
    series = polynomial([each / (n * (n - 1)) for n, each in _BERNOULLI.items()], inverse * inverse)
    stirling = (z - 0.5) * (xp.log(z) - 1) + (math.log(math.tau) - 1) / 2 + series * inverse
    direct = stirling - xp.log(xp.where(is_small, steps, 1))
    reflected = math.log(math.pi) - xp.log(xp.abs(xp.sin(reduced_angle(x)))) - direct
    return xp.where(x < 0, reflected, xp.where((x == 1) | (x == 2), 0, direct))


def digamma(x: Array) -> Array:
    """The derivative of `lgamma`, as float64: -inf at 0.0, inf at -0.0, and NaN at the negative integers."""
    xp = namespace(x)
    x = xp.astype(x, float64)  # as in `lgamma`
    positive = xp.where(x < 0, 1 - x, x)
    z = positive + _SHIFT
    square = 1 / (z * z)
    direct = xp.log(z) - 0.5 / z - polynomial([each / n for n, each in _BERNOULLI.items()], square) * square
    for step in reversed(range(_SHIFT)):
        direct = direct - 1 / (positive + step if step else positive)
    angle = reduced_angle(x)
    return xp.where(x < 0, xp.where(angle == 0, math.nan, direct - math.pi / xp.tan(angle)), direct)
