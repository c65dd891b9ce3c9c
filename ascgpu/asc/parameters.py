"""A kernel's arguments: what kind each is, which decides the code that is compiled."""

from __future__ import annotations

import enum
import inspect
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from .. import dtypes
from ..drivers import home_of
from ..dtypes import DType, bool_, float32, int32, int64, uint8
from ..errors import type_name
from ..ir.arithmetic import const
from ..ir.expr import Input
from .address_table import Region
from .frontend.builtins import ConstExpr
from .frontend.outside import admit, fingerprint
from .pointers import GlobalAddress
from .struct import Struct, made_of, numbers_of
from .tensor_list import TensorList


class Kind(NamedTuple):
    role: str
    """`pointer`, `scalar`, `struct` or `constant`."""
    detail: Any
    """The dtype, a structure's class, or a constant's fingerprint."""


_INT32 = Kind("scalar", int32)
_POINTERS: dict[Any, Kind] = {}
"""By NumPy's dtype."""


def kind_of(name: str, value: Any, is_constant: bool) -> Kind:
    if not is_constant:  # the commonest first
        if type(value) is np.ndarray and (kind := _POINTERS.get(value.dtype)):
            return kind
        if type(value) is int and -(1 << 31) <= value < 1 << 31:
            return _INT32
    if is_constant or value is None or isinstance(value, ConstExpr):
        return Kind("constant", fingerprint(value))
    if isinstance(value, GlobalAddress):
        return Kind("pointer", value.dtype)
    if isinstance(value, TensorList):
        return Kind("pointer", uint8)
    if isinstance(value, Struct):
        return Kind("struct", type(value))
    if home_of(value) is not None:
        return _POINTERS.setdefault(value.dtype, Kind("pointer", _dtype_of(name, value)))
    if isinstance(value, np.generic) and _dtype_of(name, value).kind != "code":
        return Kind("scalar", _dtype_of(name, value))
    if isinstance(value, int) and not isinstance(value, enum.Enum):
        if not int32.limits[0] <= value <= int32.limits[1]:
            raise ValueError(
                f"`{name}` is {value}, and a Python int is passed as int32; "
                "pass np.int64(value), or for a device address asc.GlobalAddress(address, dtype)"
            )
        return Kind("scalar", bool_) if isinstance(value, bool) else _INT32
    if isinstance(value, float):
        return Kind("scalar", float32)
    raise TypeError(
        f"`{name}` must be an array, an asc.GlobalAddress, a Struct or a number, not {type_name(value)}; "
        "for any other value, annotate the parameter asc.ConstExpr"
    )


def require_as_annotated(parameter: inspect.Parameter, kind: Kind) -> None:
    """Annotations choose no types, but they show up arguments that are given in the wrong order."""
    annotation = parameter.annotation
    wanted = getattr(annotation, "__name__", str(annotation)).rpartition(".")[2]
    if (wanted, kind.role) in (("int", "pointer"), ("float", "pointer"), ("GlobalAddress", "scalar")):
        given = "an array or an address" if kind.role == "pointer" else "a number"
        raise TypeError(f"`{parameter.name}` is annotated {wanted}, and is given {given}")


def _dtype_of(name: str, value: Any) -> DType:
    try:
        dtype = dtypes.of(value.dtype)
    except TypeError as error:
        raise TypeError(f"`{name}`: {error}") from None
    if dtype.kind == "complex":
        raise TypeError(f"`{name}`: kernels do not take {dtype}")
    return dtype


class Parameters:
    """The inputs of one compiled kernel. A pointer takes three: a base, a size and an offset."""

    def __init__(self, names: Sequence[str], kinds: Sequence[Kind]) -> None:
        self.names, self.kinds = names, kinds
        self.pointer_numbers = [number for number, kind in enumerate(kinds) if kind.role == "pointer"]
        self.inputs: list[tuple[Input, ...]] = []
        self.bases: list[int] = []
        """Where the pointers' bases are among all the inputs."""
        for name, (role, dtype) in zip(names, kinds, strict=True):
            if role == "pointer":
                self.bases.append(sum(map(len, self.inputs)))
                self.inputs.append(
                    tuple(Input(f"{name}_{part}", int64) for part in ("base", "size", "offset"))
                )
            elif isinstance(dtype, type):
                self.inputs.append(
                    tuple(Input(f"{name}_{field}", each) for field, each, _ in numbers_of(dtype))
                )
            else:
                self.inputs.append(
                    (Input(name, dtype),) if isinstance(dtype, DType) and role == "scalar" else ()
                )
        self.written: set[int] = set()
        """The pointers that the kernel may store through."""

    def note_written(self, bases: set[Input]) -> None:
        self.written = {number for number, group in enumerate(self.inputs) if bases.intersection(group[:1])}

    def pointers(self, numbers: Sequence[int]) -> dict[int, Sequence[int]]:
        """Of a launch's numbers, each pointer's base, size and offset, by its parameter's number."""
        return {
            number: numbers[at : at + 3] for number, at in zip(self.pointer_numbers, self.bases, strict=True)
        }

    def as_traced(self, values: Sequence[Any]) -> list[Any]:
        """What the kernel's function is given."""
        traced = list(values)
        for number, (kind, inputs) in enumerate(zip(self.kinds, self.inputs, strict=True)):
            if kind.role == "pointer":
                base, size, offset = inputs
                traced[number] = GlobalAddress.into(
                    Region(base, size, const(number, int64)), offset, dtypes.of(kind.detail)
                )
            elif kind.role == "struct":
                traced[number] = made_of(type(values[number]), iter(inputs))
            elif inputs:
                traced[number] = inputs[0]
            elif isinstance(values[number], ConstExpr):
                traced[number] = admit(values[number])
        return traced
