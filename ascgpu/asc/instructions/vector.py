"""Element-wise vector instructions whose operands have one dtype."""

from __future__ import annotations

import itertools
import operator

from ...chips import VECTOR
from ...dtypes import SIGNED, bfloat16, bool_, int8, int16, int32, int64, uint8, uint16, uint32, unsigned
from ...errors import CompileError
from ...formulas import absolute
from ...ir.arithmetic import cast
from ...ir.builder import let, load, store
from ...ir.expr import Expr
from ..core import this_core
from ..define import checked_count, fit, in_memory, instruction, on_chips, same_dtype, supported, wide, within
from ..descriptors import Descriptor
from ..signatures import Flag, Integer, Number
from ..tensors import LocalTensor
from . import lane_functions as lanes
from .overlaps import check_dense
from .repeats import LaneFunction, Mask, Operand, VectorMask, over_count, over_repeats
from .transfer import bits_of
from .types import B8_TO_B64, B16_B32, BASIC, FLOAT8S, HALF_FLOAT, INT64S, INTEGERS, Types, everywhere
from .vector_forms import (
    BinaryRepeatParams,
    Instruction,
    Plan,
    UnaryRepeatParams,
    Work,
    binary_forms,
    scalar_first_forms,
    scalar_forms,
    unary_forms,
    uniform,
    vector_instruction,
)
from .vector_forms import operands as operands
from .vector_forms import strided as strided

__all__ = [
    "BinaryRepeatParams", "UnaryRepeatParams", "abs", "add", "adds", "ands", "bitwise_and", "bitwise_not",
    "bitwise_or", "div", "divs", "duplicate", "exp", "leaky_relu", "ln", "max", "maxs", "min", "mins", "mul",
    "mull", "muls", "neg", "ors", "prelu", "reciprocal", "relu", "rsqrt", "shift_left", "shift_right", "sqrt",
    "sub", "subs",
]  # fmt: skip


def _binary(name: str, summary: str, function: LaneFunction, types: Types) -> Instruction:
    plan = uniform(function, types, accumulates=function is not lanes.divide)
    return vector_instruction(name, summary, *binary_forms(plan))


def _unary(name: str, summary: str, function: LaneFunction, types: Types) -> Instruction:
    return vector_instruction(name, summary, *unary_forms(uniform(function, types)))


def _with_scalar(name: str, summary: str, function: LaneFunction, types: Types) -> Instruction:
    """On dav-3510 the scalar may come first, as the left operand."""
    reversed_plan = uniform(lambda element, scalar: function(scalar, element), {3510: types[3510]})
    return vector_instruction(
        name, summary, *scalar_forms(uniform(function, types)), *scalar_first_forms(reversed_plan)
    )


_FLOATS = everywhere(HALF_FLOAT)
_SUMS = {2002: BASIC, 2201: BASIC, 3510: B8_TO_B64}
_PRODUCTS = everywhere(BASIC, uint16, uint32, bfloat16, *INT64S)
_QUOTIENTS = everywhere(HALF_FLOAT, int16, uint16, int32, uint32, *INT64S)
_SCALAR_SUMS = everywhere(BASIC, int8, uint8, bfloat16, *INT64S)
_SCALAR_PRODUCTS = everywhere(BASIC, bfloat16, *INT64S)
_SCALAR_BITS = {3510: (int16, uint16, *INT64S)}
_BITS = {2002: (int16, uint16), 2201: (int16, uint16), 3510: INTEGERS}

add = _binary("add", "`src0 + src1`.", operator.add, _SUMS)
sub = _binary("sub", "`src0 - src1`.", operator.sub, _SUMS)
mul = _binary("mul", "`src0 * src1`.", operator.mul, _PRODUCTS)
div = _binary("div", "`src0 / src1`; integers truncate.", lanes.divide, _QUOTIENTS)
max = _binary("max", "The larger of each pair; NaN wins.", lanes.maximum, _SUMS)
min = _binary("min", "The smaller of each pair; NaN wins.", lanes.minimum, _SUMS)

