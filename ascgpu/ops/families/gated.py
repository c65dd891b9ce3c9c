"""Gated activations, in which one half of a tensor scales the other, and their gradients."""

from __future__ import annotations

from math import prod
from typing import Annotated, TypeAlias

from ...dtypes import float32, int64
from .. import rules, xp
from ..lazy.tensor import Tensor
from ..table import CHIP_FLOATS, FLOATS, Typing, operator
from .activation_gradients import gelu_slope, swish_and_slope, tanh_slope
from .activations import FAST_GELU_BETA, gelu_form, gelu_v2, sigmoid, silu, swish

Counts: TypeAlias = Annotated[Tensor, (int64,)]


class _Halves:
    """A tensor cut into the `gate`, which is activated, and the `value` that this multiplies."""

    def __init__(
        self, name: str, x: Tensor, dim: int, gate_first: bool = True, interleaved: bool = False
    ) -> None:
        rules.require(x.ndim, f"`{name}` has no dimensions, and must have one to halve")
        self._axis = axis = rules.axis("dim", dim, x.ndim)
        half, odd = divmod(x.shape[axis], 2)
        rules.require(not odd, f"`{name}` has {x.shape[axis]} elements along dimension {axis}, which is odd")
        self._shape, self._order, self._interleaved = x.shape, 1 if gate_first else -1, interleaved
        cuts = (slice(0, None, 2), slice(1, None, 2)) if interleaved else (slice(half), slice(half, None))
        self.gate, self.value = (xp.narrow(x, axis, cut) for cut in cuts[:: self._order])

    def matches(self, **tensors: Tensor) -> None:
        for name, tensor in tensors.items():
            rules.has_shape(name, tensor, self.gate.shape)

    def joined(self, gate: Tensor, value: Tensor) -> Tensor:
        """Two tensors put where the halves came from."""
        parts = [gate, value][:: self._order]
        if self._interleaved:
            return xp.reshape(xp.stack(parts, self._axis + 1), self._shape)
        return xp.concat(parts, self._axis)

    def by_row(self, x: Tensor) -> Tensor:
        """One number for each row, shaped to meet a half. A row is a point of the axes before the cut."""
        return xp.reshape(x, self._shape[: self._axis] + (1,) * (len(self._shape) - self._axis))

    @property
    def rows(self) -> int:
        return prod(self._shape[: self._axis])

    def in_groups(self, group_index: Tensor | None, *results: Tensor) -> list[Tensor]:
        """The results with 0 in each row after those that the groups count."""
        if group_index is None:
            return list(results)
        rules.has_rank("group_index", group_index, 1)
        xp.require_within("group_index", group_index, 0, int64.limits[1])
        count = xp.sum(xp.minimum(group_index, self.rows))  # capped, so that it cannot wrap
        counted = self.by_row(xp.indices([self.rows], 0)) < count
        return [xp.where(counted, each, 0) for each in results]


@operator("Glu", FLOATS)
def glu(self: Tensor, dim: int = -1) -> Tensor:
    """`a * sigmoid(b)`, where `a` and `b` are the halves of `self` along `dim`."""
    halves = _Halves("self", self, dim, gate_first=False)
    return halves.value / (1 + xp.exp(-halves.gate))


@operator("GluBackward", FLOATS, Typing.SAME)
def glu_backward(grad_out: Tensor, self: Tensor, dim: int = -1) -> Tensor:
    """The gradient of `glu`."""
    halves = _Halves("self", self, dim, gate_first=False)
    halves.matches(grad_out=grad_out)
    grad_value = grad_out * sigmoid(halves.gate)
    return halves.joined(grad_value * halves.value / (1 + xp.exp(halves.gate)), grad_value)


@operator("SwiGlu", CHIP_FLOATS, Typing.SAME)
def swi_glu(x: Tensor, dim: int = -1) -> Tensor:
    """`silu(a) * b`, where `a` and `b` are the halves of `x` along `dim`."""
    halves = _Halves("x", x, dim)
    return silu(halves.gate) * halves.value


@operator("SwiGluGrad", CHIP_FLOATS, Typing.SAME)
def swi_glu_grad(y_grad: Tensor, x: Tensor, dim: int = -1) -> Tensor:
    """The gradient of `swi_glu`."""
    halves = _Halves("x", x, dim)
    halves.matches(y_grad=y_grad)
    activated, slope = swish_and_slope(halves.gate)
    return halves.joined(y_grad * slope * halves.value, y_grad * activated)


