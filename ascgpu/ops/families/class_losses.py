"""Losses over a score for each class, and their gradients."""

from __future__ import annotations

from typing import Annotated, TypeAlias

from ...dtypes import bfloat16, float32, int32, int64, uint8
from .. import rules, xp
from ..lazy.tensor import Tensor
from ..parameters import Indices
from ..table import CHIP_FLOATS, Output, Typing, operator
from .activations import relu
from .losses import MEAN, NONE, REDUCTIONS, SUM, reduced, weighted
from .softmax import log_softmax, peak_and_log_total

Classes: TypeAlias = Annotated[Tensor, (uint8, int32, int64)]
ClassWeights: TypeAlias = Annotated[Tensor, (float32,)]
_LOSS_AND_WEIGHT = ("out", "total_weight")
_IGNORED = -100


class _Targets:
    """Each sample's class and weight, shaped as the scores are but for an extent of 1 on the class axis."""

    def __init__(
        self, scores: Tensor, target: Tensor, weight: Tensor | None, reduction: int, ignore_index: int
    ) -> None:
        self.axis = axis = min(1, scores.ndim - 1)
        self._shape = scores.shape[:axis] + scores.shape[axis + 1 :]
        self._reduction = rules.one_of("reduction", reduction, REDUCTIONS)
        rules.has_shape("target", target, self._shape, *[(1,)] * (not self._shape))
        target = xp.astype(self._by_sample(target), int64)
        self._counted = target != ignore_index
        self.classes = xp.checked_index("target", self.counted(target), scores.shape[axis], negative=False)
        if weight is None:
            self.weights = xp.astype(self._counted, float32)
        else:
            rules.has_shape("weight", weight, [scores.shape[axis]])
            self.weights = self.counted(xp.take(weight, self.classes, 0))

    def _by_sample(self, x: Tensor) -> Tensor:
        return xp.expand_dims(xp.reshape(x, self._shape), self.axis)

    def counted(self, x: Tensor) -> Tensor:
        """With 0 for the samples that are ignored."""
        return xp.where(self._counted, x, 0)

    def chosen(self, scores: Tensor) -> Tensor:
        return xp.pick(scores, {self.axis: self.classes})

    def reduced(self, losses: Tensor) -> tuple[Tensor, Tensor]:
        """The loss, whose mean is a weighted one, and the total weight."""
        losses, total_weight = self.counted(losses), xp.sum(self.weights)
        if self._reduction == NONE:
            return xp.squeeze(losses, self.axis), total_weight
        return xp.sum(losses) / (total_weight if self._reduction == MEAN else 1), total_weight

    def shared(self, name: str, grad: Tensor, total_weight: Tensor) -> Tensor:
        """The gradient that reaches each sample's loss."""
        if self._reduction == NONE and self._shape:
            rules.has_shape(name, grad, self._shape)
            return self.counted(self._by_sample(grad))
        rules.has_shape(name, grad, (), (1,))
        return self.counted(xp.reshape(grad, ()) / (total_weight if self._reduction == MEAN else 1))


def _nll(x: Tensor, targets: _Targets) -> tuple[Tensor, Tensor]:
    return targets.reduced(-targets.chosen(x) * targets.weights)


def _nll_gradient(grad_output: Tensor, x: Tensor, targets: _Targets, total_weight: Tensor) -> Tensor:
    rules.one_of("total_weight.size", total_weight.size, [1])
    grad = targets.shared("grad_output", -grad_output, xp.reshape(total_weight, ())) * targets.weights
    return xp.put(xp.full(x.shape, 0, x.dtype), {targets.axis: targets.classes}, grad)


@operator("NLLLoss", CHIP_FLOATS, Typing.SAME, outputs=_LOSS_AND_WEIGHT)
def nll_loss(
    self: Tensor, target: Classes, weight: Tensor, reduction: int = MEAN, ignore_index: int = _IGNORED
) -> tuple[Tensor, Tensor]:
    """`-weight[target] * self[..., target]`, reduced, and the total weight, by which a mean is divided."""
    rules.has_rank("self", self, 1, 2)
    return _nll(self, _Targets(self, target, weight, reduction, ignore_index))


@operator("NLLLoss2d", CHIP_FLOATS, Typing.SAME, outputs=_LOSS_AND_WEIGHT, channels_first=True)
def nll_loss2d(
    self: Tensor, target: Classes, weight: Tensor, reduction: int = MEAN, ignore_index: int = _IGNORED
) -> tuple[Tensor, Tensor]:
    """`nll_loss` for each pixel of [batch, classes, height, width]."""
    rules.has_rank("self", self, 4)
    return _nll(self, _Targets(self, target, weight, reduction, ignore_index))


