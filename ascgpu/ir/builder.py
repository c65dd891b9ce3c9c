"""The builder: where statements go, and what each name and field holds while a program is traced."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, Literal, TypeVar, dataclass_transform

from ..dtypes import DType, float32, int32, int64
from ..errors import CompileError, Location
from .access import ONE, ZERO, Access, Load, as_shape
from .arithmetic import as_expr, const, where
from .expr import Const, Expr, Input, Value, Var, known
from .keys import key_of, number_of
from .merge import Key, State, Stateful, Unusable, lookup
from .statements import GROUP, Assign, Instruction, Map, Observe, Product, Reduce, Statement, Store

MAX_STATEMENTS = 200_000

_current: ContextVar[Builder | None] = ContextVar("builder", default=None)
_S = TypeVar("_S", bound=Stateful)


class Builder:
    def __init__(self, location: Location | None = None, pipe: str | None = None) -> None:
        self.body: list[Statement] = []
        self.state: State = {}
        self.changed: list[Key] = []
        """Every key that was set, in order, so that a merge need not compare whole states."""
        self.reachable = True
        self.location = location or Location("<generated>", 0, "<generated>")
        self.pipe = pipe
        self.size = 0
        self.depth = 0
        """How many calls are being traced into."""
        self.unrolled: list[range] = []
        """The turns that each unrolled loop around here has left."""

    @contextmanager
    def active(self) -> Iterator[Builder]:
        token = _current.set(self)
        try:
            yield self
        finally:
            _current.reset(token)

    @contextmanager
    def nested(self) -> Iterator[list[Statement]]:
        """Collect what is emitted in a new list."""
        outer, self.body = self.body, []
        try:
            yield self.body
        finally:
            self.body = outer

    def grow(self, still_to_come: int = 0) -> None:
        self.size += 1
        if self.size + still_to_come > MAX_STATEMENTS:
            raise CompileError(f"The kernel grows past {MAX_STATEMENTS} statements; unroll less of it.")

    def get(self, key: Key) -> Any:
        value = lookup(self.state, key)
        if isinstance(value, Unusable):
            raise CompileError(f"`{key[1]}` {value.reason}.")
        return value

    def set(self, key: Key, value: Any) -> None:
        self.state[key] = value
        self.changed.append(key)


def current() -> Builder:
    builder = _current.get()
    if builder is None:
        raise CompileError("This can only be used inside a function marked @asc.jit.")
    return builder


def is_tracing() -> bool:
    return _current.get() is not None


def emit(statement: Statement) -> None:
    builder = current()
    builder.grow()
    if builder.reachable:
        builder.body.append(statement)


def let(value: Value, name: str = "t") -> Expr:
    """Work a scalar out here, once, and give a name for it that never changes."""
    value = as_expr(value)
    if isinstance(value, Const | Var | Input):
        return value
    variable = Var(name, value.dtype)
    emit(Assign(variable, value))
    return variable


class Cell:
    """A variable that starts as 0, for a pass, which cannot have the builder follow it through the kernel."""

    def __init__(self, name: str, dtype: DType) -> None:
        self._variable = Var(name, dtype)
        self.set(const(0, dtype))

    def get(self) -> Expr:
        return snapshot(self._variable)

    def set(self, value: Expr) -> None:
        emit(Assign(self._variable, value))


def snapshot(variable: Var) -> Expr:
    """A copy that a later assignment leaves as it is."""
    copy = Var(variable.name, variable.dtype)
    emit(Assign(copy, variable))
    return copy


def load(access: Access) -> Expr:
    """A scalar is read at once; lanes are read by the `store` or `reduce` that uses them."""
    return Load(access) if access.strides else let(Load(access), "loaded")


def observe(counter: Access) -> Expr:
    target = Var("observed", counter.dtype)
    emit(Observe(target, counter))
    return target


def store(shape: Sequence[Value], *stores: tuple[Access, Expr], atomic: bool = False) -> None:
    extents = tuple(let(extent, "extent") for extent in as_shape(shape))
    if all(known(extent) is None or known(extent) > 0 for extent in extents):
        emit(Map(extents, tuple(Store(access, value) for access, value in stores), atomic))


def product(shape: Sequence[Value], target: Access, left: Access, right: Access, adds: Value = False) -> None:
    """A `Product` of rows, columns and depth. Each matrix is given with two strides: its pitch, and 1.

    A target whose groups of columns lie apart has three, with theirs in the middle.
    """
    (rows, columns, depth), group = as_shape(shape), const(GROUP, int64)
    pitch, *between, _ = target.strides
    target = dataclasses.replace(target, strides=(pitch, *(between or [group]), ONE, ZERO))
    left = dataclasses.replace(left, strides=(left.strides[0], ZERO, ZERO, ONE))
    right = dataclasses.replace(right, strides=(ZERO, group, ONE, right.strides[0]))
    emit(Product(as_shape([rows, columns // GROUP, GROUP, depth]), target, left, right, as_expr(adds)))


def reduce(how: Literal["any", "minimum", "maximum"], shape: Sequence[Value], value: Expr) -> Expr:
    """Of float32s, NaN wins, and 0.0 is above -0.0."""
    if value.dtype is float32:
        direction = 1 if how == "maximum" else -1
        found = reduce(how, shape, key_of(value, direction))
        return let(
            where(found == int32.limits[direction < 0], -direction * math.inf, number_of(found, float32))
        )
    target = Var(how, value.dtype)
    emit(Reduce(target, how, as_shape(shape), value))
    return target


@contextmanager
def instruction(name: str, pipe: str | None) -> Iterator[None]:
    """Collect one instruction. One whose pipe depends on its operands sets the builder's `pipe`."""
    builder = current()
    outer_pipe, builder.pipe = builder.pipe, pipe
    with builder.nested() as body:
        yield
    builder.body.append(Instruction(body, name, builder.pipe, builder.location))
    builder.pipe = outer_pipe


_ALIASED = Unusable(
    "of this object may have been changed through another name that was chosen at run time; "
    "make the change before choosing, or change a copy, such as `tensor[0:]`"
)


class StateField:
    def __init__(self, name: str) -> None:
        self.name = name

    def __get__(self, owner: Stateful | None, kind: type) -> Any:
        if owner is None:
            return self
        builder = _current.get()
        return builder.get((owner, self.name)) if builder else vars(owner)[self.name]

    def __set__(self, owner: Stateful, value: Any) -> None:
        if builder := _current.get():
            builder.set((owner, self.name), value)
            for alias in owner.aliases():
                builder.set((alias, self.name), _ALIASED)
        else:
            vars(owner)[self.name] = value


@dataclass_transform(eq_default=False)
def stateful(cls: type[_S]) -> type[_S]:
    """Make a dataclass whose fields live in the builder's state, and so follow control flow."""
    dataclasses.dataclass(cls, eq=False, repr=False, init="__init__" not in vars(cls))
    cls.fields = tuple(field.name for field in dataclasses.fields(cls))  # type: ignore[arg-type]
    for name in cls.fields:
        setattr(cls, name, StateField(name))
    return cls
