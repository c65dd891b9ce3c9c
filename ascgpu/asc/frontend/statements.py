"""Running the statements of one call of a device function."""

from __future__ import annotations

import ast
from collections.abc import Callable, Sequence
from math import prod
from types import FunctionType
from typing import Any

from ...check.kinds import Severity
from ...check.require import require
from ...dtypes import int32, int64
from ...errors import CompileError
from ...ir import control
from ...ir.arithmetic import as_expr, cast
from ...ir.builder import let
from ...ir.control import Junction
from ...ir.expr import Expr, known
from ...ir.merge import Stateful
from ..arrays import Array
from ..core import this_core
from ..instructions.debug import assert_that
from . import scalars
from .builtins import Range, Turns, items_of
from .expressions import Expressions
from .source import Source

_RESULT = "the result"


class Frame(Expressions):
    def __init__(self, function: FunctionType, source: Source) -> None:
        super().__init__(function, source)
        self._loops: list[tuple[Junction, Junction]] = []
        """Where `break` and `continue` go."""

    def run(self, arguments: dict[str, Any]) -> Any:
        builder = self.builder
        for name, value in arguments.items():
            self._set_local(name, value)
        with control.block() as self._end:
            self._execute(self.source.tree.body)
            builder.set((self, _RESULT), None)
        result = builder.get((self, _RESULT)) if builder.reachable else None
        for name in (*self.local_names, _RESULT):
            builder.state.pop((self, name), None)
        return result

    def _execute(self, body: Sequence[ast.stmt]) -> None:
        for statement in body:
            if self.builder.reachable:
                with self.at(statement):
                    self.builder.grow()  # it may emit nothing, and still take time
                    getattr(self, f"_{type(statement).__name__}")(statement)

    def _set_local(self, name: str, value: Any) -> None:
        self.builder.set((self, name), _settled(value, name))

    def _assign(self, target: ast.expr, value: Any) -> None:
        if isinstance(target, ast.Name):
            self._set_local(target.id, value)
        elif isinstance(target, ast.Tuple | ast.List):
            items = items_of(value)
            if len(items) != len(target.elts):
                raise CompileError(f"{len(items)} values cannot be unpacked into {len(target.elts)} names.")
            for part, item in zip(target.elts, items, strict=True):
                self._assign(part, item)
        elif isinstance(target, ast.Attribute):
            owner = self.value(target.value)
            if not isinstance(owner, Stateful) or not owner.assignable(target.attr):
                raise CompileError(f"A kernel cannot set `{target.attr}` of this {type(owner).__name__}.")
            setattr(owner, target.attr, _settled(value, target.attr))
        elif isinstance(target, ast.Subscript) and isinstance(container := self.value(target.value), Array):
            container[self.value(target.slice)] = value
        else:
            raise CompileError(
                "A kernel can assign to an item only of an asc.array. For a tensor, use set_value."
            )

    def _Pass(self, node: ast.Pass) -> None:
        pass

    def _Expr(self, node: ast.Expr) -> None:
        this_core().must_use = None
        result = self.value(node.value)
        if result is not None and result is this_core().must_use:
            raise CompileError("This call returns what Ascend C changes by reference; assign its result.")

    def _Assign(self, node: ast.Assign) -> None:
        value = self.value(node.value)
        for target in node.targets:
            self._assign(target, value)

    def _AnnAssign(self, node: ast.AnnAssign) -> None:
        if node.value is not None:
            self._assign(node.target, self.value(node.value))

    def _AugAssign(self, node: ast.AugAssign) -> None:
        self._assign(node.target, self.operate(node.op, self.value(node.target), self.value(node.value)))

    def _Return(self, node: ast.Return) -> None:
        self._set_local(_RESULT, node.value and self.value(node.value))
        self._end.jump()

    def _Assert(self, node: ast.Assert) -> None:
        holds = scalars.truth(self.value(node.test))
        if holds is not True:
            assert_that(holds, node.msg and self.value(node.msg))

    def _If(self, node: ast.If) -> None:
        condition = scalars.truth(self.value(node.test))
        control.branch(condition, lambda: self._execute(node.body), lambda: self._execute(node.orelse))

    def _Break(self, node: ast.Break) -> None:
        self._loops[-1][0].jump()

    def _Continue(self, node: ast.Continue) -> None:
        self._loops[-1][1].jump()

    def _turn(self, body: Sequence[ast.stmt], end: Junction) -> None:
        with control.block() as next_turn:
            self._loops.append((end, next_turn))
            self._execute(body)
            self._loops.pop()

    def _While(self, node: ast.While) -> None:
        def turn(end: Junction) -> None:
            control.branch(scalars.unary("not", self.value(node.test)), end.jump)
            self._turn(node.body, end)

        control.loop(turn)

    def _With(self, node: ast.With) -> None:
        (item, *others), turns = node.items, self.turns_or_value(node.items[0].context_expr)
        if others or not isinstance(turns, Turns):
            raise CompileError("In a kernel, `with` takes one `Matmul.iterate()` and nothing else.")

        def turn(count: Expr, end: Junction) -> None:
            control.branch(~turns.advance(), end.jump)
            if item.optional_vars:
                self._assign(item.optional_vars, count)
            self._turn(node.body, end)

        _count(Range(0, int32.limits[1], 1), turn, "count")

    def _For(self, node: ast.For) -> None:
        def turn(item: Any, end: Junction) -> None:
            if self.builder.reachable:
                self._assign(node.target, item)
                self._turn(node.body, end)

        sequence = self.value(node.iter)
        if isinstance(sequence, Range):
            _count(sequence, turn, node.target.id if isinstance(node.target, ast.Name) else "i")
            return
        items = items_of(sequence)
        self.builder.grow(len(items) * prod(map(len, self.builder.unrolled)))
        with control.block() as end:
            for number, item in enumerate(items):
                self.builder.unrolled.append(range(number, len(items)))
                turn(item, end)
                self.builder.unrolled.pop()


def _count(bounds: Range, turn: Callable[[Expr, Junction], None], name: str) -> None:
    dtype = scalars.common_type(*bounds)
    signed = [each for each in map(as_expr, bounds) if each.dtype.kind == "int"]
    if dtype.kind == "uint" and any(known(each) is None or known(each) < 0 for each in signed):
        dtype = int64  # so that an unsigned bound does not make a negative one huge
    start, stop, step = (cast(each, dtype) for each in bounds)
    require(step != 0, "param-range", "The step of a range cannot be 0.", severity=Severity.FATAL)
    control.count(start, stop, step, turn, name)


def _settled(value: Any, name: str) -> Any:
    """A value whose scalars have been worked out, so that using it twice does not repeat the work."""
    if type(value) in (tuple, list):
        return type(value)(_settled(item, name) for item in value)
    return let(value, name) if isinstance(value, Expr) else value
