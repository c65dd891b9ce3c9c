"""Emitting checks into the program being built."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace

from ..dtypes import int64
from ..ir.arithmetic import as_expr, cast
from ..ir.builder import current, emit
from ..ir.control import Junction, branch, loop
from ..ir.expr import Value, known
from ..ir.statements import If, Report, Site, Suspend
from .kinds import FIXES, KINDS, Severity, plain_level

Explanation = str | Callable[..., str]
"""A message, or a function that makes one from the values that were reported."""

_level: ContextVar[str] = ContextVar("check_level")
level = _level.get


@contextmanager
def checking(chosen: str) -> Iterator[None]:
    """Build programs at this check level."""
    token = _level.set(plain_level(chosen))
    try:
        yield
    finally:
        _level.reset(token)


def _site(kind: str, explanation: Explanation, count: int, severity: Severity) -> Site | None:
    fatal = severity.is_fatal(level())
    if fatal is None:
        return None
    fix = f"\n{FIXES[kind]}" if kind in FIXES else ""
    way_out = "\nWith check=warn the kernel would run on." if fatal and severity is not Severity.FATAL else ""

    def explain(*reported: int) -> str:
        return (
            (explanation if isinstance(explanation, str) else explanation(*reported[:count])) + fix + way_out
        )

    return Site(kind, explain, current().location, current().pipe, fatal)


def report(
    kind: str,
    explanation: Explanation,
    *values: Value,
    severity: Severity | None = None,
    classify: Callable[..., str] | None = None,
) -> None:
    """Emit a finding at the user's current line, if the check level has it."""
    if site := _site(kind, explanation, len(values), severity or KINDS[kind]):
        emit(Report(replace(site, classify=classify), tuple(cast(value, int64) for value in values)))


def wait_until(ready: Callable[[], Value], explanation: Explanation, *values: Value) -> None:
    """Suspend the core until a test of some counters passes. If it never can, that is a deadlock."""

    def turn(end: Junction) -> None:
        branch(ready(), end.jump)
        if site := _site("deadlock", explanation, len(values), Severity.FATAL):
            emit(Suspend(site, tuple(cast(value, int64) for value in values)))

    loop(turn)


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
