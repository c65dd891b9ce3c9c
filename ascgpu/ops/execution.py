"""Running an element-wise task on views, on whichever backend."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod

from ..backends.compiled import Compiled
from ..backends.dump import dump_is_asked
from ..backends.interface import Backend
from . import eager, fused
from .task import Recipe, Task
from .views import View, collapse, dense_strides


def execute(task: Task, inputs: Sequence[View], output: View, backend: Backend, stream: object) -> None:
    """The result is as if every input were read before the output is written."""
    if 0 in task.shape:
        return
    copies, sources = [], []
    for view in inputs:
        if view.overlaps(output) and not _coincide(view.broadcast_to(task.shape), output):
            copies.append(backend.driver.allocate(prod(view.shape) * view.dtype.size))
            view = _copy(view, copies[-1].address, backend, stream)
        sources.append(view.broadcast_to(task.shape))
    results = output.parts()
    views = collapse([*results, *(part for view in sources for part in view.parts())])
    if not isinstance(backend, Compiled):
        eager.run(task, views[len(results) :], views[: len(results)])
        if dump_is_asked():
            fused.dump(task, views[len(results) :], views[: len(results)])
        return
    fused.run(task, views[len(results) :], views[: len(results)], backend, stream)
    if copies:
        backend.driver.synchronize(stream)


def _coincide(source: View, output: View) -> bool:
    """Whether each element is read only by the lane that overwrites it."""
    alike = source.strides == output.broadcast_to(output.shape).strides
    return alike and source.address == output.address and source.dtype.size == output.dtype.size


def _same(x: object) -> object:
    return x


def _copy(view: View, address: int, backend: Backend, stream: object) -> View:
    copy = View(address, view.dtype, view.shape, dense_strides(view.shape, view.dtype.size))
    recipe = Recipe("Copy", _same, (view.dtype,), view.dtype, view.dtype, ())
    execute(Task(recipe, view.shape, ()), [view], copy, backend, stream)
    return copy
