import numpy as np
import pytest

import ascgpu
from ascgpu import acl, drivers
from ascgpu.memory.arrays import move
from ascgpu.runtime.selection import current_backend
from tests.support.acl_calls import append_digit, download, fails, held, on_another_thread, upload


@pytest.fixture
def two_devices(device):
    if acl.aclrtGetDeviceCount() < 2:
        pytest.skip("there is only one GPU")
    acl.aclrtSetDevice(1)
    acl.aclrtSetDevice(0)
    yield
    acl.aclrtResetDeviceForce(1)


def test_the_last_reset_frees_the_device(backend):
    fails(107002, "call aclrtSetDevice", acl.aclrtMalloc, 8, 0)
    count = acl.aclrtGetDeviceCount()
    assert count == {"numpy": 4, "native": 4, "stand-in": 2}.get(backend, count)
    fails(107001, f"`deviceId` is {count}", acl.aclrtSetDevice, count)
    fails(107001, "`deviceId` is -1", acl.aclrtCreateContext, -1)
    acl.aclrtSetDevice(0)
    on_another_thread(fails, 107002, "this thread", acl.aclrtGetDevice)
    on_another_thread(acl.aclrtSetDevice, 0)
    context = acl.aclrtGetCurrentContext()
    address, stream, event = acl.aclrtMalloc(8, 0), acl.aclrtCreateStream(), acl.aclrtCreateEvent()
    acl.aclrtResetDevice(0)
    assert download(address, 2) == [0, 0]
    ran = []
    acl.aclrtLaunchHostFunc(stream, ran.append, "before the reset")
    acl.aclrtResetDevice(0)
    assert ran == ["before the reset"]
    fails(107002, "not set", acl.aclrtResetDeviceForce, 0)
    fails(107002, "`context` has been destroyed", acl.aclrtSetCurrentContext, context)
    acl.aclrtSetDevice(0)
    fails(107000, "was freed", download, address, 2)
    fails(107003, "destroyed", acl.aclrtSynchronizeStream, stream)
    fails(107017, "destroyed", acl.aclrtRecordEvent, event, None)
    acl.aclrtResetDevice(0)


def test_a_forced_reset_waits_for_no_user_and_no_held_work(backend):
    for _ in range(3):
        acl.aclrtSetDevice(0)
    acl.aclrtStreamWaitEvent(None, acl.aclrtCreateEventWithFlag(acl.ACL_EVENT_SYNC))
    acl.aclrtResetDeviceForce(0)
    fails(107002, "not set", acl.aclrtResetDevice, 0)
    fails(107002, "destroyed or reset", acl.aclrtGetCurrentContext)


def test_a_forced_reset_frees_a_device_that_only_a_context_opened(backend):
    context, address = acl.aclrtCreateContext(0), acl.aclrtMalloc(4, 0)
    acl.aclrtDestroyContext(context)
    acl.aclrtResetDeviceForce(0)
    fails(107002, "not set", acl.aclrtResetDeviceForce, 0)
    acl.aclrtSetDevice(0)
    fails(107000, "was freed", download, address, 1)
    acl.aclrtResetDevice(0)


def test_contexts_have_their_own_streams_and_share_memory(device):
    default, stream, address = acl.aclrtGetCurrentContext(), acl.aclrtCreateStream(), acl.aclrtMalloc(4, 0)
    with held(None):
        other = acl.aclrtCreateContext(0)
        assert acl.aclrtGetCurrentContext() is other
        fails(107003, "belongs to", acl.aclrtSynchronizeStream, stream)
        fails(107003, "belongs to", append_digit, stream, address, 1)
        append_digit(None, address, 2)
        acl.aclrtSynchronizeStreamWithTimeout(None, 10_000)
    assert on_another_thread(lambda: (acl.aclrtSetCurrentContext(other), acl.aclrtGetDevice())[1]) == 0
    acl.aclrtDestroyContext(other)
    fails(107002, "destroyed", acl.aclrtDestroyContext, other)
    fails(107002, "destroyed", acl.aclrtGetCurrentContext)
    fails(100000, "default", acl.aclrtDestroyContext, default)
    fails(107002, "not None", acl.aclrtSetCurrentContext, None)
    acl.aclrtSetCurrentContext(default)
    assert download(address, 1, np.int32) == [2]


