import numpy as np

from tests.ops.cases.reductions import FIRST, ROWS, as_dtype, typed
from tests.support.operator_cases import DTYPE, Call, Case, T


def cumsum(self, dim, dtype=None):
    return typed(np.cumsum(as_dtype(self, dtype), dim).reshape(self.shape), dtype)


def cumsum_v2(self, dim, exclusive=False, reverse=False):
    rows = np.moveaxis(np.atleast_1d(self), dim, 0)[:: -1 if reverse else 1]
    sums = np.cumulative_sum(rows, axis=0, dtype=self.dtype, include_initial=True)
    sums = (sums[:-1] if exclusive else sums[1:])[:: -1 if reverse else 1]
    return np.moveaxis(sums, 0, dim).reshape(self.shape)


def cumprod(input, dim, dtype=None):
    return np.cumprod(input, dim, dtype or input.dtype).reshape(input.shape)


def records(function):
    def reference(self, dim):
        rows = np.moveaxis(np.atleast_1d(self), dim, 0)
        best, index = function.accumulate(rows), np.zeros(rows.shape, np.int64)
        for at in range(1, len(rows)):
            index[at] = np.where((rows[at] == best[at]) | (rows[at] != rows[at]), at, index[at - 1])
        return [np.moveaxis(each, 0, dim).reshape(self.shape) for each in (best, index)]

    samples = [
        Call(T((13, 29), special=[np.nan, np.nan, np.inf, -np.inf]), 1),
        Call(T((9001, 2), -1000, 1000), 0, only=("int32",)),
        Call(T((3, 0)), 1, only=FIRST),
        Call(T(()), 0, only=FIRST),
    ]
    return Case(reference, samples, exact=True, large=Call(ROWS, 0))


CASES = {
    "Cumsum": Case(
        cumsum,
        [
            Call(T((13, 29), special=[np.inf, np.nan]), -1),
            Call(T((5, 33, 7)), 1, DTYPE),
            Call(T((40_001,), 0, 1), 0),
            Call(T((0, 3)), 0, only=FIRST),
            Call(T(()), 0, only=FIRST),
        ],
        rejects=[(Call(T((3,)), 0, np.int32), "`dtype` is int32"), (Call(T((3,)), 1), "`dim` is 1")],
        large=Call(ROWS, 1),
        baseline=np.cumsum,
    ),
    "CumsumV2": Case(
        cumsum_v2,
        [
            Call(T((13, 29)), 1, True, True),
            Call(T((13, 5), special=[np.inf]), 0, True, only=FIRST),
            Call(T((13, 5)), 0, False, True, only=FIRST),
            Call(T((0, 5)), 0, True, only=FIRST),
            Call(T(()), 0, True, only=FIRST),
        ],
        large=Call(ROWS, 1),
    ),
    "Cumprod": Case(
        cumprod,
        [Call(T((13, 9), -2, 2, special=[np.inf, 0]), 1), Call(T((9, 3)), 0, np.int64, only=("int8",))],
        rejects=[
            (Call(T((3,)), 0.5), "`dim` is 0.5, and must be an int"),
            (Call(T((3,)), 0, np.bool_), "`dtype` is bool"),
        ],
        large=Call(T((4096, 4096), 0.9, 1.1), 1),
    ),
    "Cummax": records(np.maximum),
    "Cummin": records(np.minimum),
}
