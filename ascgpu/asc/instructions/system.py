"""Where a core is in its launch, and what its chip is like."""

from __future__ import annotations

from ...chips import BLOCK, VECTOR
from ...ir.expr import Expr
from ..core import this_core
from ..frontend.scalars import binary
from ..signatures import Integer


def get_block_idx() -> Expr:
    return this_core().block


def get_block_num() -> Expr:
    return this_core().blocks


def get_vec_len() -> int:
    """Bytes in a vector register; 0 on chips that have none."""
    return VECTOR if this_core().chip.arch == 3510 else 0


def get_data_block_size_in_bytes() -> int:
    return BLOCK


def ceildiv(x: Integer, y: Integer) -> Integer:
    """`x / y` rounded up. It works on the host too."""
    inexact: Integer = binary("!=", binary("%", x, y), 0)
    if isinstance(x, Expr) or isinstance(y, Expr):
        inexact = binary("&", inexact, binary("==", binary(">", x, 0), binary(">", y, 0)))  # `//` truncated
    rounded: Integer = binary("+", binary("//", x, y), inexact)
    return rounded
