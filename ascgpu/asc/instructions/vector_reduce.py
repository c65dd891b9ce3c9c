"""Reductions of each pair, each block or each repeat of a vector."""

from __future__ import annotations

import enum
from collections.abc import Callable, Sequence

from ...chips import BLOCK
from ...dtypes import int16, int32, uint8, uint16, uint32, unsigned
from ...errors import CompileError
from ...ir.access import ONE, ZERO, Access
from ...ir.arithmetic import cast, maximum, where
from ...ir.builder import load, store
from ...ir.control import branch, count
from ...ir.expr import Expr, Lane, known
from ...ir.keys import apart, key_of, number_of, with_place
from ..core import this_core
from ..define import fit, forms, in_memory, on_chips, same_dtype, supported, wide
from ..signatures import Flag, Integer
from ..tensors import LocalTensor
from .reduced_repeats import Repeats
from .repeats import Mask
from .total_reduce import (
    EXTREME_TYPES,
    find_extreme,
    get_reduce_repeat_max_min_spr,
    get_reduce_repeat_sum_spr,
    reduce_max,
    reduce_min,
    reduce_sum,
)
from .trees import MAX, MIN, SATURATING_SUM, Fold, unchecked
from .types import HALF_FLOAT

__all__ = [
    "ReduceOrder",
    "block_reduce_max",
    "block_reduce_min",
    "block_reduce_sum",
    "get_reduce_repeat_max_min_spr",
    "get_reduce_repeat_sum_spr",
    "pair_reduce_sum",
    "reduce_max",
    "reduce_min",
    "reduce_sum",
    "repeat_reduce_sum",
    "whole_reduce_max",
    "whole_reduce_min",
    "whole_reduce_sum",
]


class ReduceOrder(enum.IntEnum):
    ORDER_VALUE_INDEX = 0
    ORDER_INDEX_VALUE = 1
    ORDER_ONLY_VALUE = 2
    ORDER_ONLY_INDEX = 3


def _times(repeat_time: Integer, name: str = "repeat_time") -> Expr:
    return fit(name, repeat_time, uint8, "repeat-overflow")


def _write(repeats: Repeats, dst_rep_stride: Integer, write: Callable[[Expr, Expr, Expr], None]) -> None:
    """Call `write(first repeat, how many, stride)`. With a stride of 0, the last repeat wins."""
    stride = fit("dst_rep_stride", dst_rep_stride, uint16)
    if known(stride):
        write(ZERO, repeats.count, stride)
        return
    step = wide(where(stride == 0, ONE, maximum(repeats.count, 1)))
    count(ZERO, repeats.count, step, lambda first, _: write(first, step, stride), "repeat")


def _fold_numbers(
    fold: Fold, repeats: Repeats, group: int | None = None
) -> tuple[LocalTensor, Callable[[Expr], Expr]]:
    """The results, and how to read one. Extremes are found by their keys, which tell the two zeros apart."""
    if not fold.direction:
        return repeats.fold(fold, group=group), lambda result: result
    dtype = repeats.src.dtype
    idle = key_of(fold.identity(dtype), fold.direction)
    keys = repeats.fold(fold, lambda x, _: key_of(x, fold.direction), group)
    return keys, lambda key: number_of(fold.combine(key, idle), dtype)


def _by_groups(fold: Fold, dst: LocalTensor, repeats: Repeats, group: int, dst_rep_stride: Integer) -> None:
    (results, number_in), each = _fold_numbers(fold, repeats, group), repeats.per_repeat // group
    # dav-3510 gives an idle group the identity, and the others leave its place alone.
    all_written = (repeats.plain & (repeats.leading == repeats.per_repeat)) | (this_core().chip.arch == 3510)

    def write(first: Expr, number: Expr, stride: Expr) -> None:
        target = dst.access("dst", [stride * each, 1], align=min(each * dst.dtype.size, BLOCK))
        values = number_in(load(unchecked(results, [each, 1], first * each)))
        active = repeats.active(Lane(0) + cast(first, int32), Lane(1) * group, group)
        branch(
            all_written,
            lambda: store([number, each], (target, values)),
            lambda: store([number, each], (target.masked(active), values)),
        )

    _write(repeats, dst_rep_stride, write)


def _check_floats(dst: LocalTensor, src: LocalTensor) -> None:
    in_memory("UB", dst=dst, src=src)
    supported(same_dtype(dst=dst, src=src), HALF_FLOAT)


def _block_reduce(name: str, fold: Fold) -> Callable[..., None]:
    def block_reduce(
        dst: LocalTensor,
        src: LocalTensor,
        repeat: Integer,
        mask: Mask,
        dst_rep_stride: Integer,
        src_blk_stride: Integer,
        src_rep_stride: Integer,
        is_set_mask: Flag = True,
    ) -> None:
        """A result for each block. `dst_rep_stride` counts eight results, and the source's strides blocks."""
        _check_floats(dst, src)
        repeats = Repeats(src, mask, _times(repeat, "repeat"), src_blk_stride, src_rep_stride, is_set_mask)
        _by_groups(fold, dst, repeats, repeats.per_block, dst_rep_stride)

    return forms(name, "V", block_reduce)


