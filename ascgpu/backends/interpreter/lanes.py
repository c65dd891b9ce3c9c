"""Evaluating expressions and stores for a group of cores.

A value is a NumPy scalar where the cores agree on it, and else an array with one row for each core.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...ir import ops
from ...ir.access import GLOBAL, Access, Load
from ...ir.expr import Apply, Const, Expr, Lane, walk
from ...ir.statements import Map, Reduce
from .storage import Lanes, Memories

Values = dict[Expr, Any]


@dataclass(eq=False)
class Group:
    """Cores that are at the same step."""

    cores: NDArray[np.int64]
    values: Values

    def select(self, which: Any) -> Group:
        values = {name: each[which] if each.ndim else each for name, each in self.values.items()}
        return Group(self.cores[which], values)

    def merge(self, other: Group) -> Group:
        """A variable that only one side has is never read again, so it is dropped."""
        cores = np.concatenate([self.cores, other.cores])
        order = cores.argsort()
        values = {}
        for name, mine in self.values.items():
            theirs = other.values.get(name)
            if theirs is None:
                continue
            if mine.ndim == theirs.ndim == 0 and (mine is theirs or mine.tobytes() == theirs.tobytes()):
                values[name] = mine
            else:
                values[name] = np.concatenate([self.spread(mine), other.spread(theirs)])[order]
        return Group(cores[order], values)

    def spread(self, value: Any) -> NDArray[Any]:
        """A value with one element for each core."""
        return np.asarray(value) if value.ndim else np.full(len(self.cores), value)


def uniform(value: Any) -> Any:
    """A value as a scalar, if the cores agree on it."""
    if value.ndim == 0:
        return value
    first = value.flat[0]
    return first if value.tobytes() == first.tobytes() * value.size else value.ravel()


class Diverges(Exception):
    """The cores disagree on a shape, a stride or a base, so they must run the statement in parts."""

    def __init__(self, value: NDArray[Any]) -> None:
        self.parts = [value == each for each in np.unique(value)]


class Formula:
    """Some expressions, put in an order in which to work them out."""

    def __init__(self, roots: Iterable[Expr], shape: Sequence[Expr] = ()) -> None:
        nodes = list(walk(roots))
        self._constants = {node: node.value for node in nodes if isinstance(node, Const)}
        self._names = [node for node in nodes if not (node.operands or isinstance(node, Const | Lane))]
        self._steps = [(node, _step(node)) for node in nodes if node.operands or isinstance(node, Lane)]
        self._shape = shape

    def evaluate(self, group: Group, memories: Memories, shape: tuple[int, ...] = ()) -> Frame:
        frame = Frame(group, memories, shape, self._constants.copy())
        values = frame.values
        for name in self._names:
            value = group.values[name]
            values[name] = value.reshape(-1, *[1] * len(shape)) if shape and value.ndim else value
        for node, step in self._steps:
            values[node] = step(frame)
        return frame


@dataclass(slots=True)
class Frame:
    group: Group
    memories: Memories
    shape: tuple[int, ...]
    values: Values

    def agreed(self, node: Expr) -> int:
        value = uniform(self.values[node])
        if value.ndim:
            raise Diverges(value)
        return int(value)

    def lanes(self, access: Access) -> Lanes:
        base = self.agreed(access.base) if access.memory is GLOBAL else self.values[access.base]
        cores = self.group.cores.reshape(-1, *[1] * len(self.shape))
        buffer, start = self.memories.locate(access.memory, base, cores)
        starts = start + self.values[access.offset]
        if not starts.ndim:
            starts = np.full(cores.shape, starts)
        strides = tuple(self.agreed(stride) * access.dtype.size for stride in access.strides)
        index, mask = (None if part is None else self.values[part] for part in (access.index, access.mask))
        return Lanes(buffer, access.dtype.storage, starts, self.shape, strides, index, mask)


def _step(node: Expr) -> Callable[[Frame], Any]:
    if isinstance(node, Load):
        return lambda frame: frame.lanes(node.access).read()
    if isinstance(node, Lane):
        return lambda frame: np.indices((1, *frame.shape), np.int32, sparse=True)[1 + node.axis]
    assert isinstance(node, Apply)
    function, arguments = node.op.function, node.arguments
    if node.op in ops.CHANGE_TYPE:
        function = partial(function, source=arguments[0].dtype, target=node.dtype)
    if len(arguments) == 2:
        left, right = arguments
        return lambda frame: function(frame.values[left], frame.values[right])
    return lambda frame: function(*[frame.values[argument] for argument in arguments])


class _OverLanes:
    def __init__(self, shape: Sequence[Expr], roots: Iterable[Expr]) -> None:
        self._extents, self._shape = Formula(shape), shape
        self._formula = Formula(roots)

    def _evaluate(self, group: Group, memories: Memories) -> Frame | None:
        """None if there are no lanes."""
        shape = tuple(map(self._extents.evaluate(group, memories).agreed, self._shape))
        return self._formula.evaluate(group, memories, shape) if all(each > 0 for each in shape) else None


class Mapper(_OverLanes):
    def __init__(self, statement: Map) -> None:
        self._stores = statement.stores
        value = self._stores[0].value
        # The last operation can write straight to its target, which saves a pass over memory.
        direct = len(self._stores) == 1 and isinstance(value, Apply) and value.op.ufunc and value.varying
        self._last = value if direct and isinstance(value, Apply) else None
        values = self._last.arguments if self._last is not None else [store.value for store in self._stores]
        super().__init__(statement.shape, [*values, *(part for each in statement.writes for part in each.operands)])

    def __call__(self, group: Group, memories: Memories) -> None:
        frame = self._evaluate(group, memories)
        if frame is None:
            return
        targets = [frame.lanes(store.access) for store in self._stores]
        if self._last is not None and self._last.op.ufunc:
            view = targets[0].view()
            result = self._last.op.ufunc(*[frame.values[each] for each in self._last.arguments], out=view)
            if view is None:
                targets[0].write(result)
        elif len(targets) == 1:
            targets[0].write(frame.values[self._stores[0].value])
        else:
            results = [frame.values[store.value].copy() for store in self._stores]
            for target, result in zip(targets, results, strict=True):
                target.write(result)


class Reducer(_OverLanes):
    def __init__(self, statement: Reduce) -> None:
        super().__init__(statement.shape, [statement.value])
        self._statement = statement
        self._function: Callable[..., Any] = {"any": np.any, "minimum": np.min, "maximum": np.max}[statement.how]

    def __call__(self, group: Group, memories: Memories) -> None:
        statement = self._statement
        frame = self._evaluate(group, memories)
        if frame is None:
            result = statement.target.dtype.storage.type(statement.identity)
        else:
            lanes = np.broadcast_to(frame.values[statement.value], (len(group.cores), *frame.shape))
            result = uniform(self._function(lanes.reshape(len(lanes), -1), axis=1))
        group.values[statement.target] = result
