"""The one strided copy that every copy instruction is made of, and the paths that copies can take."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from ...dtypes import DType, uint8
from ...ir.arithmetic import maximum, minimum
from ...ir.builder import current, load, store
from ...ir.expr import Value
from ..core import this_core
from ..define import Refusal, wide
from ..tensors import Tensor

_ALL = (2002, 2201, 3510)
_PATHS = {
    ("GM", "UB"): ("MTE2", _ALL),
    ("UB", "GM"): ("MTE3", _ALL),
    ("UB", "UB"): ("V", _ALL),
}
_MAX_EXTENT = (1 << 31) - 1


class Axis(NamedTuple):
    extent: Value
    dst_stride: Value
    src_stride: Value


def take_path(dst: Tensor, src: Tensor, *only: tuple[str, str]) -> None:
    """Put the instruction on the pipe of its path. `only` lists the paths that its form has."""
    path, chip = (src.where, dst.where), this_core().chip
    pipe, arches = _PATHS.get(path, (None, ()))
    if chip.arch not in arches or (only and path not in only):
        raise Refusal("wrong-position", f"this form has no path from {path[0]} to {path[1]} on {chip}.")
    current().pipe = pipe


def extent(count: Value) -> Value:
    """A count as an int32 extent. One that is too large for that stays too large for any tensor."""
    return minimum(maximum(wide(count), 0), _MAX_EXTENT)


def transfer(
    dst: Tensor,
    src: Tensor,
    *axes: Axis,
    unit: DType = uint8,
    dst_at: Value = 0,
    src_at: Value = 0,
    **placement: Any,
) -> None:
    """Copy a grid of units. The axes come outermost first; their strides are in units, `at` in bytes."""
    shape: Sequence[Value] = [extent(axis.extent) for axis in axes]
    source = src.access("src", [axis.src_stride for axis in axes], dtype=unit, at=src_at, **placement)
    target = dst.access("dst", [axis.dst_stride for axis in axes], dtype=unit, at=dst_at, **placement)
    store(shape, (target, load(source)))
