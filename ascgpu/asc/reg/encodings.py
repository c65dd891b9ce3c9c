"""float32 as an 8-bit float's code. `formulas.codes` goes the other way."""

from __future__ import annotations

from ...dtypes import DType, float8_e4m3fn, float16, float32, int16, int32, uint8
from ...ir.arithmetic import absolute, bitcast, cast, const, minimum, where
from ...ir.expr import Expr

_INFINITY, _FRACTION, _BIAS = 0x7F800000, 23, 127


def _parts(x: Expr) -> tuple[Expr, Expr]:
    """The sign as a byte's highest bit, and the bits of the magnitude."""
    bits = bitcast(x, int32)
    return bits >> 24 & 0x80, bits & 0x7FFFFFFF


def to_float8(x: Expr, dtype: DType, saturate: Expr, nan_stays: Expr) -> Expr:
    """To nearest even. Without saturation, what is too large gets the code after the largest number's."""
    fraction, bias, largest = (3, 7, 0x7E) if dtype is float8_e4m3fn else (2, 15, 0x7B)
    (sign, magnitude), dropped = _parts(x), _FRACTION - fraction
    rounded = (
        minimum(magnitude, _INFINITY) + (magnitude >> dropped & 1) + ((1 << dropped - 1) - 1)
    ) >> dropped
    # Beside this number, the last place of a float32 is that of the subnormal codes.
    anchor = const(2.0 ** (1 - bias + dropped), float32)
    subnormal = bitcast(absolute(x) + anchor, int32) - bitcast(anchor, int32)
    code = where(absolute(x) < 2.0 ** (1 - bias), subnormal, rounded - (_BIAS - bias << fraction))
    code = sign | minimum(code, where(saturate, largest, largest + 1))
    return cast(where(x == x, code, where(saturate & ~nan_stays, 0, 0x7F)), uint8)


def to_hifloat8(source: Expr, hybrid: bool, saturate: Expr) -> Expr:
    """Halves round away from zero.

    If `hybrid`, then outside the exponents -3 to 3 the source's own lowest bits are the threshold instead.
    """
    x = cast(source, float32)
    sign, magnitude = _parts(x)
    exponent = (minimum(magnitude, _INFINITY) >> _FRACTION) - _BIAS
    distance = absolute(exponent)
    kept = where(distance < 4, 3, where(distance < 8, 2, where(exponent >= -15, 1, 0)))
    dropped = _FRACTION - kept
    # The 14 bits after the last one that is kept. Half of the least number has its leading 1 among them.
    rest = where(exponent == -23, 0x2000 | magnitude >> 10 & 0x1FFF, magnitude >> dropped - 14 & 0x3FFF)
    up = rest >= 0x2000
    if hybrid:
        is_half = source.dtype is float16
        threshold = (
            (cast(bitcast(source, int16), int32) & 1) << 13 | 0x1000 if is_half else magnitude & 0x3FFF
        )
        up = where(distance < 4, up, rest >= threshold)
    rounded = (minimum(magnitude, _INFINITY) >> dropped) + cast(up, int32) << dropped
    code = _hifloat8_code(rounded)
    code = where(rounded >= bitcast(const(1.5 * 2.0**15, float32), int32), where(saturate, 0x6E, 0x6F), code)
    code = where((exponent < -23) | (code == 0), 0, sign | code)
    return cast(where(x == x, code, where(saturate, 0, 0x80)), uint8)


def _hifloat8_code(magnitude: Expr) -> Expr:
    """Of a float32 that is one of its numbers."""
    exponent, fraction = (magnitude >> _FRACTION) - _BIAS, magnitude & (1 << _FRACTION) - 1
    code = 0x08 | fraction >> _FRACTION - 3
    for prefix, width, kept in ((0x10, 1, 3), (0x20, 2, 3), (0x40, 3, 2), (0x60, 4, 1)):
        top = 1 << width - 1
        field = where(exponent < 0, -exponent, exponent - top)  # the sign takes the leading 1's place
        code = where(absolute(exponent) >= top, prefix | field << kept | fraction >> _FRACTION - kept, code)
    return where(exponent < -15, exponent + 23, code)
