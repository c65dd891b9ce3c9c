"""The gradients of losses that compare each element with its target, or each point with its nearest."""

from __future__ import annotations

from typing import Annotated, TypeAlias

from ...dtypes import float16, float32, int32
from .. import rules, xp
from ..lazy.tensor import Tensor
from ..table import CHIP_FLOATS, Typing, operator
from .activations import log_sigmoid, sigmoid
from .losses import LEAST_BETA, MEAN, REDUCTIONS, kl_divisor, probability_and_log, weighted

Nearest: TypeAlias = Annotated[Tensor, (int32,)]
_LEAST_VARIANCE = 1e-12


def _shared(grad: Tensor, reduction: int, count: int) -> Tensor:
    """The gradient that reaches each of `count` losses."""
    return grad / count if rules.one_of("reduction", reduction, REDUCTIONS) == MEAN else grad


@operator("L1LossBackward", CHIP_FLOATS)
def l1_loss_backward(grad_output: Tensor, self: Tensor, target: Tensor, reduction: int = MEAN) -> Tensor:
    """The gradient of `l1_loss`."""
    sign = xp.astype(self > target, float32) - (self < target)
    return sign * _shared(grad_output, reduction, sign.size)


@operator("MseLossBackward", CHIP_FLOATS, Typing.SAME)
def mse_loss_backward(grad_output: Tensor, self: Tensor, target: Tensor, reduction: int = MEAN) -> Tensor:
    """`2 * (self - target) * grad_output`, which for a mean is divided by the size of `self`."""
    return (self - target) * (_shared(grad_output, reduction, self.size) * 2)


@operator("SmoothL1LossBackward", CHIP_FLOATS)
def smooth_l1_loss_backward(
    grad_out: Tensor, self: Tensor, target: Tensor, reduction: int = MEAN, beta: float = 1
) -> Tensor:
    """The gradient of `smooth_l1_loss`."""
    rules.at_least("beta", beta, 0)
    if beta < LEAST_BETA:
        return l1_loss_backward(grad_out, self, target, reduction)
    slope = xp.clip((self - target) / beta, -1, 1)
    return slope * _shared(grad_out, reduction, slope.size)


@operator("SoftMarginLossBackward", CHIP_FLOATS)
def soft_margin_loss_backward(
    grad_output: Tensor, self: Tensor, target: Tensor, reduction: int = MEAN
) -> Tensor:
    """The gradient of `soft_margin_loss`."""
    slope = target / (-1 - xp.exp(self * target))
    return slope * _shared(grad_output, reduction, slope.size)


def _binary_gradient(slope: Tensor, grad_output: Tensor, weight: Tensor | None, reduction: int) -> Tensor:
    rules.stretches_to("grad_output", grad_output, slope.shape)
    return weighted(slope, weight) * _shared(grad_output, reduction, slope.size)


@operator("BinaryCrossEntropyBackward", CHIP_FLOATS)
def binary_cross_entropy_backward(
    grad_output: Tensor, self: Tensor, target: Tensor, weight: Tensor | None = None, reduction: int = MEAN
) -> Tensor:
    """The gradient of `binary_cross_entropy`.

    Its divisor, `self * (1 - self)`, is at least 1e-12, as in PyTorch.
    """
    rules.stretches_to("target", target, self.shape)
    slope = (self - target) / xp.maximum(self * (1 - self), _LEAST_VARIANCE)
    return _binary_gradient(slope, grad_output, weight, reduction)


@operator("BinaryCrossEntropyWithLogitsBackward", CHIP_FLOATS)
def binary_cross_entropy_with_logits_backward(
    grad_output: Tensor,
    self: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    pos_weight: Tensor | None = None,
    reduction: int = MEAN,
) -> Tensor:
    """The gradient of `binary_cross_entropy_with_logits` by `self`."""
    rules.has_shape("target", target, self.shape)
    slope = (1 - target) * sigmoid(self) - weighted(target, pos_weight, "pos_weight") / (1 + xp.exp(self))
    return _binary_gradient(slope, grad_output, weight, reduction)


