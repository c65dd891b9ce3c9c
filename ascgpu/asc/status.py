"""Marks for the names that do less here than on a chip. `docs/kernel-api.md` is made from them."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple, NoReturn, TypeVar

from ..errors import CompileError

_T = TypeVar("_T")


class Status(NamedTuple):
    word: str
    reason: str


def status_of(thing: Any) -> Status:
    status: Status = getattr(thing, "__status__", Status("works", ""))
    return status


def _marker(status: Status) -> Callable[[_T], _T]:
    def mark(thing: _T) -> _T:
        setattr(thing, "__status__", status)  # noqa: B010 (it is no declared attribute)
        return thing

    return mark


def no_effect(reason: str) -> Callable[[_T], _T]:
    """Mark a call that is checked and then means nothing to a functional simulator."""
    return _marker(Status("accepted", reason))


def partly(reason: str) -> Callable[[_T], _T]:
    """Mark a call that refuses some of its documented forms. The reason names them."""
    return _marker(Status("partly", reason))


def refused(name: str, reason: str) -> Callable[..., NoReturn]:
    """Stands for a name that is left out."""

    def refuse(*args: Any, **kwargs: Any) -> NoReturn:
        raise CompileError(f"`{name}` is not implemented: {reason}.")

    refuse.__name__ = refuse.__qualname__ = name
    return _marker(Status("refused", reason))(refuse)
