"""Reductions by pairwise trees, and histograms."""

from __future__ import annotations

import enum

from ...chips import BLOCKS_PER_VECTOR, VECTOR
from ...dtypes import DType, float16, float32, int16, int32, int64, uint8, uint16, uint32, uint64, unsigned
from ...errors import CompileError
from ...ir import builder
from ...ir.arithmetic import bitcast, cast, const, where
from ...ir.builder import load, store
from ...ir.expr import Lane
from ..define import supported
from ..instructions import lane_functions
from ..instructions.trees import SUM, Fold, pairwise
from ..instructions.types import HALF_FLOAT
from ..tensors import scratch
from .lanewise import blend, check
from .masks import MaskReg
from .registers import ZEROING, MaskMergeMode, RegTensor, register_instruction
from .special import saturated

ReduceType = enum.Enum("ReduceType", "SUM MAX MIN", start=0)
PairReduce = enum.Enum("PairReduce", "SUM", start=0)
HistogramsBinType = enum.Enum("HistogramsBinType", "BIN0 BIN1", start=0)
HistogramsType = enum.Enum("HistogramsType", "FREQUENCY ACCUMULATE", start=0)

_FOLDS = {
    ReduceType.SUM: Fold(lambda left, right: saturated(SUM.combine(left, right))),
    ReduceType.MAX: Fold(lane_functions.maximum, 1),
    ReduceType.MIN: Fold(lane_functions.minimum, -1),
}
_B16_B32 = (int16, uint16, int32, uint32, float16, float32)


def _terms(src: RegTensor, mask: MaskReg, fold: Fold) -> RegTensor:
    """The source, with the fold's identity in its inactive lanes."""
    active = mask.active(src.trait.lane_type(src.dtype))
    return RegTensor.holding(blend(active, src.read(), fold.identity(src.dtype)), trait=src.trait, spare=1)


def _folded(terms: RegTensor, fold: Fold, results: int, each: int, dtype: DType) -> RegTensor:
    """A register whose first lanes each fold so many neighbouring terms, the rest being unwritten."""
    for level in range(each.bit_length() - 1):
        left, right = (cast(load(terms.from_lane(odd, 2)), dtype) for odd in range(2))
        terms = RegTensor.holding(fold.combine(left, right), [results * each >> level + 1], spare=level % 2)
    return terms


def _write_first(dst: RegTensor, src: RegTensor, count: int) -> None:
    dst.write(const(0, dst.dtype))
    dst.write(src.read(), [count])


def _check_result(dst: RegTensor, src: RegTensor, how: ReduceType) -> None:
    widened = {int16: int32, uint16: uint32} if how is ReduceType.SUM else {}
    if dst.dtype is not (result := widened.get(src.dtype, src.dtype)):
        raise CompileError(f"`dst` must be {result} for this reduction of {src.dtype}, not {dst.dtype}.")


@register_instruction
def reduce(
    dst: RegTensor,
    src: RegTensor,
    mask: MaskReg,
    *,
    type: ReduceType = ReduceType.SUM,
    mode: MaskMergeMode = ZEROING,
) -> None:
    """Lane 0 combines the active lanes, and the others become 0.

    But after MAX or MIN, the bits of lane 1 are the number of the first active lane that has the result.
    """
    lane_type, fold = check((*_B16_B32, int64, uint64), mode, src=src), _FOLDS[type]
    _check_result(dst, src, type)
    result, word = (
        _folded(_terms(src, mask, fold), fold, 1, src.lanes, dst.dtype).lowest(),
        unsigned(dst.dtype.size),
    )
    rest = const(0, word)
    if type is not ReduceType.SUM:
        lanes = src.read()
        found = mask.active(lane_type) & ((bitcast(lanes, word) == bitcast(result, word)) | (lanes != lanes))
        first = builder.reduce("minimum", [src.lanes], cast(where(found, Lane(0), src.lanes), int64))
        rest = where(Lane(0) == 1, cast(first % src.lanes, word), rest)
    dst.write(where(Lane(0) == 0, bitcast(result, word), rest))


@register_instruction
def reduce_data_block(
    dst: RegTensor,
    src: RegTensor,
    mask: MaskReg,
    *,
    type: ReduceType = ReduceType.SUM,
    mode: MaskMergeMode = ZEROING,
) -> None:
    """Lane k, below 8, combines the active lanes of block k. The other lanes become 0."""
    check(_B16_B32, mode, src=src)
    _check_result(dst, src, type)
    fold, blocks = _FOLDS[type], BLOCKS_PER_VECTOR
    _write_first(dst, _folded(_terms(src, mask, fold), fold, blocks, src.lanes // blocks, dst.dtype), blocks)


@register_instruction
def pair_reduce_elem(
    dst: RegTensor,
    src: RegTensor,
    mask: MaskReg,
    *,
    type: PairReduce = PairReduce.SUM,
    mode: MaskMergeMode = ZEROING,
) -> None:
    """The sums of neighbouring lanes, inactive ones counting as 0, and then zeros."""
    check(HALF_FLOAT, mode, dst=dst, src=src)
    fold, pairs = _FOLDS[ReduceType.SUM], src.lanes // 2
    _write_first(dst, _folded(_terms(src, mask, fold), fold, pairs, 2, dst.dtype), pairs)


@register_instruction
def histograms(
    dst: RegTensor, src: RegTensor, mask: MaskReg, *, mode: HistogramsBinType, type: HistogramsType
) -> None:
    """Add to lane n how many active bytes are n, or for BIN1 128 + n. ACCUMULATE counts smaller ones too."""
    supported(src.dtype, [uint8])
    supported(dst.dtype, [uint16])
    groups = 16
    keys, counts = scratch(uint16), scratch(uint16, "scratch2")
    key = where(mask.active(uint8), cast(src.read(), uint16), VECTOR)
    store([src.lanes], (keys.access("keys", [1]), key))
    number, per_group = cast(Lane(1) + mode.value * dst.lanes, uint16), src.lanes // groups
    members = (load(keys.access("keys", [per_group, 0], at=2 * each)) for each in range(per_group))
    hits = [each == number if type is HistogramsType.FREQUENCY else each <= number for each in members]
    subtotal = pairwise(SUM, [cast(hit, uint16) for hit in hits])
    store([groups, dst.lanes], (counts.access("counts", [dst.lanes, 1]), subtotal))
    rows = [load(counts.access("counts", [1], at=VECTOR * group)) for group in range(groups)]
    dst.write(dst.read() + pairwise(SUM, rows))
