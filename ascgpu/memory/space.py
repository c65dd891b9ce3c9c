"""The device address space.

Its addresses are virtual. They are never reused, so a freed one stays recognisable, and they lie
above every real address, so that no host pointer is taken for one.
"""

from __future__ import annotations

import threading
from bisect import bisect_right
from dataclasses import dataclass

from ..drivers import Buffer, Driver

FIRST_ADDRESS = 1 << 56
_PAGE = 1 << 12


@dataclass(frozen=True, eq=False)
class Allocation:
    address: int
    nbytes: int
    driver: Driver
    buffer: Buffer

    def on(self, driver: Driver, name: str) -> Allocation:
        """Itself, if work on this driver can reach it."""
        if self.driver is not driver:
            raise ValueError(
                f"{name} was allocated on {self.driver.description}, but the backend has changed "
                f"to one that runs on {driver.description}; allocate it again, or change back"
            )
        return self


@dataclass(frozen=True)
class Place:
    """A byte of an allocation, or the one just past its end."""

    allocation: Allocation
    offset: int

    @property
    def real_address(self) -> int:
        return self.allocation.buffer.address + self.offset

    @property
    def room(self) -> int:
        return self.allocation.nbytes - self.offset


class AddressSpace:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._next = FIRST_ADDRESS
        self._live: list[Allocation] = []

    def allocate(self, driver: Driver, nbytes: int) -> Allocation:
        buffer = driver.allocate(nbytes)
        with self._lock:
            allocation = Allocation(self._next, nbytes, driver, buffer)
            self._next += (nbytes // _PAGE + 2) * _PAGE  # a gap, so that overruns hit nothing
            self._live.append(allocation)
        return allocation

    def free(self, allocation: Allocation) -> None:
        allocation.driver.synchronize()  # queued work must not see the memory handed out again
        with self._lock:
            index = self._index(allocation.address)
            if index >= 0 and self._live[index] is allocation:
                del self._live[index]

    def find(self, address: int) -> Place | None:
        with self._lock:
            index = self._index(address)
            if index < 0:
                return None
            allocation = self._live[index]
        offset = address - allocation.address
        return Place(allocation, offset) if offset <= allocation.nbytes else None

    def on(self, driver: Driver) -> list[Allocation]:
        with self._lock:
            return [allocation for allocation in self._live if allocation.driver is driver]

    def why_not_found(self, address: int) -> str:
        if FIRST_ADDRESS <= address < self._next:
            return f"{address:#x} was freed, or lies past the end of its allocation"
        return f"{address:#x} is no device address"

    def _index(self, address: int) -> int:
        return bisect_right(self._live, address, key=lambda allocation: allocation.address) - 1


GLOBAL_MEMORY = AddressSpace()
