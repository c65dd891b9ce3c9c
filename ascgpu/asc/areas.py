"""Pieces of device memory that a launch provides for the simulator's own use, if the kernel needs them."""

from __future__ import annotations

from typing import NamedTuple

from ..dtypes import int64
from ..ir.access import GLOBAL, Access, Memory, Scope
from ..ir.arithmetic import cast
from ..ir.builder import let
from ..ir.expr import Input, Value


class Area(NamedTuple):
    memory: Memory
    base: Input

    def word(self, index: Value) -> Access:
        """It has no bounds, so the index must be safe by construction."""
        return Access(self.memory, int64, self.base, let(cast(index, int64) * int64.size))


ADDRESSES, COUNTERS, LOG = (
    Area(Memory(name, Scope.GLOBAL), Input(name, int64)) for name in ("addresses", "counters", "log")
)
WORKSPACE = Area(GLOBAL, Input("system_workspace", int64))
WORKSPACE_BYTES = 16 << 20
AREAS = (ADDRESSES, COUNTERS, LOG, WORKSPACE)