@operator("NLLLossBackward", CHIP_FLOATS, Typing.SAME)
def nll_loss_backward(
    grad_output: Tensor,
    self: Tensor,
    target: Classes,
    weight: Tensor,
    reduction: int,
    ignore_index: int,
    total_weight: Tensor,
) -> Tensor:
    """The gradient of `nll_loss`."""
    rules.has_rank("self", self, 1, 2)
    targets = _Targets(self, target, weight, reduction, ignore_index)
    return _nll_gradient(grad_output, self, targets, total_weight)


@operator("NLLLoss2dBackward", CHIP_FLOATS, Typing.SAME, channels_first=True)
def nll_loss2d_backward(
    grad_output: Tensor,
    self: Tensor,
    target: Classes,
    weight: Tensor,
    reduction: int,
    ignore_index: int,
    total_weight: Tensor,
) -> Tensor:
    """The gradient of `nll_loss2d`."""
    rules.has_rank("self", self, 4)
    targets = _Targets(self, target, weight, reduction, ignore_index)
    return _nll_gradient(grad_output, self, targets, total_weight)


def _numbered(reduction: str | None) -> int:
    numbers = {"none": NONE, "mean": MEAN, "sum": SUM}
    return MEAN if reduction is None else numbers[rules.one_of("reduction", reduction, numbers)]


def _check_cross_entropy(name: str, scores: Tensor, label_smoothing: float, zloss_scale: float) -> None:
    rules.has_rank(name, scores, 2)
    rules.at_least(f"{name}.shape[1]", scores.shape[1], 1)
    rules.require(
        0 <= label_smoothing <= 1, f"`label_smoothing` is {label_smoothing}, and must be from 0 to 1"
    )
    rules.one_of("lse_square_scale_for_zloss", zloss_scale, [0])


@operator(
    "CrossEntropyLoss",
    CHIP_FLOATS,
    Typing.SAME,
    outputs=["loss", "log_prob", Output("zloss", optional=True), Output("lse_for_zloss", optional=True)],
)
def cross_entropy_loss(
    input: Tensor,
    target: Indices,
    weight: ClassWeights | None = None,
    reduction: str | None = "mean",
    ignore_index: int = _IGNORED,
    label_smoothing: float = 0,
    lse_square_scale_for_zloss: float = 0,
    return_zloss: bool = False,
) -> tuple[Tensor, Tensor, None, None]:
    """`nll_loss` of `log_softmax(input)` with smoothed labels, and those log-probabilities.

    `reduction` is "none", "mean" or "sum". The z-loss, which CANN lacks too, is refused, and its two outputs
    are not written.
    """
    _check_cross_entropy("input", input, label_smoothing, lse_square_scale_for_zloss)
    rules.one_of("return_zloss", return_zloss, [False])
    targets = _Targets(input, target, weight, _numbered(reduction), ignore_index)
    terms = xp.concat(peak_and_log_total(input, 1), 1).stored  # one pass then serves both results
    peak, log_total = terms[:, :1], terms[:, 1:]
    log_prob = input - peak - log_total
    losses = (peak - targets.chosen(input) + log_total) * targets.weights
    if label_smoothing:
        uniform = xp.mean(weighted(log_prob, weight), 1, keepdims=True)
        losses = losses * (1 - label_smoothing) - uniform * label_smoothing
    return targets.reduced(losses)[0], log_prob, None, None


@operator("CrossEntropyLossGrad", CHIP_FLOATS, Typing.SAME)
def cross_entropy_loss_grad(
    grad_loss: Tensor,
    log_prob: Tensor,
    target: Annotated[Tensor, (int64,)],
    weight: ClassWeights | None = None,
    grad_zloss: Tensor | None = None,
    lse_for_zloss: Tensor | None = None,
    reduction: str | None = "mean",
    ignore_index: int = _IGNORED,
    label_smoothing: float = 0,
    lse_square_scale_for_zloss: float = 0,
) -> Tensor:
    """The gradient of `cross_entropy_loss`, from its log-probabilities.

    `lse_square_scale_for_zloss` must be 0, and so the z-loss's tensors add nothing.
    """
    _check_cross_entropy("log_prob", log_prob, label_smoothing, lse_square_scale_for_zloss)
    targets = _Targets(log_prob, target, weight, _numbered(reduction), ignore_index)
    grad = targets.shared("grad_loss", grad_loss, xp.sum(targets.weights))
    sharp, probability = (grad * targets.weights * (1 - label_smoothing)).stored, xp.exp(log_prob)
    gradient = (probability - (xp.indices(log_prob.shape, 1) == targets.classes)) * sharp
    if not label_smoothing:
        return gradient
    count = log_prob.shape[1]
    uniform = probability * count - 1 if weight is None else probability * xp.sum(weight) - weight
    return gradient + uniform * (grad * (label_smoothing / count)).stored


@operator("SoftmaxCrossEntropyWithLogits", CHIP_FLOATS, Typing.SAME, outputs=["loss", "backprop"])
def softmax_cross_entropy_with_logits(features: Tensor, labels: Tensor) -> tuple[Tensor, Tensor]:
    """`-sum(labels * log_softmax(features))` for each row, and `softmax(features) - labels`."""
    rules.has_rank("features", features, 2)
    rules.has_shape("labels", labels, features.shape)
    log_prob = log_softmax(features)
    return xp.squeeze(-xp.sum(labels * log_prob, 1, keepdims=True), 1), xp.exp(log_prob) - labels


