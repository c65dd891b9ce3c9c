"""Accesses in a vector function, which are too small to look up one by one.

Each operand gathers the bytes that it walks over into one stretch, in two variables. The stretches of stores
also show a load that needs a memory barrier.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from ..dtypes import int64
from ..ir.access import ZERO, Access, Memory, Scope, has_lanes
from ..ir.arithmetic import maximum, minimum, where
from ..ir.builder import Cell, let
from ..ir.control import branch
from ..ir.expr import Expr, known
from ..ir.statements import Statement, shape_of
from .footprints import Footprint, end_lane, is_regular
from .hazards import Operand
from .require import require

_NEAREST_STORES = 6
"""A load is held against this many of the stores before it in the text, so that code grows linearly."""
Visit = Callable[[Operand, Footprint], None]


def is_stretch(access: Access, shape: Sequence[Expr]) -> bool:
    """Whether it can be taken as one run. Those that take every second element do touch the whole."""
    strides, extents = [known(each) for each in access.strides], [known(each) for each in shape]
    dense = len(shape) == 2 and strides == [extents[1], 1]
    return dense or not is_regular(access) or all(each in (0, 1, 2) for each in strides)


def _registers(accesses: Iterable[Access]) -> set[Memory]:
    return {each.memory for each in accesses if each.memory.scope is Scope.REGISTER}


class _Stretch:
    def __init__(self) -> None:
        self.low, self.high, self.barriers = (Cell(name, int64) for name in ("low", "high", "barriers"))
        """The last has a bit for each unit whose loads have been ordered after it."""
        self.registers: set[Memory] = set()


class Stretches:
    def __init__(self, uses: Iterable[tuple[Operand, Statement]], visit: Visit) -> None:
        self._visit = visit
        self._of: dict[Operand, _Stretch] = {}
        for operand, statement in uses:
            stretch = self._of[operand] = self._of.get(operand) or _Stretch()
            stretch.registers |= _registers(statement.reads if operand.writes else statement.writes)

    def extend(self, operand: Operand, access: Access, statement: Statement) -> None:
        stretch, shape = self._of[operand], shape_of(statement)
        low, high, fenced = stretch.low.get(), stretch.high.get(), stretch.barriers.get() != 0

        def cover(start: Expr, end: Expr) -> None:
            if not operand.writes:
                end = (
                    let(minimum(end, access.bounds.end))
                    if access.bounds and access.bounds.end is not None
                    else end
                )
                self._require_barriers(operand, start, end, is_scalar=not shape and not stretch.registers)

            def restart() -> None:
                self._flush(operand, low, high)
                stretch.low.set(start)
                stretch.barriers.set(ZERO)

            apart = let(fenced | (start < low) | (start > high) | (high <= low))
            branch(apart, restart, rare=True)
            stretch.high.set(where(apart, end, maximum(high, end)))

        def cover_first_lane() -> None:
            first = end_lane(access, shape, "minimum")
            cover(first, let(where(first < access.bounds.size, first + access.dtype.size, first)))  # type: ignore[union-attr]

        if is_regular(access):
            before, after = access.reach(shape)
            present = has_lanes(shape)
            branch(present, lambda: cover(let(access.offset + before), let(access.offset + after)))
        else:  # looking at the lanes is slow, so it is done only to have something to go by
            branch(fenced | (high <= low), cover_first_lane, rare=True)

    def _require_barriers(self, load: Operand, start: Expr, end: Expr, is_scalar: bool) -> None:
        here = list(self._of).index(load)
        backward = [*self._of][:here][::-1] + [*self._of][here:][
            ::-1
        ]  # the later ones are a loop's last turn
        for store in [each for each in backward if each.writes][:_NEAREST_STORES]:
            stretch = self._of[store]
            if not stretch.registers & self._of[load].registers:
                low, high = maximum(stretch.low.get(), start), minimum(stretch.high.get(), end)
                is_ordered = stretch.barriers.get() & 1 << is_scalar != 0
                explain = partial(_explain, store, load, "SCALAR_LOAD" if is_scalar else "VEC_LOAD")
                require(is_ordered | (high <= low), "missing-mem-bar", explain, low, high)

    def order_stores(self, before_scalar_loads: bool) -> None:
        for operand, stretch in self._of.items():
            if operand.writes:
                stretch.barriers.set(stretch.barriers.get() | 1 << before_scalar_loads)

    def finish(self) -> None:
        for operand, stretch in self._of.items():
            self._flush(operand, stretch.low.get(), stretch.high.get())

    def _flush(self, operand: Operand, low: Expr, high: Expr) -> None:
        self._visit(operand, Footprint(low, high - low))


def _explain(store: Operand, load: Operand, unit: str, low: int, high: int) -> str:
    return (
        f"{load.name} reads bytes {low}..{high - 1} of UB, and may pass their store at {store.location}:\n"
        f"{store.location.excerpt()}\nCall local_mem_bar(MemType.VEC_STORE, MemType.{unit}) between them."
    )
