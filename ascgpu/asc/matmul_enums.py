"""The enumerations of `adv.Matmul`."""

from __future__ import annotations

from enum import IntEnum

__all__ = [
    "BatchMode",
    "BatchOutMode",
    "CubeFormat",
    "IterateMode",
    "IterateOrder",
    "LayoutMode",
    "MatmulConfigMode",
    "MatmulPolicy",
    "ScheduleType",
]


class BatchMode(IntEnum):
    NONE = 0
    BATCH_LESS_THAN_L1 = 1
    BATCH_LARGE_THAN_L1 = 2
    SINGLE_LARGE_THAN_L1 = 3


class BatchOutMode(IntEnum):
    SINGLE_BATCH = 0
    MULTI_BATCH = 1
    DYNAMIC = 2


class CubeFormat(IntEnum):
    """ND is row-major, and ND_ALIGN pads its rows to 32 bytes. NZ keeps each group of columns together."""

    ND = 0
    ROW_MAJOR = 0
    NZ = 1
    ZN = 2
    ZZ = 3
    NN = 4
    ND_ALIGN = 5
    SCALAR = 6
    VECTOR = 7
    COLUMN_MAJOR = 8


class IterateMode(IntEnum):
    """A bit for each of the calls that a `Matmul` may make."""

    ITERATE_MODE_NORMAL = 1
    ITERATE_MODE_ALL = 2
    ITERATE_MODE_BATCH = 4
    ITERATE_MODE_N_BATCH = 8
    ITERATE_MODE_DEFAULT = 255


class IterateOrder(IntEnum):
    """The axis along which consecutive blocks of C lie."""

    ORDER_M = 0
    ORDER_N = 1
    UNDEF = 2


class LayoutMode(IntEnum):
    """The axes of a batch of matrices, outermost first. S and D, or S1 and S2, are those of one matrix."""

    NONE = 0
    NORMAL = 1
    BSNGD = 2
    SBNGD = 3
    BNGS1S2 = 4


class MatmulConfigMode(IntEnum):
    CONFIG_NORM = 1
    CONFIG_MDL = 2
    CONFIG_SPECIALMDL = 3
    CONFIG_IBSHARE = 4


class MatmulPolicy(IntEnum):
    """The triangular ones leave out the blocks of C that lie wholly on the other side of its diagonal."""

    MatmulPolicy = 0
    TrianUpperMatmulPolicy = 1
    TrianLowerMatmulPolicy = 2
    NBuffer33MatmulPolicy = 3


class ScheduleType(IntEnum):
    INNER_PRODUCT = 0
    OUTER_PRODUCT = 1
