import ml_dtypes
import numpy as np
import pytest

import ascgpu
from ascgpu import asc
from tests.support.kernels import assert_same_bits, fault, run_cases


@asc.jit
def convert(x, out, count):
    for i in range(count):
        asc.GlobalTensor(out).set_value(i, asc.GlobalTensor(x).get_value(i))


def converted(values, source, target):
    x, out = np.array(values, source), np.zeros(len(values), target)
    convert[1](x, out, len(x))
    return out


@pytest.mark.parametrize("target", [np.int8, np.uint32, np.int64, np.uint64])
def test_a_float_saturates_an_integer_and_nan_gives_zero(backend, target):
    low, high = np.iinfo(target).min, np.iinfo(target).max
    values = [-np.inf, -1e30, -2.9, -0.9, 0.9, 126.9, 2.0**31, 2.0**63, 1e30, np.inf]
    expected = [int(min(max(value, low), high)) for value in values]
    assert converted([*values, np.nan], np.float32, target).tolist() == [*expected, 0]


@pytest.mark.parametrize("target", [np.float16, ml_dtypes.bfloat16])
def test_narrowing_a_float_rounds_to_nearest_even(backend, target):
    ties = [
        1 + 2.0**-8,
        1 + 3 * 2.0**-8,
        1 + 2.0**-11,
        1 + 3 * 2.0**-11,
        2.0**-25,
        3 * 2.0**-25,
        65519,
        65520,
        3.4e38,
    ]
    values = np.array([*ties, *(-each for each in ties), 1e-40, -0.0, np.nan, np.inf], np.float32)
    with np.errstate(over="ignore"):
        assert_same_bits(converted(values, np.float32, target), values.astype(target))


def test_any_nonzero_byte_is_true(backend):
    assert converted(np.array([0, 1, 2, 255], np.uint8).view(bool), bool, np.int32).tolist() == [0, 1, 1, 1]


@asc.jit
def passed(out, flag, whole, real, wide, half):
    for index, value in enumerate((flag, whole * whole, real / 3, wide + 1, half * half)):
        asc.GlobalTensor(out).set_value(index, value)


def test_scalar_arguments_keep_their_types(backend):
    out = np.zeros(5)
    passed[1](out, True, 65537, 0.1, np.int64(2**40), np.float16(0.1))
    assert out.tolist() == [
        1,
        65537**2 - 2**32,
        np.float32(0.1) / np.float32(3),
        2**40 + 1,
        np.float16(0.1) ** 2,
    ]


@asc.jit
def divide(ub, gm, left, right):
    ub.set_value(0, left // right)
    ub.set_value(1, left % right)
    ub.set_value(2, asc.ceildiv(left, right))


def test_division_truncates_and_never_traps(backend):
    _, (ub, _) = run_cases(divide, np.int64, [(-7, 2), (7, -2), (7, 2), (-(2**63), -1)])
    assert ub[:, :3].tolist() == [[-3, -1, -3], [-3, 1, -3], [3, 1, 4], [-(2**63), 0, -(2**63)]]


def test_division_by_zero_is_a_fault_and_without_checks_gives_zero(backend):
    assert (
        fault(divide, (5, 0), "division-by-zero", "5 is divided by zero", np.int64).location.function
        == "divide"
    )
    with ascgpu.configure(check="off"):
        assert run_cases(divide, np.int64, [(5, 0)])[1][0][0, :2].tolist() == [0, 0]


@asc.jit
def count_turns(ub, gm, start, stop, step):
    turns = 0
    for _ in range(start.cast(asc.int32), stop.cast(asc.int32), step.cast(asc.int32)):
        turns += 1
    ub.set_value(0, turns)


def test_a_range_never_wraps(backend):
    cases = [(2**31 - 10, 2**31 - 1, 7), (-(2**31) + 5, -(2**31), -4), (3, 3, 1), (9, 0, 2), (9, 0, -2)]
    assert run_cases(count_turns, np.int32, cases)[1][0][:, 0].tolist() == [
        len(range(*case)) for case in cases
    ]
    fault(count_turns, (0, 5, 0), "param-range", "step of a range", np.int32)


def test_ceildiv_works_on_the_host():
    assert [asc.ceildiv(x, 4) for x in (0, 1, 4, 5, np.int64(9))] == [0, 1, 1, 2, 3]
