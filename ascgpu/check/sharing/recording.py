"""The pass that has a core write its accesses to shared memory, and its events, in the ledger.

A core's time ticks only where order matters: at an event, and between a scalar access and a copy.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from ...dtypes import int64
from ...errors import Location
from ...ir.access import GLOBAL, ONE, ZERO, Access, Memory, has_lanes
from ...ir.arithmetic import cast, where
from ...ir.builder import Builder, Cell, emit, let
from ...ir.control import branch, count
from ...ir.expr import Expr, known
from ...ir.rewrite import rebuilt
from ...ir.statements import Assign, Instruction, Map, Note, Statement, descend, outermost, shape_of
from ..footprints import footprint, is_regular
from ..ordering import ALL, HandOver
from .events import FLUSHES, Event
from .ledger import Ledger, Place
from .stores import StoreClocks


class Use(NamedTuple):
    """What one instruction of the kernel's text does with one operand."""

    location: Location
    name: str
    pipe: str
    memory: Memory
    writes: bool
    atomic: bool
    whole_blocks: bool
    is_store: bool
    """Whether it is a write on the side's store pipe."""

    @property
    def is_scalar(self) -> bool:
        return self.pipe == "S" and not self.atomic


class Side(NamedTuple):
    """What the pass needs to know of a core."""

    block: Expr
    """The variable that the kernel sets first."""
    place: Place
    subcores: int
    store_pipe: str | None
    """The pipe that writes its results. None if the compiler orders its pipes."""
    memories: Collection[Memory]
    is_watched: Callable[[Access], Expr]
    """Whether the launch can write the memory of an access."""


def record(body: list[Statement], side: Side, sites: list[Use | Event]) -> list[Statement]:
    """It adds to `sites`, by whose numbers the ledger's rows go."""
    return _Recorder(body, side, sites).instrumented()


def _events(body: list[Statement]) -> list[tuple[Note, Event]]:
    notes = (each for each in descend(body) if isinstance(each, Note))
    return [(each, each.what) for each in notes if isinstance(each.what, Event)]


def _uses(call: Instruction, side: Side) -> Iterator[tuple[Statement, Access, Use]]:
    """A barrier's own workspace is left out, and so is what is only dumped."""
    if call.pipe is None or call.name.startswith("dump_") or _events(call.body):
        return
    for statement in descend(call.body):
        atomic = isinstance(statement, Map) and statement.atomic
        for writes, accesses in ((False, () if atomic else statement.reads), (True, statement.writes)):
            for access in accesses:
                if access.bounds and access.memory in side.memories:
                    name, whole = f"{access.bounds.operand} of {call.name}", access.bounds.whole_blocks
                    details = (writes, atomic, whole, writes and call.pipe == side.store_pipe)
                    yield statement, access, Use(call.location, name, call.pipe, access.memory, *details)


class _Recorder:
    def __init__(self, body: list[Statement], side: Side, sites: list[Use | Event]) -> None:
        self.body, self.side, first = body, side, len(sites)
        self.actions: dict[Statement, list[Callable[[], None]]] = {}
        uses = [each for call in outermost(body) for each in _uses(call, side)]
        self.has_scalars = any(use.is_scalar for *_, use in uses)
        for statement, access, use in uses:
            visit = partial(self._access, len(sites), use, access, shape_of(statement))
            self.actions.setdefault(statement, []).append(visit)
            sites.append(use)
        events = [each for each in _events(body) if self.has_scalars or each[1].act not in FLUSHES]
        for note, event in events:
            self.actions[note] = [partial(self._event, len(sites), event, *note.values)]
            sites.append(event)
        self.ledger = Ledger(range(first, len(sites)), side.subcores)
        self.clocks = None
        if side.store_pipe and any(event.pipe not in (ALL, side.store_pipe) for _, event in events):
            self.clocks = StoreClocks(body, side.store_pipe, side.subcores)

    def instrumented(self) -> list[Statement]:
        if not self.actions:
            return self.body
        with Builder().active() as builder:
            self.time, self.was_scalar = Cell("time", int64), Cell("was_scalar", int64)
            self._tick()
            if self.clocks:
                self.clocks.start()
            builder.body.extend(rebuilt(self.body, self._visit))
            self.ledger.end()
        return builder.body

    def _tick(self) -> Expr:
        now = let(self.time.get() + 1, "now")
        self.time.set(now)
        return now

    def _visit(self, statement: Statement) -> None:
        emit(statement.with_bodies(partial(rebuilt, handle=self._visit)) if statement.bodies else statement)
        if isinstance(statement, Assign) and statement.target is self.side.block:
            self.ledger.begin(*self.side.place)
        # After the statement, so that a stray access is reported as that.
        for action in self.actions.get(statement, ()):
            action()
        if self.clocks and isinstance(statement, Instruction):
            self.clocks.after(statement, self._tick)
        elif self.clocks and isinstance(statement, Note) and isinstance(statement.what, HandOver):
            self.clocks.hand_over(statement.what, statement.values, self._tick)

    def _event(self, site: int, event: Event, offset: Expr, base: Expr, cores: Expr) -> None:
        """In its row `runs` is `cores`, and `groups` how many ticks back the stores that it covers end."""
        now = self._tick()
        lag = self.clocks.lag(event.pipe, now) if self.clocks else ZERO
        self.ledger.enter(site, 0, base, 1, cores, 0, lag, 0, offset, now)
        self._tick()

    def _access(self, site: int, use: Use, access: Access, shape: Sequence[Expr]) -> None:
        def visit() -> None:
            now = self.time.get()
            if self.has_scalars:
                now = let(now + (self.was_scalar.get() ^ int(use.is_scalar)), "now")
                self.time.set(now)
                self.was_scalar.set(ONE * int(use.is_scalar))
            if self.clocks and use.is_store:
                self.clocks.latest.set(now)
            assert access.bounds
            origin = (access.bounds.argument, access.base) if access.memory is GLOBAL else (ZERO, ZERO)
            _each_lattice(access, shape, lambda *numbers: self.ledger.enter(site, *origin, *numbers, now))

        branch(self.side.is_watched(access) & has_lanes(shape), visit)


def _each_lattice(access: Access, shape: Sequence[Expr], enter: Callable[..., object]) -> None:
    """Give `enter` a length, two extents with their strides, and a start, until they cover an access."""
    if not is_regular(access):
        low, *lattice = footprint(access, shape)
        enter(*lattice, low)
        return
    size, length = access.dtype.size, ONE * access.dtype.size
    axes = [
        (cast(extent, int64), stride * size)
        for extent, stride in zip(shape, access.strides, strict=True)
        if known(extent) != 1 and known(stride) != 0
    ]
    while axes and known(axes[-1][1] == length):
        length = length * axes.pop()[0]

    def cover(low: Expr, axes: list[tuple[Expr, Expr]]) -> None:
        if len(axes) > 2:
            (extent, stride), *inner = axes
            count(ZERO, extent, ONE, lambda index, _: cover(let(low + index * stride), inner))
            return
        (runs, run_stride), (groups, group_stride), *_ = *axes, (ONE, ZERO), (ONE, ZERO)
        enter(length, runs, where(runs > 1, run_stride, 0), groups, where(groups > 1, group_stride, 0), low)

    cover(access.offset, axes)
