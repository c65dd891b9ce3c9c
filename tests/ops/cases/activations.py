import numpy as np
from scipy.special import expit, log_expit, ndtr

from tests.support.operator_cases import Call, Case, T, elementwise

SELU_ALPHA, SELU_SCALE = 1.6732632423543772, 1.0507009873554805
ANY, FEW, WIDE = Call(T()), T((40,)), Call(T(low=-12, high=12))
EDGES = T(values=[-3, -1, -0.5, 0, 0.5, 1, 3])
FLOAT32 = ("float32",)


def truncated(result, like):
    """A float result as an integer tensor holds it."""
    if like.dtype.kind == "f":
        return result
    return np.clip(result, np.iinfo(like.dtype).min, np.iinfo(like.dtype).max).astype(like.dtype)


def by_channel(weight, x):
    return weight.reshape([-1, *[1] * (x.ndim - 2)] if x.ndim else [])


def prelu(x, weight):
    return np.maximum(x, 0) + by_channel(weight, x) * np.minimum(x, 0)


def leaky_relu(x, slope=0.01):
    return np.maximum(x, 0) + slope * np.minimum(x, 0)


def elu(x, alpha=1, scale=1, input_scale=1):
    return scale * np.where(x > 0, x, alpha * np.expm1(x * float(input_scale)))


def quick_elu(x, alpha=1, scale=1, input_scale=1):
    return scale * np.maximum(x, 0) + scale * alpha * np.expm1(np.minimum(x, 0) * input_scale)


def swish(x, beta=None):
    return x * expit(x * (1 if beta is None else beta))


def quick_swish(x, beta=1):
    return x / (1 + np.exp(-beta * x))


def gelu(x, approximate=0):
    if approximate in (1, "tanh"):
        # (1 + tanh(u)) / 2 is 1 / (1 + exp(-2 * u)); the former cancels even in float64.
        return x / (1 + np.exp(-((8 / np.pi) ** 0.5) * (x + 0.044715 * x * x * x)))
    return x * ndtr(x)


def softplus(x, beta=1, threshold=20):
    return np.where(beta * x > threshold, x, np.logaddexp(0, beta * x) / beta)


def quick_softplus(x):
    return np.maximum(x, 0) + np.log1p(np.exp(-abs(x)))


def hardtanh(x, low=-1, high=1):
    return np.clip(x, low, high)


def shrink(x, lambd=0.5, bias=0):
    return np.select([x > lambd, x < -lambd, np.isnan(x)], [x - bias, x + bias, x], 0)


NEGATIVE_LAMBDA = (Call(FEW, -1), "`lambd` is -1, and must be at least 0")

