import numpy as np
from ml_dtypes import bfloat16

from tests.support.operator_cases import Call, Case, T

FLOAT32 = ["float32"]


def U(*shape, **options):
    return T(shape, -1, 1, **options)


def on_cube(x, cube_math_type):
    """Only float32 samples use the modes that round."""
    if cube_math_type == 2:
        return x.astype(np.float16).astype(x.dtype)
    if cube_math_type in (1, 3):
        fraction, exponent = np.frexp(x)
        return np.ldexp(np.rint(fraction * 2**11), exponent - 11)
    return x


def matmul(self, mat2, cube_math_type=0):
    if self.ndim == mat2.ndim == 1:
        return self @ mat2
    return on_cube(self, cube_math_type) @ on_cube(mat2, cube_math_type)


def addmm(self, left, right, beta=1, alpha=1, cube_math_type=0):
    return (beta * self if beta else 0) + alpha * matmul(left, right, cube_math_type)


def baddbmm(self, left, right, beta=1, alpha=1, cube_math_type=0):
    """No mode rounds bfloat16s, which are known here by their values."""
    narrow = cube_math_type and (left == left.astype(bfloat16)).all()
    return addmm(self, left, right, beta, alpha, 0 if narrow else cube_math_type)


# Rounding takes the first two rows to 0, with ties to even. Only float16 overflows in the third.
ROUNDED = T(values=[[1 + 2**-11, -1], [1 + 3 * 2**-11, -1 - 2**-9], [1e5, 0], [np.nan, 0], [np.inf, 0]])
THOUSANDS = T(values=[[1024, 2048], [1024, 2048]])
BEYOND_FLOAT16 = T((1, 3, 3), 1e5, 2e5, "bfloat16")
SQUARE = U(4096, 4096)

CASES = {
    "Matmul": Case(
        matmul,
        [
            Call(U(2, 1, 13, 37), U(3, 37, 5)),
            Call(U(2, 3, 7, 9, special=[np.nan, np.inf]), U(9, 4)),
            Call(U(9), U(2, 9, 4)),
            Call(U(2, 4, 9), U(9), only=FLOAT32),
            Call(T(values=[1 + 2**-11, -1]), T(values=[1024, 1024]), 2, only=FLOAT32),
            Call(U(3, 0), U(0, 4), only=FLOAT32),
            Call(U(0, 3, 2), U(2, 4), only=FLOAT32),
        ],
        rejects=[
            (Call(U(3, 4), U(5, 6)), "`self` [3, 4] has rows of 4, and `mat2` [5, 6] has columns of 5"),
            (Call(U(), U(5)), "`self` has 0 dimensions"),
            (Call(U(2, 3, 4), U(3, 4, 5)), "do not broadcast"),
            (Call(U(4), U(4), 5), "`cube_math_type` is 5"),
            (Call(U(3, 4), U(4, 5), dtype="int32"), "`out.dtype` is int32"),
        ],
        large=Call(U(4, 2048, 2048), U(2048, 2048)),
    ),
    "Mm": Case(
        matmul,
        [
            Call(U(13, 129), U(129, 7)),
            Call(U(1, 33), U(33, 5)),
            *(Call(ROUNDED, THOUSANDS, mode, only=FLOAT32) for mode in range(5)),
        ],
        rejects=[
            (Call(U(2, 3, 4), U(4, 5)), "`self` has 3 dimensions; it can have 2"),
            (Call(U(3, 4), U(4, 5), 2, only=["bfloat16"]), "is 2; for bfloat16 it can be 0, 1 or 4"),
            (Call(U(3, 4), U(4, 5), 3, only=["float16"]), "is 3; for float16 it can be 0, 1, 2 or 4"),
        ],
        large=Call(SQUARE, SQUARE),
    ),
    "BatchMatMul": Case(
        matmul,
        [Call(U(3, 13, 37), U(3, 37, 5)), Call(U(1, 4, 9), U(3, 9, 5), 3, only=FLOAT32)],
        rejects=[
            (Call(U(2, 3, 4), U(4, 5)), "`mat2` has 2 dimensions; it can have 3"),
            (Call(U(2, 3, 4), U(2, 4, 5), 4), "`cube_math_type` is 4"),
        ],
        large=Call(U(64, 512, 512), U(64, 512, 512)),
    ),
    "Addmm": Case(
        addmm,
        [
            Call(U(13, 7), U(13, 37), U(37, 7), 0.5, -2),
            Call(U(7), U(1, 37), U(37, 7)),
            Call(U(3, 1, special=[np.nan]), U(3, 5), U(5, 4), 0, only=FLOAT32),
            Call(U(3, 4), U(3, 0), U(0, 4), 2, only=FLOAT32),
            Call(U(4), U(3, 5, dtype="float16"), U(5, 4, dtype="float16"), only=FLOAT32),
        ],
        rejects=[
            (Call(U(3, 5), U(1, 4), U(4, 5)), "`self` has shape [3, 5]"),
            (Call(U(3), *[U(3, 3, dtype="bfloat16")] * 2, 1, 1, 2), "is 2; for bfloat16 it can be"),
        ],
        large=Call(U(4096), SQUARE, SQUARE),
    ),
    "Baddbmm": Case(
        baddbmm,
        [
            Call(U(3, 13, 7), U(3, 13, 37), U(3, 37, 7), -1.5, 0.25),
            Call(U(5, 1), U(2, 5, 9), U(1, 9, 4), 1, 1, 2, only=FLOAT32),
            Call(U(3), BEYOND_FLOAT16, BEYOND_FLOAT16, 1, 1, 2, only=FLOAT32),
        ],
        rejects=[(Call(U(3, 5), U(3, 4), U(1, 4, 5)), "`batch1` has 2 dimensions")],
        large=Call(U(64, 512, 512), U(64, 512, 512), U(64, 512, 512)),
    ),
}
