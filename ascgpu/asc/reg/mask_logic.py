"""The forms of instructions that make masks from masks, bit by bit."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from ...dtypes import DType, uint64
from ...errors import CompileError
from ...ir.arithmetic import const
from ...ir.builder import let
from ...ir.expr import Expr
from .lanewise import Form
from .masks import WORDS, MaskReg
from .registers import HighLowPart


def of_two_masks(function: Callable[[Expr, Expr], Expr]) -> Form:
    def form(dst: MaskReg, src0: MaskReg, src1: MaskReg, mask: MaskReg) -> None:
        words = zip(src0.words, src1.words, mask.words, strict=True)
        dst.set_words([function(x, y) & active for x, y, active in words])

    return form


def invert_mask(dst: MaskReg, src: MaskReg, mask: MaskReg) -> None:
    dst.set_words([~x & active for x, active in zip(src.words, mask.words, strict=True)])


def select_mask(dst: MaskReg, src0: MaskReg, src1: MaskReg, mask: MaskReg) -> None:
    words = zip(src0.words, src1.words, mask.words, strict=True)
    dst.set_words([x & first | y & ~first for x, y, first in words])


def copy_mask(dst: MaskReg, src: MaskReg, mask: MaskReg | None = None) -> None:
    """Between masks, bits that are not in `mask` are cleared."""
    if mask is None:
        dst.words, dst.width, dst.span = src.words, src.width, src.span
    else:
        dst.set_words([x & active for x, active in zip(src.words, mask.words, strict=True)])


def _even_groups(length: int) -> int:
    return sum((1 << length) - 1 << first for first in range(0, 64, 2 * length))


def _lengths(group: int) -> list[int]:
    return [length for length in (1, 2, 4, 8, 16) if length >= group]


def _spread(words: Sequence[Expr], group: int) -> list[Expr]:
    """Twice as many words, with a group of zeros after each group of bits."""
    halves = [half for word in words for half in (word & 0xFFFFFFFF, word >> 32)]
    for length in reversed(_lengths(group)):
        halves = [let((half | half << length) & _even_groups(length)) for half in halves]
    return halves


def _closed_up(words: Sequence[Expr], group: int) -> list[Expr]:
    """Half as many words, of the even groups of bits."""
    halves = [word & _even_groups(group) for word in words]
    for length in _lengths(group):
        halves = [let((half | half >> length) & _even_groups(2 * length)) for half in halves]
    return [low | high << 32 for low, high in zip(halves[::2], halves[1::2], strict=True)]


def pack_mask(dst: MaskReg, src: MaskReg, *, part: HighLowPart = HighLowPart.LOWEST) -> None:
    """A mask's even bits go to one half, and the other half is cleared."""
    kept, zeros = _closed_up(src.words, 1), [const(0, uint64)] * (WORDS // 2)
    dst.set_words(kept + zeros if part is HighLowPart.LOWEST else zeros + kept)


def unpack_mask(dst: MaskReg, src: MaskReg, *, part: HighLowPart = HighLowPart.LOWEST) -> None:
    """One half of a mask goes to the even bits, and the odd ones are cleared."""
    dst.set_words(_spread(src.words[part.value * WORDS // 2 :][: WORDS // 2], 1))


def _group(dtype: DType) -> int:
    if dtype.size > 4:
        raise CompileError(f"Masks are interleaved for types of up to 32 bits, not {dtype}.")
    return dtype.size


def interleave_masks(dtype: DType, dst0: MaskReg, dst1: MaskReg, src0: MaskReg, src1: MaskReg) -> None:
    """Masks move in groups of as many bits as `dtype` has bytes."""
    group = _group(dtype)
    pairs = zip(_spread(src0.words, group), _spread(src1.words, group), strict=True)
    words = [even | odd << group for even, odd in pairs]
    dst0.set_words(words[:WORDS])
    dst1.set_words(words[WORDS:])


def de_interleave_masks(dtype: DType, dst0: MaskReg, dst1: MaskReg, src0: MaskReg, src1: MaskReg) -> None:
    group, words = _group(dtype), (*src0.words, *src1.words)
    dst0.set_words(_closed_up(words, group))
    dst1.set_words(_closed_up([word >> group for word in words], group))
