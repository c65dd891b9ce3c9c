"""From what a launch recorded to the warnings and the error that the user sees."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..errors import KernelError, KernelWarning
from ..ir.access import GLOBAL, LOADED, MEMBER, Memory
from ..ir.statements import Program


class Finding(NamedTuple):
    rank: int
    subcore: int
    site: int
    """The index into the program's sites."""
    values: tuple[int, ...]


def memory_name(memory: Memory, argument: int, arguments: Sequence[str]) -> str:
    """What to call a local memory, or the part of GM that one of the kernel's arguments leads to."""
    if memory is not GLOBAL:
        return memory.name
    if argument < 0:
        return "the memory behind a loaded address" if argument == LOADED else "the system workspace"
    member, number = divmod(argument, MEMBER)
    return f"`{arguments[number]}{f'[{member - 1}]' if member else ''}`"


def bytes_of(low: int, high: int, memory: Memory, argument: int, arguments: Sequence[str]) -> str:
    return f"bytes {low}..{high - 1} of {memory_name(memory, argument, arguments)}"


def deliver(program: Program, findings: Iterable[Finding]) -> None:
    """Warn once per line and kind, and raise the fault of the lowest rank.

    Higher ranks are halted at a moment that depends on timing, so what they found is left out.
    """
    warned = set()
    for rank, subcore, index, values in sorted(
        findings, key=lambda each: (each.rank, program.sites[each.site].fatal, each)
    ):
        site = program.sites[index]
        which = f"\nThis is on the block's {program.core_names[subcore]}." * (program.subcores > 1)
        kind = site.classify(*values) if site.classify else site.kind
        details = (kind, site.explain(*values) + which, site.location, rank, site.pipe)
        if site.fatal:
            raise KernelError(*details)
        line = (site.location.filename, site.location.lineno)
        if (kind, line) not in warned:
            warned.add((kind, line))
            warnings.warn_explicit(KernelWarning(*details), KernelWarning, *line)
