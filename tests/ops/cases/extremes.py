import numpy as np

from tests.ops.cases.reductions import FIRST, ROWS, axes
from tests.support.operator_cases import Call, Case, T

SPECIAL = [np.nan, np.nan, np.inf, -np.inf]
EMPTY = "the dimensions to reduce must not be empty"


def over(function):
    return lambda self, dim=(), keep=False: function(self, axes(self, dim), keepdims=keep)


def both(*arguments):
    return over(np.min)(*arguments), over(np.max)(*arguments)


def position(function):
    return lambda self, dim, keep=False: function(self, dim if self.ndim else None, keepdims=keep)


def over_dims(reference):
    samples = [
        Call(T((5, 33, 7), -100, 100, special=SPECIAL), [0, -1]),
        Call(T((33, 7)), [0], True),
        Call(T((0, 3)), [1], only=FIRST),
        Call(T(()), only=FIRST),
    ]
    return Case(reference, samples, [(Call(T((0, 3)), [0]), EMPTY)], exact=True, large=Call(ROWS, [1]))


def over_all(reference):
    samples = [Call(T((13, 29), -100, 100)), Call(T((7, 3), special=[np.nan]), only=FIRST)]
    return Case(reference, samples, [(Call(T((0, 3))), EMPTY)], exact=True, large=Call(ROWS))


def along_dim(reference):
    samples = [
        Call(T((13, 129), special=SPECIAL), -1),
        Call(T((5, 33, 7)), 1, True),
        Call(T(values=[[-np.inf, -np.inf], [np.inf, np.inf], [1, 1]]), 1, only=FIRST),
        Call(T((300_001,)), 0, only=("int32",)),
        Call(T((0, 3)), 1, only=FIRST),
        Call(T(()), 0, only=FIRST),
    ]
    rejects = [(Call(T((0, 3)), 0), EMPTY), (Call(T((3,)), 1), "`dim` is 1")]
    return Case(reference, samples, rejects, exact=True, large=Call(ROWS, 1))


CASES = {
    "Amax": over_dims(over(np.max)),
    "Amin": over_dims(over(np.min)),
    "Aminmax": over_dims(both),
    "Max": over_all(np.max),
    "Min": over_all(np.min),
    "AminmaxAll": over_all(both),
    "MaxV2": Case(
        lambda self, dims=(), keep=False, noop=False: (
            self if noop and not dims else over(np.max)(self, dims, keep)
        ),
        [
            Call(T((13, 29), -100, 100), [1], True),
            Call(T((3, 2)), [], False, True),
            Call(T((3, 2)), only=FIRST),
        ],
        exact=True,
        large=Call(ROWS, [0]),
    ),
    "AminmaxDim": Case(both, [Call(T((13, 29), -100, 100), 0)], exact=True, large=Call(ROWS, 0)),
    "ArgMax": along_dim(position(np.argmax)),
    "ArgMin": along_dim(position(np.argmin)),
    "MaxDim": along_dim(lambda *given: (over(np.max)(*given), position(np.argmax)(*given))),
    "MinDim": along_dim(lambda *given: (over(np.min)(*given), position(np.argmin)(*given))),
}
