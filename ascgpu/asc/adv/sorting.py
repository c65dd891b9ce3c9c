"""What goes before and after a sort."""

from __future__ import annotations

from ...dtypes import uint32
from ...ir.access import Memory
from ...ir.builder import current, load, store
from ...ir.merge import lookup
from ..define import check_indices, instruction
from ..instructions.proposals import FIELDS, PER_REPEAT, SCORE, checked_repeats
from ..instructions.sorting import record_of, records_per_repeat, uses_proposals
from ..signatures import Integer
from ..tensors import LocalTensor

__all__ = ["concat", "extract"]


@instruction("V")
def concat(dst: LocalTensor, src: LocalTensor, tmp: LocalTensor, repeat_time: Integer) -> None:
    """Make 16 scores a repeat ready for `sort`: a plain copy, but on dav-2002 the scores of proposals.

    A `dst` with no memory of its own is given that of `src`, or on dav-2002 that of `tmp`.
    """
    if not isinstance(lookup(current().state, (dst, "memory")), Memory):
        dst._become(tmp if uses_proposals() else src)
    number = checked_repeats(repeat_time, dst=dst, src=src, tmp=tmp) * PER_REPEAT
    stride, first = (FIELDS, SCORE) if uses_proposals() else (1, 0)
    store([number], (dst.access("dst", [stride], at=first * dst.dtype.size), load(src.access("src", [1]))))


@instruction("V")
def extract(dst_value: LocalTensor, dst_index: LocalTensor, src: LocalTensor, repeat_time: Integer) -> None:
    """Split 32 records a repeat (16 on dav-2002) into their scores and their indices."""
    number = checked_repeats(repeat_time, dst_value=dst_value, src=src) * records_per_repeat()
    check_indices(dst_index=dst_index)
    dtype, size, score_at = record_of(src.dtype)
    scores = src.access("src", [size // dtype.size], at=score_at)
    indices = src.access(
        "src", [size // uint32.size], dtype=uint32, at=0 if uses_proposals() else uint32.size
    )
    store(
        [number],
        (dst_value.access("dst_value", [1]), load(scores)),
        (dst_index.access("dst_index", [1]), load(indices)),
    )
