import numpy as np

from tests.ops.cases.reductions import FIRST, ROWS, TWICE, axes
from tests.support.operator_cases import Call, Case, T


def var(self, dim=None, correction=1, keep=False):
    axis = axes(self, dim)
    count = int(np.prod([self.shape[each] for each in axis or range(self.ndim)]))
    deviation = self - self.sum(axis, keepdims=True) / count
    return np.square(deviation).sum(axis, keepdims=keep) / max(0, count - correction)


def var_mean(self, dim=None, correction=1, keep=False):
    axis = axes(self, dim)
    count = int(np.prod([self.shape[each] for each in axis or range(self.ndim)]))
    return var(self, dim, correction, keep), self.sum(axis, keepdims=keep) / count


def std_mean(*arguments):
    variance, mean = var_mean(*arguments)
    return np.sqrt(variance), mean


def histc(self, bins=100, low=0, high=0):
    if low == high:
        low, high = self.min().item(), self.max().item()
    span = (low - 1, high + 1) if low == high else (low, high)
    return np.histogram(self, bins, span)[0].astype(self.dtype)


CASES = {
    "VarMean": Case(
        var_mean,
        [
            Call(T((5, 33, 7), special=[np.inf, np.nan]), [0, 2]),
            Call(T((3, 129), 9999, 10001), [1], 0, True, only=FIRST),
            Call(T((300_001,), 1, 2), only=FIRST),
            Call(T((4, 2)), [1], 3, only=FIRST),
            Call(T((0, 3)), [0], only=FIRST),
            Call(T(()), only=FIRST),
        ],
        rejects=[(TWICE, "names a dimension twice")],
        large=Call(ROWS, [1]),
    ),
    "VarCorrection": Case(var, [Call(T((33, 7)), [0], 2, True)], large=Call(ROWS, [0])),
    "Var": Case(var, [Call(T((7, 33)), [1], False), Call(T((7, 3)), only=FIRST)], large=Call(ROWS, [1])),
    "StdMeanCorrection": Case(std_mean, [Call(T((7, 33)), [1], 0)], large=Call(ROWS, [1])),
    "Std": Case(
        lambda *arguments: np.sqrt(var(*arguments)),
        [Call(T((7, 33)), [-1], 1, True), Call(T((7, 3)), only=FIRST)],
        large=Call(ROWS, [1]),
    ),
    "Histc": Case(
        histc,
        [
            Call(T((9, 13), special=[np.nan, np.inf, 3, -1]), 8, -1, 3),
            Call(T((50,)), 4),
            Call(T(values=[2, 2]), 3, only=FIRST),
            Call(T((0,)), 3, 0, 1, only=FIRST),
        ],
        rejects=[
            (Call(T((3,)), 0), "`bins` is 0"),
            (Call(T((3,)), 2, 1, 0), "`max` is 0, and must be at least 1"),
            (Call(T((3,)), 2, 0, np.inf), "`max` is inf"),
        ],
        exact=True,
        large=Call(ROWS, 100, -4, 4),
    ),
}
