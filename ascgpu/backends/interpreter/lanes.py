"""Running a `Map` or a `Reduce` for a group of cores."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from ...ir.expr import Apply
from ...ir.statements import Map, Reduce
from .groups import Group, agreed, uniform
from .script import Script, formula
from .storage import Here, Memories

Action = Callable[[Group, Memories], None]
_REDUCTIONS: dict[str, Callable[..., Any]] = {"any": np.any, "minimum": np.min, "maximum": np.max}


def _placer(statement: Map | Reduce) -> Callable[[Group, Memories], Here | None]:
    extents = formula(*statement.shape)

    def place(group: Group, memories: Memories) -> Here | None:
        shape = tuple(map(agreed, extents(group.values, None)))
        return Here(memories, group.cores, shape) if min(shape, default=1) > 0 else None

    return place


def mapper(statement: Map) -> Action:
    script, place, stores = Script(len(statement.shape)), _placer(statement), statement.stores
    value = stores[0].value
    if len(stores) == 1 and isinstance(value, Apply) and value.op.ufunc and value.varying:
        arguments = script.values(value.arguments)
        script.add(f"{script.lanes(stores[0].access)}.write_result({script.refer(value.op.ufunc)}, {arguments})")
    else:
        # Everything that can find the cores disagreeing comes before the first write.
        results = [script.define(script.value(each.value) + ".copy()" * (len(stores) > 1)) for each in stores]
        targets = [script.define(script.lanes(each.access)) for each in stores]
        for target, result in zip(targets, results, strict=True):
            script.add(f"{target}.write({result})")
    function = script.finish("None")

    def act(group: Group, memories: Memories) -> None:
        if here := place(group, memories):
            function(group.values, here)

    return act


def reducer(statement: Reduce) -> Action:
    script, place = Script(len(statement.shape)), _placer(statement)
    function = script.finish(script.value(statement.value))

    def act(group: Group, memories: Memories) -> None:
        result = statement.target.dtype.storage.type(statement.identity)
        if here := place(group, memories):
            lanes = np.broadcast_to(function(group.values, here), (len(group.cores), *here.shape))
            result = uniform(_REDUCTIONS[statement.how](lanes.reshape(len(lanes), -1), axis=1))
        group.values[statement.target] = result

    return act
