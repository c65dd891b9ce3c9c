"""Comparing results by CANN's accuracy standard for operators."""

from __future__ import annotations

from typing import Any

import numpy as np

from . import dtypes
from .drivers import HOST, home_of
from .dtypes import bfloat16, float16, float32, float64
from .memory.arrays import move

# Standard B, whose rtol and atol these are, sets none for float64; its row is ours.
_TOLERANCES = {
    float16: (2.0**-9, 2.0**-9),
    bfloat16: (2.0**-6, 2.0**-6),
    float32: (2.0**-10, 2.0**-16),
    float64: (2.0**-30, 2.0**-40),
}
_SHOWN = 5


def assert_close(actual: Any, expected: Any, *, rtol: float | None = None, atol: float | None = None) -> None:
    """Fail, showing the first mismatches, unless `|actual - expected| <= atol + rtol * |expected|`.

    The dtype of `actual` decides the tolerances; for integers they are 0. Every element must pass, where the
    standard lets 1% fail. NaNs and infinities must be in the same places.
    """
    __tracebackhide__ = True
    actual, expected = (
        move(each, HOST) if home_of(each) else np.asarray(each) for each in (actual, expected)
    )
    if actual.shape != expected.shape:
        raise AssertionError(f"the shape is {actual.shape}, and {expected.shape} was expected")
    dtype = dtypes.of(actual.dtype)
    usual = _TOLERANCES.get(dtypes.component(dtype), (0.0, 0.0))
    rtol, atol = (
        default if given is None else given for given, default in zip((rtol, atol), usual, strict=True)
    )
    with np.errstate(all="ignore"):
        close = actual == expected  # exact, even for 64-bit integers
        if (rtol or atol) and dtype.is_integer:
            got, wanted = actual.astype(object), expected.astype(object)  # Python's integers do not round
            close = np.asarray(abs(got - wanted) <= atol + rtol * abs(wanted), bool)
        elif rtol or atol:
            wide = np.complex128 if np.iscomplexobj(actual) or np.iscomplexobj(expected) else np.float64
            close = np.isclose(actual.astype(wide), expected.astype(wide), rtol, atol)
        wrong = np.argwhere(~(close | ((actual != actual) & (expected != expected))))
    if len(wrong):
        lines = (
            f"\n  at {index}: {actual[tuple(index)]}, expected {expected[tuple(index)]}"
            for index in wrong[:_SHOWN].tolist()
        )
        raise AssertionError(
            f"{len(wrong)} of {actual.size} elements differ ({dtype}, rtol {rtol:g}, atol {atol:g}):"
            + "".join(lines)
        )
