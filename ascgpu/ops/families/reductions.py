"""Sums, products, means and vector norms over some dimensions."""

from __future__ import annotations

import math
from collections.abc import Sequence

from ...dtypes import DType, bool_, float32, float64, int64, uint8
from .. import rules, xp
from ..lazy.tensor import Tensor
from ..parameters import Factor, Ints
from ..promotion import can_cast
from ..table import CHIP_FLOATS, COMPLEX, FLOATS, INTEGERS, NUMBERS, REALS, Output, Typing, operator

OF_DTYPE = Output("out", "returned")
"""The output of an operator whose `dtype` argument gives its type."""
_SUMMED, _AVERAGED = (*REALS, *COMPLEX), (*NUMBERS, *COMPLEX)
_CHIP_REALS = (bool_, *INTEGERS, *CHIP_FLOATS)
_SMALLEST, _LARGEST = 2.0**-126, float32.largest  # the normal numbers of float32


def reduced_axes(name: str, dims: Sequence[int] | None, x: Tensor) -> tuple[int, ...]:
    """To name no dimension is to name them all."""
    return rules.axes(name, dims or range(x.ndim), x.ndim)


def require_elements(x: Tensor, axes: Sequence[int]) -> None:
    """For a reduction that has no value when it is of nothing."""
    problem = f"`self` has shape {list(x.shape)}, and the dimensions to reduce must not be empty"
    rules.require(xp.count_of(x, axes), problem)


def kept(x: Tensor, axes: Sequence[int], keep: bool) -> Tensor:
    """A result that still has its reduced axes, with or without them."""
    return x if keep else xp.squeeze(x, axes)


def total_type(x: Tensor) -> DType:
    """The type of a sum or product for which none is named."""
    return x.dtype if x.dtype.kind in ("float", "complex") else int64


def converted(x: Tensor, dtype: DType, allowed: Sequence[DType]) -> Tensor:
    """The input in the type that a `dtype` argument names, which must not be of a lower class."""
    return xp.astype(x, rules.one_of("dtype", dtype, [each for each in allowed if can_cast(x.dtype, each)]))


@operator("ReduceSum", _SUMMED, outputs=[OF_DTYPE])
def reduce_sum(self: Tensor, dims: Ints = (), keep_dims: bool = False, dtype: DType | None = None) -> Tensor:
    """The sum over `dims` (all, if empty) of `self` as `dtype`, which for integers is int64 by default."""
    dtype = rules.one_of("dtype", dtype or total_type(self), _SUMMED)
    return xp.astype(xp.sum(xp.astype(self, dtype), reduced_axes("dims", dims, self), keep_dims), dtype)


@operator("ReduceNansum", _CHIP_REALS, outputs=[OF_DTYPE])
def reduce_nansum(self: Tensor, dim: Ints = (), keep_dim: bool = False, dtype: DType | None = None) -> Tensor:
    """The sum over `dim` (all, if empty), with NaN taken as 0."""
    x = converted(self, dtype or total_type(self), _CHIP_REALS)
    terms = xp.where(xp.isnan(x), 0, x) if self.dtype.kind == "float" else x
    return xp.astype(xp.sum(terms, reduced_axes("dim", dim, x), keep_dim), x.dtype)


@operator("ReduceLogSum", CHIP_FLOATS, Typing.SAME, outputs=["reduce"])
def reduce_log_sum(
    data: Tensor, axes: Ints = (), keep_dims: bool = False, noop_with_empty_axes: bool = False
) -> Tensor:
    """`log(sum(data))` over `axes`. If that is empty: over all, or with the flag `data` itself."""
    if noop_with_empty_axes and not axes:
        return data
    return xp.log(xp.sum(data, reduced_axes("axes", axes, data), keep_dims))


@operator("LogSumExp", _CHIP_REALS, Typing.FLOATING)
def log_sum_exp(self: Tensor, dim: Ints = (), keep_dim: bool = False) -> Tensor:
    """`log(sum(exp(self)))` over `dim` (all, if empty), without overflow."""
    axes = reduced_axes("dim", dim, self)
    shift = xp.clip(xp.max(self, axes, keepdims=True), -_LARGEST, _LARGEST)  # inf - inf would be NaN
    return kept(xp.log(xp.sum(xp.exp(self - shift), axes, keepdims=True)) + shift, axes, keep_dim)