def _clipped(halves: _Halves, limit: float) -> tuple[Tensor, Tensor]:
    rules.require(limit > 0, f"`limit` is {limit}, and must be above 0")
    return xp.minimum(halves.gate, limit), xp.clip(halves.value, -limit, limit)


@operator("ClippedSwigluV2", CHIP_FLOATS, Typing.SAME)
def clipped_swiglu_v2(
    x: Tensor,
    group_index: Counts | None = None,
    dim: int = -1,
    alpha: float = FAST_GELU_BETA,
    limit: float = 7,
    bias: float = 1,
    interleaved: bool = True,
    clamp_mode: int = 0,
) -> Tensor:
    """`clipped_swiglu`, or with `clamp_mode` 1, `min(silu(a), limit) * clip(b, -limit, limit)`.

    That mode has no `alpha` or `bias`.
    """
    halves = _Halves("x", x, dim, interleaved=interleaved)
    gate, value = _clipped(halves, limit)
    if rules.one_of("clamp_mode", clamp_mode, (0, 1)):
        return halves.in_groups(group_index, xp.minimum(silu(halves.gate), limit) * value)[0]
    return halves.in_groups(group_index, swish(gate, alpha) * (value + bias))[0]


@operator("ClippedSwiglu", CHIP_FLOATS, Typing.SAME)
def clipped_swiglu(
    x: Tensor,
    group_index: Counts | None = None,
    dim: int = -1,
    alpha: float = FAST_GELU_BETA,
    limit: float = 7,
    bias: float = 1,
    interleaved: bool = True,
) -> Tensor:
    """`swish(min(a, limit), alpha) * (clip(b, -limit, limit) + bias)`, for the halves `a` and `b` of `x`.

    With `interleaved` they are the even and odd elements along `dim`. The dimensions before that one number
    the rows, and those after the first `sum(group_index)` are 0.
    """
    return clipped_swiglu_v2(x, group_index, dim, alpha, limit, bias, interleaved)


@operator("ClippedSwigluGrad", CHIP_FLOATS, Typing.SAME)
def clipped_swiglu_grad(
    grad_y: Tensor,
    x: Tensor,
    group_index: Counts | None = None,
    dim: int = -1,
    alpha: float = FAST_GELU_BETA,
    limit: float = 7,
    bias: float = 1,
    interleaved: bool = True,
) -> Tensor:
    """The gradient of `clipped_swiglu`."""
    halves = _Halves("x", x, dim, interleaved=interleaved)
    halves.matches(grad_y=grad_y)
    gate, value = _clipped(halves, limit)
    activated, slope = swish_and_slope(gate, alpha)
    grad_gate = grad_y * slope * (value + bias) * (halves.gate <= limit)
    grad_value = grad_y * activated * (abs(halves.value) <= limit)
    return halves.joined(*halves.in_groups(group_index, grad_gate, grad_value))


@operator("SwigluGroup", CHIP_FLOATS, Typing.SAME)
def swiglu_group(
    x: Tensor,
    weight: Annotated[Tensor, (float32,)] | None = None,
    group_index: Counts | None = None,
    clamp_limit: float = -1,
) -> Tensor:
    """`swi_glu` along the last dimension, times a `weight` for each row.

    Unless `clamp_limit` is -1 the halves are clipped first, and rows are counted, as in `clipped_swiglu`.
    """
    halves = _Halves("x", x, -1)
    rules.require(
        clamp_limit == -1 or clamp_limit > 0, f"`clamp_limit` is {clamp_limit}, and must be -1 or above 0"
    )
    gate, value = _clipped(halves, clamp_limit) if clamp_limit > 0 else (halves.gate, halves.value)
    result = silu(gate) * value
    if weight is not None:
        rules.one_of("weight.size", weight.size, [halves.rows])
        result = result * halves.by_row(weight)
    return halves.in_groups(group_index, result)[0]


@operator("GeGluV3", CHIP_FLOATS, Typing.SAME, outputs=["out", "out_gelu"])
def ge_glu_v3(
    self: Tensor, dim: int = -1, approximate: int = 1, activate_left: bool = False
) -> tuple[Tensor, Tensor]:
    """`ge_glu`, with the halves exchanged if `activate_left`."""
    halves = _Halves("self", self, dim, activate_left)
    activated = gelu_v2(halves.gate, approximate)
    return activated * halves.value, activated


