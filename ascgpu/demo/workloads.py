"""Jobs done twice, by ascgpu on data already in device memory and by NumPy, so as to compare them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .. import acl, asc, chips, config, dtypes
from ..acl.constants import DTYPE_CODES
from . import kernels, permutations

Array = NDArray[Any]
ROW = 8192


class Workload(NamedTuple):
    run: Callable[[], object]
    """Returns when the device has finished."""
    result: Callable[[], Array]
    numpy: Callable[[], Array]
    nbytes: int
    """Of the inputs and the output."""

    def verify(self) -> bool:
        return self.result().tobytes() == self.numpy().tobytes()


class Device:
    """Device memory and descriptors, which last as long as the `on_device` block."""

    def __init__(self, cleanup: ExitStack) -> None:
        self._cleanup = cleanup
        self.cores = chips.BY_NAME[config.requested().chip].vector_cores

    def upload(self, array: Array) -> asc.GlobalAddress:
        address = acl.aclrtMalloc(array.nbytes, acl.ACL_MEM_MALLOC_HUGE_FIRST)
        self._cleanup.callback(acl.aclrtFree, address)
        acl.aclrtMemcpy(address, array.nbytes, array, array.nbytes, acl.ACL_MEMCPY_HOST_TO_DEVICE)
        return asc.GlobalAddress(address, array.dtype)

    def download(self, pointer: asc.GlobalAddress, like: Array) -> Array:
        array = np.empty_like(like)
        acl.aclrtMemcpy(array, array.nbytes, pointer.offset, array.nbytes, acl.ACL_MEMCPY_DEVICE_TO_HOST)
        return array

    def workload(
        self, launch: Callable[..., object], numpy: Callable[..., Array], *arrays: Array
    ) -> Workload:
        """Both functions take the arrays, of which the last is the output."""
        pointers = [self.upload(array) for array in arrays]

        def run() -> None:
            launch(*pointers)
            acl.aclrtSynchronizeDevice()

        nbytes = sum(array.nbytes for array in arrays)
        return Workload(run, lambda: self.download(pointers[-1], arrays[-1]), lambda: numpy(*arrays), nbytes)


@contextmanager
def on_device() -> Iterator[Device]:
    with ExitStack() as cleanup:
        acl.aclrtSetDevice(0)
        cleanup.callback(acl.aclrtResetDevice, 0)
        yield Device(cleanup)
        acl.aclrtSynchronizeDevice()  # before its memory is freed


def random(shape: int | tuple[int, ...], dtype: Any, seed: int = 0) -> Array:
    return (np.random.default_rng(seed).random(shape, np.float32) * 8 - 4).astype(dtypes.of(dtype).numpy)


def _addends(length: int, dtype: Any) -> list[Array]:
    x, y = random(length, dtype), random(length, dtype, seed=1)
    return [x, y, np.zeros_like(x)]


def aclnn_add(device: Device, length: int, dtype: Any) -> Workload:
    data_type = DTYPE_CODES[dtypes.of(dtype)]
    alpha = acl.aclCreateScalar(1, data_type)

    def launch(*pointers: asc.GlobalAddress) -> None:
        x, y, z = (
            acl.aclCreateTensor([length], data_type, [1], 0, acl.ACL_FORMAT_ND, [length], pointer.offset)
            for pointer in pointers
        )
        acl.aclnnAdd(None, *acl.aclnnAddGetWorkspaceSize(x, y, alpha, z), None)

    return device.workload(launch, np.add, *_addends(length, dtype))


def add_kernel(device: Device, length: int, dtype: Any) -> Workload:
    blocks = min(device.cores, -(-length // ROW))
    return device.workload(
        lambda x, y, z: kernels.add[blocks](x, y, z, length), np.add, *_addends(length, dtype)
    )


def permutation(
    device: Device, length: int, dtype: Any, row_function: Any, numpy: Any, width: int
) -> Workload:
    x = random((length // width, width), dtype)
    columns = np.arange(width, dtype=dtypes.unsigned(x.itemsize).numpy)
    # Shifted copies of one shuffle: as scattered as a shuffle for each row, and much quicker to make.
    shuffle, shifts = np.random.default_rng(2).permutation(columns), np.resize(columns, (len(x), 1))
    index = (shuffle + shifts) % width

    def launch(*pointers: asc.GlobalAddress) -> None:
        permutations.permute_rows[device.cores](*pointers, len(x), width, row_function)

    return device.workload(launch, numpy, x, index, np.zeros_like(x))


def gather_kernel(device: Device, length: int, dtype: Any, width: int = ROW) -> Workload:
    def take(x: Array, index: Array, out: Array) -> Array:
        return np.take_along_axis(x, index, axis=1)

    return permutation(device, length, dtype, permutations.gather_row, take, width)


def scatter_kernel(device: Device, length: int, dtype: Any, width: int = ROW) -> Workload:
    def put(x: Array, index: Array, out: Array) -> Array:
        np.put_along_axis(out, index, x, axis=1)
        return out

    return permutation(device, length, dtype, permutations.scatter_row, put, width)
