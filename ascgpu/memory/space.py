"""The allocations of device memory and of pinned host memory, by address.

Device addresses are virtual. They are never reused, so a freed one stays recognisable, and they lie
above every real address, so that no host pointer is taken for one. Pinned addresses are real.
"""

from __future__ import annotations

import threading
from bisect import bisect_right
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from types import CodeType
from typing import Any, NamedTuple

from ..drivers import HOST, Buffer, Driver
from ..drivers.host_memory import LEDGER
from ..drivers.thread import hold_across_fork, selected_device
from .ranges import Ranges

FIRST_ADDRESS = 1 << 56
_PAGE = 1 << 12
_CALLS_KEPT = 256

Site = tuple[CodeType, int]
"""A call in the user's program: its code, and an offset into the bytecode."""


@dataclass(frozen=True, eq=False)
class Allocation:
    address: int
    nbytes: int
    driver: Driver
    buffer: Buffer
    device: int | None = None
    """None for pinned host memory."""
    unwritten: Ranges = field(default_factory=Ranges)
    """The bytes of device memory that nothing has written yet. It may lack some, but has no others."""
    origin: Site | None = None
    uses: dict[Any, dict[Any, Any]] = field(default_factory=dict, repr=False)
    """What each stream has done with it lately, which `runtime.hazards` keeps."""

    def on(self, driver: Driver, name: str) -> Allocation:
        """Itself, if work on this driver and on the calling thread's device can reach it."""
        device = selected_device()
        if device != self.device and device is not None:
            raise ValueError(
                f"{name} is in the memory of device {self.device}, and this thread's device is {device}; "
                "copy it over with aclrtMemcpy"
            )
        if self.driver is not driver:
            raise ValueError(
                f"{name} was allocated on {self.driver.description}, but the backend has changed "
                f"to one that runs on {driver.description}; allocate it again, or change back"
            )
        return self

    @property
    def host_bytes(self) -> int:
        return self.nbytes if self.driver is HOST or self.device is None else 0


class Place(NamedTuple):
    """A byte of an allocation, or the one just past its end."""

    allocation: Allocation
    offset: int

    @property
    def real_address(self) -> int:
        return self.allocation.buffer.address + self.offset

    @property
    def room(self) -> int:
        return self.allocation.nbytes - self.offset


class BoundCalls(dict[Hashable, Any]):
    """Finding its memory is most of a small call, so a loop that repeats one does that once."""

    def keep(self, key: Hashable, call: object) -> None:
        if len(self) >= _CALLS_KEPT:
            self.clear()
        self[key] = call


class Allocations:
    def __init__(self) -> None:
        self._lock = threading.RLock()
        hold_across_fork(self._lock)
        self._starts: list[int] = []
        self._live: list[Allocation] = []
        self._first_bytes: dict[int, Place] = {}
        """Most addresses that are looked up are these."""
        self.calls = BoundCalls()
        """A free puts an empty one in its place."""

    def free(self, allocation: Allocation) -> bool:
        """False if it was freed already."""
        allocation.driver.synchronize()  # queued work must not see the memory handed out again
        with self._lock:
            index = bisect_right(self._starts, allocation.address) - 1
            if index < 0 or self._live[index] is not allocation:
                return False
            del self._first_bytes[allocation.address], self._starts[index], self._live[index]
            self.calls = BoundCalls()
        LEDGER.release(allocation.host_bytes)
        return True

    def find(self, address: int) -> Place | None:
        if place := self._first_bytes.get(address):
            return place
        with self._lock:
            index = bisect_right(self._starts, address) - 1
            if index < 0:
                return None
            allocation = self._live[index]
        offset = address - allocation.address
        return Place(allocation, offset) if offset <= allocation.nbytes else None

    def _add(self, allocation: Allocation) -> Allocation:
        with self._lock:
            index = bisect_right(self._starts, allocation.address)
            self._starts.insert(index, allocation.address)
            self._live.insert(index, allocation)
            self._first_bytes[allocation.address] = Place(allocation, 0)
        return allocation


class PinnedMemory(Allocations):
    def allocate(self, driver: Driver, nbytes: int, origin: Site | None = None) -> Allocation:
        buffer = _in_host_memory(driver.allocate_pinned, nbytes)
        return self._add(Allocation(buffer.address, nbytes, driver, buffer, origin=origin))


class AddressSpace(Allocations):
    _next = FIRST_ADDRESS

    def allocate(
        self, driver: Driver, nbytes: int, device: int = 0, origin: Site | None = None
    ) -> Allocation:
        buffer = _in_host_memory(driver.allocate, nbytes) if driver is HOST else driver.allocate(nbytes)
        with self._lock:
            address = self._next
            self._next += (nbytes // _PAGE + 2) * _PAGE  # a gap, so that overruns hit nothing
            return self._add(Allocation(address, nbytes, driver, buffer, device, Ranges(nbytes), origin))

    def of_device(self, device: int | None) -> list[Allocation]:
        """With None, those of every device."""
        with self._lock:
            return [allocation for allocation in self._live if device in (None, allocation.device)]

    def on(self, driver: Driver) -> list[Allocation]:
        """Those that `Allocation.on` accepts."""
        return [allocation for allocation in self.of_device(selected_device()) if allocation.driver is driver]

    def why_not_found(self, address: int) -> str:
        if FIRST_ADDRESS <= address < self._next:
            return f"{address:#x} was freed, or lies past the end of its allocation"
        if PINNED_MEMORY.find(address):
            return f"{address:#x} is host memory from aclrtMallocHost, and no device address"
        return f"{address:#x} is no device address"


def _in_host_memory(allocate: Callable[[int], Buffer], nbytes: int) -> Buffer:
    LEDGER.claim(nbytes)
    try:
        return allocate(nbytes)
    except BaseException:
        LEDGER.release(nbytes)
        raise


GLOBAL_MEMORY = AddressSpace()
PINNED_MEMORY = PinnedMemory()
