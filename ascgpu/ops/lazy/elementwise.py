"""The array API's element-wise functions, and a few more from C."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial

from ...dtypes import DType, bool_, float64, unsigned
from ...ir import arithmetic
from ...ir.expr import Expr
from .lanewise import astype, floating_type, lanewise, reinterpret, result_type, working_type
from .movement import broadcast_to, full
from .tensor import Operand, Paired, Tensor, part_by_part

Unary = Callable[[Tensor], Tensor]
Binary = Callable[[Operand, Operand], Tensor]


def _typed(rule: Callable[[DType], DType], *operands: Operand) -> list[Tensor]:
    dtype = rule(result_type(*operands))
    return [astype(each, dtype) for each in operands]


def _binary(
    function: Callable[..., Expr],
    rule: Callable[[DType], DType] = working_type,
    on_complex: Callable[[Paired, Paired], Tensor] | None = None,
) -> Binary:
    def binary(x1: Operand, x2: Operand, /) -> Tensor:
        left, right = _typed(rule, x1, x2)
        if on_complex and isinstance(left, Paired) and isinstance(right, Paired):
            return on_complex(left, right)
        return lanewise(function, left, right)

    return binary


def _but_for_one(function: Binary, rule: Callable[[DType], DType], either_side: bool) -> Binary:
    """A factor or divisor of 1, which is what most `alpha`s are, costs nothing."""

    def shortcut(x1: Operand, x2: Operand, /) -> Tensor:
        for x, factor in [(x1, x2), (x2, x1)][: 1 + either_side]:
            if isinstance(x, Tensor) and not isinstance(factor, Tensor) and factor == 1:
                return astype(x, rule(result_type(x, factor)))
        return function(x1, x2)

    return shortcut


def _complex_product(a: Paired, b: Paired) -> Tensor:
    return Paired(a.real * b.real - a.imag * b.imag, a.real * b.imag + a.imag * b.real)


def _complex_quotient(a: Paired, b: Paired) -> Tensor:
    """Scaled by the larger part of the divisor, so that its square cannot overflow."""
    scale = maximum(abs(b.real), abs(b.imag))
    real, imag = b.real / scale, b.imag / scale
    norm = b.real * real + b.imag * imag
    parts = a.real * real + a.imag * imag, a.imag * real - a.real * imag
    return where(scale == 0, Paired(a.real / scale, a.imag / scale), Paired(*(part / norm for part in parts)))


def _same(dtype: DType) -> DType:
    return dtype


add = _binary(arithmetic.add, on_complex=lambda a, b: Paired(a.real + b.real, a.imag + b.imag))
subtract = _binary(arithmetic.subtract, on_complex=lambda a, b: Paired(a.real - b.real, a.imag - b.imag))
multiply = _but_for_one(_binary(arithmetic.multiply, on_complex=_complex_product), working_type, True)
divide = _but_for_one(_binary(arithmetic.divide, floating_type, _complex_quotient), floating_type, False)
bitwise_and = _binary(arithmetic.bitwise_and, _same)
bitwise_or = _binary(arithmetic.bitwise_or, _same)
bitwise_xor = _binary(arithmetic.bitwise_xor, _same)
bitwise_left_shift = _binary(arithmetic.shift_left)
bitwise_right_shift = _binary(arithmetic.shift_right)
quotient = _binary(arithmetic.quotient)
"""Integer division toward zero; by 0 it gives 0."""


def _by_kind(on_floats: Callable[..., Expr], on_integers: Callable[..., Expr]) -> Binary:
    return _binary(lambda a, b: (on_floats if a.dtype.kind == "float" else on_integers)(a, b))


maximum = _by_kind(arithmetic.float_maximum, arithmetic.maximum)
minimum = _by_kind(arithmetic.float_minimum, arithmetic.minimum)
fmod = _by_kind(partial(arithmetic.call, "fmod"), arithmetic.remainder)
"""The remainder with the dividend's sign; for integers, by 0 it gives 0."""


def _comparison(function: Callable[..., Expr], on_complex: Callable[..., Tensor] | None = None) -> Binary:
    def compare(x1: Operand, x2: Operand, /) -> Tensor:
        dtype = working_type(result_type(x1, x2))
        for each in (x1, x2):
            if isinstance(each, int) and dtype.is_integer and not dtype.limits[0] <= each <= dtype.limits[1]:
                # It would wrap. Every element lies to the same side of it as it does of an infinity.
                return compare(*(astype(x, float64) if x is not each else each * math.inf for x in (x1, x2)))
        return _binary(function, on_complex=on_complex)(x1, x2)

    return compare


