"""`TPipe`, which hands out local memory."""

from __future__ import annotations

from ...check.kinds import Severity
from ...check.require import require
from ...chips import BLOCK
from ...dtypes import int32, uint32
from ...ir.access import ZERO
from ...ir.arithmetic import cast
from ...ir.builder import current, let
from ...ir.expr import Expr
from ...ir.merge import Stateful
from ..core import this_core
from ..define import fit, forms, wide, within
from ..signatures import Integer
from ..tensors import local_memory
from .queues import MAX_BUFFERS, MAX_BUFFERS_OF_QUEUE, BufferOwner, Buffers, TBuf, TQueBind


class TPipe(Stateful):
    """Addresses rise from 0 in each memory, in the order of the `init_buffer` calls."""

    copyable = False

    def __init__(self) -> None:
        for name in this_core().memories:
            current().set((self, name), ZERO)

    def _init_queue(self, que: TQueBind, num: Integer, len: Integer) -> None:
        """`num` buffers of `len` bytes each, rounded up to 32."""
        within("num", wide(num), 1, MAX_BUFFERS_OF_QUEUE, Severity.FATAL)
        self._give(que, wide(num), len)
        que.empty()

    def _init_buffer(self, buf: TBuf, num: Integer) -> None:
        """One buffer of `num` bytes, rounded up to 32."""
        self._give(buf, wide(1), num)

    init_buffer = forms("init_buffer", "S", _init_queue, _init_buffer)

    def _give(self, owner: BufferOwner, count: Expr, length: Integer) -> None:
        memory, buffers = local_memory(owner.position), Buffers.of_core()
        owner.start, owner.first = current().get((self, memory.name)), buffers.count
        owner.count, owner.nbytes = (
            let(cast(count, int32)),
            wide((fit("len", length, uint32) + BLOCK - 1) & -BLOCK),
        )
        end = wide(owner.start + count * owner.nbytes)
        require(
            end <= memory.size,
            "buffer-capacity",
            lambda used, total: (
                f"This needs {total - used} bytes of {memory.name}, where {used} of {memory.size} are taken."
            ),
            *(owner.start, end),
        )
        current().set((self, memory.name), end)
        buffers.count = let(buffers.count + owner.count, "buffers")
        require(
            buffers.count <= MAX_BUFFERS, "event-exhausted", f"A kernel can have only {MAX_BUFFERS} buffers."
        )
