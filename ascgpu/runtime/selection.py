"""Which backend is in force, and why."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import cache

from .. import config, drivers
from ..backends.c import CUDA, C
from ..backends.compiled import Compiled
from ..backends.interface import Backend
from ..backends.interpreter import Interpreter
from ..config import Settings
from ..errors import BackendError

# In the order that `auto` tries them.
_STARTERS: dict[str, Callable[[], Backend]] = {
    "cupy": lambda: Compiled("cupy", drivers.cuda(), CUDA),
    "native": lambda: Compiled("native", drivers.HOST, C),
    "numpy": Interpreter,
}
NAMES = tuple(_STARTERS)


@cache
def attempt(name: str) -> Backend | str:
    """A backend, or the reason why it cannot start."""
    try:
        return _STARTERS[name]()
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