@operator("BinaryCrossEntropyWithLogitsTargetBackward", CHIP_FLOATS)
def binary_cross_entropy_with_logits_target_backward(
    grad_output: Tensor,
    self: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    pos_weight: Tensor | None = None,
    reduction: int = MEAN,
) -> Tensor:
    """The gradient of `binary_cross_entropy_with_logits` by `target`."""
    rules.has_shape("target", target, self.shape)
    slope = -self
    if pos_weight is not None:
        slope = log_sigmoid(slope) - weighted(log_sigmoid(self), pos_weight, "pos_weight")
    return _binary_gradient(slope, grad_output, weight, reduction)


def _kl_gradient(slope: Tensor, grad_output: Tensor, x: Tensor, reduction: int, by: Tensor) -> Tensor:
    """Summed along the axes on which the argument `by` was broadcast."""
    slope = xp.broadcast_to(slope, rules.broadcast_shapes(slope.shape, x.shape))
    rules.stretches_to("grad_output", grad_output, slope.shape)
    gradient = slope * (grad_output / kl_divisor(x, slope, reduction))
    padded = (1,) * (slope.ndim - by.ndim) + by.shape
    stretched = [axis for axis, extent in enumerate(padded) if extent == 1]
    return xp.reshape(xp.sum(gradient, stretched, keepdims=True), by.shape)


@operator("KlDivBackward", CHIP_FLOATS)
def kl_div_backward(
    grad_output: Tensor, self: Tensor, target: Tensor, reduction: int = MEAN, log_target: bool = False
) -> Tensor:
    """The gradient of `kl_div` by `self`."""
    return _kl_gradient(probability_and_log(target, log_target)[0], -grad_output, self, reduction, by=self)


@operator("KlDivTargetBackward", CHIP_FLOATS)
def kl_div_target_backward(
    grad_output: Tensor, self: Tensor, target: Tensor, reduction: int = MEAN, log_target: bool = False
) -> Tensor:
    """The gradient of `kl_div` by `target`."""
    probability, logarithm = probability_and_log(target, log_target)
    slope = (logarithm - self + 1) * (probability if log_target else 1)
    return _kl_gradient(slope, grad_output, self, reduction, by=target)


def _pull(side: int, points: Tensor, others: Tensor, nearest: Tensor, grad: Tensor) -> Tensor:
    """The gradient by each point of its squared distance from the nearest of the others."""
    rules.has_shape(f"idx{side}", nearest, points.shape[:2])
    rules.has_shape(f"grad_dist{side}", grad, points.shape[:2])
    xp.require_within(f"idx{side}", nearest, 0, others.shape[1] - 1)
    return (points - xp.pick(others, {1: nearest[..., None]})) * (grad[..., None] * 2)


@operator("ChamferDistanceBackward", (float16, float32), outputs=["grad_xyz1", "grad_xyz2"])
def chamfer_distance_backward(
    xyz1: Tensor, xyz2: Tensor, idx1: Nearest, idx2: Nearest, grad_dist1: Tensor, grad_dist2: Tensor
) -> tuple[Tensor, Tensor]:
    """The gradients of the squared distances between two sets of 2-D points and their nearest partners."""
    for name, points in (("xyz1", xyz1), ("xyz2", xyz2)):
        rules.has_rank(name, points, 3)
        rules.has_shape(name, points, (xyz1.shape[0], points.shape[1], 2))
    pull1, pull2 = _pull(1, xyz1, xyz2, idx1, grad_dist1), _pull(2, xyz2, xyz1, idx2, grad_dist2)
    return (
        xp.put(pull1, {1: idx2[..., None]}, -pull2, "add"),
        xp.put(pull2, {1: idx1[..., None]}, -pull1, "add"),
    )
