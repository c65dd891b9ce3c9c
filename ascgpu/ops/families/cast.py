"""Conversions between types, and between complex numbers and their parts."""

from __future__ import annotations

import math

from ...dtypes import ALL, DType, bool_, complex64, float16, float32, float64
from .. import rules, xp
from ..lazy.tensor import Tensor
from ..table import CHIP_FLOATS, COMPLEX, INTEGERS, Output, Typing, operator

_CONVERTED = [Output("out", "returned")]


@operator("Cast", ALL, outputs=_CONVERTED)
def cast(self: Tensor, dtype: DType) -> Tensor:
    """`self` as another type.

    Floats round to nearest even. A float becomes an integer by truncation, saturating, with NaN giving 0. An
    integer wraps. A complex number loses its imaginary part, except to bool.
    """
    return xp.astype(self, rules.one_of("dtype", dtype, ALL))


@operator("Complex", (float32, float64), Typing.SAME, outputs=_CONVERTED)
def complex(real: Tensor, imag: Tensor) -> Tensor:
    """`real + imag * 1j`."""
    return xp.complex_of(real, imag)


@operator("Polar", (float32,), Typing.SAME, outputs=_CONVERTED)
def polar(input: Tensor, angle: Tensor) -> Tensor:
    """`input * (cos(angle) + sin(angle) * 1j)`."""
    # Given one angle, gcc would merge the two into a `sincos`, which it cannot vectorise.
    return xp.complex_of(input * xp.cos(angle + 0), input * xp.sin(angle))


@operator("Real", (float16, float32, *COMPLEX), outputs=_CONVERTED)
def real(self: Tensor) -> Tensor:
    """The real part."""
    return xp.real(self)


@operator("AngleV2", (bool_, *INTEGERS, *CHIP_FLOATS, complex64), Typing.FLOATING, outputs=_CONVERTED)
def angle_v2(x: Tensor) -> Tensor:
    """The angle of a complex number, from -pi to pi. For a real one it is pi if negative, or else 0."""
    if x.dtype.kind == "complex":
        return xp.atan2(xp.imag(x), xp.real(x))
    return xp.where(x < 0, math.pi, xp.where(xp.isnan(x), x, 0))
