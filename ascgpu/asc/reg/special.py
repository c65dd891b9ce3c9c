"""The special registers: AR, which counts squeezed bytes, and the bits of CTRL that govern saturation."""

from __future__ import annotations

import enum

from ...dtypes import bool_, float16, int64
from ...errors import CompileError
from ...formulas.rounding import finite
from ...ir.access import ZERO
from ...ir.arithmetic import cast, const, where, widen
from ...ir.builder import let, stateful
from ...ir.expr import Expr, Value
from ..core import CoreState
from ..define import instruction, on_chips, wide, within
from ..signatures import Constant, Integer
from ..status import partly

SpecialPurposeReg = enum.Enum("SpecialPurposeReg", "AR")
_FLOATS_OVERFLOW, _NAN_STAYS, _INTEGERS_WRAP, _IS_GLOBAL = 48, 50, 59, 60
_FIELDS = {
    _FLOATS_OVERFLOW: "floats_overflow",
    _NAN_STAYS: "nan_stays",
    _INTEGERS_WRAP: "integers_wrap",
    _IS_GLOBAL: "is_global",
}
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
    floats_overflow: Expr = _YES
    """A kernel starts with infinities and NaNs, as the rest of the simulator has them."""
    nan_stays: Expr = _NO
    integers_wrap: Expr = _NO
    is_global: Expr = _YES
    """Whether these bits decide, and not each cast's trait."""

    def initialise(self) -> None:
        self.nan_stays, self.integers_wrap, self.is_global = _NO, _NO, _YES

    def saturates(self, to_float: bool, asked: Value) -> Expr:
        return where(self.is_global, ~(self.floats_overflow if to_float else self.integers_wrap), asked)


def saturated(result: Expr) -> Expr:
    """What CTRL leaves of a result of arithmetic. Only float16 is subject to it."""
    if result.dtype is not float16:
        return result
    held = cast(finite(widen(result), float16.largest), float16)
    return where(Control.of_core().saturates(True, False), held, result)


def _fields(start_bit: int, end_bit: int) -> list[str]:
    on_chips("CTRL", 3510)
    bits = range(start_bit, end_bit + 1)
    if not bits or not set(bits) <= set(_FIELDS):
        listing = ", ".join(map(str, _FIELDS))
        raise CompileError(f"CTRL[{end_bit}:{start_bit}] is not implemented; the bits that are: {listing}.")
    return [_FIELDS[bit] for bit in bits]


_saturation_only = partly("only the bits for saturation, 48, 50, 59 and 60, and only for `asc.reg`")


@_saturation_only
@instruction("S")
def set_ctrl_spr(value: Integer, *, start_bit: Constant, end_bit: Constant) -> None:
    """Clear bit 60 to let a `CastTrait` choose whether to saturate."""
    fields, number = _fields(start_bit, end_bit), wide(value)
    within("value", number, 0, (1 << len(fields)) - 1)
    for place, field in enumerate(fields):
        setattr(Control.of_core(), field, let(number >> place & 1 != 0, field))


@_saturation_only
@instruction("S")
def get_ctrl_spr(*, start_bit: Constant, end_bit: Constant) -> Expr:
    bits = (cast(getattr(Control.of_core(), field), int64) for field in _fields(start_bit, end_bit))
    return wide(sum((bit << place for place, bit in enumerate(bits)), ZERO))


@_saturation_only
@instruction("S")
def reset_ctrl_spr(*, start_bit: Constant, end_bit: Constant) -> None:
    """Bit 60 becomes 1, and the others 0."""
    for field in _fields(start_bit, end_bit):
        setattr(Control.of_core(), field, const(field == _FIELDS[_IS_GLOBAL], bool_))
