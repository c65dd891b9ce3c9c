import os
import signal
import threading
import time

import numpy as np
import pytest

import ascgpu
from ascgpu import acl
from ascgpu.acl.streams import submit
from tests.support.acl_calls import PATIENCE, append_digit, download, fails, held, on_another_thread, pinned


def fail(message):
    raise ValueError(message)


def test_work_runs_at_once_unless_the_stream_is_held(device):
    stream, threads = acl.aclrtCreateStream(), []
    submit(stream, lambda handle: threads.append(threading.current_thread()))
    with pytest.raises(ValueError, match="at once"):
        submit(stream, lambda handle: fail("at once"))
    with held(stream):
        submit(stream, lambda handle: threads.append(threading.current_thread()))
        assert threads == [threading.current_thread()]
    acl.aclrtSynchronizeStream(stream)
    assert threads[1] is not threads[0]


def test_kernels_and_host_functions_keep_their_order(device):
    stream, address = acl.aclrtCreateStream(), acl.aclrtMalloc(4, 0)
    with pinned(1, np.int32) as (host, array):
        seen = []
        append_digit(stream, address, 1)
        with held(stream):
            append_digit(stream, address, 2)
            acl.aclrtMemcpyAsync(host, 4, address, 4, acl.ACL_MEMCPY_DEVICE_TO_HOST, stream)
            acl.aclrtLaunchHostFunc(stream, lambda result: seen.extend(result.tolist()), array)
            append_digit(stream, address, 3)
            assert download(address, 1, np.int32) == [1]
        acl.aclrtDestroyStream(stream)
    assert (seen, download(address, 1, np.int32)) == ([12], [123])


def test_a_kernel_on_arrays_waits_for_a_held_stream(device):
    array, release = np.zeros(1, np.int32), threading.Event()
    acl.aclrtLaunchHostFunc(None, lambda _: (release.wait(PATIENCE), array.fill(4)), None)
    threading.Timer(0.02, release.set).start()
    append_digit(None, array, 2)
    assert array.tolist() == [42]


def test_a_synchronous_copy_follows_the_default_stream_as_far_as_it_can_get(device):
    address, release = acl.aclrtMalloc(1, 0), threading.Event()
    acl.aclrtLaunchHostFunc(None, release.wait, PATIENCE)
    acl.aclrtMemsetAsync(address, 1, 1, 1, None)
    acl.aclrtStreamWaitEvent(None, acl.aclrtCreateEventWithFlag(acl.ACL_EVENT_SYNC))
    acl.aclrtMemsetAsync(address, 1, 2, 1, None)
    threading.Timer(0.02, release.set).start()
    assert download(address, 1, np.uint8) == [1]


def test_the_default_stream_keeps_its_order_when_cupys_changes(cupy, cuda_device):
    address = acl.aclrtMalloc(1, 0)
    with pinned(1) as (host, array):
        with cupy.cuda.Stream(non_blocking=True):
            acl.aclrtMemsetAsync(address, 1, 7, 1, None)
        acl.aclrtMemcpyAsync(host, 1, address, 1, acl.ACL_MEMCPY_DEVICE_TO_HOST, None)
        acl.aclrtSynchronizeStream(None)
        assert array.tolist() == [7]


def test_queries_and_timeouts(device):
    stream = acl.aclrtCreateStreamWithConfig(3, acl.ACL_STREAM_FAST_LAUNCH | acl.ACL_STREAM_FAST_SYNC)
    with held(stream):
        assert acl.aclrtStreamQuery(stream) == acl.ACL_STREAM_STATUS_NOT_READY
        assert acl.aclrtStreamQuery(None) == acl.ACL_STREAM_STATUS_COMPLETE
        acl.aclrtSynchronizeStream(None)
        fails(507046, "expired", acl.aclrtSynchronizeStreamWithTimeout, stream, 5)
        fails(507046, "expired", acl.aclrtSynchronizeDeviceWithTimeout, 5)
    acl.aclrtSynchronizeDeviceWithTimeout(1000 * PATIENCE)
    assert acl.aclrtStreamQuery(stream) == acl.ACL_STREAM_STATUS_COMPLETE
    for timeout in (0, -2, 1 << 31):
        fails(107000, f"`timeout` is {timeout}", acl.aclrtSynchronizeStreamWithTimeout, stream, timeout)


