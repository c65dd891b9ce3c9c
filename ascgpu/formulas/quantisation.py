"""Quantisation by a 64-bit scale word, which arrives as its low and high uint32.

Bits 13-31 are a float32 scale. 32-36 ask for a shift first, 37-45 are an offset, and 46 picks int8.
"""

from __future__ import annotations

from ..dtypes import float32, int32, uint8
from .basic import INFINITY_BITS, Array, clamp, convert, namespace, reinterpret

_HALF_MAX = 65504.0


def narrowed_first(x: Array, high: Array) -> Array:
    """An int32 shifted and saturated to int16, where the word asks for that."""
    shifted = clamp(x >> convert((high & 0xF) + 1, int32), -(1 << 15), (1 << 15) - 1)
    return namespace(x).where(high & 0x10 != 0, shifted, x)


def is_unusable(low: Array) -> Array:
    """Whether the scale is infinite, NaN or subnormal."""
    magnitude = low & 0x7FFFE000
    return (magnitude >= INFINITY_BITS) | ((magnitude < 0x800000) & (magnitude != 0))


def scale(x: Array, low: Array) -> Array:
    return convert(x, float32) * reinterpret(low & 0xFFFFE000, float32)


def to_half(y: Array) -> Array:
    """A float32 that will not overflow float16."""
    return clamp(y, -_HALF_MAX, _HALF_MAX)


def to_byte(y: Array, high: Array) -> Array:
    """The bits of an int8 or a uint8."""
    xp = namespace(y)
    rounded = convert(xp.round(clamp(y, -256.0, 255.0)), int32)
    offset = (convert((high >> 5) & 0x1FF, int32) ^ 0x100) - 0x100
    lowest = convert((high >> 14) & 1, int32) * -128
    return convert(clamp(rounded + offset, lowest, lowest + 255), uint8)
