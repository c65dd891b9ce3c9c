"""The two ways to call the user's functions in stream order: on the stream's thread, or on a subscriber."""

from __future__ import annotations

import math
import sys
import threading
import time
from collections import deque
from collections.abc import Callable

from ..drivers import Driver
from ..drivers.thread import THREAD, after_fork
from ..errors import AclError
from ..status import Status
from .marks import Mark
from .streams import Gate, Stream, endless_wait
from .timelines import Clock, observe
from .waiting import LOCK, notify, seconds_until, wait_until

MAX_SUBSCRIBERS = 1024
_POLL_SECONDS = 0.001
"""Nothing notifies the host when a GPU reaches a mark."""
_AWAY_SECONDS = 1.0
"""A subscriber that stays out of `aclrtProcessReport` for longer is not just between two calls."""
_ONE_STYLE = "aclrtLaunchHostFunc and aclrtSubscribeReport cannot share a stream"
_TO_DROP = "aclrtUnSubscribeReport drops it"


class _Report(Gate):
    """A callback that waits for its thread. It opens when it has run."""

    def __init__(self, function: Callable[[], object], mark: Mark, thread: int) -> None:
        self.function, self.mark, self.thread = function, mark, thread
        self._launched = time.monotonic()

    @property
    def needs_a_call(self) -> bool:
        last_seen = max(self._launched, _left_at.get(self.thread, -math.inf))
        return self.thread == threading.get_ident() or time.monotonic() > last_seen + _AWAY_SECONDS

    @property
    def deadlock(self) -> str | None:
        if self.thread == threading.get_ident():
            return "it needs a callback that only this thread can run; call aclrtProcessReport first"
        if self.needs_a_call and self.thread not in sys._current_frames():
            return f"it needs a callback whose thread, {self.thread}, has ended; {_TO_DROP}"
        return None


# These three are guarded by LOCK.
_subscribers: dict[int, dict[Stream, deque[_Report]]] = {}
_thread_of: dict[Stream, int] = {}
_last_report: dict[Stream, _Report] = {}
_left_at: dict[int, float] = {}
"""When each thread left `aclrtProcessReport`; infinity while it is inside."""


def _call(function: Callable[[], object], moment: Clock) -> None:
    observe(moment, waited=False)  # by now it takes in the records that came after the launch
    THREAD.in_callback = True
    try:
        function()
    finally:
        THREAD.in_callback = False


def launch_host_function(stream: Stream, driver: Driver, function: Callable[[], object]) -> None:
    def work(handle: object) -> None:
        driver.wait(handle)
        _call(function, moment)

    if stream in _thread_of:
        raise AclError(Status.ACL_ERROR_RT_STREAM_SUBSCRIBE, f"`stream` has a subscriber, and {_ONE_STYLE}")
    moment = stream.timeline.call_back(blocks=True)
    stream.defer(driver, work, is_host_function=True)
    stream.has_host_functions = True


def subscribe(thread: int, stream: Stream) -> None:
    with LOCK:
        if stream in _thread_of:
            problem = f"`stream` is served by thread {_thread_of[stream]} already, and can have only one"
            raise AclError(Status.ACL_ERROR_RT_STREAM_SUBSCRIBE, problem)
        if stream.has_host_functions:
            problem = f"`stream` has had a host function, and {_ONE_STYLE}"
            raise AclError(Status.ACL_ERROR_RT_STREAM_SUBSCRIBE, problem)
        other = next(iter(_subscribers.get(thread, ())), None)
        if other and other.context.device_id != stream.context.device_id:
            problem = f"`threadId` {thread} serves device {other.context.device_id}, and can serve only one"
            raise AclError(Status.ACL_ERROR_RT_THREAD_SUBSCRIBE, problem)
        if not other and len(_subscribers) >= MAX_SUBSCRIBERS:
            problem = f"`threadId` {thread} would be one more than the {MAX_SUBSCRIBERS} that can subscribe"
            raise AclError(Status.ACL_ERROR_RT_THREAD_SUBSCRIBE, problem)
        _subscribers.setdefault(thread, {})[stream] = deque()
        _thread_of[stream] = thread
        notify()


