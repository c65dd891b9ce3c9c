"""The threads that help with a launch on the host, if they come in time."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor


class Helpers:
    """A pool in which cancelled work takes no room.

    An executor keeps what is cancelled until a thread gets to it, and a kernel that waits can cancel
    thousands of times before one does. So it is given only calls to come and see what is on offer.
    """

    def __init__(self, threads: int) -> None:
        self._pool = ThreadPoolExecutor(threads, "ascgpu")
        self._offers: dict[Future[None], Callable[[], None]] = {}
        self._calls: list[Future[None]] = []

    def offer(self, work: Callable[[], None], jobs: list[Future[None]]) -> None:
        """Its job goes in `jobs` first, so that an interrupt cannot leave it running unknown."""
        job: Future[None] = Future()
        jobs.append(job)
        job.add_done_callback(lambda done: self._offers.pop(done, None))
        self._offers[job] = work
        self._calls = [each for each in self._calls if not (each.running() or each.done())]
        if len(self._calls) < len(self._offers):
            self._calls.append(self._pool.submit(self._help))

    def _help(self) -> None:
        try:
            job, work = self._offers.popitem()
        except KeyError:
            return
        if job.set_running_or_notify_cancel():
            try:
                job.set_result(work())
            except BaseException as error:
                job.set_exception(error)
