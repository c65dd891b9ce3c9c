"""The CUDA driver, on CuPy."""

from __future__ import annotations

import ctypes
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import BackendError
from .interface import ABORT, ENTRY, Buffer, Compiler, Driver, Rows
from .nvrtc import THREADS, CudaCompiler

_NO_MEMORY, _NOT_READY = 2, 600
"""`cudaErrorMemoryAllocation` and `cudaErrorNotReady`, for which CuPy has no names."""
_SPIN_SECONDS = 0.02
"""How long to wait for a kernel without sleeping."""
_MAX_PITCH = (1 << 31) - 1
_MAX_ARGUMENT_BYTES = 32764
"""CUDA's limit since 12.1. NVRTC refuses a kernel that takes more than its own version allows."""
_NO_CHANGE = nullcontext()


class Gpus:
    """The CUDA devices. Each gets its driver when it is first used."""

    def __init__(self) -> None:
        try:
            import cupy
        except ImportError as error:
            problem = "is not installed" if error.name == "cupy" else f"cannot be imported ({error})"
            raise BackendError(f"CuPy {problem}; install ascgpu[cuda12] or ascgpu[cuda13]") from error
        try:
            self._count = cupy.cuda.runtime.getDeviceCount()
        except RuntimeError as error:
            raise BackendError(f"CuPy finds no GPU ({error}); check the NVIDIA driver") from error
        self.current = cupy.cuda.runtime.getDevice
        self._cupy = cupy
        self._drivers: dict[int, Driver] = {}

    def driver(self, device: int) -> Driver:
        if device not in self._drivers:
            if device >= self._count:
                raise BackendError(f"there is no GPU {device}; CUDA has {self._count}")
            self._drivers.setdefault(device, CudaDriver(self._cupy, device))  # of racing threads, one wins
        return self._drivers[device]


class _Arguments(threading.local):
    """A thread's room for a kernel's struct, in the form of `cuLaunchKernel`'s `extra`.

    Filling it is several times cheaper than having CuPy convert an argument.
    """

    def __init__(self, runtime: Any) -> None:
        runtime.memGetInfo()  # binds the device's context to this thread, as CuPy does before it launches
        content, size = ctypes.create_string_buffer(_MAX_ARGUMENT_BYTES), ctypes.c_size_t()
        # CU_LAUNCH_PARAM_BUFFER_POINTER, CU_LAUNCH_PARAM_BUFFER_SIZE and CU_LAUNCH_PARAM_END
        self._extra = (ctypes.c_size_t * 5)(1, ctypes.addressof(content), 2, ctypes.addressof(size), 0)
        self.parts = content, size, ctypes.addressof(self._extra)


