"""Closing up the active lanes."""

from __future__ import annotations

import enum
from itertools import accumulate

from ...check.require import require
from ...dtypes import DType, bfloat16, int32, uint64
from ...formulas.bits import count_ones
from ...ir import builder
from ...ir.arithmetic import cast, const, where
from ...ir.builder import let
from ...ir.expr import Expr, Lane
from ..define import wide
from ..instructions.types import COMMON
from .lanewise import check
from .masks import MaskReg
from .registers import RegTensor, register_instruction
from .special import Squeezed

GatherMaskMode = enum.Enum("GatherMaskMode", "NO_STORE_REG STORE_REG")


def _ranks(mask: MaskReg, dtype: DType) -> tuple[Expr, Expr]:
    """How many active lanes come before each lane, and how many there are."""
    words = [let(word & sum(1 << bit for bit in range(0, 64, dtype.size))) for word in mask.words]
    totals = [let(total) for total in accumulate(cast(count_ones(word), int32) for word in words)]
    bit, own, earlier = Lane(0) * dtype.size, words[0], const(0, int32)
    for index in range(1, len(words)):
        own = where(bit >= 64 * index, words[index], own)
        earlier = where(bit >= 64 * index, totals[index - 1], earlier)
    return earlier + cast(count_ones(own & (1 << cast(bit & 63, uint64)) - 1), int32), totals[-1]


@register_instruction
def squeeze(
    dst: RegTensor, src: RegTensor, mask: MaskReg, *, store: GatherMaskMode = GatherMaskMode.NO_STORE_REG
) -> None:
    """The active lanes in order, and then zeros.

    STORE_REG adds their bytes to AR, and must be followed by the `store_unalign` that takes no count.
    """
    dtype = check([each for each in COMMON if each is not bfloat16], dst=dst, src=src)
    (rank, total), kept = _ranks(mask, dtype), RegTensor.holding(const(0, dtype))
    builder.store([src.lanes], (kept.from_lane(0, 0, index=rank).masked(mask.active(dtype)), src.read()))
    dst.write(kept.read())
    if store is GatherMaskMode.STORE_REG:
        state = Squeezed.of_core()
        require(state.waiting < 0, "unaligned-state", "The last squeeze has had no store_unalign.")
        state.waiting = wide(total * dtype.size)
        state.total = wide(state.total + state.waiting)


@register_instruction
def unsqueeze(dst: RegTensor, mask: MaskReg) -> None:
    """Each lane becomes the number of active lanes before it."""
    dtype = check([each for each in COMMON if each.is_integer], dst=dst)
    dst.write(cast(_ranks(mask, dtype)[0], dtype))
