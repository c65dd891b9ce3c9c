"""Aligned stores."""

from __future__ import annotations

from ...ir.builder import store
from ..define import same_dtype
from ..instructions.vector import in_ub
from ..tensors import LocalTensor
from .masks import MaskReg
from .registers import RegTensor, lanes_of, register_instruction


@register_instruction
def store_align(dst: LocalTensor, src: RegTensor, mask: MaskReg) -> None:
    """Store the active lanes; the rest of memory stays as it is."""
    dtype = same_dtype(dst=dst, src=src)
    in_ub(dst=dst)
    mask.specialise(
        dtype, lambda active: store([lanes_of(dtype)], (dst.access("dst", [1], mask=active), src.read()))
    )
