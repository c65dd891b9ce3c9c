"""Sets of dtypes that instructions take, and how many of one fill a block."""

from collections.abc import Collection, Mapping
from typing import TypeVar

from ...chips import BLOCK
from ...dtypes import (
    CODES,
    SIGNED,
    UNSIGNED,
    DType,
    bfloat16,
    float8_e4m3fn,
    float8_e5m2,
    float16,
    float32,
    float64,
    hifloat8,
    int4x2,
    int8,
    int16,
    int32,
    int64,
    uint8,
    uint16,
    uint32,
    uint64,
)

_T = TypeVar("_T")

BASIC = (int16, int32, float16, float32)
B16_B32 = (*BASIC, uint16, uint32, bfloat16)
COMMON = (*B16_B32, int8, uint8)
B8_TO_B64 = (*COMMON, int64, uint64)
"""What arithmetic can work on."""
WITH_B64 = (*B8_TO_B64, float64)
"""What can be moved."""
ON_CUBE = (*COMMON, *CODES)
"""What can be moved toward the cube."""
HALF_FLOAT = (float16, float32)
FLOAT8S = (float8_e4m3fn, float8_e5m2, hifloat8)
INT64S = (int64, uint64)
INTEGERS = (*SIGNED, *UNSIGNED)

Types = Mapping[int, Collection[DType]]
"""The dtypes that an instruction's count form takes on each architecture."""


def everywhere(types: Collection[_T], *more: _T) -> dict[int, Collection[_T]]:
    """A table for all architectures, in which dav-3510 has some more."""
    return {2002: types, 2201: types, 3510: (*types, *more)}


def per_block(dtype: DType) -> int:
    """How many numbers a 32-byte block holds: Ascend C's C0."""
    return BLOCK * 2 if dtype is int4x2 else BLOCK // dtype.size
