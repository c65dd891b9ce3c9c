import re
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import ascgpu
from ascgpu import acl


def fails(code, message, function, *arguments):
    with pytest.raises(ascgpu.AclError, match=re.escape(message)) as caught:
        function(*arguments)
    assert caught.value.code == code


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


def test_init_and_the_devices_reference_count(interpreted):
    acl.aclInit(None)
    fails(100002, "already", acl.aclInit, None)
    fails(107002, "call aclrtSetDevice", acl.aclrtMalloc, 8, 0)
    fails(107001, "from 0 to 3", acl.aclrtSetDevice, acl.aclrtGetDeviceCount())
    for _ in range(2):
        acl.aclrtSetDevice(0)
    address, stream = acl.aclrtMalloc(8, 0), acl.aclrtCreateStream()
    with ThreadPoolExecutor(1) as pool:
        pool.submit(fails, 107002, "this thread", acl.aclrtGetDevice).result()
    acl.aclrtResetDevice(0)
    assert download(address, 2) == [0, 0]
    acl.aclrtResetDevice(0)
    fails(107002, "not set", acl.aclrtResetDeviceForce, 0)
    acl.aclrtSetDevice(0)
    fails(107000, "was freed", download, address, 2)
    fails(107003, "destroyed", acl.aclrtSynchronizeStream, stream)
    acl.aclFinalize()
    fails(100037, "already", acl.aclFinalize)


def test_the_configuration_file(interpreted, tmp_path):
    path = tmp_path / "acl.json"
    fails(100003, "cannot be read", acl.aclInit, path)
    path.write_text("{")
    fails(100006, "line 1", acl.aclInit, path)
    path.write_bytes('{\r\n"defaultDevice": {"default_device": "0"}}\r\n'.encode("utf-8-sig"))
    acl.aclInit(str(path))
    assert acl.aclrtGetDevice() == 0
    acl.aclFinalize()


def test_copies_in_every_direction(device):
    address, back = upload(np.arange(8, dtype=np.uint8)[::-1]), bytearray(8)
    acl.aclrtMemcpy(address + 1, 7, address, 4, acl.ACL_MEMCPY_DEVICE_TO_DEVICE)
    acl.aclrtMemcpy(address + 5, 3, b"ab", 1, acl.ACL_MEMCPY_DEVICE_TO_HOST)  # the addresses decide
    acl.aclrtMemset(address + 7, 1, 0x109, 1)
    acl.aclrtMemcpy(back, 8, address, 8, acl.ACL_MEMCPY_DEFAULT)
    assert list(back) == [7, 7, 6, 5, 4, ord("a"), 1, 9]


def test_bad_memory_calls_change_nothing(device):
    address, host = upload(np.ones(2, np.float32)), np.zeros(4, np.float32)
    fails(100000, "`size` is 0", acl.aclrtMalloc, 0, 0)
    fails(207001, "no room", acl.aclrtMalloc, 1 << 62, 0)
    fails(100000, "more than `destMax`", acl.aclrtMemcpy, address, 4, host, 8, 1)
    fails(107000, "needs 16 bytes, and its allocation has 8", acl.aclrtMemcpy, address, 16, host, 16, 1)
    fails(100000, "`src` has 4 bytes", acl.aclrtMemcpy, address, 8, host[:1], 8, 1)
    fails(100000, "must be writable", acl.aclrtMemcpy, b"12345678", 8, address, 8, 2)
    fails(100000, "C-contiguous", acl.aclrtMemcpy, host[::2], 8, address, 8, 2)
    fails(100000, "Python objects", acl.aclrtMemcpy, np.array([None]), 8, address, 8, 2)
    fails(107000, "no device address", acl.aclrtMemcpy, host.ctypes.data, 8, address, 8, 2)
    fails(107000, "4 bytes into", acl.aclrtFree, address + 4)
    assert (download(address, 2), host.any()) == ([1, 1], False)
    acl.aclrtFree(address)
    fails(107000, "was freed", acl.aclrtFree, address)


