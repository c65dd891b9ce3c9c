"""Events."""

from __future__ import annotations

from ..errors import AclError
from ..runtime.contexts import refuse_in_callback, working_context
from ..runtime.events import Event, Kind
from ..runtime.marks import Mark
from ..runtime.selection import current_backend
from ..runtime.streams import Stream
from ..status import Status
from .arguments import deadline, flags, live
from .constants import (
    VALUES,
    aclrtEventFlag,
    aclrtEventRecordedStatus,
    aclrtEventStatus,
    aclrtEventWaitStatus,
)

__all__ = [
    "aclrtCreateEvent",
    "aclrtCreateEventExWithFlag",
    "aclrtCreateEventWithFlag",
    "aclrtDestroyEvent",
    "aclrtEventElapsedTime",
    "aclrtQueryEvent",
    "aclrtQueryEventStatus",
    "aclrtQueryEventWaitStatus",
    "aclrtRecordEvent",
    "aclrtResetEvent",
    "aclrtStreamWaitEvent",
    "aclrtSynchronizeEvent",
    "aclrtSynchronizeEventWithTimeout",
]

_SYNC, _TIMED = VALUES["ACL_EVENT_SYNC"], VALUES["ACL_EVENT_TIME_LINE"]
_IMPLEMENTED = _SYNC | _TIMED | VALUES["ACL_EVENT_CAPTURE_STREAM_PROGRESS"]
_UNSUPPORTED = Status.ACL_ERROR_RT_FEATURE_NOT_SUPPORT


def _create(kind: Kind, flag: int) -> Event:
    device, bits = working_context().device, flags("flag", flag, aclrtEventFlag, _IMPLEMENTED)
    return Event(device, kind, synchronises=bool(bits & _SYNC), timed=bool(bits & _TIMED))


def _event(event: Event, *kinds: Kind, name: str = "event") -> Event:
    live(name, event, Event, Status.ACL_ERROR_RT_INVALID_HANDLE)
    if kinds and event.kind not in kinds:
        makers = " or ".join(kind.value for kind in kinds)
        raise AclError(_UNSUPPORTED, f"`{name}` comes from {event.kind.value}, and must come from {makers}")
    return event


def _synchronising(event: Event) -> Event:
    if not event.synchronises:
        raise AclError(_UNSUPPORTED, "`event` was created without ACL_EVENT_SYNC, which this call needs")
    return event


def _stream_on_its_device(event: Event, stream: Stream | None) -> Stream:
    context = working_context()
    if event.device is not context.device:
        raise AclError(
            Status.ACL_ERROR_RT_STREAM_CONTEXT,
            f"`event` is on device {event.device.id}, and `stream` must be too, not on {context.device_id}",
        )
    return context.stream(stream)


def aclrtCreateEvent() -> Event:
    """An event for timing and for waits, which cannot be reset."""
    return _create(Kind.PLAIN, _SYNC | _TIMED)


def aclrtCreateEventWithFlag(flag: int) -> Event:
    return _create(Kind.WITH_FLAG, flag)


def aclrtCreateEventExWithFlag(flag: int) -> Event:
    """An event that is reused with no reset, and reads as complete before its first record."""
    return _create(Kind.EX, flag)


def aclrtDestroyEvent(event: Event) -> None:
    refuse_in_callback()
    _event(event).destroy()


def aclrtRecordEvent(event: Event, stream: Stream | None) -> None:
    queue = _stream_on_its_device(_event(event), stream)
    event.record(queue, current_backend().driver)


def aclrtResetEvent(event: Event, stream: Stream | None) -> None:
    """Later waits wait for the next record."""
    queue = _stream_on_its_device(_synchronising(_event(event, Kind.WITH_FLAG)), stream)
    event.reset(queue, current_backend().driver)


def aclrtStreamWaitEvent(stream: Stream | None, event: Event) -> None:
    queue = working_context().stream(stream)
    _synchronising(_event(event)).hold_back(queue, current_backend().driver)


def aclrtSynchronizeEvent(event: Event) -> None:
    aclrtSynchronizeEventWithTimeout(event, -1)


def aclrtSynchronizeEventWithTimeout(event: Event, timeout: int) -> None:
    refuse_in_callback()
    mark, limit = _event(event).recorded, deadline(timeout)
    if mark is None:
        return
    if not mark.wait(limit):
        raise AclError(
            Status.ACL_ERROR_RT_EVENT_SYNC_TIMEOUT, "`timeout` expired before the event was reached"
        )
    mark.observe()
    if mark.stream and mark.failure is mark.stream.failure:
        mark.stream.raise_failure()
    mark.raise_if_lost()


def aclrtQueryEventStatus(event: Event) -> int:
    """An `aclrtEventRecordedStatus`, in which complete is 1."""
    return aclrtEventRecordedStatus(_event(event).complete)


def aclrtQueryEvent(event: Event) -> int:
    """The deprecated form. It gives an `aclrtEventStatus`, in which complete is 0."""
    return aclrtEventStatus(not _event(event, Kind.PLAIN, Kind.WITH_FLAG).complete)


def aclrtQueryEventWaitStatus(event: Event) -> int:
    """An `aclrtEventWaitStatus`, which is 0 once every wait for the event is over."""
    return aclrtEventWaitStatus(not _event(event, Kind.PLAIN, Kind.WITH_FLAG).waits_complete)


def _timestamp(name: str, event: Event) -> Mark:
    mark = _event(event, name=name).recorded
    if not event.timed or mark is None:
        problem = "has not been recorded" if event.timed else "was created without ACL_EVENT_TIME_LINE"
        raise AclError(Status.ACL_ERROR_RT_EVENT_TIMESTAMP_INVALID, f"`{name}` has no time: it {problem}")
    if not mark.reached:
        raise AclError(
            Status.ACL_ERROR_RT_EVENT_NOT_COMPLETE, f"`{name}` has not been reached; synchronise it first"
        )
    mark.raise_if_lost()
    mark.observe()
    return mark


def aclrtEventElapsedTime(startEvent: Event, endEvent: Event) -> float:
    """In milliseconds, as this machine took them."""
    start, end = _timestamp("startEvent", startEvent), _timestamp("endEvent", endEvent)
    if startEvent.device is not endEvent.device or start.driver is not end.driver:
        raise AclError(
            Status.ACL_ERROR_RT_PARAM_INVALID,
            "`startEvent` and `endEvent` must be recorded on one device and one backend",
        )
    elapsed = start.driver.elapsed(start.event, end.event)
    if elapsed < 0 or (start.stream is end.stream and start.serial > end.serial):
        raise AclError(Status.ACL_ERROR_RT_EVENT_TIMESTAMP_REVERSAL, "`endEvent` came before `startEvent`")
    return elapsed
