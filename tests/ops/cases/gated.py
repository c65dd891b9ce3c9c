import numpy as np
from scipy.special import expit

from tests.support.operator_cases import Call, Case, T

from .activation_gradients import gelu_slope, quick_sigmoid, swish_slope
from .activations import FLOAT32, gelu, quick_swish, swish

WHOLE, HALF = T((5, 3, 74), -9, 9, special=[np.inf, -np.inf, np.nan, 0]), T((5, 3, 37))
MIDDLE, MIDDLE_HALF = T((5, 6, 7), -9, 9), T((5, 3, 7))
EMPTY, EMPTY_HALF = T((0, 4)), T((0, 2))
LARGE, LARGE_HALF = T((4096, 4096)), T((4096, 2048))
GROUPS = T(values=[2, 0, 1], dtype="int64")
ALL_GROUPS = T(values=[2**62] * 3, dtype="int64")


def halves(x, dim=-1, interleaved=False):
    if interleaved:
        return [x[(*[slice(None)] * (dim % x.ndim), slice(start, None, 2))] for start in (0, 1)]
    return np.split(x, 2, dim)


def counted(result, groups, dim):
    if groups is None:
        return result
    rows = result.reshape(int(np.prod(result.shape[: dim % result.ndim])), -1).copy()
    rows[sum(groups.tolist()) :] = 0
    return rows.reshape(result.shape)


def glu(x, dim=-1):
    a, b = halves(x, dim)
    return a * quick_sigmoid(b)


def glu_backward(grad, x, dim=-1):
    a, b = halves(x, dim)
    share = quick_sigmoid(b)
    return np.concatenate([grad * share, grad * share * a * (1 - share)], dim)


def swi_glu(x, dim=-1):
    a, b = halves(x, dim)
    return quick_swish(a) * b


def swi_glu_grad(grad, x, dim=-1):
    a, b = halves(x, dim)
    share = quick_sigmoid(a)
    return np.concatenate([grad * b * share * (1 + a * (1 - share)), grad * a * share], dim)


def clipped_swiglu(x, groups=None, dim=-1, alpha=1.702, limit=7, bias=1, interleaved=True, clamp_mode=0):
    a, b = halves(x, dim, interleaved)
    b = np.clip(b, -limit, limit)
    if clamp_mode:
        return counted(np.minimum(quick_swish(a), limit) * b, groups, dim)
    return counted(quick_swish(np.minimum(a, limit), alpha) * (b + bias), groups, dim)


def clipped_swiglu_grad(grad, x, groups=None, dim=-1, alpha=1.702, limit=7, bias=1, interleaved=True):
    result = np.empty_like(x)
    (a, b), (grad_a, grad_b) = halves(x, dim, interleaved), halves(result, dim, interleaved)
    capped = np.minimum(a, limit)
    grad_a[...] = grad * (np.clip(b, -limit, limit) + bias) * swish_slope(capped, alpha) * (a <= limit)
    grad_b[...] = grad * swish(capped, alpha) * (abs(b) <= limit)
    return counted(result, groups, dim)


def swiglu_group(x, weight=None, groups=None, limit=-1):
    result = swi_glu(x) if limit == -1 else clipped_swiglu(x, None, -1, 1, limit, 0, False)
    return counted(result if weight is None else result * weight.reshape(*x.shape[:-1], 1), groups, -1)


def ge_glu(x, dim=-1, approximate=1, activate_left=False):
    gate, value = halves(x, dim)[:: 1 if activate_left else -1]
    activated = gelu(gate, approximate)
    return activated * value, activated


def ge_glu_backward(grad, x, activated, dim=-1, approximate=1, activate_left=False):
    order = 1 if activate_left else -1
    gate, value = halves(x, dim)[::order]
    return np.concatenate([grad * value * gelu_slope(gate, approximate), grad * activated][::order], dim)


def fatrelu_mul(x, threshold):
    a, b = halves(x)
    return np.where(a < threshold.item(), 0, a) * b


def quick_fatrelu_mul(x, threshold):
    a, b = halves(x)
    return a * (a >= threshold) * b


def situ_glu(x, dim=-1, beta=1, linear_beta=0, activate_left=True):
    gate, up = halves(x, dim)[:: 1 if activate_left else -1]
    up = linear_beta * np.tanh(up / linear_beta) if linear_beta > 0 else up
    return beta * np.tanh(gate / beta) * quick_sigmoid(gate) * up


def situ_glu_grad(grad, x, dim=-1, beta=1, linear_beta=0, activate_left=True):
    order = 1 if activate_left else -1
    gate, up = halves(x, dim)[::order]
    bent, share = np.tanh(gate / beta), expit(gate)
    grad_up = grad * beta * bent * share
    if linear_beta > 0:
        grad_up, up = grad_up / np.cosh(up / linear_beta) ** 2, linear_beta * np.tanh(up / linear_beta)
    grad_gate = grad * up * share * (1 - bent * bent + beta * bent * (1 - share))
    return np.concatenate([grad_gate, grad_up][::order], dim)


