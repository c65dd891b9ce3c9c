"""Error and gamma functions, and other special functions."""

from __future__ import annotations

import math

from ...dtypes import bool_, float16, float32, float64, int64
from ...formulas import special
from .. import xp
from ..lazy.tensor import Tensor
from ..parameters import Scalar
from ..table import CHIP_FLOATS, FLOATS, INTEGERS, REALS, Typing, operator

_ERFINV = (
    *(0.000243546921, -0.000968908235, 9.97835533e-05, 0.00462996446, -0.0058813876, -0.00687003178),
    *(0.022330511, -0.0113243973, -0.0334962381, 0.0753357904, -0.0589609058, -0.047838218),
    *(1.28221491, 2.07981291),
)
"""A least-squares fit of erfinv(x) / x as a function of sqrt(4 - log(1 - x * x)) - 3, for every float32."""


@operator("Erf", (bool_, int64, *FLOATS), Typing.FLOATING, in_place=True)
def erf(self: Tensor) -> Tensor:
    """The error function."""
    return xp.erf(self)


@operator("Erfc", (bool_, int64, *FLOATS), Typing.FLOATING, in_place=True)
def erfc(self: Tensor) -> Tensor:
    """`1 - erf(self)`, accurate where that is small."""
    return xp.erfc(self)


@operator("Erfinv", (bool_, *INTEGERS, *CHIP_FLOATS), Typing.FLOATING, in_place=True)
def erfinv(self: Tensor) -> Tensor:
    """The inverse of the error function: infinite at -1 and 1, and NaN beyond."""
    ratio: Tensor = special.polynomial(_ERFINV, xp.sqrt(4 - xp.log((1 - self) * (1 + self))) - 3)
    return self * ratio


@operator("Lgamma", (float16, float32, float64), Typing.SAME)
def lgamma(self: Tensor) -> Tensor:
    """`log(|gamma(self)|)`, which is infinite at 0 and the negative integers."""
    result: Tensor = special.lgamma(self)
    return result


@operator("Digamma", (float16, float32, float64), Typing.SAME)
def digamma(self: Tensor) -> Tensor:
    """The derivative of `lgamma`: -inf at 0.0, inf at -0.0, and NaN at the negative integers."""
    result: Tensor = special.digamma(self)
    return result


@operator("Sinc", REALS, Typing.FLOATING, in_place=True)
def sinc(self: Tensor) -> Tensor:
    """`sin(pi * self) / (pi * self)`, and 1 at 0."""
    half = xp.round(self) * 0.5
    sign = 1 - 4 * (half - xp.floor(half))
    return xp.where(self == 0, 1, sign * xp.sin(special.reduced_angle(self)) / (self * math.pi))


@operator("Logit", CHIP_FLOATS, Typing.SAME)
def logit(input: Tensor, eps: float = -1.0) -> Tensor:
    """`log(p / (1 - p))`, where p is `input` kept from `eps` to `1 - eps`, unless `eps` is negative."""
    if not eps >= 0:
        return xp.log(input / (1 - input))
    # The complement is limited by itself, because `1 - eps` may round to 1.
    if eps <= 0.5:
        return xp.log(xp.clip(input, eps, 1 - eps) / xp.clip(1 - input, eps, 1 - eps))
    at_eps = xp.log(xp.astype(eps, float64) / (1 - eps))
    return xp.where(input < eps, at_eps, xp.where(input >= eps, -at_eps, math.nan))


def _times_logarithm(x: Tensor, y: Tensor, logarithm: Tensor) -> Tensor:
    return xp.where((x == 0) & ~xp.isnan(y), 0, x * logarithm)


@operator("XLogYTensor", (bool_, *INTEGERS, *CHIP_FLOATS), Typing.FLOATING, in_place=True)
def x_log_y_tensor(self: Tensor, other: Tensor) -> Tensor:
    """`self * log(other)`, but 0 where `self` is 0 and `other` is not NaN."""
    return _times_logarithm(self, other, xp.log(other))


@operator("XLogYScalarOther", (bool_, *INTEGERS, *CHIP_FLOATS), Typing.FLOATING, in_place=True)
def x_log_y_scalar_other(self: Tensor, other: Scalar) -> Tensor:
    """`XLogYTensor` for a number `other`."""
    return self * math.log(other) if 0 < other < math.inf else x_log_y_tensor(self, xp.astype(other, float32))


@operator("XLogYScalarSelf", REALS, Typing.FLOATING)
def x_log_y_scalar_self(self: Scalar, other: Tensor) -> Tensor:
    """`XLogYTensor` for a number `self`."""
    return self * xp.log(other) if self else xp.where(xp.isnan(other), other, 0)


@operator("Xlog1py", CHIP_FLOATS, Typing.SAME, outputs=["z"])
def xlog1py(x: Tensor, y: Tensor) -> Tensor:
    """`x * log(1 + y)`, but 0 where `x` is 0 and `y` is not NaN."""
    return _times_logarithm(x, y, xp.log1p(y))
