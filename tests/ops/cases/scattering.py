import numpy as np

from tests.ops.cases.indexing import at, below, key_of
from tests.ops.cases.reductions import FIRST, ROWS
from tests.ops.cases.shapes import BLOCK, moving
from tests.support.operator_cases import Call, Case, T

EVERYWHERE, SOME_ROWS = below(4096, 4096, 4096), below(4096, 4096)
FOUR_OF_SIX = T(values=[[0, 1, 1], [1, 0, 1]], dtype=np.bool_)


def mask(*shape):
    return T(shape, dtype=np.bool_)


def put(x, key, values, reduce=0):
    result = np.array(x, ndmin=1)
    if reduce:
        (np.add if reduce == 1 else np.multiply).at(result, key, values)
    else:
        result[key] = values
    return result.reshape(x.shape)


def scatter(self, dim, index, src, reduce=0):
    index = np.atleast_1d(index)
    key = list(np.indices(index.shape, sparse=True))
    key[dim] = index
    return put(self, tuple(key), np.atleast_1d(src)[tuple(map(slice, index.shape))], reduce)


def scatter_value(self, dim, index, value, reduce=0):
    return scatter(self, dim, index, np.broadcast_to(np.array(value).astype(self.dtype), index.shape), reduce)


def slices(x, dim, index):
    return (*[slice(None)] * (dim % max(x.ndim, 1)), index.ravel())


def index_add(self, dim, index, source, alpha=1):
    return put(self, slices(self, dim, index), (source * alpha).astype(self.dtype), 1)


def index_fill(self, dim, index, value):
    return put(self, slices(self, dim, index), value)


def scatter_update(data, indices, updates, axis):
    result = data.copy()
    for sample, start in enumerate(indices.ravel()):
        np.moveaxis(result, axis, 1)[sample, start : start + updates.shape[axis]] = np.moveaxis(
            updates, axis, 1
        )[sample]
    return result


def masked_scatter(self, mask, source):
    chosen = np.broadcast_to(mask != 0, self.shape)
    return put(self, chosen, source.ravel()[: chosen.sum()])


def embedding_backward(grad, indices, num_weights, padding_idx=-1, scale=False):
    index, sums = indices.ravel().astype(np.int64), np.zeros((num_weights, grad.shape[-1]), grad.dtype)
    np.add.at(sums, index, grad.reshape(-1, grad.shape[-1]))
    sums[np.arange(num_weights) == padding_idx] = 0
    return sums / np.bincount(index, minlength=num_weights).clip(1)[:, None] if scale else sums


SCATTER_ND = moving(
    lambda data, indices, updates: put(data, tuple(np.moveaxis(indices, -1, 0)), updates),
    [Call(BLOCK, below(5, 4, 3, 2), T((4, 3, 9))), Call(BLOCK, below(5, 6, 3), T((6,)), only=FIRST)],
    rejects=[
        (Call(BLOCK, at([[5]]), T((1, 7, 9))), "`indices[..., 0]` holds 5"),
        (Call(BLOCK, at([[0]]), T((7, 9))), "`updates.shape` is [7, 9]; it can be [1, 7, 9]"),
    ],
    large=Call(ROWS, below(4096, 4096, 1), ROWS),
)

