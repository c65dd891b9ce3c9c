"""Changing the type of elements."""

from __future__ import annotations

from functools import partial

from ...dtypes import (
    DType,
    bfloat16,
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
)
from ...formulas import codes
from ...formulas.basic import clamp
from ...formulas.rounding import round_to_integral
from ...ir import arithmetic
from ...ir.arithmetic import bitcast, where
from ...ir.expr import Expr
from ..core import this_core
from ..define import Refusal, in_memory, instruction, multiple_of, wide
from ..signatures import Flag, Integer
from ..tensors import LocalTensor
from .lane_functions import ROUNDINGS, RoundMode, from_nibbles
from .repeats import LaneFunction, Mask, over_count, over_repeats, over_repeats_of_pairs
from .saturation import Saturation, SaturationMode, converted, get_saturation_flag, set_saturation_flag
from .vector_dequantisation import VdeqInfo, cast_deq, set_deq_scale, to_scaled_half
from .vector_forms import UnaryRepeatParams, Work, operands, strided, vector_instruction

__all__ = [
    "RoundMode",
    "SaturationMode",
    "VdeqInfo",
    "cast",
    "cast_deq",
    "get_saturation_flag",
    "set_deq_scale",
    "set_saturation_flag",
    "truncate",
]

_Casts = dict[tuple[DType, DType], frozenset[RoundMode]]


def _modes(names: str) -> frozenset[RoundMode]:
    return frozenset(RoundMode[f"CAST_{name}"] for name in names.split())


def _casts(modes: frozenset[RoundMode], targets: dict[DType, tuple[DType, ...]]) -> _Casts:
    return {(source, target): modes for source, each in targets.items() for target in each}


_NONE, _RINT, _FIVE = _modes("NONE"), _modes("RINT"), _modes("RINT FLOOR CEIL ROUND TRUNC")
_ANY = _NONE | _FIVE | _modes("ODD")
_COMMON = _casts(_NONE, {int8: (float16,), uint8: (float16,), float16: (float32,), int32: (int16,)}) | {
    (float16, int32): _FIVE,
    (float32, int32): _FIVE,
    (float32, int64): _FIVE,
    (int32, float16): _ANY,
}
_ON_2002 = (
    _COMMON
    | _casts(_NONE, {int16: (float16,), float16: (int4x2,), int32: (float32,)})
    | _casts(_NONE | _FIVE - _RINT, {float16: (int8, uint8)})
    | {(float16, int16): _RINT, (float32, float16): _modes("NONE ODD")}
)
_ON_2201 = (
    _COMMON
    | _casts(
        _NONE, {int4x2: (float16,), int16: (float32,), bfloat16: (float32,), int32: (int64,), int64: (int32,)}
    )
    | _casts(
        _FIVE, {float16: (int16,), bfloat16: (int32,), float32: (int16, bfloat16, float32), int64: (float32,)}
    )
    | _casts(_NONE | _FIVE, {int16: (float16,), float16: (int4x2, int8, uint8), int32: (float32,)})
    | {(float32, float16): _ANY}
)
_ON_3510 = (
    _ON_2201
    | _casts(_NONE, {int4x2: (int16, bfloat16), int8: (int16, int32), uint8: (uint16, uint32)})
    | _casts(_NONE, {int16: (int4x2, uint8, int32, uint32), uint16: (uint8, uint32)})
    | _casts(_NONE, {int32: (uint8, uint16), uint32: (uint8, int16, uint16)})
    | _casts(_NONE, {hifloat8: (float16, float32), float8_e4m3fn: (float32,), float8_e5m2: (float32,)})
    | _casts(
        _FIVE, {float16: (bfloat16,), bfloat16: (float16,), int64: (float64,), float64: (bfloat16, float32)}
    )
    | _casts(_modes("TRUNC"), {float64: (int32, int64)})
    | _casts(_modes("ROUND HYBRID"), {float16: (hifloat8,), float32: (hifloat8,)})
    | _casts(_RINT, {float32: (float8_e4m3fn, float8_e5m2)})
)
_CASTS = {2002: _ON_2002, 2201: _ON_2201, 3510: _ON_3510}


