"""Functions whose result must not be thrown away."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

_F = TypeVar("_F", bound=Callable[..., object])
_MARKED: set[object] = set()


def must_use(function: _F) -> _F:
    """Mark a function that returns what Ascend C changes by reference. None may still be discarded."""
    _MARKED.add(function)
    return function


def is_must_use(function: object) -> bool:
    return any(function is each for each in _MARKED)
