"""`LocalMemAllocator`, which hands out tensors without a pipe."""

from __future__ import annotations

from ...check.require import require
from ...dtypes import DType, int32, uint32
from ...errors import CompileError
from ...ir.arithmetic import cast, const
from ...ir.builder import current
from ...ir.expr import Expr
from ...ir.merge import Stateful
from ..define import checked, fit, forms, round_up, wide
from ..enums import Hardware, TPosition
from ..signatures import Integer
from ..tensors import ALIGNMENTS, LocalTensor, local_memory
from .arena import Arena
from .buffers import Ownership
from .pipe import PipeState

__all__ = ["LocalMemAllocator"]


class LocalMemAllocator(Stateful):
    """Addresses rise from 0, each aligned as its memory needs."""

    copyable = False

    @checked
    def __init__(self, hard: Hardware = Hardware.UB) -> None:
        self.position, self.memory = hard.value, local_memory(hard.value)
        self.arena = Arena(self.memory.name, PipeState.of_core().arenas[self.memory.name].size)
        self.number = const(next(Ownership.of_core().numbers), int32)
        current().set((PipeState.of_core(), self.memory.name), self.number)

    def _alloc(self, pos: TPosition, data_type: DType, tile_size: Integer) -> LocalTensor:
        """A tensor of `tile_size` elements."""
        if local_memory(pos) is not self.memory:
            raise CompileError(
                f"The allocator is for {self.memory.name}, and {pos.name} is in {local_memory(pos).name}."
            )
        message = (
            "A LocalMemAllocator cannot be used while a TPipe is alive: both hand out the same addresses."
        )
        require(~PipeState.of_core().alive, "wrong-position", message)
        newest = current().get((PipeState.of_core(), self.memory.name))
        require(
            newest == self.number,
            "wrong-position",
            f"Another LocalMemAllocator has taken over {self.memory.name}; keep to one.",
        )
        nbytes, align = (
            wide(fit("tile_size", tile_size, uint32) * data_type.size),
            ALIGNMENTS[self.memory.name],
        )
        return LocalTensor.at(data_type, pos, self.arena.take(wide(round_up(nbytes, align))), nbytes)

    def _alloc_here(self, data_type: DType, tile_size: Integer) -> LocalTensor:
        return self._alloc(self.position, data_type, tile_size)

    alloc = forms("alloc", "S", _alloc, _alloc_here)

    def get_cur_addr(self) -> Expr:
        return cast(self.arena.cursor, uint32)
