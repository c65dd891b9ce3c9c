"""Streams, and the callbacks on them."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from ..drivers import Driver
from ..errors import AclError, type_name
from ..runtime import callbacks
from ..runtime.contexts import (
    created,
    current_context,
    finish_stream,
    refuse_in_callback,
    wait_for,
    working_context,
)
from ..runtime.selection import current_backend
from ..runtime.streams import Stream, Work
from ..status import Status
from .arguments import deadline, flags, integer, invalid, member
from .constants import VALUES, aclrtCallbackBlockType, aclrtFailureMode, aclrtStreamFlag, aclrtStreamStatus

__all__ = [
    "aclrtCreateStream",
    "aclrtCreateStreamWithConfig",
    "aclrtDestroyStream",
    "aclrtDestroyStreamForce",
    "aclrtLaunchCallback",
    "aclrtLaunchHostFunc",
    "aclrtProcessReport",
    "aclrtSetStreamFailureMode",
    "aclrtStreamQuery",
    "aclrtSubscribeReport",
    "aclrtSynchronizeStream",
    "aclrtSynchronizeStreamWithTimeout",
    "aclrtUnSubscribeReport",
]

_HINTS = sum(VALUES[f"ACL_STREAM_{name}"] for name in ("FAST_LAUNCH", "FAST_SYNC", "HUGE"))


def submit(stream: Any, work: Work, driver: Driver | None = None) -> None:
    """Run `work(handle)` in the order of the caller's stream argument, by default on the driver in force.

    Work that runs at once raises at once. Deferred work must keep its own memory alive.
    """
    working_context().stream(stream).submit(driver or current_backend().driver, work)


def aclrtCreateStream() -> Stream:
    return working_context().create_stream()


def aclrtCreateStreamWithConfig(priority: int, flag: int) -> Stream:
    """The priority, and the flags that only tune the chip, change nothing."""
    integer("priority", priority)
    flags("flag", flag, aclrtStreamFlag, _HINTS)
    return aclrtCreateStream()


def aclrtDestroyStream(stream: Stream) -> None:
    """It waits for the stream's work and callbacks first."""
    finish_stream(stream)


def aclrtDestroyStreamForce(stream: Stream) -> None:
    """It drops the work that is held back."""
    created(stream).context.destroy_stream(stream)


def aclrtSynchronizeStream(stream: Stream | None) -> None:
    aclrtSynchronizeStreamWithTimeout(stream, -1)


def aclrtSynchronizeStreamWithTimeout(stream: Stream | None, timeout: int) -> None:
    context = working_context()
    queue = context.stream(stream)
    wait_for([queue], deadline(timeout))
    queue.raise_failure()
    if context.stopped_by:
        raise context.refusal()


def aclrtStreamQuery(stream: Stream | None) -> int:
    """An `aclrtStreamStatus`, in which complete is 0."""
    context = current_context()
    is_idle = context.stream(stream).wait(0)
    if is_idle and context.stopped_by:
        raise context.refusal()
    return aclrtStreamStatus(not is_idle)


def aclrtSetStreamFailureMode(stream: Stream | None, mode: int) -> None:
    queue, chosen = current_context().stream(stream), member("mode", mode, aclrtFailureMode)
    if queue.stops_on_failure is not None:
        earlier = aclrtFailureMode(queue.stops_on_failure).name
        raise AclError(
            Status.ACL_ERROR_RT_PARAM_INVALID, f"`stream` has mode {earlier}, which is set only once"
        )
    queue.stops_on_failure = bool(chosen)


def _bound(fn: Callable[[Any], object], argument: Any) -> Callable[[], object]:
    if not callable(fn):
        raise invalid(f"`fn` must be a function, not {type_name(fn)}")
    return partial(fn, argument)


def aclrtLaunchHostFunc(stream: Stream | None, fn: Callable[[Any], object], args: Any) -> None:
    """Call `fn(args)` on an internal thread, after the stream's earlier work and before its later work."""
    queue = working_context().stream(stream)
    callbacks.launch_host_function(queue, current_backend().driver, _bound(fn, args))


def aclrtSubscribeReport(threadId: int, stream: Stream | None) -> None:
    """Name the thread that runs the stream's callbacks, by its `threading.get_ident()`."""
    callbacks.subscribe(integer("threadId", threadId), current_context().stream(stream))


def aclrtUnSubscribeReport(threadId: int, stream: Stream | None) -> None:
    """Callbacks that have not started are dropped."""
    callbacks.unsubscribe(integer("threadId", threadId), current_context().stream(stream))


def aclrtLaunchCallback(
    fn: Callable[[Any], object], userData: Any, blockType: int, stream: Stream | None
) -> None:
    """Have the stream's subscriber call `fn(userData)`, after the stream's earlier work."""
    queue = working_context().stream(stream)
    blocks = bool(member("blockType", blockType, aclrtCallbackBlockType))
    callbacks.launch_callback(queue, current_backend().driver, _bound(fn, userData), blocks=blocks)


def aclrtProcessReport(timeout: int) -> None:
    """Run one callback of the streams that this thread serves."""
    refuse_in_callback()
    callbacks.process_report(deadline(timeout))
