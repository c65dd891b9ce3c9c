"""Softmax and its relatives."""

from __future__ import annotations

from .. import rules, xp
from ..lazy.tensor import Tensor
from ..table import FLOATS, operator


@operator("Softmax", FLOATS)
def softmax(self: Tensor, dim: int = -1) -> Tensor:
    """`exp(self) / sum(exp(self))` along `dim`."""
    axis = rules.axis("dim", dim, self.ndim)
    weights = xp.exp(self - xp.max(self, axis, keepdims=True))
    return weights * (1 / xp.sum(weights, axis, keepdims=True))
