"""Which signals each wait pairs with. A signal carries a clock: what its sender knows to be done."""

from __future__ import annotations

from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from .events import FLAG_IDS, FLUSHES, Act, Event
from .pieces import Numbers


class Team(NamedTuple):
    """Blocks whose cores may wait for each other. Those are numbered from 0, a block's cube core first."""

    blocks: int
    cube_cores: int
    vector_cores: int
    is_launch: bool
    """Whether these are all the blocks, running at once."""

    @property
    def subcores(self) -> int:
        return self.cube_cores + self.vector_cores

    @property
    def cores(self) -> range:
        return range(self.blocks * self.subcores)

    def is_cube(self, core: int) -> bool:
        return core % self.subcores < self.cube_cores


class Send(NamedTuple):
    """When `senders` cores have each sent their n-th signal on a channel, its boxes get their n-th."""

    channel: Hashable
    senders: int
    boxes: Sequence[Hashable]


class Take(NamedTuple):
    box: Hashable
    is_primed: bool = False
    """Whether the box starts with a signal in it."""


Step = Send | Take


def reaches_other_blocks(event: Event) -> bool:
    if event.act is Act.SET_FLAG:
        return event.mode == 0
    return event.act not in (Act.WAIT_FLAG, *FLUSHES)


def steps_of(event: Event, team: Team, core: int, place: int, cores: int) -> list[Step]:
    """`place` is a flag's id or address, and `cores` how many a software barrier waits for."""
    if event.act is Act.SET_FLAG:
        return _flag(event.mode, team, core, place)
    if event.act is Act.WAIT_FLAG:
        return [Take((core, place))]
    if event.act in (Act.IB_SET, Act.IB_WAIT):
        raises = event.act is Act.IB_SET
        return [Take((place, "ib", not raises), raises), Send((core, place), 1, [(place, "ib", raises)])]
    vectors = [each for each in team.cores if not team.is_cube(each)]
    if event.act is Act.BEGIN_TURN:
        return [Take((core, "turn"), core == vectors[0])]
    if event.act is Act.END_TURN:
        return [Send((core, "turn"), 1, [(vectors[(vectors.index(core) + 1) % len(vectors)], "turn")])]
    members = team.cores if event.act is Act.BARRIER_OF_ALL else vectors
    name, awaited = (event.act.value, place, cores), members[: cores or None]
    arrival = Send(name, len(awaited), [(each, name) for each in members])
    return [*[arrival] * (core in awaited), Take((core, name))]


def _flag(mode: int, team: Team, core: int, flag: int) -> list[Step]:
    first, low, is_cube = core - core % team.subcores, flag % FLAG_IDS, team.is_cube(core)
    vectors = range(first + team.cube_cores, first + team.subcores)
    if mode == 0:
        side = [(each, low) for each in team.cores if team.is_cube(each) == is_cube]
        return [Send((mode, is_cube, low), len(side), side)] if team.is_launch else []
    if mode == 4:
        box = (first + 1 + flag // FLAG_IDS, low) if is_cube else (first, (core - first - 1) * FLAG_IDS + low)
        return [Send((mode, core, flag), 1, [box])]
    channel, boxes = (mode, first, is_cube, low), [(each, low) for each in vectors]
    if is_cube:
        return [Send(channel, 1, boxes)] if mode == 2 else []
    return [Send(channel, len(vectors), [(first, low)] if mode == 2 else boxes)]


class Post:
    """The signals that are on their way."""

    def __init__(self, steps: Iterable[Step], nothing: Numbers) -> None:
        """Only the boxes that one of these steps takes from are kept."""
        takes = (each for each in steps if isinstance(each, Take))
        self.boxes = {each.box: deque([nothing] * each.is_primed) for each in takes}
        self._sent: Counter[Hashable] = Counter()
        self._gathering: defaultdict[Hashable, list[Numbers]] = defaultdict(list)

    def send(self, core: int, step: Send, clock: Numbers) -> None:
        if step.senders > 1:
            self._sent[core, step.channel] += 1
            turn = step.channel, self._sent[core, step.channel]
            self._gathering[turn].append(clock)
            if len(self._gathering[turn]) < step.senders:
                return
            clock = np.max(self._gathering.pop(turn), axis=0)
        for name in step.boxes:
            if (box := self.boxes.get(name)) is not None:
                box.append(clock)
