"""What the calling thread has selected. The runtime sets it; memory and the choice of a driver follow it."""

from __future__ import annotations

import threading
from typing import Any


class _Thread(threading.local):
    context: Any = None
    """A `runtime.contexts.Context`."""
    in_callback = False


THREAD = _Thread()


def selected_device() -> int | None:
    context = THREAD.context
    return None if context is None or context.destroyed else context.device_id
