"""Reductions and running totals. A row too long for one thread or team is done in parts."""

from __future__ import annotations

import builtins
from collections.abc import Sequence
from math import prod as product

from ...dtypes import bool_, uint8
from ...ir import ops
from ...ir.ops import Op
from ...ir.sweep import Fold, identity, positions, runs_along
from .elementwise import add, isnan, maximum, minimum, multiply, where
from .lanewise import astype, indices, working_type
from .movement import concat, full, narrow, reshape, squeeze
from .storage import TRACE, Origin, domain_of, outer_folds, settled, within
from .strides import replaced
from .tensor import Lanes, Tensor, part_by_part

Axes = int | Sequence[int] | None

_LONG_ROW = 1 << 17
"""A longer row no longer stays in cache from one stage to the next."""
_LONG_COLUMN = 1 << 12
"""One accumulator that takes more terms than this loses accuracy."""
_TEAM, _TEAM_GRAIN = 1 << 10, 512
"""What a row with lanes along it counts as: so many lanes, and so many grains."""
_RUN_TEAM, _RUN_GRAIN = 1 << 8, 64
"""The same for running along a row, which takes a smaller team."""
_NARROW = 1 << 10
_COMBINE = {ops.ADD: add, ops.MULTIPLY: multiply, ops.MINIMUM: minimum, ops.MAXIMUM: maximum}


def _for_type(how: Op, x: Tensor) -> Op:
    floats = {ops.MINIMUM: ops.FLOAT_MINIMUM, ops.MAXIMUM: ops.FLOAT_MAXIMUM}
    return floats.get(how, how) if x.dtype.kind == "float" else how


def _neutral(how: Op, x: Tensor, shape: Sequence[int]) -> Tensor:
    return Lanes(tuple(shape), identity(_for_type(how, x), x.dtype))


def _whole(how: Op, x: Lanes, axes: Sequence[int], running: bool) -> Lanes:
    origin = Origin(domain_of(x.shape, axes))
    origin.fold = Fold(_for_type(how, x), within(origin.domain, x.value), x.dtype, running, origin)
    shape = x.shape if running else tuple([1 if axis in axes else n for axis, n in enumerate(x.shape)])
    return Lanes(shape, origin.fold)


def _runs_along(x: Lanes, axes: Sequence[int]) -> bool:
    return runs_along(x.shape, axes, positions([x.value]), TRACE.get().library.short)


