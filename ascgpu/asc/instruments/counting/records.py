"""What a profile holds. Everything in it is a count; nothing is a time."""

from __future__ import annotations

import collections
import threading
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ....errors import Location

MOST_ENTRIES, MOST_OF_ONE_KERNEL = 100, 20


@dataclass
class Counts:
    instructions: int = 0
    read: collections.Counter[str] = field(default_factory=collections.Counter)
    """Bytes, by the name of the memory."""
    written: collections.Counter[str] = field(default_factory=collections.Counter)
    active_lanes: int = 0
    issued_lanes: int = 0

    @classmethod
    def total(cls, parts: Iterable[Counts]) -> Counts:
        total = cls()
        for part in parts:
            total.instructions += part.instructions
            total.read += part.read
            total.written += part.written
            total.active_lanes += part.active_lanes
            total.issued_lanes += part.issued_lanes
        return total

    @property
    def lane_use(self) -> float | None:
        return self.active_lanes / self.issued_lanes if self.issued_lanes else None


class Line(NamedTuple):
    """One instruction of one source line, on all cores, from wherever it was called."""

    filename: str
    lineno: int
    source: str
    instruction: str
    pipe: str
    is_high_level: bool
    counts: Counts


class Core(NamedTuple):
    side: str
    number: int
    """Among the cores of its side."""
    pipes: Mapping[str, Counts]

    @property
    def name(self) -> str:
        return f"{self.side} {self.number}"


class Buffer(NamedTuple):
    """A queue's buffers, or one tensor."""

    name: str
    kind: str
    location: Location
    start: int
    nbytes: int
    """Of each buffer."""
    buffers: int
    touched: int
    """The most distinct bytes that any core read or wrote in one block."""

    @property
    def reserved(self) -> int:
        return self.nbytes * self.buffers


class MemoryUse(NamedTuple):
    """A local memory's peaks over a side's cores, with the buffers of the core that reserves most."""

    name: str
    side: str
    size: int
    reserved: int
    touched: int
    buffers: tuple[Buffer, ...]
    is_cut: bool
    """Whether the core had more buffers than it keeps account of."""


class Step(NamedTuple):
    kind: Literal["block", "work", "set", "wait", "barrier"]
    pipe: str
    name: str
    location: Location | None
    released_by: int | None = None
    """For a wait, the number of the step that set its flag; None if that is on another core."""
    flag: str = ""


class Order(NamedTuple):
    """The first steps of the core of one side that runs the most instructions."""

    core: str
    steps: tuple[Step, ...]
    is_cut: bool


@dataclass
class Launch:
    kernel: str
    chip: str
    blocks: int
    finished: bool
    """If not, it faulted or was interrupted, and its counts go as far as each core had got."""
    pipes: Mapping[str, Counts]
    lines: tuple[Line, ...] = field(repr=False)
    cores: tuple[Core, ...] = field(repr=False)
    memories: tuple[MemoryUse, ...] = field(repr=False)
    orders: tuple[Order, ...] = field(repr=False, compare=False)
    times: int = field(default=1, compare=False)
    """How many launches had just these counts."""


class Launches(list[Launch]):
    """In the order of their first launch. Those with equal counts are one entry."""

    def __init__(self) -> None:
        super().__init__()
        self.left_out: collections.Counter[str] = collections.Counter()
        """Launches for which there was no room, by kernel."""
        self._known: dict[Hashable, Launch] = {}
        self._lock = threading.Lock()

    def record(self, kernel: str, likeness: Hashable, read: Callable[[], Launch]) -> None:
        """Launches with one `likeness` have equal counts, which spares reading them again."""
        with self._lock:
            if likeness in self._known:
                self._known[likeness].times += 1
                return
            launch, siblings = read(), [each for each in self if each.kernel == kernel]
            if launch in siblings:
                launch = siblings[siblings.index(launch)]
                launch.times += 1
            elif len(self) < MOST_ENTRIES and len(siblings) < MOST_OF_ONE_KERNEL:
                self.append(launch)
            else:
                self.left_out[kernel] += 1
                return
            if len(self._known) >= 2 * MOST_ENTRIES:
                self._known.clear()
            self._known[likeness] = launch
