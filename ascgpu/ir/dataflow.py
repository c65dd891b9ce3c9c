"""Which of a program's parameters it may write through."""

from __future__ import annotations

from collections import defaultdict

from .access import GLOBAL
from .expr import Expr, Input, walk
from .statements import Assign, Program


def written_bases(program: Program) -> set[Input]:
    """The parameters that can end up as the base of a store to global memory."""
    assigned: defaultdict[Expr, list[Expr]] = defaultdict(list)
    for statement in program.statements:
        if isinstance(statement, Assign):
            assigned[statement.target].append(statement.value)
    pending = [
        each.base for statement in program.statements for each in statement.writes if each.memory is GLOBAL
    ]
    found: set[Input] = set()
    while pending:
        for node in walk([pending.pop()]):
            pending.extend(assigned.pop(node, ()))
            if isinstance(node, Input):
                found.add(node)
    return found
