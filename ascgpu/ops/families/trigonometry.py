"""Circular and hyperbolic functions, and their inverses. Angles are in radians."""

from __future__ import annotations

from .. import xp
from ..lazy.tensor import Tensor
from ..table import REALS, Typing, operator


@operator("Sin", REALS, Typing.FLOATING, in_place=True)
def sin(self: Tensor) -> Tensor:
    """The sine."""
    return xp.sin(self)


@operator("Cos", REALS, Typing.FLOATING, in_place=True)
def cos(input: Tensor) -> Tensor:
    """The cosine."""
    return xp.cos(input)


@operator("Tan", REALS, Typing.FLOATING, in_place=True)
def tan(self: Tensor) -> Tensor:
    """The tangent."""
    return xp.tan(self)


@operator("Asin", REALS, Typing.FLOATING, in_place=True)
def asin(self: Tensor) -> Tensor:
    """The inverse sine, from -pi/2 to pi/2."""
    return xp.asin(self)


@operator("Acos", REALS, Typing.FLOATING, in_place=True)
def acos(input: Tensor) -> Tensor:
    """The inverse cosine, from 0 to pi."""
    return xp.acos(input)


@operator("Atan", REALS, Typing.FLOATING, in_place=True)
def atan(input: Tensor) -> Tensor:
    """The inverse tangent, from -pi/2 to pi/2."""
    return xp.atan(input)


@operator("Atan2", REALS, Typing.FLOATING, in_place=True)
def atan2(self: Tensor, other: Tensor) -> Tensor:
    """The angle of the point whose y is `self` and whose x is `other`, from -pi to pi."""
    return xp.atan2(self, other)


@operator("Sinh", REALS, Typing.FLOATING, in_place=True)
def sinh(self: Tensor) -> Tensor:
    """The hyperbolic sine."""
    return xp.sinh(self)


@operator("Cosh", REALS, Typing.FLOATING, in_place=True)
def cosh(self: Tensor) -> Tensor:
    """The hyperbolic cosine."""
    return xp.cosh(self)


@operator("Asinh", REALS, Typing.FLOATING, in_place=True)
def asinh(input: Tensor) -> Tensor:
    """The inverse hyperbolic sine."""
    return xp.asinh(input)


@operator("Acosh", REALS, Typing.FLOATING, in_place=True)
def acosh(self: Tensor) -> Tensor:
    """The inverse hyperbolic cosine, which is NaN below 1."""
    return xp.acosh(self)


@operator("Atanh", REALS, Typing.FLOATING, in_place=True)
def atanh(input: Tensor) -> Tensor:
    """The inverse hyperbolic tangent, which is NaN beyond -1 and 1."""
    return xp.atanh(input)
