"""A line on the terminal, for as long as the main thread is in a long compilation or launch."""

from __future__ import annotations

import os
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, ParamSpec, TypeVar

PATIENCE, _TICK, _LINGER = 2.0, 0.25, 5.0
"""Seconds before the line appears, between its updates, and before its idle thread ends."""
_P = ParamSpec("_P")
_R = TypeVar("_R")


def _is_terminal(stream: Any) -> bool:
    try:
        return bool(stream.isatty()) and os.environ.get("TERM") != "dumb"
    except (AttributeError, ValueError):  # a logger in its place, or a closed file
        return False


class _Line:
    def __init__(self) -> None:
        self.task: tuple[str, float] | None = None
        self.parts = 1
        self.finished: Callable[[], int] | None = None
        """How many of the task's parts are done, where whatever runs it can tell."""
        self.is_watched = self.is_drawn = False
        self.lock = threading.Lock()

    def watch(self) -> None:
        idle = 0.0
        while self.is_watched:
            time.sleep(_TICK)
            with self.lock:
                task, finished = self.task, self.finished
                idle = 0 if task else idle + _TICK
                self.is_watched = idle < _LINGER
                if task and (seconds := time.monotonic() - task[1]) >= PATIENCE:
                    share = f"{finished() / self.parts:.0%} in " if finished else ""
                    self.draw(f"ascgpu: {task[0]}, {share}{seconds:.0f} s")

    def draw(self, text: str) -> None:
        self.is_drawn = bool(text)
        with suppress(OSError, ValueError):  # the terminal may have gone
            if _is_terminal(stream := sys.stderr):
                stream.write(f"\r{text}\x1b[K")
                stream.flush()

    def start(self, doing: str, parts: int) -> None:
        with self.lock:
            self.task, self.parts, self.finished = (doing, time.monotonic()), parts, None
            if not self.is_watched:
                self.is_watched = True
                threading.Thread(target=self.watch, name="ascgpu progress", daemon=True).start()

    def end(self) -> None:
        self.task = None
        with self.lock:
            if self.is_drawn:
                self.draw("")


LINE = _Line()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=lambda: _Line.__init__(LINE))


def shown(
    doing: str, function: Callable[_P, _R], parts: Callable[..., int] = lambda *_: 1
) -> Callable[_P, _R]:
    """The function itself, unless errors go to a terminal. `parts` takes the same arguments."""
    if not _is_terminal(sys.stderr):
        return function

    def call(*args: Any, **kwargs: Any) -> _R:
        if LINE.task or threading.current_thread() is not threading.main_thread():
            return function(*args, **kwargs)
        try:
            LINE.start(doing, parts(*args))
            return function(*args, **kwargs)
        finally:
            LINE.end()

    return call
