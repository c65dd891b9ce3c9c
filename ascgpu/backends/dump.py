"""`ASCGPU_DUMP`: a kernel's or a sweep's IR, C and CUDA as files."""

from __future__ import annotations

import re
from hashlib import sha256
from typing import TYPE_CHECKING

from .. import config
from ..errors import ConfigError
from ..ir.printer import describe
from ..ir.statements import Program

if TYPE_CHECKING:
    from ..ir.sweep import Sweep


def dump_if_asked(subject: Program | Sweep, name: str = "") -> None:
    directory = config.directory("ASCGPU_DUMP")
    if directory is None:
        return
    from .c import C, render  # late, because a process seldom needs them all
    from .c.cuda import CUDA
    from .c.sweeps import SCHEDULES

    if not isinstance(subject, Program):
        texts = {"ir": subject.describe()} | {key: each(subject).source() for key, each in SCHEDULES.items()}
    else:
        texts = {"ir": describe(subject)} | {each.suffix: render(subject, each).text for each in (C, CUDA)}
        name = subject.name
    name = re.sub(r"\W", "_", name)[:60]
    stem = f"{name}-{sha256(texts['c'].encode()).hexdigest()[:8]}"
    try:
        directory.mkdir(parents=True, exist_ok=True)
        for suffix, text in texts.items():
            (directory / f"{stem}.{suffix}").write_text(text, encoding="utf-8")
    except OSError as error:
        raise ConfigError(f"ASCGPU_DUMP is {str(directory)!r}, which cannot be written: {error}") from error
