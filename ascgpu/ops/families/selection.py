"""Choosing each element from among several: by a mask, by size or by class."""

from __future__ import annotations

import math
from typing import Annotated, TypeAlias

from ...dtypes import ALL, bool_, int8, int32, int64
from ...errors import AclError
from ...status import Status
from .. import rules, xp
from ..lazy.tensor import Operand, Tensor
from ..parameters import Mask, Scalar, Value
from ..table import CHIP_FLOATS, INTEGERS, NUMBERS, REALS, Typing, operator
from .scalars import filling

_FILLED = (bool_, int8, int32, int64, *CHIP_FLOATS)
_Flags: TypeAlias = Annotated[Tensor, (bool_,)]


@operator("SWhere", ALL)
def s_where(condition: Mask, self: Tensor, other: Tensor) -> Tensor:
    """`self` where `condition` holds, and `other` elsewhere."""
    return xp.where(condition, self, other)


def _masked_fill(self: Tensor, mask: Tensor, value: Tensor) -> Tensor:
    rules.stretches_to("mask", mask, self.shape)
    return xp.where(mask, value, self)


@operator("InplaceMaskedFillScalar", _FILLED, Typing.SAME, outputs=["self"])
def inplace_masked_fill_scalar(self: Tensor, mask: _Flags, value: Value) -> Tensor:
    """Writes a number, converted as by `Cast`, into `self` where `mask` holds."""
    return _masked_fill(self, mask, filling("value", value, self.dtype))


@operator("InplaceMaskedFillTensor", _FILLED, Typing.SAME, outputs=["self"])
def inplace_masked_fill_tensor(self: Tensor, mask: _Flags, value: Annotated[Tensor, _FILLED]) -> Tensor:
    """Writes a 0-d tensor, converted as by `Cast`, into `self` where `mask` holds."""
    rules.has_rank("value", value, 0)
    return _masked_fill(self, mask, xp.astype(value, self.dtype))


@operator("Maximum", REALS)
def maximum(self: Tensor, other: Tensor) -> Tensor:
    """The larger of each pair. NaN wins."""
    return xp.maximum(self, other)


@operator("Minimum", REALS)
def minimum(self: Tensor, other: Tensor) -> Tensor:
    """The smaller of each pair. NaN wins."""
    return xp.minimum(self, other)


def _clamped(x: Tensor, low: Operand | None, high: Operand | None) -> Tensor:
    if low is None and high is None:
        raise AclError(Status.ACLNN_ERR_PARAM_NULLPTR, "`clip_value_min` and `clip_value_max` are both None")
    return xp.clip(xp.clip(x, max=high), min=low)


@operator("Clamp", NUMBERS)
def clamp(self: Tensor, clip_value_min: Scalar | None = None, clip_value_max: Scalar | None = None) -> Tensor:
    """`max(min(self, clip_value_max), clip_value_min)`, for numbers of which one may be None.

    If the bounds cross, the lower one wins, as CANN documents; in PyTorch the upper one does. A bound beyond
    an integer type is taken as that type's limit.
    """
    lowest, highest = self.dtype.limits if self.dtype.is_integer else (-math.inf, math.inf)
    low, high = (
        None if bound is None else min(max(bound, lowest), highest)
        for bound in (clip_value_min, clip_value_max)
    )
    return _clamped(self, low, high)


@operator("ClampMin", NUMBERS)
def clamp_min(self: Tensor, clip_value_min: Scalar) -> Tensor:
    """`max(self, clip_value_min)`, for a number."""
    return clamp(self, clip_value_min, None)


@operator("ClampMax", NUMBERS, in_place=True)
def clamp_max(self: Tensor, clip_value_max: Scalar) -> Tensor:
    """`min(self, clip_value_max)`, for a number."""
    return clamp(self, None, clip_value_max)


@operator("ClampTensor", REALS)
def clamp_tensor(
    self: Tensor, clip_value_min: Tensor | None = None, clip_value_max: Tensor | None = None
) -> Tensor:
    """`Clamp` for bounds that are tensors."""
    return _clamped(self, clip_value_min, clip_value_max)


@operator("ClampMinTensor", REALS, in_place=True)
def clamp_min_tensor(self: Tensor, clip_value_min: Tensor) -> Tensor:
    """`max(self, clip_value_min)`."""
    return xp.maximum(self, clip_value_min)


@operator("ClampMaxTensor", REALS, in_place=True)
def clamp_max_tensor(self: Tensor, max: Tensor) -> Tensor:
    """`min(self, max)`."""
    return xp.minimum(self, max)


@operator("NanToNum", (bool_, *INTEGERS, *CHIP_FLOATS), Typing.SAME, in_place=True)
def nan_to_num(
    self: Tensor, nan: float = 0.0, posinf: float | None = None, neginf: float | None = None
) -> Tensor:
    """`self` with NaN and each infinity replaced; the latter by default with the type's finite extremes."""
    if self.dtype.kind != "float":
        return self
    result = xp.where(self == math.inf, self.dtype.largest if posinf is None else posinf, self)
    result = xp.where(self == -math.inf, -self.dtype.largest if neginf is None else neginf, result)
    return xp.where(xp.isnan(self), nan, result)
