import time

import pytest

from ascgpu import acl
from tests.support.acl_calls import download, fails, held, pinned

SYNC, TIMED = acl.ACL_EVENT_SYNC, acl.ACL_EVENT_TIME_LINE
COMPLETE, NOT_READY = acl.ACL_EVENT_RECORDED_STATUS_COMPLETE, acl.ACL_EVENT_RECORDED_STATUS_NOT_READY
KINDS = {
    "plain": acl.aclrtCreateEvent,
    "with-flag": lambda: acl.aclrtCreateEventWithFlag(SYNC | TIMED),
    "ex": lambda: acl.aclrtCreateEventExWithFlag(SYNC | TIMED),
}


@pytest.fixture(params=KINDS)
def create(request, device):
    return KINDS[request.param]


@pytest.mark.parametrize("hold", [False, True], ids=["queued", "deferred"])
def test_an_event_orders_two_streams(create, hold):
    first, second, event = acl.aclrtCreateStream(), acl.aclrtCreateStream(), create()
    address = acl.aclrtMalloc(1, 0)
    with pinned(1) as (host, array):
        with held(first if hold else None):
            acl.aclrtMemsetAsync(address, 1, 9, 1, first)
            acl.aclrtRecordEvent(event, first)
            acl.aclrtStreamWaitEvent(second, event)
            acl.aclrtMemcpyAsync(host, 1, address, 1, acl.ACL_MEMCPY_DEVICE_TO_HOST, second)
            acl.aclrtDestroyEvent(event)
        acl.aclrtSynchronizeStream(second)
        assert array.tolist() == [9]
    fails(107017, "destroyed", acl.aclrtDestroyEvent, event)


def test_an_event_concerns_only_the_work_before_it(create):
    before, after = create(), create()
    acl.aclrtRecordEvent(before, None)
    with held(None):
        acl.aclrtRecordEvent(after, None)
        acl.aclrtSynchronizeEvent(before)
        assert [acl.aclrtQueryEventStatus(each) for each in (before, after)] == [COMPLETE, NOT_READY]
        fails(507047, "expired", acl.aclrtSynchronizeEventWithTimeout, after, 2)
        fails(507006, "`endEvent` has not been reached", acl.aclrtEventElapsedTime, before, after)
    acl.aclrtSynchronizeEvent(after)
    assert acl.aclrtQueryEventStatus(after) == COMPLETE


def test_timing(create):
    stream, start, end = acl.aclrtCreateStream(), create(), create()
    began = time.perf_counter()
    acl.aclrtRecordEvent(start, stream)
    acl.aclrtLaunchHostFunc(stream, time.sleep, 0.02)
    acl.aclrtRecordEvent(end, stream)
    acl.aclrtSynchronizeStream(stream)
    assert 19 < acl.aclrtEventElapsedTime(start, end) < 1000 * (time.perf_counter() - began) + 1
    fails(107007, "`endEvent` came before", acl.aclrtEventElapsedTime, end, start)
    fails(107006, "`endEvent` has no time: it has not been", acl.aclrtEventElapsedTime, start, create())


def test_before_the_first_record(device):
    plain, with_flag, ex = (create() for create in KINDS.values())
    assert [acl.aclrtQueryEventStatus(each) for each in (plain, with_flag, ex)] == [
        NOT_READY,
        NOT_READY,
        COMPLETE,
    ]
    acl.aclrtSynchronizeEvent(with_flag)
    for event in (plain, ex):
        acl.aclrtStreamWaitEvent(None, event)
    assert acl.aclrtStreamQuery(None) == acl.ACL_STREAM_STATUS_COMPLETE


def test_a_wait_keeps_the_record_that_it_saw(device):
    stream, event = acl.aclrtCreateStream(), KINDS["ex"]()
    with held(None):
        acl.aclrtRecordEvent(event, None)
        acl.aclrtStreamWaitEvent(stream, event)
        acl.aclrtRecordEvent(event, acl.aclrtCreateStream())
        acl.aclrtSynchronizeEvent(event)
        assert acl.aclrtStreamQuery(stream) == acl.ACL_STREAM_STATUS_NOT_READY
    acl.aclrtSynchronizeStream(stream)


