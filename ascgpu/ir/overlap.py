"""A pass for compiled code, whose lanes write as they go: it keeps "all lanes read first" true."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from ..dtypes import int64, uint8
from .access import ONE, ZERO, Access, Load, Memory
from .arithmetic import all_of, any_of, const, maximum, minimum
from .builder import emit, store
from .control import branch
from .expr import Expr
from .rewrite import Substitution, transform
from .statements import Map, Program, Statement


def may_interfere(write: Access, read: Access, shape: Sequence[Expr]) -> Expr:
    """Whether one lane's write might touch what another lane reads, in one local memory."""
    (write_start, write_end), (read_start, read_end) = _hull(write, shape), _hull(read, shape)
    meet = (write.base == read.base) & (write_start < read_end) & (read_start < write_end)
    if write.index is not None or read.index is not None or write.dtype.size != read.dtype.size:
        return meet
    strides = (left == right for left, right in zip(write.strides, read.strides, strict=True))
    return meet & ~all_of(write.offset == read.offset, *strides)


def read_before_writing(program: Program) -> Program:
    """Where a `Map` could overwrite its own source, have it read a copy."""
    shadow = cache(lambda memory: replace(memory, name=f"{memory.name}_shadow", copies=1))

    def handle(statement: Statement) -> None:
        if not isinstance(statement, Map) or not statement.shape:
            emit(statement)
            return
        pairs = [(w, r) for w in statement.writes for r in statement.reads if w.memory is r.memory]
        written = {write.memory for write, _ in pairs}

        def redirect(access: Access) -> Expr:
            moved = access.memory in written
            return Load(replace(access, memory=shadow(access.memory), base=ZERO) if moved else access)

        def by_way_of_copies() -> None:
            for read in dict.fromkeys(read for _, read in pairs):
                _copy(read, statement.shape, shadow(read.memory))
            emit(Substitution(redirect).statement(statement))

        hazard = any_of(*(may_interfere(write, read, statement.shape) for write, read in pairs))
        branch(hazard, by_way_of_copies, lambda: emit(statement), rare=True)

    return program if program.independent else transform(program, handle)


def _hull(access: Access, shape: Sequence[Expr]) -> tuple[Expr, Expr]:
    if access.index is not None:
        return ZERO, const(access.memory.size, int64)
    before, after = access.reach(shape)
    return access.offset + before, access.offset + after


def _copy(access: Access, shape: Sequence[Expr], shadow: Memory) -> None:
    # Masked lanes can put the hull outside the memory.
    start, end = (minimum(maximum(edge, 0), shadow.size) for edge in _hull(access, shape))
    source = Access(access.memory, uint8, access.base, start, (ONE,))
    store([end - start], (replace(source, memory=shadow, base=ZERO), Load(source)))
