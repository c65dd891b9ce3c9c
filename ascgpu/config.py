"""The settings as asked for, by `configure` or else by environment variables."""

from __future__ import annotations

import os
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from . import chips
from .errors import ConfigError

# The first choice is the default.
_CHOICES = {
    "backend": ("auto", "cupy", "native", "numpy"),
    "chip": tuple(chips.BY_NAME),
    "check": ("on", "full", "warn", "off"),
}
_VARIABLES = {name: f"ASCGPU_{name.upper()}" for name in _CHOICES}
_RAW_NAMES: list[Any] = [
    os.fsencode(each) if os.supports_bytes_environ else each for each in _VARIABLES.values()
]
_overrides: dict[str, str] = {}
profiles: list[list[Any]] = []
"""While there is one, each launch adds its counts to it."""


@dataclass(frozen=True)
class Settings:
    backend: str
    chip: str
    check: str


def configure(
    *, backend: str | None = None, chip: str | None = None, check: str | None = None
) -> AbstractContextManager[object]:
    """Override the environment variables in this process: from now on, or for one `with` block."""
    given = {"backend": backend, "chip": chip, "check": check}
    chosen = {name: _choose(name, value, name) for name, value in given.items() if value is not None}
    undo = ExitStack()
    for name in chosen:
        undo.callback(_overrides.__setitem__, name, _overrides.get(name, ""))
    _overrides.update(chosen)
    return undo


def requested() -> Settings:
    """The settings asked for; the backend may still be `auto`."""
    # `os.environ.get` goes by way of an exception where a variable is unset, and each launch would pay three.
    raw: Any = getattr(os.environ, "_data", None)
    variables, (backend, chip, check) = (
        (os.environ, _VARIABLES.values()) if raw is None else (raw, _RAW_NAMES)
    )
    return _parse(
        _overrides.get("backend") or variables.get(backend),
        _overrides.get("chip") or variables.get(chip),
        _overrides.get("check") or variables.get(check),
    )


def directory(variable: str) -> Path | None:
    """The directory that an environment variable names, if it is set."""
    value = os.environ.get(variable, "").strip()
    return Path(value).expanduser() if value else None


@cache
def _parse(*values: str | bytes | None) -> Settings:
    backend, chip, check = (
        _choose(name, os.fsdecode(value or "").strip() or _CHOICES[name][0], variable)
        for (name, variable), value in zip(_VARIABLES.items(), values, strict=True)
    )
    return Settings(backend, chips.BY_NAME[chip].name, check)


def _choose(name: str, value: object, source: str) -> str:
    for choice in _CHOICES[name]:
        if isinstance(value, str) and value.strip().lower() == choice.lower():
            return choice
    raise ConfigError(f"{source} is {value!r}, which is no known {name}; use {', '.join(_CHOICES[name])}")
