"""Changing the type of elements."""

from __future__ import annotations

from ...dtypes import bfloat16, float16, float32
from ...errors import CompileError
from ...ir import arithmetic
from ..define import forms, in_memory, on_chips
from ..signatures import Flag, Integer
from ..tensors import LocalTensor
from .lane_functions import RoundMode
from .repeats import LaneFunction, Mask, Operand, over_count, over_repeats
from .vector import UnaryRepeatParams, strided

__all__ = ["RoundMode", "cast"]

_CASTS = {
    (float16, float32): (RoundMode.CAST_NONE,),
    (bfloat16, float32): (RoundMode.CAST_NONE,),
    (float32, float16): (RoundMode.CAST_NONE, RoundMode.CAST_RINT),
    (float32, bfloat16): (RoundMode.CAST_RINT,),
}


def _converter(dst: LocalTensor, src: LocalTensor, round_mode: RoundMode) -> LaneFunction:
    in_memory("UB", dst=dst, src=src)
    if round_mode not in _CASTS.get((src.dtype, dst.dtype), ()):
        listing = "; ".join(
            f"{a} to {b} with {' or '.join(mode.name for mode in modes)}" for (a, b), modes in _CASTS.items()
        )
        raise CompileError(
            f"A cast from {src.dtype} to {dst.dtype} with {round_mode.name} is not implemented. "
            f"These are: {listing}."
        )
    if bfloat16 in (src.dtype, dst.dtype):
        on_chips("bfloat16", 2201, 3510)
    return lambda element: arithmetic.cast(element, dst.dtype)


def _cast_count(dst: LocalTensor, src: LocalTensor, round_mode: RoundMode, count: Integer) -> None:
    """Convert between float32 and a 16-bit float, rounding to nearest even."""
    over_count(_converter(dst, src, round_mode), [Operand("dst", dst), Operand("src", src)], count, True)


def _cast_repeats(
    dst: LocalTensor,
    src: LocalTensor,
    round_mode: RoundMode,
    mask: Mask,
    repeat_times: Integer,
    repeat_params: UnaryRepeatParams,
    is_set_mask: Flag = True,
) -> None:
    convert = _converter(dst, src, round_mode)
    over_repeats(convert, strided(repeat_params, dst=dst, src=src), mask, repeat_times, is_set_mask)


cast = forms("cast", "V", _cast_count, _cast_repeats)
