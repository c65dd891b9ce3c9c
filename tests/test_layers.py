import ast
import re
from importlib.util import resolve_name
from pathlib import Path

import ascgpu
from ascgpu import asc

LAYERS = ["drivers", "memory", "ir", "formulas", "check", "backends", "runtime", "asc", "ops", "acl"]
ON_TOP = {"__init__", "__main__", "alias", "cli", "demo", "profiling", "testing"}
ROOT = Path(ascgpu.__file__).parent


def height(name):
    return len(LAYERS) if name in ON_TOP else LAYERS.index(name) if name in LAYERS else -1


def imports(path):
    package = ".".join(path.relative_to(ROOT.parent).parts[:-1])
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}".split(".") for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)


def test_each_layer_imports_only_those_below_it():
    wrong = []
    for path in ROOT.rglob("*.py"):
        layer = Path(path.relative_to(ROOT).parts[0]).stem
        for package, name, *_ in ([*parts, ""] for parts in imports(path)):
            upward = package == "ascgpu" and (height(name) > height(layer) or (layer, name) == ("ops", "asc"))
            if upward or (package == "cupy" and layer != "drivers"):
                wrong.append((path.name, package, name))
    assert wrong == []


def test_no_backend_names_an_instruction():
    names = {
        name for module in (asc, asc.reg) for name in dir(module) if "_" in name.strip("_") and name.islower()
    }
    names = {name for name in names if not name.startswith(("float8", "static_assert"))} | {
        "mmad",
        "fixpipe",
        "duplicate",
        "printf",
    }
    assert {"data_copy_pad", "load_align"} < names
    for path in (ROOT / "backends").rglob("*.[ph]*"):
        if path.suffix in (".py", ".h"):
            assert not names & set(re.findall(r"\w+", path.read_text(encoding="utf-8"))), path
