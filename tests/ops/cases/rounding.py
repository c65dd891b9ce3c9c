from fractions import Fraction

import numpy as np

from tests.support.operator_cases import Call, T, elementwise

WIDE = T(low=-100, high=100)


def on_floats(function):
    return lambda self: function(self) if self.dtype.kind == "f" else self


def round_decimals(self, decimals=0):
    def rounded(number):
        if isinstance(number, int):
            return (round(number, decimals) + (1 << 63)) % (1 << 64) - (1 << 63)
        return float(round(Fraction(number), decimals)) if np.isfinite(number) else number

    wide = float if self.dtype.kind == "f" else np.int64
    return np.array(np.frompyfunc(rounded, 1, 1)(self), wide).astype(self.dtype)


CASES = {
    "Floor": elementwise(on_floats(np.floor), Call(WIDE), exact=True),
    "Ceil": elementwise(np.ceil, Call(WIDE), exact=True),
    "Trunc": elementwise(on_floats(np.trunc), Call(WIDE), exact=True),
    "Frac": elementwise(lambda input: input - on_floats(np.trunc)(input), Call(WIDE), exact=True),
    "Round": elementwise(on_floats(np.rint), Call(WIDE), exact=True),
    "RoundDecimals": elementwise(
        round_decimals,
        Call(WIDE, 2),
        Call(WIDE, -1),
        *(Call(T(), decimals, only=["float32", "int64"]) for decimals in (0, 50, 400, -18, -20, -400)),
        more=[Call(T(values=[0.35, 0.25, 0.45]), 1, only=["float32"])],
        baseline=np.round,
    ),
}
