"""A core's ledger: words of device memory that only it writes, over all the blocks that it runs."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from math import prod

from ....dtypes import int32, int64
from ....ir.access import ONE, ZERO, Access, Load, Memory, Scope, as_shape
from ....ir.arithmetic import cast, const, maximum, minimum
from ....ir.builder import load, store
from ....ir.control import choose, count
from ....ir.expr import SLOT, SUBCORE, Expr, Input, Lane, Value, known, walk
from ...define import wide
from ...instructions.trees import doublings

BASE, WORDS = Input("ledgers", int64), Input("ledger_words", int64)
_LEDGERS = Memory("ledgers", Scope.GLOBAL)
_MOST_TERMS = 1 << 20
"""Of a sum. No local memory has more bytes."""
_FEW_LANES = 256


class Ledger:
    def __init__(self, subcores: int) -> None:
        self.words = 0
        self.tallies: defaultdict[Hashable, list[slice]] = defaultdict(list)
        """Each number that is counted is the sum of some stretches of words."""
        self._first = wide(cast(SLOT * subcores + SUBCORE, int64) * WORDS)
        self._terms = Memory("terms", Scope.SLOT, _MOST_TERMS * int32.size, subcores)

    def reserve(self, words: int) -> slice:
        start = self.words
        self.words += words + words % 2  # a GPU moves 16 bytes at once
        return slice(start, start + words)

    def at(self, stretch: slice, word: Value = 0, strides: Sequence[Value] = ()) -> Access:
        offset = wide((self._first + cast(word, int64) + stretch.start) * int64.size)
        return Access(_LEDGERS, int64, BASE, offset, tuple(map(wide, strides)))

    def _tally(self, key: Hashable, words: int) -> slice:
        stretches = self.tallies[key]
        if all(each.stop - each.start != words for each in stretches):
            stretches.append(self.reserve(words))
        return next(each for each in stretches if each.stop - each.start == words)

    def add(self, amounts: Mapping[Hashable, Value]) -> None:
        words = [(self.at(self._tally(key, 1)), wide(amount)) for key, amount in amounts.items()]
        if words:
            store((), *[(word, load(word) + amount) for word, amount in words])

    def add_lanes(self, key: Hashable, shape: Sequence[Expr], mask: Expr, each: int = 1) -> None:
        """Add so much for each active lane. Few lanes keep a word each, which takes just one statement."""
        narrow, times = _narrowed(shape, mask)
        extents = [known(extent) for extent in narrow]
        if None in extents or prod(extents) > _FEW_LANES:
            self.add({key: self.lanes(shape, mask) * each})
        elif min(extents, default=1) > 0:
            words = self.at(self._tally(key, prod(extents)), 0, _dense(narrow))
            store(narrow, (words, load(words) + cast(mask, int64) * wide(times * each)))

    def lanes(self, shape: Sequence[Expr], mask: Expr | None) -> Expr:
        """How many are active."""
        if mask is None or not mask.varying:
            return wide(lanes_of(shape) * (ONE if mask is None else cast(mask, int64)))
        narrow, times = _narrowed(shape, mask)
        return wide(self.sum(narrow, cast(mask, int32)) * times)

    def sum(self, shape: Sequence[Value], term: Expr) -> Expr:
        """Of int32s over lanes, by folding them in half until one is left."""
        extents = as_shape(shape)
        number = lanes_of(extents)

        def terms(first: Expr, *strides: Expr) -> Access:
            return Access(self._terms, int32, wide(SUBCORE), wide(first * int32.size), strides)

        def fold(turn: Expr, _: object) -> None:
            half = wide(ONE << (levels - 1 - turn))
            low, high = terms(ZERO, ONE), terms(half, ONE)
            store([minimum(half, number - half)], (low, Load(low) + Load(high)))

        def total() -> Expr:
            store(extents, (terms(ZERO, *_dense(extents)), term))
            count(ZERO, levels, ONE, fold, "turn")
            return wide(load(terms(ZERO)))

        levels = doublings(number)
        return wide(choose((number > 0) & (number <= _MOST_TERMS), total, lambda: ZERO))


def lanes_of(shape: Sequence[Expr]) -> Expr:
    """It stops growing far beyond what any statement is allowed, and so cannot wrap."""
    lanes = ONE
    for extent in shape:
        lanes = minimum(lanes * maximum(cast(extent, int64), 0), 1 << 31)
    return wide(lanes)


def axes_of(value: Expr | None) -> set[int]:
    """Those along which it may vary."""
    axes = set()
    for node in walk([] if value is None else [value]):
        if isinstance(node, Lane):
            axes.add(node.axis)
        elif isinstance(node, Load):
            axes |= {axis for axis, stride in enumerate(node.access.strides) if known(stride) != 0}
    return axes


def _narrowed(shape: Sequence[Expr], mask: Expr) -> tuple[list[Expr], Expr]:
    """The shape without the axes that the mask ignores, and how many lanes each of its own stands for."""
    used = axes_of(mask)
    narrow = [extent if axis in used else const(1, int32) for axis, extent in enumerate(shape)]
    return narrow, lanes_of([extent for axis, extent in enumerate(shape) if axis not in used])


def _dense(shape: Sequence[Expr]) -> list[Expr]:
    return [lanes_of(shape[axis + 1 :]) for axis in range(len(shape))]
