"""Putting elements in order. Every sort is stable, and NaN is above everything."""

from __future__ import annotations

from ...dtypes import bool_, int64
from .. import rules, xp
from ..lazy.tensor import Tensor
from ..table import CHIP_FLOATS, INTEGERS, NUMBERS, WIDE_UNSIGNED, Output, Typing, operator
from .indexing import with_an_axis
from .reductions import kept, require_elements

_SORTED = (*INTEGERS, *WIDE_UNSIGNED, *CHIP_FLOATS)
_WITH_INDICES = ("values", Output("indices", int64))
_WORTH_COUNTING = 1 << 16
"""So few elements are sorted in less time than it takes to go through a table of counts."""


def _length(x: Tensor, dim: int) -> int:
    return with_an_axis(x).shape[rules.axis("dim", dim, x.ndim)]


def _ranked(x: Tensor, dim: int, count: int, descending: bool) -> tuple[Tensor, Tensor]:
    """The first elements along a dimension once it is in order, and their indices."""
    rows = xp.moveaxis(with_an_axis(x), dim, -1)
    values, indices = (xp.moveaxis(each, -1, dim) for each in xp.sort(rows, count, descending))
    return (values, indices) if x.ndim or not count else (values[0], indices[0])


def _require_count(k: int, low: int, length: int) -> None:
    rules.require(low <= k <= length, f"`k` is {k}, and must be from {low} to the length of `dim`, {length}")


@operator("Sort", (bool_, *_SORTED), outputs=_WITH_INDICES)
def sort(
    self: Tensor, stable: bool = False, dim: int = -1, descending: bool = False
) -> tuple[Tensor, Tensor]:
    """`self` in order along `dim`, and the index that each element had. It is stable in any case."""
    return _ranked(self, dim, _length(self, dim), descending)


@operator("Argsort", _SORTED, outputs=[Output("out", int64)])
def argsort(self: Tensor, dim: int = -1, descending: bool = False) -> Tensor:
    """The indices that put `self` in order along `dim`."""
    return sort(self, True, dim, descending)[1]


@operator("Topk", (*NUMBERS, *WIDE_UNSIGNED), Typing.SAME, outputs=_WITH_INDICES)
def topk(
    self: Tensor, k: int, dim: int = -1, largest: bool = True, sorted: bool = True
) -> tuple[Tensor, Tensor]:
    """The `k` largest or smallest elements along `dim`, and their indices. They are sorted in any case."""
    _require_count(k, 0, _length(self, dim))
    return _ranked(self, dim, k, largest)


@operator("Kthvalue", _SORTED, Typing.SAME, outputs=_WITH_INDICES)
def kthvalue(self: Tensor, k: int, dim: int = -1, keepdim: bool = False) -> tuple[Tensor, Tensor]:
    """The `k`th smallest element along `dim`, counting from 1, and its index."""
    _require_count(k, 1, _length(self, dim))
    x = with_an_axis(self)
    # Stored, so that the scratch memory of each block of the sort is free before the next begins.
    index = xp.narrow(_ranked(x, dim, k, descending=False)[1], dim, slice(-1, None)).stored
    keep = keepdim and self.ndim > 0
    return kept(xp.pick(x, {dim % x.ndim: index}), [dim], keep), kept(index, [dim], keep)


@operator("Median", (*INTEGERS, *CHIP_FLOATS), Typing.SAME, outputs=["values"])
def median(self: Tensor) -> Tensor:
    """The middle of all elements, or the lower of the middle two. It is NaN if any of them is."""
    require_elements(self, range(self.ndim))
    if self.size > _WORTH_COUNTING:
        return xp.ranked(xp.reshape(self, [-1]), (self.size - 1) // 2)
    middle = kthvalue(xp.reshape(self, [-1]), (self.size + 1) // 2)[0]
    return xp.where(xp.any(xp.isnan(self)), float("nan"), middle) if self.dtype.kind == "float" else middle
