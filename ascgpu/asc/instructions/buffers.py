"""What a pipe or a pool gives memory to, and the plainest such thing."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import count as counter
from typing import Any

from ...check.kinds import Severity
from ...check.require import require
from ...chips import BLOCK
from ...dtypes import DType, bool_, int32, uint8, uint32
from ...ir.access import ZERO
from ...ir.arithmetic import cast, const, pick, where
from ...ir.builder import let, stateful
from ...ir.expr import Expr
from ...ir.merge import Stateful
from ..core import CoreState
from ..define import checked, fit, in_bytes, instruction, multiple_of, round_up, wide, within
from ..enums import TPosition
from ..layout import note_placed
from ..loans import Ledger
from ..shapes import Shape, ShapeInfo
from ..signatures import Integer
from ..tensors import LocalTensor, local_memory

MAX_BUFFERS_OF_QUEUE = 8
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

    def __init__(self, position: TPosition, ledger: Ledger | None = None) -> None:
        self.position, self.ledger = position, ledger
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
        buf_pool.served.add(self.ledger)
        placed = LocalTensor(uint8, self.position, cur_pool_addr, len)  # which checks that it fits
        self.starts, self.sizes = (
            tuple(wide(where(wide(index) == number, new, old)) for number, old in enumerate(olds))
            for olds, new in ((self.starts, placed.start), (self.sizes, placed.end - placed.start))
        )

    def _require_buffers(self) -> None:
        name = type(self).__name__
        require(
            self.count > 0, "buffer-uninitialised", f"This {name} has had no init_buffer; call that first."
        )
        current = self.generation == Ownership.of_core().generation
        message = f"This {name}'s pipe has been reset, destroyed or replaced; call init_buffer again."
        require(current, "buffer-uninitialised", message)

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
