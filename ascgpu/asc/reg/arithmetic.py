"""Arithmetic on registers."""

from __future__ import annotations

from ...ir.arithmetic import const, where
from ...ir.expr import Expr
from ..define import same_dtype
from .masks import MaskReg
from .registers import MaskMergeMode, RegTensor, register_instruction


def write_active(dst: RegTensor, value: Expr, mask: MaskReg, mode: MaskMergeMode) -> None:
    rest = dst.read() if mode is MaskMergeMode.MERGING else const(0, dst.dtype)
    mask.specialise(
        dst.dtype, lambda active: dst.write(value if active is None else where(active, value, rest))
    )


@register_instruction
def add(
    dst: RegTensor,
    src0: RegTensor,
    src1: RegTensor,
    mask: MaskReg,
    *,
    mode: MaskMergeMode = MaskMergeMode.ZEROING,
) -> None:
    same_dtype(dst=dst, src0=src0, src1=src1)
    write_active(dst, src0.read() + src1.read(), mask, mode)
