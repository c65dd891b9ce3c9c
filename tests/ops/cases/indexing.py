import numpy as np

from tests.ops.cases.reductions import FIRST, ROWS
from tests.ops.cases.shapes import BLOCK, moving
from tests.support.operator_cases import Call, T


def below(extent, *shape, low=0, dtype=np.int64):
    """Random indices."""
    return T(shape, low, extent - 1, dtype)


def at(values, dtype=np.int64):
    return T(values=values, dtype=dtype)


def key_of(indices):
    return tuple(slice(None) if each is None else each for each in indices)


def gather(self, dim, index):
    rows = np.atleast_1d(index)
    key = list(np.indices(rows.shape, sparse=True))
    key[dim] = rows
    return np.atleast_1d(self)[tuple(key)].reshape(index.shape)


def one_hot(self, num_classes, on_value, off_value, axis=-1):
    hot = np.moveaxis(self[..., None] == np.arange(num_classes), -1, axis)
    return np.where(hot, on_value.flat[0], off_value.flat[0])


CASES = {
    "Embedding": moving(
        lambda weight, indices: weight.take(indices, 0),
        [
            Call(T((11, 33)), below(11, 3, 5)),
            Call(T((11, 3)), below(11, dtype=np.int32), only=FIRST),
            Call(T((0, 3)), below(1, 0), only=FIRST),
        ],
        rejects=[
            (Call(T((4, 3)), at([0, 4])), "`indices` holds 4, and its values must be from 0 to 3"),
            (Call(T((4, 3)), at([-1])), "`indices` holds -1"),
            (Call(T((0, 3)), at([0])), "empty"),
            (Call(T((4,)), at([0])), "`weight` has 1 dimensions"),
        ],
        large=Call(T((16384, 1024)), below(16384, 16, 1024)),
    ),
    "GatherV2": moving(
        lambda self, dim, index: self.take(index, dim),
        [Call(BLOCK, 1, below(7, 2, 3)), Call(BLOCK, -1, below(9, dtype=np.int32), only=FIRST)],
        rejects=[(Call(BLOCK, 0, at([5])), "`index` holds 5"), (Call(BLOCK, 3, at([0])), "`dim` is 3")],
        large=Call(ROWS, 1, below(4096, 4096)),
    ),
    "IndexSelect": moving(
        lambda self, dim, index: self.take(index.ravel(), dim) if self.ndim else self,
        [
            Call(BLOCK, -1, below(9, 13)),
            Call(BLOCK, 0, below(5), only=FIRST),
            Call(T((0, 3)), 1, below(3, 2), only=FIRST),
            Call(T(()), 0, at([0]), only=FIRST),
        ],
        rejects=[
            (Call(BLOCK, 0, at([[0]])), "`index` has 2 dimensions"),
            (Call(T(()), 0, at([0, 0])), "`index.shape` is [2]"),
        ],
        large=Call(ROWS, 0, below(4096, 4096)),
    ),
    "Take": moving(
        np.take,
        [Call(BLOCK, below(315, 4, 5))],
        rejects=[(Call(BLOCK, at([315])), "`index` holds 315")],
        large=Call(T((512, 512)), below(512 * 512, 4096, 4096)),
    ),
    "Gather": moving(
        gather,
        [
            Call(BLOCK, 1, below(7, 4, 11, 9, low=-7)),
            Call(BLOCK, -1, below(9, 1, 7, 1, dtype=np.int32), only=FIRST),
            Call(BLOCK, 0, below(5, 2, 0, 3), only=FIRST),
            Call(T(()), 0, at(0), only=FIRST),
        ],
        rejects=[
            (Call(T((2, 3)), 1, at([[-4]])), "`index` holds -4, and its values must be from -3 to 2"),
            (Call(T((2, 3)), 1, at([0])), "`index` has 1 dimensions"),
            (
                Call(T((2, 3)), 1, below(3, 3, 1)),
                "`index` has 3 elements along dimension 0, and `self` only 2",
            ),
        ],
        large=Call(ROWS, 1, below(4096, 4096, 4096)),
    ),
    "GatherNd": moving(
        lambda self, indices, negative=False: self[tuple(np.moveaxis(indices, -1, 0))],
        [Call(BLOCK, below(5, 4, 3, 2)), Call(BLOCK, below(5, 3, low=-5), True, only=FIRST)],
        rejects=[
            (Call(BLOCK, at([[0, -1]])), "`indices[..., 1]` holds -1"),
            (Call(BLOCK, below(5, 4)), "`indices` has shape [4], which must end in 1 to 3"),
        ],
        large=Call(T((128, 128, 1024)), below(128, 16384, 2)),
    ),
    "Index": moving(
        lambda self, indices: self[key_of(indices)],
        [
            Call(BLOCK, [below(5, 4, 1, low=-5), below(7, 3, dtype=np.int32)]),
            Call(BLOCK, [None, below(7, 2, 3), below(9)], only=FIRST),
            Call(T((2, 3, 4, 5)), [None, below(3, 6), None, below(5, 6)], only=FIRST),
            Call(BLOCK, [below(5, 0)], only=FIRST),
        ],
        rejects=[
            (Call(BLOCK, [at([0]), at([7])]), "`indices[1]` holds 7"),
            (Call(BLOCK, [below(5, 2), below(5, 3)]), "do not broadcast"),
            (Call(T((3,)), [at([0]), at([0])]), "`indices` has 2 members for 1 dimensions"),
            (Call(BLOCK, [T((5,), dtype=np.bool_)]), "`indices[0]` is a mask"),
            (Call(BLOCK, [None]), "at least one tensor"),
        ],
        large=Call(ROWS, [below(4096, 4096)]),
    ),
    "OneHot": moving(
        one_hot,
        [
            Call(below(9, 5, 3, low=-1), 7, T((1,)), T((2, 2))),
            Call(below(4, 5, 3, dtype=np.uint8), 300, T(()), T(()), 1, only=FIRST),
            Call(below(4, 5), 0, T(()), T(()), only=FIRST),
        ],
        rejects=[
            (Call(at([0]), -1, T(()), T(())), "`num_classes` is -1"),
            (Call(at([0]), 2, T(()), T(()), -2), "`axis` is -2"),
            (Call(at([0]), 2, T((0,)), T(())), "must not be empty"),
        ],
        large=Call(below(4096, 4096), 4096, T((1,)), T((1,))),
    ),
}
