from dataclasses import replace

import numpy as np
from scipy.special import expit, ndtr

from tests.support.operator_cases import Call, Case, T, elementwise

from .activations import EDGES, FEW, FLOAT32, SELU_ALPHA, SELU_SCALE, by_channel, truncated

GRAD = T()
"""A gradient that stays finite: infinity times a slope that underflows is NaN in float32 alone."""
ANY, WIDE = Call(GRAD, T()), Call(GRAD, T(low=-12, high=12))
BROADCAST = Call(T((3, 1)), T((5, 1, 7)), only=FLOAT32)
AT_EDGES = Call(T((7,)), EDGES, only=FLOAT32)
SATURATED = T(values=[-1, 0, 1, np.inf, np.nan])
UNEQUAL = (Call(T((1,)), FEW), "`grad_output.shape` is [1]; it can be [40]")
TOO_WIDE = "`grad_output` has shape [2, 40], and must broadcast to [40]"


def with_finite_gradient(reference, *calls, **options):
    """An element-wise case in which `GRAD` gets none of the special values that the other tensors do."""
    case = elementwise(reference, *calls, **options)
    shape = case.samples[0].args[0].shape

    def tamed(call, sample):
        pairs = zip(call.args, sample.args, strict=True)
        return Call(*(T(shape) if given is GRAD else marked for given, marked in pairs))

    return replace(case, samples=[*map(tamed, calls, case.samples), *case.samples[len(calls) :]])


def quick_sigmoid(x):
    return 1 / (1 + np.exp(-x))


def swish_slope(x, beta=1):
    return expit(beta * x) * (1 + beta * x * expit(-beta * x))


def quick_swish_backward(grad, x, beta=1):
    share = quick_sigmoid(beta * x)
    return grad * share * (1 + beta * x * (1 - share))


def gelu_slope(x, approximate=0):
    if approximate in (0, "none"):
        return ndtr(x) + x * np.exp(-x * x / 2) / (2 * np.pi) ** 0.5
    root = (2 / np.pi) ** 0.5
    bent = np.tanh(root * (x + 0.044715 * x * x * x))
    return (1 + bent + x * (1 - bent * bent) * root * (1 + 3 * 0.044715 * x * x)) / 2


def prelu_backward(grad, x, weight):
    each = np.where(x > 0, 0, grad * x)
    total = each.sum((0, *range(2, x.ndim))) if weight.size > 1 else each.sum()
    return np.where(x > 0, grad, grad * by_channel(weight, x)), total.reshape(weight.shape)


def elu_backward(grad, alpha, scale, input_scale, is_result, x):
    curve = x + alpha * scale if is_result else alpha * scale * np.exp(x * input_scale)
    return grad * np.where(x > 0, scale, input_scale * curve)


def logit_grad(x, dy, eps=-1):
    if eps < 0:
        return np.where((x < 0) | (x > 1), np.nan, dy / (x * (1 - x)))
    return np.where((x < eps) | (x > 1 - eps), 0, dy / (x * (1 - x))) + 0 * eps


def mish_backward(grad, x):
    bent = np.tanh(np.log1p(np.exp(x)))
    return grad * (bent + np.minimum(x, 1e30) * (1 - bent * bent) * quick_sigmoid(x))


def shrink_backward(grad, x, lambd=0.5):
    return np.where(abs(x) <= max(lambd, 0), 0, grad)


def quick_shrink_backward(grad, x):
    return grad * (abs(x) > 0.5)


