"""One launch's arguments, as numbers and as pieces of a driver's memory."""

from __future__ import annotations

import ctypes
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np

from ..drivers import HOST, Buffer, Driver
from ..dtypes import DType, float32
from ..memory import arrays
from ..memory.space import FIRST_ADDRESS, GLOBAL_MEMORY, Allocation, Place
from .address_table import Row, table_of
from .frontend.outside import fingerprint
from .parameters import Parameters
from .pointers import GlobalAddress
from .struct import numbers_of
from .tensor_list import TensorList

_FIRST_LENT_ADDRESS = FIRST_ADDRESS // 2
"""The arrays in tensor lists get device addresses from here on, for the one launch."""


def identities(values: Sequence[Any]) -> list[Hashable]:
    """All that a launch depends on in its arguments, but for what is in memory. It keeps no array alive."""
    return [
        (each.dtype, each.nbytes, each.flags.num, HOST.address(each))
        if type(each) is np.ndarray
        else tuple(vars(each).values())
        if type(each) is GlobalAddress
        else fingerprint(each)
        for each in values
    ]


class Passed:
    def __init__(self, parameters: Parameters, values: Sequence[Any], driver: Driver) -> None:
        self.numbers: list[Any] = []
        self.regions: dict[int, int] = {}
        self.driver = driver
        self._keep: list[object] = []
        self.allocations: dict[int, Allocation] = {}
        """The regions that are device memory, by base."""
        self.places: list[tuple[str, Place]] = []
        """The pointers into device memory, by the name of each argument or of each list's member."""
        self._arrays: list[Any] = []
        self._outputs: list[int] = []
        self._lent: list[Row] = []
        self.in_place = True
        """Whether the numbers hold for any launch whose arguments have the same `identities`."""
        usable = set()
        """The arrays that the kernel can be given as they stand."""
        for number in parameters.pointer_numbers:
            value, name, written = values[number], parameters.names[number], number in parameters.written
            if type(value) is np.ndarray and driver is HOST and value.flags.carray:
                usable.add(name)
            elif isinstance(value, TensorList):
                self.in_place = False
                for index, member in enumerate(value.tensors):
                    self._collect(f"{name}[{index}]", member, written)
            elif not isinstance(value, GlobalAddress):
                self.in_place &= type(value) is np.ndarray and driver is HOST and arrays.is_flat(value)
                self._collect(name, value, written)
        self.has_arrays = bool(usable or self._arrays)
        if self._arrays:
            self._staging = arrays.Staging(driver, self._arrays)
            self._staged = iter(range(len(self._arrays)))
        for name, (role, dtype), value in zip(parameters.names, parameters.kinds, values, strict=True):
            if name in usable:
                self.numbers += self._region(HOST.address(value), value.nbytes), value.nbytes, 0
            elif role == "pointer":
                self.numbers += self._pointer(name, value)
            elif role == "scalar":
                self.numbers.append(value if type(value) is int else _number(value, dtype))
            elif role == "struct":
                self.numbers += [_number(number, each) for _, each, number in numbers_of(type(value), value)]

    def finish(self) -> None:
        """Write the outputs back, and let go of the caller's arrays."""
        if self._arrays:
            for index in self._outputs:
                self._staging.write_back(index)
            self._arrays.clear()

    def provide(self, buffer: Buffer) -> int:
        """Let the kernel use some memory, and give its base."""
        self._keep.append(buffer)
        return self._region(buffer.address, len(buffer.array))

    def address_table(self) -> Buffer:
        rows = list(self._lent)
        for allocation in GLOBAL_MEMORY.on(self.driver):
            rows.append(Row(allocation.address, allocation.nbytes, self._provide_allocation(allocation)))
        return self.driver.upload(table_of(rows))

    def _provide_allocation(self, allocation: Allocation) -> int:
        self.allocations[allocation.buffer.address] = allocation
        return self._region(allocation.buffer.address, len(allocation.buffer.array))

    def _region(self, base: int, size: int) -> int:
        self.regions[base] = max(size, self.regions.get(base, 0))
        return base

    def _collect(self, name: str, value: Any, written: bool) -> None:
        if not isinstance(value, GlobalAddress):
            self._outputs += [len(self._arrays)] * written
            self._arrays.append(_flat(name, value, written))

    def _pointer(self, name: str, value: Any) -> tuple[int, int, int]:
        """A base, a size and an offset."""
        if isinstance(value, TensorList):
            words = value.words(
                [self._address(f"{name}[{at}]", each) for at, each in enumerate(value.tensors)]
            )
            return self.provide(self.driver.upload(words)), words.nbytes, 0
        if not isinstance(value, GlobalAddress):
            index = next(self._staged)
            nbytes = self._arrays[index].nbytes
            return self._region(self._staging.addresses[index], nbytes), nbytes, 0
        place = GLOBAL_MEMORY.find(value.offset)
        if place is None:
            self.in_place &= not value.offset  # any other may yet be allocated
            return self._region(0, 0), 0, 0  # it faults only if the kernel uses it
        allocation = place.allocation.on(self.driver, f"`{name}`")
        self.places.append((name, place))
        return self._provide_allocation(allocation), allocation.nbytes, place.offset

    def _address(self, name: str, member: Any) -> int:
        base, size, _ = self._pointer(name, member)
        if isinstance(member, GlobalAddress):
            return int(member.offset)
        last = self._lent[-1] if self._lent else Row(_FIRST_LENT_ADDRESS, 0, 0)
        self._lent.append(Row((last.address + last.size + 0x2000) & -0x1000, size, base))
        return self._lent[-1].address


def _flat(name: str, array: Any, written: bool) -> Any:
    if written and not arrays.is_writable(array):
        raise ValueError(f"`{name}` is read-only, and the kernel writes to it")
    if arrays.is_flat(array):
        return array
    if written:
        raise ValueError(f"`{name}` must be C-contiguous and aligned, because the kernel writes to it")
    return arrays.flat_copy(array)


def _number(value: Any, dtype: DType) -> Any:
    if isinstance(value, np.generic) or dtype.is_narrow_float:
        return dtype.numpy.type(value).view(dtype.storage).item()
    return ctypes.c_float(value).value if dtype is float32 else value
