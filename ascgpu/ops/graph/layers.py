"""Normalisation, biases by channel, and rotary embedding."""

from __future__ import annotations

from math import prod

from ...dtypes import float32
from .. import rules, xp
from ..families import norms, rope
from ..families.norms import Weights
from ..families.statistics import moments
from ..lazy.tensor import Tensor
from ..parameters import Ints
from ..table import CHIP_FLOATS, NUMBERS, Output
from . import op_type
from .layouts import IMAGES, require_row_major

_MEAN, _RSTD, _VARIANCE = (Output(name, also=(float32,)) for name in ("mean", "rstd", "variance"))
_FLOAT_MEAN, _FLOAT_RSTD = Output("mean", float32), Output("rstd", float32)


@op_type("LayerNormV3", CHIP_FLOATS, 3, outputs=["y", _MEAN, _RSTD])
def layer_norm_v3(
    x: Tensor,
    gamma: Weights,
    beta: Weights,
    begin_norm_axis: int = 0,
    begin_params_axis: int = 0,
    epsilon: float = 1e-5,
) -> tuple[Tensor, Tensor, Tensor]:
    normalised = x.shape[rules.axis("begin_norm_axis", begin_norm_axis, x.ndim) :]
    weighted = x.shape[rules.axis("begin_params_axis", begin_params_axis, x.ndim) :]
    rules.has_shape("gamma", gamma, *dict.fromkeys([weighted, normalised]))
    rules.has_shape("beta", beta, gamma.shape)
    unit, mean, rstd = norms.layer_norm(x, normalised, eps=epsilon)
    return unit * gamma + beta, mean, rstd


@op_type("LayerNorm", CHIP_FLOATS, 3, outputs=["y", _MEAN, _VARIANCE])
def layer_norm(
    x: Tensor,
    gamma: Weights,
    beta: Weights,
    begin_norm_axis: int = 0,
    begin_params_axis: int = 0,
    epsilon: float = 1e-7,
) -> tuple[Tensor, Tensor, Tensor]:
    y, _, _ = layer_norm_v3(x, gamma, beta, begin_norm_axis, begin_params_axis, epsilon)
    return y, *moments(x, range(x.ndim)[begin_norm_axis:])


@op_type("LayerNormV4", CHIP_FLOATS, 4, outputs=["y", _MEAN, _RSTD])
def layer_norm_v4(
    x: Tensor,
    normalized_shape: Ints,
    gamma: Weights | None = None,
    beta: Weights | None = None,
    epsilon: float = 1e-5,
) -> tuple[Tensor, Tensor, Tensor]:
    return norms.layer_norm(x, normalized_shape, gamma, beta, epsilon)


# The prototypes of these have the parameters of their aclnn functions.
op_type("RmsNorm", CHIP_FLOATS, 2, outputs=["y", _FLOAT_RSTD])(norms.rms_norm)
op_type("AddRmsNorm", CHIP_FLOATS, 3, outputs=["y", _FLOAT_RSTD, "x"])(norms.add_rms_norm)
op_type("AddLayerNorm", CHIP_FLOATS, 5, outputs=["y", _FLOAT_MEAN, _FLOAT_RSTD, "x"])(norms.add_layer_norm)
op_type("RotaryPositionEmbedding", CHIP_FLOATS, 3)(rope.rotary_position_embedding)


def _channel_axis(x: Tensor, formats: str, outputs: int, if_nd: str = "NCHW") -> int:
    """Of the first input, whose format the first of so many outputs must not contradict."""
    names = formats.split()
    rules.at_least("x.ndim", x.ndim, 2)
    order = if_nd if rules.one_of("x.format", names[0], ["ND", *IMAGES]) == "ND" else names[0]
    rules.one_of("y.format", names[-outputs], [order, "ND"])
    require_row_major(names)
    return 1 if order == "NCHW" else x.ndim - 1


@op_type("GroupNormV2", CHIP_FLOATS, 3, outputs=["y", _MEAN, _RSTD])
def group_norm_v2(
    x: Tensor,
    gamma: Tensor,
    beta: Tensor,
    num_groups: int,
    formats: str,
    data_format: str = "NHWC",
    eps: float = 1e-5,
    is_training: bool = True,
) -> tuple[Tensor, Tensor, Tensor]:
    """`data_format` is reserved in CANN: the channels are dimension 1 unless `x` is described as NHWC."""
    rules.one_of("is_training", is_training, [True])
    axis = _channel_axis(x, formats, 3)
    x = xp.moveaxis(x, axis, 1)
    y, mean, rstd = norms.group_norm(
        x, gamma, beta, x.shape[0], x.shape[1], prod(x.shape[2:]), num_groups, eps
    )
    return xp.moveaxis(y, 1, axis), mean, rstd


@op_type("BNInfer", CHIP_FLOATS, 5)
def bn_infer(
    x: Tensor, scale: Weights, offset: Weights, mean: Weights, variance: Weights, epsilon: float, formats: str
) -> Tensor:
    axis = _channel_axis(x, formats, 1)
    y = norms.batch_norm(xp.moveaxis(x, axis, 1), scale, offset, mean, variance, eps=epsilon)[0]
    assert y is not None
    return xp.moveaxis(y, 1, axis)


@op_type(
    "BatchNormV3",
    CHIP_FLOATS,
    5,
    outputs=[
        "y",
        *(Output(name, "returned") for name in ("running_mean_out", "running_var_out")),
        *(Output(name, float32) for name in ("save_mean", "save_rstd")),
    ],
)
def batch_norm_v3(
    x: Tensor,
    weight: Weights,
    bias: Weights,
    running_mean: Weights,
    running_var: Weights,
    formats: str,
    epsilon: float = 1e-5,
    momentum: float = 0.1,
    is_training: bool = True,
) -> tuple[Tensor | None, ...]:
    rules.one_of("is_training", is_training, [True])
    axis = _channel_axis(x, formats, 5)
    y, mean, rstd, *running = norms.batch_norm(
        xp.moveaxis(x, axis, 1), weight, bias, running_mean, running_var, True, momentum, epsilon
    )
    assert y is not None
    return xp.moveaxis(y, 1, axis), *running, mean, rstd


@op_type("BiasAdd", NUMBERS, 2)
def bias_add(x: Tensor, bias: Tensor, formats: str, data_format: str = "NHWC") -> Tensor:
    axis = _channel_axis(x, formats, 1, rules.one_of("data_format", data_format, IMAGES))
    described = formats.split()[0]
    rules.require(
        described in ("ND", data_format), f"`data_format` is {data_format!r}, but `x` is {described}"
    )
    rules.has_shape("bias", bias, [x.shape[axis]])
    return x + xp.reshape(bias, (bias.size, *[1] * (x.ndim - axis - 1)))


@op_type("ApplyRotaryPosEmb", CHIP_FLOATS, 4, outputs=["query_out", "key_out"])
def apply_rotary_pos_emb(
    query: Tensor, key: Tensor, cos: Tensor, sin: Tensor, layout: int = 1, rotary_mode: str = "half"
) -> tuple[Tensor, Tensor]:
    rules.one_of("rotary_mode", rotary_mode, ["half"])
    return rope.apply_rotary_pos_emb(query, key, cos, sin, layout)
