"""Spelling expressions so that the host's compiler vectorises them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TypeGuard

from ...dtypes import bool_, float16, unsigned
from ...formulas.elementary import log_of_normal, spelled_out
from ...ir import ops
from ...ir.arithmetic import cast, const, where_by_masks
from ...ir.expr import Apply, Expr, known
from .syntax import c_type, library_name


def is_call(node: Expr) -> TypeGuard[Apply]:
    return isinstance(node, Apply) and node.op.name in ops.LIBRARY


def respelled(node: Apply) -> Expr:
    """The same value by other operations, some of which may need respelling in turn; or the node itself."""
    if node.op is ops.WHERE:
        return _blend(*node.arguments)
    if node.op is ops.CONVERT and node.arguments[0].dtype is bool_ and node.dtype.kind == "float":
        return _blend(node.arguments[0], const(1, node.dtype), const(0, node.dtype))
    if node.op in (ops.FLOAT_MINIMUM, ops.FLOAT_MAXIMUM):
        a, b = node.arguments
        return _blend((a < b if node.op is ops.FLOAT_MINIMUM else b < a) | (a != a), a, b)
    if node.op is ops.EQUAL and known(node.arguments[1]) == 0 and _is_low_bit(bit := node.arguments[0]):
        # gcc makes this a conversion to bool, which it cannot vectorise. A test of the top bit stays one.
        word = unsigned(bit.dtype.size)
        return cast(bit.arguments[0], word) << word.bits - 1 <= word.limits[1] >> 1
    if node.op is ops.LIBRARY["log"] and _is_widened_float16(node.arguments[0]):
        return log_of_normal(node.arguments[0])
    return spelled_out(node, ("exp", "fmod", "erf", "erfc"))


def _is_widened_float16(node: Expr) -> bool:
    return isinstance(node, Apply) and node.op is ops.CONVERT and node.arguments[0].dtype is float16


def _is_low_bit(node: Expr) -> TypeGuard[Apply]:
    return (
        isinstance(node, Apply)
        and node.op is ops.AND
        and node.dtype.is_integer
        and known(node.arguments[1]) == 1
    )


def _blend(condition: Expr, chosen: Expr, other: Expr) -> Expr:
    """A choice by masks. gcc turns chains of `?:` into branches that it then cannot vectorise."""
    if chosen.dtype is bool_:
        return condition & chosen | ~condition & other
    return where_by_masks(condition, chosen, other)


def library_declarations(nodes: Iterable[Expr]) -> list[str]:
    """Only a call by a function's own name finds its vector form."""
    declarations = {_declaration(each) for each in nodes if is_call(each)}
    return [*sorted(declarations), "#undef BUILTIN", "#define BUILTIN(name) name"] if declarations else []


def _declaration(call: Apply) -> str:
    kind, vector = c_type(call.dtype), "" if call.op in ops.EXACT else "VECTOR_MATHS "
    return f"{vector}{kind} {library_name(call)}({', '.join([kind] * len(call.arguments))});"
