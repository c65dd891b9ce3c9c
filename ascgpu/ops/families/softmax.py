"""Softmax and its relatives, and their gradients."""

from __future__ import annotations

from typing import Annotated, TypeAlias

from ...dtypes import bool_, float32
from ...formulas.normalisation import softmax_weight
from .. import rules, xp
from ..lazy.tensor import Tensor
from ..table import CHIP_FLOATS, FLOATS, Typing, operator

Hidden: TypeAlias = Annotated[Tensor, (bool_,)]


@operator("Softmax", FLOATS)
def softmax(self: Tensor, dim: int = -1) -> Tensor:
    """`exp(self) / sum(exp(self))` along `dim`."""
    axis = rules.axis("dim", dim, self.ndim)
    weights: Tensor = softmax_weight(self, xp.max(self, axis, keepdims=True))
    return weights * (1 / xp.sum(weights, axis, keepdims=True))


def peak_and_log_total(x: Tensor, axis: int) -> tuple[Tensor, Tensor]:
    """Two terms of `log(sum(exp(x)))`. They stay apart, because a large peak would round the other away."""
    peak = xp.max(x, axis, keepdims=True)
    return peak, xp.log(xp.sum(softmax_weight(x, peak), axis, keepdims=True))


@operator("LogSoftmax", FLOATS)
def log_softmax(self: Tensor, dim: int = -1) -> Tensor:
    """`self - log(sum(exp(self)))` along `dim`."""
    peak, log_total = peak_and_log_total(self, rules.axis("dim", dim, self.ndim))
    return self - peak - log_total


@operator("SoftmaxBackward", CHIP_FLOATS)
def softmax_backward(grad_output: Tensor, output: Tensor, dim: int = -1) -> Tensor:
    """`output * (grad_output - sum(grad_output * output))` along `dim`."""
    rules.has_shape("grad_output", grad_output, output.shape)
    axis = rules.axis("dim", dim, output.ndim)
    return output * (grad_output - xp.sum(grad_output * output, axis, keepdims=True))


@operator("LogSoftmaxBackward", CHIP_FLOATS)
def log_softmax_backward(grad_output: Tensor, output: Tensor, dim: int = -1) -> Tensor:
    """`grad_output - exp(output) * sum(grad_output)` along `dim`."""
    rules.has_shape("grad_output", grad_output, output.shape)
    axis = rules.axis("dim", dim, output.ndim)
    return grad_output - xp.exp(output) * xp.sum(grad_output, axis, keepdims=True)


def _check_mask(name: str, scores: Tensor, mask: Tensor, fix_triu_mask: bool) -> None:
    rules.has_rank(name, scores, 4)
    rules.has_rank("mask", mask, 4)
    rules.stretches_to("mask", mask, scores.shape)
    rules.one_of("fix_triu_mask", fix_triu_mask, [False])


@operator("ScaledMaskedSoftmax", CHIP_FLOATS, Typing.SAME)
def scaled_masked_softmax(x: Tensor, mask: Hidden, scale: float = 1, fix_triu_mask: bool = False) -> Tensor:
    """`softmax(scale * x)` along the last of 4 dimensions, leaving out the places where `mask` is true.

    A row that is masked throughout comes out uniform. `fix_triu_mask` must be false, as in CANN.
    """
    _check_mask("x", x, mask, fix_triu_mask)
    return softmax(xp.where(mask, -float32.largest, x * scale))


@operator("ScaledMaskedSoftmaxBackward", CHIP_FLOATS, Typing.SAME)
def scaled_masked_softmax_backward(
    grad_output: Tensor, y: Tensor, mask: Hidden, scale: float = 1, fix_triu_mask: bool = False
) -> Tensor:
    """The gradient of `scaled_masked_softmax`, from its result."""
    _check_mask("y", y, mask, fix_triu_mask)
    return xp.where(mask, 0, softmax_backward(grad_output, y) * scale)


@operator("MaskedSoftmaxWithRelPosBias", CHIP_FLOATS, Typing.SAME)
def masked_softmax_with_rel_pos_bias(
    x: Tensor,
    atten_mask: Tensor | None,
    relative_pos_bias: Tensor,
    scale_value: float = 1,
    inner_precision_mode: int = 0,
) -> Tensor:
    """`softmax(scale_value * x + atten_mask + relative_pos_bias)`, a mask per window and a bias per head.

    `x` is [batch, windows, heads, queries, keys], or has the first two merged. Every `inner_precision_mode`
    works in float32.
    """
    rules.has_rank("x", x, 4, 5)
    head, plane = x.shape[-3:], x.shape[-2:]
    rules.has_shape("relative_pos_bias", relative_pos_bias, head, (1, *head), (1, 1, *head))
    bias = xp.reshape(relative_pos_bias, head)
    if atten_mask is None:
        return softmax(x * scale_value + bias)
    rules.has_rank("atten_mask", atten_mask, 3, 4, 5)
    windows = x.shape[1] if x.ndim == 5 else atten_mask.shape[atten_mask.ndim == 5]
    each = (windows, 1, *plane)
    rules.has_shape("atten_mask", atten_mask, (windows, *plane), each, (1, *each))
    batch = x.shape[0] if x.ndim == 5 else x.shape[0] // max(windows, 1)
    rules.require(
        x.ndim == 5 or batch * windows == x.shape[0],
        f"`atten_mask` has {windows} windows, which must divide the first dimension of `x`, {x.shape[0]}",
    )
    scores = xp.reshape(x, (batch, windows, *head)) * scale_value + xp.reshape(atten_mask, each) + bias
    return xp.reshape(softmax(scores), x.shape)
