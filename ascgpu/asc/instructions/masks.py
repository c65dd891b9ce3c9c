"""Setting the vector mask, for calls with `is_set_mask=False`."""

from __future__ import annotations

import enum

from ...check.require import require
from ...chips import VECTOR
from ...dtypes import DType, bool_, int32
from ...ir.arithmetic import const
from ..core import this_core
from ..define import forms, instruction, wide, within
from ..signatures import Integer
from .vector_mask import VectorMask

__all__ = ["MASK_PLACEHOLDER", "MaskMode", "reset_mask", "set_mask_count", "set_mask_norm", "set_vector_mask"]

MASK_PLACEHOLDER = 0
"""For the `mask` of such a call, which ignores it."""


class MaskMode(enum.Enum):
    NORMAL = enum.auto()
    COUNTER = enum.auto()


@instruction("S")
def set_mask_count() -> None:
    """From now on the mask is a number of elements."""
    VectorMask.of_core().start_counting()


@instruction("S")
def set_mask_norm() -> None:
    VectorMask.of_core().counter_mode = const(False, bool_)


@instruction("S")
def reset_mask() -> None:
    """Set every bit."""
    VectorMask.of_core().reset()


def _in_mode(mode: MaskMode) -> VectorMask:
    state, counts = VectorMask.of_core(), mode is MaskMode.COUNTER
    setter = "set_mask_count" if counts else "set_mask_norm"
    # A cube core passes over the vector instructions that change the mode, and has no use for the mask.
    require(
        (state.counter_mode == counts) | (this_core().side == "cube"),
        "mask-state-leak",
        f"MaskMode.{mode.name} needs {setter} first.",
    )
    return state


def _by_length(length: Integer, dtype: DType, mode: MaskMode = MaskMode.NORMAL) -> None:
    """The first `length` elements of each repeat; in counter mode, that many in all."""
    within(
        "length",
        wide(length),
        0,
        int32.limits[1] if mode is MaskMode.COUNTER else min(128, VECTOR // dtype.size),
    )
    _in_mode(mode).set(length)


def _by_bits(mask_high: Integer, mask_low: Integer, dtype: DType, mode: MaskMode = MaskMode.NORMAL) -> None:
    _in_mode(mode).set([mask_low, mask_high])


set_vector_mask = forms("set_vector_mask", "S", _by_length, _by_bits)
