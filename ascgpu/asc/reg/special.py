"""The special registers: AR, which counts squeezed bytes, and the bits of CTRL that govern saturation."""

from __future__ import annotations

import enum
from typing import NamedTuple

from ...dtypes import bool_, float16, int64
from ...errors import CompileError
from ...ir.access import ZERO
from ...ir.arithmetic import cast, const, where
from ...ir.builder import let, stateful
from ...ir.expr import Expr
from ..core import CoreState, this_core
from ..define import instruction, on_chips, wide, within
from ..instructions import saturation
from ..signatures import Constant, Integer
from ..status import partly

SpecialPurposeReg = enum.Enum("SpecialPurposeReg", "AR")
_NO, _YES = const(False, bool_), const(True, bool_)


@stateful
class Squeezed(CoreState):
    total: Expr = ZERO
    """AR, in bytes."""
    waiting: Expr = const(-1, int64)
    """How many of those are yet to be stored, or -1 if no store is due."""


@instruction("S", where="anywhere")
def clear_spr(spr: SpecialPurposeReg) -> None:
    on_chips("AR", 3510)
    state = Squeezed.of_core()
    state.total, state.waiting = ZERO, const(-1, int64)


@instruction("S")
def get_spr(spr: SpecialPurposeReg) -> Expr:
    """The bytes that `squeeze` has kept since `clear_spr`. For use outside a vector function."""
    on_chips("AR", 3510)
    return Squeezed.of_core().total


@stateful
class Control(CoreState):
    """The bits of CTRL that only casts of registers look at."""

    nan_stays: Expr = _NO
    """In a saturated 8-bit float."""
    is_global: Expr = _YES
    """Whether the core's `Saturation` decides, and not each cast's trait."""

    def initialise(self) -> None:
        if this_core().chip.arch == 3510:
            for number in (50, 59, 60):
                _BITS[number].reset()


class _Bit(NamedTuple):
    state: type[CoreState]
    field: str
    inverted: bool = False
    default: bool = False

    def read(self) -> Expr:
        held: Expr = getattr(self.state.of_core(), self.field)
        return held ^ self.inverted

    def write(self, value: Expr) -> None:
        setattr(self.state.of_core(), self.field, let(value ^ self.inverted, self.field))

    def reset(self) -> None:
        self.write(const(self.default, bool_))


_BITS = {
    48: _Bit(saturation.Saturation, "floats", inverted=True),
    50: _Bit(Control, "nan_stays"),
    59: _Bit(saturation.Saturation, "integers", inverted=True),
    60: _Bit(Control, "is_global", default=True),
}


def cast_saturates(to_float: bool, asked: bool) -> Expr:
    return where(Control.of_core().is_global, ~_BITS[48 if to_float else 59].read(), asked)


def saturated(result: Expr) -> Expr:
    """What CTRL leaves of a result of arithmetic. On this chip only float16 is subject to it."""
    applies = Control.of_core().is_global & (result.dtype is float16)
    return where(applies, saturation.saturated(result), result)


def _bits(start_bit: int, end_bit: int) -> list[_Bit]:
    on_chips("CTRL", 3510)
    numbers = range(start_bit, end_bit + 1)
    if not numbers or not all(number in _BITS for number in numbers):
        listing = ", ".join(map(str, _BITS))
        raise CompileError(f"CTRL[{end_bit}:{start_bit}] is not implemented; these bits are: {listing}.")
    return [_BITS[number] for number in numbers]


_saturation_only = partly("only dav-3510's bits for saturation: 48, 50, 59 and 60")


@_saturation_only
@instruction("S")
def set_ctrl_spr(value: Integer, *, start_bit: Constant, end_bit: Constant) -> None:
    """Clear bit 60 to let a `CastTrait` choose whether to saturate."""
    bits, number = _bits(start_bit, end_bit), wide(value)
    within("value", number, 0, (1 << len(bits)) - 1)
    for place, bit in enumerate(bits):
        bit.write(number >> place & 1 != 0)


@_saturation_only
@instruction("S")
def get_ctrl_spr(*, start_bit: Constant, end_bit: Constant) -> Expr:
    bits = enumerate(_bits(start_bit, end_bit))
    return wide(sum((cast(bit.read(), int64) << place for place, bit in bits), ZERO))


@_saturation_only
@instruction("S")
def reset_ctrl_spr(*, start_bit: Constant, end_bit: Constant) -> None:
    """Bit 60 becomes 1, and the others 0. That goes for bit 48 too, though a kernel starts with it set."""
    for bit in _bits(start_bit, end_bit):
        bit.reset()
