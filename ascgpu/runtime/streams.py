"""Streams.

Work for an idle stream goes to the driver at once, from the calling thread. Only behind something that
holds the stream back is it deferred, to a thread that lives until the stream is idle again.
"""

from __future__ import annotations

import sys
import threading
from collections import deque
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from ..drivers import Driver
from ..drivers.thread import THREAD, after_fork
from ..errors import AclError, AclWarning
from ..status import Status
from .timelines import Timeline, observe
from .waiting import LOCK, notify, seconds_until, wait_until

if TYPE_CHECKING:
    from .contexts import Context

Work = Callable[[object], object]
"""It takes the driver's handle for the stream."""
Dropped = Callable[[AclError], object]
"""Called, with the reason, in place of deferred work that will not run."""

_existing: set[Stream] = set()
_held: set[Stream] = set()


class Gate:
    """Something on the host that can hold a stream back."""

    is_open = False
    stream: Stream | None = None
    """The stream whose work opens it, if one does."""

    @property
    def needs_a_call(self) -> bool:
        """Whether it stays closed until the program makes a call that is not under way."""
        return True

    @property
    def deadlock(self) -> str | None:
        """Why it cannot open while the calling thread waits, if that is certain."""
        return None

    def open(self) -> None:
        self.is_open = True
        notify()


class _Circle(Gate):
    deadlock = "the stream is held by a wait for an event whose record comes after that wait"


def endless_wait(reason: str) -> AclError:
    return AclError(Status.ACL_ERROR_RT_STREAM_NOT_COMPLETE, f"this call would wait for ever: {reason}")


class _Task(NamedTuple):
    driver: Driver
    handle: object
    work: Work
    gate: Gate | None
    if_dropped: Dropped | None
    is_host_function: bool


