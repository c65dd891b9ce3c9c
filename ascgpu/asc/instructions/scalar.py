"""Helpers on scalars."""

from __future__ import annotations

from ...dtypes import DType, float16, float32, int32, int64, uint64
from ...errors import CompileError
from ...formulas.bits import count_ones, leading_zeros, trailing_zeros
from ...formulas.rounding import convert_rounded
from ...ir.arithmetic import cast, where
from ...ir.builder import let
from ...ir.expr import Expr
from ..define import checked, wide, within
from ..signatures import Integer, Number
from .lane_functions import ROUNDINGS, RoundMode

__all__ = [
    "count_bits_cnt_same_as_sign_bit",
    "scalar_cast",
    "scalar_count_leading_zero",
    "scalar_get_count_of_value",
    "scalar_get_sff_value",
]

_CASTS = {
    float16: (RoundMode.CAST_ODD,),
    int32: (RoundMode.CAST_RINT, RoundMode.CAST_FLOOR, RoundMode.CAST_CEIL, RoundMode.CAST_ROUND),
}


@checked
def scalar_cast(value_in: Number, dtype: DType, round_mode: RoundMode) -> Expr:
    """A float32 as float16, or as int32, which saturates."""
    if round_mode not in _CASTS.get(dtype, ()):
        listing = "; ".join(
            f"{to} by {', '.join(each.name for each in modes)}" for to, modes in _CASTS.items()
        )
        raise CompileError(f"scalar_cast cannot give {dtype} by {round_mode.name}. It gives {listing}.")
    value = let(cast(value_in, float32))
    return let(convert_rounded(value, dtype, ROUNDINGS[round_mode], saturate=dtype is int32))


def _matches(value_in: Integer, count_value: Integer) -> Expr:
    """A one for each of the 64 bits that equals `count_value`."""
    bits, wanted = cast(value_in, uint64), wide(count_value)
    within("count_value", wanted, 0, 1)
    return let(where(wanted == 0, ~bits, bits))


@checked
def scalar_get_count_of_value(value_in: Integer, count_value: Integer) -> Expr:
    """How many of the 64 bits are `count_value`."""
    return wide(count_ones(_matches(value_in, count_value)))


@checked
def scalar_get_sff_value(value_in: Integer, count_value: Integer) -> Expr:
    """The place of the lowest bit that is `count_value`, or -1."""
    matches = _matches(value_in, count_value)
    return wide(where(matches == 0, -1, wide(trailing_zeros(matches))))


@checked
def scalar_count_leading_zero(value_in: Integer) -> Expr:
    """Of 64 bits."""
    return wide(leading_zeros(let(cast(value_in, uint64))))


@checked
def count_bits_cnt_same_as_sign_bit(value_in: Integer) -> Expr:
    """How many bits of an int64 follow its sign bit and repeat it; -1 if all do."""
    value = let(cast(value_in, int64))
    unlike = wide(value ^ (value >> 63))
    return wide(where(unlike == 0, -1, scalar_count_leading_zero(unlike) - 1))
