import numpy as np

from tests.ops.cases.reductions import FIRST, ROWS
from tests.ops.cases.shapes import moving
from tests.support.operator_cases import Call, T

MIXED = T((13, 129), special=[np.nan, np.nan, np.inf, -np.inf, 0.0, -0.0] * 4)


def sort(self, stable=False, dim=-1, descending=False):
    rows = np.atleast_1d(self)
    ranks = np.unique(rows, return_inverse=True)[1].reshape(rows.shape)
    order = np.argsort(-ranks if descending else ranks, dim, stable=True)
    return np.take_along_axis(rows, order, dim).reshape(self.shape), order.reshape(self.shape)


def topk(self, k, dim=-1, largest=True, sorted=True):
    return [each.take(range(k), dim) if self.ndim else each for each in sort(self, True, dim, largest)]


def kthvalue(self, k, dim=-1, keepdim=False):
    return [each.take([k - 1] if keepdim else k - 1, dim) for each in sort(self, True, dim)]


def with_values(self, order):
    return np.take_along_axis(self, order, -1), order


def partitioned_topk(self, k):
    values, order = with_values(self, np.argpartition(self, -k)[:, -k:])
    ranks = np.argsort(-values)
    return np.take_along_axis(values, ranks, -1), np.take_along_axis(order, ranks, -1)


def median(self):
    middle = (self.size - 1) // 2
    return self.max() if np.isnan(self).any() else np.partition(self, middle, None)[middle]


CASES = {
    "Sort": moving(
        sort,
        [
            Call(MIXED),
            Call(MIXED, True, 0, True),
            Call(T((3, 0)), only=FIRST),
            Call(T(()), only=FIRST),
        ],
        rejects=[(Call(T((3,)), False, 1), "`dim` is 1")],
        large=Call(ROWS),
        baseline=lambda self: with_values(self, np.argsort(self, stable=True)),
    ),
    "Argsort": moving(
        lambda self, dim=-1, descending=False: sort(self, True, dim, descending)[1],
        [Call(T((5, 33, 7)), 1, True)],
        large=Call(ROWS),
        baseline=lambda self: np.argsort(self, stable=True),
    ),
    "Topk": moving(
        topk,
        [
            Call(MIXED, 5),
            Call(T((5, 33, 7)), 33, 1, False),
            Call(T((5, 3)), 0, only=FIRST),
            Call(T(()), 1, only=FIRST),
        ],
        rejects=[(Call(T((3,)), 4), "`k` is 4, and must be from 0 to the length of `dim`, 3")],
        large=Call(ROWS, 50),
        baseline=partitioned_topk,
    ),
    "Kthvalue": moving(
        kthvalue,
        [Call(MIXED, 40), Call(MIXED, 13, 0, True, only=FIRST), Call(T(()), 1, only=FIRST)],
        rejects=[(Call(T((3,)), 0), "`k` is 0")],
        large=Call(ROWS, 50),
        baseline=lambda self, k: with_values(self, np.argpartition(self, k - 1)[:, k - 1 : k]),
    ),
    "Median": moving(
        median,
        [Call(T((6, 29), -100, 100)), Call(MIXED, only=FIRST), Call(T(()), only=FIRST)],
        rejects=[(Call(T((0,))), "must not be empty")],
        large=Call(ROWS),
    ),
}
