"""Running through the ledger on the host, in one order that the cores' synchronisation allows.

The order depends only on the ledger, so every backend gives the same first fault. A clock has two times for
each core of a team: up to which its stores are known to be done, and up to which the rest of its work is.
"""

from __future__ import annotations

import heapq
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import pieces
from .events import FLUSHES, LINE, Act, Event
from .faults import Cause, Fault, Touch
from .ledger import Rows
from .meetings import Post, Step, Take, Team, reaches_other_blocks, steps_of
from .pieces import READ, Numbers, Sites, spread
from .recording import Use

_NEVER = 1 << 62
_REMEMBERED = 256
"""Sets of accesses whose rivals are kept, since loops come back to them."""


class _Line(NamedTuple):
    """In a scalar cache: what the core knew when it loaded it, and the pieces that it has written since."""

    clock: Numbers
    dirty: list[int]


@dataclass
class _Core:
    number: int
    member: int
    """Its number within its team."""
    clock: Numbers
    lines: dict[int, _Line] = field(default_factory=dict)

    def clock_at(self, time: int, lag: int = 0) -> Numbers:
        clock = self.clock.copy()
        clock[2 * self.member], clock[2 * self.member + 1] = time, time - lag
        return clock


class _Batch(NamedTuple):
    """What a core does at one time. Each of `mine` may clash with the one of `theirs` beside it."""

    pieces: Numbers
    mine: Numbers
    theirs: Numbers
    hands: Numbers
    in_team: NDArray[np.bool_] | None
    """For each of `theirs`: its time in a clock, and unless all are, whether it is of the running team."""
    scalars: list[tuple[int, int, bool]]
    """The scalar pieces, each with its line and whether it writes."""


