import numpy as np

from ascgpu import dtypes
from tests.support.operator_cases import DTYPE, Call, Case, T, elementwise


def cast(self, dtype):
    dtype = np.dtype(dtype)
    source = self.real if dtype.kind not in "bc" else self
    if dtype.kind not in "iu" or source.dtype.kind != "f":
        return source.astype(dtype)
    low, high = np.iinfo(dtype).min, np.iinfo(dtype).max
    whole = [int(min(max(each, low), high)) if each == each else 0 for each in source.ravel().tolist()]
    return np.array(whole, dtype).reshape(self.shape)


def complex_of(real, imag):
    result = np.empty(np.broadcast_shapes(real.shape, imag.shape), np.result_type(real, 1j))
    result.real, result.imag = real, imag
    return result


def angle(x):
    return np.angle(x if x.dtype.kind == "c" else x + 0.0)  # which turns -0.0 into 0.0


def from_type(dtype, **options):
    return Call(T((23, 43), dtype=dtype, **options), DTYPE, only=[each.name for each in dtypes.ALL])


CASES = {
    "Cast": Case(
        cast,
        [
            Call(T((23, 43), -300, 300), DTYPE),
            from_type(np.float32, low=-300, high=300, special=[0, np.nan, np.inf, -np.inf, 1e30, 2.0**31]),
            from_type(np.int64, low=-7e4, high=7e4),
            Call(T((40,)), np.int16, only=["bool", "uint64", "bfloat16", "float64", "complex64"]),
            Call(T(values=[0, 1j]), bool, only=["complex128"]),
            Call(T((), dtype=np.float16), DTYPE),
            Call(T((0, 3), dtype=np.float16), DTYPE),
        ],
        rejects=[(Call(T((4,)), dtypes.float8_e5m2), "`dtype` is float8_e5m2")],
        exact=True,
        large=Call(T((4096, 4096), dtype=np.float16), DTYPE),
        baseline=lambda self, dtype: self.astype(dtype),
    ),
    "Complex": elementwise(complex_of, Call(T(), T()), more=[Call(T((5, 1)), T((7,)))], exact=True),
    "Polar": elementwise(
        lambda input, angle: complex_of(input * np.cos(angle), input * np.sin(angle)), Call(T(), T())
    ),
    "Real": elementwise(lambda self: self.real.copy(), Call(T()), exact=True),
    "AngleV2": elementwise(angle, Call(T())),
}
