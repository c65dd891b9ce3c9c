"""Which elements a vector instruction covers: a count, or masked repeats of eight strided blocks."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ...check.require import level, require
from ...chips import BLOCK, BLOCKS_PER_VECTOR, VECTOR
from ...dtypes import int32, int64, uint8, uint64
from ...formulas.bits import every_nth_bit
from ...ir.access import ONE, ZERO, Access
from ...ir.arithmetic import all_of, any_of, cast, maximum, minimum, where
from ...ir.builder import let, load, reduce, store
from ...ir.control import branch, count
from ...ir.expr import Expr, Lane, Value, known
from ...ir.overlap import may_interfere
from ..core import this_core
from ..define import checked_count, fit, wide, within
from ..signatures import Integer
from ..tensors import LocalTensor
from .overlaps import Cover, Layout, Overlap, check_dense, check_repeats
from .vector_mask import Mask as Mask
from .vector_mask import VectorMask as VectorMask


class Operand(NamedTuple):
    name: str
    tensor: LocalTensor
    block_stride: Value = 1
    repeat_stride: Value = BLOCKS_PER_VECTOR
    """Both strides are in blocks."""
    follows: bool = False
    """Whether, whatever its type, it just has one element for each of the others', with no gaps."""
    half: int | None = None
    """0 or 1, where its elements lie only in that half of each of its blocks."""
    overlap: Overlap = Overlap.USUAL

    @property
    def width(self) -> int:
        return self.tensor.dtype.size * (1 if self.half is None else 2)

    def layout(self) -> Layout:
        return Layout(
            self.name, self.tensor.start, self.width, wide(self.block_stride), wide(self.repeat_stride)
        )


LaneFunction = Callable[..., Expr]
"""From one element of each source to one of the destination."""


