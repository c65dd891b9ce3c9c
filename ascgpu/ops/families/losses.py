"""Losses that compare each element with its target. A `reduction` is 0 (none), 1 (mean) or 2 (sum)."""

from __future__ import annotations

from ...dtypes import int64
from .. import rules, xp
from ..lazy.tensor import Tensor
from ..table import CHIP_FLOATS, Typing, operator
from .activations import log_sigmoid, relu, softplus_excess

NONE, MEAN, SUM, BATCH_MEAN = range(4)
REDUCTIONS = (NONE, MEAN, SUM)
LEAST_BETA = 2.0**-126
"""A smaller one is not a normal float32, and counts as 0."""
_LEAST_LOG = -100


def reduced(losses: Tensor, reduction: int, axis: int | None = None) -> Tensor:
    if rules.one_of("reduction", reduction, REDUCTIONS) == NONE:
        return losses
    return (xp.mean if reduction == MEAN else xp.sum)(losses, axis)


def weighted(x: Tensor, weight: Tensor | None, name: str = "weight") -> Tensor:
    if weight is None:
        return x
    rules.stretches_to(name, weight, x.shape)
    return x * weight


@operator("L1Loss", (*CHIP_FLOATS, int64))
def l1_loss(self: Tensor, target: Tensor, reduction: int = MEAN) -> Tensor:
    """`abs(self - target)`. `reduction` is 0 (none), 1 (mean) or 2 (sum), as for every loss."""
    rules.require(
        reduction != MEAN or not self.dtype.is_integer,
        "`reduction` is 1 (mean), for which `self` or `target` must be of a float type",
    )
    return reduced(abs(self - target), reduction)


def _squared_error(x: Tensor, target: Tensor) -> Tensor:
    error = x - target
    return error * error


@operator("MseLoss", CHIP_FLOATS)
def mse_loss(self: Tensor, target: Tensor, reduction: int = MEAN) -> Tensor:
    """`(self - target) ** 2`, reduced."""
    return reduced(_squared_error(self, target), reduction)


@operator("MseLossOut", CHIP_FLOATS)
def mse_loss_out(self: Tensor, target: Tensor, reduction: int = MEAN) -> Tensor:
    """`(self - target) ** 2`, reduced along the first dimension alone."""
    return reduced(_squared_error(self, target), reduction, axis=0)


@operator("SmoothL1Loss", CHIP_FLOATS)
def smooth_l1_loss(self: Tensor, target: Tensor, reduction: int = MEAN, beta: float = 1) -> Tensor:
    """`d**2 / (2 * beta)` where `d = abs(self - target)` is below `beta`, else `d - beta / 2`; reduced."""
    rules.at_least("beta", beta, 0)
    if beta < LEAST_BETA:
        return l1_loss(self, target, reduction)
    distance = abs(self - target)
    curved = xp.minimum(distance, beta)
    return reduced(curved * (0.5 / beta) * curved + (distance - curved), reduction)


@operator("SoftMarginLoss", CHIP_FLOATS)
def soft_margin_loss(self: Tensor, target: Tensor, reduction: int = MEAN) -> Tensor:
    """`log(1 + exp(-self * target))`, reduced."""
    return reduced(-log_sigmoid(self * target), reduction)


@operator("BinaryCrossEntropy", CHIP_FLOATS, Typing.SAME)
def binary_cross_entropy(
    self: Tensor, target: Tensor, weight: Tensor | None = None, reduction: int = MEAN
) -> Tensor:
    """`-weight * (target * log(self) + (1 - target) * log(1 - self))`, reduced.

    Each logarithm is at least -100, as in PyTorch. A `self` outside 0 to 1 gives NaN.
    """
    rules.has_shape("target", target, self.shape)
    log_yes, log_no = (xp.maximum(each, _LEAST_LOG) for each in (xp.log(self), xp.log1p(-self)))
    return reduced(weighted((target - 1) * log_no - target * log_yes, weight), reduction)


@operator("BinaryCrossEntropyWithLogits", CHIP_FLOATS, Typing.SAME)
def binary_cross_entropy_with_logits(
    self: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    pos_weight: Tensor | None = None,
    reduction: int = MEAN,
) -> Tensor:
    """The binary cross-entropy of `sigmoid(self)`, with `pos_weight` on the term for a target of 1."""
    rules.has_shape("target", target, self.shape)
    yes, no, excess = weighted(target, pos_weight, "pos_weight"), 1 - target, softplus_excess(self)
    losses = no * relu(self) - yes * xp.minimum(self, 0) + excess * (1 if pos_weight is None else yes + no)
    return reduced(weighted(losses, weight), reduction)


def kl_divisor(x: Tensor, losses: Tensor, reduction: int) -> int:
    rules.one_of("reduction", reduction, (*REDUCTIONS, BATCH_MEAN))
    return {MEAN: losses.size, BATCH_MEAN: x.shape[0] if x.ndim else 1}.get(reduction, 1)


def probability_and_log(target: Tensor, log_target: bool) -> tuple[Tensor, Tensor]:
    return (xp.exp(target), target) if log_target else (target, xp.log(target))


@operator("KlDiv", CHIP_FLOATS)
def kl_div(self: Tensor, target: Tensor, reduction: int = MEAN, log_target: bool = False) -> Tensor:
    """`target * (log(target) - self)`, reduced. `reduction` 3 divides the sum by `len(self)`.

    With `log_target`, `target` holds logarithms. A probability of 0 gives NaN, as CANN documents; PyTorch
    gives 0.
    """
    probability, logarithm = probability_and_log(target, log_target)
    losses = probability * (logarithm - self)
    return losses if reduction == NONE else xp.sum(losses) / kl_divisor(self, losses, reduction)
