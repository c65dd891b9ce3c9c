"""Counting bits, on arrays and on traced values."""

import numpy as np
import pytest

from ascgpu import dtypes
from ascgpu.formulas import bits
from ascgpu.ir.arithmetic import const
from ascgpu.ir.expr import known

COUNTS = [
    (bits.count_ones, lambda digits: digits.count("1")),
    (bits.leading_zeros, lambda digits: len(digits) - len(digits.lstrip("0"))),
    (bits.trailing_zeros, lambda digits: len(digits) - len(digits.rstrip("0"))),
]


@pytest.mark.parametrize("size", [1, 2, 4, 8])
@pytest.mark.parametrize(("formula", "reference"), COUNTS)
def test_counts_match_the_binary_digits(formula, reference, size):
    width, dtype = 8 * size, dtypes.unsigned(size)
    drawn = np.random.default_rng(0).integers(0, 1 << width, 20, dtype.numpy).tolist()
    numbers = [0, (1 << width) - 1, *(1 << bit for bit in range(width)), *drawn]
    expected = [reference(f"{number:0{width}b}") for number in numbers]
    assert formula(np.array(numbers, dtype.numpy)).tolist() == expected
    assert [known(formula(const(number, dtype))) for number in numbers] == expected
