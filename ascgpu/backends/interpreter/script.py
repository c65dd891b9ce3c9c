"""Expressions as straight-line Python, which calls the operations' own functions.

Walking the tree on every turn of a loop would take longer than moving the data. Only numbered names
get into the text; everything else is reached through the function's globals.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from ...ir import ops
from ...ir.access import Access, Load
from ...ir.expr import Apply, Const, Expr, Lane, walk


class Script:
    """The body of a function of a group's `values` and of `here`, a `storage.Here`."""

    def __init__(self, lane_axes: int = 0) -> None:
        self._lane_axes = lane_axes
        self._lines: list[str] = []
        self._globals: dict[str, Any] = {}
        self._names: dict[Expr, str] = {}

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
        index, mask = ("None" if part is None else self.value(part) for part in (access.index, access.mask))
        scalars = f"{self.value(access.base)}, {self.value(access.offset)}, {self.values(access.strides)}"
        return f"here.lanes({self.refer(access)}, {scalars}, {index}, {mask})"

    def finish(self, result: str) -> Callable[..., Any]:
        body = "".join(f"    {line}\n" for line in (*self._lines, f"return {result}"))
        exec(f"def function(values, here):\n{body}", self._globals)
        function: Callable[..., Any] = self._globals["function"]
        return function

    def _text(self, node: Expr) -> str:
        if isinstance(node, Load):
            return f"{self.lanes(node.access)}.read()"
        if isinstance(node, Lane):
            return f"here.lane({node.axis})"
        if isinstance(node, Apply):
            function = ops.function_of(node.op, node.arguments[0].dtype, node.dtype)
            return f"{self.refer(function)}{self.values(node.arguments)}"
        name = self.define(f"values[{self.refer(node)}]")
        return (
            f"{name}.reshape(-1{', 1' * self._lane_axes}) if {name}.ndim else {name}"
            if self._lane_axes
            else name
        )


def formula(*roots: Expr) -> Callable[..., tuple[Any, ...]]:
    """A function that gives the values of some scalars."""
    script = Script()
    return script.finish(script.values(roots))
