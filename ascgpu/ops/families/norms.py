"""Normalisation layers. Their statistics are worked out in float32."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod
from typing import Annotated, TypeAlias

from ...dtypes import bfloat16, float16, float32
from ...formulas.normalisation import reciprocal_deviation
from .. import rules, xp
from ..lazy.tensor import Tensor
from ..parameters import Ints
from ..table import CHIP_FLOATS, Output, Typing, operator
from .activations import silu
from .statistics import moments

Weights: TypeAlias = Annotated[Tensor, CHIP_FLOATS]
"""They may be float32 where the data is not."""
_RSTD = Output("rstd", float32)


def _last_axes(name: str, shape: Sequence[int], x: Tensor) -> range:
    """The axes of `x` that a shape stands for."""
    fits = shape and tuple(shape) == x.shape[-len(shape) :]
    rules.require(fits, f"`{name}` is {list(shape)}, and must be the last one or more of {list(x.shape)}")
    return range(x.ndim - len(shape), x.ndim)


def _require_weights(x: Tensor, shape: Sequence[int], **weights: Tensor | None) -> None:
    for name, each in weights.items():
        if each is not None:
            rules.one_of(f"{name}.dtype", each.dtype, dict.fromkeys([x.dtype, float32]))
            rules.has_shape(name, each, shape)


def _affine(x: Tensor, weight: Tensor | None, bias: Tensor | None, shape: Sequence[int]) -> Tensor:
    """The weight and the bias take this shape to meet `x`."""
    x = x if weight is None else x * xp.reshape(weight, shape)
    return x if bias is None else x + xp.reshape(bias, shape)


def _standardised(x: Tensor, axes: Sequence[int], eps: float) -> tuple[Tensor, Tensor, Tensor]:
    mean, variance = moments(x, axes)
    rstd = reciprocal_deviation(variance, eps)
    return (x - mean) * rstd, mean, rstd


def _rms_scaled(x: Tensor, scale: Tensor, epsilon: float) -> tuple[Tensor, Tensor]:
    rules.at_least("epsilon", epsilon, 0)
    rstd = reciprocal_deviation(
        xp.mean(x * x, _last_axes("gamma.shape", scale.shape, x), keepdims=True), epsilon
    )
    return x * rstd * scale, rstd


@operator("RmsNorm", CHIP_FLOATS, Typing.SAME, outputs=["y", _RSTD])
def rms_norm(x: Tensor, gamma: Weights, epsilon: float = 1e-6) -> tuple[Tensor, Tensor]:
    """`x * rstd * gamma`, and `rstd = 1 / sqrt(mean(x * x) + epsilon)` over the dimensions of `gamma`."""
    _require_weights(x, gamma.shape, gamma=gamma)
    rules.require(gamma.size, f"`gamma` has shape {list(gamma.shape)}, and must not be empty")
    return _rms_scaled(x, gamma, epsilon)


@operator("GemmaRmsNorm", CHIP_FLOATS, Typing.SAME, outputs=["y", _RSTD])
def gemma_rms_norm(x: Tensor, gamma: Tensor, epsilon: float = 1e-6) -> tuple[Tensor, Tensor]:
    """`rms_norm` with the scale `1 + gamma`."""
    return _rms_scaled(x, 1 + gamma, epsilon)


@operator(
    "AddRmsNorm",
    CHIP_FLOATS,
    Typing.SAME,
    outputs=["y", Output("rstd", float32, optional=True), Output("x", optional=True)],
    in_place={"y": "x1", "x": "x2"},
)
def add_rms_norm(
    x1: Tensor, x2: Tensor, gamma: Tensor, epsilon: float = 1e-6
) -> tuple[Tensor, Tensor, Tensor]:
    """`rms_norm` of `x = x1 + x2`, its `rstd`, and `x`. In place, `y` goes to `x1` and `x` to `x2`."""
    rules.has_shape("x2", x2, x1.shape)
    x = x1 + x2
    return *_rms_scaled(x, gamma[0] if gamma.shape[:-1] == (1,) else gamma, epsilon), x


@operator("RmsNormGrad", CHIP_FLOATS, Typing.SAME, outputs=["dx", Output("dgamma", float32)])
def rms_norm_grad(
    dy: Tensor, x: Tensor, rstd: Annotated[Tensor, (float32,)], gamma: Weights
) -> tuple[Tensor, Tensor]:
    """The gradients of `rms_norm` for `x` and `gamma`. `rstd` may have lost its last dimensions of 1."""
    rules.has_shape("dy", dy, x.shape)
    _require_weights(x, gamma.shape, gamma=gamma)
    axes = _last_axes("gamma.shape", gamma.shape, x)
    rows = (*x.shape[: axes.start], *[1] * len(axes))
    rules.has_shape("rstd", rstd, rows, rows[: axes.start])
    rstd = xp.reshape(rstd, rows)
    unit, scaled = x * rstd, dy * gamma
    dx = (scaled - unit * xp.mean(scaled * unit, axes, keepdims=True)) * rstd
    return dx, xp.sum(dy * unit, range(axes.start))


@operator(
    "LayerNorm",
    CHIP_FLOATS,
    Typing.SAME,
    outputs=["out", *(Output(name, also=(float32,), optional=True) for name in ("mean", "rstd"))],
)
def layer_norm(
    input: Tensor,
    normalized_shape: Ints,
    weight: Weights | None = None,
    bias: Weights | None = None,
    eps: float = 1e-5,
) -> tuple[Tensor, Tensor, Tensor]:
    """`(input - mean) * rstd * weight + bias` over the last dimensions, with `mean` and `rstd`."""
    axes = _last_axes("normalized_shape", normalized_shape, input)
    _require_weights(input, normalized_shape, weight=weight, bias=bias)
    unit, mean, rstd = _standardised(input, axes, eps)
    return _affine(unit, weight, bias, normalized_shape), mean, rstd


@operator("AddLayerNorm", CHIP_FLOATS, outputs=["y", Output("mean", float32), _RSTD, "x"])
def add_layer_norm(
    x1: Tensor,
    x2: Tensor,
    gamma: Weights,
    beta: Weights,
    bias: Weights | None = None,
    epsilon: float = 1e-5,
    additional_output: bool = False,
) -> tuple[Tensor, Tensor, Tensor, Tensor | None]:
    """`layer_norm` of `x = x1 + x2 + bias` over the dimensions of `gamma`, and `x` if `additional_output`."""
    rules.has_shape("x2", x2, x1.shape)
    axes = _last_axes("gamma.shape", gamma.shape, x1)
    _require_weights(x1, gamma.shape, gamma=gamma, beta=beta)
    x = x1 + x2
    if bias is not None:
        rules.has_shape("bias", bias, gamma.shape, x.shape)
        x = x + bias
    unit, mean, rstd = _standardised(x, axes, epsilon)
    return unit * gamma + beta, mean, rstd, x if additional_output else None


def _channels(name: str, x: Tensor) -> int:
    rules.at_least(f"{name}.ndim", x.ndim, 2)
    return x.shape[1]


def _by_group(
    x: Tensor, gamma: Tensor | None, beta: Tensor | None, group: int, eps: float
) -> tuple[Tensor, Tensor, Tensor]:
    """The channels are still split into groups in the first result."""
    channels = _channels("self", x)
    divides = group > 0 and not channels % group
    rules.require(divides, f"`group` is {group}, and must be a positive divisor of the {channels} channels")
    rules.require(eps > 0, f"`eps` is {eps}, and must be positive")
    _require_weights(x, [channels], gamma=gamma, beta=beta)
    batch, _, *space = x.shape
    split = (group, channels // group)
    unit, mean, rstd = _standardised(xp.reshape(x, (batch, *split, *space)), range(2, x.ndim + 1), eps)
    y = _affine(unit, gamma, beta, (*split, *[1] * len(space)))
    return y, xp.reshape(mean, (batch, group)), xp.reshape(rstd, (batch, group))


@operator("GroupNorm", CHIP_FLOATS, Typing.SAME, outputs=["out", "mean", "rstd"], channels_first=True)
def group_norm(
    self: Tensor,
    gamma: Tensor | None,
    beta: Tensor | None,
    n: int,
    c: int,
    hxw: int,
    group: int,
    eps: float = 1e-5,
) -> tuple[Tensor, Tensor, Tensor]:
    """Standardise each sample's `group` groups of channels, then scale by `gamma` and add `beta` by channel.

    `n`, `c` and `hxw` repeat the batch size, the channel count and the number of elements in a channel.
    """
    y, mean, rstd = _by_group(self, gamma, beta, group, eps)
    sizes = (*self.shape[:2], prod(self.shape[2:]))
    for name, given, size in zip(("n", "c", "hxw"), (n, c, hxw), sizes, strict=True):
        rules.require(given == size, f"`{name}` is {given}, and must be {size} for shape {list(self.shape)}")
    return xp.reshape(y, self.shape), mean, rstd


@operator(
    "GroupNormSilu",
    CHIP_FLOATS,
    Typing.SAME,
    outputs=["out", *(Output(name, also=(float32,)) for name in ("mean", "rstd"))],
    channels_first=True,
)
def group_norm_silu(
    self: Tensor, gamma: Weights | None, beta: Weights | None, group: int, eps: float = 1e-5
) -> tuple[Tensor, Tensor, Tensor]:
    """`y * sigmoid(y)` for the `y` of `group_norm`, with its `mean` and `rstd`."""
    y, mean, rstd = _by_group(self, gamma, beta, group, eps)
    return xp.reshape(silu(y), self.shape), mean, rstd


@operator("InstanceNorm", (float16, float32), Typing.SAME, outputs=["y", "mean", "variance"])
def instance_norm(
    x: Tensor, gamma: Tensor, beta: Tensor, data_format: str = "NCHW", eps: float = 1e-5
) -> tuple[Tensor, Tensor, Tensor]:
    """Standardise each channel of each image, then scale by `gamma` and add `beta`."""
    rules.has_rank("x", x, 4)
    channel = rules.one_of("data_format", data_format, ("NCHW", "NHWC")).index("C")
    _require_weights(x, [x.shape[channel]], gamma=gamma, beta=beta)
    mean, variance = moments(x, [data_format.index(each) for each in "HW"])
    y = _affine(
        (x - mean) * reciprocal_deviation(variance, eps), gamma, beta, (*gamma.shape, *[1] * (3 - channel))
    )
    return y, mean, variance


def _blended(running: Tensor | None, latest: Tensor, momentum: float) -> Tensor | None:
    if running is None:
        return None
    blend = xp.reshape(running, latest.shape) * (1 - momentum) + latest * momentum
    return xp.reshape(xp.astype(blend, running.dtype), running.shape)


@operator(
    "BatchNorm",
    CHIP_FLOATS,
    Typing.SAME,
    outputs=[
        "output",
        *(Output(name, float32, also=(float16, bfloat16)) for name in ("save_mean", "save_invstd")),
        *(Output(name, "returned") for name in ("running_mean", "running_var")),
    ],
    channels_first=True,
)
def batch_norm(
    input: Tensor,
    weight: Weights | None = None,
    bias: Weights | None = None,
    running_mean: Weights | None = None,
    running_var: Weights | None = None,
    training: bool = False,
    momentum: float = 0.1,
    eps: float = 1e-5,
) -> tuple[Tensor | None, ...]:
    """Standardise each channel by its running statistics, or in `training` by the batch's, which update them.

    Only training gives `save_mean` and `save_invstd`. The latter is `1 / sqrt(var + eps)` as on Ascend 950,
    where A2 and A3 give the variance. `running_var` moves toward the unbiased variance.
    """
    channels = _channels("input", input)
    running = {"running_mean": running_mean, "running_var": running_var}
    _require_weights(input, [channels], weight=weight, bias=bias, **running)
    shape, axes = (1, channels, *[1] * (input.ndim - 2)), [0, *range(2, input.ndim)]
    if not training:
        if running_mean is None or running_var is None:
            raise rules.invalid("`running_mean` and `running_var` must be given unless `training`")
        scale = _affine(reciprocal_deviation(running_var, eps), weight, None, [channels]).stored
        return _affine(input - xp.reshape(running_mean, shape), scale, bias, shape), None, None, None, None
    mean, variance = moments(input, axes)
    rstd, count = reciprocal_deviation(variance, eps), xp.count_of(input, axes)
    latest = mean, variance * (count / max(count - 1, 1))
    return (
        _affine((input - mean) * rstd, weight, bias, shape),
        *(xp.reshape(each, [channels]) for each in (mean, rstd)),
        *(
            _blended(old, new, momentum) if count else None
            for old, new in zip(running.values(), latest, strict=True)
        ),
    )
