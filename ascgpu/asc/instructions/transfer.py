"""The one strided copy that every copy instruction is made of, and the paths that copies can take."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from ...check.kinds import Severity
from ...check.require import require
from ...dtypes import DType, uint8, unsigned
from ...ir.access import Access
from ...ir.arithmetic import as_expr, bitcast, cast, maximum, minimum
from ...ir.builder import current, load, store
from ...ir.expr import Expr, Value, known
from ..core import this_core
from ..define import Refusal, runs_on, wide
from ..enums import TPosition
from ..tensors import LocalTensor, Tensor
from .atomics import Combine, store_combined, under_atomic_mode

_ALL = (2002, 2201, 3510)
_SPLIT = (2201, 3510)
_PATHS = {
    "GM UB": ("MTE2", _ALL),
    "UB GM": ("MTE3", _ALL),
    "UB UB": ("V", _ALL),
    "GM L1": ("MTE2", _ALL),
    "L1 GM": ("MTE3", (2002, 2201)),
    "UB L1": ("MTE3", _ALL),
    "L1 L0A": ("MTE1", _ALL),
    "L1 L0B": ("MTE1", _ALL),
    "GM L0A": ("MTE2", (2002, 2201)),
    "GM L0B": ("MTE2", (2002, 2201)),
    "L1 BIAS": ("MTE1", _SPLIT),
    "L1 FIXBUF": ("FIX", _SPLIT),
    "L0C GM": ("FIX", _SPLIT),
    "L0C UB": ("V", (2002,)),
    "UB L0C": ("V", (2002,)),
}
_MAX_EXTENT = (1 << 31) - 1


class Axis(NamedTuple):
    extent: Value
    dst_stride: Value = 1
    src_stride: Value = 1


def take_path(dst: Tensor, src: Tensor, *paths: str) -> str:
    """Put the instruction on the pipe and the core of its path, which must be one that its form has."""
    path, chip = f"{src.where} {dst.where}", this_core().chip
    available = [each for each in paths if chip.arch in _PATHS[each][1]]
    if path not in available:
        others = ", ".join(each.replace(" ", " to ") for each in available) or "none"
        raise Refusal(
            "wrong-position",
            f"on {chip} this form has no path from {src.where} to {dst.where}; it has {others}.",
        )
    if (path, chip.arch) == ("UB L1", 2201) and isinstance(dst, LocalTensor):
        message = f"On {chip} only a Matmul's TSCM can be reached from UB, by way of GM."
        require(as_expr(dst.position) == int(TPosition.TSCM), "wrong-position", message)
    asks_the_cube = path == "GM L1" and this_core().cube_serves_matmul
    runs_on("vector" if "UB" in path.split() or asks_the_cube else "cube")
    current().pipe = _PATHS[path][0]
    return path


def extents(counts: Sequence[Value]) -> list[Expr]:
    """Counts as int32 extents. One that is too large for that stays too large for any tensor."""
    return [minimum(maximum(wide(count), 0), _MAX_EXTENT) for count in counts]


def element_of(tensor: Tensor) -> DType:
    """The unit in which to move a tensor's elements without looking at them."""
    return unsigned(tensor.dtype.size)


def bits_of(number: Value, dtype: DType) -> Expr:
    """A padding value as such a unit. For a code, the number is the bits."""
    if dtype.kind in ("bool", "code"):
        return cast(cast(number, dtype) if dtype.kind == "bool" else number, uint8)
    return bitcast(cast(number, dtype), unsigned(dtype.size))


def transfer(
    dst: Tensor,
    src: Tensor,
    *axes: Axis,
    unit: DType = uint8,
    dst_at: Value = 0,
    src_at: Value = 0,
    **placement: Any,
) -> None:
    """Copy a grid of units. The axes come outermost first; their strides are in units, `at` in bytes.

    A copy into GM obeys the core's atomic mode.
    """

    def lanes(axes: Sequence[Axis], unit: DType) -> tuple[list[Expr], Access, Expr]:
        source = src.access("src", [axis.src_stride for axis in axes], dtype=unit, at=src_at, **placement)
        target = dst.access("dst", [axis.dst_stride for axis in axes], dtype=unit, at=dst_at, **placement)
        return extents([axis.extent for axis in axes]), target, load(source)

    def plain() -> None:
        shape, target, value = lanes(axes, unit)
        store(shape, (target, value))

    def combining(combine: Combine, dtype: DType) -> None:
        store_combined(combine, *lanes(_in_elements(axes, unit, dtype), dtype))

    under_atomic_mode(dst.dtype, plain, combining) if dst.where == "GM" else plain()


def _in_elements(axes: Sequence[Axis], unit: DType, dtype: DType) -> list[Axis]:
    """The same bytes as a grid of another type."""

    def converted(units: Value, matters: Value = True) -> Expr:
        nbytes = wide(wide(units) * unit.size)
        require(
            (nbytes & (dtype.size - 1) == 0) | ~as_expr(matters),
            "misaligned-address",
            lambda given: f"A length or a stride of {given} bytes splits the atomic type, {dtype}.",
            nbytes,
            severity=Severity.FATAL,
        )
        return wide(nbytes // dtype.size)

    if any(known(stride) != 1 for stride in axes[-1][1:]):
        axes = [*axes, Axis(1)]
    outer = [
        Axis(extent, *(converted(stride, wide(extent) > 1) for stride in strides))
        for extent, *strides in axes[:-1]
    ]
    return [*outer, Axis(converted(axes[-1].extent))]


def fill(dst: Tensor, value: Expr, *axes: Axis, at: Value = 0) -> None:
    """Set a grid of units, of the value's type."""
    target = dst.access(
        "dst", [axis.dst_stride for axis in axes], dtype=value.dtype, at=at, whole_blocks=True
    )
    store(extents([axis.extent for axis in axes]), (target, value))


def require_apart(name: str, count: Value, stride: Value, length: Value) -> None:
    """Refuse a start-to-start stride that would have pieces of some length overwrite each other."""
    require(
        (wide(count) <= 1) | (wide(stride) >= wide(length)),
        "operand-overlap",
        lambda given, least: (
            f"`{name}` is {given}, so the destination's pieces overlap; it must be at least {least}."
        ),
        *(stride, length),
    )
