"""Atomic stores: a mode of each core, in which copies into GM combine with what is there."""

from __future__ import annotations

import dataclasses
import enum
from collections.abc import Callable, Sequence
from functools import partial

from ...check.kinds import Severity
from ...check.require import report, require
from ...dtypes import DType, bfloat16, float16, float32, int8, int16, int32, uint16
from ...errors import Location
from ...formulas import basic
from ...ir.access import Access
from ...ir.arithmetic import add, any_of, as_expr, bitcast, cast
from ...ir.builder import current, let, load, stateful, store
from ...ir.control import branch
from ...ir.expr import Expr, Value
from ..core import CoreState
from ..define import instruction, on_chips, supported

__all__ = [
    "AtomicDtype",
    "AtomicOp",
    "get_store_atomic_config",
    "set_atomic_add",
    "set_atomic_max",
    "set_atomic_min",
    "set_atomic_none",
    "set_atomic_type",
    "set_store_atomic_config",
]


class AtomicDtype(enum.IntEnum):
    ATOMIC_NONE = 0
    ATOMIC_F32 = 1
    ATOMIC_F16 = 2
    ATOMIC_S16 = 3
    ATOMIC_S32 = 4
    ATOMIC_S8 = 5
    ATOMIC_BF16 = 6


class AtomicOp(enum.IntEnum):
    ATOMIC_SUM = 0


Combine = Callable[[Expr, Expr], Expr]
_COMBINERS: tuple[Combine, ...] = (add, basic.maximum, basic.minimum)
"""In the order of Matmul's `en_atomic`, from 1."""
_TYPES = (float32, float16, int16, int32, int8, bfloat16)
"""In the order of `AtomicDtype`, from 1."""
_SUPPORTED = {2002: _TYPES[:3], 2201: _TYPES, 3510: _TYPES}


@stateful
class AtomicMode(CoreState):
    """A flag for each choice, so that a copy has code only for those that can reach it."""

    combiners: tuple[Value, ...]
    types: tuple[Value, ...]
    untyped: Value
    """Whether it was turned on with no type set, so that each copy combines in its own."""
    setter: Value
    """0, or which of `places` turned it on."""

    def __init__(self) -> None:
        self.places: list[Location] = []
        self.initialise()

    def initialise(self) -> None:
        self.combiners, self.types = (False,) * len(_COMBINERS), (False,) * len(_TYPES)
        self.untyped, self.setter = False, 0

    def set_type(self, dtype: DType) -> None:
        supported(dtype, _SUPPORTED)
        self.types, self.untyped = tuple(each is dtype for each in _TYPES), False

    def turn_on(self, combine: Combine, dtype: DType | None) -> None:
        if dtype is None:
            self.untyped = let(~any_of(*self.types))
        else:
            self.set_type(dtype)
        if current().location not in self.places:
            self.places.append(current().location)
        self.combiners = tuple(each is combine for each in _COMBINERS)
        self.setter = self.places.index(current().location) + 1

    def at_exit(self) -> None:
        message = "This is still on at exit, so a later kernel's copies would combine; call set_atomic_none."
        for number, current().location in enumerate(self.places, 1):
            require(as_expr(self.setter) != number, "atomic-state-leak", message)


@instruction("S")
def set_atomic_add(dtype: DType | None = None) -> None:
    """Have this core's copies into GM add, in this type. Integers wrap."""
    AtomicMode.of_core().turn_on(add, dtype)


@instruction("S")
def set_atomic_max(dtype: DType | None = None) -> None:
    on_chips("an atomic maximum", 2201, 3510)
    AtomicMode.of_core().turn_on(basic.maximum, dtype)


@instruction("S")
def set_atomic_min(dtype: DType | None = None) -> None:
    on_chips("an atomic minimum", 2201, 3510)
    AtomicMode.of_core().turn_on(basic.minimum, dtype)


@instruction("S")
def set_atomic_none() -> None:
    AtomicMode.of_core().initialise()


@instruction("S")
def set_atomic_type(dtype: DType) -> None:
    """Change the type alone. It turns nothing on."""
    AtomicMode.of_core().set_type(dtype)


@instruction("S")
def set_store_atomic_config(atomic_type: AtomicDtype, atomic_op: AtomicOp) -> None:
    on_chips("the atomic configuration", 2201, 3510)
    if atomic_type is AtomicDtype.ATOMIC_NONE:
        AtomicMode.of_core().initialise()
    else:
        AtomicMode.of_core().turn_on(add, _TYPES[atomic_type - 1])


def get_store_atomic_config() -> tuple[Expr, Expr]:
    """The `AtomicDtype`, and the operation: 0 for a sum, 1 for a maximum, 2 for a minimum."""

    def number(flags: Sequence[Value], first: int) -> Expr:
        return let(cast(sum(cast(flag, uint16) * at for at, flag in enumerate(flags, first)), uint16))

    mode = AtomicMode.of_core()
    return number([any_of(*mode.combiners) & each for each in mode.types], 1), number(mode.combiners, 0)


def under_atomic_mode(
    own_type: DType, plain: Callable[[], None], combining: Callable[[Combine, DType], None]
) -> None:
    """Trace `plain`, and `combining` for each operation and type that the core might have set."""
    mode = AtomicMode.of_core()
    types = [
        any_of(flag, as_expr(mode.untyped) & (each is own_type))
        for flag, each in zip(mode.types, _TYPES, strict=True)
    ]

    def in_each_type(combine: Combine) -> None:
        require(any_of(*types), "param-range", _unsupported(own_type), severity=Severity.FATAL)
        for flag, dtype in zip(types, _TYPES, strict=True):
            branch(flag, partial(combining, combine, dtype))

    _in_one_mode(mode.combiners, plain, in_each_type)


def store_combined(combine: Combine, shape: Sequence[Value], target: Access, value: Expr) -> None:
    store(shape, (target, combine(load(target), value)), atomic=True)


def store_to_gm(shape: Sequence[Value], target: Access, value: Expr) -> None:
    """Store lanes under the core's atomic mode. A target in local memory is simply stored to."""

    def combining(combine: Combine, dtype: DType) -> None:
        if dtype.size == target.dtype.size:
            store_combined(combine, shape, dataclasses.replace(target, dtype=dtype), bitcast(value, dtype))
        else:
            message = f"The atomic type is {dtype}, but this writes {target.dtype}."
            report("param-range", message, severity=Severity.FATAL)

    plain = partial(store, shape, (target, value))
    under_atomic_mode(target.dtype, plain, combining) if target.memory.is_global else plain()


def store_in_mode(mode: Value, shape: Sequence[Value], target: Access, value: Expr) -> None:
    """Store lanes to GM, combining in their own type: mode 1 adds, 2 and 3 keep the maximum and minimum.

    Mode 0 overwrites, whatever the core's own mode is.
    """

    def combining(combine: Combine) -> None:
        require(target.dtype in _TYPES, "param-range", _unsupported(target.dtype), severity=Severity.FATAL)
        if target.dtype in _TYPES:
            store_combined(combine, shape, target, value)

    flags = [as_expr(mode) == number for number, _ in enumerate(_COMBINERS, 1)]
    _in_one_mode(flags, partial(store, shape, (target, value)), combining)


def _in_one_mode(
    flags: Sequence[Value], plain: Callable[[], None], combining: Callable[[Combine], None]
) -> None:
    branch(~any_of(*flags), plain)
    for flag, combine in zip(flags, _COMBINERS, strict=True):
        branch(flag, partial(combining, combine))


def _unsupported(dtype: DType) -> str:
    return f"{dtype} cannot be combined atomically; the types are {', '.join(map(str, _TYPES))}."
