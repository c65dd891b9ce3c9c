"""Where the blocks of an instruction that rearranges UB may land."""

from __future__ import annotations

from collections.abc import Callable

from ...check.require import require
from ...ir.access import ZERO
from ...ir.arithmetic import absolute, all_of, where
from ...ir.expr import Expr, Value
from ..define import wide
from ..tensors import LocalTensor
from .repeats import in_turns


def are_distinct(*axes: tuple[Value, Value]) -> Expr:
    """Whether no two points meet, since each stride clears the smaller ones. An axis is (extent, stride)."""
    extents = [wide(extent) for extent, _ in axes]
    strides = [wide(absolute(wide(stride))) for _, stride in axes]

    def clears(axis: int) -> Expr:
        spanned = ZERO
        for other, (extent, stride) in enumerate(zip(extents, strides, strict=True)):
            if other != axis:
                spanned += where(stride <= strides[axis], (extent - 1) * stride, 0)
        return (extents[axis] <= 1) | (strides[axis] > spanned)

    return all_of(*map(clears, range(len(axes))))


def in_order(repeats: Expr, together: Expr, turn: Callable[[Expr, Expr], None]) -> None:
    """As `in_turns`, where a single repeat always goes at once."""
    in_turns(repeats, together | (repeats <= 1), turn)


def require_separate(dst: LocalTensor, src: LocalTensor, nbytes: Value) -> None:
    """Refuse operands that share any of their first so many bytes."""
    require(
        absolute(dst.start - src.start) >= wide(nbytes),
        "operand-overlap",
        lambda to, at: (
            f"This cannot work in place, but `dst` at byte {to} of UB overlaps the source at byte {at}; "
            "give the result bytes of its own."
        ),
        *(dst.start, src.start),
    )