@operator("GeGlu", CHIP_FLOATS, Typing.SAME, outputs=["out", "out_gelu"])
def ge_glu(self: Tensor, dim: int = -1, approximate: int = 1) -> tuple[Tensor, Tensor]:
    """`a * gelu_v2(b, approximate)` and its second factor, for the halves of `self` along `dim`."""
    return ge_glu_v3(self, dim, approximate)


@operator("GeGluV3Backward", CHIP_FLOATS, Typing.SAME)
def ge_glu_v3_backward(
    grad_output: Tensor,
    self: Tensor,
    gelu: Tensor,
    dim: int = -1,
    approximate: int = 1,
    activate_left: bool = False,
) -> Tensor:
    """The gradient of `ge_glu_v3`, whose second result is `gelu`."""
    halves = _Halves("self", self, dim, activate_left)
    halves.matches(grad_output=grad_output, gelu=gelu)
    grad_gate = grad_output * gelu_slope(halves.gate, approximate) * halves.value
    return halves.joined(grad_gate, grad_output * gelu)


@operator("GeGluBackward", CHIP_FLOATS, Typing.SAME)
def ge_glu_backward(
    grad_output: Tensor, self: Tensor, gelu: Tensor, dim: int = -1, approximate: int = 1
) -> Tensor:
    """The gradient of `ge_glu`, whose second result is `gelu`."""
    return ge_glu_v3_backward(grad_output, self, gelu, dim, approximate)


@operator("GeluMul", CHIP_FLOATS, Typing.SAME)
def gelu_mul(input: Tensor, approximate: str | None = "none") -> Tensor:
    """`GELU(a) * b` for the halves of the last dimension. `approximate` is "none" or "tanh"."""
    halves = _Halves("input", input, -1)
    return gelu_v2(halves.gate, gelu_form(approximate)) * halves.value


@operator("FatreluMul", CHIP_FLOATS, Typing.SAME)
def fatrelu_mul(input: Tensor, threshold: Tensor) -> Tensor:
    """`a * b` for the halves of the last dimension, with 0 for an `a` below the one `threshold`."""
    halves = _Halves("input", input, -1)
    rules.one_of("threshold.size", threshold.size, [1])
    return xp.where(halves.gate < xp.reshape(threshold, ()), 0, halves.gate) * halves.value


def _capped_and_slope(x: Tensor, cap: float) -> tuple[Tensor, Tensor]:
    squashed = xp.tanh(x / cap)
    return squashed * cap, tanh_slope(squashed)


@operator("SituGlu", CHIP_FLOATS, Typing.SAME)
def situ_glu(
    x: Tensor, dim: int = -1, beta: float = 1, linear_beta: float = 0, activate_left: bool = True
) -> Tensor:
    """`beta * tanh(a / beta) * sigmoid(a) * b`, where `a` and `b` are the halves of `x` along `dim`.

    A positive `linear_beta` puts `linear_beta * tanh(b / linear_beta)` in place of `b`.
    """
    halves = _Halves("x", x, dim, activate_left)
    value = _capped_and_slope(halves.value, linear_beta)[0] if linear_beta > 0 else halves.value
    return _capped_and_slope(halves.gate, beta)[0] * sigmoid(halves.gate) * value


@operator("SituGluGrad", CHIP_FLOATS, Typing.SAME)
def situ_glu_grad(
    grad_y: Tensor,
    x: Tensor,
    dim: int = -1,
    beta: float = 1,
    linear_beta: float = 0,
    activate_left: bool = True,
) -> Tensor:
    """The gradient of `situ_glu`."""
    halves = _Halves("x", x, dim, activate_left)
    halves.matches(grad_y=grad_y)
    value, value_slope = (
        _capped_and_slope(halves.value, linear_beta) if linear_beta > 0 else (halves.value, 1)
    )
    gate, gate_slope = _capped_and_slope(halves.gate, beta)
    shared = grad_y * sigmoid(halves.gate)
    grad_gate = shared * value * (gate_slope + gate / (1 + xp.exp(halves.gate)))
    return halves.joined(grad_gate, shared * gate * value_slope)
