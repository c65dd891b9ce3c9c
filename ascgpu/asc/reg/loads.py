"""Aligned loads. They read their full width, so they are held to UB and not to their tensor."""

from __future__ import annotations

import enum
from functools import partial
from math import prod
from typing import NamedTuple

from ...chips import BLOCK, VECTOR
from ...dtypes import uint16, unsigned
from ...errors import CompileError
from ...ir.access import ONE
from ...ir.arithmetic import cast
from ...ir.builder import load
from ...ir.expr import Expr, Lane
from ..define import fit, forms, same_dtype, supported
from ..instructions.types import COMMON
from ..signatures import Integer
from ..tensors import LocalTensor
from .addressing import DataCopyMode, Offset, PostLiteral, addressed, block_strided
from .mask_moves import load_mask
from .masks import MaskReg
from .registers import RegTensor, lanes_of, stored_as


class _Pattern(NamedTuple):
    """Lanes in the register's order, and where in memory each comes from."""

    size: int
    """Of an element in memory. In the register it is zero-extended, to fill all the bytes."""
    shape: tuple[int, ...]
    strides: tuple[int, ...]
    align: int = BLOCK


def _patterns() -> dict[str, _Pattern]:
    patterns = {"DIST_BLK": _Pattern(8, (8, 4), (0, 1)), "DIST_UNPACK4_B8": _Pattern(1, (VECTOR // 4,), (1,))}
    for size in (1, 2, 4):
        lanes, bits = VECTOR // size, 8 * size
        patterns[f"DIST_BRC_B{bits}"] = _Pattern(size, (lanes,), (0,), size)
        patterns[f"DIST_UNPACK_B{bits}"] = _Pattern(size, (lanes // 2,), (1,))
        patterns[f"DIST_DINTLV_B{bits}"] = _Pattern(size, (lanes,), (2,))
        if size < 4:
            patterns[f"DIST_US_B{bits}"] = _Pattern(size, (lanes // 2, 2), (1, 0))
            patterns[f"DIST_DS_B{bits}"] = _Pattern(size, (lanes,), (2,))
        if size > 1:
            patterns[f"DIST_E2B_B{bits}"] = _Pattern(size, (8, BLOCK // size), (1, 0), 8 * size)
    return patterns


_PATTERNS = _patterns()
LoadDist = enum.Enum(
    "LoadDist",
    """DIST_NORM DIST_BRC_B8 DIST_BRC_B16 DIST_BRC_B32 DIST_US_B8 DIST_US_B16 DIST_DS_B8 DIST_DS_B16
    DIST_UNPACK_B8 DIST_UNPACK_B16 DIST_UNPACK_B32 DIST_UNPACK4_B8 DIST_BLK DIST_E2B_B16 DIST_E2B_B32
    DIST_DINTLV_B8 DIST_DINTLV_B16 DIST_DINTLV_B32""",
)
_UPDATE = PostLiteral.POST_MODE_UPDATE


def load_whole(dst: RegTensor, src: LocalTensor, align: int = BLOCK) -> None:
    same_dtype(dst=dst, src=src)
    dst.write(load(src.access("src", [1], dtype=stored_as(src.dtype), align=align, confined=False)))


def _load_pattern(dst: RegTensor, pattern: _Pattern, src: LocalTensor, at: int = 0) -> None:
    size, shape, strides, align = pattern
    source = src.access("src", strides, dtype=unsigned(size), at=at, align=align, confined=False)
    dst.write(cast(load(source), unsigned(VECTOR // prod(shape))), shape)


def _pattern_for(dist: LoadDist, registers: int) -> _Pattern:
    if ("DINTLV" in dist.name) != (registers == 2):
        raise CompileError(f"{dist.name} does not load {('one register', 'two registers')[registers - 1]}.")
    return _PATTERNS[dist.name]


def _single(
    dst: RegTensor,
    src: LocalTensor,
    offset: Offset = None,
    *,
    dist: LoadDist = LoadDist.DIST_NORM,
    post_mode: PostLiteral = _UPDATE,
) -> LocalTensor | None:
    """Load a register, spreading the elements as `dist` says.

    `offset` is an address register, or a step in elements, in which case the moved pointer is returned.
    """
    if dist is LoadDist.DIST_NORM:
        return addressed(src, offset, post_mode, BLOCK, partial(load_whole, dst))
    pattern = _pattern_for(dist, 1)
    supported(stored_as(src.dtype), COMMON)
    return addressed(src, offset, post_mode, pattern.align, partial(_load_pattern, dst, pattern))


def _dual(
    dst0: RegTensor,
    dst1: RegTensor,
    src: LocalTensor,
    offset: Offset = None,
    *,
    dist: LoadDist,
    post_mode: PostLiteral = _UPDATE,
) -> LocalTensor | None:
    """Load the even elements into one register, and the odd ones into another."""
    pattern = _pattern_for(dist, 2)

    def access(src: LocalTensor) -> None:
        _load_pattern(dst0, pattern, src)
        _load_pattern(dst1, pattern, src, pattern.size)

    return addressed(src, offset, post_mode, BLOCK, access)


def _load_blocks(dst: RegTensor, stride: Integer, mask: MaskReg, src: LocalTensor) -> None:
    supported(dtype := stored_as(same_dtype(dst=dst, src=src)), COMMON)
    per_block = lanes_of(dst.dtype) // 8
    strides = [fit("data_block_stride", stride, uint16) * per_block, ONE]

    def emit(active: Expr | None) -> None:
        dst.write(load(src.access("src", strides, dtype=dtype, mask=active, confined=False)), (8, per_block))

    mask.specialise(dst.dtype, emit, mask.any_in_block(dst.dtype, Lane(0)))


def _blocks(
    dst: RegTensor,
    src: LocalTensor,
    data_block_stride: Integer,
    mask: MaskReg,
    *,
    mode: DataCopyMode = DataCopyMode.DATA_BLOCK_COPY,
) -> None:
    """Load eight strided blocks. One with no active lane is not read, and gives zeros."""
    addressed(src, None, _UPDATE, BLOCK, partial(_load_blocks, dst, data_block_stride, mask))


def _blocks_in_repeats(
    dst: RegTensor,
    src: LocalTensor,
    data_block_stride: Integer,
    repeat_stride: Integer,
    mask: MaskReg,
    *,
    mode: DataCopyMode = DataCopyMode.DATA_BLOCK_COPY,
    post_mode: PostLiteral = _UPDATE,
) -> LocalTensor | None:
    return block_strided(src, repeat_stride, post_mode, partial(_load_blocks, dst, data_block_stride, mask))


load_align = forms("load_align", "V", _single, _dual, _blocks, _blocks_in_repeats, load_mask, where="vf")
