"""A launch's tables, as the terminal and the page both show them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from ..asc.instruments.counting.records import Core, Counts, Launch, Launches, Line, MemoryUse
from ..check.ordering import ALL
from ..errors import Location

CAVEAT = "These are counts from a functional simulator. They are not timings of any hardware."
INSTRUCTION = (
    "One call of the kernel API that a core runs, whatever its count or repeats. In a vector function each "
    "register instruction is one, on V. Queue, flag and buffer calls are on S. Scalar arithmetic and "
    "branches are not counted."
)
NOTHING = "No kernel was launched. Operators of `ops` and `acl` are not kernels, and have no counts."
_MEMORIES = ("GM", "L1", "L0A", "L0B", "L0C", "BIAS", "FIXBUF", "UB")


class Share(NamedTuple):
    """A cell that the page also draws as a bar."""

    text: str
    fraction: float

    def __str__(self) -> str:
        return self.text


class Spread(NamedTuple):
    """A number for each core, which only the page has room for."""

    amounts: Mapping[str, int]

    def __str__(self) -> str:
        return ""


class Sum(NamedTuple):
    """Numbers of bytes, each with its memory."""

    terms: Sequence[tuple[str, str]]

    def __str__(self) -> str:
        return " + ".join(map(" ".join, self.terms)) or "-"


Cell = str | Share | Spread | Sum


class Table(NamedTuple):
    headings: Sequence[str]
    kinds: str
    """A letter for each column: `n` for a number, `t` for text and `c` for code."""
    rows: Sequence[Sequence[Cell]]


def plural(number: int, noun: str, ending: str = "s") -> str:
    return f"{number:,} {noun}{ending * (number != 1)}"


def place_of(where: Location | Line) -> str:
    return f"{Path(where.filename).name}:{where.lineno}"


def summary(launch: Launch) -> str:
    cores = [plural(len(some), f"{side} core") for side, some in _sides(launch)]
    repeats = f"; {launch.times:,} launches, each with these counts" * (launch.times > 1)
    return f"{plural(launch.blocks, 'block')} on {' and '.join(cores)} of {launch.chip}{repeats}"


def remarks(launch: Launch) -> Iterator[str]:
    if not launch.finished:
        yield "This launch did not finish. Counts go as far as each core got; touched bytes may be missing."
    if ALL in launch.pipes:
        names = ", ".join(dict.fromkeys(line.instruction for line in launch.lines if line.pipe == ALL))
        yield (
            f"ALL stands for calls that belong to no one pipe ({names}). Each counts once, on the core that "
            "calls it. A Matmul's instructions on the cube, and its use of L1 and L0, are not simulated."
        )
    if names := ", ".join(dict.fromkeys(line.instruction for line in launch.lines if line.is_high_level)):
        yield f"A high-level call ({names}) counts once, with no lanes; on a chip it is many instructions."
    if any(memory.is_cut for memory in launch.memories):
        yield "A core placed more buffers than a profile keeps, so the later ones are missing."


def left_out(launches: Launches) -> Iterator[str]:
    for kernel, number in launches.left_out.items():
        yield f"Left out: {plural(number, 'more launch', 'es')} of {kernel}, with other counts."


def _sides(launch: Launch) -> list[tuple[str, list[Core]]]:
    return [(side, list(cores)) for side, cores in groupby(launch.cores, attrgetter("side"))]


def _number(amount: int) -> str:
    return f"{amount:,}" if amount else "-"


def _percent(part: int, whole: int) -> Share:
    """Only all of it is 100%, and only none of it 0%."""
    percent = 100 * part / whole if part in (0, whole) else min(max(100 * part / whole, 0.1), 99.9)
    return Share(f"{percent:.1f}%", part / whole)


def _bytes(amounts: Mapping[str, int]) -> Sum:
    return Sum([(f"{amounts[name]:,}", name) for name in _MEMORIES if amounts.get(name)])


def lane_use(counts: Counts) -> str | Share:
    return _percent(counts.active_lanes, counts.issued_lanes) if counts.issued_lanes else "-"


def pipes(launch: Launch) -> Table:
    rows: list[list[Cell]] = [
        [
            *(pipe, _number(each.instructions), _bytes(each.read), _bytes(each.written)),
            f"{each.active_lanes:,} of {each.issued_lanes:,}" if each.issued_lanes else "-",
            lane_use(each),
        ]
        for pipe, each in launch.pipes.items()
    ]
    return Table(
        ("pipe", "instructions", "bytes read", "bytes written", "active lanes", "lane use"), "tnnnnn", rows
    )


def balance(launch: Launch) -> Table:
    def on_pipe(pipe: str) -> Callable[[Core], int]:
        return lambda core: core.pipes[pipe].instructions if pipe in core.pipes else 0

    measures = {f"{pipe} instructions": on_pipe(pipe) for pipe in launch.pipes} | {
        "active lanes": lambda core: sum(each.active_lanes for each in core.pipes.values()),
        "GM bytes read": lambda core: sum(each.read["GM"] for each in core.pipes.values()),
        "GM bytes written": lambda core: sum(each.written["GM"] for each in core.pipes.values()),
    }
    rows: list[list[Cell]] = []
    for side, cores in _sides(launch):
        for name, measure in measures.items():
            amounts = {core.name: measure(core) for core in cores}
            least, most = (pick(amounts, key=amounts.__getitem__) for pick in (min, max))
            if total := sum(amounts.values()):
                least_on, most_on = ("all", "all") if amounts[least] == amounts[most] else (least, most)
                mean = f"{total / len(cores):,.2f}".removesuffix(".00")
                evenness = _percent(total, amounts[most] * len(cores))
                ends = f"{amounts[least]:,}", least_on, mean, f"{amounts[most]:,}", most_on
                rows.append([side, name, *ends, evenness, Spread(amounts)])
    headings = ("side", "per core", "least", "on", "mean", "most", "on", "mean / most", "")
    return Table(headings, "ttntnntnt", rows)


def memories(launch: Launch) -> Table:
    rows: list[list[Cell]] = [
        [
            *(title_of(each, launch), _number(each.size)),
            *(_number(each.reserved), _percent(each.reserved, each.size)),
            *(_number(each.touched), _percent(each.touched, each.size)),
        ]
        for each in launch.memories
    ]
    return Table(("memory", "bytes", "reserved", "of memory", "touched", "of memory"), "tnnnnn", rows)


def title_of(memory: MemoryUse, launch: Launch) -> str:
    is_shared = sum(each.name == memory.name for each in launch.memories) > 1
    return memory.name + f" ({memory.side} core)" * is_shared


def buffers(launch: Launch) -> Table:
    rows: list[list[Cell]] = [
        [
            *(title_of(memory, launch), each.name, each.kind, f"{each.start:,}"),
            f"{each.buffers} x " * (each.buffers > 1) + f"{each.nbytes:,}",
            *(_number(each.touched), _percent(each.touched, each.reserved)),
            place_of(each.location),
        ]
        for memory in launch.memories
        for each in memory.buffers
    ]
    headings = ("memory", "buffer", "kind", "at byte", "reserved", "touched", "of reserved", "line")
    return Table(headings, "tctnnnnt", rows)


def lines(launch: Launch) -> Table:
    rows: list[list[Cell]] = [
        [
            *(place_of(line), line.instruction, line.pipe),
            *(_number(line.counts.instructions), _bytes(line.counts.read), _bytes(line.counts.written)),
            *(lane_use(line.counts), line.source),
        ]
        for line in launch.lines
    ]
    headings = ("line", "instruction", "pipe", "count", "bytes read", "bytes written", "lane use", "source")
    return Table(headings, "tttnnnnc", rows)
