"""A sweep: one fused pass over a grid of any rank, which is what operators compile to.

The grid's axes are *kept* or *folded*. A *row* is the points that agree on the kept axes. Rows are
independent, so a backend spreads them over the whole device. A value is *wide* if it differs within a row,
and *narrow* if it does not.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import inf, prod
from typing import Any, NamedTuple

from ..dtypes import DType
from . import ops
from .arithmetic import const
from .expr import Apply, Const, Expr, walk
from .ops import Op

Shape = tuple[int, ...]


@dataclass(eq=False)
class Number(Expr):
    """A constant that compiled code takes as an argument, so that a new value compiles nothing."""

    value: Any
    dtype: DType


@dataclass(eq=False)
class Position(Expr):
    """At point (i, j, ...), the integer `offset + i * strides[0] + j * strides[1] + ...`.

    Strides line up with the grid's last axes, as shapes do in broadcasting.
    """

    dtype: DType
    offset: int
    strides: Shape

    def along(self, rank: int) -> Shape:
        """A stride for each axis of a grid."""
        return ((0,) * rank + self.strides)[len(self.strides) :]


@dataclass(eq=False)
class Element(Position):
    """The element of a buffer at that position, plus `index * step` if there is an index."""

    buffer: Any
    index: Expr | None = None
    step: int = 0
    reach: int = 0
    """The index is from 0 to below this."""

    @property
    def operands(self) -> tuple[Expr, ...]:
        return () if self.index is None else (self.index,)

    def with_operands(self, operands: Sequence[Expr]) -> Expr:
        return replace(self, index=operands[0])


@dataclass(eq=False)
class Fold(Expr):
    """A value combined over its row, in any order; or if `running`, over the row so far, in order."""

    how: Op
    value: Expr
    dtype: DType
    running: bool
    origin: Any = None
    """Its maker's own record of it."""
    locates: Fold | None = None
    """A hint: this is the index at which that minimum or maximum, over the same axis, first occurs."""

    @property
    def operands(self) -> tuple[Expr, ...]:
        return (self.value,)

    def with_operands(self, operands: Sequence[Expr]) -> Expr:
        return replace(self, value=operands[0])


def identity(how: Op, dtype: DType) -> Expr:
    """What changes no value that it is combined with, not even the sign of a zero."""
    if how in (ops.ADD, ops.MULTIPLY):
        return const(-0.0 if how is ops.ADD else 1.0, dtype)
    limits = dtype.limits if dtype.is_integer else (-inf, inf)
    return const(limits[how in (ops.MINIMUM, ops.FLOAT_MINIMUM)], dtype)


class Write(NamedTuple):
    """Every point reads before it writes. An indexed target is written in the order of the row's points.

    Only on a device with atomics, and in a sweep with no folded axes: rows may clash if they add or take a
    maximum, and a point whose index is negative writes nothing.
    """

    target: Element
    value: Expr
    how: Op | None = None
    """How an indexed write combines with what is there."""


def is_fold(node: Expr) -> bool:
    return isinstance(node, Fold)


def positions(roots: Iterable[Expr]) -> list[Position]:
    return [node for node in walk(roots) if isinstance(node, Position)]


def densest_axis(shape: Shape, leaves: Iterable[Position]) -> int | None:
    """The axis along which the largest operand's elements lie closest together."""

    def axes(leaf: Position) -> list[tuple[int, int]]:
        steps = enumerate(leaf.along(len(shape)))
        return [(abs(stride), axis) for axis, stride in steps if stride and shape[axis] > 1]

    operands = (axes(leaf) for leaf in leaves if isinstance(leaf, Element))
    largest = max(operands, key=lambda each: prod(shape[axis] for _, axis in each), default=[])
    return min(largest, key=lambda each: (each[0], -each[1]))[1] if largest else None


def runs_along(shape: Shape, folded: Sequence[int], leaves: Sequence[Position], short: int) -> bool:
    """Whether lanes do better to lie along one row than across several. A `short` run is too short."""
    row = prod(shape[axis] for axis in folded)
    axis = densest_axis(shape, leaves)
    if not folded or prod(shape) == row:
        return bool(folded)
    if axis is None or axis not in folded or row <= short:
        return False
    strides = [leaf.along(len(shape)) for leaf in leaves]
    return shape[axis] > short or _collapse(shape, folded, strides)[-1][0] > short


def _collapse(shape: Shape, axes: Iterable[int], strides: list[Shape]) -> list[tuple[int, Shape]]:
    """Axes as extents and the leaves' strides, with neighbours merged where every leaf allows it."""
    merged: list[tuple[int, Shape]] = []
    for axis in axes:
        extent, steps = shape[axis], tuple([each[axis] for each in strides])
        if merged and merged[-1][1] == tuple([step * extent for step in steps]):
            extent *= merged.pop()[0]
        merged.append((extent, steps))
    return merged


