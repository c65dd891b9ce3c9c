# Made from the operator table by `python -m tools.from_table`.
from collections.abc import Callable
from typing import Any

from .descriptors import aclIntArray, aclScalar, aclTensor, aclTensorList
from .executors import aclOpExecutor

ACL_SUCCESS: int
ACL_ERROR_NONE: int
ACLNN_SUCCESS: int
ACL_ERROR_INVALID_PARAM: int
ACL_ERROR_UNINITIALIZE: int
ACL_ERROR_REPEAT_INITIALIZE: int
ACL_ERROR_INVALID_FILE: int
ACL_ERROR_INVALID_FILE_SIZE: int
ACL_ERROR_PARSE_FILE: int
ACL_ERROR_FILE_MISSING_ATTR: int
ACL_ERROR_FILE_ATTR_INVALID: int
ACL_ERROR_DESERIALIZE_MODEL: int
ACL_ERROR_PARSE_MODEL: int
ACL_ERROR_READ_MODEL_FAILURE: int
ACL_ERROR_MODEL_SIZE_INVALID: int
ACL_ERROR_OP_TYPE_NOT_MATCH: int
ACL_ERROR_OP_INPUT_NOT_MATCH: int
ACL_ERROR_OP_OUTPUT_NOT_MATCH: int
ACL_ERROR_OP_ATTR_NOT_MATCH: int
ACL_ERROR_OP_NOT_FOUND: int
ACL_ERROR_OP_LOAD_FAILED: int
ACL_ERROR_UNSUPPORTED_DATA_TYPE: int
ACL_ERROR_FORMAT_NOT_MATCH: int
ACL_ERROR_BIN_SELECTOR_NOT_REGISTERED: int
ACL_ERROR_KERNEL_NOT_FOUND: int
ACL_ERROR_BIN_SELECTOR_ALREADY_REGISTERED: int
ACL_ERROR_KERNEL_ALREADY_REGISTERED: int
ACL_ERROR_REPEAT_SUBSCRIBE: int
ACL_ERROR_STREAM_NOT_SUBSCRIBE: int
ACL_ERROR_THREAD_NOT_SUBSCRIBE: int
ACL_ERROR_WAIT_CALLBACK_TIMEOUT: int
ACL_ERROR_REPEAT_FINALIZE: int
ACL_ERROR_RT_PARAM_INVALID: int
ACL_ERROR_RT_INVALID_DEVICEID: int
ACL_ERROR_RT_CONTEXT_NULL: int
ACL_ERROR_RT_STREAM_CONTEXT: int
ACL_ERROR_RT_EVENT_TIMESTAMP_INVALID: int
ACL_ERROR_RT_EVENT_TIMESTAMP_REVERSAL: int
ACL_ERROR_RT_ADDR_UNALIGNED: int
ACL_ERROR_RT_STREAM_SUBSCRIBE: int
ACL_ERROR_RT_THREAD_SUBSCRIBE: int
ACL_ERROR_RT_STREAM_NO_CB_REG: int
ACL_ERROR_RT_INVALID_MEMORY_TYPE: int
ACL_ERROR_RT_INVALID_HANDLE: int
ACL_ERROR_RT_WAIT_TIMEOUT: int
ACL_ERROR_INVALID_MAX_OPQUEUE_NUM_CONFIG: int
ACL_ERROR_OP_UNSUPPORTED_DYNAMIC: int
ACLNN_ERR_PARAM_NULLPTR: int
ACLNN_ERR_PARAM_INVALID: int
ACL_ERROR_BAD_ALLOC: int
ACL_ERROR_API_NOT_SUPPORT: int
ACL_ERROR_INVALID_DEVICE: int
ACL_ERROR_MEMORY_ADDRESS_UNALIGNED: int
ACL_ERROR_RESOURCE_NOT_MATCH: int
ACL_ERROR_INVALID_RESOURCE_HANDLE: int
ACL_ERROR_FEATURE_UNSUPPORTED: int
ACL_ERROR_RT_FEATURE_NOT_SUPPORT: int
ACL_ERROR_RT_MEMORY_ALLOCATION: int
ACL_ERROR_RT_MEMORY_FREE: int
ACL_ERROR_RT_NO_DEVICE: int
ACL_ERROR_RT_NO_EVENT_RESOURCE: int
ACL_ERROR_RT_NO_STREAM_RESOURCE: int
ACL_ERROR_RT_DEVICE_OOM: int
ACL_ERROR_STORAGE_OVER_LIMIT: int
ACLNN_ERR_RUNTIME_ERROR: int
ACL_ERROR_INTERNAL_ERROR: int
ACL_ERROR_FAILURE: int
ACL_ERROR_GE_FAILURE: int
ACL_ERROR_RT_FAILURE: int
ACL_ERROR_DRV_FAILURE: int
ACL_ERROR_RT_INTERNAL_ERROR: int
ACL_ERROR_RT_STREAM_NOT_COMPLETE: int
ACL_ERROR_RT_EVENT_NOT_COMPLETE: int
ACL_ERROR_RT_REPORT_TIMEOUT: int
ACL_ERROR_RT_AICORE_EXCEPTION: int
ACL_ERROR_RT_AICPU_EXCEPTION: int
ACL_ERROR_RT_VECTOR_CORE_EXCEPTION: int
ACL_ERROR_RT_STREAM_SYNC_TIMEOUT: int
ACL_ERROR_RT_EVENT_SYNC_TIMEOUT: int
ACLNN_ERR_INNER: int
ACLNN_ERR_INNER_INFERSHAPE_ERROR: int
ACLNN_ERR_INNER_TILING_ERROR: int
ACLNN_ERR_INNER_FIND_KERNEL_ERROR: int
ACLNN_ERR_INNER_CREATE_EXECUTOR: int
ACLNN_ERR_INNER_NOT_TRANS_EXECUTOR: int
ACLNN_ERR_INNER_NULLPTR: int
ACL_DT_UNDEFINED: int
ACL_FLOAT: int
ACL_FLOAT16: int
ACL_INT8: int
ACL_INT32: int
ACL_UINT8: int
ACL_INT16: int
ACL_UINT16: int
ACL_UINT32: int
ACL_INT64: int
ACL_UINT64: int
ACL_DOUBLE: int
ACL_BOOL: int
ACL_STRING: int
ACL_COMPLEX64: int
ACL_COMPLEX128: int
ACL_BF16: int
ACL_INT4: int
ACL_UINT1: int
ACL_COMPLEX32: int
ACL_HIFLOAT8: int
ACL_FLOAT8_E5M2: int
ACL_FLOAT8_E4M3FN: int
ACL_FLOAT8_E8M0: int
ACL_FLOAT6_E3M2: int
ACL_FLOAT6_E2M3: int
ACL_FLOAT4_E2M1: int
ACL_FLOAT4_E1M2: int
ACL_FORMAT_UNDEFINED: int
ACL_FORMAT_NCHW: int
ACL_FORMAT_NHWC: int
ACL_FORMAT_ND: int
ACL_FORMAT_NC1HWC0: int
ACL_FORMAT_FRACTAL_Z: int
ACL_FORMAT_NC1HWC0_C04: int
ACL_FORMAT_HWCN: int
ACL_FORMAT_NDHWC: int
ACL_FORMAT_FRACTAL_NZ: int
ACL_FORMAT_NCDHW: int
ACL_FORMAT_NDC1HWC0: int
ACL_FRACTAL_Z_3D: int
ACL_FORMAT_NC: int
ACL_FORMAT_NCL: int
ACL_FORMAT_FRACTAL_NZ_C0_16: int
ACL_FORMAT_FRACTAL_NZ_C0_32: int
ACL_FORMAT_FRACTAL_NZ_C0_2: int
ACL_FORMAT_FRACTAL_NZ_C0_4: int
ACL_FORMAT_FRACTAL_NZ_C0_8: int
ACL_MEMCPY_HOST_TO_HOST: int
ACL_MEMCPY_HOST_TO_DEVICE: int
ACL_MEMCPY_DEVICE_TO_HOST: int
ACL_MEMCPY_DEVICE_TO_DEVICE: int
ACL_MEMCPY_DEFAULT: int
ACL_MEMCPY_HOST_TO_BUF_TO_DEVICE: int
ACL_MEMCPY_INNER_DEVICE_TO_DEVICE: int
ACL_MEMCPY_INTER_DEVICE_TO_DEVICE: int
ACL_MEM_MALLOC_HUGE_FIRST: int
ACL_MEM_MALLOC_HUGE_ONLY: int
ACL_MEM_MALLOC_NORMAL_ONLY: int
ACL_MEM_MALLOC_HUGE_FIRST_P2P: int
ACL_MEM_MALLOC_HUGE_ONLY_P2P: int
ACL_MEM_MALLOC_NORMAL_ONLY_P2P: int
ACL_MEM_MALLOC_HUGE1G_ONLY: int
ACL_MEM_MALLOC_HUGE1G_ONLY_P2P: int
ACL_MEM_TYPE_LOW_BAND_WIDTH: int
ACL_MEM_TYPE_HIGH_BAND_WIDTH: int
ACL_MEM_ACCESS_USER_SPACE_READONLY: int
ACL_DDR_MEM: int
ACL_HBM_MEM: int
ACL_DDR_MEM_HUGE: int
ACL_DDR_MEM_NORMAL: int
ACL_HBM_MEM_HUGE: int
ACL_HBM_MEM_NORMAL: int
ACL_DDR_MEM_P2P_HUGE: int
ACL_DDR_MEM_P2P_NORMAL: int
ACL_HBM_MEM_P2P_HUGE: int
ACL_HBM_MEM_P2P_NORMAL: int
ACL_HBM_MEM_HUGE1G: int
ACL_HBM_MEM_P2P_HUGE1G: int
ACL_MEM_NORMAL: int
ACL_MEM_HUGE: int
ACL_MEM_HUGE1G: int
ACL_MEM_P2P_NORMAL: int
ACL_MEM_P2P_HUGE: int
ACL_MEM_P2P_HUGE1G: int
ACL_DEVICE: int
ACL_HOST: int
ACL_MEMTYPE_DEVICE: int
ACL_MEMTYPE_HOST: int
ACL_MEMTYPE_HOST_COMPILE_INDEPENDENT: int
ACL_EVENT_SYNC: int
ACL_EVENT_CAPTURE_STREAM_PROGRESS: int
ACL_EVENT_TIME_LINE: int
ACL_EVENT_DEVICE_USE_ONLY: int
ACL_EVENT_EXTERNAL: int
ACL_EVENT_IPC: int
ACL_STREAM_FAST_LAUNCH: int
ACL_STREAM_FAST_SYNC: int
ACL_STREAM_PERSISTENT: int
ACL_STREAM_HUGE: int
ACL_STREAM_CPU_SCHEDULE: int
ACL_STREAM_DEVICE_USE_ONLY: int
ACL_EVENT_RECORDED_STATUS_NOT_READY: int
ACL_EVENT_RECORDED_STATUS_COMPLETE: int
ACL_EVENT_STATUS_COMPLETE: int
ACL_EVENT_STATUS_NOT_READY: int
ACL_EVENT_WAIT_STATUS_COMPLETE: int
ACL_EVENT_WAIT_STATUS_NOT_READY: int
ACL_STREAM_STATUS_COMPLETE: int
ACL_STREAM_STATUS_NOT_READY: int
ACL_CALLBACK_NO_BLOCK: int
ACL_CALLBACK_BLOCK: int
ACL_CONTINUE_ON_FAILURE: int
ACL_STOP_ON_FAILURE: int
ACL_RT_THREAD_LEVEL: int
ACL_ENGINE_SYS: int
ACL_ENGINE_AICORE: int
ACL_ENGINE_VECTOR: int
ACL_COMPILE_SYS: int
ACL_COMPILE_UNREGISTERED: int
ACL_UNKNOWN_RANK: int
ACL_COMPILE_FLAG_BIN_SELECTOR: int
aclSetAclOpExecutorRepeatable: Callable[..., None]
aclDestroyAclOpExecutor: Callable[..., None]
aclSetInputTensorAddr: Callable[..., None]
aclSetDynamicInputTensorAddr: Callable[..., None]
aclSetOutputTensorAddr: Callable[..., None]
aclSetDynamicOutputTensorAddr: Callable[..., None]
aclSetTensorAddr: Callable[..., None]
aclSetDynamicTensorAddr: Callable[..., None]
def aclnnEluBackwardGetWorkspaceSize(gradOutput: aclTensor, alpha: aclScalar, scale: aclScalar, inputScale: aclScalar, isResult: bool, selfOrResult: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The gradient of `elu`, from its input or, unless `alpha` is negative, its result."""
def aclnnEluBackward(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnFastGeluBackwardGetWorkspaceSize(gradOutput: aclTensor, self: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The gradient of `fast_gelu`."""
def aclnnFastGeluBackward(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnGeluBackwardGetWorkspaceSize(gradOutput: aclTensor, self: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The gradient of the exact GELU."""
def aclnnGeluBackward(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnGeluBackwardV2GetWorkspaceSize(gradOutput: aclTensor, self: aclTensor, approximate: str, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The gradient of `gelu_v2`. `approximate` is "none" or "tanh"."""
def aclnnGeluBackwardV2(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnHardshrinkBackwardGetWorkspaceSize(gradOutput: aclTensor, self: aclTensor, lambd: aclScalar, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""0 where `abs(self) <= lambd`, and `grad_output` elsewhere. A negative `lambd` counts as 0."""
def aclnnHardshrinkBackward(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnHardsigmoidBackwardGetWorkspaceSize(gradOutput: aclTensor, self: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`grad_output / 6` where `abs(self) < 3`, and 0 elsewhere."""
def aclnnHardsigmoidBackward(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnHardswishBackwardGetWorkspaceSize(gradOutput: aclTensor, self: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The gradient of `hardswish`, with the curve's slopes at -3 and 3."""
def aclnnHardswishBackward(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnHardswishBackwardV2GetWorkspaceSize(gradOutput: aclTensor, self: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The gradient of `hardswish`, with slopes of 0 at -3 and 1 at 3."""
def aclnnHardswishBackwardV2(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnHardtanhBackwardGetWorkspaceSize(gradOutput: aclTensor, self: aclTensor, min: aclScalar, max: aclScalar, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""0 where `self < min` or `self > max`, and `grad_output` elsewhere."""
def aclnnHardtanhBackward(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnLeakyReluBackwardGetWorkspaceSize(gradOutput: aclTensor, self: aclTensor, negativeSlope: aclScalar, selfIsResult: bool, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The gradient of `leaky_relu`, from its input or, unless the slope is negative, its result."""
def aclnnLeakyReluBackward(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnLogSigmoidBackwardGetWorkspaceSize(gradOutput: aclTensor, self: aclTensor, buffer: aclTensor | None, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`grad_output / (1 + exp(self))`. The values of `buffer` are not needed."""
def aclnnLogSigmoidBackward(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnLogitGradGetWorkspaceSize(x: aclTensor, dy: aclTensor, eps: float, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`dy / (x * (1 - x))` for `x` from `eps` to `1 - eps`, and 0 beyond."""
def aclnnLogitGrad(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnMishBackwardGetWorkspaceSize(gradOutput: aclTensor, self: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The gradient of `mish`."""
def aclnnMishBackward(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnPreluBackwardGetWorkspaceSize(gradOutput: aclTensor, self: aclTensor, weight: aclTensor, gradInput: aclTensor, gradWeight: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The gradients of `prelu` by its input and by its weight."""
def aclnnPreluBackward(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnSeluBackwardGetWorkspaceSize(gradOutput: aclTensor, result: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The gradient of `selu`, from its result. At 0 it has the slope of the positive side."""
def aclnnSeluBackward(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnSigmoidBackwardGetWorkspaceSize(gradOutput: aclTensor, output: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`grad_output * output * (1 - output)`, with nothing conjugated."""
def aclnnSigmoidBackward(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnSiluBackwardGetWorkspaceSize(gradOutput: aclTensor, self: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The gradient of `silu`."""
def aclnnSiluBackward(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnSoftplusBackwardGetWorkspaceSize(gradOutput: aclTensor, self: aclTensor, beta: aclScalar, threshold: aclScalar, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The gradient of `softplus`."""
def aclnnSoftplusBackward(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnSoftshrinkBackwardGetWorkspaceSize(gradOutput: aclTensor, self: aclTensor, lambd: aclScalar, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""0 where `abs(self) <= lambd`, and `grad_output` elsewhere."""
def aclnnSoftshrinkBackward(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnSwishBackwardGetWorkspaceSize(gradOutput: aclTensor, self: aclTensor, beta: aclScalar | None, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The gradient of `swish`."""
def aclnnSwishBackward(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnTanhBackwardGetWorkspaceSize(gradOutput: aclTensor, output: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`grad_output * (1 - output**2)`."""
def aclnnTanhBackward(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnThresholdBackwardGetWorkspaceSize(gradOutput: aclTensor, self: aclTensor, threshold: aclScalar, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The gradient of `threshold` and `relu`: 0 where `self <= threshold`, and `grad_output` elsewhere."""
def aclnnThresholdBackward(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnAddReluGetWorkspaceSize(self: aclTensor, other: aclTensor, alpha: aclScalar, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`max(self + alpha * other, 0)`."""
def aclnnAddRelu(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnCeluGetWorkspaceSize(self: aclTensor, alpha: aclScalar, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self` where it is positive, else `alpha * (exp(self / alpha) - 1)`."""
def aclnnCelu(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnEluGetWorkspaceSize(self: aclTensor, alpha: aclScalar, scale: aclScalar, inputScale: aclScalar, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`scale * self` where `self` is positive, else `scale * alpha * (exp(input_scale * self) - 1)`."""
def aclnnElu(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnFastGeluGetWorkspaceSize(self: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self * sigmoid(1.702 * self)`."""
def aclnnFastGelu(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnGeluGetWorkspaceSize(self: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""GELU's tanh form: `self / 2 * (1 + tanh(sqrt(2 / pi) * (self + 0.044715 * self**3)))`."""
def aclnnGelu(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnGeluV2GetWorkspaceSize(x: aclTensor, approximate: int, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`x / 2 * (1 + erf(x / sqrt(2)))`, or with `approximate` 1 the tanh form."""
def aclnnGeluV2(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnHardshrinkGetWorkspaceSize(self: aclTensor, lambd: aclScalar, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""0 where `abs(self) <= lambd`, and `self` elsewhere."""
def aclnnHardshrink(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnHardsigmoidGetWorkspaceSize(self: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`clip(self / 6 + 1 / 2, 0, 1)`. Integer results are truncated."""
def aclnnHardsigmoid(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnHardswishGetWorkspaceSize(self: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self * hardsigmoid(self)`."""
def aclnnHardswish(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnHardtanhGetWorkspaceSize(self: aclTensor, clipValueMin: aclScalar, clipValueMax: aclScalar, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`clip(self, clip_value_min, clip_value_max)`."""
def aclnnHardtanh(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnHeavisideGetWorkspaceSize(input: aclTensor, values: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""1 where `input` is positive, `values` where it is 0, and 0 elsewhere."""
def aclnnHeaviside(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceAddReluGetWorkspaceSize(self: aclTensor, other: aclTensor, alpha: aclScalar) -> tuple[int, aclOpExecutor]:
    r"""`max(self + alpha * other, 0)`."""
def aclnnInplaceAddRelu(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceCeluGetWorkspaceSize(self: aclTensor, alpha: aclScalar) -> tuple[int, aclOpExecutor]:
    r"""`self` where it is positive, else `alpha * (exp(self / alpha) - 1)`."""
def aclnnInplaceCelu(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceEluGetWorkspaceSize(self: aclTensor, alpha: aclScalar, scale: aclScalar, inputScale: aclScalar) -> tuple[int, aclOpExecutor]:
    r"""`scale * self` where `self` is positive, else `scale * alpha * (exp(input_scale * self) - 1)`."""
def aclnnInplaceElu(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceHardsigmoidGetWorkspaceSize(self: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`clip(self / 6 + 1 / 2, 0, 1)`. Integer results are truncated."""
def aclnnInplaceHardsigmoid(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceHardswishGetWorkspaceSize(self: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self * hardsigmoid(self)`."""
def aclnnInplaceHardswish(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceHardtanhGetWorkspaceSize(self: aclTensor, clipValueMin: aclScalar, clipValueMax: aclScalar) -> tuple[int, aclOpExecutor]:
    r"""`clip(self, clip_value_min, clip_value_max)`."""
def aclnnInplaceHardtanh(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceLeakyReluGetWorkspaceSize(self: aclTensor, negativeSlope: aclScalar) -> tuple[int, aclOpExecutor]:
    r"""`max(self, 0) + negative_slope * min(self, 0)`."""
def aclnnInplaceLeakyRelu(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceMishGetWorkspaceSize(self: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self * tanh(softplus(self))`."""
def aclnnInplaceMish(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceReluGetWorkspaceSize(self: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`max(self, 0)`."""
def aclnnInplaceRelu(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceSeluGetWorkspaceSize(self: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`elu` with the self-normalising `alpha` 1.6733 and `scale` 1.0507. Integer results are truncated."""
def aclnnInplaceSelu(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceSigmoidGetWorkspaceSize(self: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`1 / (1 + exp(-self))`."""
def aclnnInplaceSigmoid(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceTanhGetWorkspaceSize(self: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The hyperbolic tangent."""
def aclnnInplaceTanh(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceThresholdGetWorkspaceSize(self: aclTensor, threshold: aclScalar, value: aclScalar) -> tuple[int, aclOpExecutor]:
    r"""`value` where `self <= threshold`, and `self` elsewhere."""
def aclnnInplaceThreshold(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnLeakyReluGetWorkspaceSize(self: aclTensor, negativeSlope: aclScalar, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`max(self, 0) + negative_slope * min(self, 0)`."""
def aclnnLeakyRelu(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnLogSigmoidGetWorkspaceSize(self: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`log(sigmoid(self))`."""
def aclnnLogSigmoid(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnLogSigmoidForwardGetWorkspaceSize(self: aclTensor, out: aclTensor, buffer: aclTensor | None) -> tuple[int, aclOpExecutor]:
    r"""`log(sigmoid(self))`. `buffer` is not written, as the gradient has no need of it."""
def aclnnLogSigmoidForward(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnMishGetWorkspaceSize(self: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self * tanh(softplus(self))`."""
def aclnnMish(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnPreluGetWorkspaceSize(self: aclTensor, weight: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`max(self, 0) + weight * min(self, 0)`, with one weight, or one for each index of dimension 1."""
def aclnnPrelu(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnReluGetWorkspaceSize(self: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`max(self, 0)`."""
def aclnnRelu(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnSeluGetWorkspaceSize(self: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`elu` with the self-normalising `alpha` 1.6733 and `scale` 1.0507. Integer results are truncated."""
def aclnnSelu(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnShrinkGetWorkspaceSize(self: aclTensor, lambd: aclScalar, bias: aclScalar, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""0 where `abs(self) <= lambd`, and `self - sign(self) * bias` elsewhere."""
def aclnnShrink(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnSigmoidGetWorkspaceSize(self: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`1 / (1 + exp(-self))`."""
def aclnnSigmoid(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnSiluGetWorkspaceSize(self: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self * sigmoid(self)`."""
def aclnnSilu(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnSoftplusGetWorkspaceSize(self: aclTensor, beta: aclScalar, threshold: aclScalar, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`log(1 + exp(beta * self)) / beta`, or `self` where `beta * self > threshold`."""
def aclnnSoftplus(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnSoftshrinkGetWorkspaceSize(self: aclTensor, lambd: aclScalar, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self` moved toward 0 by `lambd`, and no further than 0."""
def aclnnSoftshrink(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnSquaredReluGetWorkspaceSize(input: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`max(input, 0) ** 2`."""
def aclnnSquaredRelu(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnSwishGetWorkspaceSize(self: aclTensor, beta: aclScalar | None, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self * sigmoid(beta * self)`. `beta` is 1 unless it is given."""
def aclnnSwish(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnTanhGetWorkspaceSize(self: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The hyperbolic tangent."""
def aclnnTanh(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnThresholdGetWorkspaceSize(self: aclTensor, threshold: aclScalar, value: aclScalar, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`value` where `self <= threshold`, and `self` elsewhere."""
def aclnnThreshold(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnAbsGetWorkspaceSize(self: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`|self|`, which is real for a complex number. The lowest integer stays as it is."""
def aclnnAbs(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnAddGetWorkspaceSize(self: aclTensor, other: aclTensor, alpha: aclScalar, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self + alpha * other`."""
def aclnnAdd(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnAddV3GetWorkspaceSize(self: aclScalar, other: aclTensor, alpha: aclScalar, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self + alpha * other`, for a number `self`."""
def aclnnAddV3(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnAddcdivGetWorkspaceSize(self: aclTensor, tensor1: aclTensor, tensor2: aclTensor, value: aclScalar, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self + value * tensor1 / tensor2`."""
def aclnnAddcdiv(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnAddcmulGetWorkspaceSize(self: aclTensor, tensor1: aclTensor, tensor2: aclTensor, value: aclScalar, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self + value * tensor1 * tensor2`."""
def aclnnAddcmul(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnAddsGetWorkspaceSize(self: aclTensor, other: aclScalar, alpha: aclScalar, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self + alpha * other`, for a number `other`."""
def aclnnAdds(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceAddGetWorkspaceSize(self: aclTensor, other: aclTensor, alpha: aclScalar) -> tuple[int, aclOpExecutor]:
    r"""`self + alpha * other`."""
def aclnnInplaceAdd(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceAddV3GetWorkspaceSize(self: aclScalar, other: aclTensor, alpha: aclScalar) -> tuple[int, aclOpExecutor]:
    r"""`self + alpha * other`, for a number `self`."""
def aclnnInplaceAddV3(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceAddcdivGetWorkspaceSize(self: aclTensor, tensor1: aclTensor, tensor2: aclTensor, value: aclScalar) -> tuple[int, aclOpExecutor]:
    r"""`self + value * tensor1 / tensor2`."""
def aclnnInplaceAddcdiv(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceAddcmulGetWorkspaceSize(self: aclTensor, tensor1: aclTensor, tensor2: aclTensor, value: aclScalar) -> tuple[int, aclOpExecutor]:
    r"""`self + value * tensor1 * tensor2`."""
def aclnnInplaceAddcmul(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceAddsGetWorkspaceSize(self: aclTensor, other: aclScalar, alpha: aclScalar) -> tuple[int, aclOpExecutor]:
    r"""`self + alpha * other`, for a number `other`."""
def aclnnInplaceAdds(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceLerpGetWorkspaceSize(self: aclTensor, end: aclTensor, weight: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self + weight * (end - self)`, which is exactly `end` at a weight of 1."""
def aclnnInplaceLerp(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceLerpsGetWorkspaceSize(self: aclTensor, end: aclTensor, weight: aclScalar) -> tuple[int, aclOpExecutor]:
    r"""`self + weight * (end - self)`, for a number `weight`."""
def aclnnInplaceLerps(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceMulGetWorkspaceSize(self: aclTensor, other: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self * other`."""
def aclnnInplaceMul(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceMulsGetWorkspaceSize(self: aclTensor, other: aclScalar) -> tuple[int, aclOpExecutor]:
    r"""`self * other`, for a number `other`."""
def aclnnInplaceMuls(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceNegGetWorkspaceSize(self: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`-self`."""
def aclnnInplaceNeg(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceSubGetWorkspaceSize(self: aclTensor, other: aclTensor, alpha: aclScalar) -> tuple[int, aclOpExecutor]:
    r"""`self - alpha * other`."""
def aclnnInplaceSub(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceSubsGetWorkspaceSize(self: aclTensor, other: aclScalar, alpha: aclScalar) -> tuple[int, aclOpExecutor]:
    r"""`self - alpha * other`, for a number `other`."""
def aclnnInplaceSubs(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnLerpGetWorkspaceSize(self: aclTensor, end: aclTensor, weight: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self + weight * (end - self)`, which is exactly `end` at a weight of 1."""
def aclnnLerp(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnLerpsGetWorkspaceSize(self: aclTensor, end: aclTensor, weight: aclScalar, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self + weight * (end - self)`, for a number `weight`."""
def aclnnLerps(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnMaskedScaleGetWorkspaceSize(self: aclTensor, mask: aclTensor, scale: float, y: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self * mask * scale`, as in the gradient of dropout."""
def aclnnMaskedScale(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnMulGetWorkspaceSize(self: aclTensor, other: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self * other`."""
def aclnnMul(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnMulsGetWorkspaceSize(self: aclTensor, other: aclScalar, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self * other`, for a number `other`."""
def aclnnMuls(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnNegGetWorkspaceSize(self: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`-self`."""
def aclnnNeg(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnRsubGetWorkspaceSize(self: aclTensor, other: aclTensor, alpha: aclScalar, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`other - alpha * self`."""
def aclnnRsub(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnRsubsGetWorkspaceSize(self: aclTensor, other: aclScalar, alpha: aclScalar, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`other - alpha * self`, for a number `other`."""
def aclnnRsubs(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnScaleGetWorkspaceSize(x: aclTensor, scale: aclTensor, bias: aclTensor | None, axis: int, numAxes: int, scaleFromBlob: bool, y: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`x * scale + bias`, where those two lie along the dimensions of `x` that start at `axis`."""
def aclnnScale(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnSignGetWorkspaceSize(self: aclTensor, result: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""1, 0 or -1 by the sign of `self`, and 0 for NaN; `self / |self|` for a complex number other than 0."""
def aclnnSign(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnSubGetWorkspaceSize(self: aclTensor, other: aclTensor, alpha: aclScalar, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self - alpha * other`."""
def aclnnSub(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnSubsGetWorkspaceSize(self: aclTensor, other: aclScalar, alpha: aclScalar, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self - alpha * other`, for a number `other`."""
def aclnnSubs(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnFlashAttentionScoreGetWorkspaceSize(query: aclTensor, key: aclTensor, value: aclTensor, realShift: aclTensor | None, dropMask: aclTensor | None, paddingMask: aclTensor | None, attenMask: aclTensor | None, prefix: aclIntArray | None, scaleValue: float, keepProb: float, preTokens: int, nextTokens: int, headNum: int, inputLayout: str, innerPrecise: int, sparseMode: int, softmaxMax: aclTensor | None, softmaxSum: aclTensor | None, softmax: aclTensor | None, attention: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`softmax(scale_value * (query @ key.mT + real_shift)) @ value`, after each row's softmax statistics."""
def aclnnFlashAttentionScore(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnFusedInferAttentionScoreV3GetWorkspaceSize(query: aclTensor, key: aclTensorList, value: aclTensorList, pseShift: aclTensor | None, attenMask: aclTensor | None, actualSeqLengths: aclIntArray | None, actualSeqLengthsKv: aclIntArray | None, deqScale1: aclTensor | None, quantScale1: aclTensor | None, deqScale2: aclTensor | None, quantScale2: aclTensor | None, quantOffset2: aclTensor | None, antiquantScale: aclTensor | None, antiquantOffset: aclTensor | None, blockTable: aclTensor | None, queryPaddingSize: aclTensor | None, kvPaddingSize: aclTensor | None, keyAntiquantScale: aclTensor | None, keyAntiquantOffset: aclTensor | None, valueAntiquantScale: aclTensor | None, valueAntiquantOffset: aclTensor | None, keySharedPrefix: aclTensor | None, valueSharedPrefix: aclTensor | None, actualSharedPrefixLen: aclIntArray | None, queryRope: aclTensor | None, keyRope: aclTensor | None, keyRopeAntiquantScale: aclTensor | None, numHeads: int, scaleValue: float, preTokens: int, nextTokens: int, inputLayout: str, numKeyValueHeads: int, sparseMode: int, innerPrecise: int, blockSize: int, antiquantMode: int, softmaxLseFlag: bool, keyAntiquantMode: int, valueAntiquantMode: int, attention: aclTensor, softmaxLse: aclTensor | None) -> tuple[int, aclOpExecutor]:
    r"""Attention for prompts or for single tokens, and if asked each row's `log(sum(exp(scores)))`."""
def aclnnFusedInferAttentionScoreV3(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnIncreFlashAttentionV4GetWorkspaceSize(query: aclTensor, key: aclTensorList, value: aclTensorList, pseShift: aclTensor | None, attenMask: aclTensor | None, actualSeqLengths: aclIntArray | None, dequantScale1: aclTensor | None, quantScale1: aclTensor | None, dequantScale2: aclTensor | None, quantScale2: aclTensor | None, quantOffset2: aclTensor | None, antiquantScale: aclTensor | None, antiquantOffset: aclTensor | None, blocktable: aclTensor | None, kvPaddingSize: aclTensor | None, numHeads: int, scaleValue: float, inputLayout: str, numKeyValueHeads: int, blockSize: int, innerPrecise: int, attention: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""Attention of one new token in each sequence to a cache of keys and values, which may be paged."""
def aclnnIncreFlashAttentionV4(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnPromptFlashAttentionV3GetWorkspaceSize(query: aclTensor, key: aclTensor, value: aclTensor, pseShift: aclTensor | None, attenMask: aclTensor | None, actualSeqLengths: aclIntArray | None, actualSeqLengthsKv: aclIntArray | None, deqScale1: aclTensor | None, quantScale1: aclTensor | None, deqScale2: aclTensor | None, quantScale2: aclTensor | None, quantOffset2: aclTensor | None, numHeads: int, scaleValue: float, preTokens: int, nextTokens: int, inputLayout: str, numKeyValueHeads: int, sparseMode: int, innerPrecise: int, attention: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`softmax(scale_value * query @ key.mT + pse_shift) @ value`, for whole prompts."""
def aclnnPromptFlashAttentionV3(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnBitwiseAndScalarGetWorkspaceSize(self: aclTensor, other: aclScalar, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self & other`, for a number `other`, of which the low bits count."""
def aclnnBitwiseAndScalar(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnBitwiseAndTensorGetWorkspaceSize(self: aclTensor, other: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self & other`."""
def aclnnBitwiseAndTensor(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnBitwiseAndTensorOutGetWorkspaceSize(self: aclTensor, other: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self & other`."""
def aclnnBitwiseAndTensorOut(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnBitwiseNotGetWorkspaceSize(self: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`~self`."""
def aclnnBitwiseNot(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnBitwiseOrScalarGetWorkspaceSize(self: aclTensor, other: aclScalar, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self | other`, for a number `other`, of which the low bits count."""
def aclnnBitwiseOrScalar(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnBitwiseOrTensorGetWorkspaceSize(self: aclTensor, other: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self | other`."""
def aclnnBitwiseOrTensor(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnBitwiseXorScalarGetWorkspaceSize(self: aclTensor, other: aclScalar, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self ^ other`, for a number `other`, of which the low bits count."""
def aclnnBitwiseXorScalar(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnBitwiseXorTensorGetWorkspaceSize(self: aclTensor, other: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self ^ other`."""
def aclnnBitwiseXorTensor(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceBitwiseAndScalarGetWorkspaceSize(self: aclTensor, other: aclScalar) -> tuple[int, aclOpExecutor]:
    r"""`self & other`, for a number `other`, of which the low bits count."""
def aclnnInplaceBitwiseAndScalar(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceBitwiseAndTensorGetWorkspaceSize(self: aclTensor, other: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self & other`."""
def aclnnInplaceBitwiseAndTensor(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceBitwiseAndTensorOutGetWorkspaceSize(self: aclTensor, other: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self & other`."""
def aclnnInplaceBitwiseAndTensorOut(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceBitwiseOrScalarGetWorkspaceSize(self: aclTensor, other: aclScalar) -> tuple[int, aclOpExecutor]:
    r"""`self | other`, for a number `other`, of which the low bits count."""
def aclnnInplaceBitwiseOrScalar(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceBitwiseOrTensorGetWorkspaceSize(self: aclTensor, other: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self | other`."""
def aclnnInplaceBitwiseOrTensor(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceBitwiseXorScalarGetWorkspaceSize(self: aclTensor, other: aclScalar) -> tuple[int, aclOpExecutor]:
    r"""`self ^ other`, for a number `other`, of which the low bits count."""
def aclnnInplaceBitwiseXorScalar(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceBitwiseXorTensorGetWorkspaceSize(self: aclTensor, other: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self ^ other`."""
def aclnnInplaceBitwiseXorTensor(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnLeftShiftGetWorkspaceSize(self: aclTensor, shiftBits: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self << shift_bits`. A count that is negative, or not below the type's width, gives 0."""
def aclnnLeftShift(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnLeftShiftsGetWorkspaceSize(self: aclTensor, shiftBits: aclScalar, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self << shift_bits`, for a number `shift_bits`."""
def aclnnLeftShifts(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnRightShiftGetWorkspaceSize(input: aclTensor, shiftBits: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`input >> shift_bits`, filling with the sign. A negative count is taken as 0."""
def aclnnRightShift(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnAngleV2GetWorkspaceSize(x: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The angle of a complex number, from -pi to pi. For a real one it is pi if negative, or else 0."""
def aclnnAngleV2(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnCastGetWorkspaceSize(self: aclTensor, dtype: int, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self` as another type."""
def aclnnCast(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnComplexGetWorkspaceSize(real: aclTensor, imag: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`real + imag * 1j`."""
def aclnnComplex(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnPolarGetWorkspaceSize(input: aclTensor, angle: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`input * (cos(angle) + sin(angle) * 1j)`."""
def aclnnPolar(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnRealGetWorkspaceSize(self: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The real part."""
def aclnnReal(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnCrossEntropyLossGetWorkspaceSize(input: aclTensor, target: aclTensor, weight: aclTensor | None, reduction: str | None, ignoreIndex: int, labelSmoothing: float, lseSquareScaleForZloss: float, returnZloss: bool, loss: aclTensor, logProb: aclTensor, zloss: aclTensor | None, lseForZloss: aclTensor | None) -> tuple[int, aclOpExecutor]:
    r"""`nll_loss` of `log_softmax(input)` with smoothed labels, and those log-probabilities."""
def aclnnCrossEntropyLoss(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnCrossEntropyLossGradGetWorkspaceSize(gradLoss: aclTensor, logProb: aclTensor, target: aclTensor, weight: aclTensor | None, gradZloss: aclTensor | None, lseForZloss: aclTensor | None, reduction: str | None, ignoreIndex: int, labelSmoothing: float, lseSquareScaleForZloss: float, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The gradient of `cross_entropy_loss`, from its log-probabilities."""
def aclnnCrossEntropyLossGrad(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnCrossEntropySumExpAndIndexLogitGetWorkspaceSize(vocabParallelLogits: aclTensor, target: aclTensor, globalLogitsMax: aclTensor, vocabStartIndex: int, vocabEndIndex: int, predictedLogits: aclTensor, sumExpLogits: aclTensor, expLogits: aclTensor, targetOffset: aclTensor, targetMask: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""One shard's part of a cross-entropy whose vocabulary is split between devices."""
def aclnnCrossEntropySumExpAndIndexLogit(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnFusedCrossEntropyLossWithMaxSumGetWorkspaceSize(logitsMax: aclTensor, sumExpLogits: aclTensor, predictedLogits: aclTensor, labelSmoothing: float, input: aclTensor | None, weight: aclTensor | None, vocabParallelLogits: aclTensor | None, loss: aclTensor, softMax: aclTensor | None) -> tuple[int, aclOpExecutor]:
    r"""`log(sum_exp_logits) - predicted_logits`, and the softmax of a shard's logits if they are given."""
def aclnnFusedCrossEntropyLossWithMaxSum(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnMultilabelMarginLossGetWorkspaceSize(self: aclTensor, target: aclTensor, reduction: int, out: aclTensor, isTarget: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`max(0, 1 - self[j] + self[i]) / classes`, summed over a row's targets `j` and other classes `i`."""
def aclnnMultilabelMarginLoss(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnNLLLossGetWorkspaceSize(self: aclTensor, target: aclTensor, weight: aclTensor, reduction: int, ignoreIndex: int, out: aclTensor, totalWeight: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`-weight[target] * self[..., target]`, reduced, and the total weight, by which a mean is divided."""
def aclnnNLLLoss(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnNLLLoss2dGetWorkspaceSize(self: aclTensor, target: aclTensor, weight: aclTensor, reduction: int, ignoreIndex: int, out: aclTensor, totalWeight: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`nll_loss` for each pixel of [batch, classes, height, width]."""
def aclnnNLLLoss2d(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnNLLLoss2dBackwardGetWorkspaceSize(gradOutput: aclTensor, self: aclTensor, target: aclTensor, weight: aclTensor, reduction: int, ignoreIndex: int, totalWeight: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The gradient of `nll_loss2d`."""
def aclnnNLLLoss2dBackward(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnNLLLossBackwardGetWorkspaceSize(gradOutput: aclTensor, self: aclTensor, target: aclTensor, weight: aclTensor, reduction: int, ignoreIndex: int, totalWeight: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The gradient of `nll_loss`."""
def aclnnNLLLossBackward(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnSoftmaxCrossEntropyWithLogitsGetWorkspaceSize(features: aclTensor, labels: aclTensor, loss: aclTensor, backprop: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`-sum(labels * log_softmax(features))` for each row, and `softmax(features) - labels`."""
def aclnnSoftmaxCrossEntropyWithLogits(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnAddNGetWorkspaceSize(tensors: aclTensorList, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The element-wise sum of a list of tensors of one shape."""
def aclnnAddN(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnGroupedBiasAddGradGetWorkspaceSize(gradY: aclTensor, groupIdx: aclTensor | None, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The sum of each group of rows of `grad_y`, where `group_idx` holds the row at which each group ends."""
def aclnnGroupedBiasAddGrad(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnGroupedBiasAddGradV2GetWorkspaceSize(gradY: aclTensor, groupIdx: aclTensor | None, groupIdxType: int, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`GroupedBiasAddGrad`, where `group_idx` holds the groups' sizes instead if `group_idx_type` is 1."""
def aclnnGroupedBiasAddGradV2(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnMaxNGetWorkspaceSize(tensors: aclTensorList, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The element-wise maximum of a list of tensors, which broadcast. NaN wins."""
def aclnnMaxN(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnMinNGetWorkspaceSize(tensors: aclTensorList, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The element-wise minimum of a list of tensors, which broadcast. NaN wins."""
def aclnnMinN(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnSumGetWorkspaceSize(tensors: aclTensorList, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The element-wise sum of a list of tensors, which broadcast."""
def aclnnSum(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnEqScalarGetWorkspaceSize(self: aclTensor, other: aclScalar, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self == other`, for a number `other` that is first rounded to the promoted type."""
def aclnnEqScalar(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnEqTensorGetWorkspaceSize(self: aclTensor, other: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self == other`."""
def aclnnEqTensor(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnEqualGetWorkspaceSize(self: aclTensor, other: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""Whether two tensors have the same shape and values, as a tensor of shape [1]."""
def aclnnEqual(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnGeScalarGetWorkspaceSize(self: aclTensor, other: aclScalar, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self >= other`, for a number `other` that is first rounded to the promoted type."""
def aclnnGeScalar(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnGeTensorGetWorkspaceSize(self: aclTensor, other: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self >= other`."""
def aclnnGeTensor(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnGtScalarGetWorkspaceSize(self: aclTensor, other: aclScalar, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self > other`, for a number `other` that is first rounded to the promoted type."""
def aclnnGtScalar(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnGtTensorGetWorkspaceSize(self: aclTensor, other: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self > other`."""
def aclnnGtTensor(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceEqScalarGetWorkspaceSize(self: aclTensor, other: aclScalar) -> tuple[int, aclOpExecutor]:
    r"""`self == other`, for a number `other` that is first rounded to the promoted type."""
def aclnnInplaceEqScalar(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceEqTensorGetWorkspaceSize(self: aclTensor, other: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self == other`."""
def aclnnInplaceEqTensor(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceGeScalarGetWorkspaceSize(self: aclTensor, other: aclScalar) -> tuple[int, aclOpExecutor]:
    r"""`self >= other`, for a number `other` that is first rounded to the promoted type."""
def aclnnInplaceGeScalar(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceGeTensorGetWorkspaceSize(self: aclTensor, other: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self >= other`."""
def aclnnInplaceGeTensor(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceGtScalarGetWorkspaceSize(self: aclTensor, other: aclScalar) -> tuple[int, aclOpExecutor]:
    r"""`self > other`, for a number `other` that is first rounded to the promoted type."""
def aclnnInplaceGtScalar(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceGtTensorGetWorkspaceSize(self: aclTensor, other: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self > other`."""
def aclnnInplaceGtTensor(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceLeScalarGetWorkspaceSize(self: aclTensor, other: aclScalar) -> tuple[int, aclOpExecutor]:
    r"""`self <= other`, for a number `other` that is first rounded to the promoted type."""
def aclnnInplaceLeScalar(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceLeTensorGetWorkspaceSize(self: aclTensor, other: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self <= other`."""
def aclnnInplaceLeTensor(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceLogicalAndGetWorkspaceSize(self: aclTensor, other: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""Whether neither is 0."""
def aclnnInplaceLogicalAnd(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceLogicalNotGetWorkspaceSize(self: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self == 0`."""
def aclnnInplaceLogicalNot(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceLogicalOrGetWorkspaceSize(self: aclTensor, other: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""Whether either is other than 0."""
def aclnnInplaceLogicalOr(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceLtScalarGetWorkspaceSize(self: aclTensor, other: aclScalar) -> tuple[int, aclOpExecutor]:
    r"""`self < other`, for a number `other` that is first rounded to the promoted type."""
def aclnnInplaceLtScalar(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceLtTensorGetWorkspaceSize(self: aclTensor, other: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self < other`."""
def aclnnInplaceLtTensor(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceNeScalarGetWorkspaceSize(self: aclTensor, other: aclScalar) -> tuple[int, aclOpExecutor]:
    r"""`self != other`, for a number `other` that is first rounded to the promoted type."""
def aclnnInplaceNeScalar(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceNeTensorGetWorkspaceSize(self: aclTensor, other: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self != other`."""
def aclnnInplaceNeTensor(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnIsCloseGetWorkspaceSize(self: aclTensor, other: aclTensor, rtol: float, atol: float, equalNan: bool, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`|self - other| <= atol + rtol * |other|`. An infinity is close only to itself."""
def aclnnIsClose(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnIsFiniteGetWorkspaceSize(self: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""Whether each element is neither infinite nor NaN."""
def aclnnIsFinite(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnIsInScalarTensorGetWorkspaceSize(element: aclScalar, testElements: aclTensor, assumeUnique: bool, invert: bool, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`element == test_elements`, or `!=` with `invert`. `assume_unique` cannot change the result."""
def aclnnIsInScalarTensor(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnIsInTensorScalarGetWorkspaceSize(element: aclTensor, testElement: aclScalar, assumeUnique: bool, invert: bool, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`element == test_element`, or `!=` with `invert`. `assume_unique` cannot change the result."""
def aclnnIsInTensorScalar(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnIsInfGetWorkspaceSize(x: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""Whether each element is an infinity of either sign."""
def aclnnIsInf(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnIsNegInfGetWorkspaceSize(self: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self == -inf`."""
def aclnnIsNegInf(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnIsPosInfGetWorkspaceSize(self: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self == inf`."""
def aclnnIsPosInf(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnLeScalarGetWorkspaceSize(self: aclTensor, other: aclScalar, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self <= other`, for a number `other` that is first rounded to the promoted type."""
def aclnnLeScalar(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnLeTensorGetWorkspaceSize(self: aclTensor, other: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self <= other`."""
def aclnnLeTensor(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnLogicalAndGetWorkspaceSize(self: aclTensor, other: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""Whether neither is 0."""
def aclnnLogicalAnd(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnLogicalNotGetWorkspaceSize(self: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self == 0`."""
def aclnnLogicalNot(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnLogicalOrGetWorkspaceSize(self: aclTensor, other: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""Whether either is other than 0."""
def aclnnLogicalOr(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnLogicalXorGetWorkspaceSize(self: aclTensor, other: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""Whether exactly one of the two is 0."""
def aclnnLogicalXor(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnLtScalarGetWorkspaceSize(self: aclTensor, other: aclScalar, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self < other`, for a number `other` that is first rounded to the promoted type."""
def aclnnLtScalar(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnLtTensorGetWorkspaceSize(self: aclTensor, other: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self < other`."""
def aclnnLtTensor(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnNeScalarGetWorkspaceSize(self: aclTensor, other: aclScalar, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self != other`, for a number `other` that is first rounded to the promoted type."""
def aclnnNeScalar(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnNeTensorGetWorkspaceSize(self: aclTensor, other: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self != other`."""
def aclnnNeTensor(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnSignbitGetWorkspaceSize(self: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""Whether each element's sign bit is set, as it is for -0.0."""
def aclnnSignbit(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnConvolutionGetWorkspaceSize(input: aclTensor, weight: aclTensor, bias: aclTensor | None, stride: aclIntArray, padding: aclIntArray, dilation: aclIntArray, transposed: bool, outputPadding: aclIntArray, groups: int, out: aclTensor, cubeMathType: int) -> tuple[int, aclOpExecutor]:
    r"""Convolution in 1, 2 or 3 dimensions, with groups and dilation, or its transpose."""
def aclnnConvolution(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnArangeGetWorkspaceSize(start: aclScalar, end: aclScalar, step: aclScalar, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`start + i * step` for each i below `ceil((end - start) / step)`."""
def aclnnArange(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnEyeGetWorkspaceSize(n: int, m: int | None, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`n` rows and `m` columns with 1 on the diagonal and 0 elsewhere; by default square, and float32."""
def aclnnEye(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceFillDiagonalGetWorkspaceSize(self: aclTensor, fillValue: aclScalar, wrap: bool) -> tuple[int, aclOpExecutor]:
    r"""Writes a number where all the indices of `self` are equal."""
def aclnnInplaceFillDiagonal(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceFillScalarGetWorkspaceSize(self: aclTensor, value: aclScalar) -> tuple[int, aclOpExecutor]:
    r"""Fills `self` with a number, converted as by `Cast`."""
def aclnnInplaceFillScalar(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceFillTensorGetWorkspaceSize(self: aclTensor, value: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""Fills `self` with the one element of `value`, converted as by `Cast`."""
def aclnnInplaceFillTensor(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceOneGetWorkspaceSize(self: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""Fills `self` with 1."""
def aclnnInplaceOne(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceZeroGetWorkspaceSize(self: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""Fills `self` with 0."""
def aclnnInplaceZero(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnLinspaceGetWorkspaceSize(start: aclScalar, end: aclScalar, steps: int, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`steps` evenly spaced numbers from `start` to `end`, as float32 by default. Integers are truncated."""
def aclnnLinspace(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnLogSpaceGetWorkspaceSize(start: aclScalar, end: aclScalar, steps: int, base: float, result: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`base ** linspace(start, end, steps)`, as float32 by default."""
def aclnnLogSpace(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnRangeGetWorkspaceSize(start: aclScalar, end: aclScalar, step: aclScalar, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`Arange`, but with `end` too if a step lands on it."""
def aclnnRange(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnDivGetWorkspaceSize(self: aclTensor, other: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self / other`."""
def aclnnDiv(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnDivModGetWorkspaceSize(self: aclTensor, other: aclTensor, mode: int, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self / other`: as it is in `mode` 0, rounded toward zero in mode 1, and rounded down in mode 2."""
def aclnnDivMod(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnDivModsGetWorkspaceSize(self: aclTensor, other: aclScalar, mode: int, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`DivMod` for a number `other`."""
def aclnnDivMods(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnDivsGetWorkspaceSize(self: aclTensor, other: aclScalar, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self / other`, for a number `other`."""
def aclnnDivs(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnFloorDivideGetWorkspaceSize(self: aclTensor, other: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`floor(self / other)`, of the quotient before it is rounded. An integer divisor of 0 gives 0."""
def aclnnFloorDivide(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnFloorDividesGetWorkspaceSize(self: aclTensor, other: aclScalar, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`floor(self / other)`, for a number `other`."""
def aclnnFloorDivides(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnFmodScalarGetWorkspaceSize(self: aclTensor, other: aclScalar, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self - trunc(self / other) * other`, for a number `other`."""
def aclnnFmodScalar(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnFmodTensorGetWorkspaceSize(self: aclTensor, other: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self - trunc(self / other) * other`, exactly. An integer divisor of 0 gives `self`."""
def aclnnFmodTensor(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnGcdGetWorkspaceSize(self: aclTensor, other: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The greatest common divisor, which is 0 only for two zeros."""
def aclnnGcd(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceDivGetWorkspaceSize(self: aclTensor, other: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self / other`."""
def aclnnInplaceDiv(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceDivModGetWorkspaceSize(self: aclTensor, other: aclTensor, mode: int) -> tuple[int, aclOpExecutor]:
    r"""`self / other`: as it is in `mode` 0, rounded toward zero in mode 1, and rounded down in mode 2."""
def aclnnInplaceDivMod(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceDivModsGetWorkspaceSize(self: aclTensor, other: aclScalar, mode: int) -> tuple[int, aclOpExecutor]:
    r"""`DivMod` for a number `other`."""
def aclnnInplaceDivMods(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceDivsGetWorkspaceSize(self: aclTensor, other: aclScalar) -> tuple[int, aclOpExecutor]:
    r"""`self / other`, for a number `other`."""
def aclnnInplaceDivs(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceFloorDivideGetWorkspaceSize(self: aclTensor, other: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`floor(self / other)`, of the quotient before it is rounded. An integer divisor of 0 gives 0."""
def aclnnInplaceFloorDivide(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceFloorDividesGetWorkspaceSize(self: aclTensor, other: aclScalar) -> tuple[int, aclOpExecutor]:
    r"""`floor(self / other)`, for a number `other`."""
def aclnnInplaceFloorDivides(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceFmodScalarGetWorkspaceSize(self: aclTensor, other: aclScalar) -> tuple[int, aclOpExecutor]:
    r"""`self - trunc(self / other) * other`, for a number `other`."""
def aclnnInplaceFmodScalar(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceFmodTensorGetWorkspaceSize(self: aclTensor, other: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self - trunc(self / other) * other`, exactly. An integer divisor of 0 gives `self`."""
def aclnnInplaceFmodTensor(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceReciprocalGetWorkspaceSize(self: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`1 / self`."""
def aclnnInplaceReciprocal(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceRemainderTensorScalarGetWorkspaceSize(self: aclTensor, other: aclScalar) -> tuple[int, aclOpExecutor]:
    r"""`self - floor(self / other) * other`, for a number `other`."""
def aclnnInplaceRemainderTensorScalar(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceRemainderTensorTensorGetWorkspaceSize(self: aclTensor, other: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self - floor(self / other) * other`, which has the sign of `other`."""
def aclnnInplaceRemainderTensorTensor(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnReciprocalGetWorkspaceSize(self: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`1 / self`."""
def aclnnReciprocal(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnRemainderScalarTensorGetWorkspaceSize(self: aclScalar, other: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self - floor(self / other) * other`, for a number `self`."""
def aclnnRemainderScalarTensor(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnRemainderTensorScalarGetWorkspaceSize(self: aclTensor, other: aclScalar, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self - floor(self / other) * other`, for a number `other`."""
def aclnnRemainderTensorScalar(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnRemainderTensorTensorGetWorkspaceSize(self: aclTensor, other: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self - floor(self / other) * other`, which has the sign of `other`."""
def aclnnRemainderTensorTensor(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnAmaxGetWorkspaceSize(self: aclTensor, dim: aclIntArray, keepDim: bool, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The largest element over `dim` (all, if empty)."""
def aclnnAmax(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnAminGetWorkspaceSize(self: aclTensor, dim: aclIntArray, keepDim: bool, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The smallest element over `dim` (all, if empty)."""
def aclnnAmin(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnAminmaxGetWorkspaceSize(self: aclTensor, dim: aclIntArray, keepDim: bool, min: aclTensor, max: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The smallest and the largest element over `dim` (all, if empty)."""
def aclnnAminmax(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnAminmaxAllGetWorkspaceSize(self: aclTensor, min: aclTensor, max: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The smallest and the largest of all elements."""
def aclnnAminmaxAll(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnAminmaxDimGetWorkspaceSize(self: aclTensor, dim: int, keepDim: bool, min: aclTensor, max: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The smallest and the largest element along one dimension."""
def aclnnAminmaxDim(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnArgMaxGetWorkspaceSize(self: aclTensor, dim: int, keepdim: bool, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The first index of the largest element along `dim`."""
def aclnnArgMax(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnArgMinGetWorkspaceSize(self: aclTensor, dim: int, keepdim: bool, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The first index of the smallest element along `dim`."""
def aclnnArgMin(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnMaxGetWorkspaceSize(self: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The largest of all elements."""
def aclnnMax(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnMaxDimGetWorkspaceSize(self: aclTensor, dim: int, keepdim: bool, out: aclTensor, indices: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The largest element along `dim`, and its first index."""
def aclnnMaxDim(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnMaxV2GetWorkspaceSize(self: aclTensor, dims: aclIntArray, keepDims: bool, noopWithEmptyDims: bool, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The largest element over `dims`. If that is empty: over all, or with the flag `self` itself."""
def aclnnMaxV2(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnMinGetWorkspaceSize(self: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The smallest of all elements."""
def aclnnMin(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnMinDimGetWorkspaceSize(self: aclTensor, dim: int, keepdim: bool, out: aclTensor, indices: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The smallest element along `dim`, and its first index."""
def aclnnMinDim(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnClippedSwigluGetWorkspaceSize(x: aclTensor, groupIndex: aclTensor | None, dim: int, alpha: float, limit: float, bias: float, interleaved: bool, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`swish(min(a, limit), alpha) * (clip(b, -limit, limit) + bias)`, for the halves `a` and `b` of `x`."""
def aclnnClippedSwiglu(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnClippedSwigluGradGetWorkspaceSize(gradY: aclTensor, x: aclTensor, groupIndex: aclTensor | None, dim: int, alpha: float, limit: float, bias: float, interleaved: bool, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The gradient of `clipped_swiglu`."""
def aclnnClippedSwigluGrad(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnClippedSwigluV2GetWorkspaceSize(x: aclTensor, groupIndex: aclTensor | None, dim: int, alpha: float, limit: float, bias: float, interleaved: bool, clampMode: int, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`clipped_swiglu`, or with `clamp_mode` 1, `min(silu(a), limit) * clip(b, -limit, limit)`."""
def aclnnClippedSwigluV2(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnFatreluMulGetWorkspaceSize(input: aclTensor, threshold: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`a * b` for the halves of the last dimension, with 0 for an `a` below the one `threshold`."""
def aclnnFatreluMul(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnGeGluGetWorkspaceSize(self: aclTensor, dim: int, approximate: int, out: aclTensor, outGelu: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`a * gelu_v2(b, approximate)` and its second factor, for the halves of `self` along `dim`."""
def aclnnGeGlu(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnGeGluBackwardGetWorkspaceSize(gradOutput: aclTensor, self: aclTensor, gelu: aclTensor, dim: int, approximate: int, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The gradient of `ge_glu`, whose second result is `gelu`."""
def aclnnGeGluBackward(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnGeGluV3GetWorkspaceSize(self: aclTensor, dim: int, approximate: int, activateLeft: bool, out: aclTensor, outGelu: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`ge_glu`, with the halves exchanged if `activate_left`."""
def aclnnGeGluV3(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnGeGluV3BackwardGetWorkspaceSize(gradOutput: aclTensor, self: aclTensor, gelu: aclTensor, dim: int, approximate: int, activateLeft: bool, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The gradient of `ge_glu_v3`, whose second result is `gelu`."""
def aclnnGeGluV3Backward(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnGeluMulGetWorkspaceSize(input: aclTensor, approximate: str | None, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`GELU(a) * b` for the halves of the last dimension. `approximate` is "none" or "tanh"."""
def aclnnGeluMul(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnGluGetWorkspaceSize(self: aclTensor, dim: int, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`a * sigmoid(b)`, where `a` and `b` are the halves of `self` along `dim`."""
def aclnnGlu(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnGluBackwardGetWorkspaceSize(gradOut: aclTensor, self: aclTensor, dim: int, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The gradient of `glu`."""
def aclnnGluBackward(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnSituGluGetWorkspaceSize(x: aclTensor, dim: int, beta: float, linearBeta: float, activateLeft: bool, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`beta * tanh(a / beta) * sigmoid(a) * b`, where `a` and `b` are the halves of `x` along `dim`."""
def aclnnSituGlu(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnSituGluGradGetWorkspaceSize(gradY: aclTensor, x: aclTensor, dim: int, beta: float, linearBeta: float, activateLeft: bool, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The gradient of `situ_glu`."""
def aclnnSituGluGrad(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnSwiGluGetWorkspaceSize(x: aclTensor, dim: int, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`silu(a) * b`, where `a` and `b` are the halves of `x` along `dim`."""
def aclnnSwiGlu(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnSwiGluGradGetWorkspaceSize(yGrad: aclTensor, x: aclTensor, dim: int, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The gradient of `swi_glu`."""
def aclnnSwiGluGrad(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnSwigluGroupGetWorkspaceSize(x: aclTensor, weight: aclTensor | None, groupIndex: aclTensor | None, clampLimit: float, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`swi_glu` along the last dimension, times a `weight` for each row."""
def aclnnSwigluGroup(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnEmbeddingGetWorkspaceSize(weight: aclTensor, indices: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The row of the matrix `weight` for each of `indices`."""
def aclnnEmbedding(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnGatherGetWorkspaceSize(self: aclTensor, dim: int, index: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`out[i][j] = self[index[i][j]][j]` for `dim` 0, and so on. A negative index counts from the end."""
def aclnnGather(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnGatherNdGetWorkspaceSize(self: aclTensor, indices: aclTensor, negativeIndexSupport: bool, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The elements or slices of `self` whose leading coordinates are the rows of `indices`."""
def aclnnGatherNd(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnGatherV2GetWorkspaceSize(self: aclTensor, dim: int, index: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The slices of `self` at `index` along `dim`, which gives way to the dimensions of `index`."""
def aclnnGatherV2(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnIndexGetWorkspaceSize(self: aclTensor, indices: aclTensorList | None, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self[indices]` as in NumPy, with None for a whole dimension."""
def aclnnIndex(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnIndexSelectGetWorkspaceSize(self: aclTensor, dim: int, index: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The slices of `self` along `dim` at a list of indices."""
def aclnnIndexSelect(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnOneHotGetWorkspaceSize(self: aclTensor, numClasses: int, onValue: aclTensor, offValue: aclTensor, axis: int, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`on_value` at the place that `self` names along a new dimension `axis`, and `off_value` elsewhere."""
def aclnnOneHot(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnTakeGetWorkspaceSize(self: aclTensor, index: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The elements at `index` of `self`, taken as one long row."""
def aclnnTake(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnBinaryCrossEntropyBackwardGetWorkspaceSize(gradOutput: aclTensor, self: aclTensor, target: aclTensor, weight: aclTensor | None, reduction: int, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The gradient of `binary_cross_entropy`."""
def aclnnBinaryCrossEntropyBackward(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnBinaryCrossEntropyWithLogitsBackwardGetWorkspaceSize(gradOutput: aclTensor, self: aclTensor, target: aclTensor, weight: aclTensor | None, posWeight: aclTensor | None, reduction: int, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The gradient of `binary_cross_entropy_with_logits` by `self`."""
def aclnnBinaryCrossEntropyWithLogitsBackward(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnBinaryCrossEntropyWithLogitsTargetBackwardGetWorkspaceSize(gradOutput: aclTensor, self: aclTensor, target: aclTensor, weight: aclTensor | None, posWeight: aclTensor | None, reduction: int, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The gradient of `binary_cross_entropy_with_logits` by `target`."""
def aclnnBinaryCrossEntropyWithLogitsTargetBackward(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnChamferDistanceBackwardGetWorkspaceSize(xyz1: aclTensor, xyz2: aclTensor, idx1: aclTensor, idx2: aclTensor, gradDist1: aclTensor, gradDist2: aclTensor, gradXyz1: aclTensor, gradXyz2: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The gradients of the squared distances between two sets of 2-D points and their nearest partners."""
def aclnnChamferDistanceBackward(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnKlDivBackwardGetWorkspaceSize(gradOutput: aclTensor, self: aclTensor, target: aclTensor, reduction: int, logTarget: bool, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The gradient of `kl_div` by `self`."""
def aclnnKlDivBackward(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnKlDivTargetBackwardGetWorkspaceSize(gradOutput: aclTensor, self: aclTensor, target: aclTensor, reduction: int, logTarget: bool, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The gradient of `kl_div` by `target`."""
def aclnnKlDivTargetBackward(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnL1LossBackwardGetWorkspaceSize(gradOutput: aclTensor, self: aclTensor, target: aclTensor, reduction: int, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The gradient of `l1_loss`."""
def aclnnL1LossBackward(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnMseLossBackwardGetWorkspaceSize(gradOutput: aclTensor, self: aclTensor, target: aclTensor, reduction: int, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`2 * (self - target) * grad_output`, which for a mean is divided by the size of `self`."""
def aclnnMseLossBackward(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnSmoothL1LossBackwardGetWorkspaceSize(gradOut: aclTensor, self: aclTensor, target: aclTensor, reduction: int, beta: float, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The gradient of `smooth_l1_loss`."""
def aclnnSmoothL1LossBackward(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnSoftMarginLossBackwardGetWorkspaceSize(gradOutput: aclTensor, self: aclTensor, target: aclTensor, reduction: int, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The gradient of `soft_margin_loss`."""
def aclnnSoftMarginLossBackward(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnBinaryCrossEntropyGetWorkspaceSize(self: aclTensor, target: aclTensor, weight: aclTensor | None, reduction: int, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`-weight * (target * log(self) + (1 - target) * log(1 - self))`, reduced."""
def aclnnBinaryCrossEntropy(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnBinaryCrossEntropyWithLogitsGetWorkspaceSize(self: aclTensor, target: aclTensor, weight: aclTensor | None, posWeight: aclTensor | None, reduction: int, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The binary cross-entropy of `sigmoid(self)`, with `pos_weight` on the term for a target of 1."""
def aclnnBinaryCrossEntropyWithLogits(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnKlDivGetWorkspaceSize(self: aclTensor, target: aclTensor, reduction: int, logTarget: bool, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`target * (log(target) - self)`, reduced. `reduction` 3 divides the sum by `len(self)`."""
def aclnnKlDiv(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnL1LossGetWorkspaceSize(self: aclTensor, target: aclTensor, reduction: int, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`abs(self - target)`. `reduction` is 0 (none), 1 (mean) or 2 (sum), as for every loss."""
def aclnnL1Loss(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnMseLossGetWorkspaceSize(self: aclTensor, target: aclTensor, reduction: int, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`(self - target) ** 2`, reduced."""
def aclnnMseLoss(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnMseLossOutGetWorkspaceSize(self: aclTensor, target: aclTensor, reduction: int, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`(self - target) ** 2`, reduced along the first dimension alone."""
def aclnnMseLossOut(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnSmoothL1LossGetWorkspaceSize(self: aclTensor, target: aclTensor, reduction: int, beta: float, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`d**2 / (2 * beta)` where `d = abs(self - target)` is below `beta`, else `d - beta / 2`; reduced."""
def aclnnSmoothL1Loss(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnSoftMarginLossGetWorkspaceSize(self: aclTensor, target: aclTensor, reduction: int, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`log(1 + exp(-self * target))`, reduced."""
def aclnnSoftMarginLoss(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnAddmmGetWorkspaceSize(self: aclTensor, mat1: aclTensor, mat2: aclTensor, beta: aclScalar, alpha: aclScalar, out: aclTensor, cubeMathType: int) -> tuple[int, aclOpExecutor]:
    r"""`beta * self + alpha * (mat1 @ mat2)`, of matrices."""
def aclnnAddmm(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnBaddbmmGetWorkspaceSize(self: aclTensor, batch1: aclTensor, batch2: aclTensor, beta: aclScalar, alpha: aclScalar, out: aclTensor, cubeMathType: int) -> tuple[int, aclOpExecutor]:
    r"""`beta * self + alpha * (batch1 @ batch2)`, of stacks of matrices."""
def aclnnBaddbmm(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnBatchMatMulGetWorkspaceSize(self: aclTensor, mat2: aclTensor, out: aclTensor, cubeMathType: int) -> tuple[int, aclOpExecutor]:
    r"""`self @ mat2`, of two stacks of matrices; a stack of one broadcasts."""
def aclnnBatchMatMul(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceAddmmGetWorkspaceSize(self: aclTensor, mat1: aclTensor, mat2: aclTensor, beta: aclScalar, alpha: aclScalar, cubeMathType: int) -> tuple[int, aclOpExecutor]:
    r"""`beta * self + alpha * (mat1 @ mat2)`, of matrices."""
def aclnnInplaceAddmm(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceBaddbmmGetWorkspaceSize(self: aclTensor, batch1: aclTensor, batch2: aclTensor, beta: aclScalar, alpha: aclScalar, cubeMathType: int) -> tuple[int, aclOpExecutor]:
    r"""`beta * self + alpha * (batch1 @ batch2)`, of stacks of matrices."""
def aclnnInplaceBaddbmm(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnMatmulGetWorkspaceSize(self: aclTensor, mat2: aclTensor, out: aclTensor, cubeMathType: int) -> tuple[int, aclOpExecutor]:
    r"""`self @ mat2`, of vectors, matrices, or stacks of matrices that broadcast."""
def aclnnMatmul(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnMmGetWorkspaceSize(self: aclTensor, mat2: aclTensor, out: aclTensor, cubeMathType: int) -> tuple[int, aclOpExecutor]:
    r"""`self @ mat2`, of two matrices."""
def aclnnMm(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnAddLayerNormGetWorkspaceSize(x1: aclTensor, x2: aclTensor, gamma: aclTensor, beta: aclTensor, bias: aclTensor | None, epsilon: float, additionalOutput: bool, y: aclTensor, mean: aclTensor, rstd: aclTensor, x: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`layer_norm` of `x = x1 + x2 + bias` over the dimensions of `gamma`, and `x` if `additional_output`."""
def aclnnAddLayerNorm(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnAddRmsNormGetWorkspaceSize(x1: aclTensor, x2: aclTensor, gamma: aclTensor, epsilon: float, y: aclTensor, rstd: aclTensor | None, x: aclTensor | None) -> tuple[int, aclOpExecutor]:
    r"""`rms_norm` of `x = x1 + x2`, its `rstd`, and `x`. In place, `y` goes to `x1` and `x` to `x2`."""
def aclnnAddRmsNorm(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnBatchNormGetWorkspaceSize(input: aclTensor, weight: aclTensor | None, bias: aclTensor | None, runningMean: aclTensor | None, runningVar: aclTensor | None, training: bool, momentum: float, eps: float, output: aclTensor, saveMean: aclTensor, saveInvstd: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""Standardise each channel by its running statistics, or in `training` by the batch's, which update them."""
def aclnnBatchNorm(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnGemmaRmsNormGetWorkspaceSize(x: aclTensor, gamma: aclTensor, epsilon: float, y: aclTensor, rstd: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`rms_norm` with the scale `1 + gamma`."""
def aclnnGemmaRmsNorm(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnGroupNormGetWorkspaceSize(self: aclTensor, gamma: aclTensor | None, beta: aclTensor | None, n: int, c: int, hxw: int, group: int, eps: float, out: aclTensor, mean: aclTensor, rstd: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""Standardise each sample's `group` groups of channels, then scale by `gamma` and add `beta` by channel."""
def aclnnGroupNorm(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnGroupNormSiluGetWorkspaceSize(self: aclTensor, gamma: aclTensor | None, beta: aclTensor | None, group: int, eps: float, out: aclTensor, mean: aclTensor, rstd: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`y * sigmoid(y)` for the `y` of `group_norm`, with its `mean` and `rstd`."""
def aclnnGroupNormSilu(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceAddRmsNormGetWorkspaceSize(x1: aclTensor, x2: aclTensor, gamma: aclTensor, epsilon: float, rstd: aclTensor | None) -> tuple[int, aclOpExecutor]:
    r"""`rms_norm` of `x = x1 + x2`, its `rstd`, and `x`. In place, `y` goes to `x1` and `x` to `x2`."""
def aclnnInplaceAddRmsNorm(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInstanceNormGetWorkspaceSize(x: aclTensor, gamma: aclTensor, beta: aclTensor, dataFormat: str, eps: float, y: aclTensor, mean: aclTensor, variance: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""Standardise each channel of each image, then scale by `gamma` and add `beta`."""
def aclnnInstanceNorm(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnLayerNormGetWorkspaceSize(input: aclTensor, normalizedShape: aclIntArray, weight: aclTensor | None, bias: aclTensor | None, eps: float, out: aclTensor, mean: aclTensor | None, rstd: aclTensor | None) -> tuple[int, aclOpExecutor]:
    r"""`(input - mean) * rstd * weight + bias` over the last dimensions, with `mean` and `rstd`."""
def aclnnLayerNorm(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnRmsNormGetWorkspaceSize(x: aclTensor, gamma: aclTensor, epsilon: float, y: aclTensor, rstd: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`x * rstd * gamma`, and `rstd = 1 / sqrt(mean(x * x) + epsilon)` over the dimensions of `gamma`."""
def aclnnRmsNorm(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnRmsNormGradGetWorkspaceSize(dy: aclTensor, x: aclTensor, rstd: aclTensor, gamma: aclTensor, dx: aclTensor, dgamma: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The gradients of `rms_norm` for `x` and `gamma`. `rstd` may have lost its last dimensions of 1."""
def aclnnRmsNormGrad(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnConstantPadNdGetWorkspaceSize(self: aclTensor, pad: aclIntArray, value: aclScalar, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self` with a border of `value`. `pad` is before and after for each dimension, from the last."""
def aclnnConstantPadNd(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnReflectionPad2dGetWorkspaceSize(self: aclTensor, padding: aclIntArray, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""Images with borders (left, right, top, bottom) that mirror them about their edge pixels."""
def aclnnReflectionPad2d(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnReplicationPad2dGetWorkspaceSize(self: aclTensor, padding: aclIntArray, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""Images with borders (left, right, top, bottom) that repeat their edge pixels."""
def aclnnReplicationPad2d(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnAdaptiveAvgPool2dGetWorkspaceSize(self: aclTensor, outputSize: aclIntArray, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The means of a grid of `output_size` windows that cover each plane."""
def aclnnAdaptiveAvgPool2d(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnAvgPool2dGetWorkspaceSize(self: aclTensor, kernelSize: aclIntArray, strides: aclIntArray, paddings: aclIntArray, ceilMode: bool, countIncludePad: bool, divisorOverride: int, cubeMathType: int, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The mean of each window."""
def aclnnAvgPool2d(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnMaxPoolGetWorkspaceSize(self: aclTensor, kernelShape: aclIntArray, strides: aclIntArray, autoPad: int, pads: aclIntArray, dilations: aclIntArray, ceilMode: int, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The largest value in each window."""
def aclnnMaxPool(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnMaxPool2dWithIndicesGetWorkspaceSize(self: aclTensor, kernelSize: aclIntArray, stride: aclIntArray, padding: aclIntArray, dilation: aclIntArray, ceilMode: bool, out: aclTensor, indices: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The largest value in each window, and where it first comes in its flattened plane."""
def aclnnMaxPool2dWithIndices(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnExpGetWorkspaceSize(self: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`e ** self`."""
def aclnnExp(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnExp2GetWorkspaceSize(self: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`2 ** self`."""
def aclnnExp2(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnExpm1GetWorkspaceSize(self: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`e ** self - 1`, accurate near 0."""
def aclnnExpm1(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceExpGetWorkspaceSize(self: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`e ** self`."""
def aclnnInplaceExp(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceExp2GetWorkspaceSize(self: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`2 ** self`."""
def aclnnInplaceExp2(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceExpm1GetWorkspaceSize(self: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`e ** self - 1`, accurate near 0."""
def aclnnInplaceExpm1(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceLogGetWorkspaceSize(self: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The natural logarithm."""
def aclnnInplaceLog(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceLog10GetWorkspaceSize(self: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The logarithm to base 10."""
def aclnnInplaceLog10(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceLog1pGetWorkspaceSize(self: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`log(1 + self)`, accurate near 0."""
def aclnnInplaceLog1p(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceLog2GetWorkspaceSize(self: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The logarithm to base 2."""
def aclnnInplaceLog2(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplacePowTensorScalarGetWorkspaceSize(self: aclTensor, exponent: aclScalar) -> tuple[int, aclOpExecutor]:
    r"""`self ** exponent`, for a number `exponent`."""
def aclnnInplacePowTensorScalar(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplacePowTensorTensorGetWorkspaceSize(self: aclTensor, exponent: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self ** exponent`."""
def aclnnInplacePowTensorTensor(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceRsqrtGetWorkspaceSize(self: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`1 / sqrt(self)`."""
def aclnnInplaceRsqrt(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceSqrtGetWorkspaceSize(self: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The square root, which is NaN for a negative number."""
def aclnnInplaceSqrt(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnLogGetWorkspaceSize(self: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The natural logarithm."""
def aclnnLog(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnLog10GetWorkspaceSize(self: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The logarithm to base 10."""
def aclnnLog10(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnLog1pGetWorkspaceSize(self: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`log(1 + self)`, accurate near 0."""
def aclnnLog1p(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnLog2GetWorkspaceSize(self: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The logarithm to base 2."""
def aclnnLog2(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnLogAddExpGetWorkspaceSize(self: aclTensor, other: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`log(exp(self) + exp(other))`, without overflow."""
def aclnnLogAddExp(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnLogAddExp2GetWorkspaceSize(self: aclTensor, other: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`log2(2 ** self + 2 ** other)`, without overflow."""
def aclnnLogAddExp2(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnPowScalarTensorGetWorkspaceSize(self: aclScalar, exponent: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self ** exponent`, for a number `self`."""
def aclnnPowScalarTensor(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnPowTensorScalarGetWorkspaceSize(self: aclTensor, exponent: aclScalar, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self ** exponent`, for a number `exponent`."""
def aclnnPowTensorScalar(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnPowTensorTensorGetWorkspaceSize(self: aclTensor, exponent: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self ** exponent`."""
def aclnnPowTensorTensor(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnRsqrtGetWorkspaceSize(self: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`1 / sqrt(self)`."""
def aclnnRsqrt(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnSqrtGetWorkspaceSize(self: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The square root, which is NaN for a negative number."""
def aclnnSqrt(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnSquareGetWorkspaceSize(self: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self * self`."""
def aclnnSquare(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnAscendQuantGetWorkspaceSize(x: aclTensor, scale: aclTensor, offset: aclTensor | None, sqrtMode: bool, roundMode: str, dstType: int, y: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`x * scale + offset`, rounded and saturated to int8, or to int4s that are packed into int32."""
def aclnnAscendQuant(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnDynamicQuantGetWorkspaceSize(x: aclTensor, smoothScales: aclTensor | None, y: aclTensor, scale: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""Each row of `x * smooth_scales` as int8s (or packed int4s) that reach the type's top, and its scale."""
def aclnnDynamicQuant(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnQuantMatmulV5GetWorkspaceSize(x1: aclTensor, x2: aclTensor, x1Scale: aclTensor | None, x2Scale: aclTensor, yScale: aclTensor | None, x1Offset: aclTensor | None, x2Offset: aclTensor | None, yOffset: aclTensor | None, bias: aclTensor | None, transposeX1: bool, transposeX2: bool, groupSize: int, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`(x1 @ x2) * x2_scale * x1_scale + bias` of int8s or packed int4s, with the product exact."""
def aclnnQuantMatmulV5(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnWeightQuantBatchMatmulV2GetWorkspaceSize(x: aclTensor, weight: aclTensor, antiquantScale: aclTensor, antiquantOffset: aclTensor | None, quantScale: aclTensor | None, quantOffset: aclTensor | None, bias: aclTensor | None, antiquantGroupSize: int, y: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`x @ ((weight + antiquant_offset) * antiquant_scale) + bias`, for int8 or packed int4 weights."""
def aclnnWeightQuantBatchMatmulV2(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnAllGetWorkspaceSize(self: aclTensor, dim: aclIntArray, keepdim: bool, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""Whether every element over `dim` (all, if empty) is non-zero."""
def aclnnAll(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnAnyGetWorkspaceSize(self: aclTensor, dim: aclIntArray, keepdim: bool, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""Whether some element over `dim` (all, if empty) is non-zero."""
def aclnnAny(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnLinalgVectorNormGetWorkspaceSize(self: aclTensor, ord: aclScalar, dims: aclIntArray | None, keepDims: bool, dtype: int | None, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The norm of order `ord` over `dims`, as `norm` defines it, in `self`'s type or float32."""
def aclnnLinalgVectorNorm(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnLogSumExpGetWorkspaceSize(self: aclTensor, dim: aclIntArray, keepDim: bool, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`log(sum(exp(self)))` over `dim` (all, if empty), without overflow."""
def aclnnLogSumExp(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnMeanGetWorkspaceSize(self: aclTensor, dim: aclIntArray, keepDim: bool, dtype: int | None, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The mean over `dim` (all, if empty) of `self` as `dtype`, which for integers is float32 by default."""
def aclnnMean(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnMeanV2GetWorkspaceSize(self: aclTensor, dim: aclIntArray, keepDim: bool, noopWithEmptyAxes: bool, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The mean over `dim`, in `self`'s type. If `dim` is empty: over all, or with the flag `self` itself."""
def aclnnMeanV2(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnNormGetWorkspaceSize(self: aclTensor, pScalar: aclScalar, dim: aclIntArray, keepdim: bool, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`sum(abs(self) ** p) ** (1 / p)` over `dim` (all, if empty). For p = 0 it counts the non-zeros."""
def aclnnNorm(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnProdGetWorkspaceSize(self: aclTensor, dtype: int | None, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The product of all of `self` as `dtype`, which for integers is int64 by default."""
def aclnnProd(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnProdDimGetWorkspaceSize(self: aclTensor, dim: int, keepDim: bool, dtype: int | None, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The product along `dim` of `self` as `dtype`, which for integers is int64 by default."""
def aclnnProdDim(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnReduceLogSumGetWorkspaceSize(data: aclTensor, axes: aclIntArray, keepDims: bool, noopWithEmptyAxes: bool, reduce: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`log(sum(data))` over `axes`. If that is empty: over all, or with the flag `data` itself."""
def aclnnReduceLogSum(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnReduceNansumGetWorkspaceSize(self: aclTensor, dim: aclIntArray, keepDim: bool, dtype: int | None, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The sum over `dim` (all, if empty), with NaN taken as 0."""
def aclnnReduceNansum(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnReduceSumGetWorkspaceSize(self: aclTensor, dims: aclIntArray, keepDims: bool, dtype: int | None, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The sum over `dims` (all, if empty) of `self` as `dtype`, which for integers is int64 by default."""
def aclnnReduceSum(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnApplyRotaryPosEmbGetWorkspaceSize(query: aclTensor, key: aclTensor, cos: aclTensor, sin: aclTensor, layout: int) -> tuple[int, aclOpExecutor]:
    r"""Rotary embedding, by halves, of `query` and `key` in place."""
def aclnnApplyRotaryPosEmb(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnRotaryPositionEmbeddingGetWorkspaceSize(x: aclTensor, cos: aclTensor, sin: aclTensor, mode: int, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`x * cos + rotate(x) * sin`, where `rotate` makes each pair `(a, b)` of the last axis `(-b, a)`."""
def aclnnRotaryPositionEmbedding(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnCeilGetWorkspaceSize(self: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The nearest whole number that is no less."""
def aclnnCeil(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnFloorGetWorkspaceSize(self: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The nearest whole number that is no greater."""
def aclnnFloor(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnFracGetWorkspaceSize(input: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`input - trunc(input)`."""
def aclnnFrac(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceCeilGetWorkspaceSize(self: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The nearest whole number that is no less."""
def aclnnInplaceCeil(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceFloorGetWorkspaceSize(self: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The nearest whole number that is no greater."""
def aclnnInplaceFloor(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceFracGetWorkspaceSize(input: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`input - trunc(input)`."""
def aclnnInplaceFrac(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceRoundGetWorkspaceSize(self: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The nearest whole number; the even one of two."""
def aclnnInplaceRound(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceRoundDecimalsGetWorkspaceSize(self: aclTensor, decimals: int) -> tuple[int, aclOpExecutor]:
    r"""The nearest multiple of `10 ** -decimals`; the even one of two. An integer result must fit its type."""
def aclnnInplaceRoundDecimals(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceTruncGetWorkspaceSize(self: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The whole part: `self` rounded toward zero."""
def aclnnInplaceTrunc(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnRoundGetWorkspaceSize(self: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The nearest whole number; the even one of two."""
def aclnnRound(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnRoundDecimalsGetWorkspaceSize(self: aclTensor, decimals: int, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The nearest multiple of `10 ** -decimals`; the even one of two. An integer result must fit its type."""
def aclnnRoundDecimals(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnTruncGetWorkspaceSize(self: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The whole part: `self` rounded toward zero."""
def aclnnTrunc(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnCummaxGetWorkspaceSize(self: aclTensor, dim: int, values: aclTensor, indices: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The largest element so far along `dim`, and the last index that held it. NaN wins."""
def aclnnCummax(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnCumminGetWorkspaceSize(self: aclTensor, dim: int, values: aclTensor, indices: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The smallest element so far along `dim`, and the last index that held it. NaN wins."""
def aclnnCummin(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnCumprodGetWorkspaceSize(input: aclTensor, dim: aclScalar, dtype: int | None, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The running product along `dim` of `input` as `dtype`, which is its own type by default."""
def aclnnCumprod(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnCumsumGetWorkspaceSize(self: aclTensor, dim: int, dtype: int | None, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The running sum along `dim` of `self` as `dtype`, which for integers is int64 by default."""
def aclnnCumsum(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnCumsumV2GetWorkspaceSize(self: aclTensor, dim: int, exclusive: bool, reverse: bool, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The running sum along `dim`: without each element itself if `exclusive`, from the end if `reverse`."""
def aclnnCumsumV2(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceCumprodGetWorkspaceSize(input: aclTensor, dim: aclScalar) -> tuple[int, aclOpExecutor]:
    r"""The running product along `dim`, written into `input`."""
def aclnnInplaceCumprod(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnEmbeddingDenseBackwardGetWorkspaceSize(grad: aclTensor, indices: aclTensor, numWeights: int, paddingIdx: int, scaleGradByFreq: bool, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The gradient of `embedding` for its weights: for each index, the sum or mean of its rows of `grad`."""
def aclnnEmbeddingDenseBackward(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnIndexAddGetWorkspaceSize(self: aclTensor, dim: int, index: aclTensor, source: aclTensor, alpha: aclScalar, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self` with `alpha` times each slice of `source` along `dim` added to the slice that `index` names."""
def aclnnIndexAdd(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnIndexCopyGetWorkspaceSize(self: aclTensor, dim: int, index: aclTensor, source: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self` with each slice of `source` along `dim` in place of the slice that `index` names."""
def aclnnIndexCopy(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnIndexFillGetWorkspaceSize(self: aclTensor, dim: int, index: aclTensor, value: aclScalar, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self` with `value` throughout the slices along `dim` that `index` names, from the end if negative."""
def aclnnIndexFill(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnIndexPutImplGetWorkspaceSize(self: aclTensor, indices: aclTensorList | None, values: aclTensor, accumulate: bool, unsafe: bool) -> tuple[int, aclOpExecutor]:
    r"""`self[indices] = values` as in NumPy, or `+=` with `accumulate`; None stands for a whole dimension."""
def aclnnIndexPutImpl(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceIndexCopyGetWorkspaceSize(self: aclTensor, dim: int, index: aclTensor, source: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self` with each slice of `source` along `dim` in place of the slice that `index` names."""
def aclnnInplaceIndexCopy(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceIndexFillGetWorkspaceSize(self: aclTensor, dim: int, index: aclTensor, value: aclScalar) -> tuple[int, aclOpExecutor]:
    r"""`self` with `value` throughout the slices along `dim` that `index` names, from the end if negative."""
def aclnnInplaceIndexFill(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceMaskedScatterGetWorkspaceSize(self: aclTensor, mask: aclTensor, source: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""Write the elements of `source`, one after another, into `self` where `mask` is true."""
def aclnnInplaceMaskedScatter(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceScatterGetWorkspaceSize(self: aclTensor, dim: int, index: aclTensor, src: aclTensor, reduce: int) -> tuple[int, aclOpExecutor]:
    r"""`out[index[i][j]][j] = src[i][j]` for `dim` 0, and so on; `reduce` 1 adds, and 2 multiplies."""
def aclnnInplaceScatter(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceScatterUpdateGetWorkspaceSize(data: aclTensor, indices: aclTensor, updates: aclTensor, axis: int) -> tuple[int, aclOpExecutor]:
    r"""Write each sample `updates[i]` into `data[i]` from the offset `indices[i]` along `axis`."""
def aclnnInplaceScatterUpdate(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceScatterValueGetWorkspaceSize(self: aclTensor, dim: int, index: aclTensor, value: aclScalar, reduce: int) -> tuple[int, aclOpExecutor]:
    r"""`scatter` with one value for every index."""
def aclnnInplaceScatterValue(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnScatterGetWorkspaceSize(self: aclTensor, dim: int, index: aclTensor, src: aclTensor, reduce: int, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`out[index[i][j]][j] = src[i][j]` for `dim` 0, and so on; `reduce` 1 adds, and 2 multiplies."""
def aclnnScatter(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnScatterAddGetWorkspaceSize(self: aclTensor, dim: int, index: aclTensor, src: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`out[index[i][j]][j] += src[i][j]` for `dim` 0, and so on, starting from `self`."""
def aclnnScatterAdd(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnScatterNdGetWorkspaceSize(data: aclTensor, indices: aclTensor, updates: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`data` with `updates` in the elements or slices whose leading coordinates are the rows of `indices`."""
def aclnnScatterNd(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnScatterNdUpdateGetWorkspaceSize(var: aclTensor, indices: aclTensor, updates: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`scatter_nd`, written into `var`."""
def aclnnScatterNdUpdate(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnScatterValueGetWorkspaceSize(self: aclTensor, dim: int, index: aclTensor, value: aclScalar, reduce: int, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`scatter` with one value for every index."""
def aclnnScatterValue(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnClampGetWorkspaceSize(self: aclTensor, clipValueMin: aclScalar | None, clipValueMax: aclScalar | None, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`max(min(self, clip_value_max), clip_value_min)`, for numbers of which one may be None."""
def aclnnClamp(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnClampMaxGetWorkspaceSize(self: aclTensor, clipValueMax: aclScalar, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`min(self, clip_value_max)`, for a number."""
def aclnnClampMax(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnClampMaxTensorGetWorkspaceSize(self: aclTensor, max: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`min(self, max)`."""
def aclnnClampMaxTensor(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnClampMinGetWorkspaceSize(self: aclTensor, clipValueMin: aclScalar, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`max(self, clip_value_min)`, for a number."""
def aclnnClampMin(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnClampMinTensorGetWorkspaceSize(self: aclTensor, clipValueMin: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`max(self, clip_value_min)`."""
def aclnnClampMinTensor(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnClampTensorGetWorkspaceSize(self: aclTensor, clipValueMin: aclTensor | None, clipValueMax: aclTensor | None, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`Clamp` for bounds that are tensors."""
def aclnnClampTensor(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceClampMaxGetWorkspaceSize(self: aclTensor, clipValueMax: aclScalar) -> tuple[int, aclOpExecutor]:
    r"""`min(self, clip_value_max)`, for a number."""
def aclnnInplaceClampMax(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceClampMaxTensorGetWorkspaceSize(self: aclTensor, max: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`min(self, max)`."""
def aclnnInplaceClampMaxTensor(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceClampMinTensorGetWorkspaceSize(self: aclTensor, clipValueMin: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`max(self, clip_value_min)`."""
def aclnnInplaceClampMinTensor(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceMaskedFillScalarGetWorkspaceSize(self: aclTensor, mask: aclTensor, value: aclScalar) -> tuple[int, aclOpExecutor]:
    r"""Writes a number, converted as by `Cast`, into `self` where `mask` holds."""
def aclnnInplaceMaskedFillScalar(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceMaskedFillTensorGetWorkspaceSize(self: aclTensor, mask: aclTensor, value: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""Writes a 0-d tensor, converted as by `Cast`, into `self` where `mask` holds."""
def aclnnInplaceMaskedFillTensor(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceNanToNumGetWorkspaceSize(self: aclTensor, nan: float, posinf: float | None, neginf: float | None) -> tuple[int, aclOpExecutor]:
    r"""`self` with NaN and each infinity replaced; the latter by default with the type's finite extremes."""
def aclnnInplaceNanToNum(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnMaximumGetWorkspaceSize(self: aclTensor, other: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The larger of each pair. NaN wins."""
def aclnnMaximum(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnMinimumGetWorkspaceSize(self: aclTensor, other: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The smaller of each pair. NaN wins."""
def aclnnMinimum(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnNanToNumGetWorkspaceSize(self: aclTensor, nan: float, posinf: float | None, neginf: float | None, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self` with NaN and each infinity replaced; the latter by default with the type's finite extremes."""
def aclnnNanToNum(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnSWhereGetWorkspaceSize(condition: aclTensor, self: aclTensor, other: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self` where `condition` holds, and `other` elsewhere."""
def aclnnSWhere(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnCatGetWorkspaceSize(tensors: aclTensorList, dim: int, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The tensors end to end along `dim`. One of shape `[0]` joins tensors of any rank."""
def aclnnCat(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnExpandGetWorkspaceSize(self: aclTensor, size: aclIntArray, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self` broadcast to the shape `size`, in which -1 keeps a dimension as it is."""
def aclnnExpand(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnFlattenGetWorkspaceSize(self: aclTensor, axis: int, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""A matrix whose rows count the dimensions before `axis`, and whose columns count the rest."""
def aclnnFlatten(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnFlipGetWorkspaceSize(self: aclTensor, dims: aclIntArray, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self` reversed along each of `dims`."""
def aclnnFlip(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceCopyGetWorkspaceSize(self: aclTensor, src: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""Write `src` into `self`, broadcast to its shape and converted to its type as `cast` would."""
def aclnnInplaceCopy(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceTrilGetWorkspaceSize(self: aclTensor, diagonal: int) -> tuple[int, aclOpExecutor]:
    r"""Each matrix with zeros above the diagonal that lies `diagonal` places over the main one."""
def aclnnInplaceTril(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceTriuGetWorkspaceSize(self: aclTensor, diagonal: int) -> tuple[int, aclOpExecutor]:
    r"""Each matrix with zeros below the diagonal that lies `diagonal` places over the main one."""
def aclnnInplaceTriu(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnPermuteGetWorkspaceSize(self: aclTensor, dims: aclIntArray, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self` with its dimensions in the order `dims`."""
def aclnnPermute(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnRepeatGetWorkspaceSize(self: aclTensor, repeats: aclIntArray, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self` tiled this many times along each dimension. Extra counts add dimensions in front."""
def aclnnRepeat(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnRepeatInterleaveGetWorkspaceSize(self: aclTensor, repeats: aclTensor, outputSize: int, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`repeat_interleave_with_dim` of `self` as one long row."""
def aclnnRepeatInterleave(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnRepeatInterleaveIntWithDimGetWorkspaceSize(self: aclTensor, repeats: int, dim: int, outputSize: int, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""Each element `repeats` times over along `dim`, whose length becomes `output_size`."""
def aclnnRepeatInterleaveIntWithDim(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnRepeatInterleaveWithDimGetWorkspaceSize(self: aclTensor, repeats: aclTensor, dim: int, outputSize: int, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""Each element along `dim` as many times over as `repeats` says; the counts add up to `output_size`."""
def aclnnRepeatInterleaveWithDim(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnRollGetWorkspaceSize(x: aclTensor, shifts: aclIntArray, dims: aclIntArray, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`x` rotated toward higher indices by `shifts` along `dims`, or if that is empty, as one long row."""
def aclnnRoll(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnSliceGetWorkspaceSize(self: aclTensor, dim: int, start: int, end: int, step: int, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`start:end:step` along `dim`, as in Python. The step is positive."""
def aclnnSlice(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnSliceV2GetWorkspaceSize(self: aclTensor, starts: aclIntArray, ends: aclIntArray, axes: aclIntArray, steps: aclIntArray, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`slice` along each of several dimensions."""
def aclnnSliceV2(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnSplitTensorGetWorkspaceSize(self: aclTensor, splitSections: int, dim: int, out: aclTensorList) -> tuple[int, aclOpExecutor]:
    r"""`self` cut along `dim` into parts of length `split_sections`, of which the last may be shorter."""
def aclnnSplitTensor(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnSplitWithSizeGetWorkspaceSize(self: aclTensor, splitSize: aclIntArray, dim: int, out: aclTensorList) -> tuple[int, aclOpExecutor]:
    r"""`self` cut along `dim` into parts of these lengths."""
def aclnnSplitWithSize(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnStackGetWorkspaceSize(tensors: aclTensorList, dim: int, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""Tensors of one shape, side by side along a new dimension `dim`."""
def aclnnStack(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnTrilGetWorkspaceSize(self: aclTensor, diagonal: int, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""Each matrix with zeros above the diagonal that lies `diagonal` places over the main one."""
def aclnnTril(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnTriuGetWorkspaceSize(self: aclTensor, diagonal: int, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""Each matrix with zeros below the diagonal that lies `diagonal` places over the main one."""
def aclnnTriu(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnLogSoftmaxGetWorkspaceSize(self: aclTensor, dim: int, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self - log(sum(exp(self)))` along `dim`."""
def aclnnLogSoftmax(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnLogSoftmaxBackwardGetWorkspaceSize(gradOutput: aclTensor, output: aclTensor, dim: int, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`grad_output - exp(output) * sum(grad_output)` along `dim`."""
def aclnnLogSoftmaxBackward(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnMaskedSoftmaxWithRelPosBiasGetWorkspaceSize(x: aclTensor, attenMask: aclTensor | None, relativePosBias: aclTensor, scaleValue: float, innerPrecisionMode: int, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`softmax(scale_value * x + atten_mask + relative_pos_bias)`, a mask per window and a bias per head."""
def aclnnMaskedSoftmaxWithRelPosBias(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnScaledMaskedSoftmaxGetWorkspaceSize(x: aclTensor, mask: aclTensor, scale: float, fixTriuMask: bool, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`softmax(scale * x)` along the last of 4 dimensions, leaving out the places where `mask` is true."""
def aclnnScaledMaskedSoftmax(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnScaledMaskedSoftmaxBackwardGetWorkspaceSize(gradOutput: aclTensor, y: aclTensor, mask: aclTensor, scale: float, fixTriuMask: bool, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The gradient of `scaled_masked_softmax`, from its result."""
def aclnnScaledMaskedSoftmaxBackward(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnSoftmaxGetWorkspaceSize(self: aclTensor, dim: int, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`exp(self) / sum(exp(self))` along `dim`."""
def aclnnSoftmax(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnSoftmaxBackwardGetWorkspaceSize(gradOutput: aclTensor, output: aclTensor, dim: int, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`output * (grad_output - sum(grad_output * output))` along `dim`."""
def aclnnSoftmaxBackward(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnArgsortGetWorkspaceSize(self: aclTensor, dim: int, descending: bool, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The indices that put `self` in order along `dim`."""
def aclnnArgsort(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnKthvalueGetWorkspaceSize(self: aclTensor, k: int, dim: int, keepdim: bool, values: aclTensor, indices: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The `k`th smallest element along `dim`, counting from 1, and its index."""
def aclnnKthvalue(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnMedianGetWorkspaceSize(self: aclTensor, values: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The middle of all elements, or the lower of the middle two. It is NaN if any of them is."""
def aclnnMedian(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnSortGetWorkspaceSize(self: aclTensor, stable: bool, dim: int, descending: bool, values: aclTensor, indices: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self` in order along `dim`, and the index that each element had. It is stable in any case."""
def aclnnSort(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnTopkGetWorkspaceSize(self: aclTensor, k: int, dim: int, largest: bool, sorted: bool, values: aclTensor, indices: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The `k` largest or smallest elements along `dim`, and their indices. They are sorted in any case."""
def aclnnTopk(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnDigammaGetWorkspaceSize(self: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The derivative of `lgamma`: -inf at 0.0, inf at -0.0, and NaN at the negative integers."""
def aclnnDigamma(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnErfGetWorkspaceSize(self: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The error function."""
def aclnnErf(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnErfcGetWorkspaceSize(self: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`1 - erf(self)`, accurate where that is small."""
def aclnnErfc(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnErfinvGetWorkspaceSize(self: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The inverse of the error function: infinite at -1 and 1, and NaN beyond."""
def aclnnErfinv(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceErfGetWorkspaceSize(self: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The error function."""
def aclnnInplaceErf(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceErfcGetWorkspaceSize(self: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`1 - erf(self)`, accurate where that is small."""
def aclnnInplaceErfc(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceErfinvGetWorkspaceSize(self: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The inverse of the error function: infinite at -1 and 1, and NaN beyond."""
def aclnnInplaceErfinv(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceSincGetWorkspaceSize(self: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`sin(pi * self) / (pi * self)`, and 1 at 0."""
def aclnnInplaceSinc(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceXLogYScalarOtherGetWorkspaceSize(self: aclTensor, other: aclScalar) -> tuple[int, aclOpExecutor]:
    r"""`XLogYTensor` for a number `other`."""
def aclnnInplaceXLogYScalarOther(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceXLogYTensorGetWorkspaceSize(self: aclTensor, other: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self * log(other)`, but 0 where `self` is 0 and `other` is not NaN."""
def aclnnInplaceXLogYTensor(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnLgammaGetWorkspaceSize(self: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`log(|gamma(self)|)`, which is infinite at 0 and the negative integers."""
def aclnnLgamma(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnLogitGetWorkspaceSize(input: aclTensor, eps: float, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`log(p / (1 - p))`, where p is `input` kept from `eps` to `1 - eps`, unless `eps` is negative."""
def aclnnLogit(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnSincGetWorkspaceSize(self: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`sin(pi * self) / (pi * self)`, and 1 at 0."""
def aclnnSinc(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnXLogYScalarOtherGetWorkspaceSize(self: aclTensor, other: aclScalar, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`XLogYTensor` for a number `other`."""
def aclnnXLogYScalarOther(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnXLogYScalarSelfGetWorkspaceSize(self: aclScalar, other: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`XLogYTensor` for a number `self`."""
def aclnnXLogYScalarSelf(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnXLogYTensorGetWorkspaceSize(self: aclTensor, other: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self * log(other)`, but 0 where `self` is 0 and `other` is not NaN."""
def aclnnXLogYTensor(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnXlog1pyGetWorkspaceSize(x: aclTensor, y: aclTensor, z: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`x * log(1 + y)`, but 0 where `x` is 0 and `y` is not NaN."""
def aclnnXlog1py(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnHistcGetWorkspaceSize(self: aclTensor, bins: int, min: aclScalar, max: aclScalar, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""How many elements fall in each of `bins` equal parts of the range from `min` to `max`, ends included."""
def aclnnHistc(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnStdGetWorkspaceSize(self: aclTensor, dim: aclIntArray | None, correction: int, keepdim: bool, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The standard deviation over `dim` (all, if empty or None), with the divisor `N - correction`."""
def aclnnStd(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnStdMeanCorrectionGetWorkspaceSize(self: aclTensor, dim: aclIntArray | None, correction: int, keepdim: bool, std: aclTensor, mean: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The standard deviation, with the divisor `N - correction`, and the mean, over `dim`."""
def aclnnStdMeanCorrection(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnVarGetWorkspaceSize(self: aclTensor, dim: aclIntArray | None, unbiased: bool, keepdim: bool, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The variance over `dim` (all, if empty or None), with the divisor `N - 1` if `unbiased`, or `N`."""
def aclnnVar(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnVarCorrectionGetWorkspaceSize(self: aclTensor, dim: aclIntArray | None, correction: int, keepdim: bool, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The variance over `dim` (all, if empty or None), with the divisor `N - correction`."""
def aclnnVarCorrection(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnVarMeanGetWorkspaceSize(self: aclTensor, dim: aclIntArray | None, correction: int, keepdim: bool, var: aclTensor, mean: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The variance, with the divisor `N - correction`, and the mean, over `dim` (all, if empty or None)."""
def aclnnVarMean(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnAcosGetWorkspaceSize(input: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The inverse cosine, from 0 to pi."""
def aclnnAcos(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnAcoshGetWorkspaceSize(self: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The inverse hyperbolic cosine, which is NaN below 1."""
def aclnnAcosh(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnAsinGetWorkspaceSize(self: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The inverse sine, from -pi/2 to pi/2."""
def aclnnAsin(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnAsinhGetWorkspaceSize(input: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The inverse hyperbolic sine."""
def aclnnAsinh(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnAtanGetWorkspaceSize(input: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The inverse tangent, from -pi/2 to pi/2."""
def aclnnAtan(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnAtan2GetWorkspaceSize(self: aclTensor, other: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The angle of the point whose y is `self` and whose x is `other`, from -pi to pi."""
def aclnnAtan2(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnAtanhGetWorkspaceSize(input: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The inverse hyperbolic tangent, which is NaN beyond -1 and 1."""
def aclnnAtanh(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnCosGetWorkspaceSize(input: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The cosine."""
def aclnnCos(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnCoshGetWorkspaceSize(self: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The hyperbolic cosine."""
def aclnnCosh(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceAcosGetWorkspaceSize(input: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The inverse cosine, from 0 to pi."""
def aclnnInplaceAcos(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceAcoshGetWorkspaceSize(self: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The inverse hyperbolic cosine, which is NaN below 1."""
def aclnnInplaceAcosh(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceAsinGetWorkspaceSize(self: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The inverse sine, from -pi/2 to pi/2."""
def aclnnInplaceAsin(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceAsinhGetWorkspaceSize(input: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The inverse hyperbolic sine."""
def aclnnInplaceAsinh(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceAtanGetWorkspaceSize(input: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The inverse tangent, from -pi/2 to pi/2."""
def aclnnInplaceAtan(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceAtan2GetWorkspaceSize(self: aclTensor, other: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The angle of the point whose y is `self` and whose x is `other`, from -pi to pi."""
def aclnnInplaceAtan2(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceAtanhGetWorkspaceSize(input: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The inverse hyperbolic tangent, which is NaN beyond -1 and 1."""
def aclnnInplaceAtanh(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceCosGetWorkspaceSize(input: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The cosine."""
def aclnnInplaceCos(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceCoshGetWorkspaceSize(self: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The hyperbolic cosine."""
def aclnnInplaceCosh(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceSinGetWorkspaceSize(self: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The sine."""
def aclnnInplaceSin(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceSinhGetWorkspaceSize(self: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The hyperbolic sine."""
def aclnnInplaceSinh(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceTanGetWorkspaceSize(self: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The tangent."""
def aclnnInplaceTan(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnSinGetWorkspaceSize(self: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The sine."""
def aclnnSin(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnSinhGetWorkspaceSize(self: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The hyperbolic sine."""
def aclnnSinh(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnTanGetWorkspaceSize(self: aclTensor, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""The tangent."""
def aclnnTan(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
