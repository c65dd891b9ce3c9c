"""The log that kernels print through. Each core appends to a part of its own, and the host sorts it out.

A part is words: how many follow, then entries. An entry is its block, its printer, its length, its bytes.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from ..check.require import report
from ..drivers import Buffer, Driver
from ..dtypes import int64, uint8
from ..ir.access import ONE, Access, Load
from ..ir.arithmetic import cast
from ..ir.builder import load, store
from ..ir.control import branch
from ..ir.expr import SLOT, SUBCORE, Expr
from .areas import LOG
from .core import this_core
from .define import wide

PART_BYTES = 1 << 20
"""As much as a core can print on the chip."""
_PART_WORDS = PART_BYTES // int64.size
_HEADING_WORDS = 3
Printer = Callable[[bytes], str]


def append(printer: Printer, words: Sequence[Expr], data: tuple[Access, Expr] | None = None) -> None:
    """Log some words, and after them perhaps so many bytes of an access."""
    core = this_core()
    number, nbytes = len(core.printers), wide(int64.size * len(words) + (data[1] if data else 0))
    core.printers.append(printer)
    part = wide(cast(SLOT * core.kernel_type.core_count + SUBCORE, int64) * _PART_WORDS)
    used = load(LOG.word(part))
    total = wide(used + _HEADING_WORDS + (nbytes + 7) // 8)

    def write() -> None:
        everything = [core.block, wide(number), nbytes, *words]
        entry = [(LOG.word(part + used + 1 + at), cast(word, int64)) for at, word in enumerate(everything)]
        if data:
            start = wide((part + used + 1 + len(everything)) * int64.size)
            store([data[1]], (Access(LOG.memory, uint8, LOG.base, start, (ONE,)), Load(data[0])))
        store((), *entry, (LOG.word(part), total))

    full = f"The core has printed its {PART_BYTES >> 20} MiB, so this is dropped."
    branch(total >= _PART_WORDS, lambda: report("print-overflow", full), write)


def texts(log: Buffer, driver: Driver, printers: Sequence[Printer], last_block: int) -> Iterator[str]:
    """What the blocks up to one printed: in order of block, then of core, then of time."""
    entries = []
    for start in range(0, len(log.array), PART_BYTES):
        part = Buffer(log.address + start, log.array[start : start + PART_BYTES])
        words = driver.read_words(part, 1 + int(driver.read_words(part, 1)[0]))[1:]
        while len(words):
            block, printer, nbytes = words[:_HEADING_WORDS].tolist()
            entries.append((block, printer, words[_HEADING_WORDS:].view(np.uint8)[:nbytes].tobytes()))
            words = words[_HEADING_WORDS + (nbytes + 7) // 8 :]
    for block, printer, content in sorted(entries, key=lambda entry: entry[0]):
        if block <= last_block:
            yield printers[printer](content)
