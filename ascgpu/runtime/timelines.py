"""The order that a real device promises between calls, as vector clocks. When work really runs has no say.

The host has one clock for all its threads, as they can order each other in ways that cannot be seen here. It
comes before every later call, so it is kept apart from the streams' clocks, in each timeline's `seen`.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from .waiting import LOCK

Ticks = Mapping["Timeline", int]


class Clock(NamedTuple):
    """It is never changed, so it can be shared."""

    ticks: Ticks
    """How many of each timeline's calls come before this moment."""
    holds: Ticks
    """The callbacks, and records not yet issued, that come before it. Any work may come before those."""

    def joined(self, other: Clock) -> Clock:
        ticks, holds = (
            {line: max(mine.get(line, 0), theirs.get(line, 0)) for line in (*mine, *theirs)}
            for mine, theirs in zip(self, other, strict=True)
        )
        return Clock({line: tick for line, tick in ticks.items() if tick > line.seen}, holds)

    def settled(self) -> Clock:
        """The same moment, with each hold that is over replaced by what came before it."""
        clock, done = self, set[tuple[Timeline, int]]()
        while over := [(line, tick) for line, tick in clock.holds.items() if tick <= line.released]:
            for line, _ in over:
                if line.is_record and (line, 1) not in done:
                    clock = clock.joined(line.clock)
            done.update(over)
            clock = clock._replace(holds=dict(each for each in clock.holds.items() if each not in done))
        return clock


_START = Clock({}, {})
BUSY: set[Timeline] = set()
"""Those with calls that the host has not waited for. `LOCK` guards it, and every timeline."""


class Timeline:
    """The calls on one stream, counted from 1."""

    __slots__ = ("clock", "issued", "name", "released", "seen")
    is_record = False

    def __init__(self, name: str = "") -> None:
        self.name = name
        self.issued = 0
        self.seen = 0
        """The last call that the host may know to have finished."""
        self.released = 0
        """The last hold that is over."""
        self.clock = _START
        """What its next call comes after, apart from its own earlier ones."""

    def now(self) -> Clock:
        with LOCK:
            ticks, holds = self.clock = self.clock.settled() if self.clock.holds else self.clock
            return Clock({**ticks, self: self.issued}, holds)

    def follow(self, clock: Clock) -> None:
        with LOCK:
            self.clock = self.clock.joined(clock).settled()

    def call_back(self, *, blocks: bool) -> Clock:
        """Note a callback, and give its moment.

        It can tell the host how far the stream has got, and if it blocks, wait for anything the host does.
        """
        with LOCK:
            observe(moment := self.now(), waited=False)
            if blocks:
                self.seen = self.issued = self.issued + 1
                self.follow(Clock({}, {self: self.issued}))
            return moment

    def finish(self) -> None:
        """The host has waited for all its calls so far."""
        if self.seen < self.issued or self.clock is not _START:
            with LOCK:
                observe(self.now())
                self.clock = _START


class Record(Timeline):
    """One record of an event. Streams can wait for it before it is issued, so it is a hold until then."""

    __slots__ = ()
    is_record = True

    @property
    def moment(self) -> Clock:
        return self.clock if self.released else Clock({}, {self: 1})

    def issue(self, timeline: Timeline) -> None:
        with LOCK:
            self.clock, self.released = timeline.now(), 1


def observe(clock: Clock, *, waited: bool = True) -> None:
    """Put a moment before all later calls. Unless the host has waited for it, its holds go on."""
    with LOCK:
        ticks, holds = clock.settled() if clock.holds else clock
        for line, tick in ticks.items():
            if tick > line.seen:
                line.seen = tick
            if tick == line.issued:
                BUSY.discard(line)
        for line, tick in holds.items() if waited else ():
            line.released = max(line.released, tick)
