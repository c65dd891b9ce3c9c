"""What a driver does. Addresses here are real ones, in the host's or the device's address space."""

from __future__ import annotations

from abc import ABC, abstractmethod
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

ENTRY = "ascgpu_entry"
"""The one function that generated code exports."""
ABORT = (1 << 63) - 1
"""Written to a launch's halt word, this stops every core."""
ALIGNMENT = 64


class Buffer(NamedTuple):
    address: int
    array: Any
    """The bytes, as the NumPy or CuPy array that keeps them alive."""


class Compiler(ABC):
    identity: str
    """Everything apart from the source that decides what `compile` gives."""

    @abstractmethod
    def compile(self, source: str) -> bytes: ...


class Driver(ABC):
    description: str
    xp: ModuleType
    """The array library whose arrays live here."""
    width: int
    """How many slots it takes to keep the whole device busy."""

    @abstractmethod
    def allocate(self, nbytes: int) -> Buffer:
        """Zeroed, aligned memory, or a `MemoryError`."""

    def upload(self, array: NDArray[Any]) -> Buffer:
        """A copy of a flat host array."""
        buffer = self.allocate(array.nbytes)
        self.copy(buffer.address, array.ctypes.data, array.nbytes)
        return buffer

    @abstractmethod
    def address(self, array: Any) -> int:
        """Where the first element of one of this driver's arrays is."""

    @abstractmethod
    def copy(self, target: int, source: int, nbytes: int) -> None:
        """Copy within this driver's memory or to or from the host's, after all queued work."""

    @abstractmethod
    def fill(self, target: int, byte: int, nbytes: int) -> None: ...

    @abstractmethod
    def read_words(self, buffer: Buffer, count: int) -> NDArray[np.int64]:
        """The first words of a buffer, on the host."""

    @abstractmethod
    def create_stream(self) -> object: ...

    @abstractmethod
    def synchronize(self, stream: Any = None) -> None:
        """Wait for one stream, or with None for all of them."""

    @abstractmethod
    def compiler(self) -> Compiler: ...

    @abstractmethod
    def load(self, binary: bytes) -> object:
        """The entry point of what the compiler made."""

    @abstractmethod
    def workers(self, slots: int, nbytes: int) -> int:
        """How many slots to run at once, in a launch that touches about `nbytes`."""

    @abstractmethod
    def launch(self, entry: Any, arguments: bytes, workers: int, stream: Any, halt: int) -> None:
        """Run every slot.

        Given the address of a halt word, return only when they have finished, and let an interrupt
        stop them. Given 0, the work may just be queued.
        """
