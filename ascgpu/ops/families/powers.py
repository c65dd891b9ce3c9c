"""Powers, roots, exponentials and logarithms."""

from __future__ import annotations

import math

from ...dtypes import bool_, int32, int64
from ...formulas.numbers import integer_power
from .. import rules, xp
from ..lazy.tensor import Tensor
from ..parameters import Scalar
from ..table import CHIP_FLOATS, FLOATS, NUMBERS, REALS, WIDE_UNSIGNED, Typing, operator
from .scalars import held

_LARGEST_MULTIPLIED = 8
"""Up to this power, repeated multiplication of floats is within a few units in the last place."""


@operator("Square", (int32, int64, *CHIP_FLOATS), Typing.SAME)
def square(self: Tensor) -> Tensor:
    """`self * self`."""
    return self * self


@operator("Sqrt", REALS, Typing.FLOATING, in_place=True)
def sqrt(self: Tensor) -> Tensor:
    """The square root, which is NaN for a negative number."""
    return xp.sqrt(self)


@operator("Rsqrt", REALS, Typing.FLOATING, in_place=True)
def rsqrt(self: Tensor) -> Tensor:
    """`1 / sqrt(self)`."""
    return 1 / xp.sqrt(self)


def _multiplied(base: Tensor, count: int) -> Tensor:
    if count < 2:
        return base if count else xp.full(base.shape, 1, base.dtype)
    even = _multiplied(base * base, count // 2)
    return even * base if count % 2 else even


@operator("PowTensorScalar", REALS, in_place=True)
def pow_tensor_scalar(self: Tensor, exponent: Scalar) -> Tensor:
    """`self ** exponent`, for a number `exponent`.

    Integer powers are exact, and wrap; their exponent cannot be negative. Those of 0.5 and -0.5 are `Sqrt`
    and `Rsqrt`, which give NaN for minus infinity.
    """
    rules.require(self.dtype is not bool_, "`self` and `exponent` cannot both be bool")
    if self.dtype.is_integer:
        rules.require(exponent >= 0, f"`exponent` is {exponent}, and cannot be negative for integers")
        return _multiplied(self, int(exponent))
    if abs(exponent) == 0.5:
        return sqrt(self) if exponent > 0 else rsqrt(self)
    if abs(exponent) <= _LARGEST_MULTIPLIED and exponent % 1 == 0:
        return _multiplied(1 / self if exponent < 0 else self, int(abs(exponent)))
    return xp.pow(self, exponent)


@operator("PowTensorTensor", REALS, in_place=True)
def pow_tensor_tensor(self: Tensor, exponent: Tensor) -> Tensor:
    """`self ** exponent`.

    Integer powers are exact, and wrap. A negative one is 0 unless the base is 1 or -1.
    """
    rules.require(self.dtype is not bool_, "`self` and `exponent` cannot both be bool")
    return integer_power(self, exponent) if self.dtype.is_integer else xp.pow(self, exponent)


@operator("PowScalarTensor", NUMBERS)
def pow_scalar_tensor(self: Scalar, exponent: Tensor) -> Tensor:
    """`self ** exponent`, for a number `self`."""
    if self == 2 and not exponent.dtype.is_integer:
        return xp.exp2(exponent)
    return pow_tensor_tensor(held("self", self, exponent.dtype), exponent)


@operator("Exp", (bool_, int64, *FLOATS), Typing.FLOATING, in_place=True)
def exp(self: Tensor) -> Tensor:
    """`e ** self`."""
    return xp.exp(self)


@operator("Exp2", REALS, Typing.FLOATING, in_place=True)
def exp2(self: Tensor) -> Tensor:
    """`2 ** self`."""
    return xp.exp2(self)


@operator("Expm1", (bool_, int64, *CHIP_FLOATS), Typing.FLOATING, in_place=True)
def expm1(self: Tensor) -> Tensor:
    """`e ** self - 1`, accurate near 0."""
    return xp.expm1(self)


@operator("Log", REALS, Typing.FLOATING, in_place=True)
def log(self: Tensor) -> Tensor:
    """The natural logarithm."""
    return xp.log(self)


@operator("Log2", REALS, Typing.FLOATING, in_place=True)
def log2(self: Tensor) -> Tensor:
    """The logarithm to base 2."""
    return xp.log2(self)


@operator("Log10", REALS, Typing.FLOATING, in_place=True)
def log10(self: Tensor) -> Tensor:
    """The logarithm to base 10."""
    return xp.log10(self)


@operator("Log1p", REALS, Typing.FLOATING, in_place=True)
def log1p(self: Tensor) -> Tensor:
    """`log(1 + self)`, accurate near 0."""
    return xp.log1p(self)


def _gap(a: Tensor, b: Tensor) -> Tensor:
    """`-|a - b|`, which is 0 for equal infinities too."""
    return xp.where(a == b, 0, -xp.abs(a - b))


@operator("LogAddExp", REALS + WIDE_UNSIGNED, Typing.FLOATING)
def log_add_exp(self: Tensor, other: Tensor) -> Tensor:
    """`log(exp(self) + exp(other))`, without overflow."""
    return xp.maximum(self, other) + xp.log1p(xp.exp(_gap(self, other)))


@operator("LogAddExp2", REALS + WIDE_UNSIGNED, Typing.FLOATING)
def log_add_exp2(self: Tensor, other: Tensor) -> Tensor:
    """`log2(2 ** self + 2 ** other)`, without overflow."""
    return xp.maximum(self, other) + xp.log1p(xp.exp2(_gap(self, other))) * math.log2(math.e)
