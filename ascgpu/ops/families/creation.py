"""Tensors made from numbers alone, and filling."""

from __future__ import annotations

import math
import struct
from typing import Annotated

from ...dtypes import ALL, DType, bool_, complex64, float32, float64, int32, int64, uint16
from .. import rules, xp
from ..lazy.tensor import Tensor
from ..parameters import Scalar, Value
from ..table import (
    CHIP_FLOATS,
    COMPLEX,
    FLOATS,
    INTEGERS,
    NUMBERS,
    REALS,
    WIDE_UNSIGNED,
    Output,
    Typing,
    operator,
)
from .scalars import filling, held

_RANGE_TYPES = (int32, int64, *FLOATS)
_LINSPACE_TYPES = tuple(each for each in NUMBERS if each is not int64)
_EYE_TYPES = (bool_, *INTEGERS, *CHIP_FLOATS)
_FILL_TYPES = _EYE_TYPES + WIDE_UNSIGNED
_MADE = [Output("out", "returned")]
_LONGEST = 1 << 48


def _converted(x: Tensor, dtype: DType, allowed: tuple[DType, ...]) -> Tensor:
    return xp.astype(x, rules.one_of("dtype", dtype, allowed))


def _progression(start: float, step: float, count: int, dtype: DType = float64) -> Tensor:
    return xp.astype(xp.indices((count,), 0), dtype) * step + start


def _as_float32(number: float) -> float:
    return float(struct.unpack("f", struct.pack("f", number))[0]) if abs(number) < 2.0**127 else math.inf


def _steps_between(start: float, end: float, step: float, dtype: DType) -> float:
    """CANN has callers count in float32 when the numbers are float32: 0.01 then fits 100 times into 1."""
    numbers = start, end, step
    if (
        dtype is not float64
        and any(each % 1 for each in numbers)
        and numbers == tuple(map(_as_float32, numbers))
    ):
        return _as_float32(_as_float32(end - start) / step)
    return (end - start) / step


