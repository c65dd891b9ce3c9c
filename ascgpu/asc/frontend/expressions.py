"""Evaluating the expressions of one call of a device function."""

from __future__ import annotations

import ast
import builtins
import enum
import inspect
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from types import FunctionType, MethodType
from typing import Any

from ... import dtypes
from ...dtypes import DType
from ...errors import CompileError
from ...ir.arithmetic import as_expr, cast
from ...ir.builder import current
from ...ir.control import choose
from ...ir.expr import Expr, known
from ...ir.merge import Stateful
from ...spelling import did_you_mean
from ..arrays import Array
from ..signatures import Number, check_argument, describe
from ..text import Field, Formatted, Text
from . import outside, scalars
from .builtins import BUILTINS, Turns, items_of, length
from .source import Source
from .unknown import PACKAGE, is_ours, no_attribute

_SYMBOLS: dict[type[ast.AST], str] = {
    **{
        ast.Add: "+",
        ast.Sub: "-",
        ast.Mult: "*",
        ast.Div: "/",
        ast.FloorDiv: "//",
        ast.Mod: "%",
        ast.Pow: "**",
    },
    **{ast.BitAnd: "&", ast.BitOr: "|", ast.BitXor: "^", ast.LShift: "<<", ast.RShift: ">>"},
    **{ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="},
    **{ast.USub: "-", ast.UAdd: "+", ast.Invert: "~", ast.Not: "not"},
}
_OF_SCALARS: dict[str, Callable[[Expr], Any]] = {
    "dtype": lambda scalar: scalar.dtype,
    "cast": lambda scalar: MethodType(_cast, scalar),
    "ceildiv": lambda scalar: MethodType(scalars.ceildiv, scalar),
}
_USER_ERRORS = (TypeError, ValueError, LookupError, AttributeError, ArithmeticError)


class Inlinable:
    """A function whose calls the front end traces into."""

    def inline(self, *args: Any, **kwargs: Any) -> Any:
        raise NotImplementedError


class Expressions:
    """It also stands for the call itself: local variables are its keys in the builder's state."""

    def __init__(self, function: FunctionType, source: Source) -> None:
        self.function, self.source = function, source
        self.builder = current()
        self.caller = self.builder.location if self.builder.depth else None
        self.local_names = {*function.__code__.co_varnames, *function.__code__.co_cellvars}

    @contextmanager
    def at(self, node: ast.expr | ast.stmt) -> Iterator[None]:
        """Put what is emitted, and what goes wrong, down to a node."""
        outer = self.builder.location
        here = self.builder.location = self.source.locate(node, self.caller)
        try:
            yield
        except CompileError as error:
            if error.location is not None:
                raise
            raise CompileError(error.message, here) from None
        except _USER_ERRORS as error:
            raise CompileError(f"{type(error).__name__}: {error}", here) from error
        self.builder.location = outer

    def value(self, node: ast.expr) -> Any:
        """Outside a `with`, a loop's turns are taken one at a time, as in `while matmul.iterate():`."""
        result = self.turns_or_value(node)
        if not isinstance(result, Turns):
            return result
        with self.at(node):
            return result.advance()

    def turns_or_value(self, node: ast.expr) -> Any:
        with self.at(node):
            return getattr(self, f"_{type(node).__name__}")(node)

    def values(self, nodes: Sequence[ast.expr]) -> list[Any]:
        result: list[Any] = []
        for node in nodes:
            result += (
                items_of(self.value(node.value)) if isinstance(node, ast.Starred) else [self.value(node)]
            )
        return result

    def operate(self, op: ast.AST, left: Any, right: Any) -> Any:
        if isinstance(op, ast.Is | ast.IsNot):
            return _is_same(left, right) == isinstance(op, ast.Is)
        if isinstance(op, ast.In | ast.NotIn):
            found: Any = False
            for item in items_of(right):
                found = scalars.binary("|", found, scalars.binary("==", left, item))
            return found if isinstance(op, ast.In) else scalars.unary("not", found)
        if type(op) not in _SYMBOLS:
            raise CompileError("A kernel cannot use this operator.")
        return scalars.binary(_SYMBOLS[type(op)], left, right)

    def _Constant(self, node: ast.Constant) -> Any:
        return node.value

    def _Name(self, node: ast.Name) -> Any:
        name, function = node.id, self.function
        if name in self.local_names:
            return self.builder.get((self, name))
        if name in function.__code__.co_freevars and function.__closure__:
            cell = function.__closure__[function.__code__.co_freevars.index(name)]
            return outside.read(cell, name, lambda: cell.cell_contents)
        if name in function.__globals__:
            return outside.read(function.__globals__, name, partial(function.__globals__.__getitem__, name))
        if not hasattr(builtins, name):
            guess = did_you_mean(name, [*sorted(self.local_names), *function.__globals__])
            raise CompileError(f"`{name}` is not defined.{guess}")
        return getattr(builtins, name)

    def _Attribute(self, node: ast.Attribute) -> Any:
        owner, name = self.value(node.value), node.attr
        if isinstance(owner, int | float) and name in _OF_SCALARS:
            owner = as_expr(owner)
        if name == "__len__" and isinstance(owner, Sequence):
            return MethodType(length, owner)
        if isinstance(owner, Expr):
            if name not in _OF_SCALARS:
                raise CompileError(
                    f"A scalar has {', '.join(map('`{}`'.format, _OF_SCALARS))}, but no `{name}`."
                )
            return _OF_SCALARS[name](owner)
        if not hasattr(owner, name):
            raise CompileError(no_attribute(owner, name))
        if isinstance(owner, type) and is_ours(owner) and _is_method(owner, name):
            return MethodType(_call_unbound, (owner, name))
        if is_ours(owner) or isinstance(owner, Stateful | tuple | list | dict | str | enum.Enum):
            return outside.admit(getattr(owner, name))
        return outside.read(owner, name, partial(getattr, owner, name))

    def _Subscript(self, node: ast.Subscript) -> Any:
        container, key = self.value(node.value), self.value(node.slice)
        if isinstance(container, tuple | list | dict | str):
            if isinstance(key, slice):
                key = slice(
                    *(scalars.constant(each, "A slice of a list") for each in (key.start, key.stop, key.step))
                )
            item = container[scalars.constant(key, "An index into a list")]
            return outside.admit(item)
        if not isinstance(container, Stateful | Array):
            raise CompileError(f"{describe(container).capitalize()} cannot be indexed.")
        return container[key]  # type: ignore[index]

    def _Slice(self, node: ast.Slice) -> slice:
        return slice(*(part and self.value(part) for part in (node.lower, node.upper, node.step)))

    def _Tuple(self, node: ast.Tuple) -> tuple[Any, ...]:
        return tuple(self.values(node.elts))

    def _List(self, node: ast.List) -> list[Any]:
        return self.values(node.elts)

    def _BinOp(self, node: ast.BinOp) -> Any:
        return self.operate(node.op, self.value(node.left), self.value(node.right))

    def _UnaryOp(self, node: ast.UnaryOp) -> Any:
        return scalars.unary(_SYMBOLS[type(node.op)], self.value(node.operand))

    def _BoolOp(self, node: ast.BoolOp) -> Any:
        def from_operand(index: int) -> Any:
            value = self.value(node.values[index])
            if index + 1 == len(node.values):
                return value
            arms = (lambda: from_operand(index + 1), lambda: value)
            return choose(scalars.truth(value), *(arms if isinstance(node.op, ast.And) else arms[::-1]))

        return from_operand(0)

    def _Compare(self, node: ast.Compare) -> Any:
        def from_operator(index: int, left: Any) -> Any:
            right = self.value(node.comparators[index])
            holds = self.operate(node.ops[index], left, right)
            if index + 1 == len(node.ops):
                return holds
            return choose(scalars.truth(holds), lambda: from_operator(index + 1, right), lambda: holds)

        return from_operator(0, self.value(node.left))

    def _IfExp(self, node: ast.IfExp) -> Any:
        condition = scalars.truth(self.value(node.test))
        return choose(condition, lambda: self.value(node.body), lambda: self.value(node.orelse))

    def _JoinedStr(self, node: ast.JoinedStr) -> str | Text:
        pieces = self.values(node.values)
        return (
            Formatted("".join(pieces))
            if all(isinstance(piece, str) for piece in pieces)
            else Text(tuple(pieces))
        )

    def _FormattedValue(self, node: ast.FormattedValue) -> str | Field:
        value, specification = (
            self.value(node.value),
            self.value(node.format_spec) if node.format_spec else "",
        )
        convert = {ord("r"): repr, ord("s"): str, ord("a"): ascii}.get(node.conversion, lambda same: same)

        def show(shown: Any) -> str:
            return format(convert(shown), specification)

        if isinstance(value, Expr) and known(value) is None:
            if specification.endswith("c"):
                raise CompileError("A run-time value cannot be shown as a character.")
            return Field.of(value, show)
        return show(known(value) if isinstance(value, Expr) else value)

    def _Call(self, node: ast.Call) -> Any:
        target, args = _callable(self.value(node.func)), self.values(node.args)
        kwargs: dict[str, Any] = {}
        for keyword in node.keywords:
            value = self.value(keyword.value)
            kwargs |= {keyword.arg: value} if keyword.arg else value
        return target(*args, **kwargs)


def _is_same(left: Any, right: Any) -> bool:
    if left is None or right is None:
        return left is right
    if isinstance(left, Expr) or isinstance(right, Expr):
        raise CompileError("`is` cannot compare run-time numbers; use `==`.")
    if isinstance(left, Stateful) and isinstance(right, Stateful) and right in left.aliases():
        raise CompileError(
            "Which object this is was chosen at run time, so `is` cannot tell; keep a flag or an index."
        )
    return left is right


def _is_method(owner: type, name: str) -> bool:
    member = inspect.getattr_static(owner, name, None)
    return isinstance(member, FunctionType) and is_ours(member)


def _call_unbound(method: tuple[type, str], /, *args: Any, **kwargs: Any) -> Any:
    """Without an object, each argument would be taken for the one before it."""
    owner, name = method
    if not (args and isinstance(args[0], owner)):
        raise CompileError(
            f"`{name}` is called on the class {owner.__name__}. Is the `()` of `{owner.__name__}()` missing?"
        )
    return _callable(getattr(owner, name))(*args, **kwargs)


def _cast(value: Expr, dtype: DType) -> Expr:
    if not isinstance(dtype, DType) or dtype.kind == "complex":
        raise CompileError(f"A scalar cannot be cast to {dtype!r}.")
    return scalars.converted(value, dtype) if isinstance(value, Expr) else cast(value, dtype)


def _callable(function: Any) -> Callable[..., Any]:
    """How to call something at compile time. Other code could hide state from the cache of kernels."""
    if isinstance(function, Inlinable):
        return function.inline
    if isinstance(function, MethodType) and isinstance(function.__func__, Inlinable):
        return partial(function.__func__.inline, function.__self__)
    if isinstance(function, DType):
        return lambda value: _cast(check_argument("value", value, Number), function)
    for builtin, replacement in BUILTINS.items():
        if function is builtin:
            return replacement
    if isinstance(function, type) and issubclass(function, Stateful) and is_ours(function.__init__):
        return function  # a user's subclass, too
    module = getattr(function, "__module__", None) or ""
    if module == "math":
        return lambda *args: function(*(scalars.constant(each, "An argument to `math`") for each in args))
    if callable(function) and (module.startswith(f"{PACKAGE}.asc") or module == dtypes.__name__):
        return function  # type: ignore[no-any-return]
    if not callable(function):
        raise CompileError(f"{describe(function).capitalize()} cannot be called.")
    name = getattr(function, "__name__", type(function).__name__)
    advice = (
        "; mark it @asc.jit"
        if isinstance(function, FunctionType | MethodType)
        else "; use asc.printf" * (function is print)
    )
    raise CompileError(f"A kernel cannot call `{name}`{advice}.")
