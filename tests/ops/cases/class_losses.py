import numpy as np

from tests.support.operator_cases import Call, Case, T

from .activations import FLOAT32
from .losses import LARGE, one, reduced
from .softmax import log_softmax

REDUCTIONS = {"none": 0, "mean": 1, None: 1, "sum": 2}


def classes(shape, count, dtype="int64"):
    return T(shape, 0, count - 1, dtype)


SCORES, TARGET, WEIGHT = T((37, 11)), classes((37,), 11), T((11,), 0.5, 2)
WEIGHT32 = T((11,), 0.5, 2, "float32")
IMAGE, PIXELS = T((2, 11, 5, 7)), classes((2, 5, 7), 11, "uint8")
PADDED, IGNORED = T(values=[4, -100, 0], dtype="int64"), T(values=[-100] * 3, dtype="int64")
BEYOND = T(values=[4, 11, 0], dtype="int64")
TOTAL, TOTAL_WEIGHT, THREE = T((), 20, 40), T((1,), 20, 40), T((3, 11))
LARGE_TARGET, LARGE_WEIGHT = classes((4096,), 4096), T((4096,), 0.5, 2)
LARGE_IMAGE = (T((16, 16, 256, 256)), classes((16, 256, 256), 16), T((16,), 0.5, 2))
LABELS = T(values=[[0, 3, -1, 1], [-1, 2, 2, 2], [3, 2, 1, 0], [1, 1, -1, -1]], dtype="int64")
SHARD = (T((5, 7, 19)), T((5, 7), 0, 40, "int32"), T((5, 7), 3, 5))
SUMS = (T((37,), 3, 5), T((37,), 1, 9), T((37,)))


def labelled(x, target, weight, ignore_index):
    """The class axis, each sample's place along it, whether the sample counts, and its weight."""
    axis, kept = min(1, x.ndim - 1), target != ignore_index
    label = np.where(kept, target, 0).astype(np.intp)
    weights = kept.astype(x.dtype) if weight is None else weight[label] * kept
    return axis, np.expand_dims(label, axis), kept, weights


def weighted_mean(losses, reduction, weights):
    return losses.sum() / weights.sum() if reduction == 1 else reduced(losses, reduction)


def nll_loss(x, target, weight, reduction=1, ignore_index=-100):
    axis, label, kept, weights = labelled(x, target, weight, ignore_index)
    losses = np.where(kept, -np.take_along_axis(x, label, axis).squeeze(axis) * weights, 0)
    return weighted_mean(losses, reduction, weights), weights.sum()


def nll_loss_backward(grad, x, target, weight, reduction, ignore_index, total_weight):
    axis, label, kept, weights = labelled(x, target, weight, ignore_index)
    each = np.where(kept, -grad * weights / (total_weight.reshape(()) if reduction == 1 else 1), 0)
    result = np.zeros_like(x)
    np.put_along_axis(result, label, each.reshape(label.shape), axis)
    return result


def cross_entropy_loss(x, target, weight=None, reduction="mean", ignore_index=-100, smoothing=0):
    log_prob, (_, _, kept, weights) = log_softmax(x), labelled(x, target, weight, ignore_index)
    losses = nll_loss(log_prob, target, weight, 0, ignore_index)[0]
    if smoothing:
        losses = (1 - smoothing) * losses - smoothing * kept * (log_prob * one(weight)).mean(1)
    return weighted_mean(losses, REDUCTIONS[reduction], weights), log_prob, None, None


def cross_entropy_loss_grad(
    grad, log_prob, target, weight=None, *, reduction="mean", ignore_index=-100, label_smoothing=0
):
    _, label, kept, weights = labelled(log_prob, target, weight, ignore_index)
    wanted = np.zeros_like(log_prob)
    np.put_along_axis(wanted, label, (1 - label_smoothing) * weights[:, None], 1)
    if label_smoothing:
        wanted += label_smoothing * one(weight) / log_prob.shape[1]
    grad = np.where(kept, grad / (weights.sum() if reduction == "mean" else 1), 0)
    return (np.exp(log_prob) * wanted.sum(1, keepdims=True) - wanted) * grad[:, None]


