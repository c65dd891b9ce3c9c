"""The host driver: NumPy memory, and threads that share out a launch's slots."""

from __future__ import annotations

import ctypes
import os
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import cache, partial
from pathlib import Path
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ..errors import BackendError
from ..progress import LINE
from .host_memory import LEDGER
from .interface import ABORT, ALIGNMENT, ENTRY, Buffer, Compiler, Driver, Rows
from .thread import after_fork

if TYPE_CHECKING:
    from concurrent.futures import Future

    from .helpers import Helpers

THREADS = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
_BYTES_PER_THREAD = 1 << 20
"""Waking a thread costs about as much as touching this much memory."""
_NO_CHANGE, _WORD, _ARRAY = nullcontext(), np.dtype(np.int64), np.ndarray
_OBJECT_HEADER, _word_at = object.__basicsize__, ctypes.c_size_t.from_address


class HostDriver(Driver):
    """Its streams are always idle, because each call does its work before it returns."""

    description = f"the host, {THREADS} CPU{'s' * (THREADS > 1)}"
    xp = np
    width = 4 * THREADS
    device_count = 4
    """Simulated devices, which share this driver's memory and CPUs."""

    def allocate(self, nbytes: int) -> Buffer:
        padded = np.zeros(nbytes + ALIGNMENT, np.uint8)
        start = self.address(padded)
        skip = -start % ALIGNMENT
        return Buffer(start + skip, padded[skip : skip + nbytes])

    def allocate_pinned(self, nbytes: int) -> Buffer:
        return self.allocate(nbytes)

    def memory_info(self) -> tuple[int, int]:
        return LEDGER.info()

    def address(self, array: Any) -> int:
        """NumPy's ABI has it first in the object. `array.ctypes.data` takes six times as long."""
        assert isinstance(array, _ARRAY)
        return _word_at(id(array) + _OBJECT_HEADER).value

    def copy(self, target: int, source: int, nbytes: int) -> None:
        ctypes.memmove(target, source, nbytes)

    def fill(self, target: int, byte: int, nbytes: int) -> None:
        ctypes.memset(target, byte, nbytes)

    def read_words(self, buffer: Buffer, count: int) -> NDArray[np.int64]:
        return np.frombuffer(buffer.array, _WORD, count)

    def read(self, address: int, nbytes: int, stream: Any) -> bytes:
        return bytes_at(address, nbytes).tobytes()

    def queue_copy(self, target: int, source: int, rows: Rows, stream: Any) -> None:
        if rows.height == 1:
            self.copy(target, source, rows.width)
        else:
            _rows_at(target, rows, rows.target_pitch)[...] = _rows_at(source, rows, rows.source_pitch)

    def queue_fill(self, target: int, byte: int, nbytes: int, stream: Any) -> None:
        self.fill(target, byte, nbytes)

    def connect(self, peer: int) -> None:
        pass

    def using(self, stream: Any) -> AbstractContextManager[object]:
        return _NO_CHANGE

    def default_stream(self) -> object:
        return None

    def create_stream(self) -> object:
        return object()

    def destroy_stream(self, stream: Any) -> None:
        pass

    def record(self, stream: Any) -> object:
        return time.perf_counter()

    def follow(self, stream: Any, event: Any) -> None:
        pass

    def elapsed(self, start: Any, end: Any) -> float:
        return float(1000 * (end - start))

    def wait(self, awaited: Any, deadline: float | None = None) -> bool:
        return True

    def synchronize(self, stream: Any = None) -> None:
        pass

    def compiler(self) -> Compiler:
        from .cc import HostCompiler

        return HostCompiler()

    def load(self, binary: bytes) -> object:
        import tempfile

        # A private copy, so that nothing done to the cache later can pull mapped code away.
        try:
            with tempfile.TemporaryDirectory(prefix="ascgpu-") as directory:
                path = Path(directory, "kernel.so")
                path.write_bytes(binary)
                entry = getattr(ctypes.CDLL(str(path)), ENTRY)
        except (OSError, AttributeError) as error:
            raise BackendError(f"compiled code cannot be loaded (does TMPDIR allow it?): {error}") from error
        entry.argtypes = (ctypes.c_char_p, ctypes.POINTER(ctypes.c_int32), ctypes.c_int32, ctypes.c_void_p)
        entry.restype = None
        return entry

    def workers(self, slots: int, nbytes: int) -> int:
        return min(slots, THREADS, nbytes // _BYTES_PER_THREAD) or 1

    def launch(
        self, entry: Any, arguments: bytes, workers: int, stream: Any, halt: int, threads: int = 0
    ) -> None:
        next_slot = ctypes.c_int32()
        watch = _watch if threading.get_ident() == threading.main_thread().ident else None
        helpers: list[Future[None]] = []
        if watch and LINE.task:
            LINE.finished = lambda: max(0, next_slot.value - workers)
        try:
            for worker in range(1, workers):
                _helpers().offer(partial(entry, arguments, next_slot, worker, None), helpers)
            entry(arguments, next_slot, 0, watch and watch.callback)
            if watch and watch.caught:
                raise watch.caught.pop()
            if helpers:
                _join(helpers)
        except BaseException:
            if halt:
                ctypes.c_int64.from_address(halt).value = ABORT
            _join_whatever_happens(helpers)
            raise


def array_at(
    address: int, dtype: np.dtype[Any], shape: Sequence[int], strides: Sequence[int]
) -> NDArray[Any]:
    """An array over host memory that something else keeps alive."""
    interface = {
        "version": 3,
        "data": (address, False),
        "shape": shape,
        "strides": tuple([stride * dtype.itemsize for stride in strides]),
        "typestr": dtype.str,
    }
    return np.asarray(SimpleNamespace(__array_interface__=interface))


def bytes_at(address: int, nbytes: int) -> NDArray[np.uint8]:
    return array_at(address or 1, np.dtype(np.uint8), (nbytes,), (1,))


def _rows_at(address: int, rows: Rows, pitch: int) -> NDArray[np.uint8]:
    memory = bytes_at(address, rows.span(pitch))
    return np.ndarray((rows.height, rows.width), np.uint8, memory, strides=(pitch, 1))


def _join(helpers: list[Future[None]]) -> None:
    for helper in helpers:
        if not helper.cancel():
            helper.result()


def _join_whatever_happens(helpers: list[Future[None]]) -> None:
    """The caller is about to free the memory that the helpers are using."""
    while not all(helper.done() for helper in helpers):
        try:
            _join(helpers)
        except KeyboardInterrupt:
            continue


@cache
def _helpers() -> Helpers:
    from .helpers import Helpers  # late, because concurrent.futures is slow to import

    return Helpers(THREADS)


after_fork(_helpers.cache_clear)


class _SignalWatch:
    """Lets Python run its signal handlers while the main thread is in compiled code, which calls back.

    A handler's exception can come at the callback's very first instruction. Only a generator is
    already inside its `try` by then.
    """

    def __init__(self) -> None:
        self.caught: list[BaseException] = []
        turns = self._turns()
        next(turns)
        self.callback = ctypes.CFUNCTYPE(ctypes.c_bool)(turns.__next__)

    def _turns(self) -> Iterator[bool]:
        while True:
            try:
                while True:
                    yield bool(self.caught)
            except GeneratorExit:
                return
            except BaseException as error:
                self.caught[:] = [error]


_watch = _SignalWatch()
