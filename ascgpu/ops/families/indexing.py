"""Reading elements at indices. One that is out of range fails the call before anything is written."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Annotated, NamedTuple, TypeAlias

from ...dtypes import bool_, complex64, float16, float32, int8, int32, int64, uint8
from .. import rules, xp
from ..lazy.strides import replaced
from ..lazy.tensor import Tensor
from ..parameters import Indices
from ..table import COMPLEX, REALS, WIDE_UNSIGNED, Typing, operator
from .shapes import EVERY_TYPE

Subscript: TypeAlias = Annotated[Tensor, (int32, int64, bool_)]


def with_an_axis(x: Tensor) -> Tensor:
    """A 0-d tensor is indexed as if it were a row of one."""
    return x if x.ndim else x[None]


def corner(name: str, x: Tensor, index: Tensor, but: int | None = None) -> Tensor:
    """As much of `x` as the index spans, along every axis but one."""
    rules.has_rank("index", index, x.ndim)
    for axis, extent in enumerate(index.shape):
        if axis != but:
            problem = (
                f"`index` has {extent} elements along dimension {axis}, and `{name}` only {x.shape[axis]}"
            )
            rules.require(extent <= x.shape[axis], problem)
            x = xp.narrow(x, axis, slice(extent))
    return x


class Selection(NamedTuple):
    """`x[indices]` by NumPy's rules for index arrays, in the terms of `xp.pick` and `xp.put`."""

    source: Tensor
    """`x`, with axes of extent 1 where those of the indices go."""
    indices: Mapping[int, Tensor]
    spread: Sequence[int]
    """The shape of what is selected, with a 1 left in place of each indexed axis."""

    @property
    def shape(self) -> list[int]:
        return [extent for axis, extent in enumerate(self.spread) if axis not in self.indices]

    def read(self) -> Tensor:
        return xp.reshape(xp.pick(self.source, self.indices), self.shape)

    def write(self, values: Tensor, add: bool = False) -> Tensor:
        """All of `source`, once values of the selection's shape are put in."""
        return xp.put(self.source, self.indices, xp.reshape(values, self.spread), "add" if add else None)


def selection(x: Tensor, indices: Mapping[int, Tensor]) -> Selection:
    """The indices must be in range. Their axes replace those that they index, or lead if those lie apart."""
    common = rules.broadcast_shapes(*(each.shape for each in indices.values()))
    at = min(indices) if max(indices) - min(indices) < len(indices) else 0
    rest = [1 if axis in indices else extent for axis, extent in enumerate(x.shape)][at:]
    return Selection(
        xp.reshape(x, (*x.shape[:at], *[1] * len(common), *x.shape[at:])),
        {
            axis + len(common): xp.reshape(each, (*each.shape, *[1] * len(rest)))
            for axis, each in indices.items()
        },
        (*x.shape[:at], *common, *rest),
    )


def by_subscripts(x: Tensor, indices: Sequence[Tensor | None]) -> Selection:
    x, checked = with_an_axis(x), {}
    rules.require(len(indices) <= x.ndim, f"`indices` has {len(indices)} members for {x.ndim} dimensions")
    for axis, each in enumerate(indices):
        if each is not None:
            name = f"indices[{axis}]"
            problem = f"`{name}` is a mask; a selection whose shape depends on the data is not implemented"
            rules.require(each.dtype is not bool_, problem)
            checked[axis] = xp.checked_index(name, each, x.shape[axis], negative=True)
    rules.require(checked, "`indices` must hold at least one tensor")
    return selection(x, checked)


def by_coordinates(x: Tensor, indices: Tensor, negative: bool = False) -> Selection:
    """The last axis of `indices` holds coordinates in the first axes of `x`."""
    fits = indices.ndim and 1 <= indices.shape[-1] <= x.ndim
    rules.require(fits, f"`indices` has shape {list(indices.shape)}, which must end in 1 to {x.ndim}")
    columns = (
        xp.checked_index(f"indices[..., {axis}]", indices[..., axis], extent, negative=negative)
        for axis, extent in enumerate(x.shape[: indices.shape[-1]])
    )
    return selection(x, dict(enumerate(columns)))


