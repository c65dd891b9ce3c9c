"""Choosing between two sources by a bit for each element."""

from __future__ import annotations

import enum

from ...chips import VECTOR
from ...dtypes import UNSIGNED, DType, uint8, uint32, unsigned
from ...errors import CompileError
from ...ir.arithmetic import bitcast, cast, minimum, where
from ...ir.builder import let
from ...ir.expr import Expr
from ..define import in_memory, supported
from ..enums import TPosition
from ..signatures import Flag, Integer, Number
from ..tensors import LocalTensor
from .compare_bits import CompareMask, bytes_for, bytes_for_repeats, flags, register_image, unpack_flags
from .repeats import Mask, VectorMask, over_count, over_repeats
from .types import B8_TO_B64, HALF_FLOAT
from .vector_forms import BinaryRepeatParams, Work, operands, vector_instruction


class SelMode(enum.IntEnum):
    VSEL_CMPMASK_SPR = 0
    """Two tensors, and the same bits for every repeat."""
    VSEL_TENSOR_SCALAR_MODE = 1
    VSEL_TENSOR_TENSOR_MODE = 2


_TYPES = {2002: HALF_FLOAT, 2201: HALF_FLOAT, 3510: B8_TO_B64}


def _plan(
    mode: SelMode,
    params: BinaryRepeatParams | None,
    dst: LocalTensor,
    src0: LocalTensor,
    src1: LocalTensor | Number,
) -> Work:
    if isinstance(src1, LocalTensor) == (mode is SelMode.VSEL_TENSOR_SCALAR_MODE):
        raise CompileError("`src1` is a number in VSEL_TENSOR_SCALAR_MODE, and a tensor in the other modes.")
    if isinstance(src1, LocalTensor):
        checked = operands(_TYPES, params, dst=dst, src0=src0, src1=src1)
        return lambda chosen, other, flag: where(flag == 0, other, chosen), [*checked, flags()]
    checked, value = operands(_TYPES, params, dst=dst, src0=src0), let(cast(src1, dst.dtype))
    return lambda chosen, flag: where(flag == 0, value, chosen), [*checked, flags()]


def _unpack(bits: LocalTensor, mode: SelMode, dtype: DType, nbytes: Expr) -> None:
    if mode is SelMode.VSEL_CMPMASK_SPR:
        per_repeat = VECTOR // dtype.size // 8
        unpack_flags(bits, minimum(nbytes, per_repeat), (nbytes + (per_repeat - 1)) // per_repeat)
    else:
        unpack_flags(bits, nbytes)


def _given(sel_mask: LocalTensor) -> LocalTensor:
    in_memory("UB", sel_mask=sel_mask)
    supported(sel_mask.dtype, UNSIGNED)
    return sel_mask


def _by_count(
    dst: LocalTensor,
    sel_mask: LocalTensor,
    src0: LocalTensor,
    src1: LocalTensor | Number,
    sel_mode: SelMode,
    count: Integer,
) -> None:
    work = _plan(sel_mode, None, dst, src0, src1)
    _unpack(_given(sel_mask), sel_mode, dst.dtype, bytes_for(count))
    over_count(*work, count, True)


def _by_repeats(
    dst: LocalTensor,
    sel_mask: LocalTensor,
    src0: LocalTensor,
    src1: LocalTensor | Number,
    sel_mode: SelMode,
    mask: Mask,
    repeat_times: Integer,
    repeat_params: BinaryRepeatParams,
    is_set_mask: Flag = True,
) -> None:
    work = _plan(sel_mode, repeat_params, dst, src0, src1)
    if is_set_mask:
        VectorMask.of_core().set(mask)
    _unpack(_given(sel_mask), sel_mode, dst.dtype, bytes_for_repeats(repeat_times, dst.dtype))
    over_repeats(*work, mask, repeat_times, is_set_mask)


def _scalar_in_register(
    dst: LocalTensor,
    sel_mask: LocalTensor,
    src0: LocalTensor,
    repeat_times: Integer,
    repeat_params: BinaryRepeatParams,
) -> None:
    operands(_TYPES, repeat_params, dst=dst, src0=src0)
    scalar = bitcast(cast(CompareMask.of_core().low, unsigned(dst.dtype.size)), dst.dtype)
    _by_repeats(
        dst, sel_mask, src0, scalar, SelMode.VSEL_TENSOR_SCALAR_MODE, 0, repeat_times, repeat_params, False
    )


def _bits_in_register(
    dst: LocalTensor,
    src0: LocalTensor,
    src1: LocalTensor,
    repeat_times: Integer,
    repeat_params: BinaryRepeatParams,
    sel_mode: SelMode,
) -> None:
    work, register = _plan(sel_mode, repeat_params, dst, src0, src1), CompareMask.of_core()
    if sel_mode is SelMode.VSEL_CMPMASK_SPR:
        bits = register_image()
        register.write_to(bits)
    else:
        bits = LocalTensor(uint8, TPosition.VECCALC, 0).moved(cast(register.low, uint32))
    _unpack(bits, sel_mode, dst.dtype, bytes_for_repeats(repeat_times, dst.dtype))
    over_repeats(*work, 0, repeat_times, False)


select = vector_instruction(
    "select",
    """`src0` where an element's bit in `sel_mask` is set, else `src1`. A repeat has a bit for each element.

    The forms without `mask` take it from `set_vector_mask`, and what else they lack from `set_cmp_mask`.
    """,
    *(_by_count, _by_repeats, _scalar_in_register, _bits_in_register),
)
