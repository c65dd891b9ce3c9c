import numpy as np

from tests.support.operator_cases import Call, Case, T


def softmax(self, dim=-1):
    axis = dim if self.ndim else None
    weights = np.exp(self - self.max(axis, keepdims=True, initial=-np.inf))
    return weights / weights.sum(axis, keepdims=True)


CASES = {
    "Softmax": Case(
        softmax,
        [
            Call(T((13, 129), -30, 30, special=[-np.inf, np.inf, np.nan]), -1),
            Call(T((5, 33, 7)), 1),
            Call(T(values=[[0, -np.inf], [-np.inf, -np.inf]]), 1),
            Call(T((0, 8)), 0),
            Call(T(()), 0),
        ],
        rejects=[(Call(T((3, 4)), 2), "`dim` is 2, and must be from -2 to 1")],
        large=Call(T((4096, 4096)), -1),
    ),
}
