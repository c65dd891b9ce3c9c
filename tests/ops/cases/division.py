import numpy as np

from tests.support.operator_cases import Call, Case, T, elementwise

ROW = T((40,), -100, 100)
WIDE = T(low=-100, high=100)
PELL = [[29, 70], [5741, 13860], [543339720, 1311738121], [2015874949414289041, 4866752642924153522]]
"""The pairs that take the most steps in each type."""


def fmod(self, other):
    result = np.fmod(self, other)
    return result if result.dtype.kind == "f" else np.where(other == 0, self, result)


def remainder(self, other):
    result = np.remainder(self, other)
    return result if result.dtype.kind == "f" else np.where(other == 0, self, result)


def floor_divide(self, other):
    result = np.floor_divide(self, other).astype(np.result_type(self, other))
    if result.dtype.kind != "f":
        return result
    return np.where(np.isfinite(self / other) & np.isfinite(other), result, self / other)


def div_mod(self, other, mode=0):
    if mode != 1:
        return floor_divide(self, other) if mode else self / other
    return np.trunc(self / other) if self.dtype.kind == "f" else (self - fmod(self, other)) // other


def floor_quickly(self, other):
    return np.floor(self / other)


CASES = {
    "Div": elementwise(np.divide, Call(T(), T()), more=[Call(T((5, 1, 7)), T((3, 1)))]),
    "Divs": elementwise(np.divide, Call(T(), 3), more=[Call(T(values=[-1, 0, 1]), 0)]),
    "Reciprocal": elementwise(lambda self: 1 / self, Call(T())),
    "FmodTensor": elementwise(fmod, Call(WIDE, T()), exact=True),
    "FmodScalar": elementwise(
        fmod,
        Call(WIDE, 7),
        more=[Call(ROW, -2.5), Call(ROW, 0)],
        rejects=[(Call(ROW, 300, only=["int8"]), "`other` is 300, which int8 cannot hold")],
        exact=True,
    ),
    "RemainderTensorTensor": elementwise(remainder, Call(WIDE, T())),
    "RemainderTensorScalar": elementwise(remainder, Call(WIDE, 7), more=[Call(ROW, -2.5), Call(ROW, 0)]),
    "RemainderScalarTensor": elementwise(remainder, Call(-7, T())),
    "FloorDivide": elementwise(
        floor_divide,
        Call(WIDE, T()),
        more=[Call(T(values=[1, -1]), T(values=[[0.1], [-0.1]]), only=["float32", "float64"])],
        baseline=floor_quickly,
    ),
    "FloorDivides": Case(
        floor_divide,
        [Call(T((23, 43), -100, 100), True), Call(ROW, -7), Call(ROW, 2.5), Call(ROW, 0), Call(T(()), 2)],
        large=Call(T((4096, 4096)), 2.5),
        baseline=floor_quickly,
    ),
    "DivMod": elementwise(
        div_mod,
        Call(WIDE, T()),
        Call(WIDE, T(), 1),
        Call(WIDE, T(), 2),
        rejects=[
            (Call(ROW, ROW, 3), "`mode` is 3; it can be 0, 1 or 2"),
            (Call(ROW, ROW, 1, only=["complex64"]), "must be 0 for complex numbers"),
            (Call(ROW, ROW, dtype=np.int32, only=["int32"]), "`dtype` is int32"),
        ],
    ),
    "DivMods": elementwise(div_mod, Call(WIDE, 3), more=[Call(ROW, -7, 1), Call(ROW, -7, 2)]),
    "Gcd": elementwise(
        np.gcd,
        Call(T(low=-1e4, high=1e4), T(low=-1e4, high=1e4)),
        more=[
            Call(T(values=pair), T(values=pair[::-1]), only=[dtype])
            for pair, dtype in zip(PELL, ["int8", "int16", "int32", "int64"], strict=True)
        ],
    ),
}
