"""`TPipe` and its pools, which give queues and buffers their memory."""

from __future__ import annotations

from ...check.kinds import Severity
from ...check.ordering import ALL, drain
from ...check.require import require
from ...dtypes import bool_, int32, uint32, uint64
from ...ir.access import ONE, ZERO, Memory
from ...ir.arithmetic import const
from ...ir.builder import current, let, stateful
from ...ir.expr import Expr
from ...ir.merge import Stateful
from ..core import CoreState, this_core
from ..define import Refusal, checked, forms, instruction, round_up, wide, within
from ..enums import HardEvent, TPosition
from ..loans import Ledger, Ledgers
from ..signatures import Constant, Integer
from ..tensors import ALIGNMENTS, local_memory
from .arena import Arena
from .buffers import MAX_BUFFERS_OF_QUEUE, BufferOwner, Ownership, TBuf, whole_blocks
from .queues import TQueBind
from .sync import EventIds
from .system import init_soc_state

__all__ = ["ExternBufPool", "TBufPool", "TPipe", "get_tpipe_ptr"]

MAX_BUFFERS = 64
MAX_BUFFERS_OF_POOL = 16


class _Giver(Stateful):
    """What a pipe and a pool have in common."""

    def _arena(self, memory: Memory) -> Arena:
        raise NotImplementedError

    def _count(self, buffers: Expr) -> None:
        raise NotImplementedError

    def _admit(self, pool: _Pool, shares: bool) -> None:
        """Check a pool that is about to be cut from this."""

    def _give(self, owner: BufferOwner, count: Expr, name: str, length: Integer) -> None:
        memory = local_memory(owner.position)
        arena, align = self._arena(memory), ALIGNMENTS[memory.name]
        nbytes = wide(round_up(whole_blocks(name, length), align))
        if isinstance(self, _Pool):
            within(name, wide(length), 1, uint32.limits[1])
        owner.give(count, arena.take(wide(count * nbytes)), nbytes)
        self._count(count)
        if isinstance(self, _Pool):
            self.served.add(owner.ledger)

    def _init_queue(self, que: TQueBind, num: Integer, len: Integer) -> None:
        """`num` buffers of `len` bytes each, rounded up to 32."""
        within("num", wide(num), 1, MAX_BUFFERS_OF_QUEUE, Severity.FATAL)
        self._give(que, wide(num), "len", len)

    def _init_by_num(self, buf: TBuf, num: Integer) -> None:
        """One buffer of so many bytes, rounded up to 32."""
        self._give(buf, ONE, "num", num)

    def _init_by_len(self, buf: TBuf, *, len: Integer) -> None:
        self._give(buf, ONE, "len", len)

    init_buffer = forms("init_buffer", "S", _init_queue, _init_by_num, _init_by_len)

    @instruction("S")
    def init_buf_pool(self, buf_pool: _Pool, len: Integer, share_buf: TBufPool | None = None) -> None:
        """Give a pool `len` bytes; or, taking no more, all the bytes that `share_buf` has now."""
        arena, nbytes = self._arena(buf_pool.memory), whole_blocks("len", len)
        within("len", wide(len), 1, uint32.limits[1])
        self._admit(buf_pool, shares=share_buf is not None)
        if share_buf is None:
            buf_pool.cover(arena.take(nbytes), nbytes)
            return
        shared = share_buf._arena(buf_pool.memory)
        require(
            nbytes <= shared.size,
            "buffer-capacity",
            lambda wanted, size: f"This needs {wanted} bytes of a pool that has {size}.",
            *(nbytes, shared.size),
        )
        buf_pool.cover(shared.start, shared.size)


@stateful
class PipeState(CoreState):
    alive: Expr
    buffers: Expr

    def __init__(self) -> None:
        self.alive, self.buffers = const(False, bool_), ZERO
        for name in this_core().memories:
            current().set((self, name), const(-1, int32))  # the number of its newest LocalMemAllocator
        self.arenas = {name: Arena(name, wide(memory.size)) for name, memory in this_core().memories.items()}

    def release(self) -> None:
        for arena in self.arenas.values():
            arena.cover(ZERO, arena.size)
        ownership = Ownership.of_core()
        self.buffers, ownership.generation = ZERO, let(ownership.generation + 1, "generation")
        EventIds.of_core().clear()
        for ledger in Ledgers.every():
            ledger.release_events()
        drain(ALL)


def _live_pipe() -> PipeState:
    state = PipeState.of_core()
    require(state.alive, "buffer-uninitialised", "There is no live TPipe; make one, or call its init.")
    return state


