"""The NumPy call that gives each node of a sweep. An axis along which a value is constant has extent 1."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial, reduce
from math import prod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...dtypes import float16
from ...ir import ops
from ...ir.expr import Apply, Expr
from ...ir.sweep import Fold, Sweep, positions
from .script import function_of

Array = NDArray[Any]
_ARITHMETIC = frozenset({ops.ADD, ops.SUBTRACT, ops.MULTIPLY, ops.DIVIDE})
_CLIPS = {ops.FLOAT_MINIMUM: ops.FLOAT_MAXIMUM, ops.MINIMUM: ops.MAXIMUM}
_SHORT_ROW, _SMALL_WINDOW = 8, 128
"""NumPy is slower to fold these than to combine their slices."""
_WIDE_BLOCK = 256
"""`ufunc.at` takes longer over so many elements than a call of their own does."""
_LONG_DOT = 1 << 14
"""A dot product may have a single accumulator, so a longer one would lose accuracy."""


class Call(NamedTuple):
    function: Callable[..., Any]
    operands: Sequence[Expr]
    takes_out: bool = False
    """Whether it can write straight into an array that it is given after its operands."""


def call_for(node: Apply | Fold, sweep: Sweep) -> Call:
    if isinstance(node, Fold):
        return _fold(node, sweep)
    if _CLIPS.get(node.op) is getattr(inner := node.arguments[0], "op", False):
        return Call(np.clip, [*inner.operands, node.arguments[1]], True)
    if ufunc := node.op.ufunc:
        return Call(
            lambda *arrays: ufunc(*arrays[: ufunc.nin], out=(arrays[ufunc.nin :] or (None,))),
            node.arguments,
            True,
        )
    source = node.arguments[0]
    function = function_of(node)
    if node.op is not ops.CONVERT:
        return Call(function, node.arguments)
    if node.dtype.is_narrow_float and (call := _unwidened(node)):
        return call

    def convert(x: Any, out: Array | None = None) -> Any:
        if out is None:
            return function(x)
        return np.copyto(out.view(node.dtype.numpy), x.view(source.dtype.numpy), "unsafe")

    return Call(convert, node.arguments, True)


def _unwidened(rounding: Apply) -> Call | None:
    """One operation on 16-bit floats. NumPy's own loops widen and round as we would, but sooner."""
    (inner,), dtype = rounding.arguments, rounding.dtype
    if not isinstance(inner, Apply) or not (ufunc := inner.op.ufunc):
        return None
    sources = [
        each.arguments[0] for each in inner.arguments if isinstance(each, Apply) and each.op is ops.CONVERT
    ]
    quick = inner.op in _ARITHMETIC or (dtype is float16 and inner.op.name in ops.LIBRARY)
    if not quick or [each.dtype for each in sources] != [dtype] * ufunc.nin:
        return None
    return Call(
        lambda *bits: ufunc(*[each.view(dtype.numpy) for each in bits]).view(dtype.storage), sources, True
    )


def whole_rows(sweep: Sweep, value: Any) -> Array:
    shape = (*(value.shape or (1,) * sweep.kept)[: sweep.kept], *sweep.shape[sweep.kept :])
    return value if value.shape == shape else np.broadcast_to(value, shape)


