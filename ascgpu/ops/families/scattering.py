"""Writing elements at indices. Values that land on one place are taken in order, so the last one stays."""

from __future__ import annotations

from typing import Annotated, Literal

from ...dtypes import bool_, float32, int8, int32, int64, uint8, uint32, uint64
from .. import rules, xp
from ..lazy.strides import replaced
from ..lazy.tensor import Tensor
from ..parameters import Factor, Indices, Mask, Value
from ..table import CHIP_FLOATS, COMPLEX, REALS, Typing, operator
from .indexing import Subscript, along, by_coordinates, by_subscripts, corner, selection, with_an_axis
from .scalars import filling
from .shapes import stretched

_SCATTERED = (*REALS, *COMPLEX)
_REDUCTIONS: dict[int, Literal["add", "multiply"] | None] = {0: None, 1: "add", 2: "multiply"}


@operator("Scatter", _SCATTERED, Typing.SAME, in_place=True)
def scatter(self: Tensor, dim: int, index: Indices, src: Tensor, reduce: int = 0) -> Tensor:
    """`out[index[i][j]][j] = src[i][j]` for `dim` 0, and so on; `reduce` 1 adds, and 2 multiplies.

    Multiplying complex numbers is refused.
    """
    axis, how = rules.axis("dim", dim, self.ndim), _REDUCTIONS[rules.one_of("reduce", reduce, _REDUCTIONS)]
    implemented = how != "multiply" or self.dtype.kind != "complex"
    rules.require(implemented, f"`reduce` is 2, which is not implemented for {self.dtype}")
    if not index.size:
        return self
    x, index = with_an_axis(self), with_an_axis(index)
    region, values = corner("self", x, index, but=axis).shape, corner("src", with_an_axis(src), index)
    places = xp.checked_index("index", index, x.shape[axis], negative=False)
    return xp.reshape(xp.put(x, {axis: places}, values, how, region), self.shape)


@operator("ScatterAdd", _SCATTERED, Typing.SAME)
def scatter_add(self: Tensor, dim: int, index: Indices, src: Tensor) -> Tensor:
    """`out[index[i][j]][j] += src[i][j]` for `dim` 0, and so on, starting from `self`."""
    return scatter(self, dim, index, src, reduce=1)


@operator("ScatterValue", _SCATTERED, Typing.SAME, in_place=True)
def scatter_value(self: Tensor, dim: int, index: Indices, value: Value, reduce: int = 0) -> Tensor:
    """`scatter` with one value for every index."""
    return scatter(
        self, dim, index, xp.broadcast_to(filling("value", value, self.dtype), index.shape), reduce
    )


def _dealt(name: str, mask: Tensor, values: Tensor, axis: int, least: int) -> Tensor:
    """`axis` gives way to the mask's axes, whose true places take the slices along it in turn.

    There must be from `least` such places to as many as there are slices.
    """
    ones = xp.astype(xp.reshape(mask, [-1]).lanes, xp.counting_type(mask.size))
    xp.require_within(f"sum({name})", xp.sum(ones), least, values.shape[axis])
    shape = replaced(values.shape, axis, *mask.shape)
    if not values.size:
        return xp.full(shape, 0, values.dtype)
    return xp.reshape(xp.take_clipped(values, xp.cumulative_sum(ones, 0) - 1, axis), shape)


def _masked_put(x: Tensor, axis: int, mask: Tensor, values: Tensor, accumulate: bool) -> Tensor:
    """The mask's axes begin at `axis`."""
    name, before, after = f"indices[{axis}]", x.shape[:axis], x.shape[axis + mask.ndim :]
    rules.has_shape(name, mask, x.shape[axis : axis + mask.ndim])
    count = values.shape[-len(after) - 1] if values.ndim > len(after) else 1
    values = stretched("values", values, (*before, count, *after))
    if count == 1:
        values = xp.reshape(values, (*before, *[1] * mask.ndim, *after))
    else:
        values = _dealt(name, mask, values, len(before), least=count)
    return xp.where(
        xp.reshape(mask, (*mask.shape, *[1] * len(after))), x + values if accumulate else values, x
    )


@operator("IndexPutImpl", REALS, Typing.SAME, outputs=["self"])
def index_put_impl(
    self: Tensor,
    indices: list[Subscript | None],
    values: Tensor,
    accumulate: bool = False,
    unsafe: bool = False,
) -> Tensor:
    """`self[indices] = values` as in NumPy, or `+=` with `accumulate`; None stands for a whole dimension.

    A boolean mask must be the only index. Indices are checked whatever `unsafe` says.
    """
    given = [(axis, each) for axis, each in enumerate(indices) if each is not None]
    if len(given) == 1 and given[0][1].dtype is bool_:
        return _masked_put(self, *given[0], values, accumulate)
    chosen = by_subscripts(self, indices)
    return xp.reshape(chosen.write(stretched("values", values, chosen.shape), accumulate), self.shape)


def _put_slices(x: Tensor, dim: int, index: Tensor, source: Tensor, add: bool) -> Tensor:
    rules.has_rank("index", index, 0, 1)
    chosen = along(x, dim, with_an_axis(index))
    rules.has_shape("source", with_an_axis(source), chosen.shape)
    return xp.reshape(chosen.write(source, add), x.shape)