def _share(row: int, rows: int, along: bool) -> int:
    """How much of a row to take at a time."""
    library = TRACE.get().library
    least, most = (library.grain * _TEAM_GRAIN, _LONG_ROW) if along else (library.grain, _LONG_COLUMN)
    share = builtins.min(builtins.max(least, row * rows * (_TEAM if along else 1) // TRACE.get().lanes), most)
    return 1 << share.bit_length() - 1  # so that parts stay aligned


def _fold(how: Op, tensor: Tensor, axes: Sequence[int]) -> Tensor:
    """The folded axes are kept."""
    axes = [axis for axis in axes if tensor.shape[axis] != 1]
    if not tensor.size:
        shape = [1 if axis in axes else n for axis, n in enumerate(tensor.shape)]
        return full(shape, 0, tensor.dtype) if how is ops.ADD else _neutral(how, tensor, shape)
    if not axes:
        return tensor
    x = tensor.lanes
    row, leaves = product(x.shape[axis] for axis in axes), positions([x.value])
    repeats = [axis for axis in axes if not builtins.any(each.along(x.ndim)[axis] for each in leaves)]
    if repeats and how is not ops.MULTIPLY and not outer_folds(x.value):
        once = _fold(how, narrow(x, repeats[0], slice(1)), axes)
        return once * x.shape[repeats[0]] if how is ops.ADD else once
    along = _runs_along(x, axes)
    share = _share(row, x.size // row, along)
    if row < 2 * share:
        return _whole(how, x, axes, running=False)
    pitch, axis = builtins.max(
        (builtins.max((abs(each.along(x.ndim)[axis]) for each in leaves), default=0), axis) for axis in axes
    )
    length = x.shape[axis]
    each = builtins.max(1, share * length // row)
    count = length // each
    # Interleaved parts put more rows side by side, where there are too few.
    interleave = not along and pitch < _NARROW
    split, inside = ((each, count), axis) if interleave else ((count, each), axis + 1)
    body = reshape(settled(narrow(x, axis, slice(count * each))), replaced(x.shape, axis, *split))
    parts = [squeeze(_fold(how, body, [inside, *(at + (at > axis) for at in axes if at != axis)]), inside)]
    if count * each < length:
        parts.append(_fold(how, narrow(x, axis, slice(count * each, None)), axes))
    return _fold(how, concat(parts, axis).stored, [axis])


def _reduce(how: Op, x: Tensor, axis: Axes, keepdims: bool) -> Tensor:
    axes = _listed(x, axis)
    result = _fold(how, x, axes)
    return result if keepdims else squeeze(result, axes)


def _listed(x: Tensor, axis: Axes) -> list[int]:
    """A 0-d tensor has no axes, whatever is named."""
    if axis is None or not x.ndim:
        return list(range(x.ndim))
    return sorted(each % x.ndim for each in ([axis] if isinstance(axis, int) else axis))


def _working(x: Tensor) -> Tensor:
    return astype(x, working_type(x.dtype))


@part_by_part
def sum(x: Tensor, axis: Axes = None, keepdims: bool = False) -> Tensor:
    """Integers keep their type, and wrap."""
    return _reduce(ops.ADD, _working(x), axis, keepdims)


def prod(x: Tensor, axis: Axes = None, keepdims: bool = False) -> Tensor:
    return _reduce(ops.MULTIPLY, _working(x), axis, keepdims)


def max(x: Tensor, axis: Axes = None, keepdims: bool = False) -> Tensor:
    """NaN wins. Of no elements it is the type's lowest value."""
    return _reduce(ops.MAXIMUM, _working(x), axis, keepdims)


def min(x: Tensor, axis: Axes = None, keepdims: bool = False) -> Tensor:
    return _reduce(ops.MINIMUM, _working(x), axis, keepdims)


def any(x: Tensor, axis: Axes = None, keepdims: bool = False) -> Tensor:
    return max(astype(astype(x, bool_), uint8), axis, keepdims) != 0


def all(x: Tensor, axis: Axes = None, keepdims: bool = False) -> Tensor:
    return min(astype(astype(x, bool_), uint8), axis, keepdims) != 0


def count_of(x: Tensor, axis: Axes) -> int:
    """How many elements go into each result."""
    return product(x.shape[each] for each in _listed(x, axis))


def mean(x: Tensor, axis: Axes = None, keepdims: bool = False) -> Tensor:
    return sum(x, axis, keepdims) / count_of(x, axis)


def located(x: Tensor, axis: int, largest: bool) -> tuple[Tensor, Tensor]:
    """An extreme along an axis, and its first index by a second fold."""
    if not x.ndim:
        return x, full((), 0, indices([1], 0).dtype)
    x = _working(x)
    # NumPy finds both in one pass, provided that the row is not split.
    is_whole = not TRACE.get().backend.parallel and x.size > 0 and x.shape[axis] > 1

    def fold(how: Op, terms: Tensor) -> Tensor:
        axes = [axis % x.ndim]
        return _whole(how, terms.lanes, axes, running=False) if is_whole else _fold(how, terms, axes)

    best, index = fold(ops.MAXIMUM if largest else ops.MINIMUM, x), indices(x.shape, axis)
    first = fold(ops.MINIMUM, where((x == best) | isnan(x), index, x.shape[axis] - 1))
    found, place = best.lanes.value, first.lanes.value
    if isinstance(found, Fold) and isinstance(place, Fold) and x.shape[axis] > 1:
        whole = found.origin.domain == place.origin.domain == domain_of(x.shape, [axis % x.ndim])
        place.locates = found if whole else None
    return best, first


def _run(how: Op, tensor: Tensor, axis: int) -> Tensor:
    x = _working(tensor)
    if x.size == 0 or not x.ndim or x.shape[axis] == 1:
        return x
    axis %= x.ndim
    length = x.shape[axis]
    rows = x.size // length
    each = _share(length, rows, along=False)
    if _runs_along(x.lanes, [axis]):
        library = TRACE.get().library
        alone = length < _LONG_ROW and rows * _RUN_TEAM >= TRACE.get().lanes
        each = length if alone else library.grain * _RUN_GRAIN
        each = builtins.min(each, _LONG_COLUMN) if x.dtype.kind == "float" else each
    if length < 4 * each:
        return _whole(how, x.lanes, [axis], running=True)
    # Each part starts from the total of the parts before it.
    count, combine = length // each, _COMBINE[how]
    body = reshape(settled(narrow(x, axis, slice(count * each))), replaced(x.shape, axis, count, each))
    totals = _run(how, _fold(how, body, [axis + 1]).stored, axis).stored
    first = _neutral(how, x, replaced(totals.shape, axis, 1))
    starts = concat([first, narrow(totals, axis, slice(-1))], axis).stored
    whole = combine(starts, _whole(how, body.lanes, [axis + 1], running=True))
    rest = _run(how, narrow(x, axis, slice(count * each, None)), axis)
    rest = combine(squeeze(narrow(totals, axis, slice(-1, None)), axis + 1), rest)
    return concat([reshape(whole, replaced(x.shape, axis, count * each)), rest], axis)


@part_by_part
def cumulative_sum(x: Tensor, axis: int) -> Tensor:
    return _run(ops.ADD, x, axis)


def cumulative_prod(x: Tensor, axis: int) -> Tensor:
    return _run(ops.MULTIPLY, x, axis)


def cumulative_max(x: Tensor, axis: int) -> Tensor:
    return _run(ops.MAXIMUM, x, axis)


def cumulative_min(x: Tensor, axis: int) -> Tensor:
    return _run(ops.MINIMUM, x, axis)
