import numpy as np
from scipy.special import expit, log_expit

from tests.support.operator_cases import Call, Case, T

from .activation_gradients import quick_sigmoid
from .activations import FLOAT32
from .losses import CERTAIN, CERTAIN_TARGET, CHANCE, LARGE, LARGE_CHANCE, ROW, SPECIAL, X, one

# Large enough that a mean's gradients stand well above the absolute tolerance.
TOTAL = T((), 500, 1000)
EMPTY = Call(TOTAL, T((0, 3)), T((0, 3)), only=FLOAT32)
BAD_REDUCTION = (Call(TOTAL, X, X, reduction=4), "`reduction` is 4")
BAD_GRADIENT = (Call(X, ROW, ROW), "`grad_output` has shape [23, 43], and must broadcast to [43]")


def chained(grad, slope, reduction, count=None):
    return slope * (grad / (count or slope.size) if reduction == 1 else grad)


def smooth_l1_loss_backward(grad, x, target, reduction=1, beta=1):
    error = x - target
    return chained(grad, np.where(abs(error) < beta, error / beta, np.sign(error)), reduction)


def binary_cross_entropy_backward(grad, x, target, weight=None, reduction=1):
    return chained(grad * one(weight), (x - target) / np.maximum(x * (1 - x), 1e-12), reduction)


def with_logits_backward(grad, x, target, weight=None, pos_weight=None, reduction=1):
    positive = one(pos_weight) * target
    return chained(grad * one(weight), (positive + 1 - target) * expit(x) - positive, reduction)


def with_logits_target_backward(grad, x, target, weight=None, pos_weight=None, reduction=1):
    return chained(grad * one(weight), log_expit(-x) - one(pos_weight) * log_expit(x), reduction)


def kl_chained(grad, slope, x, reduction, shape):
    gradient = chained(grad / len(x) if reduction == 3 else grad, slope, reduction)
    return gradient if gradient.shape == shape else gradient.sum(0)


def kl_div_backward(grad, x, target, reduction=1, log_target=False):
    slope = np.broadcast_arrays(np.exp(target) if log_target else target, x)[0]
    return kl_chained(-grad, slope, x, reduction, x.shape)


def kl_div_target_backward(grad, x, target, reduction=1, log_target=False):
    slope = np.exp(target) * (target - x + 1) if log_target else np.log(target) - x + 1
    return kl_chained(grad, slope, x, reduction, target.shape)


def chamfer_distance_backward(xyz1, xyz2, idx1, idx2, grad1, grad2):
    points, batch = (xyz1, xyz2), np.arange(len(xyz1))[:, None]
    results = np.zeros_like(xyz1), np.zeros_like(xyz2)
    for side, (nearest, grad) in enumerate([(idx1, grad1), (idx2, grad2)]):
        pull = 2 * grad[..., None] * (points[side] - points[1 - side][batch, nearest])
        results[side][...] += pull
        np.subtract.at(results[1 - side], (batch, nearest), pull)
    return results


def point_sets(batch, first, second, highest=None):
    return Call(
        T((batch, first, 2)),
        T((batch, second, 2)),
        T((batch, first), 0, highest or second - 1, "int32"),
        T((batch, second), 0, first - 1, "int32"),
        T((batch, first)),
        T((batch, second)),
    )


def pairwise(reference, *more, rejects=(), **options):
    samples = [Call(TOTAL, X, X), Call(X, T(X.shape, special=[np.inf, -np.inf, 100]), ROW, 0), EMPTY]
    large = Call(TOTAL, LARGE, LARGE)
    return Case(reference, [*samples, *more], [BAD_REDUCTION, *rejects], large=large, **options)


def logistic(reference, baseline):
    return Case(
        reference,
        [Call(TOTAL, X, CHANCE), Call(X, SPECIAL, CHANCE, X, T((43,), 1.5, 2), 0), EMPTY],
        rejects=[BAD_REDUCTION, BAD_GRADIENT, (Call(TOTAL, X, ROW), "`target.shape` is [43]")],
        large=Call(TOTAL, LARGE, LARGE_CHANCE),
        baseline=baseline,
    )


def divergence(reference):
    return Case(
        reference,
        [
            Call(TOTAL, X, CHANCE),
            Call(X, X, ROW, 0, True),
            Call(TOTAL, ROW, CHANCE, 3, only=FLOAT32),
            EMPTY,
        ],
        rejects=[BAD_REDUCTION, BAD_GRADIENT],
        large=Call(TOTAL, LARGE, LARGE_CHANCE),
    )


CASES = {
    "L1LossBackward": pairwise(
        lambda grad, x, target, reduction=1: chained(grad, np.sign(x - target), reduction),
        Call(TOTAL, CERTAIN, CERTAIN_TARGET, 2, only=FLOAT32),
    ),
    "MseLossBackward": pairwise(
        lambda grad, x, target, reduction=1: chained(2 * grad, x - target, reduction, x.size),
        Call(TOTAL, ROW, X, only=FLOAT32),
    ),
    "SmoothL1LossBackward": pairwise(
        smooth_l1_loss_backward,
        Call(TOTAL, X, X, 2, 2.5, only=FLOAT32),
        Call(TOTAL, CERTAIN, CERTAIN_TARGET, 2, 0, only=FLOAT32),
        rejects=[(Call(TOTAL, X, X, 1, -1), "`beta` is -1.0")],
        baseline=lambda grad, x, target: np.clip(x - target, -1, 1) * (grad / x.size),
    ),
    "SoftMarginLossBackward": pairwise(
        lambda grad, x, target, reduction=1: chained(-grad, target / (1 + np.exp(x * target)), reduction)
    ),
    "BinaryCrossEntropyBackward": Case(
        binary_cross_entropy_backward,
        [
            Call(TOTAL, CHANCE, CHANCE),
            Call(X, CHANCE, T((43,), 0, 1), ROW, 0),
            Call(TOTAL, CERTAIN, CERTAIN_TARGET, None, 2, only=FLOAT32),
            EMPTY,
        ],
        rejects=[BAD_REDUCTION, BAD_GRADIENT, (Call(TOTAL, ROW, X), "`target` has shape [23, 43]")],
        large=Call(TOTAL, LARGE_CHANCE, LARGE_CHANCE),
    ),
    "BinaryCrossEntropyWithLogitsBackward": logistic(
        with_logits_backward, lambda grad, x, target: (quick_sigmoid(x) - target) * (grad / x.size)
    ),
    "BinaryCrossEntropyWithLogitsTargetBackward": logistic(
        with_logits_target_backward, lambda grad, x, target: x * (-grad / x.size)
    ),
    "KlDivBackward": divergence(kl_div_backward),
    "KlDivTargetBackward": divergence(kl_div_target_backward),
    "ChamferDistanceBackward": Case(
        chamfer_distance_backward,
        [point_sets(3, 37, 11), point_sets(2, 1, 5), point_sets(0, 4, 4), point_sets(2, 0, 0)],
        rejects=[
            (point_sets(3, 37, 2, highest=2), "`idx1` holds 2"),
            (Call(ROW, *point_sets(3, 4, 5).args[1:]), "`xyz1` has 1 dimensions"),
            (Call(T((3, 4, 3)), *point_sets(3, 4, 5).args[1:]), "`xyz1.shape` is [3, 4, 3]"),
            (Call(T((3, 6, 2)), *point_sets(3, 4, 5).args[1:]), "`idx1.shape` is [3, 4]"),
            (Call(*point_sets(3, 4, 5).args[:5], ROW), "`grad_dist2.shape` is [43]"),
        ],
        large=point_sets(1024, 4096, 4096),
    ),
}
