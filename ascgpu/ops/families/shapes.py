"""Joining, cutting, repeating and rearranging tensors."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate, chain, pairwise
from math import prod
from typing import Annotated

from ...dtypes import bool_, complex64, float64, int8, int16, int32, int64, uint8, uint32
from .. import rules, xp
from ..lazy.strides import replaced
from ..lazy.tensor import Tensor
from ..parameters import Indices, Ints
from ..table import CHIP_FLOATS, COMPLEX, REALS, WIDE_UNSIGNED, Output, Typing, operator

EVERY_TYPE = (*REALS, *WIDE_UNSIGNED, *COMPLEX)
_BUT_COMPLEX128 = (*REALS, *WIDE_UNSIGNED, complex64)
_COMMON = (bool_, int8, uint8, int32, int64, *CHIP_FLOATS)
_INTERLEAVED = (*_COMMON, int16)
_PARTS = Output("out", many=True)


def existing_axis(dim: int, x: Tensor, name: str = "self") -> int:
    """Unlike `rules.axis`, it refuses a 0-d tensor."""
    rules.at_least(f"{name}.ndim", x.ndim, 1)
    return rules.axis("dim", dim, x.ndim)


def _all_at_least(name: str, values: Sequence[int], low: int) -> None:
    for at, value in enumerate(values):
        rules.at_least(f"{name}[{at}]", value, low)


@operator("InplaceCopy", EVERY_TYPE, outputs=["self"])
def inplace_copy(self: Tensor, src: Annotated[Tensor, EVERY_TYPE]) -> Tensor:
    """Write `src` into `self`, broadcast to its shape and converted to its type as `cast` would."""
    return stretched("src", xp.astype(src, self.dtype), self.shape)


def stretched(name: str, x: Tensor, shape: Sequence[int]) -> Tensor:
    """An argument, broadcast to a shape."""
    rules.stretches_to(name, x, shape)
    return xp.broadcast_to(x, shape)


@operator("Cat", _BUT_COMPLEX128)
def cat(tensors: list[Tensor], dim: int = 0) -> Tensor:
    """The tensors end to end along `dim`. One of shape `[0]` joins tensors of any rank."""
    parts = {f"tensors[{at}]": each for at, each in enumerate(tensors) if each.shape != (0,)}
    name, first = next(iter(parts.items()), ("tensors[0]", tensors[0]))
    axis = existing_axis(dim, first, name)
    for name, each in parts.items():
        rules.has_rank(name, each, first.ndim)
        rules.has_shape(name, each, replaced(first.shape, axis, each.shape[axis]))
    return xp.concat([*parts.values()] or [first], axis)


@operator("Stack", EVERY_TYPE)
def stack(tensors: list[Tensor], dim: int = 0) -> Tensor:
    """Tensors of one shape, side by side along a new dimension `dim`."""
    for at, each in enumerate(tensors):
        rules.has_shape(f"tensors[{at}]", each, tensors[0].shape)
    return xp.stack(tensors, rules.axis("dim", dim, tensors[0].ndim + 1))


@operator("SplitWithSize", EVERY_TYPE, outputs=[_PARTS])
def split_with_size(self: Tensor, split_size: Ints, dim: int = 0) -> list[Tensor]:
    """`self` cut along `dim` into parts of these lengths."""
    axis = existing_axis(dim, self)
    _all_at_least("split_size", split_size, 0)
    problem = f"`split_size` is {list(split_size)}, and must be lengths that add up to {self.shape[axis]}"
    rules.require(split_size and sum(split_size) == self.shape[axis], problem)
    return [xp.narrow(self, axis, slice(*ends)) for ends in pairwise(accumulate(split_size, initial=0))]


@operator("SplitTensor", EVERY_TYPE, outputs=[_PARTS])
def split_tensor(self: Tensor, split_sections: int, dim: int = 0) -> list[Tensor]:
    """`self` cut along `dim` into parts of length `split_sections`, of which the last may be shorter."""
    axis = existing_axis(dim, self)
    length = self.shape[axis]
    rules.at_least("split_sections", split_sections, min(length, 1))
    starts = range(0, length, split_sections) if length else [0]
    return [xp.narrow(self, axis, slice(start, start + split_sections)) for start in starts]


@operator("Slice", _COMMON, Typing.SAME)
def slice_(self: Tensor, dim: int, start: int, end: int, step: int = 1) -> Tensor:
    """`start:end:step` along `dim`, as in Python. The step is positive."""
    rules.at_least("step", step, 1)
    return xp.narrow(self, existing_axis(dim, self), slice(start, end, step))


@operator("SliceV2", _COMMON, Typing.SAME)
def slice_v2(self: Tensor, starts: Ints, ends: Ints, axes: Ints, steps: Ints) -> Tensor:
    """`slice` along each of several dimensions."""
    rules.at_least("self.ndim", self.ndim, 1)
    for name, values in (("starts", starts), ("ends", ends), ("steps", steps)):
        rules.one_of(f"len({name})", len(values), [len(axes)])
    _all_at_least("steps", steps, 1)
    for axis, *bounds in zip(rules.axes("axes", axes, self.ndim), starts, ends, steps, strict=True):
        self = xp.narrow(self, axis, slice(*bounds))
    return self


@operator("Expand", _COMMON, Typing.SAME)
def expand(self: Tensor, size: Ints) -> Tensor:
    """`self` broadcast to the shape `size`, in which -1 keeps a dimension as it is."""
    added = len(size) - self.ndim
    shape = [
        self.shape[at] if each == -1 and at >= 0 else each for at, each in enumerate(size, -max(added, 0))
    ]
    _all_at_least("size", shape, 0)
    return stretched("self", self, shape)


@operator("Repeat", EVERY_TYPE, Typing.SAME)
def repeat(self: Tensor, repeats: Ints) -> Tensor:
    """`self` tiled this many times along each dimension. Extra counts add dimensions in front."""
    rules.at_least("len(repeats)", len(repeats), self.ndim)
    _all_at_least("repeats", repeats, 0)
    pairs = list(zip(repeats, (1,) * (len(repeats) - self.ndim) + self.shape, strict=True))
    once = xp.reshape(self, [each for _, extent in pairs for each in (1, extent)])
    return xp.reshape(xp.broadcast_to(once, [*chain(*pairs)]), [count * extent for count, extent in pairs])


@operator("RepeatInterleaveIntWithDim", _INTERLEAVED, Typing.SAME)
def repeat_interleave_int_with_dim(self: Tensor, repeats: int, dim: int, output_size: int) -> Tensor:
    """Each element `repeats` times over along `dim`, whose length becomes `output_size`."""
    axis = existing_axis(dim, self)
    rules.at_least("repeats", repeats, 0)
    rules.one_of("output_size", output_size, [self.shape[axis] * repeats])
    copies = xp.broadcast_to(
        xp.expand_dims(self, axis + 1), replaced(self.shape, axis, self.shape[axis], repeats)
    )
    return xp.reshape(copies, replaced(self.shape, axis, output_size))


@operator("RepeatInterleaveWithDim", _INTERLEAVED, Typing.SAME)
def repeat_interleave_with_dim(self: Tensor, repeats: Indices, dim: int, output_size: int) -> Tensor:
    """Each element along `dim` as many times over as `repeats` says; the counts add up to `output_size`."""
    axis = existing_axis(dim, self)
    rules.at_least("output_size", output_size, 0)
    counts = stretched("repeats", xp.astype(repeats, int64), [self.shape[axis]])
    if repeats.size == 1 and counts.size and output_size % counts.size == 0:
        each = output_size // counts.size
        xp.require_within("repeats", repeats, each, each)
        return repeat_interleave_int_with_dim(self, each, dim, output_size)
    xp.require_within("repeats", counts, 0, output_size)
    xp.require_within("sum(repeats)", xp.sum(counts), output_size, output_size)
    # An output's source is the number of runs that end at or before it.
    dtype = xp.counting_type(max(output_size, counts.size))
    ends = {0: xp.cumulative_sum(xp.astype(counts, dtype), 0)}
    endings = xp.put(xp.full([output_size + 1], 0, dtype), ends, xp.full((), 1, dtype), "add")
    return xp.take_clipped(self, xp.cumulative_sum(endings[:-1], 0), axis)


@operator("RepeatInterleave", _INTERLEAVED, Typing.SAME)
def repeat_interleave(self: Tensor, repeats: Indices, output_size: int) -> Tensor:
    """`repeat_interleave_with_dim` of `self` as one long row."""
    return repeat_interleave_with_dim(xp.reshape(self, [-1]), repeats, 0, output_size)


@operator("Flatten", [each for each in (*REALS, *WIDE_UNSIGNED) if each is not float64], Typing.SAME)
def flatten(self: Tensor, axis: int = 1) -> Tensor:
    """A matrix whose rows count the dimensions before `axis`, and whose columns count the rest."""
    axis = rules.axis("axis", axis, self.ndim)
    return xp.reshape(self, (prod(self.shape[:axis]), prod(self.shape[axis:])))


@operator("Permute", EVERY_TYPE, Typing.SAME)
def permute(self: Tensor, dims: Ints) -> Tensor:
    """`self` with its dimensions in the order `dims`."""
    rules.one_of("len(dims)", len(dims), [self.ndim])
    return xp.permute_dims(self, rules.axes("dims", dims, self.ndim))


@operator("Flip", (*REALS, *COMPLEX), Typing.SAME)
def flip(self: Tensor, dims: Ints) -> Tensor:
    """`self` reversed along each of `dims`."""
    for axis in rules.axes("dims", dims, self.ndim):
        self = xp.flip(self, axis)
    return self


@operator("Roll", (*_COMMON, int16, uint32, complex64), Typing.SAME)
def roll(x: Tensor, shifts: Ints, dims: Ints = ()) -> Tensor:
    """`x` rotated toward higher indices by `shifts` along `dims`, or if that is empty, as one long row."""
    rules.one_of("len(shifts)", len(shifts), [len(dims) or 1])
    rolled = x if dims and x.ndim else xp.reshape(x, [-1])
    for shift, dim in zip(shifts, dims or [0], strict=True):
        axis = rules.axis("dims", dim, rolled.ndim)
        cut = -shift % max(rolled.shape[axis], 1)
        rolled = xp.concat([xp.narrow(rolled, axis, part) for part in (slice(cut, None), slice(cut))], axis)
    return xp.reshape(rolled, x.shape)


def _diagonals(x: Tensor) -> Tensor:
    """For each element of a matrix, how far above the main diagonal it is."""
    rules.at_least("self.ndim", x.ndim, 2)
    return xp.indices(x.shape, -1) - xp.indices(x.shape, -2)


@operator("Tril", _BUT_COMPLEX128, Typing.SAME, in_place=True)
def tril(self: Tensor, diagonal: int = 0) -> Tensor:
    """Each matrix with zeros above the diagonal that lies `diagonal` places over the main one."""
    return xp.where(_diagonals(self) <= diagonal, self, xp.full((), 0, self.dtype))


@operator("Triu", _BUT_COMPLEX128, Typing.SAME, in_place=True)
def triu(self: Tensor, diagonal: int = 0) -> Tensor:
    """Each matrix with zeros below the diagonal that lies `diagonal` places over the main one."""
    return xp.where(_diagonals(self) >= diagonal, self, xp.full((), 0, self.dtype))
