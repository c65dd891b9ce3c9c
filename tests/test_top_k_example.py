import runpy
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest

import ascgpu

launch = runpy.run_path(str(Path(__file__).parents[1] / "examples/kernels/top_k.py"))["launch"]


def check(dtype):
    rng = np.random.default_rng(0)
    for rows, width, k in ((1, 1, 1), (5, 16, 16), (2100, 9, 9), (9, 2048, 16), (33, 257, 8)):
        x = rng.integers(-3, 3, (rows, width)).astype(np.float32)
        x[::2, :-1] = -np.inf
        values, indices = np.zeros((rows, k), dtype), np.zeros((rows, k), np.int32)
        launch(x.astype(dtype), values, indices, rows, width, k)
        expected = np.argsort(-x, kind="stable")[:, :k]
        np.testing.assert_array_equal(indices, expected)
        np.testing.assert_array_equal(values.astype(np.float32), np.take_along_axis(x, expected, 1))


def test_ties_go_to_the_left_and_padding_never_wins(interpreted):
    with ascgpu.configure(chip="dav-2201"):
        check(ml_dtypes.bfloat16)


@pytest.mark.slow
@pytest.mark.parametrize("dtype", [np.float16, np.float32])
def test_the_other_types(interpreted, dtype):
    check(dtype)
