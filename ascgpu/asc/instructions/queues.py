"""Queues. A pipe or a pool gives them their memory."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ...check.ordering import Channel, acquire, release
from ...check.require import level, require
from ...dtypes import DType, bool_, int32, uint32
from ...errors import CompileError
from ...ir.arithmetic import cast, const, pick, where
from ...ir.builder import let, stateful
from ...ir.control import branch
from ...ir.expr import Expr, known
from ..core import this_core
from ..define import checked, forms, instruction
from ..enums import TPosition, memory_at
from ..loans import Ledger, Ledgers
from ..signatures import Constant
from ..tensors import LocalTensor
from .buffers import MAX_BUFFERS_OF_QUEUE, BufferOwner, TBuf

__all__ = ["TBuf", "TQue", "TQueBind"]

_PRODUCER, _CONSUMER = 0, 1
_NONE = const(0, int32)


def _pipes(src: TPosition, dst: TPosition) -> tuple[str, str] | None:
    """The producer and the consumer that a queue orders. Its positions decide, not what touches its data."""
    arch = this_core().chip.arch
    source, target = memory_at(src, arch), memory_at(dst, arch)
    if source == "L0C":
        return "M", "V" if arch == 2002 else "FIX"
    if target == "UB" and src is not TPosition.VECOUT:
        producer = "V" if src is dst is TPosition.CO2 else "MTE2"
        return None if dst is TPosition.VECCALC else (producer, "V" if dst is TPosition.VECIN else "MTE3")
    if source == "UB":
        return {"L1": ("MTE3", "MTE1"), "UB": ("V", "MTE3") if src is dst else ("MTE3", "MTE2")}.get(
            target, ("V", "MTE3")
        )
    if target == "L1":
        return "MTE2", "MTE1"
    if target == "GM":
        return "MTE2", "MTE3"
    return ("FIX", "FIX") if target == "FIXBUF" else ("MTE2" if source == "GM" else "MTE1", "M")


def _bit(index: Expr) -> Expr:
    return 1 << cast(index & (MAX_BUFFERS_OF_QUEUE - 1), uint32)


def _require_of(
    tensor: LocalTensor, holds: Expr, kind: str, predicate: Callable[..., str], *values: Expr
) -> None:
    memory = tensor.memory

    def explain(first: int, end: int, *rest: int) -> str:
        place = f" at bytes {first}..{end - 1} of {memory.name}" if memory else ""
        return f"The tensor{place} {predicate(*rest)}"

    require(holds, kind, explain, tensor.low, tensor.end, *values)


@stateful
class TQueBind(BufferOwner):
    """Buffers that pass from a producer at `src` to a consumer at `dst`, first in, first out."""

    depth: int
    turn: Expr
    """Which of its buffers to try first, so that they take turns."""
    taken: Expr
    """A bit for each buffer, from `alloc_tensor` to `free_tensor`."""
    waiting: Expr
    """The enqueued buffers, as hexadecimal digits with the oldest lowest."""
    length: Expr
    tags: tuple[Expr, ...]
    """The user tag that each buffer was last enqueued with."""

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
        self.ledger: Ledger
        super().__init__(src if memory_at(dst, this_core().chip.arch) == "GM" else dst, Ledgers.here())
        self.depth, self._pipes = depth, _pipes(src, dst)
        self._channel = Channel(self, MAX_BUFFERS_OF_QUEUE)
        if self._pipes:
            is_plain = self._pipes == _pipes(self.position, self.position)
            self.ledger.position = self.position.name if is_plain else f"{src.name} to {dst.name}"

    def _signal(self, index: Expr, pipes: tuple[str, str] | None, side: int) -> None:
        if pipes and pipes[0] != pipes[1]:
            release(pipes[side], self._channel, index)

    def _await(self, index: Expr, pipes: tuple[str, str] | None, side: int) -> None:
        if pipes and pipes[0] != pipes[1]:
            acquire(self._channel, pipes[side], index)

    def give(self, count: Expr, start: Expr, nbytes: Expr) -> None:
        super().give(count, start, nbytes)
        self.turn = self.length = _NONE
        self.tags = (_NONE,) * MAX_BUFFERS_OF_QUEUE
        self.taken = self.waiting = const(0, uint32)
        self.ledger.take_all_back()
        if known(count) != 0:
            self.ledger.hold_events(self.count)

    def _allocate(self, dtype: DType) -> LocalTensor:
        """A free buffer at its full length, holding whatever was last written there."""
        self._require_buffers()
        index = self._next_free()
        require(
            index >= 0,
            "queue-exhausted",
            lambda count: (
                f"All {count} of the queue's buffers are in use; free one, or give init_buffer more."
            ),
            self.count,
        )
        self.turn, self.taken = self._after(index), let(self.taken | _bit(index), "taken")
        if self.ledger.position:
            branch(self.ledger.events == 0, lambda: self.ledger.hold_events(self.count), rare=True)
        self.ledger.lend(index)
        self._await(index, self._pipes, _PRODUCER)
        return self._tensor(dtype, index)

    def _allocate_into(self, tensor: LocalTensor) -> None:
        tensor._become(self._allocate(tensor.dtype))

    alloc_tensor = forms("alloc_tensor", "S", _allocate, _allocate_into)

    @instruction("S")
    def enque(
        self,
        tensor: LocalTensor,
        src_user_pos: TPosition | None = None,
        dst_user_pos: TPosition | None = None,
    ) -> Expr:
        """The positions stand for the queue's own, for this one hand-over."""
        self._require_own(tensor)
        self._signal(tensor.buffer, self._pipes_between(src_user_pos, dst_user_pos), _PRODUCER)
        fresh, vacant = let(~self.ledger.is_queued(tensor.buffer)), let(self.vacant_in_que())
        _require_of(
            tensor,
            self.ledger.stamp(tensor.buffer) == tensor.stamp,
            "queue-state",
            lambda is_freed: (
                "has been freed; enque a new one from alloc_tensor."
                if is_freed
                else "is in the queue already; deque it first."
            ),
            self.ledger.is_freed_since(tensor.buffer, tensor.stamp),
        )
        require(
            vacant,
            "queue-overflow",
            f"The queue is full at its depth of {self.depth}; deque first, or deepen it.",
        )
        added = const(True, bool_) if level() == "on" else vacant & fresh  # otherwise it has faulted
        digit = cast(tensor.buffer, uint32) << cast(self.length * 4, uint32)
        self.waiting = let(self.waiting | where(added, digit, 0), "waiting")
        self.length = let(self.length + cast(added, int32), "length")
        branch(added, lambda: self.ledger.set_queued(tensor.buffer, True))
        self.tags = tuple(
            let(where(tensor.buffer == index, tensor.tag, tag), "tag") for index, tag in enumerate(self.tags)
        )
        return added

    def _pipes_between(self, src: TPosition | None, dst: TPosition | None) -> tuple[str, str] | None:
        return self._pipes if src is None or dst is None else _pipes(src, dst)

    def _deque(
        self, dtype: DType, src_user_pos: TPosition | None = None, dst_user_pos: TPosition | None = None
    ) -> LocalTensor:
        """The tensor that was enqueued first."""
        self._require_buffers()
        require(self.has_tensor_in_que(), "queue-empty", "Nothing is in the queue; enque a tensor first.")
        index = let(cast(self.waiting & 0xF, int32), "index")
        self.length = let(self.length - 1, "length")
        self.waiting = let(where(self.length > 0, self.waiting >> 4, 0), "waiting")
        self.ledger.set_queued(index, False)
        self._await(index, self._pipes_between(src_user_pos, dst_user_pos), _CONSUMER)
        return self._tensor(dtype, index)

    def _deque_into(self, tensor: LocalTensor) -> None:
        tensor._become(self._deque(tensor.dtype))

    deque = forms("deque", "S", _deque, _deque_into)

    @instruction("S")
    def free_tensor(self, tensor: LocalTensor) -> None:
        self._require_own(tensor)
        ledger, bit = self.ledger, let(_bit(tensor.buffer), "bit")
        _require_of(
            tensor, self.taken & bit != 0, "double-free", lambda: "has been freed already; free it once."
        )
        _require_of(
            tensor,
            (ledger.stamp(tensor.buffer) == tensor.stamp) | ~ledger.is_queued(tensor.buffer),
            "queue-state",
            lambda: "is still in the queue; deque it first.",
        )
        ledger.take_back(tensor.buffer)
        self.taken = let(self.taken & ~bit, "taken")
        self._signal(tensor.buffer, self._pipes, _CONSUMER)

    @instruction("S")
    def free_all_event(self) -> None:
        """Let other queues at this position have the event ids, until this one next allocates."""
        self.ledger.release_events()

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
            index = where((self.count > 0) & (self.taken & _bit(candidate) == 0), candidate, index)
        return let(index, "index")

    def _tensor(self, dtype: DType, index: Expr) -> LocalTensor:
        tensor = LocalTensor.at(dtype, self.position, *self._place_of(index))
        tensor.queue, tensor.buffer = const(self.ledger.number, int32), index
        tensor.stamp, tensor.tag = self.ledger.stamp(index), let(pick(self.tags, index), "tag")
        return tensor

    def _require_own(self, tensor: LocalTensor) -> None:
        self._require_buffers()
        message = "is not from this queue; a tensor goes back to the queue that allocated it."
        _require_of(tensor, tensor.queue == self.ledger.number, "wrong-position", lambda: message)


@stateful
class TQue(TQueBind):
    """A queue at one position. `depth` is how many tensors it holds, not how many buffers it has."""

    @checked
    def __init__(self, pos: TPosition = TPosition.VECIN, depth: Constant = 1) -> None:
        super().__init__(pos, pos, depth)
