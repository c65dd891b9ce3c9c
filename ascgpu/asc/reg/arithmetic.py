"""Arithmetic on registers, and moves between them."""

from __future__ import annotations

import enum
import math
import operator
from collections.abc import Callable

from ... import formulas
from ...chips import BLOCK
from ...dtypes import DType, float16, float32, int16, int32, uint16, uint32
from ...errors import CompileError
from ...ir.arithmetic import cast, const, where
from ...ir.builder import let, load, store
from ...ir.expr import Expr, Lane
from ..define import forms, supported
from ..signatures import Number
from .masks import MaskReg
from .registers import MaskMergeMode, RegTensor, lane_type_of, register_instruction

_ZEROING, _MERGING = MaskMergeMode.ZEROING, MaskMergeMode.MERGING


def _write_active(dst: RegTensor, value: Expr, mask: MaskReg | None, rest: Expr) -> None:
    if mask is None:
        dst.write(value)
    else:
        mask.specialise(
            lane_type_of(dst=dst),
            lambda active: dst.write(value if active is None else where(active, value, rest)),
        )


def _inactive(dst: RegTensor, mode: MaskMergeMode) -> Expr:
    return dst.read() if mode is _MERGING else const(0, dst.dtype)


@register_instruction
def add(
    dst: RegTensor, src0: RegTensor, src1: RegTensor, mask: MaskReg, *, mode: MaskMergeMode = _ZEROING
) -> None:
    lane_type_of(dst=dst, src0=src0, src1=src1)
    _write_active(dst, src0.read() + src1.read(), mask, _inactive(dst, mode))


@register_instruction
def adds(dst: RegTensor, src: RegTensor, scalar: Number, mask: MaskReg) -> None:
    """Inactive lanes become 0."""
    lane_type_of(dst=dst, src=src)
    value = let(cast(scalar, dst.dtype))
    _write_active(dst, src.read() + value, mask, _inactive(dst, _ZEROING))


@register_instruction
def duplicate(
    dst: RegTensor, scalar: Number, mask: MaskReg | None = None, *, mode: MaskMergeMode = _ZEROING
) -> None:
    _write_active(dst, let(cast(scalar, dst.dtype)), mask, _inactive(dst, mode))


@register_instruction
def select(dst: RegTensor, src0: RegTensor, src1: RegTensor, mask: MaskReg) -> None:
    """`src0` in the active lanes, `src1` in the others."""
    lane_type_of(dst=dst, src0=src0, src1=src1)
    _write_active(dst, src0.read(), mask, src1.read())


def _move_lanes(dst: RegTensor, src: RegTensor, mask: MaskReg | None = None) -> None:
    """Inactive lanes keep what they hold."""
    lane_type_of(dst=dst, src=src)
    _write_active(dst, src.read(), mask, dst.read())


def _move_mask(dst: MaskReg, src: MaskReg, mask: MaskReg | None = None) -> None:
    """Between masks, bits that are not in `mask` are cleared."""
    if mask is None:
        dst.words, dst.width, dst.span = src.words, src.width, src.span
    else:
        dst.set_words(list(map(operator.and_, src.words, mask.words)))


move = forms("move", "V", _move_lanes, _move_mask, where="vf")

ReduceType = enum.Enum("ReduceType", "SUM MAX MIN")
_COMBINE: dict[ReduceType, Callable[[Expr, Expr], Expr]] = {
    ReduceType.SUM: operator.add,
    ReduceType.MAX: formulas.maximum,
    ReduceType.MIN: formulas.minimum,
}


def _identity(how: ReduceType, dtype: DType) -> Expr:
    lowest, highest = dtype.limits if dtype.is_integer else (-math.inf, math.inf)
    return const({ReduceType.MAX: lowest, ReduceType.MIN: highest}.get(how, 0), dtype)


@register_instruction
def reduce_data_block(
    dst: RegTensor, src: RegTensor, mask: MaskReg, *, type: ReduceType = ReduceType.SUM
) -> None:
    """Lane k, below 8, combines the active lanes of block k by a pairwise tree. The other lanes become 0."""
    dtype, per_block = src.dtype, BLOCK // src.dtype.size
    supported(dtype, (int16, uint16, int32, uint32, float16, float32))
    result = {int16: int32, uint16: uint32}.get(dtype, dtype) if type is ReduceType.SUM else dtype
    if dst.dtype is not result:
        raise CompileError(f"`dst` must be {result} for this reduction of {dtype}, not {dst.dtype}.")
    combined = RegTensor(result)
    combined.write(const(0, result))

    def emit(partial: Expr | None) -> None:
        terms = []
        for lane in range(per_block):
            term = load(src.access(dtype, (per_block,), lane * dtype.size))
            if partial is not None:
                term = where(mask.active(dtype, Lane(0) * per_block + lane), term, _identity(type, dtype))
            terms.append(cast(term, result))
        while len(terms) > 1:
            terms = list(map(_COMBINE[type], terms[::2], terms[1::2]))
        store([8], (combined.access(), terms[0]))

    mask.specialise(dtype, emit)
    dst.write(combined.read())