@stateful
class TPipe(_Giver):
    """A core has one at a time, and a new one replaces the last. Addresses rise from 0 in each memory."""

    number: Expr

    def __init__(self) -> None:
        self.number = const(0, int32)  # every TPipe stands for the same one, so any two can merge
        self.init()

    @instruction("S")
    def init(self) -> None:
        PipeState.of_core().release()
        PipeState.of_core().alive = const(True, bool_)
        init_soc_state()

    @instruction("S")
    def reset(self) -> None:
        """Take back all buffers and event ids. Memory keeps its bytes."""
        _live_pipe().release()
        for ledger in Ledgers.every():
            ledger.take_all_back()

    @instruction("S")
    def destroy(self) -> None:
        PipeState.of_core().release()
        PipeState.of_core().alive = const(False, bool_)

    @checked
    def get_base_addr(self, logic_pos: TPosition | None = None) -> Expr:
        """Each memory has addresses of its own, from 0."""
        return const(0, uint64)

    @instruction("S")
    def fetch_event_id(self, event: HardEvent = HardEvent.V_S) -> Expr:
        """A free id, which stays free."""
        _live_pipe()
        return EventIds.of_core().first_free(event)

    @instruction("S")
    def alloc_event_id(self, event: HardEvent = HardEvent.V_S) -> Expr:
        _live_pipe()
        return EventIds.of_core().take(event)

    @instruction("S")
    def release_event_id(self, id: Integer, event: HardEvent = HardEvent.V_S) -> None:
        EventIds.of_core().release(event, id)

    def _arena(self, memory: Memory) -> Arena:
        return _live_pipe().arenas[memory.name]

    def _count(self, buffers: Expr) -> None:
        state = PipeState.of_core()
        state.buffers = wide(state.buffers + buffers)
        message = f"A TPipe can have only {MAX_BUFFERS} buffers; use slices of larger ones."
        require(state.buffers <= MAX_BUFFERS, "event-exhausted", message)


@instruction("S")
def get_tpipe_ptr() -> TPipe:
    _live_pipe()
    pipe = TPipe.__new__(TPipe)
    pipe.number = const(0, int32)
    return pipe


@stateful
class _Pool(Stateful):
    copyable = False
    buffers: Expr
    generation: Expr

    @instruction("S")
    def __init__(self, pos: TPosition = TPosition.VECCALC, buf_id_size: Constant = 4) -> None:
        """A pool at a position in UB or L1, with room to keep `buf_id_size` buffers."""
        self.memory, self.slots, self.buffers = local_memory(pos), buf_id_size, ZERO
        self.arena, self.generation = Arena(f"a pool in {self.memory.name}"), Ownership.of_core().generation
        self.served: set[Ledger | None] = set()
        self.parts: set[_Pool] = set()
        """The queues and the pools that have had memory from it."""
        within("buf_id_size", wide(buf_id_size), 1, MAX_BUFFERS_OF_POOL)
        if self.memory.name not in ("UB", "L1"):
            raise Refusal(
                "wrong-position", f"a pool can be in UB or L1, and {pos.name} is in {self.memory.name}."
            )

    def cover(self, start: Expr, size: Expr) -> None:
        self.arena.cover(start, size)
        self.buffers, self.generation = ZERO, Ownership.of_core().generation

    @instruction("S")
    def reset(self) -> None:
        """Leave the pool with no memory and no buffers. Those it has given out keep their addresses."""
        self.cover(ZERO, ZERO)
        for ledger in Ledgers.every():
            if self._has_served(ledger):
                ledger.release_events()
        drain(ALL)

    def _has_served(self, ledger: Ledger) -> bool:
        return ledger in self.served or any(ledger in each.served for each in self.parts)

    def _require_in(self, memory: Memory) -> None:
        if memory is not self.memory:
            raise Refusal(
                "wrong-position", f"the pool is in {self.memory.name}, and this is in {memory.name}."
            )


@stateful
class TBufPool(_Pool, _Giver):
    """A part of a pipe's memory, which can be reset, subdivided and shared on its own."""

    __init__ = _Pool.__init__

    def _arena(self, memory: Memory) -> Arena:
        self._require_in(memory)
        message = "The pool has no memory; it needs init_buf_pool, and needs it again after a reset."
        require(
            (self.arena.size > 0) & (self.generation == Ownership.of_core().generation),
            "buffer-uninitialised",
            message,
        )
        return self.arena

    def _count(self, buffers: Expr) -> None:
        self.buffers = wide(self.buffers + buffers)
        require(
            self.buffers <= self.slots,
            "buffer-capacity",
            lambda total: f"This makes {total} buffers, in a pool whose `buf_id_size` is {self.slots}.",
            self.buffers,
        )

    def _admit(self, pool: _Pool, shares: bool) -> None:
        self.parts.add(pool)
        left = wide(self.slots if shares else self.slots - self.buffers)
        require(
            pool.slots <= left,
            "buffer-capacity",
            lambda free: (
                f"The new pool's `buf_id_size` is {pool.slots}, and its parent has room for {free} buffers."
            ),
            left,
        )


@stateful
class ExternBufPool(_Pool):
    """The base of a pool of your own, as `EXTERN_IMPL_BUFPOOL` is. Give it `@asc.jit` methods.

    They place buffers with `init_start_buf_handle` and `init_buf_handle`. The setters here check nothing.
    """

    __init__ = _Pool.__init__

    def init(self) -> None:
        self.cover(ZERO, ZERO)

    def get_buf_handle(self, offset: Integer) -> Integer:
        return offset

    def get_cur_addr(self) -> Expr:
        return self.arena.cursor

    def set_cur_addr(self, cur_addr: Integer) -> None:
        self.arena.cursor = wide(cur_addr)

    def get_cur_buf_size(self) -> Expr:
        """A number of buffers, not of bytes."""
        return self.buffers

    def set_cur_buf_size(self, cur_buf_size: Integer) -> None:
        self.buffers = wide(cur_buf_size)

    def check_handle(self, handle: Integer, memory: Memory) -> None:
        self._require_in(memory)
        within("buf_handle", wide(handle), 0, self.slots - 1)
