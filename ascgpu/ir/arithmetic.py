"""Arithmetic on expressions: every function here is defined for all inputs, and folds constants."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache, lru_cache

import numpy as np

from .. import dtypes
from ..dtypes import DType, bool_, float32, float64
from . import ops
from .expr import Apply, Const, Expr, Value, known, same
from .ops import Op


def const(number: bool | int | float, dtype: DType) -> Expr:
    """A constant; an integer wraps to fit."""
    return (_shared_const if type(number) is int else _new_const)(number, dtype)


def _new_const(number: bool | int | float, dtype: DType) -> Expr:
    if dtype.is_narrow_float or (isinstance(number, float) and dtype is not float64):
        return cast(const(number, float64), dtype)
    if dtype.is_integer:
        low = dtype.limits[0]
        number = (number - low) % (1 << dtype.bits) + low
    return Const(dtype.storage.type(number), dtype)


_shared_const = lru_cache(4096)(_new_const)


class Arbitrary(Const):
    """Bits that could be anything on a chip. What is folded from it is an ordinary constant."""


def all_ones(dtype: DType) -> Expr:
    """What unwritten local memory holds."""
    ones = bitcast(const(-1, dtypes.unsigned(dtype.size)), dtype)
    assert isinstance(ones, Const)
    return Arbitrary(ones.value, dtype)


def as_expr(value: Value) -> Expr:
    """An expression as it is, and a Python number as a literal of its own type."""
    return value if isinstance(value, Expr) else const(value, dtypes.of_literal(value))


def _alike(left: Value, right: Value) -> tuple[Expr, Expr]:
    if not isinstance(right, Expr):
        left = as_expr(left)
        return left, const(right, left.dtype)
    if not isinstance(left, Expr):
        return const(left, right.dtype), right
    if left.dtype is not right.dtype:
        raise TypeError(f"operands have different types, {left.dtype} and {right.dtype}")
    return left, right


def _apply(op: Op, dtype: DType, *arguments: Expr) -> Expr:
    source = arguments[-1].dtype
    if source.kind not in op.kinds:
        raise TypeError(f"{op.name} is not defined for {source}")
    values = []
    for argument in arguments:
        if not isinstance(argument, Const):
            return Apply(op, arguments, dtype)
        values.append(argument.value)
    with np.errstate(all="ignore"):
        return Const(ops.function_of(op, source, dtype)(*values), dtype)


def _shortcut(op: Op, left: Expr, right: Expr) -> Expr | None:
    """The result of an integer or boolean operation that needs no work."""
    constant = known(right)
    if constant is None and op not in ops.COMPARISONS:
        return None
    if constant == 0 and op in (ops.ADD, ops.SUBTRACT, ops.OR, ops.XOR, ops.SHIFT_LEFT, ops.SHIFT_RIGHT):
        return left
    if constant == 0 and op in (ops.MULTIPLY, ops.AND):
        return right
    if constant == 1 and op in (ops.MULTIPLY, ops.QUOTIENT):
        return left
    if constant == 1 and op is ops.REMAINDER:
        return const(0, left.dtype)
    if (
        constant is True
        and op is ops.XOR
        and isinstance(left, Apply)
        and left.op is op
        and known(left.arguments[1])
    ):
        return left.arguments[0]
    if constant is True and op in (ops.AND, ops.OR):
        return left if op is ops.AND else right
    if op in ops.COMPARISONS and same(left, right):
        return const(op is not ops.LESS, bool_)
    return None


def reapply(node: Apply, arguments: Sequence[Expr]) -> Expr:
    """The same operation on operands that have the same values."""
    if node.op is ops.WHERE:
        return where(*arguments)
    if len(arguments) == 2:
        return _binary(node.op)(*arguments)
    return _apply(node.op, node.dtype, *arguments)


@cache
def _binary(op: Op) -> Callable[[Value, Value], Expr]:
    def function(x1: Value, x2: Value, /) -> Expr:
        left, right = _alike(x1, x2)
        dtype = bool_ if op in ops.COMPARISONS else left.dtype
        if left.dtype.is_narrow_float:
            return cast(function(widen(left), widen(right)), dtype)
        if op in ops.COMMUTATIVE and isinstance(left, Const):
            left, right = right, left
        result = None if left.dtype.kind == "float" else _shortcut(op, left, right)
        return _apply(op, dtype, left, right) if result is None else result

    return function


add = _binary(ops.ADD)
subtract = _binary(ops.SUBTRACT)
multiply = _binary(ops.MULTIPLY)
divide = _binary(ops.DIVIDE)
minimum = _binary(ops.MINIMUM)
maximum = _binary(ops.MAXIMUM)
float_minimum = _binary(ops.FLOAT_MINIMUM)
float_maximum = _binary(ops.FLOAT_MAXIMUM)
bitwise_and = _binary(ops.AND)
bitwise_or = _binary(ops.OR)
bitwise_xor = _binary(ops.XOR)
equal = _binary(ops.EQUAL)
less = _binary(ops.LESS)
less_equal = _binary(ops.LESS_EQUAL)


def negative(x: Expr, /) -> Expr:
    wide = widen(x)
    return cast(_apply(ops.NEGATE, wide.dtype, wide), x.dtype)


def call(name: str, *arguments: Expr) -> Expr:
    """A function of the maths library, on floats of one type."""
    wide = [widen(each) for each in arguments]
    return cast(_apply(ops.LIBRARY[name], wide[0].dtype, *wide), arguments[0].dtype)


def round_to_even(x: Expr, /) -> Expr:
    return call("rint", x)


def multiply_add(x: Expr, factor: Value, term: Value) -> Expr:
    """`x * factor + term`, fused where that is quicker. Only approximations may use it."""
    return _apply(ops.MULTIPLY_ADD, x.dtype, x, _alike(x, factor)[1], _alike(x, term)[1])


def absolute(x: Expr, /) -> Expr:
    """The lowest integer stays as it is; a float loses its sign bit, NaN included."""
    if x.dtype.kind == "float":
        word = dtypes.unsigned(x.dtype.size)
        return bitcast(bitcast(x, word) & (word.limits[1] >> 1), x.dtype)
    return where(x < 0, -x, x) if x.dtype.kind == "int" else x


def bitwise_invert(x: Expr, /) -> Expr:
    return x ^ -1


def where(condition: Value, x1: Value, x2: Value, /) -> Expr:
    chosen, other = _alike(x1, x2)
    if known(condition) is not None:
        return chosen if known(condition) else other
    return (
        chosen if same(chosen, other) else Apply(ops.WHERE, (as_expr(condition), chosen, other), chosen.dtype)
    )


def where_by_masks(condition: Expr, chosen: Expr, other: Expr | None = None) -> Expr:
    """As `where`, but by operations on bits, which the host's compiler vectorises. `other` defaults to 0."""
    word = dtypes.unsigned(chosen.dtype.size)
    mask = -cast(condition, word)
    kept = bitcast(chosen, word) & mask
    return bitcast(kept if other is None else kept | bitcast(other, word) & ~mask, chosen.dtype)


