"""From the ledger's rows to runs of bytes, keeping only those that more than one party has a stake in.

A party is a core's scalar unit, or the rest of the core. In most launches nothing is left.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...chips import BLOCK
from .events import LINE, Act, Event
from .ledger import Rows
from .recording import Use

Numbers = NDArray[np.int64]
READ, WRITE, ATOMIC = range(3)
_RIVALS = {READ: (WRITE, ATOMIC), WRITE: (READ, WRITE, ATOMIC), ATOMIC: (READ, WRITE)}
_AXES = (("runs", "run_stride"), ("groups", "group_stride"), ("count", "step"))
_L1_SPACING = 1 << 24


class Sites:
    """The kernel's sites, and by their numbers what the check needs of them."""

    def __init__(self, sites: Sequence[Use | Event]) -> None:
        self.all = sites
        table = [
            (1, each.writes + each.atomic, each.is_scalar, each.is_store, not each.memory.is_global)
            if isinstance(each, Use)
            else (0,) * 5
            for each in sites
        ]
        columns = np.array(table, np.int64).reshape(-1, 5).T
        self.manner = columns[1]
        self.is_use, _, self.is_scalar, self.is_store, self.is_local = columns != 0


class Pieces(NamedTuple):
    """Runs of bytes, by address, and the row that each came from."""

    row: Numbers
    low: Numbers
    high: Numbers


def spread(counts: Numbers) -> tuple[Numbers, Numbers]:
    """Each index as often as its count says, and beside it 0, 1, 2 and so on."""
    which = np.repeat(np.arange(len(counts)), counts)
    return which, np.arange(len(which)) - (np.cumsum(counts) - counts)[which]


