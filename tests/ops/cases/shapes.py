from functools import partial

import numpy as np

from tests.ops.cases.reductions import FIRST, ROWS
from tests.support.operator_cases import Call, Case, T

moving = partial(Case, exact=True)
HALF = T((4096, 2048))
BLOCK = T((5, 7, 9), special=[np.nan, np.inf, -0.0])


def counts(*values):
    return T(values=values, dtype=np.int32)


def copied(function):
    """For the benchmarks, where a view would cost nothing."""
    return lambda *arguments: np.array(function(*arguments), order="C")


def slice_v2(self, starts, ends, axes, steps):
    key = [slice(None)] * self.ndim
    for axis, *bounds in zip(axes, starts, ends, steps, strict=True):
        key[axis] = slice(*bounds)
    return self[tuple(key)].copy()


def expand(self, size):
    own = (0,) * (len(size) - self.ndim) + self.shape
    return np.broadcast_to(self, [old if new == -1 else new for old, new in zip(own, size, strict=True)])


def split(self, ends, dim):
    return [part.copy() for part in np.split(self, ends, dim)]


def triangle(function):
    return moving(
        lambda self, diagonal=0: function(self, np.clip(diagonal, -9999, 9999)),
        [
            Call(BLOCK, 1),
            Call(T((9, 4)), -2),
            Call(T((3, 4)), 2**62, only=FIRST),
            Call(T((0, 4)), only=FIRST),
        ],
        rejects=[(Call(T((3,))), "`self.ndim` is 1, and must be at least 2")],
        large=Call(ROWS),
    )


