"""Streams."""

from __future__ import annotations

from ..drivers import Driver
from ..errors import type_name


class Stream:
    """A queue of work that runs in order. It serves whichever backend is in force."""

    def __init__(self) -> None:
        self.destroyed = False
        self._handles: dict[Driver, object] = {}

    def synchronize(self) -> None:
        for driver, handle in self._handles.items():
            driver.synchronize(handle)

    def handle(self, driver: Driver) -> object:
        if driver not in self._handles:
            self._handles[driver] = driver.create_stream()
        return self._handles[driver]


def handle_of(stream: object, driver: Driver) -> object:
    """What a driver knows a stream as; None stands for its default one."""
    if stream is None:
        return None
    if not isinstance(stream, Stream):
        raise TypeError(
            f"the stream must come from acl.aclrtCreateStream or be None, not {type_name(stream)}"
        )
    if stream.destroyed:
        raise ValueError("the stream has been destroyed")
    return stream.handle(driver)
