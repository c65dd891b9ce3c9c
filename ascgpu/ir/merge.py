"""Reconciling the values that one name holds on different paths.

What differs between the paths moves into variables; what they agree on stays a compile-time value.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any, ClassVar, Self
from weakref import WeakKeyDictionary, WeakSet

from .. import dtypes
from ..dtypes import DType
from .arithmetic import as_expr
from .expr import Expr, record, same

Key = tuple[object, object]
State = dict[Key, Any]
"""What each (owner, name) holds at one point of the program being built."""
Sample = tuple[Any, State]
"""A value, with the state in which its fields are to be read."""


@dataclass(frozen=True)
class Unusable:
    """Stands for a value that the paths disagree on beyond repair. Reading it is an error."""

    reason: str


UNSET = Unusable("is not set on every path to here")


class Stateful:
    """An object whose fields change in place as the program runs. See `builder.stateful`."""

    fields: ClassVar[tuple[str, ...]] = ()
    copyable: ClassVar[bool] = True
    """Whether a copy is as good as the original, so that a name may hold either of two."""

    origins: frozenset[Stateful] = frozenset()
    """If it was made by a merge, the objects that it stands for, one on each path."""

    def blank(self) -> Self:
        """Another of its type, with no field set."""
        return object.__new__(type(self))

    def aliases(self) -> set[Stateful]:
        """The other objects that, on some path, might be this very one."""
        origins = self.origins or {self}
        return {*origins, *(twin for origin in origins for twin in _twins.get(origin, ()))} - {self}

    def assignable(self, name: str) -> bool:
        """Whether a kernel's own code may assign to this field."""
        return False


_twins: WeakKeyDictionary[Stateful, WeakSet[Stateful]] = WeakKeyDictionary()


def lookup(state: State, key: Key) -> Any:
    owner, name = key
    if key in state or not isinstance(owner, Stateful):
        return state.get(key, UNSET)
    return vars(owner).get(str(name), UNSET)  # an object that was made outside any kernel


@record
class Fixed:
    value: Any


@record
class Compound:
    examples: Sequence[Any]
    parts: tuple[Pattern, ...]


Pattern = Fixed | Compound | DType
"""The form that a set of values share. A dtype marks a place that needs a variable."""


def unify(samples: Sequence[Sample]) -> Pattern:
    values = [value for value, _ in samples]
    first = values[0]
    if all(_identical(first, value) for value in values):
        return Fixed(first)
    for value in values:
        if isinstance(value, Unusable):
            return Fixed(value)
    if all(isinstance(value, Expr | int | float) for value in values):
        types = {as_expr(value).dtype for value in values}
        return reduce(dtypes.usual_conversion, sorted(types, key=str))
    parts = [_parts(sample) for sample in samples]
    if all(type(value) is type(first) for value in values) and len({len(each) for each in parts}) == 1:
        patterns = tuple(unify(column) for column in zip(*parts, strict=True))
        if patterns and not any(map(_is_unusable, patterns)):
            return Compound(values, patterns)
    return Fixed(Unusable("holds different kinds of thing on different paths to here"))


def leaves(pattern: Pattern, sample: Sample) -> Iterator[Any]:
    """The parts of a value that go into the pattern's variables."""
    if isinstance(pattern, DType):
        yield sample[0]
    elif isinstance(pattern, Compound):
        for inner, part in zip(pattern.parts, _parts(sample), strict=True):
            yield from leaves(inner, part)


def variable_types(pattern: Pattern) -> list[DType]:
    if isinstance(pattern, Compound):
        return [dtype for inner in pattern.parts for dtype in variable_types(inner)]
    return [pattern] if isinstance(pattern, DType) else []


def rebuild(pattern: Pattern, variables: Iterator[Expr]) -> Any:
    """A value of the pattern's form, made of these variables."""
    if isinstance(pattern, Fixed):
        return pattern.value
    if isinstance(pattern, DType):
        return next(variables)
    parts = [rebuild(inner, variables) for inner in pattern.parts]
    example = pattern.examples[0]
    if not isinstance(example, Stateful):
        return getattr(example, "_make", type(example))(parts)
    twin = example.blank()
    for name, part in zip(twin.fields, parts, strict=True):
        setattr(twin, name, part)
    twin.origins = frozenset(origin for each in pattern.examples for origin in each.origins or {each})
    for origin in twin.origins:
        _twins.setdefault(origin, WeakSet()).add(twin)
    return twin


def outline(pattern: Pattern) -> object:
    """Something that is equal for two patterns of one form."""
    if isinstance(pattern, Compound):
        return tuple(map(outline, pattern.parts))
    return _is_unusable(pattern) if isinstance(pattern, Fixed) else pattern


def _is_unusable(pattern: Pattern) -> bool:
    return isinstance(pattern, Fixed) and isinstance(pattern.value, Unusable)


def _identical(left: Any, right: Any) -> bool:
    if isinstance(left, Expr) and isinstance(right, Expr):
        return same(left, right)
    # Comparing the text keeps 1, 1.0 and True apart, and 0.0 from -0.0.
    return left is right or (isinstance(left, int | float | str) and repr(left) == repr(right))


def _parts(sample: Sample) -> list[Sample]:
    value, state = sample
    if isinstance(value, Stateful) and value.copyable:
        return [(lookup(state, (value, name)), state) for name in value.fields]
    return [(item, state) for item in value] if isinstance(value, tuple | list) else []