abs = _unary("abs", "The magnitude.", absolute, everywhere(HALF_FLOAT, *SIGNED))
exp = _unary("exp", "e to the power of each element.", lanes.exp, _FLOATS)
ln = _unary("ln", "The natural logarithm.", lanes.ln, _FLOATS)
reciprocal = _unary("reciprocal", "`1 / src`.", lanes.reciprocal, everywhere(HALF_FLOAT, *INT64S))
relu = _unary("relu", "`max(src, 0)`.", lanes.relu, everywhere((*HALF_FLOAT, int32), int64))
rsqrt = _unary("rsqrt", "`1 / sqrt(src)`.", lanes.rsqrt, _FLOATS)
sqrt = _unary("sqrt", "The square root.", lanes.sqrt, _FLOATS)

adds = _with_scalar("adds", "`src + scalar`.", operator.add, _SCALAR_SUMS)
subs = _with_scalar("subs", "`src - scalar`.", operator.sub, {3510: _SCALAR_PRODUCTS[3510]})
muls = _with_scalar("muls", "`src * scalar`.", operator.mul, _SCALAR_PRODUCTS)
divs = _with_scalar("divs", "`src / scalar`.", lanes.divide, {3510: (*HALF_FLOAT, *INT64S)})
maxs = _with_scalar("maxs", "`max(src, scalar)`.", lanes.maximum, _SCALAR_SUMS)
mins = _with_scalar("mins", "`min(src, scalar)`.", lanes.minimum, _SCALAR_SUMS)
ands = _with_scalar("ands", "`src & scalar`.", operator.and_, _SCALAR_BITS)
ors = _with_scalar("ors", "`src | scalar`.", operator.or_, _SCALAR_BITS)

leaky_relu = vector_instruction(
    "leaky_relu", "`src`, times `scalar` where negative.", *scalar_forms(uniform(lanes.leaky_relu, _FLOATS))
)
prelu = vector_instruction(
    "prelu",
    "`src0`, times `src1` where negative.",
    binary_forms(uniform(lanes.leaky_relu, {3510: HALF_FLOAT}))[0],
)
neg = vector_instruction(
    "neg", "`-src`.", unary_forms(uniform(operator.neg, {3510: (*HALF_FLOAT, *SIGNED)}))[0]
)


