"""Element-wise vector instructions."""

from __future__ import annotations

import operator
from collections.abc import Callable, Collection, Mapping
from typing import Any

from ...dtypes import DType, bfloat16, float16, float32, int8, int16, int32, int64, uint8, uint16, uint64
from ...formulas import absolute
from ...ir.arithmetic import cast
from ...ir.builder import let, stateful
from ..define import fit, forms, in_memory, same_dtype, supported
from ..descriptors import Descriptor, bits
from ..signatures import Flag, Integer, Number
from ..tensors import LocalTensor
from .repeats import LaneFunction, Mask, Operand, over_count, over_repeats
from .types import B8_TO_B64, B16_B32, BASIC

__all__ = ["BinaryRepeatParams", "UnaryRepeatParams", "abs", "add", "duplicate", "muls"]

Types = Mapping[int, Collection[DType]]
"""The dtypes that an instruction's count form takes on each architecture."""


@stateful
class BinaryRepeatParams(Descriptor):
    """Strides in blocks, from start to start: between a repeat's blocks, and between repeats."""

    dst_blk_stride: Integer = bits(uint8, 1)
    src0_blk_stride: Integer = bits(uint8, 1)
    src1_blk_stride: Integer = bits(uint8, 1)
    dst_rep_stride: Integer = bits(uint8, 8)
    src0_rep_stride: Integer = bits(uint8, 8)
    src1_rep_stride: Integer = bits(uint8, 8)


@stateful
class UnaryRepeatParams(Descriptor):
    """As `BinaryRepeatParams`, for one source."""

    dst_blk_stride: Integer = bits(uint16, 1)
    src_blk_stride: Integer = bits(uint16, 1)
    dst_rep_stride: Integer = bits(uint8, 8)
    src_rep_stride: Integer = bits(uint8, 8)


def operands(types: Types, params: Any = None, **tensors: LocalTensor) -> list[Operand]:
    """Check tensors of one dtype. With `params` they are a repeat form's, which takes only b16 and b32."""
    in_memory("UB", **tensors)
    if params is None:
        supported(same_dtype(**tensors), types)
        return [Operand(name, tensor) for name, tensor in tensors.items()]
    supported(
        same_dtype(**tensors), {arch: [t for t in each if t in B16_B32] for arch, each in types.items()}
    )
    return strided(params, **tensors)


def strided(params: Descriptor, **tensors: LocalTensor) -> list[Operand]:
    cut = params.read()
    return [
        Operand(name, tensor, getattr(cut, f"{name}_blk_stride"), getattr(cut, f"{name}_rep_stride"))
        for name, tensor in tensors.items()
    ]


def _binary(name: str, function: LaneFunction, types: Types) -> Callable[..., None]:
    def by_count(
        dst: LocalTensor, src0: LocalTensor, src1: LocalTensor, count: Integer, is_set_mask: Flag = True
    ) -> None:
        over_count(function, operands(types, dst=dst, src0=src0, src1=src1), count, is_set_mask)

    def by_repeats(
        dst: LocalTensor,
        src0: LocalTensor,
        src1: LocalTensor,
        mask: Mask,
        repeat_times: Integer,
        repeat_params: BinaryRepeatParams,
        is_set_mask: Flag = True,
    ) -> None:
        tensors = operands(types, repeat_params, dst=dst, src0=src0, src1=src1)
        over_repeats(function, tensors, mask, repeat_times, is_set_mask)

    return forms(name, "V", by_count, by_repeats)


def _unary(name: str, function: LaneFunction, types: Types) -> Callable[..., None]:
    def by_count(dst: LocalTensor, src: LocalTensor, count: Integer) -> None:
        over_count(function, operands(types, dst=dst, src=src), count, True)

    def by_repeats(
        dst: LocalTensor,
        src: LocalTensor,
        mask: Mask,
        repeat_times: Integer,
        repeat_params: UnaryRepeatParams,
        is_set_mask: Flag = True,
    ) -> None:
        over_repeats(
            function, operands(types, repeat_params, dst=dst, src=src), mask, repeat_times, is_set_mask
        )

    return forms(name, "V", by_count, by_repeats)


def _with_scalar(name: str, function: LaneFunction, types: Types) -> Callable[..., None]:
    def lane(scalar: Number, dtype: DType) -> LaneFunction:
        value = let(cast(scalar, dtype))
        return lambda element: function(element, value)

    def by_count(
        dst: LocalTensor, src: LocalTensor, scalar: Number, count: Integer, is_set_mask: Flag = True
    ) -> None:
        over_count(lane(scalar, src.dtype), operands(types, dst=dst, src=src), count, is_set_mask)

    def by_repeats(
        dst: LocalTensor,
        src: LocalTensor,
        scalar: Number,
        mask: Mask,
        repeat_times: Integer,
        repeat_params: UnaryRepeatParams,
        is_set_mask: Flag = True,
    ) -> None:
        tensors = operands(types, repeat_params, dst=dst, src=src)
        over_repeats(lane(scalar, src.dtype), tensors, mask, repeat_times, is_set_mask)

    return forms(name, "V", by_count, by_repeats)


_FLOATS = (float16, float32)
add = _binary("add", operator.add, {2002: BASIC, 2201: BASIC, 3510: B8_TO_B64})
muls = _with_scalar("muls", operator.mul, {2002: BASIC, 2201: BASIC, 3510: (*BASIC, bfloat16, int64, uint64)})
abs = _unary("abs", absolute, {2002: _FLOATS, 2201: _FLOATS, 3510: (*_FLOATS, int8, int16, int32, int64)})

_DUPLICATE_TYPES = {2002: B16_B32, 2201: B16_B32, 3510: B8_TO_B64}


def _duplicate_count(dst: LocalTensor, scalar: Number, count: Integer, is_set_mask: Flag = True) -> None:
    """Fill elements with one value."""
    value = let(cast(scalar, dst.dtype))
    over_count(lambda: value, operands(_DUPLICATE_TYPES, dst=dst), count, is_set_mask)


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


duplicate = forms("duplicate", "V", _duplicate_count, _duplicate_repeats)
