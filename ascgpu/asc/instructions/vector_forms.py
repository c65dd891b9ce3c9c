"""The forms that element-wise vector instructions share: by count, and by mask and repeats."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import wraps
from typing import Any

from ...dtypes import DType, float16, float32, int32, uint8, uint16
from ...errors import CompileError
from ...ir.arithmetic import cast
from ...ir.builder import let, stateful
from ..core import this_core
from ..define import Refusal, forms, in_memory, same_dtype, supported
from ..descriptors import Descriptor, bits
from ..signatures import Flag, Integer, Number
from ..tensors import LocalTensor
from .overlaps import Overlap
from .repeats import LaneFunction, Mask, Operand, over_count, over_repeats
from .saturation import saturated
from .types import B16_B32, Types

Instruction = Callable[..., None]
Work = tuple[LaneFunction, Sequence[Operand]]
Plan = Callable[..., Work]
"""Checks a call. It gets the repeat parameters (None by count), any scalar, and the tensors by name."""
Pairs = Mapping[int, Collection[tuple[DType, DType]]]
"""The dtypes of the sources and of the destination that go together on each architecture."""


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
    if params is not None:
        types = {arch: [t for t in each if t in B16_B32] for arch, each in types.items()}
    supported(same_dtype(**tensors), types)
    return strided(params, **tensors)


def mixed_operands(pairs: Pairs, params: Any, dst: LocalTensor, **sources: LocalTensor) -> list[Operand]:
    """As `operands`, for a destination that may have another dtype. 64-bit sources go only by count."""
    in_memory("UB", dst=dst, **sources)
    chip, source = this_core().chip, same_dtype(**sources)
    allowed = [each for each in pairs.get(chip.arch, ()) if params is None or each[0].size < 8]
    if (source, dst.dtype) not in allowed:
        listing = ", ".join(f"{a} to {b}" for a, b in allowed) or "nothing"
        raise Refusal(
            "param-range",
            f"{source} to {dst.dtype} is not supported on {chip}, where this form takes {listing}.",
        )
    return strided(params, dst=dst, **sources)


def strided(params: Descriptor | None, **tensors: LocalTensor) -> list[Operand]:
    if params is None:
        return [Operand(name, tensor) for name, tensor in tensors.items()]
    cut = params.read()
    return [
        Operand(name, tensor, getattr(cut, f"{name}_blk_stride"), getattr(cut, f"{name}_rep_stride"))
        for name, tensor in tensors.items()
    ]


def uniform(function: LaneFunction, types: Types, *, accumulates: bool = False) -> Plan:
    """Arithmetic in one dtype. The function gets the scalar after the sources' elements.

    If it `accumulates`, then in some dtypes `src1` can be the result of the repeat before.
    """

    def plan(params: Descriptor | None, *scalars: Number, **tensors: LocalTensor) -> Work:
        checked = operands(types, params, **tensors)
        if accumulates and tensors["dst"].dtype in (float16, float32, int32):
            checked[2] = checked[2]._replace(overlap=Overlap.ACCUMULATES)
        values = [let(cast(each, tensors["dst"].dtype)) for each in scalars]
        return lambda *elements: saturated(function(*elements, *values)), checked

    return plan


def binary_forms(plan: Plan) -> tuple[Instruction, Instruction]:
    def by_count(
        dst: LocalTensor, src0: LocalTensor, src1: LocalTensor, count: Integer, is_set_mask: Flag = True
    ) -> None:
        over_count(*plan(None, dst=dst, src0=src0, src1=src1), count, is_set_mask)

    def by_repeats(
        dst: LocalTensor,
        src0: LocalTensor,
        src1: LocalTensor,
        mask: Mask,
        repeat_times: Integer,
        repeat_params: BinaryRepeatParams,
        is_set_mask: Flag = True,
    ) -> None:
        over_repeats(*plan(repeat_params, dst=dst, src0=src0, src1=src1), mask, repeat_times, is_set_mask)

    return by_count, by_repeats


def unary_forms(plan: Plan) -> tuple[Instruction, Instruction]:
    def by_count(dst: LocalTensor, src: LocalTensor, count: Integer) -> None:
        over_count(*plan(None, dst=dst, src=src), count, True)

    def by_repeats(
        dst: LocalTensor,
        src: LocalTensor,
        mask: Mask,
        repeat_times: Integer,
        repeat_params: UnaryRepeatParams,
        is_set_mask: Flag = True,
    ) -> None:
        over_repeats(*plan(repeat_params, dst=dst, src=src), mask, repeat_times, is_set_mask)

    return by_count, by_repeats


def scalar_forms(plan: Plan) -> tuple[Instruction, Instruction]:
    def by_count(
        dst: LocalTensor, src: LocalTensor, scalar: Number, count: Integer, is_set_mask: Flag = True
    ) -> None:
        over_count(*plan(None, scalar, dst=dst, src=src), count, is_set_mask)

    def by_repeats(
        dst: LocalTensor,
        src: LocalTensor,
        scalar: Number,
        mask: Mask,
        repeat_times: Integer,
        repeat_params: UnaryRepeatParams,
        is_set_mask: Flag = True,
    ) -> None:
        over_repeats(*plan(repeat_params, scalar, dst=dst, src=src), mask, repeat_times, is_set_mask)

    return by_count, by_repeats


def scalar_first_forms(plan: Plan) -> tuple[Instruction, Instruction]:
    counted, repeated = scalar_forms(plan)

    def by_count(
        dst: LocalTensor, scalar: Number, src: LocalTensor, count: Integer, is_set_mask: Flag = True
    ) -> None:
        counted(dst, src, scalar, count, is_set_mask)

    def by_repeats(
        dst: LocalTensor,
        scalar: Number,
        src: LocalTensor,
        mask: Mask,
        repeat_times: Integer,
        repeat_params: UnaryRepeatParams,
        is_set_mask: Flag = True,
    ) -> None:
        repeated(dst, src, scalar, mask, repeat_times, repeat_params, is_set_mask)

    return by_count, by_repeats


def vector_instruction(name: str, summary: str, *functions: Instruction, **aliases: str) -> Instruction:
    """An instruction of these forms. Each alias is a keyword that PyAsc's examples use for a declared one."""
    trace = forms(name, "V", *functions, doc=summary)

    @wraps(trace)
    def call(*args: Any, **kwargs: Any) -> None:
        renamed = {aliases.get(key, key): value for key, value in kwargs.items()}
        if len(renamed) < len(kwargs):
            raise CompileError(f"{name}: an argument is given under two names.")
        trace(*args, **renamed)

    return call if aliases else trace
