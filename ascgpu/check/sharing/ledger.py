"""Where cores write what they do to shared memory. Its size is fixed at the launch.

A row stands for many visits to one site of the kernel's text: `count` of them, `step` bytes and `pace` ticks
apart, and all of that `repeats` times, `period` ticks apart. So a loop takes a few rows however long it runs.
If the times follow no such pattern, it takes rows until half of them are used, and from then on keeps only
its latest visit to each place, with the time since which it has `forgotten` some. That loses nothing unless
another core has a stake in the place.

Each core of each slot has a column of rows to itself, so nothing here depends on timing.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...drivers import Buffer, Driver
from ...dtypes import int64
from ...ir.access import ONE, ZERO, Access, Memory, Scope
from ...ir.arithmetic import all_of, cast, minimum, where
from ...ir.builder import current, let, load, reduce, store
from ...ir.control import Junction, block, branch, count, loop
from ...ir.expr import SUBCORE, Expr, Value
from ...ir.procedures import procedure

_SHAPE = ("argument", "base", "length", "runs", "run_stride", "groups", "group_stride")
_KEY = ("core", "site", *_SHAPE, "low", "count", "step", "pace")
_TIMES = ("time", "repeats", "period")
FIELDS = (*_KEY, *_TIMES, "forgotten", "link")
ROW = np.dtype([(name, np.int64) for name in FIELDS])
Rows = NDArray[np.void]
_HEADING = ("used", "lost_core", "lost_time")
"""The first row of a column. The others say which core, plus one, first lacked room, and from when."""
_BUCKET_BITS, _SEARCHED = 12, 8
"""A column's hash table, and how many rows of a bucket are looked through."""
_LEDGER = Memory("ledger", Scope.GLOBAL)


class Place(NamedTuple):
    base: Expr
    columns: Expr
    capacity: Expr
    """Rows in a column."""
    column: Expr
    core: Expr

    def _word(self, row: Value, word: Value, *strides: Expr) -> Access:
        first = (row * self.columns + self.column) * len(FIELDS)
        return Access(_LEDGER, int64, self.base, let((first + word) * int64.size), strides)

    def field(self, row: Expr, name: str, *strides: Expr) -> Access:
        return self._word(row, FIELDS.index(name), *strides)

    def heading(self, name: str) -> Access:
        return self._word(0, _HEADING.index(name))

    def bucket(self, number: Expr) -> Access:
        word = (self.capacity + 1) * self.columns * len(FIELDS) + (self.column << _BUCKET_BITS) + number
        return Access(_LEDGER, int64, self.base, let(word * int64.size))