@operator("Mean", _AVERAGED, outputs=[Output("out", "returned", also=(*FLOATS, *COMPLEX))])
def mean(self: Tensor, dim: Ints = (), keep_dim: bool = False, dtype: DType | None = None) -> Tensor:
    """The mean over `dim` (all, if empty) of `self` as `dtype`, which for integers is float32 by default.

    An integer `dtype` rounds toward zero.
    """
    x = converted(self, dtype or (float32 if self.dtype.is_integer else self.dtype), _AVERAGED)
    axes = reduced_axes("dim", dim, x)
    if x.dtype.is_integer:
        total = xp.sum(xp.astype(x, int64), axes, keep_dim)
        return xp.astype(xp.quotient(total, xp.count_of(x, axes)), x.dtype)
    return xp.astype(xp.mean(x, axes, keep_dim), x.dtype)


@operator("MeanV2", _AVERAGED, Typing.SAME)
def mean_v2(
    self: Tensor, dim: Ints = (), keep_dim: bool = False, noop_with_empty_axes: bool = False
) -> Tensor:
    """The mean over `dim`, in `self`'s type. If `dim` is empty: over all, or with the flag `self` itself."""
    return self if noop_with_empty_axes and not dim else mean(self, dim, keep_dim, self.dtype)


def _product(x: Tensor, axes: Sequence[int] | None, keep: bool, dtype: DType | None) -> Tensor:
    x = converted(x, dtype or total_type(x), REALS)
    return xp.astype(xp.prod(x, axes, keep), x.dtype)


@operator("Prod", REALS, outputs=[OF_DTYPE])
def prod(self: Tensor, dtype: DType | None = None) -> Tensor:
    """The product of all of `self` as `dtype`, which for integers is int64 by default."""
    return _product(self, None, False, dtype)


@operator("ProdDim", REALS, outputs=[OF_DTYPE])
def prod_dim(self: Tensor, dim: int, keep_dim: bool = False, dtype: DType | None = None) -> Tensor:
    """The product along `dim` of `self` as `dtype`, which for integers is int64 by default."""
    return _product(self, rules.axes("dim", [dim], self.ndim), keep_dim, dtype)


@operator("All", REALS, outputs=[Output("out", bool_, also=(uint8,))])
def all(self: Tensor, dim: Ints = (), keepdim: bool = False) -> Tensor:
    """Whether every element over `dim` (all, if empty) is non-zero."""
    return xp.all(self, reduced_axes("dim", dim, self), keepdim)


@operator("Any", REALS, outputs=[Output("out", bool_)])
def any(self: Tensor, dim: Ints = (), keepdim: bool = False) -> Tensor:
    """Whether some element over `dim` (all, if empty) is non-zero."""
    return xp.any(self, reduced_axes("dim", dim, self), keepdim)


def _vector_norm(x: Tensor, p: float, axes: Sequence[int]) -> Tensor:
    if p == 0:
        return xp.sum(xp.astype(x != 0, int64), axes, keepdims=True)
    if p == 1:
        return xp.sum(abs(x), axes, keepdims=True)
    if p == 2:
        wide = xp.astype(x, float64)  # in which no square overflows, so one pass will do
        return xp.sqrt(xp.sum(wide * wide, axes, keepdims=True))
    if p < 0 or p == math.inf:
        require_elements(x, axes)
    dominant = (xp.max if p > 0 else xp.min)(abs(x), axes, keepdims=True)
    if math.isinf(p):
        return dominant
    scale = xp.clip(dominant, _SMALLEST, _LARGEST)
    return xp.sum((abs(x) / scale) ** p, axes, keepdims=True) ** (1 / p) * scale


@operator("Norm", CHIP_FLOATS)
def norm(self: Tensor, p_scalar: Factor = 2, dim: Ints = (), keepdim: bool = False) -> Tensor:
    """`sum(abs(self) ** p) ** (1 / p)` over `dim` (all, if empty). For p = 0 it counts the non-zeros."""
    axes = reduced_axes("dim", dim, self)
    return kept(_vector_norm(self, p_scalar, axes), axes, keepdim)


@operator("LinalgVectorNorm", CHIP_FLOATS, outputs=[OF_DTYPE])
def linalg_vector_norm(
    self: Tensor,
    ord: Factor = 2,
    dims: Ints | None = None,
    keep_dims: bool = False,
    dtype: DType | None = None,
) -> Tensor:
    """The norm of order `ord` over `dims`, as `norm` defines it, in `self`'s type or float32."""
    dtype = rules.one_of("dtype", dtype or self.dtype, dict.fromkeys([self.dtype, float32]))
    axes = reduced_axes("dims", dims, self)
    return xp.astype(kept(_vector_norm(self, ord, axes), axes, keep_dims), dtype)
