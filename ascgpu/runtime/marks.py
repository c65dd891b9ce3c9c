"""Points in a stream's work, which events and callbacks wait for."""

from __future__ import annotations

import itertools

from ..drivers import HOST, Driver
from ..errors import AclError
from .streams import Gate, Stream, only_caller_can_act
from .timelines import Record, observe
from .waiting import wait_until

_serials = itertools.count()


class Mark(Gate):
    """It opens when the stream hands it to the driver, and is reached when the device gets there."""

    serial = 0
    driver: Driver = HOST
    event: object = None
    """The driver's."""
    failure: BaseException | None = None
    """What had failed on the stream by then."""
    lost: AclError | None = None
    """Why it opened without the work before it, if it did."""
    reset: Mark | None = None
    """Where its event is reset."""

    def __init__(self) -> None:
        self.record = Record()

    @property
    def deadlock(self) -> str | None:
        if self.stream is None and only_caller_can_act():
            return (
                "a stream waits for an event that has not been recorded, and no other thread is left to do it"
            )
        return None

    def place(self, stream: Stream, driver: Driver) -> Mark:
        """Put it after the stream's work so far."""

        def record(handle: object) -> None:
            try:
                self.event, self.driver, self.failure = driver.record(handle), driver, stream.failure
            finally:
                self.open()

        self.stream, self.serial = stream, next(_serials)
        self.record.issue(stream.timeline)
        stream.submit(driver, record, self.abandon)
        return self

    def abandon(self, reason: AclError) -> None:
        """Let go of whatever waits for it, with an error."""
        if not self.is_open:
            self.lost, self.failure = reason, self.stream.failure if self.stream else None
            self.open()

    def raise_if_lost(self) -> None:
        if self.lost:
            raise self.lost.with_traceback(None)

    def wait(self, deadline: float | None = None) -> bool:
        """Whether it is reached by a deadline."""
        until = self.stream.wait_until if self.stream else wait_until
        is_open = self.is_open or until(lambda: self.is_open, deadline)
        return is_open and self.driver.wait(self.event, deadline)

    @property
    def reached(self) -> bool:
        return self.wait(0)

    def observe(self) -> None:
        """The program has been told that it is reached."""
        observe(self.record.moment)

    def hold_back(self, driver: Driver, handle: object) -> None:
        """Have a driver's stream wait for this mark, which is open."""
        self.raise_if_lost()
        if HOST in (driver, self.driver):
            self.wait()
        else:
            driver.follow(handle, self.event)
