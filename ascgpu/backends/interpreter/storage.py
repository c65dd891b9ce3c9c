"""Reading and writing the lanes of many cores at once. NumPy checks each against its buffer.

Arrays here have one axis for the cores and one for each axis of lanes; any of them may be broadcast.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import cached_property
from math import gcd
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...drivers import Buffer
from ...drivers.host import bytes_at
from ...ir.access import Access, Memory, Scope
from ...memory.pool import SlabLayout
from .groups import agreed

Bytes = NDArray[np.uint8]
_KEPT_BYTES, _ENTRY_BYTES = 1 << 23, 1 << 10
_SHORT_RUN = 64
"""Bytes. NumPy copies these sooner as single items than as rows."""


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
        # Each register of all the cores lies together, so that NumPy takes it as one row.
        self._registers = {each: np.empty(cores * each.size, np.uint8) for each in registers.offsets}
        self.kept: dict[Hashable, Any] = {}
        """Places and patterns of lanes, which a loop would otherwise spend most of its time working out."""
        self._room = _KEPT_BYTES

    def locate(self, memory: Memory, base: Any) -> tuple[Bytes, Any, int, int]:
        """A memory's buffer, where its first copy starts, their spacing, and how many cores share one."""
        if memory.scope is Scope.GLOBAL:
            return self._regions[agreed(base)], 0, 0, 1
        if memory.scope is Scope.REGISTER:
            return self._registers[memory], 0, memory.size, 1
        return self._pool, self._slab.offsets[memory] + base * memory.size, self._slab.nbytes, self._subcores

    def keep(self, key: Hashable, value: Any, nbytes: int = 0) -> Any:
        self._room -= nbytes + _ENTRY_BYTES
        if self._room < 0:
            self.kept.clear()
            self._room = _KEPT_BYTES
        self.kept[key] = value
        return value


def _hashable(scalars: Sequence[Any]) -> list[Hashable]:
    return [each.tobytes() if each.ndim else each for each in scalars]


