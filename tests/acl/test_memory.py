import numpy as np
import pytest

import ascgpu
from ascgpu import acl
from ascgpu.drivers import host_memory
from tests.support.acl_calls import download, fails, held, pinned, upload

H2H, H2D, D2H, D2D = range(4)


def test_copies_in_every_direction(device):
    address, back = upload(np.arange(8, dtype=np.uint8)[::-1]), bytearray(8)
    acl.aclrtMemcpy(address + 1, 7, address, 4, D2D)
    acl.aclrtMemcpy(address + 5, 3, b"ab", 1, D2H)  # the addresses decide
    acl.aclrtMemset(address + 7, 1, 0x109, 1)
    acl.aclrtMemcpy(address + 8, 0, b"", 0, H2D)
    acl.aclrtMemcpy(back, 8, address, 8, acl.ACL_MEMCPY_DEFAULT)
    assert list(back) == [7, 7, 6, 5, 4, ord("a"), 1, 9]


def test_bad_memory_calls_change_nothing(device):
    address, host = upload(np.ones(2, np.float32)), np.zeros(4, np.float32)
    fails(100000, "`size` is 0", acl.aclrtMalloc, 0, 0)
    fails(207000, "READONLY is not implemented", acl.aclrtMalloc, 8, acl.ACL_MEM_ACCESS_USER_SPACE_READONLY)
    fails(100000, "`kind` is 8", acl.aclrtMemcpy, address, 8, host, 8, 8)
    fails(100000, "more than `destMax`", acl.aclrtMemcpy, address, 4, host, 8, H2D)
    fails(100000, "more than `maxCount`", acl.aclrtMemset, address, 4, 0, 8)
    fails(107000, "needs 16 bytes, and its allocation has 8", acl.aclrtMemcpy, address, 16, host, 16, H2D)
    fails(107000, "needs 9 bytes", acl.aclrtMemsetAsync, address, 9, 0, 9, None)
    fails(100000, "`src` has 4 bytes", acl.aclrtMemcpy, address, 8, host[:1], 8, H2D)
    fails(100000, "not None", acl.aclrtMemcpy, address, 8, None, 8, H2D)
    fails(100000, "must be writable", acl.aclrtMemcpy, b"12345678", 8, address, 8, D2H)
    fails(100000, "C-contiguous", acl.aclrtMemcpy, host[::2], 8, address, 8, D2H)
    fails(100000, "Python objects", acl.aclrtMemcpy, np.array([None]), 8, address, 8, D2H)
    fails(107000, "no device address", acl.aclrtMemcpy, host.ctypes.data, 8, address, 8, D2H)
    fails(207000, "host to host", acl.aclrtMemcpyAsync, host, 8, b"12345678", 8, H2D, None)
    fails(107000, "4 bytes into", acl.aclrtFree, address + 4)
    fails(100000, "not None", acl.aclrtFree, None)
    assert (download(address, 2), host.any()) == ([1, 1], False)
    acl.aclrtFree(address)
    fails(107000, "was freed", acl.aclrtFree, address)


def test_align32_rounds_the_size_up(device):
    address = acl.aclrtMallocAlign32(33, 99)
    assert (address % 64, download(address, 16)) == (0, [0] * 16)
    fails(107000, "its allocation has 64", download, address, 17)


def test_pinned_memory(device):
    address = acl.aclrtMalloc(4, 0)
    with pinned(4) as (host, array):
        assert host % 64 == 0
        acl.aclrtMemset(host, 4, 3, 4)
        acl.aclrtMemcpy(host + 1, 3, b"\5", 1, H2H)
        acl.aclrtMemcpy(address, 4, host, 4, H2D)
        assert download(address, 4, np.uint8) == array.tolist() == [3, 5, 3, 3]
        fails(107000, "its allocation has 3", acl.aclrtMemcpy, address, 4, host + 1, 4, H2D)
        fails(107000, "host memory from aclrtMallocHost", acl.aclrtFree, host)
        fails(107000, "1 bytes into", acl.aclrtFreeHost, host + 1)
    fails(107000, "was freed", acl.aclrtFreeHost, host)
    fails(107000, "device-use-after-free", acl.aclrtMemcpy, address, 4, host, 4, H2D)
    fails(107000, "nor a live one", acl.aclrtMemcpy, address, 4, 64, 4, H2D)
    fails(107000, "does not come from aclrtMallocHost", acl.aclrtFreeHost, address)
    fails(100000, "`size` is 0", acl.aclrtMallocHost, 0)


