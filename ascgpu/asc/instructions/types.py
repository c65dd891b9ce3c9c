"""Sets of dtypes that instructions take."""

from ...dtypes import (
    CODES,
    bfloat16,
    float16,
    float32,
    float64,
    int8,
    int16,
    int32,
    int64,
    uint8,
    uint16,
    uint32,
    uint64,
)

BASIC = (int16, int32, float16, float32)
B16_B32 = (*BASIC, uint16, uint32, bfloat16)
COMMON = (*B16_B32, int8, uint8)
B8_TO_B64 = (*COMMON, int64, uint64)
"""What arithmetic can work on."""
WITH_B64 = (*B8_TO_B64, float64)
"""What can be moved."""
ON_CUBE = (*COMMON, *CODES)
"""What can be moved toward the cube."""
