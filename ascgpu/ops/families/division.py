"""Quotients, remainders and common divisors."""

from __future__ import annotations

import math

from ...dtypes import DType, float32, float64, int8, int32, int64, uint8, uint64
from .. import rules, xp
from ..lazy.tensor import Operand, Tensor
from ..parameters import Scalar
from ..promotion import can_cast
from ..table import COMPLEX, FLOATS, INTEGERS, REALS, WIDE_UNSIGNED, Output, Typing, operator
from .scalars import held

_FMOD_TYPES = (int8, uint8, int32, int64, *FLOATS)
_REMAINDER_TYPES = (int32, int64, *FLOATS)
_EXACT, _TOWARD_ZERO, _DOWN = _MODES = range(3)


@operator("Div", REALS + COMPLEX, Typing.FLOATING, in_place=True)
def div(self: Tensor, other: Tensor) -> Tensor:
    """`self / other`."""
    return self / other


@operator("Divs", REALS + COMPLEX, Typing.FLOATING, in_place=True)
def divs(self: Tensor, other: Scalar) -> Tensor:
    """`self / other`, for a number `other`."""
    return self / other


@operator("Reciprocal", REALS + COMPLEX, Typing.FLOATING, in_place=True)
def reciprocal(self: Tensor) -> Tensor:
    """`1 / self`."""
    return 1 / self


@operator("FmodTensor", _FMOD_TYPES, in_place=True)
def fmod_tensor(self: Tensor, other: Tensor) -> Tensor:
    """`self - trunc(self / other) * other`, exactly. An integer divisor of 0 gives `self`."""
    return xp.fmod(self, other) if self.dtype.kind == "float" else self - xp.quotient(self, other) * other


@operator("FmodScalar", _FMOD_TYPES, in_place=True)
def fmod_scalar(self: Tensor, other: Scalar) -> Tensor:
    """`self - trunc(self / other) * other`, for a number `other`."""
    return fmod_tensor(self, held("other", other, self.dtype))


def _overshoots(rest: Tensor, divisor: Tensor) -> Tensor:
    """Whether the division toward zero that left this rest has rounded up."""
    return (rest < 0) & (divisor > 0) | (rest > 0) & (divisor < 0)


@operator("RemainderTensorTensor", _REMAINDER_TYPES, in_place=True)
def remainder_tensor_tensor(self: Tensor, other: Tensor) -> Tensor:
    """`self - floor(self / other) * other`, which has the sign of `other`.

    An integer divisor of 0 gives `self`.
    """
    rest = fmod_tensor(self, other)
    return xp.where(_overshoots(rest, other), rest + other, rest)


@operator("RemainderTensorScalar", _REMAINDER_TYPES, in_place=True)
def remainder_tensor_scalar(self: Tensor, other: Scalar) -> Tensor:
    """`self - floor(self / other) * other`, for a number `other`."""
    return remainder_tensor_tensor(self, held("other", other, self.dtype))


@operator("RemainderScalarTensor", _REMAINDER_TYPES)
def remainder_scalar_tensor(self: Scalar, other: Tensor) -> Tensor:
    """`self - floor(self / other) * other`, for a number `self`."""
    return remainder_tensor_tensor(held("self", self, other.dtype), other)


def _fine_quotient(dividend: Tensor, divisor: Tensor) -> Tensor:
    """In float32, 1 / 0.1 would round up to 10, although that divisor is a little over a tenth."""
    return xp.astype(dividend, float64) / divisor


@operator("FloorDivide", REALS, in_place=True)
def floor_divide(self: Tensor, other: Tensor) -> Tensor:
    """`floor(self / other)`, of the quotient before it is rounded. An integer divisor of 0 gives 0."""
    if self.dtype.kind != "float":
        return xp.quotient(self, other) - _overshoots(fmod_tensor(self, other), other)
    quotient = _fine_quotient(self, other)
    whole = xp.floor(quotient)
    if self.dtype is not float64:
        return whole
    # There is no finer type, but a quotient that was rounded up to a whole number leaves a large remainder.
    return whole - ((whole == quotient) & (remainder_tensor_tensor(self, other) / other > 0.5))


@operator("FloorDivides", REALS, in_place=True)
def floor_divides(self: Tensor, other: Scalar) -> Tensor:
    """`floor(self / other)`, for a number `other`."""
    return floor_divide(self, held("other", other, self.dtype))


def _divided(self: Tensor, other: Operand, mode: int, dtype: DType | None) -> Tensor:
    """The result's type depends on the mode, so the output is converted here rather than by the table."""
    natural = self.dtype
    if rules.one_of("mode", mode, _MODES) == _EXACT:
        result, natural = self / other, natural if natural in FLOATS + COMPLEX else float32
    elif natural in COMPLEX or isinstance(other, complex):
        raise rules.invalid(f"`mode` is {mode}, and must be 0 for complex numbers")
    else:
        divisor = other if isinstance(other, Tensor) else held("other", other, natural)
        if mode == _DOWN:
            result = floor_divide(self, divisor)
        else:
            result = (
                xp.trunc(_fine_quotient(self, divisor)) if natural in FLOATS else xp.quotient(self, divisor)
            )
    allowed = [each for each in REALS + COMPLEX if can_cast(natural, each)]
    return xp.astype(xp.astype(result, natural), rules.one_of("dtype", dtype or natural, allowed))


@operator("DivMod", REALS + COMPLEX, outputs=[Output("out", "returned")], in_place=True)
def div_mod(self: Tensor, other: Tensor, mode: int = 0, *, dtype: DType | None = None) -> Tensor:
    """`self / other`: as it is in `mode` 0, rounded toward zero in mode 1, and rounded down in mode 2."""
    return _divided(self, other, mode, dtype)


@operator("DivMods", REALS + COMPLEX, outputs=[Output("out", "returned")], in_place=True)
def div_mods(self: Tensor, other: Scalar, mode: int = 0, *, dtype: DType | None = None) -> Tensor:
    """`DivMod` for a number `other`."""
    return _divided(self, other, mode, dtype)


def _distance_to_multiple(x: Tensor, unit: Tensor) -> Tensor:
    """How far one whole number, not negative, is from the nearest multiple of another."""
    if x.dtype.kind == "float":
        return xp.abs(x - xp.round(x / (unit + 1e-30)) * unit)  # the addend only counts for a unit of 0
    rest = fmod_tensor(x, unit)
    return xp.minimum(rest, unit - rest)


@operator("Gcd", INTEGERS, outputs=[Output("out", also=WIDE_UNSIGNED)])
def gcd(self: Tensor, other: Tensor) -> Tensor:
    """The greatest common divisor, which is 0 only for two zeros."""
    # Floats that hold every value divide in vectors, as integers cannot.
    wide = uint64 if self.dtype is int64 else float64 if self.dtype is int32 else float32
    a, b = (xp.astype(xp.abs(xp.astype(each, int64)), wide) for each in (self, other))
    # Euclid's algorithm with nearest multiples is slowest on Pell numbers. Once done, a and b only swap.
    for _ in range(math.ceil(self.dtype.bits / math.log2(1 + math.sqrt(2))) + 1):
        a, b = b, _distance_to_multiple(a, b)
    return xp.astype(a + b, int64)
