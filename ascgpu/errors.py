"""The errors and warnings that users see, and the source locations they point at."""

from __future__ import annotations

import unicodedata
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Location:
    """A span of one line of the user's source, and the call that led there."""

    filename: str
    lineno: int
    function: str
    line: str = ""
    start: int = 0
    end: int = 0
    caller: Location | None = None

    def __str__(self) -> str:
        return f"{self.filename}:{self.lineno}, in {self.function}"

    def excerpt(self) -> str:
        """The line with carets under the span."""
        indent = len(self.line) - len(self.line.lstrip())
        gap = " " * columns_of(self.line[indent : self.start])
        carets = "^" * max(1, columns_of(self.line[self.start : self.end]))
        return f"    {self.line.strip()}\n    {gap}{carets}"

    def callers(self) -> str:
        return f"\n  called from {self.caller}{self.caller.callers()}" if self.caller else ""


def columns_of(text: str) -> int:
    """How wide a text is in a fixed-width font."""
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in text)


class Error(Exception):
    """The base of every error that ascgpu defines."""


class ConfigError(Error, ValueError):
    """A setting has a value that it cannot take."""


class BackendError(Error, RuntimeError):
    """A backend cannot start, or its compiler or device failed."""


class CompileError(Error):
    """A kernel's source cannot be compiled."""

    def __init__(self, message: str, location: Location | None = None) -> None:
        super().__init__(message, location)
        self.message = message
        self.location = location
        self.filename = location.filename if location else None
        self.lineno = location.lineno if location else None

    def __str__(self) -> str:
        if self.location is None:
            return self.message
        return f"at {self.location}\n{self.location.excerpt()}\n{self.message}{self.location.callers()}"


class _KernelFinding(Exception):
    def __init__(self, kind: str, message: str, location: Location, core: int, pipe: str | None) -> None:
        super().__init__(kind, message, location, core, pipe)
        self.kind = kind
        self.message = message
        self.location = location
        self.filename = location.filename
        self.lineno = location.lineno
        self.core = core
        self.pipe = pipe

    def __str__(self) -> str:
        place = f"core {self.core}, {self.pipe}" if self.pipe else f"core {self.core}"
        heading = f"{self.kind} at {self.location} ({place})"
        return f"{heading}\n{self.location.excerpt()}\n{self.message}{self.location.callers()}"


class KernelError(_KernelFinding, Error):
    """A running kernel did something that would go wrong on the chip."""


class KernelWarning(_KernelFinding, UserWarning):
    """A running kernel did something suspect, and ran on."""


class AclError(Error):
    """An AscendCL or aclnn call returned the non-zero status `code`. A check's finding has a `kind`."""

    def __init__(self, code: int, message: str, kind: str | None = None) -> None:
        super().__init__(code, message)
        self.code = int(code)
        self.message = message
        self.kind = kind

    def __str__(self) -> str:
        return f"{self.message} (status {self.code})"


class AclWarning(UserWarning):
    """A host program did something that would go wrong on a device, and the call went on."""

    def __init__(self, kind: str, message: str) -> None:
        super().__init__(kind, message)
        self.kind = kind
        self.message = message

    def __str__(self) -> str:
        return self.message


def type_name(value: Any) -> str:
    """What to call a value of the wrong type in a message."""
    return "None" if value is None else type(value).__name__
