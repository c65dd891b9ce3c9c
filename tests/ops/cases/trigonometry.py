import numpy as np

from tests.support.operator_cases import Call, T, elementwise

from .powers import in_floats

ANGLE, UNIT = T(low=-20, high=20), T(low=-1, high=1)

CASES = {
    "Sin": elementwise(in_floats(np.sin), Call(ANGLE)),
    "Cos": elementwise(in_floats(np.cos), Call(ANGLE)),
    "Tan": elementwise(in_floats(np.tan), Call(ANGLE)),
    "Asin": elementwise(in_floats(np.arcsin), Call(UNIT)),
    "Acos": elementwise(in_floats(np.arccos), Call(UNIT)),
    "Atan": elementwise(in_floats(np.arctan), Call(T())),
    "Atan2": elementwise(in_floats(np.arctan2), Call(T(), T())),
    "Sinh": elementwise(in_floats(np.sinh), Call(T())),
    "Cosh": elementwise(in_floats(np.cosh), Call(T())),
    "Asinh": elementwise(in_floats(np.arcsinh), Call(T())),
    "Acosh": elementwise(in_floats(np.arccosh), Call(T(low=1, high=20))),
    "Atanh": elementwise(in_floats(np.arctanh), Call(UNIT)),
}
