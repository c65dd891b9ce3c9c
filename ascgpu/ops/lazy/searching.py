"""Finding one element among very many, in few passes and with little scratch memory."""

from __future__ import annotations

from math import inf

from ...dtypes import int32, int64, unsigned
from . import folds
from .elementwise import isnan, minimum, where
from .indexing import binned, pick
from .lanewise import astype, counting_type, indices, reinterpret
from .library import ordered_bits
from .movement import concat, full, in_runs
from .storage import TRACE, is_view, layout_of
from .strides import replaced
from .tensor import Tensor

_STRETCH, _MANY_STRETCHES = 1 << 12, 64
"""A row of fewer stretches stays in cache, and is cheaper to read twice."""
_DIGIT_BITS = 16
_DIGITS = 1 << _DIGIT_BITS


def extreme(x: Tensor, axis: int, largest: bool) -> tuple[Tensor, Tensor]:
    """The largest or smallest value along an axis, which is kept, and its first index. NaN wins."""
    is_dense = x.ndim and x.size and is_view(x) and abs(layout_of(x.lanes).strides[axis]) == 1
    if not (is_dense and x.shape[axis] >= _STRETCH * _MANY_STRETCHES and TRACE.get().backend.parallel):
        return folds.located(x, axis, largest)
    # Only the first stretch that holds it need be read again.
    axis, length, fold = axis % x.ndim, x.shape[axis], folds.max if largest else folds.min
    bests = concat([fold(each, axis + 1) for each in in_runs(x, axis, _STRETCH)], axis).stored
    best, stretch = folds.located(bests, axis, largest)
    start = minimum(astype(stretch, int64) * _STRETCH, length - _STRETCH).stored
    again = pick(x, {axis: start + indices(replaced(x.shape, axis, _STRETCH), axis)})
    return best, start + folds.located(again, axis, largest)[1]


def ranked(row: Tensor, rank: int) -> Tensor:
    """What would be at an index of a row if it were sorted, or NaN if it holds any.

    Each pass counts the values of one more digit of the keys, among those that begin as the answer does.
    """
    row = row.lanes
    keys = ordered_bits(row)
    found, left = full((), keys.dtype.limits[0], keys.dtype), full((), rank, int64)
    for shift in reversed(range(0, row.dtype.bits, _DIGIT_BITS)):
        counts = _tally(keys, found, shift)
        passed = (folds.cumulative_sum(counts, 0) <= left).stored
        found = (found + (astype(folds.sum(passed), keys.dtype) << shift)).stored
        left = (left - folds.sum(counts * passed)).stored
    lowest = -inf if row.dtype.kind == "float" else row.dtype.limits[0]
    return folds.max(where((keys == found) | isnan(row), row, lowest))


def _tally(keys: Tensor, found: Tensor, shift: int) -> Tensor:
    """For each digit, how many keys have it at bit `shift`, and agree with `found` above that."""
    rest = reinterpret(keys ^ found, unsigned(keys.dtype.size)) >> shift
    agrees = rest < _DIGITS if shift + _DIGIT_BITS < keys.dtype.bits else full(keys.shape, 1, int32)
    return binned(astype(agrees, counting_type(keys.size)), astype(rest, int32) & _DIGITS - 1, _DIGITS).stored
