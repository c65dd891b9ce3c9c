"""The gradients of element-wise activations."""

from __future__ import annotations

import math
from typing import Annotated

from ...dtypes import int8, int32, int64, uint8
from .. import rules, xp
from ..lazy.tensor import Tensor
from ..parameters import Factor, Value
from ..table import CHIP_FLOATS, COMPLEX, FLOATS, REALS, Typing, operator
from .activations import (
    FAST_GELU_BETA,
    GELU_CUBIC,
    GELU_LINEAR,
    SATURATED,
    SELU_ALPHA,
    SELU_SCALE,
    SELU_TYPES,
    as_float,
    gelu_form,
    gelu_odds_against,
    sigmoid,
    slopes_by_channel,
)


def _matches(grad_output: Tensor, x: Tensor) -> None:
    rules.has_shape("grad_output", grad_output, x.shape)


@operator("ThresholdBackward", (*CHIP_FLOATS, int8, uint8, int32, int64), Typing.SAME)
def threshold_backward(grad_output: Tensor, self: Tensor, threshold: Value = 0) -> Tensor:
    """The gradient of `threshold` and `relu`: 0 where `self <= threshold`, and `grad_output` elsewhere."""
    rules.require(not isinstance(threshold, complex), f"`threshold` is {threshold}, and must be real")
    return xp.where(self <= threshold, 0, grad_output)


@operator("LeakyReluBackward", FLOATS)
def leaky_relu_backward(
    grad_output: Tensor, self: Tensor, negative_slope: Factor = 0.01, self_is_result: bool = False
) -> Tensor:
    """The gradient of `leaky_relu`, from its input or, unless the slope is negative, its result."""
    if self_is_result:
        rules.at_least("negative_slope", negative_slope, 0)
    return xp.where(self > 0, grad_output, grad_output * negative_slope)


@operator("PreluBackward", CHIP_FLOATS, Typing.SAME, outputs=["grad_input", "grad_weight"])
def prelu_backward(grad_output: Tensor, self: Tensor, weight: Tensor) -> tuple[Tensor, Tensor]:
    """The gradients of `prelu` by its input and by its weight."""
    rules.stretches_to("grad_output", grad_output, self.shape)
    slopes, positive = slopes_by_channel(self, weight), self > 0
    sharing = [axis for axis, extent in enumerate(slopes.shape) if extent == 1]
    grad_weight = xp.sum(xp.where(positive, 0, grad_output * self), sharing, keepdims=True)
    return xp.where(positive, grad_output, grad_output * slopes), xp.reshape(grad_weight, weight.shape)


@operator("EluBackward", CHIP_FLOATS)
def elu_backward(
    grad_output: Tensor,
    alpha: Factor,
    scale: Factor,
    input_scale: Factor,
    is_result: bool,
    self_or_result: Tensor,
) -> Tensor:
    """The gradient of `elu`, from its input or, unless `alpha` is negative, its result."""
    _matches(grad_output, self_or_result)
    depth = float(alpha) * scale
    if is_result:
        rules.at_least("alpha", alpha, 0)
    height = self_or_result + depth if is_result else xp.exp(self_or_result * input_scale) * depth
    return grad_output * xp.where(self_or_result > 0, scale, height * input_scale)


@operator("SeluBackward", SELU_TYPES, Typing.SAME)
def selu_backward(grad_output: Tensor, result: Tensor) -> Tensor:
    """The gradient of `selu`, from its result. At 0 it has the slope of the positive side."""
    _matches(grad_output, result)
    return grad_output * xp.where(result >= 0, SELU_SCALE, as_float(result) + SELU_ALPHA * SELU_SCALE)


@operator("SigmoidBackward", FLOATS + COMPLEX)
def sigmoid_backward(grad_output: Tensor, output: Tensor) -> Tensor:
    """`grad_output * output * (1 - output)`, with nothing conjugated."""
    return grad_output * (output * (1 - output))


def tanh_slope(output: Tensor) -> Tensor:
    return (1 - output) * (1 + output)


@operator("TanhBackward", FLOATS, Typing.SAME)
def tanh_backward(grad_output: Tensor, output: Tensor) -> Tensor:
    """`grad_output * (1 - output**2)`."""
    return grad_output * tanh_slope(output)


def swish_and_slope(x: Tensor, beta: float = 1) -> tuple[Tensor, Tensor]:
    share = sigmoid(x * beta)
    value = x * share
    return value, share + value * (1 - share) * beta


@operator("SwishBackward", CHIP_FLOATS, Typing.SAME)
def swish_backward(grad_output: Tensor, self: Tensor, beta: Factor | None = None) -> Tensor:
    """The gradient of `swish`."""
    _matches(grad_output, self)
    return grad_output * swish_and_slope(self, 1 if beta is None else beta)[1]


@operator("SiluBackward", CHIP_FLOATS, Typing.SAME)
def silu_backward(grad_output: Tensor, self: Tensor) -> Tensor:
    """The gradient of `silu`."""
    return swish_backward(grad_output, self)


@operator("FastGeluBackward", CHIP_FLOATS, Typing.SAME)
def fast_gelu_backward(grad_output: Tensor, self: Tensor) -> Tensor:
    """The gradient of `fast_gelu`."""
    return swish_backward(grad_output, self, FAST_GELU_BETA)


