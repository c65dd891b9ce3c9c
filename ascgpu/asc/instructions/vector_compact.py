"""`gather_mask`, which keeps the elements that a pattern of bits picks, and closes the gaps."""

from __future__ import annotations

import enum
from collections.abc import Sequence
from dataclasses import replace
from functools import wraps
from typing import Any, NamedTuple

from ...chips import BLOCK, VECTOR
from ...dtypes import bfloat16, int32, int64, uint8, uint16, uint32, uint64, unsigned
from ...errors import CompileError
from ...formulas.bits import count_ones
from ...ir.access import ONE, ZERO
from ...ir.arithmetic import cast, const, maximum, minimum, where
from ...ir.builder import let, load, stateful, store
from ...ir.control import choose, count
from ...ir.expr import Expr, Lane, Value, known
from ..core import CoreState, this_core
from ..define import fit, forms, in_memory, instruction, multiple_of, same_dtype, supported, wide, within
from ..descriptors import Descriptor, bits
from ..signatures import Integer
from ..tensors import SCRATCH_BYTES, LocalTensor, scratch
from .repeats import VectorMask
from .transfer import element_of, extents
from .trees import doublings, require_room, unchecked
from .types import B16_B32, COMMON

_TYPES = {2002: tuple(each for each in B16_B32 if each is not bfloat16), 2201: B16_B32, 3510: COMMON}


class GatherMaskMode(enum.IntEnum):
    DEFAULT = 0


@stateful
class GatherMaskParams(Descriptor):
    """Strides in blocks, from start to start. The last is a pattern tensor's."""

    src0_block_stride: Integer = bits(uint8, 1)
    repeat_times: Integer = bits(uint16, 1)
    src0_repeat_stride: Integer = bits(uint16)
    src1_repeat_stride: Integer = bits(uint8)


@stateful
class _Kept(CoreState):
    count: Expr = const(0, uint64)


class _Source(NamedTuple):
    """Repeats of `length` elements each. The pitches are in elements."""

    tensor: LocalTensor
    repeats: Expr
    length: Expr
    pitch: Expr
    block_pitch: Expr

    def read(self, first: Value, steps: Sequence[Value], mask: Expr | None = None) -> Expr:
        """Lane (repeat, i, ...) is element `first + i * steps[0] + ...` of its repeat."""
        tensor, unit = self.tensor, element_of(self.tensor)
        per_block = BLOCK // unit.size
        if known(self.block_pitch) == per_block:
            at = wide(first) * unit.size
            return load(tensor.access("src0", [self.pitch, *steps], dtype=unit, at=at, mask=mask))
        element = sum((cast(Lane(axis), int64) * step for axis, step in enumerate(steps, 1)), wide(first))
        index = (
            cast(Lane(0), int64) * self.pitch + element // per_block * self.block_pitch + element % per_block
        )
        return load(tensor.access("src0", [0] * (1 + len(steps)), dtype=unit, index=index, mask=mask))


