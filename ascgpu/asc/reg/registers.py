"""Data registers."""

from __future__ import annotations

import enum
from collections.abc import Callable
from typing import TypeVar

from ...chips import VECTOR
from ...dtypes import DType
from ...errors import CompileError
from ...ir.access import ONE, Access, Load, Memory, Scope
from ...ir.arithmetic import all_ones
from ...ir.builder import store
from ...ir.expr import Expr
from ..define import instruction
from ..instructions.vector import B8_TO_B64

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

    def access(self, dtype: DType | None = None) -> Access:
        return Access(self._memory, dtype or self.dtype, strides=(ONE,))

    def read(self, dtype: DType | None = None) -> Expr:
        """Its lanes, as its own type or as another."""
        return Load(self.access(dtype))

    def write(self, value: Expr) -> None:
        store([lanes_of(value.dtype)], (self.access(value.dtype), value))
