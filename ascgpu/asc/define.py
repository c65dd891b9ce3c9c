"""What instructions are written with."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from functools import wraps
from inspect import cleandoc
from textwrap import indent
from typing import Any, TypeVar, cast

from ..check.kinds import Severity
from ..check.require import report, require
from ..dtypes import DType, int32, int64, uint32, uint64
from ..errors import CompileError
from ..ir import arithmetic, builder
from ..ir.arithmetic import as_expr
from ..ir.builder import let
from ..ir.expr import Expr, Value
from .core import this_core
from .signatures import as_written, call_matching

_T = TypeVar("_T")
_F = TypeVar("_F", bound=Callable[..., Any])


class Refusal(Exception):
    """The instruction is a fault whenever it is reached, so the rest of it is not traced."""

    def __init__(self, kind: str, message: str) -> None:
        super().__init__(message)
        self.kind = kind


class _NotOnThisCore(Exception):
    """In a mixed kernel each core passes over the other side's instructions."""


def is_on(side: str) -> bool:
    """Whether this core does the `cube` or the `vector` side's work. It notes that the kernel has some."""
    core = this_core()
    core.sides_used.add(side)
    return core.side == side or core.chip.arch == 2002


def runs_on(side: str) -> None:
    if is_on(side):
        return
    kernel_type = this_core().kernel_type
    if kernel_type.cores[side]:
        raise _NotOnThisCore
    raise Refusal(
        "wrong-position", f"this needs a {side} core, and a kernel of type {kernel_type.name} has none."
    )


def checked(function: _F) -> _F:
    """Check each call against the annotations. For what takes no pipe and touches no memory."""

    @wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        return call_matching(function.__qualname__.removesuffix(".__init__"), [function], args, kwargs)()

    return cast(_F, call)


def instruction(pipe: str | None, *, where: str = "kernel") -> Callable[[_F], _F]:
    """Trace each call as one instruction. `where` is `kernel`, `vf` (a vector function) or `anywhere`."""

    def decorate(function: _F) -> _F:
        return cast(_F, wraps(function)(forms(function.__name__, pipe, function, where=where)))

    return decorate


def forms(
    name: str, pipe: str | None, *functions: Callable[..., Any], where: str = "kernel", doc: str = ""
) -> Callable[..., Any]:
    """An instruction with several forms. The annotations pick the first that fits."""

    def trace(*args: Any, **kwargs: Any) -> Any:
        if where != "anywhere" and this_core().in_vector_function != (where == "vf"):
            raise CompileError(f"{name} can{' only' if where == 'vf' else 'not'} be used inside @asc.reg.vf.")
        call = call_matching(name, functions, args, kwargs)
        with builder.instruction(name, pipe):
            try:
                return call()
            except _NotOnThisCore:
                pass
            except Refusal as refusal:
                report(refusal.kind, f"{name}: {refusal}", severity=Severity.FATAL)
        return None

    trace.__name__ = trace.__qualname__ = name
    trace.__doc__ = "\n\n".join([doc] * bool(doc) + [_documented(name, each) for each in functions])
    return trace


def _documented(name: str, form: Callable[..., Any]) -> str:
    """`help` can show only one signature, so each form's goes in the text."""
    return f"{as_written(name, form)}\n{indent(cleandoc(form.__doc__ or ''), '    ')}".rstrip()


def must_use(result: _T) -> _T:
    """Mark a result that stands for what Ascend C changes by reference. Discarding it is an error."""
    this_core().must_use = result
    return result


def in_bytes(elements: Value, dtype: DType) -> Expr:
    """A number so large that it would wrap stays too large for any memory instead."""
    limit = 1 << 56
    this_core().wraps.feeds("The offset or length", elements)
    return wide(arithmetic.minimum(arithmetic.maximum(wide(elements), -limit), limit) * dtype.size)


def wide(value: Value) -> Expr:
    """An integer as int64, in which addresses and lengths are worked out."""
    return let(arithmetic.cast(value, int64))


def round_up(nbytes: Expr, unit: int) -> Expr:
    """To a multiple of a power of two."""
    return (nbytes + (unit - 1)) & -unit


def fit(name: str, value: Value, dtype: DType, kind: str = "param-overflow") -> Expr:
    """A value as it comes out of a field of this type, as int64. One that does not fit is a fault."""
    given = as_expr(value)
    this_core().wraps.feeds(f"`{name}`", given)
    cut = wide(arithmetic.cast(given, dtype))
    if dtype.size < 8:
        unsigned = (1 << 64) * (given.dtype is uint64)
        require(
            cut == wide(given),
            kind,
            lambda before, after: (
                f"`{name}` is {before % unsigned if unsigned else before}, "
                f"which its {dtype} field cuts to {after}; the limit is {dtype.limits[1]}."
            ),
            given,
            cut,
        )
    return cut


def within(
    name: str,
    value: Expr,
    low: Value,
    high: Value,
    severity: Severity | None = None,
    kind: str = "param-range",
) -> None:
    require(
        (value >= low) & (value <= high),
        kind,
        lambda given, least, most: f"`{name}` is {given}, and must be from {least} to {most}.",
        *(value, low, high),
        severity=severity,
    )


def multiple_of(name: str, value: Expr, unit: int, kind: str = "param-range") -> None:
    require(
        value % unit == 0,
        kind,
        lambda given: f"`{name}` is {given}, and must be a multiple of {unit}.",
        value,
    )


def on_chips(what: str, *arches: int) -> None:
    chip = this_core().chip
    if chip.arch not in arches:
        raise Refusal(
            "param-range", f"{what} needs {' or '.join(f'dav-{each}' for each in arches)}, not {chip}."
        )


def supported(dtype: DType, types: Collection[DType] | Mapping[int, Collection[DType]]) -> None:
    """Refuse a type that the instruction does not take; `types` may differ by architecture."""
    chip = this_core().chip
    allowed = types.get(chip.arch, ()) if isinstance(types, Mapping) else types
    if dtype not in allowed:
        listing = ", ".join(map(str, allowed)) or "nothing"
        raise Refusal("param-range", f"{dtype} is not supported on {chip}, where this form takes {listing}.")


def in_memory(memory: str, **tensors: Any) -> None:
    """Refuse operands that lie elsewhere, and run only on the side that has this memory."""
    for name, tensor in tensors.items():
        if tensor.where != memory:
            raise Refusal("wrong-position", f"`{name}` is in {tensor.where}, and must be in {memory}.")
    runs_on("vector" if memory == "UB" else "cube")


def same_dtype(**operands: Any) -> DType:
    types: set[DType] = {operand.dtype for operand in operands.values()}
    if len(types) > 1:
        listing = ", ".join(f"`{name}` is {operand.dtype}" for name, operand in operands.items())
        raise CompileError(f"The operands must have one dtype, but {listing}.")
    return types.pop()


def check_indices(**tensors: Any) -> None:
    """Indices and offsets are uint32s in UB."""
    in_memory("UB", **tensors)
    for name, tensor in tensors.items():
        if tensor.dtype is not uint32:
            raise CompileError(f"`{name}` must be uint32, not {tensor.dtype}.")


def checked_count(count: Value) -> Expr:
    """The number of elements in a vector instruction's count form."""
    elements = fit("count", count, int32)
    within("count", elements, 0, int32.limits[1])
    return elements