def _by_number(dst: LocalTensor, source: _Source, pattern: Expr) -> Expr:
    """1 and 2 keep one of every two, 3 to 6 one of every four, and 7 all."""
    period = wide(where(pattern <= 2, 2, where(pattern <= 6, 4, 1)))
    first = wide(where(pattern <= 2, pattern - 1, pattern - 3) & (period - 1))
    kept = wide((source.length - first + period - 1) // period)
    target = dst.access("dst", [kept, 1], dtype=element_of(dst), align=1)
    store(extents([source.repeats, kept]), (target, source.read(first, [period])))
    return wide(source.repeats * kept)


def _running_totals(number: Expr) -> None:
    """Turn the second `number` uint32s of `scratch2` into their running sums, by doubling steps."""
    front, back = scratch(uint32, "scratch2"), scratch(uint32, "scratch3")
    for each in (front, back):
        store([number], (unchecked(each, [1]), const(0, uint32)))

    def add_back(target: LocalTensor, source: LocalTensor, level: Expr) -> None:
        near, far = (
            load(unchecked(source, [1], first)) for first in (number, maximum(number - (1 << level), 0))
        )
        store([number], (unchecked(target, [1], number), near + far))

    def two_levels(level: Expr, _: object) -> None:
        add_back(back, front, level)
        add_back(front, back, level + 1)

    count(ZERO, doublings(number), const(2, int64), two_levels, "level")


def _by_tensor(dst: LocalTensor, source: _Source, pattern: LocalTensor, pattern_pitch: Expr) -> Expr:
    """An element's place is the number of bits that are set before its own."""
    unit, repeats, length = element_of(dst), source.repeats, source.length
    per_row = wide((length + (unit.bits - 1)) // unit.bits)
    number = wide(repeats * per_row)
    require_room((repeats * length < SCRATCH_BYTES // unit.size) & (number <= SCRATCH_BYTES // 8))
    words, totals, packed = scratch(uint32), scratch(uint32, "scratch2"), scratch(unit, "scratch3")
    left = cast(minimum(let(cast(length, int32)) - Lane(1) * unit.bits, unit.bits), uint32)
    word = cast(load(pattern.access("src1_pattern", [pattern_pitch, 1], align=1)), uint32) & ((1 << left) - 1)
    store(
        [repeats, per_row],
        (unchecked(words, [per_row, 1]), word),
        (unchecked(totals, [per_row, 1], number), count_ones(word)),
    )
    _running_totals(number)

    def scatter() -> Expr:
        word, before = (
            load(unchecked(each, [per_row, 1, 0], at)) for each, at in ((words, 0), (totals, number - 1))
        )
        place = before + count_ones(word & ((1 << cast(Lane(2), uint32)) - 1))
        real = (
            None
            if known(length % unit.bits) == 0
            else Lane(1) * unit.bits + Lane(2) < let(cast(length, int32))
        )
        # An element that is dropped has the place of the next one that is kept, whose later lane wins.
        target = replace(unchecked(packed, [0] * 3), index=place)
        store([repeats, per_row, unit.bits], (target, source.read(0, [unit.bits, 1], real)))
        return wide(load(unchecked(totals, (), 2 * number - 1)))

    kept: Expr = choose(number > 0, scatter, lambda: ZERO)
    store([kept], (dst.access("dst", [1], dtype=unit, align=1), load(unchecked(packed, [1]))))
    return kept


def _gather_mask(
    dst: LocalTensor,
    src0: LocalTensor,
    src1_pattern: LocalTensor | Integer,
    reduce_mode: Integer,
    mask: Integer,
    params: GatherMaskParams,
    gather_mask_mode: GatherMaskMode = GatherMaskMode.DEFAULT,
) -> None:
    """Pack the chosen elements of each repeat into `dst`, and give their number.

    The pattern is a tensor with a bit for each element, or a number from 1 to 7. A repeat is 256 bytes; with
    `reduce_mode` it is `mask` elements, but on dav-2002 `mask` then counts the elements of all repeats.
    """
    in_memory("UB", dst=dst, src0=src0)
    supported(same_dtype(dst=dst, src0=src0), _TYPES)
    params, size, arch = params.read(), dst.dtype.size, this_core().chip.arch
    multiple_of("the address of dst", dst.start, BLOCK, "misaligned-address")
    if isinstance(src1_pattern, LocalTensor):
        in_memory("UB", src1_pattern=src1_pattern)
        multiple_of("the address of src1_pattern", src1_pattern.start, BLOCK, "misaligned-address")
        if src1_pattern.dtype is not unsigned(size):
            raise CompileError(
                f"The pattern for {dst.dtype} must be {unsigned(size)}, not {src1_pattern.dtype}."
            )
    else:
        within("src1_pattern", wide(src1_pattern), 1, 6 if arch == 2002 else 7)
    counted, full = let(wide(reduce_mode) != 0), wide(VECTOR // size)
    counter = fit("mask", where(counted, wide(mask), 0), uint32)
    pitch, block_pitch, pattern_pitch = (
        wide(each * (BLOCK // size))
        for each in (params.src0_repeat_stride, params.src0_block_stride, params.src1_repeat_stride)
    )

    def run(to: Expr, first: Expr, repeats: Value, length: Value) -> Expr:
        source = _Source(src0.moved(first * pitch * size), wide(repeats), wide(length), pitch, block_pitch)
        if isinstance(src1_pattern, LocalTensor):
            pattern = src1_pattern.moved(first * pattern_pitch * size)
            return _by_tensor(dst.moved(to * size), source, pattern, pattern_pitch)
        return _by_number(dst.moved(to * size), source, wide(src1_pattern))

    if arch == 2002:
        whole = wide(where(counted, counter // full, params.repeat_times))
        kept = run(ZERO, ZERO, whole, full)
        kept += choose(counter % full > 0, lambda: run(kept, whole, ONE, counter % full), lambda: ZERO)
    else:
        kept = run(ZERO, ZERO, params.repeat_times, where(counted, counter, full))
    _Kept.of_core().count = let(cast(kept, uint64))
    VectorMask.of_core().initialise()


_traced = forms("gather_mask", "V", _gather_mask)


@wraps(_gather_mask, assigned=("__doc__", "__annotations__"))
def gather_mask(*args: Any, **kwargs: Any) -> Expr:
    _traced(*args, **kwargs)
    return _Kept.of_core().count  # the cube side of a mixed kernel needs a number too


@instruction("S")
def get_gather_mask_remain_count() -> Expr:
    """How many elements the last `gather_mask` kept."""
    return _Kept.of_core().count
