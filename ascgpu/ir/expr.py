"""Expressions: pure, typed values. Python's operators on them build more expressions."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from types import ModuleType
from typing import Any, TypeAlias, TypeVar, dataclass_transform

from ..dtypes import DType, int32
from .ops import Op

Value: TypeAlias = "Expr | bool | int | float"
"""An expression, or a Python number that takes the type of the expression it meets."""


_T = TypeVar("_T")


@dataclass_transform(eq_default=False, frozen_default=True)
def record(cls: type[_T]) -> type[_T]:
    """A dataclass that only the type checker freezes, because a frozen one is slow to define and to make."""
    return dataclass(cls, eq=False, repr=False)


def _forward(name: str, swap: bool = False) -> Callable[[Expr, Value], Expr]:
    def method(self: Expr, other: Value) -> Expr:
        if not isinstance(other, Expr | int | float):
            return NotImplemented
        function: Callable[[Value, Value], Expr] = getattr(arithmetic, name)
        return function(other, self) if swap else function(self, other)

    return method


class Expr:
    """`//` and `%` truncate, as in C. Both operands have one type; `arithmetic.cast` changes it."""

    dtype: DType
    varying = False
    """Whether it differs between the lanes of a `Map` or `Reduce`."""

    __add__, __radd__ = _forward("add"), _forward("add", swap=True)
    __sub__, __rsub__ = _forward("subtract"), _forward("subtract", swap=True)
    __mul__, __rmul__ = _forward("multiply"), _forward("multiply", swap=True)
    __truediv__, __rtruediv__ = _forward("divide"), _forward("divide", swap=True)
    __floordiv__, __rfloordiv__ = _forward("quotient"), _forward("quotient", swap=True)
    __mod__, __rmod__ = _forward("remainder"), _forward("remainder", swap=True)
    __and__, __rand__ = _forward("bitwise_and"), _forward("bitwise_and", swap=True)
    __or__, __ror__ = _forward("bitwise_or"), _forward("bitwise_or", swap=True)
    __xor__, __rxor__ = _forward("bitwise_xor"), _forward("bitwise_xor", swap=True)
    __lshift__, __rlshift__ = _forward("shift_left"), _forward("shift_left", swap=True)
    __rshift__, __rrshift__ = _forward("shift_right"), _forward("shift_right", swap=True)
    __lt__, __gt__ = _forward("less"), _forward("less", swap=True)
    __le__, __ge__ = _forward("less_equal"), _forward("less_equal", swap=True)

    def __eq__(self, other: Value) -> Expr:  # type: ignore[override]
        return arithmetic.equal(self, other)

    def __ne__(self, other: Value) -> Expr:  # type: ignore[override]
        return ~arithmetic.equal(self, other)

    def __neg__(self) -> Expr:
        return arithmetic.negative(self)

    def __invert__(self) -> Expr:
        return arithmetic.bitwise_invert(self)

    def __bool__(self) -> bool:
        raise TypeError("this value is only known at run time, and a compile-time constant is needed")

    __hash__ = object.__hash__

    def __array_namespace__(self, *, api_version: str | None = None) -> ModuleType:
        from . import namespace

        return namespace

    @property
    def operands(self) -> tuple[Expr, ...]:
        return ()

    def with_operands(self, operands: Sequence[Expr]) -> Expr:
        raise NotImplementedError


@dataclass(eq=False)
class Const(Expr):
    value: Any
    """A NumPy scalar of the type's `storage`."""
    dtype: DType

    @cached_property
    def number(self) -> Any:
        return known(arithmetic.widen(self)) if self.dtype.is_narrow_float else self.value.item()


@dataclass(eq=False)
class Var(Expr):
    """A scalar variable of one core. The name is only a hint for readers of generated code."""

    name: str
    dtype: DType


@dataclass(eq=False)
class Input(Expr):
    """A scalar that the launch provides."""

    name: str
    dtype: DType


SLOT = Input("slot", int32)
"""Which of the launch's `SLOTS` this core belongs to. A slot is one slab of the pool."""
SLOTS = Input("slots", int32)
SUBCORE = Input("subcore", int32)
"""Which of its slot's cores this is."""


@dataclass(eq=False)
class Lane(Expr):
    """The index along one axis of the enclosing `Map` or `Reduce`."""

    axis: int
    dtype: DType = int32
    varying = True


class Apply(Expr):
    __match_args__ = ("op", "arguments", "dtype")

    def __init__(self, op: Op, arguments: tuple[Expr, ...], dtype: DType) -> None:
        self.op, self.arguments, self.dtype = op, arguments, dtype
        for argument in arguments:
            if argument.varying:
                self.varying = True

    def __repr__(self) -> str:
        return f"{self.op.name}{self.arguments}"

    @property
    def operands(self) -> tuple[Expr, ...]:
        return self.arguments

    def with_operands(self, operands: Sequence[Expr]) -> Expr:
        return Apply(self.op, tuple(operands), self.dtype)


def walk(roots: Iterable[Expr], stop: Callable[[Expr], bool] | None = None) -> Iterator[Expr]:
    """Each distinct node once, operands first, without looking inside those that `stop` picks."""
    seen: set[Expr] = set()
    path: list[tuple[Expr | None, Iterator[Expr]]] = [(None, iter(roots))]
    while path:
        for node in path[-1][1]:
            if node not in seen:
                seen.add(node)
                if (operands := node.operands) and not (stop and stop(node)):
                    path.append((node, iter(operands)))
                    break
                yield node
        else:
            if (finished := path.pop()[0]) is not None:
                yield finished


def substitute(
    roots: Sequence[Expr], change: Callable[[Expr], Expr], stop: Callable[[Expr], bool] = lambda _: False
) -> list[Expr]:
    """The roots with `change` made to every node, operands first. Shared nodes stay shared."""
    done: dict[Expr, Expr] = {}
    for node in walk(roots, stop):
        changed = not stop(node) and any(done[each] is not each for each in node.operands)
        done[node] = change(node.with_operands([done[each] for each in node.operands]) if changed else node)
    return [done[root] for root in roots]


def same(left: Expr, right: Expr) -> bool:
    """Whether two expressions plainly have the same value."""
    if left is right:
        return True
    if left.dtype is not right.dtype:
        return False
    if isinstance(left, Const) and isinstance(right, Const):
        return bool(left.value.tobytes() == right.value.tobytes())
    if isinstance(left, Apply) and isinstance(right, Apply):
        return left.op is right.op and all(map(same, left.arguments, right.arguments))
    return False


def known(value: Value) -> Any:
    """The Python number that a value is, or None if only the run will tell."""
    if isinstance(value, Const):
        return value.number
    return None if isinstance(value, Expr) else value


from . import arithmetic  # noqa: E402 (it builds on the classes above)
