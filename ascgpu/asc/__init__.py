"""The kernel language: PyAsc's names, and extensions for what Ascend C has beyond them."""

from ..dtypes import (
    DType as DataType,
)
from ..dtypes import (
    bfloat16,
    bool_,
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
from . import reg
from .enums import HardEvent, Hardware, KernelType, PipeID, TPosition
from .frontend.builtins import ConstExpr, static_range
from .frontend.builtins import run_time_range as range
from .instructions.allocator import LocalMemAllocator
from .instructions.copy_blocks import BlockMode, DataCopyEnhancedParams, DataCopyParams
from .instructions.copy_fractals import Nd2NzParams, Nz2NdParamsFull
from .instructions.copy_nddma import NdDmaConfig, NdDmaLoopInfo, NdDmaParams, nd_dma_dci
from .instructions.copy_slices import SliceInfo
from .instructions.cross_core import cross_core_set_flag, cross_core_wait_flag
from .instructions.data_copy import data_copy
from .instructions.data_copy_pad import (
    DataCopyExtParams,
    DataCopyPadExtParams,
    DataCopyPadParams,
    PaddingMode,
    data_copy_pad,
    set_pad_value,
)
from .instructions.debug import ShapeInfo, ascendc_assert, dump_tensor, printf, trap
from .instructions.fixpipe import (
    fixpipe,
    set_fix_pipe_config,
    set_fix_pipe_pre_quant_flag,
    set_fixpipe_nz2nd_flag,
)
from .instructions.fixpipe_params import (
    DataCopyCO12DstParams,
    FixpipeConfig,
    FixpipeParamsArch3510,
    FixpipeParamsV220,
    QuantModes,
)
from .instructions.image_to_columns import LoadData3DParamsV2, LoadDataRepeatParam, set_load_data_repeat
from .instructions.load_data import (
    LoadData2DParams,
    LoadData2DParamsV2,
    LoadData2dTransposeParams,
    LoadData2dTransposeParamsV2,
    broad_cast_vec_to_mm,
    load_data,
    load_data_with_transpose,
)
from .instructions.loop_mode import DataCopyMVType, LoopModeParams, reset_loop_mode_para, set_loop_mode_para
from .instructions.masks import (
    MASK_PLACEHOLDER,
    MaskMode,
    reset_mask,
    set_mask_count,
    set_mask_norm,
    set_vector_mask,
)
from .instructions.mmad import MmadParams, mmad
from .instructions.pipe import ExternBufPool, TBufPool, TPipe, get_tpipe_ptr
from .instructions.queues import TBuf, TQue, TQueBind
from .instructions.sync import pipe_barrier, set_flag, wait_flag
from .instructions.system import (
    ascend_is_aic,
    ascend_is_aiv,
    ceildiv,
    get_block_idx,
    get_block_num,
    get_data_block_size_in_bytes,
    get_npu_arch,
    get_runtime_ub_size,
    get_sub_block_idx,
    get_sub_block_num,
    get_task_ratio,
    get_ub_size_in_bytes,
    get_vec_len,
    init_soc_state,
)
from .instructions.vector import BinaryRepeatParams, UnaryRepeatParams, abs, add, duplicate, muls
from .instructions.vector_moves import CopyRepeatParams, RoundMode, cast, copy, gather
from .kernel import jit
from .pointers import GlobalAddress
from .tensor_list import ListTensorDesc, TensorDesc, TensorList
from .tensors import GlobalTensor, LocalTensor

half, float, double = float16, float32, float64
