import numpy as np

from tests.support.operator_cases import Call, T, elementwise

POSITIVE = T(low=0, high=100)
ROW = T((40,), special=[0, -0.0, np.inf, -np.inf, np.nan])
NUMBERS = ["int8", "uint8", "int16", "int32", "int64", "float16", "bfloat16", "float32", "float64"]


def in_floats(function):
    """Integers are converted to float32, where NumPy would choose by their size."""

    def converted(array):
        return array if array.dtype.kind == "f" else array.astype(np.float32).astype(np.float64)

    return lambda *arrays: function(*map(converted, arrays))


def integer_power(base, exponent):
    return pow(base, exponent, 1 << 64) if exponent >= 0 or abs(base) == 1 else 0


def power(self, exponent):
    dtype = np.result_type(self, exponent)
    if dtype.kind == "f":
        return np.power(self, exponent)
    return np.array(np.frompyfunc(integer_power, 2, 1)(self, exponent), np.uint64).astype(dtype)


def power_of_tensor(self, exponent):
    return np.sqrt(self.astype(float)) ** np.sign(exponent) if abs(exponent) == 0.5 else power(self, exponent)


CASES = {
    "Square": elementwise(np.square, Call(T())),
    "Sqrt": elementwise(in_floats(np.sqrt), Call(POSITIVE)),
    "Rsqrt": elementwise(in_floats(lambda self: 1 / np.sqrt(self)), Call(POSITIVE)),
    "PowTensorScalar": elementwise(
        power_of_tensor,
        Call(T(), 3),
        more=[
            *(Call(ROW, exponent) for exponent in (0, 23, -0.5)),
            *(
                Call(ROW, exponent, only=["float32"])
                for exponent in (1, 2, 0.5, -1, -2.0, 1.7, np.inf, np.nan)
            ),
        ],
        rejects=[
            (Call(ROW, -1, only=["int32"]), "`exponent` is -1, and cannot be negative"),
            (Call(ROW, True, only=["bool"]), "cannot both be bool"),
        ],
        baseline=lambda self, exponent: self * self * self,
    ),
    "PowTensorTensor": elementwise(
        power,
        Call(T(low=0), T(), only=NUMBERS),
        more=[Call(T((40,)), T((3, 1), dtype=np.int8), only=["bool", "int32", "float32"])],
        rejects=[(Call(ROW, ROW, only=["bool"]), "cannot both be bool")],
    ),
    "PowScalarTensor": elementwise(
        power,
        Call(3, T()),
        more=[Call(2, ROW), Call(-1, ROW), Call(0.5, ROW)],
        rejects=[(Call(257, ROW, only=["int8"]), "`self` is 257, which int8 cannot hold")],
    ),
    "Exp": elementwise(in_floats(np.exp), Call(T(low=-10, high=10))),
    "Exp2": elementwise(in_floats(np.exp2), Call(T(low=-10, high=10))),
    "Expm1": elementwise(in_floats(np.expm1), Call(T())),
    "Log": elementwise(in_floats(np.log), Call(POSITIVE)),
    "Log2": elementwise(in_floats(np.log2), Call(POSITIVE)),
    "Log10": elementwise(in_floats(np.log10), Call(POSITIVE)),
    "Log1p": elementwise(in_floats(np.log1p), Call(T(low=-1))),
    "LogAddExp": elementwise(in_floats(np.logaddexp), Call(T(), T())),
    "LogAddExp2": elementwise(in_floats(np.logaddexp2), Call(T(), T())),
}
