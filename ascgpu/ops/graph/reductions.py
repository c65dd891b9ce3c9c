"""Reductions, running sums, softmax and sorts."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import prod

from ...dtypes import DType, bool_, float16, float32, int32, int64
from .. import rules, xp
from ..families import extremes, reductions, running, softmax, sorting, statistics
from ..lazy.tensor import Tensor
from ..parameters import Ints
from ..table import CHIP_FLOATS, FLOATS, NUMBERS, Output
from . import op_type

_INDEX_TYPES = (int32, int64)
_POSITION = Output("y", "returned", also=_INDEX_TYPES)
_Fold = Callable[[Tensor, Sequence[int], bool], Tensor]


def _reduction(name: str, types: Sequence[DType], fold: _Fold, noop: bool = True) -> None:
    @op_type(name, types, 2)
    def reduce(x: Tensor, axes: Ints, keep_dims: bool = False, noop_with_empty_axes: bool = noop) -> Tensor:
        if noop_with_empty_axes and not axes:
            return x
        return fold(x, reductions.reduced_axes("axes", axes, x), keep_dims)


def _quantifier(name: str, fold: _Fold) -> None:
    @op_type(name, [bool_], 2)
    def reduce(x: Tensor, axes: Ints, keep_dims: bool = False) -> Tensor:
        """Empty `axes` are refused, as the prototype does not say whether they mean all or none."""
        rules.at_least("len(axes)", len(axes), min(x.ndim, 1))
        return fold(x, rules.axes("axes", axes, x.ndim), keep_dims)


_reduction("ReduceSum", NUMBERS, reductions.reduce_sum)
_reduction("ReduceMean", NUMBERS, lambda x, axes, keep: reductions.mean(x, axes, keep, x.dtype))
_reduction("ReduceProd", NUMBERS, xp.prod)
_reduction("ReduceMax", NUMBERS, extremes.amax)
_reduction("ReduceMin", NUMBERS, extremes.amin)
_reduction("ReduceLogSumExp", CHIP_FLOATS, reductions.log_sum_exp, noop=False)
_quantifier("ReduceAll", reductions.all)
_quantifier("ReduceAny", reductions.any)


def _as_indices(indices: Tensor, name: str, dtype: DType) -> Tensor:
    return xp.astype(indices, rules.one_of(name, dtype, _INDEX_TYPES))


def _locators(
    name: str, with_value: str, locate: Callable[[Tensor, int, bool], tuple[Tensor, Tensor]]
) -> None:
    @op_type(name, NUMBERS, 2, outputs=[_POSITION])
    def position(x: Tensor, dimension: int, dtype: DType = int64) -> Tensor:
        """`y` may have either index type, as programs describe an int32 one without setting `dtype`."""
        return _as_indices(locate(x, rules.axis("dimension", dimension, x.ndim), False)[1], "dtype", dtype)

    @op_type(with_value, NUMBERS, 1, outputs=[Output("indice", "returned", also=_INDEX_TYPES), "values"])
    def both(
        x: Tensor, dimension: int, keep_dims: bool = False, indice_dtype: DType = int32
    ) -> tuple[Tensor, Tensor]:
        values, indices = locate(x, rules.axis("dimension", dimension, x.ndim), keep_dims)
        return _as_indices(indices, "indice_dtype", indice_dtype), values


_locators("ArgMaxV2", "ArgMaxWithValue", extremes.max_dim)
_locators("ArgMin", "ArgMinWithValue", extremes.min_dim)


@op_type("ReduceVar", CHIP_FLOATS, 1, outputs=["var", "mean"])
def reduce_var(
    x: Tensor, dim: Ints = (), correction: int = 1, keepdim: bool = False, is_mean_out: bool = True
) -> tuple[Tensor, Tensor | None]:
    var, mean = statistics.var_mean(x, dim, correction, keepdim)
    return var, mean if is_mean_out else None


@op_type("Cumsum", NUMBERS, 2)
def cumsum(x: Tensor, axis: int, exclusive: bool = False, reverse: bool = False) -> Tensor:
    return running.cumsum_v2(x, rules.axis("axis", axis, x.ndim), exclusive, reverse)


def _jointly(function: Callable[[Tensor, int], Tensor], x: Tensor, axes: Sequence[int]) -> Tensor:
    """A function along one axis, applied to several as if they were one."""
    rules.at_least("len(axes)", len(axes), 1)
    chosen = sorted(rules.axes("axes", axes, x.ndim))
    if len(chosen) < 2:
        return function(x, axes[0])
    others = [axis for axis in range(x.ndim) if axis not in chosen]
    order = others + chosen
    moved = xp.permute_dims(x, order)
    rows = xp.reshape(moved, (*moved.shape[: len(others)], prod(moved.shape[len(others) :])))
    return xp.permute_dims(xp.reshape(function(rows, -1), moved.shape), [*map(order.index, range(x.ndim))])


@op_type("SoftmaxV2", FLOATS, 1, outputs=[Output("y", "returned")])
def softmax_v2(x: Tensor, axes: Ints = (-1,), half_to_float: bool = False) -> Tensor:
    rules.require(x.dtype is float16 or not half_to_float, f"`half_to_float` is for float16, not {x.dtype}")
    return xp.astype(_jointly(softmax.softmax, x, axes), float32 if half_to_float else x.dtype)


@op_type("LogSoftmaxV2", FLOATS, 1, outputs=["logsoftmax"])
def log_softmax_v2(logits: Tensor, axes: Ints = (-1,)) -> Tensor:
    return _jointly(softmax.log_softmax, logits, axes)


@op_type("Sort", NUMBERS, 1, outputs=["y1", Output("y2", "returned", also=_INDEX_TYPES)])
def sort(
    x: Tensor, axis: int = -1, descending: bool = False, stable: bool = False, y2_dtype: DType = int32
) -> tuple[Tensor, Tensor]:
    values, indices = sorting.sort(x, stable, rules.axis("axis", axis, x.ndim), descending)
    return values, _as_indices(indices, "y2_dtype", y2_dtype)


@op_type("TopK", NUMBERS, 2, outputs=["values", Output("indices", int32)])
def top_k(
    x: Tensor, k: int, sorted: bool = True, largest: bool = True, dim: int = -1
) -> tuple[Tensor, Tensor]:
    return sorting.topk(x, k, dim, largest, sorted)


@op_type("TopKV2", NUMBERS, 2, outputs=["values", Output("indices", "returned", also=_INDEX_TYPES)])
def top_k_v2(
    x: Tensor, k: int, sorted: bool = True, dim: int = -1, largest: bool = True, indices_dtype: DType = int32
) -> tuple[Tensor, Tensor]:
    values, indices = sorting.topk(x, k, dim, largest, sorted)
    return values, _as_indices(indices, "indices_dtype", indices_dtype)
