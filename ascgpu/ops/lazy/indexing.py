"""Reading and writing at indices that are tensors, which are checked before anything is written."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import reduce
from math import prod
from typing import Literal

from ...dtypes import int64, uint64
from ...ir import ops
from ...ir.sweep import Element, Shape, Write
from ..rules import broadcast_shapes, invalid, require
from . import folds
from .elementwise import add, clip, where
from .lanewise import astype, lanewise, reinterpret, working_type
from .lanewise import indices as counting
from .movement import broadcast_to, full, in_runs, reshape
from .storage import TRACE, Calling, Writing, domain_of, element_of, settled, store, view_of
from .strides import replaced
from .tensor import Lanes, Paired, Tensor, part_by_part

_TABLES, _ROWS_PER_BIN = 64, 32
"""The most tables of sums to keep, and the fewest rows that repay a bin in one."""
_FEW_CLASHES = 16
_ENOUGH_ROWS = 1 << 11
"""With more rows than this, each with indices of its own, a thread for each is quicker than two scatters."""
_PLACES_PER_STEP = 1 << 16
"""A GPU fills about this many elements in the time that one thread takes for a dependent write."""


def require_within(name: str, x: Tensor, low: int, high: int) -> None:
    """Have the call fail when it runs, unless all of some integers are from `low` to `high`."""
    if not x.size:
        return
    require(low <= high, f"`{name}` has indices into a dimension that is empty")
    trace = TRACE.get()
    furthest = folds.max(reinterpret(astype(x, int64) - low, uint64)).stored  # below `low` is furthest of all

    def check(addresses: Sequence[int], stream: object) -> None:
        distance = int.from_bytes(trace.backend.driver.read(addresses[0], 8, stream), "little")
        if distance > high - low:
            found = (distance + low + (1 << 63)) % (1 << 64) - (1 << 63)
            raise invalid(f"`{name}` holds {found}, and its values must be from {low} to {high}")

    trace.checks.append(Calling(check, [element_of(furthest)]))


def checked_index(name: str, index: Tensor, extent: int, *, negative: bool) -> Tensor:
    """An index that is safe for an axis. With `negative`, it may count from the end."""
    require_within(name, index, -extent * negative, extent - 1)
    return index + (index >> index.dtype.bits - 1 & extent) if negative else index


def _indexed(x: Lanes, indices: Mapping[int, Tensor]) -> tuple[Shape, Element]:
    element = element_of(x)
    strides, shape = element.along(x.ndim), x.shape
    if len(indices) == 1:
        ((axis, index),) = indices.items()
        step, reach, lowest = strides[axis], shape[axis], 0
    else:
        spans = [(shape[axis] - 1) * strides[axis] for axis in indices]
        step, reach, lowest = 1, sum(map(abs, spans)) + 1, sum(span for span in spans if span < 0)
        terms = (astype(each, int64) * strides[axis] for axis, each in indices.items())
        index = reduce(lambda total, term: total + term, terms) - lowest
    for axis in indices:
        shape, strides = replaced(shape, axis, 1), replaced(strides, axis, 0)
    indexed = replace(element, offset=element.offset + lowest, strides=strides, step=step, reach=reach)
    return broadcast_shapes(shape, index.shape), replace(indexed, index=settled(index).value)


@part_by_part
def pick(x: Tensor, indices: Mapping[int, Tensor]) -> Tensor:
    """`take_along_axis` for one axis or several. The indices broadcast against the other axes.

    They must be in range: see `checked_index`.
    """
    return Lanes(*_indexed(view_of(x), indices))


def take(x: Tensor, index: Tensor, axis: int) -> Tensor:
    """The axis gives way to the axes of the index, which must be in range."""
    axis %= x.ndim
    picked = pick(x, {axis: reshape(index, (index.size, *(1,) * (x.ndim - axis - 1)))})
    return reshape(picked, replaced(x.shape, axis, *index.shape))


@part_by_part
def take_clipped(x: Tensor, index: Tensor, axis: int) -> Tensor:
    """`take`, with indices clipped to the axis. Into a vector, those of a running total need no memory."""
    index = clip(index, 0, x.shape[axis] - 1)  # last of all, for a GPU's spare lanes run on past the end
    if x.ndim > 1:
        return take(x, index, axis)
    _, element = _indexed(view_of(x), {0: full((), 0, index.dtype)})
    return lanewise(lambda value: replace(element, index=value), index)


def put(
    x: Tensor,
    indices: Mapping[int, Tensor],
    values: Tensor,
    how: Literal["add", "multiply"] | None = None,
    region: Sequence[int] | None = None,
) -> Tensor:
    """`x` with `values` written where `pick` would read, or added or multiplied in.

    Of clashing values the last stays. With `region`, only that leading corner of the other axes takes part.
    """
    if isinstance(x, Paired) and isinstance(values, Paired) and how != "multiply":
        return Paired(
            put(x.real, indices, values.real, how, region), put(x.imag, indices, values.imag, how, region)
        )
    dtype = working_type(x.dtype) if how else x.dtype
    result = store(astype(x, dtype).lanes if isinstance(x, Paired) else astype(x, dtype))
    corner = result[
        tuple(slice(None if axis in indices else extent) for axis, extent in enumerate(region or x.shape))
    ]
    if not corner.size:
        return x
    shape, target = _indexed(corner.lanes, indices)
    if not all(shape):
        return result
    value = settled(broadcast_to(astype(values, dtype), shape)).value
    clashing = [axis for axis, stride in enumerate(target.along(len(shape))) if not stride]
    row, library = prod(shape[axis] for axis in clashing), TRACE.get().library
    if library.has_atomics and row > _FEW_CLASHES and prod(shape) < row * library.lanes:
        # Too few rows to fill the device: their points go in any order, where the result allows.
        if how == "add" and dtype.size >= 4:
            clashing = []
        elif how is None and (last := _is_last(corner.shape, indices, shape, clashing)) is not None:
            index = where(last, astype(Lanes(shape, target.operands[0]), int64), -1)
            target, clashing = replace(target, index=index.lanes.value), []
    write = Write(target, value, {"add": ops.ADD, "multiply": ops.MULTIPLY, None: None}[how])
    target.buffer.jobs.append(Writing(domain_of(shape, clashing), [write]))
    return result


def binned(values: Tensor, index: Tensor, bins: int) -> Tensor:
    """For each bin, the sum of the rows of `values` whose index names it. The two have one rank."""
    table, rows = (bins, *values.shape[1:]), values.shape[0]
    if not values.size:
        return full(table, 0, values.dtype)
    # Runs of rows have a table each, so that threads can share them out.
    count = max(1, min(_TABLES, rows // (_ROWS_PER_BIN * bins), TRACE.get().library.block // prod(table)))
    runs = zip(*(in_runs(each, 0, -(-rows // count)) for each in (index, values)), strict=True)
    tables = (put(full((run.shape[0], *table), 0, run.dtype), {1: at}, run, "add") for at, run in runs)
    return reduce(add, (folds.sum(each, 0) for each in tables))


def _is_last(
    places: Shape, indices: Mapping[int, Tensor], shape: Shape, clashing: Sequence[int]
) -> Tensor | None:
    """Whether each point is the last to name its place; None if finding out would cost too much."""
    row = tuple([extent if axis in clashing else 1 for axis, extent in enumerate(shape)])
    grid = broadcast_shapes(row, *(each.shape for each in indices.values()))
    places = tuple([extent if axis in indices or grid[axis] > 1 else 1 for axis, extent in enumerate(places)])
    if prod(grid) > prod(row) * _ENOUGH_ROWS or prod(places) > min(
        TRACE.get().library.block, prod(row) * _PLACES_PER_STEP
    ):
        return None
    turn = reshape(counting([prod(row)], 0), row)
    latest = store(full(places, -1, turn.dtype))
    target = _indexed(latest, indices)[1]
    target.buffer.jobs.append(Writing(domain_of(grid, ()), [Write(target, turn.lanes.value, ops.MAXIMUM)]))
    return pick(latest, indices) == turn
