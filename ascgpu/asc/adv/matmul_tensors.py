"""The tensors that a `Matmul` keeps, and the L1 that a vector core sees through one."""

from __future__ import annotations

from functools import cache

from ...dtypes import DType
from ...errors import CompileError
from ...ir.access import ZERO, Memory, Scope
from ..address_table import Region
from ..core import this_core
from ..define import runs_on
from ..enums import TPosition, memory_at
from ..pointers import GlobalAddress
from ..tensors import GlobalTensor, LocalTensor, Tensor


def empty(dtype: DType, position: TPosition = TPosition.GM) -> Tensor:
    if memory_at(position, this_core().chip.arch) == "GM":
        return GlobalTensor(GlobalAddress.into(Region(ZERO, ZERO, ZERO), ZERO, dtype))
    return LocalTensor.at(dtype, position, ZERO, ZERO)


def snapshot(tensor: Tensor, dtype: DType | None = None) -> Tensor:
    """A copy with no shape, so that any two can meet where paths join."""
    copy: Tensor = tensor.reinterpret_cast(dtype or tensor.dtype)
    copy.shape_info = None
    return copy


@cache
def _l1(size: int, copies: int) -> Memory:
    return Memory("L1", Scope.SLOT, size, copies)


def take_own_l1() -> None:
    """A block's vector cores each have their own TSCM buffers, which the same addresses must not mix up."""
    core = this_core()
    if core.side == "vector" and core.kernel_type.cores["cube"]:
        core.memories = {
            **core.memories,
            "L1": _l1(core.memories["L1"].size, core.kernel_type.cores["vector"]),
        }


def reachable(tensor: Tensor) -> Tensor:
    if tensor.where == "UB":
        runs_on("vector")
    if tensor.where == "L1" and tensor.memory is not this_core().memories["L1"]:
        raise CompileError("In a mixed kernel, make the Matmul before any tensor in L1 that it is given.")
    return tensor
