"""The largest and smallest elements, and where they are. NaN wins, and so does the first of equals."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from ...dtypes import bool_, int32, int64
from .. import rules, xp
from ..lazy.tensor import Tensor
from ..parameters import Ints
from ..table import CHIP_FLOATS, NUMBERS, REALS, Output, Typing, operator
from .reductions import kept, reduced_axes, require_elements

INDICES = Output("indices", int64, also=(int32,))
_POSITION = Output("out", int64, also=(int32,))
_WITH_INDICES = (bool_, int32, int64, *CHIP_FLOATS)


def _extreme(fold: Callable[..., Tensor], x: Tensor, name: str, dims: Sequence[int], keep: bool) -> Tensor:
    axes = reduced_axes(name, dims, x)
    require_elements(x, axes)
    return fold(x, axes, keep)


@operator("Amax", REALS, Typing.SAME)
def amax(self: Tensor, dim: Ints = (), keep_dim: bool = False) -> Tensor:
    """The largest element over `dim` (all, if empty)."""
    return _extreme(xp.max, self, "dim", dim, keep_dim)


@operator("Amin", REALS, Typing.SAME)
def amin(self: Tensor, dim: Ints = (), keep_dim: bool = False) -> Tensor:
    """The smallest element over `dim` (all, if empty)."""
    return _extreme(xp.min, self, "dim", dim, keep_dim)


@operator("Max", REALS)
def max(self: Tensor) -> Tensor:
    """The largest of all elements."""
    return amax(self)


@operator("Min", REALS, Typing.SAME)
def min(self: Tensor) -> Tensor:
    """The smallest of all elements."""
    return amin(self)


@operator("MaxV2", REALS, Typing.SAME)
def max_v2(
    self: Tensor, dims: Ints = (), keep_dims: bool = False, noop_with_empty_dims: bool = False
) -> Tensor:
    """The largest element over `dims`. If that is empty: over all, or with the flag `self` itself."""
    return self if noop_with_empty_dims and not dims else _extreme(xp.max, self, "dims", dims, keep_dims)


@operator("Aminmax", REALS, Typing.SAME, outputs=["min", "max"])
def aminmax(self: Tensor, dim: Ints = (), keep_dim: bool = False) -> tuple[Tensor, Tensor]:
    """The smallest and the largest element over `dim` (all, if empty)."""
    return amin(self, dim, keep_dim), amax(self, dim, keep_dim)


@operator("AminmaxDim", REALS, Typing.SAME, outputs=["min", "max"])
def aminmax_dim(self: Tensor, dim: int, keep_dim: bool = False) -> tuple[Tensor, Tensor]:
    """The smallest and the largest element along one dimension."""
    return aminmax(self, [dim], keep_dim)


@operator("AminmaxAll", REALS, Typing.SAME, outputs=["min", "max"])
def aminmax_all(self: Tensor) -> tuple[Tensor, Tensor]:
    """The smallest and the largest of all elements."""
    return aminmax(self)


def _located(x: Tensor, dim: int, keep: bool, largest: bool) -> tuple[Tensor, Tensor]:
    axes = rules.axes("dim", [dim], x.ndim)
    require_elements(x, axes)
    value, index = xp.extreme(x, dim, largest)
    return kept(value, axes, keep), kept(index, axes, keep)


@operator("MaxDim", _WITH_INDICES, Typing.SAME, outputs=["out", INDICES])
def max_dim(self: Tensor, dim: int, keepdim: bool = False) -> tuple[Tensor, Tensor]:
    """The largest element along `dim`, and its first index."""
    return _located(self, dim, keepdim, largest=True)


@operator("MinDim", _WITH_INDICES, Typing.SAME, outputs=["out", INDICES])
def min_dim(self: Tensor, dim: int, keepdim: bool = False) -> tuple[Tensor, Tensor]:
    """The smallest element along `dim`, and its first index."""
    return _located(self, dim, keepdim, largest=False)


@operator("ArgMax", NUMBERS, outputs=[_POSITION])
def arg_max(self: Tensor, dim: int, keepdim: bool = False) -> Tensor:
    """The first index of the largest element along `dim`."""
    return max_dim(self, dim, keepdim)[1]


@operator("ArgMin", NUMBERS, outputs=[_POSITION])
def arg_min(self: Tensor, dim: int, keepdim: bool = False) -> Tensor:
    """The first index of the smallest element along `dim`."""
    return min_dim(self, dim, keepdim)[1]
