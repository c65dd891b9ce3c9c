import numpy as np
from scipy.special import log_expit

from tests.support.operator_cases import Call, Case, T

from .activations import FLOAT32, quick_softplus

SHAPE, LARGE_SHAPE = (23, 43), (4096, 4096)
X, ROW, LARGE = T(SHAPE), T((43,), 0.5, 2), T(LARGE_SHAPE)
SPECIAL = T(SHAPE, special=[np.inf, -np.inf, np.nan, 0, 100, -100])
CHANCE, LARGE_CHANCE = T(SHAPE, 0.01, 0.99), T(LARGE_SHAPE, 0.01, 0.99)
CERTAIN, CERTAIN_TARGET = T(values=[0, 0, 1, 1, 1e-10]), T(values=[0, 1, 0, 1, 0])
BAD_REDUCTION = (Call(X, X, reduction=3), "`reduction` is 3; it can be 0, 1 or 2")
BAD_TARGET = (Call(X, ROW), "`target.shape` is [43]; it can be [23, 43]")


def reduced(losses, reduction, axis=None):
    if reduction == 0:
        return losses
    total = losses.sum(axis if losses.ndim else None)
    return total if reduction == 2 else total / (losses.size // max(total.size, 1))


def one(weight):
    return 1 if weight is None else weight


def smooth_l1_loss(x, target, reduction=1, beta=1):
    distance = abs(x - target)
    return reduced(np.where(distance < beta, distance**2 / 2 / beta, distance - beta / 2), reduction)


def binary_cross_entropy(x, target, weight=None, reduction=1):
    losses = target * np.maximum(np.log(x), -100) + (1 - target) * np.maximum(np.log(1 - x), -100)
    return -reduced(losses if weight is None else weight * losses, reduction)


def with_logits(x, target, weight=None, pos_weight=None, reduction=1):
    losses = one(pos_weight) * target * log_expit(x) + (1 - target) * log_expit(-x)
    return -reduced(one(weight) * losses, reduction)


def kl_div(x, target, reduction=1, log_target=False):
    losses = np.exp(target) * (target - x) if log_target else target * (np.log(target) - x)
    return losses.sum() / len(x) if reduction == 3 else reduced(losses, reduction)


def pairwise(reference, *more, rejects=(), **options):
    """For a loss whose tensors broadcast."""
    samples = [
        Call(X, X, 2),
        Call(SPECIAL, ROW, 0),
        Call(T((5, 1, 7)), T((3, 1)), only=FLOAT32),
        Call(T((0, 3)), T((3,)), only=FLOAT32),
        Call(T(()), T(()), only=FLOAT32),
    ]
    return Case(reference, [*samples, *more], [BAD_REDUCTION, *rejects], large=Call(LARGE, LARGE), **options)


CASES = {
    "L1Loss": pairwise(
        lambda x, target, reduction=1: reduced(abs(x - target), reduction),
        rejects=[(Call(X, X, only=("int64",)), "`reduction` is 1 (mean), for which")],
    ),
    "MseLoss": pairwise(lambda x, target, reduction=1: reduced((x - target) ** 2, reduction)),
    "MseLossOut": pairwise(lambda x, target, reduction=1: reduced((x - target) ** 2, reduction, 0)),
    "SmoothL1Loss": pairwise(
        smooth_l1_loss,
        Call(X, X, 0, 2.5, only=FLOAT32),
        Call(X, X, 0, 0, only=FLOAT32),
        rejects=[(Call(X, X, 1, -1), "`beta` is -1.0, and must be at least 0")],
    ),
    "SoftMarginLoss": pairwise(
        lambda x, target, reduction=1: reduced(np.logaddexp(0, -x * target), reduction),
        baseline=lambda x, target: np.log1p(np.exp(-x * target)).mean(),
    ),
    "BinaryCrossEntropy": Case(
        binary_cross_entropy,
        [
            Call(CHANCE, CHANCE),
            Call(CHANCE, CHANCE, X, 0),
            Call(CERTAIN, CERTAIN_TARGET, None, 0, only=FLOAT32),
            Call(T((0,)), T((0,)), None, 2, only=FLOAT32),
        ],
        rejects=[BAD_REDUCTION, BAD_TARGET, (Call(ROW, ROW, X), "`weight` has shape [23, 43]")],
        large=Call(LARGE_CHANCE, LARGE_CHANCE),
    ),
    "BinaryCrossEntropyWithLogits": Case(
        with_logits,
        [
            Call(X, CHANCE),
            Call(SPECIAL, CHANCE, X, ROW, 0),
            Call(T((0,)), T((0,)), reduction=2, only=FLOAT32),
        ],
        rejects=[BAD_REDUCTION, BAD_TARGET, (Call(ROW, ROW, None, X), "`pos_weight` has shape [23, 43]")],
        large=Call(LARGE, LARGE_CHANCE),
        baseline=lambda x, target: (quick_softplus(x) - x * target).mean(),
    ),
    "KlDiv": Case(
        kl_div,
        [
            Call(X, CHANCE),
            Call(SPECIAL, T(SHAPE, 0, 1, special=[0, -1]), 0),
            Call(X, ROW, 3, True, only=FLOAT32),
            Call(T((0, 3)), T((3,)), 2, only=FLOAT32),
        ],
        rejects=[(Call(X, X, 4), "`reduction` is 4; it can be 0, 1, 2 or 3")],
        large=Call(LARGE, LARGE_CHANCE),
    ),
}
