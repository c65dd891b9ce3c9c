"""Points in a stream's work, which events and callbacks wait for."""

from __future__ import annotations

import itertools

from ..drivers import HOST, Driver
from .streams import Gate, Stream, wait_until

_serials = itertools.count()


class Mark(Gate):
    """It opens when the stream hands it to the driver, and is reached when the device gets there."""

    promised = False
    stream: Stream | None = None
    serial = 0
    driver: Driver = HOST
    event: object = None
    """The driver's."""
    failure: BaseException | None = None
    """What had failed on the stream by then."""

    def place(self, stream: Stream, driver: Driver) -> Mark:
        """Put it after the stream's work so far."""

        def record(handle: object) -> None:
            try:
                self.event, self.driver, self.failure = driver.record(handle), driver, stream.failure
            finally:
                self.open()

        stream.submit(driver, record, always=True)
        self.stream, self.serial, self.promised = stream, next(_serials), True
        return self

    def wait(self, deadline: float | None = None) -> bool:
        """Whether it is reached by a deadline."""
        until = self.stream.wait_until if self.stream else wait_until
        is_open = self.is_open or until(lambda: self.is_open, deadline)
        return is_open and self.driver.wait(self.event, deadline)

    @property
    def reached(self) -> bool:
        return self.wait(0)

    def hold_back(self, driver: Driver, handle: object) -> None:
        """Have a driver's stream wait for this mark, which is open."""
        if HOST in (driver, self.driver):
            self.wait()
        else:
            driver.follow(handle, self.event)
