"""Moving elements within UB by offsets and by patterns."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from ...check.require import require
from ...chips import BLOCK, BLOCKS_PER_VECTOR, VECTOR
from ...dtypes import bfloat16, float16, float32, uint8, uint16, uint32, uint64
from ...ir.access import ONE, ZERO
from ...ir.arithmetic import cast, const, maximum, where
from ...ir.builder import load, reduce, stateful, store
from ...ir.control import count
from ...ir.expr import Expr, Lane, Value
from ..core import this_core
from ..define import (
    check_indices,
    fit,
    forms,
    in_memory,
    instruction,
    multiple_of,
    same_dtype,
    supported,
    wide,
    within,
)
from ..descriptors import Descriptor, bits
from ..signatures import Integer
from ..tensors import LocalTensor, scratch
from .placement import are_distinct, in_order, require_separate
from .reduced_repeats import Repeats
from .repeats import Mask, Operand, VectorMask, over_repeats
from .transfer import element_of, extents
from .trees import unchecked
from .types import B8_TO_B64, B16_B32
from .vector_compact import GatherMaskMode, GatherMaskParams, gather_mask, get_gather_mask_remain_count

__all__ = [
    "BrcbRepeatParams",
    "GatherMaskMode",
    "GatherMaskParams",
    "GatherRepeatParams",
    "bilinear_interpolation",
    "brcb",
    "gather_mask",
    "gatherb",
    "get_gather_mask_remain_count",
    "scatter",
]

_BRCB_TYPES = {2002: [each for each in B16_B32 if each is not bfloat16], 2201: B16_B32, 3510: B8_TO_B64}
_SCATTER_TYPES = {2002: (uint16, float16, uint32, float32), 3510: B8_TO_B64}


@stateful
class BrcbRepeatParams(Descriptor):
    """Strides in blocks, from start to start: between a repeat's blocks, and between repeats."""

    dst_blk_stride: Integer = bits(uint16, 1, low=1)
    dst_rep_stride: Integer = bits(uint16, 8)


@stateful
class GatherRepeatParams(Descriptor):
    """As `BrcbRepeatParams`, but a block stride of 0 counts as 1."""

    dst_blk_stride: Integer = bits(uint8, 1)
    dst_rep_stride: Integer = bits(uint8, 8)


def _write_blocks(
    dst: LocalTensor,
    src: LocalTensor,
    repeat_times: Integer,
    params: BrcbRepeatParams | GatherRepeatParams,
    value: Callable[[Expr, Expr], Expr],
) -> None:
    """Eight blocks for each repeat. `value(first, how_many)` has the lanes (repeat, block, word)."""
    repeats, params = fit("repeat_times", repeat_times, uint8, "repeat-overflow"), params.read()
    block, repeat = wide(maximum(params.dst_blk_stride, 1)), wide(params.dst_rep_stride)
    require_separate(dst, src, repeats > 0)

    def turn(first: Expr, many: Expr) -> None:
        words = value(first, many)
        per_block = BLOCK // words.dtype.size
        strides = [repeat * per_block, block * per_block, ONE]
        target = dst.access("dst", strides, dtype=words.dtype, at=first * repeat * BLOCK)
        store([many, BLOCKS_PER_VECTOR, per_block], (target, words))

    in_order(repeats, are_distinct((repeats, repeat), (BLOCKS_PER_VECTOR, block)), turn)


@instruction("V")
def brcb(dst: LocalTensor, src0: LocalTensor, repeat_times: Integer, repeat_params: BrcbRepeatParams) -> None:
    """Fill a block with each of `8 * repeat_times` consecutive elements."""
    in_memory("UB", dst=dst, src0=src0)
    supported(same_dtype(dst=dst, src0=src0), _BRCB_TYPES)
    unit = element_of(dst)

    def elements(first: Expr, _: Expr) -> Expr:
        return load(
            src0.access(
                "src0", [BLOCKS_PER_VECTOR, 1, 0], dtype=unit, at=first * BLOCKS_PER_VECTOR * unit.size
            )
        )

    _write_blocks(dst, src0, repeat_times, repeat_params, elements)


def _require_multiples(name: str, shape: Sequence[Value], offsets: Expr, unit: int) -> None:
    stray = reduce("any", shape, offsets & (unit - 1) != 0)
    require(~stray, "misaligned-address", f"An element of `{name}` is no multiple of {unit}.")


def _gatherb(
    dst: LocalTensor,
    src0: LocalTensor,
    offset: LocalTensor,
    repeat_times: Integer,
    repeat_params: GatherRepeatParams,
) -> None:
    """Block i of the result is the one that starts `offset[i]` bytes into `src0`."""
    in_memory("UB", dst=dst, src0=src0)
    check_indices(offset=offset)
    supported(same_dtype(dst=dst, src0=src0), {2201: (uint16, uint32), 3510: B8_TO_B64})

    def blocks(first: Expr, many: Expr) -> Expr:
        starts = load(
            offset.access("offset", [BLOCKS_PER_VECTOR, 1, 0], at=first * BLOCKS_PER_VECTOR * uint32.size)
        )
        _require_multiples("offset", [many, BLOCKS_PER_VECTOR, 1], starts, BLOCK)
        index = starts // uint64.size + cast(Lane(2), uint32)
        return load(src0.access("src0", [0] * 3, dtype=uint64, index=index, whole_blocks=True))

    _write_blocks(dst, src0, repeat_times, repeat_params, blocks)


def _gatherb_as_documented(
    dst: LocalTensor,
    src0: LocalTensor,
    offset: LocalTensor,
    *,
    repeat_time: Integer,
    repeat_params: GatherRepeatParams,
) -> None:
    _gatherb(dst, src0, offset, repeat_time, repeat_params)