def test_a_kernel_reaches_only_its_own_devices_memory(two_devices):
    first = acl.aclrtMalloc(4, 0)
    append_digit(None, first, 1)
    acl.aclrtSynchronizeDevice()
    acl.aclrtSetDevice(1)
    second = acl.aclrtMalloc(4, 0)
    append_digit(acl.aclrtCreateStream(), second, 2)
    with pytest.raises(ValueError, match="memory of device 0, and this thread's device is 1"):
        append_digit(None, first, 3)
    acl.aclrtSynchronizeDevice()
    assert [download(each, 1, np.int32) for each in (first, second)] == [[1], [2]]


def test_a_copy_between_devices_needs_peer_access(two_devices):
    first = upload(np.array([1, 2], np.float32))
    acl.aclrtSetDevice(1)
    second = acl.aclrtMalloc(8, 0)
    copy = (acl.aclrtMemcpy, second, 4, first, 4, acl.ACL_MEMCPY_DEVICE_TO_DEVICE)
    fails(107000, "aclrtDeviceEnablePeerAccess(0, 0)", *copy)
    assert acl.aclrtDeviceCanAccessPeer(1, 0) == 1
    fails(107000, "another device", acl.aclrtDeviceEnablePeerAccess, 1, 0)
    fails(207000, "`flags` is 1", acl.aclrtDeviceEnablePeerAccess, 0, 1)
    acl.aclrtDeviceEnablePeerAccess(0, 0)
    copy[0](*copy[1:])
    acl.aclrtMemcpyAsync(second + 4, 4, first + 4, 4, acl.ACL_MEMCPY_INTER_DEVICE_TO_DEVICE, None)
    assert download(second, 2) == [1, 2]
    acl.aclrtDeviceDisablePeerAccess(0)
    fails(107000, "aclrtDeviceEnablePeerAccess", *copy)


def test_a_stream_waits_for_an_event_of_another_device(two_devices):
    event, order = acl.aclrtCreateEvent(), []
    with held(None):
        acl.aclrtLaunchHostFunc(None, order.append, 0)
        acl.aclrtRecordEvent(event, None)
        acl.aclrtSetDevice(1)
        fails(107003, "`event` is on device 0", acl.aclrtRecordEvent, event, None)
        acl.aclrtStreamWaitEvent(None, event)
        acl.aclrtLaunchHostFunc(None, order.append, 1)
    acl.aclrtSynchronizeDevice()
    assert order == [0, 1]


def test_arrays_follow_their_gpu(cupy):
    if acl.aclrtGetDeviceCount() < 2:
        pytest.skip("there is only one GPU")
    first = current_backend().driver
    with cupy.cuda.Device(1):
        second, array = current_backend().driver, cupy.asarray(np.array([4], np.int32))
    assert drivers.home_of(array) is second is not first
    append_digit(None, array, 2)
    moved = move(array, first)
    assert (moved.device.id, moved.get().tolist(), move(moved, second).device.id) == (0, [42], 1)


def test_using_a_stream_restores_the_callers_own(cupy):
    driver, own = current_backend().driver, cupy.cuda.Stream()
    stream, null, buffer = driver.create_stream(), cupy.cuda.get_current_stream(), driver.allocate(3)
    own.use()
    try:
        with driver.using(stream):
            assert cupy.cuda.get_current_stream() is stream
        assert cupy.cuda.get_current_stream() is own
    finally:
        null.use()
    driver.queue_fill(buffer.address, 7, 2, stream)
    assert driver.read(buffer.address, 3, stream) == b"\7\7\0"


def test_what_the_device_says_of_itself():
    with ascgpu.configure(chip="dav-2201"):
        assert (acl.aclrtGetSocName(), acl.aclrtGetRunMode()) == ("Ascend910B1", acl.ACL_HOST)