CASES = {
    "InplaceCopy": moving(
        lambda self, src: np.broadcast_to(src, self.shape).astype(self.dtype, order="C"),
        [
            Call(BLOCK, T((7, 1))),
            Call(T((3, 5)), T((3, 5), dtype=np.float16)),
            Call(T(()), T(()), only=FIRST),
        ],
        rejects=[(Call(T((3,)), T((2, 3))), "`src` has shape [2, 3], and must broadcast to [3]")],
        large=Call(ROWS, ROWS),
    ),
    "Cat": moving(
        lambda tensors, dim=0: np.concatenate(
            [each for each in tensors if each.shape != (0,)] or tensors, dim
        ),
        [
            Call([BLOCK, T((5, 0, 9)), T((5, 1, 9))], -2),
            Call([T((0,)), T((2, 3)), T((1, 3), dtype=np.int8)]),
            Call([T((0,))], only=FIRST),
        ],
        rejects=[
            (Call([T((2, 3)), T((2, 4))]), "`tensors[1].shape` is [2, 4]; it can be [2, 3]"),
            (Call([T((2, 3)), T((2,))], 1), "`tensors[1]` has 1 dimensions"),
            (Call([T(())]), "`tensors[0].ndim` is 0"),
        ],
        large=Call([HALF, HALF], 1),
    ),
    "Stack": moving(
        np.stack,
        [Call([BLOCK, BLOCK, BLOCK], 1), Call([T((3,)), T((3,))], -1), Call([T(()), T(())], only=FIRST)],
        rejects=[(Call([T((2,)), T((3,))]), "`tensors[1].shape` is [3]"), (Call([T((2,))], 2), "`dim` is 2")],
        large=Call([HALF, HALF], 1),
    ),
    "SplitWithSize": moving(
        lambda self, sizes, dim=0: split(self, np.cumsum(sizes)[:-1], dim),
        [Call(BLOCK, [2, 0, 4, 1], 1), Call(T((3,)), [3], only=FIRST)],
        rejects=[(Call(T((3,)), [1, 1]), "add up to 3"), (Call(T((3,)), [4, -1]), "`split_size[1]` is -1")],
        large=Call(ROWS, [1024, 3072], 1),
    ),
    "SplitTensor": moving(
        lambda self, size, dim=0: split(self, range(size, self.shape[dim], size or 1), dim),
        [Call(BLOCK, 4, -1), Call(T((0, 3)), 0, only=FIRST)],
        rejects=[(Call(T((3,)), 0), "`split_sections` is 0")],
        large=Call(ROWS, 1024, 1),
    ),
    "Slice": moving(
        lambda self, dim, start, end, step=1: slice_v2(self, [start], [end], [dim], [step]),
        [Call(BLOCK, -1, 1, -1, 3), Call(BLOCK, 0, -99, 2**63 - 1), Call(BLOCK, 1, 5, 2, only=FIRST)],
        rejects=[(Call(T((3,)), 0, 0, 3, 0), "`step` is 0"), (Call(T(()), 0, 0, 1), "`self.ndim` is 0")],
        large=Call(T((4096, 6144)), 1, 1024, 5120),
    ),
    "SliceV2": moving(
        slice_v2,
        [Call(BLOCK, [1, -4], [99, -1], [2, 0], [2, 1])],
        rejects=[
            (Call(T((3,)), [0, 0], [1], [0], [1]), "`len(starts)` is 2; it can be 1"),
            (Call(T((3,)), [0], [1], [0], [-1]), "`steps[0]` is -1"),
        ],
        large=Call(T((8192, 4100)), [0, 2], [8192, -2], [0, 1], [2, 1]),
    ),
    "Expand": moving(
        copied(expand),
        [Call(T((5, 1, 9)), [2, -1, 7, 9]), Call(T(()), [3], only=FIRST), Call(T((1,)), [0], only=FIRST)],
        rejects=[
            (Call(T((3,)), [4]), "`self` has shape [3], and must broadcast to [4]"),
            (Call(T((3, 1)), [-1]), "must broadcast"),
            (Call(T((3,)), [-1, 3]), "`size[0]` is -1"),
        ],
        large=Call(T((4096,)), [4096, 4096]),
    ),
    "Repeat": moving(
        np.tile,
        [
            Call(T((5, 7)), [2, 1, 3]),
            Call(T((2,) * 5), [2] * 5, only=FIRST),
            Call(T((2, 3)), [0, 2], only=FIRST),
            Call(T(()), [], only=FIRST),
        ],
        rejects=[(Call(T((2, 3)), [2]), "`len(repeats)` is 1"), (Call(T((2,)), [-1]), "`repeats[0]` is -1")],
        large=Call(T((1024, 1024)), [4, 4]),
    ),
    "RepeatInterleaveIntWithDim": moving(
        lambda self, repeats, dim, output_size: np.repeat(self, repeats, dim),
        [Call(BLOCK, 3, 1, 21), Call(BLOCK, 0, -1, 0, only=FIRST)],
        rejects=[
            (Call(T((3,)), 2, 0, 5), "`output_size` is 5; it can be 6"),
            (Call(T((3,)), -1, 0, -3), "`repeats`"),
        ],
        large=Call(T((1024, 4096)), 4, 0, 4096),
    ),
    "RepeatInterleaveWithDim": moving(
        lambda self, repeats, dim, output_size: np.repeat(self, repeats, dim),
        [
            Call(BLOCK, counts(0, 3, 0, 1, 0), 0, 4),
            Call(BLOCK, counts(2), -1, 18, only=FIRST),
            Call(BLOCK, counts(0), 1, 0, only=FIRST),
            Call(T((0, 2)), counts(2), 0, 0, only=FIRST),
        ],
        rejects=[
            (Call(T((2,)), counts(1, 2), 0, 4), "`sum(repeats)` holds 3"),
            (Call(T((2,)), counts(3), 0, 4), "`repeats` holds 3"),
            (Call(T((2,)), counts(2), 0, 5), "`sum(repeats)` holds 4"),
            (Call(T((2,)), counts(-1, 2), 0, 1), "`repeats` holds -1"),
            (Call(T((2,)), counts(1, 1, 1), 0, 3), "`repeats` has shape [3]"),
            (Call(T((2,)), counts(1), 0, -1), "`output_size` is -1"),
        ],
        large=Call(T((1024, 4096)), counts(4), 0, 4096),
    ),
    "RepeatInterleave": moving(
        lambda self, repeats, output_size: np.repeat(self, repeats),
        [Call(T((2, 2)), counts(1, 0, 3, 2), 6)],
        large=Call(T((2048, 2048)), counts(4), 2**24),
    ),
    "Flatten": moving(
        copied(
            lambda self, axis=1: self.reshape(
                int(np.prod(self.shape[:axis])), int(np.prod(self.shape[axis:]))
            )
        ),
        [Call(BLOCK), Call(BLOCK, -1, only=FIRST), Call(T((2, 0)), only=FIRST), Call(T(()), 0, only=FIRST)],
        rejects=[(Call(T((2, 3)), 2), "`axis` is 2")],
        large=Call(T((256, 256, 256))),
    ),
    "Permute": moving(
        copied(np.transpose),
        [Call(BLOCK, [2, 0, -2]), Call(T((0, 3)), [1, 0], only=FIRST), Call(T(()), [], only=FIRST)],
        rejects=[(Call(T((2, 3)), [0]), "`len(dims)` is 1"), (Call(T((2, 3)), [0, 0]), "twice")],
        large=Call(ROWS, [1, 0]),
    ),
    "Flip": moving(
        copied(np.flip), [Call(BLOCK, [0, -1]), Call(BLOCK, [], only=FIRST)], large=Call(ROWS, [1])
    ),
    "Roll": moving(
        lambda x, shifts, dims=None: np.roll(x, shifts, dims),
        [
            Call(BLOCK, [2, -11], [0, 2]),
            Call(BLOCK, [10], only=FIRST),
            Call(BLOCK, [1, 2], [1, 1], only=FIRST),
            Call(T((0, 2)), [1], [0], only=FIRST),
        ],
        rejects=[(Call(BLOCK, [1, 2]), "`len(shifts)` is 2; it can be 1")],
        large=Call(ROWS, [100], [1]),
    ),
    "Tril": triangle(np.tril),
    "Triu": triangle(np.triu),
}
