"""Queues and plain buffers. A pipe gives them their memory."""

from __future__ import annotations

from typing import Any

from ...check.require import level, require
from ...dtypes import DType, bool_, int32, uint32, uint64
from ...errors import CompileError
from ...ir.access import ZERO
from ...ir.arithmetic import cast, const, where
from ...ir.builder import let, stateful
from ...ir.expr import Expr, known
from ...ir.merge import Stateful
from ..core import CoreState
from ..define import checked, forms, instruction, multiple_of, wide
from ..enums import TPosition
from ..signatures import Constant, Integer
from ..tensors import LocalTensor

MAX_BUFFERS = 64
MAX_BUFFERS_OF_QUEUE = 8
_NONE = const(0, int32)


@stateful
class Buffers(CoreState):
    """The core's buffers, which are numbered in the order that they were made."""

    count: Expr = _NONE
    taken: Expr = const(0, uint64)
    """A bit for each buffer, from `alloc_tensor` to `free_tensor`."""
    queued: Expr = const(0, uint64)


def _bit(buffer: Expr) -> Expr:
    return 1 << cast(buffer & (MAX_BUFFERS - 1), uint64)


@stateful
class BufferOwner(Stateful):
    """What `init_buffer` fills in: `count` buffers of `nbytes` each, one after another."""

    copyable = False
    position: TPosition
    count: Expr
    first: Expr
    start: Expr
    nbytes: Expr

    def __init__(self, position: TPosition) -> None:
        self.position = position
        self.count = self.first = _NONE
        self.start = self.nbytes = ZERO

    def require_buffers(self) -> None:
        require(self.count > 0, "buffer-uninitialised", f"This {type(self).__name__} has had no init_buffer.")


@stateful
class TBuf(BufferOwner):
    """One buffer for temporary values. Nothing orders its uses."""

    @checked
    def __init__(self, pos: TPosition = TPosition.VECCALC) -> None:
        super().__init__(pos)

    @instruction("S")
    def get(self, dtype: DType, len: Integer | None = None) -> LocalTensor:
        """The whole buffer, or its first `len` elements."""
        return self._part(dtype, ZERO, self.nbytes if len is None else wide(len) * dtype.size)

    @instruction("S")
    def get_with_offset(self, size: Integer, buf_offset: Integer, dtype: DType) -> LocalTensor:
        """`size` elements from `buf_offset` bytes into the buffer."""
        multiple_of("buf_offset", wide(buf_offset), 32, "misaligned-address")
        return self._part(dtype, wide(buf_offset), wide(size) * dtype.size)

    def _part(self, dtype: DType, offset: Expr, nbytes: Expr) -> LocalTensor:
        self.require_buffers()
        require(
            (offset >= 0) & (nbytes >= 0) & (nbytes <= self.nbytes - offset),
            "buffer-capacity",
            lambda first, count, size: (
                f"The tensor takes bytes {first}..{first + count - 1} of a TBuf of {size}."
            ),
            *(offset, nbytes, self.nbytes),
        )
        return LocalTensor.at(dtype, self.position, self.start + offset, nbytes)


