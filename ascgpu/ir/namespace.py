"""The array-API namespace of expressions: a formula that is given expressions traces itself into IR.

An expression stands for a whole array, one element per lane.
"""

from collections.abc import Callable
from functools import partial

from ..dtypes import (
    DType,
    bfloat16,
    float16,
    float32,
    float64,
    int8,
    int16,
    int32,
    int64,
    uint8,
    uint16,
    uint32,
    uint64,
)
from ..dtypes import bool_ as bool
from . import arithmetic
from .arithmetic import absolute as abs
from .arithmetic import cast, where
from .arithmetic import round_to_even as round
from .expr import Expr, Value

__all__ = [
    "abs",
    "astype",
    "bfloat16",
    "bool",
    "exp",
    "float16",
    "float32",
    "float64",
    "floor",
    "int8",
    "int16",
    "int32",
    "int64",
    "log",
    "maximum",
    "round",
    "sin",
    "sqrt",
    "tan",
    "trunc",
    "uint8",
    "uint16",
    "uint32",
    "uint64",
    "where",
]


def astype(x: Expr, dtype: DType, /, *, copy: object = True) -> Expr:
    return cast(x, dtype)


def maximum(x1: Expr, x2: Value, /) -> Expr:
    return (arithmetic.float_maximum if x1.dtype.kind == "float" else arithmetic.maximum)(x1, x2)


def _library(name: str) -> Callable[[Expr], Expr]:
    return partial(arithmetic.call, name)


exp, floor, log, sin, sqrt, tan, trunc = map(_library, ("exp", "floor", "log", "sin", "sqrt", "tan", "trunc"))
