"""Logic, shifts, comparison and selection."""

from __future__ import annotations

import operator

from ...dtypes import bool_, int16
from ...errors import CompileError
from ..define import fit, within
from ..instructions import lane_functions
from ..instructions.lane_functions import CMPMODE, COMPARISONS
from ..instructions.types import B8_TO_B64, HALF_FLOAT, INTEGERS
from ..signatures import Integer, Number
from .lanewise import (
    Form,
    LaneFunction,
    binary,
    blend,
    check,
    register_forms,
    scalar_for,
    unary,
    write_active,
)
from .mask_logic import invert_mask, of_two_masks, select_mask
from .masks import MaskReg
from .registers import ANY_TYPE, ZEROING, MaskMergeMode, RegTensor, register_instruction


def _bitwise(name: str, function: LaneFunction) -> Form:
    doc = "On registers, or on masks. What `mask` leaves out becomes 0."
    return register_forms(name, binary(function, (*INTEGERS, bool_)), of_two_masks(function), doc=doc)


bitwise_and = and_ = _bitwise("bitwise_and", operator.and_)
bitwise_or = or_ = _bitwise("bitwise_or", operator.or_)
bitwise_xor = xor = _bitwise("bitwise_xor", operator.xor)
bitwise_not = not_ = register_forms(
    "bitwise_not", unary(lane_functions.invert, (*INTEGERS, *HALF_FLOAT)), invert_mask
)


def _shifts(name: str, function: LaneFunction) -> tuple[Form, Form]:
    def by_lanes(
        dst: RegTensor, src0: RegTensor, src1: RegTensor, mask: MaskReg, *, mode: MaskMergeMode = ZEROING
    ) -> None:
        check(INTEGERS, mode, dst=dst, src0=src0)
        if (src1.dtype.kind, src1.dtype.size, src1.trait) != ("int", dst.dtype.size, dst.trait):
            raise CompileError(
                f"`src1` must be signed, with the width and lanes of `dst`; it is {src1.dtype}."
            )
        write_active(dst, function(src0.read(), src1.read()), mask)

    def by_scalar(
        dst: RegTensor, src: RegTensor, scalar: Integer, mask: MaskReg, *, mode: MaskMergeMode = ZEROING
    ) -> None:
        check(INTEGERS, mode, dst=dst, src=src)
        within("scalar", places := fit("scalar", scalar, int16), 0, int16.limits[1])
        write_active(dst, function(src.read(), places), mask)

    doc = function.__doc__ or ""
    return register_forms(name, by_lanes, doc=doc), register_forms(f"{name}s", by_scalar, doc=doc)


shift_left, shift_lefts = _shifts("shift_left", lane_functions.shift_left)
shift_right, shift_rights = _shifts("shift_right", lane_functions.shift_right)


@register_instruction
def compare(
    dst: MaskReg, src0: RegTensor, src1: RegTensor, mask: MaskReg, *, mode: CMPMODE = CMPMODE.EQ
) -> None:
    """A mask of the active lanes in which the comparison holds."""
    lane_type = check(B8_TO_B64, src0=src0, src1=src1)
    dst.set_lanes(lane_type, COMPARISONS[mode](src0.read(), src1.read()) & mask.active(lane_type))


@register_instruction
def compares(
    dst: MaskReg, src: RegTensor, scalar: Number, mask: MaskReg, *, mode: CMPMODE = CMPMODE.EQ
) -> None:
    lane_type = check(B8_TO_B64, src=src)
    dst.set_lanes(lane_type, COMPARISONS[mode](src.read(), scalar_for(src, scalar)) & mask.active(lane_type))


def _select_lanes(dst: RegTensor, src0: RegTensor, src1: RegTensor, mask: MaskReg) -> None:
    """`src0` where the mask is set, and `src1` elsewhere."""
    dst.write(blend(mask.active(check(ANY_TYPE, dst=dst, src0=src0, src1=src1)), src0.read(), src1.read()))


select = register_forms("select", _select_lanes, select_mask)
