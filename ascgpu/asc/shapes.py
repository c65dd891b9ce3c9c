"""Shapes, which a tensor carries for the high-level API and for printing. Other instructions ignore them."""

from __future__ import annotations

import enum
from collections.abc import Sequence
from math import prod

from ..check.kinds import Severity
from ..dtypes import int32, uint32
from ..errors import CompileError
from ..ir.access import ONE
from ..ir.arithmetic import cast, pick
from ..ir.builder import stateful
from ..ir.expr import Expr
from ..ir.merge import Stateful
from .define import checked, fit, wide, within
from .signatures import Integer

MAX_RANK = 8
Shape = Integer | Sequence[Integer]
DataFormat = enum.IntEnum("DataFormat", "ND NZ NCHW NC1HWC0 NHWC", start=0)


def _extents(shape: Shape) -> tuple[Expr, ...]:
    extents = shape if isinstance(shape, Sequence) else [shape]
    if len(extents) > MAX_RANK:
        raise CompileError(f"A shape has at most {MAX_RANK} axes, not {len(extents)}.")
    return tuple(fit("shape", extent, uint32) for extent in extents)


def _extent(extents: tuple[Expr, ...], dim: Integer) -> Expr:
    within("dim", wide(dim), 0, len(extents) - 1, Severity.FATAL)
    return cast(pick(extents or [ONE], wide(dim)), int32)


@stateful
class ShapeInfo(Stateful):
    """`original_shape` is the part of `shape` that is no padding; by default, all of it."""

    extents: tuple[Expr, ...]
    """As int64, like `original_extents`."""
    original_extents: tuple[Expr, ...]
    data_format: DataFormat

    @checked
    def __init__(
        self, shape: Shape = (), original_shape: Shape | None = None, data_format: DataFormat = DataFormat.ND
    ) -> None:
        self.extents, self.data_format = _extents(shape), data_format
        self.original_extents = self.extents if original_shape is None else _extents(original_shape)

    @checked
    def shape(self, dim: Integer) -> Expr:
        return _extent(self.extents, dim)

    @checked
    def original_shape(self, dim: Integer) -> Expr:
        return _extent(self.original_extents, dim)


def element_count(shape_info: ShapeInfo) -> Expr:
    return wide(prod(shape_info.extents, start=ONE))


@checked
def get_shape_size(shape_info: ShapeInfo) -> Expr:
    return cast(element_count(shape_info), int32)
