"""What a kernel can ask of the compiler."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ..chips import BLOCK, Chip
from ..dtypes import DType, int32
from ..errors import CompileError
from ..ir.arithmetic import cast, const
from ..ir.expr import Expr
from .core import this_core
from .define import checked
from .frontend.scalars import constant
from .signatures import Number

__all__ = [
    "DEFAULT_C0_SIZE",
    "ONE_BLK_SIZE",
    "TOTAL_L0C_SIZE",
    "TOTAL_L1_SIZE",
    "number",
    "property",
    "static_assert",
]


@dataclass(frozen=True, eq=False)
class Property:
    """A size in bytes, which `property` reads."""

    of: Callable[[Chip], int]


DEFAULT_C0_SIZE = ONE_BLK_SIZE = Property(lambda chip: BLOCK)
TOTAL_L0C_SIZE = Property(lambda chip: chip.memories["L0C"])
TOTAL_L1_SIZE = Property(lambda chip: chip.memories["L1"])


@checked
def property(prop: Property) -> Expr:
    return const(prop.of(this_core().chip), int32)


@checked
def number(value: Number, dtype: DType) -> Expr:
    """A scalar of a given type."""
    return cast(value, dtype)


def static_assert(condition: Any, message: str = "") -> None:
    if not constant(condition, "The condition of a static_assert"):
        raise CompileError(f"The static assertion failed{f': {message}' if message else '.'}")
