"""Where the elements of a matrix lie in a tensor, and reading a part of it as 32-bit numbers."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from ...check.kinds import Severity
from ...check.require import require
from ...chips import BLOCK, SIDE
from ...dtypes import DType, bool_, float64, int4x2, int32, int64, uint8
from ...formulas.codes import DECODERS
from ...ir.access import ONE, ZERO, Access
from ...ir.arithmetic import cast, const, where
from ...ir.builder import let, load
from ...ir.control import branch
from ...ir.expr import Expr, Lane, Value
from ..define import in_bytes, round_up, wide
from ..instructions.sparse import spread_pair
from ..instructions.types import per_block
from ..matmul_enums import CubeFormat
from ..tensors import Tensor

NO, YES = const(False, bool_), const(True, bool_)


def lanes_from(row: Expr, column: Expr) -> tuple[Expr, Expr]:
    """The row and the column of each lane of a window."""
    return row + cast(Lane(0), int64), column + cast(Lane(1), int64)


class Matrix(NamedTuple):
    """It is stored as `lines` lines, `pitch` elements long. Those are its columns if it is `flipped`."""

    name: str
    tensor: Tensor
    lines: Expr
    pitch: Expr
    group: int = 0
    """In the NZ format, how many elements of each line are kept together; otherwise 0."""
    flipped: Expr = NO
    first: Expr = ZERO
    """The element of the tensor at which it starts."""

    @classmethod
    def of(
        cls, name: str, tensor: Tensor, form: CubeFormat, rows: Expr, columns: Expr, flipped: Expr, group: int
    ) -> Matrix:
        flipped = let(flipped ^ (form is CubeFormat.COLUMN_MAJOR))
        lines, pitch = where(flipped, columns, rows), where(flipped, rows, columns)
        if form is CubeFormat.NZ:
            return cls(
                name, tensor, wide(round_up(lines, SIDE)), wide(round_up(pitch, group)), group, flipped
            )
        unit = per_block(tensor.dtype) if form is CubeFormat.ND_ALIGN else 1
        return cls(name, tensor, wide(lines), wide(round_up(pitch, unit)), 0, flipped)

    @property
    def size(self) -> Expr:
        """In elements, padding included."""
        return wide(self.lines * self.pitch)

    def moved(self, elements: Expr) -> Matrix:
        return self._replace(first=wide(self.first + elements))

    def require_room(self, rows: Expr, columns: Expr, copies: Value = 1) -> None:
        """Refuse a shape that its strides or its memory cannot hold. That also bounds every loop over it."""
        lines, length = where(self.flipped, columns, rows), where(self.flipped, rows, columns)
        used, given = (lines, self.lines) if self.group else (length, self.pitch)
        require(
            (used <= given) | (lines <= 1),
            "param-range",
            lambda needed, stride: (
                f"{self.name} is {needed} long on an axis where the original shape gives it only {stride}."
            ),
            *(used, given),
        )
        elements = cast(rows, float64) * cast(columns, float64) * cast(copies, float64)
        room = self.tensor.region.size * per_block(self.tensor.dtype) // BLOCK
        require(
            elements <= cast(room, float64),
            "gm-out-of-bounds" if self.tensor.where == "GM" else "local-out-of-bounds",
            lambda height, width, count, most: (
                f"{self.name} has {f'{count} x ' * (count != 1)}{height} x {width} elements, "
                f"but all of its memory has room for {most}."
            ),
            *(rows, columns, copies, room),
            severity=Severity.FATAL,
        )

    def either_way(self, trace: Callable[[Matrix], object]) -> None:
        """Trace something for each way round that the matrix can be, so that its strides are known."""
        branch(
            self.flipped, lambda: trace(self._replace(flipped=YES)), lambda: trace(self._replace(flipped=NO))
        )

    def _element(self, row: Expr, column: Expr) -> Expr:
        line, along = where(self.flipped, column, row), where(self.flipped, row, column)
        if not self.group:
            return self.first + line * self.pitch + along
        within_group = along & (self.group - 1)
        return self.first + (along - within_group) * self.lines + line * self.group + within_group

    def at(self, rows: Expr, columns: Expr, dtype: DType | None = None) -> Access:
        """The element that each lane names."""
        return self.tensor.access(self.name, (0, 0), dtype=dtype, index=self._element(rows, columns))

    def window(self, row: Expr, column: Expr, dtype: DType | None = None) -> Access:
        """Rows and columns of lanes, from this element on."""
        if self.group:
            return self.at(*lanes_from(row, column), dtype)
        strides = where(self.flipped, ONE, self.pitch), where(self.flipped, self.pitch, ONE)
        start = in_bytes(self._element(row, column), self.tensor.dtype)
        return self.tensor.access(self.name, strides, dtype=dtype, at=start)

    def numbers(self, row: Expr, column: Expr, total: DType) -> Expr:
        """A window's values, widened."""
        decode = DECODERS.get(self.tensor.dtype)
        if decode is None:
            return cast(load(self.window(row, column)), total)
        values: list[Expr]
        if self.tensor.dtype is not int4x2:
            values = decode(load(self.window(row, column, uint8)))
            return values[0]
        element = self._element(*lanes_from(row, column))
        values = decode(load(self.tensor.access(self.name, (0, 0), dtype=uint8, index=element >> 1)))
        return where(element & 1 == 0, *values)


def sparse_numbers(kept: Matrix, index: Matrix, row: Expr, column: Expr) -> Expr:
    """A window of a matrix of which only two in every four rows of each column were kept.

    Each such pair has four bits of the index: the first's place among the four, and the second's less one.
    """
    rows, columns = lanes_from(row, column)
    place = cast(rows & 3, int32)
    bits = cast(load(index.at(rows >> 3, columns)), int32) >> cast(rows & 4, int32)
    first, second = (cast(load(kept.at((rows >> 2) * 2 + each, columns)), int32) for each in range(2))
    return spread_pair(bits, first, second, place)
