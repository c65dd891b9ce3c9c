"""The ways in which a register load or store finds its address."""

from __future__ import annotations

import enum
from collections.abc import Callable

from ...check.require import require
from ...dtypes import DType, int32, uint16, uint32
from ...errors import CompileError
from ...ir.access import ZERO
from ...ir.builder import stateful
from ...ir.expr import Expr
from ...ir.merge import Stateful
from ..define import fit, in_memory, must_use, wide
from ..signatures import Integer, check_argument
from ..tensors import LocalTensor
from .registers import register_instruction


class PostLiteral(enum.Enum):
    POST_MODE_NORMAL = enum.auto()
    POST_MODE_UPDATE = enum.auto()


class DataCopyMode(enum.Enum):
    DATA_BLOCK_COPY = enum.auto()


@stateful
class AddrReg(Stateful):
    """Both in bytes. The step is the last of the strides that made the offset."""

    offset: Expr = ZERO
    step: Expr = ZERO


Offset = Integer | AddrReg | None


@register_instruction
def create_addr_reg(dtype: DType, *indices_and_strides: object) -> AddrReg:
    """The sum of one to four products of an index and a stride, in elements."""
    if len(indices_and_strides) not in (2, 4, 6, 8):
        raise CompileError("create_addr_reg takes a dtype, and one to four pairs of an index and a stride.")
    numbers = [check_argument("index or stride", each, Integer) for each in indices_and_strides]
    indices = [fit("index", each, uint16) for each in numbers[::2]]
    strides = [wide(fit("stride", each, uint32) * dtype.size) for each in numbers[1::2]]
    products = (index * stride for index, stride in zip(indices, strides, strict=True))
    return must_use(AddrReg(wide(sum(products, ZERO)), strides[-1]))


def addressed(
    pointer: LocalTensor,
    offset: Offset,
    post_mode: PostLiteral,
    align: int,
    access: Callable[[LocalTensor], None],
    unit: int | None = None,
) -> LocalTensor | None:
    """Access at a pointer, or an address register past it. A step instead moves the pointer on afterward.

    The step counts `unit` bytes, by default an element. The moved pointer is the result.
    """
    in_memory("UB", pointer=pointer)
    if offset is None or isinstance(offset, AddrReg):
        access(pointer if offset is None else pointer.moved(offset.offset))
        return None
    if post_mode is not PostLiteral.POST_MODE_UPDATE:
        raise CompileError(
            "This form takes a step only in POST_MODE_UPDATE; for a fixed offset, slice the tensor."
        )
    step = wide(fit("the step", offset, int32) * (unit or pointer.dtype.size))
    require(
        step % align == 0,
        "misaligned-address",
        lambda nbytes: f"The step is {nbytes} bytes, which is not a multiple of {align}.",
        step,
    )
    access(pointer)
    return must_use(pointer.moved(step))


def block_strided(
    pointer: LocalTensor,
    repeat_stride: Integer,
    post_mode: PostLiteral,
    access: Callable[[LocalTensor], None],
) -> LocalTensor | None:
    """`repeat_stride` blocks are a step afterward, or in POST_MODE_NORMAL an offset for this access alone."""
    if post_mode is PostLiteral.POST_MODE_UPDATE:
        return addressed(pointer, repeat_stride, post_mode, 32, access, unit=32)
    return addressed(
        pointer, AddrReg(fit("repeat_stride", repeat_stride, uint32) * 32), post_mode, 32, access
    )