def with_addresses(rows: Rows, sites: Sites, subcores: int) -> Rows:
    """Give each block's L1 a base of its own, below any real address."""
    rows["base"] -= sites.is_local[rows["site"]] * (rows["core"] // subcores + 1) * _L1_SPACING
    return rows


def without_zeroing(uses: Rows, events: Rows, sites: Sites) -> Rows:
    """Every core may clear a software barrier's workspace, so a write that starts in it is left out."""
    numbers = [number for number, each in enumerate(sites.all) if each == Event(Act.SOFTWARE_BARRIER)]
    barriers = events[np.isin(events["site"], numbers)]
    for start, cores in set(zip(barriers["base"] + barriers["low"], barriers["runs"], strict=True)):
        offset = uses["base"] + uses["low"] - start
        uses = uses[(offset < 0) | (offset >= cores * BLOCK) | (sites.manner[uses["site"]] != WRITE)]
    return uses


def by_visit(rows: Rows) -> Rows:
    """Rows whose visits differ in both place and time become one for each visit."""
    moves = (rows["step"] != 0) & (rows["pace"] != 0)
    which, visit = spread(np.where(moves, rows["count"], 1))
    rows = rows[which]
    rows["low"] += visit * rows["step"]
    rows["time"] += visit * rows["pace"]
    rows["count"][moves[which]] = 1
    return rows


def hulls(rows: Rows) -> Pieces:
    spans = np.array([(rows[extent] - 1) * rows[stride] for extent, stride in _AXES])
    start = rows["base"] + rows["low"]
    low, last = start + np.minimum(spans, 0).sum(0), start + np.maximum(spans, 0).sum(0)
    return Pieces(np.arange(len(rows)), low, last + rows["length"])


def pieces_of(rows: Rows) -> Pieces:
    """In order of row."""
    length, axes = rows["length"].copy(), [(rows[extent].copy(), abs(rows[step])) for extent, step in _AXES]
    for extent, stride in axes * len(axes):
        joins = stride <= length
        length += joins * (extent - 1) * stride
        extent[joins] = 1
    row, low, _ = hulls(rows)
    for extent, stride in axes:
        if (extent > 1).any():
            which, index = spread(extent[row])
            row = row[which]
            low = low[which] + index * stride[row]
    return Pieces(row, low, low + length[row])


def whole_lines(pieces: Pieces, rows: Rows, sites: Sites) -> Pieces:
    """A scalar access takes whole lines into the cache. They are counted from its array's start."""
    row, low, high = pieces
    is_scalar = sites.is_scalar[rows["site"]]
    if not is_scalar.any():
        return pieces
    base, scalar = rows["base"][row], is_scalar[row]
    return Pieces(row, low - scalar * ((low - base) % LINE), high + scalar * ((base - high) % LINE))


def by_line(pieces: Pieces, rows: Rows, sites: Sites) -> Pieces:
    """Cut the scalar ones where lines end."""
    row, first, end = whole_lines(pieces, rows, sites)
    scalar = sites.is_scalar[rows["site"]][row]
    which, line = spread(np.where(scalar, (end - first) // LINE, 1))
    start, high = first[which] + line * LINE, pieces.high[which]
    high = np.where(scalar[which], np.minimum(high, start + LINE), high)
    return Pieces(row[which], np.maximum(pieces.low[which], start), high)


def contested(pieces: Pieces, rows: Rows, sites: Sites) -> NDArray[np.bool_]:
    """For each piece, whether it is in a chain of overlapping ones with two parties and a write."""
    row, low, high = whole_lines(pieces, rows, sites)
    order = np.argsort(low, kind="stable")
    is_first = np.ones(len(order), bool)
    is_first[1:] = low[order[1:]] >= np.maximum.accumulate(high[order])[:-1]
    if is_first.all():
        return ~is_first
    row, firsts = row[order], np.flatnonzero(is_first)
    party = (rows["core"] * 2 + sites.is_scalar[rows["site"]])[row]
    manners = np.bitwise_or.reduceat(1 << sites.manner[rows["site"]][row], firsts)
    shared = np.minimum.reduceat(party, firsts) < np.maximum.reduceat(party, firsts)
    shared &= (manners != 1 << READ) & (manners != 1 << ATOMIC)
    result = np.empty_like(is_first)
    result[order] = shared[np.cumsum(is_first) - 1]
    return result


def contested_rows(rows: Rows, sites: Sites) -> Rows:
    """Hulls go first, because a row can have many pieces."""
    for cut in (hulls, pieces_of):
        pieces = cut(rows)
        rows = rows[np.unique(pieces.row[contested(pieces, rows, sites)])]
    return rows


class Overlaps:
    """Finds the pieces that overlap some, where the two are not both reads or both atomic."""

    def __init__(self, pieces: Pieces, manner: Numbers) -> None:
        _, self._low, self._high = pieces
        self._manner, lengths = manner, self._high - self._low
        # Among pieces of about one length, those that overlap a run have their starts close together.
        shelf = np.frexp(lengths)[1] * len(_RIVALS) + manner
        self._shelves = []
        for number in np.unique(shelf):
            members = np.flatnonzero(shelf == number)
            members = members[np.argsort(self._low[members])]
            rivals = np.isin(list(_RIVALS), _RIVALS[number % len(_RIVALS)])
            self._shelves.append((rivals, members, self._low[members], lengths[members].max()))

    def of(self, chosen: Numbers) -> tuple[Numbers, Numbers]:
        """Pairs of one of these and another."""
        pairs = [(chosen[:0], chosen[:0])]
        for rivals, members, starts, longest in self._shelves:
            if len(mine := chosen[rivals[self._manner[chosen]]]):
                first = starts.searchsorted(self._low[mine] - longest, "right")
                which, index = spread(starts.searchsorted(self._high[mine]) - first)
                pairs.append((mine[which], members[first[which] + index]))
        mine, theirs = map(np.concatenate, zip(*pairs, strict=True))
        overlap = self._high[theirs] > self._low[mine]
        return mine[overlap], theirs[overlap]