def test_descriptors_give_back_what_they_were_given():
    described = acl.aclCreateTensor([3, 2], acl.ACL_BF16, [1, 3], 4, acl.ACL_FORMAT_NC, [10], None)
    getters = (
        acl.aclGetViewShape,
        acl.aclGetDataType,
        acl.aclGetViewStrides,
        acl.aclGetViewOffset,
        acl.aclGetFormat,
    )
    assert [get(described) for get in (*getters, acl.aclGetStorageShape)] == [[3, 2], 27, [1, 3], 4, 35, [10]]
    acl.aclDestroyTensor(described)
    fails(161002, "destroyed", acl.aclDestroyTensor, described)
    fails(161001, "not None", acl.aclGetViewShape, None)
    fails(100000, "`stride[0]` is -1", tensor, None, [2], [-1])
    fails(200006, "ACL_INT4 is not implemented", tensor, None, [2], [1], 0, acl.ACL_INT4)
    fails(100000, "int8 cannot hold", acl.aclCreateScalar, 300, acl.ACL_INT8)
    fails(100000, "int32 cannot hold", acl.aclCreateScalar, 1.5, acl.ACL_INT32)
    fails(100000, "`size` must be 0", acl.aclCreateDataBuffer, None, 8)


def test_add_on_views_in_two_phases(device):
    x, y, out = (
        upload(np.arange(8, dtype=np.float32)),
        upload(np.array([9, 10, 20], np.int16)),
        acl.aclrtMalloc(48, 0),
    )
    transposed, row = tensor(x, [3, 2], [1, 3], offset=2), tensor(y, [2], offset=1, dtype=acl.ACL_INT16)
    stream, alpha = acl.aclrtCreateStream(), acl.aclCreateScalar(0.5, acl.ACL_FLOAT16)
    target = tensor(out, [3, 2], [4, 2])
    size, executor = acl.aclnnAddGetWorkspaceSize(transposed, row, alpha, target)
    assert not any(download(out, 12))
    acl.aclnnAdd(None, size, executor, stream)
    fails(161002, "has run already", acl.aclnnAdd, None, size, executor, stream)
    acl.aclnnInplaceAdd(None, *acl.aclnnInplaceAddGetWorkspaceSize(target, target, alpha), stream)
    acl.aclrtSynchronizeStream(stream)
    assert download(out, 12) == [1.5 * each for each in (7, 0, 15, 0, 8, 0, 16, 0, 9, 0, 17, 0)]


def test_add_refuses_views_that_it_cannot_trust(device):
    address, one = acl.aclrtMalloc(32, 0), acl.aclCreateScalar(1, acl.ACL_INT64)
    good, first_phase = tensor(address, [8]), acl.aclnnAddGetWorkspaceSize
    fails(161001, "`alpha` must be", first_phase, good, good, None, good)
    fails(161001, "`other` has no address", first_phase, good, tensor(None, [8]), one, good)
    fails(161002, "`out` needs 36 bytes", first_phase, good, good, one, tensor(address, [8], offset=1))
    fails(161002, "multiple of its element", first_phase, tensor(address + 2, [1]), good, one, good)
    fails(161002, "in one place", first_phase, good, good, one, tensor(address, [8], [0]))
    fails(
        161002,
        "FRACTAL_NZ",
        first_phase,
        good,
        tensor(address, [8], layout=acl.ACL_FORMAT_FRACTAL_NZ),
        one,
        good,
    )
    size, executor = first_phase(good, good, one, good)
    fails(161002, "one for aclnnAdd", acl.aclnnInplaceAdd, None, size, executor, None)
    acl.aclrtFree(address)
    fails(161002, "was freed", acl.aclnnAdd, None, size, executor, None)


def test_memory_of_one_driver_is_refused_on_another(cupy):
    acl.aclrtSetDevice(0)
    with ascgpu.configure(backend="numpy"):
        on_host = tensor(upload(np.ones(2, np.float32)), [2])
    alpha = acl.aclCreateScalar(1, acl.ACL_FLOAT)
    fails(161002, "the backend has changed", acl.aclnnInplaceAddGetWorkspaceSize, on_host, on_host, alpha)
    assert download(acl.aclGetRawTensorAddr(on_host), 2) == [1, 1]
    acl.aclrtResetDeviceForce(0)
