"""Vector instructions that do two or three steps at once. Each step rounds as it would alone."""

from __future__ import annotations

import operator
from collections.abc import Callable, Collection

from ...dtypes import DType, bfloat16, float16, float32, int8, int16, int32, int64, uint8
from ...formulas import absolute
from ...formulas.rounding import Rounding
from ...ir.arithmetic import cast, widen
from ...ir.builder import let
from ...ir.expr import Expr
from ..descriptors import Descriptor
from ..signatures import Number
from ..tensors import LocalTensor
from .lane_functions import exp, relu
from .overlaps import Overlap
from .repeats import LaneFunction
from .saturation import converted, saturated
from .types import HALF_FLOAT, INT64S, everywhere
from .vector_dequantisation import to_scaled_half
from .vector_forms import (
    Instruction,
    Pairs,
    Plan,
    Work,
    binary_forms,
    mixed_operands,
    scalar_first_forms,
    scalar_forms,
    uniform,
    vector_instruction,
)

__all__ = [
    "abs_sub",
    "add_deq_relu",
    "add_relu",
    "add_relu_cast",
    "axpy",
    "exp_sub",
    "fused_mul_add",
    "fused_mul_add_relu",
    "mul_add_dst",
    "mul_cast",
    "muls_cast",
    "sub_relu",
    "sub_relu_cast",
]


def _alike(*types: DType) -> Collection[tuple[DType, DType]]:
    return [(each, each) for each in types]


def _accumulating(function: LaneFunction, pairs: Pairs) -> Plan:
    """Arithmetic in the destination's dtype. The function gets its element, the sources' and the scalar."""

    def plan(params: Descriptor | None, *scalars: Number, dst: LocalTensor, **sources: LocalTensor) -> Work:
        target, *rest = mixed_operands(pairs, params, dst, **sources)
        values = [let(cast(each, rest[0].tensor.dtype)) for each in scalars]

        def lane(*elements: Expr) -> Expr:
            return saturated(function(*(cast(each, dst.dtype) for each in (*elements, *values))))

        if rest[0].tensor.dtype is not dst.dtype:
            rest = [each._replace(overlap=Overlap.NOTHING) for each in rest]
        return lane, [target, target, *rest]

    return plan


def _converting(function: LaneFunction, pairs: Pairs, rounding: Rounding = Rounding.NEAREST_EVEN) -> Plan:
    """Arithmetic in the sources' dtype, then a conversion to the destination's."""

    def plan(params: Descriptor | None, *scalars: Number, dst: LocalTensor, **sources: LocalTensor) -> Work:
        checked = mixed_operands(pairs, params, dst, **sources)
        values = [let(cast(each, checked[1].tensor.dtype)) for each in scalars]
        return lambda *elements: converted(function(*elements, *values), dst.dtype, rounding), checked

    return plan


def _binary(name: str, summary: str, plan: Plan) -> Instruction:
    return vector_instruction(name, summary, *binary_forms(plan))


def _rectified(function: Callable[..., Expr]) -> LaneFunction:
    return lambda *elements: relu(function(*elements))


def _plus_product(old: Expr, left: Expr, right: Expr) -> Expr:
    return left * right + old


def _scaled_plus(old: Expr, factor: Expr, term: Expr) -> Expr:
    return factor * old + term


def _dequantised_sum(params: Descriptor | None, **tensors: LocalTensor) -> Work:
    checked, scaled = mixed_operands(everywhere([(int32, float16)]), params, **tensors), to_scaled_half()
    return lambda left, right: relu(scaled(left + right)), checked


def _exp_of_difference(params: Descriptor | None, **tensors: LocalTensor) -> Work:
    checked = mixed_operands({3510: _WIDENING}, params, **tensors)
    return lambda left, right: converted(exp(widen(left) - widen(right)), tensors["dst"].dtype), checked


_RECTIFIED = everywhere((int16, *HALF_FLOAT), *INT64S)
_WIDENING = (*_alike(*HALF_FLOAT), (float16, float32))
_FROM_INT64 = ((int64, int32), (int64, float32))
_NARROWING = everywhere(((float16, int8), (int16, int8), (float32, float16)), *_FROM_INT64)
_SUM, _DIFFERENCE = _rectified(operator.add), _rectified(operator.sub)

add_relu = _binary("add_relu", "`relu(src0 + src1)`.", uniform(_SUM, _RECTIFIED, accumulates=True))
sub_relu = _binary("sub_relu", "`relu(src0 - src1)`.", uniform(_DIFFERENCE, _RECTIFIED, accumulates=True))
add_relu_cast = _binary("add_relu_cast", "`relu(src0 + src1)`, narrowed.", _converting(_SUM, _NARROWING))
sub_relu_cast = _binary(
    "sub_relu_cast", "`relu(src0 - src1)`, narrowed.", _converting(_DIFFERENCE, _NARROWING)
)
add_deq_relu = _binary("add_deq_relu", "`relu((src0 + src1) * deq_scale)`.", _dequantised_sum)
mul_cast = _binary(
    "mul_cast",
    "`src0 * src1`, narrowed.",
    _converting(operator.mul, everywhere(((float16, int8), (float16, uint8)), *_FROM_INT64)),
)
mul_add_dst = _binary(
    "mul_add_dst",
    "`src0 * src1 + dst`.",
    _accumulating(_plus_product, everywhere(_WIDENING, *_alike(*INT64S))),
)
fused_mul_add = _binary(
    "fused_mul_add",
    "`src0 * dst + src1`.",
    _accumulating(_scaled_plus, everywhere(_alike(*HALF_FLOAT), *_alike(bfloat16, *INT64S))),
)
fused_mul_add_relu = _binary(
    "fused_mul_add_relu",
    "`relu(src0 * dst + src1)`.",
    _accumulating(_rectified(_scaled_plus), everywhere(_alike(*HALF_FLOAT), *_alike(*INT64S))),
)
axpy = vector_instruction(
    "axpy",
    "`src * scalar + dst`.",
    *scalar_forms(_accumulating(_plus_product, everywhere(_WIDENING, *_alike(bfloat16, *INT64S)))),
    repeat_time="repeat_times",
)

abs_sub = vector_instruction(
    "abs_sub",
    "`abs(src0 - src1)`.",
    binary_forms(uniform(lambda left, right: absolute(left - right), {3510: HALF_FLOAT}))[0],
)
exp_sub = vector_instruction(
    "exp_sub", "`exp(src0 - src1)`, in float32.", binary_forms(_exp_of_difference)[0]
)
_SCALED_HALF = _converting(operator.mul, {3510: [(float32, float16)]}, Rounding.HALF_AWAY)
muls_cast = vector_instruction(
    "muls_cast",
    "`src * scalar` as float16, with ties away from zero.",
    scalar_forms(_SCALED_HALF)[0],
    scalar_first_forms(_SCALED_HALF)[0],
)
