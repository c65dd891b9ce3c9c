"""The elements that a reduction reads: masked repeats of eight strided blocks."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from ...check.require import require
from ...chips import BLOCK, BLOCKS_PER_VECTOR, VECTOR
from ...dtypes import int32, uint16, uint64
from ...ir.access import ZERO
from ...ir.arithmetic import all_of, cast, maximum, minimum, where
from ...ir.builder import let, load, store
from ...ir.control import choose
from ...ir.expr import Expr, Lane, Value
from ..define import fit, wide, within
from ..signatures import Integer
from ..tensors import SCRATCH_BYTES, LocalTensor, scratch
from .repeats import Mask, VectorMask
from .trees import Fold, fold_rows, require_room, rows_of, unchecked

Term = Callable[[Expr, Expr], Expr]
"""From an element, and its number within its repeat, to what is folded."""


class Repeats:
    """Making one sets the mask register. In counter mode, the mask decides the number of repeats."""

    def __init__(
        self,
        src: LocalTensor,
        mask: Mask,
        repeats: Expr,
        block_stride: Integer,
        repeat_stride: Integer,
        is_set_mask: bool = True,
    ) -> None:
        state = VectorMask.of_core()
        state.prepare(mask, repeats, is_set_mask)
        self.src, self.counted = src, state.counter_mode
        self.per_block, self.per_repeat = BLOCK // src.dtype.size, VECTOR // src.dtype.size
        self.block_pitch = wide(fit("src_blk_stride", block_stride, uint16) * self.per_block)
        self.pitch = wide(fit("src_rep_stride", repeat_stride, uint16) * self.per_block)
        """Both are in elements."""
        counter = maximum(fit("mask", where(self.counted, state.low, 0), int32), 0)
        self._low, self._high = (
            let(where(self.counted, -1, word), "mask") for word in (state.low, state.high)
        )
        if self.per_repeat == 64:
            self._high = self._low
        repeats = where((self._low | self._high) == 0, ZERO, maximum(repeats, 0))
        self.count = wide(where(self.counted, (counter + (self.per_repeat - 1)) // self.per_repeat, repeats))
        self.end = wide(where(self.counted, counter, self.count * self.per_repeat))
        """How many elements the repeats cover, active or not."""
        leading: Value | None = state.leading(self.per_repeat)
        if is_set_mask and not isinstance(mask, Sequence):
            within("mask", wide(where(self.counted, ZERO, wide(mask))), 0, self.per_repeat)
            leading = minimum(cast(mask, uint64), self.per_repeat)
        elif is_set_mask and self.per_repeat == 64:
            message = "`mask` has bits set past the 64 elements of a repeat."
            require(self.counted | (state.high == 0), "param-range", message)
        self.leading = wide(where(self.counted, self.per_repeat, wide(0 if leading is None else leading)))
        self.plain = all_of(
            self.block_pitch == self.per_block,
            where(self.counted, self.end % self.per_repeat == 0, leading is not None),
        )
        """Whether each repeat is just `leading` consecutive elements."""

    def active(self, repeat: Expr, element: Expr, span: int = 1) -> Expr:
        """Whether any of `span` elements is, which lie in one block."""
        word = where(element < 64, self._low, self._high)
        chosen = (word >> cast(element & 63, uint64)) & ((1 << span) - 1) != 0
        return chosen & (~self.counted | (repeat * self.per_repeat + element < cast(self.end, int32)))

    def lanes(self) -> tuple[Sequence[Value], Expr, Expr, Expr]:
        """A shape of (repeat, block, element), and each lane's value, number within its repeat and mask."""
        element = Lane(1) * self.per_block + Lane(2)
        active = self.active(Lane(0), element)
        values = load(self.src.access("src", [self.pitch, self.block_pitch, 1], mask=active))
        return [self.count, BLOCKS_PER_VECTOR, self.per_block], values, element, active

    def fold(self, fold: Fold, term: Term = lambda x, _: x, group: int | None = None) -> LocalTensor:
        """A result for each repeat, or for each `group` of its elements; see `fold_rows`."""
        whole = self.leading == self.per_repeat

        def in_place() -> LocalTensor:
            def terms(first: Value, step: int) -> Expr:
                element = (Lane(1) * step + cast(first, int32)) & (self.per_repeat - 1)
                return term(rows_of(self.src, "src", self.pitch)(first, step), element)

            dense = whole & (self.pitch == self.per_repeat)
            return fold_rows(fold, terms, self.count, self.leading, dense=dense, group=group)

        def by_way_of_a_copy() -> LocalTensor:
            shape, values, element, active = self.lanes()
            terms = term(values, element)
            copy = scratch(terms.dtype)
            require_room(self.count * (self.per_repeat * terms.dtype.size) <= SCRATCH_BYTES)
            target = unchecked(copy, [self.per_repeat, self.per_block, 1])
            store(shape, (target, where(active, terms, fold.identity(terms.dtype))))
            rows = rows_of(copy, "copy", self.per_repeat)
            return fold_rows(fold, rows, self.count, self.per_repeat, dense=True, group=group)

        results: LocalTensor = choose(self.plain & (whole | (group is None)), in_place, by_way_of_a_copy)
        return results
