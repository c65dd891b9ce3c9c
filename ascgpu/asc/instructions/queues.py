"""Queues and plain buffers. A pipe or a pool gives them their memory."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import count as counter
from typing import Any

from ...check.kinds import Severity
from ...check.ordering import Channel, acquire, release
from ...check.require import level, require
from ...chips import BLOCK
from ...dtypes import DType, bool_, int32, uint8, uint32
from ...errors import CompileError
from ...ir.access import ZERO
from ...ir.arithmetic import cast, const, pick, where
from ...ir.builder import let, stateful
from ...ir.expr import Expr, known
from ...ir.merge import Stateful
from ..core import CoreState, this_core
from ..define import checked, fit, forms, in_bytes, instruction, multiple_of, round_up, wide, within
from ..enums import TPosition, memory_at
from ..layout import note_placed
from ..shapes import Shape, ShapeInfo
from ..signatures import Constant, Integer
from ..status import no_effect
from ..tensors import LocalTensor, local_memory

__all__ = ["TBuf", "TQue", "TQueBind"]

MAX_BUFFERS_OF_QUEUE = 8
_PRODUCER, _CONSUMER = 0, 1
_NONE = const(0, int32)


@stateful
class Ownership(CoreState):
    generation: Expr
    """It goes up whenever a pipe takes back all the buffers."""

    def __init__(self) -> None:
        self.generation = _NONE
        self.numbers = counter()


def whole_blocks(name: str, nbytes: Integer) -> Expr:
    return wide(round_up(fit(name, nbytes, uint32), BLOCK))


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


@stateful
class BufferOwner(Stateful):
    """What `init_buffer` fills in: `count` buffers of `nbytes` each, one after another unless `scattered`."""

    copyable = False
    position: TPosition
    generation: Expr
    count: Expr
    start: Expr
    nbytes: Expr
    scattered: Expr
    starts: tuple[Expr, ...]
    sizes: tuple[Expr, ...]

    def __init__(self, position: TPosition) -> None:
        self.position, self.number = position, const(next(Ownership.of_core().numbers), int32)
        self.give(_NONE, ZERO, ZERO)

    def give(self, count: Expr, start: Expr, nbytes: Expr) -> None:
        self.generation, self.scattered = Ownership.of_core().generation, const(False, bool_)
        self.count, self.start, self.nbytes = let(cast(count, int32), "count"), start, nbytes
        self.starts = self.sizes = (ZERO,) * MAX_BUFFERS_OF_QUEUE
        note_placed(self, self.position, start, nbytes, count)

    @instruction("S")
    def init_start_buf_handle(self, start_buf_handle: Integer, num: Integer, len: Integer) -> None:
        """For a pool of your own: announce `num` buffers, each of which `init_buf_handle` then places."""
        within("num", wide(num), 1, 1 if isinstance(self, TBuf) else MAX_BUFFERS_OF_QUEUE, Severity.FATAL)
        self.give(wide(num), ZERO, ZERO)
        self.scattered = const(True, bool_)

    @instruction("S")
    def init_buf_handle(
        self, buf_pool: Any, index: Integer, buf_handle: Integer, cur_pool_addr: Integer, len: Integer
    ) -> None:
        require(self.scattered, "buffer-uninitialised", "init_start_buf_handle must come first.")
        within("index", wide(index), 0, wide(self.count) - 1)
        buf_pool.check_handle(buf_handle, local_memory(self.position))
        placed = LocalTensor(uint8, self.position, cur_pool_addr, len)  # which checks that it fits
        self.starts, self.sizes = (
            tuple(wide(where(wide(index) == number, new, old)) for number, old in enumerate(olds))
            for olds, new in ((self.starts, placed.start), (self.sizes, placed.end - placed.start))
        )

    def _require_buffers(self) -> None:
        name = type(self).__name__
        require(self.count > 0, "buffer-uninitialised", f"This {name} has had no init_buffer.")
        current = self.generation == Ownership.of_core().generation
        require(current, "buffer-uninitialised", f"This {name}'s pipe has been reset, destroyed or replaced.")

    def _place_of(self, index: Expr) -> tuple[Expr, Expr]:
        start = where(self.scattered, pick(self.starts, index), self.start + wide(index) * self.nbytes)
        return wide(start), wide(where(self.scattered, pick(self.sizes, index), self.nbytes))


@stateful
class TBuf(BufferOwner):
    """One buffer for temporary values. Nothing orders its uses."""

    @checked
    def __init__(self, pos: TPosition = TPosition.VECCALC) -> None:
        super().__init__(pos)

    @instruction("S")
    def get(self, dtype: DType, len: Shape | None = None, shape: Shape | None = None) -> LocalTensor:
        """The whole buffer, or its first `len` elements. A tuple in place of `len` is the `shape`."""
        if isinstance(len, Sequence):
            len, shape = None, len
        tensor = self._part(dtype, ZERO, None if len is None else in_bytes(len, dtype))
        if shape is not None:
            tensor.set_shape_info(ShapeInfo(shape))
        return tensor

    @instruction("S")
    def get_with_offset(self, size: Integer, buf_offset: Integer, dtype: DType) -> LocalTensor:
        """`size` elements from `buf_offset` bytes into the buffer."""
        multiple_of("buf_offset", wide(buf_offset), BLOCK, "misaligned-address")
        return self._part(dtype, wide(buf_offset), in_bytes(size, dtype))

    def _part(self, dtype: DType, offset: Expr, nbytes: Expr | None) -> LocalTensor:
        self._require_buffers()
        start, size = self._place_of(_NONE)
        nbytes = size if nbytes is None else nbytes
        require(
            (offset >= 0) & (nbytes >= 0) & (nbytes <= size - offset),
            "buffer-capacity",
            lambda first, count, room: (
                f"The tensor takes bytes {first}..{first + count - 1} of a TBuf of {room}."
            ),
            *(offset, nbytes, size),
        )
        return LocalTensor.at(dtype, self.position, start + offset, nbytes)


@stateful
class TQueBind(BufferOwner):
    """Buffers that pass from a producer at `src` to a consumer at `dst`, first in, first out."""

    depth: int
    turn: Expr
    """Which of its buffers to try first, so that they take turns."""
    taken: Expr
    """A bit for each buffer, from `alloc_tensor` to `free_tensor`."""
    queued: Expr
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
        super().__init__(src if memory_at(dst, this_core().chip.arch) == "GM" else dst)
        self.depth, self._pipes = depth, _pipes(src, dst)
        self._channel = Channel(self, MAX_BUFFERS_OF_QUEUE)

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
        self.taken = self.queued = self.waiting = const(0, uint32)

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
        bit = self._bit_of(tensor)
        self._signal(tensor.buffer, self._pipes_between(src_user_pos, dst_user_pos), _PRODUCER)
        require(self.taken & bit != 0, "queue-state", "The tensor has been freed.")
        fresh, vacant = let(self.queued & bit == 0), let(self.vacant_in_que())
        require(fresh, "queue-state", "The tensor is in the queue already.")
        require(
            vacant,
            "queue-overflow",
            f"The queue is full at its depth of {self.depth}; deque first, or deepen it.",
        )
        added = const(True, bool_) if level() == "on" else vacant & fresh  # otherwise it has faulted
        digit = cast(tensor.buffer, uint32) << cast(self.length * 4, uint32)
        self.waiting = let(self.waiting | where(added, digit, 0), "waiting")
        self.length = let(self.length + cast(added, int32), "length")
        self.queued = let(self.queued | where(added, bit, 0), "queued")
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
        self.queued = let(where(self.length > 0, self.queued & ~_bit(index), 0), "queued")
        self._await(index, self._pipes_between(src_user_pos, dst_user_pos), _CONSUMER)
        return self._tensor(dtype, index)

    def _deque_into(self, tensor: LocalTensor) -> None:
        tensor._become(self._deque(tensor.dtype))

    deque = forms("deque", "S", _deque, _deque_into)

    @instruction("S")
    def free_tensor(self, tensor: LocalTensor) -> None:
        bit = self._bit_of(tensor)
        require(self.taken & bit != 0, "double-free", "The tensor has been freed already.")
        require(self.queued & bit == 0, "queue-state", "The tensor is still in the queue; deque it first.")
        self.taken = let(self.taken & ~bit, "taken")
        self._signal(tensor.buffer, self._pipes, _CONSUMER)

    @no_effect("queues hold no event ids here")
    def free_all_event(self) -> None:
        pass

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
        tensor.queue, tensor.buffer, tensor.tag = self.number, index, let(pick(self.tags, index), "tag")
        return tensor

    def _bit_of(self, tensor: LocalTensor) -> Expr:
        self._require_buffers()
        require(tensor.queue == self.number, "wrong-position", "The tensor is not from this queue.")
        return let(_bit(tensor.buffer), "bit")


@stateful
class TQue(TQueBind):
    """A queue at one position. `depth` is how many tensors it holds, not how many buffers it has."""

    @checked
    def __init__(self, pos: TPosition = TPosition.VECIN, depth: Constant = 1) -> None:
        super().__init__(pos, pos, depth)