class Here:
    """The cores and the lanes that a statement is running on."""

    def __init__(self, memories: Memories, cores: NDArray[np.int64], shape: tuple[int, ...]) -> None:
        self._memories, self._cores, self._shape, self._who = memories, cores, shape, cores.tobytes()

    def lane(self, axis: int) -> NDArray[np.int32]:
        return np.indices((1, *self._shape), np.int32, sparse=True)[1 + axis]

    def patterns(self, function: Callable[..., Any], *integers: Any) -> Any:
        """What a function makes of the lanes' numbers and some scalars."""
        key = function, self._shape, *_hashable(integers)
        if (lanes := self._memories.kept.get(key)) is None:
            lanes = function(integers, self)
            self._memories.keep(key, lanes, sum(each.nbytes for each in lanes))
        return lanes

    def lanes(self, access: Access, *scalars: Any) -> Lanes:
        """The scalars are its base, its offset and its strides."""
        if access.memory.scope is Scope.GLOBAL:  # which is seldom touched twice in one place
            return self._lanes(access, *scalars)
        key = access, self._who, self._shape, *_hashable(scalars)
        return self._memories.kept.get(key) or self._memories.keep(key, self._lanes(access, *scalars))  # type: ignore[no-any-return]

    def _lanes(self, access: Access, base: Any, offset: Any, *strides: Any) -> Lanes:
        buffer, start, spacing, sharing = self._memories.locate(access.memory, base)
        start, cores, size = start + offset, self._cores, access.dtype.size
        starts: list[int] | range
        if (
            spacing
            and sharing == 1
            and not start.ndim
            and int(cores[-1]) - (low := int(cores[0])) < len(cores)
        ):
            first = int(start) + low * spacing
            starts = range(first, first + len(cores) * spacing, spacing)
        else:
            starts = (cores // sharing * spacing + start.ravel()).tolist()
        return Lanes(buffer, access, starts, self._shape, [agreed(stride) * size for stride in strides])


class Lanes:
    """The places that one access touches. Its index and its mask are given with each use."""

    def __init__(
        self,
        buffer: Bytes,
        access: Access,
        starts: Sequence[int],
        shape: Sequence[int],
        strides: list[int],
    ) -> None:
        """Starts and strides are in bytes."""
        self.shape, self._strides, self._starts = shape, strides, starts
        self._buffer, self._dtype = buffer, access.dtype.storage
        self.view = None
        """All the lanes, active or not, if they lie in the buffer and the cores' starts are evenly spaced."""
        if access.index is None:
            first, count = starts[0], len(starts)
            step = starts[1] - first if count > 1 else 0
            is_even = isinstance(starts, range) or starts == (
                list(range(first, first + step * count, step)) if step else [first] * count
            )
            if is_even and (access.mask is None or self._fits(first, starts[-1])):
                self.view = self._strided(first, count, step)

    def _fits(self, *ends: int) -> bool:
        reaches = [(extent - 1) * stride for extent, stride in zip(self.shape, self._strides, strict=True)]
        low = min(ends) + sum(each for each in reaches if each < 0)
        high = max(ends) + sum(each for each in reaches if each > 0) + self._dtype.itemsize
        return low >= 0 and high <= len(self._buffer)

    def read(self, index: Any = None, mask: Any = None) -> NDArray[Any]:
        if self.view is not None:
            return self.view if mask is None else np.where(mask, self.view, self._dtype.type(0))
        if index is None and mask is None:
            windows, which = self._windows
            return windows[which]
        elements, places = self._places(index)
        if mask is None or mask.all():
            return elements[places]
        values, mask = np.zeros(places.shape, self._dtype), np.broadcast_to(mask, places.shape)
        values[mask] = elements[places[mask]]
        return values

    def write(self, values: Any, index: Any = None, mask: Any = None) -> None:
        if self.view is not None:
            copy(self.view, values) if mask is None else np.copyto(self.view, values, where=mask)
        elif index is None and mask is None:
            windows, which = self._windows
            windows[which] = values
        else:
            elements, places = self._places(index)
            values = values if values.shape == places.shape else np.broadcast_to(values, places.shape)
            if mask is not None and not mask.all():
                mask = np.broadcast_to(mask, places.shape)
                places, values = places[mask], values[mask]
            elements[places.ravel()] = values.flatten()  # in one dimension, the last write wins

    def write_result(self, ufunc: np.ufunc, arguments: Sequence[Any]) -> None:
        """Have an operation write straight to plain lanes where it can, which saves a pass over memory."""
        result = ufunc(*arguments, out=self.view)
        if self.view is None:
            self.write(result)

    def _strided(self, start: int, count: int, step: int) -> NDArray[Any]:
        return np.ndarray((count, *self.shape), self._dtype, self._buffer, start, (step, *self._strides))

    @cached_property
    def _windows(self) -> tuple[NDArray[Any], NDArray[np.int64]]:
        """The pattern at every start from the lowest to the highest, and which each core takes."""
        first = min(self._starts)
        distances = np.array(self._starts) - first
        which = distances // (step := int(np.gcd.reduce(distances)))
        return self._strided(first, int(which.max()) + 1, step), which

    @cached_property
    def _elements(self) -> tuple[NDArray[Any], NDArray[np.int64]]:
        """An element at each place where one can start, and the cores' starts among those."""
        size = self._dtype.itemsize
        unit = gcd(size, *self._starts)
        count = max(0, (len(self._buffer) - size) // unit + 1)
        starts = (np.array(self._starts) // unit).reshape(-1, *[1] * len(self.shape))
        return np.ndarray(count, self._dtype, self._buffer, 0, (unit,)), starts

    def _places(self, index: Any) -> tuple[NDArray[Any], NDArray[np.int64]]:
        elements, places = self._elements
        (unit,), size = elements.strides, self._dtype.itemsize
        if index is not None:
            index = index.astype(np.int64)
            places = places + (index if unit == size else index * (size // unit))
        if places.shape[1:] != self.shape or index is None:
            for lane, stride in zip(np.indices(self.shape, sparse=True), self._strides, strict=True):
                places = places + lane * (stride // unit)
        return elements, places


def copy(target: NDArray[Any], values: Any) -> None:
    size = target.itemsize
    is_short = target.ndim > 2 and size < (run := target.shape[-1] * size) <= _SHORT_RUN
    if (
        is_short
        and values.shape[-1:] == target.shape[-1:]
        and values.strides[-1] == size == target.strides[-1]
    ):
        target, values = target.view(f"V{run}"), values.view(f"V{run}")
    target[...] = values
