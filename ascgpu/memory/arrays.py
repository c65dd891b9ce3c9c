"""Users' NumPy and CuPy arrays as global memory: in place where they can be, else by way of a copy."""

from __future__ import annotations

from collections.abc import Sequence
from math import gcd
from typing import Any

import numpy as np

from ..drivers import HOST, Driver, home_of


def is_aligned(array: Any) -> bool:
    if isinstance(array, np.ndarray):
        return array.flags.aligned
    address, size = array.data.ptr, array.itemsize  # CuPy has no such flag
    if not gcd(address, *array.strides) % size:
        return True
    steps = (stride for extent, stride in zip(array.shape, array.strides, strict=True) if extent > 1)
    return not gcd(address, *steps) % size


def is_writable(array: Any) -> bool:
    return bool(getattr(array.flags, "writeable", True))


def is_flat(array: Any) -> bool:
    """Whether a pointer to the first element walks the elements in order."""
    return bool(array.flags.c_contiguous) and is_aligned(array)


def _as_bytes(array: Any, home: Driver) -> Any:
    return home.xp.ndarray((*array.shape, array.itemsize), np.uint8, array.data, (*array.strides, 1))


def assign(target: Any, source: Any) -> None:
    """Copy between arrays of one shape, type and home."""
    home = home_of(target) or HOST
    if home is not HOST and not (is_aligned(target) and is_aligned(source)):
        target, source = _as_bytes(target, home), _as_bytes(source, home)  # or CuPy's kernel would fault
    with home.using(None):  # CuPy works on the current GPU, wherever an array is
        target[...] = source


def flat_copy(array: Any) -> Any:
    """A C-contiguous, aligned copy in the same memory."""
    home = home_of(array) or HOST
    with home.using(None):
        copy = home.xp.empty(array.shape, array.dtype)
    assign(copy, array)
    return copy


def move(array: Any, driver: Driver) -> Any:
    """The array itself if it is in the driver's memory and aligned, else a copy that is."""
    home = home_of(array) or HOST
    if home is driver:
        return array if is_aligned(array) else flat_copy(array)
    if home is not HOST:  # between two GPUs too, which then need no peer access
        with home.using(None):  # `get` waits for the current GPU's stream
            # Its own gathering would undo the caller's `Stream.use()`.
            array = (array if array.flags.c_contiguous else flat_copy(array)).get()
    if driver is HOST:
        return array
    # CuPy fills a 0-d array by value, which loses the sign of a zero, and allocates no 8-bit floats.
    plain = np.atleast_1d(np.asarray(array).view(np.uint8 if array.itemsize == 1 else array.dtype))
    with driver.using(None):  # without `blocking`, it would read pinned memory after the call
        return driver.xp.asarray(plain, blocking=True).view(array.dtype).reshape(array.shape)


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
