"""A sweep as NumPy calls, on pieces of its grid that are small enough to stay in cache."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import partial
from itertools import product
from math import prod
from typing import Any, NamedTuple

import numpy as np

from ...drivers.host import array_at
from ...formulas.elementary import spelled_out
from ...ir import ops
from ...ir.expr import Apply, Const, Expr
from ...ir.sweep import Element, Fold, Number, Position, Sweep, Write
from .numpy_calls import Array, Call, along, call_for, gather, scatter

_PIECE = 1 << 17
_MIN_ROWS = 4096
"""Rows in a piece, where they lie side by side in memory."""
_FEW = 7
"""NumPy loops innermost over the densest axis even if it is this short, unless given one index at a time."""
_ALL = slice(None)


class _Step(NamedTuple):
    function: Callable[..., Any]
    operands: list[int]
    result: int
    spent: list[int]
    """Slots that no later step reads. Emptied at once, their memory is used again while it is in cache."""


def _cuts(extent: int, step: int) -> list[slice]:
    return [slice(first, first + step) for first in range(0, extent, step)]


class Sweeper:
    """Values live in numbered slots, the leaves first."""

    def __init__(self, sweep: Sweep) -> None:
        self._sweep = sweep
        self._start: list[Any] = [None] * len(sweep.leaves)
        self._leaves: dict[Expr, int] = {leaf: slot for slot, leaf in enumerate(sweep.leaves)}
        self._slots: dict[Hashable, int] = {
            leaf: slot for leaf, slot in self._leaves.items() if not leaf.operands
        }
        self._steps: list[_Step] = []
        self._only_folds = sweep.along
        """Whether operands go straight into folds, so that no large temporary is made."""
        for function, operands in [self._writer(each) for each in sweep.writes]:
            self._step(object(), function, operands)
        last_readers = {slot: step for step in self._steps for slot in step.operands}
        for slot, reader in last_readers.items():
            reader.spent.append(slot)
        self._used = [(slot, leaf) for slot, leaf in enumerate(sweep.leaves) if slot in last_readers]

    def __call__(self, addresses: Sequence[int], stream: object) -> None:
        sweep = self._sweep
        arrays: dict[Expr, Any] = dict(
            zip(sweep.elements, map(self._array, sweep.elements, addresses), strict=True)
        )
        with np.errstate(all="ignore"):
            for piece in self._pieces():
                values = self._start.copy()
                for slot, leaf in self._used:
                    part = [
                        each if stride else _ALL
                        for each, stride in zip(piece, sweep.strides[leaf], strict=True)
                    ]
                    values[slot] = arrays[leaf][(..., *part)] if leaf in arrays else self._count(leaf, piece)
                for function, operands, result, spent in self._steps:
                    values[result] = function(*[values[each] for each in operands])
                    for slot in spent:
                        values[slot] = None

    def _array(self, element: Element, address: int) -> Array:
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
                total = total + along(axis, len(piece), np.arange(start, stop, dtype=total.dtype) * stride)
        return total

    def _pieces(self) -> Iterator[tuple[slice, ...]]:
        sweep = self._sweep
        kept, whole = sweep.shape[: sweep.kept], (_ALL,) * len(sweep.shape)
        rows = max(1, _PIECE // prod(sweep.shape[sweep.kept :]))
        dense = [each for each in sweep.elements if abs(sweep.strides[each][sweep.kept - 1]) == 1]
        # A gather does better to move each short row whole.
        few = 1 < kept[-1] <= _FEW and dense and not any(each.operands for each in dense)
        if few and not sweep.along and kept[-2] * kept[-1] > rows:
            steps = [*[1] * (len(kept) - 2), -(-rows // kept[-1]), 1]
        elif self._is_direct:
            steps = []
        else:
            rows = max(rows, 1 if sweep.along else _MIN_ROWS)
            axis = next(axis for axis in range(len(kept)) if prod(kept[axis + 1 :]) <= rows)
            steps = [*[1] * axis, rows // prod(kept[axis + 1 :])]
        for piece in product(*map(_cuts, kept, steps)):
            yield *piece, *whole[len(piece) :]

    @property
    def _is_direct(self) -> bool:
        """Whether no large temporary is made, even of the whole grid."""
        direct = len(self._steps) == 1 or (self._only_folds and len(self._sweep.writes) == 1)
        return direct and self._steps[-1].function is not gather

    def _call(self, node: Expr) -> Call:
        if isinstance(node, Element):
            return Call(gather, node.operands, True)
        if (formula := spelled_out(node, ("erf", "erfc"))) is not node:
            return Call(np.asarray, [formula])
        assert isinstance(node, Apply | Fold)
        return call_for(node, self._sweep)

    def _own_slot(self, node: Expr) -> list[int]:
        """A gather takes its array ahead of its index."""
        return [self._leaves[node]] if node in self._leaves else []

    def _slot(self, root: Expr) -> int:
        slots, pending, calls = self._slots, [root], {}
        while pending:
            node = pending.pop()
            if isinstance(node, Const | Number):
                slots[node] = self._step((node.dtype, node.value.tobytes()), None, [])
                self._start[slots[node]] = node.value
            elif node not in slots and node not in calls:
                calls[node] = self._call(node)
                pending += [node, *reversed(calls[node].operands)]
            elif node not in slots:
                function, operands, _ = calls[node]
                given = [*self._own_slot(node), *(slots[each] for each in operands)]
                is_narrow = isinstance(node, Fold) and not node.running
                self._only_folds &= is_narrow or min(given) >= len(self._leaves)
                key: Hashable = object()
                if isinstance(node, Apply) and operands is node.arguments:
                    key = node.op, node.dtype, *given
                slots[node] = self._step(key, function, given)
        return slots[root]

    def _step(self, key: Hashable, function: Callable[..., Any] | None, operands: list[int]) -> int:
        """The slot of a result, which is worked out only once however often it is asked for."""
        if key not in self._slots:
            self._slots[key] = len(self._start)
            self._start.append(None)
            if function:
                self._steps.append(_Step(function, operands, self._slots[key], []))
        return self._slots[key]

    def _writer(self, write: Write) -> tuple[Callable[..., object], list[int]]:
        """Where it can, the last operation writes straight into the target."""
        target, value, how = write
        to, alone = self._leaves[target], len(self._sweep.writes) == 1
        if target.index is not None:
            return partial(scatter, self._sweep, how), [self._slot(target.index), self._slot(value), to]
        if alone and value.operands and (call := self._call(value)).takes_out:
            return call.function, [*self._own_slot(value), *map(self._slot, call.operands), to]
        slot = self._slot(value)
        if not alone and (
            isinstance(value, Element) or (isinstance(value, Apply) and value.op is ops.REINTERPRET)
        ):
            slot = self._step(object(), np.copy, [slot])  # it may be a view of another write's target
        return np.copyto, [to, slot]
