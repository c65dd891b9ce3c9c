"""Region proposals, which dav-2002 sorts: x1, y1, x2, y2, score, label and two spare elements each."""

from __future__ import annotations

from ...dtypes import DType, int32, uint8
from ...ir.access import Access
from ...ir.builder import load, store
from ...ir.expr import Expr
from ..define import fit, in_memory, instruction, on_chips, same_dtype, supported, within
from ..signatures import Integer
from ..tensors import LocalTensor
from .merges import MrgSort4Info, MrgSortSrcList, merge
from .sorting_network import Record, Sorter
from .types import HALF_FLOAT

__all__ = ["mrg_sort4", "proposal_concat", "proposal_extract", "rp_sort16"]

FIELDS, SCORE, LABEL = 8, 4, 5
PER_REPEAT = 16


def proposal(dtype: DType) -> Record:
    return Record(dtype, FIELDS * dtype.size, SCORE * dtype.size)


def checked_repeats(repeat_time: Integer, **tensors: LocalTensor) -> Expr:
    """Check the operands that hold scores, too."""
    in_memory("UB", **tensors)
    supported(same_dtype(**tensors), HALF_FLOAT)
    return fit("repeat_time", repeat_time, uint8, "repeat-overflow")


def _repeats(dst: LocalTensor, src: LocalTensor, repeat_time: Integer) -> Expr:
    on_chips("this", 2002)
    return checked_repeats(repeat_time, dst=dst, src=src)


def _field(tensor: LocalTensor, name: str, mode_number: Integer) -> Access:
    number = fit("mode_number", mode_number, int32)
    within("mode_number", number, 0, LABEL)
    return tensor.access(name, [FIELDS], at=number * tensor.dtype.size)


@instruction("V")
def proposal_concat(dst: LocalTensor, src: LocalTensor, repeat_time: Integer, mode_number: Integer) -> None:
    """Put 16 consecutive elements a repeat into one field of 16 proposals."""
    number = _repeats(dst, src, repeat_time) * PER_REPEAT
    store([number], (_field(dst, "dst", mode_number), load(src.access("src", [1]))))


@instruction("V")
def proposal_extract(dst: LocalTensor, src: LocalTensor, repeat_time: Integer, mode_number: Integer) -> None:
    """The reverse of `proposal_concat`."""
    number = _repeats(dst, src, repeat_time) * PER_REPEAT
    store([number], (dst.access("dst", [1]), load(_field(src, "src", mode_number))))


@instruction("V")
def rp_sort16(dst: LocalTensor, src: LocalTensor, repeat_time: Integer) -> None:
    """Sort each 16 proposals by falling score. Equal ones keep their order."""
    sorter = Sorter(proposal(src.dtype), _repeats(dst, src, repeat_time), PER_REPEAT)
    sorter.take(src, "src", 0, sorter.length)
    sorter.sort()
    sorter.write(dst, sorter.length)


@instruction("V")
def mrg_sort4(dst: LocalTensor, src: MrgSortSrcList, params: MrgSort4Info) -> None:
    """`mrg_sort`, for lists of proposals."""
    on_chips("this", 2002)
    merge(proposal(dst.dtype), dst, src, params)
