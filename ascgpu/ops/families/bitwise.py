"""Operations on the bits of integers. On bool they are logical."""

from __future__ import annotations

from ...dtypes import bool_, uint16
from .. import rules, xp
from ..lazy.tensor import Tensor
from ..parameters import Scalar
from ..table import COMPLEX, INTEGERS, NUMBERS, WIDE_UNSIGNED, Output, Typing, operator

_SHIFTED = INTEGERS + WIDE_UNSIGNED
_BITS = (bool_, *_SHIFTED)
_AND_BITS = (bool_, *INTEGERS, uint16)
_ANY_NUMBER = [Output("out", also=NUMBERS + WIDE_UNSIGNED + COMPLEX)]


def _whole(name: str, number: float) -> int:
    if not isinstance(number, int):
        raise rules.invalid(f"`{name}` is {number}, and must be an integer or a bool")
    return number


@operator("BitwiseAndTensor", _AND_BITS, outputs=[Output("out", also=WIDE_UNSIGNED)], in_place=True)
@operator("BitwiseAndTensorOut", _AND_BITS, outputs=[Output("out", also=WIDE_UNSIGNED)], in_place=True)
def bitwise_and_tensor(self: Tensor, other: Tensor) -> Tensor:
    """`self & other`."""
    return self & other


@operator("BitwiseAndScalar", _AND_BITS, outputs=_ANY_NUMBER, in_place=True)
def bitwise_and_scalar(self: Tensor, other: Scalar) -> Tensor:
    """`self & other`, for a number `other`, of which the low bits count."""
    return self & _whole("other", other)


@operator("BitwiseOrTensor", _BITS, outputs=_ANY_NUMBER, in_place=True)
def bitwise_or_tensor(self: Tensor, other: Tensor) -> Tensor:
    """`self | other`."""
    return self | other


@operator("BitwiseOrScalar", _BITS, outputs=_ANY_NUMBER, in_place=True)
def bitwise_or_scalar(self: Tensor, other: Scalar) -> Tensor:
    """`self | other`, for a number `other`, of which the low bits count."""
    return self | _whole("other", other)


@operator("BitwiseXorTensor", _BITS, outputs=_ANY_NUMBER, in_place=True)
def bitwise_xor_tensor(self: Tensor, other: Tensor) -> Tensor:
    """`self ^ other`."""
    return self ^ other


@operator("BitwiseXorScalar", _BITS, outputs=_ANY_NUMBER, in_place=True)
def bitwise_xor_scalar(self: Tensor, other: Scalar) -> Tensor:
    """`self ^ other`, for a number `other`, of which the low bits count."""
    return self ^ _whole("other", other)


@operator("BitwiseNot", (bool_, *INTEGERS), Typing.SAME)
def bitwise_not(self: Tensor) -> Tensor:
    """`~self`."""
    return ~self


@operator("LeftShift", _SHIFTED)
def left_shift(self: Tensor, shift_bits: Tensor) -> Tensor:
    """`self << shift_bits`. A count that is negative, or not below the type's width, gives 0."""
    return self << shift_bits


@operator("LeftShifts", _SHIFTED)
def left_shifts(self: Tensor, shift_bits: Scalar) -> Tensor:
    """`self << shift_bits`, for a number `shift_bits`."""
    count, width = _whole("shift_bits", shift_bits), self.dtype.bits
    return self << (count if 0 <= count < width else width)


@operator("RightShift", _SHIFTED)
def right_shift(input: Tensor, shift_bits: Tensor) -> Tensor:
    """`input >> shift_bits`, filling with the sign. A negative count is taken as 0."""
    return input >> xp.maximum(shift_bits, 0)
