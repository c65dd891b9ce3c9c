"""How the host's threads wait for each other.

`threading.Condition` takes and frees its lock in Python code, where Ctrl-C can leave it held. A `with` on
a bare lock has no such gap.
"""

from __future__ import annotations

import threading
import time
from collections.abc import Callable

from ..drivers.thread import hold_across_fork

LOCK = threading.RLock()
"""Guards what deferred work shares. Nothing sleeps under it."""
hold_across_fork(LOCK)

_RECHECK_SECONDS = 0.1
"""Ctrl-C can cut a notification short, and some conditions come true with time alone."""
_alarms: set[threading.Lock] = set()
"""One for each sleeping thread, which wakes when it is released."""


def seconds_until(deadline: float | None) -> float | None:
    return None if deadline is None else max(0.0, deadline - time.monotonic())


def notify() -> None:
    """Have every waiting thread look at its condition again."""
    with LOCK:
        while _alarms:
            _alarms.pop().release()


def wait_until(condition: Callable[[], object], deadline: float | None = None) -> bool:
    """Whether a condition, which is called under `LOCK`, comes true by a deadline."""
    while True:
        with LOCK:
            if condition():
                return True
            if (left := seconds_until(deadline)) == 0:
                return False
            alarm = threading.Lock()
            alarm.acquire()
            _alarms.add(alarm)
        if not alarm.acquire(timeout=min(left or _RECHECK_SECONDS, _RECHECK_SECONDS)):
            with LOCK:
                _alarms.discard(alarm)
