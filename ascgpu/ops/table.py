"""The operator table. One entry gives the array function, the aclnn pair, the twin and their checks."""

from __future__ import annotations

import enum
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from importlib import import_module
from pkgutil import iter_modules
from typing import Any, Literal, TypeVar

from .. import dtypes
from ..dtypes import DType, bfloat16, bool_, complex64, complex128, float16, float32, uint8
from .parameters import Parameter, parameters_of

_F = TypeVar("_F", bound=Callable[..., Any])

CHIP_FLOATS = (float16, bfloat16, float32)
FLOATS = dtypes.FLOATS
INTEGERS = (*dtypes.SIGNED, uint8)
NUMBERS = (*INTEGERS, *FLOATS)
REALS = (bool_, *NUMBERS)
WIDE_UNSIGNED = dtypes.UNSIGNED[1:]
COMPLEX = (complex64, complex128)


class Typing(enum.Enum):
    """What becomes of the tensors that have the operator's own types, before its function sees them."""

    PROMOTE = enum.auto()
    """They are converted to their common type."""
    FLOATING = enum.auto()
    """Likewise, but an integer or bool type gives way to float32."""
    SAME = enum.auto()
    """They must have one type, and so must the outputs that have no type of their own."""


@dataclass(frozen=True)
class Output:
    name: str
    """If that is a parameter's name, the result is written into that argument."""
    dtype: DType | Literal["promoted", "returned"] = "promoted"
    """The result is converted to this first. Only a promoted one may then be cast up a class or narrowed."""
    also: tuple[DType, ...] = ()
    """Other types that the caller's tensor may have."""
    optional: bool = False
    many: bool = False
    """Whether it is a list of tensors."""
    any_shape: bool = False
    """Whether the caller's tensor only needs as many elements as the result. A 0-d one always fits [1]."""


@dataclass(frozen=True, eq=False)
class Operator:
    name: str
    """Without `aclnn`."""
    function: Callable[..., Any]
    types: tuple[DType, ...]
    typing: Typing
    outputs: tuple[Output, ...]
    trailing: str | None
    channels_first: bool

    @cached_property
    def parameters(self) -> list[Parameter]:
        return parameters_of(self.function)

    @cached_property
    def python_name(self) -> str:
        return re.sub("(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", self.name).lower()

    @cached_property
    def separate_outputs(self) -> list[Output]:
        """Those that are not written into an argument."""
        return [each for each in self.outputs if all(each.name != other.name for other in self.parameters)]

    @property
    def family(self) -> str:
        return self.function.__module__.rpartition(".")[2]


_ENTERED: dict[str, Operator] = {}


def operator(
    name: str,
    types: Sequence[DType],
    typing: Typing = Typing.PROMOTE,
    *,
    outputs: Sequence[Output | str] = ("out",),
    in_place: bool | Mapping[str, str] = False,
    trailing: str | None = None,
    channels_first: bool = False,
) -> Callable[[_F], _F]:
    """Enter a function in the table, and leave it as it is for others to call.

    It takes the aclnn inputs in their order, and returns its outputs in theirs; None for one that this call
    does not write. `in_place` adds the twin that writes the first output into the first argument, or each
    output named into the argument named. `trailing` is a last parameter that aclnn has after the outputs.
    `channels_first` refuses tensors whose format says that their axes are in another order.
    """

    def enter(function: _F) -> _F:
        assert name not in _ENTERED, name
        results = tuple(Output(each) if isinstance(each, str) else each for each in outputs)
        entry = _ENTERED[name] = Operator(
            name, function, tuple(types), typing, results, trailing, channels_first
        )
        if in_place:
            into = {results[0].name: function.__code__.co_varnames[0]} if in_place is True else in_place
            results = tuple(replace(each, name=into.get(each.name, each.name)) for each in results)
            _ENTERED[f"Inplace{name}"] = replace(entry, name=f"Inplace{name}", outputs=results)
        return function

    return enter


@cache
def operators() -> Mapping[str, Operator]:
    from . import families  # which fill the table

    for module in iter_modules(families.__path__):
        import_module(f"{families.__name__}.{module.name}")
    return _ENTERED
