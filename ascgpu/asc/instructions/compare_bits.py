"""Bits that stand for elements, in UB or in the CMPMASK register.

Instructions work on hidden flags instead, a byte for each element, so that each pass is a plain one.
"""

from __future__ import annotations

from ...chips import VECTOR
from ...dtypes import DType, int32, uint8, uint64
from ...formulas.bits import EVERY_BYTE, pack_bytes
from ...ir.access import Access
from ...ir.arithmetic import all_ones, cast, const, maximum, where
from ...ir.builder import load, stateful, store
from ...ir.expr import Expr, Value
from ..core import CoreState
from ..define import in_memory, instruction, wide
from ..signatures import Integer
from ..tensors import LocalTensor, scratch
from .repeats import Operand, VectorMask

REGISTER_BYTES = 16


@stateful
class CompareMask(CoreState):
    low: Expr = all_ones(uint64)
    high: Expr = all_ones(uint64)

    def read_from(self, tensor: LocalTensor) -> None:
        self.low, self.high = map(load, _words(tensor, "src"))

    def write_to(self, tensor: LocalTensor) -> None:
        for access, word in zip(_words(tensor, "dst"), (self.low, self.high), strict=True):
            store((), (access, word))


def _words(tensor: LocalTensor, name: str) -> list[Access]:
    return [
        tensor.access(name, dtype=uint64, at=at, align=REGISTER_BYTES, whole_blocks=True) for at in (0, 8)
    ]


@instruction("V")
def get_cmp_mask(dst: LocalTensor) -> None:
    """Store the register's 16 bytes."""
    in_memory("UB", dst=dst)
    CompareMask.of_core().write_to(dst)


@instruction("V")
def set_cmp_mask(src: LocalTensor) -> None:
    """Load 16 bytes for a `select` without a mask: by its mode, the bits, the scalar or the bits' address."""
    in_memory("UB", src=src)
    CompareMask.of_core().read_from(src)


def register_image() -> LocalTensor:
    """Hidden room for the register's bytes."""
    return scratch(uint8, "compare_mask", 2 * REGISTER_BYTES)


def flags() -> Operand:
    return Operand("flags", scratch(uint8), follows=True)


def bytes_for(elements: Value) -> Expr:
    return wide(maximum(wide(cast(elements, int32)), 0) + 7 >> 3)


def bytes_for_repeats(repeat_times: Integer, dtype: DType) -> Expr:
    """How many bytes of bits go with the repeats that the mask's mode now makes."""
    state, in_repeats = VectorMask.of_core(), wide(cast(repeat_times, uint8)) * (VECTOR // dtype.size)
    return bytes_for(where(state.counter_mode, wide(state.low), in_repeats))


def _groups(*strides: Value) -> Access:
    """The flags, eight at a time."""
    return flags().tensor.access("flags", strides, dtype=uint64)


def clear_flags(nbytes: Value) -> None:
    store([nbytes], (_groups(1), const(0, uint64)))


def pack_flags(dst: LocalTensor, nbytes: Value) -> None:
    """Flags that are 0 or 1, as bits."""
    packed = cast(pack_bytes(load(_groups(1))), uint8)
    store([nbytes], (dst.access("dst", [1], dtype=uint8), packed))


def unpack_flags(bits: LocalTensor, nbytes: Value, times: Value = 1) -> None:
    """Set each flag to 0 or not as its bit is, going through the same bits so many times."""
    byte = load(bits.access("sel_mask", [0, 1], dtype=uint8, whole_blocks=True))
    store([times, nbytes], (_groups(nbytes, 1), cast(byte, uint64) * EVERY_BYTE & 0x8040201008040201))
