"""Functions that rearrange elements. Nearly all of them cost nothing."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod
from typing import Any

from ...dtypes import DType, component
from ...ir.arithmetic import const
from ...ir.sweep import Number, Shape
from ..rules import broadcast_shapes, require
from .storage import outer_folds, settled, trimmed
from .strides import moved, narrowed, replaced, restrided
from .tensor import Joined, Lanes, Paired, Reshaped, Tensor, part_by_part


def full(shape: Sequence[int], number: complex, dtype: DType) -> Tensor:
    """A number converted as `astype` would convert it."""
    if dtype.kind == "complex":
        part = component(dtype)
        return Paired(full(shape, number.real, part), full(shape, number.imag, part))
    held: Any = const(number.real if isinstance(number, complex) else number, dtype)
    return Lanes(tuple(shape), Number(held.value, dtype))


@part_by_part
def broadcast_to(x: Tensor, shape: Sequence[int]) -> Tensor:
    shape = tuple(shape)
    if shape == x.shape:
        return x
    require(
        broadcast_shapes(x.shape, shape) == shape, f"shape {list(x.shape)} does not stretch to {list(shape)}"
    )
    return reshape(x, shape) if prod(shape) == x.size else Lanes(shape, x.lanes.value)


@part_by_part
def reshape(x: Tensor, shape: Sequence[int]) -> Tensor:
    rest = prod(extent for extent in shape if extent != -1)
    shape = tuple([x.size // max(rest, 1) if extent == -1 else extent for extent in shape])
    require(prod(shape) == x.size, f"shape {list(x.shape)} has not as many elements as {list(shape)}")
    x = x.inner if isinstance(x, Reshaped) and shape != x.shape else x
    if shape == x.shape:
        return x
    if not x.size:
        return full(shape, 0, x.dtype)
    if isinstance(x, Lanes) and trimmed(shape) == trimmed(x.shape):
        return Lanes(shape, x.value)
    direct = restrided(x, shape) if isinstance(x, Lanes) and not outer_folds(x.value) else None
    return Reshaped(x, shape) if direct is None else direct


def expand_dims(x: Tensor, axis: int = 0) -> Tensor:
    axis %= x.ndim + 1
    return reshape(x, (*x.shape[:axis], 1, *x.shape[axis:]))


def squeeze(x: Tensor, axis: int | Sequence[int]) -> Tensor:
    axes = {each % x.ndim for each in ([axis] if isinstance(axis, int) else axis)}
    return reshape(x, [extent for at, extent in enumerate(x.shape) if at not in axes])


@part_by_part
def permute_dims(x: Tensor, axes: Sequence[int]) -> Tensor:
    shape, long = tuple([x.shape[axis] for axis in axes]), [axis for axis in axes if x.shape[axis] != 1]
    if isinstance(x, Joined):
        return Joined([permute_dims(part, axes) for part in x.parts], list(axes).index(x.axis))
    if long == sorted(long):
        return reshape(x, shape)
    return moved(settled(x), shape, lambda strides: (0, [strides[axis] for axis in axes]))


def moveaxis(x: Tensor, source: int, destination: int) -> Tensor:
    axes = [axis for axis in range(x.ndim) if axis != source % x.ndim]
    axes.insert(destination % x.ndim, source % x.ndim)
    return permute_dims(x, axes)


@part_by_part
def narrow(x: Tensor, axis: int, part: slice) -> Tensor:
    """A slice along one axis."""
    axis %= x.ndim
    span = range(x.shape[axis])[part]
    if span == range(x.shape[axis]):
        return x
    if not span:
        return full(replaced(x.shape, axis, 0), 0, x.dtype)
    if isinstance(x, Joined) and axis != x.axis:
        return Joined([narrow(each, axis, part) for each in x.parts], x.axis)
    if isinstance(x, Joined) and span.step == 1:
        cuts = ((each, max(span.start - its.start, 0), span.stop - its.start) for each, its in x.spans())
        return concat(
            [narrow(each, axis, slice(start, stop)) for each, start, stop in cuts if stop > 0], axis
        )
    return narrowed(settled(x), axis, span)


def subscript(x: Tensor, key: Any) -> Tensor:
    """Basic indexing: slices, ints, None and an ellipsis."""
    keys = list(key) if isinstance(key, tuple) else [key]
    at = keys.index(...) if ... in keys else len(keys)
    keys[at : at + 1] = [slice(None)] * (x.ndim - sum(each not in (None, ...) for each in keys))
    axis, shape = 0, []
    for each in keys:
        if each is not None:
            x = narrow(x, axis, each if isinstance(each, slice) else slice(each, each + 1 or None))
            axis += 1
        shape += [] if isinstance(each, int) else [1 if each is None else x.shape[axis - 1]]
    return reshape(x, shape)


def flip(x: Tensor, axis: int) -> Tensor:
    return narrow(x, axis, slice(None, None, -1))


def windows(x: Tensor, axis: int, size: int, step: int = 1, dilation: int = 1) -> Tensor:
    """Sliding windows: `axis` comes to count them, and a new last axis runs through each."""
    axis %= x.ndim
    count = (x.shape[axis] - dilation * (size - 1) - 1) // step + 1

    def move(strides: Shape) -> tuple[int, Shape]:
        return 0, (*replaced(strides, axis, strides[axis] * step), strides[axis] * dilation)

    return moved(settled(x), (*replaced(x.shape, axis, count), size), move)


def in_runs(x: Tensor, axis: int, run: int) -> list[Tensor]:
    """The whole runs along an axis, which comes to count them, and then any shorter run that is left."""
    whole = x.shape[axis] // run * run
    body, rest = narrow(x, axis, slice(whole)), narrow(x, axis, slice(whole, None))
    runs = reshape(body, replaced(x.shape, axis, whole // run, run)), expand_dims(rest, axis)
    return [each for each in runs if each.size]


def concat(parts: Sequence[Tensor], axis: int = 0) -> Tensor:
    """The parts have one type, and one shape but for `axis`."""
    axis %= parts[0].ndim
    pairs = [part for part in parts if isinstance(part, Paired)]
    if pairs:
        return Paired(
            concat([each.real for each in pairs], axis), concat([each.imag for each in pairs], axis)
        )
    filled = [part for part in parts if part.shape[axis]] or parts[:1]
    return filled[0] if len(filled) == 1 else Joined(filled, axis)


def stack(parts: Sequence[Tensor], axis: int = 0) -> Tensor:
    return concat([expand_dims(part, axis) for part in parts], axis)


def pad(x: Tensor, axis: int, before: int, after: int, value: complex = 0) -> Tensor:
    """A negative amount cuts."""
    axis %= x.ndim
    length = x.shape[axis]
    amounts = max(0, min(before, before + length + after)), max(0, min(after, before + length + after))
    first, last = (full(replaced(x.shape, axis, amount), value, x.dtype) for amount in amounts)
    return concat([first, narrow(x, axis, slice(max(0, -before), max(0, length + after))), last], axis)
