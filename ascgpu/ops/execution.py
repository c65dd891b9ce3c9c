"""Running an element-wise task on views, on whichever backend."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from math import prod
from typing import Any, NamedTuple

from ..backends.compiled import Compiled
from ..backends.dump import dump_is_asked
from ..backends.interface import Backend
from ..dtypes import DType
from . import eager, fused
from .task import Recipe, Task
from .views import View, collapse, dense_strides

_Layout = tuple[DType, tuple[int, ...], tuple[int, ...]]
"""A view without its address."""


class _Plan(NamedTuple):
    """All that does not depend on addresses or scalars, so that a repeated call works none of it out."""

    run: Callable[[list[int], Sequence[Any], object], None]
    """It takes the address of each part, the scalars and the stream."""
    parts: list[tuple[int, int]]
    """For each real part of each view: which view, and how far past its address."""
    clashes: list[range]
    """For each input, the distances from the output's address at which the two overlap."""
    coincide: list[bool]
    """For each input, whether at the output's address each element is read by the lane that overwrites it."""


def execute(task: Task, inputs: Sequence[View], output: View, backend: Backend, stream: object) -> None:
    """The result is as if every input were read before the output is written."""
    if 0 in task.shape:
        return
    views = [*inputs, output]
    plan = _plan(task.recipe, tuple([view[1:] for view in views]), backend)
    for index, view in enumerate(inputs):
        distance = view.address - output.address
        if distance in plan.clashes[index] and not (distance == 0 and plan.coincide[index]):
            spare = backend.driver.allocate(prod(view.shape) * view.dtype.size)
            views[index] = _copy(view, spare.address, backend, stream)
            execute(task, views[:-1], output, backend, stream)
            backend.driver.synchronize(stream)  # before the spare memory goes
            return
    plan.run([views[index].address + offset for index, offset in plan.parts], task.scalars, stream)


@lru_cache(1024)
def _plan(recipe: Recipe, layouts: tuple[_Layout, ...], backend: Backend) -> _Plan:
    *inputs, output = views = [View(0, *layout) for layout in layouts]
    stretched = [view.broadcast_to(output.shape) for view in views]
    parts = [(index, part) for index, view in enumerate(stretched) for part in view.parts()]
    collapsed = collapse([part for _, part in parts])
    if isinstance(backend, Compiled):
        run: Callable[..., None] = fused.prepare(recipe, collapsed, backend)
    else:
        run = partial(eager.run, recipe, collapsed)
        if dump_is_asked():
            fused.dump(recipe, collapsed)
    low, high = output.span
    return _Plan(
        run,
        [(index, part.address) for index, part in parts],
        [range(low - view.span[1] + 1, high - view.span[0]) for view in inputs],
        [(view.strides, view.dtype.size) == (stretched[-1].strides, output.dtype.size) for view in stretched],
    )


def _same(x: object) -> object:
    return x


def _copy(view: View, address: int, backend: Backend, stream: object) -> View:
    copy = View(address, view.dtype, view.shape, dense_strides(view.shape, view.dtype.size))
    recipe = Recipe("Copy", _same, (view.dtype,), view.dtype, view.dtype, ())
    execute(Task(recipe, view.shape, ()), [view], copy, backend, stream)
    return copy
