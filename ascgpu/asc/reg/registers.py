"""Data registers."""

from __future__ import annotations

import enum
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from ...chips import VECTOR
from ...dtypes import DType, uint32
from ...errors import CompileError
from ...ir.access import Access, Load, Memory, Scope
from ...ir.arithmetic import all_ones, bitcast
from ...ir.builder import store
from ...ir.expr import Expr, Value
from ..define import instruction, same_dtype, wide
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


class RegTrait(enum.Enum):
    """A 64-bit type can take a pair of registers, and so have as many lanes as a 32-bit one."""

    RegTraitNumOne = 1
    RegTraitNumTwo = 2

    def lane_type(self, dtype: DType) -> DType:
        """A type with as many lanes, and so the same mask bits, as `dtype` has under this trait."""
        if self is RegTrait.RegTraitNumOne:
            return dtype
        if dtype.size != 8:
            raise CompileError(f"{self.name} is for 64-bit types, not {dtype}.")
        return uint32


def lane_type_of(**operands: Any) -> DType:
    """Check that registers and tensors have one dtype, and the registers one trait; give its `lane_type`."""
    dtype = same_dtype(**operands)
    traits = {each.trait for each in operands.values() if isinstance(each, RegTensor)}
    if len(traits) > 1:
        raise CompileError("A pair of registers cannot meet a single one.")
    return traits.pop().lane_type(dtype)


class RegTensor:
    """A register of 256 bytes, which starts with every bit set. Instructions change it in place."""

    @register_instruction
    def __init__(self, dtype: DType, *, reg_trait: RegTrait = RegTrait.RegTraitNumOne) -> None:
        if dtype not in B8_TO_B64:
            raise CompileError(f"A register cannot hold {dtype}.")
        self.dtype, self.trait, self.lanes = dtype, reg_trait, lanes_of(reg_trait.lane_type(dtype))
        self._memory = Memory("register", Scope.REGISTER, VECTOR * reg_trait.value)
        self.write(all_ones(dtype))

    def access(self, dtype: DType | None = None, strides: Sequence[int] = (1,), at: Value = 0) -> Access:
        """It has no bounds, so it must stay in the register by construction."""
        if self.trait is RegTrait.RegTraitNumTwo and (dtype or self.dtype, tuple(strides)) != (
            self.dtype,
            (1,),
        ):
            raise CompileError("This form is not implemented for a pair of registers.")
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
        store(
            shape or [self._memory.size // value.dtype.size],
            (self.access(value.dtype, (*shape[1:], 1)), value),
        )
