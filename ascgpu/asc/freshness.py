"""Each block finds its local memory full of 0xFF."""

from __future__ import annotations

from collections.abc import Iterable

from ..dtypes import int32, uint8
from ..ir.access import ONE, ZERO, Access, Memory
from ..ir.arithmetic import all_ones, cast, const, maximum, minimum
from ..ir.builder import Cell, current, emit, instruction, store
from ..ir.expr import SLOT, Expr, Value
from ..ir.rewrite import transform
from ..ir.statements import Map, Program, Statement


def refresh(memories: Iterable[Memory], copy: Expr) -> None:
    _fill({memory: memory.size for memory in memories}, copy)


def _fill(lengths: dict[Memory, Value], copy: Expr) -> None:
    with instruction("fresh local memory", None):
        for memory, length in lengths.items():
            store([length], (Access(memory, uint8, copy, strides=(ONE,)), all_ones(uint8)))


class HighWater:
    """How far the blocks of a slot have written, so that a small block does not pay for a whole memory.

    The slot must have one core. With `strays`, a store may run on out of bounds, where its reach can wrap.
    """

    def __init__(self, memories: Iterable[Memory], *, strays: bool) -> None:
        self._strays = strays
        self._marks = {memory: Cell("written", int32) for memory in memories}
        for memory, mark in self._marks.items():
            mark.set(const(memory.size, int32))

    def run_block(self, body: list[Statement]) -> None:
        _fill({memory: mark.get() for memory, mark in self._marks.items()}, ZERO)
        for mark in self._marks.values():
            mark.set(const(0, int32))
        current().body.extend(transform(Program("", (), body, SLOT), self._follow).body)

    def _follow(self, statement: Statement) -> None:
        emit(statement)
        for access in statement.writes:
            if mark := self._marks.get(access.memory):
                end = const(access.memory.size, int32)
                if isinstance(statement, Map) and access.index is None and not self._strays:
                    reached = access.offset + access.reach(statement.shape)[1]
                    end = maximum(mark.get(), cast(minimum(maximum(reached, 0), access.memory.size), int32))
                mark.set(end)