def pick(options: Sequence[Expr], index: Expr) -> Expr:
    """The option with this index; the first, for an index that has none."""
    chosen = options[0]
    for number, option in enumerate(options[1:], 1):
        chosen = where(index == number, option, chosen)
    return chosen


def all_of(*conditions: Value) -> Expr:
    result = const(True, bool_)
    for condition in conditions:
        result = result & condition
    return result


def any_of(*conditions: Value) -> Expr:
    return ~all_of(*(~as_expr(condition) for condition in conditions))


def quotient(x1: Value, x2: Value, /) -> Expr:
    """Integer division toward zero. `x // 0` is 0, and the lowest value divided by -1 wraps."""
    left, right = _alike(x1, x2)
    result = _binary(ops.QUOTIENT)(left, _safe_divisor(right))
    return where(right == 0, 0, where(_is_minus_one(right), -left, result))


def remainder(x1: Value, x2: Value, /) -> Expr:
    """The remainder with the dividend's sign. `x % 0` is 0."""
    left, right = _alike(x1, x2)
    return _binary(ops.REMAINDER)(left, _safe_divisor(right))


def _is_minus_one(x: Expr) -> Value:
    return x.dtype.kind == "int" and x == -1


def _safe_divisor(x: Expr) -> Expr:
    return where((x == 0) | _is_minus_one(x), 1, x)


def shift_left(x1: Value, x2: Value, /) -> Expr:
    """A count that is negative, or not below the width, shifts every bit out."""
    value, count = _alike(x1, x2)
    return where(_within_width(count), _binary(ops.SHIFT_LEFT)(value, count & (count.dtype.bits - 1)), 0)


def shift_right(x1: Value, x2: Value, /) -> Expr:
    """As `shift_left`; a signed value is filled with its sign."""
    value, count = _alike(x1, x2)
    shifted = _binary(ops.SHIFT_RIGHT)(value, where(_within_width(count), count, count.dtype.bits - 1))
    return shifted if value.dtype.kind == "int" else where(_within_width(count), shifted, 0)


def _within_width(count: Expr) -> Expr:
    return cast(count, dtypes.unsigned(count.dtype.size)) < count.dtype.bits


def bitcast(x: Expr, dtype: DType) -> Expr:
    """The same bits as another type of the same size."""
    if x.dtype.size != dtype.size:
        raise TypeError(f"{x.dtype} and {dtype} differ in size")
    if isinstance(x, Apply) and x.op is ops.REINTERPRET:
        x = x.arguments[0]
    return x if x.dtype is dtype else _apply(ops.REINTERPRET, dtype, x)


def widen(x: Expr) -> Expr:
    """A 16-bit float as float32; anything else as it is."""
    return _apply(ops.CONVERT, float32, x) if x.dtype.is_narrow_float else x


def cast(value: Value, dtype: DType) -> Expr:
    """Convert as C does, but a float saturates an integer type, with NaN giving 0.

    A 16-bit float is reached by way of float32.
    """
    if dtype.kind == "code":
        raise TypeError(f"{dtype} is no scalar type; reinterpret the tensor as uint8 to work on its bits")
    if not isinstance(value, Expr):
        return const(value, dtype)
    if value.dtype is dtype:
        return value
    if value.dtype.is_narrow_float:
        return cast(widen(value), dtype)
    if dtype is bool_:
        return value != 0
    if dtype.is_narrow_float:
        value = cast(value, float32)
    elif value.dtype.kind == "float" and dtype.is_integer:
        return _saturate(value, dtype)
    return _apply(ops.CONVERT, dtype, value)


def _saturate(x: Expr, dtype: DType) -> Expr:
    low, high = dtype.limits
    too_high = x >= float(high + 1)  # a power of two, so exact
    fits = (x > float(low)) & ~too_high
    converted = _apply(ops.CONVERT, dtype, where(fits, x, 0))
    return where(too_high, high, where(x <= float(low), low, converted))
