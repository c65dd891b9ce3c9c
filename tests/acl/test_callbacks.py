import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from ascgpu import acl
from ascgpu.runtime import callbacks
from tests.support.acl_calls import PATIENCE, append_digit, download, fails, pinned

BLOCK, NO_BLOCK, LONG = acl.ACL_CALLBACK_BLOCK, acl.ACL_CALLBACK_NO_BLOCK, 1000 * PATIENCE


@pytest.fixture
def stream(device):
    """One that the test's own thread serves."""
    stream = acl.aclrtCreateStream()
    acl.aclrtSubscribeReport(threading.get_ident(), stream)
    return stream


def test_a_subscriber_serves_several_streams_after_their_work(device):
    streams, address, seen = [None, acl.aclrtCreateStream()], acl.aclrtMalloc(2, 0), {}
    with ThreadPoolExecutor(1) as pool, pinned(2) as (host, array):
        thread = pool.submit(threading.get_ident).result()
        served = pool.map(acl.aclrtProcessReport, [LONG] * 2)  # it starts before it is subscribed

        def look(index):
            seen[index] = array[index], threading.get_ident()

        for index, stream in enumerate(streams):
            acl.aclrtSubscribeReport(thread, stream)
            acl.aclrtMemsetAsync(address + index, 1, 5 + index, 1, stream)
            acl.aclrtMemcpyAsync(host + index, 1, address + index, 1, acl.ACL_MEMCPY_DEVICE_TO_HOST, stream)
            acl.aclrtLaunchCallback(look, index, BLOCK, stream)
        acl.aclrtSynchronizeDevice()
        assert (seen, list(served)) == ({0: (5, thread), 1: (6, thread)}, [None, None])


def test_only_a_blocking_callback_holds_the_stream(stream):
    address, event, ran = acl.aclrtMalloc(1, 0), acl.aclrtCreateEvent(), []
    acl.aclrtLaunchCallback(ran.append, "passed", NO_BLOCK, stream)
    acl.aclrtMemsetAsync(address, 1, 1, 1, stream)
    acl.aclrtSynchronizeStream(stream)
    acl.aclrtLaunchCallback(lambda _: ran.extend(download(address, 1, np.uint8)), None, BLOCK, stream)
    acl.aclrtMemsetAsync(address, 1, 2, 1, stream)
    acl.aclrtRecordEvent(event, stream)
    fails(507004, "call aclrtProcessReport first", acl.aclrtSynchronizeStream, stream)
    fails(507004, "call aclrtProcessReport first", acl.aclrtSynchronizeEvent, event)
    acl.aclrtStreamWaitEvent(None, event)
    fails(507004, "call aclrtProcessReport first", acl.aclrtSynchronizeStream, None)
    acl.aclrtProcessReport(-1)
    assert ran == ["passed"]
    acl.aclrtProcessReport(LONG)
    acl.aclrtSynchronizeStream(stream)
    assert (ran, download(address, 1, np.uint8)) == (["passed", 1], [2])
    fails(507012, "expired", acl.aclrtProcessReport, 2)


def test_a_callback_that_raises_lets_the_stream_go_on(stream):
    acl.aclrtLaunchCallback(int, "no number", BLOCK, stream)
    with pytest.raises(ValueError, match="no number"):
        acl.aclrtProcessReport(LONG)
    acl.aclrtSynchronizeStreamWithTimeout(stream, LONG)


@pytest.mark.parametrize("end", ["stream", "context"])
def test_destroying_waits_for_callbacks_that_do_not_block(device, end):
    context, stream, ran = acl.aclrtCreateContext(0), acl.aclrtCreateStream(), []
    with ThreadPoolExecutor(1) as pool:
        acl.aclrtSubscribeReport(pool.submit(threading.get_ident).result(), stream)
        for turn in range(3):
            acl.aclrtLaunchCallback(
                lambda turn: (time.sleep(0.005), ran.append(turn)), turn, NO_BLOCK, stream
            )
            pool.submit(acl.aclrtProcessReport, LONG)
        acl.aclrtDestroyStream(stream) if end == "stream" else acl.aclrtDestroyContext(context)
        assert ran == [0, 1, 2]


