"""An operator's parameters. Its function's annotations say what each is, in `ops` and in aclnn alike."""

from __future__ import annotations

import enum
import inspect
import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from types import NoneType, UnionType
from typing import Annotated, Any, TypeAlias, Union, get_args, get_origin, get_type_hints

import numpy as np

from .. import dtypes
from ..dtypes import DType, bool_, int32, int64, uint8
from ..errors import type_name
from .lazy.tensor import Tensor
from .rules import invalid


class Kind(enum.Enum):
    """Each value is how `ops` annotates such a parameter."""

    TENSOR = "Array"
    TENSORS = "Sequence[Array]"
    SCALAR = "Number"
    INTS = "int | Sequence[int]"
    INT = "int"
    FLOAT = "float"
    BOOL = "bool"
    STR = "str"
    DTYPE = "DTypeLike"


Scalar: TypeAlias = Annotated[float, Kind.SCALAR, "promotes"]
"""An `aclScalar` that takes part in promotion, as `other` does in `aclnnAdds`."""
Factor: TypeAlias = Annotated[float, Kind.SCALAR, "fits"]
"""An `aclScalar` that must be of no higher a class than the promoted type, as `alpha` must."""
Value: TypeAlias = Annotated[float, Kind.SCALAR]
"""An `aclScalar` that may be any number."""
Ints: TypeAlias = Annotated[Sequence[int], Kind.INTS]
"""An `aclIntArray`. `ops` takes a lone int as well."""
Indices: TypeAlias = Annotated[Tensor, (int32, int64)]
"""A tensor that is annotated with its own types takes no part in promotion."""
Mask: TypeAlias = Annotated[Tensor, (bool_, uint8)]

_NUMBERS: tuple[Any, ...] = (bool, int, float, complex)
_PLAIN = {
    Tensor: Kind.TENSOR,
    int: Kind.INT,
    float: Kind.FLOAT,
    bool: Kind.BOOL,
    str: Kind.STR,
    DType: Kind.DTYPE,
}


@dataclass(frozen=True)
class Parameter:
    name: str
    kind: Kind
    default: Any
    optional: bool
    """Whether it may be None; for a list of tensors, whether its members may."""
    types: tuple[DType, ...] | None
    """A tensor's own, if it has not the operator's."""
    role: str | None
    from_output: bool
    """A keyword-only `dtype` is no aclnn parameter. There it is the first output's type."""

    @property
    def holds_tensors(self) -> bool:
        return self.kind in (Kind.TENSOR, Kind.TENSORS)

    def plain(self, value: Any) -> Any:
        """An argument that is no tensor, as a Python value."""
        try:
            return _CONVERTERS[self.kind](value)
        except (TypeError, ValueError, OverflowError) as error:
            wanted = f"`{self.name}` must be {_WANTED[self.kind]}"
            raise invalid(
                f"{wanted}: {error}"
                if self.kind is Kind.DTYPE
                else f"{wanted}, not {value!r:.40} ({type_name(value)})"
            ) from None


def _number(value: Any) -> complex:
    value = value.item() if isinstance(value, np.generic | np.ndarray) else value
    number: complex = next((kind for kind in _NUMBERS if isinstance(value, kind)), _refuse)(value)
    fits = not isinstance(number, int) or int64.limits[0] <= number <= dtypes.uint64.limits[1]
    return number if fits else _refuse(value)


def _refuse(value: Any) -> Any:
    raise TypeError


def _int(value: Any) -> int:
    number = operator.index(value)
    return int(number) if int64.limits[0] <= number <= int64.limits[1] else _refuse(value)


_CONVERTERS: dict[Kind, Callable[[Any], Any]] = {
    Kind.SCALAR: _number,
    Kind.INTS: lambda value: tuple(map(_int, value if np.iterable(value) else [value])),
    Kind.INT: _int,
    Kind.FLOAT: lambda value: float(_number(value)),  # type: ignore[arg-type]
    Kind.BOOL: lambda value: bool(value) if _number(value) in (0, 1) else _refuse(value),
    Kind.STR: lambda value: str(value) if isinstance(value, str) else _refuse(value),
    Kind.DTYPE: lambda value: dtypes.of(
        str(value).removeprefix("torch.") if type(value).__module__ == "torch" else value
    ),
}
_WANTED = {
    Kind.SCALAR: "a number that fits 64 bits",
    Kind.INTS: "a list of ints",
    Kind.INT: "an int that fits 64 bits",
    Kind.FLOAT: "a real number",
    Kind.BOOL: "True or False",
    Kind.STR: "a str",
    Kind.DTYPE: "a type",
}


def parameters_of(function: Callable[..., Any]) -> list[Parameter]:
    hints = get_type_hints(function, include_extras=True)
    return [_parse(each, hints[name]) for name, each in inspect.signature(function).parameters.items()]


def _parse(parameter: inspect.Parameter, hint: Any) -> Parameter:
    many = get_origin(hint) is list
    hint = get_args(hint)[0] if many else hint
    optional = get_origin(hint) in (Union, UnionType)
    hint = next(each for each in get_args(hint) if each is not NoneType) if optional else hint
    base, *marks = get_args(hint) if get_origin(hint) is Annotated else (hint,)

    def mark(kind: type) -> Any:
        return next((each for each in marks if isinstance(each, kind)), None)

    kind = Kind.TENSORS if many else mark(Kind) or _PLAIN[base]
    keyword = parameter.kind is parameter.KEYWORD_ONLY
    return Parameter(parameter.name, kind, parameter.default, optional, mark(tuple), mark(str), keyword)
