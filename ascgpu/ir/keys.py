"""Integer keys that are in the order of the numbers they stand for, with room for a place beside them."""

from __future__ import annotations

from ..dtypes import SIGNED, DType, int32, int64
from .arithmetic import bitcast, cast, where
from .expr import Expr


def _signed(size: int) -> DType:
    return SIGNED[size.bit_length() - 1]


def _flipped(bits: Expr, dtype: DType) -> Expr:
    """Turns a number's bits into its key, and back."""
    lowest, highest = bits.dtype.limits
    if dtype.kind == "float":
        return bits ^ ((bits >> (dtype.bits - 1)) & highest)
    return bits ^ lowest if dtype.kind == "uint" else bits


def key_of(x: Expr, direction: int) -> Expr:
    """A signed integer of the same size. +0 is above -0, and NaN is at the end that `direction` points to."""
    signed = _signed(x.dtype.size)
    key = _flipped(bitcast(x, signed), x.dtype)
    return where(x != x, signed.limits[direction > 0], key) if x.dtype.kind == "float" else key


def number_of(key: Expr, dtype: DType) -> Expr:
    return bitcast(_flipped(cast(key, _signed(dtype.size)), dtype), dtype)


def with_place(key: Expr, place: Expr, direction: int) -> Expr:
    """A key of twice the size, by which the earlier of two equals is further in that direction."""
    double = int32 if key.dtype.size == 2 else int64
    place = cast(place, double)
    return cast(key, double) << key.dtype.bits | (_low_half(double) - place if direction > 0 else place)


def apart(both: Expr, direction: int) -> tuple[Expr, Expr]:
    """The key and the place again."""
    return both >> both.dtype.bits // 2, (~both if direction > 0 else both) & _low_half(both.dtype)


def _low_half(dtype: DType) -> int:
    return (1 << dtype.bits // 2) - 1
