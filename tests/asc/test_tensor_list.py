import numpy as np
import pytest

import ascgpu
from ascgpu import acl, asc


@asc.jit
def describe(tensors, out):
    """Each block writes down one tensor: its list's size, its index, its last element, its shape."""
    listed, desc, row = (
        asc.ListTensorDesc(tensors),
        asc.TensorDesc(asc.int32),
        asc.GlobalTensor(out + asc.get_block_idx() * 6),
    )
    desc.set_shape_addr(asc.array(asc.uint64, 3))
    listed.get_desc(desc, asc.get_block_idx())
    elements = 1
    for axis in range(desc.get_dim()):
        row.set_value(3 + axis, desc.get_shape(axis))
        elements *= desc.get_shape(axis)
    for column, value in enumerate(
        (listed.get_size(), desc.get_index(), desc.get_data_obj().get_value(elements - 1))
    ):
        row.set_value(column, value)


def test_the_layout_is_ascend_cs():
    pointers = [asc.GlobalAddress(address, np.float32) for address in (0x1000, 0x2000)]
    words = asc.TensorList(pointers, [(8, 2048), (4, 4096)]).words()
    assert words.tolist() == [56, 2, 8, 2048, 2 | 1 << 32, 4, 4096, 0x1000, 0x2000]


def test_arrays_and_device_memory_of_any_ranks(device):
    address = acl.aclrtMalloc(64, 0)
    acl.aclrtMemset(address, 64, 1, 64)
    arrays = [np.arange(24, dtype=np.int32).reshape(2, 3, 4)[::-1], np.array(7, np.int32)]
    tensors = asc.TensorList([*arrays, asc.GlobalAddress(address + 8, np.int32)], [(2, 3, 4), (), (14,)])
    out = np.zeros((3, 6), np.int64)
    describe[3](tensors, out)
    assert out.tolist() == [[3, 0, 11, 2, 3, 4], [3, 1, 7, 0, 0, 0], [3, 2, 0x01010101, 14, 0, 0]]


@asc.jit
def poke(tensors, index, offset):
    asc.GlobalTensor(asc.ListTensorDesc(tensors).get_data_ptr(index, asc.int32)).set_value(offset, 9)


def test_a_kernel_writes_through_a_list_and_no_further(backend):
    memory = np.zeros(4, np.int32)
    tensors = asc.TensorList([memory[:2], memory[2:]])
    poke[1](tensors, 1, 0)
    with pytest.raises(ascgpu.KernelError, match=r"bytes 8\.\.11 of `tensors\[0\]`, which has 8"):
        poke[1](tensors, 0, 2)
    with pytest.raises(ascgpu.KernelError, match="`index` is 2, and must be from 0 to 1"):
        poke[1](tensors, 2, 0)
    with pytest.raises(ValueError, match=r"`tensors\[1\]` must be C-contiguous"):
        poke[1](asc.TensorList([memory, memory[::2]]), 0, 0)
    assert memory.tolist() == [0, 0, 9, 0]


def test_a_list_built_by_hand_can_hold_only_live_device_addresses(device):
    addresses = [acl.aclrtMalloc(8, 0) for _ in range(5)]
    acl.aclrtFree(addresses[2])
    host = np.zeros(2, np.int32)
    words = asc.TensorList(
        [asc.GlobalAddress(each, np.int32) for each in (*addresses, host.ctypes.data, -1)], [()] * 7
    ).words()
    for index, address in enumerate(words[-7:].tolist()):
        if index in (2, 5, 6):
            with pytest.raises(ascgpu.KernelError, match="freed or no device address"):
                poke[1](words, index, 0)
        else:
            poke[1](words, index, 1)
            acl.aclrtMemcpy(host, 8, address, 8, acl.ACL_MEMCPY_DEVICE_TO_HOST)
            assert host.tolist() == [0, 9]
    with pytest.raises(ascgpu.KernelError, match="gm-out-of-bounds"):
        poke[1](np.full(4, 1 << 40, np.uint64), 0, 0)


def test_what_a_list_cannot_hold():
    with pytest.raises(TypeError, match="tensor 0 must be an array"):
        asc.TensorList([asc.GlobalAddress(1, np.int8)])
    with pytest.raises(ValueError, match="one shape for each"):
        asc.TensorList([np.zeros(1)], [])
    with pytest.raises(ValueError, match="pass the TensorList itself"):
        asc.TensorList([np.zeros(1)]).words()