def softmax_cross_entropy(x, labels):
    log_prob = log_softmax(x)
    return -(labels * log_prob).sum(1), np.exp(log_prob) - labels


def multilabel_margin_loss(x, target, reduction=1):
    listed = np.cumsum(target < 0, -1) == 0
    marked = np.zeros_like(x)
    marked[(*np.nonzero(listed)[:-1], target[listed])] = 1
    margins = np.maximum(0, 1 - x[..., :, None] + x[..., None, :])
    losses = np.einsum("...ji,...j,...i->...", margins, marked, 1 - marked) / x.shape[-1]
    return reduced(losses, reduction), marked


def shard(logits, target, peak, start, end):
    outside = (target < start) | (target >= end)
    offset, shifted = np.where(outside, 0, target - start), logits - peak[..., None]
    predicted = np.where(outside, 0, np.take_along_axis(shifted, offset[..., None], -1)[..., 0])
    exponentials = np.exp(shifted)
    return predicted, exponentials.sum(-1), exponentials, offset, outside


def with_max_sum(peak, total, predicted, vocab_parallel_logits=None):
    logits = vocab_parallel_logits
    softmax = None if logits is None else np.exp(logits - peak[:, None]) / total[:, None]
    return np.log(total) - predicted, softmax


CASES = {
    "NLLLoss": Case(
        nll_loss,
        [
            Call(SCORES, TARGET, WEIGHT, 1, 3),
            Call(T(values=[[1] * 11, [-np.inf] * 11, [2] * 11]), PADDED, WEIGHT, 0),
            Call(THREE, IGNORED, WEIGHT, only=FLOAT32),
            Call(T((11,)), classes((), 11, "int32"), WEIGHT, 0, only=FLOAT32),
            Call(T((0, 11)), classes((0,), 11), WEIGHT, 2, only=FLOAT32),
        ],
        rejects=[
            (Call(IMAGE, PIXELS, WEIGHT), "`self` has 4 dimensions"),
            (Call(THREE, TARGET, WEIGHT), "`target.shape` is [37]; it can be [3]"),
            (Call(SCORES, TARGET, T((10,))), "`weight.shape` is [10]; it can be [11]"),
            (Call(SCORES, TARGET, WEIGHT, 3), "`reduction` is 3"),
            (Call(THREE, BEYOND, WEIGHT), "`target` holds 11, and its values must be from 0 to 10"),
            (Call(THREE, PADDED, WEIGHT, 1, 0), "`target` holds -100"),
        ],
        large=Call(T((1 << 22, 4)), classes((1 << 22,), 4), T((4,), 0.5, 2)),
    ),
    "NLLLoss2d": Case(
        nll_loss,
        [Call(IMAGE, PIXELS, WEIGHT, 0, 3), Call(IMAGE, PIXELS, WEIGHT)],
        rejects=[(Call(SCORES, TARGET, WEIGHT), "`self` has 2 dimensions")],
        large=Call(*LARGE_IMAGE),
    ),
    "NLLLossBackward": Case(
        nll_loss_backward,
        [
            Call(TOTAL, SCORES, TARGET, WEIGHT, 1, 3, TOTAL_WEIGHT),
            Call(T((3,)), THREE, PADDED, WEIGHT, 0, -100, TOTAL_WEIGHT),
            Call(TOTAL, THREE, IGNORED, WEIGHT, 1, -100, T(values=0), only=FLOAT32),
            Call(T((1,)), T((11,)), classes((), 11), WEIGHT, 0, -100, TOTAL_WEIGHT, only=FLOAT32),
            Call(TOTAL, T((0, 11)), classes((0,), 11), WEIGHT, 2, -100, TOTAL_WEIGHT, only=FLOAT32),
        ],
        rejects=[
            (Call(TOTAL, IMAGE, PIXELS, WEIGHT, 1, 3, TOTAL_WEIGHT), "`self` has 4 dimensions"),
            (Call(TOTAL, SCORES, TARGET, WEIGHT, 0, 3, TOTAL_WEIGHT), "`grad_output.shape` is []"),
            (Call(WEIGHT, SCORES, TARGET, WEIGHT, 1, 3, TOTAL_WEIGHT), "`grad_output.shape` is [11]"),
            (Call(TOTAL, SCORES, TARGET, WEIGHT, 1, 3, WEIGHT), "`total_weight.size` is 11"),
            (Call(TOTAL, THREE, BEYOND, WEIGHT, 1, 3, TOTAL_WEIGHT), "`target` holds 11"),
        ],
        large=Call(TOTAL, LARGE, LARGE_TARGET, LARGE_WEIGHT, 1, -100, TOTAL_WEIGHT),
    ),
    "NLLLoss2dBackward": Case(
        nll_loss_backward,
        [
            Call(T(PIXELS.shape), IMAGE, PIXELS, WEIGHT, 0, 3, TOTAL_WEIGHT),
            Call(TOTAL, IMAGE, PIXELS, WEIGHT, 1, -100, TOTAL_WEIGHT),
        ],
        rejects=[(Call(TOTAL, SCORES, TARGET, WEIGHT, 1, 3, TOTAL_WEIGHT), "`self` has 2 dimensions")],
        large=Call(TOTAL, *LARGE_IMAGE, 1, -100, TOTAL_WEIGHT),
    ),
    "CrossEntropyLoss": Case(
        cross_entropy_loss,
        [
            Call(SCORES, TARGET),
            Call(SCORES, TARGET, WEIGHT32, None, 3, 0.25),
            Call(T((3, 11), 1e4, 1e4 + 9, special=[-np.inf]), PADDED, None, "none", only=FLOAT32),
            Call(T((0, 11)), classes((0,), 11, "int32"), None, "sum", only=FLOAT32),
        ],
        rejects=[
            (Call(WEIGHT, TARGET), "`input` has 1 dimensions"),
            (Call(T((37, 0)), TARGET), "`input.shape[1]` is 0"),
            (Call(THREE, BEYOND), "`target` holds 11"),
            (Call(SCORES, TARGET, reduction="all"), "`reduction` is 'all'"),
            (Call(SCORES, TARGET, label_smoothing=2), "`label_smoothing` is 2.0"),
            (Call(SCORES, TARGET, lse_square_scale_for_zloss=0.5), "`lse_square_scale_for_zloss` is 0.5"),
            (Call(SCORES, TARGET, return_zloss=True), "`return_zloss` is True"),
        ],
        large=Call(LARGE, LARGE_TARGET),
    ),
    "CrossEntropyLossGrad": Case(
        cross_entropy_loss_grad,
        [
            Call(TOTAL, T((37, 11), -6, 0), TARGET),
            Call(TOTAL, T((37, 11), -6, 0), TARGET, WEIGHT32, ignore_index=3, label_smoothing=0.25),
            Call(T((3,)), THREE, PADDED, reduction="none", label_smoothing=0.5, only=FLOAT32),
            Call(TOTAL, THREE, IGNORED, only=FLOAT32),
            Call(TOTAL, T((0, 11)), classes((0,), 11), reduction="sum", only=FLOAT32),
        ],
        rejects=[
            (Call(TOTAL, SCORES, TARGET, reduction="none"), "`grad_loss.shape` is []"),
            (Call(TOTAL, THREE, PADDED, lse_square_scale_for_zloss=1), "`lse_square_scale_for_zloss` is 1"),
        ],
        large=Call(TOTAL, LARGE, LARGE_TARGET),
    ),
    "SoftmaxCrossEntropyWithLogits": Case(
        softmax_cross_entropy,
        [
            Call(T((13, 129), -30, 30, special=[-np.inf, np.nan]), T((13, 129), 0.01, 1)),
            Call(T((3, 0)), T((3, 0)), only=FLOAT32),
        ],
        rejects=[
            (Call(WEIGHT, WEIGHT), "`features` has 1 dimensions"),
            (Call(SCORES, WEIGHT), "`labels.shape` is [11]"),
        ],
        large=Call(LARGE, LARGE),
    ),
    "MultilabelMarginLoss": Case(
        multilabel_margin_loss,
        [
            Call(SCORES, T(SCORES.shape, -1, 10, "int32")),
            Call(T((4, 4)), LABELS, 0, only=FLOAT32),
            Call(T((4,)), T(values=[2, 0, -1, 3], dtype="int64"), 0, only=FLOAT32),
            Call(T((0, 4)), classes((0, 4), 4), 2, only=FLOAT32),
        ],
        rejects=[
            (Call(IMAGE, PADDED), "`self` has 4 dimensions"),
            (Call(SCORES, TARGET), "`target.shape` is [37]"),
            (Call(T((0,)), classes((0,), 1)), "`self.shape[-1]` is 0"),
            (Call(T((3,)), BEYOND), "`target` holds 11, and its values must be from -1 to 2"),
        ],
        large=Call(T((4096, 64)), T((4096, 64), -1, 63, "int64")),
    ),
    "CrossEntropySumExpAndIndexLogit": Case(
        shard,
        [Call(*SHARD, 10, 29), Call(T((0, 4)), classes((0,), 4, "int32"), T((0,)), 0, 4, only=FLOAT32)],
        rejects=[
            (Call(WEIGHT, *SHARD[1:], 0, 11), "`vocab_parallel_logits` has 1 dimensions"),
            (Call(T((5, 7, 0)), *SHARD[1:], 0, 0), "`vocab_parallel_logits.shape[-1]` is 0"),
            (Call(SCORES, *SHARD[1:], 0, 11), "`target.shape` is [5, 7]"),
            (Call(*SHARD[:2], WEIGHT, 0, 19), "`global_logits_max.shape` is [11]"),
            (Call(*SHARD, -1, 18), "`vocab_start_index` is -1"),
            (Call(*SHARD, 10, 30), "`vocab_end_index` is 30; it can be 29"),
        ],
        result_types=lambda dtype: [np.float32] * 3 + [np.int32] * 2,
        large=Call(LARGE, classes((4096,), 8192, "int32"), LARGE_WEIGHT, 0, 4096),
    ),
    "FusedCrossEntropyLossWithMaxSum": Case(
        with_max_sum,
        [
            Call(*SUMS, vocab_parallel_logits=SCORES),
            Call(*SUMS, vocab_parallel_logits=T((37, 11), dtype="float16")),
            Call(*SUMS),
        ],
        rejects=[
            (Call(*SUMS, 0.5), "`label_smoothing` is 0.5"),
            (Call(*SUMS, weight=SCORES), "`weight` is not implemented"),
            (Call(SCORES, *SUMS[1:]), "`logits_max` has 2 dimensions"),
            (Call(WEIGHT, *SUMS[1:]), "`sum_exp_logits.shape` is [37]"),
            (Call(*SUMS[:2], WEIGHT), "`predicted_logits.shape` is [11]"),
            (Call(*SUMS, vocab_parallel_logits=WEIGHT), "`vocab_parallel_logits` has 1 dimensions"),
            (Call(*SUMS, vocab_parallel_logits=THREE), "`vocab_parallel_logits.shape` is [3, 11]"),
        ],
        large=Call(*[LARGE_WEIGHT] * 3, vocab_parallel_logits=LARGE),
    ),
}
