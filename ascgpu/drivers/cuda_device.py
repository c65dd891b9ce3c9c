"""The CUDA driver, on CuPy."""

from __future__ import annotations

import time
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import BackendError
from .interface import ABORT, ENTRY, Buffer, Compiler, Driver
from .nvrtc import THREADS, CudaCompiler

_NOT_READY = 600
"""`cudaErrorNotReady`, for which CuPy has no name."""
_SPIN_SECONDS = 0.02
"""How long to wait for a kernel without sleeping."""


class CudaDriver(Driver):
    """Drives the device that is current when it starts. Its default stream is CuPy's current one."""

    def __init__(self) -> None:
        try:
            import cupy
        except ImportError as error:
            problem = "is not installed" if error.name == "cupy" else f"cannot be imported ({error})"
            raise BackendError(f"CuPy {problem}; install ascgpu[cuda12] or ascgpu[cuda13]") from error
        self.xp = cupy
        self._runtime = cupy.cuda.runtime
        try:
            self._device = cupy.cuda.Device()
            properties = self._runtime.getDeviceProperties(self._device.id)
        except RuntimeError as error:
            raise BackendError(f"CuPy finds no GPU ({error}); check the NVIDIA driver") from error
        self.description = properties["name"].decode()
        self.width = 32 * properties["multiProcessorCount"]
        self._capability = 10 * properties["major"] + properties["minor"]
        # The halt word has to overtake the kernel that it stops, so it cannot go by a pageable copy.
        self._side_stream = cupy.cuda.Stream(non_blocking=True)
        self._abort = self.upload(np.array([ABORT], np.int64))

    def allocate(self, nbytes: int) -> Buffer:
        with self._device:
            array = self.xp.zeros(nbytes, np.uint8)
            self.xp.cuda.get_current_stream().synchronize()  # any stream may use it next
        return Buffer(array.data.ptr, array)

    def address(self, array: Any) -> int:
        if array.device.id != self._device.id:
            raise ValueError(f"an array is on GPU {array.device.id}, and ascgpu uses GPU {self._device.id}")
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

    def create_stream(self) -> object:
        with self._device:
            return self.xp.cuda.Stream()

    def synchronize(self, stream: Any = None) -> None:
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
            module = self.xp.cuda.Module()
            try:
                module.load(binary)
            except RuntimeError as error:
                raise BackendError(
                    f"the GPU cannot load compiled code ({error}); update its driver"
                ) from error
            return module.get_function(ENTRY)

    def workers(self, slots: int, nbytes: int) -> int:
        return slots

    def launch(self, entry: Any, arguments: bytes, workers: int, stream: Any, halt: int) -> None:
        by_value = np.frombuffer(arguments, [("words", np.uint64, (len(arguments) // 8,))])
        with self._device:
            stream = stream or self.xp.cuda.get_current_stream()
            try:
                entry((workers,), (THREADS,), (by_value,), stream=stream)
                if halt:
                    self._wait(stream)
            except BaseException:
                if halt:
                    kind = self._runtime.memcpyDeviceToDevice
                    self._runtime.memcpyAsync(halt, self._abort.address, 8, kind, self._side_stream.ptr)
                    self.synchronize()
                raise

    def _wait(self, stream: Any) -> None:
        """Poll, because Ctrl-C cannot reach a thread that is blocked in CUDA."""
        started = time.monotonic()
        while self._runtime.streamQuery(stream.ptr) == _NOT_READY:  # `stream.done` would hide an error
            if time.monotonic() - started > _SPIN_SECONDS:
                time.sleep(0.001)
        stream.synchronize()
