"""Which bytes of an allocation nothing has written."""

import numpy as np
import pytest

import ascgpu
from ascgpu import acl, asc
from ascgpu.memory.ranges import MAX_RANGES, Ranges
from tests.support.acl_calls import tensor, unwritten, upload

pytestmark = pytest.mark.usefixtures("interpreted_device")


def test_ranges_agree_with_a_set():
    random = np.random.default_rng(0)
    for _ in range(100):
        ranges, left = Ranges(40), set(range(40))
        for start, length in random.integers(0, (44, 7), (10, 2)).tolist():
            ranges.remove(start, start + length)
            left -= set(range(start, start + length))
            assert [byte for each in ranges for byte in range(*each)] == sorted(left)
            assert len(list(ranges)) == sum(byte - 1 not in left for byte in left)


def test_too_many_ranges_lose_the_shortest():
    ranges = Ranges(1 << 20)
    ranges.remove_all((at, at + 1) for at in range(0, 4 * MAX_RANGES, 2))
    assert len(list(ranges)) <= MAX_RANGES
    assert list(ranges)[-1] == (4 * MAX_RANGES - 1, 1 << 20)


@pytest.mark.parametrize("check", ["on", "off"])
def test_copies_fills_and_operators_write_their_bytes(check):
    with ascgpu.configure(check=check):
        address, source = acl.aclrtMalloc(256), upload(np.ones(8, np.float32))
        assert (unwritten(address), unwritten(source)) == ([(0, 256)], [])
        acl.aclrtMemset(address + 8, 8, 0, 8)
        acl.aclrtMemcpyAsync(address + 32, 16, source, 16, acl.ACL_MEMCPY_DEVICE_TO_DEVICE, None)
        acl.aclnnNeg(
            None, *acl.aclnnNegGetWorkspaceSize(tensor(address, [4]), tensor(address, [4], [2], 16)), None
        )
        acl.aclopCast(
            *(
                acl.aclCreateTensorDesc(acl.ACL_FLOAT, [8], acl.ACL_FORMAT_ND),
                acl.aclCreateDataBuffer(source, 32),
            ),
            *(
                acl.aclCreateTensorDesc(acl.ACL_INT8, [8], acl.ACL_FORMAT_ND),
                acl.aclCreateDataBuffer(address + 128, 8),
            ),
            *(0, None),
        )
        assert unwritten(address) == [(0, 8), (16, 32), (48, 64), (92, 128), (136, 256)]


@asc.jit
def move(source, target):
    asc.GlobalTensor(target).set_value(0, asc.GlobalTensor(source).get_value(0))


@asc.jit
def store_at(table):
    asc.GlobalTensor(asc.GlobalAddress(asc.GlobalTensor(table).get_value(0), asc.int32)).set_value(0, 1)


def test_a_kernel_may_write_all_of_each_allocation_that_it_stores_to():
    source, target = acl.aclrtMalloc(64), acl.aclrtMalloc(64)
    move[1](asc.GlobalAddress(source, np.int32), asc.GlobalAddress(target, np.int32))
    assert (unwritten(source), unwritten(target)) == ([(0, 64)], [])
    store_at[1](np.array([source], np.int64))
    assert unwritten(source) == []