class CudaDriver(Driver):
    """Drives one GPU, whichever is current. Its default stream is CuPy's current one on that GPU."""

    def __init__(self, cupy: Any, device: int) -> None:
        self.xp, self._id = cupy, device
        self._cuda, self._runtime = cupy.cuda, cupy.cuda.runtime
        self._current_device, self._current_stream = self._runtime.getDevice, cupy.cuda.get_current_stream
        self._launch = cupy.cuda.driver.launchKernel
        self._device = cupy.cuda.Device(device)
        self.device_count = self._runtime.getDeviceCount()
        properties = self._runtime.getDeviceProperties(device)
        self.description = properties["name"].decode() + f" (GPU {device})" * (self.device_count > 1)
        self.width = 32 * properties["multiProcessorCount"]
        self._capability = 10 * properties["major"] + properties["minor"]
        with self._device:
            self._arguments = _Arguments(self._runtime)
            # The halt word has to overtake the kernel that it stops, so it cannot go by a pageable copy.
            self._side_stream = cupy.cuda.Stream(non_blocking=True)
        legacy = SimpleNamespace(__cuda_stream__=lambda: (0, self._runtime.streamLegacy))
        self._legacy_stream = cupy.cuda.Stream.from_external(legacy)
        self._abort = self.upload(np.array([ABORT], np.int64))

    def allocate(self, nbytes: int) -> Buffer:
        with self._device:
            try:
                array = self.xp.zeros(nbytes, np.uint8)
            except (OverflowError, RuntimeError) as error:  # only a pool makes a `MemoryError` of CUDA's
                if isinstance(error, OverflowError) or getattr(error, "status", None) == _NO_MEMORY:
                    raise MemoryError(str(error)) from error
                raise
            self._current_stream().synchronize()  # any stream may use it next
        return Buffer(array.data.ptr, array)

    def allocate_pinned(self, nbytes: int) -> Buffer:
        try:
            with self._device:
                memory = self._cuda.PinnedMemory(nbytes, self._runtime.hostAllocPortable)
        except RuntimeError as error:
            raise MemoryError(str(error)) from error
        return Buffer(memory.ptr, memory)

    def memory_info(self) -> tuple[int, int]:
        with self._device:
            free, total = self._runtime.memGetInfo()
            pool = self.xp.get_default_memory_pool()
            total = min(total, pool.get_limit() or total)
            return max(0, min(free + pool.free_bytes(), total - pool.used_bytes())), total

    def address(self, array: Any) -> int:
        return int(array.data.ptr)

    def copy(self, target: int, source: int, nbytes: int) -> None:
        self.synchronize()
        with self._device:
            self._runtime.memcpy(target, source, nbytes, self._runtime.memcpyDefault)
        self.synchronize()  # cudaMemcpy may return before a copy to the device is done

    def fill(self, target: int, byte: int, nbytes: int) -> None:
        self.synchronize()
        with self._device:
            self._runtime.memset(target, byte, nbytes)
        self.synchronize()

    def read_words(self, buffer: Buffer, count: int) -> NDArray[np.int64]:
        words = np.empty(count, np.int64)
        with self._device:
            self._runtime.memcpy(words.ctypes.data, buffer.address, words.nbytes, self._runtime.memcpyDefault)
        return words

    def read(self, address: int, nbytes: int, stream: Any) -> bytes:
        content, stream = np.empty(nbytes, np.uint8), self._or_current(stream)
        with self.using(None):
            self.queue_copy(content.ctypes.data, address, Rows(nbytes), stream)
            stream.synchronize()
        return content.tobytes()

    def queue_copy(self, target: int, source: int, rows: Rows, stream: Any) -> None:
        width, height, target_pitch, source_pitch = rows
        runtime, kind, queue = self._runtime, self._runtime.memcpyDefault, self._pointer(stream)
        with self.using(None):
            if height > 1 and max(target_pitch, source_pitch) <= _MAX_PITCH:
                runtime.memcpy2DAsync(target, target_pitch, source, source_pitch, width, height, kind, queue)
                return
            for row in range(height):
                runtime.memcpyAsync(
                    target + row * target_pitch, source + row * source_pitch, width, kind, queue
                )

    def queue_fill(self, target: int, byte: int, nbytes: int, stream: Any) -> None:
        with self.using(None):
            self._runtime.memsetAsync(target, byte, nbytes, self._pointer(stream))

    def connect(self, peer: int) -> None:
        # It may be on already, or impossible; then CUDA copies through the host.
        with self._device, suppress(RuntimeError):
            self._runtime.deviceEnablePeerAccess(peer)

    def using(self, stream: Any) -> AbstractContextManager[object]:
        if self._current_device() == self._id and (
            stream is None or stream is self._current_stream(self._id)
        ):
            return _NO_CHANGE
        return self._switched(stream)

    @contextmanager
    def _switched(self, stream: Any) -> Iterator[None]:
        with self._device:
            previous = self._current_stream()
            try:
                (stream or previous).use()  # `with stream` would undo the caller's own `use()`
                yield
            finally:
                previous.use()

    def default_stream(self) -> Any:
        stream = self._current_stream(self._id)
        # The per-thread stream is another one on each thread. The legacy one keeps in order with them all.
        return self._legacy_stream if stream.ptr == self._runtime.streamPerThread else stream

    def _or_current(self, stream: Any) -> Any:
        return stream or self._current_stream(self._id)

    def _pointer(self, stream: Any) -> int:
        return int(self._or_current(stream).ptr)

    def create_stream(self) -> object:
        with self._device:
            return self._cuda.Stream()

    def destroy_stream(self, stream: Any) -> None:
        with self._device:  # CuPy keeps freed blocks for each stream, even one that is gone
            self.xp.get_default_memory_pool().free_all_blocks(stream)

    def record(self, stream: Any) -> object:
        with self.using(None):
            return self._or_current(stream).record()

    def follow(self, stream: Any, event: Any) -> None:
        with self.using(None):
            self._or_current(stream).wait_event(event)

    def elapsed(self, start: Any, end: Any) -> float:
        with self.using(None):
            return float(self._cuda.get_elapsed_time(start, end))

    def wait(self, awaited: Any, deadline: float | None = None) -> bool:
        awaited = self._or_current(awaited)
        with self.using(None):
            # Ctrl-C cannot reach a thread that is blocked in CUDA, so the thread that gets it polls.
            if deadline is not None or threading.current_thread() is threading.main_thread():
                is_event = isinstance(awaited, self._cuda.Event)
                query = self._runtime.eventQuery if is_event else self._runtime.streamQuery
                started = time.monotonic()
                while query(awaited.ptr) == _NOT_READY:  # `done` would hide an error
                    now = time.monotonic()
                    if deadline is not None and now >= deadline:
                        return False
                    if now - started > _SPIN_SECONDS:
                        time.sleep(0.001)
            awaited.synchronize()
        return True

    def synchronize(self, stream: Any = None) -> None:
        with self.using(None):
            (stream or self._device).synchronize()

    def compiler(self) -> Compiler:
        try:
            return CudaCompiler(self._capability)
        except BackendError:
            raise
        except (RuntimeError, OSError) as error:
            raise BackendError(
                f"NVRTC is missing ({error}); install ascgpu[cuda12] or ascgpu[cuda13]"
            ) from error

    def load(self, binary: bytes) -> object:
        with self._device:
            module = self._cuda.Module()
            try:
                module.load(binary)
            except RuntimeError as error:
                raise BackendError(
                    f"the GPU cannot load compiled code ({error}); update its driver"
                ) from error
            return module.get_function(ENTRY)

    def workers(self, slots: int, nbytes: int) -> int:
        return slots

    def launch(
        self, entry: Any, arguments: bytes, workers: int, stream: Any, halt: int, threads: int = 0
    ) -> None:
        if self._current_device() != self._id:
            with self._device:
                return self.launch(entry, arguments, workers, stream, halt, threads)
        content, size, extra = self._arguments.parts
        content.raw, size.value = arguments, len(arguments)
        current = self._current_stream(self._id)
        stream = stream or current
        if halt and stream is not current and current.ptr:  # CUDA itself waits for the null stream
            stream.wait_event(current.record())  # CuPy may still be writing the kernel's arrays
        try:
            self._launch(entry.ptr, workers or 1, 1, 1, threads or THREADS, 1, 1, 0, stream.ptr, 0, extra)
            if halt:
                self.wait(stream)
        except BaseException:
            if halt:
                kind = self._runtime.memcpyDeviceToDevice
                self._runtime.memcpyAsync(halt, self._abort.address, 8, kind, self._side_stream.ptr)
                self.synchronize()
            raise
