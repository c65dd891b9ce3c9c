"""Sums, differences, products and signs."""

from __future__ import annotations

from typing import Annotated

from ...dtypes import bool_, complex64, float16, float32, int8, int32, int64, uint8
from ...formulas.numbers import signum
from .. import rules, xp
from ..lazy.tensor import Tensor
from ..parameters import Factor, Scalar
from ..table import CHIP_FLOATS, COMPLEX, FLOATS, NUMBERS, REALS, Output, Typing, operator


@operator("Add", REALS + COMPLEX, in_place=True)
def add(self: Tensor, other: Tensor, alpha: Factor = 1) -> Tensor:
    """`self + alpha * other`."""
    return self + other * alpha


@operator("Adds", REALS + COMPLEX, in_place=True)
def adds(self: Tensor, other: Scalar, alpha: Factor = 1) -> Tensor:
    """`self + alpha * other`, for a number `other`."""
    return self + other * alpha


@operator("AddV3", (int8, int32, *CHIP_FLOATS), in_place={"out": "other"})
def add_v3(self: Scalar, other: Tensor, alpha: Factor = 1) -> Tensor:
    """`self + alpha * other`, for a number `self`.

    The in-place twin writes into `other`.
    """
    return self + other * alpha


@operator("Sub", REALS + COMPLEX, in_place=True)
def sub(self: Tensor, other: Tensor, alpha: Factor = 1) -> Tensor:
    """`self - alpha * other`."""
    return self - other * alpha


@operator("Subs", REALS + COMPLEX, in_place=True)
def subs(self: Tensor, other: Scalar, alpha: Factor = 1) -> Tensor:
    """`self - alpha * other`, for a number `other`."""
    return self - other * alpha


@operator("Rsub", NUMBERS + COMPLEX)
def rsub(self: Tensor, other: Tensor, alpha: Factor = 1) -> Tensor:
    """`other - alpha * self`."""
    return other - self * alpha


@operator("Rsubs", NUMBERS + COMPLEX)
def rsubs(self: Tensor, other: Scalar, alpha: Factor = 1) -> Tensor:
    """`other - alpha * self`, for a number `other`."""
    return other - self * alpha


@operator("Mul", REALS + COMPLEX, in_place=True)
def mul(self: Tensor, other: Tensor) -> Tensor:
    """`self * other`."""
    return self * other


@operator("Muls", REALS + COMPLEX, in_place=True)
def muls(self: Tensor, other: Scalar) -> Tensor:
    """`self * other`, for a number `other`."""
    return self * other


@operator("Addcmul", (int8, uint8, int32, int64, *FLOATS), in_place=True)
def addcmul(self: Tensor, tensor1: Tensor, tensor2: Tensor, value: Factor = 1) -> Tensor:
    """`self + value * tensor1 * tensor2`."""
    return self + tensor1 * value * tensor2


@operator("Addcdiv", (int64, *FLOATS), in_place=True)
def addcdiv(self: Tensor, tensor1: Tensor, tensor2: Tensor, value: Factor = 1) -> Tensor:
    """`self + value * tensor1 / tensor2`.

    With integers, `value * tensor1` is divided toward zero, and a divisor of 0 adds nothing.
    """
    return self + (xp.quotient if self.dtype.is_integer else xp.divide)(tensor1 * value, tensor2)


@operator("Lerp", CHIP_FLOATS, Typing.SAME, in_place=True)
def lerp(self: Tensor, end: Tensor, weight: Tensor) -> Tensor:
    """`self + weight * (end - self)`, which is exactly `end` at a weight of 1."""
    span = end - self
    return xp.where(weight < 0.5, self + weight * span, end + (weight - 1) * span)


@operator("Lerps", CHIP_FLOATS, Typing.SAME, outputs=[Output("out", also=FLOATS)], in_place=True)
def lerps(self: Tensor, end: Tensor, weight: Factor) -> Tensor:
    """`self + weight * (end - self)`, for a number `weight`."""
    span = end - self
    return self + weight * span if weight < 0.5 else end + (weight - 1) * span


@operator("MaskedScale", CHIP_FLOATS, Typing.SAME, outputs=["y"])
def masked_scale(
    self: Tensor, mask: Annotated[Tensor, (uint8, int8, float16, float32)], scale: float
) -> Tensor:
    """`self * mask * scale`, as in the gradient of dropout."""
    rules.has_shape("mask", mask, self.shape)
    return self * xp.astype(mask, float32) * scale


@operator("Scale", CHIP_FLOATS, Typing.SAME, outputs=["y"])
def scale(
    x: Tensor,
    scale: Tensor,
    bias: Tensor | None = None,
    axis: int = 1,
    num_axes: int = 1,
    scale_from_blob: bool = True,
) -> Tensor:
    """`x * scale + bias`, where those two lie along the dimensions of `x` that start at `axis`.

    They span `num_axes` dimensions (-1 for all the rest), or without `scale_from_blob` as many as they have.
    """
    first = rules.axis("axis", axis, x.ndim)
    rest = max(x.ndim, 1) - first
    if scale_from_blob:
        rules.require(-1 <= num_axes <= rest, f"`num_axes` is {num_axes}, and must be from -1 to {rest}")
    count = scale.ndim if not scale_from_blob else rest if num_axes == -1 else num_axes
    spanned = x.shape[first : first + count]
    rules.has_shape("scale", scale, spanned, *[(1,)] * (not spanned))
    shape = (*spanned, *(1,) * (x.ndim - first - len(spanned)))
    scaled = x * xp.reshape(scale, shape)
    if bias is None:
        return scaled
    rules.has_shape("bias", bias, scale.shape)
    return scaled + xp.reshape(bias, shape)


@operator("Neg", (int8, int32, int64, *FLOATS, *COMPLEX), in_place=True)
def neg(self: Tensor) -> Tensor:
    """`-self`."""
    return -self


@operator("Abs", (*REALS, complex64), outputs=[Output("out", "returned")])
def abs(self: Tensor) -> Tensor:
    """`|self|`, which is real for a complex number. The lowest integer stays as it is."""
    return xp.abs(self)


@operator("Sign", (bool_, int32, int64, *FLOATS, *COMPLEX), Typing.SAME, outputs=["result"])
def sign(self: Tensor) -> Tensor:
    """1, 0 or -1 by the sign of `self`, and 0 for NaN; `self / |self|` for a complex number other than 0."""
    if self.dtype.kind != "complex":
        signs: Tensor = signum(self)
        return signs
    length = xp.where(self == 0, 1, xp.abs(self))
    return xp.complex_of(xp.real(self) / length, xp.imag(self) / length)
