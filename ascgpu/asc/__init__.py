"""The kernel language: PyAsc's names, and extensions for what Ascend C has beyond them."""

import importlib as _importlib
import typing as _typing
from importlib import util as _util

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
from .instructions.atomics import *
from .instructions.automatic import *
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
from .instructions.loop_mode import *
from .instructions.masks import *
from .instructions.pipe import *
from .instructions.queues import *
from .instructions.scalar import *
from .instructions.sync import *
from .instructions.system import *
from .instructions.vector import *
from .instructions.vector_casts import *
from .instructions.vector_moves import *
from .instructions.vector_reduce import *
from .kernel import jit
from .pointers import GlobalAddress
from .shapes import DataFormat, ShapeInfo, get_shape_size
from .struct import Field, Struct, StructField
from .tensor_list import ListTensorDesc, TensorDesc, TensorList
from .tensors import GlobalTensor, LocalTensor

half, double, int_ = float16, float64, int32
float = float_ = float32

if _typing.TYPE_CHECKING:
    from .rarer import *


def __getattr__(name: str) -> _typing.Any:
    if name in ("adv", "reg"):
        return _importlib.import_module(f".{name}", __name__)
    if name == "__all__":
        return [each for each in __dir__() if each[0] != "_"]
    # `from . import module` asks here first.
    if name[0] == "_" or _util.find_spec(f"{__name__}.{name}") or name not in __dir__():
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return globals()[name]


def __dir__() -> list[str]:
    rarer = _importlib.import_module(".rarer", __name__)
    for name in vars(rarer).keys() - globals().keys():
        globals()[name] = getattr(rarer, name)
    return sorted(globals())
