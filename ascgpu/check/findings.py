"""From what a launch recorded to the warnings and the error that the user sees."""

from __future__ import annotations

import warnings
from collections.abc import Iterable
from typing import NamedTuple

from ..errors import KernelError, KernelWarning
from ..ir.statements import Program


class Finding(NamedTuple):
    rank: int
    subcore: int
    site: int
    """The index into the program's sites."""
    values: tuple[int, ...]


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
        details = (site.kind, site.explain(*values) + which, site.location, rank, site.pipe)
        if site.fatal:
            raise KernelError(*details)
        line = (site.location.filename, site.location.lineno)
        if (site.kind, line) not in warned:
            warned.add((site.kind, line))
            warnings.warn_explicit(KernelWarning(*details), KernelWarning, *line)