@instruction("V")
def mull(dst0: LocalTensor, dst1: LocalTensor, src0: LocalTensor, src1: LocalTensor, count: Integer) -> None:
    """The low and the high 32 bits of `src0 * src1`."""
    checked = operands({3510: (int32, uint32)}, dst0=dst0, dst1=dst1, src0=src0, src1=src1)
    low, high, left, right = (each.tensor.access(each.name, [1]) for each in checked)
    elements = checked_count(count)
    product = cast(load(left), int64) * cast(load(right), int64)
    store([elements], (low, cast(product, low.dtype)), (high, cast(product >> 32, high.dtype)))
    for target, source in itertools.product(checked[:2], checked[2:]):
        check_dense(target.layout(), source.layout(), source.overlap, elements, VECTOR // source.width)
    VectorMask.of_core().initialise()


def _bitwise(function: LaneFunction) -> Plan:
    """By count, dav-2201 takes 32-bit integers too, but `count` is still of 16-bit elements."""

    def plan(params: Descriptor | None, **tensors: LocalTensor) -> Work:
        if params is None and this_core().chip.arch == 2201 and same_dtype(**tensors) in (int32, uint32):
            tensors = {name: each.reinterpret_cast(uint16) for name, each in tensors.items()}
        return function, operands(_BITS, params, **tensors)

    return plan


def _inversion(params: Descriptor | None, **tensors: LocalTensor) -> Work:
    checked = operands(_BITS | {3510: (*INTEGERS, *HALF_FLOAT)}, params, **tensors)
    return lanes.invert, checked


bitwise_and = vector_instruction("bitwise_and", "`src0 & src1`.", *binary_forms(_bitwise(operator.and_)))
bitwise_or = vector_instruction("bitwise_or", "`src0 | src1`.", *binary_forms(_bitwise(operator.or_)))
bitwise_not = vector_instruction("bitwise_not", "`~src`.", *unary_forms(_inversion))


def _shift(function: LaneFunction) -> Plan:
    def plan(params: Descriptor | None, scalar: Number, **tensors: LocalTensor) -> Work:
        checked = operands({2201: (int16, uint16, int32, uint32), 3510: INTEGERS}, params, **tensors)
        places, limited = wide(scalar), this_core().chip.arch == 2201
        within("scalar", places, 0, tensors["dst"].dtype.bits if limited else int64.limits[1])
        return lambda element: function(element, places), checked

    return plan


def _shift_by_tensor(function: LaneFunction) -> Instruction:
    def by_count(dst: LocalTensor, src0: LocalTensor, src1: LocalTensor, count: Integer) -> None:
        checked = operands({3510: INTEGERS}, dst=dst, src0=src0) + operands({3510: SIGNED}, src1=src1)
        if src1.dtype.size != dst.dtype.size:
            raise CompileError(f"`src1` must be as wide as {dst.dtype}, not {src1.dtype}.")
        over_count(function, checked, count, True)

    return by_count


def _shift_right_repeats(
    dst: LocalTensor,
    src: LocalTensor,
    scalar: Number,
    mask: Mask,
    repeat_times: Integer,
    repeat_params: UnaryRepeatParams,
    is_set_mask: Flag = True,
    round_en: Flag = False,
) -> None:
    if round_en:
        on_chips("`round_en`", 2201)
    plan = _shift(lambda element, places: lanes.shift_right(element, places, round_en))
    over_repeats(*plan(repeat_params, scalar, dst=dst, src=src), mask, repeat_times, is_set_mask)


shift_left = vector_instruction(
    "shift_left",
    "`src << scalar`; a signed element keeps its sign bit.",
    *scalar_forms(_shift(lanes.shift_left)),
    _shift_by_tensor(lanes.shift_left),
)
shift_right = vector_instruction(
    "shift_right",
    "`src >> scalar`. With `round_en`, a signed element gains the last bit shifted out.",
    scalar_forms(_shift(lanes.shift_right))[0],
    _shift_right_repeats,
    _shift_by_tensor(lanes.shift_right),
)

_DUPLICATE_TYPES = {2002: B16_B32, 2201: B16_B32, 3510: (*B8_TO_B64, bool_, *FLOAT8S)}


def _fill(dst: LocalTensor, word: Expr, count: Integer, is_set_mask: bool) -> None:
    value = let(word)
    over_count(lambda: value, [Operand("dst", dst.reinterpret_cast(word.dtype))], count, is_set_mask)


def _duplicate_count(dst: LocalTensor, scalar: Number, count: Integer, is_set_mask: Flag = True) -> None:
    operands(_DUPLICATE_TYPES, dst=dst)
    _fill(dst, bits_of(scalar, dst.dtype), count, is_set_mask)


def _duplicate_first(dst: LocalTensor, src: LocalTensor, count: Integer) -> None:
    operands({3510: _DUPLICATE_TYPES[3510]}, dst=dst, src=src)
    _fill(dst, load(src.access("src", dtype=unsigned(src.dtype.size))), count, True)


def _duplicate_repeats(
    dst: LocalTensor,
    scalar: Number,
    mask: Mask,
    repeat_times: Integer,
    dst_block_stride: Integer,
    dst_repeat_stride: Integer,
    is_set_mask: Flag = True,
) -> None:
    in_memory("UB", dst=dst)
    supported(dst.dtype, B16_B32)
    value = let(cast(scalar, dst.dtype))
    strides = (
        fit("dst_block_stride", dst_block_stride, uint16),
        fit("dst_repeat_stride", dst_repeat_stride, uint8),
    )
    over_repeats(lambda: value, [Operand("dst", dst, *strides)], mask, repeat_times, is_set_mask)


duplicate = vector_instruction(
    "duplicate",
    "Fill elements with `scalar` (for an 8-bit float, its bits), or with the first element of `src`.",
    *(_duplicate_count, _duplicate_repeats, _duplicate_first),
)
