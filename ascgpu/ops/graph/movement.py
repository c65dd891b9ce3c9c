"""Joining, cutting, padding, gathering and scattering."""

from __future__ import annotations

from math import prod

from ...dtypes import ALL, DType, int32, int64
from .. import rules, xp
from ..families import creation, indexing, padding, scattering, shapes
from ..lazy.strides import replaced
from ..lazy.tensor import Tensor
from ..parameters import Indices, Ints, Value
from ..table import FLOATS, REALS, Output
from . import op_type
from .elementwise import counted, lone

_PARTS = [Output("y", many=True)]
_MOST_PARTS = 1 << 16
_SCATTER_REDUCTIONS = ("none", "add", "mul")


def _axis(name: str, dim: int, x: Tensor) -> int:
    rules.at_least("x.ndim", x.ndim, 1)
    return rules.axis(name, dim, x.ndim)


@op_type("ConcatD", ALL, 1)
@op_type("ConcatV2", ALL, 2)
def concat_v2(x: list[Tensor], concat_dim: int, N: int | None = None) -> Tensor:
    return shapes.cat(counted(x, N), concat_dim)


@op_type("Concat", ALL, 2)
def concat(concat_dim: int, x: list[Tensor], N: int | None = None) -> Tensor:
    return concat_v2(x, concat_dim, N)


@op_type("Pack", ALL, 1)
def pack(x: list[Tensor], axis: int = 0, N: int | None = None) -> Tensor:
    return shapes.stack(counted(x, N), rules.axis("axis", axis, x[0].ndim + 1))


@op_type("SplitV", ALL, 3, outputs=_PARTS)
def split_v(x: Tensor, size_splits: Ints, split_dim: int, num_split: int) -> list[Tensor]:
    """One size may be -1, for what the others leave."""
    rules.one_of("num_split", num_split, [len(size_splits)])
    rules.require(size_splits.count(-1) < 2, f"`size_splits` is {list(size_splits)}; only one can be -1")
    rest = max(x.shape[_axis("split_dim", split_dim, x)] - sum(size_splits) - 1, 0)
    return shapes.split_with_size(x, [rest if each == -1 else each for each in size_splits], split_dim)