CASES = {
    "ThresholdBackward": elementwise(
        lambda grad, x, threshold=0: np.where(x <= threshold, 0, grad),
        Call(T(), T()),
        Call(T(), T(), 0.5),
        more=[BROADCAST],
        rejects=[(Call(FEW, FEW, 1j), "`threshold` is 1j, and must be real")],
        exact=True,
        baseline=lambda grad, x: grad * (x > 0),
    ),
    "LeakyReluBackward": elementwise(
        lambda grad, x, slope=0.01: np.where(x > 0, grad, grad * slope),
        Call(T(), T()),
        more=[BROADCAST],
        rejects=[(Call(FEW, FEW, -1, True), "`negative_slope` is -1, and must be at least 0")],
    ),
    "PreluBackward": Case(
        prelu_backward,
        [
            Call(T((3, 5, 37)), T((3, 5, 37), special=[0, np.inf, np.nan]), T((5,))),
            Call(T((4,)), T((9, 4)), T((1,)), only=FLOAT32),
            Call(T(()), T(()), T((1,)), only=FLOAT32),
            Call(T((0, 3)), T((0, 3)), T((1, 3)), only=FLOAT32),
        ],
        rejects=[(Call(T((2, 40)), FEW, T((1,))), TOO_WIDE)],
        large=Call(T((64, 64, 64, 64)), T((64, 64, 64, 64)), T((64,))),
    ),
    "EluBackward": with_finite_gradient(
        elu_backward,
        Call(GRAD, 1.5, 2, 0.5, False, T()),
        more=[Call(FEW, 1.5, 2, 0.5, True, FEW)],
        rejects=[(Call(FEW, -1, 1, 1, True, FEW), "`alpha` is -1, and must be at least 0")],
    ),
    "SeluBackward": with_finite_gradient(
        lambda grad, y: truncated(grad * np.where(y >= 0, SELU_SCALE, y + SELU_SCALE * SELU_ALPHA), y),
        ANY,
        rejects=[UNEQUAL],
    ),
    "SigmoidBackward": elementwise(
        lambda grad, y: grad * y * (1 - y),
        Call(GRAD, T(low=0, high=1)),
        special=False,
        more=[BROADCAST, Call(T((5,)), SATURATED, only=FLOAT32)],
    ),
    "TanhBackward": elementwise(
        lambda grad, y: grad * (1 - y * y),
        Call(GRAD, T(low=-1, high=1)),
        special=False,
        more=[BROADCAST, Call(T((5,)), SATURATED, only=FLOAT32)],
    ),
    "SwishBackward": with_finite_gradient(
        lambda grad, x, beta=1: grad * swish_slope(x, beta),
        Call(GRAD, T(), 1.5),
        more=[AT_EDGES],
        rejects=[UNEQUAL],
        baseline=quick_swish_backward,
    ),
    "SiluBackward": with_finite_gradient(
        lambda grad, x: grad * swish_slope(x), WIDE, baseline=quick_swish_backward
    ),
    "FastGeluBackward": with_finite_gradient(
        lambda grad, x: grad * swish_slope(x, 1.702),
        WIDE,
        baseline=lambda grad, x: quick_swish_backward(grad, x, 1.702),
    ),
    "GeluBackward": with_finite_gradient(lambda grad, x: grad * gelu_slope(x), ANY, more=[BROADCAST]),
    "GeluBackwardV2": with_finite_gradient(
        lambda grad, x, approximate="none": grad * gelu_slope(x, approximate),
        Call(GRAD, T(low=-8, high=8), "tanh"),
        more=[BROADCAST],
        rejects=[(Call(FEW, FEW, "erf"), "`approximate` is 'erf'; it can be 'none' or 'tanh'")],
    ),
    "SoftplusBackward": with_finite_gradient(
        lambda grad, x, beta=1, threshold=20: grad * np.where(beta * x > threshold, 1, expit(beta * x)),
        WIDE,
        more=[Call(FEW, T((40,), dtype="int16"), 2, 1)],
        rejects=[UNEQUAL],
        baseline=lambda grad, x: grad * quick_sigmoid(x),
    ),
    "LogSigmoidBackward": with_finite_gradient(
        lambda grad, x, buffer=None: grad * expit(-x),
        WIDE,
        more=[Call(FEW, FEW, FEW, only=FLOAT32), Call(FEW, FEW, T((0,)), only=FLOAT32)],
        rejects=[UNEQUAL, (Call(FEW, FEW, T((3,))), "`buffer.shape` is [3]")],
        baseline=lambda grad, x: grad / (1 + np.exp(x)),
    ),
    "LogitGrad": with_finite_gradient(
        logit_grad,
        Call(T(low=-0.25, high=1.25), GRAD),
        Call(T(low=0, high=1), GRAD, 0.125),
        more=[Call(FEW, FEW, np.nan, only=FLOAT32)],
        rejects=[(Call(FEW, T((1,))), "`dy.shape` is [1]")],
    ),
    "MishBackward": with_finite_gradient(mish_backward, WIDE, rejects=[(Call(T((2, 40)), FEW), TOO_WIDE)]),
    "HardsigmoidBackward": elementwise(
        lambda grad, x: np.where((x > -3) & (x < 3), grad / 6, 0),
        Call(T(), T()),
        more=[AT_EDGES],
        rejects=[UNEQUAL],
        baseline=lambda grad, x: grad * (abs(x) < 3) / 6,
    ),
    "HardswishBackward": with_finite_gradient(
        lambda grad, x: grad * np.where(x < -3, 0, np.where(x > 3, 1, x / 3 + 0.5)),
        ANY,
        more=[AT_EDGES],
        rejects=[UNEQUAL],
    ),
    "HardswishBackwardV2": with_finite_gradient(
        lambda grad, x: grad * np.where(x <= -3, 0, np.where(x >= 3, 1, x / 3 + 0.5)), ANY, more=[AT_EDGES]
    ),
    "HardtanhBackward": elementwise(
        lambda grad, x, low, high: np.where((x < low) | (x > high), 0, grad),
        Call(T(), T(), -1, 3),
        rejects=[UNEQUAL],
        exact=True,
        baseline=lambda grad, x, low, high: grad * ((x >= low) & (x <= high)),
    ),
    "HardshrinkBackward": elementwise(
        shrink_backward,
        Call(T(), T()),
        more=[Call(T((3, 1)), EDGES, -1, only=FLOAT32)],
        exact=True,
        baseline=quick_shrink_backward,
    ),
    "SoftshrinkBackward": elementwise(
        shrink_backward,
        Call(T(), T()),
        rejects=[(Call(FEW, FEW, -1), "`lambd` is -1, and must be at least 0")],
        exact=True,
        baseline=quick_shrink_backward,
    ),
}
