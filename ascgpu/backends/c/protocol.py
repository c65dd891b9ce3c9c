"""How Python and generated code talk: the argument struct going in, the control block coming back.

The control block is int64 words: a header, then for each core one record per site and, if the program
waits, the core's saved state. A record is the rank plus one, then the reported values.
"""

from __future__ import annotations

import enum
from collections.abc import Sequence

from ...ir.expr import Input
from ...ir.statements import MAX_REPORTED_VALUES


class Header(enum.IntEnum):
    HALT = 0
    """`ABORT` less one and less the lowest rank that has faulted; 0 while none has."""
    REPORTED = 1
    BLOCKED = 2
    SIGNALLED = 3


HEADER_WORDS = len(Header)
RECORD_WORDS = 1 + MAX_REPORTED_VALUES
CELL = 8
"""Bytes that each parameter takes in the argument struct."""
FIXED_ARGUMENTS = "=QQQii"
"""The pool, the control block, the lock of atomic maps, the slots, and whether the launch is stuck."""

_FORMATS = {"bool": "?", "int": "bhiq", "uint": "BHIQ", "float": "xHfd"}


def packing(parameters: Sequence[Input]) -> str:
    """The `struct` format of the argument struct."""
    dtypes = [parameter.dtype for parameter in parameters]
    cells = (f"{_FORMATS[each.kind][each.size.bit_length() - 1]}{CELL - each.size}x" for each in dtypes)
    return FIXED_ARGUMENTS + "".join(cells)