gatherb = forms("gatherb", "V", _gatherb, _gatherb_as_documented)


def _scatter(
    dst: LocalTensor,
    dst_offset: LocalTensor,
    dst_base: Integer,
    shape: Sequence[Value],
    dense: Sequence[Value],
    values: Expr,
    active: Expr | None,
) -> None:
    """`dense` are the strides that number the lanes."""
    size, base = dst.dtype.size, fit("dst_base", dst_base, uint32)
    multiple_of("dst_base", base, size, "misaligned-address")
    # Both wait outside UB, where no lane's write can change what another reads.
    waiting = scratch(dst.dtype).access("src", dense)
    places = scratch(uint32, "scratch2").access("dst_offset", dense)
    store(shape, (waiting, values), (places, load(dst_offset.access("dst_offset", dense, mask=active))))
    _require_multiples("dst_offset", shape, load(places), size)
    if this_core().chip.arch == 3510 and size < 4:
        too_far = reduce("any", shape, load(places) >= size << 16)
        require(~too_far, "param-range", f"For {dst.dtype}, each of `dst_offset` must be below {size << 16}.")
    target = dst.access("dst", [0] * len(shape), at=base, index=load(places) // size, mask=active)
    store(shape, (target, load(waiting)))


def _scatter_count(
    dst: LocalTensor, src: LocalTensor, dst_offset: LocalTensor, dst_base: Integer, count: Integer
) -> None:
    """`src[i]` goes `dst_base + dst_offset[i]` bytes into `dst`. Of elements that clash, the last stays."""
    in_memory("UB", dst=dst, src=src)
    check_indices(dst_offset=dst_offset)
    supported(same_dtype(dst=dst, src=src), _SCATTER_TYPES)
    shape = extents([fit("count", count, uint32)])
    _scatter(dst, dst_offset, dst_base, shape, [1], load(src.access("src", [1])), None)
    VectorMask.of_core().initialise()


def _scatter_repeats(
    dst: LocalTensor,
    src: LocalTensor,
    dst_offset: LocalTensor,
    dst_base: Integer,
    mask: Mask,
    repeat_times: Integer,
    src_rep_stride: Integer,
) -> None:
    """The offsets have no stride: there is one for each element of a repeat, active or not."""
    in_memory("UB", dst=dst, src=src)
    check_indices(dst_offset=dst_offset)
    types = {arch: [each for each in listed if each.size > 1] for arch, listed in _SCATTER_TYPES.items()}
    supported(same_dtype(dst=dst, src=src), types)
    times = fit("repeat_times", repeat_times, uint8, "repeat-overflow")
    repeats = Repeats(src, mask, times, 1, fit("src_rep_stride", src_rep_stride, uint8))
    shape, values, _, active = repeats.lanes()
    _scatter(dst, dst_offset, dst_base, shape, [repeats.per_repeat, repeats.per_block, 1], values, active)


scatter = forms("scatter", "V", _scatter_count, _scatter_repeats)


@instruction("V")
def bilinear_interpolation(
    dst: LocalTensor,
    src0: LocalTensor,
    src0_offset: LocalTensor,
    src1: LocalTensor,
    mask: Mask,
    h_repeat: Integer,
    repeat_mode: Integer,
    dst_blk_stride: Integer,
    v_r_offset: Integer,
    v_repeat: Integer,
    shared_tmp_buffer: LocalTensor,
) -> None:
    """Each of `v_repeat` results, `v_r_offset` elements apart, is a weighted sum of `h_repeat` terms.

    A term is eight blocks of `src0`, gathered by byte offsets. It takes one weight from `src1`, or with
    `repeat_mode` one for each block. Every product and every partial sum is rounded to float16.
    """
    in_memory("UB", dst=dst, src0=src0, src1=src1, shared_tmp_buffer=shared_tmp_buffer)
    check_indices(src0_offset=src0_offset)
    supported(same_dtype(dst=dst, src0=src0, src1=src1), (float16,))
    terms, results = fit("h_repeat", h_repeat, uint8), fit("v_repeat", v_repeat, uint8)
    within("h_repeat", terms, 1, 255)
    within("v_repeat", results, 1, 255)
    pitch, per_block = fit("v_r_offset", v_r_offset, uint16), BLOCK // float16.size
    within("v_r_offset", pitch, VECTOR // float16.size, 65534)
    multiple_of("v_r_offset", pitch, per_block)
    each_block = wide(wide(repeat_mode) != 0)
    weights_per_term = wide(where(each_block != 0, BLOCKS_PER_VECTOR, ONE))
    sums, shape = scratch(float16), (results, BLOCKS_PER_VECTOR, per_block)
    total = unchecked(sums, [BLOCKS_PER_VECTOR * per_block, per_block, 1])
    store(shape, (total, const(-0.0, float16)))

    def add_term(term: Expr, _: object) -> None:
        starts = load(
            src0_offset.access(
                "src0_offset", [terms * BLOCKS_PER_VECTOR, 1, 0], at=term * BLOCKS_PER_VECTOR * uint32.size
            )
        )
        _require_multiples("src0_offset", [results, BLOCKS_PER_VECTOR, 1], starts, BLOCK)
        values = load(src0.access("src0", [0] * 3, index=starts // float16.size + cast(Lane(2), uint32)))
        strides = [terms * weights_per_term, each_block, ZERO]
        weights = load(src1.access("src1", strides, at=term * weights_per_term * float16.size))
        store(shape, (total, load(total) + values * weights))

    count(ZERO, terms, ONE, add_term, "term")
    target = Operand("dst", dst, fit("dst_blk_stride", dst_blk_stride, uint16), pitch // per_block)
    over_repeats(lambda element: element, [target, Operand("the sums", sums)], mask, results, True)
