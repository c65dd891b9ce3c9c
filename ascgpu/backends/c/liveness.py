"""Which variables a core still needs when it resumes."""

from __future__ import annotations

from functools import cache

from ...ir import statements as ir
from ...ir.expr import Expr, Var

_Live = frozenset[Expr]


def live_across_waits(program: ir.Program) -> list[Var]:
    needed: set[Expr] = {program.rank}  # reports and loops use it without saying so
    at_breaks: dict[ir.Label, _Live] = {}

    @cache
    def uses(statement: ir.Statement) -> _Live:
        return frozenset(node for node in statement.nodes if isinstance(node, Var))

    def before(body: list[ir.Statement], live: _Live) -> _Live:
        for statement in reversed(body):
            match statement:
                case ir.If(_, then, otherwise):
                    live = before(then, live) | before(otherwise, live)
                case ir.Loop(inner):  # what a turn needs first is all that the turn before must leave it
                    live = before(inner, before(inner, frozenset()))
                case ir.Region(inner):
                    if isinstance(statement, ir.Block):
                        at_breaks[statement.label] = live
                    live = before(inner, live)
                case ir.Break(label):
                    live = at_breaks[label]
                case ir.Suspend():
                    needed.update(live)
                case _ if isinstance(statement, ir.Assigning):
                    live -= {statement.target}
            live |= uses(statement)
        return live

    before(program.body, frozenset())
    return [each for each in program.variables if each in needed]
