"""Folding by pairwise trees: neighbours first, then neighbouring results, and so on."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from ...check.kinds import Severity
from ...check.require import require
from ...dtypes import DType, int64, uint32
from ...formulas.bits import leading_zeros
from ...ir import arithmetic
from ...ir.access import ONE, ZERO, Access
from ...ir.arithmetic import cast, const, maximum, minimum, where
from ...ir.builder import load, store
from ...ir.control import branch, count
from ...ir.expr import Expr, Value
from ..define import wide
from ..tensors import SCRATCH_BYTES, LocalTensor, scratch
from .saturation import saturated


class Fold(NamedTuple):
    combine: Callable[[Expr, Expr], Expr]
    direction: int = 0
    """1 for the highest, -1 for the lowest, and 0 for a sum."""

    def identity(self, dtype: DType) -> Expr:
        lowest, highest = dtype.limits if dtype.is_integer else (-math.inf, math.inf)
        return const({1: lowest, 0: 0, -1: highest}[self.direction], dtype)


def _extreme(name: str, left: Expr, right: Expr) -> Expr:
    result: Expr = getattr(arithmetic, name if left.dtype.is_integer else f"float_{name}")(left, right)
    return result


SUM = Fold(operator.add)
"""Each partial sum is rounded to the values' type."""
SATURATING_SUM = Fold(lambda left, right: saturated(left + right))
"""As `SUM`, but each partial sum of float16s saturates if the core is in that mode."""
MAX = Fold(partial(_extreme, "maximum"), 1)
"""NaN wins. Of two zeros, either may."""
MIN = Fold(partial(_extreme, "minimum"), -1)

Rows = Callable[[Value, int], Expr]
"""Given `first` and `step`, a value whose lane (row, i) is element `first + i * step` of that row."""


def pairwise(fold: Fold, terms: Sequence[Expr]) -> Expr:
    """The tree over a few terms, as one expression."""
    if len(terms) == 1:
        return terms[0]
    half = 1 << (len(terms) - 1).bit_length() - 1
    return fold.combine(pairwise(fold, terms[:half]), pairwise(fold, terms[half:]))


def rows_of(tensor: LocalTensor, name: str, pitch: Value) -> Rows:
    """The rows that start every `pitch` elements in a tensor."""
    return lambda first, step: load(tensor.access(name, [pitch, step], at=wide(first) * tensor.dtype.size))


def fold_rows(
    fold: Fold, values: Rows, rows: Value, length: Value, *, dense: Value = False, group: int | None = None
) -> LocalTensor:
    """Fold the `length` elements of each row. Element r of the tensor that comes back is row r's result.

    That tensor is good until the next call, and is none of the default scratch memories. Rows are `dense`
    if each starts where the last one ends, so that the first can be read on through them all: that is faster.
    A `group`, a power of two, stops the trees at one result for so many elements of the padded rows.
    """
    rows, length, dtype = wide(rows), wide(maximum(wide(length), 0)), values(0, 1).dtype
    front, back = scratch(dtype, "tree"), scratch(dtype, "tree2", SCRATCH_BYTES // 2)
    # Padding each row to a power of two lets every later level run over all rows as one long axis.
    levels = doublings((length + 1) >> 1)
    width, room = wide(ONE << levels), SCRATCH_BYTES // dtype.size
    require_room((rows >= 0) & (rows <= room) & (length <= 2 * room) & (rows * width <= room))
    if group is not None:
        levels = wide(minimum(levels, group.bit_length() - 2))
    pairs, identity = wide(length >> 1), fold.identity(dtype)

    def from_column(column: Expr) -> Access:
        return unchecked(front, [width, 1], column)

    def first_pairs(shape: Sequence[Value]) -> None:
        store(shape, (from_column(ZERO), fold.combine(values(0, 2), values(1, 2))))

    def pad() -> None:
        store([rows, width - pairs], (from_column(pairs), identity))
        store([rows, length & 1], (from_column(pairs), fold.combine(values(length - 1, 0), identity)))

    exact = pairs == width
    flat = exact & dense
    first_pairs([where(flat, ONE, rows), where(flat, rows * pairs, pairs)])
    branch(~exact, pad)

    def halve(target: LocalTensor, source: LocalTensor, level: Expr) -> None:
        left, right = (load(unchecked(source, [2], first)) for first in (0, 1))
        store([rows * width >> level], (unchecked(target, [1]), fold.combine(left, right)))

    def two_levels(level: Expr, _: object) -> None:
        halve(back, front, level + 1)
        branch(
            level + 1 < levels,
            lambda: halve(front, back, level + 2),
            lambda: store([rows * width >> levels], (unchecked(front, [1]), load(unchecked(back, [1])))),
        )

    count(ZERO, levels, const(2, int64), two_levels, "level")
    return front


def doublings(number: Expr) -> Expr:
    """How often 1 must be doubled to reach a number of up to 32 bits."""
    return wide(32 - leading_zeros(cast(maximum(number - 1, 0), uint32)))


def unchecked(
    tensor: LocalTensor, strides: Sequence[Value], first: Value = 0, index: Expr | None = None
) -> Access:
    """An access to scratch memory, from element `first`, that the caller has made sure of room for."""
    return replace(tensor.access("", strides, at=wide(first) * tensor.dtype.size, index=index), bounds=None)


def require_room(fits: Expr) -> None:
    require(fits, "param-range", "This covers more elements than a core can hold.", severity=Severity.FATAL)
