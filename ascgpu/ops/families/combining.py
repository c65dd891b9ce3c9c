"""Combining a list of tensors into one, and groups of rows into one each."""

from __future__ import annotations

from collections.abc import Callable

from ...dtypes import float16, float32, int8, int32, int64, uint8
from .. import rules, xp
from ..lazy.tensor import Tensor
from ..parameters import Indices
from ..table import CHIP_FLOATS, Typing, operator

_PER_PASS = 12
"""One pass takes only so many operands."""
_ENDS, _SIZES = _GROUP_IDX_TYPES = range(2)


def _combined(combine: Callable[[Tensor, Tensor], Tensor], tensors: list[Tensor]) -> Tensor:
    """The running result is stored in its working type, so it is still rounded only once."""
    result = tensors[0]
    for count, each in enumerate(tensors[1:], 1):
        result = combine(result if count % _PER_PASS else result.stored, each)
    return result


@operator("Sum", (int8, uint8, int32, float16, float32), Typing.SAME)
def sum(tensors: list[Tensor]) -> Tensor:
    """The element-wise sum of a list of tensors, which broadcast."""
    return _combined(xp.add, tensors)


@operator("AddN", (int32, int64, *CHIP_FLOATS), Typing.SAME)
def add_n(tensors: list[Tensor]) -> Tensor:
    """The element-wise sum of a list of tensors of one shape."""
    for index, each in enumerate(tensors):
        rules.has_shape(f"tensors[{index}]", each, tensors[0].shape)
    return sum(tensors)


@operator("MaxN", (int8, int32, int64, *CHIP_FLOATS), Typing.SAME)
def max_n(tensors: list[Tensor]) -> Tensor:
    """The element-wise maximum of a list of tensors, which broadcast. NaN wins."""
    return _combined(xp.maximum, tensors)


@operator("MinN", (int8, uint8, int32, int64, *CHIP_FLOATS), Typing.SAME)
def min_n(tensors: list[Tensor]) -> Tensor:
    """The element-wise minimum of a list of tensors, which broadcast. NaN wins."""
    return _combined(xp.minimum, tensors)


def _group_of_each_row(group_idx: Tensor, group_idx_type: int, rows: int) -> Tensor:
    rules.has_rank("group_idx", group_idx, 1)
    rules.require(group_idx.size, "`group_idx` is empty")
    xp.require_within("group_idx", group_idx, 0, rows)
    if group_idx_type == _SIZES:
        ends: Tensor = xp.cumulative_sum(xp.astype(group_idx, int64), 0).stored
        xp.require_within("sum(group_idx)", ends[-1:], rows, rows)
    else:
        ends = group_idx
        xp.require_within("diff(group_idx)", ends[1:] - ends[:-1], 0, rows)
        xp.require_within("group_idx[-1]", ends[-1:], rows, rows)
    return xp.sum(ends[:-1] <= xp.indices((rows, 1), 0), 1, keepdims=True)


@operator("GroupedBiasAddGradV2", CHIP_FLOATS, Typing.SAME)
def grouped_bias_add_grad_v2(
    grad_y: Tensor, group_idx: Indices | None = None, group_idx_type: int = 0
) -> Tensor:
    """`GroupedBiasAddGrad`, where `group_idx` holds the groups' sizes instead if `group_idx_type` is 1."""
    rules.one_of("group_idx_type", group_idx_type, _GROUP_IDX_TYPES)
    rules.has_rank("grad_y", grad_y, 3 if group_idx is None else 2)
    if group_idx is None:
        return xp.sum(grad_y, 1)
    groups = _group_of_each_row(group_idx, group_idx_type, grad_y.shape[0])
    return xp.binned(xp.astype(grad_y, float32), groups, group_idx.size)


@operator("GroupedBiasAddGrad", CHIP_FLOATS, Typing.SAME)
def grouped_bias_add_grad(grad_y: Tensor, group_idx: Indices | None = None) -> Tensor:
    """The sum of each group of rows of `grad_y`, where `group_idx` holds the row at which each group ends.

    Without `group_idx`, `grad_y` has three dimensions, of which the first counts the groups.
    """
    return grouped_bias_add_grad_v2(grad_y, group_idx, _ENDS)
