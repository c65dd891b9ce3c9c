"""Moving masks to and from memory, data registers and the vector mask."""

from __future__ import annotations

import enum

from ...chips import BLOCK
from ...dtypes import DType, uint64, unsigned
from ...errors import CompileError
from ...formulas.bits import every_nth_bit, repeat_bits
from ...ir.arithmetic import cast
from ...ir.builder import let, load, store
from ...ir.expr import Expr
from ..define import must_use
from ..instructions.repeats import VectorMask
from ..signatures import Constant
from ..tensors import LocalTensor
from .addressing import Offset, PostLiteral, addressed
from .masks import WORDS, MaskReg
from .registers import RegTensor, lanes_of, register_instruction

MaskDist = enum.Enum("MaskDist", "DIST_NORM DIST_US DIST_DS DIST_PACK")


def _stretched(words: list[Expr], times: int) -> list[Expr]:
    """A whole mask, in which each of the first bits of some words is repeated."""
    used = 64 // times
    return [repeat_bits(words[each // times] >> used * (each % times), times) for each in range(WORDS)]


def thinned(words: list[Expr], step: int) -> list[Expr]:
    """Every `step`th bit, packed."""
    kept = [every_nth_bit(word, step) << 64 // step * (index % step) for index, word in enumerate(words)]
    return [let(sum(kept[first + 1 : first + step], kept[first])) for first in range(0, len(kept), step)]


def load_mask(
    mask: MaskReg,
    src: LocalTensor,
    offset: Offset = None,
    *,
    dist: MaskDist = MaskDist.DIST_NORM,
    post_mode: PostLiteral = PostLiteral.POST_MODE_UPDATE,
) -> LocalTensor | None:
    """Load a mask, perhaps doubling each bit (US) or taking every second (DS). A step counts bytes."""
    if dist is MaskDist.DIST_PACK:
        raise CompileError("DIST_PACK is for stores.")
    count = {MaskDist.DIST_US: WORDS // 2, MaskDist.DIST_DS: 2 * WORDS}.get(dist, WORDS)
    align = min(8 * count, BLOCK)

    def access(src: LocalTensor) -> None:
        words = [
            load(src.access("src", dtype=uint64, at=8 * each, align=align, confined=False))
            for each in range(count)
        ]
        mask.set_words(_stretched(words, 2) if count < WORDS else thinned(words, count // WORDS))

    return addressed(src, offset, post_mode, align, access, unit=1)


def store_mask(
    dst: LocalTensor,
    mask: MaskReg,
    offset: Offset = None,
    *,
    dist: MaskDist = MaskDist.DIST_NORM,
    post_mode: PostLiteral = PostLiteral.POST_MODE_UPDATE,
) -> LocalTensor | None:
    """Store a mask, or every second bit of it (PACK). A step counts bytes."""
    if dist not in (MaskDist.DIST_NORM, MaskDist.DIST_PACK):
        raise CompileError(f"{dist.name} is for loads.")
    words = thinned(list(mask.words), 2 if dist is MaskDist.DIST_PACK else 1)
    align = 8 * len(words)

    def access(dst: LocalTensor) -> None:
        store(
            (),
            *(
                (dst.access("dst", dtype=uint64, at=8 * each, align=align), word)
                for each, word in enumerate(words)
            ),
        )

    return addressed(dst, offset, post_mode, align, access, unit=1)


def bit_for_each_lane(dtype: DType) -> int:
    """The mask bits that one lane has, for the calls that keep just one."""
    if dtype.size not in (2, 4):
        raise CompileError(f"This call takes a 16-bit or a 32-bit type, not {dtype}.")
    return dtype.size


@register_instruction
def mask_gen_with_reg_tensor(dtype: DType, dst: MaskReg, src: RegTensor, *, offset: Constant = 0) -> None:
    """Take one bit of a register for each lane, from bit `offset * lanes` on."""
    times = bit_for_each_lane(dtype)
    if not 0 <= offset < dtype.bits:
        raise CompileError(f"`offset` is {offset}, and for {dtype} must be from 0 to {dtype.bits - 1}.")
    first, count = offset * lanes_of(dtype) // 8, WORDS // times
    words = [load(src.access(unsigned(8), (), first + 8 * each)) for each in range(count)]
    dst.set_words(_stretched(words, times))


@register_instruction
def move_mask(dtype: DType) -> MaskReg:
    """The mask that `set_vector_mask` left."""
    mask, state = MaskReg(), VectorMask.of_core()
    mask.set_words(_stretched([cast(state.low, uint64), state.high], bit_for_each_lane(dtype)))
    return must_use(mask)
