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
def aclnnAddGetWorkspaceSize(self: aclTensor, other: aclTensor, alpha: aclScalar, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self + alpha * other`."""
def aclnnAdd(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnAddsGetWorkspaceSize(self: aclTensor, other: aclScalar, alpha: aclScalar, out: aclTensor) -> tuple[int, aclOpExecutor]:
    r"""`self + alpha * other`, for a number `other`."""
def aclnnAdds(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceAddGetWorkspaceSize(self: aclTensor, other: aclTensor, alpha: aclScalar) -> tuple[int, aclOpExecutor]:
    r"""`self + alpha * other`."""
def aclnnInplaceAdd(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
def aclnnInplaceAddsGetWorkspaceSize(self: aclTensor, other: aclScalar, alpha: aclScalar) -> tuple[int, aclOpExecutor]:
    r"""`self + alpha * other`, for a number `other`."""
def aclnnInplaceAdds(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None: ...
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
