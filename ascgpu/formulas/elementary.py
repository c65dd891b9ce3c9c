"""Elementary functions of float32 expressions, for backends whose own library is slow at them.

The coefficients, highest power first, are minimax fits for relative error over the ranges named.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Sequence

from ..dtypes import float32, float64, int32, uint32
from ..ir.arithmetic import bitcast, call, cast, const, multiply_add, where
from ..ir.expr import Apply, Expr

_EXP = (0.00138144672, 0.00836878084, 0.0416683927, 0.166665196, 0.49999994, 1.0, 1.0)
"""exp(r), for |r| <= log(2) / 2."""
_LOG = (
    *(-0.128802091, 0.139845937, -0.121874474, 0.14005734, -0.166801974),
    *(0.200104266, -0.249998063, 0.333332151, -0.5),
)
"""(log(1 + f) - f) / (f * f), for |f| <= 1 / 3."""
_ERF = (0.00415881211, -0.0263602342, 0.11273735, -0.376119286, 1.12837911)
"""erf(x) / x as a function of x * x, for |x| <= 0.75."""
_ERFC = (
    *(0.0414351225, -0.141211659, 0.0858468488, 0.0858184248, 0.0812523067),
    *(0.192750141, 0.202053636, 0.226419628, 0.225635618),
)
"""erfc(x) * exp(x * x) / t as a function of t = 1 / (1 + 0.4 * x), for 0 <= x <= 10.1."""
_ROUNDER = 1.5 * 2**23
"""Adding this rounds to an integer, and leaves that in the low bits."""
_LOG_2_HIGH = 0.693359375
"""Short enough that its multiples are exact."""


def _polynomial(coefficients: Sequence[float], x: Expr) -> Expr:
    total = const(coefficients[0], float32)
    for coefficient in coefficients[1:]:
        total = multiply_add(total, x, coefficient)
    return total


def _exp(x: Expr) -> Expr:
    x = where(x < -104.0, -104.0, x)
    x = where(x > 89.0, 89.0, x)
    shifted = multiply_add(x, math.log2(math.e), _ROUNDER)
    twos = shifted - _ROUNDER
    rest = multiply_add(twos, _LOG_2_HIGH - math.log(2), multiply_add(twos, -_LOG_2_HIGH, x))
    # The power of two goes in as two factors, each a normal number even where the result is not.
    biased = bitcast(shifted, int32) + 2 * 127
    half = biased >> 1
    return _polynomial(_EXP, rest) * bitcast(half << 23, float32) * bitcast((biased - half) << 23, float32)


def log_of_normal(x: Expr) -> Expr:
    """`x` is anything but a subnormal number. With the steps for those, this is no quicker than a library."""
    bits = bitcast(x, int32)
    twos = (bits - bitcast(const(2 / 3, float32), int32)) >> 23
    f = bitcast(bits - (twos << 23), float32) - 1.0
    near = multiply_add(_polynomial(_LOG, f), f * f, f)
    is_ordinary = bitcast(x, uint32) - 1 < 0x7F7FFFFF  # above zero and finite
    result = where(is_ordinary, multiply_add(cast(twos, float32), math.log(2), near), (x - 1.0) * math.inf)
    return bitcast(bitcast(result, int32) | -cast(x < 0.0, int32), float32)  # all ones are a NaN


def _fmod(x: Expr, y: Expr) -> Expr:
    """Long division in float64, where a digit of 28 bits times the divisor, and so every step, is exact."""
    dividend, divisor = call("fabs", x), call("fabs", y)
    rest, unit = cast(dividend, float64), cast(divisor, float64)
    inverse = 1.0 / unit
    for place in range(252, -1, -28):  # a quotient is below 2**277
        rest = rest - call("rint", rest * (inverse * 2.0**-place)) * (unit * 2.0**place)
    rest = cast(where(rest < 0.0, rest + unit, rest), float32)
    return where(dividend < divisor, x, call("copysign", rest, x))


def _erfc_of_magnitude(x: Expr) -> Expr:
    t = 1.0 / multiply_add(call("fabs", x), 0.4, 1.0)
    return _polynomial(_ERFC, t) * t * call("exp", -x * x)


def _erfc(x: Expr) -> Expr:
    tail = _erfc_of_magnitude(x)
    return where(x < 0.0, 2.0 - tail, tail)


def _erf(x: Expr) -> Expr:
    square = x * x
    far = call("copysign", 1.0 - _erfc_of_magnitude(x), x)
    return where(square < 0.75**2, x * _polynomial(_ERF, square), far)


_FORMULAS: dict[str, Callable[..., Expr]] = {"exp": _exp, "fmod": _fmod, "erf": _erf, "erfc": _erfc}


def spelled_out(node: Expr, names: Collection[str]) -> Expr:
    """A float32 call to one of the named functions as its formula; any other node as it is."""
    if isinstance(node, Apply) and node.dtype is float32 and node.op.name in names:
        return _FORMULAS[node.op.name](*node.arguments)
    return node
