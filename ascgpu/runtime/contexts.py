"""Devices, their contexts, and each thread's current one."""

from __future__ import annotations

import itertools
import threading
from collections.abc import Iterable
from typing import TYPE_CHECKING

from ..drivers.thread import THREAD, hold_across_fork
from ..errors import AclError, type_name
from ..memory.space import GLOBAL_MEMORY, Allocation
from ..status import Status
from .callbacks import forget_stream, wait_for_callbacks
from .faults import note_freed, user_site
from .selection import current_backend
from .streams import Stream

if TYPE_CHECKING:
    from .events import Event

MAX_STREAMS = 1984
"""On one device, default ones included."""


class Process:
    lock = threading.RLock()
    """Guards which devices, contexts, streams and events exist. Nothing waits for a stream under it."""
    devices: dict[int, Device] = {}  # noqa: RUF012
    default_device: int | None = None
    """The device of a thread that has selected none."""


hold_across_fork(Process.lock)


class Device:
    """A device, from its first context until it is reset."""

    def __init__(self, device_id: int) -> None:
        self.id = device_id
        self.users = 0
        """How many `aclrtSetDevice` calls no reset has undone."""
        self.default_context: Context | None = None
        self.contexts: set[Context] = set()
        self.events: set[Event] = set()
        self.limited_events = 0
        self.peers: set[int] = set()
        self.numbers = itertools.count(1)
        """Findings call its streams by these, in the order of their creation."""

    @property
    def streams(self) -> list[Stream]:
        with Process.lock:
            return [stream for context in self.contexts for stream in context.streams]

    def release(self) -> list[Allocation]:
        """Destroy all that is on the device, without waiting for deferred work, and give what had leaked."""
        with Process.lock:
            if Process.devices.get(self.id) is not self:
                return []
            del Process.devices[self.id]
            for context in list(self.contexts):
                context.destroy()
            for event in list(self.events):
                event.destroy()
            leaked, site = GLOBAL_MEMORY.of_device(self.id), user_site()
            for allocation in leaked:
                GLOBAL_MEMORY.free(allocation)
                note_freed(allocation, site)
            return leaked


class Context:
    def __init__(self, device: Device) -> None:
        self.device, self.device_id = device, device.id
        self.destroyed = False
        self.stopped_by: str | None = None
        """The failure that stopped its streams."""
        self.streams: set[Stream] = set()
        self.default_stream = self.create_stream(is_default=True)
        device.contexts.add(self)

    def __repr__(self) -> str:
        return f"<aclrtContext of device {self.device_id} at {id(self):#x}>"

    def create_stream(self, *, is_default: bool = False) -> Stream:
        with Process.lock:
            if sum(len(context.streams) for context in self.device.contexts) >= MAX_STREAMS:
                raise AclError(
                    Status.ACL_ERROR_RT_NO_STREAM_RESOURCE,
                    f"device {self.device_id} has its {MAX_STREAMS} streams, default ones included",
                )
            stream = Stream(self, is_default=is_default)
            self.streams.add(stream)
            return stream

    def destroy_stream(self, stream: Stream) -> None:
        with Process.lock:
            self.streams.discard(stream)
        stream.destroy()
        forget_stream(stream)

    def destroy(self) -> None:
        with Process.lock:
            self.destroyed = True
            self.device.contexts.discard(self)
            for stream in list(self.streams):
                self.destroy_stream(stream)

    def refusal(self) -> AclError:
        return AclError(
            Status.ACL_ERROR_RT_AICORE_EXCEPTION,
            "a task failed on a stream in mode ACL_STOP_ON_FAILURE, so its context runs no more work; "
            f"reset the device or use another context. The failure was {self.stopped_by}",
        )

    def stream(self, stream: object) -> Stream:
        """The stream that a caller's argument stands for."""
        if stream is None:
            return self.default_stream
        if not isinstance(stream, Stream):
            problem = f"must come from aclrtCreateStream or be None, not {type_name(stream)}"
        elif stream.destroyed:
            problem = "has been destroyed"
        elif stream.context is not self:
            problem = f"belongs to {stream.context}, and this thread's context is {self}"
        else:
            return stream
        raise AclError(Status.ACL_ERROR_RT_STREAM_CONTEXT, f"`stream` {problem}")


