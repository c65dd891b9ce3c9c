"""cuBLAS, called directly so that 16-bit batches keep their type and strides; and CuPy's sorts."""

from __future__ import annotations

import threading
import weakref
from collections.abc import Sequence
from importlib import import_module
from math import prod
from typing import Any

import numpy as np

from ..dtypes import bfloat16, float16, float32, float64
from ..errors import BackendError
from .interface import Driver
from .libraries import Call, Layout, Library

_DATA_TYPES = {float32: 0, float64: 1, float16: 2, bfloat16: 14}
"""`cudaDataType`."""
_COMPUTE_32F, _COMPUTE_64F, _DEFAULT_ALGORITHM = 68, 70, -1
_FULL_PRECISION_REDUCTION = 16
"""`CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION`: partial sums are not rounded to 16 bits."""


class _Handle:
    """A thread's own, because each call sets its stream."""

    def __init__(self) -> None:
        try:
            self.cublas = import_module("cupy_backends.cuda.libs").cublas
        except ImportError as error:
            raise BackendError(
                f"cuBLAS is missing ({error}); install ascgpu[cuda12] or ascgpu[cuda13]"
            ) from error
        self.pointer = self.cublas.create()
        weakref.finalize(self, self.cublas.destroy, self.pointer).atexit = False
        self.cublas.setMathMode(self.pointer, _FULL_PRECISION_REDUCTION)


def _as_column_major(matrix: Layout) -> tuple[int, int]:
    """Whether cuBLAS must transpose it to get its transpose, and the leading dimension."""
    (rows, columns), (down, across) = matrix.shape[-2:], matrix.strides[-2:]
    if across == 1 or columns == 1:
        return 0, max(down, columns)
    return 1, max(across, rows)


def _without_lone_batches(matrices: Layout) -> Layout:
    dtype, shape, strides = matrices
    kept = [axis for axis, extent in enumerate(shape) if extent > 1 or axis >= len(shape) - 2]
    return Layout(dtype, tuple(shape[axis] for axis in kept), tuple(strides[axis] for axis in kept))


class CudaLibrary(Library):
    block = 1 << 28
    grain, short, has_atomics = 32, 15, True
    products = (*Library.products, *((each, to) for each in (float16, bfloat16) for to in (each, float32)))

    def __init__(self, driver: Driver) -> None:
        self._driver = driver
        self.lanes = driver.width * 256
        self._thread = threading.local()

    def matmul(self, target: Layout, left: Layout, right: Layout) -> Call:
        """A row-major product is the column-major product of the transposes, in the other order."""
        target, left, right = map(_without_lone_batches, (target, left, right))
        *batch, rows, columns = target.shape
        (turn_left, pitch_left), (turn_right, pitch_right) = map(_as_column_major, (left, right))
        layouts, count = (target, left, right), 1
        steps = [each.strides[-3] if batch else 0 for each in layouts]
        while batch and all(
            each.strides[len(batch) - 1] == step * count for each, step in zip(layouts, steps, strict=True)
        ):
            count *= batch.pop()
        starts = [
            [each.dtype.size * sum(map(prod, zip(point, each.strides, strict=False))) for each in layouts]
            for point in np.ndindex(*batch)
        ]
        wide = target.dtype is float64
        factors = np.array([1, 0], np.float64 if wide else np.float32)
        one, zero = factors.ctypes.data, factors[1:].ctypes.data
        source, result = _DATA_TYPES[left.dtype], _DATA_TYPES[target.dtype]

        def call(addresses: Sequence[int], stream: object, _alive: object = factors) -> None:
            with self._driver.using(stream):
                if not hasattr(self._thread, "handle"):
                    self._thread.handle = _Handle()
                handle = self._thread.handle
                for start in starts:
                    c, a, b = map(sum, zip(addresses, start, strict=True))
                    handle.cublas.gemmStridedBatchedEx(
                        *(handle.pointer, turn_right, turn_left, columns, rows, left.shape[-1], one),
                        *(b, source, pitch_right, steps[2]),
                        *(a, source, pitch_left, steps[1]),
                        *(zero, c, result, columns, steps[0]),
                        *(count, _COMPUTE_64F if wide else _COMPUTE_32F, _DEFAULT_ALGORITHM),
                    )

        return call

    def _array(self, address: int, dense: Layout) -> Any:
        cupy = self._driver.xp
        memory = cupy.cuda.UnownedMemory(address, prod(dense.shape) * dense.dtype.size, None)
        return cupy.ndarray(dense.shape, dense.dtype.numpy, cupy.cuda.MemoryPointer(memory, 0))

    def sort(self, rows: Layout, count: int) -> Call:
        def call(addresses: Sequence[int], stream: object) -> None:
            with self._driver.using(stream):
                self._array(addresses[0], rows).sort()

        return call

    def argsort(self, target: Layout, rows: Layout) -> Call:
        def call(addresses: Sequence[int], stream: object) -> None:
            with self._driver.using(stream):
                self._array(addresses[0], target)[...] = self._array(addresses[1], rows).argsort()

        return call
