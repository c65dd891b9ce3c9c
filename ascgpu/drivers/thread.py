"""What the calling thread has selected, and what a fork does to the other threads.

The runtime sets the selection; memory and the choice of a driver follow it.
"""

from __future__ import annotations

import os
import threading
from collections.abc import Callable
from typing import Any


class _Thread(threading.local):
    context: Any = None
    """A `runtime.contexts.Context`."""
    in_callback = False


THREAD = _Thread()


def selected_device() -> int | None:
    context = THREAD.context
    return None if context is None or context.destroyed else context.device_id


def hold_across_fork(lock: threading.Lock | threading.RLock) -> None:
    """Keep threads that a child will lack from holding a lock. Later locks are taken first."""
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(before=lock.acquire, after_in_parent=lock.release, after_in_child=lock.release)


def after_fork(in_child: Callable[[], object]) -> None:
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=in_child)
