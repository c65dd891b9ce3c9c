"""Arithmetic, comparisons, selection and activations."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Annotated

from ...dtypes import ALL, DType, bool_, int8, int32, int64
from .. import rules, xp
from ..families import (
    activations,
    arithmetic,
    bitwise,
    combining,
    compare,
    division,
    gated,
    powers,
    rounding,
    selection,
    special,
    trigonometry,
)
from ..families.cast import cast as converted
from ..lazy.tensor import Tensor
from ..parameters import Mask
from ..table import CHIP_FLOATS, COMPLEX, FLOATS, INTEGERS, NUMBERS, REALS, WIDE_UNSIGNED, Output, Typing
from . import op_type

_BITS = INTEGERS + WIDE_UNSIGNED
_WORDS = (int32, int64)
_SAME, _BOOL = Output("y"), Output("y", bool_)
_NATURAL = -1.0
"""The `base` that stands for e."""


def _unary(types: Sequence[DType], y: Output = _SAME, /, **functions: Callable[[Tensor], Tensor]) -> None:
    def adapted(function: Callable[[Tensor], Tensor]) -> Callable[[Tensor], Tensor]:
        def unary(x: Tensor) -> Tensor:
            return function(x)

        return unary

    for name, function in functions.items():
        op_type(name, types, 1, outputs=[y], lanewise=True)(adapted(function))


def _binary(
    types: Sequence[DType], y: Output = _SAME, /, **functions: Callable[[Tensor, Tensor], Tensor]
) -> None:
    def adapted(function: Callable[[Tensor, Tensor], Tensor]) -> Callable[[Tensor, Tensor], Tensor]:
        def binary(x1: Tensor, x2: Tensor) -> Tensor:
            return function(x1, x2)

        return binary

    for name, function in functions.items():
        op_type(name, types, 2, outputs=[y], lanewise=True)(adapted(function))


def _namesakes(module: object, names: str) -> Mapping[str, Callable[[Tensor], Tensor]]:
    return {name: getattr(module, name.lower()) for name in names.split()}


def _truncated(x1: Tensor, x2: Tensor) -> Tensor:
    return division.div_mod(x1, x2, mode=1)


def _divided(x1: Tensor, x2: Tensor) -> Tensor:
    return _truncated(x1, x2) if x1.dtype.is_integer else division.div(x1, x2)


_unary(FLOATS, **_namesakes(trigonometry, "Sin Cos Tan Asin Acos Atan Sinh Cosh Asinh Acosh Atanh"))
_unary(FLOATS, **_namesakes(powers, "Sqrt Rsqrt Expm1 Log1p"), **_namesakes(special, "Erf Erfc"))
_unary(FLOATS, **_namesakes(rounding, "Floor Ceil"), Rint=rounding.round, Reciprocal=division.reciprocal)
_unary((int8, *_WORDS, *FLOATS), **_namesakes(arithmetic, "Abs Neg Sign"), Square=powers.square)
_unary(NUMBERS, Relu=activations.relu, Relu6=lambda x: activations.hardtanh(x, 0, 6))
_unary(CHIP_FLOATS, **_namesakes(activations, "Sigmoid Tanh Gelu Selu Mish Softplus"))
_unary(CHIP_FLOATS, FastGelu=activations.fast_gelu, LogSigmoid=activations.log_sigmoid)
_unary(CHIP_FLOATS, HardSwish=activations.hardswish)
_unary(FLOATS, _BOOL, IsFinite=compare.is_finite, IsInf=compare.is_inf, IsNan=xp.isnan)
_unary(_BITS, Invert=bitwise.bitwise_not)
_unary([bool_], LogicalNot=compare.logical_not)
_unary(ALL, Identity=lambda x: x, TensorMove=lambda x: x)
_unary(
    REALS, ZerosLike=lambda x: xp.full(x.shape, 0, x.dtype), OnesLike=lambda x: xp.full(x.shape, 1, x.dtype)
)

_binary(REALS + COMPLEX, Add=arithmetic.add, AddV2=arithmetic.add, Mul=arithmetic.mul)
_binary(NUMBERS + COMPLEX, Sub=arithmetic.sub, Div=_divided)
_binary(FLOATS, RealDiv=division.div, Atan2=trigonometry.atan2)
_binary(NUMBERS, FloorDiv=division.floor_divide, TruncateDiv=_truncated, Pow=powers.pow_tensor_tensor)
_binary(_WORDS + FLOATS, FloorMod=division.remainder_tensor_tensor, Mod=division.fmod_tensor)
_binary(NUMBERS, Maximum=selection.maximum, Minimum=selection.minimum)
_binary(ALL, _BOOL, Equal=compare.eq_tensor, NotEqual=compare.ne_tensor)
_binary(REALS + WIDE_UNSIGNED, _BOOL, Less=compare.lt_tensor, LessEqual=compare.le_tensor)
_binary(REALS + WIDE_UNSIGNED, _BOOL, Greater=compare.gt_tensor, GreaterEqual=compare.ge_tensor)
_binary([bool_], LogicalAnd=compare.logical_and, LogicalOr=compare.logical_or)
_binary(_BITS, BitwiseAnd=bitwise.bitwise_and_tensor, BitwiseOr=bitwise.bitwise_or_tensor)
_binary(_BITS, BitwiseXor=bitwise.bitwise_xor_tensor)


def counted(x: list[Tensor], count: int | None) -> list[Tensor]:
    """A list of inputs, checked against the attribute `N`."""
    rules.require(count in (None, len(x)), f"`N` is {count}, but `x` has {len(x)} tensors")
    return x


@op_type("AddN", NUMBERS, 1, lanewise=True)
def add_n(x: list[Tensor], N: int) -> Tensor:
    return combining.add_n(counted(x, N))


@op_type("Cast", ALL, 1, outputs=[Output("y", "returned")], lanewise=True)
def cast(x: Tensor, dst_type: DType, truncate: bool = False) -> Tensor:
    """`truncate` is reserved in CANN, and changes nothing."""
    return converted(x, dst_type)


def _scaled(x: Tensor, scale: float, shift: float) -> Tensor:
    return x if (scale, shift) == (1, 0) else x * scale + shift


def _log_of_base(base: float) -> float:
    rules.require(base > 0 or base == _NATURAL, f"`base` is {base}, and must be positive, or -1 for e")
    return 1 if base == _NATURAL else math.log(base)


@op_type("Exp", FLOATS, 1, lanewise=True)
def exp(x: Tensor, base: float = _NATURAL, scale: float = 1.0, shift: float = 0.0) -> Tensor:
    return powers.exp(_scaled(x, scale * _log_of_base(base), shift * _log_of_base(base)))


@op_type("Log", REALS, 1, Typing.FLOATING, lanewise=True)
def log(x: Tensor, base: float = _NATURAL, scale: float = 1.0, shift: float = 0.0) -> Tensor:
    rules.require(base != 1, "`base` is 1, which no logarithm has")
    return _scaled(powers.log(_scaled(x, scale, shift)), 1 / _log_of_base(base), 0)


@op_type("Round", _WORDS + FLOATS, 1, lanewise=True)
def round_(x: Tensor, decimals: int = 0) -> Tensor:
    return rounding.round_decimals(x, decimals)


@op_type("Adds", FLOATS, 1, lanewise=True)
def adds(x: Tensor, value: float) -> Tensor:
    return arithmetic.adds(x, value)


@op_type("Muls", FLOATS, 1, lanewise=True)
def muls(x: Tensor, value: float) -> Tensor:
    return arithmetic.muls(x, value)


@op_type("Axpy", FLOATS, 2, lanewise=True)
def axpy(x1: Tensor, x2: Tensor, alpha: float) -> Tensor:
    return arithmetic.add(x1, x2, alpha)


def lone(name: str, x: Tensor) -> Tensor:
    """An input that holds one number, as a 0-d tensor."""
    rules.has_shape(name, x, [], [1])
    return xp.reshape(x, ())


@op_type("Addcmul", NUMBERS, 4)
def addcmul(input_data: Tensor, x1: Tensor, x2: Tensor, value: Tensor) -> Tensor:
    return arithmetic.addcmul(input_data, x1 * lone("value", value), x2)


@op_type("Addcdiv", FLOATS, 4)
def addcdiv(input_data: Tensor, x1: Tensor, x2: Tensor, value: Tensor) -> Tensor:
    return arithmetic.addcdiv(input_data, x1 * lone("value", value), x2)


@op_type("Lerp", CHIP_FLOATS, 3, lanewise=True)
def lerp(start: Tensor, end: Tensor, weight: Tensor) -> Tensor:
    return arithmetic.lerp(start, end, weight)


@op_type("ClipByValue ClipByValueV2", NUMBERS, 3, lanewise=True)
def clip_by_value(x: Tensor, clip_value_min: Tensor, clip_value_max: Tensor) -> Tensor:
    return selection.clamp_tensor(x, clip_value_min, clip_value_max)


@op_type("IsClose", NUMBERS, 2, outputs=[_BOOL], lanewise=True)
def is_close(
    x1: Tensor, x2: Tensor, rtol: float = 1e-5, atol: float = 1e-8, equal_nan: bool = False
) -> Tensor:
    return compare.is_close(x1, x2, rtol, atol, equal_nan)


@op_type("Select", ALL, 3, lanewise=True)
def select(condition: Mask, x1: Tensor, x2: Tensor) -> Tensor:
    """A condition of fewer dimensions goes with the first ones, where `SelectV2` would broadcast it."""
    rules.has_shape("x2", x2, x1.shape)
    rules.has_shape("condition", condition, *dict.fromkeys([x1.shape, x1.shape[:1], ()]))
    return selection.s_where(
        xp.reshape(condition, (*condition.shape, *[1] * (x1.ndim - condition.ndim))), x1, x2
    )


@op_type("SelectV2", ALL, 3, outputs=["result"], lanewise=True)
def select_v2(condition: Mask, then: Tensor, else_: Tensor) -> Tensor:
    return selection.s_where(condition, then, else_)


@op_type("MaskedFill", REALS, 3)
def masked_fill(x: Tensor, mask: Annotated[Tensor, (bool_,)], value: Tensor) -> Tensor:
    return selection.s_where(mask, lone("value", value), x)


@op_type("LeakyRelu", CHIP_FLOATS, 1, lanewise=True)
def leaky_relu(x: Tensor, negative_slope: float = 0.0) -> Tensor:
    return activations.leaky_relu(x, negative_slope)


@op_type("Elu", CHIP_FLOATS, 1, lanewise=True)
def elu(x: Tensor, alpha: float = 1.0, scale: float = 1.0, input_scale: float = 1.0) -> Tensor:
    return activations.elu(x, alpha, scale, input_scale)


@op_type("GeluV2", CHIP_FLOATS, 1, lanewise=True)
def gelu_v2(x: Tensor, approximate: str = "none") -> Tensor:
    return activations.gelu_v2(x, activations.gelu_form(approximate))


@op_type("Swish", CHIP_FLOATS, 1, lanewise=True)
def swish(x: Tensor, scale: float = 1.0) -> Tensor:
    return activations.swish(x, scale)


@op_type("SoftplusV2", CHIP_FLOATS, 1, lanewise=True)
def softplus_v2(x: Tensor, beta: float = 1.0, threshold: float = 20.0) -> Tensor:
    return activations.softplus(x, beta, threshold)


@op_type("HardSigmoid", CHIP_FLOATS, 1, outputs=["output_y"], lanewise=True)
def hard_sigmoid(input_x: Tensor, alpha: float = 1 / 6, beta: float = 0.5) -> Tensor:
    return xp.clip(_scaled(input_x, alpha, beta), 0, 1)


@op_type("SwiGlu", CHIP_FLOATS, 1)
def swi_glu(x: Tensor, dim: int = -1) -> Tensor:
    return gated.swi_glu(x, dim)


@op_type("GLU", CHIP_FLOATS, 1)
def glu(x: Tensor, dim: int = -1) -> Tensor:
    return gated.glu(x, dim)
