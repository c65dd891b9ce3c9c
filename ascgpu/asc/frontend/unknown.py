"""What to say about an attribute that is not there."""

from __future__ import annotations

from collections.abc import Iterator
from importlib import import_module
from types import ModuleType
from typing import Any

from ...spelling import did_you_mean

PACKAGE = __name__.partition(".")[0]
_NAMESPACES = tuple(f"{PACKAGE}.{each}" for each in ("asc", "asc.adv", "asc.reg"))


def is_ours(value: Any) -> bool:
    module = value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", None)
    return isinstance(module, str) and module.partition(".")[0] == PACKAGE


def no_attribute(owner: Any, name: str) -> str:
    owners = [owner]
    if isinstance(owner, ModuleType) and owner.__name__ in _NAMESPACES:
        owners += map(import_module, _NAMESPACES)
    missing = "is not implemented, or does not exist" if is_ours(owner) else "does not exist"
    guess = did_you_mean(name, (each for place in owners for each in _names(place)))
    return f"`{_label(owner)}.{name}` {missing}.{guess}"


def _label(owner: Any) -> str:
    label = owner.__name__ if isinstance(owner, ModuleType | type) else type(owner).__name__
    return label.removeprefix(f"{PACKAGE}.")


def _names(owner: Any) -> Iterator[str]:
    """A package's own modules are no part of the language."""
    for name in dir(owner):
        member = vars(owner).get(name) if isinstance(owner, ModuleType) else None
        if not (isinstance(member, ModuleType) and is_ours(member) and member.__name__ not in _NAMESPACES):
            yield f"{_label(owner)}.{name}"
