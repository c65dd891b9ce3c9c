"""CANN's rules for types, which are not NumPy's: int64 with float16 is float16."""

from __future__ import annotations

from ..dtypes import DType, bool_, complex64, complex128, float32, float64, int16, int64, uint8
from .rules import invalid

_CLASSES = {"bool": 0, "uint": 1, "int": 1, "float": 2, "complex": 3}


def promote(left: DType, right: DType) -> DType | None:
    """The type in which two tensors meet, if there is one."""
    if left is right:
        return left
    if any(dtype.kind == "uint" and dtype is not uint8 for dtype in (left, right)):
        return None
    low, high = sorted((left, right), key=lambda dtype: (_CLASSES[dtype.kind], dtype.size))
    if (low, high) == (float64, complex64):
        return complex128
    if low.size == high.size and _CLASSES[low.kind] == _CLASSES[high.kind]:
        return float32 if high.kind == "float" else int16
    return high


def can_cast(source: DType, target: DType) -> bool:
    """Whether a result may be stored as another type: it can narrow, but never go down a class."""
    return _CLASSES[source.kind] <= _CLASSES[target.kind]


def meet(left: DType, right: DType) -> DType:
    promoted = promote(left, right)
    if promoted is None:
        raise invalid(f"{left} and {right} have no common type")
    return promoted


def type_of(number: complex) -> DType:
    """The type that a number brings to a tensor of a lower class."""
    return {bool: bool_, int: int64, float: float32, complex: complex64}[type(number)]


def with_scalar(dtype: DType, number: complex) -> DType:
    """The type in which a tensor meets a number. Only the number's class counts."""
    return dtype if can_cast(type_of(number), dtype) else meet(dtype, type_of(number))
