import ml_dtypes
import numpy as np
import pytest

from ascgpu.testing import assert_close


@pytest.mark.parametrize(
    ("dtype", "rtol"), [(np.float16, 2**-9), (ml_dtypes.bfloat16, 2**-6), (np.float32, 2**-10)]
)
def test_the_dtype_decides_the_tolerance(dtype, rtol):
    actual = np.array([1024, np.nan, np.inf], dtype)
    assert_close(actual, [1024 * (1 + 0.9 * rtol), np.nan, np.inf])
    for wrong in ([1024 * (1 + 1.1 * rtol), np.nan, np.inf], [1024, 0, np.inf], [1024, np.nan, -np.inf]):
        with pytest.raises(AssertionError, match="1 of 3 elements differ"):
            assert_close(actual, wrong)


def test_integers_must_be_equal_and_the_first_mismatches_are_shown():
    expected = np.full((3, 4), 2**60)
    with pytest.raises(AssertionError) as caught:
        assert_close(expected + (np.arange(4) > 1), expected)
    heading, *lines = str(caught.value).splitlines()
    assert (heading, len(lines)) == ("6 of 12 elements differ (int64, rtol 0, atol 0):", 5)
    assert lines[0] == f"  at [0, 2]: {2**60 + 1}, expected {2**60}"
    assert_close(expected + 1, expected, atol=1)
    with pytest.raises(AssertionError, match="12 of 12"):
        assert_close(expected + 2, expected, atol=1)


def test_shapes_do_not_broadcast_and_scalars_are_compared():
    with pytest.raises(AssertionError, match=r"the shape is \(3,\), and \(1,\) was expected"):
        assert_close(np.zeros(3), np.zeros(1))
    with pytest.raises(AssertionError, match="1 of 1"):
        assert_close(np.float32(1), 2.0)


def test_cupy_arrays(cupy):
    assert_close(cupy.asarray(np.ones(3, np.float32)), np.ones(3))
    with pytest.raises(AssertionError):
        assert_close(np.zeros(3), cupy.asarray(np.ones(3, np.float32)))