equal = _comparison(arithmetic.equal, lambda a, b: (a.real == b.real) & (a.imag == b.imag))
less = _comparison(arithmetic.less)
less_equal = _comparison(arithmetic.less_equal)


def not_equal(x1: Operand, x2: Operand, /) -> Tensor:
    return ~equal(x1, x2)


def where(condition: Tensor, x1: Operand, x2: Operand, /) -> Tensor:
    """It does no arithmetic, so 16-bit floats keep their type, and a number is rounded to that."""
    chosen, other = _typed(_same, x1, x2)
    if isinstance(chosen, Paired) and isinstance(other, Paired):
        return Paired(where(condition, chosen.real, other.real), where(condition, chosen.imag, other.imag))
    return lanewise(arithmetic.where, astype(condition, bool_), chosen, other)


def clip(x: Tensor, min: Operand | None = None, max: Operand | None = None) -> Tensor:
    x = x if min is None else maximum(x, min)
    return x if max is None else minimum(x, max)


def _library(name: str) -> Unary:
    return lambda x: lanewise(partial(arithmetic.call, name), *_typed(floating_type, x))


def _rounding(name: str) -> Unary:
    return lambda x: _library(name)(x) if x.dtype.kind in ("float", "complex") else x


sqrt, exp, exp2, expm1, erf, erfc = map(_library, ("sqrt", "exp", "exp2", "expm1", "erf", "erfc"))
log, log2, log10, log1p = map(_library, ("log", "log2", "log10", "log1p"))
sin, cos, tan, asin, acos, atan = map(_library, ("sin", "cos", "tan", "asin", "acos", "atan"))
sinh, cosh, tanh, asinh, acosh, atanh = map(_library, ("sinh", "cosh", "tanh", "asinh", "acosh", "atanh"))
round, floor, ceil, trunc = map(_rounding, ("rint", "floor", "ceil", "trunc"))
pow, atan2, hypot, copysign = (
    _binary(partial(arithmetic.call, name), floating_type) for name in ("pow", "atan2", "hypot", "copysign")
)


def _sign_bit(x: Tensor, change: Callable[[Tensor, int], Tensor]) -> Tensor:
    return reinterpret(change(reinterpret(x, unsigned(x.dtype.size)), 1 << x.dtype.bits - 1), x.dtype)


@part_by_part
def negative(x: Tensor) -> Tensor:
    if x.dtype.is_narrow_float:
        return _sign_bit(x, lambda bits, sign: bits ^ sign)
    return lanewise(arithmetic.negative, *_typed(working_type, x))


def abs(x: Tensor) -> Tensor:
    if isinstance(x, Paired):
        return hypot(x.real, x.imag)
    if x.dtype.is_narrow_float:
        return _sign_bit(x, lambda bits, sign: bits & sign - 1)
    if x.dtype.kind == "float":
        return _library("fabs")(x)
    return maximum(x, -x) if x.dtype.kind == "int" else x


def bitwise_invert(x: Tensor) -> Tensor:
    return lanewise(arithmetic.bitwise_invert, x)


def signbit(x: Tensor) -> Tensor:
    if x.dtype.kind != "float":
        return x < 0
    return reinterpret(x, unsigned(x.dtype.size)) >= 1 << x.dtype.bits - 1


def isnan(x: Tensor) -> Tensor:
    return x != x if x.dtype.kind in ("float", "complex") else full(x.shape, False, bool_)


def isinf(x: Tensor) -> Tensor:
    if isinstance(x, Paired):
        return isinf(x.real) | isinf(x.imag)
    return abs(x) == math.inf


def isfinite(x: Tensor) -> Tensor:
    if isinstance(x, Paired):
        return isfinite(x.real) & isfinite(x.imag)
    return abs(x) < math.inf


def real(x: Tensor) -> Tensor:
    return x.real if isinstance(x, Paired) else x


def imag(x: Tensor) -> Tensor:
    return x.imag if isinstance(x, Paired) else full(x.shape, 0, x.dtype)


def complex_of(real: Tensor, imag: Tensor) -> Tensor:
    shape = (real + imag).shape
    return Paired(*(broadcast_to(part, shape) for part in _typed(floating_type, real, imag)))
