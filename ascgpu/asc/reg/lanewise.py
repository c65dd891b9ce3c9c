"""The shapes that instructions on the active lanes of registers share."""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import Any

from ...dtypes import DType
from ...ir.arithmetic import cast, where_by_masks
from ...ir.builder import let
from ...ir.expr import Expr, known
from ..define import forms, supported
from ..signatures import Number
from .masks import MaskReg
from .registers import MERGING, ZEROING, MaskMergeMode, RegTensor, lane_type_of, one_of

Form = Callable[..., Any]
LaneFunction = Callable[..., Expr]


def register_forms(name: str, *functions: Form, doc: str = "") -> Form:
    return forms(name, "V", *functions, where="vf", doc=doc)


def blend(active: Expr, value: Expr, rest: Expr | None = None) -> Expr:
    """`value` in the active lanes, and `rest` or 0 in the others.

    A run of instructions with no branch in it stays in the host's vector registers, which is worth more than
    a special case for a mask that turns out to be full.
    """
    return value if known(active) else where_by_masks(active, value, rest)


def write_active(dst: RegTensor, value: Expr, mask: MaskReg, mode: MaskMergeMode = ZEROING) -> None:
    one_of("mode", mode, ZEROING, MERGING)
    dst.write(blend(mask.active(lane_type_of(dst=dst)), value, dst.read() if mode is MERGING else None))


def scalar_for(register: RegTensor, scalar: Number) -> Expr:
    return let(cast(scalar, register.read().dtype), "scalar")


def check(types: Collection[DType], mode: MaskMergeMode = ZEROING, **registers: RegTensor) -> DType:
    """Refuse what an instruction that only zeroes does not take. Gives the type that reads its mask."""
    lane_type = lane_type_of(**registers)
    supported(next(iter(registers.values())).dtype, types)
    one_of("mode", mode, ZEROING)
    return lane_type


def unary(function: LaneFunction, types: Collection[DType]) -> Form:
    def form(dst: RegTensor, src: RegTensor, mask: MaskReg, *, mode: MaskMergeMode = ZEROING) -> None:
        check(types, mode, dst=dst, src=src)
        write_active(dst, function(src.read()), mask)

    return form


def binary(
    function: LaneFunction, types: Collection[DType], *, merges: bool = False, reads_dst: bool = False
) -> Form:
    """With `reads_dst`, the function's first operand is what the destination holds."""

    def form(
        dst: RegTensor, src0: RegTensor, src1: RegTensor, mask: MaskReg, *, mode: MaskMergeMode = ZEROING
    ) -> None:
        check(types, ZEROING if merges else mode, dst=dst, src0=src0, src1=src1)
        write_active(dst, function(*[dst.read()] * reads_dst, src0.read(), src1.read()), mask, mode)

    return form


def with_scalar(function: LaneFunction, types: Collection[DType], *, reads_dst: bool = False) -> Form:
    def form(
        dst: RegTensor, src: RegTensor, scalar: Number, mask: MaskReg, *, mode: MaskMergeMode = ZEROING
    ) -> None:
        check(types, mode, dst=dst, src=src)
        write_active(dst, function(*[dst.read()] * reads_dst, src.read(), scalar_for(src, scalar)), mask)

    return form
