"""Changing type. Of two types of different widths, the narrow one takes one slot in each wide lane."""

from __future__ import annotations

import enum
import math
from collections.abc import Callable
from dataclasses import dataclass

from ...dtypes import (
    DType,
    bfloat16,
    float8_e4m3fn,
    float8_e5m2,
    float16,
    float32,
    hifloat8,
    int4x2,
    int8,
    int16,
    int32,
    int64,
    uint8,
    uint16,
    uint32,
    unsigned,
)
from ...formulas.basic import Array
from ...formulas.codes import DECODERS, to_float8, to_hifloat8, to_int4x2
from ...formulas.rounding import Rounding, convert_rounded, round_to_integral
from ...ir import arithmetic
from ...ir.arithmetic import bitcast, maximum, minimum, where, widen
from ...ir.expr import Expr, Lane
from ..define import Refusal, supported
from ..instructions import lane_functions
from ..instructions.lane_functions import ROUNDINGS, RoundMode
from ..instructions.types import HALF_FLOAT
from ..signatures import Number, check_argument
from ..status import partly
from .elementary import flushed
from .lanewise import blend, check, scalar_for, write_active
from .masks import MaskReg
from .registers import (
    ZEROING,
    MaskMergeMode,
    RegTensor,
    RegTrait,
    one_of,
    register_instruction,
    stored_as,
)
from .special import Control, cast_saturates

RegLayout = enum.Enum("RegLayout", "UNKNOWN ZERO ONE TWO THREE", start=-1)
SatMode = enum.Enum("SatMode", "UNKNOWN NO_SAT SAT", start=-1)


@dataclass(frozen=True)
class CastTrait:
    layout_mode: RegLayout = RegLayout.UNKNOWN
    sat_mode: SatMode = SatMode.UNKNOWN
    """It counts only once bit 60 of CTRL is cleared; see `set_ctrl_spr`."""
    mrg_mode: MaskMergeMode = MaskMergeMode.UNKNOWN
    round_mode: RoundMode = RoundMode.CAST_NONE


_PLAIN = CastTrait(RegLayout.ZERO)
_DIRECTED = tuple(RoundMode[f"CAST_{name}"] for name in ("NONE", "RINT", "FLOOR", "CEIL", "ROUND", "TRUNC"))
_TO_HIFLOAT8 = (RoundMode.CAST_ROUND, RoundMode.CAST_HYBRID)
_EXACT = tuple(RoundMode)
_TARGETS: dict[DType, dict[DType, tuple[RoundMode, ...]]] = {
    int4x2: dict.fromkeys([int16, float16, bfloat16], _EXACT),
    int8: dict.fromkeys([int16, int32, float16], _EXACT),
    uint8: dict.fromkeys([uint16, uint32, float16], _EXACT),
    hifloat8: dict.fromkeys([float16, float32], _EXACT),
    float8_e4m3fn: {float32: _EXACT},
    float8_e5m2: {float32: _EXACT},
    int16: {**dict.fromkeys([int4x2, uint8, int32, uint32, float32], _EXACT), float16: _DIRECTED},
    uint16: dict.fromkeys([uint8, uint32], _EXACT),
    float16: {
        **dict.fromkeys([int4x2, int8, uint8, int16, int32, bfloat16], _DIRECTED),
        hifloat8: _TO_HIFLOAT8,
        float32: _EXACT,
    },
    bfloat16: {float16: _DIRECTED, int32: _DIRECTED, float32: _EXACT},
    int32: {**dict.fromkeys([uint8, int16, uint16, int64], _EXACT), float32: _DIRECTED},
    uint32: dict.fromkeys([uint8, int16, uint16], _EXACT),
    float32: {
        **dict.fromkeys([int16, int32, int64, bfloat16], _DIRECTED),
        **dict.fromkeys([float8_e4m3fn, float8_e5m2], _DIRECTED[:2]),
        hifloat8: _TO_HIFLOAT8,
        float16: (*_DIRECTED, RoundMode.CAST_ODD),
    },
    int64: {int32: _EXACT, float32: _DIRECTED},
}
"""The modes that each conversion takes. One that cannot round ignores its mode."""
_FIXED_SATURATION = {(int16, uint32): True, (float16, int32): True, (float16, bfloat16): False}


