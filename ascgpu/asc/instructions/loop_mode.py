"""Loop mode: on dav-3510, one copy between GM and UB can be repeated over two more axes."""

from __future__ import annotations

import enum
from collections.abc import Callable
from typing import TypeVar

from ...chips import BLOCK
from ...dtypes import uint32, uint64
from ...ir.access import ONE, ZERO
from ...ir.builder import current, stateful
from ...ir.control import count
from ...ir.expr import Expr, known
from ..core import CoreState
from ..define import instruction, multiple_of, on_chips, wide, within
from ..descriptors import Descriptor, bits
from ..signatures import Integer
from ..tensors import Tensor
from .transfer import Axis, require_apart

__all__ = ["DataCopyMVType", "LoopModeParams", "reset_loop_mode_para", "set_loop_mode_para"]

_D = TypeVar("_D", bound=Tensor)
_S = TypeVar("_S", bound=Tensor)
_ONCE = (Axis(ONE, ZERO, ZERO),) * 2


class DataCopyMVType(enum.Enum):
    OUT_TO_UB = "GM UB"
    UB_TO_OUT = "UB GM"


@stateful
class LoopModeParams(Descriptor):
    """Loop 1 is the inner one. The strides are bytes, from start to start."""

    loop1_size: Integer = bits(uint32, high=(1 << 21) - 1)
    loop2_size: Integer = bits(uint32, high=(1 << 21) - 1)
    loop1_src_stride: Integer = bits(uint64)
    loop1_dst_stride: Integer = bits(uint64)
    loop2_src_stride: Integer = bits(uint64)
    loop2_dst_stride: Integer = bits(uint64)


class _Loops(CoreState):
    """For each direction, the outer and the inner axis."""

    def __init__(self) -> None:
        self.initialise()

    def initialise(self) -> None:
        for direction in DataCopyMVType:
            current().set((self, direction.value), _ONCE)


@instruction("S")
def set_loop_mode_para(loop_params: LoopModeParams, type: DataCopyMVType) -> None:
    """Repeat every later `data_copy` and `data_copy_pad` in one direction, until `reset_loop_mode_para`."""
    on_chips("loop mode", 3510)
    params, axes = loop_params.read(), []
    for loop in ("loop2", "loop1"):
        strides = []
        for side, memory in zip(("dst", "src"), reversed(type.value.split()), strict=True):
            name = f"{loop}_{side}_stride"
            strides.append(getattr(params, name))
            within(name, strides[-1], 0, (1 << (21 if memory == "UB" else 40)) - 1)
            multiple_of(name, strides[-1], BLOCK if memory == "UB" else 1)
        axes.append(Axis(getattr(params, f"{loop}_size"), *strides))
        require_apart(f"{loop}_dst_stride", axes[-1].extent, strides[0], 1)
    current().set((_Loops.of_core(), type.value), tuple(axes))


@instruction("S")
def reset_loop_mode_para(type: DataCopyMVType) -> None:
    on_chips("loop mode", 3510)
    current().set((_Loops.of_core(), type.value), _ONCE)


def in_loop_mode(path: str, dst: _D, src: _S, copy: Callable[[_D, _S], None]) -> None:
    def repeat(axes: tuple[Axis, ...], dst: _D, src: _S) -> None:
        def turn(index: Expr, _: object) -> None:
            repeat(axes[1:], dst.moved(index * axes[0].dst_stride), src.moved(index * axes[0].src_stride))

        if not axes:
            copy(dst, src)
        elif known(axes[0].extent) == 1:
            repeat(axes[1:], dst, src)
        else:
            count(ZERO, wide(axes[0].extent), ONE, turn, "loop")

    looped = any(path == direction.value for direction in DataCopyMVType)
    repeat(current().get((_Loops.of_core(), path)) if looped else (), dst, src)
