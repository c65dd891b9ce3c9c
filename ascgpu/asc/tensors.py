"""Tensors: typed windows onto global or local memory."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import Any, Self

from ..check.require import require
from ..chips import BLOCK
from ..dtypes import DType, int32, int64, uint8, uint32, uint64
from ..errors import CompileError
from ..ir.access import GLOBAL, ZERO, Access, Bounds, Memory, Scope
from ..ir.arithmetic import cast, const
from ..ir.builder import current, let, load, stateful, store
from ..ir.expr import Expr, Value
from ..ir.merge import Stateful, lookup
from .address_table import Region
from .core import this_core
from .define import checked, fit, in_bytes, instruction, is_on, multiple_of, round_up, runs_on, wide
from .enums import CacheMode, CacheRwMode, TPosition, memory_at
from .layout import note_placed
from .loans import require_lent
from .marks import UNMARKED
from .pointers import GlobalAddress
from .shapes import ShapeInfo
from .signatures import Integer, Number, check_argument, describe
from .status import no_effect, refused

ALIGNMENTS = {"GM": 1, "UB": BLOCK, "L1": BLOCK, "L0A": 512, "L0B": 512, "L0C": 64, "BIAS": 64, "FIXBUF": 64}
"""What the start of an instruction's operand must be a multiple of, unless the instruction says otherwise."""
SCRATCH_BYTES = 512 * 1024
"""Room for all of a UB of 16-bit elements, widened."""


def local_memory(position: TPosition) -> Memory:
    core = this_core()
    name = memory_at(position, core.chip.arch)
    if name not in core.memories:
        raise CompileError(f"TPosition.{position.name} is no local memory on {core.chip}.")
    return core.memories[name]


