"""AscendCL's enumerations."""

from __future__ import annotations

import enum

from .. import dtypes
from ..status import Status


def _enumeration(name: str, prefix: str, **values: int) -> type[enum.IntEnum]:
    return enum.IntEnum(name, {prefix + key: value for key, value in values.items()})  # type: ignore[return-value]


aclDataType = _enumeration(
    "aclDataType",
    "ACL_",
    **{
        "DT_UNDEFINED": -1,
        "FLOAT": 0,
        "FLOAT16": 1,
        "INT8": 2,
        "INT32": 3,
        "UINT8": 4,
        "INT16": 6,
        "UINT16": 7,
    },
    **{"UINT32": 8, "INT64": 9, "UINT64": 10, "DOUBLE": 11, "BOOL": 12, "STRING": 13, "COMPLEX64": 16},
    **{"COMPLEX128": 17, "BF16": 27, "INT4": 29, "UINT1": 30, "COMPLEX32": 33, "HIFLOAT8": 34},
    **{"FLOAT8_E5M2": 35, "FLOAT8_E4M3FN": 36, "FLOAT8_E8M0": 37},
    **{"FLOAT6_E3M2": 38, "FLOAT6_E2M3": 39, "FLOAT4_E2M1": 40, "FLOAT4_E1M2": 41},
)
aclFormat = _enumeration(
    "aclFormat",
    "ACL_FORMAT_",
    **{"UNDEFINED": -1, "NCHW": 0, "NHWC": 1, "ND": 2, "NC1HWC0": 3, "FRACTAL_Z": 4, "NC1HWC0_C04": 12},
    **{"HWCN": 16, "NDHWC": 27, "FRACTAL_NZ": 29, "NCDHW": 30, "NDC1HWC0": 32, "NC": 35, "NCL": 47},
)
aclrtMemcpyKind = _enumeration(
    "aclrtMemcpyKind",
    "ACL_MEMCPY_",
    **{"HOST_TO_HOST": 0, "HOST_TO_DEVICE": 1, "DEVICE_TO_HOST": 2, "DEVICE_TO_DEVICE": 3, "DEFAULT": 4},
    **{"HOST_TO_BUF_TO_DEVICE": 5, "INNER_DEVICE_TO_DEVICE": 6, "INTER_DEVICE_TO_DEVICE": 7},
)
aclrtMemMallocPolicy = _enumeration(
    "aclrtMemMallocPolicy",
    "ACL_MEM_MALLOC_",
    **{"HUGE_FIRST": 0, "HUGE_ONLY": 1, "NORMAL_ONLY": 2, "HUGE_FIRST_P2P": 3, "HUGE_ONLY_P2P": 4},
    **{"NORMAL_ONLY_P2P": 5, "HUGE1G_ONLY": 6, "HUGE1G_ONLY_P2P": 7},
)
aclrtRunMode = _enumeration("aclrtRunMode", "ACL_", DEVICE=0, HOST=1)

_ENUMERATIONS = (aclDataType, aclFormat, aclrtMemcpyKind, aclrtMemMallocPolicy, aclrtRunMode, Status)
VALUES = {name: member for each in _ENUMERATIONS for name, member in each.__members__.items()}

_SPELLINGS = {"float32": "FLOAT", "float64": "DOUBLE", "bfloat16": "BF16"}
DTYPES = {VALUES[f"ACL_{_SPELLINGS.get(each.name, each.name.upper())}"]: each for each in dtypes.ALL}
"""The data types that are implemented."""
PLAIN_FORMATS = {
    VALUES[f"ACL_FORMAT_{name}"] for name in ("ND", "NCHW", "NHWC", "HWCN", "NDHWC", "NCDHW", "NC", "NCL")
}
"""Those that only name a tensor's axes, and leave its layout to its strides."""
