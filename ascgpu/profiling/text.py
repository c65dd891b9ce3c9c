"""A profile for the terminal."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator

from ..asc.instruments.counting.records import Launch, Launches
from ..errors import columns_of
from . import tables

_SOURCE_LETTERS = 48
_PROSE_COLUMNS = 110


def as_text(launches: Launches) -> str:
    terms = textwrap.fill(f"{tables.CAVEAT} Instruction: {tables.INSTRUCTION}", _PROSE_COLUMNS)
    ending = [*tables.left_out(launches), terms if launches else tables.NOTHING]
    return "\n\n".join([*(part for launch in launches for part in _parts(launch)), "\n".join(ending)])


def _parts(launch: Launch) -> Iterator[str]:
    remarks = (textwrap.fill(each, _PROSE_COLUMNS) for each in tables.remarks(launch))
    yield "\n".join([f"== {launch.kernel}: {tables.summary(launch)}", *remarks])
    for make in (tables.pipes, tables.balance, tables.memories, tables.buffers, tables.lines):
        if (table := make(launch)).rows:
            yield _aligned(table)


def _aligned(table: tables.Table) -> str:
    rows = [list(map(_shown, map(str, row), table.kinds)) for row in (table.headings, *table.rows)]
    widths = [max(map(columns_of, column)) for column in zip(*rows, strict=True)]

    def padded(cell: str, kind: str, width: int) -> str:
        gap = " " * (width - columns_of(cell))
        return gap + cell if kind == "n" else cell + gap

    return "\n".join("  " + "  ".join(map(padded, row, table.kinds, widths)).rstrip() for row in rows)


def _shown(cell: str, kind: str) -> str:
    """A terminal would obey the control characters in a user's text."""
    text = "".join(letter if letter.isprintable() else " " for letter in cell)
    return text[: _SOURCE_LETTERS - 3] + "..." if kind == "c" and len(text) > _SOURCE_LETTERS else text