CASES = {
    "Relu": elementwise(lambda x: np.maximum(x, 0), ANY, exact=True),
    "AddRelu": elementwise(
        lambda x, y, alpha=1: np.maximum(x + alpha * y, 0),
        Call(T(), T()),
        more=[Call(T((5, 1, 7)), T((3, 1)), -2)],
    ),
    "SquaredRelu": elementwise(lambda x: np.maximum(x, 0) ** 2, ANY),
    "LeakyRelu": elementwise(
        leaky_relu,
        ANY,
        Call(T(), 0, only=FLOAT32),
        Call(T(), 3.5, only=FLOAT32),
        baseline=lambda x: np.maximum(x, 0.01 * x),
    ),
    "Prelu": Case(
        prelu,
        [
            Call(T((3, 5, 37), special=[np.inf, -np.inf, np.nan]), T((5,))),
            Call(T((9, 4)), T((1,)), only=FLOAT32),
            Call(T(()), T((1,)), only=FLOAT32),
            Call(T((0, 3)), T((3,)), only=FLOAT32),
        ],
        rejects=[(Call(T((2, 3)), T((2,))), "`weight` has 2 elements")],
        large=Call(T((64, 64, 64, 64)), T((64,))),
    ),
    "Threshold": elementwise(
        lambda x, threshold, value: np.where(x <= threshold, value, x), Call(T(), 1, 7), exact=True
    ),
    "Heaviside": elementwise(
        lambda x, values: np.where(np.isnan(x), 0, np.heaviside(x, values)),
        Call(T(), T()),
        more=[Call(EDGES, T((3, 1)), only=FLOAT32)],
        exact=True,
        baseline=np.heaviside,
    ),
    "Elu": elementwise(elu, ANY, Call(T(), 0.5, 2, -1.5), baseline=quick_elu),
    "Celu": elementwise(
        lambda x, alpha: np.maximum(0, x) + np.minimum(0, alpha * np.expm1(x / alpha)),
        Call(T(), 1.5),
        Call(T(), -2, only=FLOAT32),
        rejects=[(Call(FEW, 0), "`alpha` is 0")],
    ),
    "Selu": elementwise(
        lambda x: truncated(elu(x, SELU_ALPHA, SELU_SCALE), x),
        Call(T(low=-30, high=30)),
        baseline=lambda x: quick_elu(x, SELU_ALPHA, SELU_SCALE),
    ),
    "Sigmoid": elementwise(expit, WIDE, baseline=lambda x: 1 / (1 + np.exp(-x))),
    "Tanh": elementwise(lambda x: np.tanh(x, dtype=np.float64), ANY, baseline=np.tanh),
    "Swish": elementwise(swish, Call(T(), 1.5), Call(T(), only=FLOAT32), baseline=quick_swish),
    "Silu": elementwise(swish, WIDE, baseline=quick_swish),
    "FastGelu": elementwise(lambda x: swish(x, 1.702), WIDE, baseline=lambda x: quick_swish(x, 1.702)),
    "Gelu": elementwise(lambda x: gelu(x, 1), ANY),
    "GeluV2": elementwise(
        gelu, ANY, Call(T(), 1), rejects=[(Call(FEW, 2), "`approximate` is 2; it can be 0 or 1")]
    ),
    "Softplus": elementwise(
        softplus,
        WIDE,
        Call(T(), 2, 1),
        Call(T(), -0.5, 1000, only=FLOAT32),
        baseline=quick_softplus,
    ),
    "LogSigmoid": elementwise(log_expit, WIDE, baseline=lambda x: -quick_softplus(-x)),
    "LogSigmoidForward": elementwise(
        lambda x: (log_expit(x), None), WIDE, baseline=lambda x: (-quick_softplus(-x), None)
    ),
    "Mish": elementwise(
        lambda x: x * np.tanh(np.logaddexp(0, x)), WIDE, baseline=lambda x: x * np.tanh(np.log1p(np.exp(x)))
    ),
    "Hardsigmoid": elementwise(lambda x: truncated(np.clip(x / 6 + 0.5, 0, 1), x), ANY),
    "Hardswish": elementwise(
        lambda x: np.select([x >= 3, x <= -3], [x, 0], x * (x + 3) / 6),
        ANY,
        baseline=lambda x: x * np.clip(x / 6 + 0.5, 0, 1),
    ),
    "Hardtanh": elementwise(
        hardtanh,
        ANY,
        Call(T(), -300, 2, only=("int8",)),
        rejects=[(Call(FEW, 2, 1), "`clip_value_min` is 2, and must be at most `clip_value_max`, 1")],
        exact=True,
    ),
    "Hardshrink": elementwise(shrink, ANY, exact=True, baseline=lambda x: x * (abs(x) > 0.5)),
    "Softshrink": elementwise(
        lambda x, lambd=0.5: shrink(x, lambd, lambd),
        ANY,
        rejects=[NEGATIVE_LAMBDA],
        baseline=lambda x: x - np.clip(x, -0.5, 0.5),
    ),
    "Shrink": elementwise(
        shrink,
        Call(T(), 1, -0.25),
        rejects=[NEGATIVE_LAMBDA],
        baseline=lambda x, lambd, bias: (x - np.sign(x) * bias) * (abs(x) > lambd),
    ),
}
