"""What operators take from a device's own libraries: matrix products and sorting."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import cache
from math import prod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..dtypes import DType, float32, float64
from .host import HostDriver, array_at
from .interface import Driver

Call = Callable[[Sequence[int], object], None]
"""It takes the address of each operand, and a stream."""


class Layout(NamedTuple):
    """An array without its address."""

    dtype: DType
    shape: tuple[int, ...]
    strides: tuple[int, ...]
    """In elements."""


class Library(ABC):
    block: int
    """Elements of scratch memory that one block of a large job may take."""
    lanes: int
    """Independent lanes that it takes to keep the device busy."""
    grain: int
    """The fewest terms of a fold that are worth giving one of those."""
    short: int
    """The longest row that is not worth a loop of its own."""
    few = 0
    """Lanes take strided steps along another axis, sooner than lie along one so small."""
    has_atomics = False
    products: tuple[tuple[DType, DType], ...] = ((float32, float32), (float64, float64))
    """The types that it multiplies, each with a type that it can store the product as."""

    @abstractmethod
    def matmul(self, target: Layout, left: Layout, right: Layout) -> Call:
        """The batch axes have one shape. Each matrix has a unit stride, and the target is dense."""

    @abstractmethod
    def sort(self, rows: Layout, count: int) -> Call:
        """In place, so that each row of dense integers starts with its `count` lowest, in order."""

    @abstractmethod
    def argsort(self, target: Layout, rows: Layout) -> Call:
        """The stable order of each row of dense integers."""


def _on_arrays(function: Callable[..., object], *layouts: Layout) -> Call:
    def call(addresses: Sequence[int], stream: object) -> None:
        pairs = zip(addresses, layouts, strict=True)
        with np.errstate(all="ignore"):
            function(*[array_at(address, dtype.numpy, *rest) for address, (dtype, *rest) in pairs])

    return call


class _Host(Library):
    block = 1 << 23
    grain, short, few = 1024, 31, 7

    def __init__(self, driver: HostDriver) -> None:
        self._driver, self.lanes = driver, driver.width * 2048

    def matmul(self, target: Layout, left: Layout, right: Layout) -> Call:
        return _on_arrays(lambda out, a, b: np.matmul(a, b, out=out), target, left, right)

    def _in_shares(self, function: Callable[..., object], *layouts: Layout) -> Call:
        """Share rows out among threads, which NumPy lets run together while it sorts."""
        *outer, length = layouts[0].shape
        workers = self._driver.workers(prod(outer), 64 * prod(outer) * length)

        def in_shares(*arrays: NDArray[Any]) -> None:
            splits = (np.array_split(each.reshape(-1, length), workers) for each in arrays)
            shares = iter(list(zip(*splits, strict=True)))

            def take_shares(*_: object) -> None:
                for share in shares:
                    function(*share)

            self._driver.launch(take_shares, b"", workers, None, 0)

        return _on_arrays(in_shares, *layouts)

    def sort(self, rows: Layout, count: int) -> Call:
        def sort(array: NDArray[Any]) -> None:
            if 2 * count < array.shape[-1]:
                array.partition(count - 1)
                array = array[:, :count]
            array.sort()

        return self._in_shares(sort, rows)

    def argsort(self, target: Layout, rows: Layout) -> Call:
        return self._in_shares(lambda out, array: np.copyto(out, array.argsort(stable=True)), target, rows)


@cache
def library_of(driver: Driver) -> Library:
    if isinstance(driver, HostDriver):
        return _Host(driver)
    from .libraries_cuda import CudaLibrary

    return CudaLibrary(driver)
