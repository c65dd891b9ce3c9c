"""Applying a function to each element, and the types that this takes place in."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce

from ...dtypes import DType, bool_, component, float32, int32, int64
from ...ir import ops
from ...ir.arithmetic import bitcast, cast
from ...ir.expr import Apply, Expr
from ...ir.sweep import Position
from ..promotion import meet, with_scalar
from ..rules import broadcast_shapes
from .movement import broadcast_to, full, narrow, reshape
from .tensor import Joined, Lanes, Operand, Paired, Reshaped, Tensor


def lanewise(function: Callable[..., Expr], *operands: Tensor) -> Tensor:
    """It goes inside a join or a reshape where it can, so that those need no memory."""
    shape = broadcast_shapes(*[each.shape for each in operands])
    whole = next(
        (each for each in operands if isinstance(each, Joined | Reshaped) and each.shape == shape), None
    )

    def adapted(change: Callable[[Tensor], Tensor]) -> list[Tensor]:
        return [change(broadcast_to(each, shape)) if each.shape else each for each in operands]

    if isinstance(whole, Joined):
        axis, cuts = whole.axis, (slice(span.start, span.stop) for _, span in whole.spans())
        return Joined([lanewise(function, *adapted(lambda x: narrow(x, axis, cut))) for cut in cuts], axis)  # noqa: B023
    if isinstance(whole, Reshaped):
        inner = whole.inner.shape
        inside = [
            whole.inner if each is whole else it
            for each, it in zip(operands, adapted(lambda x: reshape(x, inner)), strict=True)
        ]
        if not any(isinstance(each, Reshaped) for each in inside):
            return reshape(lanewise(function, *inside), shape)
    return Lanes(shape, function(*[each.lanes.value for each in operands]))


def astype(x: Operand, dtype: DType, /, *, copy: bool = False) -> Tensor:
    """As `ir.arithmetic.cast` converts. A complex number loses its imaginary part to a real type."""
    if not isinstance(x, Tensor):
        return full((), x, dtype)
    if x.dtype is dtype:
        return x
    if dtype.kind == "complex":
        parts = (x.real, x.imag) if isinstance(x, Paired) else (x, full(x.shape, 0, x.dtype))
        return Paired(*(astype(part, component(dtype)) for part in parts))
    if isinstance(x, Paired):
        return x != 0 if dtype is bool_ else astype(x.real, dtype)
    return lanewise(lambda value: _cast(value, dtype), x)


def _cast(value: Expr, dtype: DType) -> Expr:
    if (
        isinstance(value, Apply)
        and value.op is ops.CONVERT
        and value.arguments[0].dtype is dtype
        and dtype.is_narrow_float
    ):
        return value.arguments[0]  # it was only widened
    return cast(value, dtype)


def reinterpret(x: Tensor, dtype: DType) -> Tensor:
    """The same bits as another type of the same size."""
    return lanewise(lambda value: bitcast(value, dtype), x)


def result_type(*operands: Operand | DType) -> DType:
    """The type in which CANN has tensors and numbers meet."""
    types = [
        each.dtype if isinstance(each, Tensor) else each
        for each in operands
        if isinstance(each, Tensor | DType)
    ]
    numbers = [each for each in operands if not isinstance(each, Tensor | DType)]
    return reduce(with_scalar, numbers, reduce(meet, types) if types else bool_)


def working_type(dtype: DType) -> DType:
    """The type in which arithmetic on this one is done."""
    return float32 if dtype.is_narrow_float else int32 if dtype is bool_ else dtype


def floating_type(dtype: DType) -> DType:
    return working_type(dtype) if dtype.kind in ("float", "complex") else float32


def counting_type(most: int) -> DType:
    return int32 if most < 1 << 31 else int64


def indices(shape: Sequence[int], axis: int) -> Tensor:
    """Each element's index along one axis, as int32 where that will do. Other axes have extent 1."""
    axis %= len(shape)
    length, rest = shape[axis], len(shape) - axis - 1
    dtype = counting_type(length)
    return Lanes((*(1,) * axis, length, *(1,) * rest), Position(dtype, 0, (int(length > 1), *(0,) * rest)))
