"""Conversions, and the smallest formulas."""

from __future__ import annotations

from typing import Any

from ..dtypes import DType, float32
from ..ir.arithmetic import bitcast
from ..ir.expr import Expr

Array = Any
"""An array of any array-API library, or an expression."""
INFINITY_BITS = 0x7F800000
"""Those of a float32. Any greater magnitude is a NaN."""


def namespace(x: Array) -> Any:
    return x.__array_namespace__()


def _native(x: Array, dtype: DType) -> Any:
    """What the library of `x` calls a type."""
    if isinstance(x, Expr):
        return dtype
    return getattr(namespace(x), dtype.name, None) or dtype.numpy


def convert(x: Array, dtype: DType) -> Array:
    """Change type. A 16-bit float is reached by way of float32."""
    xp, target = namespace(x), _native(x, dtype)
    if x.dtype == target:
        return x
    return xp.astype(convert(x, float32) if dtype.is_narrow_float else x, target)


def absolute(x: Array) -> Array:
    return namespace(x).abs(x)


def reinterpret(x: Array, dtype: DType) -> Array:
    """The same bits as another type. The array API has no word for it, but NumPy and CuPy agree on one."""
    return bitcast(x, dtype) if isinstance(x, Expr) else x.view(dtype.numpy)


def maximum(x: Array, y: Array) -> Array:
    """NaN wins."""
    return namespace(x).where((x > y) | (x != x), x, y)


def minimum(x: Array, y: Array) -> Array:
    return namespace(x).where((x < y) | (x != x), x, y)


def clamp(x: Array, low: Array, high: Array) -> Array:
    """NaN stays."""
    xp = namespace(x)
    return xp.where(x < low, low, xp.where(x > high, high, x))
