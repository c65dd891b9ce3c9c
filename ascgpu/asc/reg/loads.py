"""Aligned loads."""

from __future__ import annotations

from ...ir.builder import load
from ..define import same_dtype
from ..instructions.vector import in_ub
from ..tensors import LocalTensor
from .registers import RegTensor, register_instruction


@register_instruction
def load_align(dst: RegTensor, src: LocalTensor) -> None:
    """Load a whole register. Bytes past the tensor's end are read too, so they must lie in UB."""
    same_dtype(dst=dst, src=src)
    in_ub(src=src)
    dst.write(load(src.access("src", [1], confined=False)))