def _stepping(start: float, end: float, step: float, dtype: DType | None, closed: bool) -> Tensor:
    for name, number in ("start", start), ("end", end), ("step", step):
        rules.require(math.isfinite(number), f"`{name}` is {number}, and must be finite")
    rules.require(
        (step > 0 and start <= end) or (step < 0 and start >= end),
        f"`step` is {step}, and must lead from `start`, {start}, toward `end`, {end}",
    )
    whole = all(isinstance(each, int) for each in (start, end, step))
    dtype = dtype or (int64 if whole else float32)
    if whole:
        count = int((end - start) // step + 1 if closed else -((start - end) // step))
    else:
        steps = min(_steps_between(start, end, step, dtype), _LONGEST)
        count = math.floor(steps) + 1 if closed else math.ceil(steps)
    rules.require(count < _LONGEST, f"`step` is {step}, which makes 2**48 elements or more")
    exact = dtype if whole and dtype in (int32, int64) else float64
    return _converted(_progression(start, step, count, exact), dtype, _RANGE_TYPES)


@operator("Arange", _RANGE_TYPES, outputs=_MADE)
def arange(start: Scalar, end: Scalar, step: Scalar = 1, *, dtype: DType | None = None) -> Tensor:
    """`start + i * step` for each i below `ceil((end - start) / step)`.

    The type is by default int64 for integers, and otherwise float32. If all three are float32 numbers and one
    has a fraction, the count is worked out in float32, unless the type is float64.
    """
    return _stepping(start, end, step, dtype, closed=False)


@operator("Range", _RANGE_TYPES, outputs=_MADE)
def range_(start: Scalar, end: Scalar, step: Scalar = 1, *, dtype: DType | None = None) -> Tensor:
    """`Arange`, but with `end` too if a step lands on it."""
    return _stepping(start, end, step, dtype, closed=True)


def _evenly_spaced(start: float, end: float, steps: int) -> Tensor:
    """Each half is measured from its own end, so that both ends are exact."""
    rules.require(0 <= steps < _LONGEST, f"`steps` is {steps}, and must be from 0 to 2**48 - 1")
    if steps < 2:
        return xp.full((steps,), start, float64)
    # The whole span might overflow; two elements are the ends themselves, whatever the step.
    step, half = (end / 2 - start / 2) / max(steps - 1, 2) * 2, steps // 2
    return xp.concat([_progression(start, step, half), xp.flip(_progression(end, -step, steps - half), 0)])


@operator("Linspace", _LINSPACE_TYPES, outputs=_MADE)
def linspace(start: Scalar, end: Scalar, steps: int, *, dtype: DType | None = None) -> Tensor:
    """`steps` evenly spaced numbers from `start` to `end`, as float32 by default. Integers are truncated."""
    return _converted(_evenly_spaced(start, end, steps), dtype or float32, _LINSPACE_TYPES)


@operator("LogSpace", CHIP_FLOATS, outputs=[Output("result", "returned")])
def log_space(
    start: Scalar, end: Scalar, steps: int, base: float = 10.0, *, dtype: DType | None = None
) -> Tensor:
    """`base ** linspace(start, end, steps)`, as float32 by default."""
    return _converted(xp.pow(base, _evenly_spaced(start, end, steps)), dtype or float32, CHIP_FLOATS)


@operator("Eye", _EYE_TYPES, outputs=_MADE)
def eye(n: int, m: int | None = None, *, dtype: DType | None = None) -> Tensor:
    """`n` rows and `m` columns with 1 on the diagonal and 0 elsewhere; by default square, and float32."""
    shape = n, n if m is None else m
    for name, extent in zip("nm", shape, strict=True):
        rules.at_least(name, extent, 0)
    return _converted(xp.indices(shape, 0) == xp.indices(shape, 1), dtype or float32, _EYE_TYPES)


@operator("InplaceZero", (*REALS, uint16, *COMPLEX), Typing.SAME, outputs=["self"])
def inplace_zero(self: Tensor) -> Tensor:
    """Fills `self` with 0."""
    return xp.full(self.shape, 0, self.dtype)


@operator("InplaceOne", (*REALS, uint16), Typing.SAME, outputs=["self"])
def inplace_one(self: Tensor) -> Tensor:
    """Fills `self` with 1."""
    return xp.full(self.shape, 1, self.dtype)


@operator("InplaceFillScalar", ALL, Typing.SAME, outputs=["self"])
def inplace_fill_scalar(self: Tensor, value: Value) -> Tensor:
    """Fills `self` with a number, converted as by `Cast`."""
    return xp.broadcast_to(filling("value", value, self.dtype), self.shape)


@operator("InplaceFillTensor", _FILL_TYPES, Typing.SAME, outputs=["self"])
def inplace_fill_tensor(self: Tensor, value: Annotated[Tensor, _FILL_TYPES]) -> Tensor:
    """Fills `self` with the one element of `value`, converted as by `Cast`."""
    rules.has_shape("value", value, (), (1,))
    return xp.broadcast_to(xp.astype(xp.reshape(value, ()), self.dtype), self.shape)


@operator("InplaceFillDiagonal", (*REALS, complex64), Typing.SAME, outputs=["self"])
def inplace_fill_diagonal(self: Tensor, fill_value: Value, wrap: bool = False) -> Tensor:
    """Writes a number where all the indices of `self` are equal.

    With `wrap`, the diagonal of a tall matrix starts again after a gap of one row, as in NumPy.
    """
    rules.at_least("self.ndim", self.ndim, 2)
    rules.require(
        self.ndim == 2 or len(set(self.shape)) == 1,
        f"`self` has shape {list(self.shape)}; with more than two dimensions they must be equal",
    )
    value = filling("fill_value", fill_value, self.dtype)
    held("fill_value", fill_value.real, self.dtype)
    if not self.size:
        return self
    period = min(self.shape)
    rows = self.shape[0] if wrap else period
    count = rows // (period + 1) * period + min(rows % (period + 1), period)
    turn = xp.indices((count, *(1,) * (self.ndim - 1)), 0)
    laps = xp.quotient(turn, period)
    places = {0: turn + laps} | dict.fromkeys(range(1, self.ndim), turn - laps * period)
    return xp.put(self, places, value)