def test_copies_of_pinned_memory_are_asynchronous(device):
    stream, address = acl.aclrtCreateStream(), acl.aclrtMalloc(6, 0)
    with pinned(4) as (source, given), pinned(6) as (_, taken):
        with held(stream):
            acl.aclrtMemcpyAsync(address, 6, source, 4, H2D, stream)
            acl.aclrtMemcpyAsync(address + 1, 5, address, 4, D2D, stream)
            acl.aclrtMemsetAsync(address + 5, 1, -1, 1, stream)
            acl.aclrtMemsetAsync(source, 4, 8, 1, stream)
            acl.aclrtMemcpyAsync(taken, 6, address, 6, D2H, stream)
            given[:] = [1, 2, 3, 4]
            assert not taken.any()
        acl.aclrtSynchronizeStream(stream)
        assert (given.tolist(), taken.tolist()) == ([8, 2, 3, 4], [1, 1, 2, 3, 4, 255])


def test_a_strided_source_is_read_in_stream_order(device):
    stream, address, gathered = (
        acl.aclrtCreateStream(),
        upload(np.arange(4, dtype=np.uint8)),
        acl.aclrtMalloc(2),
    )
    with pinned(4) as (_, array):
        with held(stream):
            acl.aclrtMemcpyAsync(array, 4, address, 4, D2H, stream)
            acl.aclrtMemcpyAsync(gathered, 2, array[::-2], 2, H2D, stream)
        acl.aclrtSynchronizeStream(stream)
        assert download(gathered, 2, np.uint8) == [3, 1]
        acl.aclrtMemcpyAsync(gathered, 2, array[::2], 2, acl.ACL_MEMCPY_HOST_TO_BUF_TO_DEVICE, None)
        assert download(gathered, 2, np.uint8) == [0, 2]


def test_a_copy_of_pageable_memory_returns_when_it_is_done(device):
    stream, address, back = acl.aclrtCreateStream(), acl.aclrtMalloc(2, 0), bytearray(2)
    with held(stream):
        acl.aclrtMemsetAsync(address, 2, 6, 2, stream)
    acl.aclrtMemcpyAsync(back, 2, address, 2, D2H, stream)
    assert list(back) == [6, 6]


def test_a_staged_source_can_change_at_once(device):
    address, source = acl.aclrtMalloc(2, 0), bytearray(b"ab")
    with held(None):
        acl.aclrtMemcpyAsync(address, 2, source, 2, acl.ACL_MEMCPY_HOST_TO_BUF_TO_DEVICE, None)
        source[:] = b"xy"
    assert bytes(download(address, 2, np.uint8)) == b"ab"


def test_held_work_keeps_freed_memory_alive(device):
    stream, address = acl.aclrtCreateStream(), upload(np.array([5], np.uint8))
    with pinned(1) as (host, array):
        with held(stream):
            acl.aclrtMemcpyAsync(host, 1, address, 1, D2H, stream)
            with ascgpu.configure(check="off"):
                acl.aclrtFree(address)
            upload(np.array([6], np.uint8))
        acl.aclrtSynchronizeStream(stream)
        assert array.tolist() == [5]


def test_cupy_arrays_as_sides(cupy, cuda_device):
    source, target = cupy.asarray(np.arange(4, dtype=np.uint8)), cupy.zeros(2, np.uint8)
    address, stream = acl.aclrtMalloc(2, 0), acl.aclrtCreateStream()
    acl.aclrtMemcpyAsync(address, 2, source[1::2], 2, D2D, stream)
    acl.aclrtMemcpyAsync(target, 2, address, 2, D2D, stream)
    assert target.get().tolist() == [1, 3]


def test_two_dimensional_copies(device):
    matrix, back = np.arange(20, dtype=np.uint8).reshape(4, 5), np.full((3, 6), 99, np.uint8)
    address, stream = acl.aclrtMalloc(15, 0), acl.aclrtCreateStream()
    acl.aclrtMemcpy2d(address, 4, matrix, 5, 3, 4, H2D)  # the last row needs no padding
    acl.aclrtMemcpy2dAsync(address + 4, 4, address + 1, 4, 2, 3, D2D, stream)
    acl.aclrtMemcpy2dAsync(back, 6, address + 4, 4, 3, 3, D2H, stream)
    acl.aclrtMemcpy2d(address, 1 << 40, matrix, 5, 3, 0, H2D)
    assert back.tolist() == [[1, 2, 7, 99, 99, 99], [6, 7, 12, 99, 99, 99], [11, 12, 17, 99, 99, 99]]


