"""The softmax and RMS norm examples, at the edges of what their tiling allows."""

import runpy

import ml_dtypes
import numpy as np
import pytest

import ascgpu
from ascgpu.testing import assert_close
from tests.test_examples import ROOT


@pytest.mark.parametrize("chip", ["dav-2201", "dav-3510"])
@pytest.mark.parametrize("dtype", [np.float32, ml_dtypes.bfloat16])
@pytest.mark.parametrize("name", ["softmax", "rms_norm"])
def test_from_one_column_to_as_many_as_fit(interpreted, name, dtype, chip):
    example = runpy.run_path(str(ROOT / "examples" / "kernels" / f"{name}.py"))

    def check(rows, width):
        x = np.random.default_rng(0).standard_normal((rows, width)).astype(dtype)
        inputs, y = (x,) if name == "softmax" else (x, x[0].copy()), np.zeros_like(x)
        example["launch"](*inputs, y, rows, width)
        assert_close(y, example["reference"](*inputs), atol=1e-7)

    with ascgpu.configure(chip=chip):
        check(1030, 1)
        check(130, 4100)  # several tiles on each core
        fits, too_wide = 4100, 1 << 16
        while too_wide - fits > 1:
            try:
                check(1, width := (fits + too_wide) // 2)
                fits = width
            except ValueError:
                too_wide = width
    assert 10_000 < fits < 1 << 15
