import numpy as np
from scipy import special

from tests.support.operator_cases import Call, T, elementwise

from .powers import in_floats

POSITIVE, PROBABILITY = T(low=0, high=100), T(low=0, high=1)
ROW = T((40,), special=[0, np.inf, np.nan])
NEAR_POLES = Call(
    T(values=[-3 + 2**-20, -100 - 2**-10, -(2**-100), 1e-30, 1e30]), only=["float32", "float64"]
)


def lgamma(self):
    """SciPy overflows for subnormals, and keeps the sign of an infinity."""
    tiny = np.abs(self) < 1e-300
    return np.where(np.isinf(self), np.inf, np.where(tiny, -np.log(np.abs(self)), special.gammaln(self)))


def sinc(self):
    return np.where(np.isfinite(self) & (np.abs(self) > 2.0**53), 0, np.sinc(self))


def logit(input, eps=-1.0):
    return special.logit(input if eps < 0 else np.where(input < eps, eps, np.minimum(input, 1 - eps)))


def xlogy(self, other):
    return special.xlogy(np.asarray(self, float), np.asarray(other, float))


CASES = {
    "Erf": elementwise(in_floats(special.erf), Call(T())),
    "Erfc": elementwise(in_floats(special.erfc), Call(T())),
    "Erfinv": elementwise(
        in_floats(special.erfinv),
        Call(T(low=-1, high=1)),
        more=[Call(T(values=1 - 2.0 ** -np.arange(25)), only=["float32"])],
    ),
    "Lgamma": elementwise(lgamma, Call(T(low=-12, high=20)), more=[NEAR_POLES], baseline=special.gammaln),
    "Digamma": elementwise(special.digamma, Call(T(low=-12, high=20)), more=[NEAR_POLES]),
    "Sinc": elementwise(in_floats(sinc), Call(T()), baseline=np.sinc),
    "Logit": elementwise(
        logit,
        Call(PROBABILITY),
        *(Call(PROBABILITY, eps, only=["float32"]) for eps in (0, 1e-9, 0.7, 1, 2)),
        baseline=lambda input: np.log(input / (1 - input)),
    ),
    "XLogYTensor": elementwise(
        xlogy, Call(T(), POSITIVE), baseline=lambda self, other: np.where(self == 0, 0, self * np.log(other))
    ),
    "XLogYScalarOther": elementwise(
        xlogy,
        Call(T(), 2.5),
        more=[Call(ROW, other, only=["float32"]) for other in (0, -1, np.inf, np.nan)],
        baseline=lambda self, other: self * float(np.log(other)),
    ),
    "XLogYScalarSelf": elementwise(
        xlogy, Call(-2.5, POSITIVE), more=[Call(0, ROW)], baseline=lambda self, other: self * np.log(other)
    ),
    "Xlog1py": elementwise(
        special.xlog1py, Call(T(), T(low=-1)), baseline=lambda x, y: np.where(x == 0, 0, x * np.log1p(y))
    ),
}
