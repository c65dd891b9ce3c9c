"""Mask registers: one bit for each byte of a data register."""

from __future__ import annotations

import enum
from collections.abc import Callable

from ...chips import BLOCK, VECTOR
from ...dtypes import DType, bool_, int32, uint8, uint32, uint64, unsigned
from ...formulas.bits import pack_bytes
from ...ir.arithmetic import cast, const, minimum, where
from ...ir.builder import let, load, stateful
from ...ir.control import branch
from ...ir.expr import Expr, Lane, known
from ...ir.merge import Stateful
from ..define import fit, must_use
from ..signatures import Integer
from .registers import RegTensor, RegTrait, lanes_of, register_instruction

_ONE = RegTrait.RegTraitNumOne
WORDS = VECTOR // 64
MaskPattern = enum.Enum("MaskPattern", "ALL ALLF VL1 VL2 VL3 VL4 VL8 VL16 VL32 VL64 VL128 H Q M3 M4")


@stateful
class MaskReg(Stateful):
    """Lane i of a type of s bytes is active if bit i*s is set.

    Most masks are just the first so many lanes. `width` and `span` say so, which spares looking at bits.
    """

    words: tuple[Expr, ...]
    width: Expr
    """If not 0, the mask is the lanes of this many bytes that lie within the first `span` bytes."""
    span: Expr

    def __init__(self) -> None:
        self.set_leading(1, const(VECTOR, int32))

    def set_words(self, words: list[Expr]) -> None:
        self.words = tuple(let(word, "mask") for word in words)
        self.width = self.span = const(0, int32)

    def set_leading(self, width: int, span: Expr) -> None:
        self.width, self.span = const(width, int32), let(span, "span")
        pattern = sum(1 << bit for bit in range(0, 64, width))
        self.words = tuple(
            where(self.span > 64 * word, ((1 << cast(self.span - 64 * word, uint64)) - 1) & pattern, 0)
            for word in range(WORDS)
        )

    def set_lanes(self, dtype: DType, truth: Expr) -> None:
        """Set the lowest bit of each lane in which something holds, and clear every other bit."""
        flags = RegTensor.holding(cast(truth, unsigned(dtype.size)))
        packed = RegTensor.holding(cast(pack_bytes(flags.read(uint64)), uint8), [VECTOR // 8], spare=0)
        self.set_words([load(packed.access(uint64, (), 8 * word)) for word in range(WORDS)])
        self._packed_from = self.words, flags

    def bit(self, number: Expr) -> Expr:
        return self._from(number) & 1 != 0

    def _from(self, number: Expr) -> Expr:
        """The rest of a block's 32 bits, from one of them on.

        gcc vectorises neither a shift of a whole word nor a chain of comparisons with the lane's number.
        """
        blocks = [cast(word >> first, uint32) for word in self.words for first in (0, BLOCK)]
        for place in range(BLOCK.bit_length() - 1, VECTOR.bit_length() - 1):
            odd = -cast(number >> place & 1, uint32)
            blocks = [low ^ (low ^ high) & odd for low, high in zip(blocks[::2], blocks[1::2], strict=True)]
        return blocks[0] >> cast(number & BLOCK - 1, uint32)

    def active(self, dtype: DType, lane: Expr | None = None) -> Expr:
        if lane is None and (flags := self._flags()) and flags.dtype.size == dtype.size:
            return flags.read() != 0
        if lane is None and known(self._is_full(dtype)):
            return const(True, bool_)
        byte = (Lane(0) if lane is None else lane) * dtype.size
        return where(self._leads(dtype), byte < self.span, self.bit(byte))

    def any_in_block(self, dtype: DType, block: Expr) -> Expr:
        lanes = sum(1 << bit for bit in range(0, BLOCK, dtype.size))
        return where(self._leads(dtype), block * BLOCK < self.span, self._from(block * BLOCK) & lanes != 0)

    def specialise(
        self, dtype: DType, emit: Callable[[Expr | None], None], active: Expr | None = None
    ) -> None:
        """Emit something for the active lanes, and a quicker copy, given None, for when that is all."""
        branch(
            ~self._is_full(dtype),
            lambda: emit(self.active(dtype) if active is None else active),
            lambda: emit(None),
            rare=True,
        )

    def _flags(self) -> RegTensor | None:
        """The 0s and 1s that the present words were packed from, if any. They are quicker to test."""
        words, flags = vars(self).get("_packed_from", (None, None))
        return flags if words is self.words else None

    def _is_full(self, dtype: DType) -> Expr:
        return self._leads(dtype) & (self.span > VECTOR - dtype.size)

    def _leads(self, dtype: DType) -> Expr:
        return (self.width > 0) & (self.width <= dtype.size)


@register_instruction
def create_mask(
    dtype: DType, pattern: MaskPattern = MaskPattern.ALL, *, reg_trait: RegTrait = _ONE
) -> MaskReg:
    """All lanes, none (`ALLF`), the first n (`VLn`), half or quarter (`H`, `Q`), or every nth (`Mn`)."""
    dtype = reg_trait.lane_type(dtype)
    mask, lanes, name = MaskReg(), lanes_of(dtype), pattern.name
    if name.startswith("M"):
        number = sum(1 << lane * dtype.size for lane in range(0, lanes, int(name[1:])))
        mask.set_words([const(number >> 64 * word, uint64) for word in range(WORDS)])
    else:
        leading = {"ALL": lanes, "ALLF": 0, "H": lanes // 2, "Q": lanes // 4}.get(name)
        leading = min(int(name[2:]), lanes) if leading is None else leading
        mask.set_leading(dtype.size, const(leading * dtype.size, int32))
    return must_use(mask)


@register_instruction
def update_mask(dtype: DType, count: Integer, *, reg_trait: RegTrait = _ONE) -> tuple[MaskReg, Expr]:
    """A mask of the first `count` lanes, or of all, and how many of `count` are left after them."""
    dtype, mask, wanted = reg_trait.lane_type(dtype), MaskReg(), fit("count", count, uint32)
    taken = let(minimum(wanted, lanes_of(dtype)), "taken")
    mask.set_leading(dtype.size, cast(taken, int32) * dtype.size)
    return must_use(
        (mask, let(cast(wanted - taken, count.dtype if isinstance(count, Expr) else int32), "left"))
    )
