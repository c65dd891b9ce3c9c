"""Which backend is in force, and why."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING

from .. import config, drivers
from ..config import Settings
from ..drivers.thread import selected_device
from ..errors import BackendError

if TYPE_CHECKING:
    from ..backends.interface import Backend
    from ..drivers.cuda_device import Gpus

NAMES = ("cupy", "native", "numpy")
"""In the order that `auto` tries them."""


def attempt(name: str) -> Backend | str:
    """A backend for the calling thread's device, or the reason why it cannot start."""
    if name != "cupy":
        return _on_host(name)
    gpus = drivers.gpus()
    if isinstance(gpus, str):
        return gpus
    device = selected_device()
    return _on_gpu(gpus, gpus.current() if device is None else device)


@cache
def _on_host(name: str) -> Backend | str:
    return _start(name, lambda: drivers.HOST)


@cache
def _on_gpu(gpus: Gpus, device: int) -> Backend | str:
    return _start("cupy", lambda: gpus.driver(device))


def _start(name: str, driver: Callable[[], drivers.Driver]) -> Backend | str:
    # The imports are late, so that a process loads only the backend that it uses.
    if name == "numpy":
        from ..backends.interpreter import Interpreter

        return Interpreter()
    if name == "cupy":
        from ..backends.c.cuda import CUDA as DIALECT
    else:
        from ..backends.c.host import C as DIALECT
    from ..backends.compiled import Compiled

    try:
        return Compiled(name, driver(), DIALECT)
    except (BackendError, RuntimeError, MemoryError) as error:  # CuPy raises the last two
        return str(error)


def backend_named(name: str) -> Backend:
    for candidate in NAMES if name == "auto" else (name,):
        outcome = attempt(candidate)
        if not isinstance(outcome, str):
            return outcome
    raise BackendError(f"the {name} backend cannot start: {outcome}")


def current_backend() -> Backend:
    return backend_named(config.requested().backend)


def settings() -> Settings:
    """The settings in force, with `auto` resolved to a backend."""
    return replace(config.requested(), backend=current_backend().name)
