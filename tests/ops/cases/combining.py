from functools import reduce

import numpy as np

from tests.support.operator_cases import Call, Case, T

ROWS = T((40, 9))


def of_list(combine, broadcasts=True, rejects=()):
    return Case(
        lambda tensors: reduce(combine, tensors),
        [
            Call([T((23, 43), special=[np.nan, np.inf, -np.inf])] * 3),
            Call([T((33,))] * 50),
            Call([T(())]),
            Call([T((0, 3))] * 2),
            *[Call([T((5, 1)), T(()), T((7,))])] * broadcasts,
        ],
        rejects=[(Call([]), "`tensors` is empty"), *rejects],
        large=Call([T((2048, 2048))] * 4),
    )


def grouped(grad_y, group_idx=None, group_idx_type=0):
    if group_idx is None:
        return grad_y.sum(1)
    ends = np.cumsum(group_idx) if group_idx_type else group_idx
    return np.stack([group.sum(0) for group in np.split(grad_y, ends[:-1])])


def indices(*values, dtype=np.int32):
    return T(values=values, dtype=dtype)


CASES = {
    "Sum": of_list(np.add),
    "AddN": of_list(np.add, False, [(Call([T((3,)), T((1,))]), "`tensors[1].shape` is [1]; it can be [3]")]),
    "MaxN": of_list(np.maximum),
    "MinN": of_list(np.minimum),
    "GroupedBiasAddGrad": Case(
        grouped,
        [
            Call(ROWS, indices(0, 7, 7, 31, 40)),
            Call(ROWS, indices(40, dtype=np.int64)),
            Call(T((3, 17, 9))),
            Call(T((0, 9)), indices(0, 0)),
        ],
        rejects=[
            (Call(ROWS), "`grad_y` has 2 dimensions; it can have 3"),
            (Call(ROWS, indices([40])), "`group_idx` has 2 dimensions"),
            (Call(ROWS, indices()), "`group_idx` is empty"),
            (Call(ROWS, indices(-1, 40)), "`group_idx` holds -1"),
            (Call(ROWS, indices(9, 7, 40)), "`diff(group_idx)` holds -2"),
            (Call(ROWS, indices(9, 39)), "`group_idx[-1]` holds 39"),
        ],
        large=Call(T((4096, 4096)), indices(*range(256, 4097, 256))),
    ),
    "GroupedBiasAddGradV2": Case(
        grouped,
        [Call(ROWS, indices(0, 7, 0, 24, 9), 1), Call(ROWS, indices(7, 40))],
        rejects=[
            (Call(ROWS, indices(40), 2), "`group_idx_type` is 2; it can be 0 or 1"),
            (Call(ROWS, indices(30, 30), 1), "`sum(group_idx)` holds 60"),
        ],
        large=Call(T((4096, 4096)), indices(*[256] * 16), 1),
    ),
}