def existing_device(name: str, device_id: int) -> int:
    count = current_backend().driver.device_count
    if not 0 <= device_id < count:
        known = "there is only device 0" if count == 1 else f"must be from 0 to {count - 1}"
        raise AclError(Status.ACL_ERROR_RT_INVALID_DEVICEID, f"`{name}` is {device_id}, and {known}")
    return device_id


def _device(device_id: int) -> Device:
    return Process.devices.get(device_id) or Process.devices.setdefault(device_id, Device(device_id))


def set_device(device_id: int, *, counted: bool = True) -> Context:
    """Make the device's default context current."""
    with Process.lock:
        device = _device(device_id)
        THREAD.context = device.default_context = device.default_context or Context(device)
        device.users += counted or not device.users
        return device.default_context


def create_context(device_id: int) -> Context:
    with Process.lock:
        context = THREAD.context = Context(_device(device_id))
        return context


def current_context() -> Context:
    context: Context | None = THREAD.context
    if context is not None and not context.destroyed:
        return context
    if Process.default_device is not None:
        return set_device(Process.default_device, counted=False)
    state = "has no device" if context is None else "has no device, as its context was destroyed or reset"
    raise AclError(Status.ACL_ERROR_RT_CONTEXT_NULL, f"this thread {state}; call aclrtSetDevice first")


def refuse_in_callback() -> None:
    if THREAD.in_callback:
        raise AclError(
            Status.ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
            "a callback may not allocate, free, synchronise or launch",
        )


def working_context() -> Context:
    """The current context, for a call that a callback may not make."""
    context: Context | None = THREAD.context
    if context and not (context.destroyed or THREAD.in_callback):
        return context
    refuse_in_callback()
    return current_context()


def stream_for_launch(stream: object) -> Stream | None:
    """Kernels need no context: without one, None is no stream of the runtime's."""
    context = THREAD.context
    if stream is None and (context is None or context.destroyed) and Process.default_device is None:
        return None
    if stream is not None and not isinstance(stream, Stream):
        raise TypeError(
            f"the stream must come from acl.aclrtCreateStream or be None, not {type_name(stream)}"
        )
    return working_context().stream(stream)


def wait_for(streams: Iterable[Stream], deadline: float | None = None) -> None:
    """Wait for streams, and leave their failures with them."""
    if not all(stream.wait(deadline) for stream in streams):
        raise AclError(Status.ACL_ERROR_RT_STREAM_SYNC_TIMEOUT, "`timeout` expired with work unfinished")


def wait_before_destroying(streams: list[Stream]) -> None:
    wait_for(streams)
    for stream in streams:
        wait_for_callbacks(stream)


def raise_failures(streams: Iterable[Stream]) -> None:
    """A failure that stopped other streams comes before their refusals."""
    for stream in sorted(streams, key=lambda stream: not stream.stops_on_failure):
        stream.raise_failure()


def finish_stream(stream: Stream) -> None:
    """Destroy a stream, once its work and callbacks are done."""
    wait_before_destroying([created(stream)])
    stream.context.destroy_stream(stream)
    stream.raise_failure()


def created(stream: Stream | None) -> Stream:
    """A stream of the current context that can be destroyed."""
    stream = working_context().stream(stream)
    if stream.is_default:
        raise AclError(
            Status.ACL_ERROR_INVALID_PARAM, "`stream` is None, and the default stream cannot be destroyed"
        )
    return stream


def synchronize_device(context: Context, deadline: float | None = None) -> None:
    streams = context.device.streams
    wait_for(streams, deadline)
    if deadline is None:
        current_backend().driver.synchronize()  # `ops` and CuPy itself queue work too
    raise_failures(streams)
    if context.stopped_by:
        raise context.refusal()
