"""Conversions that scale by the vector unit's DEQSCALE register."""

from __future__ import annotations

from collections.abc import Sequence

from ...check.require import require
from ...dtypes import bool_, float16, float32, float64, int8, int16, int32, int64, uint8, uint32, uint64
from ...errors import CompileError
from ...formulas import quantisation
from ...formulas.rounding import convert_rounded
from ...ir.arithmetic import bitcast, cast, const
from ...ir.builder import current, let, load, stateful, store
from ...ir.expr import Expr
from ...ir.merge import Stateful
from ..core import CoreState
from ..define import checked, fit, forms, in_memory, supported
from ..enums import TPosition
from ..signatures import Flag, Integer, Number
from ..tensors import LocalTensor
from .repeats import LaneFunction, Mask, over_count, over_repeats
from .types import everywhere
from .vector_forms import UnaryRepeatParams, Work, mixed_operands, vector_instruction

_TABLE_WORDS = 16
_HALF, _WORD, _TABLE = range(3)
_SETTERS = ("scale", "scale, offset, sign_mode", "vdeq, vdeq_info")


@stateful
class _DeqScale(CoreState):
    bits: Expr = const(0, uint64)
    """A float16's, or a scale word, or the address in UB of a table of such words."""
    holds: Expr = const(-1, int32)
    """Which of the three."""

    def set(self, holds: int, bits: Expr) -> None:
        self.holds, self.bits = const(holds, int32), let(cast(bits, uint64), "deq_scale")

    def get(self, holds: int) -> Expr:
        require(self.holds == holds, "param-range", f"This needs set_deq_scale({_SETTERS[holds]}) first.")
        return self.bits


@stateful
class VdeqInfo(Stateful):
    """A scale, an offset and a sign mode for each of the 16 elements of a block."""

    scale: Sequence[Number]
    offset: Sequence[Integer]
    sign_mode: Sequence[Integer]

    @checked
    def __init__(
        self, scale: Sequence[Number], offset: Sequence[Integer], sign_mode: Sequence[Integer]
    ) -> None:
        if {len(scale), len(offset), len(sign_mode)} != {_TABLE_WORDS}:
            raise CompileError(f"Each of VdeqInfo's lists must have {_TABLE_WORDS} items.")
        self.scale, self.offset, self.sign_mode = tuple(scale), tuple(offset), tuple(sign_mode)


def _word(scale: Number, offset: Integer, sign_mode: Integer) -> Expr:
    scale_bits = cast(bitcast(cast(scale, float32), uint32), int64)
    word = (
        scale_bits | (fit("offset", offset, int16) & 0x1FF) << 37 | cast(cast(sign_mode, bool_), int64) << 46
    )
    return cast(word, uint64)


def _set_half(scale: Number) -> None:
    """For int32 to float16, a float16 scale."""
    _DeqScale.of_core().set(_HALF, bitcast(cast(scale, float16), int16))


def _set_word(scale: Number, offset: Integer, sign_mode: Integer) -> None:
    """For int16 to 8 bits: a scale cut to 10 bits of fraction, a 9-bit offset, and True for int8."""
    _DeqScale.of_core().set(_WORD, _word(scale, offset, sign_mode))


def _set_table(vdeq: LocalTensor, vdeq_info: VdeqInfo) -> None:
    """Or 16 of each, which are packed into `vdeq`, 16 uint64s that `cast_deq` reads."""
    in_memory("UB", vdeq=vdeq)
    supported(vdeq.dtype, [uint64])
    current().pipe = "V"  # documented kernels put no flag between this and `cast_deq`
    for index, each in enumerate(zip(vdeq_info.scale, vdeq_info.offset, vdeq_info.sign_mode, strict=True)):
        store((), (vdeq.access("vdeq", at=index * uint64.size), _word(*each)))
    _DeqScale.of_core().set(_TABLE, vdeq.start)


set_deq_scale = forms("set_deq_scale", "S", _set_half, _set_word, _set_table)


def to_scaled_half() -> LaneFunction:
    """An int32 times the register's float16, rounded once and saturated."""
    scale = let(cast(bitcast(cast(_DeqScale.of_core().get(_HALF), int16), float16), float64), "scale")
    return lambda x: convert_rounded(cast(x, float64) * scale, float16, saturate=True)


def _scale_word(dst: LocalTensor, is_vec_deq: bool) -> list[Expr]:
    """Its low and high halves; from a table, those of each element's place in its block."""
    if is_vec_deq:
        table = LocalTensor(uint32, TPosition.VECCALC, 0).moved(_DeqScale.of_core().get(_TABLE))
        return [load(table.access("vdeq", [0, 0, 2], at=at)) for at in (0, uint32.size)]
    word, signed = _DeqScale.of_core().get(_WORD), dst.dtype is int8
    require(word >> 46 & 1 == signed, "param-range", f"For {dst.dtype}, `sign_mode` must be {signed}.")
    return [let(cast(each, uint32)) for each in (word, word >> 32)]


_TO_BYTES = ((int16, int8), (int16, uint8))
_PAIRS = everywhere((*_TO_BYTES, (int32, float16))) | {2002: _TO_BYTES}


def _plan(
    params: UnaryRepeatParams | None, dst: LocalTensor, src: LocalTensor, is_vec_deq: bool, half_block: bool
) -> Work:
    target, source = mixed_operands(_PAIRS, params, dst, src=src)
    if dst.dtype is float16:
        return to_scaled_half(), [target, source]
    low, high = _scale_word(dst, is_vec_deq)

    def to_byte(x: Expr) -> Expr:
        return bitcast(quantisation.to_byte(quantisation.scale(x, low), high), dst.dtype)

    return to_byte, [target._replace(half=int(half_block)), source]


def _by_count(
    dst: LocalTensor, src: LocalTensor, count: Integer, is_vec_deq: Flag = True, half_block: Flag = True
) -> None:
    over_count(*_plan(None, dst, src, is_vec_deq, half_block), count, True)


def _by_repeats(
    dst: LocalTensor,
    src: LocalTensor,
    mask: Mask,
    repeat_times: Integer,
    repeat_params: UnaryRepeatParams,
    is_set_mask: Flag = True,
    is_vec_deq: Flag = True,
    half_block: Flag = True,
) -> None:
    over_repeats(*_plan(repeat_params, dst, src, is_vec_deq, half_block), mask, repeat_times, is_set_mask)


cast_deq = vector_instruction(
    "cast_deq",
    """Scale by what `set_deq_scale` gave, and saturate: int32 to float16, or int16 to 8 bits.

    Each block of int16s fills half of a block of `dst`: the last 16 bytes with `half_block`, else the first.
    """,
    *(_by_count, _by_repeats),
    repeat_time="repeat_times",
)