def test_nothing_waits_for_ever_for_a_subscriber_that_does_not_serve(stream, monkeypatch):
    monkeypatch.setattr(callbacks, "_AWAY_SECONDS", 0)
    acl.aclrtLaunchCallback(id, None, NO_BLOCK, stream)
    fails(507004, "call aclrtProcessReport first", acl.aclrtDestroyStream, stream)
    address, other = acl.aclrtMalloc(4, 0), acl.aclrtCreateStream()
    with ThreadPoolExecutor(1) as pool:
        thread = pool.submit(threading.get_ident).result()
        for each, kind in ((None, BLOCK), (other, NO_BLOCK)):
            acl.aclrtSubscribeReport(thread, each)
            acl.aclrtLaunchCallback(id, None, kind, each)
        assert download(address, 1) == [0]
        fails(507004, "is not in aclrtProcessReport", acl.aclrtDestroyStream, other)
    fails(507004, "has ended", acl.aclrtSynchronizeStream, None)


def test_unsubscribing_drops_callbacks(stream):
    ran, thread = [], threading.get_ident()
    acl.aclrtLaunchCallback(ran.append, 1, BLOCK, stream)
    fails(107012, "subscriber is", acl.aclrtUnSubscribeReport, thread + 1, stream)
    acl.aclrtUnSubscribeReport(thread, stream)
    acl.aclrtSynchronizeStream(stream)
    fails(107015, "no subscriber", acl.aclrtUnSubscribeReport, thread, stream)
    fails(107015, "no subscriber", acl.aclrtLaunchCallback, ran.append, 2, BLOCK, stream)
    fails(107012, "serves no stream", acl.aclrtProcessReport, -1)
    assert ran == []


def test_a_stream_has_one_thread_and_one_style(stream):
    fails(107011, "only one", acl.aclrtSubscribeReport, 1, stream)
    fails(107011, "cannot share a stream", acl.aclrtLaunchHostFunc, stream, id, None)
    acl.aclrtLaunchHostFunc(None, id, None)
    fails(107011, "cannot share a stream", acl.aclrtSubscribeReport, 1, None)
    fails(100000, "`blockType` is 2", acl.aclrtLaunchCallback, id, None, 2, stream)
    acl.aclrtDestroyStream(stream)
    fails(107012, "serves no stream", acl.aclrtProcessReport, 1)


def test_the_limits_on_subscribers(interpreted):
    acl.aclrtSetDevice(0)
    for thread in range(1024):
        acl.aclrtSubscribeReport(thread, acl.aclrtCreateStream())
    fails(107012, "1024", acl.aclrtSubscribeReport, 1024, None)
    acl.aclrtSetDevice(1)
    fails(107012, "serves device 0", acl.aclrtSubscribeReport, 0, None)
    for device in range(2):
        acl.aclrtResetDevice(device)


def test_no_callback_may_allocate_free_synchronise_or_launch(stream):
    address, refused = acl.aclrtMalloc(4, 0), []
    calls = [
        (acl.aclrtMalloc, 4, 0),
        (acl.aclrtMallocHost, 4),
        (acl.aclrtFree, address),
        (acl.aclrtSynchronizeStream, None),
        (acl.aclrtResetDevice, 0),
        (append_digit, None, address, 1),
    ]

    def try_all(style):
        for call in calls:
            fails(207000, "a callback may not", *call)
        refused.append(style)

    acl.aclrtLaunchCallback(try_all, "report", NO_BLOCK, stream)
    acl.aclrtProcessReport(LONG)
    acl.aclrtLaunchHostFunc(None, try_all, "host function")
    acl.aclrtSynchronizeStream(None)
    assert refused == ["report", "host function"]