def test_another_threads_running_work_keeps_the_stream_busy(device):
    stream, context = acl.aclrtCreateStream(), acl.aclrtGetCurrentContext()

    def look():
        acl.aclrtSetCurrentContext(context)
        assert acl.aclrtStreamQuery(stream) == acl.ACL_STREAM_STATUS_NOT_READY
        fails(507046, "expired", acl.aclrtSynchronizeStreamWithTimeout, stream, 1)

    submit(stream, lambda handle: on_another_thread(look))


def test_ctrl_c_ends_a_synchronisation(device, request):
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, inherited))
    with held(None):
        threading.Timer(0.05, os.kill, (os.getpid(), signal.SIGINT)).start()
        with pytest.raises(KeyboardInterrupt):
            acl.aclrtSynchronizeStream(None)
    acl.aclrtSynchronizeStream(None)


def test_a_deferred_fault_surfaces_once_and_later_work_runs(device):
    stream, address = acl.aclrtCreateStream(), acl.aclrtMalloc(4, 0)
    with held(stream):
        append_digit(stream, address, 1, index=1)
        acl.aclrtLaunchHostFunc(stream, fail, "a later failure")
        append_digit(stream, address, 2)
    with pytest.raises(ascgpu.KernelError, match="gm-out-of-bounds"):
        acl.aclrtSynchronizeDevice()
    assert acl.aclrtGetLastError(0) == acl.ACL_ERROR_RT_AICORE_EXCEPTION
    acl.aclrtSynchronizeStream(stream)
    assert download(address, 1, np.int32) == [2]


@pytest.mark.parametrize("end", ["stream", "context", "copy"])
def test_a_failure_is_not_lost_without_a_synchronisation(device, end):
    context = acl.aclrtCreateContext(0)
    stream, address = None if end == "copy" else acl.aclrtCreateStream(), acl.aclrtMalloc(4, 0)
    acl.aclrtLaunchHostFunc(stream, fail, "deferred")
    ends = {
        "stream": lambda: acl.aclrtDestroyStream(stream),
        "context": lambda: acl.aclrtDestroyContext(context),
        "copy": lambda: download(address, 1),
    }
    with pytest.raises(ValueError, match="deferred"):
        ends[end]()


def test_stop_mode_halts_the_whole_context(device):
    stream, other, event, ran = acl.aclrtCreateStream(), acl.aclrtCreateStream(), acl.aclrtCreateEvent(), []
    acl.aclrtSetStreamFailureMode(stream, acl.ACL_STOP_ON_FAILURE)
    fails(107000, "only once", acl.aclrtSetStreamFailureMode, stream, acl.ACL_CONTINUE_ON_FAILURE)
    fails(100000, "`mode` is 2", acl.aclrtSetStreamFailureMode, other, 2)
    with held(stream):
        acl.aclrtLaunchHostFunc(stream, fail, "the cause")
        acl.aclrtLaunchHostFunc(stream, ran.append, "behind")
        acl.aclrtRecordEvent(event, stream)
        acl.aclrtStreamWaitEvent(other, event)
        acl.aclrtLaunchHostFunc(other, ran.append, "beside")
    with pytest.raises(ValueError, match="the cause"):
        acl.aclrtSynchronizeStream(stream)
    fails(507015, "the cause", acl.aclrtSynchronizeStream, other)
    fails(507015, "the cause", submit, None, ran.append)
    acl.aclrtCreateContext(0)
    submit(None, lambda handle: ran.append("elsewhere"))
    assert ran == ["elsewhere"]


