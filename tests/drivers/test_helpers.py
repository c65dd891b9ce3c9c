"""The threads that help with a launch."""

import threading
import weakref

import pytest

from ascgpu.drivers.helpers import Helpers


def test_cancelled_work_takes_no_room_while_the_threads_are_busy():
    helpers, jobs, started, release = Helpers(1), [], threading.Event(), threading.Event()
    helpers.offer(lambda: (started.set(), release.wait()), jobs)
    try:
        assert started.wait(60)
        cancelled = weakref.WeakSet()
        for _ in range(1000):
            helpers.offer(lambda: None, jobs)
            assert jobs[-1].cancel()
            cancelled.add(jobs.pop())
        assert not cancelled
        assert helpers._pool._work_queue.qsize() == 1
        helpers.offer(lambda: "done", jobs)
    finally:
        release.set()
    assert jobs[-1].result(60) == "done"


def test_every_offer_gets_a_thread_of_its_own():
    helpers, jobs, meeting = Helpers(3), [], threading.Barrier(3, timeout=60)
    for _ in range(3):
        helpers.offer(meeting.wait, jobs)
    assert {job.result(60) for job in jobs} == {0, 1, 2}


def test_an_error_reaches_the_launch():
    Helpers(1).offer(lambda: 1 // 0, jobs := [])
    with pytest.raises(ZeroDivisionError):
        jobs[0].result(60)
