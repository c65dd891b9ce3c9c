"""Events."""

from __future__ import annotations

import enum
from collections import deque

from ..drivers import Driver
from ..errors import AclError
from ..status import Status
from .contexts import Device, Process
from .marks import Mark
from .streams import CHANGED, Stream

MAX_EVENTS = 65536
"""On one device, apart from those of kind `EX`."""


class Kind(enum.Enum):
    PLAIN = "aclrtCreateEvent"
    WITH_FLAG = "aclrtCreateEventWithFlag"
    EX = "aclrtCreateEventExWithFlag"


class Event:
    def __init__(self, device: Device, kind: Kind, *, synchronises: bool, timed: bool) -> None:
        self.device, self.kind, self.synchronises, self.timed = device, kind, synchronises, timed
        self.destroyed = False
        self.mark: Mark | None = None
        """What a wait issued now waits for: the last record, or a coming one. None if there is neither."""
        self._unrecorded: deque[Mark] = deque()
        """Marks that streams wait for already, in the order that records will place them."""
        self._waits: set[object] = set()
        self._last_awaited: Mark | None = None
        with Process.lock:
            if kind is not Kind.EX and device.limited_events >= MAX_EVENTS:
                raise AclError(
                    Status.ACL_ERROR_RT_NO_EVENT_RESOURCE, f"device {device.id} has its {MAX_EVENTS} events"
                )
            device.limited_events += kind is not Kind.EX
            device.events.add(self)

    def __repr__(self) -> str:
        return f"<aclrtEvent of device {self.device.id} at {id(self):#x}>"

    @property
    def recorded(self) -> Mark | None:
        mark = self.mark
        return mark if mark and mark.promised else None

    @property
    def complete(self) -> bool:
        mark = self.mark
        return mark.reached if mark else self.kind is Kind.EX

    @property
    def waits_complete(self) -> bool:
        return not self._waits and (self._last_awaited is None or self._last_awaited.reached)

    def record(self, stream: Stream, driver: Driver) -> None:
        if stream.context.stopped_by:
            raise stream.context.refusal()
        with CHANGED:
            if self._unrecorded:
                mark = self._unrecorded.popleft()
            else:
                mark = self.mark = Mark()
        mark.place(stream, driver)

    def reset(self) -> None:
        self.mark = None

    def hold_back(self, stream: Stream, driver: Driver) -> None:
        """Have a stream wait for the last record. Only a resettable event waits for one that is to come."""
        with CHANGED:
            if self.mark is None and self.kind is Kind.WITH_FLAG:
                self.mark = Mark()
                self._unrecorded.append(self.mark)
            mark = self.mark
        if mark is None:
            return

        def follow(handle: object) -> None:
            self._waits.discard(follow)
            if stream.halted:
                return
            self._last_awaited = mark
            if mark.event is None:
                raise AclError(
                    Status.ACL_ERROR_RT_INVALID_HANDLE,
                    "an event that this stream waited for was destroyed before it was recorded",
                )
            mark.hold_back(driver, handle)

        self._waits.add(follow)
        try:
            if mark.is_open:
                stream.submit(driver, follow, always=True)
            else:
                stream.defer(driver, follow, mark, always=True)
        except BaseException:
            self._waits.discard(follow)
            raise

    def destroy(self) -> None:
        with Process.lock:
            self.destroyed = True
            if self in self.device.events:
                self.device.events.remove(self)
                self.device.limited_events -= self.kind is not Kind.EX
        while self._unrecorded:
            self._unrecorded.popleft().open()
