"""A pass for compiled code, whose lanes write as they go: it keeps "all lanes read first" true."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from .access import ZERO, Access, Load
from .arithmetic import all_of, any_of
from .builder import emit
from .control import branch
from .expr import Expr
from .rewrite import transform
from .statements import Map, Program, Statement, Store


def may_interfere(write: Access, read: Access, shape: Sequence[Expr]) -> Expr:
    """Whether one lane's write might touch what another lane reads, in one local memory."""
    meet = write.base == read.base
    if write.index is not None or read.index is not None:
        return meet
    (write_before, write_after), (read_before, read_after) = write.reach(shape), read.reach(shape)
    meet &= write.offset + write_before < read.offset + read_after
    meet &= read.offset + read_before < write.offset + write_after
    if write.dtype.size != read.dtype.size:
        return meet
    strides = (left == right for left, right in zip(write.strides, read.strides, strict=True))
    return meet & ~all_of(write.offset == read.offset, *strides)


def read_before_writing(program: Program) -> Program:
    """Where a `Map` could overwrite its own source, have its results wait in a shadow of their memory."""
    shadow = cache(lambda memory: replace(memory, name=f"{memory.name}_shadow", copies=1))

    def handle(statement: Statement) -> None:
        if not isinstance(statement, Map) or not statement.shape or statement.atomic:
            emit(statement)
            return
        shape, stores = statement.shape, statement.stores

        def by_way_of_shadows() -> None:
            waiting = [
                (each, replace(each.access, memory=shadow(each.access.memory), base=ZERO)) for each in stores
            ]
            emit(Map(shape, tuple(Store(place, each.value) for each, place in waiting)))
            emit(Map(shape, tuple(Store(each.access, Load(place)) for each, place in waiting)))

        pairs = [(w, r) for w in statement.writes for r in statement.reads if w.memory is r.memory]
        hazard = any_of(*(may_interfere(write, read, shape) for write, read in pairs))
        branch(hazard, by_way_of_shadows, lambda: emit(statement), rare=True)

    return transform(program, handle)
