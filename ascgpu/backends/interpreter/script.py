"""Expressions as straight-line Python, which calls the operations' own functions.

Walking the tree on every turn of a loop would take longer than moving the data. Only numbered names
get into the text; everything else is reached through the function's globals.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from ...ir import ops
from ...ir.access import Access, Load
from ...ir.expr import Apply, Const, Expr, Lane, walk
from ...ir.statements import Map, Reduce

_MANY = 2048


def function_of(node: Apply) -> Callable[..., Any]:
    return _select if node.op is ops.WHERE else ops.function_of(node.op, node.arguments[0].dtype, node.dtype)


def _select(condition: Any, chosen: Any, other: Any) -> Any:
    """`np.where` has a branch for each element, which makes it five times slower on mixed conditions."""
    if not condition.ndim:
        return chosen if condition else other
    if condition.size < _MANY:
        return np.where(condition, chosen, other)
    first, second = (each.view(f"u{each.itemsize}") for each in (chosen, other))
    if not (second.ndim or second):
        return (first * condition).view(chosen.dtype)
    return ((first ^ second) * condition ^ second).view(chosen.dtype)


class Script:
    """The body of a function of a group's `values` and of `here`, a `storage.Here`."""

    def __init__(self, over: Map | Reduce | None = None) -> None:
        self._lane_axes = len(over.shape) if over else 0
        self._lines: list[str] = []
        self._globals: dict[str, Any] = {}
        self._names: dict[Expr, str] = {}
        self.patterns = _patterns(over) if over else []
        if self.patterns:
            self._recall(self.patterns)

    def add(self, line: str) -> None:
        self._lines.append(line)

    def refer(self, thing: Any) -> str:
        name = f"g{len(self._globals)}"
        self._globals[name] = thing
        return name

    def assign(self, target: Expr, name: str) -> None:
        self.add(f"values[{self.refer(target)}] = {name}")
        self._names[target] = name

    def value(self, root: Expr) -> str:
        """Work an expression out, and give the name that holds it."""
        for node in walk([root], stop=self._names.__contains__):
            if node not in self._names:
                self._names[node] = (
                    self.refer(node.value) if isinstance(node, Const) else self.define(self._text(node))
                )
        return self._names[root]

    def values(self, roots: Iterable[Expr]) -> str:
        return f"({''.join(f'{self.value(root)}, ' for root in roots)})"

    def define(self, text: str) -> str:
        self.add(f"v{len(self._lines)} = {text}")
        return f"v{len(self._lines) - 1}"

    def lanes(self, access: Access) -> str:
        scalars = ", ".join(map(self.value, (access.base, access.offset, *access.strides)))
        return f"here.lanes({self.refer(access)}, {scalars})"

    def index_and_mask(self, access: Access) -> str:
        return ", ".join("None" if part is None else self.value(part) for part in (access.index, access.mask))

    def finish(self, result: str) -> Callable[..., Any]:
        lines = [*self._lines, f"return {result}"]
        # Dropped as soon as it is spent, an array's memory is used again while it is in cache.
        last_uses = {name: at for at, line in enumerate(lines) for name in re.findall(r"\bv\d+", line)}
        for node, name in self._names.items():
            if node.varying and last_uses[name] < len(self._lines):
                lines[last_uses[name]] += f"; del {name}"
        body = "".join(f"    {line}\n" for line in lines)
        exec(f"def function(values, here):\n{body}", self._globals)
        function: Callable[..., Any] = self._globals["function"]
        return function

    def _text(self, node: Expr) -> str:
        if isinstance(node, Load):
            return f"{self.lanes(node.access)}.read({self.index_and_mask(node.access)})"
        if isinstance(node, Lane):
            return f"here.lane({node.axis})"
        if isinstance(node, Apply):
            function = function_of(node)
            return f"{self.refer(function)}{self.values(node.arguments)}"
        name = self.define(f"values[{self.refer(node)}]")
        return (
            f"{name}.reshape(-1{', 1' * self._lane_axes}) if {name}.ndim else {name}"
            if self._lane_axes
            else name
        )

    def _recall(self, patterns: list[Expr]) -> None:
        nodes = walk(patterns, stop=lambda node: not node.varying)
        scalars, script = [node for node in nodes if not (node.varying or isinstance(node, Const))], Script()
        script._names = {node: f"values[{number}]" for number, node in enumerate(scalars)}
        function = self.refer(script.finish(script.values(patterns)))
        recalled = self.define(f"here.patterns({function}, *{self.values(scalars)})")
        self._names |= {node: self.define(f"{recalled}[{number}]") for number, node in enumerate(patterns)}


def _patterns(statement: Map | Reduce) -> list[Expr]:
    """The largest parts that follow from lane numbers and integers alone, such as most masks and indices."""
    plain: set[Expr] = set()
    wanted = list(statement.expressions)
    for node in statement.nodes:
        is_plain = (each in plain if each.varying else each.dtype.kind != "float" for each in node.operands)
        if node.varying and not isinstance(node, Load) and all(is_plain):
            plain.add(node)
        else:
            wanted += node.operands
    return [node for node in dict.fromkeys(wanted) if node in plain]


def formula(*roots: Expr) -> Callable[..., tuple[Any, ...]]:
    """A function that gives the values of some scalars."""
    script = Script()
    return script.finish(script.values(roots))
