"""Checking a call against annotations, and picking among an instruction's forms by them."""

from __future__ import annotations

import inspect
import typing
from collections.abc import Callable, Sequence
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any

from ..errors import CompileError, type_name
from ..ir.expr import Expr, known

Integer = Annotated[Expr | int, "an integer"]
Number = Annotated[Expr | int | float, "a number"]
Flag = Annotated[bool, "True or False, known at compile time"]
"""A run-time constant is accepted, and arrives as a Python value; likewise for `Constant`."""
Constant = Annotated[int, "an integer known at compile time"]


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
    nearest = max(mismatches, key=lambda each: each.progress)
    listing = "".join(f"\n  {name}({', '.join(_signature(form)[0].parameters)})" for form in forms)
    raise CompileError(f"{name}: {nearest}." + (f" Its forms are:{listing}" if forms[1:] else ""))


def check_argument(name: str, value: Any, hint: Any) -> Any:
    """The value as its annotation wants it, or a `CompileError`."""
    try:
        return _accept(name, value, hint, 0)
    except _Mismatch as mismatch:
        raise CompileError(f"{mismatch}.") from None


def describe(value: Any) -> str:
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
    return "None" if hint is NoneType else f"a {hint.__name__.lstrip('_')}"