def along(x: Tensor, dim: int, index: Tensor, name: str = "index") -> Selection:
    """Whole slices across one dimension."""
    x, axis = with_an_axis(x), rules.axis("dim", dim, x.ndim)
    return selection(x, {axis: xp.checked_index(name, index, x.shape[axis], negative=False)})


@operator("Embedding", (*REALS, *COMPLEX), Typing.SAME)
def embedding(weight: Tensor, indices: Indices) -> Tensor:
    """The row of the matrix `weight` for each of `indices`."""
    rules.has_rank("weight", weight, 2)
    return along(weight, 0, indices, "indices").read()


@operator("GatherV2", (*REALS, *COMPLEX), Typing.SAME)
def gather_v2(self: Tensor, dim: int, index: Indices) -> Tensor:
    """The slices of `self` at `index` along `dim`, which gives way to the dimensions of `index`."""
    return along(self, dim, index).read()


@operator("IndexSelect", EVERY_TYPE, Typing.SAME)
def index_select(self: Tensor, dim: int, index: Indices) -> Tensor:
    """The slices of `self` along `dim` at a list of indices."""
    rules.has_rank("index", index, 0, 1)
    if not self.ndim:
        rules.has_shape("index", index, [], [1])
    return gather_v2(self, dim, xp.reshape(index, [-1] if self.ndim else []))


@operator("Take", EVERY_TYPE, Typing.SAME)
def take(self: Tensor, index: Indices) -> Tensor:
    """The elements at `index` of `self`, taken as one long row."""
    return gather_v2(xp.reshape(self, [-1]), 0, index)


@operator("Gather", (*REALS, *WIDE_UNSIGNED), Typing.SAME)
def gather(self: Tensor, dim: int, index: Indices) -> Tensor:
    """`out[i][j] = self[index[i][j]][j]` for `dim` 0, and so on. A negative index counts from the end."""
    x, axis = with_an_axis(self), rules.axis("dim", dim, self.ndim)
    places = xp.checked_index("index", with_an_axis(index), x.shape[axis], negative=True)
    return xp.reshape(xp.pick(corner("self", x, places, but=axis), {axis: places}), index.shape)


@operator("GatherNd", (*REALS, *WIDE_UNSIGNED), Typing.SAME)
def gather_nd(self: Tensor, indices: Indices, negative_index_support: bool = False) -> Tensor:
    """The elements or slices of `self` whose leading coordinates are the rows of `indices`."""
    return by_coordinates(self, indices, negative_index_support).read()


@operator("Index", (*REALS, complex64), Typing.SAME)
def index(self: Tensor, indices: list[Subscript | None]) -> Tensor:
    """`self[indices]` as in NumPy, with None for a whole dimension.

    A boolean mask is refused, because the result's shape would depend on its values.
    """
    return by_subscripts(self, indices).read()


@operator("OneHot", (int8, uint8, int32, int64, float16, float32), Typing.SAME)
def one_hot(
    self: Annotated[Tensor, (int32, int64, uint8)],
    num_classes: int,
    on_value: Tensor,
    off_value: Tensor,
    axis: int = -1,
) -> Tensor:
    """`on_value` at the place that `self` names along a new dimension `axis`, and `off_value` elsewhere.

    A class that is out of range has no such place. Only the first element of each value is used.
    """
    rules.at_least("num_classes", num_classes, 0)
    axis = rules.one_of("axis", axis, range(-1, self.ndim + 1)) % (self.ndim + 1)
    rules.require(on_value.size and off_value.size, "`on_value` and `off_value` must not be empty")
    labels = xp.expand_dims(self, axis)
    classes = xp.indices(replaced(labels.shape, axis, num_classes), axis)
    return xp.where(labels == classes, *(each[(0,) * each.ndim] for each in (on_value, off_value)))
