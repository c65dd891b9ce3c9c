"""Stable sorts and merges of records by falling score, all through one bitonic network.

What the network moves are keys that hold a score and a record's place, so no two are equal, and whatever
the scores are, it only ever permutes them. Key i of every group lies in row i, so lanes run across groups.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ...dtypes import DType, int32, int64, uint64, unsigned
from ...ir.access import ONE, ZERO, Access
from ...ir.arithmetic import bitcast, cast, const, maximum, minimum, where, widen
from ...ir.builder import current, load, reduce, store
from ...ir.control import branch, count
from ...ir.expr import Expr, Lane, Value
from ...ir.keys import apart, key_of, with_place
from ..define import wide
from ..tensors import SCRATCH_BYTES, LocalTensor, scratch
from .trees import doublings, require_room, unchecked

WORD = uint64.size
_ROOM = SCRATCH_BYTES // WORD // 2
"""Keys in each half of their memory; the network goes back and forth between the two."""
_PADDING = const(int64.limits[0], int64)


class Record(NamedTuple):
    dtype: DType
    """That of its score."""
    size: int
    score_at: int
    """Both are in bytes."""


class Sorter:
    """Holds `groups` groups of `length` records, to be put in order group by group."""

    def __init__(self, record: Record, groups: Value, length: Value) -> None:
        self.record, self.groups, self.length = record, wide(groups), wide(length)
        self._words = record.size // WORD
        self._records, self._keys = scratch(uint64, "scratch2"), scratch(int64)
        require_room(self.groups * self.length * record.size <= SCRATCH_BYTES)

    def slots(self, first: Value = 0) -> Access:
        """Where the records are to be put: lane (group, i) is word i from that group's record `first` on."""
        return unchecked(self._records, [self.length * self._words, 1], wide(first) * self._words)

    def take(
        self, tensor: LocalTensor, name: str, first: Value, length: Expr, align: int | None = None
    ) -> None:
        """Fill some of each group's slots from a tensor whose groups are as far apart."""
        words = tensor.access(name, [self.length * self._words, 1], dtype=uint64, align=align)
        store([self.groups, length * self._words], (self.slots(first), load(words)))

    def sort(self) -> None:
        levels = doublings(self.length)
        self._pad(levels, (ONE << levels) > self.length)
        self._make_keys(ZERO, ZERO, self.length)
        self._run(ZERO, levels)

    def merge(self, lengths: Sequence[Expr]) -> None:
        """A group is four lists of these lengths. The best of their heads always goes next."""
        levels, first = doublings(maximum(maximum(*lengths[:2]), maximum(*lengths[2:]))), ZERO
        self._pad(levels + 2, (4 << levels) > self.length)
        for number, length in enumerate(lengths):
            self._make_keys(number << levels, first, length)
            first = wide(first + length)
        self._level_out(levels, len(lengths))
        self._run(levels, levels + 2)

    def places(self, strides: Sequence[Value]) -> Expr:
        """Where in its group each record of the result came from."""
        return cast(apart(load(unchecked(self._keys, strides, self._side)), 1)[1], int32)

    def write(self, dst: LocalTensor, length: Expr, align: int | None = None) -> None:
        """The first `length` records of each group."""
        words = self._words
        source = (Lane(0) * cast(self.length, int32) + self.places([1, self.groups])) * words
        for word in range(words):
            target = dst.access(
                "dst", [self.length * words, words], dtype=uint64, at=word * WORD, align=align
            )
            store([self.groups, length], (target, load(unchecked(self._records, [0, 0], word, source))))

    def _pad(self, levels: Expr, needed: Expr) -> None:
        require_room(self.groups << levels <= _ROOM)
        branch(needed, lambda: store([self.groups << levels], (unchecked(self._keys, [1]), _PADDING)))

    def _make_keys(self, row: Expr, first: Expr, length: Expr) -> None:
        dtype, _, score_at = self.record
        strides: list[Value] = [self._words, self.length * self._words]
        words = load(
            unchecked(self._records, strides, first * self._words + score_at // WORD)
        )  # which transpose well
        scores = bitcast(cast(words >> 8 * (score_at % WORD), unsigned(dtype.size)), dtype)
        key = key_of(widen(scores) + 0.0, 1)  # adding 0 makes the two zeros one
        target = unchecked(self._keys, [self.groups, 1], row * self.groups)
        store([length, self.groups], (target, with_place(key, Lane(0) + cast(first, int32), 1)))

    def _level_out(self, levels: Expr, lists: int) -> None:
        """In an unsorted list a record waits behind the lowest before it, so give it that score."""
        run = self.groups << levels

        def keys(first: Expr) -> Access:
            return unchecked(self._keys, [run, 1], first)

        def lower(level: Expr, _: object) -> None:
            back = self.groups << level
            (before, _), (key, place) = apart(load(keys(ZERO)), 1), apart(load(keys(back)), 1)
            store([lists, run - back], (keys(back), with_place(cast(minimum(before, key), int32), place, 1)))

        rises = reduce("any", [lists, run - self.groups], load(keys(ZERO)) < load(keys(self.groups)))
        branch(rises, lambda: count(ZERO, levels, ONE, lower, "level"), rare=True)

    def _run(self, sorted_levels: Expr, levels: Expr) -> None:
        """Merge sorted runs of 2 ** `sorted_levels` keys until they have 2 ** `levels`."""
        builder, side, groups = current(), (object(), "side"), self.groups

        def exchange(level: Expr, mirrored: Expr) -> None:
            distance, source = wide(ONE << level), builder.get(side)
            shape = [
                ONE << (levels - level - 1),
                where(mirrored, distance, 1),
                groups << where(mirrored, 0, level),
            ]
            other = where(mirrored, 2 * distance - 1, distance) * groups

            def pair(start: Expr) -> list[Access]:
                return [
                    unchecked(self._keys, [2 * distance * groups, step, 1], start + first)
                    for step, first in ((groups, ZERO), (-groups, other))
                ]

            (high, low), both = pair(_ROOM - source), list(map(load, pair(source)))
            store(shape, (high, maximum(*both)), (low, minimum(*both)))
            builder.set(side, wide(_ROOM - source))

        def double(top: Expr, _: object) -> None:
            count(top, -ONE, -ONE, lambda level, _: exchange(level, level == top), "level")

        builder.set(side, ZERO)
        count(sorted_levels, levels, ONE, double, "top")
        self._side = builder.get(side)
