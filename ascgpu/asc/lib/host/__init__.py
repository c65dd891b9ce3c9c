"""Working out a `Matmul`'s tiling on the host."""

from ...adv.matmul_tiling import TCubeTiling
from ...enums import TPosition
from ...matmul_enums import CubeFormat, ScheduleType
from .enums import DataType, DequantType, MatrixMadType, MatrixTraverse
from .platform import PlatformAscendC, PlatformAscendCManager, get_ascendc_platform
from .tilings import BatchMatmulTiling, MatmulApiTiling, MatmulConfigParams, MultiCoreMatmulTiling

__all__ = [
    "BatchMatmulTiling",
    "CubeFormat",
    "DataType",
    "DequantType",
    "MatmulApiTiling",
    "MatmulConfigParams",
    "MatrixMadType",
    "MatrixTraverse",
    "MultiCoreMatmulTiling",
    "PlatformAscendC",
    "PlatformAscendCManager",
    "ScheduleType",
    "TCubeTiling",
    "TPosition",
    "get_ascendc_platform",
]
