"""Which overlaps of a vector instruction's destination and sources are defined.

Within a repeat, operands of one width coincide or are apart. No repeat reads what an earlier one wrote.
"""

from __future__ import annotations

import enum
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from ...check.require import report
from ...chips import BLOCK, VECTOR
from ...dtypes import int64, uint64
from ...ir.access import ONE, ZERO
from ...ir.arithmetic import absolute, all_of, cast, const, maximum, minimum, where
from ...ir.builder import reduce
from ...ir.control import branch
from ...ir.expr import Expr, Lane, Value
from ...ir.procedures import procedure
from ..define import wide

ALL_BITS = const(-1, uint64)
_MAX_BLOCKS, _MAX_REPEATS = 64, 1 << 13
"""How many are looked at. Only `copy` has more than 8 blocks, and UB has no room for more repeats."""
_NO_CLASH = int64.limits[1]


class Overlap(enum.Enum):
    """What the reference lets a source share with the destination."""

    USUAL = enum.auto()
    ACCUMULATES = enum.auto()
    """It may also read earlier results, if either has a repeat stride of 0."""
    NOTHING = enum.auto()


class Layout(NamedTuple):
    name: str
    start: Expr
    width: int
    """Bytes from one element to the next."""
    block_stride: Expr
    repeat_stride: Expr
    """Both in blocks."""


class Cover(NamedTuple):
    """The active elements: in each repeat, those of the first `leading` whose bit is set."""

    repeats: Expr
    leading: Expr
    last: Expr
    """In place of `leading`, for the last repeat."""
    low: Expr = ALL_BITS
    high: Expr = ALL_BITS

    @classmethod
    def of_count(cls, total: Expr, per_repeat: int) -> Cover:
        repeats = wide((total + (per_repeat - 1)) // per_repeat)
        return cls(repeats, wide(minimum(total, per_repeat)), wide(total - (repeats - 1) * per_repeat))

    def blocks(self, operand: Layout) -> Expr:
        return (self.leading * operand.width + (BLOCK - 1)) // BLOCK

    def end(self, operand: Layout) -> Expr:
        steps = (self.repeats - 1) * operand.repeat_stride + (self.blocks(operand) - 1) * operand.block_stride
        return operand.start + (steps + 1) * BLOCK


def check_dense(dst: Layout, src: Layout, rule: Overlap, elements: Expr, per_repeat: int) -> None:
    """For consecutive elements, which need no search."""
    ahead, dst_end, src_end = wide(dst.start - src.start), *(x.start + elements * x.width for x in (dst, src))
    if rule is Overlap.NOTHING:
        clashes = (dst.start < src_end) & (src.start < dst_end)
    elif dst.width == src.width:
        clashes = (ahead != 0) & (absolute(ahead) < elements * dst.width) & (ahead > -per_repeat * dst.width)
    else:
        # Repeat r reads an earlier result if it reaches `dst` and starts below what has been written.
        first, last = maximum(ahead // (per_repeat * src.width), 1), (elements - 1) // per_repeat
        worst = last if dst.width > src.width else first
        overtaken = ahead + worst * (per_repeat * (dst.width - src.width)) > 0
        clashes = (dst.start < src_end) & (first <= last) & overtaken
    branch(clashes, lambda: _report(dst, dst_end, src, src_end, rule), rare=True)


def check_repeats(dst: Layout, src: Layout, rule: Overlap, cover: Cover) -> None:
    dst_end, src_end = wide(cover.end(dst)), wide(cover.end(src))
    in_place = all_of(
        dst.width == src.width,
        dst.start == src.start,
        dst.block_stride == src.block_stride,
        dst.repeat_stride == src.repeat_stride,
        (cover.repeats <= 1) | (dst.repeat_stride > (cover.blocks(dst) - 1) * dst.block_stride),
    )

    def search() -> None:
        accumulates = ((dst.repeat_stride == 0) | (src.repeat_stride == 0)) & (rule is Overlap.ACCUMULATES)
        strides = (dst.block_stride, dst.repeat_stride, src.block_stride, src.repeat_stride)
        finder = _finder(dst.width, src.width, rule is Overlap.NOTHING)
        repeat = finder((src.start - dst.start) // BLOCK, *strides, accumulates, *cover)
        branch(repeat != _NO_CLASH, lambda: _report(dst, dst_end, src, src_end, rule, repeat), rare=True)

    branch((dst.start < src_end) & (src.start < dst_end) & ~in_place, search, rare=True)


@cache
def _finder(dst_width: int, src_width: int, must_be_apart: bool) -> Callable[..., Expr]:
    def first_clashing_repeat(
        gap: Expr,
        dst_block: Expr,
        dst_repeat: Expr,
        src_block: Expr,
        src_repeat: Expr,
        accumulates: Expr,
        repeats: Expr,
        leading: Expr,
        last: Expr,
        low: Expr,
        high: Expr,
    ) -> Expr:
        """Each block that is read is tried against each block of whichever repeat would write it there."""

        def is_active(repeat: Expr, block: Expr, width: int) -> Expr:
            first = block * (BLOCK // width)
            word = cast(where(first < 64, low, high), uint64) >> cast(first & 63, uint64)
            has_bits = word & ((1 << BLOCK // width) - 1) != 0
            return has_bits & (first < where(repeat == repeats - 1, last, leading))

        reader, read, written = (cast(Lane(axis), int64) for axis in range(3))
        distance = gap + reader * src_repeat + read * src_block - written * dst_block
        writer = where(dst_repeat == 0, ZERO, distance // maximum(dst_repeat, 1))
        meet = (distance == writer * dst_repeat) & (writer >= 0) & (writer < repeats)
        meet &= is_active(reader, read, src_width)
        clashes = meet & is_active(writer, written, dst_width)
        if not must_be_apart:
            clashes &= (writer < reader) & (accumulates == 0)
        if dst_width == src_width:
            at_once = (writer == reader) | (dst_repeat == 0)
            clashes |= meet & at_once & (read != written) & is_active(reader, written, dst_width)
        blocks = (
            minimum((leading * each + (BLOCK - 1)) // BLOCK, _MAX_BLOCKS) for each in (src_width, dst_width)
        )
        return reduce("minimum", [minimum(repeats, _MAX_REPEATS), *blocks], where(clashes, reader, _NO_CLASH))

    return procedure(first_clashing_repeat)


def _report(
    dst: Layout, dst_end: Expr, src: Layout, src_end: Expr, rule: Overlap, repeat: Value = -ONE
) -> None:
    def explain(to: int, to_end: int, at: int, at_end: int, number: int) -> str:
        reader = (
            f"Repeat {number}"
            if number >= 0
            else f"The instruction goes {VECTOR} bytes at a time, and one repeat"
        )
        return (
            f"`{dst.name}`, bytes {to}..{to_end - 1} of UB, overlaps `{src.name}`, bytes {at}..{at_end - 1}. "
        ) + (
            "With these dtypes it cannot; give the result bytes of its own."
            if rule is Overlap.NOTHING
            else f"{reader} reads what an earlier one or another of its own lanes writes; "
            "work exactly in place, or give the result bytes of its own."
        )

    report("operand-overlap", explain, dst.start, dst_end, src.start, src_end, repeat)
