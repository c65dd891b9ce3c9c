"""Sums, differences, products and quotients."""

from __future__ import annotations

from ..lazy.tensor import Tensor
from ..parameters import Factor, Scalar
from ..table import COMPLEX, REALS, operator


@operator("Add", REALS + COMPLEX, in_place=True)
def add(self: Tensor, other: Tensor, alpha: Factor = 1) -> Tensor:
    """`self + alpha * other`."""
    return self + other * alpha


@operator("Adds", REALS + COMPLEX, in_place=True)
def adds(self: Tensor, other: Scalar, alpha: Factor = 1) -> Tensor:
    """`self + alpha * other`, for a number `other`."""
    return self + other * alpha
