"""Which buffers a core reserves, and how many of their bytes it really touches.

Each byte of local memory has a mark, with one bit for being touched in this block and one for being touched
since it was last given to a buffer. Each buffer has a row in the ledger, which keeps its highest count.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import accumulate

from ....chips import BLOCK
from ....dtypes import int32, int64, uint8, uint64, unsigned
from ....formulas.bits import EVERY_BYTE
from ....ir.access import ONE, ZERO, Access, Load, Memory, Scope
from ....ir.arithmetic import all_of, cast, const, maximum, minimum, where
from ....ir.builder import Cell, load, reduce, store
from ....ir.control import branch, count
from ....ir.expr import SUBCORE, Expr, Lane, Value, known
from ...define import round_up, wide
from ...instructions.placement import are_distinct
from ...layout import Placed
from .ledger import Ledger, lanes_of

ROWS = 128
"""The most buffers that a core keeps apart. One more row takes the rest."""
FIELDS = ("site", "start", "nbytes", "count", "touched", "state")
_GONE, _HELD, _RELEASED, _WHOLE = range(4)
"""A released buffer lasts until its bytes are given to another. The first rows are whole memories."""
_IN_BLOCK, _IN_BUFFER = 1, 2
_MOST_LANES = 1 << 21
_FAR = 1 << 32


class Occupancy:
    def __init__(self, ledger: Ledger, memories: Sequence[Memory], subcores: int) -> None:
        *origins, self._size = accumulate((each.size for each in memories), initial=0)
        self.origins = dict(zip(memories, origins, strict=True))
        """Where each memory's marks start. A row's `start` counts from the first memory's."""
        self.sites: dict[tuple[Placed, Memory], int] = {}
        self.ledger, self._marks = ledger, Memory("marks", Scope.SLOT, self._size, subcores)
        self.columns = {name: ledger.reserve(ROWS + 1) for name in FIELDS}
        self._sheets: list[Memory] = []
        self.used = ledger.reserve(1)

    def _cell(self, name: str, row: Value) -> Access:
        return self.ledger.at(self.columns[name], row)

    def _column(self, name: str) -> Access:
        return self.ledger.at(self.columns[name], 0, [1])

    def _rows(self) -> Expr:
        return wide(minimum(load(self.ledger.at(self.used)) + len(self.origins), ROWS))

    def _bytes(self, start: Value, unit: int = 1) -> Access:
        return Access(self._marks, unsigned(unit), wide(SUBCORE), wide(start), (ONE,))

    def _fill_row(self, row: Value, **fields: Value) -> None:
        store((), *[(self._cell(name, row), wide(value)) for name, value in fields.items()])

    def begin_block(self) -> None:
        if not self.origins:
            return
        for marks in (self._marks, *self._sheets):
            store([self._size // 8], (replace(self._bytes(0, 8), memory=marks), const(0, uint64)))
        store([ROWS], (self._column("state"), const(_GONE, int64)))
        for row, (memory, origin) in enumerate(self.origins.items()):
            self._fill_row(row, site=-1, start=origin, nbytes=memory.size, count=1, state=_WHOLE)

    def place(self, what: Placed, memory: Memory, values: Sequence[Expr], *, is_given: bool) -> None:
        """Unless it `is_given`, the buffer is a view of bytes that stay whatever else they were."""
        offset, nbytes, number = map(wide, values)
        nbytes, site = wide(round_up(nbytes, BLOCK)), self.sites.setdefault((what, memory), len(self.sites))
        length, start = wide(nbytes * number), wide((offset & -8) + self.origins[memory])
        key: dict[str, Value] = {"site": site, "start": start, "nbytes": nbytes, "count": number}

        def enter() -> None:
            rows = self._rows()
            if is_given:
                self._take_over(rows, start, length)
            alike = all_of(*(Load(self._column(name)) == wide(value) for name, value in key.items()))
            row = wide(minimum(wide(reduce("minimum", [rows], where(alike, Lane(0), ROWS))), rows))
            self._fill_row(row, **key, state=_HELD)
            used = self.ledger.at(self.used)
            store((), (used, load(used) + cast(row == rows, int64)))

        sizes = (nbytes > 0, nbytes <= memory.size, number > 0, number <= memory.size)
        branch(all_of(*sizes, offset >= 0, offset <= memory.size - length), enter)

    def _take_over(self, rows: Expr, start: Expr, length: Expr) -> None:
        first, each, number, state = (Load(self._column(n)) for n in ("start", "nbytes", "count", "state"))
        meets = (first < start + length) & (start < first + each * number)
        is_shared = reduce("any", [rows], meets & (state == _HELD))
        store([rows], (self._column("state"), where(meets & (state == _RELEASED), _GONE, state)))
        marks = self._bytes(start)
        store([where(is_shared, ZERO, length)], (marks, Load(marks) & const(_IN_BLOCK, uint8)))

    def settle(self) -> None:
        """Count what each buffer has had touched, as its bytes may now go to another."""

        def settle_row(row: Expr, state: Expr) -> None:
            start, each, number, most = (load(self._cell(name, row)) for name in FIELDS[1:5])
            bits = Load(self._bytes(start, 8)) >> cast(state != _WHOLE, uint64)
            touched = self._marked([each * number // 8], bits)
            self._fill_row(row, touched=maximum(most, touched), state=maximum(state, _RELEASED))

        def visit(row: Expr, _: object) -> None:
            state = load(self._cell("state", row))
            branch(state != _GONE, partial(settle_row, row, state))

        if self.origins:
            count(ZERO, self._rows(), ONE, visit, "row")

    def touch(self, access: Access, shape: Sequence[Expr], writes: bool, marks: Memory | None = None) -> None:
        """It comes before the access's bounds are checked, and so trusts nothing about it."""
        size, room, origin = access.dtype.size, access.memory.size, self.origins[access.memory]
        mark = const((_IN_BLOCK | _IN_BUFFER) * EVERY_BYTE, unsigned(size))
        at = partial(Access, marks or self._marks, mark.dtype, wide(SUBCORE))
        near = ((each > -_FAR) & (each < _FAR) for each in (access.offset, *access.strides))
        is_sane = all_of(*near, access.offset & (size - 1) == 0, lanes_of(shape) <= _MOST_LANES)

        def by_strides() -> None:
            store(shape, (at(wide(access.offset + origin), access.strides, mask=access.mask), mark))

        def by_lanes() -> None:
            byte = access.lane_offset()
            target = at(wide(origin), (ZERO,) * len(shape), byte // size, (byte >= 0) & (byte < room))
            store(shape, (target.masked(access.mask), mark))

        if access.index is not None:
            branch(is_sane, by_lanes)
            return
        before, after = access.reach(shape)
        inside = (access.offset + before >= 0) & (access.offset + after <= room)
        apart = all_of(writes or are_distinct(*zip(shape, access.strides, strict=True)))
        if access.mask is None and known(apart):
            branch(is_sane & inside, by_strides)
        else:
            branch(is_sane, lambda: branch(~(inside & apart), by_lanes, by_strides, rare=True))

    def sheet(self, number: int) -> Memory:
        """Spare marks, which are clear between instructions."""
        if number == len(self._sheets):
            self._sheets.append(replace(self._marks, name=f"sheet{number}"))
        return self._sheets[number]

    def merge(self, sheet: Memory, low: Expr, high: Expr) -> Expr:
        """Move a sheet's marks between two of its bytes to the real ones, and give how many there were."""
        words = [wide(maximum(round_up(high, 8) - (low & -8), 0) // 8)]
        real = self._bytes(low & -8, 8)
        spare = replace(real, memory=sheet)
        total = self._marked(words, Load(spare))
        store(words, (real, Load(real) | Load(spare)), (spare, const(0, uint64)))
        return total

    def _marked(self, words: Sequence[Expr], word: Expr) -> Expr:
        """How many bytes have their lowest bit set. The product adds up a word's bytes in its highest."""
        return self.ledger.sum(words, cast((word & EVERY_BYTE) * EVERY_BYTE >> 56, int32))


class Passes:
    """An operand that the simulator goes over more than once in an instruction. Each byte counts once."""

    def __init__(self, occupancy: Occupancy, number: int) -> None:
        self._occupancy, self._sheet = occupancy, occupancy.sheet(number)
        self._low, self._high = Cell("low", int64), Cell("high", int64)
        self._low.set(const(_FAR, int64))

    def touch(self, access: Access, shape: Sequence[Expr], writes: bool) -> None:
        self._occupancy.touch(access, shape, writes, self._sheet)
        origin, room = self._occupancy.origins[access.memory], wide(access.memory.size)
        edges = (
            [access.offset + each for each in access.reach(shape)] if access.index is None else [ZERO, room]
        )
        low, high = (minimum(maximum(each, 0), room) + origin for each in edges)
        self._low.set(minimum(self._low.get(), low))
        self._high.set(maximum(self._high.get(), high))

    def total(self) -> Expr:
        high = self._high.get()
        return self._occupancy.merge(self._sheet, wide(minimum(self._low.get(), high)), high)
