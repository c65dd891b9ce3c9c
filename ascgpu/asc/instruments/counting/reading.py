"""From the cores' ledgers to the record of a launch."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ....check.ordering import ALL, PIPES, Channel
from ....errors import Location
from ...enums import HardEvent
from .counter import FLAG_BITS, STEPS, Counter
from .occupancy import FIELDS, ROWS
from .records import Buffer, Core, Counts, Launch, Line, MemoryUse, Order, Step

_Words = NDArray[np.int64]
_PIPE_ORDER = (*PIPES, ALL)
_FIELD_OF = {"instructions": "instructions", "active": "active_lanes", "issued": "issued_lanes"}
_GIVEN = re.compile(r"init_buffer\(\s*(?:(?:que|buf)\s*=\s*)?([\w.\[\]]+)\s*,")
_ASSIGNED = re.compile(r"\s*([\w.\[\]]+)\s*(?::[^=]+)?=\s*$")


def read_launch(name: str, sides: Sequence[Counter], ledgers: _Words, blocks: int, finished: bool) -> Launch:
    """The ledgers' axes are slot, subcore and word."""
    lines: defaultdict[tuple[Any, ...], Counts] = defaultdict(Counts)
    cores: list[Core] = []
    memories: list[MemoryUse] = []
    orders, first = [], 0
    for side in sides:
        number = side.core.kernel_type.cores[side.core.side]
        words, first = ledgers[:, first : first + number].reshape(-1, ledgers.shape[2]), first + number
        own = _read_tallies(side, words, lines)
        busiest = max(own, key=lambda core: Counts.total(core.pipes.values()).instructions)
        cores += own
        memories += _memories(side, words)
        orders.append(_order(side, words[busiest.number], busiest.name))
    by_line = tuple(Line._make((*key, counts)) for key, counts in sorted(lines.items()))
    pipes = {
        pipe: Counts.total(each.counts for each in by_line if each.pipe == pipe)
        for pipe in _PIPE_ORDER
        if any(each.pipe == pipe for each in by_line)
    }
    chip = str(sides[0].core.chip)
    return Launch(name, chip, blocks, finished, pipes, by_line, tuple(cores), tuple(memories), tuple(orders))


def _read_tallies(side: Counter, words: _Words, lines: Mapping[tuple[Any, ...], Counts]) -> list[Core]:
    """Add to the counts of each line, and give those of each core."""
    by_pipe: dict[tuple[Any, ...], Any] = defaultdict(int)
    key: Any
    for key, stretches in side.ledger.tallies.items():
        site, *what = key
        amounts, place = sum(words[:, each].sum(axis=1) for each in stretches), site.location
        if total := int(np.sum(amounts)):
            line = place.filename, place.lineno, place.line.strip(), site.name, site.pipe, site.is_high_level
            _add(lines[line], total, *what)
            by_pipe[site.pipe, *what] += amounts
    cores: list[defaultdict[str, Counts]] = [defaultdict(Counts) for _ in words]
    for (pipe, *what), amounts in by_pipe.items():
        for number in np.flatnonzero(amounts):
            _add(cores[number][pipe], int(amounts[number]), *what)
    return [Core(side.core.side, number, dict(pipes)) for number, pipes in enumerate(cores)]


def _add(counts: Counts, amount: int, what: str, memory: str = "") -> None:
    if memory:
        getattr(counts, what)[memory] += amount
    else:
        setattr(counts, _FIELD_OF[what], getattr(counts, _FIELD_OF[what]) + amount)


def _memories(side: Counter, words: _Words) -> Iterator[MemoryUse]:
    occupancy = side.occupancy
    sites, wholes = list(occupancy.sites), len(occupancy.origins)
    places = [what.location for what, _ in sites]
    table = np.stack([words[:, occupancy.columns[name]] for name in FIELDS[:5]], axis=-1)
    ends = words[:, occupancy.used.start] + wholes
    of_cores = [rows[wholes : min(end, ROWS)].tolist() for rows, end in zip(table, ends, strict=True)]
    most_touched: defaultdict[Hashable, int] = defaultdict(int)
    for *key, touched in (row for rows in of_cores for row in rows):
        most_touched[*key] = max(most_touched[*key], touched)
    for number, (memory, origin) in enumerate(occupancy.origins.items()):
        own = [[row[:4] for row in rows if sites[row[0]][1] is memory] for rows in of_cores]
        fullest = max(own, key=_covered)
        buffers = []
        for site, start, nbytes, count in fullest:
            what, touched = sites[site][0], most_touched[site, start, nbytes, count]
            kind, made_at = f"{what.owner} {what.position.name}", _telling(what.location, places)
            buffers.append(
                Buffer(
                    _name(made_at) or f"{what.position.name}, line {made_at.lineno}",
                    kind,
                    made_at,
                    start - origin,
                    nbytes,
                    count,
                    touched,
                )
            )
        peaks = _covered(fullest), int(table[:, number, 4].max())
        if any(peaks):
            is_cut = bool(ends.max() > ROWS)
            yield MemoryUse(memory.name, side.core.side, memory.size, *peaks, tuple(buffers), is_cut)


def _covered(rows: Sequence[Sequence[int]]) -> int:
    """The bytes that lie in any of these buffers."""
    total = reached = 0
    for start, end in sorted((start, start + nbytes * count) for _, start, nbytes, count in rows):
        total, reached = total + max(0, end - max(start, reached)), max(reached, end)
    return total


def _telling(location: Location, others: Sequence[Location]) -> Location:
    """Where a function makes buffers for several callers, it is the call that tells them apart."""
    alike = [each for each in others if (each.filename, each.lineno) == (location.filename, location.lineno)]
    if location.caller and len({each.caller for each in alike}) > 1:
        return _telling(location.caller, [each.caller for each in alike if each.caller])
    return location


def _name(location: Location) -> str | None:
    given = _GIVEN.search(location.line[location.start : location.end])
    found = given or _ASSIGNED.match(location.line[: location.start])
    return found[1].removeprefix("self.") if found else None


def _order(side: Counter, words: _Words, core: str) -> Order:
    events, total = list(side.events), int(words[side.step_count.start])
    steps: list[Step] = []
    raised: dict[tuple[Channel, int], int] = {}
    for word in words[side.steps][: min(total, STEPS)].tolist():
        (site, hand_over), flag = events[word >> FLAG_BITS], word & (1 << FLAG_BITS) - 1
        if site is None:
            raised.clear()
            steps.append(Step("block", ALL, "the start of a block", None))
            continue
        source, target = hand_over or (None, None)
        if hand_over is None:
            steps.append(Step("work", site.pipe, site.name, site.location))
        elif isinstance(target, Channel):
            raised[target, flag] = len(steps)
            steps.append(Step("set", str(source), site.name, site.location, None, _flag(target, flag)))
        elif not isinstance(source, Channel):
            steps.append(Step("barrier", str(source), site.name, site.location))
        elif site.name.startswith("cross_core"):
            steps.append(Step("wait", str(target), site.name, site.location, None, _flag(source, flag)))
        elif (source, flag) in raised:  # a buffer that has never been freed is not waited for
            setter = raised.pop((source, flag))
            steps.append(Step("wait", str(target), site.name, site.location, setter, _flag(source, flag)))
    return Order(core, tuple(steps), total > STEPS)


def _flag(channel: Channel, number: int) -> str:
    if isinstance(channel.name, HardEvent):
        return f"{channel.name.name} flag {number}"
    name = channel.name[0] if isinstance(channel.name, tuple) else channel.name
    return name if isinstance(name, str) else f"buffer {number}"
