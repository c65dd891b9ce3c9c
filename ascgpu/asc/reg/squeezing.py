"""Closing up the active lanes."""

from __future__ import annotations

import enum

from ...check.require import require
from ...dtypes import DType, bfloat16, uint32, uint64, unsigned
from ...formulas.bits import count_ones
from ...ir import builder
from ...ir.arithmetic import cast, const
from ...ir.builder import let, load
from ...ir.expr import Expr, Lane
from ..define import wide
from ..instructions.types import COMMON
from .lanewise import blend, check
from .masks import MaskReg
from .registers import RegTensor, lanes_of, register_instruction
from .special import Squeezed

GatherMaskMode = enum.Enum("GatherMaskMode", "NO_STORE_REG STORE_REG")


def _ranks(mask: MaskReg, dtype: DType) -> tuple[Expr, Expr]:
    """How many active lanes come before each lane, and how many there are."""
    own = cast(mask.active(dtype), unsigned(dtype.size))
    sums, lanes = RegTensor.holding(own, spare=1), lanes_of(dtype)
    for level in range(lanes.bit_length() - 1):
        step = 1 << level
        earlier = load(sums.from_lane(0, 0, index=Lane(0) - step & lanes - 1))
        sums = RegTensor.holding(sums.read() + blend(Lane(0) >= step, earlier), spare=level % 2)
    lowest_bits = sum(1 << bit for bit in range(0, 64, dtype.size))
    total = sum((count_ones(word & lowest_bits) for word in mask.words), const(0, uint64))
    return cast(sums.read() - own, uint32), let(cast(total, uint32))


@register_instruction
def squeeze(
    dst: RegTensor, src: RegTensor, mask: MaskReg, *, store: GatherMaskMode = GatherMaskMode.NO_STORE_REG
) -> None:
    """The active lanes in order, and then zeros.

    STORE_REG adds their bytes to AR, and must be followed by the `store_unalign` that takes no count.
    """
    dtype = check([each for each in COMMON if each is not bfloat16], dst=dst, src=src)
    (rank, total), active = _ranks(mask, dtype), mask.active(dtype)
    # Inactive lanes go, as zeros, after the others. Only the scatter itself is then left to run lane by lane.
    place = blend(active, rank, total + cast(Lane(0), uint32) - rank)
    places = RegTensor.holding(cast(place, unsigned(dtype.size)))
    values = RegTensor.holding(blend(active, src.read()))
    builder.store([dst.lanes], (dst.from_lane(0, 0, index=places.read()), values.read()))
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
