"""Data registers."""

from __future__ import annotations

import enum
from collections.abc import Callable, Sequence
from typing import TypeVar

from ...chips import VECTOR
from ...dtypes import DType
from ...errors import CompileError
from ...ir.access import Access, Load, Memory, Scope
from ...ir.arithmetic import all_ones, bitcast
from ...ir.builder import store
from ...ir.expr import Expr, Value
from ..define import instruction, wide
from ..instructions.types import B8_TO_B64

_F = TypeVar("_F", bound=Callable[..., object])


def register_instruction(function: _F) -> _F:
    return instruction("V", where="vf")(function)


def lanes_of(dtype: DType) -> int:
    return VECTOR // dtype.size


class MaskMergeMode(enum.Enum):
    """What becomes of a destination's inactive lanes."""

    ZEROING = enum.auto()
    MERGING = enum.auto()


class RegTensor:
    """A register of 256 bytes, which starts with every bit set. Instructions change it in place."""

    @register_instruction
    def __init__(self, dtype: DType) -> None:
        if dtype not in B8_TO_B64:
            raise CompileError(f"A register cannot hold {dtype}.")
        self.dtype = dtype
        self._memory = Memory("register", Scope.REGISTER, VECTOR)
        self.write(all_ones(dtype))

    def access(self, dtype: DType | None = None, strides: Sequence[int] = (1,), at: Value = 0) -> Access:
        """It has no bounds, so it must stay in the register by construction."""
        return Access(self._memory, dtype or self.dtype, offset=wide(at), strides=tuple(map(wide, strides)))

    def read(self, dtype: DType | None = None, shape: Sequence[int] = (1,)) -> Expr:
        """Its lanes, as its own type or as another, in one row or in two dimensions."""
        dtype = dtype or self.dtype
        held = (
            self.dtype if dtype.size == self.dtype.size else dtype
        )  # one type keeps it in a GPU's registers
        return bitcast(Load(self.access(held, (*shape[1:], 1))), dtype)

    def write(self, value: Expr, shape: Sequence[int] = ()) -> None:
        if value.dtype.size == self.dtype.size:
            value = bitcast(value, self.dtype)
        store(shape or [lanes_of(value.dtype)], (self.access(value.dtype, (*shape[1:], 1)), value))