def _check_pair(source: DType, target: DType, mode: RoundMode) -> None:
    chip = this_core().chip
    table = _CASTS[chip.arch]
    if (source, target) not in table:
        listing = ", ".join(str(b) for a, b in table if a is source) or "nothing"
        raise Refusal("param-range", f"on {chip}, {source} converts to {listing}, and not to {target}.")
    if mode not in table[source, target]:
        listing = " or ".join(each.name for each in sorted(table[source, target]))
        raise Refusal("param-range", f"on {chip}, {source} to {target} takes {listing}, not {mode.name}.")


def _to_nibbles(source: DType, mode: RoundMode) -> LaneFunction:
    def nibble(bits: Expr) -> Expr:
        number = converted(bitcast(arithmetic.cast(bits, uint16), source), int32, ROUNDINGS[mode])
        return where(Saturation.of_core().integers, clamp(number, -8, 7), number)

    return lambda pair: codes.to_int4x2(nibble(pair), nibble(pair >> 16))


def _converter(source: DType, target: DType, mode: RoundMode) -> LaneFunction:
    if int4x2 in (source, target):
        return _to_nibbles(source, mode) if target is int4x2 else partial(from_nibbles, dtype=target)
    if source.kind == "code":
        return lambda code: arithmetic.cast(codes.DECODERS[source](code)[0], target)
    if target is hifloat8:
        return lambda x: codes.to_hifloat8(x, Saturation.of_core().floats, mode is RoundMode.CAST_HYBRID)
    if target.kind == "code":
        return lambda x: codes.to_float8(x, target, Saturation.of_core().floats)
    if (source, target) == (int32, float16):
        return to_scaled_half()
    if source is target:
        return lambda x: round_to_integral(x, ROUNDINGS[mode])
    return lambda x: converted(x, target, ROUNDINGS[mode])


def _plan(params: UnaryRepeatParams | None, mode: RoundMode, dst: LocalTensor, src: LocalTensor) -> Work:
    """A code's lane is its byte. Opposite int4x2, a lane is the two elements that go with one byte."""
    in_memory("UB", dst=dst, src=src)
    _check_pair(src.dtype, dst.dtype, mode)

    def in_lanes(tensor: LocalTensor, other: DType) -> LocalTensor:
        dtype = uint8 if tensor.dtype.kind == "code" else uint32 if other is int4x2 else tensor.dtype
        lanes: LocalTensor = tensor.reinterpret_cast(dtype)
        return lanes

    tensors = strided(params, dst=in_lanes(dst, src.dtype), src=in_lanes(src, dst.dtype))
    return _converter(src.dtype, dst.dtype, mode), tensors


def _cast_count(dst: LocalTensor, src: LocalTensor, round_mode: RoundMode, count: Integer) -> None:
    work = _plan(None, round_mode, dst, src)
    if int4x2 in (dst.dtype, src.dtype):
        multiple_of("count", wide(count), 2)
        count = wide(count) >> 1
    over_count(*work, count, True)


def _cast_repeats(
    dst: LocalTensor,
    src: LocalTensor,
    round_mode: RoundMode,
    mask: Mask,
    repeat_times: Integer,
    repeat_params: UnaryRepeatParams,
    is_set_mask: Flag = True,
) -> None:
    if float64 in (dst.dtype, src.dtype):
        raise Refusal("param-range", "float64 converts only by count.")
    over = over_repeats_of_pairs if int4x2 in (dst.dtype, src.dtype) else over_repeats
    over(*_plan(repeat_params, round_mode, dst, src), mask, repeat_times, is_set_mask)


cast = vector_instruction(
    "cast",
    """Convert each element. A repeat is 256 bytes of the wider type, and int4x2 counts numbers, not bytes.

    float32 to float32 rounds to an integer. int32 to float16 multiplies by `set_deq_scale`'s scale.
    """,
    *(_cast_count, _cast_repeats),
    params="repeat_params",
)


@instruction("V")
def truncate(dst: LocalTensor, src: LocalTensor, count: Integer, *, round_mode: RoundMode) -> None:
    """Round floats to integers, keeping their dtype."""
    checked = operands({3510: (float16, bfloat16, float32)}, dst=dst, src=src)
    if round_mode not in _FIVE:
        raise Refusal("param-range", f"{round_mode.name} is no way to round to an integer.")
    over_count(lambda x: round_to_integral(x, ROUNDINGS[round_mode]), checked, count, True)
