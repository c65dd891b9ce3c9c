"""From what a launch recorded to the warnings and the error that the user sees."""

from __future__ import annotations

import warnings
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from ..errors import KernelError, KernelWarning
from ..ir.access import GLOBAL, LOADED, MEMBER, Memory
from ..ir.statements import Program, Suspend

_MOST_SHOWN = 6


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
    warned, ordered = (
        set(),
        sorted(findings, key=lambda each: (each.rank, program.sites[each.site].fatal, each)),
    )
    for rank, subcore, index, values in ordered:
        site = program.sites[index]
        which = f"\nThis is on the block's {program.core_names[subcore]}." * (program.subcores > 1)
        kind = site.classify(*values) if site.classify else site.kind
        others = _blocked_cores(program, ordered, index) if kind == "deadlock" else ""
        details = (kind, site.explain(*values) + which + others, site.location, rank, site.pipe)
        if site.fatal:
            raise KernelError(*details)
        line = (site.location.filename, site.location.lineno)
        if (kind, line) not in warned:
            warned.add((kind, line))
            warnings.warn_explicit(KernelWarning(*details), KernelWarning, *line)


def _blocked_cores(program: Program, findings: Sequence[Finding], first: int) -> str:
    """What each core waits for, if that site is a wait between cores. They all report in the same round."""
    waits = {each.site for each in program.statements if isinstance(each, Suspend)}
    blocked = [each for each in findings if program.sites[each.site] in waits]
    if program.sites[first] not in waits or len(blocked) < 2:
        return ""
    groups: defaultdict[tuple[int, int, str], list[int]] = defaultdict(list)
    for rank, subcore, index, values in blocked:
        site = program.sites[index]
        groups[subcore, site.location.lineno, site.explain(*values).partition(";")[0]].append(rank)
    lines = [
        f"\n  {program.core_names[subcore]} of block{'s' * (len(ranks) > 1)} {_runs(ranks)}, "
        f"at line {line}: {text}"
        for (subcore, line, text), ranks in groups.items()
    ]
    rest = sum(len(ranks) for ranks in list(groups.values())[_MOST_SHOWN:])
    return f"\n{len(blocked)} cores are blocked:{''.join(lines[:_MOST_SHOWN])}" + f"\n  and {rest} more" * (
        rest > 0
    )


def _runs(numbers: Sequence[int]) -> str:
    """Rising numbers, as in `0-3, 5`."""
    runs = [
        [each for _, each in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])
    ]
    texts = [f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs]
    return ", ".join(texts[:_MOST_SHOWN]) + ", ..." * (len(texts) > _MOST_SHOWN)