class Sweep:
    """Writes over a grid, with as few axes as will do: two or more kept ones, then the folded ones."""

    def __init__(
        self, shape: Shape, folded: Sequence[int], writes: Sequence[Write], short: int = 0, few: int = 0
    ) -> None:
        """Lanes avoid a `short` folded run, and a kept axis of `few` elements, where they can."""
        self.writes = writes
        self.nodes = list(walk(self.roots))
        self.leaves = [node for node in self.nodes if isinstance(node, Position)]
        self.elements = [leaf for leaf in self.leaves if isinstance(leaf, Element)]
        self.numbers = [node for node in self.nodes if isinstance(node, Number)]
        self.scatters = any(each.target.index is not None for each in writes)
        self.serial = self.scatters or any(isinstance(node, Fold) and node.running for node in self.nodes)
        """Whether the order of a row's points matters."""
        folded = [axis for axis in folded if shape[axis] > 1]
        self.along = runs_along(shape, folded, self.leaves, short)
        """Whether lanes lie along the last folded axis; otherwise they lie along the last kept one."""
        strides = [leaf.along(len(shape)) for leaf in self.leaves]
        first = writes[0].target.along(len(shape))
        guides = [*sorted(strides, key=lambda each: each.count(0))[:1]] if folded else [first]

        def outermost_first(axes: Iterable[int]) -> list[int]:
            return sorted(axes, key=lambda axis: [-abs(each[axis]) or -inf for each in guides])

        others = (axis for axis in range(len(shape)) if shape[axis] > 1 and axis not in folded)
        kept = _collapse(shape, outermost_first(others), strides)
        kept[:0] = [(1, (0,) * len(strides))] * (2 - len(kept))
        if not (self.along or self.serial) and kept[-1][0] <= few and kept[-2][0] > short:
            kept[-2:] = kept[:-3:-1]  # a few strided passes beat a great many rows of a few lanes
        axes = kept + _collapse(shape, folded if self.serial else outermost_first(folded), strides)
        self.kept = len(kept)
        self.shape = tuple([extent for extent, _ in axes])
        self.strides = dict(zip(self.leaves, zip(*(steps for _, steps in axes), strict=True), strict=True))
        self.lane_axis = len(axes) - 1 if self.along else self.kept - 1

    @property
    def roots(self) -> list[Expr]:
        return [root for each in self.writes for root in (each.value, each.target)]

    def step(self, leaf: Position) -> int | None:
        """A leaf's stride from lane to lane, where that is one which compiled code is specialised to."""
        stride = self.strides[leaf][self.lane_axis]
        return 1 if self.shape[self.lane_axis] == 1 else stride if 0 <= stride <= 2 else None

    def is_wide(self, leaf: Position) -> bool:
        return any(self.strides[leaf][self.kept :])

    @cached_property
    def form(self) -> Hashable:
        """All that compiled code depends on: no extent, address or number."""
        number = {node: index for index, node in enumerate(self.nodes)}.__getitem__
        nodes = tuple([(self._detail(node), node.dtype, *map(number, node.operands)) for node in self.nodes])
        writes = tuple([(number(each.target), number(each.value), each.how) for each in self.writes])
        return self.kept, len(self.shape), self.along, nodes, writes

    def _detail(self, node: Expr) -> Hashable:
        if isinstance(node, Apply):
            return node.op
        if isinstance(node, Position):
            return isinstance(node, Element), self.step(node), self.is_wide(node)
        if isinstance(node, Fold):
            return node.how, node.running
        return node.value.tobytes() if isinstance(node, Const) else None

    def describe(self) -> str:
        names = {node: f"v{index}" for index, node in enumerate(self.nodes)}
        lines = [f"sweep over {self.shape[: self.kept]}, folding {self.shape[self.kept :]}:"]
        for node, name in names.items():
            parts = [names[each] for each in node.operands]
            if isinstance(node, Position):
                parts.append(f"strides={self.strides[node]}")
            elif isinstance(node, Const | Number):
                parts.append(str(node.value))
            kind = node.op.name if isinstance(node, Apply) else type(node).__name__.lower()
            if isinstance(node, Fold):
                kind = f"{'running' if node.running else kind}_{node.how.name}"
            lines.append(f"  {name} = {kind}.{node.dtype}({', '.join(parts)})")
        lines += [
            f"  {how.name if how else 'write'} {names[to]} <- {names[value]}"
            for to, value, how in self.writes
        ]
        return "\n".join([*lines, ""])
