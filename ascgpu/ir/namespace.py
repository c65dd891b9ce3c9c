"""The array-API namespace of expressions: a formula that is given expressions traces itself into IR.

An expression stands for a whole array, one element per lane.
"""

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
from .arithmetic import absolute as abs
from .arithmetic import cast, where
from .arithmetic import round_to_even as round
from .expr import Expr

__all__ = [
    "abs",
    "astype",
    "bfloat16",
    "bool",
    "float16",
    "float32",
    "float64",
    "int8",
    "int16",
    "int32",
    "int64",
    "round",
    "uint8",
    "uint16",
    "uint32",
    "uint64",
    "where",
]


def astype(x: Expr, dtype: DType, /, *, copy: object = True) -> Expr:
    return cast(x, dtype)
