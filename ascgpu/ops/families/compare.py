"""Comparisons, logic and tests of a value's class. Each gives bool."""

from __future__ import annotations

import math

from ...dtypes import ALL, bool_, float64, int64, uint16, uint64
from .. import rules, xp
from ..lazy.tensor import Operand, Tensor
from ..parameters import Scalar
from ..table import COMPLEX, FLOATS, REALS, WIDE_UNSIGNED, Output, Typing, operator

_ORDERED = REALS + WIDE_UNSIGNED
_EQUATED = (*REALS, uint64, *COMPLEX)
_BOOL = [Output("out", bool_)]
_ANY_TYPE = [Output("out", bool_, also=ALL)]


def _rounded(number: float, tensor: Tensor) -> Operand:
    """So that a float16 0.1 equals 0.1. An integer beyond the tensor's type must not wrap."""
    return number if tensor.dtype.is_integer else xp.astype(number, tensor.dtype)


def _truth(x: Tensor) -> Tensor:
    return xp.astype(x, bool_)


@operator("EqTensor", _EQUATED, outputs=_ANY_TYPE, in_place=True)
def eq_tensor(self: Tensor, other: Tensor) -> Tensor:
    """`self == other`."""
    return self == other


@operator("EqScalar", _EQUATED, outputs=_ANY_TYPE, in_place=True)
def eq_scalar(self: Tensor, other: Scalar) -> Tensor:
    """`self == other`, for a number `other` that is first rounded to the promoted type."""
    return self == _rounded(other, self)


@operator("NeTensor", _EQUATED, outputs=_ANY_TYPE, in_place=True)
def ne_tensor(self: Tensor, other: Tensor) -> Tensor:
    """`self != other`."""
    return self != other


@operator("NeScalar", _EQUATED, outputs=_ANY_TYPE, in_place=True)
def ne_scalar(self: Tensor, other: Scalar) -> Tensor:
    """`self != other`, for a number `other` that is first rounded to the promoted type."""
    return self != _rounded(other, self)


@operator("LtTensor", _ORDERED, outputs=_ANY_TYPE, in_place=True)
def lt_tensor(self: Tensor, other: Tensor) -> Tensor:
    """`self < other`."""
    return self < other


@operator("LtScalar", _ORDERED, outputs=_ANY_TYPE, in_place=True)
def lt_scalar(self: Tensor, other: Scalar) -> Tensor:
    """`self < other`, for a number `other` that is first rounded to the promoted type."""
    return self < _rounded(other, self)


@operator("LeTensor", _ORDERED, outputs=_ANY_TYPE, in_place=True)
def le_tensor(self: Tensor, other: Tensor) -> Tensor:
    """`self <= other`."""
    return self <= other


@operator("LeScalar", _ORDERED, outputs=_ANY_TYPE, in_place=True)
def le_scalar(self: Tensor, other: Scalar) -> Tensor:
    """`self <= other`, for a number `other` that is first rounded to the promoted type."""
    return self <= _rounded(other, self)


@operator("GtTensor", _ORDERED, outputs=_ANY_TYPE, in_place=True)
def gt_tensor(self: Tensor, other: Tensor) -> Tensor:
    """`self > other`."""
    return self > other


@operator("GtScalar", _ORDERED, outputs=_ANY_TYPE, in_place=True)
def gt_scalar(self: Tensor, other: Scalar) -> Tensor:
    """`self > other`, for a number `other` that is first rounded to the promoted type."""
    return self > _rounded(other, self)


@operator("GeTensor", _ORDERED, outputs=_ANY_TYPE, in_place=True)
def ge_tensor(self: Tensor, other: Tensor) -> Tensor:
    """`self >= other`."""
    return self >= other


@operator("GeScalar", _ORDERED, outputs=_ANY_TYPE, in_place=True)
def ge_scalar(self: Tensor, other: Scalar) -> Tensor:
    """`self >= other`, for a number `other` that is first rounded to the promoted type."""
    return self >= _rounded(other, self)


