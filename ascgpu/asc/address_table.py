"""The table through which a kernel turns a device address that it has loaded into a pointer.

Its words are the number of rows, then the rows in order of address.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..dtypes import int64
from ..ir.access import ONE, ZERO
from ..ir.arithmetic import cast, where
from ..ir.builder import current, let, load
from ..ir.control import Junction, branch, loop
from ..ir.expr import Expr, Value
from .areas import ADDRESSES


class Region(NamedTuple):
    """The allocation or array that a pointer came from, which it can never leave."""

    base: Expr
    size: Expr
    argument: Expr


class Row(NamedTuple):
    address: int
    size: int
    base: int


def table_of(rows: Iterable[Row]) -> NDArray[np.int64]:
    ordered = [Row(0, 0, 0), *sorted(rows)]  # stray addresses fall to the first
    return np.array([len(ordered), *(word for row in ordered for word in row)], np.int64)


def _field(row: Expr, name: str) -> Expr:
    return load(ADDRESSES.word(1 + row * len(Row._fields) + Row._fields.index(name)))


def resolve(address: Value, argument: Value) -> tuple[Region, Expr]:
    """The region that holds an address, and the offset into it. A stray one gets an empty region."""
    builder, key, address = current(), (object(), "rows"), let(cast(address, int64), "address")
    builder.set(key, (ZERO, load(ADDRESSES.word(0))))

    def bisect(end: Junction) -> None:
        low, high = builder.get(key)
        branch(high - low <= ONE, end.jump)
        middle = let((low + high) >> 1, "middle")
        above = _field(middle, "address") <= address
        builder.set(key, (let(where(above, middle, low)), let(where(above, high, middle))))

    loop(bisect)
    row = builder.get(key)[0]
    offset, size = let(address - _field(row, "address"), "offset"), _field(row, "size")
    inside = (offset >= 0) & (offset <= size)
    base = let(where(inside, _field(row, "base"), 0), "base")
    return Region(base, let(where(inside, size, 0), "size"), let(cast(argument, int64))), let(
        where(inside, offset, 0)
    )