class Stream:
    """A queue of work that runs in order. It serves whichever backend is in force."""

    def __init__(self, context: Context, *, is_default: bool = False) -> None:
        self.context, self.is_default = context, is_default
        self.timeline = Timeline(
            "the default stream" if is_default else f"stream {next(context.device.numbers)}"
        )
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
        self._server: threading.Thread | None = None
        _existing.add(self)

    def __repr__(self) -> str:
        return f"<aclrtStream of device {self.context.device_id} at {id(self):#x}>"

    @property
    def held(self) -> bool:
        return bool(self._tasks)

    @property
    def halted(self) -> bool:
        return self.destroyed or self.context.stopped_by is not None

    def submit(self, driver: Driver, work: Work, if_dropped: Dropped | None = None) -> None:
        """Run work in stream order: at once, unless the stream is held back."""
        with self._turn:
            if self._tasks:
                return self.defer(driver, work, if_dropped=if_dropped)
            self._start(driver, work)

    def run_now(self, driver: Driver, work: Work) -> None:
        """Wait until nothing holds the stream back, and run work on the calling thread."""
        while True:
            with self._turn:
                if not self._tasks:
                    return self._start(driver, work)
            self._drain(None)

    def _start(self, driver: Driver, work: Work) -> None:
        if self.context.stopped_by:
            raise self.context.refusal()
        try:
            work(self._handle(driver))
        except Exception as error:
            if not (isinstance(error, AclError | AclWarning) and error.kind):  # which refuse the call
                self.timeline.finish()  # a device reports a failure only to a host that has waited
                self._stop_if_asked(error)
            raise

    def defer(
        self,
        driver: Driver,
        work: Work,
        gate: Gate | None = None,
        if_dropped: Dropped | None = None,
        *,
        is_host_function: bool = False,
    ) -> None:
        """Hold the stream back until its own thread has run some work, after a gate has opened."""
        with self._turn:
            if self.context.stopped_by:
                raise self.context.refusal()
            task = _Task(driver, self._handle(driver), work, gate, if_dropped, is_host_function)
            with LOCK:
                if not self._tasks:
                    self._server = threading.Thread(target=self._serve, name="ascgpu-stream", daemon=True)
                    self._server.start()
                    _held.add(self)
                self._tasks.append(task)

    def wait(self, deadline: float | None = None) -> bool:
        """Whether all the work so far finishes by a deadline."""
        if not self._turn_comes(seconds_until(deadline)):
            return False
        moment = self.timeline.now()
        if self._tasks and not self._drain(deadline):
            return False
        if is_idle := all(driver.wait(handle, deadline) for driver, handle in list(self._handles.items())):
            observe(moment)
        return is_idle

    def wait_until(self, condition: Callable[[], bool], deadline: float | None) -> bool:
        """Whether deferred work makes a condition true by a deadline."""

        def is_met() -> bool:
            if condition():
                return True
            if deadline is None and (gate := self._root_gate()) and (reason := gate.deadlock):
                raise endless_wait(reason)
            return False

        return wait_until(is_met, deadline)

    def catch_up(self) -> None:
        """Wait for deferred work, as far as it can get without another call from the program."""

        def is_stuck() -> bool:
            gate = self._root_gate()
            return gate is not None and gate.needs_a_call

        if self._tasks:
            goal = self._goal()
            wait_until(lambda: self._finished >= goal or is_stuck())

    def raise_failure(self) -> None:
        if self.failure is not None:
            failure, self.failure = self.failure, None
            raise failure

    def destroy(self) -> None:
        """Drop the deferred work that has not started."""
        self.destroyed = True
        _existing.discard(self)
        observe(self.timeline.now(), waited=False)
        notify()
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

    def _root_gate(self) -> Gate | None:
        """What holds it back in the end, through the streams that it waits for."""
        gate, seen = self._closed_gate(), {self}
        while gate and gate.stream:
            if gate.stream in seen:
                return _Circle()
            seen.add(gate.stream)
            gate = gate.stream._closed_gate()
        return gate

    def _is_computing(self) -> bool:
        """Whether its thread is at work that ends whatever the program does."""
        return bool(self._tasks) and not (self._tasks[0].is_host_function or self._closed_gate())

    def _turn_comes(self, seconds: float | None) -> bool:
        try:
            return self._turn.acquire(timeout=-1 if seconds is None else seconds)
        finally:
            # Ctrl-C can hide whether it was acquired, and could also strike inside a `suppress`.
            try:  # noqa: SIM105
                self._turn.release()
            except RuntimeError:
                pass

    def _goal(self) -> int:
        with LOCK:
            return self._finished + len(self._tasks)

    def _drain(self, deadline: float | None) -> bool:
        goal = self._goal()
        return self.wait_until(lambda: self._finished >= goal, deadline)

    def _serve(self) -> None:
        THREAD.context = self.context
        while True:
            with LOCK:
                # Ctrl-C in `defer` can leave a thread with no task, and another may have started since.
                if self._server is not threading.current_thread():
                    return
                if not self._tasks:
                    self._server = None
                    return _held.discard(self)
            wait_until(lambda: not self._closed_gate())
            self._run(self._tasks[0])
            with LOCK:
                self._tasks.popleft()
                self._finished += 1
                notify()

    def _run(self, task: _Task) -> None:
        if self.destroyed:
            problem = "work that this needs was dropped when its stream was destroyed by force"
            return self._drop(task, AclError(Status.ACL_ERROR_RT_STREAM_CONTEXT, problem))
        if self.context.stopped_by:
            return self._drop(task, self.context.refusal())
        try:
            task.work(task.handle)
            task.driver.wait(task.handle)  # the task may be all that keeps its memory alive
        except BaseException as error:
            self.failure = self.failure or error
            self._stop_if_asked(error)

    def _drop(self, task: _Task, reason: AclError) -> None:
        self.failure = self.failure or reason
        if task.if_dropped:
            task.if_dropped(reason)

    def _stop_if_asked(self, error: BaseException) -> None:
        if self.stops_on_failure:
            with LOCK:
                self.context.stopped_by = self.context.stopped_by or f"{type(error).__name__}: {error}"
                notify()

    def _leave_work_to_parent(self) -> None:
        if self._server is threading.current_thread():  # a host function has forked, and goes on
            return
        reason = AclError(
            Status.ACL_ERROR_RT_STREAM_NOT_COMPLETE,
            "work that was unfinished at the fork runs only in the parent; synchronise before forking",
        )
        if not self._turn_comes(0):
            self._turn, self.failure = threading.RLock(), self.failure or reason
        while self._tasks:
            self._drop(self._tasks.popleft(), reason)
            self._finished += 1
        _held.discard(self)


def wait_for_computing_streams() -> None:
    """Wait for every stream's deferred work, up to a host function, a callback or a wait that holds it."""
    if _held:
        with LOCK:
            goals = {each: each._goal() for each in _held if each._server is not threading.current_thread()}
        wait_until(
            lambda: not any(each._finished < goal and each._is_computing() for each, goal in goals.items())
        )


def only_caller_can_act() -> bool:
    """Whether no other thread could make a call: there are only our own, and every held stream is stuck."""
    ours = {
        each.ident for each in threading.enumerate() if each.name.startswith("ascgpu") or not each.is_alive()
    }
    others = sys._current_frames().keys() - ours - {threading.get_ident()}
    return not others and all(each._root_gate() for each in _held)


def _start_child() -> None:
    for stream in _existing | _held:
        stream._leave_work_to_parent()


after_fork(_start_child)