def gelu_slope(x: Tensor, approximate: int) -> Tensor:
    if not rules.one_of("approximate", approximate, (0, 1)):
        return xp.erfc(x * -math.sqrt(0.5)) * 0.5 + x * xp.exp(x * x * -0.5) * (1 / math.sqrt(math.tau))
    share = 1 / (1 + gelu_odds_against(x))
    bump = x * share * (1 - share)  # multiplied in first: it is 0 wherever x * x overflows
    return share + bump * GELU_LINEAR + bump * x * x * (3 * GELU_CUBIC)


@operator("GeluBackwardV2", CHIP_FLOATS)
def gelu_backward_v2(grad_output: Tensor, self: Tensor, approximate: str = "none") -> Tensor:
    """The gradient of `gelu_v2`. `approximate` is "none" or "tanh"."""
    return grad_output * gelu_slope(self, gelu_form(approximate))


@operator("GeluBackward", CHIP_FLOATS)
def gelu_backward(grad_output: Tensor, self: Tensor) -> Tensor:
    """The gradient of the exact GELU.

    That is as CANN documents it, although `gelu` is the tanh form. The slopes differ by less than 0.001.
    """
    return gelu_backward_v2(grad_output, self)


@operator("SoftplusBackward", FLOATS)
def softplus_backward(
    grad_output: Tensor, self: Annotated[Tensor, REALS], beta: Factor = 1, threshold: Factor = 20
) -> Tensor:
    """The gradient of `softplus`."""
    _matches(grad_output, self)
    scaled = xp.astype(self, xp.result_type(grad_output, self)) * beta
    return grad_output * xp.where(scaled > threshold, 1, sigmoid(scaled))


@operator("LogSigmoidBackward", CHIP_FLOATS, Typing.SAME)
def log_sigmoid_backward(grad_output: Tensor, self: Tensor, buffer: Tensor | None = None) -> Tensor:
    """`grad_output / (1 + exp(self))`. The values of `buffer` are not needed."""
    _matches(grad_output, self)
    if buffer is not None and buffer.size:
        rules.has_shape("buffer", buffer, self.shape)
    return grad_output / (1 + xp.exp(self))


@operator("LogitGrad", CHIP_FLOATS, Typing.SAME)
def logit_grad(x: Tensor, dy: Tensor, eps: float = -1) -> Tensor:
    """`dy / (x * (1 - x))` for `x` from `eps` to `1 - eps`, and 0 beyond.

    With a negative `eps` it is NaN outside 0 to 1.
    """
    rules.has_shape("dy", dy, x.shape)
    if math.isnan(eps):
        return xp.full(x.shape, eps, x.dtype)
    margin, beyond = (0, math.nan) if eps < 0 else (eps, 0)
    return xp.where((x < margin) | (x > 1 - margin), beyond, dy / (x * (1 - x)))


@operator("MishBackward", CHIP_FLOATS)
def mish_backward(grad_output: Tensor, self: Tensor) -> Tensor:
    """The gradient of `mish`."""
    rules.stretches_to("grad_output", grad_output, self.shape)
    capped = xp.minimum(self, SATURATED)
    growth = xp.exp(capped)
    numerator = growth * (growth + 2)
    inverse = 1 / (numerator + 2)
    return grad_output * (inverse * (numerator + capped * growth * (growth + 1) * 4 * inverse))


@operator("HardsigmoidBackward", CHIP_FLOATS)
def hardsigmoid_backward(grad_output: Tensor, self: Tensor) -> Tensor:
    """`grad_output / 6` where `abs(self) < 3`, and 0 elsewhere."""
    _matches(grad_output, self)
    return xp.where(abs(self) < 3, grad_output * (1 / 6), 0)


def _hardswish_gradient(grad_output: Tensor, x: Tensor, straight: Tensor) -> Tensor:
    _matches(grad_output, x)
    return grad_output * xp.where(straight, x > 0, (x + 1.5) * (1 / 3))


@operator("HardswishBackward", CHIP_FLOATS, Typing.SAME)
def hardswish_backward(grad_output: Tensor, self: Tensor) -> Tensor:
    """The gradient of `hardswish`, with the curve's slopes at -3 and 3."""
    return _hardswish_gradient(grad_output, self, abs(self) > 3)


@operator("HardswishBackwardV2", CHIP_FLOATS, Typing.SAME)
def hardswish_backward_v2(grad_output: Tensor, self: Tensor) -> Tensor:
    """The gradient of `hardswish`, with slopes of 0 at -3 and 1 at 3."""
    return _hardswish_gradient(grad_output, self, abs(self) >= 3)


@operator("HardtanhBackward", CHIP_FLOATS, Typing.SAME)
def hardtanh_backward(grad_output: Tensor, self: Tensor, min: Factor = -1, max: Factor = 1) -> Tensor:
    """0 where `self < min` or `self > max`, and `grad_output` elsewhere.

    Unlike PyTorch, it lets the gradient through at the bounds themselves.
    """
    _matches(grad_output, self)
    return xp.where((self < min) | (self > max), 0, grad_output)


@operator("HardshrinkBackward", CHIP_FLOATS, Typing.SAME)
def hardshrink_backward(grad_output: Tensor, self: Tensor, lambd: Factor = 0.5) -> Tensor:
    """0 where `abs(self) <= lambd`, and `grad_output` elsewhere. A negative `lambd` counts as 0."""
    return threshold_backward(grad_output, abs(self), max(lambd, 0))


@operator("SoftshrinkBackward", CHIP_FLOATS, Typing.SAME)
def softshrink_backward(grad_output: Tensor, self: Tensor, lambd: Factor = 0.5) -> Tensor:
    """0 where `abs(self) <= lambd`, and `grad_output` elsewhere."""
    rules.at_least("lambd", lambd, 0)
    return hardshrink_backward(grad_output, self, lambd)
