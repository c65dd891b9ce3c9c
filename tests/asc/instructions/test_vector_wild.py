"""As tests/asc/test_wild_parameters.py, for the instructions that index or go by way of hidden memory."""

import numpy as np
import pytest

from ascgpu import asc
from tests.asc.instructions import test_vector_casts as casts
from tests.asc.instructions import test_vector_compare as bits
from tests.support.kernels import at_lax_levels, run_wild

BODIES = {
    "int4x2": (
        casts.nibble_kernel(asc.float16, asc.int4x2, asc.RoundMode.CAST_RINT),
        4,
        (64, 0, 2, 1, 1, 2, 8),
    ),
    "cast_deq": (casts.dequantising_kernel(asc.int8, True, True), 3, (64, 0, 2, 1, 1, 8, 8)),
    "compare": (bits.comparing(asc.float16), 3, (64, 0, 2, 1, 1, 1, 8, 8, 8)),
    "select": (bits.selecting(asc.float32, bits.SAME_BITS), 5, (64, 0, 2, 1, 1, 1, 8, 8, 8)),
}


@at_lax_levels
@pytest.mark.parametrize("name", BODIES)
def test_only_kernel_errors_come_out(interpreted, name, check):
    body, ways, usual = BODIES[name]
    run_wild(body, np.uint8, usual, 60, check, lambda turn: (*[1] * (name == "cast_deq"), turn % ways))
