"""What the high-level calls ask of their tensors."""

from __future__ import annotations

from typing import NamedTuple

from ...check.kinds import Severity
from ...check.require import require
from ...chips import BLOCK
from ...dtypes import uint8
from ...errors import CompileError
from ...ir.arithmetic import maximum, minimum
from ...ir.expr import Expr, Value
from ..define import in_bytes, in_memory, multiple_of
from ..tensors import LocalTensor


class Span(NamedTuple):
    """The bytes of UB that an operand takes."""

    name: str
    start: Expr
    end: Expr


def spans(elements: Value, **tensors: LocalTensor) -> list[Span]:
    """So many elements of each tensor, which must be in UB."""
    in_memory("UB", **tensors)
    return [Span(name, x.start, x.start + in_bytes(elements, x.dtype)) for name, x in tensors.items()]


def _apart(a: Span, b: Span) -> Expr:
    return minimum(a.end, b.end) <= maximum(a.start, b.start)


def _require(holds: Expr, message: str, a: Span, b: Span, severity: Severity | None = None) -> None:
    require(
        holds,
        "operand-overlap",
        lambda first, end: f"{message} They share bytes {first}..{end - 1} of UB.",
        *(maximum(a.start, b.start), minimum(a.end, b.end)),
        severity=severity,
    )


def require_apart(target: Span, *others: Span) -> None:
    for other in others:
        message = f"`{target.name}` must not overlap `{other.name}`; give each bytes of its own."
        _require(_apart(target, other), message, target, other)


def require_apart_or_same(target: Span, source: Span, *, promised: bool = True) -> None:
    """Unless the reference has `promised` that a call works in place, doing so earns a warning."""
    apart = _apart(target, source)
    same = (target.start == source.start) & (target.end == source.end)
    names = f"`{target.name}` and `{source.name}`"
    _require(apart | same, f"{names} overlap in part; give each bytes of its own.", target, source)
    if not promised:
        message = f"{names} are the same bytes, and Ascend C does not support this call in place."
        _require(apart | ~same, message, target, source, Severity.WARNING)


def check_temp_buffer(temp_buffer: LocalTensor | None, *operands: Span) -> None:
    """The chip keeps intermediate results there. Here they need no room in UB, so it is only checked."""
    if temp_buffer is None:
        return
    if temp_buffer.dtype is not uint8:
        raise CompileError(f"`temp_buffer` must be uint8, not {temp_buffer.dtype}.")
    in_memory("UB", temp_buffer=temp_buffer)
    multiple_of("temp_buffer's address", temp_buffer.start, BLOCK, "misaligned-address")
    require_apart(Span("temp_buffer", temp_buffer.start, temp_buffer.end), *operands)