def over_count(
    function: LaneFunction, operands: Sequence[Operand], number: Integer, is_set_mask: bool
) -> None:
    """Exactly `number` consecutive elements. The destination comes first among the operands."""
    state = VectorMask.of_core()
    if not is_set_mask and this_core().chip.arch != 3510:
        per_repeat = _Grid(function, operands).per_repeat
        dense = [
            each._replace(repeat_stride=per_repeat * each.tensor.dtype.size // BLOCK) for each in operands
        ]
        over_repeats(function, dense, 0, 1, is_set_mask)
        return
    elements = checked_count(number)
    grid = _Grid(function, operands)
    if any(each.half is not None for each in operands):
        grid.run_total(wide(maximum(elements, 0)))
    else:
        target, *sources = (each.tensor.access(each.name, [1]) for each in operands)
        store([elements], (target, function(*map(load, sources))))
    for source in grid.neighbours:
        check_dense(operands[0].layout(), source.layout(), source.overlap, elements, grid.per_repeat)
    if is_set_mask:
        state.initialise()
        return
    require(
        ~state.counter_mode | (wide(state.low) == elements),
        "mask-state-leak",
        lambda given, counted: (
            f"dav-3510 ignores `is_set_mask` here, and `count` is {given}, not {counted}; make them agree."
        ),
        *(elements, state.low),
    )


def over_repeats(
    function: LaneFunction,
    operands: Sequence[Operand],
    mask: Mask,
    repeat_times: Integer,
    is_set_mask: bool,
    counts_each_repeat: bool = False,
) -> None:
    state, grid = VectorMask.of_core(), _Grid(function, operands)
    per_repeat = grid.per_repeat
    state.prepare(mask, 1 if counts_each_repeat else repeat_times, is_set_mask)

    def repeats() -> Expr:
        return fit("repeat_times", repeat_times, uint8, "repeat-overflow")

    def by_leading(leading: Expr) -> None:
        number = repeats()
        grid.run_leading(number, leading)
        grid.check_overlaps(lambda: Cover(number, leading, leading))

    def by_counter() -> None:
        total = wide(maximum(fit("mask", state.low, int32), 0))
        if counts_each_repeat:
            by_leading(total)
        else:
            grid.run_total(total)
            grid.check_overlaps(lambda: Cover.of_count(total, per_repeat))

    def by_mask() -> None:
        if is_set_mask and not isinstance(mask, Sequence):
            within("mask", wide(mask), 0, per_repeat)
            by_leading(wide(minimum(wide(mask), per_repeat)))
            return
        require(per_repeat <= 128, "param-range", "The mask register has too few bits for an 8-bit type.")
        if is_set_mask:
            spare = (state.low >> min(per_repeat, 64)) | (state.high if per_repeat <= 64 else 0)
            require(
                spare == 0, "param-range", f"`mask` has bits set past the {per_repeat} elements of a repeat."
            )
        if (leading := state.leading(per_repeat)) is not None:
            by_leading(wide(leading))
        else:
            number, low, high = repeats(), state.low, state.high
            grid.run(number, BLOCKS_PER_VECTOR, grid.per_block, lambda element: _bit_of(low, high, element))
            grid.check_overlaps(lambda: Cover(number, wide(per_repeat), wide(per_repeat), low, high))

    branch(state.counter_mode, by_counter, by_mask)


def over_whole_repeats(function: LaneFunction, operands: Sequence[Operand], repeat_times: Integer) -> None:
    """Every element of each repeat, whatever the mask."""
    grid = _Grid(function, operands)
    grid.run_leading(fit("repeat_times", repeat_times, uint8, "repeat-overflow"), wide(grid.per_repeat))


def over_repeats_of_pairs(
    function: LaneFunction, operands: Sequence[Operand], mask: Mask, repeat_times: Integer, is_set_mask: bool
) -> None:
    """As `over_repeats`, where each lane is two of the 16-bit elements that the mask counts."""
    state = VectorMask.of_core()
    if is_set_mask and not isinstance(mask, Sequence):
        within("mask", wide(where(state.counter_mode, 0, wide(mask))), 0, VECTOR // 2)
    state.prepare(mask, repeat_times, is_set_mask)
    low, high = state.low, state.high
    split = where(state.counter_mode, low & 1, ((low ^ low >> 1) | (high ^ high >> 1)) & 0x5555555555555555)
    require(split == 0, "param-range", "The mask must take both 4-bit elements of a byte, or neither.")
    halved = every_nth_bit(low, 2) | every_nth_bit(high, 2) << 32
    state.low = let(where(state.counter_mode, low >> 1, halved), "mask")
    over_repeats(function, operands, 0, repeat_times, False)
    state.low = low


def _bit_of(low: Expr, high: Expr, element: Expr) -> Expr:
    return (where(element < 64, low, high) >> cast(element & 63, uint64)) & 1 != 0


_Active = Callable[[Expr], Expr]
"""From the number of an element within its repeat to whether it is active."""


class _Grid:
    """Lanes as (repeat, block, element), where a block is one of the widest operand."""

    def __init__(self, function: LaneFunction, operands: Sequence[Operand]) -> None:
        self.function, self.operands = function, operands
        self.widest = max(each.tensor.dtype.size for each in operands if not each.follows)
        self.per_repeat, self.per_block = VECTOR // self.widest, BLOCK // self.widest

    @property
    def neighbours(self) -> list[Operand]:
        """The sources that could overlap the destination. An instruction that adds to it lists it again."""
        target, *sources = self.operands
        near = (
            each
            for each in sources
            if each.name != target.name and each.tensor.memory is target.tensor.memory
        )
        return [] if level() == "off" else list(near)

    def check_overlaps(self, cover: Callable[[], Cover]) -> None:
        for source in self.neighbours:
            check_repeats(self.operands[0].layout(), source.layout(), source.overlap, cover())

    def run_total(self, total: Expr) -> None:
        """So many elements: whole repeats, and then a part of one."""
        most = this_core().memories["UB"].size
        require(
            total <= most,
            "param-range",
            lambda given: f"The count is {given}, which is more elements than UB has bytes.",
            total,
        )
        whole = wide(minimum(total, most) // self.per_repeat)
        self.run_leading(whole, wide(self.per_repeat))

        def after(each: Operand) -> Operand:
            step = self.per_repeat * each.tensor.dtype.size if each.follows else each.repeat_stride * BLOCK
            return each._replace(tensor=each.tensor.moved(whole * step))

        _Grid(self.function, list(map(after, self.operands))).run_leading(ONE, wide(total % self.per_repeat))

    def run_leading(self, repeats: Expr, leading: Expr) -> None:
        """The first so many elements of each repeat, with no mask where none is needed."""
        if all(known(each.block_stride) == 1 and each.half is None for each in self.operands):
            self.run(repeats, 1, leading, None)
            return
        blocks = (leading + (self.per_block - 1)) // self.per_block
        branch(
            leading % self.per_block == 0,
            lambda: self.run(repeats, blocks, self.per_block, None),
            lambda: self.run(repeats, blocks, self.per_block, lambda element: element < leading),
        )

    def run(self, repeats: Expr, blocks: Value, elements: Value, active: _Active | None) -> None:
        repeats, blocks = wide(repeats), wide(blocks)

        def shape(repeats: Expr) -> list[Expr]:
            return [cast(extent, int32) for extent in (repeats, blocks, elements)]

        def accesses(first: Expr) -> list[Access]:
            mask = None if active is None else active(cast(Lane(1) * self.per_block + Lane(2), int64))
            return [self._access(each, first, mask) for each in self.operands]

        def turn(first: Expr, step: Expr) -> None:
            target, *sources = accesses(first)
            store(shape(step), (target, self.function(*map(load, sources))))

        target, *sources = accesses(ZERO)
        self._check_block_stride(blocks, target)
        # Repeats run in order. They can run as one only where none touches what an earlier one wrote.
        near = [source for source in sources if source.memory is target.memory]
        reads_written = any_of(*(may_interfere(target, source, shape(repeats)) for source in near))
        together = let(
            (repeats <= 1) | (self._distinct(repeats, blocks, elements) & ~reads_written), "together"
        )
        in_turns(repeats, together, turn)

    def _access(self, operand: Operand, first: Expr, mask: Expr | None) -> Access:
        size = operand.tensor.dtype.size
        if operand.follows:
            dense = [self.per_repeat, self.per_block, 1]
            return operand.tensor.access(operand.name, dense, at=first * self.per_repeat * size, mask=mask)
        repeat, block = (
            wide(stride) * (BLOCK // size) for stride in (operand.repeat_stride, operand.block_stride)
        )
        if operand.half is not None:
            at = first * repeat * size + operand.half * BLOCK // 2
            return operand.tensor.access(operand.name, [repeat, block, ONE], at=at, mask=mask)
        if size == self.widest or known(operand.block_stride) == 1:
            strides = [repeat, block * size // self.widest, ONE]
            return operand.tensor.access(operand.name, strides, at=first * repeat * size, mask=mask)
        # Several of the widest operand's blocks make one of this operand's.
        element = Lane(1) * self.per_block + Lane(2)
        within_repeat = element // (BLOCK // size) * cast(block, int32) + element % (BLOCK // size)
        index = (cast(first, int32) + Lane(0)) * cast(repeat, int32) + within_repeat
        return operand.tensor.access(operand.name, [0, 0, 0], index=index, mask=mask)

    def _check_block_stride(self, blocks: Expr, target: Access) -> None:
        stride = wide(self.operands[0].block_stride)
        message = "The destination's block stride is 0, so its blocks would overwrite each other."

        def check() -> None:
            later = (Lane(1) > 0) & (True if target.mask is None else target.mask)
            clash = reduce("any", [1, minimum(blocks, BLOCKS_PER_VECTOR), self.per_block], later)
            require(~clash, "param-range", message)

        branch(stride == 0, check, rare=True)

    def _distinct(self, repeats: Expr, blocks: Expr, elements: Value) -> Expr:
        """Whether the repeats write to different blocks."""
        target = self.operands[0]
        block, repeat = wide(target.block_stride), wide(target.repeat_stride)
        used = (blocks * wide(elements) * target.width + (BLOCK - 1)) // BLOCK
        return any_of(repeat > block * (used - 1), all_of(repeat > 0, block > repeat * (repeats - 1)))


def in_turns(repeats: Expr, together: Expr, turn: Callable[[Expr, Expr], None]) -> None:
    """Call `turn(first, how_many)` once if the repeats may go `together`, or else for each of them."""
    if known(together):
        turn(ZERO, repeats)
    else:
        step = wide(where(together, maximum(repeats, 1), ONE))
        count(ZERO, repeats, step, lambda first, _: turn(first, step), "repeat")
