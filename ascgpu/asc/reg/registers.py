"""Data registers."""

from __future__ import annotations

import copy
import enum
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, TypeVar

from ...chips import VECTOR
from ...dtypes import CODES, DType, bool_, uint8, uint32
from ...errors import CompileError
from ...ir.access import Access, Load, Memory, Scope
from ...ir.arithmetic import all_ones, bitcast
from ...ir.builder import load, store
from ...ir.expr import Expr, Value
from ..define import Refusal, checked, instruction, same_dtype, wide
from ..instructions.types import B8_TO_B64

_F = TypeVar("_F", bound=Callable[..., object])


def register_instruction(function: _F) -> _F:
    return instruction("V", where="vf")(function)


ANY_TYPE = (*B8_TO_B64, bool_, *CODES)


def stored_as(dtype: DType) -> DType:
    """Bools and codes are no more than bytes to a register."""
    return uint8 if dtype.kind in ("bool", "code") else dtype


def lanes_of(dtype: DType) -> int:
    return VECTOR // dtype.size


class MaskMergeMode(enum.Enum):
    """What becomes of a destination's inactive lanes."""

    UNKNOWN = 0
    MERGING = 1
    ZEROING = 2


ZEROING, MERGING = MaskMergeMode.ZEROING, MaskMergeMode.MERGING


def one_of(name: str, mode: enum.Enum, *allowed: enum.Enum) -> None:
    if mode not in allowed:
        listing = " or ".join(each.name for each in allowed)
        raise Refusal("param-range", f"`{name}` is {mode.name}, where this form takes {listing}.")


class HighLowPart(enum.Enum):
    LOWEST = 0
    HIGHEST = 1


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


@cache
def _spare(number: int, nbytes: int) -> Memory:
    return Memory(f"spare{number}", Scope.REGISTER, nbytes)


class RegTensor:
    """A register of 256 bytes, which starts with every bit set. Instructions change it in place."""

    @register_instruction
    def __init__(self, dtype: DType, *, reg_trait: RegTrait = RegTrait.RegTraitNumOne) -> None:
        self._allocate(dtype, reg_trait)
        self.write(all_ones(self._held))

    def _allocate(self, dtype: DType, trait: RegTrait) -> None:
        self.trait, self._held = trait, stored_as(dtype)
        self._memory = Memory("register", Scope.REGISTER, VECTOR * trait.value)
        self._retype(dtype)

    def _retype(self, dtype: DType) -> None:
        if dtype not in ANY_TYPE:
            raise CompileError(f"A register cannot hold {dtype}.")
        self.dtype, self.lanes = dtype, lanes_of(self.trait.lane_type(dtype))

    @classmethod
    def holding(
        cls,
        value: Expr,
        shape: Sequence[int] = (),
        trait: RegTrait = RegTrait.RegTraitNumOne,
        *,
        spare: int | None = None,
    ) -> RegTensor:
        """A register for an intermediate result.

        On a GPU, one whose lanes move takes shared memory, which is scarce. So it should be one of the
        numbered spares that all instructions have in common.
        """
        register = object.__new__(cls)
        register._allocate(value.dtype, trait)
        if spare is not None:
            register._memory = _spare(spare, register._memory.size)
        register.write(value, shape)
        return register

    @checked
    def reinterpret_cast(self, dtype: DType) -> RegTensor:
        """The same register as another type, which in C++ is `(RegTensor<T>&)reg`."""
        view = copy.copy(self)
        view._retype(dtype)
        return view

    def access(self, dtype: DType | None = None, strides: Sequence[int] = (1,), at: Value = 0) -> Access:
        """It has no bounds, so it must stay in the register by construction."""
        dtype = dtype or stored_as(self.dtype)
        if self.trait is RegTrait.RegTraitNumTwo and (dtype, tuple(strides)) != (self._held, (1,)):
            raise CompileError("This form is not implemented for a pair of registers.")
        return Access(self._memory, dtype, offset=wide(at), strides=tuple(map(wide, strides)))

    def from_lane(self, first: int, *strides: int, index: Expr | None = None) -> Access:
        """Some of its own lanes. Like `access` it has no bounds."""
        offset, steps = wide(first * self.dtype.size), tuple(map(wide, strides))
        return Access(self._memory, stored_as(self.dtype), offset=offset, strides=steps, index=index)

    def require_apart(self, other: RegTensor) -> None:
        if self._memory is other._memory:
            raise Refusal(
                "operand-overlap", "two operands that must be different registers are the same one."
            )

    def lowest(self) -> Expr:
        return load(self.from_lane(0))

    def read(self, dtype: DType | None = None, shape: Sequence[int] = (1,)) -> Expr:
        """Its lanes, as its own type or as another, in one row or in two dimensions."""
        dtype = stored_as(dtype or self.dtype)
        return bitcast(Load(self.access(self._as_held(dtype), (*shape[1:], 1))), dtype)

    def write(self, value: Expr, shape: Sequence[int] = ()) -> None:
        value = bitcast(value, self._as_held(value.dtype))
        store(
            shape or [self._memory.size // value.dtype.size],
            (self.access(value.dtype, (*shape[1:], 1)), value),
        )

    def _as_held(self, dtype: DType) -> DType:
        """Keeping to one type lets a GPU keep it in its own registers."""
        return self._held if dtype.size == self._held.size else dtype
