"""The `dead-write` warning: a copy into local memory whose bytes an earlier copy brought in for nothing."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from ...check.findings import bytes_of
from ...check.footprints import is_regular
from ...check.require import require
from ...dtypes import uint8, unsigned
from ...ir.access import ONE, ZERO, Access, Load, Memory, has_lanes
from ...ir.arithmetic import all_ones, const, maximum, minimum, where
from ...ir.builder import current, emit, let, reduce, store
from ...ir.expr import SLOT, Expr
from ...ir.rewrite import transform
from ...ir.statements import Note, Program, Statement, shape_of
from ..core import Core
from .base import Instrument

_LOADING_PIPES = ("MTE1", "MTE2")


class DeadWrites(Instrument):
    """Each local memory has a twin, whose bits are set from a copy into a byte until the next use of it."""

    def on_side(self, body: list[Statement], core: Core) -> list[Statement]:
        used, start = Program("", (), body, SLOT).memories, Note("start")
        unread = {each: replace(each) for each in core.memories.values() if each in used}

        def forget(memory: Memory, base: Expr, low: Expr, high: Expr) -> None:
            low, high = let(maximum(low, 0)), minimum(high, memory.size)
            store(
                [maximum(high - low, 0)], (Access(unread[memory], uint8, base, low, (ONE,)), const(0, uint8))
            )

        def use(access: Access, shape: tuple[Expr, ...]) -> None:
            before, after = access.reach(shape)
            hull = (access.offset + before, where(has_lanes(shape), access.offset + after, 0))
            forget(
                access.memory,
                access.base,
                *(hull if access.index is None else (ZERO, ONE * access.memory.size)),
            )

        def load(access: Access, shape: tuple[Expr, ...]) -> None:
            twin = replace(access, memory=unread[access.memory], dtype=unsigned(access.dtype.size))
            some_used, (before, after) = reduce("any", shape, Load(twin) == 0), access.reach(shape)
            explain = partial(_explain, access.memory)
            require(
                some_used | ~has_lanes(shape),
                "dead-write",
                explain,
                access.offset + before,
                access.offset + after,
            )
            store(shape, (twin, all_ones(twin.dtype)))

        def handle(statement: Statement) -> None:
            emit(statement)
            for memory in unread if statement is start else ():
                forget(memory, core.sub_block if memory.copies > 1 else ZERO, ZERO, ONE * memory.size)
            copies = current().pipe in _LOADING_PIPES and bool(statement.reads)
            for access in (each for each in (*statement.reads, *statement.writes) if each.memory in unread):
                loads = copies and access in statement.writes and is_regular(access)
                (load if loads else use)(access, shape_of(statement))

        return transform(Program("", (), [start, *body], SLOT), handle).body


def _explain(memory: Memory, low: int, high: int) -> str:
    return (
        f"This overwrites {bytes_of(low, high, memory, 0, ())}, which were copied in and never read. "
        "Check the index of the buffer."
    )
