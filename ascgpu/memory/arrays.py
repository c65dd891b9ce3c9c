"""Users' NumPy and CuPy arrays as global memory: in place where they can be, else by way of a copy."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..drivers import HOST, Driver, home_of


def is_aligned(array: Any) -> bool:
    if isinstance(array, np.ndarray):
        return array.flags.aligned
    return not array.data.ptr % array.itemsize  # CuPy has no such flag


def is_writable(array: Any) -> bool:
    return bool(getattr(array.flags, "writeable", True))


def is_flat(array: Any) -> bool:
    """Whether a pointer to the first element walks the elements in order."""
    return bool(array.flags.c_contiguous) and is_aligned(array)


def move(array: Any, driver: Driver) -> Any:
    """The array itself if it is in the driver's memory and aligned, else a copy that is."""
    home = home_of(array)
    if home is driver:
        return array if is_aligned(array) else array.copy()
    if home is not None and home is not HOST:
        array = array.get()  # between two GPUs too: it needs no peer access, and waits for the array
    if driver is HOST:
        return array
    with driver.using(None):
        return driver.xp.asarray(np.asarray(array))


def dense_strides(shape: Sequence[int], itemsize: int = 1) -> tuple[int, ...]:
    strides = []
    for extent in reversed(shape):
        strides.append(itemsize)
        itemsize *= max(extent, 1)
    return tuple(reversed(strides))


class Staging:
    """Gives flat arrays addresses in a driver's memory. Those that overlap at home overlap there too."""

    def __init__(self, driver: Driver, arrays: Sequence[Any]) -> None:
        self.addresses: list[int] = []
        self._arrays = arrays
        self._buffers: list[object] = []
        self._away: dict[int, tuple[int, Driver]] = {}
        for index, array in enumerate(arrays):
            home = home_of(array)
            assert home is not None
            self.addresses.append(home.address(array))
            if home is not driver and array.nbytes:
                self._away[index] = self.addresses[index], (home if driver is HOST else driver)
                if HOST not in (home, driver):
                    home.synchronize()  # the copier waits only for its own GPU
        for group in self._overlapping() if self._away else ():
            self._bring(group, driver)

    def write_back(self, index: int) -> None:
        if index in self._away:
            at_home, copier = self._away[index]
            copier.copy(at_home, self.addresses[index], self._arrays[index].nbytes)

    def _end(self, group: list[int]) -> int:
        return int(max(self._away[index][0] + self._arrays[index].nbytes for index in group))

    def _overlapping(self) -> list[list[int]]:
        groups: list[list[int]] = []
        for index in sorted(self._away, key=lambda index: self._away[index][0]):
            if groups and self._away[index][0] < self._end(groups[-1]):
                groups[-1].append(index)
            else:
                groups.append([index])
        return groups

    def _bring(self, group: list[int], driver: Driver) -> None:
        start, copier = self._away[group[0]]
        # A shift keeps a wide type aligned when its group starts with a narrower one.
        shift = start % max(self._arrays[index].itemsize for index in group)
        nbytes = self._end(group) - start
        buffer = driver.allocate(shift + nbytes)
        self._buffers.append(buffer)
        copier.copy(buffer.address + shift, start, nbytes)
        for index in group:
            self.addresses[index] += buffer.address + shift - start
