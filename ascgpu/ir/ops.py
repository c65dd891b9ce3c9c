"""The primitive operations, and what each means on NumPy scalars and arrays.

The constant folder and the interpreter both run these functions, so this table is the definition.
The partial ones (marked) are made total in `arithmetic`, which is the only code that applies them.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..dtypes import DType, float16, float32

_INTEGERS = frozenset({"int", "uint"})
_NUMBERS = _INTEGERS | {"float"}
_BITS = _INTEGERS | {"bool"}
_ANY = _NUMBERS | {"bool"}


@dataclass(frozen=True, eq=False)
class Op:
    name: str
    kinds: frozenset[str]
    """The kinds of operand that it takes."""
    function: Callable[..., Any]
    ufunc: np.ufunc | None = None
    """The same function, where there is one that takes `out=`."""


def _quotient(left: Any, right: Any) -> Any:
    return (left - np.fmod(left, right)) // right


def _where(condition: Any, chosen: Any, other: Any) -> Any:
    if isinstance(condition, np.ndarray):
        return np.where(condition, chosen, other)
    return chosen if condition else other


def _convert(value: Any, source: DType, target: DType) -> Any:
    if source is float16:
        return value.view(np.float16).astype(float32.numpy)
    if target is float16:
        return value.astype(np.float16).view(float16.storage)
    return value.astype(target.storage)


def _reinterpret(value: Any, source: DType, target: DType) -> Any:
    return value.view(target.storage)


# Integers wrap; floats follow IEEE 754, with subnormals, rounding each result to nearest even.
ADD = Op("add", _NUMBERS, operator.add, np.add)
SUBTRACT = Op("subtract", _NUMBERS, operator.sub, np.subtract)
MULTIPLY = Op("multiply", _NUMBERS, operator.mul, np.multiply)
NEGATE = Op("negate", _NUMBERS, operator.neg, np.negative)
DIVIDE = Op("divide", frozenset({"float"}), operator.truediv, np.divide)
QUOTIENT = Op("quotient", _INTEGERS, _quotient)  # partial: the divisor is neither 0 nor -1
REMAINDER = Op("remainder", _INTEGERS, np.fmod, np.fmod)  # partial, likewise
MINIMUM = Op("minimum", _INTEGERS, np.minimum, np.minimum)
MAXIMUM = Op("maximum", _INTEGERS, np.maximum, np.maximum)
AND = Op("and", _BITS, operator.and_, np.bitwise_and)
OR = Op("or", _BITS, operator.or_, np.bitwise_or)
XOR = Op("xor", _BITS, operator.xor, np.bitwise_xor)
SHIFT_LEFT = Op("shift_left", _INTEGERS, operator.lshift)  # partial: the count is below the width
SHIFT_RIGHT = Op("shift_right", _INTEGERS, operator.rshift)  # partial, likewise
EQUAL = Op("equal", _ANY, operator.eq)
LESS = Op("less", _NUMBERS, operator.lt)
LESS_EQUAL = Op("less_equal", _NUMBERS, operator.le)
WHERE = Op("where", _ANY, _where)
CONVERT = Op("convert", _ANY, _convert)  # partial: a float fits its integer type; float16 only meets float32
REINTERPRET = Op("reinterpret", _NUMBERS, _reinterpret)

COMPARISONS = frozenset({EQUAL, LESS, LESS_EQUAL})
COMMUTATIVE = frozenset({ADD, MULTIPLY, MINIMUM, MAXIMUM, AND, OR, XOR, EQUAL})
CHANGE_TYPE = frozenset({CONVERT, REINTERPRET})
"""These functions also take the source and target types."""
