"""The slice form of `data_copy`."""

from __future__ import annotations

import dataclasses
import operator
from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

from ...check.require import require
from ...chips import BLOCK
from ...dtypes import uint32
from ...errors import CompileError
from ...ir.access import ONE, ZERO
from ...ir.arithmetic import all_of, maximum
from ...ir.builder import stateful
from ...ir.control import branch, count
from ...ir.expr import Expr
from ..define import on_chips, same_dtype, supported, wide, within
from ..descriptors import Descriptor, bits
from ..signatures import Constant, Integer
from ..tensors import Tensor
from .transfer import Axis, take_path, transfer
from .types import COMMON, WITH_B64

__all__ = ["SliceInfo"]

_MAX_AXES = 8


@stateful
class SliceInfo(Descriptor):
    """One axis: runs from `start_index` through `end_index`, with a gap of `stride` between them.

    On the innermost axis a run is `burst_len` blocks; on the others it is one row.
    """

    start_index: Integer = bits(uint32)
    end_index: Integer = bits(uint32, 31)
    stride: Integer = bits(uint32)
    burst_len: Integer = bits(uint32, 1, low=1)
    shape_value: Integer = bits(uint32)

    def __post_init__(self) -> None:
        """None stands for the default."""
        for field in dataclasses.fields(self):
            if getattr(self, field.name) is None:
                setattr(self, field.name, field.default)


class _Selection(NamedTuple):
    """In bytes, and innermost axis first."""

    start: Expr
    run: Expr
    counts: list[Expr]
    steps: list[Expr]

    def start_of(self, run: Expr) -> Expr:
        start = self.start
        for runs, step in zip(self.counts, self.steps, strict=True):
            start, run = start + run % runs * step, wide(run // runs)
        return start


def _select(name: str, axes: Sequence[SliceInfo], size: int) -> _Selection:
    start, pitch, counts, steps = ZERO, wide(size), [], []
    infos = [axis.read() for axis in axes]
    for axis, info in enumerate(infos):
        if axis:
            within(f"{name}[{axis}].burst_len", wide(info.burst_len), 1, 1)
        within(f"{name}[{axis}].end_index", wide(info.end_index), info.start_index + 1, info.shape_value)
        run = wide(1 if axis else info.burst_len * (BLOCK // size))
        period, spanned = (
            wide(maximum(run + info.stride, 1)),
            wide(info.end_index + 1 - info.start_index + info.stride),
        )
        require(
            spanned % period == 0,
            "param-range",
            lambda end, length, axis=axis: (
                f"`{name}[{axis}].end_index` is {end}, where no run of {length} ends."
            ),
            *(info.end_index, run),
        )
        counts.append(wide(spanned // period))
        steps.append(wide(period * pitch))
        start, pitch = start + info.start_index * pitch, wide(pitch * info.shape_value)
    return _Selection(wide(start), wide(infos[0].burst_len * BLOCK), counts, steps)


def by_slices(
    dst: Tensor,
    src: Tensor,
    slice_list1: Sequence[SliceInfo],
    slice_list2: Sequence[SliceInfo],
    dim_value: Constant = 1,
) -> None:
    """Copy one selection to another, element by element in order. `slice_list1` is the destination's."""
    take_path(dst, src, "GM UB", "UB GM")
    on_chips("the slice form", 2201, 3510)
    supported(same_dtype(dst=dst, src=src), {2201: COMMON, 3510: WITH_B64})
    if not 1 <= dim_value <= min(_MAX_AXES, len(slice_list1), len(slice_list2)):
        raise CompileError(
            f"`dim_value` is {dim_value}, and must be from 1 to {_MAX_AXES} and within both lists."
        )
    to = _select("slice_list1", slice_list1[:dim_value], dst.dtype.size)
    source = _select("slice_list2", slice_list2[:dim_value], dst.dtype.size)
    totals = [wide(reduce(operator.mul, side.counts)) for side in (to, source)]
    for what, wanted, given in (("bytes in a run", to.run, source.run), ("runs", totals[0], totals[1])):
        require(
            wanted == given,
            "param-range",
            lambda left, right, what=what: f"The destination has {left} {what}, and the source has {right}.",
            *(wanted, given),
        )

    def axis_by_axis() -> None:
        axes = reversed(list(map(Axis, to.counts, to.steps, source.steps)))
        transfer(dst, src, *axes, Axis(to.run), dst_at=to.start, src_at=source.start, whole_blocks=True)

    def run_by_run() -> None:
        def copy_run(number: Expr, _: object) -> None:
            transfer(
                dst,
                src,
                Axis(to.run),
                dst_at=to.start_of(number),
                src_at=source.start_of(number),
                whole_blocks=True,
            )

        count(ZERO, totals[0], ONE, copy_run, "run")

    branch(all_of(*map(operator.eq, to.counts, source.counts)), axis_by_axis, run_by_run)
