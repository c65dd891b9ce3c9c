"""Emitting checks into the program being built."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from ..dtypes import int64
from ..errors import ConfigError
from ..ir.arithmetic import as_expr, cast
from ..ir.builder import current, emit
from ..ir.expr import Value, known
from ..ir.statements import If, Report, Site
from .kinds import KINDS, Severity

Explanation = str | Callable[..., str]
"""A message, or a function that makes one from the values that were reported."""

_level: ContextVar[str] = ContextVar("check_level")
level = _level.get


@contextmanager
def checking(chosen: str) -> Iterator[None]:
    """Build programs at this check level."""
    if chosen == "full":
        raise ConfigError("check=full is not implemented; use on, warn or off")
    token = _level.set(chosen)
    try:
        yield
    finally:
        _level.reset(token)


def report(kind: str, explanation: Explanation, *values: Value, severity: Severity | None = None) -> None:
    """Emit a finding at the user's current line, if the check level has it."""
    severity = severity or KINDS[kind]
    fatal = severity.is_fatal(level())
    if fatal is None:
        return
    way_out = "\nWith check=warn the kernel would run on." if fatal and severity is not Severity.FATAL else ""

    def explain(*reported: int) -> str:
        return (
            explanation if isinstance(explanation, str) else explanation(*reported[: len(values)])
        ) + way_out

    site = Site(kind, explain, current().location, current().pipe, fatal)
    emit(Report(site, tuple(cast(value, int64) for value in values)))


def require(
    holds: Value, kind: str, explanation: Explanation, *values: Value, severity: Severity | None = None
) -> None:
    """Emit a finding for when a condition does not hold."""
    if known(holds) is not None:
        if not known(holds):
            report(kind, explanation, *values, severity=severity)
        return
    with current().nested() as finding:
        report(kind, explanation, *values, severity=severity)
    if finding:
        emit(If(~as_expr(holds), finding, [], rare=True))
