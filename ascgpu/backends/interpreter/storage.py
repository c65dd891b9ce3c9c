"""Reading and writing the lanes of many cores at once. NumPy checks each against its buffer.

Arrays here have one axis for the cores and one for each axis of lanes; any of them may be broadcast.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...drivers import Buffer
from ...drivers.host import bytes_at
from ...ir.access import Access, Memory, Scope
from ...memory.pool import SlabLayout
from .groups import agreed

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

    def locate(self, memory: Memory, base: Any) -> tuple[Bytes, Any, int, int]:
        """A memory's buffer, where its first copy starts, their spacing, and how many cores share one."""
        if memory.scope is Scope.GLOBAL:
            return self._regions[agreed(base)], 0, 0, 1
        if memory.scope is Scope.REGISTER:
            return self._registers, self._register_layout.offsets[memory], self._register_layout.nbytes, 1
        return self._pool, self._slab.offsets[memory] + base * memory.size, self._slab.nbytes, self._subcores


class Here(NamedTuple):
    """The cores and the lanes that a statement is running on."""

    memories: Memories
    cores: NDArray[np.int64]
    shape: tuple[int, ...]

    def lane(self, axis: int) -> NDArray[np.int32]:
        return np.indices((1, *self.shape), np.int32, sparse=True)[1 + axis]

    def lanes(
        self, access: Access, base: Any, offset: Any, strides: Sequence[Any], index: Any, mask: Any
    ) -> Lanes:
        buffer, start, spacing, sharing = self.memories.locate(access.memory, base)
        start, cores, size = start + offset, self.cores, access.dtype.size
        starts: Any
        if (
            spacing
            and sharing == 1
            and not start.ndim
            and (low := int(cores[0])) + len(cores) - 1 == cores[-1]
        ):
            first = int(start) + low * spacing
            starts = range(first, first + len(cores) * spacing, spacing)
        else:
            starts = (
                cores // sharing * spacing + start.ravel() if spacing or not start.ndim else start.ravel()
            )
        byte_strides = tuple([agreed(stride) * size for stride in strides])
        return Lanes(buffer, access.dtype.storage, starts, self.shape, byte_strides, index, mask)


class Lanes(NamedTuple):
    """The places that one access touches."""

    buffer: Bytes
    dtype: np.dtype[Any]
    starts: NDArray[np.int64] | range
    shape: tuple[int, ...]
    strides: tuple[int, ...]
    """In bytes."""
    index: Any
    mask: Any

    def view(self) -> NDArray[Any] | None:
        """The lanes themselves, if they are all active and the cores' starts are evenly spaced."""
        if self.index is not None or self.mask is not None:
            return None
        if isinstance(self.starts, range):
            return self._strided(self.starts.start, len(self.starts), self.starts.step)
        starts = self.starts.tolist()
        first, step = starts[0], starts[min(1, len(starts) - 1)] - starts[0]
        even = [first] * len(starts) if step == 0 else list(range(first, first + step * len(starts), step))
        return self._strided(first, len(starts), step) if starts == even else None

    def _under_mask(self) -> NDArray[Any] | None:
        """The active lanes and the others, provided that those lie in the buffer too."""
        if self.mask is None or self.index is not None:
            return None
        reaches = [(extent - 1) * stride for extent, stride in zip(self.shape, self.strides, strict=True)]
        ends = int(self.starts[0]), int(self.starts[-1])  # there is a view only if they are evenly spaced
        low = min(ends) + sum(each for each in reaches if each < 0)
        high = max(ends) + sum(each for each in reaches if each > 0) + self.dtype.itemsize
        return self._replace(mask=None).view() if low >= 0 and high <= len(self.buffer) else None

    def read(self) -> NDArray[Any]:
        if (view := self.view()) is not None:
            return view
        if (view := self._under_mask()) is not None:
            return np.where(self.mask, view, self.dtype.type(0))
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
        elif (view := self._under_mask()) is not None:
            np.copyto(view, values, where=self.mask)
        elif self.index is None and self.mask is None:
            windows, which = self._windows()
            windows[which] = values
        else:
            offsets, mask = self._offsets()
            values = np.broadcast_to(values, offsets.shape)
            if mask is not None:
                offsets, values = offsets[mask], values[mask]
            self._elements()[offsets.ravel()] = values.flatten()  # in one dimension, the last write wins

    def write_result(self, ufunc: np.ufunc, arguments: Sequence[Any]) -> None:
        """Have an operation write straight to the lanes where it can, which saves a pass over memory."""
        view = self.view()
        result = ufunc(*arguments, out=view)
        if view is None:
            self.write(result)

    def _strided(self, start: int, count: int, step: int) -> NDArray[Any]:
        return np.ndarray((count, *self.shape), self.dtype, self.buffer, start, (step, *self.strides))

    def _windows(self) -> tuple[NDArray[Any], NDArray[np.int64]]:
        """The pattern at every start from the lowest to the highest, and which each core takes."""
        starts = np.asarray(self.starts)
        first = int(starts.min())
        step = int(np.gcd.reduce(starts - first))
        return self._strided(first, (int(starts.max()) - first) // step + 1, step), (starts - first) // step

    def _elements(self) -> NDArray[Any]:
        """The element that starts at each byte."""
        count = max(0, len(self.buffer) - self.dtype.itemsize + 1)
        return np.ndarray(count, self.dtype, self.buffer, 0, (1,))

    def _offsets(self) -> tuple[NDArray[np.int64], Any]:
        offsets = np.reshape(self.starts, (-1, *[1] * len(self.shape)))
        if self.index is not None:
            offsets = offsets + self.index.astype(np.int64) * self.dtype.itemsize
        for lane, stride in zip(np.indices(self.shape, sparse=True), self.strides, strict=True):
            offsets = offsets + lane * stride
        return offsets, None if self.mask is None else np.broadcast_to(self.mask, offsets.shape)
