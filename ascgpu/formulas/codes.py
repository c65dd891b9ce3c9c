"""The numbers that 8-bit and 4-bit codes stand for. Each function takes the bytes as uint8."""

from __future__ import annotations

import math
from collections.abc import Callable

from .. import dtypes
from ..dtypes import DType, float16, float32, int8, int32, uint16
from .basic import Array, convert, namespace, reinterpret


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
    for first, width, fraction in ((0x10, 1, 3), (0x20, 2, 3), (0x40, 3, 2), (0x60, 4, 1)):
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
