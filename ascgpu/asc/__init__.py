"""The kernel language: PyAsc's names, and extensions for what Ascend C has beyond them."""

import importlib as _importlib
import typing as _typing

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
from .arrays import array
from .constants import *
from .enums import CacheMode, CacheRwMode, HardEvent, Hardware, KernelType, PipeID, TPosition
from .frontend.builtins import ConstExpr, static_range
from .frontend.builtins import run_time_range as range
from .frontend.scalars import ceildiv
from .instructions.allocator import *
from .instructions.atomics import *
from .instructions.automatic import *
from .instructions.barriers import *
from .instructions.copy_blocks import *
from .instructions.copy_fractals import *
from .instructions.copy_nddma import *
from .instructions.copy_slices import *
from .instructions.cross_core import *
from .instructions.data_copy import *
from .instructions.data_copy_pad import *
from .instructions.debug import *
from .instructions.fixpipe import *
from .instructions.fixpipe_params import *
from .instructions.hints import *
from .instructions.image_to_columns import *
from .instructions.load_data import *
from .instructions.loop_mode import *
from .instructions.masks import *
from .instructions.mmad import *
from .instructions.pipe import *
from .instructions.proposals import *
from .instructions.queues import *
from .instructions.scalar import *
from .instructions.sorting import *
from .instructions.sparse import *
from .instructions.sync import *
from .instructions.system import *
from .instructions.transposes import *
from .instructions.vector import *
from .instructions.vector_casts import *
from .instructions.vector_compare import *
from .instructions.vector_fused import *
from .instructions.vector_indexed import *
from .instructions.vector_moves import *
from .instructions.vector_reduce import *
from .kernel import jit
from .matmul_enums import *
from .pointers import GlobalAddress
from .shapes import DataFormat, ShapeInfo, get_shape_size
from .struct import Field, Struct, StructField
from .tensor_list import ListTensorDesc, TensorDesc, TensorList
from .tensors import GlobalTensor, LocalTensor

half, double, int_ = float16, float64, int32
float = float_ = float32

if _typing.TYPE_CHECKING:
    from . import adv, reg
    from .adv import SoftMaxShapeInfo
    from .reg import SpecialPurposeReg, clear_spr, get_ctrl_spr, get_spr, reset_ctrl_spr, set_ctrl_spr

_LATE = {
    **dict.fromkeys(("adv", "SoftMaxShapeInfo"), "adv"),
    **dict.fromkeys(("reg", "SpecialPurposeReg", "clear_spr", "get_spr"), "reg"),
    **dict.fromkeys(("get_ctrl_spr", "reset_ctrl_spr", "set_ctrl_spr"), "reg"),
}
"""Names whose packages are imported when they are first used, because many kernels need neither."""


def __getattr__(name: str) -> _typing.Any:
    if name == "__all__":
        return [each for each in __dir__() if each[0] != "_"]
    if name not in _LATE:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    package = _importlib.import_module(f".{_LATE[name]}", __name__)
    return package if name == _LATE[name] else getattr(package, name)


def __dir__() -> list[str]:
    return sorted({*globals(), *_LATE})
