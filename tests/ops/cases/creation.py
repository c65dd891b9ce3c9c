import numpy as np

from tests.support.operator_cases import DTYPE, Call, Case, T, elementwise

LARGE = 1 << 24
FLOAT32_HUNDREDTH = float(np.float32(0.01))
"""A little under 0.01, so that counting in float64 would give `Arange` one element more."""


def stepping(closed):
    def reference(start, end, step=1, dtype=None):
        whole = all(isinstance(each, int) for each in (start, end, step))
        end += closed * (np.sign(step).item() if whole else step / 2)
        if step == FLOAT32_HUNDREDTH:
            end -= (not closed) * step / 2
        return np.arange(start, end, step).astype(dtype or (np.int64 if whole else np.float32))

    return Case(
        reference,
        [
            Call(-7, 293, 3, dtype=DTYPE),
            Call(2.5, -4, -0.25, dtype=DTYPE),
            Call(3, 3, dtype=DTYPE),
            Call(2**60 + 5, 2**60, -2, only=["int64"]),
            Call(0, 1, FLOAT32_HUNDREDTH, only=["float32"]),
        ],
        rejects=[
            (Call(0, 5, 0), "`step` is 0, and must lead from `start`, 0, toward `end`, 5"),
            (Call(0, 5, -1), "`step` is -1"),
            (Call(0, np.inf), "`end` is inf, and must be finite"),
            (Call(0, 1e300, 1e-300), "2**48 elements"),
            (Call(0, 5, dtype=np.int8), "`dtype` is int8"),
        ],
        large=Call(0, LARGE, dtype=DTYPE),
        baseline=lambda start, end, dtype: np.arange(start, end + closed, dtype=dtype),
    )


def linspace(start, end, steps, dtype=np.float32):
    return np.linspace(start, end, steps).astype(dtype)


def fill(self, value):
    return np.full(self.shape, np.asarray(value).reshape(())).astype(self.dtype)


def fill_in_place(self, value=0):
    self[...] = value


def fill_diagonal(self, fill_value, wrap=False):
    result = self.copy()
    np.fill_diagonal(result, fill_value, wrap)
    return result


CASES = {
    "Arange": stepping(closed=False),
    "Range": stepping(closed=True),
    "Linspace": Case(
        linspace,
        [
            Call(1, 100, 37, dtype=DTYPE),
            *(Call(2.5, -4, steps, only=["float32"]) for steps in (0, 1, 2, 10)),
        ],
        rejects=[(Call(0, 1, -1), "`steps` is -1"), (Call(0, 1, 3, dtype=bool), "`dtype` is bool")],
        large=Call(0, 1, LARGE, dtype=DTYPE),
    ),
    "LogSpace": Case(
        lambda start, end, steps, base=10.0, dtype=np.float32: np.logspace(start, end, steps, base=base),
        [Call(-3, 4.5, 37, dtype=DTYPE), Call(0, 3, 4, -2.0, dtype=DTYPE), Call(2, 3, 1, dtype=DTYPE)],
        large=Call(0, 1, LARGE, dtype=DTYPE),
    ),
    "Eye": Case(
        np.eye,
        [
            Call(23, 43, dtype=DTYPE),
            Call(5, 1, dtype=DTYPE),
            Call(0, 3, dtype=DTYPE),
            Call(4, only=["float32"]),
        ],
        rejects=[(Call(3, -1), "`m` is -1, and must be at least 0")],
        large=Call(4096, dtype=DTYPE),
    ),
    "InplaceZero": elementwise(np.zeros_like, Call(T()), exact=True, baseline=fill_in_place),
    "InplaceOne": elementwise(np.ones_like, Call(T()), exact=True, baseline=lambda self: self.fill(1)),
    "InplaceFillScalar": elementwise(
        fill,
        Call(T(), 2.5),
        more=[Call(T((7,)), 1 - 2j, only=["complex64"]), Call(T((7,)), 2**62 + 1, only=["int64"])],
        rejects=[(Call(T((7,)), 1j), "`value` is 1j, and float32 is real")],
        exact=True,
        baseline=fill_in_place,
    ),
    "InplaceFillTensor": elementwise(
        fill,
        Call(T(), T(())),
        more=[Call(T(()), T((1,), dtype=np.int8))],
        rejects=[(Call(T((2,)), T((2,))), "`value.shape` is [2]; it can be [] or [1]")],
        exact=True,
        baseline=fill_in_place,
    ),
    "InplaceFillDiagonal": Case(
        fill_diagonal,
        [
            Call(T((23, 5)), 7, True),
            Call(T((9, 4)), 7),
            Call(T((4, 9)), 7, True),
            Call(T((3, 3, 3)), -1),
            Call(T((3, 0)), 1, True),
        ],
        rejects=[
            (Call(T((3,)), 1), "`self.ndim` is 1, and must be at least 2"),
            (Call(T((3, 3, 2)), 1), "they must be equal"),
            (Call(T((3, 3)), 300, only=["int8"]), "`fill_value` is 300, which int8 cannot hold"),
        ],
        exact=True,
        large=Call(T((4096, 4096)), 1),
        baseline=np.fill_diagonal,
    ),
}
