"""CuPy's arrays and its pool, over the stand-in GPU. Their work goes to the current device and stream."""

import math
import weakref
from types import SimpleNamespace

import numpy as np

from tests.support.stand_in_gpu import BASE, DeviceFault


class CUDARuntimeError(RuntimeError):
    def __init__(self, status):
        super().__init__(f"CUDA's error {status}")
        self.status = status


class MemoryPointer:
    def __init__(self, mem, offset):
        self.mem, self.ptr, self.device_id = mem, mem.ptr + offset, mem.device_id


def extend(cupy, gpu):
    _add_memory(cupy, gpu)
    _add_creation(cupy, gpu)
    cupy.ndarray = _array_class(cupy, gpu)


def _add_memory(cupy, gpu):
    cuda = cupy.cuda

    class UnownedMemory:
        def __init__(self, ptr, size, owner, device_id=-1):
            assert not size or gpu.host_address(ptr, size) != ptr, "this is no device memory"
            self.ptr, self.owner = ptr, owner
            self.device_id = gpu.device_of(ptr) if device_id < 0 else device_id

    def release(block, stream):
        """A freed block is handed out again only to work that comes later in the same stream."""
        if any(work.stream == stream for work in gpu.queue.copy()):
            gpu.defer(stream, lambda: block)

    def from_pool(size):
        if not size:
            return MemoryPointer(UnownedMemory(0, 0, None, gpu.thread.device), 0)
        if (size + 511) >> 63:  # once it is rounded up
            raise OverflowError("can't convert negative value to size_t")
        block, stream = gpu.allocate(size), gpu.resolve(cuda.get_current_stream().ptr)
        memory = UnownedMemory(gpu.address_of(block), size, block)
        weakref.finalize(memory, release, block, stream).atexit = False
        return MemoryPointer(memory, 0)

    def without_pool(size):
        try:
            return from_pool(size)
        except MemoryError:
            raise CUDARuntimeError(2) from None

    def get_allocator():
        return pool.allocator

    def set_allocator(allocator=None):
        pool.allocator = allocator or without_pool

    def get_default_memory_pool():
        return pool

    pool = SimpleNamespace(
        allocator=from_pool,
        get_limit=lambda: 0,
        free_bytes=lambda: 0,
        used_bytes=lambda: sum(gpu.allocations.copy().values()),
        free_all_blocks=lambda stream=None: None,
    )
    cupy.get_default_memory_pool = get_default_memory_pool
    for each in (UnownedMemory, MemoryPointer, get_allocator, set_allocator):
        setattr(cuda, each.__name__, each)


def _add_creation(cupy, gpu):
    def empty(shape, dtype=float, order="C"):
        return cupy.ndarray(shape, dtype, order=order)

    def zeros(shape, dtype=float):
        array = empty(shape, dtype)
        array._queue(lambda hidden: hidden.fill(0))
        return array

    def asarray(a, *, blocking=False):
        array = empty(a.shape, a.dtype, "F" if a.flags.fnc else "C")
        if not a.ndim and a == 0:  # it is filled by value, and for a zero that is a memset
            a = np.zeros_like(a)
        elif gpu.is_pageable(a.ctypes.data) or not a.flags.forc:
            a = a.copy()
        array._queue(lambda hidden: np.copyto(hidden, a))
        if blocking:
            cupy.cuda.get_current_stream().synchronize()
        return array

    def from_dlpack(array):
        with cupy.cuda.Device(array.__dlpack_device__()[1]):
            return array.__dlpack__(stream=cupy.cuda.get_current_stream().ptr or 1)

    for each in (empty, zeros, asarray, from_dlpack):
        setattr(cupy, each.__name__, each)


def _require_aligned(*arrays):
    if not all(each._hidden.flags.aligned and not each.data.ptr % each.itemsize for each in arrays):
        raise DeviceFault("misaligned address")


def _array_class(cupy, gpu):
    cuda = cupy.cuda

    def allocate(shape, dtype):
        if dtype.name.startswith("float8"):
            raise ValueError(f"Unsupported dtype {dtype}")
        return cuda.get_allocator()(math.prod(shape) * dtype.itemsize)

    class ndarray:
        def __init__(self, shape, dtype=float, memptr=None, strides=None, order="C"):
            shape, dtype = tuple(shape) if np.iterable(shape) else (shape,), np.dtype(dtype)
            self.data = memptr or allocate(shape, dtype)
            if 0 in shape:
                hidden = np.empty(shape, dtype)
            else:
                hidden = np.ndarray(shape, dtype, gpu.memory, self.data.ptr - BASE, strides, order)
            self._hidden, self.device = hidden, cuda.Device(self.data.device_id)
            self.flags = SimpleNamespace(c_contiguous=hidden.flags.c_contiguous)
            for name in ("shape", "strides", "dtype", "nbytes", "itemsize"):
                setattr(self, name, getattr(hidden, name))

        def _view(self, hidden):
            offset = gpu.address_of(hidden) - self.data.mem.ptr if hidden.size else 0
            return ndarray(hidden.shape, hidden.dtype, MemoryPointer(self.data.mem, offset), hidden.strides)

        def _queue(self, action, *others):
            """The work keeps no array alive."""
            assert {each.device.id for each in (self, *others)} == {gpu.thread.device}, (
                "the array is on another device"
            )
            hidden = [each._hidden for each in (self, *others)]
            gpu.defer(cuda.get_current_stream().ptr, lambda: action(*hidden))

        def __array__(self, *args, **kwargs):
            raise TypeError("Implicit conversion to a NumPy array is not allowed")

        def __dlpack__(self, *, stream):
            """The capsule is the array itself."""
            gpu.defer(stream, lambda: None, cuda.get_current_stream().record().work)
            return self

        def __len__(self):
            return len(self._hidden)

        def __getitem__(self, key):
            return self._view(self._hidden[key])

        def __setitem__(self, key, value):
            target = self[key]
            if not (target.flags.c_contiguous and target.strides == value.strides):  # which is a memcpy
                _require_aligned(target, value)
            target._queue(np.copyto, value)

        def view(self, dtype):
            return self._view(self._hidden.view(dtype))

        def reshape(self, shape):
            return self._view(self._hidden.reshape(shape, copy=False))

        def get(self):
            stream, dense = cuda.get_current_stream(), self  # of the current device, not the array's
            with self.device:
                if not self.flags.c_contiguous:
                    with stream:
                        dense = self.copy()
                stream.synchronize()
            return dense._hidden.copy()

        def copy(self, order="C"):
            _require_aligned(self)
            array = ndarray(self.shape, self.dtype, order=order)
            array._queue(np.copyto, self)
            return array

        def sort(self):
            self._queue(np.ndarray.sort)

        def argsort(self):
            order = ndarray(self.shape, np.intp)
            order._queue(lambda target, keys: np.copyto(target, keys.argsort(stable=True)), self)
            return order

    return ndarray
