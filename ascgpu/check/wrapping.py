"""The pass that finds 32-bit arithmetic which wraps on its way to an address or a length.

Beside each variable on such a way goes its *shortfall*: what it would be in 64 bits, less what it is. A
remainder, a right shift, a bitwise operation or a cast to 8 or 16 bits has none, which keeps hashes clean.
"""

from __future__ import annotations

import operator
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from ..dtypes import int64
from ..errors import Location
from ..ir import ops
from ..ir.access import ZERO
from ..ir.arithmetic import all_of, as_expr, cast, where
from ..ir.builder import current, emit, let
from ..ir.expr import SLOT, Apply, Const, Expr, Value, Var, known
from ..ir.rewrite import transform
from ..ir.statements import Assign, Note, Program, Statement, descend
from .require import level, require

_CARRIERS: dict[ops.Op, Callable[..., Expr]] = {
    ops.ADD: operator.add,
    ops.SUBTRACT: operator.sub,
    ops.MULTIPLY: operator.mul,
    ops.QUOTIENT: operator.floordiv,
    ops.SHIFT_LEFT: operator.lshift,
    ops.NEGATE: operator.neg,
    ops.CONVERT: lambda same: same,
}
_CHOICES = (ops.WHERE, ops.MINIMUM, ops.MAXIMUM)
_LINES_SHOWN = 4


class _Step(NamedTuple):
    function: Callable[..., Expr]
    operands: Sequence[Expr]
    location: Location | None = None
    """Of the user's operation, if it is one that can wrap."""


class _Use(NamedTuple):
    name: str
    location: Location


class Wraps:
    """What one core's trace does in 32 bits, and where integers become addresses and lengths."""

    def __init__(self) -> None:
        self._steps: dict[Expr, _Step] = {}

    def note(self, result: Expr, function: Callable[..., Expr], *given: Value, can_wrap: bool) -> None:
        """Record an operation, with its operands as they were before they were converted to its type."""
        operands = [as_expr(each) for each in given]
        if result.dtype.size < 4 or any(result is each for each in operands):
            return
        if any(each.dtype.kind == "float" for each in (result, *operands)):
            return
        step = _Step(function, operands, current().location if can_wrap else None)
        if not isinstance(result, Const):
            if can_wrap:
                self._steps[result] = step
        elif all(isinstance(each, Const) for each in operands):
            # Folding leaves nothing to follow, so a constant that has wrapped is known by its identity.
            inherits = any(each in self._steps for each in operands)
            if (can_wrap or inherits) and known(_Shortfalls(self._steps, {}).of_step(result, step)):
                self._steps[result] = step

    def feeds(self, name: str, value: Value) -> None:
        if isinstance(value, Expr) and level() != "off" and (known(value) is None or value in self._steps):
            emit(Note(_Use(name, current().location), (value,)))

    def checked(self, body: list[Statement]) -> list[Statement]:
        statements = list(descend(body))
        notes = (each for each in statements if isinstance(each, Note))
        uses = [each.values[0] for each in notes if isinstance(each.what, _Use)]
        if not uses:
            return body
        causes = self._causes(uses, statements)
        shadows = {each: Var("shortfall", int64) for each in causes if isinstance(each, Var)}

        def handle(statement: Statement) -> None:
            if isinstance(statement, Note) and isinstance(statement.what, _Use):
                if (value := statement.values[0]) in causes:
                    shortfall = let(_Shortfalls(self._steps, shadows).of(value), "shortfall")
                    current().location = statement.what.location
                    explain = partial(_explain, statement.what.name, causes[value])
                    require(shortfall == 0, "offset-overflow", explain, value, shortfall)
                return
            if isinstance(statement, Assign) and statement.target in shadows:
                emit(Assign(shadows[statement.target], _Shortfalls(self._steps, shadows).of(statement.value)))
            emit(statement)

        return transform(Program("", (), body, SLOT), handle).body

    def _causes(self, uses: list[Expr], statements: list[Statement]) -> dict[Expr, set[Location]]:
        """For each value on the way to a use, the operations whose wrapping would change it, if any."""
        assigned: defaultdict[Expr, list[Expr]] = defaultdict(list)
        for each in statements:
            if isinstance(each, Assign):
                assigned[each.target].append(each.value)
        users: dict[Expr, list[Expr]] = {each: [] for each in uses}
        pending = list(users)
        while pending:
            node = pending.pop()
            for source in (*assigned.get(node, ()), *_sources(node, self._steps)):
                pending += [] if source in users else [source]
                users.setdefault(source, []).append(node)
        causes: dict[Expr, set[Location]] = {}
        spreading = [(node, step.location) for node, step in self._steps.items() if node in users]
        while spreading:
            node, location = spreading.pop()
            if location and location not in causes.setdefault(node, set()):
                causes[node].add(location)
                spreading += [(user, location) for user in users[node]]
        return {node: found for node, found in causes.items() if found}


def _sources(node: Expr, steps: dict[Expr, _Step]) -> Sequence[Expr]:
    """The operands whose shortfalls carry over to a node."""
    if node in steps:
        return steps[node].operands
    if not isinstance(node, Apply) or not node.dtype.is_integer or node.dtype.size < 4:
        return ()
    carries = node.op in _CARRIERS or node.op in _CHOICES
    return [each for each in node.arguments if carries and each.dtype.is_integer]


class _Shortfalls:
    def __init__(self, steps: dict[Expr, _Step], shadows: Mapping[Any, Var]) -> None:
        self._steps = steps
        self._done: dict[Expr, Expr] = dict(shadows)

    def of(self, node: Expr) -> Expr:
        if node not in self._done:
            self._done[node] = self._work_out(node)
        return self._done[node]

    def _work_out(self, node: Expr) -> Expr:
        if node in self._steps:
            return self.of_step(node, self._steps[node])
        sources = _sources(node, self._steps)
        if not isinstance(node, Apply) or all(known(self.of(each)) == 0 for each in sources):
            return ZERO
        if node.op in _CHOICES:
            is_first = node.arguments[0] if node.op is ops.WHERE else node == sources[0]
            return where(is_first, *map(self.of, sources))
        return self.of_step(node, _Step(_CARRIERS[node.op], sources))

    def of_step(self, result: Expr, step: _Step) -> Expr:
        plain = [cast(each, int64) for each in step.operands]
        inherited = [self.of(each) for each in step.operands]
        is_exact = all_of(*(each == 0 for each in inherited))
        if step.location:
            # This adds nothing to the result, but it is a test that ranges can settle at compile time.
            (low, high), unwrapped = result.dtype.limits, step.function(*plain)
            is_exact &= (unwrapped >= low) & (unwrapped <= high)
        return where(
            is_exact, ZERO, step.function(*map(operator.add, plain, inherited)) - cast(result, int64)
        )


def _explain(name: str, causes: set[Location], value: int, shortfall: int) -> str:
    lines = sorted({(each.lineno, each.line.strip()) for each in causes})
    listing = "".join(f"\n  line {number}: {text}" for number, text in lines[:_LINES_SHOWN])
    listing += "\n  ..." * (len(lines) > _LINES_SHOWN)
    return (
        f"{name} is {value} and should be {value + shortfall}, but 32-bit arithmetic has wrapped at"
        f"{' one of' * (len(lines) > 1)}:{listing}\n"
        "Widen an operand first, as in `asc.int64(row) * stride`."
    )
