"""Sorting by falling score. A record is 8 bytes: its score first, and a uint32 index in the last four."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ...dtypes import DType, float32, uint32, uint64, unsigned
from ...errors import CompileError
from ...ir.access import ZERO
from ...ir.arithmetic import bitcast, cast, minimum
from ...ir.builder import current, let, load, store
from ...ir.expr import Expr, Value
from ..arrays import Array
from ..core import this_core
from ..define import check_indices, checked, fit, forms, instruction, on_chips, wide
from ..signatures import Flag, Integer
from ..tensors import LocalTensor
from . import proposals
from .merges import MrgSort4Info, MrgSortSrcList, get_mrg_sort_result, merge
from .proposals import checked_repeats, proposal
from .sorting_network import WORD, Record, Sorter
from .types import HALF_FLOAT

__all__ = [
    "MrgSort4Info",
    "MrgSortSrcList",
    "get_mrg_sort_result",
    "get_sort_len",
    "get_sort_offset",
    "mrg_sort",
    "sort",
    "sort32",
]


def uses_proposals() -> bool:
    """If so, a record is a proposal, and `sort` keeps the index in its first four bytes."""
    return this_core().chip.arch == 2002


def record_of(dtype: DType) -> Record:
    return proposal(dtype) if uses_proposals() else Record(dtype, WORD, 0)


def records_per_repeat() -> int:
    return proposals.PER_REPEAT if uses_proposals() else 32


def _sort(dst: LocalTensor, groups: Value, length: Value, **sources: LocalTensor) -> None:
    (scores_name, scores), (indices_name, indices) = sources.items()
    check_indices(**{indices_name: indices})
    sorter = Sorter(record_of(dst.dtype), groups, length)
    number, index = sorter.groups * sorter.length, load(indices.access(indices_name, [0, 1]))
    if uses_proposals():
        sorter.take(scores, scores_name, 0, sorter.length)
        place = replace(sorter.slots(), dtype=uint32, strides=(ZERO, wide(sorter.record.size // uint32.size)))
        store([1, number], (place, index))
    else:
        score = bitcast(load(scores.access(scores_name, [0, 1])), unsigned(dst.dtype.size))
        store([1, number], (sorter.slots(), cast(index, uint64) << 32 | cast(score, uint64)))
    sorter.sort()
    sorter.write(dst, sorter.length)


@instruction("V")
def sort32(dst: LocalTensor, src0: LocalTensor, src1: LocalTensor, repeat_time: Integer) -> None:
    """Make records of each 32 scores and indices, and sort them. Equals keep their order; NaN is first."""
    on_chips("this", 2201, 3510)
    _sort(dst, checked_repeats(repeat_time, dst=dst, src0=src0), 32, src0=src0, src1=src1)


@instruction("V")
def sort(
    dst: LocalTensor,
    concat: LocalTensor,
    index: LocalTensor,
    tmp: LocalTensor,
    repeat_time: Integer,
    is_full_sort: Flag = False,
) -> None:
    """Sort what `adv.concat` made: each repeat of 32 (16 on dav-2002) on its own, or all of them together."""
    repeats, each = checked_repeats(repeat_time, dst=dst, concat=concat, tmp=tmp), records_per_repeat()
    groups, length = (minimum(repeats, 1), repeats * each) if is_full_sort else (repeats, each)
    _sort(dst, groups, length, concat=concat, index=index)


def _merge_by_info(dst: LocalTensor, sort_list: MrgSortSrcList, params: MrgSort4Info) -> None:
    """Merge sorted lists of records. Of equal scores, that of the earlier list goes first."""
    on_chips("this form", 2201, 3510)
    merge(record_of(dst.dtype), dst, sort_list, params)


def _merge_by_numbers(
    dst: LocalTensor,
    sort_list: MrgSortSrcList,
    element_count_list: Sequence[Integer],
    sorted_num: Sequence[Integer],
    valid_bit: Integer,
    repeat_time: Integer,
    is_exhausted_suspension: Integer = False,
) -> None:
    """With suspension, `sorted_num` is set to what `get_mrg_sort_result` gives."""
    params = MrgSort4Info(element_count_list, is_exhausted_suspension, valid_bit, repeat_time)
    counts = merge(record_of(dst.dtype), dst, sort_list, params)
    if is_exhausted_suspension is False:
        return
    if isinstance(sorted_num, Array):
        for number, taken in enumerate(counts):
            sorted_num[number] = taken
        return
    # A list cannot change at run time, so the names that hold it are given a new one.
    builder = current()
    for key in [key for key, value in builder.state.items() if value is sorted_num]:
        builder.set(key, [let(cast(each, uint32), "taken") for each in counts])


mrg_sort = forms("mrg_sort", "V", _merge_by_info, _merge_by_numbers)


def _extent(name: str, records: Integer, dtype: DType | None) -> Expr:
    if dtype is not None and dtype not in HALF_FLOAT:
        raise CompileError(f"`dtype` must be float16 or float32, not {dtype}.")
    size = record_of(dtype or float32).size // (dtype.size if dtype else 1)
    return let(cast(fit(name, records, uint32) * size, uint32))


@checked
def get_sort_len(elem_count: Integer, dtype: DType | None = None) -> Expr:
    """The size of so many records: in bytes, or in elements of `dtype` if it is given."""
    return _extent("elem_count", elem_count, dtype)


@checked
def get_sort_offset(elem_offset: Integer, dtype: DType | None = None) -> Expr:
    """Where a record starts: in bytes, or in elements of `dtype` if it is given."""
    return _extent("elem_offset", elem_offset, dtype)
