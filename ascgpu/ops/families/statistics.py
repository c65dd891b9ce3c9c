"""Variances, standard deviations and histograms."""

from __future__ import annotations

import math
from collections.abc import Sequence

from ...dtypes import float16, float32, float64, int64
from .. import rules, xp
from ..lazy.tensor import Tensor
from ..parameters import Ints, Value
from ..table import CHIP_FLOATS, INTEGERS, operator
from .reductions import kept, reduced_axes


def _level(x: Tensor, axes: Sequence[int]) -> Tensor:
    """Each row's first element if its middle one is close to it, and so not for an outlier or an infinity."""
    first = middle = x
    for axis in axes:
        half = x.shape[axis] // 2
        first, middle = xp.narrow(first, axis, slice(1)), xp.narrow(middle, axis, slice(half, half + 1))
    return xp.where(abs(first - middle) * 64 < abs(first), first, 0)


def moments(x: Tensor, axes: Sequence[int], correction: int = 0) -> tuple[Tensor, Tensor]:
    """The mean and the variance, with the axes kept. It takes two passes, because one would cancel."""
    # In a row that hardly varies, the rounding of a plain sum would pass for a deviation.
    level = _level(x, axes) if x.size else 0
    mean = level + xp.mean(x - level, axes, keepdims=True)
    deviation = x - mean
    return mean, xp.sum(deviation * deviation, axes, keepdims=True) / max(
        0, xp.count_of(x, axes) - correction
    )


@operator("VarMean", CHIP_FLOATS, outputs=["var", "mean"])
def var_mean(
    self: Tensor, dim: Ints | None = None, correction: int = 1, keepdim: bool = False
) -> tuple[Tensor, Tensor]:
    """The variance, with the divisor `N - correction`, and the mean, over `dim` (all, if empty or None)."""
    axes = reduced_axes("dim", dim, self)
    mean, variance = moments(self, axes, correction)
    return kept(variance, axes, keepdim), kept(mean, axes, keepdim)


@operator("VarCorrection", CHIP_FLOATS)
def var_correction(
    self: Tensor, dim: Ints | None = None, correction: int = 1, keepdim: bool = False
) -> Tensor:
    """The variance over `dim` (all, if empty or None), with the divisor `N - correction`."""
    return var_mean(self, dim, correction, keepdim)[0]


@operator("Var", CHIP_FLOATS)
def var(self: Tensor, dim: Ints | None = None, unbiased: bool = True, keepdim: bool = False) -> Tensor:
    """The variance over `dim` (all, if empty or None), with the divisor `N - 1` if `unbiased`, or `N`."""
    return var_correction(self, dim, int(unbiased), keepdim)


@operator("StdMeanCorrection", CHIP_FLOATS, outputs=["std", "mean"])
def std_mean_correction(
    self: Tensor, dim: Ints | None = None, correction: int = 1, keepdim: bool = False
) -> tuple[Tensor, Tensor]:
    """The standard deviation, with the divisor `N - correction`, and the mean, over `dim`."""
    variance, mean = var_mean(self, dim, correction, keepdim)
    return xp.sqrt(variance), mean


@operator("Std", CHIP_FLOATS)
def std(self: Tensor, dim: Ints | None = None, correction: int = 1, keepdim: bool = False) -> Tensor:
    """The standard deviation over `dim` (all, if empty or None), with the divisor `N - correction`."""
    return xp.sqrt(var_correction(self, dim, correction, keepdim))


@operator("Histc", (*INTEGERS, float16, float32))
def histc(self: Tensor, bins: int = 100, min: Value = 0, max: Value = 0) -> Tensor:
    """How many elements fall in each of `bins` equal parts of the range from `min` to `max`, ends included.

    If those are equal, the range is that of `self`, and the counts mean nothing unless it is finite.
    """
    rules.at_least("bins", bins, 1)
    for name, bound in (("min", min), ("max", max)):
        finite = not isinstance(bound, complex) and math.isfinite(bound)
        rules.require(finite, f"`{name}` is {bound}, and must be a finite real number")
    rules.at_least("max", max, min)
    x = xp.astype(xp.reshape(self, [-1]), float64)
    low, high = (xp.min(x), xp.max(x)) if min == max else (xp.astype(min, float64), xp.astype(max, float64))
    margin = xp.astype(low == high, float64)  # a range of one value is widened by 1 each way
    low, high = low - margin, high + margin
    place = xp.clip(xp.astype((x - low) * bins / (high - low), int64), 0, bins - 1)
    return xp.binned(xp.astype((x >= low) & (x <= high), int64), place, bins)
