"""Run Huawei Ascend programs on a GPU or a CPU: kernels (`asc`), operators (`ops`), the runtime (`acl`)."""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING, Any

from .alias import install_alias
from .config import configure
from .errors import (
    AclError,
    AclWarning,
    BackendError,
    CompileError,
    ConfigError,
    Error,
    KernelError,
    KernelWarning,
)

if TYPE_CHECKING:
    from . import acl, asc, ops, testing
    from .profiling import profile
    from .runtime.selection import settings

__version__ = "0.1.0"
__all__ = [
    "AclError",
    "AclWarning",
    "BackendError",
    "CompileError",
    "ConfigError",
    "Error",
    "KernelError",
    "KernelWarning",
    "acl",
    "asc",
    "configure",
    "install_alias",
    "ops",
    "profile",
    "settings",
    "testing",
]


def __getattr__(name: str) -> Any:
    """Import each part when it is first used."""
    if name == "settings":
        return importlib.import_module(".runtime.selection", __name__).settings
    if name == "profile":
        return importlib.import_module(".profiling", __name__).profile
    if name in __all__:
        return importlib.import_module(f".{name}", __name__)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
