"""A kernel's arguments: what kind each is, which decides the code, and what it passes at launch."""

from __future__ import annotations

import ctypes
import enum
from collections.abc import Hashable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from .. import dtypes
from ..drivers import Driver, home_of
from ..dtypes import DType, bool_, float32, int32, int64
from ..errors import type_name
from ..ir.arithmetic import const
from ..ir.expr import Input
from ..memory import arrays
from ..memory.space import GLOBAL_MEMORY
from .frontend.builtins import ConstExpr
from .frontend.outside import fingerprint
from .pointers import GlobalAddress, Region


class Kind(NamedTuple):
    role: str
    """`pointer`, `scalar` or `constant`."""
    detail: Hashable
    """The dtype, or a constant's fingerprint."""


def kind_of(name: str, value: Any, is_constant: bool) -> Kind:
    if is_constant or value is None or isinstance(value, ConstExpr):
        return Kind("constant", fingerprint(value))
    if isinstance(value, GlobalAddress):
        return Kind("pointer", value.dtype)
    if home_of(value) is not None:
        return Kind("pointer", _dtype_of(name, value))
    if isinstance(value, np.generic):
        return Kind("scalar", _dtype_of(name, value))
    if isinstance(value, int) and not isinstance(value, enum.Enum):
        if not int32.limits[0] <= value <= int32.limits[1]:
            raise ValueError(
                f"`{name}` is {value}, and a Python int is passed as int32; "
                "pass np.int64(value), or for a device address asc.GlobalAddress(address, dtype)"
            )
        return Kind("scalar", bool_ if isinstance(value, bool) else int32)
    if isinstance(value, float):
        return Kind("scalar", float32)
    raise TypeError(
        f"`{name}` must be a NumPy or CuPy array, an asc.GlobalAddress or a number, not {type_name(value)}; "
        "for any other value, annotate the parameter asc.ConstExpr"
    )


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
        self.inputs: list[tuple[Input, ...]] = []
        for name, (role, dtype) in zip(names, kinds, strict=True):
            if role == "pointer":
                self.inputs.append(
                    tuple(Input(f"{name}_{part}", int64) for part in ("base", "size", "offset"))
                )
            else:
                self.inputs.append(
                    (Input(name, dtype),) if isinstance(dtype, DType) and role == "scalar" else ()
                )
        self.written: set[int] = set()
        """The pointers that the kernel may store through."""

    def as_traced(self, values: Sequence[Any]) -> list[Any]:
        """What the kernel's function is given."""
        traced = list(values)
        for number, (kind, inputs) in enumerate(zip(self.kinds, self.inputs, strict=True)):
            if kind.role == "pointer":
                base, size, offset = inputs
                traced[number] = GlobalAddress.into(
                    Region(base, size, const(number, int64)), offset, dtypes.of(kind.detail)
                )
            elif inputs:
                traced[number] = inputs[0]
            elif isinstance(values[number], ConstExpr):
                traced[number] = values[number].value
        return traced


class Passed:
    """One launch's arguments, as numbers and as pieces of a driver's memory."""

    def __init__(self, parameters: Parameters, values: Sequence[Any], driver: Driver) -> None:
        self.numbers: list[Any] = []
        self.regions: dict[int, int] = {}
        self._keep: list[object] = []
        names, kinds, written = parameters.names, parameters.kinds, parameters.written
        flat = {
            number: _flat(names[number], value, number in written)
            for number, value in enumerate(values)
            if kinds[number].role == "pointer" and not isinstance(value, GlobalAddress)
        }
        self._staging = arrays.Staging(driver, list(flat.values()))
        self._outputs = [index for index, number in enumerate(flat) if number in written]
        addresses: Mapping[int, int] = dict(zip(flat, self._staging.addresses, strict=True))
        for number, ((role, dtype), value) in enumerate(zip(kinds, values, strict=True)):
            if number in flat:
                self._add_pointer(addresses[number], flat[number].nbytes, 0)
            elif role == "pointer":
                self._add_device_address(names[number], value.offset, driver)
            elif role == "scalar":
                self.numbers.append(_number(value, dtypes.of(dtype)))

    def write_back(self) -> None:
        for index in self._outputs:
            self._staging.write_back(index)

    def _add_pointer(self, base: int, size: int, offset: int) -> None:
        self.numbers += (base, size, offset)
        self.regions[base] = max(size, self.regions.get(base, 0))

    def _add_device_address(self, name: str, address: int, driver: Driver) -> None:
        place = GLOBAL_MEMORY.find(address)
        if place is None:
            self._add_pointer(0, 0, 0)  # it faults only if the kernel uses it
            return
        allocation = place.allocation.on(driver, f"`{name}`")
        self._keep.append(allocation)
        self._add_pointer(allocation.buffer.address, allocation.nbytes, place.offset)


def _flat(name: str, array: Any, written: bool) -> Any:
    if written and not arrays.is_writable(array):
        raise ValueError(f"`{name}` is read-only, and the kernel writes to it")
    if arrays.is_flat(array):
        return array
    if written:
        raise ValueError(f"`{name}` must be C-contiguous and aligned, because the kernel writes to it")
    return array.copy("C")


def _number(value: Any, dtype: DType) -> Any:
    if isinstance(value, np.generic):
        return value.view(dtype.storage).item()
    return ctypes.c_float(value).value if dtype is float32 else value
