"""Running a `Map`, a `Reduce` or a `Product` for a group of cores."""

from __future__ import annotations

import threading
from collections.abc import Callable
from math import prod

import numpy as np

from ...ir.expr import Apply, Input, Var, known
from ...ir.statements import GROUP, Map, Product, Reduce
from .groups import Group, agreed, uniform
from .script import Script, formula
from .storage import Here, Lanes, Memories, copy

Action = Callable[[Group, Memories], None]
_REDUCTIONS: dict[str, np.ufunc] = {"any": np.logical_or, "minimum": np.minimum, "maximum": np.maximum}
_ATOMIC = threading.Lock()
_PIECE = 1 << 15
"""Lanes whose intermediate results still fit in cache."""


def _shaper(statement: Map | Reduce) -> Callable[[Group], tuple[int, ...] | None]:
    """Gives None where there are no lanes. If the cores disagree, it says so before anything is written."""
    accesses = (*statement.reads, *statement.writes)
    shared = [each.base for each in accesses if each.memory.is_global] + [
        s for each in accesses for s in each.strides
    ]
    shared = [each for each in shared if known(each) is None]
    fixed = tuple(map(known, statement.shape))
    if not shared and None not in fixed and min(fixed, default=1) > 0:
        return lambda group: fixed
    scalars = formula(*statement.shape, *shared)

    def shape_for(group: Group) -> tuple[int, ...] | None:
        shape = tuple(map(agreed, scalars(group.values, None)))[: len(statement.shape)]
        return shape if min(shape, default=1) > 0 else None

    return shape_for


def mapper(statement: Map) -> Action:
    script, shape_for, stores = Script(statement), _shaper(statement), statement.stores
    value, is_plain = stores[0].value, stores[0].access.index is None and stores[0].access.mask is None
    is_worked_out = value.varying and value not in set(script.patterns)
    if len(stores) == 1 and is_plain and is_worked_out and isinstance(value, Apply) and value.op.ufunc:
        arguments = script.values(value.arguments)
        script.add(
            f"{script.lanes(stores[0].access)}.write_result({script.refer(value.op.ufunc)}, {arguments})"
        )
    else:
        results = [script.define(script.value(each.value) + ".copy()" * (len(stores) > 1)) for each in stores]
        for each, result in zip(stores, results, strict=True):
            script.add(f"{script.lanes(each.access)}.write({result}, {script.index_and_mask(each.access)})")
    function = script.finish("None")
    nodes = statement.nodes
    names = [node for node in nodes if isinstance(node, Var | Input)]
    has_intermediates = sum(node.varying and isinstance(node, Apply) for node in nodes) > 1

    def act(group: Group, memories: Memories) -> None:
        if (shape := shape_for(group)) is None:
            return
        pieces, step = [group], max(1, _PIECE // prod(shape))
        if has_intermediates and step < len(group.cores):
            group = Group(group.cores, {name: group.values[name] for name in names})
            pieces = [group.select(slice(first, first + step)) for first in range(0, len(group.cores), step)]
        for piece in pieces:
            function(piece.values, Here(memories, piece.cores, shape))

    def act_in_turn(group: Group, memories: Memories) -> None:
        with _ATOMIC:
            for core in range(len(group.cores)):
                act(group.select(slice(core, core + 1)), memories)

    return act_in_turn if statement.atomic else act


def reducer(statement: Reduce) -> Action:
    script, shape_for = Script(statement), _shaper(statement)
    function, combine = script.finish(script.value(statement.value)), _REDUCTIONS[statement.how].reduce

    def act(group: Group, memories: Memories) -> None:
        result = statement.target.dtype.storage.type(statement.identity)
        if (shape := shape_for(group)) is not None:
            lanes = function(group.values, Here(memories, group.cores, shape))
            # A lane that stands for many would change none of the three reductions.
            result = uniform(combine(lanes.reshape(len(lanes), -1), 1)) if lanes.ndim else lanes
        group.values[statement.target] = result

    return act


def multiplier(statement: Product) -> Action:
    scalars = formula(*statement.shape, *statement.pitches, statement.adds)
    places = [formula(each.base, each.offset) for each in statement.matrices]

    def act(group: Group, memories: Memories) -> None:
        rows, groups, _, depth, *pitches, group_pitch, adds = map(agreed, scalars(group.values, None))
        if min(rows, groups) <= 0:
            return

        def matrix(which: int, shape: tuple[int, ...], *between: int) -> Lanes:
            start, strides = places[which](group.values, None), np.array([pitches[which], *between, 1])
            return Here(memories, group.cores, shape).lanes(statement.matrices[which], *start, *strides)

        target = matrix(0, (rows, groups, GROUP), group_pitch)
        left, right = (
            matrix(1, (rows, max(depth, 0))).read(),
            matrix(2, (max(depth, 0), groups * GROUP)).read(),
        )
        if statement.target.dtype.kind == "float":
            result = left @ right
        else:  # BLAS has no integers, and float64 holds these sums exactly
            result = (left.astype(np.float64) @ right.astype(np.float64)).astype(np.int64).astype(np.int32)
        result = result.reshape(-1, *target.shape)
        if adds:
            alike = np.empty_like(held := target.read())  # in which the sum is not one of rows of 16
            copy(alike, result)
            target.write_result(np.add, (held, alike))
        else:
            target.write(result)

    return act