def _pair_reduce_sum(
    dst: LocalTensor,
    src: LocalTensor,
    repeat_time: Integer,
    mask: Mask,
    dst_rep_stride: Integer,
    src_blk_stride: Integer,
    src_rep_stride: Integer,
    is_set_mask: Flag = True,
) -> None:
    """Add neighbours. `dst_rep_stride` counts 128 bytes, and the source's strides blocks."""
    _check_floats(dst, src)
    repeats = Repeats(src, mask, _times(repeat_time), src_blk_stride, src_rep_stride, is_set_mask)
    _by_groups(SATURATING_SUM, dst, repeats, 2, dst_rep_stride)


def _write_records(
    dst: LocalTensor,
    repeats: Repeats,
    dst_rep_stride: Integer,
    results: LocalTensor,
    fields: Callable[[Expr], Sequence[Expr]] = lambda result: [result],
) -> None:
    """Each repeat's result becomes a record of fields of one size. The stride counts records."""

    def write(first: Expr, number: Expr, stride: Expr) -> None:
        values = fields(load(unchecked(results, [1], first)))
        size, width = values[0].dtype.size, len(values)

        def place(field: int) -> Access:
            dtype = values[field].dtype
            return dst.access("dst", [stride * width], dtype=dtype, at=field * size, align=width * size)

        store([number], *((place(field), value) for field, value in enumerate(values)))

    _write(repeats, dst_rep_stride, write)


def _whole_reduce_sum(
    dst: LocalTensor,
    src: LocalTensor,
    mask: Mask,
    repeat_time: Integer,
    dst_rep_stride: Integer,
    src_blk_stride: Integer,
    src_rep_stride: Integer,
    is_set_mask: Flag = True,
) -> None:
    """A sum for each repeat. `dst_rep_stride` counts elements, and the source's strides blocks."""
    in_memory("UB", dst=dst, src=src)
    supported(src.dtype, EXTREME_TYPES)
    dtype = {int16: int32, uint16: uint32}.get(src.dtype, src.dtype)
    if dst.dtype is not dtype:
        raise CompileError(f"`dst` must be {dtype} for a sum of {src.dtype}, not {dst.dtype}.")
    repeats = Repeats(src, mask, _times(repeat_time), src_blk_stride, src_rep_stride, is_set_mask)
    _write_records(dst, repeats, dst_rep_stride, repeats.fold(SATURATING_SUM, lambda x, _: cast(x, dtype)))


def _repeat_reduce_sum(
    dst: LocalTensor,
    src: LocalTensor,
    repeat_time: Integer,
    mask: Integer,
    dst_blk_stride: Integer,
    src_blk_stride: Integer,
    dst_rep_stride: Integer,
    src_rep_stride: Integer,
    is_set_mask: Flag = True,
) -> None:
    """`whole_reduce_sum`, with no bit mask. `dst_blk_stride` means nothing."""
    _whole_reduce_sum(
        dst, src, mask, repeat_time, dst_rep_stride, src_blk_stride, src_rep_stride, is_set_mask
    )


def _whole_extreme(name: str, fold: Fold) -> Callable[..., None]:
    def whole_reduce(
        dst: LocalTensor,
        src: LocalTensor,
        mask: Mask,
        repeat_time: Integer,
        dst_rep_stride: Integer,
        src_blk_stride: Integer,
        src_rep_stride: Integer,
        order: ReduceOrder | None = ReduceOrder.ORDER_VALUE_INDEX,
        is_set_mask: Flag = True,
    ) -> None:
        """Each repeat's extreme, and where in the repeat it first is. `dst_rep_stride` counts such results.

        An index has the size of an element, but is a uint32 when it is alone.
        """
        in_memory("UB", dst=dst, src=src)
        supported(dtype := same_dtype(dst=dst, src=src), EXTREME_TYPES)
        if order in (ReduceOrder.ORDER_ONLY_VALUE, ReduceOrder.ORDER_ONLY_INDEX):
            on_chips(order.name, 2201, 3510)
        repeats = Repeats(src, mask, _times(repeat_time), src_blk_stride, src_rep_stride, is_set_mask)
        if this_core().chip.arch != 3510:
            branch(repeats.count > 0, lambda: find_extreme(fold, repeats))  # for the register that keeps it
        if order is ReduceOrder.ORDER_ONLY_VALUE:
            keys, number_in = _fold_numbers(fold, repeats)
            _write_records(dst, repeats, dst_rep_stride, keys, lambda key: [number_in(key)])
            return

        def fields(result: Expr) -> Sequence[Expr]:
            key, place = apart(result, fold.direction)
            if order is ReduceOrder.ORDER_ONLY_INDEX:
                return [cast(place, uint32)]
            both = [number_of(key, dtype), cast(place, unsigned(dtype.size))]
            return both[::-1] if order is ReduceOrder.ORDER_INDEX_VALUE else both

        results = repeats.fold(fold, lambda x, at: with_place(key_of(x, fold.direction), at, fold.direction))
        _write_records(dst, repeats, dst_rep_stride, results, fields)

    return forms(name, "V", whole_reduce)


block_reduce_sum = _block_reduce("block_reduce_sum", SATURATING_SUM)
block_reduce_max = _block_reduce("block_reduce_max", MAX)
block_reduce_min = _block_reduce("block_reduce_min", MIN)
pair_reduce_sum = forms("pair_reduce_sum", "V", _pair_reduce_sum)
repeat_reduce_sum = forms("repeat_reduce_sum", "V", _repeat_reduce_sum)
whole_reduce_sum = forms("whole_reduce_sum", "V", _whole_reduce_sum)
whole_reduce_max = _whole_extreme("whole_reduce_max", MAX)
whole_reduce_min = _whole_extreme("whole_reduce_min", MIN)
