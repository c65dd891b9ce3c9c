"""Optional tensors for which CANN takes an empty one as none."""

from __future__ import annotations

from .. import rules
from ..lazy.tensor import Tensor


def given(x: Tensor | None) -> Tensor | None:
    return x if x is not None and x.size else None


def refuse_given(**tensors: Tensor | None) -> None:
    """`rules.not_implemented`, but an empty tensor passes."""
    rules.not_implemented(**{name: given(each) for name, each in tensors.items()})
