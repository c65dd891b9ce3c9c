import operator

import numpy as np

from tests.support.operator_cases import Call, Case, T, elementwise

ROW = T((40,))
ORDERS = {name: getattr(operator, name.lower()) for name in ("Eq", "Ne", "Lt", "Le", "Gt", "Ge")}


def with_number(compare):
    """Where the tensor holds 0.1 the two are equal, however coarse its type."""
    return elementwise(
        lambda self, other: compare(np.round(self, 2) if other == 0.1 else self, other),
        Call(T(), True),
        more=[
            Call(T(values=[0, 0.1, 1]), 0.1, only=["float16", "float32"]),
            Call(ROW, 1.5, only=["int32"]),
            *(Call(ROW, beyond, only=["uint8"]) for beyond in (-1, 257)),
        ],
        baseline=compare,
    )


def is_in(element, test_element, assume_unique=False, invert=False):
    return (element == test_element) ^ invert


def is_close(self, other, rtol=1e-5, atol=1e-8, equal_nan=False):
    if self.dtype.kind == "f":
        return np.isclose(self, other, rtol, atol, equal_nan)
    self, other = self.astype(object), other.astype(object)
    return np.array(abs(self - other) <= atol + rtol * abs(other), bool)


SAME = T(values=np.arange(100).reshape(4, 25) % 2)

CASES = {
    **{f"{name}Tensor": elementwise(compare, Call(T(), T())) for name, compare in ORDERS.items()},
    **{f"{name}Scalar": with_number(compare) for name, compare in ORDERS.items()},
    "Equal": Case(
        lambda self, other: np.array([np.array_equal(self, other)]),
        [
            Call(SAME, SAME),
            Call(T(values=[1, 2, 3]), T(values=[1, 2, 4])),
            Call(T(values=[1, 1]), T(values=[1])),
            Call(T(values=np.nan), T(values=np.nan), only=["float32"]),
            Call(T((0, 3)), T((0, 3))),
        ],
        large=Call(T((4096, 4096)), T((4096, 4096))),
    ),
    "IsClose": elementwise(
        is_close,
        Call(T(), T(), 0.25, 1.1),
        Call(T(), T(), equal_nan=True),
        more=[Call(T(values=[2**62, 2**62 + 1]), T(values=2**62), 0, 0, only=["int64"])],
        rejects=[(Call(ROW, ROW, -1), "`rtol` is -1"), (Call(ROW, ROW, 0, np.nan), "`atol` is nan")],
    ),
    "IsInTensorScalar": elementwise(is_in, Call(T(), True), more=[Call(T(values=[1, 2]), 2, True, True)]),
    "IsInScalarTensor": elementwise(is_in, Call(True, T()), more=[Call(2, T(values=[1, 2]), True, True)]),
    "LogicalAnd": elementwise(np.logical_and, Call(T(), T())),
    "LogicalOr": elementwise(np.logical_or, Call(T(), T())),
    "LogicalXor": elementwise(np.logical_xor, Call(T(), T())),
    "LogicalNot": elementwise(np.logical_not, Call(T())),
    "IsFinite": elementwise(np.isfinite, Call(T())),
    "IsInf": elementwise(np.isinf, Call(T())),
    "IsPosInf": elementwise(lambda self: self == np.inf, Call(T())),
    "IsNegInf": elementwise(lambda self: self == -np.inf, Call(T())),
    "Signbit": elementwise(np.signbit, Call(T())),
}
