"""Aligned stores. Memory under inactive lanes stays as it is."""

from __future__ import annotations

import enum
from functools import partial

from ...check.require import require
from ...chips import BLOCK
from ...dtypes import DType, uint16, unsigned
from ...errors import CompileError
from ...ir.arithmetic import any_of, cast, const
from ...ir.builder import store
from ...ir.expr import Expr, Lane
from ..define import fit, forms, same_dtype, supported
from ..instructions.types import COMMON
from ..signatures import Integer
from ..tensors import LocalTensor
from .addressing import AddrReg, DataCopyMode, Offset, PostLiteral, addressed, block_strided
from .mask_moves import store_mask
from .masks import MaskReg
from .registers import RegTensor, RegTrait, lane_type_of, lanes_of, stored_as

StoreDist = enum.Enum(
    "StoreDist",
    """DIST_NORM DIST_NORM_B8 DIST_NORM_B16 DIST_NORM_B32 DIST_FIRST_ELEMENT_B8 DIST_FIRST_ELEMENT_B16
    DIST_FIRST_ELEMENT_B32 DIST_PACK_B16 DIST_PACK_B32 DIST_PACK_B64 DIST_PACK4_B32
    DIST_INTLV_B8 DIST_INTLV_B16 DIST_INTLV_B32""",
)
_NARROWING = {"NORM": 1, "PACK": 2, "PACK4": 4}
_UPDATE = PostLiteral.POST_MODE_UPDATE


def _parse(dist: StoreDist, registers: int) -> tuple[str, DType | None]:
    """The kind of store, and the type of its lanes if the name gives their width."""
    kind, _, bits = dist.name.removeprefix("DIST_").partition("_B")
    if (kind == "INTLV") != (registers == 2):
        raise CompileError(f"{dist.name} does not store {('one register', 'two registers')[registers - 1]}.")
    return kind, unsigned(int(bits) // 8) if bits else None


def _stepped(
    dst: LocalTensor,
    src: RegTensor,
    offset: Offset,
    mask: MaskReg,
    *,
    dist: StoreDist = StoreDist.DIST_NORM,
    post_mode: PostLiteral = _UPDATE,
) -> LocalTensor | None:
    """`offset` is an address register, or a step in elements, in which case the moved pointer is returned."""
    kind, lane = _parse(dist, 1)
    governing = lane or lane_type_of(dst=dst, src=src)
    lane = lane or stored_as(src.dtype)
    if src.trait is RegTrait.RegTraitNumTwo and dist is not StoreDist.DIST_NORM:
        raise CompileError(f"{dist.name} is not implemented for a pair of registers.")

    def first_element(dst: LocalTensor) -> None:
        store([1], (dst.access("dst", [1], dtype=lane, align=lane.size), src.read(lane)))

    def active_lanes(dst: LocalTensor) -> None:
        stored = lane if kind == "NORM" else unsigned(lane.size // _NARROWING[kind])
        value = cast(src.read(lane), stored)
        mask.specialise(
            governing,
            lambda active: store(
                [lanes_of(governing)], (dst.access("dst", [1], dtype=stored, mask=active), value)
            ),
        )

    if kind == "FIRST_ELEMENT":
        return addressed(dst, offset, post_mode, lane.size, first_element)
    return addressed(dst, offset, post_mode, BLOCK, active_lanes)


def _single(
    dst: LocalTensor, src: RegTensor, mask: MaskReg, *, dist: StoreDist = StoreDist.DIST_NORM
) -> None:
    """Store the active lanes, or with a PACK `dist` their low parts. FIRST_ELEMENT ignores the mask."""
    _stepped(dst, src, None, mask, dist=dist)


def _dual_at(
    dst: LocalTensor,
    src0: RegTensor,
    src1: RegTensor,
    offset: AddrReg | None,
    mask: MaskReg,
    *,
    dist: StoreDist,
) -> None:
    _, lane = _parse(dist, 2)
    assert lane is not None

    def access(dst: LocalTensor) -> None:
        sides = enumerate((src0, src1))
        store(
            [lanes_of(lane)],
            *((dst.access("dst", [2], dtype=lane, at=odd * lane.size), src.read(lane)) for odd, src in sides),
        )

    addressed(dst, offset, _UPDATE, BLOCK, access)


def _dual(dst: LocalTensor, src0: RegTensor, src1: RegTensor, mask: MaskReg, *, dist: StoreDist) -> None:
    """Interleave two whole registers; the mask is ignored."""
    _dual_at(dst, src0, src1, None, mask, dist=dist)


def _store_blocks(src: RegTensor, data_block_stride: Integer, mask: MaskReg, dst: LocalTensor) -> None:
    supported(dtype := stored_as(same_dtype(dst=dst, src=src)), COMMON)
    stride, per_block = fit("data_block_stride", data_block_stride, uint16), lanes_of(dtype) // 8
    later = any_of(*(mask.any_in_block(dtype, const(block, Lane(0).dtype)) for block in range(1, 8)))
    require(
        (stride != 0) | ~later,
        "operand-overlap",
        "`data_block_stride` is 0, so the blocks would overwrite each other; make it at least 1.",
    )

    def emit(active: Expr | None) -> None:
        store(
            [8, per_block],
            (
                dst.access("dst", [stride * per_block, 1], dtype=dtype, mask=active),
                src.read(shape=(8, per_block)),
            ),
        )

    mask.specialise(dtype, emit, mask.active(dtype, Lane(0) * per_block + Lane(1)))


def _blocks(
    dst: LocalTensor, src: RegTensor, data_block_stride: Integer, mask: MaskReg, *, mode: DataCopyMode
) -> None:
    """With `mode=DATA_BLOCK_COPY`, store the register's eight blocks a stride apart."""
    addressed(dst, None, _UPDATE, BLOCK, partial(_store_blocks, src, data_block_stride, mask))


def _blocks_in_repeats(
    dst: LocalTensor,
    src: RegTensor,
    data_block_stride: Integer,
    repeat_stride: Integer,
    mask: MaskReg,
    *,
    mode: DataCopyMode = DataCopyMode.DATA_BLOCK_COPY,
    post_mode: PostLiteral = _UPDATE,
) -> LocalTensor | None:
    return block_strided(dst, repeat_stride, post_mode, partial(_store_blocks, src, data_block_stride, mask))


store_align = forms(
    "store_align",
    "V",
    _single,
    _stepped,
    _dual,
    _dual_at,
    _blocks,
    _blocks_in_repeats,
    store_mask,
    where="vf",
)
