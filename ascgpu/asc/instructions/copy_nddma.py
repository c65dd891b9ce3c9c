"""The many-dimensional form of `data_copy`, which pads as it copies."""

from __future__ import annotations

from collections.abc import Sequence

from ...check.require import require
from ...dtypes import int64, uint8, uint16, uint32, uint64
from ...errors import CompileError
from ...ir.access import ZERO
from ...ir.arithmetic import cast, where
from ...ir.builder import let, stateful
from ...ir.control import branch
from ...ir.expr import Expr
from ..define import fit, instruction, on_chips, same_dtype, supported, wide, within
from ..descriptors import Descriptor, bits
from ..signatures import Integer, Number, check_argument
from ..tensors import GlobalTensor, LocalTensor
from .transfer import Axis, bits_of, element_of, fill, take_path, transfer
from .types import WITH_B64

__all__ = ["NdDmaConfig", "NdDmaLoopInfo", "NdDmaParams", "nd_dma_dci"]

_MAX_AXES = 5
_UNSET = 0xFFFF
_FIELDS = {
    "loop_src_stride": (uint64, 0, (1 << 40) - 1),
    "loop_dst_stride": (uint32, 0, (1 << 20) - 1),
    "loop_size": (uint32, 1, (1 << 20) - 1),
    "loop_lp_size": (uint8, 0, 255),
    "loop_rp_size": (uint8, 0, 255),
}


@stateful
class NdDmaLoopInfo(Descriptor):
    """A list for each field, innermost axis first, in elements. The last two pad before and after."""

    loop_src_stride: Sequence[Integer]
    loop_dst_stride: Sequence[Integer]
    loop_size: Sequence[Integer]
    loop_lp_size: Sequence[Integer] = ()
    loop_rp_size: Sequence[Integer] = ()

    def column(self, name: str) -> list[Expr]:
        rank = len(check_argument("loop_size", self.loop_size, Sequence[Integer]))
        values = check_argument(name, getattr(self, name), Sequence[Integer]) or [0] * rank
        if len(values) != rank or not 1 <= rank <= _MAX_AXES:
            raise CompileError(
                f"`{name}` has {len(values)} entries; every list needs as many, from 1 to {_MAX_AXES}."
            )
        dtype, low, high = _FIELDS[name]
        numbers = [fit(f"{name}[{axis}]", value, dtype) for axis, value in enumerate(values)]
        for axis, number in enumerate(numbers):
            within(f"{name}[{axis}]", number, low, high)
        return numbers


@stateful
class NdDmaParams(Descriptor):
    loop_info: NdDmaLoopInfo
    constant_value: Number = 0


@stateful
class NdDmaConfig(Descriptor):
    """Whether to pad with the nearest element, and paddings that override those of every axis."""

    is_nearest_value_mode: Integer = bits(uint8)
    loop_lp_size: Integer = bits(uint16, _UNSET)
    loop_rp_size: Integer = bits(uint16, _UNSET)


@instruction("MTE2")
def nd_dma_dci() -> None:
    """Refresh the read cache of these copies, which is not simulated."""
    on_chips("NDDMA", 3510)


def by_loops(
    dst: LocalTensor, src: GlobalTensor, params: NdDmaParams, *, config: NdDmaConfig | None = None
) -> None:
    """Copy up to five strided axes into UB, padding each on both sides."""
    take_path(dst, src, "GM UB")
    on_chips("NDDMA", 3510)
    supported(same_dtype(dst=dst, src=src), WITH_B64)
    info, settings = (
        check_argument("loop_info", params.loop_info, NdDmaLoopInfo),
        (config or NdDmaConfig()).read(),
    )
    src_strides, strides, sizes = map(info.column, list(_FIELDS)[:3])
    before, after = (
        _overridden(name, getattr(settings, name), info.column(name)) for name in list(_FIELDS)[3:]
    )
    totals = [wide(sum(parts, ZERO)) for parts in zip(before, sizes, after, strict=True)]
    _require_distinct(strides, totals)
    unit = element_of(dst)
    constant = let(bits_of(check_argument("constant_value", params.constant_value, Number), dst.dtype))
    if unit.size == 8:
        within("constant_value", cast(constant, int64), 0, 0)

    def interior_start(axis: int) -> Expr:
        """Of the part that is padded on the axes inside this one, in bytes."""
        return (
            sum((pad * stride for pad, stride in zip(before[axis:], strides[axis:], strict=True)), ZERO)
            * unit.size
        )

    def pad(axis: int, width: Expr, first: Expr, nearest: Expr) -> None:
        """Lay `width` slices from `first` on, which is counted from the axis's first real one."""
        lengths = [*totals[:axis], width, *sizes[axis + 1 :]]
        axes = [
            Axis(length, stride, 0 if each == axis else stride)
            for each, (length, stride) in enumerate(zip(lengths, strides, strict=True))
        ][::-1]
        to, edge = (interior_start(axis) + index * strides[axis] * unit.size for index in (first, nearest))
        branch(
            settings.is_nearest_value_mode != 0,
            lambda: transfer(dst, dst, *axes, unit=unit, dst_at=to, src_at=edge),
            lambda: fill(dst, constant, *axes, at=to),
        )

    transfer(
        dst, src, *reversed(list(map(Axis, sizes, strides, src_strides))), unit=unit, dst_at=interior_start(0)
    )
    for axis, size in enumerate(sizes):
        pad(axis, before[axis], -before[axis], ZERO)
        pad(axis, after[axis], size, size - 1)


def _overridden(name: str, override: Expr, paddings: list[Expr]) -> list[Expr]:
    within(f"config.{name}", where(override == _UNSET, 0, override), 0, 255)
    return [wide(where(override == _UNSET, each, override)) for each in paddings]


def _require_distinct(strides: list[Expr], totals: list[Expr]) -> None:
    """Each axis must step past all that the inner axes with no larger strides cover."""
    for axis, (stride, total) in enumerate(zip(strides, totals, strict=True)):
        inner_axes = zip(strides[:axis], totals, strict=False)
        covered = sum((where(inner <= stride, (count - 1) * inner, 0) for inner, count in inner_axes), ZERO)
        require(
            (total <= 1) | (stride > covered),
            "operand-overlap",
            lambda given, last, axis=axis: (
                f"`loop_dst_stride[{axis}]` is {given}, and must be above {last}, or axes overlap."
            ),
            *(stride, covered),
        )
