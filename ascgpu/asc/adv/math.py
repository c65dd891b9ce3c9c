"""Element-wise functions. 16-bit floats are worked on as float32, and rounded once.

Each covers `count` elements, or without a count the whole of its source. `is_reuse_source` lets the chip
spoil the source, which here is always left as it was.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Collection, Mapping
from functools import partial

from ...check.require import require
from ...dtypes import (
    DType,
    bfloat16,
    float16,
    float32,
    int8,
    int16,
    int32,
    int64,
    uint8,
    uint16,
    uint32,
)
from ...errors import CompileError
from ...formulas import special
from ...formulas.numbers import fraction, integer_power, signum
from ...ir.arithmetic import call, cast, const, where, widen
from ...ir.builder import let
from ...ir.expr import Expr
from ..define import Refusal, forms, instruction, same_dtype, supported
from ..instructions.repeats import LaneFunction, Operand, over_count
from ..instructions.types import HALF_FLOAT
from ..signatures import Constant, Flag, Integer, Number
from ..tensors import LocalTensor
from .operands import check_temp_buffer, require_apart_or_same, spans

__all__ = [
    *("acos", "acosh", "asin", "asinh", "atan", "atanh", "axpy", "ceil", "cos", "cosh", "digamma", "erf"),
    *("erfc", "exp", "floor", "frac", "lgamma", "log", "power", "round", "sign", "sin", "sinh", "tan"),
    *("tanh", "trunc", "xor"),
]

_POWER_TYPES = {
    2002: (*HALF_FLOAT, int32),
    2201: (*HALF_FLOAT, int32),
    3510: (*HALF_FLOAT, bfloat16, int8, int16, int32, uint8, uint16, uint32),
}
_USEFUL_TERMS = 14
"""Further terms of the series of exp, on 0 to 1, are far below float32's precision."""


def _apply(
    function: LaneFunction,
    dst: LocalTensor,
    sources: dict[str, LocalTensor],
    count: Integer | None,
    temp_buffer: LocalTensor | None,
    *,
    in_place: bool = False,
) -> None:
    """`in_place` says whether the reference lets `dst` be a source."""
    if count is None:
        count, *others = (each.get_size() for name, each in sources.items() if name != "dst")
        for size in others:
            require(size == count, "param-range", "Without `count`, the sources must have one size.")
    target, *rest = spans(count, **{"dst": dst} | sources)
    for source in rest:
        require_apart_or_same(target, source, promised=in_place)
    check_temp_buffer(temp_buffer, target, *rest)
    operands = [Operand(*each) for each in (("dst", dst), *sources.items())]
    over_count(lambda *values: cast(function(*map(widen, values)), dst.dtype), operands, count, True)


def _unary(
    name: str,
    function: LaneFunction | None = None,
    types: Collection[DType] | Mapping[int, Collection[DType]] = HALF_FLOAT,
    *,
    in_place: bool = False,
) -> Callable[..., None]:
    """Without a function, it is the maths library's of that name."""

    def form(
        dst: LocalTensor,
        src: LocalTensor,
        count: Integer | None = None,
        temp_buffer: LocalTensor | None = None,
        is_reuse_source: Flag = False,
    ) -> None:
        supported(same_dtype(dst=dst, src=src), types)
        _apply(function or partial(call, name), dst, {"src": src}, count, temp_buffer, in_place=in_place)

    return forms(name, "V", form)


sin, cos, tan, asin, acos, atan = map(_unary, ("sin", "cos", "tan", "asin", "acos", "atan"))
sinh, cosh, tanh, asinh, acosh, atanh = map(_unary, ("sinh", "cosh", "tanh", "asinh", "acosh", "atanh"))
log, erf, erfc, floor, ceil = map(_unary, ("log", "erf", "erfc", "floor", "ceil"))
trunc = _unary("trunc", in_place=True)
round = _unary("round", partial(call, "rint"), in_place=True)
frac = _unary("frac", fraction)
sign = _unary("sign", signum, {2002: HALF_FLOAT, 2201: HALF_FLOAT, 3510: (*HALF_FLOAT, int64)})
lgamma = _unary("lgamma", special.lgamma)
digamma = _unary("digamma", special.digamma)


