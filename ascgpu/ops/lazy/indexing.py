"""Reading and writing at indices that are tensors, which are checked before anything is written."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import reduce
from typing import Literal

from ...dtypes import int64, uint64
from ...ir import ops
from ...ir.sweep import Element, Shape, Write
from ..rules import broadcast_shapes, invalid, require
from . import folds
from .lanewise import astype, reinterpret, working_type
from .movement import broadcast_to, reshape
from .storage import TRACE, Calling, Writing, domain_of, element_of, settled, store, view_of
from .strides import replaced
from .tensor import Lanes, Paired, Tensor, part_by_part


def require_within(name: str, x: Tensor, low: int, high: int) -> None:
    """Have the call fail when it runs, unless all of some integers are from `low` to `high`."""
    if not x.size:
        return
    require(low <= high, f"`{name}` has indices into a dimension that is empty")
    trace = TRACE.get()
    furthest = folds.max(reinterpret(astype(x, int64) - low, uint64)).stored  # below `low` is furthest of all

    def check(addresses: Sequence[int], stream: object) -> None:
        distance = int.from_bytes(trace.driver.read(addresses[0], 8, stream), "little")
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


def put(
    x: Tensor,
    indices: Mapping[int, Tensor],
    values: Tensor,
    how: Literal["add", "multiply"] | None = None,
    region: Sequence[int] | None = None,
) -> Tensor:
    """`x` with `values` written where `pick` would read, or added or multiplied in.

    Clashing values are taken in order. With `region`, only that leading corner of the other axes takes part.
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
    if all(shape):
        value = settled(broadcast_to(astype(values, dtype), shape)).value
        clashing = [axis for axis, stride in enumerate(target.along(len(shape))) if not stride]
        write = Write(target, value, {"add": ops.ADD, "multiply": ops.MULTIPLY, None: None}[how])
        target.buffer.jobs.append(Writing(domain_of(shape, clashing), [write]))
    return result
