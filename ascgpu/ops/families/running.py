"""Running sums, products and extremes along one dimension."""

from __future__ import annotations

from collections.abc import Callable

from ...dtypes import DType, bool_
from .. import rules, xp
from ..lazy.tensor import Lanes, Tensor
from ..parameters import Value
from ..table import COMPLEX, NUMBERS, REALS, WIDE_UNSIGNED, Typing, operator
from .extremes import INDICES
from .reductions import OF_DTYPE, converted, total_type

_SUMMED, _MULTIPLIED = (*NUMBERS, *COMPLEX), (*NUMBERS, *WIDE_UNSIGNED)


@operator("Cumsum", (bool_, *_SUMMED), outputs=[OF_DTYPE])
def cumsum(self: Tensor, dim: int, dtype: DType | None = None) -> Tensor:
    """The running sum along `dim` of `self` as `dtype`, which for integers is int64 by default."""
    x = converted(self, dtype or total_type(self), _SUMMED)
    return xp.astype(xp.cumulative_sum(x, rules.axis("dim", dim, x.ndim)), x.dtype)


@operator("CumsumV2", _SUMMED, Typing.SAME)
def cumsum_v2(self: Tensor, dim: int, exclusive: bool = False, reverse: bool = False) -> Tensor:
    """The running sum along `dim`: without each element itself if `exclusive`, from the end if `reverse`."""
    axis = rules.axis("dim", dim, self.ndim)
    if not self.ndim:
        return xp.full((), 0, self.dtype) if exclusive else self
    x = xp.flip(self, axis) if reverse else self
    if exclusive and x.size:
        sums = xp.pad(xp.cumulative_sum(xp.narrow(x, axis, slice(-1)), axis), axis, 1, 0)
    else:
        sums = xp.cumulative_sum(x, axis)
    return xp.flip(sums, axis) if reverse else sums


@operator("Cumprod", _MULTIPLIED, outputs=[OF_DTYPE])
def cumprod(input: Tensor, dim: Value, dtype: DType | None = None) -> Tensor:
    """The running product along `dim` of `input` as `dtype`, which is its own type by default."""
    rules.require(type(dim) is int, f"`dim` is {dim}, and must be an int")
    x = xp.astype(input, rules.one_of("dtype", dtype or input.dtype, _MULTIPLIED))
    return xp.astype(xp.cumulative_prod(x, rules.axis("dim", int(dim), x.ndim)), x.dtype)


@operator("InplaceCumprod", _MULTIPLIED, outputs=["input"])
def inplace_cumprod(input: Tensor, dim: Value) -> Tensor:
    """The running product along `dim`, written into `input`."""
    return cumprod(input, dim)


def _records(run: Callable[[Tensor, int], Tensor], x: Tensor, dim: int) -> tuple[Tensor, Tensor]:
    axis, rows = rules.axis("dim", dim, x.ndim), x if x.ndim else x[None]
    best = xp.astype(run(rows, axis), x.dtype)
    if not isinstance(best, Lanes):  # it is done in parts, so the indices read it back from the output
        best = best.stored
    index = xp.cumulative_max(((rows == best) | xp.isnan(rows)) * xp.indices(rows.shape, axis), axis)
    return xp.reshape(best, x.shape), xp.reshape(index, x.shape)


@operator("Cummax", REALS, outputs=["values", INDICES])
def cummax(self: Tensor, dim: int) -> tuple[Tensor, Tensor]:
    """The largest element so far along `dim`, and the last index that held it. NaN wins."""
    return _records(xp.cumulative_max, self, dim)


@operator("Cummin", REALS, outputs=["values", INDICES])
def cummin(self: Tensor, dim: int) -> tuple[Tensor, Tensor]:
    """The smallest element so far along `dim`, and the last index that held it. NaN wins."""
    return _records(xp.cumulative_min, self, dim)
