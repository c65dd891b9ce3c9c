"""Formulas keep to the array API, and never mix in a host array: here that would be an error."""

import array_api_strict as xp
import numpy as np
import pytest

from ascgpu import dtypes, ops  # noqa: F401 (importing `ops` fills the table)
from ascgpu.ops.table import OPERATORS
from ascgpu.ops.task import Recipe

DEVICE = xp.Device("device1")


@pytest.mark.parametrize(
    ("promoted", "first", "alpha", "expected"),
    [
        (dtypes.float32, [[1.0, 2.0]], [0.5], [[2.5, 4.0]]),
        (dtypes.complex64, [[1.0, 2.0], [1.0, 1.0]], [0.0, 1.0], [[1.0, 2.0], [4.0, 5.0]]),
    ],
)
def test_add_on_another_device(promoted, first, alpha, expected):
    recipe = Recipe("Add", OPERATORS["Add"].formula, (promoted, dtypes.int8), promoted, promoted, (False,))
    tensors = [xp.asarray(part, dtype=xp.float32, device=DEVICE) for part in first]
    results = recipe.apply([*tensors, xp.asarray([3, 4], dtype=xp.int8, device=DEVICE)], alpha)
    assert {result.device for result in results} == {DEVICE}
    assert [np.asarray(result.to_device(xp.Device("CPU_DEVICE"))).tolist() for result in results] == expected
