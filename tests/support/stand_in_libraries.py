"""cuBLAS, CuPy's sorts and its pool's stream order, over the stand-in GPU."""

import ctypes
import weakref
from types import ModuleType, SimpleNamespace

import ml_dtypes
import numpy as np

_TYPES = {0: np.float32, 1: np.float64, 2: np.float16, 14: ml_dtypes.bfloat16}
_COMPUTE = {68: ctypes.c_float, 70: ctypes.c_double}


def extend(modules, gpu):
    cupy = modules["cupy"]

    def in_stream(action):
        gpu.defer(cupy.cuda.get_current_stream().ptr, action)

    def array_at(address, dtype, shape, strides=None):
        size = np.dtype(dtype).itemsize
        strides = strides or [int(np.prod(shape[axis + 1 :])) for axis in range(len(shape))]
        nbytes = size * (
            1 + sum((extent - 1) * stride for extent, stride in zip(shape, strides, strict=True))
        )
        memory = (ctypes.c_char * nbytes).from_address(gpu.host_address(address, nbytes))
        return np.ndarray(shape, dtype, memory, 0, [size * stride for stride in strides])

    _keep_until_used(cupy, gpu)
    _add_sorts(cupy, in_stream, array_at)
    libs = modules["cupy_backends.cuda.libs"] = ModuleType("cupy_backends.cuda.libs")
    libs.cublas = _cublas(in_stream, array_at)


def _keep_until_used(cupy, gpu):
    """The pool hands a freed block out again only to work that comes later in the same stream."""
    empty = cupy.empty

    def pooled(shape, dtype=float, order="C"):
        array, stream = empty(shape, dtype, order), cupy.cuda.get_current_stream().ptr
        weakref.finalize(array, lambda block: gpu.defer(stream, lambda: block), array._hidden).atexit = False
        return array

    cupy.empty = pooled


def _add_sorts(cupy, in_stream, array_at):
    class Borrowed:
        def __init__(self, shape, dtype, memptr):
            self.host = array_at(memptr, dtype, shape)

        def sort(self):
            in_stream(self.host.sort)

        def argsort(self):
            return lambda: self.host.argsort(stable=True)

        def __setitem__(self, key, later):
            in_stream(lambda: self.host.__setitem__(key, later()))

    def new(cls, *args):
        return Borrowed(*args) if len(args) == 3 else object.__new__(cls)

    cupy.ndarray.__new__ = new
    cupy.cuda.UnownedMemory = lambda ptr, size, owner: ptr
    cupy.cuda.MemoryPointer = lambda mem, offset: mem + offset


def _cublas(in_stream, array_at):
    def column_major(address, kind, pitch, stride, count, rows, columns, transposed=0):
        shape = (count, columns, rows) if transposed else (count, rows, columns)
        assert pitch >= shape[1], "the leading dimension is too small"
        stored = array_at(address, _TYPES[kind], shape, (stride, 1, pitch))
        return stored.mT if transposed else stored

    def gemmStridedBatchedEx(handle, transa, transb, m, n, k, alpha, *rest):
        a, b, (beta, *c), (count, compute, _) = rest[:4], rest[4:8], rest[8:13], rest[13:]
        assert [_COMPUTE[compute].from_address(each).value for each in (alpha, beta)] == [1, 0]
        assert a[1] == b[1]
        assert c[1] in (a[1], 0)
        left, right = column_major(*a, count, m, k, transa), column_major(*b, count, k, n, transb)
        target, wide = column_major(*c, count, m, n), np.dtype(_COMPUTE[compute])

        def multiply():
            with np.errstate(all="ignore"):
                target[...] = left.astype(wide) @ right.astype(wide)

        in_stream(multiply)

    return SimpleNamespace(
        create=lambda: 1,
        destroy=lambda handle: None,
        setMathMode=lambda handle, mode: None,
        gemmStridedBatchedEx=gemmStridedBatchedEx,
    )