def _relayed(
    dst: RegTensor,
    sources: list[RegTensor],
    mask: MaskReg,
    layout: RegLayout,
    function: Callable[..., Expr],
    sizes: tuple[int, int] | None = None,
) -> None:
    """Apply a function whose operands and result have `sizes` bytes, by default those of their types.

    The mask is the source's: a lane is active if the element that it reads is.
    """
    if dst.lanes == sources[0].lanes:
        write_active(dst, function(*(each.read() for each in sources)), mask)
        return
    if RegTrait.RegTraitNumTwo in (dst.trait, sources[0].trait):
        raise Refusal("param-range", "a pair of registers converts only to or from a 32-bit type.")
    before, after = sizes or (sources[0].dtype.size, dst.dtype.size)
    word, slots = unsigned(max(before, after)), max(before, after) // min(before, after)
    one_of("the layout", layout, *list(RegLayout)[1 : 1 + slots])
    slot = layout.value * min(before, after)
    read_at, write_at = (slot, 0) if before < after else (0, slot)
    kind = stored_as(sources[0].dtype) if before == sources[0].dtype.size else word
    operands = (arithmetic.cast(each.read(word) >> 8 * read_at, unsigned(before)) for each in sources)
    result = bitcast(function(*(bitcast(each, kind) for each in operands)), unsigned(after))
    active = mask.active(kind, Lane(0) * slots + layout.value) if read_at else mask.active(word)
    dst.write(blend(active, arithmetic.cast(result, word) << 8 * write_at))


def _converted(x: Expr, source: DType, target: DType, trait: CastTrait) -> Array:
    """For int4x2, the other side is a uint32 that holds two elements."""
    rounding = ROUNDINGS.get(trait.round_mode, Rounding.NEAREST_EVEN)
    saturate = cast_saturates(not (target.is_integer or target is int4x2), trait.sat_mode is SatMode.SAT)
    if source is int4x2:
        return lane_functions.from_nibbles(x, target)
    if target is int4x2:
        halves = (bitcast(arithmetic.cast(each, uint16), source) for each in (x, x >> 16))
        return to_int4x2(*(_to_int4(each, rounding, saturate) for each in halves))
    if source.kind == "code":
        return arithmetic.cast(DECODERS[source](x)[0], target)
    if target is hifloat8:
        return to_hifloat8(x, saturate, trait.round_mode is RoundMode.CAST_HYBRID)
    if target.kind == "code":
        return to_float8(x, target, saturate & (~Control.of_core().nan_stays | (x == x)))
    return convert_rounded(x, target, rounding, saturate=_FIXED_SATURATION.get((source, target), saturate))


def _to_int4(x: Expr, rounding: Rounding, saturate: Expr) -> Expr:
    whole = convert_rounded(x, int32, rounding, saturate=True)
    limited = saturate | (arithmetic.absolute(x) == math.inf if x.dtype.kind == "float" else False)
    return where(limited, minimum(maximum(whole, -8), 7), whole)


@partly("not the 4-bit floats or e8m0, which have no dtype here")
@register_instruction
def cast(dst: RegTensor, src: RegTensor, mask: MaskReg, *, trait: CastTrait = _PLAIN) -> None:
    """Inactive lanes, and the slots that a narrower result does not take, become 0."""
    for name, default in vars(CastTrait()).items():
        check_argument(name, getattr(trait, name), type(default))
    supported(src.dtype, list(_TARGETS))
    supported(dst.dtype, list(_TARGETS[src.dtype]))
    one_of("round_mode", trait.round_mode, *_TARGETS[src.dtype][dst.dtype])
    one_of("mrg_mode", trait.mrg_mode, ZEROING, MaskMergeMode.UNKNOWN)
    sizes = (1, 4) if src.dtype is int4x2 else (4, 1) if dst.dtype is int4x2 else None
    _relayed(dst, [src], mask, trait.layout_mode, lambda x: _converted(x, src.dtype, dst.dtype, trait), sizes)


@register_instruction
def truncate(
    dst: RegTensor,
    src: RegTensor,
    mask: MaskReg,
    *,
    round_mode: RoundMode = RoundMode.CAST_NONE,
    mode: MaskMergeMode = ZEROING,
) -> None:
    """Round to a whole number of the same type."""
    check((*HALF_FLOAT, bfloat16), mode, dst=dst, src=src)
    one_of("round_mode", round_mode, *_DIRECTED)
    write_active(dst, round_to_integral(src.read(), ROUNDINGS[round_mode]), mask)


@register_instruction
def exp_sub(
    dst: RegTensor,
    src0: RegTensor,
    src1: RegTensor,
    mask: MaskReg,
    *,
    layout: RegLayout = RegLayout.ZERO,
    mode: MaskMergeMode = ZEROING,
) -> None:
    """`exp(src0 - src1)`, worked out and given as float32."""
    check(HALF_FLOAT, mode, src0=src0, src1=src1)
    supported(dst.dtype, [float32])
    _relayed(dst, [src0, src1], mask, layout, lambda x, y: flushed(lane_functions.exp(widen(x) - widen(y))))


@register_instruction
def muls_cast(
    dst: RegTensor, src: RegTensor, scalar: Number, mask: MaskReg, *, layout: RegLayout = RegLayout.ZERO
) -> None:
    """The float32 product as float16, with halves rounded away from zero."""
    supported(src.dtype, [float32])
    supported(dst.dtype, [float16])
    scale, trait = scalar_for(src, scalar), CastTrait(round_mode=RoundMode.CAST_ROUND)
    _relayed(dst, [src], mask, layout, lambda x: _converted(x * scale, float32, float16, trait))