@op_type("SplitD", ALL, 1, outputs=_PARTS)
def split_d(x: Tensor, split_dim: int, num_split: int) -> list[Tensor]:
    length = x.shape[_axis("split_dim", split_dim, x)]
    rules.require(
        0 < num_split <= _MOST_PARTS and length % num_split == 0,
        f"`num_split` is {num_split}, and must be a divisor of {length} from 1 to {_MOST_PARTS}",
    )
    return shapes.split_with_size(x, [length // num_split] * num_split, split_dim)


@op_type("Split", ALL, 2, outputs=_PARTS)
def split(split_dim: int, x: Tensor, num_split: int) -> list[Tensor]:
    return split_d(x, split_dim, num_split)


@op_type("Unpack", ALL, 1, outputs=_PARTS)
def unpack(x: Tensor, num: int, axis: int = 0) -> list[Tensor]:
    rules.one_of("num", num, [x.shape[_axis("axis", axis, x)]])
    return [xp.squeeze(each, axis) for each in split_d(x, axis, num)]


@op_type("Slice", ALL, 3)
def slice_(x: Tensor, offsets: Ints, size: Ints) -> Tensor:
    """A size of -1 reaches to the end."""
    rules.one_of("len(offsets)", len(offsets), [x.ndim])
    rules.one_of("len(size)", len(size), [x.ndim])
    problem = f"`offsets` {list(offsets)} and `size` {list(size)} must lie within `x` {list(x.shape)}"
    for axis, (start, count, length) in enumerate(zip(offsets, size, x.shape, strict=True)):
        stop = length if count == -1 else start + count
        rules.require(0 <= start <= stop <= length, problem)
        x = xp.narrow(x, axis, slice(start, stop))
    return x


@op_type("Tile", ALL, 2)
def tile(x: Tensor, multiples: Ints) -> Tensor:
    return shapes.repeat(x, [*[1] * (x.ndim - len(multiples)), *multiples])


@op_type("Transpose", ALL, 2)
def transpose(x: Tensor, perm: Ints) -> Tensor:
    rules.one_of("len(perm)", len(perm), [x.ndim])
    return xp.permute_dims(x, rules.axes("perm", perm, x.ndim))


@op_type("BroadcastTo", ALL, 2)
def broadcast_to(x: Tensor, shape: Ints) -> Tensor:
    return shapes.expand(x, shape)


@op_type("Expand", ALL, 2)
def expand(x: Tensor, shape: Ints) -> Tensor:
    """Unlike `BroadcastTo`, it also broadcasts `shape` to `x`."""
    own = (*[1] * (len(shape) - x.ndim), *x.shape)
    wanted = (*[1] * (x.ndim - len(shape)), *shape)
    return shapes.expand(x, [mine if each == 1 else each for mine, each in zip(own, wanted, strict=True)])


@op_type("Reshape", ALL, 2)
def reshape(x: Tensor, shape: Ints, axis: int = 0, num_axes: int = -1) -> Tensor:
    """One extent may be -1, for what the others leave."""
    rules.one_of("axis", axis, [0])
    rules.one_of("num_axes", num_axes, [-1])
    known = prod(each for each in shape if each != -1)
    extents = [x.size // known if each == -1 and known else each for each in shape]
    fits = shape.count(-1) < 2 and min(extents, default=0) >= 0 and prod(extents) == x.size
    rules.require(fits, f"`shape` is {list(shape)}, and must hold the {x.size} elements of `x`")
    return xp.reshape(x, extents)


@op_type("Flatten", ALL, 1)
def flatten(x: Tensor, axis: int = 1) -> Tensor:
    return xp.reshape(x, (x.size, 1)) if axis == x.ndim else shapes.flatten(x, axis)


@op_type("Squeeze", ALL, 1)
def squeeze(x: Tensor, axis: Ints = ()) -> Tensor:
    ones = [at for at, extent in enumerate(x.shape) if extent == 1]
    chosen = rules.axes("axis", axis or ones, x.ndim)
    rules.require(set(chosen) <= set(ones), f"`axis` is {list(axis)}, and must name 1s of {list(x.shape)}")
    return xp.squeeze(x, chosen)


@op_type("Unsqueeze", ALL, 1)
def unsqueeze(x: Tensor, axes: Ints = ()) -> Tensor:
    for axis in sorted(rules.axes("axes", axes, x.ndim + len(axes))):
        x = xp.expand_dims(x, axis)
    return x


@op_type("ExpandDims", ALL, 2)
def expand_dims(x: Tensor, axis: int) -> Tensor:
    return xp.expand_dims(x, rules.axis("axis", axis, x.ndim + 1))


@op_type("ReverseV2", ALL, 2)
def reverse_v2(x: Tensor, axis: Ints) -> Tensor:
    return shapes.flip(x, rules.axes("axis", axis, x.ndim))


@op_type("Roll", ALL, 1)
def roll(x: Tensor, shifts: Ints, dims: Ints = ()) -> Tensor:
    return shapes.roll(x, shifts, dims)


@op_type("Tril", REALS, 1)
def tril(x: Tensor, diagonal: int = 0) -> Tensor:
    return shapes.tril(x, diagonal)


@op_type("Triu", REALS, 1)
def triu(x: Tensor, diagonal: int = 0) -> Tensor:
    return shapes.triu(x, diagonal)


@op_type("Fill", ALL, 2)
def fill(dims: Ints, value: Tensor) -> Tensor:
    rules.at_least("min(dims)", min(dims, default=0), 0)
    return xp.broadcast_to(lone("value", value), dims)


@op_type("Range", (int32, int64, *FLOATS), 3, outputs=[Output("y", "returned")])
def range_(
    start: Value, limit: Value, delta: Value, is_closed: bool = False, *, dtype: DType | None = None
) -> Tensor:
    return (creation.range_ if is_closed else creation.arange)(start, limit, delta, dtype=dtype)


@op_type("PadV3", ALL, 3)
def pad_v3(
    x: Tensor,
    paddings: Ints,
    constant_values: Value | None = None,
    mode: str = "constant",
    paddings_contiguous: bool = True,
) -> Tensor:
    """The modes "reflect" and "edge" pad the last two dimensions only."""
    rules.one_of("len(paddings)", len(paddings), [2 * x.ndim])
    ends = (
        (paddings[::2], paddings[1::2]) if paddings_contiguous else (paddings[: x.ndim], paddings[x.ndim :])
    )
    amounts = [end[axis] for axis in reversed(range(x.ndim)) for end in ends]
    if rules.one_of("mode", mode, ["constant", "reflect", "edge"]) == "constant":
        return padding.constant_pad_nd(x, amounts, 0 if constant_values is None else constant_values)
    rules.require(
        x.ndim >= 2 and not any(amounts[4:]),
        f"`mode` {mode!r} is only implemented for the last two of two or more dimensions",
    )
    extend = padding.reflection_pad2d if mode == "reflect" else padding.replication_pad2d
    planes = extend(xp.reshape(x, (prod(x.shape[:-2]), *x.shape[-2:])), amounts[:4])
    return xp.reshape(planes, replaced(planes.shape, 0, *x.shape[:-2]))


@op_type("PadV2", ALL, 3)
def pad_v2(x: Tensor, paddings: Ints, constant_values: Value) -> Tensor:
    return pad_v3(x, paddings, constant_values)


@op_type("Pad", ALL, 2)
def pad(x: Tensor, paddings: Ints) -> Tensor:
    return pad_v3(x, paddings)


@op_type("GatherV2", ALL, 3)
def gather_v2(
    x: Tensor,
    indices: Indices,
    axis: int,
    batch_dims: int = 0,
    is_preprocessed: bool = False,
    negative_index_support: bool = False,
) -> Tensor:
    rules.one_of("is_preprocessed", is_preprocessed, [False])
    rules.one_of("batch_dims", batch_dims, [0])
    axis = _axis("axis", axis, x)
    places = xp.checked_index("indices", indices, x.shape[axis], negative=negative_index_support)
    return indexing.selection(x, {axis: places}).read()


@op_type("Gather", ALL, 2)
def gather(
    x: Tensor,
    indices: Indices,
    validate_indices: bool = True,
    batch_dims: int = 0,
    is_preprocessed: bool = False,
    negative_index_support: bool = False,
) -> Tensor:
    """The indices are validated in any case."""
    return gather_v2(x, indices, 0, batch_dims, is_preprocessed, negative_index_support)


@op_type("GatherElements", ALL, 2)
def gather_elements(x: Tensor, index: Indices, dim: int = 0) -> Tensor:
    return indexing.gather(x, dim, index)


@op_type("GatherNd", ALL, 2)
def gather_nd(x: Tensor, indices: Indices, negative_index_support: bool = False) -> Tensor:
    return indexing.gather_nd(x, indices, negative_index_support)


@op_type("Embedding", ALL, 2)
def embedding(x: Tensor, indices: Indices) -> Tensor:
    return indexing.embedding(x, indices)


@op_type("OneHot", REALS, 4)
def one_hot(x: Indices, depth: int, on_value: Tensor, off_value: Tensor, axis: int = -1) -> Tensor:
    rules.at_least("depth", depth, 0)
    return indexing.one_hot(x, depth, on_value, off_value, axis)


@op_type("ScatterElements", REALS, 3)
def scatter_elements(
    data: Tensor, indices: Indices, updates: Tensor, axis: int = 0, reduction: str = "none"
) -> Tensor:
    how = _SCATTER_REDUCTIONS.index(rules.one_of("reduction", reduction, _SCATTER_REDUCTIONS))
    return scattering.scatter(data, rules.axis("axis", axis, data.ndim), indices, updates, how)


@op_type("TensorScatterUpdate", REALS, 3)
def tensor_scatter_update(x: Tensor, indices: Indices, updates: Tensor) -> Tensor:
    return scattering.scatter_nd(x, indices, updates)
