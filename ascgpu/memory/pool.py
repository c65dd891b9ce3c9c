"""The pooled buffer: one slab per slot, from which that slot's UB, L1 and L0 are cut."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Generic, TypeVar

from ..drivers import Buffer, Driver

_K = TypeVar("_K")
_ALIGNMENT = 256


class SlabLayout(Generic[_K]):
    def __init__(self, sizes: Mapping[_K, int]) -> None:
        self.offsets: dict[_K, int] = {}
        self.nbytes = 0
        for key, size in sizes.items():
            self.offsets[key] = self.nbytes
            self.nbytes += size + -size % _ALIGNMENT


class Spares:
    """Buffers kept from one launch for the next. Launches that overlap in time get one each."""

    def __init__(self, driver: Driver) -> None:
        self._driver = driver
        self._idle: list[Buffer] = []

    def take(self, nbytes: int) -> Buffer:
        try:
            buffer = self._idle.pop()
        except IndexError:
            return self._driver.allocate(nbytes)
        return buffer if len(buffer.array) >= nbytes else self._driver.allocate(nbytes)

    def give_back(self, buffer: Buffer) -> None:
        self._idle.append(buffer)