class Replay:
    """It raises the first `Fault`. A core in `lost` is followed only up to its time there."""

    def __init__(self, uses: Rows, events: Rows, sites: Sites, launch: Team, lost: dict[int, int]) -> None:
        self.sites, self.lost = sites, lost
        used = (sites.all[site] for site in np.unique(events["site"]))
        is_one = launch.is_launch and any(reaches_other_blocks(e) for e in used if isinstance(e, Event))
        self.team = launch if is_one else launch._replace(blocks=1, is_launch=False)
        size = len(self.team.cores)
        events = events[np.isin(events["core"] // size, uses["core"] // size)]
        rows = pieces.by_visit(np.concatenate([uses, events]))
        self.rows = rows = rows[np.lexsort([rows[name] for name in ("low", "site", "time", "core")])]
        self._row_cores = rows["core"].copy()
        numbers = np.flatnonzero(sites.is_use[rows["site"]])
        found = pieces.pieces_of(rows[numbers])
        found = pieces.by_line(found._replace(row=numbers[found.row]), rows, sites)
        keep = pieces.contested(found, rows, sites)
        self.row, self.low, self.high = found = pieces.Pieces(*(each[keep] for each in found))
        self.first_piece = self.row.searchsorted(np.arange(len(rows) + 1))
        self.core, self.site = rows["core"][self.row], rows["site"][self.row]
        self.is_scalar, self.writes = sites.is_scalar[self.site], sites.manner[self.site] != READ
        self.hand = self.core % size * 2 + sites.is_store[self.site]
        """Which of a clock's times covers each piece."""
        lines = pieces.whole_lines(found, rows, sites)
        self.line, self.overlaps = lines.low, pieces.Overlaps(lines, sites.manner[self.site])
        self.done, self.visible = np.zeros((2, len(self.row)), np.int64)
        """When each piece was last accessed, and when that reached memory; 0 if it has not been."""
        self._batch = lru_cache(_REMEMBERED)(self._make_batch)

    def run(self) -> bool:
        """Whether it got to the end."""
        size = len(self.team.cores)
        ends = [self._run_team(team * size) for team in np.unique(self.core // size).tolist()]
        return all(ends)

    def _run_team(self, first: int) -> bool:
        size, rows = len(self.team.cores), self.rows
        edges = self._row_cores.searchsorted(np.arange(first, first + size + 1)).tolist()
        self.first, self.steps = first, self._steps(first, edges[0], edges[-1])
        nothing = np.zeros(2 * size, np.int64)
        self.post = Post((step for steps in self.steps.values() for step in steps), nothing)
        running = [
            self._run_core(_Core(first + member, member, nothing), rows[start:end], start)
            for member, (start, end) in enumerate(pairwise(edges))
        ]
        while running:
            moved = [next(core, None) for core in running]
            if all(each is False for each in moved):
                return False
            running = [core for core, each in zip(running, moved, strict=True) if each is not None]
        return True

    def _steps(self, first: int, start: int, end: int) -> dict[int, list[Step]]:
        steps = {}
        for row in (start + np.flatnonzero(~self.sites.is_use[self.rows["site"][start:end]])).tolist():
            core, site, base, low, cores = self.rows[["core", "site", "base", "low", "runs"]][row].tolist()
            event = self.sites.all[site]
            if event.act not in FLUSHES:
                steps[row] = steps_of(event, self.team, core - first, base + low, cores)
        return steps

    def _run_core(self, core: _Core, rows: Rows, start: int) -> Iterator[bool]:
        """It gives way with True after each signal, so that few pile up, and with False while it waits."""
        end, boxes = self.lost.get(core.number, _NEVER), self.post.boxes
        sites, lags = [self.sites.all[site] for site in rows["site"].tolist()], rows["groups"].tolist()
        for time, numbers in _timeline(rows, start):
            what = sites[numbers[0] - start]
            if time > end - isinstance(what, Event):
                return
            if isinstance(what, Use):
                self._access(core, time, self._batch(numbers))
            elif numbers[0] not in self.steps:
                row = self.rows[numbers[0]]
                for line in list(core.lines) if what.act is Act.FLUSH_ALL else [row["base"] + row["low"]]:
                    if line in core.lines:
                        self.visible[core.lines.pop(line).dirty] = time
            for step in self.steps.get(numbers[0], ()):
                if isinstance(step, Take):
                    box = boxes[step.box]
                    while not box:
                        yield False
                    core.clock = np.maximum(core.clock, box.popleft())
                else:
                    self.post.send(core.member, step, core.clock_at(time, lags[numbers[0] - start]))
                    yield True

    def _make_batch(self, numbers: tuple[int, ...]) -> _Batch:
        rows = np.array(numbers)
        which, index = spread(self.first_piece[rows + 1] - self.first_piece[rows])
        chosen = self.first_piece[rows][which] + index
        mine, theirs = self.overlaps.of(chosen)
        apart, share_bytes = self.core[mine] != self.core[theirs], self._share_bytes(mine, theirs)
        matters = np.where(
            share_bytes,
            apart | (self.is_scalar[mine] != self.is_scalar[theirs]),
            apart & self.writes[mine] & self.writes[theirs],
        )
        # A block's vector cores may put the same bytes in its L1, by one line of the kernel.
        twins = self.sites.is_local[self.site[mine]] & (self.site[mine] == self.site[theirs])
        matters &= ~(twins & (self.low[mine] == self.low[theirs]) & (self.high[mine] == self.high[theirs]))
        scalar = chosen[self.is_scalar[chosen]]
        scalars = zip(scalar.tolist(), self.line[scalar].tolist(), self.writes[scalar].tolist(), strict=True)
        mine, theirs = mine[matters], theirs[matters]
        in_team = self.core[theirs] >= self.first
        return _Batch(
            chosen, mine, theirs, self.hand[theirs], None if in_team.all() else in_team, list(scalars)
        )

    def _share_bytes(self, mine: Numbers, theirs: Numbers) -> NDArray[np.bool_]:
        return (self.low[mine] < self.high[theirs]) & (self.low[theirs] < self.high[mine])

    def _access(self, core: _Core, time: int, batch: _Batch) -> None:
        chosen, mine, theirs, hands, in_team, scalars = batch
        clock = core.clock_at(time)
        if len(theirs):
            known = clock[hands] if in_team is None else clock[hands] * in_team
            if np.count_nonzero(late := self.visible[theirs] > known):
                pair = self._first(mine[late], theirs[late])
                raise self._fault(self._cause(pair[1], clock), *pair)
        self.done[chosen] = self.visible[chosen] = time
        for piece, line, writes in scalars:
            dirty = core.lines.setdefault(line, _Line(clock, [])).dirty
            if writes:
                self.visible[piece] = _NEVER
                dirty += [piece] * (piece not in dirty)
        if scalars:
            past = self.writes[theirs] & (self.done[theirs] > 0)
            pairs = zip(mine[past].tolist(), theirs[past].tolist(), strict=True)
            if stale := [pair for pair in pairs if self._is_stale(core, *pair)]:
                raise self._fault(Cause.KEPT, *self._first(*np.array(stale).T))

    def _is_stale(self, core: _Core, mine: int, theirs: int) -> bool:
        """Whether a scalar access uses a copy of its line that lacks an earlier write, and that matters."""
        line = core.lines[self.line[mine]]
        if self.visible[theirs] <= line.clock[self.hand[theirs]]:
            return False
        if self.writes[mine] and self.core[theirs] == core.number:
            return False
        first, end = (
            (self.line[mine], self.line[mine] + LINE)
            if self.writes[mine]
            else (self.low[mine], self.high[mine])
        )
        missed = set(range(max(first, self.low[theirs]), min(end, self.high[theirs])))
        return bool(missed.difference(*(range(self.low[each], self.high[each]) for each in line.dirty)))

    def _first(self, mine: Numbers, theirs: Numbers) -> tuple[int, int]:
        """Pieces are numbered by core, time, site and offset, and never by address."""
        best = np.lexsort([theirs, mine, ~self._share_bytes(mine, theirs)])[0]
        return int(mine[best]), int(theirs[best])

    def _cause(self, theirs: int, clock: Numbers) -> Cause:
        hand, done = self.hand[theirs], self.done[theirs]
        if self.core[theirs] < self.first or done > clock[hand - hand % 2]:
            return Cause.UNORDERED
        return Cause.OTHER_PIPE if done > clock[hand] else Cause.UNFLUSHED

    def _fault(self, cause: Cause, *pair: int) -> Fault:
        def touch(piece: int) -> Touch:
            row, use = self.rows[self.row[piece]], self.sites.all[self.site[piece]]
            assert isinstance(use, Use)
            where = (row["core"], row["argument"], row["base"], self.low[piece], self.high[piece])
            return Touch(use, *map(int, where))

        return Fault(cause, *map(touch, pair))


def _timeline(rows: Rows, start: int) -> Iterator[tuple[int, tuple[int, ...]]]:
    """Each of a core's times, with the numbers of the rows that have a visit then."""
    table = rows[["time", "count", "pace", "repeats", "period"]].tolist()
    coming = [(row[0], number, 0) for number, row in enumerate(table)]  # in order, and so a heap
    while coming:
        now, numbers = coming[0][0], []
        while coming and coming[0][0] == now:
            _, number, visit = heapq.heappop(coming)
            numbers.append(start + number)
            time, count, pace, repeats, period = table[number]
            repeat, within = divmod(visit + 1, count if pace else 1)
            if repeat < repeats:
                heapq.heappush(coming, (time + repeat * period + within * pace, number, visit + 1))
        yield now, tuple(numbers)
