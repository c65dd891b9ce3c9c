"""`ASCGPU_DUMP`: a program's IR, C and CUDA as files."""

from __future__ import annotations

import re
from hashlib import sha256

from .. import config
from ..errors import ConfigError
from ..ir.printer import describe
from ..ir.statements import Program
from .c import CUDA, C, render


def dump_is_asked() -> bool:
    return config.directory("ASCGPU_DUMP") is not None


def dump_if_asked(program: Program) -> None:
    directory = config.directory("ASCGPU_DUMP")
    if directory is None:
        return
    texts = {"ir": describe(program)} | {each.suffix: render(program, each).text for each in (C, CUDA)}
    name = re.sub(r"\W", "_", program.name)[:60]
    stem = f"{name}-{sha256(texts['c'].encode()).hexdigest()[:8]}"
    try:
        directory.mkdir(parents=True, exist_ok=True)
        for suffix, text in texts.items():
            (directory / f"{stem}.{suffix}").write_text(text, encoding="utf-8")
    except OSError as error:
        raise ConfigError(f"ASCGPU_DUMP is {str(directory)!r}, which cannot be written: {error}") from error
