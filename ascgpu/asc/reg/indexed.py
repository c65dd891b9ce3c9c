"""Gather and scatter."""

from __future__ import annotations

from ...check.require import require
from ...chips import BLOCK
from ...dtypes import DType, uint8, uint16, uint32, uint64, unsigned
from ...errors import CompileError
from ...ir.access import Access
from ...ir.arithmetic import cast
from ...ir.builder import load, reduce, store
from ...ir.expr import Expr, Lane
from ..define import forms, in_memory, same_dtype, supported
from ..instructions.types import COMMON
from ..tensors import LocalTensor
from .masks import MaskReg
from .registers import RegTensor, lanes_of, register_instruction, stored_as

_INDEX_TYPES = {1: (uint16,), 2: (uint16,), 4: (uint32,), 8: (uint32, uint64)}


def _lane_type(tensor: LocalTensor, data: RegTensor, index: RegTensor) -> DType:
    """The type of the lanes that an access has: bytes travel in 16-bit ones."""
    allowed = _INDEX_TYPES[tensor.dtype.size]
    if index.dtype not in allowed:
        raise CompileError(
            f"`index` must be {' or '.join(map(str, allowed))} for {tensor.dtype}, not {index.dtype}."
        )
    if tensor.dtype.size == 8 and index.lanes < data.lanes:
        raise CompileError(f"`index` has {index.lanes} lanes, and the data has {data.lanes}.")
    return uint16 if tensor.dtype.size == 1 else tensor.dtype


def _picked(name: str, tensor: LocalTensor, index: RegTensor, active: Expr | None) -> Access:
    """A gather may read anywhere in UB, as any register load may; a scatter must stay in its tensor."""
    dtype = uint8 if tensor.dtype.size == 1 else tensor.dtype
    return tensor.access(name, [0], dtype=dtype, index=index.read(), mask=active, confined=name == "dst")


def _gather_from_memory(dst: RegTensor, src: LocalTensor, index: RegTensor, mask: MaskReg) -> None:
    """`dst[i] = src[index[i]]`, and 0 in inactive lanes. Bytes are zero-extended into a 16-bit `dst`."""
    in_memory("UB", src=src)
    lane = _lane_type(src, dst, index)
    if src.dtype.size > 1:
        same_dtype(dst=dst, src=src)
    elif not dst.dtype.is_integer or unsigned(dst.dtype.size) is not uint16:
        raise CompileError(f"`dst` must be int16 or uint16 to gather {src.dtype}, not {dst.dtype}.")
    mask.specialise(
        dst.trait.lane_type(lane),
        lambda active: dst.write(cast(load(_picked("src", src, index, active)), lane)),
    )


def _gather_from_register(dst: RegTensor, src: RegTensor, index: RegTensor) -> None:
    """From a register, an index wraps around its lanes."""
    supported(stored_as(same_dtype(dst=dst, src=src)), COMMON)
    if index.dtype is not unsigned(dst.dtype.size):
        raise CompileError(f"`index` must be {unsigned(dst.dtype.size)} for {dst.dtype}, not {index.dtype}.")
    picked = load(src.from_lane(0, 0, index=index.read() & src.lanes - 1))
    dst.write(RegTensor.holding(picked).read())


gather = forms("gather", "V", _gather_from_memory, _gather_from_register, where="vf")


@register_instruction
def gather_b(dst: RegTensor, src: LocalTensor, index: RegTensor, mask: MaskReg) -> None:
    """Block k of `dst` is the one `index[k]` bytes into `src` if mask bit 4k is set, and else zeros."""
    in_memory("UB", src=src)
    same_dtype(dst=dst, src=src)
    if index.dtype is not uint32:
        raise CompileError(f"`index` must be uint32, not {index.dtype}.")
    words, active, offset = BLOCK // uint64.size, mask.bit(Lane(0) * 4), load(index.access(strides=(1, 0)))
    ragged = reduce("any", [8, 1], active & (offset % BLOCK != 0))
    require(~ragged, "misaligned-address", f"An active offset in `index` is not a multiple of {BLOCK}.")
    word = offset // BLOCK * words + cast(Lane(1), uint32)
    dst.write(
        load(src.access("src", [0, 0], dtype=uint64, index=word, mask=active, confined=False)), (8, words)
    )


@register_instruction
def scatter(dst: LocalTensor, src: RegTensor, index: RegTensor, mask: MaskReg) -> None:
    """`dst[index[i]] = src[i]` for active lanes, the highest winning. For bytes it is `src[2 * i]`."""
    same_dtype(dst=dst, src=src)
    in_memory("UB", dst=dst)
    lane = _lane_type(dst, src, index)

    def emit(active: Expr | None) -> None:
        target = _picked("dst", dst, index, active)
        store([lanes_of(src.trait.lane_type(lane))], (target, cast(src.read(lane), target.dtype)))

    mask.specialise(src.trait.lane_type(lane), emit)
