"""Reading and writing the lanes of many cores at once. NumPy checks each against its buffer.

Arrays here have one axis for the cores and one for each axis of lanes; any of them may be broadcast.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...drivers import Buffer
from ...drivers.host import bytes_at
from ...ir.access import Memory, Scope
from ...memory.pool import SlabLayout

Bytes = NDArray[np.uint8]


class Memories:
    """All the bytes of one launch."""

    def __init__(
        self,
        regions: Mapping[int, int],
        pool: Buffer,
        slab: SlabLayout[Memory],
        registers: SlabLayout[Memory],
        subcores: int,
        cores: int,
    ) -> None:
        self._regions = {base: bytes_at(base, nbytes) for base, nbytes in regions.items()}
        self._pool, self._slab, self._subcores = pool.array, slab, subcores
        self._registers, self._register_layout = np.empty(cores * registers.nbytes, np.uint8), registers

    def locate(self, memory: Memory, base: Any, cores: Any) -> tuple[Bytes, Any]:
        """The buffer that holds a memory, and where in it the memory starts for each core."""
        if memory.scope is Scope.GLOBAL:
            return self._regions[int(base)], 0
        if memory.scope is Scope.REGISTER:
            return self._registers, cores * self._register_layout.nbytes + self._register_layout.offsets[memory]
        slots = cores if self._subcores == 1 else cores // self._subcores
        return self._pool, slots * self._slab.nbytes + (self._slab.offsets[memory] + base * memory.size)


class Lanes(NamedTuple):
    """The places that one access touches."""

    buffer: Bytes
    dtype: np.dtype[Any]
    starts: NDArray[np.int64]
    shape: tuple[int, ...]
    strides: tuple[int, ...]
    """In bytes."""
    index: Any
    mask: Any

    def view(self) -> NDArray[Any] | None:
        """The lanes themselves, if they are all active and the cores' starts are evenly spaced."""
        if self.index is not None or self.mask is not None:
            return None
        starts = self.starts.ravel().tolist()
        step = starts[1] - starts[0] if len(starts) > 1 else 0
        if starts != ([starts[0]] * len(starts) if step == 0 else list(range(starts[0], starts[-1] + step, step))):
            return None
        return self._strided(starts[0], len(starts), step)

    def read(self) -> NDArray[Any]:
        if (view := self.view()) is not None:
            return view
        if self.index is None and self.mask is None:
            windows, which = self._windows()
            return windows[which]
        offsets, mask = self._offsets()
        if mask is None:
            return self._elements()[offsets]
        values = np.zeros(offsets.shape, self.dtype)
        values[mask] = self._elements()[offsets[mask]]
        return values

    def write(self, values: Any) -> None:
        if (view := self.view()) is not None:
            view[...] = values
        elif self.index is None and self.mask is None:
            windows, which = self._windows()
            windows[which] = values
        else:
            offsets, mask = self._offsets()
            values = np.broadcast_to(values, offsets.shape)
            if mask is not None:
                offsets, values = offsets[mask], values[mask]
            self._elements()[offsets.ravel()] = values.flatten()  # in one dimension, the last write wins

    def _strided(self, start: int, count: int, step: int) -> NDArray[Any]:
        return np.ndarray((count, *self.shape), self.dtype, self.buffer, start, (step, *self.strides))

    def _windows(self) -> tuple[NDArray[Any], NDArray[np.int64]]:
        """The pattern at every start from the lowest to the highest, and which each core takes."""
        starts = self.starts.ravel()
        first = int(starts.min())
        step = int(np.gcd.reduce(starts - first))
        return self._strided(first, (int(starts.max()) - first) // step + 1, step), (starts - first) // step

    def _elements(self) -> NDArray[Any]:
        """The element that starts at each byte."""
        count = max(0, len(self.buffer) - self.dtype.itemsize + 1)
        return np.ndarray(count, self.dtype, self.buffer, 0, (1,))

    def _offsets(self) -> tuple[NDArray[np.int64], Any]:
        offsets = self.starts
        if self.index is not None:
            offsets = offsets + self.index.astype(np.int64) * self.dtype.itemsize
        for lane, stride in zip(np.indices(self.shape, sparse=True), self.strides, strict=True):
            offsets = offsets + lane * stride
        return offsets, None if self.mask is None else np.broadcast_to(self.mask, offsets.shape)
