"""Shorthands for the tests of `acl`."""

import ctypes
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import numpy as np
import pytest

import ascgpu
from ascgpu import acl, asc
from ascgpu.memory.space import GLOBAL_MEMORY

PATIENCE = 30
"""Seconds after which a test gives up on another thread."""


def fails(code, message, function, *arguments):
    with pytest.raises(ascgpu.AclError, match=re.escape(message)) as caught:
        function(*arguments)
    assert caught.value.code == code


def unwritten(address):
    return list(GLOBAL_MEMORY.find(address).allocation.unwritten)


def upload(array):
    address = acl.aclrtMalloc(array.nbytes, acl.ACL_MEM_MALLOC_HUGE_FIRST)
    acl.aclrtMemcpy(address, array.nbytes, array, array.nbytes, acl.ACL_MEMCPY_HOST_TO_DEVICE)
    return address


def download(address, count, dtype=np.float32):
    array = np.empty(count, dtype)
    acl.aclrtMemcpy(array, array.nbytes, address, array.nbytes, acl.ACL_MEMCPY_DEVICE_TO_HOST)
    return array.tolist()


def tensor(address, shape, strides=None, offset=0, dtype=acl.ACL_FLOAT, layout=acl.ACL_FORMAT_ND):
    return acl.aclCreateTensor(shape, dtype, strides, offset, layout, shape, address)


@contextmanager
def pinned(count, dtype=np.uint8):
    """The address of zeroed pinned memory, and an array over it."""
    nbytes = count * np.dtype(dtype).itemsize
    address = acl.aclrtMallocHost(nbytes)
    array = np.frombuffer((ctypes.c_byte * nbytes).from_address(address), dtype)
    array[:] = 0
    yield address, array
    acl.aclrtFreeHost(address)  # not after a failure, whose report reads the array


@contextmanager
def held(stream):
    """Hold a stream back until the block ends."""
    release = threading.Event()
    acl.aclrtLaunchHostFunc(stream, release.wait, PATIENCE)
    try:
        yield
    finally:
        release.set()


def on_another_thread(function, *arguments):
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(function, *arguments).result(PATIENCE)


@asc.jit
def _append_digit(number, index, digit):
    numbers = asc.GlobalTensor(number)
    numbers.set_value(index, 10 * numbers.get_value(index) + digit)


def append_digit(stream, number, digit, index=0):
    """Launch a kernel whose result shows the order of its launches, on an int32 array or address."""
    pointer = asc.GlobalAddress(number, np.int32) if isinstance(number, int) else number
    _append_digit[1, stream](pointer, index, digit)
