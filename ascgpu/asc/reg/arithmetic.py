"""Basic and compound arithmetic on registers."""

from __future__ import annotations

import operator
from collections.abc import Callable

from ...dtypes import (
    SIGNED,
    bfloat16,
    float64,
    int32,
    int64,
    uint32,
    uint64,
)
from ...formulas.rounding import convert_rounded
from ...ir.arithmetic import absolute, cast, const
from ...ir.builder import store
from ...ir.expr import Expr
from ..instructions import lane_functions
from ..instructions.types import B8_TO_B64, B16_B32, HALF_FLOAT
from .lanewise import LaneFunction, binary, blend, check, register_forms, unary, with_scalar
from .masks import MaskReg
from .registers import RegTensor, register_instruction
from .special import saturated

MULTIPLIED = (*B16_B32, int64, uint64)
NOT_BFLOAT16 = tuple(dtype for dtype in MULTIPLIED if dtype is not bfloat16)
_B32 = (int32, uint32)


def _bounded(function: LaneFunction) -> LaneFunction:
    return lambda *operands: saturated(function(*operands))


def _fused(x: Expr, factor: Expr, term: Expr) -> Expr:
    """A product of floats is exact in float64, and so is not rounded before the sum."""
    wide = float64 if x.dtype.kind == "float" else x.dtype
    return saturated(convert_rounded(cast(x, wide) * cast(factor, wide) + cast(term, wide), x.dtype))


def _carrying(subtracts: bool) -> tuple[Callable[..., None], Callable[..., None]]:
    """The forms without and with a carry in. To subtract is to add the complement, and by default 1."""

    def chained(
        carry: MaskReg, dst: RegTensor, src0: RegTensor, src1: RegTensor, carry_src: MaskReg, mask: MaskReg
    ) -> None:
        run(carry, dst, src0, src1, cast(carry_src.active(uint32), uint64), mask)

    def first(carry: MaskReg, dst: RegTensor, src0: RegTensor, src1: RegTensor, mask: MaskReg) -> None:
        run(carry, dst, src0, src1, const(subtracts, uint64), mask)

    def run(
        carry: MaskReg, dst: RegTensor, src0: RegTensor, src1: RegTensor, extra: Expr, mask: MaskReg
    ) -> None:
        active = mask.active(check(_B32, dst=dst, src0=src0, src1=src1))
        left, right = src0.read(uint32), src1.read(uint32)
        total = cast(left, uint64) + cast(~right if subtracts else right, uint64) + extra
        carry.set_lanes(uint32, active & (total >> 32 != 0))
        dst.write(blend(active, cast(total, uint32)))

    return first, chained


_add_first, _add_chained = _carrying(subtracts=False)
_sub_first, _sub_chained = _carrying(subtracts=True)
_plus, _minus, _times = map(_bounded, (operator.add, operator.sub, operator.mul))
_leaky = _bounded(lane_functions.leaky_relu)

add = register_forms("add", binary(_plus, B8_TO_B64, merges=True), _add_first)
sub = register_forms("sub", binary(_minus, B8_TO_B64), _sub_first, doc="A carry of 1 means no borrow.")
add_c = register_forms("add_c", _add_chained)
sub_c = register_forms("sub_c", _sub_chained, doc="A carry of 1 means no borrow, in and out.")
mul = register_forms("mul", binary(_times, MULTIPLIED))
max = register_forms("max", binary(lane_functions.maximum, B8_TO_B64, merges=True))
min = register_forms("min", binary(lane_functions.minimum, B8_TO_B64, merges=True))
prelu = register_forms("prelu", binary(_leaky, HALF_FLOAT))

adds = register_forms("adds", with_scalar(_plus, B8_TO_B64))
muls = register_forms("muls", with_scalar(_times, NOT_BFLOAT16))
maxs = register_forms("maxs", with_scalar(lane_functions.maximum, B8_TO_B64))
mins = register_forms("mins", with_scalar(lane_functions.minimum, B8_TO_B64))
leaky_relu = register_forms("leaky_relu", with_scalar(_leaky, HALF_FLOAT))

abs = register_forms("abs", unary(absolute, (*SIGNED, *HALF_FLOAT)))
neg = register_forms("neg", unary(operator.neg, (*SIGNED, *HALF_FLOAT)))
relu = register_forms("relu", unary(lane_functions.relu, (*HALF_FLOAT, int32, int64)))

abs_sub = register_forms("abs_sub", binary(lambda x, y: absolute(_minus(x, y)), (*HALF_FLOAT, int64)))
axpy = register_forms(
    "axpy",
    with_scalar(lambda dst, x, scale: _fused(x, scale, dst), (*HALF_FLOAT, int64, uint64), reads_dst=True),
    doc="`dst = src * scalar + dst`",
)
mul_add_dst = register_forms(
    "mul_add_dst",
    binary(lambda dst, x, y: _fused(x, y, dst), MULTIPLIED, reads_dst=True),
    doc="`dst = src0 * src1 + dst`",
)
mul_dst_add = register_forms(
    "mul_dst_add", binary(_fused, (*HALF_FLOAT, bfloat16), reads_dst=True), doc="`dst = dst * src0 + src1`"
)


@register_instruction
def mull(dst0: RegTensor, dst1: RegTensor, src0: RegTensor, src1: RegTensor, mask: MaskReg) -> None:
    """The low and the high half of each 64-bit product."""
    active = mask.active(dtype := check(_B32, dst0=dst0, dst1=dst1, src0=src0, src1=src1))
    dst0.require_apart(dst1)
    product = cast(src0.read(), int64) * cast(src1.read(), int64)
    halves = ((dst0, product), (dst1, product >> 32))
    store([dst0.lanes], *((dst.access(), blend(active, cast(half, dtype))) for dst, half in halves))
