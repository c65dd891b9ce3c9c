"""What a driver does. Addresses here are real ones, in the host's or the device's address space."""

from __future__ import annotations

from abc import ABC, abstractmethod
from contextlib import AbstractContextManager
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


class Rows(NamedTuple):
    """The shape of a copy, in bytes."""

    width: int
    height: int = 1
    target_pitch: int = 0
    source_pitch: int = 0

    def span(self, pitch: int) -> int:
        return (self.height - 1) * pitch + self.width if self.width and self.height else 0


class Compiler(ABC):
    identity: str
    """Everything apart from the source that decides what `compile` gives."""

    @abstractmethod
    def compile(self, source: str) -> bytes: ...


class Driver(ABC):
    """A `stream` is a handle from `create_stream` or `default_stream`, or None for that of `xp`'s calls."""

    description: str
    xp: ModuleType
    """The array library whose arrays live here."""
    width: int
    """How many slots it takes to keep the whole device busy."""
    device_count: int
    """How many devices a program can choose from while this kind of driver is in force."""

    @abstractmethod
    def allocate(self, nbytes: int) -> Buffer:
        """Zeroed, aligned memory, or a `MemoryError`."""

    @abstractmethod
    def allocate_pinned(self, nbytes: int) -> Buffer:
        """Aligned host memory that queued copies can use, or a `MemoryError`."""

    @abstractmethod
    def memory_info(self) -> tuple[int, int]:
        """The free bytes and the total."""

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
    def read(self, address: int, nbytes: int, stream: Any) -> bytes:
        """Some of this driver's memory, after the stream's earlier work."""

    @abstractmethod
    def queue_copy(self, target: int, source: int, rows: Rows, stream: Any) -> None:
        """Copy in stream order. The two sides must not overlap."""

    @abstractmethod
    def queue_fill(self, target: int, byte: int, nbytes: int, stream: Any) -> None: ...

    @abstractmethod
    def connect(self, peer: int) -> None:
        """Make copies to and from another device direct, where the hardware can."""

    @abstractmethod
    def using(self, stream: Any) -> AbstractContextManager[object]:
        """Make this device and a stream current, for calls of `xp` and of its libraries."""

    @abstractmethod
    def default_stream(self) -> object:
        """A stream in order with the calling thread's `xp` calls, which any thread may use."""

    @abstractmethod
    def create_stream(self) -> object: ...

    @abstractmethod
    def destroy_stream(self, stream: Any) -> None: ...

    @abstractmethod
    def record(self, stream: Any) -> object:
        """An event that happens once the stream's work so far is done."""

    @abstractmethod
    def follow(self, stream: Any, event: Any) -> None:
        """Keep a stream's later work back until an event of this kind of driver."""

    @abstractmethod
    def elapsed(self, start: Any, end: Any) -> float:
        """The milliseconds between two events that have happened."""

    @abstractmethod
    def wait(self, awaited: Any, deadline: float | None = None) -> bool:
        """Whether a stream or an event finishes by a `time.monotonic()`. Ctrl-C ends the wait."""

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
    def launch(
        self, entry: Any, arguments: bytes, workers: int, stream: Any, halt: int, threads: int = 0
    ) -> None:
        """Run every slot.

        Given the address of a halt word, return only when they have finished, and let an interrupt
        stop them. Given 0, the work may just be queued. On a GPU, `threads` asks for a smaller block.
        """
