"""Filling registers, and moving lanes between them."""

from __future__ import annotations

import enum

from ...dtypes import SIGNED, bool_
from ...ir.access import Access
from ...ir.arithmetic import cast, const
from ...ir.builder import load, store
from ...ir.expr import Lane
from ..define import Refusal
from ..instructions.types import HALF_FLOAT
from ..signatures import Number
from .lanewise import check, register_forms, scalar_for, write_active
from .mask_logic import copy_mask, de_interleave_masks, interleave_masks, pack_mask, unpack_mask
from .masks import MaskReg
from .registers import (
    ANY_TYPE,
    MERGING,
    ZEROING,
    HighLowPart,
    MaskMergeMode,
    RegTensor,
    RegTrait,
    lane_type_of,
    one_of,
    register_instruction,
)

IndexOrder = enum.Enum("IndexOrder", "INCREASE_ORDER DECREASE_ORDER")
_LOWEST = HighLowPart.LOWEST


def _move_lanes(
    dst: RegTensor, src: RegTensor, mask: MaskReg | None = None, *, mode: MaskMergeMode = MERGING
) -> None:
    """Inactive lanes keep what they hold."""
    lane_type_of(dst=dst, src=src)
    one_of("mode", mode, MERGING)
    write_active(dst, src.read(), mask or MaskReg(), mode)


def _duplicate_scalar(
    dst: RegTensor, scalar: Number, mask: MaskReg | None = None, *, mode: MaskMergeMode = ZEROING
) -> None:
    """For an 8-bit float or int4x2, the scalar is the byte."""
    write_active(
        dst, scalar_for(dst, cast(scalar, bool_) if dst.dtype is bool_ else scalar), mask or MaskReg(), mode
    )


def _duplicate_lane(
    dst: RegTensor,
    src: RegTensor,
    mask: MaskReg,
    *,
    pos: HighLowPart = _LOWEST,
    mode: MaskMergeMode = ZEROING,
) -> None:
    """Broadcast a register's first lane."""
    lane_type_of(dst=dst, src=src)
    one_of("pos", pos, _LOWEST)
    write_active(dst, src.lowest(), mask, mode)


move = register_forms("move", _move_lanes, copy_mask)
duplicate = register_forms("duplicate", _duplicate_scalar, _duplicate_lane)


@register_instruction
def arange(dst: RegTensor, scalar: Number, *, order: IndexOrder = IndexOrder.INCREASE_ORDER) -> None:
    """Steps of 1, up from `scalar` or down to it. Integers wrap."""
    check((*SIGNED, *HALF_FLOAT), dst=dst)
    steps = Lane(0) if order is IndexOrder.INCREASE_ORDER else dst.lanes - 1 - Lane(0)
    dst.write(cast(steps, dst.dtype) + scalar_for(dst, scalar))


def _check_two_by_two(dst0: RegTensor, dst1: RegTensor, src0: RegTensor, src1: RegTensor) -> None:
    if check(ANY_TYPE, dst0=dst0, dst1=dst1, src0=src0, src1=src1).size == 8:
        raise Refusal("param-range", "a 64-bit type needs RegTraitNumTwo here.")
    dst0.require_apart(dst1)


def _woven(
    mixed: tuple[RegTensor, RegTensor], plain: tuple[RegTensor, RegTensor]
) -> list[tuple[Access, Access]]:
    """Quarters of the lanes of two registers when interleaved, each with where they are when not."""
    return [
        (register.from_lane(odd, 2), plain[odd].from_lane(half * register.lanes // 2, 1))
        for half, register in enumerate(mixed)
        for odd in range(2)
    ]


def _interleave_lanes(dst0: RegTensor, dst1: RegTensor, src0: RegTensor, src1: RegTensor) -> None:
    """`src0[0], src1[0], src0[1], ...` fill `dst0` and then `dst1`."""
    _check_two_by_two(dst0, dst1, src0, src1)
    store([dst0.lanes // 2], *((mixed, load(plain)) for mixed, plain in _woven((dst0, dst1), (src0, src1))))


def _de_interleave_lanes(dst0: RegTensor, dst1: RegTensor, src0: RegTensor, src1: RegTensor) -> None:
    """Of `src0` and then `src1`, the even lanes go to `dst0` and the odd ones to `dst1`."""
    _check_two_by_two(dst0, dst1, src0, src1)
    store([dst0.lanes // 2], *((plain, load(mixed)) for mixed, plain in _woven((src0, src1), (dst0, dst1))))


interleave = register_forms("interleave", _interleave_lanes, interleave_masks)
de_interleave = register_forms("de_interleave", _de_interleave_lanes, de_interleave_masks)


def _part_of(narrow: RegTensor, wide: RegTensor, kind: str, part: HighLowPart) -> Access:
    """The lanes of `narrow`, which must be of this kind, that go with those of `wide`."""
    if not wide.dtype.is_integer or (narrow.dtype.kind, 2 * narrow.dtype.size) != (kind, wide.dtype.size):
        raise Refusal("param-range", f"{wide.dtype} does not go with {narrow.dtype}.")
    if wide.trait is RegTrait.RegTraitNumTwo:
        one_of("part", part, _LOWEST)
    return narrow.from_lane(part.value * wide.lanes, 1)


def _pack_lanes(dst: RegTensor, src: RegTensor, *, part: HighLowPart = _LOWEST) -> None:
    """The low half of each lane goes to one half of an unsigned `dst`, whose other half becomes 0."""
    stores = [(_part_of(dst, src, "uint", part), cast(src.read(), dst.dtype))]
    if src.lanes < dst.lanes:
        stores.append((dst.from_lane((1 - part.value) * src.lanes, 1), const(0, dst.dtype)))
    store([src.lanes], *stores)


def _unpack_lanes(dst: RegTensor, src: RegTensor, *, part: HighLowPart = _LOWEST) -> None:
    """Widen the integers in one half of `src`."""
    dst.write(cast(load(_part_of(src, dst, dst.dtype.kind, part)), dst.dtype))


pack = register_forms("pack", _pack_lanes, pack_mask)
unpack = un_pack = register_forms("unpack", _unpack_lanes, unpack_mask)
