"""`import asc`, for programs written for PyAsc."""

from __future__ import annotations

import importlib
import pkgutil
import sys

_PACKAGE = __name__.partition(".")[0]
_LANGUAGE = {
    "": "core basic fwk",
    "core.": "array constexpr dtype enums ir_value ops properties range struct tensor types utils",
    "fwk.": "tpipe",
}
"""PyAsc's modules under `asc.language`. All their names are in `asc` itself."""
_ADVANCED = ("adv", "adv.matmul", "adv.tiling", "adv.types")


def install_alias() -> None:
    """From now on `import asc` gives `ascgpu.asc` in this process, and PyTorch has an "npu" device."""
    from . import npu

    asc = importlib.import_module(f"{_PACKAGE}.asc")
    importlib.import_module(f"{asc.__name__}.rarer")
    for package in (importlib.import_module(f"{asc.__name__}.{name}") for name in ("lib", "runtime")):
        for each in pkgutil.iter_modules(package.__path__):
            importlib.import_module(f"{package.__name__}.{each.name}")
    for name, module in list(sys.modules.items()):
        if f"{name}.".startswith(f"{asc.__name__}."):
            sys.modules[name.removeprefix(f"{_PACKAGE}.")] = module
    language = [f".{parent}{name}" for parent, names in _LANGUAGE.items() for name in names.split()]
    sys.modules.update({f"asc.language{name}": asc for name in ("", *language)})
    sys.modules.update({f"asc.language.{name}": asc.adv for name in _ADVANCED})
    vars(asc)["language"] = asc
    npu.install()
