"""As tests/asc/test_wild_parameters.py, for the instructions that index or go by way of hidden memory."""

import contextlib

import numpy as np
import pytest

import ascgpu
from ascgpu import asc
from tests.asc.instructions import test_vector_casts as casts
from tests.asc.instructions import test_vector_compare as bits
from tests.asc.test_wild_parameters import WILD
from tests.support.kernels import run_cases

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


@pytest.mark.filterwarnings("ignore::ascgpu.KernelWarning")
@pytest.mark.parametrize("check", ["off", "warn"])
@pytest.mark.parametrize("name", BODIES)
def test_only_kernel_errors_come_out(interpreted, name, check):
    body, ways, usual = BODIES[name]
    rng, finished = np.random.default_rng(0), 0
    with ascgpu.configure(check=check):
        for turn in range(60):
            case = np.where(rng.random(len(usual)) < 1.5 / len(usual), rng.choice(WILD, len(usual)), usual)
            with contextlib.suppress(ascgpu.KernelError):
                run_cases(body, np.uint8, [(*[1] * (name == "cast_deq"), turn % ways, *case)])
                finished += 1
    assert finished
