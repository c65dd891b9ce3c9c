"""Moving an expression's elements about, by changing only the offsets and strides of its leaves."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from ...ir.expr import Expr, substitute
from ...ir.sweep import Position, Shape, positions
from ...memory import arrays
from .tensor import Lanes

Move = Callable[[Shape], tuple[int, Sequence[int]]]
"""From a leaf's strides to what its offset gains, and its new strides."""


def dense_strides(shape: Sequence[int]) -> Shape:
    return tuple(
        [stride * (extent > 1) for stride, extent in zip(arrays.dense_strides(shape), shape, strict=True)]
    )


def moved(x: Lanes, shape: Shape, move: Move) -> Lanes:
    """`x` must hold no fold. An axis of extent 1 gets stride 0, so that it broadcasts."""

    def change(node: Expr) -> Expr:
        if not isinstance(node, Position):
            return node
        gain, strides = move(node.along(x.ndim))
        steps = tuple([stride * (extent > 1) for stride, extent in zip(strides, shape, strict=True)])
        return replace(node, offset=node.offset + gain, strides=steps)

    return Lanes(shape, substitute([x.value], change)[0])


def narrowed(x: Lanes, axis: int, span: range) -> Lanes:
    def move(strides: Shape) -> tuple[int, Shape]:
        return span.start * strides[axis], replaced(strides, axis, span.step * strides[axis])

    return moved(x, replaced(x.shape, axis, len(span)), move)


def replaced(values: Shape, axis: int, *new: int) -> Shape:
    return (*values[:axis], *new, *values[axis + 1 :])


def restrided(x: Lanes, shape: Shape) -> Lanes | None:
    """A reshape, if every leaf's strides allow one."""
    found = {
        old: _reshape(x.shape, old, shape) for old in {each.along(x.ndim) for each in positions([x.value])}
    }
    return None if None in found.values() else moved(x, shape, lambda old: (0, found[old] or ()))


def _reshape(shape: Shape, strides: Shape, wanted: Shape) -> Shape | None:
    """Cut the new axes, innermost first, from runs of evenly spaced elements."""
    old = [(extent, stride) for extent, stride in zip(shape, strides, strict=True) if extent > 1]
    run, step, new = 1, 0, []
    for extent in reversed(wanted):
        while run % extent:
            outer, stride = old.pop()
            if run == 1:
                step = stride
            elif stride != run * step:
                return None
            run *= outer
        new.append(step)
        run, step = run // extent, step * extent
    return tuple(reversed(new))
