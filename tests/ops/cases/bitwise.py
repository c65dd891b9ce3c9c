from dataclasses import replace

import numpy as np

from tests.support.operator_cases import Call, T, elementwise

BITS, COUNT = T(low=-1e9, high=1e9), T(low=0, high=7)
ROW = replace(BITS, shape=(40,))


def with_tensor(function):
    return elementwise(function, Call(BITS, BITS))


def with_number(function):
    return elementwise(
        lambda self, other: function(self, np.array(other).astype(self.dtype)),
        Call(BITS, True),
        more=[Call(ROW, 0xF0F0F0F0), Call(ROW, -6, only=["uint8"])],
        rejects=[(Call(ROW, 1.0), "`other` is 1.0, and must be an integer")],
    )


CASES = {
    "BitwiseAndTensor": with_tensor(np.bitwise_and),
    "BitwiseAndTensorOut": with_tensor(np.bitwise_and),
    "BitwiseOrTensor": with_tensor(np.bitwise_or),
    "BitwiseXorTensor": with_tensor(np.bitwise_xor),
    "BitwiseAndScalar": with_number(np.bitwise_and),
    "BitwiseOrScalar": with_number(np.bitwise_or),
    "BitwiseXorScalar": with_number(np.bitwise_xor),
    "BitwiseNot": elementwise(np.invert, Call(BITS)),
    "LeftShift": elementwise(np.left_shift, Call(BITS, COUNT)),
    "LeftShifts": elementwise(
        lambda self, shift_bits: self << shift_bits if 0 <= shift_bits < 64 else self * 0,
        Call(BITS, 3),
        more=[Call(ROW, count, only=["int8"]) for count in (-1, 8, 256)],
        rejects=[(Call(ROW, 1.5), "`shift_bits` is 1.5, and must be an integer")],
    ),
    "RightShift": elementwise(
        lambda input, shift_bits: input >> np.maximum(shift_bits, 0), Call(BITS, COUNT)
    ),
}