@operator("MultilabelMarginLoss", CHIP_FLOATS, Typing.SAME, outputs=["out", "is_target"])
def multilabel_margin_loss(self: Tensor, target: Indices, reduction: int = MEAN) -> tuple[Tensor, Tensor]:
    """`max(0, 1 - self[j] + self[i]) / classes`, summed over a row's targets `j` and other classes `i`.

    A row of `target` lists classes up to its first -1, and one that is listed twice counts once. The second
    result marks them with 1.
    """
    rules.has_rank("self", self, 1, 2)
    rules.has_shape("target", target, self.shape)
    count = self.shape[-1]
    rules.at_least("self.shape[-1]", count, 1)
    xp.require_within("target", target, -1, count - 1)
    listed = xp.cumulative_min(target, -1).stored >= 0
    tally = xp.put(xp.full(self.shape, 0, int32), {self.ndim - 1: xp.maximum(target, 0)}, listed, "add")
    is_target = tally > 0
    margins = relu(1 - self[..., None] + self[..., None, :])
    pairs = xp.where(is_target[..., None] & ~is_target[..., None, :], margins, 0)
    return reduced(xp.sum(pairs, (-2, -1)) / count, reduction), is_target


@operator(
    "CrossEntropySumExpAndIndexLogit",
    (bfloat16, float32),
    Typing.SAME,
    outputs=[
        *(Output(name, float32) for name in ("predicted_logits", "sum_exp_logits", "exp_logits")),
        *(Output(name, int32) for name in ("target_offset", "target_mask")),
    ],
)
def cross_entropy_sum_exp_and_index_logit(
    vocab_parallel_logits: Tensor,
    target: Annotated[Tensor, (int32,)],
    global_logits_max: Tensor,
    vocab_start_index: int,
    vocab_end_index: int,
) -> tuple[Tensor, Tensor, Tensor, Tensor, Tensor]:
    """One shard's part of a cross-entropy whose vocabulary is split between devices.

    With the maximum taken off the logits, it gives the target's logit, the sum of the exponentials, the
    exponentials, the target's index in the shard, and 1 where the target lies outside it. There the logit
    and the index are 0.
    """
    logits = vocab_parallel_logits
    rules.has_rank("vocab_parallel_logits", logits, 2, 3)
    rules.at_least("vocab_parallel_logits.shape[-1]", logits.shape[-1], 1)
    rules.has_shape("target", target, logits.shape[:-1])
    rules.has_shape("global_logits_max", global_logits_max, target.shape)
    rules.at_least("vocab_start_index", vocab_start_index, 0)
    rules.one_of("vocab_end_index", vocab_end_index, [vocab_start_index + logits.shape[-1]])
    outside = (target < vocab_start_index) | (target >= vocab_end_index)
    offset = xp.where(outside, 0, target - vocab_start_index)
    predicted = xp.pick(logits, {target.ndim: offset[..., None]})[..., 0] - global_logits_max
    exponentials = xp.exp(logits - global_logits_max[..., None])
    return xp.where(outside, 0, predicted), xp.sum(exponentials, -1), exponentials, offset, outside


@operator(
    "FusedCrossEntropyLossWithMaxSum",
    (float32,),
    Typing.SAME,
    outputs=["loss", Output("soft_max", optional=True)],
)
def fused_cross_entropy_loss_with_max_sum(
    logits_max: Tensor,
    sum_exp_logits: Tensor,
    predicted_logits: Tensor,
    label_smoothing: float = 0,
    input: Tensor | None = None,
    weight: Tensor | None = None,
    vocab_parallel_logits: Annotated[Tensor, CHIP_FLOATS] | None = None,
) -> tuple[Tensor, Tensor | None]:
    """`log(sum_exp_logits) - predicted_logits`, and the softmax of a shard's logits if they are given.

    `label_smoothing`, `input` and `weight` are refused, as in CANN.
    """
    rules.one_of("label_smoothing", label_smoothing, [0])
    rules.not_implemented(input=input, weight=weight)
    rules.has_rank("logits_max", logits_max, 1)
    rules.has_shape("sum_exp_logits", sum_exp_logits, logits_max.shape)
    rules.has_shape("predicted_logits", predicted_logits, logits_max.shape)
    loss, logits = xp.log(sum_exp_logits) - predicted_logits, vocab_parallel_logits
    if logits is None:
        return loss, None
    rules.has_rank("vocab_parallel_logits", logits, 2)
    rules.has_shape("vocab_parallel_logits", logits, (logits_max.size, logits.shape[1]))
    return loss, xp.exp(logits - logits_max[:, None]) / sum_exp_logits[:, None]
