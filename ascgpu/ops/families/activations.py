"""Element-wise activations. Where a formula's cases leave NaN out, it passes through."""

from __future__ import annotations

import math

from ...dtypes import bool_, float16, float32, float64, int8, int32, int64
from .. import rules, xp
from ..lazy.tensor import Tensor
from ..parameters import Factor, Scalar
from ..table import CHIP_FLOATS, INTEGERS, NUMBERS, Output, Typing, operator

FAST_GELU_BETA = 1.702
SELU_ALPHA, SELU_SCALE = 1.6732632423543772, 1.0507009873554805
SELU_TYPES = (*CHIP_FLOATS, int8, int32)
GELU_LINEAR = math.sqrt(8 / math.pi)
GELU_CUBIC = 0.044715 * GELU_LINEAR
"""The tanh form of GELU is `x * sigmoid(GELU_LINEAR * x + GELU_CUBIC * x**3)`, which does not cancel."""
SATURATED = 20
"""From here on, `1 + exp(-x)` is 1 in float32."""


@operator("Relu", (*CHIP_FLOATS, int8, int32, int64), Typing.SAME, in_place=True)
def relu(self: Tensor) -> Tensor:
    """`max(self, 0)`."""
    return xp.maximum(self, 0)


@operator("AddRelu", (*CHIP_FLOATS, *INTEGERS), in_place=True)
def add_relu(self: Tensor, other: Tensor, alpha: Factor = 1) -> Tensor:
    """`max(self + alpha * other, 0)`."""
    return relu(self + other * alpha)


@operator("SquaredRelu", CHIP_FLOATS, Typing.SAME)
def squared_relu(input: Tensor) -> Tensor:
    """`max(input, 0) ** 2`."""
    positive = relu(input)
    return positive * positive


@operator("LeakyRelu", CHIP_FLOATS, in_place=True)
def leaky_relu(self: Tensor, negative_slope: Factor = 0.01) -> Tensor:
    """`max(self, 0) + negative_slope * min(self, 0)`."""
    if 0 < negative_slope <= 1:
        return xp.maximum(self, self * negative_slope)
    return relu(self) + xp.minimum(self, 0) * negative_slope


def slopes_by_channel(x: Tensor, weight: Tensor) -> Tensor:
    """PReLU's weight with the axes of its input."""
    channels = x.shape[1] if x.ndim > 1 else 1
    rules.require(
        weight.size in (1, channels),
        f"`weight` has {weight.size} elements, and must have 1, or one for each of {channels} channels",
    )
    return xp.reshape(weight, [weight.size if axis == 1 else 1 for axis in range(x.ndim)])


@operator("Prelu", CHIP_FLOATS)
def prelu(self: Tensor, weight: Tensor) -> Tensor:
    """`max(self, 0) + weight * min(self, 0)`, with one weight, or one for each index of dimension 1."""
    return relu(self) + xp.minimum(self, 0) * slopes_by_channel(self, weight)


@operator("Threshold", (*CHIP_FLOATS, *INTEGERS), in_place=True)
def threshold(self: Tensor, threshold: Scalar, value: Scalar) -> Tensor:
    """`value` where `self <= threshold`, and `self` elsewhere."""
    return xp.where(self <= threshold, value, self)


@operator("Heaviside", CHIP_FLOATS, Typing.SAME)
def heaviside(input: Tensor, values: Tensor) -> Tensor:
    """1 where `input` is positive, `values` where it is 0, and 0 elsewhere."""
    return xp.where(input == 0, values, input > 0)


@operator("Elu", CHIP_FLOATS, in_place=True)
def elu(self: Tensor, alpha: Factor = 1, scale: Factor = 1, input_scale: Factor = 1) -> Tensor:
    """`scale * self` where `self` is positive, else `scale * alpha * (exp(input_scale * self) - 1)`."""
    return relu(self) * scale + xp.expm1(xp.minimum(self, 0) * input_scale) * (float(alpha) * scale)


@operator("Celu", CHIP_FLOATS, in_place=True)
def celu(self: Tensor, alpha: Factor = 1) -> Tensor:
    """`self` where it is positive, else `alpha * (exp(self / alpha) - 1)`."""
    rules.require(alpha != 0, "`alpha` is 0, and can be any other number")
    return elu(self, alpha, 1, 1 / alpha)


def as_float(x: Tensor) -> Tensor:
    """Integers become float64, which holds every int32."""
    return xp.astype(x, float64) if x.dtype.is_integer else x


@operator("Selu", SELU_TYPES, Typing.SAME, in_place=True)
def selu(self: Tensor) -> Tensor:
    """`elu` with the self-normalising `alpha` 1.6733 and `scale` 1.0507. Integer results are truncated."""
    return elu(as_float(self), SELU_ALPHA, SELU_SCALE)


@operator("Sigmoid", CHIP_FLOATS, in_place=True)
def sigmoid(self: Tensor) -> Tensor:
    """`1 / (1 + exp(-self))`."""
    return 1 / (1 + xp.exp(-self))


@operator("Tanh", (*CHIP_FLOATS, bool_, *INTEGERS), Typing.FLOATING, in_place=True)
def tanh(self: Tensor) -> Tensor:
    """The hyperbolic tangent."""
    return xp.tanh(self)


@operator("Swish", CHIP_FLOATS, Typing.SAME)
def swish(self: Tensor, beta: Factor | None = None) -> Tensor:
    """`self * sigmoid(beta * self)`. `beta` is 1 unless it is given."""
    return self / (1 + xp.exp(self * (-1.0 if beta is None else -float(beta))))


