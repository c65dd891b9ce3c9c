"""What passes are made of: rebuilding a program statement by statement, and swapping accesses."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from .access import Access, Load
from .builder import Builder, current
from .expr import Apply, Expr, walk
from .statements import Assign, Instruction, Map, Program, Reduce, Statement, Store


def rebuilt(body: list[Statement], handle: Callable[[Statement], None]) -> list[Statement]:
    """What `handle` emits for each statement."""
    builder = current()
    with builder.nested() as statements:
        for statement in body:
            builder.size = 0  # the limit is on what the user unrolls, not on what passes add
            handle(statement)
    return statements


def transform(program: Program, handle: Callable[[Statement], None]) -> Program:
    """Replace each statement that has no body by what `handle` emits for it."""
    builder = Builder()

    def visit(statement: Statement) -> None:
        outer = builder.location, builder.pipe
        if isinstance(statement, Instruction):
            builder.location, builder.pipe = statement.location, statement.pipe
        if statement.bodies:
            builder.body.append(statement.with_bodies(lambda body: rebuilt(body, visit)))
        else:
            handle(statement)
        builder.location, builder.pipe = outer

    with builder.active():
        return replace(program, body=rebuilt(program.body, visit))


class Substitution:
    """Rebuilds expressions and statements around changed loads, stores and operations."""

    def __init__(
        self,
        load: Callable[[Access], Expr],
        store: Callable[[Access], Access] = lambda access: access,
        apply: Callable[[Apply], Expr] = lambda node: node,
    ) -> None:
        """What `apply` puts in place of an operation is given to it in turn."""
        self._load, self._store, self._apply = load, store, apply
        self._done: dict[Expr, Expr] = {}

    def expression(self, node: Expr) -> Expr:
        if node not in self._done:
            self._done[node] = self._rebuild(node)
        return self._done[node]

    def statement(self, statement: Any) -> Statement:
        if isinstance(statement, Map):
            return replace(statement, stores=tuple(map(self._rebuild_store, statement.stores)))
        assert isinstance(statement, Assign | Reduce)
        return replace(statement, value=self.expression(statement.value))

    def _rebuild(self, node: Expr) -> Expr:
        if isinstance(node, Load):
            return self._load(node.access.with_lane_parts(self.expression))
        if isinstance(node, Apply):
            applied = Apply(node.op, tuple(map(self.expression, node.arguments)), node.dtype)
            changed = self._apply(applied)
            if changed is applied:
                return applied
            self._done |= {each: each for each in walk(applied.arguments)}
            return self.expression(changed)
        return node

    def _rebuild_store(self, store: Store) -> Store:
        return Store(self._store(store.access.with_lane_parts(self.expression)), self.expression(store.value))
