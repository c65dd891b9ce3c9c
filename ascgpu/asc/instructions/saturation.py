"""Whether results that overflow are held to their type's limits."""

from __future__ import annotations

import enum

from ...dtypes import DType, bool_, float16
from ...formulas.rounding import Rounding, convert_rounded, finite
from ...ir.arithmetic import cast, const, where
from ...ir.builder import let, stateful
from ...ir.expr import Expr
from ..core import CoreState, this_core
from ..define import instruction, on_chips
from ..signatures import Integer


class SaturationMode(enum.Enum):
    FLOAT = "floats"
    """Results that are floats of 16 bits or fewer."""
    CAST = "integers"
    """Conversions to an integer type."""


@stateful
class Saturation(CoreState):
    """The runtime starts the chips that have an IEEE mode in it. dav-2002 has none."""

    floats: Expr
    integers: Expr

    def __init__(self) -> None:
        self.floats, self.integers = const(this_core().chip.arch == 2002, bool_), const(True, bool_)


def saturated(result: Expr) -> Expr:
    """The result of arithmetic, as the core's mode leaves it. Only float16 is subject to that."""
    if result.dtype is not float16:
        return result
    return where(Saturation.of_core().floats, finite(result, result.dtype.largest), result)


def converted(x: Expr, dtype: DType, rounding: Rounding = Rounding.NEAREST_EVEN) -> Expr:
    """A conversion in the core's mode."""
    state = Saturation.of_core()
    return convert_rounded(x, dtype, rounding, saturate=state.integers if dtype.is_integer else state.floats)


@instruction("S")
def set_saturation_flag(enable_sat: Integer, mode: SaturationMode) -> None:
    """With FLOAT on, infinity becomes the largest number and NaN 0. With CAST off, the low bits are kept."""
    on_chips("The saturation flag", 2201)
    setattr(Saturation.of_core(), mode.value, let(cast(enable_sat, bool_), "saturates"))


@instruction("S")
def get_saturation_flag(mode: SaturationMode) -> Expr:
    flag: Expr = getattr(Saturation.of_core(), mode.value)
    return flag
