"""The numbers that 8-bit and 4-bit codes stand for, and the codes of numbers. Codes are held as uint8."""

from __future__ import annotations

import math
from collections.abc import Callable

from .. import dtypes
from ..dtypes import DType, float16, float32, int8, int32, uint8, uint16
from .basic import INFINITY_BITS, Array, convert, minimum, namespace, reinterpret

_HIFLOAT8_RANGES = ((0x10, 1, 3), (0x20, 2, 3), (0x40, 3, 2), (0x60, 4, 1))
"""The first code of each range, and the bits that its exponent and its fraction have."""


def _from_e5m2(code: Array) -> Array:
    return convert(reinterpret(convert(code, uint16) << 8, float16), float32)


def _from_e4m3fn(code: Array) -> Array:
    bits = convert(code, uint16)
    as_half = reinterpret((bits & 0x80) << 8 | (bits & 0x7F) << 7, float16)
    return namespace(code).where(code & 0x7F == 0x7F, math.nan, convert(as_half, float32) * 256.0)


def _from_hifloat8(code: Array) -> Array:
    """After the sign, a prefix says how many bits the exponent has. That is itself a sign and a magnitude."""
    xp, byte = namespace(code), convert(code, int32)
    rest = byte & 0x7F
    bits = xp.where(rest < 8, xp.where(rest == 0, 0, (rest + (127 - 23)) << 23), 127 << 23 | (rest & 7) << 20)
    for first, width, fraction in _HIFLOAT8_RANGES:
        field, top = rest >> fraction, 1 << width - 1
        magnitude = field & (top - 1) | top
        exponent = xp.where(field & top != 0, -magnitude, magnitude)
        bits = xp.where(
            rest >= first, (exponent + 127) << 23 | (rest & (1 << fraction) - 1) << 23 - fraction, bits
        )
    value = xp.where(rest == 0x6F, math.inf, reinterpret(bits, float32))
    return xp.where(byte == 0x80, math.nan, xp.where(byte >= 0x80, -value, value))


def _from_int4x2(code: Array) -> list[Array]:
    return [convert(reinterpret(nibbles, int8), int32) >> 4 for nibbles in (code << 4, code)]


DECODERS: dict[DType, Callable[[Array], list[Array]]] = {
    dtypes.float8_e5m2: lambda code: [_from_e5m2(code)],
    dtypes.float8_e4m3fn: lambda code: [_from_e4m3fn(code)],
    dtypes.hifloat8: lambda code: [_from_hifloat8(code)],
    dtypes.int4x2: _from_int4x2,
}
"""Each gives the numbers in a byte, lowest bits first, as float32 or int32."""


def to_float8(x: Array, dtype: DType, saturate: Array) -> Array:
    """A float32 as float8_e4m3fn or float8_e5m2, to nearest even. Saturation makes NaN 0."""
    xp, bits = namespace(x), reinterpret(x, int32)
    fraction, bias, largest = (3, 7, 0x7E) if dtype is dtypes.float8_e4m3fn else (2, 15, 0x7B)
    magnitude, dropped = bits & 0x7FFFFFFF, 23 - fraction
    rounded = magnitude - (127 - bias << 23) + (1 << dropped - 1) - 1 + (magnitude >> dropped & 1)
    # The last place of this power of two is worth the smallest subnormal, so adding it does the rounding.
    power = 1 - bias + dropped
    subnormal = reinterpret(xp.abs(x) + 2.0**power, int32) - (127 + power << 23)
    code = xp.where(magnitude < 128 - bias << 23, subnormal, rounded >> dropped)
    code = xp.where(code > largest, xp.where(saturate, largest, largest + 1), code) | bits >> 24 & 0x80
    return convert(xp.where(magnitude > INFINITY_BITS, xp.where(saturate, 0, 0x7F), code), uint8)


def to_hifloat8(x: Array, saturate: Array, hybrid: bool = False) -> Array:
    """A float32 or float16 as hifloat8, with ties away from zero.

    Outside 2**-3 to 2**4, `hybrid` rounds up when the dropped bits reach the number's own last bits.
    """
    xp, bits = namespace(x), reinterpret(convert(x, float32), int32)
    magnitude = minimum(bits & 0x7FFFFFFF, 127 + 16 << 23)
    exponent = (magnitude >> 23) - 127
    size = xp.abs(exponent)
    dropped = 20 + convert(size > 3, int32) + convert(size > 7, int32) + convert(size > 15, int32)
    rest = xp.where(exponent == -23, 1 << 13 | magnitude >> 10 & 0x1FFF, magnitude >> dropped - 14 & 0x3FFF)
    threshold = 1 << 13
    if hybrid:
        own = (
            bits & 0x3FFF if x.dtype.size == 4 else convert(reinterpret(x, uint16) & 1, int32) << 13 | 1 << 12
        )
        threshold = xp.where(size > 3, own, threshold)
    code = _hifloat8_magnitude((magnitude >> dropped) + convert(rest >= threshold, int32) << dropped)
    code = xp.where((code == 0x6F) & saturate, 0x6E, code)
    code = xp.where(code == 0, 0, code | bits >> 24 & 0x80)
    return convert(xp.where(bits & 0x7FFFFFFF > INFINITY_BITS, xp.where(saturate, 0, 0x80), code), uint8)


def _hifloat8_magnitude(bits: Array) -> Array:
    """The code of a positive float32 that has no more bits of fraction than hifloat8 keeps there."""
    xp, exponent = namespace(bits), (bits >> 23) - 127
    size, code = xp.abs(exponent), 0x08 | bits >> 20 & 7
    for first, width, fraction in _HIFLOAT8_RANGES:
        top = 1 << width - 1
        field = xp.where(exponent < 0, size, size - top)
        code = xp.where(size >= top, first | field << fraction | (bits & 0x7FFFFF) >> 23 - fraction, code)
    return xp.where(
        exponent > 15, 0x6F, xp.where(exponent < -22, 0, xp.where(size > 15, exponent + 23, code))
    )


def to_int4x2(low: Array, high: Array) -> Array:
    """The last four bits of two integers."""
    return convert(low & 0xF | high << 4, uint8)
