"""Forks and Ctrl-C."""

import itertools
import os
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

import ascgpu
from ascgpu import acl
from ascgpu.acl.streams import submit
from tests.support.acl_calls import PATIENCE, download, fails, held, on_another_thread


@pytest.fixture
def context(interpreted_device):
    return acl.aclrtGetCurrentContext()


def passes_in_a_child(check):
    if child := os.fork():
        return os.waitpid(child, 0)[1] == 0
    try:
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.alarm(PATIENCE)
        check()
        os._exit(0)
    finally:
        os._exit(1)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="the system cannot fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_child_reports_the_work_that_stayed_with_its_parent(context):
    busy, event, address = acl.aclrtCreateStream(), acl.aclrtCreateEvent(), acl.aclrtMalloc(1, 0)
    running = threading.Barrier(2, timeout=PATIENCE)

    def keep_busy():
        acl.aclrtSetCurrentContext(context)
        submit(busy, lambda handle: (running.wait(), running.wait()))

    def check():
        fails(507004, "before forking", download, address, 1, "u1")
        fails(507004, "before forking", acl.aclrtSynchronizeEvent, event)
        fails(507004, "before forking", acl.aclrtSynchronizeStream, busy)
        with held(None):
            acl.aclrtMemsetAsync(address, 1, 2, 1, None)
        acl.aclrtSynchronizeDevice()
        assert download(address, 1, "u1") == [2]

    with ThreadPoolExecutor(1) as pool, held(None):
        acl.aclrtMemsetAsync(address, 1, 1, 1, None)
        acl.aclrtRecordEvent(event, None)
        pool.submit(keep_busy)
        running.wait()
        passed = passes_in_a_child(check)
        running.wait()
    assert (passed, download(address, 1, "u1")) == (True, [1])


def is_interrupted(step, function):
    """Raise KeyboardInterrupt at one of the places where a signal can: a call's start, or a C call's end."""
    steps = itertools.count()

    def profile(frame, event, argument):
        in_runtime = "ascgpu.runtime" in frame.f_globals.get("__name__", "")
        is_exit = getattr(argument, "__name__", "") == "__exit__"
        if in_runtime and event in ("call", "c_return") and not is_exit and next(steps) == step:
            raise KeyboardInterrupt

    sys.setprofile(profile)
    try:
        function()
    except KeyboardInterrupt:
        return True
    finally:
        sys.setprofile(None)
    return False


def test_ctrl_c_anywhere_leaves_no_lock_held_and_no_stream_stranded(context):
    def work():
        acl.aclrtStreamWaitEvent(waiter, event)
        acl.aclrtLaunchHostFunc(waiter, id, None)
        acl.aclrtRecordEvent(event, served)
        acl.aclrtLaunchCallback(id, None, acl.ACL_CALLBACK_BLOCK, served)
        acl.aclrtProcessReport(-1)
        acl.aclrtSynchronizeStream(served)

    def finish():
        acl.aclrtSetCurrentContext(context)
        acl.aclrtUnSubscribeReport(thread, served)
        acl.aclrtRecordEvent(event, None)
        for stream in (waiter, served):
            with suppress(ascgpu.AclError):  # an interrupted record fails its waiter
                acl.aclrtSynchronizeStreamWithTimeout(stream, 1000 * PATIENCE)
            assert acl.aclrtStreamQuery(stream) == acl.ACL_STREAM_STATUS_COMPLETE

    thread = threading.get_ident()
    for step in itertools.count():
        waiter, served = acl.aclrtCreateStream(), acl.aclrtCreateStream()
        event = acl.aclrtCreateEventWithFlag(acl.ACL_EVENT_SYNC)
        acl.aclrtSubscribeReport(thread, served)
        interrupted = is_interrupted(step, work)
        on_another_thread(finish)
        if not interrupted:
            break
    assert step > 50
