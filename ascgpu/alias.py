"""`import asc`, for programs written for PyAsc."""

from __future__ import annotations

import importlib
import sys


def install_alias() -> None:
    """From now on, `import asc` gives `ascgpu.asc` in this process."""
    package = importlib.import_module(".asc", __package__).__name__
    for name, module in list(sys.modules.items()):
        if name == package or name.startswith(f"{package}."):
            sys.modules["asc" + name.removeprefix(package)] = module
