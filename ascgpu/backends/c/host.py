"""Lanes as loops that the host's compiler vectorises."""

from __future__ import annotations

from ...chips import VECTOR
from ...ir.access import Load
from ...ir.expr import known
from ...ir.statements import Map, Reduce
from .lanes import NAME, Dialect, LaneFunction
from .product import in_vector_registers
from .syntax import braces

_REDUCTIONS = {"any": "|", "minimum": "min", "maximum": "max"}


def _define(function: LaneFunction) -> list[str]:
    statement = function.statement
    # A register's worth of lanes costs less than a call. Anything more compiles faster as a function.
    small = (function.size or VECTOR + 1) <= VECTOR and all(each.mask is None for each in function.accesses)
    loops = list(zip(function.lanes, function.extents, strict=True))
    if not small and isinstance(statement, Map) and _copies_rows(statement):
        *loops, (lane, extent) = loops
        (source,), (target,) = statement.reads, statement.writes
        ends = f"&{function.element(target)}, &{function.element(source)}"
        body = [
            f"const i32 {lane} = 0;",
            f"if ({extent} > 0) __builtin_memmove({ends}, {extent} * {source.dtype.size}LL);",
        ]
        pragma = []
    else:
        body, pragma = function.lane(), _vectorise(statement)
    for lane, extent in reversed(loops):
        body, pragma = [*pragma, *braces(f"for (i32 {lane} = 0; {lane} < {extent}; {lane}++)", body)], []
    if isinstance(statement, Reduce):
        body = [*function.declare_result(), *body, "return result;"]
    return braces(
        f"{'INLINE' if small else 'OUTLINE'} {function.result} {NAME}({', '.join(function.parameters())})",
        body,
    )


def _copies_rows(statement: Map) -> bool:
    if len(statement.stores) > 1 or not statement.shape or not isinstance(statement.stores[0].value, Load):
        return False
    short = (known(statement.shape[-1]) or VECTOR + 1) <= VECTOR
    sides = (*statement.reads, *statement.writes)
    return not short and all(each.mask is None and known(each.strides[-1]) == 1 for each in sides)


def _vectorise(statement: Map | Reduce) -> list[str]:
    if isinstance(statement, Reduce):
        return [f"#pragma omp simd reduction({_REDUCTIONS[statement.how]}:result)"]
    return ["#pragma omp simd"] if all(each.index is None for each in statement.writes) else []


C = Dialect("c", _define, in_vector_registers)
