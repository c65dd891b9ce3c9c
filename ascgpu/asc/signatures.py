"""Checking a call against annotations, and picking among an instruction's forms by them."""

from __future__ import annotations

import enum
import inspect
import typing
from collections.abc import Callable, Sequence
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any

from ..dtypes import DType, bool_
from ..errors import CompileError, type_name
from ..ir.expr import Expr, known
from ..spelling import did_you_mean

Integer = Annotated[Expr | int, "an integer"]
Number = Annotated[Expr | int | float, "a number"]
Flag = Annotated[bool, "True or False, known at compile time"]
"""A run-time constant is accepted, and arrives as a Python value; likewise for `Constant`."""
Constant = Annotated[int, "an integer known at compile time"]
_UNSHOWN = ("Integer", "Number", "Flag", "Constant", "Any", "DType")


class _Mismatch(Exception):
    def __init__(self, message: str, progress: int) -> None:
        super().__init__(message)
        self.progress = progress
        """How many arguments did fit."""


def call_matching(
    name: str, forms: Sequence[Callable[..., Any]], args: Any, kwargs: Any
) -> Callable[[], Any]:
    """The first form that takes these arguments, bound to them."""
    mismatches = []
    for form in forms:
        try:
            return _bind(form, args, kwargs)
        except _Mismatch as mismatch:
            mismatches.append(mismatch)
    problem = _unknown_keyword(forms, kwargs) or f"{max(mismatches, key=lambda each: each.progress)}."
    heading = "Its forms are" if forms[1:] else "Its form is"
    listing = "".join(f"\n  {as_written(name, form)}" for form in forms)
    raise CompileError(f"{name}: {problem} {heading}:{listing}")


def as_written(name: str, form: Callable[..., Any]) -> str:
    """A form as its caller sees it: with defaults, and the types of what is not a plain number."""
    parts: list[str] = []
    for each in inspect.signature(form).parameters.values():
        if each.kind is each.KEYWORD_ONLY and "*" not in parts:
            parts.append("*")
        if each.default is not each.empty:
            shown = str if isinstance(each.default, enum.Enum | DType) else repr
            parts.append(f"{each.name}={shown(each.default)}")
        elif each.name != "self":
            typed = isinstance(each.annotation, str) and each.annotation not in _UNSHOWN
            parts.append(f"{each.name}: {each.annotation}" if typed else each.name)
    return f"{name}({', '.join(parts)})"


def _unknown_keyword(forms: Sequence[Callable[..., Any]], kwargs: Any) -> str | None:
    names = [name for form in forms for name in _signature(form)[0].parameters]
    unknown = [keyword for keyword in kwargs if keyword not in names]
    return f"it has no parameter `{unknown[0]}`.{did_you_mean(unknown[0], names)}" if unknown else None


def check_argument(name: str, value: Any, hint: Any) -> Any:
    """The value as its annotation wants it, or a `CompileError`."""
    try:
        return _accept(name, value, hint, 0)
    except _Mismatch as mismatch:
        raise CompileError(f"{mismatch}.") from None


def describe(value: Any) -> str:
    if isinstance(value, type):
        return f"the class {'np.' * (value.__module__ == 'numpy')}{value.__name__}"
    return f"a run-time {value.dtype}" if isinstance(value, Expr) else type_name(value)


@cache
def _signature(form: Callable[..., Any]) -> tuple[inspect.Signature, dict[str, Any]]:
    return inspect.signature(form), typing.get_type_hints(form, include_extras=True)


def _bind(form: Callable[..., Any], args: Any, kwargs: Any) -> Callable[[], Any]:
    signature, hints = _signature(form)
    try:
        bound = signature.bind(*args, **kwargs)
    except TypeError as error:
        raise _Mismatch(str(error), -1) from None
    for progress, (name, value) in enumerate(bound.arguments.items()):
        bound.arguments[name] = _accept(name, value, hints.get(name, Any), progress)
    return lambda: form(*bound.args, **bound.kwargs)


def _accept(name: str, value: Any, hint: Any, progress: int) -> Any:
    options = typing.get_args(hint) if typing.get_origin(hint) in (typing.Union, UnionType) else (hint,)
    for option in options:
        if option in (Flag, Constant) and isinstance(value, Expr | int) and isinstance(known(value), int):
            return bool(known(value)) if option == Flag else int(known(value))
        if option not in (Flag, Constant) and _fits(value, option):
            return value
    wanted = " or ".join(map(_wanted, options))
    raise _Mismatch(f"`{name}` must be {wanted}, not {describe(value)}", progress)


def _fits(value: Any, hint: Any) -> bool:
    if isinstance(value, str) and typing.get_origin(hint) is Sequence:
        return False
    if hint == Integer:
        return isinstance(value, int) or (isinstance(value, Expr) and value.dtype.kind != "float")
    if hint == Number:
        return isinstance(value, Expr | int | float)
    if typing.get_origin(hint) is Sequence:
        return isinstance(value, Sequence) and all(_fits(item, typing.get_args(hint)[0]) for item in value)
    return hint is Any or isinstance(value, hint)


def _wanted(hint: Any) -> str:
    if typing.get_origin(hint) is Annotated:
        return str(hint.__metadata__[0])
    if typing.get_origin(hint) is Sequence:
        return f"a list, each item {_wanted(typing.get_args(hint)[0])}"
    if hint is DType:
        return "a type such as asc.float32"
    return "None" if hint is NoneType else f"a {hint.__name__.lstrip('_')}"


def is_bool(value: object) -> bool:
    return isinstance(value, bool) or (isinstance(value, Expr) and value.dtype is bool_)
