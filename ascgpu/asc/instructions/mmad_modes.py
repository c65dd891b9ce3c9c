"""The parameters of a matrix product, and the modes of a core that bear on it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from ...check.ordering import Channel, acquire, release
from ...dtypes import bool_, int32, uint8, uint16
from ...formulas.hfloat32 import FRACTION_BITS
from ...ir.arithmetic import const
from ...ir.builder import let, stateful
from ...ir.control import branch
from ...ir.expr import Expr
from ..core import CoreState, this_core
from ..define import instruction, on_chips, wide
from ..descriptors import Descriptor, bits
from ..signatures import Integer, is_bool
from ..status import no_effect

_OLDER_ORDER = ("m", "n", "k", "is_bias", "fm_offset", "en_ssparse", "en_winograd_a", "en_winograd_b")


@stateful
class _MmadFields(Descriptor):
    m: Integer = bits(uint16, high=4095)
    n: Integer = bits(uint16, high=4095)
    k: Integer = bits(uint16, high=4095)
    unit_flag: Integer = bits(uint8, high=3)
    cmatrix_source: Integer = bits(uint8)
    cmatrix_init_val: Integer = bits(uint8, 1)
    is_bias: Integer = bits(uint8)
    fm_offset: Integer = bits(int32)
    en_ssparse: Integer = bits(uint8)
    en_winograd_a: Integer = bits(uint8)
    en_winograd_b: Integer = bits(uint8)
    k_direction_align: Integer = bits(uint8)
    disable_gemv: Integer = bits(uint8)


@stateful
class MmadParams(_MmadFields):
    """C is m x n and the depth is k. Without `cmatrix_init_val` the product is added to C, or to the bias.

    After m, n and k come `unit_flag, cmatrix_source, cmatrix_init_val`, or, where the arguments' number or
    types say so, `is_bias, fm_offset, en_ssparse, en_winograd_a, en_winograd_b`, whose last four are unused.
    With `k_direction_align`, a float32 left matrix in Zz has its depth padded to 16, not 8.
    """

    def __init__(self, *args: Any, **keywords: Any) -> None:
        fourth_is_bool, fifth_is_bool = map(is_bool, (*args[3:5], None, None)[:2])
        if 6 < len(args) <= 8 or (len(args) <= 6 and fourth_is_bool and not fifth_is_bool):
            super().__init__(**dict(zip(_OLDER_ORDER, args, strict=False)), **keywords)
        else:
            super().__init__(*args, **keywords)


@stateful
class Hf32Mode(CoreState):
    enabled: Expr = const(False, bool_)
    ties_toward_zero: Expr = const(False, bool_)

    def initialise(self) -> None:
        if this_core().chip.arch == 3510:  # only there is the control register reset
            self.enabled = self.ties_toward_zero = const(False, bool_)


@instruction("S")
def set_hf32_mode(hf32_mode: Integer) -> None:
    """Whether `mmad` rounds float32 operands to 11 fraction bits first; to 10 on dav-3510."""
    on_chips("HF32", *FRACTION_BITS)
    Hf32Mode.of_core().enabled = let(wide(hf32_mode) != 0)


@instruction("S")
def set_hf32_trans_mode(trans_mode: Integer) -> None:
    """Whether that rounding sends a tie toward zero, and not to even."""
    on_chips("HF32", *FRACTION_BITS)
    Hf32Mode.of_core().ties_toward_zero = let(wide(trans_mode) != 0)


@no_effect("it only orders the fractals of a result, which are all written at once here")
@instruction("S")
def set_mm_layout_transform(mm_layout_mode: Integer) -> None:
    """Whether `mmad` goes along n before m."""
    on_chips("choosing the order", 2201, 3510)


@contextmanager
def unit_flag_order(unit_flag: Integer, pipe: str) -> Iterator[None]:
    """Products on M and copies on FIX that both have a unit flag wait for each other in hardware."""
    enabled = wide(unit_flag) >= 2
    branch(enabled, partial(acquire, Channel(("unit flag", "M" if pipe == "FIX" else "FIX")), pipe))
    yield
    branch(enabled, partial(release, pipe, Channel(("unit flag", pipe))))