def _subscriber(stream: Stream) -> int:
    thread = _thread_of.get(stream)
    if thread is None:
        raise AclError(
            Status.ACL_ERROR_RT_STREAM_NO_CB_REG,
            "`stream` has no subscriber; call aclrtSubscribeReport first",
        )
    return thread


def unsubscribe(thread: int, stream: Stream) -> None:
    with LOCK:
        if _subscriber(stream) != thread:
            problem = f"`threadId` is {thread}, and the stream's subscriber is {_thread_of[stream]}"
            raise AclError(Status.ACL_ERROR_RT_THREAD_SUBSCRIBE, problem)
        forget_stream(stream)


def forget_stream(stream: Stream) -> None:
    """End a stream's subscription, if it has one, and drop the callbacks that have not started."""
    with LOCK:
        if (thread := _thread_of.get(stream)) is not None:
            for report in _subscribers[thread][stream]:
                report.open()
            _last_report.pop(stream, None)
            del _thread_of[stream], _subscribers[thread][stream]
            if not _subscribers[thread]:
                del _subscribers[thread]
            notify()


def wait_for_callbacks(stream: Stream) -> None:
    """Wait for the stream's callbacks, even those that do not block it."""
    if (report := _last_report.get(stream)) is None:
        return
    wait_until(lambda: report.is_open or stream.halted or report.needs_a_call)
    if report.is_open or stream.destroyed:
        return
    if stream.context.stopped_by:
        stream.failure = stream.failure or stream.context.refusal()
    else:
        away = f"it needs a callback whose thread, {report.thread}, is not in aclrtProcessReport; {_TO_DROP}"
        raise endless_wait(report.deadlock or away)


def launch_callback(stream: Stream, driver: Driver, function: Callable[[], object], *, blocks: bool) -> None:
    _subscriber(stream)
    mark = Mark().place(stream, driver)
    stream.timeline.call_back(blocks=blocks)
    with LOCK:
        thread = _subscriber(stream)  # it may have left meanwhile
        report = _Report(function, mark, thread)
        _subscribers[thread][stream].append(report)
        _last_report[stream] = report
        notify()
    if blocks:
        stream.defer(driver, lambda handle: None, report)


def process_report(deadline: float | None) -> None:
    """Run the calling thread's next callback."""
    thread = threading.get_ident()
    taken: _Report | None = None

    def take() -> bool:
        nonlocal taken
        for queue in sorted(_queues(thread), key=lambda queue: queue[0].mark.serial):
            if queue[0].mark.reached:
                taken = queue[0]  # Ctrl-C could lose what `popleft` returns
                del queue[0]
                return True
        return False

    def any_is_queued() -> bool:
        return any(queue[0].mark.is_open for queue in _queues(thread))

    try:
        _left_at[thread] = math.inf
        if deadline is not None:  # programs often start the thread first, and subscribe it just after
            wait_until(lambda: thread in _subscribers, deadline)
        while wait_until(lambda: take() or any_is_queued(), deadline):
            if taken:
                return _call(taken.function, taken.mark.record.moment)
            if seconds_until(deadline) == 0:
                break
            time.sleep(_POLL_SECONDS)
        raise AclError(Status.ACL_ERROR_RT_REPORT_TIMEOUT, "`timeout` expired with no callback to run")
    finally:
        if taken:
            taken.is_open = True  # before any call, at which Ctrl-C could strand the stream
        _left_at[thread] = time.monotonic()
        notify()


def _queues(thread: int) -> list[deque[_Report]]:
    if thread not in _subscribers:
        problem = f"thread {thread} serves no stream; see aclrtSubscribeReport"
        raise AclError(Status.ACL_ERROR_RT_THREAD_SUBSCRIBE, problem)
    return [queue for stream, queue in _subscribers[thread].items() if queue and not stream.halted]


def _leave_callbacks_to_parent() -> None:
    for stream in list(_thread_of):
        forget_stream(stream)


after_fork(_leave_callbacks_to_parent)