@operator("Silu", CHIP_FLOATS, Typing.SAME)
def silu(self: Tensor) -> Tensor:
    """`self * sigmoid(self)`."""
    return swish(self)


@operator("FastGelu", CHIP_FLOATS, Typing.SAME)
def fast_gelu(self: Tensor) -> Tensor:
    """`self * sigmoid(1.702 * self)`."""
    return swish(self, FAST_GELU_BETA)


def gelu_odds_against(x: Tensor) -> Tensor:
    """`exp(-z)`, where the tanh form of GELU is `x * sigmoid(z)`."""
    return xp.exp(x * (x * x * -GELU_CUBIC - GELU_LINEAR))


def gelu_form(approximate: str | None) -> int:
    """The number that stands for a form's name."""
    forms = ("none", "tanh")
    return 0 if approximate is None else forms.index(rules.one_of("approximate", approximate, forms))


@operator("Gelu", CHIP_FLOATS, Typing.SAME)
def gelu(self: Tensor) -> Tensor:
    """GELU's tanh form: `self / 2 * (1 + tanh(sqrt(2 / pi) * (self + 0.044715 * self**3)))`.

    PyTorch's default is the exact form, which is `gelu_v2`.
    """
    return self / (1 + gelu_odds_against(self))


@operator("GeluV2", CHIP_FLOATS, Typing.SAME)
def gelu_v2(x: Tensor, approximate: int = 0) -> Tensor:
    """`x / 2 * (1 + erf(x / sqrt(2)))`, or with `approximate` 1 the tanh form."""
    if rules.one_of("approximate", approximate, (0, 1)):
        return gelu(x)
    return x * 0.5 * xp.erfc(x * -math.sqrt(0.5))


def softplus_excess(x: Tensor) -> Tensor:
    """`softplus(x) - relu(x)`, which cannot overflow."""
    return xp.log1p(xp.exp(-abs(x)))


@operator("Softplus", CHIP_FLOATS)
def softplus(self: Tensor, beta: Factor = 1, threshold: Factor = 20) -> Tensor:
    """`log(1 + exp(beta * self)) / beta`, or `self` where `beta * self > threshold`."""
    scaled = self * beta
    smooth = (relu(scaled) + softplus_excess(scaled)) / beta
    return smooth if beta == 1 and threshold >= SATURATED else xp.where(scaled > threshold, self, smooth)


@operator("LogSigmoid", CHIP_FLOATS, Typing.SAME)
def log_sigmoid(self: Tensor) -> Tensor:
    """`log(sigmoid(self))`."""
    return xp.minimum(self, 0) - softplus_excess(self)


@operator("LogSigmoidForward", CHIP_FLOATS, Typing.SAME, outputs=["out", Output("buffer", optional=True)])
def log_sigmoid_forward(self: Tensor) -> tuple[Tensor, None]:
    """`log(sigmoid(self))`. `buffer` is not written, as the gradient has no need of it."""
    return log_sigmoid(self), None


@operator("Mish", CHIP_FLOATS, Typing.SAME, in_place=True)
def mish(self: Tensor) -> Tensor:
    """`self * tanh(softplus(self))`."""
    growth = xp.exp(xp.minimum(self, SATURATED))
    numerator = growth * (growth + 2)  # tanh(log(y)) is (y**2 - 1) / (y**2 + 1)
    return self * (numerator / (numerator + 2))


@operator("Hardsigmoid", (*CHIP_FLOATS, int32), Typing.SAME, in_place=True)
def hardsigmoid(self: Tensor) -> Tensor:
    """`clip(self / 6 + 1 / 2, 0, 1)`. Integer results are truncated."""
    return xp.clip(self + 3.0, 0, 6) * (1 / 6)


@operator("Hardswish", CHIP_FLOATS, in_place=True)
def hardswish(self: Tensor) -> Tensor:
    """`self * hardsigmoid(self)`."""
    return xp.maximum(self, -3) * hardsigmoid(self)  # so that -inf gives 0


@operator("Hardtanh", NUMBERS, Typing.SAME, in_place=True)
def hardtanh(self: Tensor, clip_value_min: Factor = -1, clip_value_max: Factor = 1) -> Tensor:
    """`clip(self, clip_value_min, clip_value_max)`."""
    bounds = [clip_value_min, clip_value_max]
    rules.require(
        not clip_value_min > clip_value_max,
        f"`clip_value_min` is {clip_value_min}, and must be at most `clip_value_max`, {clip_value_max}",
    )
    if self.dtype.is_integer:  # in which a bound would wrap
        lowest, highest = self.dtype.limits
        bounds = [min(max(bound, lowest), highest) for bound in bounds]
    return xp.clip(self, *bounds)


@operator("Hardshrink", CHIP_FLOATS)
def hardshrink(self: Tensor, lambd: Factor = 0.5) -> Tensor:
    """0 where `abs(self) <= lambd`, and `self` elsewhere."""
    return xp.where(abs(self) <= lambd, 0, self)


@operator("Softshrink", CHIP_FLOATS)
def softshrink(self: Tensor, lambd: Factor = 0.5) -> Tensor:
    """`self` moved toward 0 by `lambd`, and no further than 0."""
    rules.at_least("lambd", lambd, 0)
    return self - xp.clip(self, -lambd, lambd)


@operator("Shrink", (float16, float32))
def shrink(self: Tensor, lambd: Factor = 0.5, bias: Factor = 0) -> Tensor:
    """0 where `abs(self) <= lambd`, and `self - sign(self) * bias` elsewhere."""
    rules.at_least("lambd", lambd, 0)
    return xp.where(abs(self) <= lambd, 0, self - xp.copysign(1, self) * bias)
