"""Memory that a kernel gets without reserving it."""

from __future__ import annotations

from ...check.require import require
from ...dtypes import DType, int64, uint8
from ...ir.access import SYSTEM_WORKSPACE, ZERO
from ...ir.arithmetic import const
from ...ir.builder import stateful
from ...ir.control import branch
from ...ir.expr import Expr
from ...ir.merge import Stateful
from ..address_table import Region
from ..areas import WORKSPACE, WORKSPACE_BYTES
from ..core import CoreState, this_core
from ..define import checked, in_bytes, instruction, round_up, wide
from ..enums import TPosition
from ..pointers import GlobalAddress
from ..shapes import Shape, ShapeInfo, element_count
from ..tensors import ALIGNMENTS, LocalTensor, local_memory
from .pipe import PipeState

__all__ = ["LocalTensorAuto", "get_sys_workspace", "pop_stack_buffer", "set_sys_workspace"]


@stateful
class _Buffer(Stateful):
    start: Expr
    nbytes: Expr

    def __init__(self) -> None:
        vars(self).update(start=ZERO, nbytes=ZERO)  # which holds on every path, as if from before the kernel

    def grow(self, nbytes: Expr) -> None:
        """From the top of UB down, so that it stays apart from a pipe's buffers, earlier or later."""
        arena = PipeState.of_core().arenas["UB"]
        require(
            nbytes <= arena.size - arena.cursor,
            "buffer-capacity",
            lambda wanted, free: f"This needs {wanted} bytes of UB, which has {free} left.",
            *(nbytes, arena.size - arena.cursor),
        )
        self.start = arena.size = wide(arena.size - nbytes)
        self.nbytes = nbytes


@instruction("S")
def LocalTensorAuto(dtype: DType, shape: Shape) -> LocalTensor:
    """A tensor in UB. Each place that calls this has one buffer, however often it runs."""
    core, shape_info = this_core(), ShapeInfo(shape)
    buffer = core.by_call_site.setdefault(core.call_site(), _Buffer())
    nbytes = in_bytes(element_count(shape_info), dtype)
    branch(nbytes > buffer.nbytes, lambda: buffer.grow(wide(round_up(nbytes, ALIGNMENTS["UB"]))))
    tensor = LocalTensor.at(dtype, TPosition.VECCALC, buffer.start, nbytes)
    tensor.set_shape_info(shape_info)
    return tensor


@instruction("S")
def pop_stack_buffer(dtype: DType, position: TPosition = TPosition.VECCALC) -> LocalTensor:
    """All the memory at a position that the pipe has not given out. It stays free."""
    arena = PipeState.of_core().arenas[local_memory(position).name]
    return LocalTensor.at(dtype, position, arena.cursor, wide(arena.size - arena.cursor))


@stateful
class _Workspace(CoreState):
    region: Region = Region(WORKSPACE.base, const(WORKSPACE_BYTES, int64), const(SYSTEM_WORKSPACE, int64))
    offset: Expr = ZERO


@checked
def set_sys_workspace(workspace: GlobalAddress) -> None:
    state = _Workspace.of_core()
    state.region, state.offset = workspace.placed(), workspace.offset


def get_sys_workspace() -> GlobalAddress:
    """What `set_sys_workspace` was given; or else 16 MiB of zeros, which all cores of the launch share."""
    state = _Workspace.of_core()
    return GlobalAddress.into(state.region, state.offset, uint8)
