"""A wrong range would let the simplifier remove a check that can fail."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from ascgpu import dtypes
from ascgpu.ir import ops
from ascgpu.ir.ranges import Range, range_of

INTEGERS = [*dtypes.SIGNED, *dtypes.UNSIGNED]
BINARY = [ops.ADD, ops.SUBTRACT, ops.MULTIPLY, ops.QUOTIENT, ops.REMAINDER, ops.MINIMUM, ops.MAXIMUM, ops.AND]
BINARY += [ops.OR, ops.XOR, ops.SHIFT_LEFT, ops.SHIFT_RIGHT, ops.EQUAL, ops.LESS, ops.LESS_EQUAL]


def value_in_range(data, low, high):
    numbers = st.integers(low, high) | st.integers(max(low, -70), min(high, 70))
    below, value, above = sorted(data.draw(st.lists(numbers, min_size=3, max_size=3)))
    if data.draw(st.booleans()):
        return value, Range.exactly(value)
    return value, Range(below, above, max(1, (value & -value) >> data.draw(st.integers(0, 2))))


@settings(max_examples=3000, derandomize=True, database=None, deadline=None)
@given(st.data(), st.sampled_from([*BINARY, ops.NEGATE, ops.CONVERT]), st.sampled_from(INTEGERS))
def test_every_result_lies_in_its_range(data, op, dtype):
    operands = [value_in_range(data, *dtype.limits)]
    if op in (ops.SHIFT_LEFT, ops.SHIFT_RIGHT):
        operands.append(value_in_range(data, 0, dtype.bits - 1))
    elif op in BINARY:
        operands.append(
            value_in_range(
                data, 1 if op in (ops.QUOTIENT, ops.REMAINDER) else dtype.limits[0], dtype.limits[1]
            )
        )
    target = (
        data.draw(st.sampled_from(INTEGERS))
        if op is ops.CONVERT
        else dtypes.bool_
        if op in ops.COMPARISONS
        else dtype
    )
    with np.errstate(all="ignore"):
        result = int(ops.function_of(op, dtype, target)(*(dtype.numpy.type(value) for value, _ in operands)))
    low, high, unit = range_of(op, target, *(known for _, known in operands))
    assert low <= result <= high
    assert result % unit == 0