@stateful
class Tensor(Stateful):
    dtype: DType
    memory: Memory | None
    """None until the tensor has been given a place."""
    region: Region
    start: Expr
    """In bytes, like `low` and `end`. A slice moves only the start."""
    low: Expr
    end: Expr
    shape_info: ShapeInfo | None

    def _unplaced(self, dtype: DType) -> None:
        self.dtype, self.memory, self.region = dtype, None, Region(ZERO, ZERO, ZERO)
        self.start = self.low = self.end = ZERO
        self.shape_info = None

    def _place(self, memory: Memory, region: Region, start: Expr, end: Expr) -> None:
        self.memory, self.region = memory, region
        self.start = self.low = let(start, "start")
        self.end = let(end, "end")

    def _become(self, other: Tensor) -> None:
        for name in self.fields:
            # A field that paths disagree on, such as a shape, is an error only if it is used.
            setattr(self, name, lookup(current().state, (other, name)))

    def _copy(self) -> Self:
        twin = self.blank()
        twin._become(self)
        return twin

    @property
    def where(self) -> str:
        """The name of the memory that it lies in."""
        return self._placed().name

    def _placed(self) -> Memory:
        if self.memory is None:
            cure = "; call set_global_buffer first" * isinstance(self, GlobalTensor)
            raise CompileError(f"This {type(self).__name__} has no memory yet{cure}.")
        return self.memory

    def _require_usable(self, operand: str) -> None:
        pass

    def access(
        self,
        operand: str,
        strides: Sequence[Value] = (),
        *,
        dtype: DType | None = None,
        at: Value = 0,
        index: Expr | None = None,
        mask: Expr | None = None,
        align: int | None = None,
        confined: bool = True,
        whole_blocks: bool = False,
    ) -> Access:
        """Lanes from `at` bytes past the start. Unless `confined`, they need only stay in the memory."""
        memory, (base, size, argument) = self._placed(), self.region
        self._require_usable(operand)
        # A local tensor's last block is all its own, though its elements may end sooner.
        end = round_up(self.end, BLOCK) if whole_blocks and memory is not GLOBAL else self.end
        window = (self.low, end) if confined else None
        align = align or ALIGNMENTS.get(memory.name, 1)
        bounds = Bounds(f"`{operand}`", size, window, self.start, align, argument, whole_blocks, end)
        offset = wide(self.start + cast(at, int64))
        return Access(
            memory, dtype or self.dtype, base, offset, tuple(map(wide, strides)), index, mask, bounds
        )

    def __getitem__(self, key: Any) -> Self:
        """`tensor[k:]`, or `tensor[k]`: the tensor from element k on."""
        if isinstance(key, slice):
            if key.stop is not None or key.step is not None:
                raise CompileError("A tensor's slice has only a start, as in `tensor[k:]`.")
            key = 0 if key.start is None else key.start
        return self.moved(in_bytes(check_argument("index", key, Integer), self.dtype))

    def moved(self, nbytes: Value) -> Self:
        self._placed()
        rest = self._copy()
        rest.start = wide(self.start + cast(nbytes, int64))
        return rest

    @checked
    def reinterpret_cast(self, dtype: DType) -> Any:
        """The same bytes as another type."""
        twin = self._copy()
        twin.dtype = dtype
        return twin

    def __call__(self, index: Integer) -> Expr:
        """One element, as C++'s `tensor(i)` is."""
        return self.get_value(index)

    def get_value(self, index: Integer, /) -> Expr:
        raise NotImplementedError

    @checked
    def set_shape_info(self, shape_info: ShapeInfo) -> None:
        self.shape_info = shape_info

    def get_shape_info(self) -> ShapeInfo:
        if self.shape_info is None:
            raise CompileError("This tensor has no shape; call its set_shape_info first.")
        return self.shape_info

    @property
    def shape(self) -> tuple[Expr, ...] | None:
        info = self.shape_info
        return None if info is None else tuple(cast(extent, int32) for extent in info.extents)

    def _element(self, index: Integer) -> Access:
        scalar = self.where in ("GM", "UB")
        require(
            scalar, "wrong-position", f"The scalar unit cannot reach {self.where}; copy to GM or UB first."
        )
        dtype = uint8 if self.dtype.kind in ("bool", "code") else self.dtype  # not every byte is a valid bool
        return self.access("tensor", dtype=dtype, at=in_bytes(index, dtype), align=1)

    def _get(self, index: Integer) -> Expr:
        message = "A cube core has no UB to read; in a mixed kernel, put this under `if asc.ascend_is_aiv()`."
        require(self.where != "UB" or is_on("vector"), "wrong-position", message)
        return cast(load(self._element(index)), self.dtype)

    def _set(self, index: Integer, value: Number) -> None:
        if self.where == "UB":
            runs_on("vector")
        element = self._element(index)
        store((), (element, cast(cast(value, self.dtype), element.dtype)))

    def _size(self, dtype: DType) -> Expr:
        self._placed()
        return cast((self.end - self.start) // self.dtype.size, dtype)


@stateful
class GlobalTensor(Tensor):
    def __init__(self, buffer: GlobalAddress | None = None, buffer_size: Integer | None = None) -> None:
        """Given a pointer, it calls `set_global_buffer` at once."""
        self._unplaced(uint8)
        if buffer is not None:
            self.set_global_buffer(buffer, buffer_size)

    @checked
    def set_global_buffer(self, buffer: GlobalAddress, buffer_size: Integer | None = None) -> None:
        """Point at `buffer_size` elements; without a size, at the whole array or allocation."""
        region, self.dtype = buffer.placed(), buffer.dtype
        end = region.size if buffer_size is None else buffer.offset + in_bytes(buffer_size, self.dtype)
        self._place(GLOBAL, region, buffer.offset, end)
        if buffer_size is None:
            self.low = ZERO

    @instruction("S")
    def get_value(self, offset: Integer) -> Expr:
        return self._get(offset)

    @instruction("S")
    def set_value(self, offset: Integer, value: Number) -> None:
        self._set(offset, value)

    def get_size(self) -> Expr:
        return self._size(uint64)

    @no_effect("there is no cache")
    @checked
    def set_l2_cache_hint(
        self, mode: CacheMode = CacheMode.CACHE_MODE_NORMAL, rw_mode: CacheRwMode = CacheRwMode.RW
    ) -> None:
        pass

    @checked
    def get_phy_addr(self, offset: Integer = 0) -> GlobalAddress:
        return GlobalAddress.into(self.region, self[offset].start, self.dtype)


@stateful
class LocalTensor(Tensor):
    position: Value
    queue: Expr
    """The number of the queue that it came from, if any, and of its buffer there."""
    buffer: Expr
    stamp: Expr
    """The state in which the queue handed the buffer over."""
    tag: Expr

    @checked
    def __init__(
        self,
        dtype: DType = uint8,
        pos: TPosition | Integer | None = None,
        addr: Integer | None = None,
        tile_size: Integer | None = None,
    ) -> None:
        """`tile_size` elements at byte `addr`. With a dtype alone, a tensor for a queue to fill in.

        In `LocalTensor(dtype, addr)` the tensor is the rest of UB.
        """
        if not isinstance(pos, TPosition | None):
            if addr is not None:
                raise CompileError(f"`pos` must be a TPosition, not {describe(pos)}.")
            pos, addr = None, pos
        self._unplaced(dtype)
        self.tag, self.stamp = const(0, int32), UNMARKED
        self.queue = self.buffer = const(-1, int32)
        self.position = pos = TPosition.VECIN if pos is None else pos
        if addr is None and tile_size is None:
            return
        memory, start = local_memory(pos), wide(0 if addr is None else addr)
        end = const(memory.size, int64) if tile_size is None else start + in_bytes(tile_size, dtype)
        multiple_of("addr", start, BLOCK, "misaligned-address")
        require(
            (start >= 0) & (start <= end) & (end <= memory.size),
            "buffer-capacity",
            lambda first, last: (
                f"The tensor takes bytes {first}..{last - 1} of {memory.name}, which has {memory.size}."
            ),
            *(start, end),
        )
        self._place(memory, _whole(memory), start, end)
        note_placed(self, pos, start, ZERO if tile_size is None else end - start)

    @classmethod
    def at(cls, dtype: DType, position: TPosition, start: Expr, nbytes: Expr) -> Self:
        """A tensor in space that has been reserved, and so checked."""
        tensor, memory = cls(dtype, position), local_memory(position)
        tensor._place(memory, _whole(memory), start, start + nbytes)
        note_placed(tensor, position, start, nbytes)
        return tensor

    def _require_usable(self, operand: str) -> None:
        memory = self.where

        def subject(first: int, end: int) -> str:
            return f"`{operand}`, bytes {first}..{end - 1} of {memory},"

        require_lent(self.queue, self.buffer, self.stamp, subject, self.start, self.end)

    @instruction("S", where="anywhere")
    def get_value(self, index: Integer) -> Expr:
        if this_core().in_vector_function:
            current().pipe = "V"  # the function's own scalar unit reads it
        return self._get(index)

    @instruction("S")
    def set_value(self, index: Integer, value: Number) -> None:
        self._set(index, value)

    def get_size(self) -> Expr:
        return self._size(uint32)

    def get_length(self) -> Expr:
        """In bytes."""
        return cast(self.end - self.start, uint32)

    @checked
    def set_user_tag(self, tag: Integer = 0) -> None:
        """A number that stays with the tensor, through its queue too."""
        self.tag = let(cast(tag, int32), "tag")

    def get_user_tag(self) -> Expr:
        return self.tag

    print = refused("LocalTensor.print", "it is for CANN's CPU debugger; use asc.dump_tensor")
    to_file = refused("LocalTensor.to_file", "it is for CANN's CPU debugger; copy the tensor to GM")

    def get_position(self) -> Value:
        return self.position

    @checked
    def get_phy_addr(self, offset: Integer = 0) -> Expr:
        """The byte address of an element within its memory."""
        this_core().addressed_sizes.add(self.dtype.size)
        return cast(self[offset].start, uint64)

    @checked
    def set_size(self, size: Integer = 0) -> None:
        self.set_buffer_len(in_bytes(size, self.dtype))

    @checked
    def set_buffer_len(self, data_len: Integer) -> None:
        self._placed()
        self.end = wide(self.start + fit("data_len", data_len, uint32))

    @checked
    def set_addr_with_offset(self, src: LocalTensor, offset: Integer) -> None:
        """Become `src` from its element `offset` on, keeping this tensor's dtype."""
        self._become(src[offset].reinterpret_cast(self.dtype))


def _whole(memory: Memory) -> Region:
    return Region(this_core().sub_block if memory.copies > 1 else ZERO, const(memory.size, int64), ZERO)


@cache
def _scratch_memory(name: str, nbytes: int, copies: int) -> Memory:
    return Memory(name, Scope.SLOT, nbytes, copies)


def scratch(dtype: DType, name: str = "scratch", nbytes: int = SCRATCH_BYTES) -> LocalTensor:
    """Memory of this core that no kernel can see, for an instruction's intermediate results.

    Calls with one name and size get the same bytes, holding whatever was last left there.
    """
    core, tensor = this_core(), LocalTensor(dtype)
    memory = _scratch_memory(f"{core.side}_{name}", nbytes, core.kernel_type.cores[core.side])
    tensor._place(memory, _whole(memory), ZERO, const(nbytes, int64))
    return tensor
