"""Profiles: exact counts of what kernels do, as text and as a page. They claim no hardware timings."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .. import config
from ..asc.instruments.counting.records import Launches
from ..errors import ConfigError
from .page import OPENING, as_page
from .text import as_text

__all__ = ["Profile", "profile", "writable_page"]


class Profile(Launches):
    """A list of launches, which prints as their tables."""

    def __str__(self) -> str:
        return as_text(self)

    def save(self, page: str | os.PathLike[str]) -> None:
        """Write the HTML page. It replaces an earlier profile, and nothing else."""
        path = writable_page(page)
        try:
            path.write_text(as_page(self, path.name), encoding="utf-8", errors="backslashreplace")
        except OSError as error:
            raise ConfigError(f"{path} cannot be written: {error.strerror}") from None


@contextmanager
def profile() -> Iterator[Profile]:
    """Count every kernel launch in a `with` block, on any thread. Blocks may nest."""
    launches = Profile()
    config.profiles.append(launches)
    try:
        yield launches
    finally:
        config.profiles[:] = [each for each in config.profiles if each is not launches]


def writable_page(page: str | os.PathLike[str]) -> Path:
    """The whole path, which no later change of directory moves."""
    path = Path(page).absolute()
    if not path.parent.is_dir():
        raise ConfigError(f"there is no directory {path.parent}")
    if os.path.lexists(path) and not _is_profile(path):
        raise ConfigError(f"{path} exists and is not a profile; choose another name for the page")
    return path


def _is_profile(path: Path) -> bool:
    try:
        if not path.is_file():
            return False
        with path.open(encoding="utf-8", errors="replace") as file:
            return file.read(len(OPENING)) == OPENING
    except OSError:
        return False