def test_bad_two_dimensional_copies(device):
    address, host, copy = acl.aclrtMalloc(16, 0), np.ones(16, np.uint8), acl.aclrtMemcpy2d
    fails(100000, "at most `dpitch`, 3", copy, address, 3, host, 4, 4, 2, H2D)
    fails(100000, "at most `spitch`, 3", copy, address, 4, host, 3, 4, 2, H2D)
    fails(100000, "at most 5000000", copy, address, 1 << 23, host, 1 << 23, 5_000_001, 1, H2D)
    fails(100000, "at most 5242880", copy, address, 0, host, 0, 0, 5_242_881, H2D)
    fails(107000, "`dst` needs 17 bytes", copy, address, 5, host, 4, 2, 4, H2D)
    fails(100000, "`src` has 16 bytes, and this needs 17", copy, address, 4, host, 5, 2, 4, H2D)
    fails(100000, "`src` must be C-contiguous", copy, address, 2, host.reshape(4, 4)[:, :2], 4, 2, 2, H2D)
    fails(100000, "`kind` is ACL_MEMCPY_DEVICE_TO_DEVICE", copy, address, 4, address + 8, 4, 4, 2, D2D)
    fails(
        100000, "`dst` is ACL_MEMCPY_HOST_TO_HOST", acl.aclrtMemcpy2dAsync, host, 4, host, 4, 4, 2, H2D, None
    )
    assert not any(download(address, 4))


def test_memory_info_follows_allocations(device):
    size, (free, total) = 1 << 26, acl.aclrtGetMemInfo(acl.ACL_HBM_MEM)
    address = acl.aclrtMalloc(size, 0)
    assert 0 < acl.aclrtGetMemInfo(acl.ACL_HBM_MEM)[0] < free - size // 2 < total
    acl.aclrtFree(address)
    assert acl.aclrtGetMemInfo(acl.ACL_MEM_NORMAL)[0] > free - size // 2
    assert acl.aclrtGetMemInfo(acl.ACL_DDR_MEM) == (0, 0)
    fails(100000, "`attr` is 18", acl.aclrtGetMemInfo, 18)
    for allocate, too_much in (
        (acl.aclrtMalloc, 2 * total),
        (acl.aclrtMalloc, 1 << 62),
        (acl.aclrtMallocHost, 1 << 62),
    ):
        fails(207001, f"no room for {too_much} bytes", allocate, too_much)


@pytest.mark.parametrize("allocate", [acl.aclrtMalloc, acl.aclrtMallocHost], ids=["device", "pinned"])
def test_the_host_does_not_promise_the_same_memory_twice(allocate, interpreted, monkeypatch):
    # The system goes on counting pages as free until they are touched.
    monkeypatch.setattr(host_memory, "available", lambda: 1000)
    monkeypatch.setattr(host_memory.LEDGER, "_total", 0)
    monkeypatch.setattr(host_memory.LEDGER, "_claimed", 0)
    acl.aclrtSetDevice(0)
    first = acl.aclrtMalloc(600, 0)
    fails(207001, "400 of 1000 are free", allocate, 600)
    acl.aclrtFree(first)
    acl.aclrtMalloc(1000, 0)
    monkeypatch.setattr(host_memory, "available", lambda: 3000)
    acl.aclrtMalloc(1000, 0)
    assert acl.aclrtGetMemInfo(acl.ACL_HBM_MEM) == (1000, 3000)
    acl.aclrtResetDevice(0)


def test_a_control_groups_limit_counts(tmp_path, monkeypatch):
    for controller, (limit, use, reclaimable) in host_memory._CGROUP_FILES.items():
        folder = tmp_path / controller
        folder.mkdir(exist_ok=True)
        (folder / limit).write_text("1000\n")
        (folder / use).write_text("900\n")
        (folder / "memory.stat").write_text("".join(f"{name} 20\n" for name in reclaimable))
    (tmp_path / "membership").write_text("1:cpu:/\n0::/a/b\n")
    monkeypatch.setattr(host_memory, "_CGROUPS", tmp_path)
    monkeypatch.setattr(host_memory, "_MEMBERSHIP", tmp_path / "membership")
    assert host_memory.available() == 140
