"""Counting the bits of unsigned integers, and spreading out and packing those of uint64s."""

from __future__ import annotations

from ..ir.expr import Expr
from .basic import Array

EVERY_BYTE = 0x0101010101010101


def _runs(length: int, period: int, width: int = 64) -> int:
    """Runs of ones, the first at bit 0."""
    return sum(((1 << length) - 1) << start for start in range(0, width, period))


def _lengths(step: int) -> list[int]:
    return [1 << power for power in range((64 // step).bit_length())]


def every_nth_bit(x: Array, step: int) -> Array:
    """Bits 0, step, 2 * step and so on, side by side. The step is a power of two."""
    if step == 1:
        return x
    x = x & _runs(1, step)
    for length in _lengths(step)[1:]:
        x = (x | x >> length // 2 * (step - 1)) & _runs(length, length * step)
    return x


def pack_bytes(x: Array) -> Array:
    """Eight bytes that are each 0 or 1, as eight bits. The product moves that of byte i to place 56 + i."""
    return x * 0x0102040810204080 >> 56


def repeat_bits(x: Array, times: int) -> Array:
    """Each of the low bits, so many times over."""
    *shorter, longest = _lengths(times)
    x = x & _runs(longest, 64)
    for length in reversed(shorter):
        x = (x | x << length * (times - 1)) & _runs(length, length * times)
    return x * ((1 << times) - 1)


def _width(x: Array) -> int:
    return int(x.dtype.bits if isinstance(x, Expr) else x.dtype.itemsize * 8)


def count_ones(x: Array) -> Array:
    """How many bits of an unsigned integer of any width are set, in its own type."""
    width = _width(x)
    x = x - ((x >> 1) & _runs(1, 2, width))
    x = (x & _runs(2, 4, width)) + ((x >> 2) & _runs(2, 4, width))
    per_byte = (x + (x >> 4)) & _runs(4, 8, width)
    return (per_byte * _runs(1, 8, width)) >> (width - 8)


def leading_zeros(x: Array) -> Array:
    """The zeros above the highest set bit; the width for 0."""
    for power in range((_width(x) - 1).bit_length()):
        x = x | (x >> (1 << power))
    return count_ones(~x)


def trailing_zeros(x: Array) -> Array:
    """The zeros below the lowest set bit; the width for 0."""
    return count_ones(~x & (x - 1))
