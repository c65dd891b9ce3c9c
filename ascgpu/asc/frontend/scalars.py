"""Python's operators in a kernel: Python's own on compile-time values, C's on run-time ones."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

from ... import dtypes
from ...check.require import require
from ...dtypes import DType, bool_
from ...errors import CompileError
from ...ir.arithmetic import as_expr, cast, where
from ...ir.expr import Expr, Value, known
from ...ir.merge import Stateful
from ..core import this_core
from ..signatures import Integer, describe
from ..tensors import Tensor

OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "//": operator.floordiv,
    "%": operator.mod,
    "**": operator.pow,
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "<<": operator.lshift,
    ">>": operator.rshift,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_BITWISE = ("&", "|", "^")
_INTEGER_ONLY = ("//", "%", "<<", ">>", *_BITWISE)
_WRAPPING = ("+", "-", "*", "<<")
_MAX_CONSTANT_BITS = 4096


def is_scalar(value: Any) -> bool:
    return isinstance(value, Expr | int | float)


def common_type(*values: Value) -> DType:
    first, *rest = (as_expr(value).dtype for value in values)
    for dtype in rest:
        first = dtypes.usual_conversion(first, dtype)
    return first


def binary(symbol: str, left: Any, right: Any) -> Any:
    if not isinstance(left, Expr) and not isinstance(right, Expr):
        _refuse_huge(symbol, left, right)
        if symbol in ("==", "!=") and isinstance(left, Stateful) and isinstance(right, Stateful):
            raise CompileError(f"`{symbol}` is not defined for a {type(left).__name__}.")
        # What Python refuses may be on a path that never runs, so it is left to the run.
        undefined = right == 0 if symbol in ("/", "//", "%") else symbol in ("<<", ">>") and right < 0
        if not (undefined and is_scalar(left)):
            return _in_python(symbol, left, right)
    if not (is_scalar(left) and is_scalar(right)):
        if not any(isinstance(each, Stateful) for each in (left, right)):  # as in a list times a constant
            left, right = (known(each) if known(each) is not None else each for each in (left, right))
        return _in_python(symbol, left, right)
    result = _on_scalars(symbol, left, right)
    if symbol in (*_WRAPPING, "/", "//") and result.dtype.is_integer:
        can_wrap = symbol in _WRAPPING and result.dtype.size == 4
        this_core().wraps.note(
            result, OPERATORS["//" if symbol == "/" else symbol], left, right, can_wrap=can_wrap
        )
    return result


def _in_python(symbol: str, left: Any, right: Any) -> Any:
    try:
        return OPERATORS[symbol](left, right)
    except TypeError:
        advice = ""
        if isinstance(left, Tensor) or isinstance(right, Tensor):
            advice = " Compute with instructions such as asc.add; `tensor[k:]` starts k elements later."
        elif callable(left) or callable(right):
            advice = " Is a call's `()` missing?"
        raise CompileError(
            f"`{symbol}` is not defined for {describe(left)} and {describe(right)}.{advice}"
        ) from None


def converted(value: Expr, dtype: DType) -> Expr:
    """A cast that the kernel asks for."""
    result = cast(value, dtype)
    this_core().wraps.note(result, lambda same: same, value, can_wrap=False)
    return result


def _on_scalars(symbol: str, left: Any, right: Any) -> Expr:
    dtype = common_type(left, right)
    if symbol == "**" or (symbol in _INTEGER_ONLY and dtype.kind == "float"):
        raise CompileError(f"`{symbol}` is not defined for a run-time {dtype}.")
    if symbol in _BITWISE and as_expr(left).dtype is as_expr(right).dtype is bool_:
        dtype = bool_
    elif symbol in ("<<", ">>"):
        dtype = common_type(left, 0)
        right = _shift_count(as_expr(right), dtype)
    left, right = cast(left, dtype), cast(right, dtype)
    if symbol in ("/", "//", "%") and dtype.is_integer:
        require(right != 0, "division-by-zero", lambda dividend: f"{dividend} is divided by zero.", left)
        symbol = "%" if symbol == "%" else "//"
    result: Expr = OPERATORS[symbol](left, right)
    return result


def _shift_count(count: Expr, dtype: DType) -> Expr:
    """Narrowing must not turn a count that shifts every bit out into one that does not."""
    if count.dtype.size <= dtype.size:
        return count
    return where((count >= 0) & (count < dtype.bits), count, dtype.bits)


def _refuse_huge(symbol: str, left: Any, right: Any) -> None:
    if (
        symbol in ("**", "<<")
        and isinstance(left, int)
        and isinstance(right, int)
        and right > _MAX_CONSTANT_BITS
    ):
        raise CompileError(f"`{symbol} {right}` is far too large for a kernel.")


def unary(symbol: str, value: Any) -> Any:
    if symbol == "not":
        condition = truth(value)
        return ~condition if isinstance(condition, Expr) else not condition
    if isinstance(value, Expr):
        value = cast(value, common_type(value, 0))
        if symbol == "~" and value.dtype.kind == "float":
            raise CompileError(f"`~` is not defined for {value.dtype}.")
        if symbol == "+":
            return value
    return -value if symbol == "-" else ~value if symbol == "~" else +value


def truth(value: Any) -> Value:
    return cast(value, bool_) if isinstance(value, Expr) else bool(value)


def constant(value: Any, purpose: str) -> Any:
    """A value that has to be known at compile time, as a Python one."""
    if isinstance(value, Expr) and known(value) is None:
        raise CompileError(f"{purpose} must be known at compile time; pass it as an asc.ConstExpr.")
    return known(value) if isinstance(value, Expr) else value


def ceildiv(x: Integer, y: Integer) -> Integer:
    """`x / y` rounded up. It works on the host too."""
    inexact: Integer = binary("!=", binary("%", x, y), 0)
    if isinstance(x, Expr) or isinstance(y, Expr):
        inexact = binary("&", inexact, binary("==", binary(">", x, 0), binary(">", y, 0)))  # `//` truncated
    rounded: Integer = binary("+", binary("//", x, y), inexact)
    return rounded
