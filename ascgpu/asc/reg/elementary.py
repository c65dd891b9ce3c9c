"""Division, roots, exponentials and logarithms, which flush subnormals to zero unless told not to."""

from __future__ import annotations

import enum
import math
from dataclasses import dataclass
from functools import partial

from ...dtypes import DType, float32, unsigned
from ...ir.arithmetic import bitcast, call, const, where
from ...ir.expr import Expr
from ..define import supported
from ..instructions import lane_functions
from ..instructions.types import HALF_FLOAT
from ..signatures import Flag, check_argument
from .arithmetic import NOT_BFLOAT16
from .lanewise import Form, LaneFunction, check, register_forms, write_active
from .masks import MaskReg
from .registers import ZEROING, MaskMergeMode, RegTensor, one_of, register_instruction
from .special import saturated

ExpAlgo = enum.Enum("ExpAlgo", "INTRINSIC PRECISION_1ULP_FTZ_TRUE PRECISION_1ULP_FTZ_FALSE")
LnAlgo = LogAlgo = Log2Algo = Log10Algo = ExpAlgo
SqrtAlgo = enum.Enum(
    "SqrtAlgo",
    "INTRINSIC FAST_INVERSE PRECISION_1ULP_FTZ_TRUE PRECISION_0ULP_FTZ_FALSE PRECISION_1ULP_FTZ_FALSE",
)
DivAlgo = enum.Enum(
    "DivAlgo",
    """INTRINSIC DIFF_COMPENSATION PRECISION_1ULP_FTZ_TRUE PRECISION_0ULP_FTZ_TRUE PRECISION_0ULP_FTZ_FALSE
    PRECISION_1ULP_FTZ_FALSE""",
)


@dataclass(frozen=True)
class ExpSpecificMode:
    mrg_mode: MaskMergeMode = ZEROING
    algo: ExpAlgo = ExpAlgo.INTRINSIC


LnSpecificMode = LogSpecificMode = Log2SpecificMode = Log10SpecificMode = ExpSpecificMode


@dataclass(frozen=True)
class SqrtSpecificMode:
    mrg_mode: MaskMergeMode = ZEROING
    precision_mode: Flag = False
    """For float32 it stands for FAST_INVERSE."""
    algo: SqrtAlgo = SqrtAlgo.INTRINSIC


@dataclass(frozen=True)
class DivSpecificMode:
    mrg_mode: MaskMergeMode = ZEROING
    precision_mode: Flag = False
    """It changes nothing here, where every quotient is correctly rounded."""
    algo: DivAlgo = DivAlgo.INTRINSIC


_Mode = MaskMergeMode | ExpSpecificMode | SqrtSpecificMode | DivSpecificMode


def flushed(x: Expr) -> Expr:
    """A subnormal becomes a zero of its sign."""
    if x.dtype.kind != "float":
        return x
    word = unsigned(x.dtype.size)
    bits, exponent = bitcast(x, word), bitcast(const(math.inf, x.dtype), word)
    return bitcast(where(bits & exponent == 0, bits & 1 << word.bits - 1, bits), x.dtype)


def _keeps_subnormals(mode: _Mode, dtype: DType) -> bool:
    """It also refuses a mode that does not go with the type."""
    if isinstance(mode, MaskMergeMode):
        one_of("mode", mode, ZEROING)
        return False
    one_of("mrg_mode", mode.mrg_mode, ZEROING)
    algo = check_argument("algo", mode.algo, type(type(mode).algo)).name
    if algo in ("FAST_INVERSE", "DIFF_COMPENSATION") or "0ULP" in algo:
        supported(dtype, [float32])
    if algo.endswith("FTZ_FALSE"):
        supported(dtype, HALF_FLOAT)
    precise = isinstance(mode, SqrtSpecificMode) and check_argument(
        "precision_mode", mode.precision_mode, Flag
    )
    return algo.endswith(("FTZ_FALSE", "FAST_INVERSE")) or (precise and dtype is float32)


def _apply(
    function: LaneFunction, mode: _Mode, mask: MaskReg, dst: RegTensor, *sources: RegTensor, flushes: str
) -> None:
    """`flushes` says on which sides a subnormal can matter: `in`, `out` or `in out`."""
    sides = () if _keeps_subnormals(mode, dst.dtype) else flushes.split()
    result = function(*(flushed(each.read()) if "in" in sides else each.read() for each in sources))
    write_active(dst, saturated(flushed(result) if "out" in sides else result), mask)


def _of_one(name: str, function: LaneFunction, flushes: str) -> Form:
    def form(
        dst: RegTensor, src: RegTensor, mask: MaskReg, *, mode: MaskMergeMode | ExpSpecificMode = ZEROING
    ) -> None:
        check(HALF_FLOAT, dst=dst, src=src)
        _apply(function, mode, mask, dst, src, flushes=flushes)

    return register_forms(name, form)


exp = _of_one("exp", lane_functions.exp, "out")
ln = _of_one("ln", lane_functions.ln, "in")
log = _of_one("log", lane_functions.ln, "in")
log2 = _of_one("log2", partial(call, "log2"), "in")
log10 = _of_one("log10", partial(call, "log10"), "in")


@register_instruction
def sqrt(
    dst: RegTensor, src: RegTensor, mask: MaskReg, *, mode: MaskMergeMode | SqrtSpecificMode = ZEROING
) -> None:
    check(HALF_FLOAT, dst=dst, src=src)
    _apply(lane_functions.sqrt, mode, mask, dst, src, flushes="in")


@register_instruction
def div(
    dst: RegTensor,
    src0: RegTensor,
    src1: RegTensor,
    mask: MaskReg,
    *,
    mode: MaskMergeMode | DivSpecificMode = ZEROING,
) -> None:
    """Integers truncate, and give 0 for a divisor of 0."""
    check(NOT_BFLOAT16, dst=dst, src0=src0, src1=src1)
    _apply(lane_functions.divide, mode, mask, dst, src0, src1, flushes="in out")
