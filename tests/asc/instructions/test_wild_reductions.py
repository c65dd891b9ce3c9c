"""Reductions and sorts leave their scratch memory unchecked, having made sure of its size themselves."""

import contextlib

import numpy as np
import pytest

import ascgpu
from ascgpu import asc
from tests.asc.instructions import test_sorting as sorting
from tests.asc.instructions import test_total_reduce as totals
from tests.asc.instructions import test_vector_reduce as vectors
from tests.asc.test_wild_parameters import WILD
from tests.support.kernels import run_cases


@asc.jit
def reductions(ub, gm, counter, mask, repeats, dst_stride, block_stride, repeat_stride):
    if counter:
        asc.set_mask_count()
    vectors.some_of_each(ub, ub, mask, repeats, (dst_stride, block_stride, repeat_stride))
    asc.reduce_sum(ub, ub, ub, mask, repeats, repeat_stride)
    asc.reduce_max(ub, ub, ub, mask, repeats, repeat_stride, True)
    asc.set_mask_norm()


BODIES = {
    "repeats": (reductions, (0, 50, 3, 1, 1, 8)),
    "count": (totals.many_repeats, (3,)),
    "merge": (sorting.by_info(asc.mrg_sort), (9, 9, 9, 9, 0, 15, 0, 1, 0)),
}


@pytest.mark.filterwarnings("ignore::ascgpu.KernelWarning")
@pytest.mark.parametrize("check", ["off", "warn"])
@pytest.mark.parametrize("name", BODIES)
def test_only_kernel_errors_come_out(interpreted, name, check):
    (body, usual), rng, finished = BODIES[name], np.random.default_rng(0), 0
    with ascgpu.configure(check=check):
        for _ in range(40):
            case = np.where(rng.random(len(usual)) < 1.5 / len(usual), rng.choice(WILD, len(usual)), usual)
            with contextlib.suppress(ascgpu.KernelError):
                run_cases(body, np.float32, [case], nbytes=sorting.NBYTES)
                finished += 1
    assert finished
