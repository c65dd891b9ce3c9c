"""The primitive operations, and what each means on NumPy scalars and arrays.

The constant folder and the interpreter both run these functions, so this table is the definition.
The partial ones (marked) are made total in `arithmetic`, which is the only code that applies them.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..dtypes import DType

_INTEGERS = frozenset({"int", "uint"})
_FLOATS = frozenset({"float"})
_NUMBERS = _INTEGERS | _FLOATS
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


def _minimum(left: Any, right: Any) -> Any:
    return np.minimum(left, right) if left.ndim or right.ndim else min(left, right)


def _maximum(left: Any, right: Any) -> Any:
    return np.maximum(left, right) if left.ndim or right.ndim else max(left, right)


def _converter(source: DType, target: DType) -> Callable[[Any], Any]:
    storage = target.storage
    if source.is_narrow_float:
        return lambda value: value.view(source.numpy).astype(storage)
    if target.is_narrow_float:
        return lambda value: value.astype(target.numpy).view(storage)
    # The scalar type converts as `astype` does, arrays included, and is several times quicker on a scalar.
    return storage.type


def _one_by_one(function: Callable[[float], float]) -> Callable[[Any], Any]:
    return lambda value: np.asarray(np.frompyfunc(function, 1, 1)(value), value.dtype)[()]


def _reinterpreter(source: DType, target: DType) -> Callable[[Any], Any]:
    return lambda value: value.view(target.storage)


# Integers wrap; floats follow IEEE 754, with subnormals, rounding each result to nearest even.
ADD = Op("add", _NUMBERS, operator.add, np.add)
SUBTRACT = Op("subtract", _NUMBERS, operator.sub, np.subtract)
MULTIPLY = Op("multiply", _NUMBERS, operator.mul, np.multiply)
NEGATE = Op("negate", _NUMBERS, operator.neg, np.negative)
DIVIDE = Op("divide", _FLOATS, operator.truediv, np.divide)
MULTIPLY_ADD = Op("multiply_add", _FLOATS, lambda a, b, c: a * b + c)  # rounded once or twice
FLOAT_MINIMUM = Op("float_minimum", _FLOATS, np.minimum, np.minimum)  # NaN wins; either zero may
FLOAT_MAXIMUM = Op("float_maximum", _FLOATS, np.maximum, np.maximum)
QUOTIENT = Op("quotient", _INTEGERS, _quotient)  # partial: the divisor is neither 0 nor -1
REMAINDER = Op("remainder", _INTEGERS, np.fmod, np.fmod)  # partial, likewise
MINIMUM = Op("minimum", _INTEGERS, _minimum, np.minimum)
MAXIMUM = Op("maximum", _INTEGERS, _maximum, np.maximum)
AND = Op("and", _BITS, operator.and_, np.bitwise_and)
OR = Op("or", _BITS, operator.or_, np.bitwise_or)
XOR = Op("xor", _BITS, operator.xor, np.bitwise_xor)
SHIFT_LEFT = Op("shift_left", _INTEGERS, operator.lshift)  # partial: the count is below the width
SHIFT_RIGHT = Op("shift_right", _INTEGERS, operator.rshift)  # partial, likewise
EQUAL = Op("equal", _ANY, operator.eq, np.equal)
LESS = Op("less", _NUMBERS, operator.lt, np.less)
LESS_EQUAL = Op("less_equal", _NUMBERS, operator.le, np.less_equal)
WHERE = Op("where", _ANY, _where)
CONVERT = Op(
    "convert", _ANY, _converter
)  # partial: a float fits its integer type; 16-bit floats meet float32
REINTERPRET = Op("reinterpret", _NUMBERS, _reinterpreter)

_UFUNCS = {
    **{name: getattr(np, name) for name in ("rint", "floor", "ceil", "trunc", "sqrt", "copysign", "fmod")},
    **{name: getattr(np, name) for name in ("exp", "exp2", "expm1", "log", "log2", "log10", "log1p", "pow")},
    **{name: getattr(np, name) for name in ("sin", "cos", "tan", "asin", "acos", "atan", "atan2", "hypot")},
    **{name: getattr(np, name) for name in ("sinh", "cosh", "tanh", "asinh", "acosh", "atanh")},
    "fabs": np.abs,
}
LIBRARY = {name: Op(name, _FLOATS, ufunc, ufunc) for name, ufunc in _UFUNCS.items()} | {
    name: Op(name, _FLOATS, _one_by_one(getattr(math, name))) for name in ("erf", "erfc")
}
"""The functions of C's maths library, by their names there."""
EXACT = frozenset(
    LIBRARY[name] for name in ("rint", "floor", "ceil", "trunc", "sqrt", "copysign", "fmod", "fabs")
)
"""Backends agree on these bit for bit, and on the rest of the library to a few units in the last place."""

COMPARISONS = frozenset({EQUAL, LESS, LESS_EQUAL})
COMMUTATIVE = frozenset({ADD, MULTIPLY, MINIMUM, MAXIMUM, AND, OR, XOR, EQUAL})
CHANGE_TYPE = frozenset({CONVERT, REINTERPRET})
"""The `function` of these takes the source and target types, and gives the one that takes a value."""


def function_of(op: Op, source: DType, target: DType) -> Callable[..., Any]:
    return op.function(source, target) if op in CHANGE_TYPE else op.function
