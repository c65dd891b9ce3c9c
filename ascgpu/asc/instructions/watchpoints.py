"""`check_local_memory_ia`: four registers that make a core fault when it touches a range of UB.

They apply to every instruction, so a core that sets one has its finished trace rewritten.
"""

from __future__ import annotations

from typing import NamedTuple

from ...check.require import require
from ...chips import BLOCK
from ...dtypes import int64, uint8, uint32
from ...ir.access import ZERO, Access
from ...ir.arithmetic import cast, where
from ...ir.builder import current, emit, reduce, stateful
from ...ir.control import branch
from ...ir.expr import SLOT, Expr, Var
from ...ir.rewrite import transform
from ...ir.statements import Assign, Program, Statement, shape_of
from ..core import CoreState
from ..define import instruction, on_chips, wide
from ..descriptors import Descriptor, bits
from ..signatures import Integer

_REGISTERS = 4
_UNITS = {"S": "scalar", "V": "vector", "MTE2": "mte", "MTE3": "mte"}
_KINDS = [f"is_{unit}_{verb}" for unit in ("scalar", "vector", "mte") for verb in ("read", "write")]


@stateful
class CheckLocalMemoryIAParam(Descriptor):
    """Register `enable_bit` watches the 32-byte blocks after `start_addr`, up to and including `end_addr`."""

    enable_bit: Integer = bits(uint8, high=_REGISTERS - 1)
    start_addr: Integer = bits(uint32, high=65535)
    end_addr: Integer = bits(uint32, high=65535)
    is_scalar_read: Integer = bits(uint8)
    is_scalar_write: Integer = bits(uint8)
    is_vector_read: Integer = bits(uint8)
    is_vector_write: Integer = bits(uint8)
    is_mte_read: Integer = bits(uint8)
    is_mte_write: Integer = bits(uint8)
    is_enable: Integer = bits(uint8)


class _Register(NamedTuple):
    kinds: Var
    """A bit for each of `_KINDS` that it watches."""
    low: Var
    """In bytes, like `end`."""
    end: Var


class _Watchpoints(CoreState):
    def __init__(self) -> None:
        self.registers: list[_Register] = []

    def set(self, chosen: Expr, *values: Expr) -> None:
        self.registers = self.registers or [
            _Register(*(Var(name, int64) for name in _Register._fields)) for _ in range(_REGISTERS)
        ]
        for number, register in enumerate(self.registers):
            for variable, value in zip(register, values, strict=True):
                emit(Assign(variable, where(chosen == number, value, variable)))

    def at_exit(self) -> None:
        if self.registers:
            cleared = [Assign(variable, ZERO) for register in self.registers for variable in register]
            watched = transform(Program("", (), current().body, SLOT), self._watch)
            current().body[:] = [*cleared, *watched.body]

    def _watch(self, statement: Statement) -> None:
        emit(statement)  # first, so that its own checks have limited its lanes
        unit = _UNITS.get(current().pipe or "")
        for verb, accesses in (("read", statement.reads), ("write", statement.writes)):
            for access in accesses if unit else ():
                for number in range(_REGISTERS) if access.memory.name == "UB" else ():
                    self._test(number, f"is_{unit}_{verb}", access, shape_of(statement))

    def _test(self, number: int, kind: str, access: Access, shape: tuple[Expr, ...]) -> None:
        kinds, low, end = self.registers[number]

        def test() -> None:
            offset = access.lane_offset()
            hits = (offset >= low) & (offset < end) & (True if access.mask is None else access.mask)
            require(
                ~(reduce("any", shape, hits) if shape else hits),
                "assertion",
                lambda low, end: (
                    f"This touches bytes {low}..{end - 1} of UB, "
                    f"which check_local_memory_ia's register {number} watches with `{kind}`."
                ),
                *(low, end),
            )

        branch(kinds & (1 << _KINDS.index(kind)) != 0, test, rare=True)


@instruction("S")
def check_local_memory_ia(check_params: CheckLocalMemoryIAParam) -> None:
    """Set one register, or without `is_enable` clear it."""
    on_chips("watching UB", 2002, 2201)
    params = check_params.read()
    kinds = sum((cast(getattr(params, kind) != 0, int64) << bit for bit, kind in enumerate(_KINDS)), ZERO)
    _Watchpoints.of_core().set(
        wide(params.enable_bit),
        wide(where(params.is_enable != 0, kinds, 0)),
        *(wide((block + 1) * BLOCK) for block in (params.start_addr, params.end_addr)),
    )
