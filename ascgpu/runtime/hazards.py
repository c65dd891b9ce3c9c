"""Calls that use the same bytes with nothing to order them, and memory that is freed while it is in use.

A call is noted when it is issued. Each allocation keeps, for each stream, its last uses.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from .. import config
from ..check.kinds import Severity
from ..drivers.thread import THREAD
from ..errors import AclError
from ..memory.space import Allocation, Place, Site
from ..status import Status
from .faults import described, fault, report, shown
from .timelines import BUSY, Clock, Ticks, Timeline
from .touches import Footprint, Touch
from .waiting import LOCK

MAX_USES = 128
"""For one allocation and one stream. The oldest go first."""
_UNFINISHED = Status.ACL_ERROR_RT_STREAM_NOT_COMPLETE

Uses = Sequence[tuple[Place, Footprint]]
Refiner = Callable[[str], list[Touch]]
"""For footprints that are costly to work out: the touches through an argument, from its address on."""
_Use = tuple[int, Footprint, Refiner | None]
"""The first is the argument's offset into the allocation."""


class _Call(NamedTuple):
    """It is stored as a plain tuple, which is faster to make."""

    tick: int
    name: str
    site: Site
    holds: Ticks

    @property
    def is_held(self) -> bool:
        return bool(Clock({}, self.holds).settled().holds)


def note(line: Timeline | None, name: str, site: Site, uses: Uses, refiner: Refiner | None = None) -> None:
    """Check a call on a stream, or with None one that the host makes itself. Unless refused, it is noted."""
    with LOCK:
        if line is not None and line.clock.holds:
            line.clock = line.clock.settled()
        error = _race(line, name, uses, refiner) if len(BUSY) > (line in BUSY) else None
        if error is None:
            return _record(line, name, site, uses, refiner)
    report(error, Severity.ERROR)
    with LOCK:
        _record(line, name, site, uses, refiner)


def _record(line: Timeline | None, name: str, site: Site, uses: Uses, refiner: Refiner | None) -> None:
    if line is not None and uses:
        BUSY.add(line)
        line.issued += 1
        call = line.issued, name, site, line.clock.holds
    for (allocation, start), footprint in uses:
        if footprint.written and footprint.nbytes and not footprint.is_workspace:
            allocation.unwritten.remove(start, start + footprint.nbytes)
        if line is None:
            continue  # it is over before any later call
        history = allocation.uses.get(line)
        if history is None:
            for other in allocation.uses.keys() - BUSY:
                del allocation.uses[other]
            history = allocation.uses[line] = {}
        history[start, footprint, refiner] = call
        if len(history) > MAX_USES:
            del history[next(iter(history))]


@lru_cache(8 * MAX_USES)
def _touches(nbytes: int, use: _Use) -> list[tuple[int, int, Touch]]:
    """In an allocation of some size, each after its start and its stop."""
    start, footprint, refiner = use
    if footprint.nbytes or refiner is None:
        touches = [Touch(start, footprint)]
    else:
        touches = [
            Touch(start + offset, each._replace(nbytes=min(each.nbytes, room)))
            for offset, each in refiner(footprint.name)
            if (room := nbytes - start - offset) > 0
        ]
    return [(each.start, each.stop, each) for each in touches]


def _unordered(allocation: Allocation, line: Timeline | None) -> Iterator[tuple[Timeline, _Use, Any]]:
    """The uses that do not come before a stream's next call, or the host's."""
    for other, history in allocation.uses.items():
        known = max(other.seen, line.clock.ticks.get(other, 0) if line else 0)
        if other is not line and known < other.issued:
            for use, call in reversed(history.items()):
                if call[0] > known:
                    yield other, use, call


def _race(line: Timeline | None, name: str, uses: Uses, refiner: Refiner | None) -> AclError | None:
    # A callback runs before work that was issued ahead of it, and so may what a hold waits for.
    if (line and line.clock.holds) or THREAD.in_callback or config.requested().check == "off":
        return None
    for (allocation, start), footprint in uses:
        mine = None
        for other, use, call in _unordered(allocation, line):
            if not (footprint.written or use[1].written):
                continue
            mine = _touches(allocation.nbytes, (start, footprint, refiner)) if mine is None else mine
            for low, high, earlier in _touches(allocation.nbytes, use):
                for first, end, later in mine:
                    if low < end and first < high and later.clashes(earlier) and not _Call(*call).is_held:
                        on = f" on {line.name}" if line else ""
                        kind = "device-use-after-free" if earlier.footprint.is_workspace else "stream-race"
                        return _fault(
                            kind, f"{name}{on} {later}", allocation, other, _Call(*call), earlier, line
                        )
    return None


def check_free(name: str, allocation: Allocation) -> None:
    """A real device frees at once, whatever its streams still have to do."""
    if not BUSY or config.requested().check == "off":
        return
    with LOCK:
        errors = (
            _fault("device-use-after-free", f"{name} frees it", allocation, other, _Call(*call), touch, None)
            for other, use, call in _unordered(allocation, None)
            for _, _, touch in _touches(allocation.nbytes, use)
        )
        error = next(errors, None)
    if error:
        report(error, Severity.ERROR)


def _fault(
    kind: str,
    deed: str,
    allocation: Allocation,
    other: Timeline,
    call: _Call,
    touch: Touch,
    line: Timeline | None,
) -> AclError:
    fix = (
        f"Record an event on {other.name} after that call, and have {line.name} wait for it."
        if line
        else f"Synchronise {other.name} first: on a real device this call waits for no stream."
    )
    problem = (
        f"In {described(allocation)},\n{deed}, and nothing orders that after\n"
        f"{call.name} on {other.name}, which {touch}, at {shown(call.site)}\n{fix}"
    )
    return fault(kind, _UNFINISHED, problem)
