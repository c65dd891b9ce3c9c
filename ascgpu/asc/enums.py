"""The enumerations of the kernel language."""

from __future__ import annotations

import enum
from itertools import permutations
from typing import Any


class TPosition(enum.IntEnum):
    """The logical place of a tensor. `memory_at` gives the physical one."""

    GM = 0
    A1 = 1
    A2 = 2
    B1 = 3
    B2 = 4
    C1 = 5
    C2 = 6
    CO1 = 7
    CO2 = 8
    VECIN = 9
    VECOUT = 10
    VECCALC = 11
    LCM = 11
    SPM = 12
    SHM = 12
    TSCM = 13
    C2PIPE2GM = 14
    MAX = 16


_MEMORY_AT = {
    **dict.fromkeys([TPosition.VECIN, TPosition.VECOUT, TPosition.VECCALC], "UB"),
    **dict.fromkeys([TPosition.A1, TPosition.B1, TPosition.C1, TPosition.TSCM], "L1"),
    TPosition.A2: "L0A",
    TPosition.B2: "L0B",
    TPosition.CO1: "L0C",
    TPosition.C2: "BIAS",
    TPosition.C2PIPE2GM: "FIXBUF",
}
_MEMORY_AT_2002 = _MEMORY_AT | {TPosition.C1: "UB", TPosition.C2: "L0C", TPosition.CO2: "UB", TPosition.SPM: "L1"}


def memory_at(position: TPosition, arch: int) -> str:
    return (_MEMORY_AT_2002 if arch == 2002 else _MEMORY_AT).get(position, "GM")


class PipeID(enum.Enum):
    PIPE_S = "S"
    PIPE_V = "V"
    PIPE_M = "M"
    PIPE_MTE1 = "MTE1"
    PIPE_MTE2 = "MTE2"
    PIPE_MTE3 = "MTE3"
    PIPE_FIX = "FIX"
    PIPE_ALL = "ALL"


_PIPES = [pipe.value for pipe in PipeID if pipe is not PipeID.PIPE_ALL]
_EVENTS = [f"{first}_{second}" for first, second in permutations(_PIPES, 2)] + ["V_V", "FIX_FIX"]
HardEvent: Any = enum.Enum("HardEvent", _EVENTS, module=__name__)
"""`A_B` is a flag that pipe A sets and pipe B waits for."""