@operator("Equal", _ORDERED, outputs=_BOOL)
def equal(self: Tensor, other: Tensor) -> Tensor:
    """Whether two tensors have the same shape and values, as a tensor of shape [1]."""
    return xp.reshape(xp.all(self == other), (1,)) if self.shape == other.shape else xp.full((1,), 0, bool_)


@operator("IsClose", REALS, Typing.SAME, outputs=_BOOL)
def is_close(
    self: Tensor, other: Tensor, rtol: float = 1e-5, atol: float = 1e-8, equal_nan: bool = False
) -> Tensor:
    """`|self - other| <= atol + rtol * |other|`. An infinity is close only to itself."""
    rules.at_least("rtol", rtol, 0)
    rules.at_least("atol", atol, 0)
    if self.dtype.kind == "float":
        gap, size = xp.abs(self - other), xp.abs(other)
    else:
        # The difference may wrap, but it is right when read as unsigned.
        difference = xp.astype(xp.maximum(self, other), int64) - xp.minimum(self, other)
        gap, size = xp.astype(xp.reinterpret(difference, uint64), float64), xp.abs(xp.astype(other, float64))
    close = (self == other) | (gap <= size * rtol + atol) & (gap < math.inf)
    return close | xp.isnan(self) & xp.isnan(other) if equal_nan else close


@operator("IsInTensorScalar", (*REALS, uint16, *COMPLEX), outputs=_BOOL)
def is_in_tensor_scalar(
    element: Tensor, test_element: Scalar, assume_unique: bool = False, invert: bool = False
) -> Tensor:
    """`element == test_element`, or `!=` with `invert`. `assume_unique` cannot change the result."""
    return (ne_scalar if invert else eq_scalar)(element, test_element)


@operator("IsInScalarTensor", (*REALS, uint16, *COMPLEX), outputs=_BOOL)
def is_in_scalar_tensor(
    element: Scalar, test_elements: Tensor, assume_unique: bool = False, invert: bool = False
) -> Tensor:
    """`element == test_elements`, or `!=` with `invert`. `assume_unique` cannot change the result.

    The result has the shape of `test_elements`, as CANN documents, where PyTorch gives one value.
    """
    return is_in_tensor_scalar(test_elements, element, assume_unique, invert)


@operator("LogicalAnd", REALS + COMPLEX, outputs=_ANY_TYPE, in_place=True)
def logical_and(self: Tensor, other: Tensor) -> Tensor:
    """Whether neither is 0."""
    return _truth(self) & _truth(other)


@operator("LogicalOr", REALS + COMPLEX, outputs=_ANY_TYPE, in_place=True)
def logical_or(self: Tensor, other: Tensor) -> Tensor:
    """Whether either is other than 0."""
    return _truth(self) | _truth(other)


@operator("LogicalXor", REALS + COMPLEX, outputs=_ANY_TYPE)
def logical_xor(self: Tensor, other: Tensor) -> Tensor:
    """Whether exactly one of the two is 0."""
    return _truth(self) ^ _truth(other)


@operator("LogicalNot", REALS, outputs=_ANY_TYPE, in_place=True)
def logical_not(self: Tensor) -> Tensor:
    """`self == 0`."""
    return ~_truth(self)


@operator("IsFinite", FLOATS, outputs=_BOOL)
def is_finite(self: Tensor) -> Tensor:
    """Whether each element is neither infinite nor NaN."""
    return xp.isfinite(self)


@operator("IsInf", REALS, outputs=_BOOL)
def is_inf(x: Tensor) -> Tensor:
    """Whether each element is an infinity of either sign."""
    return xp.isinf(x) if x.dtype.kind == "float" else xp.full(x.shape, False, bool_)


@operator("IsPosInf", FLOATS, outputs=_BOOL)
def is_pos_inf(self: Tensor) -> Tensor:
    """`self == inf`."""
    return self == math.inf


@operator("IsNegInf", FLOATS, outputs=_BOOL)
def is_neg_inf(self: Tensor) -> Tensor:
    """`self == -inf`."""
    return self == -math.inf


@operator("Signbit", _ORDERED, outputs=_ANY_TYPE)
def signbit(self: Tensor) -> Tensor:
    """Whether each element's sign bit is set, as it is for -0.0."""
    return xp.signbit(self)
