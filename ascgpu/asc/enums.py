"""The enumerations of the kernel language."""

from __future__ import annotations

import enum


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
_MEMORY_AT_2002 = _MEMORY_AT | {
    TPosition.C1: "UB",
    TPosition.C2: "L0C",
    TPosition.CO2: "UB",
    TPosition.SPM: "L1",
}


def memory_at(position: TPosition, arch: int) -> str:
    return (_MEMORY_AT_2002 if arch == 2002 else _MEMORY_AT).get(position, "GM")


class Hardware(enum.Enum):
    GM = TPosition.GM
    UB = TPosition.VECCALC
    L1 = TPosition.A1
    L0A = TPosition.A2
    L0B = TPosition.B2
    L0C = TPosition.CO1
    BIAS = TPosition.C2
    FIXBUF = TPosition.C2PIPE2GM


class KernelType(enum.Enum):
    """Which cores one block has."""

    AIV_ONLY = (0, 1, "alone")
    AIC_ONLY = (1, 0, "alone")
    MIX_AIV_1_0 = (0, 1, "mixed")
    MIX_AIC_1_0 = (1, 0, "mixed")
    MIX_AIV_HARD_SYNC = (0, 1, "synchronised")
    MIX_AIC_HARD_SYNC = (1, 0, "synchronised")
    MIX_AIC_1_1 = (1, 1, "mixed")
    MIX_AIC_1_2 = (1, 2, "mixed")

    def __init__(self, cube_cores: int, vector_cores: int, _: str) -> None:
        self.cores = {"cube": cube_cores, "vector": vector_cores}
        self.core_count = cube_cores + vector_cores


class PipeID(enum.Enum):
    PIPE_S = "S"
    PIPE_V = "V"
    PIPE_M = "M"
    PIPE_MTE1 = "MTE1"
    PIPE_MTE2 = "MTE2"
    PIPE_MTE3 = "MTE3"
    PIPE_FIX = "FIX"
    PIPE_ALL = "ALL"


HardEvent = enum.Enum(
    "HardEvent",
    """MTE2_MTE1 MTE1_MTE2 MTE1_M M_MTE1 MTE2_V V_MTE2 MTE3_V V_MTE3 M_V V_M V_V MTE3_MTE1 MTE1_MTE3 MTE1_V
    V_MTE1 MTE2_M M_MTE2 M_FIX FIX_M MTE3_MTE2 MTE2_MTE3 S_V V_S S_MTE2 MTE2_S S_MTE3 MTE3_S MTE2_FIX FIX_MTE2
    FIX_S M_S FIX_MTE3 MTE3_FIX MTE1_FIX FIX_MTE1 FIX_FIX FIX_V V_FIX""",
)
"""`A_B` is a flag that pipe A sets and pipe B waits for."""


class CacheMode(enum.IntEnum):
    CACHE_MODE_NORMAL = 0
    CACHE_MODE_DISABLE = 1
    CACHE_MODE_LAST = 2
    CACHE_MODE_PERSISTENT = 4


CacheRwMode = enum.IntEnum("CacheRwMode", "READ WRITE RW")
