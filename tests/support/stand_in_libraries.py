"""cuBLAS, over the stand-in GPU."""

import ctypes
from types import ModuleType, SimpleNamespace

import ml_dtypes
import numpy as np

_TYPES = {0: np.float32, 1: np.float64, 2: np.float16, 14: ml_dtypes.bfloat16}
_COMPUTE = {68: ctypes.c_float, 70: ctypes.c_double}


def extend(modules, gpu):
    cupy = modules["cupy"]

    def in_stream(action):
        gpu.defer(cupy.cuda.get_current_stream().ptr, action)

    def array_at(address, dtype, shape, strides):
        size = np.dtype(dtype).itemsize
        nbytes = size * (
            1 + sum((extent - 1) * stride for extent, stride in zip(shape, strides, strict=True))
        )
        memory = (ctypes.c_char * nbytes).from_address(gpu.host_address(address, nbytes))
        return np.ndarray(shape, dtype, memory, 0, [size * stride for stride in strides])

    libs = modules["cupy_backends.cuda.libs"] = ModuleType("cupy_backends.cuda.libs")
    libs.cublas = _cublas(in_stream, array_at)


def _cublas(in_stream, array_at):
    def column_major(address, kind, pitch, stride, count, rows, columns, transposed=0):
        shape = (count, columns, rows) if transposed else (count, rows, columns)
        assert pitch >= shape[1], "the leading dimension is too small"
        stored = array_at(address, _TYPES[kind], shape, (stride, 1, pitch))
        return stored.mT if transposed else stored

    def gemmStridedBatchedEx(handle, transa, transb, m, n, k, alpha, *rest):
        a, b, (beta, *c), (count, compute, _) = rest[:4], rest[4:8], rest[8:13], rest[13:]
        if max(m, n, k, a[2], b[2], c[2], count) >> 31:
            raise OverflowError("value too large to convert to int")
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
