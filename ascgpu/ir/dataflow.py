"""Where a program's values go."""

from __future__ import annotations

from collections import defaultdict

from .access import GLOBAL, Load
from .expr import Expr, Input, walk
from .statements import Assign, Assigning, Block, Break, If, Program, Report, Statement, descend


def written_bases(body: list[Statement]) -> set[Input]:
    """The parameters that can end up as the base of a store to global memory."""
    assigned: defaultdict[Expr, list[Expr]] = defaultdict(list)
    for statement in descend(body):
        if isinstance(statement, Assign):
            assigned[statement.target].append(statement.value)
    pending = [each.base for statement in descend(body) for each in statement.writes if each.memory is GLOBAL]
    found: set[Input] = set()
    while pending:
        for node in walk([pending.pop()]):
            pending.extend(assigned.pop(node, ()))
            if isinstance(node, Input):
                found.add(node)
    return found


def depends_on_memory(program: Program, guard: Input) -> bool:
    """Whether what global memory holds can change if the code under a guard runs, or what it works out."""
    loaded: set[object] = {each for each in program.memories if each.is_global}
    """Memories, variables, the labels of blocks that are left at their say, and at last the guard."""

    def visit(body: list[Statement], steered: bool, guarded: bool) -> None:
        for statement in body:
            used = (each.access.memory if isinstance(each, Load) else each for each in statement.nodes)
            here = steered or not loaded.isdisjoint(used)
            here |= isinstance(statement, Block) and statement.label in loaded
            inside = guarded or (isinstance(statement, If) and statement.condition is guard)
            if here and inside and not isinstance(statement, Report):
                loaded.add(guard)
            elif here and isinstance(statement, Break | Assigning):
                loaded.add(statement.label if isinstance(statement, Break) else statement.target)
            loaded.update(each.memory for each in statement.writes if here)
            for nested in statement.bodies.values():
                visit(nested, here, inside)

    before = -1
    while before != len(loaded) and guard not in loaded:
        before = len(loaded)
        visit(program.body, False, False)
    return guard in loaded
