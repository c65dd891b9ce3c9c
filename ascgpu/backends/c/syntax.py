"""Types, constants and operations as text that means the same in C and in CUDA C++."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable

from ...dtypes import DType, bool_, float32
from ...ir import ops
from ...ir.expr import Apply, Const, Expr, known
from ...ir.printer import shared_nodes

_WRAPPING = {ops.ADD: "+", ops.SUBTRACT: "-", ops.MULTIPLY: "*", ops.SHIFT_LEFT: "<<"}
_INFIX = _WRAPPING | {
    ops.DIVIDE: "/",
    ops.QUOTIENT: "/",
    ops.REMAINDER: "%",
    ops.AND: "&",
    ops.OR: "|",
    ops.XOR: "^",
    ops.SHIFT_RIGHT: ">>",
    ops.EQUAL: "==",
    ops.LESS: "<",
    ops.LESS_EQUAL: "<=",
}
_CALLS = {
    ops.MINIMUM: "MIN",
    ops.MAXIMUM: "MAX",
    ops.FLOAT_MINIMUM: "FLOAT_MIN",
    ops.FLOAT_MAXIMUM: "FLOAT_MAX",
    ops.MULTIPLY_ADD: "MULTIPLY_ADD",
}


def c_type(dtype: DType) -> str:
    if dtype is bool_:
        return "bool"
    return "u16" if dtype.is_narrow_float else f"{dtype.kind[0]}{dtype.bits}"


def indent(lines: Iterable[str]) -> list[str]:
    return [f"    {line}" for line in lines]


def braces(heading: str, lines: Iterable[str]) -> list[str]:
    return [f"{heading} {{", *indent(lines), "}"]


def literal(node: Const) -> str:
    dtype, number = node.dtype, node.value.item()
    if dtype is bool_:
        return "true" if number else "false"
    if isinstance(number, float):
        if not math.isfinite(number):
            return f"f{dtype.bits}_from_bits({node.value.view(f'u{dtype.size}').item():#x}u)"
        text = f"{number!r}{'f' * (dtype is float32)}"
    elif dtype.is_integer and dtype.size >= 4 and number == dtype.limits[0] < 0:
        text = f"{number + 1}{'LL' * (dtype.size == 8)} - 1"  # its magnitude is no literal of this type
    else:
        text = f"{number}{'u' * (dtype.kind == 'uint' and dtype.size >= 4)}{'LL' * (dtype.size == 8)}"
    return f"({text})" if text.startswith("-") else text


def temporary(node: Expr, name: str, text: str) -> str:
    """It is not `const`: NVRTC takes exponential time to learn that a chain of those is no constant."""
    return f"{c_type(node.dtype)} {name} = {text};"


def library_name(node: Apply) -> str:
    return node.op.name + "f" * (node.dtype is float32)


def operation(node: Apply, *texts: str) -> str:
    op, source, target = node.op, node.arguments[-1].dtype, c_type(node.dtype)
    first = texts[0]
    if op is ops.WHERE:
        return f"({first} ? {texts[1]} : {texts[2]})"
    if op.name in ops.LIBRARY:
        return f"BUILTIN({library_name(node)})({', '.join(texts)})"
    if op in _CALLS:
        return f"{_CALLS[op]}({', '.join(texts)})"
    if op is ops.CONVERT and (source.is_narrow_float or node.dtype.is_narrow_float):
        return f"{source}_to_{node.dtype}({first})"
    if op is ops.REINTERPRET and c_type(source)[0] == "f":
        return f"({target}){c_type(source)}_bits({first})"
    if op is ops.REINTERPRET and target[0] == "f":
        return f"{target}_from_bits({first})"
    if op in ops.CHANGE_TYPE:
        return f"({target}){first}"
    if op is ops.XOR and node.dtype is bool_ and known(node.arguments[1]) is True:
        return f"!{first}"
    # C promotes narrow integers to int, and leaves signed overflow undefined.
    promoted = source.kind != "float" and source.size < 4
    wraps = (op in _WRAPPING or op is ops.NEGATE) and (promoted or source.kind == "int")
    if wraps:
        first = f"(u{max(source.bits, 32)}){first}"
    text = f"(-{first})" if op is ops.NEGATE else f"({first} {_INFIX[op]} {texts[1]})"
    return f"({target}){text}" if wraps or (promoted and node.dtype is not bool_) else text


class Writer:
    """Turns expressions into text, naming the parts that are used more than once."""

    def __init__(
        self,
        roots: tuple[Expr, ...],
        special: Callable[[Writer, Expr], str | None],
        define: Callable[[Expr, str], str],
    ) -> None:
        """`special` gives the text of all that is no constant or operation; `define` names a text."""
        self._special, self.define = special, define
        self._shared = shared_nodes(roots)
        self._texts: dict[Expr, str] = {}

    def __call__(self, node: Expr) -> str:
        if node not in self._texts:
            self._texts[node] = self._write(node)
        return self._texts[node]

    def _write(self, node: Expr) -> str:
        if isinstance(node, Const):
            return literal(node)
        text = self._special(self, node)
        if text is None:
            assert isinstance(node, Apply)
            texts = [self(argument) for argument in node.arguments]
            if node.op in _CALLS:  # macros, which would repeat their arguments
                texts = [self._named(each, text) for each, text in zip(node.arguments, texts, strict=True)]
            text = operation(node, *texts)
        return self._named(node, text) if node in self._shared else text

    def _named(self, node: Expr, text: str) -> str:
        return text if text.isidentifier() or isinstance(node, Const) else self.define(node, text)