@stateful
class TQueBind(BufferOwner):
    """Buffers that pass from a producer at `src` to a consumer at `dst`, first in, first out."""

    depth: int
    turn: Expr
    """Which of its buffers to try first, so that they take turns."""
    waiting: Expr
    """The enqueued buffers, as hexadecimal digits with the oldest lowest."""
    length: Expr

    @checked
    def __init__(
        self,
        src: TPosition = TPosition.VECIN,
        dst: TPosition = TPosition.VECIN,
        depth: Constant = 0,
        mask: Constant = 0,
    ) -> None:
        if depth < 0:
            raise CompileError(f"`depth` is {depth}, and cannot be negative.")
        super().__init__(src if dst in (TPosition.GM, TPosition.MAX) else dst)
        self.depth = depth
        self.empty()

    def empty(self) -> None:
        self.turn = self.length = _NONE
        self.waiting = const(0, uint32)

    def _allocate(self, dtype: DType) -> LocalTensor:
        """A free buffer at its full length, holding whatever was last written there."""
        self.require_buffers()
        buffers, index = Buffers.of_core(), self._next_free()
        require(
            index >= 0,
            "queue-exhausted",
            lambda count: (
                f"All {count} of the queue's buffers are in use; free one, or give init_buffer more."
            ),
            self.count,
        )
        self.turn = self._after(index)
        buffers.taken = let(buffers.taken | _bit(self.first + index), "taken")
        return self._tensor(dtype, index)

    def _allocate_into(self, tensor: LocalTensor) -> None:
        tensor._become(self._allocate(tensor.dtype))

    alloc_tensor = forms("alloc_tensor", "S", _allocate, _allocate_into)

    @instruction("S")
    def enque(self, tensor: LocalTensor) -> Expr:
        buffers, index, bit = Buffers.of_core(), self._index_of(tensor), _bit(tensor.buffer)
        require(buffers.taken & bit != 0, "queue-state", "The tensor has been freed.")
        fresh = let(buffers.queued & bit == 0)
        require(fresh, "queue-state", "The tensor is in the queue already.")
        vacant, depth = let(self.vacant_in_que()), self.depth
        require(
            vacant,
            "queue-overflow",
            f"The queue is full, at its depth of {depth}; deque first, or deepen it.",
        )
        added = const(True, bool_) if level() == "on" else vacant & fresh  # otherwise it has faulted
        self.waiting = let(
            self.waiting | where(added, cast(index, uint32) << cast(self.length * 4, uint32), 0)
        )
        self.length = let(self.length + cast(added, int32), "length")
        buffers.queued = let(buffers.queued | where(added, bit, 0), "queued")
        return added

    def _deque(self, dtype: DType) -> LocalTensor:
        """The tensor that was enqueued first."""
        self.require_buffers()
        require(self.has_tensor_in_que(), "queue-empty", "Nothing is in the queue; enque a tensor first.")
        buffers, index = Buffers.of_core(), let(cast(self.waiting & 0xF, int32), "index")
        self.length = let(self.length - 1, "length")
        self.waiting = let(where(self.length > 0, self.waiting >> 4, 0), "waiting")
        buffers.queued = let(buffers.queued & ~_bit(self.first + index), "queued")
        return self._tensor(dtype, index)

    def _deque_into(self, tensor: LocalTensor) -> None:
        tensor._become(self._deque(tensor.dtype))

    deque = forms("deque", "S", _deque, _deque_into)

    @instruction("S")
    def free_tensor(self, tensor: LocalTensor) -> None:
        self._index_of(tensor)
        buffers, bit = Buffers.of_core(), _bit(tensor.buffer)
        require(buffers.taken & bit != 0, "double-free", "The tensor has been freed already.")
        require(buffers.queued & bit == 0, "queue-state", "The tensor is still in the queue; deque it first.")
        buffers.taken = let(buffers.taken & ~bit, "taken")

    def vacant_in_que(self) -> Expr:
        return self.length < min(self.depth or MAX_BUFFERS_OF_QUEUE, MAX_BUFFERS_OF_QUEUE)

    def has_tensor_in_que(self) -> Expr:
        return self.length > 0

    def get_tensor_count_in_que(self) -> Expr:
        return self.length

    def has_idle_buffer(self) -> Expr:
        return self._next_free() >= 0

    def _after(self, index: Expr) -> Expr:
        return let(where(index + 1 < self.count, index + 1, 0), "turn")

    def _next_free(self) -> Expr:
        """The index of the first free buffer from `turn` on, or -1."""
        candidates = [self.turn]
        while len(candidates) < min(known(self.count) or MAX_BUFFERS_OF_QUEUE, MAX_BUFFERS_OF_QUEUE):
            candidates.append(self._after(candidates[-1]))
        index: Any = -1
        for candidate in reversed(candidates):
            free = (candidate < self.count) & (Buffers.of_core().taken & _bit(self.first + candidate) == 0)
            index = where(free, candidate, index)
        return let(index, "index")

    def _tensor(self, dtype: DType, index: Expr) -> LocalTensor:
        start = self.start + wide(index) * self.nbytes
        return LocalTensor.at(dtype, self.position, start, self.nbytes, let(self.first + index, "buffer"))

    def _index_of(self, tensor: LocalTensor) -> Expr:
        self.require_buffers()
        index = let(tensor.buffer - self.first, "index")
        require((index >= 0) & (index < self.count), "wrong-position", "The tensor is not from this queue.")
        return index


@stateful
class TQue(TQueBind):
    """A queue at one position. `depth` is how many tensors it holds, not how many buffers it has."""

    @checked
    def __init__(self, pos: TPosition = TPosition.VECIN, depth: Constant = 1) -> None:
        super().__init__(pos, pos, depth)
