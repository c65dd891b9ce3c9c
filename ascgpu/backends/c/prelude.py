"""The hand-written C that generated code is set in."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Literal

from ...drivers.interface import ENTRY


@cache
def _parts() -> dict[str, str]:
    text = Path(__file__).with_name("prelude.h").read_text(encoding="utf-8")
    common, *rest = re.split(r"/\* (\w+) alone\. \*/\n", text)
    return {name: common + part for name, part in zip(rest[::2], rest[1::2], strict=True)}


def with_prelude(
    part: Literal["Kernels", "Sweeps"], cuda: bool, constants: Mapping[str, object], lines: Iterable[str]
) -> str:
    defines = {"CUDA": int(cuda), "ENTRY": ENTRY, **constants}
    heading = "".join(f"#define {name} {value}\n" for name, value in defines.items())
    return heading + _parts()[part].replace("/* The program. */", "\n".join(lines))
