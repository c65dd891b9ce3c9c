"""Values from outside a kernel. They are compiled into it, so it is compiled again when one changes."""

from __future__ import annotations

import dataclasses
import struct
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import numpy as np

from ... import dtypes
from ...drivers import home_of
from ...errors import CompileError
from ...ir.expr import Const
from ...ir.merge import Stateful
from .builtins import ConstExpr

_recording: ContextVar[Dependencies] = ContextVar("dependencies")


class _Identity:
    def __init__(self, value: object) -> None:
        self.value = value

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Identity) and other.value is self.value

    def __hash__(self) -> int:
        return id(self.value)


def fingerprint(value: Any) -> Hashable:
    """Something that is equal only for values that compile alike."""
    if type(value) is int:
        return value
    if isinstance(value, np.generic):
        return value.dtype, value.tobytes()
    if isinstance(value, float):  # `==` takes 0.0 for -0.0, and `repr` one NaN for another
        return type(value).__name__, struct.pack("d", value)
    if isinstance(value, int | str):
        return type(value).__name__, repr(value)
    if isinstance(value, tuple | list):
        return type(value), *map(fingerprint, value)
    if isinstance(value, dict):
        return dict, fingerprint(tuple(value.items()))
    if isinstance(value, ConstExpr):
        return ConstExpr, fingerprint(value.value)
    if dataclasses.is_dataclass(value) and not isinstance(value, type | dtypes.DType):
        return type(value), *(fingerprint(getattr(value, each.name)) for each in dataclasses.fields(value))
    if isinstance(value, Stateful):
        return type(value), *(fingerprint(vars(value).get(name)) for name in value.fields)
    return _Identity(value)


def admit(value: Any) -> Any:
    """What a kernel sees for a value from outside."""
    if isinstance(value, ConstExpr):
        return admit(value.value)
    if isinstance(value, np.generic) and not isinstance(value, str):
        dtype = dtypes.of(value.dtype)
        if dtype.kind in ("complex", "code"):
            raise CompileError(f"Kernels do not take {dtype} scalars.")
        return Const(value.view(dtype.storage), dtype)
    if isinstance(value, np.dtype):
        return dtypes.of(value)
    if home_of(value) is not None:
        raise CompileError("An array must come into a kernel as an argument that is not a ConstExpr.")
    if isinstance(value, tuple | list):
        return getattr(value, "_make", type(value))(map(admit, value))
    return value


class Dependencies:
    """What one compilation read from outside."""

    def __init__(self) -> None:
        self._seen: dict[Hashable, tuple[Callable[[], Any], Any, Hashable]] = {}

    @contextmanager
    def recording(self) -> Iterator[None]:
        token = _recording.set(self)
        try:
            yield
        finally:
            _recording.reset(token)

    def unchanged(self) -> bool:
        try:
            for fetch, value, seen in self._seen.values():
                now = fetch()
                if (now is not value or isinstance(seen, tuple)) and fingerprint(now) != seen:
                    return False
        except (LookupError, AttributeError, ValueError):
            return False
        return True


def read(owner: object, name: str, fetch: Callable[[], Any]) -> Any:
    """Fetch a global, a closure's cell or an attribute, and remember that the kernel depends on it."""
    value = fetch()
    _recording.get()._seen.setdefault((_Identity(owner), name), (fetch, value, fingerprint(value)))
    return admit(value)
