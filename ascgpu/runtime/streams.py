"""Streams.

Work for an idle stream goes to the driver at once, from the calling thread. Only behind something that
holds the stream back is it deferred, to a thread that lives until the stream is idle again.
"""

from __future__ import annotations

import threading
import time
from collections import deque
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from ..drivers import Driver
from ..drivers.thread import THREAD
from ..errors import AclError
from ..status import Status

if TYPE_CHECKING:
    from .contexts import Context

Work = Callable[[object], object]
"""It takes the driver's handle for the stream."""

CHANGED = threading.Condition()
"""Guards what deferred work shares, and is notified of every change that a thread could be waiting for."""


def seconds_until(deadline: float | None) -> float | None:
    return None if deadline is None else max(0.0, deadline - time.monotonic())


def wait_until(condition: Callable[[], object], deadline: float | None = None) -> bool:
    with CHANGED:
        return bool(CHANGED.wait_for(condition, seconds_until(deadline)))


class Gate:
    """Something on the host that can hold a stream back."""

    is_open = False
    promised = True
    """False while the call that will lead to its opening has not been made."""
    opener: int | None = None
    """The one thread that can open it, if there is one."""

    def open(self) -> None:
        with CHANGED:
            self.is_open = True
            CHANGED.notify_all()


class _Task(NamedTuple):
    driver: Driver
    handle: object
    work: Work
    gate: Gate | None
    always: bool
    """Whether it runs even on a halted stream, because others wait for it."""


class Stream:
    """A queue of work that runs in order. It serves whichever backend is in force."""

    def __init__(self, context: Context, *, is_default: bool = False) -> None:
        self.context, self.is_default = context, is_default
        self.destroyed = False
        self.stops_on_failure: bool | None = None
        """None until the failure mode is set."""
        self.failure: BaseException | None = None
        """The first deferred failure that no synchronisation has raised yet."""
        self.has_host_functions = False
        self._handles: dict[Driver, object] = {}
        self._turn = threading.RLock()
        """Held while a caller runs or defers work, so that threads which share the stream take turns."""
        self._tasks: deque[_Task] = deque()
        """Deferred work. A task leaves when it has finished."""
        self._finished = 0
        """How many tasks have left."""

    def __repr__(self) -> str:
        return f"<aclrtStream of device {self.context.device_id} at {id(self):#x}>"

    @property
    def held(self) -> bool:
        return bool(self._tasks)

    @property
    def halted(self) -> bool:
        return self.destroyed or self.context.stopped_by is not None

    def submit(self, driver: Driver, work: Work, *, always: bool = False) -> None:
        """Run work in stream order: at once, unless the stream is held back."""
        with self._turn:
            if self._tasks:
                return self.defer(driver, work, always=always)
            if self.context.stopped_by:
                raise self.context.refusal()
            try:
                work(self._handle(driver))
            except Exception as error:
                self._stop_if_asked(error)
                raise

    def run_now(self, driver: Driver, work: Work) -> None:
        """Wait until nothing holds the stream back, and run work on the calling thread."""
        while True:
            with self._turn:
                if not self._tasks:
                    return self.submit(driver, work)
            self._drain(None)

    def defer(self, driver: Driver, work: Work, gate: Gate | None = None, *, always: bool = False) -> None:
        """Hold the stream back until its own thread has run some work, after a gate has opened."""
        with self._turn:
            if self.context.stopped_by:
                raise self.context.refusal()
            task = _Task(driver, self._handle(driver), work, gate, always)
            with CHANGED:
                if not self._tasks:
                    threading.Thread(target=self._serve, name="ascgpu-stream", daemon=True).start()
                self._tasks.append(task)

    def wait(self, deadline: float | None = None) -> bool:
        """Whether all the work so far finishes by a deadline."""
        left = seconds_until(deadline)
        if not self._turn.acquire(timeout=-1 if left is None else left):
            return False
        self._turn.release()
        if self._tasks and not self._drain(deadline):
            return False
        return all(driver.wait(handle, deadline) for driver, handle in list(self._handles.items()))

    def wait_until(self, condition: Callable[[], bool], deadline: float | None) -> bool:
        """Whether deferred work makes a condition true by a deadline."""

        def is_met() -> bool:
            if condition():
                return True
            if deadline is None and (gate := self._closed_gate()) and gate.opener == threading.get_ident():
                raise AclError(
                    Status.ACL_ERROR_RT_STREAM_NOT_COMPLETE,
                    "this call would wait for ever: the stream is held by a blocking callback that only "
                    "this thread can run; call aclrtProcessReport first",
                )
            return False

        return wait_until(is_met, deadline)

    def catch_up(self) -> None:
        """Wait for deferred work, as far as it can get without another call from this thread."""

        def is_stuck() -> bool:
            gate = self._closed_gate()
            return gate is not None and (not gate.promised or gate.opener == threading.get_ident())

        if self._tasks:
            wait_until(lambda: not self._tasks or is_stuck())

    def raise_failure(self) -> None:
        if self.failure is not None:
            failure, self.failure = self.failure, None
            raise failure

    def destroy(self) -> None:
        """Drop the deferred work that has not started."""
        with CHANGED:
            self.destroyed = True
            CHANGED.notify_all()
        handles, self._handles = self._handles, {}
        if not self.is_default:
            for driver, handle in handles.items():
                driver.destroy_stream(handle)

    def _handle(self, driver: Driver) -> object:
        if self.is_default:
            handle = driver.default_stream()
            previous = self._handles.setdefault(driver, handle)
            if previous is not handle:  # CuPy's current stream has changed, and the order must not
                driver.follow(handle, driver.record(previous))
                self._handles[driver] = handle
            return handle
        if driver not in self._handles:
            self._handles[driver] = driver.create_stream()
        return self._handles[driver]

    def _closed_gate(self) -> Gate | None:
        gate = self._tasks[0].gate if self._tasks else None
        return None if gate is None or gate.is_open or self.halted else gate

    def _drain(self, deadline: float | None) -> bool:
        with CHANGED:
            goal = self._finished + len(self._tasks)
            return self.wait_until(lambda: self._finished >= goal, deadline)

    def _serve(self) -> None:
        THREAD.context = self.context
        with CHANGED:
            held = self.held
        while held:
            wait_until(lambda: not self._closed_gate())
            self._run(self._tasks[0])
            with CHANGED:
                self._tasks.popleft()
                self._finished += 1
                held = self.held
                CHANGED.notify_all()

    def _run(self, task: _Task) -> None:
        try:
            if task.always or not self.halted:
                task.work(task.handle)
                task.driver.wait(task.handle)  # the task may be all that keeps its memory alive
        except BaseException as error:
            self.failure = self.failure or error
            self._stop_if_asked(error)

    def _stop_if_asked(self, error: BaseException) -> None:
        if self.stops_on_failure:
            with CHANGED:
                self.context.stopped_by = self.context.stopped_by or f"{type(error).__name__}: {error}"
                CHANGED.notify_all()
