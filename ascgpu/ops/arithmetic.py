"""Element-wise arithmetic."""

from __future__ import annotations

from .. import dtypes
from ..formulas import scaled
from .table import Scalar, Tensor, elementwise

_NUMBERS = tuple(dtype for dtype in dtypes.ALL if dtype not in (dtypes.uint16, dtypes.uint32, dtypes.uint64))


@elementwise("Add", _NUMBERS, in_place=True)
def add(self: Tensor, other: Tensor, alpha: Scalar = 1) -> Tensor:
    """`self + alpha * other`, broadcast and promoted."""
    return self + scaled(other, alpha)