def _exp_by_series(terms: int, x: Expr) -> Expr:
    whole = call("floor", x)
    part = where(x == whole, 0.0, x - whole)  # an infinity has no fraction
    coefficients = [1 / math.factorial(n) for n in reversed(range(min(terms, _USEFUL_TERMS)))]
    return call("exp", whole) * (special.polynomial(coefficients, part) if terms > 1 else const(1.0, float32))


@instruction("V")
def exp(
    dst: LocalTensor,
    src: LocalTensor,
    count: Integer,
    taylor_expand_level: Constant,
    temp_buffer: LocalTensor | None = None,
    is_reuse_source: Flag = False,
) -> None:
    """With a level other than 0, `exp(floor(x))` times so many terms of the series for what is left of x."""
    supported(same_dtype(dst=dst, src=src), {2201: HALF_FLOAT, 3510: HALF_FLOAT})
    if not 0 <= taylor_expand_level <= uint8.limits[1]:
        raise Refusal(
            "param-range", f"`taylor_expand_level` is {taylor_expand_level}, and must be from 0 to 255."
        )
    function = partial(_exp_by_series, taylor_expand_level) if taylor_expand_level else partial(call, "exp")
    _apply(function, dst, {"src": src}, count, temp_buffer)


@instruction("V")
def power(
    dst: LocalTensor,
    src0: LocalTensor | Number,
    src1: LocalTensor | Number,
    count: Integer | None = None,
    temp_buffer: LocalTensor | None = None,
    is_reuse_source: Flag = False,
) -> None:
    """`src0 ** src1`; as in Ascend C, though not in PyAsc, one of them may be a number.

    Integer powers wrap. A negative one is 0 unless the base is 1 or -1.
    """
    tensors = {name: x for name, x in (("src0", src0), ("src1", src1)) if isinstance(x, LocalTensor)}
    if not tensors:
        raise CompileError("power: `src0` or `src1` must be a LocalTensor.")
    supported(same_dtype(dst=dst, **tensors), _POWER_TYPES)
    numbers = [None if isinstance(x, LocalTensor) else let(widen(cast(x, dst.dtype))) for x in (src0, src1)]

    def lane(*elements: Expr) -> Expr:
        loaded = iter(elements)
        base, exponent = (next(loaded) if number is None else number for number in numbers)
        return call("pow", base, exponent) if dst.dtype.kind == "float" else integer_power(base, exponent)

    _apply(lane, dst, tensors, count, temp_buffer)


@instruction("V")
def xor(
    dst: LocalTensor,
    src0: LocalTensor,
    src1: LocalTensor,
    count: Integer | None = None,
    temp_buffer: LocalTensor | None = None,
    is_reuse_source: Flag = False,
) -> None:
    supported(same_dtype(dst=dst, src0=src0, src1=src1), (int16, uint16))
    _apply(operator.xor, dst, {"src0": src0, "src1": src1}, count, temp_buffer)


@instruction("V")
def axpy(
    dst: LocalTensor,
    src: LocalTensor,
    scalar: Number,
    count: Integer | None = None,
    temp_buffer: LocalTensor | None = None,
    is_reuse_source: Flag = False,
) -> None:
    """`dst += src * scalar`. The scalar takes the type of `src`, which may be float16 if `dst` is float32."""
    supported(dst.dtype, HALF_FLOAT)
    supported(src.dtype, dict.fromkeys([float16, dst.dtype]).keys())
    factor = let(widen(cast(scalar, src.dtype)))
    _apply(lambda x, total: x * factor + total, dst, {"src": src, "dst": dst}, count, temp_buffer)
