"""The two ways to call the user's functions in stream order: on the stream's thread, or on a subscriber."""

from __future__ import annotations

import threading
from collections import deque
from collections.abc import Callable

from ..drivers import Driver
from ..drivers.thread import THREAD
from ..errors import AclError
from ..status import Status
from .marks import Mark
from .streams import CHANGED, Gate, Stream, seconds_until, wait_until

MAX_SUBSCRIBERS = 1024
_POLL_SECONDS = 0.001
"""Nothing notifies the host when a GPU reaches a mark."""
_ONE_STYLE = "aclrtLaunchHostFunc and aclrtSubscribeReport cannot share a stream"


class _Report(Gate):
    """A callback that waits for its thread. It opens when it has run."""

    def __init__(self, function: Callable[[], object], mark: Mark, thread: int) -> None:
        self.function, self.mark, self.opener = function, mark, thread


# Both are guarded by CHANGED.
_subscribers: dict[int, dict[Stream, deque[_Report]]] = {}
_thread_of: dict[Stream, int] = {}


def _call(function: Callable[[], object]) -> None:
    THREAD.in_callback = True
    try:
        function()
    finally:
        THREAD.in_callback = False


def launch_host_function(stream: Stream, driver: Driver, function: Callable[[], object]) -> None:
    def work(handle: object) -> None:
        driver.wait(handle)
        _call(function)

    if stream in _thread_of:
        raise AclError(Status.ACL_ERROR_RT_STREAM_SUBSCRIBE, f"`stream` has a subscriber, and {_ONE_STYLE}")
    stream.defer(driver, work)
    stream.has_host_functions = True


def subscribe(thread: int, stream: Stream) -> None:
    with CHANGED:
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
        CHANGED.notify_all()


def _subscriber(stream: Stream) -> int:
    thread = _thread_of.get(stream)
    if thread is None:
        raise AclError(
            Status.ACL_ERROR_RT_STREAM_NO_CB_REG,
            "`stream` has no subscriber; call aclrtSubscribeReport first",
        )
    return thread


def unsubscribe(thread: int, stream: Stream) -> None:
    with CHANGED:
        if _subscriber(stream) != thread:
            problem = f"`threadId` is {thread}, and the stream's subscriber is {_thread_of[stream]}"
            raise AclError(Status.ACL_ERROR_RT_THREAD_SUBSCRIBE, problem)
        forget_stream(stream)


def forget_stream(stream: Stream) -> None:
    """End a stream's subscription, if it has one, and drop the callbacks that have not started."""
    with CHANGED:
        if (thread := _thread_of.pop(stream, None)) is not None:
            for report in _subscribers[thread].pop(stream):
                report.open()
            if not _subscribers[thread]:
                del _subscribers[thread]
            CHANGED.notify_all()


def launch_callback(stream: Stream, driver: Driver, function: Callable[[], object], *, blocks: bool) -> None:
    _subscriber(stream)
    mark = Mark().place(stream, driver)
    with CHANGED:
        thread = _subscriber(stream)  # it may have left meanwhile
        report = _Report(function, mark, thread)
        _subscribers[thread][stream].append(report)
        CHANGED.notify_all()
    if blocks:
        stream.defer(driver, lambda handle: None, report)


def process_report(deadline: float | None) -> None:
    """Run the calling thread's next callback."""
    thread = threading.get_ident()
    with CHANGED:
        # Programs often start the thread first, and subscribe it just after.
        if deadline is not None:
            wait_until(lambda: thread in _subscribers, deadline)
        report = _take_report(thread, deadline)
    try:
        _call(report.function)
    finally:
        report.open()


def _take_report(thread: int, deadline: float | None) -> _Report:
    while thread in _subscribers:
        queues = [queue for stream, queue in _subscribers[thread].items() if queue and not stream.halted]
        for queue in sorted(queues, key=lambda queue: queue[0].mark.serial):
            if queue[0].mark.reached:
                return queue.popleft()
        left = seconds_until(deadline)
        if left == 0:
            raise AclError(Status.ACL_ERROR_RT_REPORT_TIMEOUT, "`timeout` expired with no callback to run")
        CHANGED.wait(_POLL_SECONDS if any(queue[0].mark.is_open for queue in queues) else left)
    raise AclError(
        Status.ACL_ERROR_RT_THREAD_SUBSCRIBE, f"thread {thread} serves no stream; see aclrtSubscribeReport"
    )