def _fold(fold: Fold, sweep: Sweep) -> Call:
    ufunc, value, row = fold.how.ufunc, fold.value, sweep.shape[sweep.kept :]
    rows, kind = partial(whole_rows, sweep), fold.dtype.numpy
    assert ufunc
    if fold.running:
        return Call(
            lambda x, out=None: ufunc.accumulate(rows(x), -1, kind, out),
            [value],
            _has_every_row(sweep, value),
        )
    if prod(row) <= (_SHORT_ROW if len(row) == 1 or sweep.along else _SMALL_WINDOW):
        points: list[Any] = [(..., *(slice(at, at + 1) for at in point)) for point in np.ndindex(row)]
        return Call(lambda x: reduce(ufunc, map(rows(x).__getitem__, points)), [value])
    if fold.locates is not None and any(node is fold.locates for node in sweep.nodes):
        locate = np.argmax if fold.locates.how in (ops.MAXIMUM, ops.FLOAT_MAXIMUM) else np.argmin
        return Call(lambda x: locate(rows(x), -1, keepdims=True).astype(kind), [fold.locates.value])
    is_dot = fold.how is ops.ADD and isinstance(value, Apply) and value.op is ops.MULTIPLY
    if is_dot and len(row) == 1 and row[0] <= _LONG_DOT and fold.dtype.kind == "float":
        dot = np.vecdot if sweep.along else partial(np.einsum, "...k,...k->...")
        return Call(lambda a, b: dot(rows(a), rows(b))[..., None], value.operands)
    axes = tuple(range(sweep.kept, len(sweep.shape)))
    return Call(
        lambda x, out=None: ufunc.reduce(rows(x), axes, kind, out, keepdims=True),
        [value],
        _has_every_row(sweep, value),
    )


def _has_every_row(sweep: Sweep, value: Expr) -> bool:
    strides = [sweep.strides[leaf] for leaf in positions([value])]
    return all(sweep.shape[axis] == 1 or any(each[axis] for each in strides) for axis in range(sweep.kept))


def along(axis: int, rank: int, values: Array) -> Array:
    return values.reshape(*[1] * axis, -1, *[1] * (rank - 1 - axis))


def _choice(array: Array, index: Any) -> tuple[Array, tuple[Any, ...]]:
    """An order of axes, and subscripts for it. Those along which the index is constant move as blocks."""
    shape = index.shape or (1,) * (array.ndim - 1)
    order = np.argsort([extent == 1 for extent in shape], stable=True)
    varying = order[: len(shape) - shape.count(1)]
    extents = enumerate(array.shape[1 + axis] for axis in varying)
    counts = (along(at, len(varying), np.arange(extent)) if extent > 1 else 0 for at, extent in extents)
    return order, (np.squeeze(index), *counts)


def gather(array: Array, index: Any, out: Array | None = None) -> Any:
    """The index chooses along the array's extra first axis."""
    result = array[index.item()] if index.size == 1 else _taken(array, index, out)
    if result is None:
        order, subscripts = _choice(array, index)
        result = array.transpose(0, *order + 1)[subscripts].transpose(order.argsort())
    return result if out is None else np.copyto(out, result)  # which skips a copy onto itself


def _taken(array: Array, index: Array, out: Array | None) -> Any:
    """The same by `take`, which is quicker, but needs a plain list of indices into dense memory."""
    axis = int(np.argmax(index.shape))
    if index.shape[axis] < index.size or array.shape[1 + axis] > 1:
        return None
    source = array.swapaxes(0, 1 + axis)[0]
    if not source.flags.c_contiguous:
        return None
    fits = out is not None and out.size == source.size // len(array) * index.size
    return source.take(index.ravel(), axis, out if fits else None, "clip")  # a mode that needs no buffer


def scatter(sweep: Sweep, how: ops.Op | None, index: Any, value: Any, target: Array) -> None:
    index = whole_rows(sweep, index)
    clashing = index.strides[sweep.kept :]
    if len(clashing) > 1 or min(clashing, default=1) <= 0:
        index = index.copy()  # NumPy goes through the points in the order that they, or else the values, lie
    subscripts: tuple[Any, ...]
    if target.size == len(target):  # NumPy has a quick loop for plain vectors
        target, subscripts = target.reshape(-1), (index.ravel(),)
        value = np.broadcast_to(value, index.shape).ravel()
    else:
        order, subscripts = _choice(target, index)
        target, value = target.transpose(0, *order + 1), np.transpose(value, order[: value.ndim])
    if how is None:
        target[subscripts] = value
        return
    assert how.ufunc
    points, block = np.broadcast(*subscripts), target.shape[len(subscripts) :]
    if prod(block) < _WIDE_BLOCK:
        return how.ufunc.at(target, subscripts, value)
    blocks = np.broadcast_to(value, (*points.shape, *block))
    for point, place in zip(np.ndindex(points.shape), points, strict=True):
        how.ufunc(target[place], blocks[point], out=target[place])