class Ledger:
    """One side's pen. Each site has an open row in the core's own memory, which is filed when it ends."""

    def __init__(self, sites: range, subcores: int) -> None:
        self._sites = sites
        self._memory = Memory("open_rows", Scope.SLOT, (sites.stop + 2) * ROW.itemsize, subcores)
        self._settings, self._filing = ONE * sites.stop, ONE * (sites.stop + 1)
        self.begin: Callable[..., Expr] = procedure(self._begin)
        self.enter: Callable[..., Expr] = procedure(self._enter)

    def end(self) -> None:
        nothing = [0] * (len(_SHAPE) + 2)
        count(ONE * self._sites.start, ONE * self._sites.stop, ONE, lambda at, _: self.enter(at, *nothing))

    def _own(self, row: Expr, word: int | str, *strides: Expr) -> Access:
        offset = (row * len(FIELDS) + (FIELDS.index(word) if isinstance(word, str) else word)) * int64.size
        return Access(self._memory, int64, cast(SUBCORE, int64), offset, strides)

    def _write(self, row: Expr, **values: Expr) -> None:
        store((), *((self._own(row, name), value) for name, value in values.items()))

    def _begin(self, base: Expr, columns: Expr, capacity: Expr, column: Expr, core: Expr) -> None:
        store([self._sites.stop], (self._own(ZERO, "count", ONE * len(FIELDS)), ZERO))
        place = Place(base, columns, capacity, column, core)
        store((), *((self._own(self._settings, word), value) for word, value in enumerate(place)))

    def _enter(
        self,
        site: Expr,
        argument: Expr,
        base: Expr,
        length: Expr,
        runs: Expr,
        run_stride: Expr,
        groups: Expr,
        group_stride: Expr,
        low: Expr,
        time: Expr,
    ) -> None:
        """Add a visit. One with no length only ends the open row."""
        given = (argument, base, length, runs, run_stride, groups, group_stride)
        shape = dict(zip(_SHAPE, given, strict=True))

        def attempt(done: Junction) -> None:
            visits, first, start, step, pace = (
                load(self._own(site, name)) for name in ("count", "low", "time", "step", "pace")
            )

            def open_row() -> None:
                self._write(site, **shape, low=low, time=time, count=minimum(length, 1))
                done.jump()

            def lengthen_row() -> None:
                self._write(site, count=visits + 1, step=step, pace=pace)
                done.jump()

            branch(visits == 0, open_row)
            step = let(where(visits == 1, low - first, step), "step")
            pace = let(where(visits == 1, time - start, pace), "pace")
            alike = let(all_of(*(load(self._own(site, name)) == value for name, value in shape.items())))

            def is_visit(number: Expr) -> Expr:
                return alike & (low == first + number * step) & (time == start + number * pace)

            branch(is_visit(visits - 1), done.jump)
            branch(is_visit(visits), lengthen_row)
            # Any two places are evenly spaced, and there are far more pairs than places.
            parts = let((visits == 2) & (step != 0))
            alone = let(parts | (visits == 1))
            store([len(_KEY)], (self._own(self._filing, 0, ONE), load(self._own(site, 0, ONE))))
            even = {name: where(alone, ZERO, value) for name, value in (("step", step), ("pace", pace))}
            self._write(self._filing, site=site, count=where(alone, ONE, visits), **even)
            self._file(site + first, start)
            self._write(site, count=cast(parts, int64), low=first + step, time=start + pace)

        loop(attempt)

    def _file(self, seed: Expr, time: Expr) -> None:
        """Put a row in the ledger, as one more repeat of an earlier row if it is that."""
        place = Place(*(load(self._own(self._settings, word)) for word in range(len(Place._fields))))
        self._write(self._filing, core=place.core)
        key = load(self._own(self._filing, 0, ONE))
        bucket = place.bucket(((seed + place.core) * 0x1E3779B97F4A7C15 >> 50) & (1 << _BUCKET_BITS) - 1)
        newest, used = load(bucket), load(place.heading("used"))
        builder, cursor = current(), (object(), "row")

        def search(_: Expr, give_up: Junction) -> None:
            row = builder.get(cursor)
            branch(row == 0, give_up.jump)

            def change(**values: Expr) -> None:
                store((), *((place.field(row, name), value) for name, value in values.items()))
                filed.jump()

            def repeat() -> None:
                start, repeats, period = (load(place.field(row, name)) for name in _TIMES)
                branch(time == start + (repeats - 1) * period, filed.jump)
                period = let(where(repeats == 1, time - start, period), "period")
                branch(time == start + repeats * period, lambda: change(repeats=repeats + 1, period=period))
                branch(used < place.capacity >> 1, give_up.jump)
                since = load(place.field(row, "forgotten"))
                change(time=time, repeats=ONE, forgotten=where(since == 0, start, since))

            branch(~reduce("any", [len(_KEY)], load(place.field(row, "core", ONE)) != key), repeat)
            builder.set(cursor, load(place.field(row, "link")))

        def append(row: Expr) -> None:
            store([len(_KEY)], (place.field(row, "core", ONE), key))
            rest = {"time": time, "repeats": ONE, "link": newest}
            fields = ((place.field(row, name), value) for name, value in rest.items())
            store((), *fields, (bucket, row), (place.heading("used"), row))

        def note_loss() -> None:
            core, since = place.heading("lost_core"), place.heading("lost_time")
            loser, earliest = load(core), load(since)
            is_earlier = (loser == 0) | ((loser == place.core + 1) & (time < earliest))
            branch(is_earlier, lambda: store((), (core, place.core + 1), (since, time)))

        with block() as filed:
            builder.set(cursor, newest)
            count(ZERO, ONE * _SEARCHED, ONE, search)
            branch(used < place.capacity, lambda: append(let(used + 1)), note_loss)


def allocate(driver: Driver, columns: int, capacity: int) -> Buffer:
    return driver.allocate(columns * ((capacity + 1) * ROW.itemsize + (int64.size << _BUCKET_BITS)))


def read(driver: Driver, buffer: Buffer, columns: int) -> tuple[Rows, dict[int, int]]:
    """The rows; and for each core that ran out of room, the time from which some of its rows are missing."""
    headings = driver.read_words(buffer, columns * len(FIELDS)).reshape(columns, -1)[:, : len(_HEADING)]
    lost = {core - 1: time for _, core, time in headings.tolist() if core}
    words = driver.read_words(buffer, (int(headings[:, 0].max()) + 1) * columns * len(FIELDS))
    rows = words.view(ROW)[columns:]
    return rows[rows["count"] > 0], lost
