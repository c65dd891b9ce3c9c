"""The kernel language: PyAsc's names, and extensions for what Ascend C has beyond them."""

from ..dtypes import (
    DType as DataType,
)
from ..dtypes import (
    bfloat16,
    bool_,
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
from . import reg
from .enums import HardEvent, PipeID, TPosition
from .frontend.builtins import ConstExpr, static_range
from .frontend.builtins import run_time_range as range
from .instructions.data_copy import DataCopyParams, data_copy
from .instructions.data_copy_pad import (
    DataCopyExtParams,
    DataCopyPadExtParams,
    DataCopyPadParams,
    data_copy_pad,
)
from .instructions.pipe import TPipe
from .instructions.queues import TBuf, TQue, TQueBind
from .instructions.sync import pipe_barrier, set_flag, wait_flag
from .instructions.system import (
    ceildiv,
    get_block_idx,
    get_block_num,
    get_data_block_size_in_bytes,
    get_vec_len,
)
from .instructions.vector import BinaryRepeatParams, add, duplicate
from .kernel import jit
from .pointers import GlobalAddress
from .tensors import GlobalTensor, LocalTensor

half, float, double = float16, float32, float64
