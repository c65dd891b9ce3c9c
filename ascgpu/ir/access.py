"""Memory as the IR sees it: bytes, and patterns of addresses within them."""

from __future__ import annotations

import enum
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from ..dtypes import DType, int32, int64
from .arithmetic import all_of, cast, const, maximum, minimum
from .expr import Expr, Lane, Value, known, record


class Scope(enum.Enum):
    GLOBAL = "global"
    """The device's memory. An access's `base` is the real address of an allocation."""
    SLOT = "slot"
    """A part of each slot's slab of the pool. An access's `base` picks one of the `copies`."""
    REGISTER = "register"
    """A small array of one core, which does not outlive a `Suspend`."""


@record
class Memory:
    name: str
    scope: Scope
    size: int = 0
    copies: int = 1

    @property
    def is_global(self) -> bool:
        return self.scope is Scope.GLOBAL


GLOBAL = Memory("GM", Scope.GLOBAL)
"""The user's part of the device's memory. Two different memories never share a byte."""
ZERO = const(0, int64)
ONE = const(1, int64)
MEMBER = 1 << 16
LOADED, SYSTEM_WORKSPACE = -1, -2
"""In place of the number of the argument that a pointer came from."""


@record
class Bounds:
    """Where an access is allowed to be, in bytes from its base. The bounds pass enforces it."""

    operand: str
    """What a report calls the accessed thing."""
    size: Expr
    """The size of the memory or allocation: an access past it is unsafe."""
    window: tuple[Expr, Expr] | None = None
    """The start and end of the tensor: an access outside it is wrong."""
    start: Expr = ZERO
    align: int = 1
    """What the operand's `start` must be a multiple of."""
    argument: Expr = ZERO
    """Which kernel argument a global pointer came from. Item i of a list adds `(i + 1) * MEMBER`."""
    whole_blocks: bool = False
    """Whether the instruction can only move whole blocks, which explains a short overrun."""
    end: Expr | None = None
    """Of the tensor, even where the access may run past it."""


@record
class Access:
    """Lane (i, j, ...) is at byte `offset + dtype.size * (i*strides[0] + j*strides[1] + ...)`.

    With an `index` the strides are zero, and the lane is at `offset + dtype.size * index`.
    """

    memory: Memory
    dtype: DType
    base: Expr = ZERO
    offset: Expr = ZERO
    strides: tuple[Expr, ...] = ()
    index: Expr | None = None
    mask: Expr | None = None
    """Where this is false, a lane is not touched and loads as zero."""
    bounds: Bounds | None = None
    """None if the access is safe by construction."""

    @property
    def operands(self) -> tuple[Expr, ...]:
        per_lane = (part for part in (self.index, self.mask) if part is not None)
        return (self.base, self.offset, *self.strides, *per_lane)

    def with_lane_parts(self, change: Callable[[Expr], Expr]) -> Access:
        index, mask = (None if part is None else change(part) for part in (self.index, self.mask))
        return replace(self, index=index, mask=mask)

    def masked(self, mask: Expr | None) -> Access:
        """The same access, only in the lanes where `mask` holds as well."""
        if mask is None or known(mask) is True:
            return self
        return replace(self, mask=mask if self.mask is None else self.mask & mask)

    def lane_offset(self) -> Expr:
        """Each lane's byte offset from the base."""
        element = ZERO if self.index is None else cast(self.index, int64)
        for axis, stride in enumerate(self.strides):
            element = element + cast(Lane(axis), int64) * stride
        return self.offset + element * self.dtype.size

    def reach(self, shape: Sequence[Expr]) -> tuple[Expr, Expr]:
        """From the offset to the first byte and past the last, for a shape with lanes and no index."""
        before, after = ZERO, ONE
        for extent, stride in zip(shape, self.strides, strict=True):
            steps = cast(extent - 1, int64)
            before = before + steps * minimum(stride, 0)
            after = after + steps * maximum(stride, 0)
        return before * self.dtype.size, after * self.dtype.size


@dataclass(eq=False)
class Load(Expr):
    access: Access
    dtype: DType = field(init=False)
    varying: bool = field(init=False)

    def __post_init__(self) -> None:
        self.dtype = self.access.dtype
        self.varying = bool(self.access.strides)

    @property
    def operands(self) -> tuple[Expr, ...]:
        return self.access.operands


def has_lanes(shape: Sequence[Expr]) -> Expr:
    return all_of(*(extent > 0 for extent in shape))


def as_shape(extents: Sequence[Value]) -> tuple[Expr, ...]:
    return tuple(cast(extent, int32) for extent in extents)
