"""Structures of numbers, such as tilings. The host fills one in, and a kernel takes it as an argument."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator
from typing import Any, ClassVar, Self

import numpy as np

from ..dtypes import DType
from ..errors import type_name
from ..ir.arithmetic import cast
from ..ir.builder import StateField, is_tracing, let
from ..ir.expr import Expr
from ..ir.merge import Stateful
from .signatures import Number, check_argument


@dataclasses.dataclass(eq=False)
class Field:
    """A number in a `Struct`. `name` and `enum` are what Ascend C calls it and its type; they do nothing."""

    dtype: DType
    default: Any = 0
    name: str | None = None
    enum: str | None = None

    def holding(self, label: str, value: Any) -> Any:
        if is_tracing():
            return let(cast(check_argument(label, value, Number), self.dtype), label)
        if not isinstance(value, int | np.integer | np.bool_) and not (
            self.dtype.kind == "float" and isinstance(value, float | np.floating)
        ):
            raise TypeError(f"`{label}` is {self.dtype}, and cannot hold {type_name(value)}")
        if self.dtype.is_integer and not self.dtype.limits[0] <= int(value) <= self.dtype.limits[1]:
            raise ValueError(f"`{label}` is {self.dtype}, and cannot hold {value}")
        with np.errstate(over="ignore"):
            return self.dtype.numpy.type(value).item()


@dataclasses.dataclass(eq=False)
class StructField:
    """A `Struct` in another."""

    struct_cls: type[Struct]
    default: Struct | None = None
    name: str | None = None

    def holding(self, label: str, value: Any) -> Struct:
        if not isinstance(value, self.struct_cls | None):
            raise TypeError(f"`{label}` must be a {self.struct_cls.__name__}, not {type_name(value)}")
        return self.struct_cls() if value is None else value.create_local()


class _Member(StateField):
    def __get__(self, owner: Any, kind: type) -> Any:
        value = super().__get__(owner, kind)
        field = owner and is_tracing() and owner.struct_fields[self.name]
        # One that came from outside the kernel holds Python numbers.
        return cast(value, field.dtype) if isinstance(field, Field) else value

    def __set__(self, owner: Any, value: Any) -> None:
        super().__set__(owner, owner.struct_fields[self.name].holding(self.name, value))


class Struct(Stateful):
    """Subclass it, with a `Field` or a `StructField` for each member, and make one with keywords.

    A kernel gets a copy, whose numbers are run-time values: a new tiling compiles nothing.
    """

    struct_fields: ClassVar[dict[str, Field | StructField]] = {}

    def __init_subclass__(cls) -> None:
        own = {name: each for name, each in vars(cls).items() if isinstance(each, Field | StructField)}
        cls.struct_fields = cls.struct_fields | own
        cls.fields = tuple(cls.struct_fields)
        for name in own:
            setattr(cls, name, _Member(name))

    def __init__(self, **fields: Any) -> None:
        defaults = {name: each.default for name, each in self.struct_fields.items()}
        for name, value in (defaults | fields).items():
            setattr(self, name, value)

    def __setattr__(self, name: str, value: Any) -> None:
        if name != "origins":
            self.get_field(name)  # a misspelt field would be lost without a word
        super().__setattr__(name, value)

    def __repr__(self) -> str:
        members = (f"{name}={getattr(self, name)!r}" for name in self.fields)
        return f"{type(self).__name__}({', '.join(members)})"

    def assignable(self, name: str) -> bool:
        return name in self.fields

    @classmethod
    def get_field(cls, name: str) -> Field | StructField:
        if name not in cls.struct_fields:
            raise AttributeError(f"{cls.__name__} has no field `{name}`")
        return cls.struct_fields[name]

    def create_local(self) -> Self:
        """A copy."""
        return type(self)(**{name: getattr(self, name) for name in self.fields})

    def pack(self) -> bytes:
        """Its bytes, as C lays them out."""
        record = np.zeros((), self._layout())
        record[()] = self._record()
        return record.tobytes()

    @classmethod
    def _layout(cls) -> np.dtype[Any]:
        members = [
            (name, each.dtype.numpy if isinstance(each, Field) else each.struct_cls._layout())
            for name, each in cls.struct_fields.items()
        ]
        return np.dtype(members, align=True)

    def _record(self) -> tuple[Any, ...]:
        values = (getattr(self, name) for name in self.fields)
        return tuple(each._record() if isinstance(each, Struct) else each for each in values)


def numbers_of(kind: type[Struct], struct: Struct | None = None) -> Iterator[tuple[str, DType, Any]]:
    """The name and type of each number, nested ones included, and its value in a host's structure."""
    for name, field in kind.struct_fields.items():
        value = struct and vars(struct)[name]
        if isinstance(field, Field):
            yield name, field.dtype, value
        else:
            yield from numbers_of(field.struct_cls, value)


def made_of(kind: type[Struct], numbers: Iterator[Expr]) -> Struct:
    """The inverse of `numbers_of`, in a kernel."""
    return kind(
        **{
            name: next(numbers) if isinstance(field, Field) else made_of(field.struct_cls, numbers)
            for name, field in kind.struct_fields.items()
        }
    )