def test_after_each_reset_a_wait_needs_another_record(device):
    stream, event, passed = acl.aclrtCreateStream(), KINDS["with-flag"](), []
    for turn in range(2):
        acl.aclrtStreamWaitEvent(stream, event)
        acl.aclrtResetEvent(event, stream)
        acl.aclrtLaunchHostFunc(stream, passed.append, turn)
    acl.aclrtRecordEvent(event, None)
    fails(507046, "expired", acl.aclrtSynchronizeStreamWithTimeout, stream, 20)
    assert passed in ([], [0])
    assert acl.aclrtQueryEventWaitStatus(event) == acl.ACL_EVENT_WAIT_STATUS_NOT_READY
    acl.aclrtRecordEvent(event, None)
    acl.aclrtSynchronizeStream(stream)
    assert passed == [0, 1]
    assert acl.aclrtQueryEventWaitStatus(event) == acl.ACL_EVENT_WAIT_STATUS_COMPLETE
    assert acl.aclrtQueryEvent(event) == acl.ACL_EVENT_STATUS_NOT_READY


def test_a_reset_takes_effect_in_stream_order(device):
    stream, event = acl.aclrtCreateStream(), KINDS["with-flag"]()
    with held(stream):
        with held(None):
            acl.aclrtRecordEvent(event, None)
            acl.aclrtStreamWaitEvent(stream, event)
            acl.aclrtResetEvent(event, stream)
            fails(507047, "expired", acl.aclrtSynchronizeEventWithTimeout, event, 2)
        acl.aclrtSynchronizeEvent(event)
        assert acl.aclrtQueryEventStatus(event) == COMPLETE
    acl.aclrtSynchronizeStream(stream)
    assert acl.aclrtQueryEventStatus(event) == NOT_READY


def test_what_holds_a_stream_is_followed_through_others(device):
    stream, first, second = acl.aclrtCreateStream(), KINDS["with-flag"](), KINDS["plain"]()
    address = acl.aclrtMalloc(4, 0)
    acl.aclrtStreamWaitEvent(stream, first)
    acl.aclrtRecordEvent(second, stream)
    acl.aclrtStreamWaitEvent(None, second)
    assert download(address, 1) == [0]
    acl.aclrtRecordEvent(first, None)
    assert download(address, 1) == [0]
    fails(507004, "record comes after that wait", acl.aclrtSynchronizeDevice)


def test_destroying_an_event_that_never_came_fails_its_waiter(device):
    event = KINDS["with-flag"]()
    acl.aclrtStreamWaitEvent(None, event)
    acl.aclrtDestroyEvent(event)
    fails(107017, "destroyed before it was recorded", acl.aclrtSynchronizeStream, None)


def test_an_event_raises_only_the_failures_before_it(device):
    before, after = acl.aclrtCreateEvent(), acl.aclrtCreateEvent()
    acl.aclrtRecordEvent(before, None)
    acl.aclrtLaunchHostFunc(None, int, "no number")
    acl.aclrtRecordEvent(after, None)
    while acl.aclrtQueryEventStatus(after) != COMPLETE:
        time.sleep(0.001)
    acl.aclrtSynchronizeEvent(before)
    with pytest.raises(ValueError, match="no number"):
        acl.aclrtSynchronizeEvent(after)


def test_what_each_kind_refuses(device):
    plain, _, ex = (create() for create in KINDS.values())
    timed, untimed = acl.aclrtCreateEventWithFlag(TIMED), acl.aclrtCreateEventExWithFlag(SYNC)
    for event in (plain, ex):
        fails(207000, "must come from aclrtCreateEventWithFlag", acl.aclrtResetEvent, event, None)
    for query in (acl.aclrtQueryEvent, acl.aclrtQueryEventWaitStatus):
        fails(207000, "comes from aclrtCreateEventExWithFlag", query, ex)
    fails(207000, "without ACL_EVENT_SYNC", acl.aclrtResetEvent, timed, None)
    fails(207000, "without ACL_EVENT_SYNC", acl.aclrtStreamWaitEvent, None, timed)
    fails(107006, "without ACL_EVENT_TIME_LINE", acl.aclrtEventElapsedTime, untimed, timed)
    fails(207000, "ACL_EVENT_IPC is not implemented", acl.aclrtCreateEventWithFlag, acl.ACL_EVENT_IPC | SYNC)
    fails(100000, "`flag` is 0x4", acl.aclrtCreateEventExWithFlag, 4)
    fails(107017, "not None", acl.aclrtRecordEvent, None, None)


def test_the_limit_on_events(interpreted):
    acl.aclrtSetDevice(0)
    events = [acl.aclrtCreateEvent() for _ in range(65536)]
    fails(207007, "65536", acl.aclrtCreateEventWithFlag, SYNC)
    acl.aclrtDestroyEvent(acl.aclrtCreateEventExWithFlag(SYNC))
    fails(207007, "65536", acl.aclrtCreateEvent)
    acl.aclrtDestroyEvent(events[0])
    acl.aclrtCreateEvent()
    acl.aclrtResetDevice(0)
