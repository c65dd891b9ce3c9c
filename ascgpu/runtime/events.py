"""Events."""

from __future__ import annotations

import enum
from collections import deque

from ..drivers import Driver
from ..errors import AclError
from ..status import Status
from .contexts import MAX_STREAMS, Device, Process
from .marks import Mark
from .streams import Stream
from .timelines import Clock, Timeline, observe
from .waiting import LOCK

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
        self.recorded: Mark | None = None
        """The last record, even after a reset."""
        self._unrecorded: deque[Mark] = deque()
        """Marks that streams wait for already, in the order that records will place them."""
        self._waits: set[object] = set()
        self._last_awaited: Mark | None = None
        self._waiters: dict[Timeline, Clock] = {}
        """The moment just after each stream's last wait."""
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
    def complete(self) -> bool:
        if (mark := self.recorded) is None:
            return self.kind is Kind.EX
        if not mark.reached:
            return False
        mark.raise_if_lost()
        mark.observe()
        return not (mark.reset and mark.reset.reached)

    @property
    def waits_complete(self) -> bool:
        moments = list(self._waiters.values())
        if self._waits or not (self._last_awaited is None or self._last_awaited.reached):
            return False
        for moment in moments:
            observe(moment, waited=False)
        return True

    def record(self, stream: Stream, driver: Driver) -> None:
        if stream.context.stopped_by:
            raise stream.context.refusal()
        mark = None
        try:
            with LOCK:
                if self._unrecorded:
                    mark = self.recorded = self._unrecorded[0]
                    del self._unrecorded[0]  # Ctrl-C could lose what `popleft` returns
                else:
                    mark = self.recorded = self.mark = Mark()
            mark.place(stream, driver)
        except BaseException:
            if mark:
                problem = "the event's record was interrupted or refused; record it again"
                mark.abandon(AclError(Status.ACL_ERROR_RT_EVENT_NOT_COMPLETE, problem))
            raise

    def reset(self, stream: Stream, driver: Driver) -> None:
        """Later waits need another record. Queries see it once the stream gets here."""
        if mark := self.mark:
            mark.reset = Mark().place(stream, driver)
            self.mark = None

    def hold_back(self, stream: Stream, driver: Driver) -> None:
        """Have a stream wait for the last record. Only a resettable event waits for one that is to come."""
        with LOCK:
            if self.mark is None and self.kind is Kind.WITH_FLAG:
                self.mark = Mark()
                self._unrecorded.append(self.mark)
            mark = self.mark
        if mark is None:
            return

        def follow(handle: object) -> None:
            self._last_awaited = mark
            self._waits.discard(follow)
            mark.hold_back(driver, handle)

        def give_up(reason: AclError) -> None:
            self._waits.discard(follow)

        try:
            self._waits.add(follow)
            if mark.is_open and not mark.lost:
                stream.submit(driver, follow, give_up)
            else:
                stream.defer(driver, follow, mark, give_up)
            with LOCK:
                stream.timeline.follow(mark.record.moment)
                self._waiters.pop(stream.timeline, None)
                self._waiters[stream.timeline] = stream.timeline.now()
                if len(self._waiters) > MAX_STREAMS:  # the oldest has been destroyed, most likely
                    del self._waiters[next(iter(self._waiters))]
        except BaseException:
            self._waits.discard(follow)
            raise

    def destroy(self) -> None:
        with LOCK:
            for mark in self._unrecorded:
                problem = "an event that this stream waited for was destroyed before it was recorded"
                mark.abandon(AclError(Status.ACL_ERROR_RT_INVALID_HANDLE, problem))
        with Process.lock:
            self.destroyed = True
            if self in self.device.events:
                self.device.events.remove(self)
                self.device.limited_events -= self.kind is not Kind.EX
