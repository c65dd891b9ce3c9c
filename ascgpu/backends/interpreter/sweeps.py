"""A sweep as NumPy calls, on pieces of its grid that are small enough to stay in cache."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import partial, reduce
from itertools import product
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...drivers.libraries import array_at
from ...formulas.elementary import spelled_out
from ...ir import ops
from ...ir.expr import Apply, Const, Expr, walk
from ...ir.sweep import Element, Fold, Number, Position, Sweep, Write

Array = NDArray[Any]
_PIECE = 1 << 16
_MIN_ROWS = 2048
"""Rows in a piece, where they lie side by side in memory."""
_FEW = 128
"""NumPy is slow to fold so short a row."""
_ALL = slice(None)


class Sweeper:
    """Values live in numbered slots, the leaves first. An axis along which one is constant has extent 1."""

    def __init__(self, sweep: Sweep) -> None:
        self._sweep = sweep
        self._folded = tuple(range(sweep.kept, len(sweep.shape)))
        self._start: list[Any] = [None] * len(sweep.leaves)
        self._slots: dict[Hashable, int] = {}
        self._steps: list[tuple[Callable[..., Any], list[int], int]] = []
        self._writes = [self._writer(each) for each in sweep.writes]
        self._varies = [[bool(stride) for stride in sweep.strides[leaf]] for leaf in sweep.leaves]

    def __call__(self, addresses: Sequence[int], stream: object) -> None:
        sweep = self._sweep
        arrays: dict[Expr, Any] = dict(
            zip(sweep.elements, map(self._array, sweep.elements, addresses), strict=True)
        )
        with np.errstate(all="ignore"):
            for piece in self._pieces():
                values = self._start.copy()
                for slot, (leaf, varies) in enumerate(zip(sweep.leaves, self._varies, strict=True)):
                    part = [each if flag else _ALL for each, flag in zip(piece, varies, strict=True)]
                    values[slot] = arrays[leaf][(..., *part)] if leaf in arrays else self._count(leaf, piece)
                for function, operands, slot in self._steps:
                    values[slot] = function(*[values[each] for each in operands])
                for function, operands in self._writes:
                    function(*[values[each] for each in operands])

    def _array(self, element: Element, address: int) -> Array:
        """An index chooses along an extra first axis."""
        strides = self._sweep.strides[element]
        shape = tuple(
            extent if stride else 1 for extent, stride in zip(self._sweep.shape, strides, strict=True)
        )
        if element.index is not None:
            shape, strides = (element.reach, *shape), (element.step, *strides)
        return array_at(address, element.dtype.storage, shape, strides)

    def _count(self, leaf: Position, piece: Sequence[slice]) -> Any:
        total = leaf.dtype.numpy.type(leaf.offset)
        for axis, (part, stride) in enumerate(zip(piece, self._sweep.strides[leaf], strict=True)):
            if stride:
                start, stop, _ = part.indices(self._sweep.shape[axis])
                total = total + _along(
                    axis, len(piece), np.arange(start * stride, stop * stride, stride, dtype=total.dtype)
                )
        return total

    def _pieces(self) -> Iterator[tuple[slice, ...]]:
        sweep = self._sweep
        kept, whole = sweep.shape[: sweep.kept], (_ALL,) * len(sweep.shape)
        if not self._steps:
            yield whole
            return
        rows = max(_PIECE // prod(sweep.shape[sweep.kept :]), 1 if sweep.along else _MIN_ROWS)
        axis = next(axis for axis in range(len(kept)) if prod(kept[axis + 1 :]) <= rows)
        step = rows // prod(kept[axis + 1 :])
        for *outer, first in product(*map(range, kept[:axis]), range(0, kept[axis], step)):
            yield *(slice(each, each + 1) for each in outer), slice(first, first + step), *whole[axis + 1 :]

    def _leaf(self, leaf: Position) -> int:
        return [each is leaf for each in self._sweep.leaves].index(True)

    def _slot(self, root: Expr) -> int:
        slots = self._slots
        for node in walk([root], slots.__contains__):
            if node in slots:
                continue
            operands = [slots[each] for each in node.operands]
            if isinstance(node, Const | Number):
                slots[node] = self._step((node.dtype, node.value.tobytes()), None, [])
                self._start[slots[node]] = node.value
            elif isinstance(node, Position):
                slots[node] = (
                    self._step(object(), _gather, [self._leaf(node), *operands])
                    if operands
                    else self._leaf(node)
                )
            elif isinstance(node, Fold):
                slots[node] = self._step(
                    (node.how, node.running, *operands), partial(self._fold, node), operands
                )
            elif (formula := spelled_out(node, ("erf", "erfc"))) is not node:
                slots[node] = self._slot(formula)
            else:
                assert isinstance(node, Apply)
                function = ops.function_of(node.op, node.arguments[0].dtype, node.dtype)
                slots[node] = self._step((node.op, node.dtype, *operands), function, operands)
        return slots[root]

    def _step(self, key: Hashable, function: Callable[..., Any] | None, operands: list[int]) -> int:
        """The slot of a result, which is worked out only once however often it is asked for."""
        if key not in self._slots:
            self._slots[key] = len(self._start)
            self._start.append(None)
            if function:
                self._steps.append((function, operands, self._slots[key]))
        return self._slots[key]

    def _whole_rows(self, value: Any) -> Array:
        sweep = self._sweep
        shape = (*(value.shape or (1,) * sweep.kept)[: sweep.kept], *sweep.shape[sweep.kept :])
        return value if value.shape == shape else np.broadcast_to(value, shape)

    def _fold(self, fold: Fold, value: Any, out: Array | None = None) -> Any:
        ufunc, value, row = fold.how.ufunc, self._whole_rows(value), self._sweep.shape[self._sweep.kept :]
        assert ufunc
        if fold.running:
            return ufunc.accumulate(value, -1, value.dtype, out)
        if out is None and prod(row) <= _FEW and not self._sweep.along:
            return reduce(
                ufunc, (value[(..., *(slice(at, at + 1) for at in point))] for point in np.ndindex(row))
            )
        return ufunc.reduce(value, self._folded, value.dtype, out, keepdims=True)

    def _writer(self, write: Write) -> tuple[Callable[..., object], list[int]]:
        """Where it can, the last operation writes straight into the target."""
        target, value, how = write
        to = self._leaf(target)
        if target.index is not None:
            return partial(self._scatter, how), [to, self._slot(target.index), self._slot(value)]
        if len(self._sweep.writes) > 1:  # a value may be a view of another write's target
            slot = self._slot(value)
            is_view = not isinstance(value, Apply) or value.op is ops.REINTERPRET
            return np.copyto, [to, self._step(object(), np.copy, [slot]) if is_view else slot]
        if isinstance(value, Fold) and self._is_full(value.value) and (value.running or self._sweep.along):
            return partial(self._fold, value), [self._slot(value.value), to]
        if isinstance(value, Apply) and value.op.ufunc:
            ufunc = value.op.ufunc
            return (lambda *all_: ufunc(*all_[:-1], out=all_[-1])), [*map(self._slot, value.arguments), to]
        if isinstance(value, Apply) and value.op is ops.CONVERT:
            source, result = value.arguments[0].dtype.numpy, value.dtype.numpy
            operands = [to, self._slot(value.arguments[0])]
            return (lambda out, x: np.copyto(out.view(result), x.view(source), "unsafe")), operands
        return np.copyto, [to, self._slot(value)]

    def _is_full(self, value: Expr) -> bool:
        """Whether a value is sure to have an element for every row."""
        sweep = self._sweep
        axes = [axis for axis in range(sweep.kept) if sweep.shape[axis] > 1]
        leaves = [each for each in walk([value]) if isinstance(each, Position)]
        return all(any(sweep.strides[leaf][axis] for leaf in leaves) for axis in axes)

    def _scatter(self, how: ops.Op | None, target: Array, index: Any, value: Any) -> None:
        index = self._whole_rows(index)
        if len(self._folded) > 1 or min(index.strides) < 0:
            index = index.copy()  # NumPy goes through the points in the order that they lie in memory
        order, subscripts = _choice(target, index)
        value = np.transpose(value, order[: value.ndim])
        if how is None:
            target.transpose(0, *order + 1)[subscripts] = value
        else:
            assert how.ufunc
            how.ufunc.at(target.transpose(0, *order + 1), subscripts, value)


def _along(axis: int, rank: int, values: Array) -> Array:
    return values.reshape(*[1] * axis, -1, *[1] * (rank - 1 - axis))


def _choice(array: Array, index: Any) -> tuple[Array, tuple[Any, ...]]:
    """An order of axes, and subscripts for it. Those along which the index is constant move as blocks."""
    shape = index.shape or (1,) * (array.ndim - 1)
    order = np.argsort([extent == 1 for extent in shape], stable=True)
    varying = order[: len(shape) - shape.count(1)]
    extents = enumerate(array.shape[1 + axis] for axis in varying)
    counts = (_along(at, len(varying), np.arange(extent)) if extent > 1 else 0 for at, extent in extents)
    return order, (np.squeeze(index), *counts)


def _gather(array: Array, index: Any) -> Any:
    order, subscripts = _choice(array, index)
    return array.transpose(0, *order + 1)[subscripts].transpose(order.argsort())
