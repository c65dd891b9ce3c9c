"""Python's built-in functions in a kernel, and the loops that it can have."""

from __future__ import annotations

import builtins
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Generic, NamedTuple, TypeVar

from ...dtypes import DType, float32, int32
from ...errors import CompileError
from ...formulas import absolute
from ...ir.arithmetic import cast, maximum, minimum, where
from ...ir.expr import Expr
from ..signatures import Integer, check_argument
from .scalars import binary, common_type, constant, truth

MAX_UNROLL = 4096
_T = TypeVar("_T")


class ConstExpr(Generic[_T]):
    """As an annotation: a parameter whose value is compiled into the kernel. It can also wrap a value."""

    def __init__(self, value: _T) -> None:
        self.value: _T = self.unwrap(value)

    @staticmethod
    def unwrap(obj: Any) -> Any:
        return obj.value if isinstance(obj, ConstExpr) else obj


class Range(NamedTuple):
    """A loop that runs when the kernel does."""

    start: Any
    stop: Any
    step: Any


class Turns(NamedTuple):
    """`with turns as count:` is a loop, which counts from 0."""

    advance: Callable[[], Expr]
    """Emits what comes before each turn, and gives whether there is one."""


def run_time_range(*bounds: Any) -> Range:
    if not 1 <= len(bounds) <= 3:
        raise CompileError(f"range takes 1 to 3 arguments, not {len(bounds)}.")
    for bound in bounds:
        check_argument("range", bound, Integer)
    return Range(0, bounds[0], 1) if len(bounds) == 1 else Range(*(*bounds, 1)[:3])


def static_range(*bounds: Any) -> tuple[int, ...]:
    """A loop that is unrolled, so that its index is known at compile time."""
    numbers = range(*(constant(bound, "The bounds of an unrolled range") for bound in bounds))
    if numbers[MAX_UNROLL:]:
        raise CompileError(f"A loop can be unrolled at most {MAX_UNROLL} times; use range.")
    return tuple(numbers)


def items_of(sequence: Any) -> tuple[Any, ...]:
    if isinstance(sequence, Range):
        return static_range(*sequence)
    if isinstance(sequence, Sequence | dict):
        return (
            static_range(sequence.start, sequence.stop, sequence.step)
            if isinstance(sequence, range)
            else tuple(sequence)
        )
    raise CompileError(f"A {type(sequence).__name__} cannot be iterated over or unpacked.")


def length(sequence: Any) -> int:
    return len(
        sequence if isinstance(sequence, Sequence) and not isinstance(sequence, Range) else items_of(sequence)
    )


def _extreme(symbol: str, *values: Any) -> Any:
    best, *rest = items_of(values[0]) if len(values) == 1 else values
    for value in rest:
        if not isinstance(value, Expr) and not isinstance(best, Expr):
            best = value if binary(symbol, value, best) else best
            continue
        dtype = common_type(best, value)
        best, value = cast(best, dtype), cast(value, dtype)
        if dtype.is_integer:
            best = (maximum if symbol == ">" else minimum)(best, value)
        else:
            best = where(binary(symbol, value, best), value, best)
    return best


def _converter(python: Callable[..., Any], kinds: tuple[str, ...], dtype: DType) -> Callable[..., Any]:
    def convert(value: Any = 0) -> Any:
        if isinstance(value, Expr):
            return cast(value, common_type(value, cast(0, dtype)) if value.dtype.kind in kinds else dtype)
        return python(value)

    return convert


def _abs(value: Any) -> Any:
    return absolute(cast(value, common_type(value, 0))) if isinstance(value, Expr) else abs(value)


def _isinstance(value: Any, kinds: Any) -> bool:
    """A run-time scalar counts as a bool, an int or a float."""
    if isinstance(value, Expr):
        value = {"bool": False, "float": 0.0}.get(value.dtype.kind, 0)
    return isinstance(value, kinds)


def _on_constants(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *values: function(
        *(constant(value, f"The argument of {function.__name__}") for value in values)
    )


BUILTINS: dict[object, Callable[..., Any]] = {
    **{each: each for each in (dict, issubclass, type)},
    **{each: _on_constants(each) for each in (repr, str, round)},
    builtins.abs: _abs,
    bool: truth,
    enumerate: lambda items, start=0: tuple(enumerate(items_of(items), start)),
    float: _converter(float, ("float",), float32),
    int: _converter(int, ("int", "uint"), int32),
    isinstance: _isinstance,
    len: length,
    list: lambda items=(): list(items_of(items)),
    max: partial(_extreme, ">"),
    min: partial(_extreme, "<"),
    range: run_time_range,
    tuple: lambda items=(): items_of(items),
    zip: lambda *sequences, strict=False: tuple(zip(*map(items_of, sequences), strict=strict)),
}
