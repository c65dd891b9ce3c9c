"""Operators on arrays. NumPy, CuPy or PyTorch arrays go in, and the same kind comes out."""

from functools import cache
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from ..spelling import did_you_mean

if TYPE_CHECKING:
    from ._stubs import *


@cache
def _entries() -> dict[str, Any]:
    from .table import operators

    return {each.python_name: each for each in operators().values()}


def __getattr__(name: str) -> Any:
    """Each function is made from the table when it is first used."""
    if name == "__all__":
        return sorted(_entries())
    if name.startswith("_") or find_spec(f"{__name__}.{name}"):
        raise AttributeError(f"ops.{name} is not implemented, or does not exist")
    if name not in _entries():
        guess = did_you_mean(name, _entries())
        raise AttributeError(f"ops.{name} is not implemented, or does not exist.{guess}")
    from .on_arrays import array_function

    return globals().setdefault(name, array_function(_entries()[name]))


def __dir__() -> list[str]:
    return sorted(_entries())
