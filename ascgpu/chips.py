"""Chip profiles: core counts and memory sizes."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

KIB = 1024
BLOCK = 32
"""Bytes in a data block, the unit of most copies and strides."""
VECTOR = 256
"""Bytes in a vector register, and in one repeat of a vector instruction."""
BLOCKS_PER_VECTOR = VECTOR // BLOCK
SIDE = 16
"""Rows of a fractal, and in L0C its columns too."""
FRACTAL = SIDE * BLOCK
"""Bytes in a fractal of the cube's operands."""


@dataclass(frozen=True, eq=False)
class Chip:
    name: str
    arch: int
    cube_cores: int
    vector_cores: int
    memories: Mapping[str, int] = field(repr=False)
    """Bytes of each local memory that one core's kernel may use."""

    def __str__(self) -> str:
        return f"{self.name} (dav-{self.arch})"


def _sizes(**kibibytes: int) -> dict[str, int]:
    return {name: size * KIB for name, size in kibibytes.items()}


_MEMORIES = {
    3510: _sizes(UB=248, L1=512, L0A=64, L0B=64, L0C=256, BIAS=4, FIXBUF=4),
    2201: _sizes(UB=192, L1=512, L0A=64, L0B=64, L0C=128, BIAS=1, FIXBUF=2),
    2002: _sizes(UB=256, L1=1024, L0A=64, L0B=64, L0C=256),
}

# The first part of each architecture is the one that its `dav-` name stands for.
CHIPS = tuple(
    Chip(name, arch, cube_cores, vector_cores, _MEMORIES[arch])
    for name, arch, cube_cores, vector_cores in (
        ("Ascend950PR", 3510, 32, 64),
        ("Ascend950DT", 3510, 36, 72),
        ("Ascend910B1", 2201, 24, 48),
        ("Ascend910B2", 2201, 24, 48),
        ("Ascend910B2C", 2201, 24, 48),
        ("Ascend910B3", 2201, 20, 40),
        ("Ascend910B4", 2201, 20, 40),
        ("Ascend910B4-1", 2201, 20, 40),
        *((f"Ascend910_93{part}", 2201, 20, 40) for part in (62, 72)),
        *((f"Ascend910_93{part}", 2201, 24, 48) for part in (81, 82, 91, 92)),
        ("Ascend310P3", 2002, 8, 8),
    )
)

BY_NAME = {chip.name: chip for chip in CHIPS} | {f"dav-{chip.arch}": chip for chip in reversed(CHIPS)}