def forward(reference, *more, **options):
    return Case(reference, [Call(WHOLE), *more, Call(EMPTY, only=FLOAT32)], large=Call(LARGE), **options)


def backward(reference, *more, rejects=(), saved=0):
    """`saved` counts the forward results that follow the input."""
    return Case(
        reference,
        [Call(HALF, WHOLE, *[HALF] * saved), *more, Call(EMPTY_HALF, EMPTY, *[EMPTY_HALF] * saved)],
        rejects=[(Call(WHOLE, WHOLE, *[HALF] * saved), "is [5, 3, 74]; it can be [5, 3, 37]"), *rejects],
        large=Call(LARGE_HALF, LARGE, *[LARGE_HALF] * saved),
    )


CASES = {
    "Glu": forward(glu, Call(MIDDLE, 1)),
    "GluBackward": backward(glu_backward, Call(MIDDLE_HALF, MIDDLE, 1)),
    "SwiGlu": forward(
        swi_glu,
        Call(MIDDLE, -2),
        rejects=[
            (Call(T(())), "`x` has no dimensions"),
            (Call(MIDDLE), "`x` has 7 elements along dimension 2, which is odd"),
            (Call(MIDDLE, 3), "`dim` is 3"),
        ],
    ),
    "SwiGluGrad": backward(swi_glu_grad, Call(MIDDLE_HALF, MIDDLE, 1)),
    "ClippedSwiglu": forward(
        clipped_swiglu,
        Call(MIDDLE, GROUPS, 1, 0.5, 2, -1, False),
        Call(MIDDLE, ALL_GROUPS, 1, only=FLOAT32),
        rejects=[
            (Call(WHOLE, limit=0), "`limit` is 0.0, and must be above 0"),
            (Call(WHOLE, T(values=[3, -1], dtype="int64")), "`group_index` holds -1"),
            (Call(WHOLE, T(values=[[3]], dtype="int64")), "`group_index` has 2 dimensions"),
        ],
    ),
    "ClippedSwigluV2": forward(
        clipped_swiglu,
        Call(WHOLE, GROUPS, clamp_mode=1),
        rejects=[(Call(WHOLE, clamp_mode=2), "`clamp_mode` is 2")],
    ),
    "ClippedSwigluGrad": backward(
        clipped_swiglu_grad,
        Call(MIDDLE_HALF, MIDDLE, GROUPS, 1, only=FLOAT32),
        Call(HALF, WHOLE, GROUPS, -1, 0.5, 2, -1, False, only=FLOAT32),
    ),
    "SwigluGroup": forward(
        swiglu_group,
        Call(WHOLE, T((15,), dtype="float32"), GROUPS, 3),
        rejects=[
            (Call(WHOLE, clamp_limit=0), "`clamp_limit` is 0.0, and must be -1 or above 0"),
            (Call(WHOLE, T((5,))), "`weight.size` is 5; it can be 15"),
        ],
    ),
    "GeGlu": forward(ge_glu, Call(MIDDLE, 1, 0)),
    "GeGluV3": forward(ge_glu, Call(MIDDLE, 1, 0, True)),
    "GeGluBackward": backward(
        ge_glu_backward,
        Call(MIDDLE_HALF, MIDDLE, MIDDLE_HALF, 1, 0),
        rejects=[
            (Call(HALF, WHOLE, WHOLE), "`gelu.shape`"),
            (Call(HALF, WHOLE, HALF, -1, 2), "`approximate` is 2"),
        ],
        saved=1,
    ),
    "GeGluV3Backward": backward(ge_glu_backward, Call(MIDDLE_HALF, MIDDLE, MIDDLE_HALF, 1, 1, True), saved=1),
    "GeluMul": forward(
        lambda x, approximate=None: ge_glu(x, -1, approximate, True)[0],
        Call(WHOLE, "tanh"),
        Call(WHOLE, None, only=FLOAT32),
    ),
    "FatreluMul": Case(
        fatrelu_mul,
        [Call(WHOLE, T((1,))), Call(T(values=[[1, 0.5, 3, 3]]), T(values=1)), Call(EMPTY, T((1, 1, 1)))],
        rejects=[(Call(WHOLE, T((2,))), "`threshold.size` is 2; it can be 1")],
        large=Call(LARGE, T((1,))),
        baseline=quick_fatrelu_mul,
    ),
    "SituGlu": forward(situ_glu, Call(MIDDLE, 1, 4, 2.5, False)),
    "SituGluGrad": backward(situ_glu_grad, Call(MIDDLE_HALF, MIDDLE, 1, 4, 2.5, False)),
}
