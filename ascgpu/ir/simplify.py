"""The pass that removes checks that cannot fail, and work that is repeated or never used.

It leans on how the builder uses variables: one that is read before its last assignment is a loop's, and
is only ever copied; any other keeps its value for as long as it can be read.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import replace
from typing import Any

from ..dtypes import bool_, int32
from . import ops
from . import statements as ir
from .access import Access, Load
from .arithmetic import const, reapply
from .expr import Apply, Const, Expr, Lane, Var, known
from .ranges import Range, range_of


def simplify(program: ir.Program) -> ir.Program:
    body, size = _Simplifier(program).body(program.body), None
    while size != (size := len(statements := ir.descend(body))):
        body = _prune(body, _used(statements, program.rank))
    return replace(program, body=body)


def _targets(body: list[ir.Statement]) -> Counter[Expr]:
    return Counter(each.target for each in ir.descend(body) if isinstance(each, ir.Assigning))


def _leaves(body: list[ir.Statement]) -> bool:
    """Whether control plainly never gets to the end of a body."""
    last = body[-1] if body else None
    return isinstance(last, ir.Break) or (isinstance(last, ir.Report) and last.site.fatal)


class _Simplifier:
    def __init__(self, program: ir.Program) -> None:
        self._rank = program.rank
        self._assignments = _targets(program.body)
        self._seen: Counter[Expr] = Counter()
        self._nodes: dict[object, Expr] = {}
        """One node for each distinct expression."""
        self._aliases: dict[Expr, Expr] = {}
        self._definitions: dict[Expr, Expr] = {}
        self._assigned: dict[Expr, Range] = {}
        self._facts: dict[Any, Any] = {}
        """Here in the program: a range by node, and by (node,) the variable that holds it."""
        self._replaced: dict[Any, Any] = {}
        """The facts that the current body has changed, as they were before it."""
        self._done: dict[Expr, Expr] = {}
        self._ranges: dict[Expr, Range] = {}

    def body(self, body: list[ir.Statement]) -> list[ir.Statement]:
        result: list[ir.Statement] = []
        for statement in body:
            self._done, self._ranges = {}, {}
            result += self._statement(statement)
        return result

    def _scoped(self, body: list[ir.Statement], condition: Expr | None = None, holds: bool = True) -> Any:
        """The simplified body, and what is known at its end."""
        outer, self._replaced = self._replaced, {}
        if condition is not None:
            self._assume(condition, holds)
        result, learnt = self.body(body), {key: self._facts[key] for key in self._replaced}
        self._facts |= self._replaced
        self._replaced = outer
        return result, learnt

    def _learn(self, key: object, fact: Range | Var) -> None:
        self._replaced.setdefault(key, self._facts.get(key))
        self._facts[key] = fact

    def _statement(self, statement: ir.Statement) -> list[ir.Statement]:
        expression = self._expression
        match statement:
            case ir.Assign(target, value):
                return self._assign(target, expression(value))
            case ir.Map(shape, stores):
                shape = tuple(map(expression, shape))
                stores = tuple(ir.Store(self._access(each.access), expression(each.value)) for each in stores)
                return (
                    [replace(statement, shape=shape, stores=stores)]
                    if all(self._range(each).high > 0 for each in shape)
                    else []
                )
            case ir.Reduce(shape=shape, value=value):
                return [replace(statement, shape=tuple(map(expression, shape)), value=expression(value))]
            case ir.If():
                return self._branch(statement)
            case ir.Instruction():
                return [statement.with_bodies(self.body)]
            case ir.Region():
                return [statement.with_bodies(lambda body: self._scoped(body)[0])]
            case ir.Product(shape, adds=adds):
                result, left, right = map(self._access, statement.matrices)
                return [ir.Product(tuple(map(expression, shape)), result, left, right, expression(adds))]
            case ir.Report(_, values) | ir.Suspend(_, values):
                return [replace(statement, values=tuple(map(expression, values)))]
            case ir.Signal(counter, value):
                return [ir.Signal(self._access(counter), expression(value))]
            case ir.Call(arguments=arguments):
                return [replace(statement, arguments=tuple(map(expression, arguments)))]
            case ir.Note():
                return []
            case ir.Observe(target, counter):
                return [ir.Observe(target, self._access(counter))]
        return [statement]

    def _assign(self, target: Var, value: Expr) -> list[ir.Statement]:
        self._seen[target] += 1
        if target.dtype.kind != "float":
            found = self._range(value)
            self._assigned[target] = found.union(self._assigned.get(target, found))
        if self._assignments[target] == 1 and target is not self._rank and self._is_settled(value):
            if not value.operands:
                self._aliases[target] = value
                return []
            self._learn((value,), target)
            self._definitions[target] = value
        return [ir.Assign(target, value)]

    def _is_settled(self, node: Expr) -> bool:
        return self._seen[node] == self._assignments[node]

    def _branch(self, statement: ir.If) -> list[ir.Statement]:
        condition = self._expression(statement.condition)
        if known(condition) is not None:
            taken, dropped = (statement.then, statement.otherwise)[:: 1 if known(condition) else -1]
            self._assignments.subtract(_targets(dropped))
            return self.body(taken)
        then, after_then = self._scoped(statement.then, condition)
        otherwise, after_otherwise = self._scoped(statement.otherwise, condition, holds=False)
        if _leaves(then) or _leaves(otherwise):
            for key, fact in (after_otherwise if _leaves(then) else after_then).items():
                self._learn(key, fact)
        return [ir.If(condition, then, otherwise, statement.rare)]

    def _assume(self, condition: Expr, holds: bool) -> None:
        self._ranges = {}
        self._learn(condition, Range.exactly(holds))
        node = self._definitions.get(condition, condition)
        if not isinstance(node, Apply) or len(node.arguments) != 2 or node.arguments[0].dtype.kind == "float":
            return
        left, right = node.arguments
        if node.op is ops.XOR and known(right) is True:
            self._assume(left, not holds)
        elif node.op is (ops.AND if holds else ops.OR):
            self._assume(left, holds)
            self._assume(right, holds)
        elif node.op is ops.EQUAL and holds:
            both = self._range(left).meet(self._range(right))
            self._learn(left, both)
            self._learn(right, both)
        elif node.op in (ops.LESS, ops.LESS_EQUAL):
            small, large = (left, right) if holds else (right, left)
            gap, below, above = (node.op is ops.LESS) == holds, self._range(small), self._range(large)
            self._learn(small, below.meet(Range(below.low, above.high - gap)))
            self._learn(large, above.meet(Range(below.low + gap, above.high)))

    def _range(self, node: Expr) -> Range:
        if node not in self._ranges:
            found = Range.of_type(node.dtype)
            if isinstance(node, Const):
                found = Range.exactly(known(node))
            elif isinstance(node, Lane):
                found = Range(0, int32.limits[1])
            elif isinstance(node, Apply) and all(each.dtype.kind != "float" for each in node.arguments):
                found = range_of(node.op, node.dtype, *map(self._range, node.arguments))
            elif self._is_settled(node):
                found = self._assigned.get(node, found)
            fact = self._facts.get(node)
            self._ranges[node] = found.meet(fact) if fact else found
        return self._ranges[node]

    def _access(self, access: Access) -> Access:
        base, offset, *strides = map(self._expression, (access.base, access.offset, *access.strides))
        access = access.with_lane_parts(self._expression)
        return Access(access.memory, access.dtype, base, offset, tuple(strides), access.index).masked(
            access.mask
        )

    def _expression(self, node: Expr) -> Expr:
        if node not in self._done:
            result = self._rebuild(node)
            if result.dtype.kind != "float" and not isinstance(result, Const):
                low, high, _ = self._range(result)
                result = const(low, node.dtype) if low == high else result
            if isinstance(result, Const):
                result = self._nodes.setdefault((result.dtype, result.value.tobytes()), result)
            self._done[node] = result
        return self._done[node]

    def _rebuild(self, node: Expr) -> Expr:
        if isinstance(node, Load):
            return Load(self._access(node.access))
        if isinstance(node, Var) and not self._assignments[node]:
            return const(0, node.dtype)  # it was set only in a dropped branch, so this code never runs either
        if not isinstance(node, Apply):
            return self._aliases.get(node, node)
        arguments = [self._expression(each) for each in node.arguments]
        result = self._without_operation(node, *arguments)
        if result is None:
            result = reapply(node, arguments)
        if isinstance(result, Apply):
            result = self._nodes.setdefault((result.op, result.dtype, *map(id, result.arguments)), result)
        held = self._facts.get((result,))
        held = result if held is None else held
        return self._expression(held) if isinstance(held, Var) else result

    def _without_operation(self, node: Apply, first: Expr, *rest: Expr) -> Expr | None:
        """The operand that is the result as it stands, given the ranges."""
        if node.dtype is bool_ or not (node.dtype.is_integer and first.dtype.is_integer):
            return None
        if node.op is ops.CONVERT:
            inner = self._definitions.get(first, first)
            source = inner.arguments[0] if isinstance(inner, Apply) and inner.op is ops.CONVERT else first
            return source if source.dtype is node.dtype and self._range(source).fits(first.dtype) else None
        if node.op in (ops.MINIMUM, ops.MAXIMUM):
            for small, large in ((first, rest[0]), (rest[0], first)):
                if self._range(small).high <= self._range(large).low:
                    return small if node.op is ops.MINIMUM else large
        if node.op is ops.AND and (mask := known(rest[0])) is not None:
            low, high, unit = self._range(first)
            possible = -unit if low < 0 else ((1 << high.bit_length()) - 1) & -unit
            return first if possible & mask == possible else None
        return None


def _used(statements: list[ir.Statement], rank: Expr) -> set[Expr]:
    sources: defaultdict[Expr, list[Expr]] = defaultdict(list)
    pending = [rank]
    for statement in statements:
        into = sources[statement.target] if isinstance(statement, ir.Assign | ir.Reduce) else pending
        into.extend(node for node in statement.nodes if isinstance(node, Var))
    used: set[Expr] = set()
    while pending:
        used.add(pending[-1])
        pending.extend(sources.pop(pending.pop(), ()))
    return used


def _prune(body: list[ir.Statement], used: set[Expr]) -> list[ir.Statement]:
    result = []
    for statement in body:
        if statement.bodies:
            statement = statement.with_bodies(lambda nested: _prune(nested, used))
            if any(statement.bodies.values()) or isinstance(statement, ir.Loop):
                result.append(statement)
        elif not isinstance(statement, ir.Assign | ir.Reduce) or statement.target in used:
            result.append(statement)
    return result
