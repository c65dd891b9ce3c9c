"""Set ASCGPU_TEST_SEEDS to try more of them."""

import os

import numpy as np
import pytest

import ascgpu
from tests.support import plain_python
from tests.support.kernels import assert_same_bits, load_module, run_cases
from tests.support.random_kernels import SLOTS, ScalarKernel, tile_kernel

SEEDS = range(int(os.environ.get("ASCGPU_TEST_SEEDS", 9)))
BLOCKS = 12


@pytest.mark.parametrize("seed", SEEDS)
def test_scalar_kernels_do_what_python_does_with_c_integers(backend, seed, tmp_path):
    source, rng = ScalarKernel(seed).source(), np.random.default_rng(seed)
    inputs = rng.integers(-(2**63), 2**63, BLOCKS * 8) >> rng.choice([0, 32, 56, 61], BLOCKS * 8)
    expected, actual = np.zeros((2, BLOCKS * SLOTS), np.int64)
    plain_python.run(source, BLOCKS, inputs, expected)
    load_module(tmp_path, source).kernel[BLOCKS](inputs, actual)
    assert expected.any()
    np.testing.assert_array_equal(actual, expected, err_msg=source)


@pytest.mark.parametrize("seed", SEEDS)
def test_compiled_tile_kernels_agree_with_the_interpreter_bit_for_bit(compiled_backend, seed, tmp_path):
    dtype = ("int16", "float16", "float32")[seed % 3]
    body, cases = load_module(tmp_path, tile_kernel(seed, dtype)).body, [(block,) for block in range(8)]
    with ascgpu.configure(check="off"):  # their operands overlap at random
        before, actual = run_cases(body, dtype, cases)
    with ascgpu.configure(check="off", backend="numpy"):
        _, expected = run_cases(body, dtype, cases)
    assert before[0].tobytes() != expected[0].tobytes()
    for got, wanted in zip(actual, expected, strict=True):
        assert_same_bits(got, wanted)
