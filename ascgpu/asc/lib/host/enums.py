"""The enumerations that only the host's tiling has."""

from __future__ import annotations

from enum import IntEnum

from .... import dtypes


class DataType(IntEnum):
    DT_FLOAT = 0
    DT_FLOAT16 = 1
    DT_INT8 = 2
    DT_INT32 = 3
    DT_UINT8 = 4
    DT_INT16 = 6
    DT_UINT16 = 7
    DT_UINT32 = 8
    DT_INT64 = 9
    DT_UINT64 = 10
    DT_DOUBLE = 11
    DT_BOOL = 12
    DT_STRING = 13
    DT_COMPLEX64 = 16
    DT_COMPLEX128 = 17
    DT_QINT8 = 18
    DT_QINT16 = 19
    DT_QINT32 = 20
    DT_QUINT8 = 21
    DT_QUINT16 = 22
    DT_STRING_REF = 24
    DT_DUAL = 25
    DT_VARIANT = 26
    DT_BF16 = 27
    DT_UNDEFINED = 28
    DT_INT4 = 29
    DT_UINT1 = 30
    DT_INT2 = 31
    DT_BFLOAT16 = 33
    DT_HIFLOAT8 = 34
    DT_FLOAT8_E5M2 = 35
    DT_FLOAT8_E4M3FN = 36
    DT_MAX = 37


CUBE_TYPES = {
    DataType.DT_FLOAT: dtypes.float32,
    DataType.DT_FLOAT16: dtypes.float16,
    DataType.DT_BF16: dtypes.bfloat16,
    DataType.DT_BFLOAT16: dtypes.bfloat16,
    DataType.DT_INT4: dtypes.int4x2,
    DataType.DT_INT8: dtypes.int8,
    DataType.DT_INT32: dtypes.int32,
    DataType.DT_HIFLOAT8: dtypes.hifloat8,
    DataType.DT_FLOAT8_E5M2: dtypes.float8_e5m2,
    DataType.DT_FLOAT8_E4M3FN: dtypes.float8_e4m3fn,
}
"""Those that a matrix can have on some chip."""


class DequantType(IntEnum):
    SCALAR = 0
    TENSOR = 1


class MatrixMadType(IntEnum):
    NORMAL = 0
    HF32 = 1
    MXMODE = 2


class MatrixTraverse(IntEnum):
    NOSET = 0
    FIRSTM = 1
    FIRSTN = 2
