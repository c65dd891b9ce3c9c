"""Comparisons, which give a bit for each element."""

from __future__ import annotations

from ...chips import VECTOR
from ...dtypes import DType, float64, int8, int32, uint8
from ...ir.arithmetic import cast
from ...ir.builder import let
from ..core import this_core
from ..define import Refusal, in_memory, multiple_of, supported, wide
from ..descriptors import Descriptor
from ..signatures import Flag, Integer, Number
from ..tensors import LocalTensor
from .compare_bits import (
    REGISTER_BYTES,
    CompareMask,
    bytes_for,
    bytes_for_repeats,
    clear_flags,
    flags,
    get_cmp_mask,
    pack_flags,
    register_image,
    set_cmp_mask,
)
from .lane_functions import CMPMODE, COMPARISONS
from .repeats import Mask, VectorMask, over_count, over_repeats, over_whole_repeats
from .types import HALF_FLOAT, WITH_B64, Types, everywhere
from .vector_forms import BinaryRepeatParams, UnaryRepeatParams, Work, operands, vector_instruction
from .vector_select import SelMode, select

__all__ = ["CMPMODE", "SelMode", "compare", "compare_scalar", "get_cmp_mask", "select", "set_cmp_mask"]

_TYPES = {2002: HALF_FLOAT, 2201: (*HALF_FLOAT, int32), 3510: WITH_B64}


def _plan(
    mode: CMPMODE, params: Descriptor | None, *scalars: Number, types: Types = _TYPES, **sources: LocalTensor
) -> Work:
    checked, chip = operands(types, params, **sources), this_core().chip
    dtype = checked[0].tensor.dtype
    if mode is not CMPMODE.EQ and ((dtype, chip.arch) == (int32, 2201) or (dtype is float64 and scalars)):
        raise Refusal("param-range", f"on {chip} this compares {dtype} only by EQ, not by {mode.name}.")
    values = [let(cast(each, dtype)) for each in scalars]
    return lambda *elements: cast(COMPARISONS[mode](*elements, *values), uint8), [flags(), *checked]


def _source_type(dst: LocalTensor, work: Work) -> DType:
    in_memory("UB", dst=dst)
    supported(dst.dtype, (int8, uint8))
    return work[1][1].tensor.dtype


def _counted(dst: LocalTensor, work: Work, count: Integer) -> None:
    per_repeat = VECTOR // _source_type(dst, work).size
    multiple_of("count", wide(count), per_repeat)
    elements = wide(wide(count) & -per_repeat)
    over_count(*work, elements, True)
    pack_flags(dst, bytes_for(elements))


def _repeated(dst: LocalTensor, work: Work, mask: Mask, repeat_times: Integer, is_set_mask: bool) -> None:
    dtype = _source_type(dst, work)
    if is_set_mask:
        VectorMask.of_core().set(mask)
    if this_core().chip.arch == 3510:
        nbytes = bytes_for_repeats(repeat_times, dtype)
        clear_flags(nbytes)
        over_repeats(*work, mask, repeat_times, is_set_mask)
    else:
        nbytes = bytes_for(wide(cast(repeat_times, uint8)) * (VECTOR // dtype.size))
        over_whole_repeats(*work, repeat_times)
    pack_flags(dst, nbytes)


def _by_count(
    dst: LocalTensor, src0: LocalTensor, src1: LocalTensor, cmp_mode: CMPMODE, count: Integer
) -> None:
    _counted(dst, _plan(cmp_mode, None, src0=src0, src1=src1), count)


def _by_repeats(
    dst: LocalTensor,
    src0: LocalTensor,
    src1: LocalTensor,
    cmp_mode: CMPMODE,
    mask: Mask,
    repeat_times: Integer,
    repeat_params: BinaryRepeatParams,
    is_set_mask: Flag = True,
) -> None:
    _repeated(dst, _plan(cmp_mode, repeat_params, src0=src0, src1=src1), mask, repeat_times, is_set_mask)


def _into_register(
    src0: LocalTensor,
    src1: LocalTensor,
    cmp_mode: CMPMODE,
    mask: Mask,
    repeat_params: BinaryRepeatParams,
    is_set_mask: Flag = True,
) -> None:
    work = _plan(cmp_mode, repeat_params, types=everywhere(HALF_FLOAT), src0=src0, src1=src1)
    clear_flags(REGISTER_BYTES)
    over_repeats(*work, mask, 1, is_set_mask)
    pack_flags(register_image(), REGISTER_BYTES)
    CompareMask.of_core().read_from(register_image())


def _scalar_by_count(
    dst: LocalTensor, src0: LocalTensor, src1_scalar: Number, cmp_mode: CMPMODE, count: Integer
) -> None:
    _counted(dst, _plan(cmp_mode, None, src1_scalar, src=src0), count)


def _scalar_by_repeats(
    dst: LocalTensor,
    src0: LocalTensor,
    src1_scalar: Number,
    cmp_mode: CMPMODE,
    mask: Mask,
    repeat_times: Integer,
    repeat_params: UnaryRepeatParams,
    is_set_mask: Flag = True,
) -> None:
    _repeated(dst, _plan(cmp_mode, repeat_params, src1_scalar, src=src0), mask, repeat_times, is_set_mask)


compare = vector_instruction(
    "compare",
    """A bit for each pair of elements, lowest first and with no gaps, whatever `dst`'s strides.

    `count` is of whole repeats. Only dav-3510 heeds the mask, and clears the bits outside it.
    Without `dst`, one masked repeat goes to the register that `get_cmp_mask` and `select` read.
    """,
    *(_by_count, _by_repeats, _into_register),
)
compare_scalar = vector_instruction(
    "compare_scalar", "As `compare`, with one number on the right.", _scalar_by_count, _scalar_by_repeats
)