def test_a_forced_destroy_drops_held_work_and_fails_its_waiters(device):
    stream, event, ran = acl.aclrtCreateStream(), acl.aclrtCreateEvent(), []
    acl.aclrtStreamWaitEvent(stream, acl.aclrtCreateEventWithFlag(acl.ACL_EVENT_SYNC))
    acl.aclrtLaunchHostFunc(stream, ran.append, 1)
    acl.aclrtRecordEvent(event, stream)
    acl.aclrtDestroyStreamForce(stream)
    fails(107003, "by force", acl.aclrtSynchronizeEventWithTimeout, event, 1000 * PATIENCE)
    acl.aclrtStreamWaitEvent(None, event)
    fails(107003, "by force", acl.aclrtSynchronizeStream, None)
    assert ran == []
    fails(107003, "destroyed", acl.aclrtDestroyStream, stream)
    fails(107003, "destroyed", append_digit, stream, np.zeros(1, np.int32), 1)


def test_work_that_a_stop_drops_is_not_reported_as_done(device):
    failing, other, event = acl.aclrtCreateStream(), acl.aclrtCreateStream(), acl.aclrtCreateEvent()
    address, context = acl.aclrtMalloc(4, 0), acl.aclrtGetCurrentContext()
    acl.aclrtSetStreamFailureMode(failing, acl.ACL_STOP_ON_FAILURE)
    with held(other), held(None):
        for stream in (other, None):
            acl.aclrtMemsetAsync(address, 4, 1, 4, stream)
        acl.aclrtRecordEvent(event, other)
        with pytest.raises(ValueError, match="the cause"):
            submit(failing, lambda handle: fail("the cause"))
    fails(507015, "the cause", download, address, 1)
    fails(507015, "the cause", acl.aclrtStreamQuery, None)
    fails(507015, "the cause", acl.aclrtDestroyStream, other)
    fails(507015, "the cause", acl.aclrtSynchronizeEvent, event)
    fails(507015, "the cause", acl.aclrtQueryEventStatus, event)
    fails(507015, "the cause", acl.aclrtEventElapsedTime, event, event)
    assert acl.aclrtCreateContext(0) is not context
    acl.aclrtStreamWaitEvent(None, event)
    fails(507015, "the cause", acl.aclrtSynchronizeStream, None)


def test_a_synchronous_copy_waits_for_deferred_work_that_has_started(device):
    stream, address, started, done = acl.aclrtCreateStream(), acl.aclrtMalloc(4, 0), threading.Event(), []
    with held(stream):
        submit(stream, lambda handle: (started.set(), time.sleep(0.03), done.append(True)))
        acl.aclrtMemsetAsync(address, 4, 1, 1, stream)
    started.wait(PATIENCE)
    assert (download(address, 1, np.uint8), done) == ([1], [True])


def test_bad_stream_calls(device):
    fails(100000, "default stream", acl.aclrtDestroyStream, None)
    fails(107003, "not int", acl.aclrtSynchronizeStream, 0)
    fails(
        207000, "ACL_STREAM_PERSISTENT is not", acl.aclrtCreateStreamWithConfig, 0, acl.ACL_STREAM_PERSISTENT
    )
    fails(100000, "`flag` is 0x40", acl.aclrtCreateStreamWithConfig, 0, 0x40)
    fails(100000, "`fn` must be a function", acl.aclrtLaunchHostFunc, None, None, None)


def test_the_limit_counts_default_streams(device):
    streams = [acl.aclrtCreateStream() for _ in range(1983)]
    fails(207008, "1984", acl.aclrtCreateStream)
    fails(207008, "1984", acl.aclrtCreateContext, 0)
    acl.aclrtDestroyStream(streams[0])
    assert acl.aclrtCreateContext(0) is acl.aclrtGetCurrentContext()
