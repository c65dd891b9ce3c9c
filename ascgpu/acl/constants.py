"""AscendCL's enumerations."""

from __future__ import annotations

import enum
from typing import Any, cast

from .. import dtypes
from ..status import Status


def _enumeration(name: str, prefix: str, members: str) -> type[enum.IntEnum]:
    """`members` is names, each with `=value` unless it is one more than the last. `ACL_` names are whole."""
    values, value = {}, -1
    for each in members.split():
        key, _, number = each.partition("=")
        value = int(number, 0) if number else value + 1
        values[key if key.startswith("ACL_") else prefix + key] = value
    made: type[enum.IntEnum] = cast(Any, enum.IntEnum)(name, values, module=__name__)
    VALUES.update(made.__members__)
    return made


VALUES: dict[str, enum.IntEnum] = dict(Status.__members__)

aclDataType = _enumeration(
    "aclDataType",
    "ACL_",
    """DT_UNDEFINED=-1 FLOAT FLOAT16 INT8 INT32 UINT8 INT16=6 UINT16 UINT32 INT64 UINT64 DOUBLE BOOL STRING
    COMPLEX64=16 COMPLEX128 BF16=27 INT4=29 UINT1 COMPLEX32=33 HIFLOAT8 FLOAT8_E5M2 FLOAT8_E4M3FN FLOAT8_E8M0
    FLOAT6_E3M2 FLOAT6_E2M3 FLOAT4_E2M1 FLOAT4_E1M2""",
)
aclFormat = _enumeration(
    "aclFormat",
    "ACL_FORMAT_",
    """UNDEFINED=-1 NCHW NHWC ND NC1HWC0 FRACTAL_Z NC1HWC0_C04=12 HWCN=16 NDHWC=27 FRACTAL_NZ=29 NCDHW
    NDC1HWC0=32 ACL_FRACTAL_Z_3D NC=35 NCL=47 FRACTAL_NZ_C0_16=50 FRACTAL_NZ_C0_32 FRACTAL_NZ_C0_2
    FRACTAL_NZ_C0_4 FRACTAL_NZ_C0_8""",
)
aclrtMemcpyKind = _enumeration(
    "aclrtMemcpyKind",
    "ACL_MEMCPY_",
    """HOST_TO_HOST HOST_TO_DEVICE DEVICE_TO_HOST DEVICE_TO_DEVICE DEFAULT HOST_TO_BUF_TO_DEVICE
    INNER_DEVICE_TO_DEVICE INTER_DEVICE_TO_DEVICE""",
)
aclrtMemMallocPolicy = _enumeration(
    "aclrtMemMallocPolicy",
    "ACL_MEM_",
    """MALLOC_HUGE_FIRST MALLOC_HUGE_ONLY MALLOC_NORMAL_ONLY MALLOC_HUGE_FIRST_P2P MALLOC_HUGE_ONLY_P2P
    MALLOC_NORMAL_ONLY_P2P MALLOC_HUGE1G_ONLY MALLOC_HUGE1G_ONLY_P2P TYPE_LOW_BAND_WIDTH=0x100
    TYPE_HIGH_BAND_WIDTH=0x1000 ACCESS_USER_SPACE_READONLY=0x100000""",
)
aclrtMemAttr = _enumeration(
    "aclrtMemAttr",
    "ACL_",
    """DDR_MEM HBM_MEM DDR_MEM_HUGE DDR_MEM_NORMAL HBM_MEM_HUGE HBM_MEM_NORMAL DDR_MEM_P2P_HUGE
    DDR_MEM_P2P_NORMAL HBM_MEM_P2P_HUGE HBM_MEM_P2P_NORMAL HBM_MEM_HUGE1G HBM_MEM_P2P_HUGE1G MEM_NORMAL
    MEM_HUGE MEM_HUGE1G MEM_P2P_NORMAL MEM_P2P_HUGE MEM_P2P_HUGE1G""",
)
aclrtRunMode = _enumeration("aclrtRunMode", "ACL_", "DEVICE HOST")
aclMemType = _enumeration("aclMemType", "ACL_MEMTYPE_", "DEVICE HOST HOST_COMPILE_INDEPENDENT")
aclrtEventFlag = _enumeration(
    "aclrtEventFlag",
    "ACL_EVENT_",
    "SYNC=0x1 CAPTURE_STREAM_PROGRESS=0x2 TIME_LINE=0x8 DEVICE_USE_ONLY=0x10 EXTERNAL=0x20 IPC=0x40",
)
aclrtStreamFlag = _enumeration(
    "aclrtStreamFlag",
    "ACL_STREAM_",
    "FAST_LAUNCH=0x1 FAST_SYNC=0x2 PERSISTENT=0x4 HUGE=0x8 CPU_SCHEDULE=0x10 DEVICE_USE_ONLY=0x20",
)
aclrtEventRecordedStatus = _enumeration(
    "aclrtEventRecordedStatus", "ACL_EVENT_RECORDED_STATUS_", "NOT_READY COMPLETE"
)
aclrtEventStatus = _enumeration("aclrtEventStatus", "ACL_EVENT_STATUS_", "COMPLETE NOT_READY")
aclrtEventWaitStatus = _enumeration("aclrtEventWaitStatus", "ACL_EVENT_WAIT_STATUS_", "COMPLETE NOT_READY")
aclrtStreamStatus = _enumeration("aclrtStreamStatus", "ACL_STREAM_STATUS_", "COMPLETE NOT_READY")
aclrtCallbackBlockType = _enumeration("aclrtCallbackBlockType", "ACL_CALLBACK_", "NO_BLOCK BLOCK")
aclrtFailureMode = _enumeration("aclrtFailureMode", "ACL_", "CONTINUE_ON_FAILURE STOP_ON_FAILURE")
aclrtLastErrLevel = _enumeration("aclrtLastErrLevel", "ACL_RT_", "THREAD_LEVEL")
aclopEngineType = _enumeration("aclopEngineType", "ACL_ENGINE_", "SYS AICORE VECTOR")
aclopCompileType = _enumeration("aclopCompileType", "ACL_COMPILE_", "SYS UNREGISTERED")
_enumeration("Limits", "ACL_", "UNKNOWN_RANK=0xFFFFFFFFFFFFFFFE COMPILE_FLAG_BIN_SELECTOR=1")

_SPELLINGS = {"float32": "FLOAT", "float64": "DOUBLE", "bfloat16": "BF16"}
DTYPES = {VALUES[f"ACL_{_SPELLINGS.get(each.name, each.name.upper())}"]: each for each in dtypes.ALL}
"""The data types that are implemented."""
DTYPE_CODES = {dtype: code for code, dtype in DTYPES.items()}
PLAIN_FORMATS = {
    VALUES[f"ACL_FORMAT_{name}"] for name in ("ND", "NCHW", "NHWC", "HWCN", "NDHWC", "NCDHW", "NC", "NCL")
}
"""Those that only name a tensor's axes, and leave its layout to its strides."""
