"""Element types, shared by kernels, operators and the IR."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from typing import Any, Literal

import numpy as np

Kind = Literal["bool", "int", "uint", "float", "complex", "code"]


@dataclass(frozen=True, eq=False, repr=False)
class DType:
    name: str
    kind: Kind
    size: int

    def __repr__(self) -> str:
        return self.name

    def __reduce__(self) -> tuple[Any, ...]:
        return of, (self.name,)

    def sizeof(self) -> int:
        """Bytes per element."""
        return self.size

    def is_int(self) -> bool:
        return self.is_integer

    def is_float(self) -> bool:
        return self.kind == "float"

    def is_numeric(self) -> bool:
        return self.is_int() or self.is_float()

    def is_signed(self) -> bool:
        return self.kind == "int"

    def is_unsigned(self) -> bool:
        return self.kind == "uint"

    @cached_property
    def bits(self) -> int:
        return 8 * self.size

    @cached_property
    def is_integer(self) -> bool:
        return self.kind in ("int", "uint")

    @cached_property
    def is_narrow_float(self) -> bool:
        """Whether this is a 16-bit float, which is stored as it is but computed on as float32."""
        return self.kind == "float" and self.size == 2

    @cached_property
    def limits(self) -> tuple[int, int]:
        """The lowest and highest value of an integer type."""
        info = np.iinfo(self.numpy)
        return int(info.min), int(info.max)

    @property
    def largest(self) -> float:
        """The highest finite value of a float type."""
        return (2 - 2.0**-7) * 2.0**127 if self is bfloat16 else float(np.finfo(self.numpy).max)

    @cached_property
    def numpy(self) -> np.dtype[Any]:
        if self in (hifloat8, int4x2):
            return np.dtype(np.uint8)  # NumPy has no such types
        if self is bfloat16 or self.kind == "code":
            import_module("ml_dtypes")  # which teaches NumPy the name; late, because it is slow to import
        return np.dtype(self.name)

    @cached_property
    def storage(self) -> np.dtype[Any]:
        """The NumPy type that holds an IR value: a 16-bit float or a code is held as its bits."""
        return unsigned(self.size).numpy if self.is_narrow_float or self.kind == "code" else self.numpy


bool_ = DType("bool", "bool", 1)
int8 = DType("int8", "int", 1)
int16 = DType("int16", "int", 2)
int32 = DType("int32", "int", 4)
int64 = DType("int64", "int", 8)
uint8 = DType("uint8", "uint", 1)
uint16 = DType("uint16", "uint", 2)
uint32 = DType("uint32", "uint", 4)
uint64 = DType("uint64", "uint", 8)
float16 = DType("float16", "float", 2)
bfloat16 = DType("bfloat16", "float", 2)
float32 = DType("float32", "float", 4)
float64 = DType("float64", "float", 8)
complex64 = DType("complex64", "complex", 8)
complex128 = DType("complex128", "complex", 16)
float8_e4m3fn = DType("float8_e4m3fn", "code", 1)
float8_e5m2 = DType("float8_e5m2", "code", 1)
hifloat8 = DType("hifloat8", "code", 1)
int4x2 = DType("int4x2", "code", 1)

SIGNED = (int8, int16, int32, int64)
UNSIGNED = (uint8, uint16, uint32, uint64)
FLOATS = (float16, bfloat16, float32, float64)
ALL = (bool_, *SIGNED, *UNSIGNED, *FLOATS, complex64, complex128)
CODES = (float8_e4m3fn, float8_e5m2, hifloat8, int4x2)
"""Kernels can move these and multiply them on the cube, but they are no scalar types."""

_KNOWN: dict[Any, DType] = {dtype.name: dtype for dtype in (*ALL, *CODES)}


def of(spec: Any) -> DType:
    """The type that a name, a NumPy dtype or a NumPy scalar type stands for."""
    if isinstance(spec, DType):
        return spec
    if spec not in _KNOWN:
        if spec is None:
            raise TypeError("None is not a dtype")
        dtype = np.dtype(spec)
        if not dtype.isnative:
            raise TypeError(f"dtype {dtype.str} has the wrong byte order; convert it with astype")
        if dtype.name not in _KNOWN:
            raise TypeError(f"dtype {dtype} is not supported")
        _KNOWN[spec] = _KNOWN[dtype.name]
    return _KNOWN[spec]


def unsigned(size: int) -> DType:
    """The unsigned integer type of `size` bytes."""
    return UNSIGNED[size.bit_length() - 1]


def component(dtype: DType) -> DType:
    """The type of a complex type's two parts; any other type itself."""
    return {complex64: float32, complex128: float64}.get(dtype, dtype)


def of_literal(value: bool | int | float) -> DType:
    """A Python number's type in a kernel: that of the same literal in C, but float32 for a float."""
    if isinstance(value, bool):
        return bool_
    if isinstance(value, float):
        return float32
    for dtype in (int32, int64, uint64):
        if dtype.limits[0] <= value <= dtype.limits[1]:
            return dtype
    raise OverflowError(f"{value} does not fit in 64 bits")


def usual_conversion(left: DType, right: DType) -> DType:
    """The type in which C does arithmetic on these two."""
    floats = {dtype for dtype in (left, right) if dtype.kind == "float"}
    if floats:
        return float32 if floats == {float16, bfloat16} else max(floats, key=DType.sizeof)
    return max(int32, left, right, key=lambda dtype: (dtype.size, dtype.kind == "uint"))
