"""What CuPy does otherwise than NumPy, or leaves to its caller."""

import sys
from contextlib import contextmanager
from types import SimpleNamespace

import numpy as np
import pytest

import ascgpu
from ascgpu import acl, ops
from ascgpu.demo import kernels
from ascgpu.drivers import HOST
from ascgpu.dtypes import float8_e5m2
from ascgpu.memory.arrays import move
from ascgpu.runtime.selection import current_backend
from tests.support.acl_calls import append_digit, fails, held, on_another_thread, pinned

NUMBERS = np.arange(1, 7, dtype=np.int32).reshape(3, 2)


@contextmanager
def own_stream_on_the_second_gpu(cupy):
    if acl.aclrtGetDeviceCount() < 2:
        pytest.skip("there is only one GPU")
    with cupy.cuda.Device(1), cupy.cuda.Stream(non_blocking=True), cupy.cuda.Device(0):
        yield


def test_an_array_is_read_and_written_in_the_stream_of_its_own_gpu(cupy):
    with own_stream_on_the_second_gpu(cupy):
        with cupy.cuda.Device(1):
            array = cupy.asarray(NUMBERS)
        assert move(array, HOST).tolist() == NUMBERS.tolist()
        ops.neg(array[:, 0], out=array[:, 1])
        assert move(array, HOST).tolist() == [[1, -1], [3, -3], [5, -5]]


def test_reading_a_strided_array_keeps_the_callers_stream(cupy):
    array, own = cupy.asarray(NUMBERS), cupy.cuda.Stream()
    own.use()
    try:
        assert move(array[:, 1], HOST).tolist() == [2, 4, 6]
        assert cupy.cuda.get_current_stream() is own
    finally:
        cupy.cuda.Stream.null.use()


def test_arrays_that_are_not_aligned(cupy, cuda_device):
    for start, pitch in ((1, 12), (0, 9)):
        content = np.zeros((3, pitch), np.uint8)
        content[:, start : start + 8] = NUMBERS.view(np.uint8)
        whole, copied = cupy.asarray(content), np.zeros_like(NUMBERS)
        array = whole[:, start : start + 8].view(np.int32)
        acl.aclrtMemcpy(copied, 24, array, 24, acl.ACL_MEMCPY_DEVICE_TO_HOST)
        assert copied.tolist() == move(array, HOST).tolist() == NUMBERS.tolist()
        ops.neg(array, out=array)
        content[:, start : start + 8] = (-NUMBERS).view(np.uint8)
        assert whole.get().tolist() == content.tolist()


def test_a_kernel_reads_an_array_that_is_not_aligned(cupy):
    content, out = np.zeros(25, np.uint8), np.zeros(6, np.int32)
    content[1:] = NUMBERS.ravel().view(np.uint8)
    kernels.add[1](cupy.asarray(content)[1:].view(np.int32), NUMBERS, out, 6)
    assert out.tolist() == [2, 4, 6, 8, 10, 12]


def test_a_pinned_input_has_been_read_when_the_call_returns(cupy):
    with pinned(6, np.int32) as (_, host):
        host[:] = 1
        result = ops.neg(host, out=cupy.empty(6, np.int32))
        host[:] = 2
        assert result.get().tolist() == [-1] * 6


def test_a_lone_zero_keeps_its_sign(cupy):
    moved = move(np.array(-0.0, np.float32), current_backend().driver)
    assert moved.shape == ()
    assert np.signbit(moved.get())


def test_a_type_that_cupy_lacks_is_refused_as_on_the_host(cupy):
    codes = np.zeros(4, float8_e5m2.numpy)
    for arguments in ({"self": codes}, {"self": np.ones(4, np.float32), "out": codes}):
        with ascgpu.configure(backend="numpy"), pytest.raises(ascgpu.AclError) as expected:
            ops.neg(**arguments)
        with pytest.raises(ascgpu.AclError) as found:
            ops.neg(**arguments)
        assert str(found.value) == str(expected.value)


def test_no_room_is_the_same_error_with_any_size_and_allocator(cupy, cuda_device):
    fails(207001, "no room", acl.aclrtMalloc, sys.maxsize, 0)
    allocator = cupy.cuda.get_allocator()
    cupy.cuda.set_allocator(None)
    try:
        fails(207001, "no room", acl.aclrtMalloc, 1 << 50, 0)
    finally:
        cupy.cuda.set_allocator(allocator)


def test_a_kernel_on_another_stream_follows_cupys_work(cupy, cuda_device):
    stream, driver = acl.aclrtCreateStream(), current_backend().driver
    array = cupy.zeros(1, np.int32)
    append_digit(stream, array, 1)
    with cupy.cuda.Stream(non_blocking=True):
        driver.queue_fill(array.data.ptr, 4, 1, None)
        append_digit(stream, array, 2)
        assert array.get().tolist() == [42]


def test_the_default_stream_is_one_stream_when_each_thread_has_its_own(cupy, cuda_device):
    address, context = acl.aclrtMalloc(2, 0), acl.aclrtGetCurrentContext()

    def fill():
        acl.aclrtSetCurrentContext(context)
        with cupy.cuda.Stream.ptds:
            acl.aclrtMemsetAsync(address, 2, 7, 2, None)

    with pinned(2) as (host, array), cupy.cuda.Stream.ptds:
        on_another_thread(fill)
        acl.aclrtMemsetAsync(address, 1, 8, 1, None)
        with held(None):
            acl.aclrtMemcpyAsync(host, 2, address, 2, acl.ACL_MEMCPY_DEVICE_TO_HOST, None)
        acl.aclrtSynchronizeStream(None)
        assert array.tolist() == [8, 7]


@pytest.fixture
def torch(stand_in, monkeypatch):
    """As much of PyTorch as lends a tensor on the stand-in GPU, with a stream of its own."""
    cupy = stand_in.modules["cupy"]
    own = cupy.cuda.Stream(non_blocking=True)

    class Tensor:
        is_cuda = True

        def __init__(self, array):
            self.array, self.device = array, SimpleNamespace(index=array.device.id)
            self.detach = lambda: self
            self.is_conj = self.is_neg = lambda: False

        def __dlpack_device__(self):
            return 2, self.device.index

        def __dlpack__(self, *, stream):
            if stream == cupy.cuda.runtime.streamPerThread:
                raise BufferError("per-thread default stream is not supported.")
            with own:
                return self.array.__dlpack__(stream=stream)

    def from_dlpack(array):
        return Tensor(array.__dlpack__(stream=own.ptr))

    module = SimpleNamespace(Tensor=Tensor, from_dlpack=from_dlpack, stream=own)
    monkeypatch.setitem(sys.modules, "torch", module)
    with stand_in.in_place():
        yield module


@pytest.mark.parametrize("stream", ["null", "ptds"])
def test_pytorch_may_reuse_an_input_as_soon_as_the_call_returns(stand_in, torch, stream):
    cupy = stand_in.modules["cupy"]
    with torch.stream:
        tensor, junk = torch.Tensor(cupy.asarray(NUMBERS)), cupy.zeros(NUMBERS.shape, np.int32)
    with getattr(cupy.cuda.Stream, stream):
        result = ops.neg(tensor, out=cupy.empty(NUMBERS.shape, np.int32))
        with torch.stream:
            tensor.array[...] = junk
            torch.stream.synchronize()
        assert result.get().tolist() == (-NUMBERS).tolist()