@operator("IndexAdd", REALS, Typing.SAME)
def index_add(self: Tensor, dim: int, index: Indices, source: Tensor, alpha: Factor = 1) -> Tensor:
    """`self` with `alpha` times each slice of `source` along `dim` added to the slice that `index` names."""
    return _put_slices(self, dim, index, source * alpha, add=True)


@operator("IndexCopy", (*_SCATTERED, uint32, uint64), Typing.SAME, in_place=True)
def index_copy(self: Tensor, dim: int, index: Indices, source: Tensor) -> Tensor:
    """`self` with each slice of `source` along `dim` in place of the slice that `index` names."""
    return _put_slices(self, dim, index, source, add=False)


@operator("IndexFill", REALS, Typing.SAME, in_place=True)
def index_fill(self: Tensor, dim: int, index: Indices, value: Value) -> Tensor:
    """`self` with `value` throughout the slices along `dim` that `index` names, from the end if negative."""
    rules.has_rank("index", index, 0, 1)
    x, axis = with_an_axis(self), rules.axis("dim", dim, self.ndim)
    chosen = selection(x, {axis: xp.checked_index("index", index, x.shape[axis], negative=True)})
    return xp.reshape(
        chosen.write(xp.broadcast_to(filling("value", value, x.dtype), chosen.shape)), self.shape
    )


@operator("ScatterNd", (bool_, *CHIP_FLOATS), Typing.SAME)
def scatter_nd(data: Tensor, indices: Indices, updates: Tensor) -> Tensor:
    """`data` with `updates` in the elements or slices whose leading coordinates are the rows of `indices`."""
    chosen = by_coordinates(data, indices)
    rules.has_shape("updates", updates, chosen.shape)
    return xp.reshape(chosen.write(updates), data.shape)


@operator("ScatterNdUpdate", (bool_, int8, int64, *CHIP_FLOATS), Typing.SAME, outputs=["var"])
def scatter_nd_update(var: Tensor, indices: Indices, updates: Tensor) -> Tensor:
    """`scatter_nd`, written into `var`."""
    return scatter_nd(var, indices, updates)


@operator("InplaceScatterUpdate", (int8, uint8, int32, *CHIP_FLOATS), Typing.SAME, outputs=["data"])
def inplace_scatter_update(data: Tensor, indices: Indices, updates: Tensor, axis: int) -> Tensor:
    """Write each sample `updates[i]` into `data[i]` from the offset `indices[i]` along `axis`.

    Indices of two dimensions are refused.
    """
    rules.at_least("data.ndim", data.ndim, 2)
    rules.has_rank("indices", indices, 0, 1)
    rules.has_rank("updates", updates, data.ndim)
    axis = rules.axis("axis", axis, data.ndim)
    rules.require(axis, "`axis` must not be the first dimension, which counts the samples")
    samples, length = min(indices.size, data.shape[0]), min(updates.shape[axis], data.shape[axis])
    rules.one_of("indices.size", indices.size, [samples])
    rules.has_shape("updates", updates, replaced((samples, *data.shape[1:]), axis, length))
    xp.require_within("indices", indices, 0, data.shape[axis] - length)
    places = xp.reshape(indices, (samples, *[1] * (data.ndim - 1))) + xp.indices(updates.shape, axis)
    return xp.put(data, {axis: places}, updates, region=updates.shape)


@operator("InplaceMaskedScatter", REALS, Typing.SAME, outputs=["self"])
def inplace_masked_scatter(self: Tensor, mask: Mask, source: Tensor) -> Tensor:
    """Write the elements of `source`, one after another, into `self` where `mask` is true."""
    flat = xp.reshape(stretched("mask", mask != 0, self.shape), [-1]).lanes  # so that it is stored only once
    chosen = xp.reshape(flat, self.shape)
    return xp.where(chosen, _dealt("mask", chosen, xp.reshape(source, [-1]), 0, least=0), self)


@operator("EmbeddingDenseBackward", CHIP_FLOATS, Typing.SAME)
def embedding_dense_backward(
    grad: Tensor,
    indices: Annotated[Tensor, REALS],
    num_weights: int,
    padding_idx: int = -1,
    scale_grad_by_freq: bool = False,
) -> Tensor:
    """The gradient of `embedding` for its weights: for each index, the sum or mean of its rows of `grad`.

    Row `padding_idx`, if there is one, is zero.
    """
    rules.at_least("grad.ndim", grad.ndim, 1)
    rules.at_least("num_weights", num_weights, 0)
    rules.one_of("grad.size", grad.size, [indices.size * grad.shape[-1]])
    index = xp.reshape(xp.astype(indices, int64), [-1])
    chosen = along(xp.full((num_weights, grad.shape[-1]), 0, float32), 0, index, "indices")
    sums = xp.reshape(chosen.write(grad, add=True), (num_weights, grad.shape[-1]))
    if scale_grad_by_freq:
        counts = xp.put(xp.full([num_weights], 0, int64), {0: index}, xp.full((), 1, int64), "add")
        sums = sums / xp.maximum(counts, 1)[:, None]
    return sums if padding_idx < 0 else xp.where(xp.indices(sums.shape, 0) == padding_idx, 0, sums)