CASES = {
    "Scatter": Case(
        scatter,
        [
            Call(BLOCK, 1, below(7, 4, 11, 8), T((5, 12, 8))),
            Call(BLOCK, -1, below(9, 5, 7, 4, dtype=np.int32), BLOCK, 2),
            Call(BLOCK, 0, below(5, 3, 1, 1), BLOCK, 1, only=FIRST),
            Call(BLOCK, 0, below(5, 0, 7, 9), BLOCK, only=FIRST),
            Call(T(()), 0, at(0), T(()), only=FIRST),
        ],
        rejects=[
            (Call(T((3,)), 0, at([3]), T((1,))), "`index` holds 3"),
            (Call(T((3,)), 0, at([0, 1]), T((1,))), "and `src` only 1"),
            (Call(T((1, 3)), 1, at([[0], [1]]), T((2, 1))), "and `self` only 1"),
            (Call(T((3,)), 0, at([0]), T((1,)), 3), "`reduce` is 3; it can be 0, 1 or 2"),
            (Call(T((3,), dtype=np.complex64), 0, at([0]), T((1,), dtype=np.complex64), 2), "`reduce` is 2"),
        ],
        large=Call(ROWS, 1, EVERYWHERE, ROWS),
    ),
    "ScatterAdd": Case(
        lambda *arguments: scatter(*arguments, 1),
        [
            Call(BLOCK, 0, below(5, 13, 7, 8), T((13, 7, 9))),
            Call(T((2,)), 0, below(2, 3000), T((3000,), 0, 1)),
        ],
        large=Call(ROWS, 1, EVERYWHERE, ROWS),
    ),
    "ScatterValue": Case(
        scatter_value,
        [Call(BLOCK, 1, below(7, 4, 3, 8), 3), Call(T((5,)), 0, below(5, 9), 1.5, 1)],
        rejects=[(Call(T((3,)), 0, at([0]), 1j), "`value` is 1j")],
        large=Call(ROWS, 1, below(4096, 4096, 1024), 1),
    ),
    "IndexPutImpl": Case(
        lambda self, indices, values, accumulate=False: put(self, key_of(indices), values, accumulate),
        [
            Call(BLOCK, [below(5, 4, 1, low=-5), below(7, 6, dtype=np.int32)], T((6, 9)), True),
            Call(BLOCK, [below(5, 6), None, below(9, 6)], T((6, 7))),
            Call(BLOCK, [mask(5, 7, 9)], T(())),
            Call(BLOCK, [None, mask(7)], T((5, 1, 9)), True),
            Call(T((5, 2, 3, 7)), [None, FOUR_OF_SIX], T((4, 7)), True),
            Call(T((2,)), [T(values=[0, 0], dtype=np.bool_)], T((0,)), only=FIRST),
            Call(BLOCK, [below(5, 0)], T(()), only=FIRST),
        ],
        rejects=[
            (Call(T((3,)), [at([0, 3])], T(())), "`indices[0]` holds 3"),
            (Call(T((3,)), [at([0, 1])], T((3,))), "`values` has shape [3], and must broadcast to [2]"),
            (Call(T((2, 3)), [FOUR_OF_SIX], T((3,))), "`sum(indices[0])` holds 4"),
            (Call(T((2, 3)), [FOUR_OF_SIX], T((5,))), "`sum(indices[0])` holds 4"),
            (Call(T((0,)), [mask(0)], T((2,))), "`sum(indices[0])` holds 0"),
            (Call(T((3,)), [mask(2)], T(())), "`indices[0].shape` is [2]"),
            (Call(T((3, 3)), [mask(3), mask(3)], T(())), "`indices[0]` is a mask"),
        ],
        large=Call(ROWS, [SOME_ROWS], ROWS),
    ),
    "IndexAdd": Case(
        index_add,
        [
            Call(BLOCK, 1, below(7, 11), T((5, 11, 9))),
            Call(T((4, 3)), 0, below(4, 9), T((9, 3)), -2),
            Call(T(()), 0, at(0), T(()), only=FIRST),
        ],
        rejects=[
            (Call(T((3,)), 0, at([0]), T((2,))), "`source.shape` is [2]; it can be [1]"),
            (Call(T((3,)), 0, at([[0]]), T((1,))), "`index` has 2 dimensions"),
        ],
        large=Call(ROWS, 0, SOME_ROWS, ROWS),
    ),
    "IndexCopy": moving(
        lambda self, dim, index, source: put(self, slices(self, dim, index), source),
        [Call(BLOCK, -1, below(9, 4), T((5, 7, 4)))],
        rejects=[(Call(T((3,)), 0, at([-1]), T((1,))), "`index` holds -1")],
        large=Call(ROWS, 0, SOME_ROWS, ROWS),
    ),
    "IndexFill": moving(
        index_fill,
        [
            Call(BLOCK, 1, at([2, -1, 2, -7]), 3),
            Call(T((0, 2)), 1, at([0]), 3, only=FIRST),
            Call(T(()), 0, at(0, np.int32), 3, only=FIRST),
        ],
        rejects=[
            (Call(T((3,)), 0, at([[0]]), 1), "`index` has 2 dimensions"),
            (Call(T((3,)), 0, at([-4]), 1), "`index` holds -4"),
        ],
        large=Call(ROWS, 1, below(4096, 1024), 0),
    ),
    "ScatterNd": SCATTER_ND,
    "ScatterNdUpdate": SCATTER_ND,
    "InplaceScatterUpdate": moving(
        scatter_update,
        [Call(BLOCK, below(6, 4), T((4, 2, 9)), -2), Call(BLOCK, at(8), T((1, 7, 1)), 2, only=FIRST)],
        rejects=[
            (Call(BLOCK, at([6]), T((1, 2, 9)), 1), "`indices` holds 6, and its values must be from 0 to 5"),
            (Call(BLOCK, at([0]), T((1, 8, 9)), 1), "`updates.shape` is [1, 8, 9]"),
            (Call(BLOCK, below(1, 6), T((6, 1, 9)), 1), "`indices.size` is 6"),
            (Call(BLOCK, at([[0, 0]]), T((1, 1, 9)), 1), "`indices` has 2 dimensions"),
            (Call(BLOCK, at([0]), T((1, 7, 9)), 0), "`axis` must not be the first"),
        ],
        large=Call(T((16, 2048, 1024)), below(1024, 16), T((16, 1024, 1024)), 1),
    ),
    "InplaceMaskedScatter": moving(
        masked_scatter,
        [
            Call(T((5, 9)), mask(9), T((7, 8))),
            Call(T((2,)), at([0, 0], np.uint8), T((0,)), only=FIRST),
            Call(T((0, 2)), mask(2), T((3,)), only=FIRST),
        ],
        rejects=[
            (Call(T((3,)), at([1, 0, 1], np.bool_), T((1,))), "`sum(mask)` holds 2"),
            (Call(T((3,)), mask(2), T((3,))), "`mask` has shape [2]"),
        ],
        large=Call(ROWS, mask(4096, 4096), ROWS),
    ),
    "EmbeddingDenseBackward": Case(
        embedding_backward,
        [Call(T((4, 9, 33)), below(11, 4, 9), 13), Call(T((20, 3)), below(5, 20, dtype=np.int8), 6, 2, True)],
        rejects=[
            (Call(T((1, 3)), at([4]), 4), "`indices` holds 4"),
            (Call(T((2, 3)), at([0]), 4), "`grad.size` is 6; it can be 3"),
            (Call(T((1, 3)), at([0]), -1), "`num_weights` is -1"),
        ],
        large=Call(ROWS, SOME_ROWS, 4096),
    ),
}
