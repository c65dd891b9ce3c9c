"""Reductions and sorts leave their scratch memory unchecked, having made sure of its size themselves."""

import numpy as np
import pytest

from ascgpu import asc
from tests.asc.instructions import test_sorting as sorting
from tests.asc.instructions import test_total_reduce as totals
from tests.asc.instructions import test_vector_reduce as vectors
from tests.support.kernels import at_lax_levels, run_wild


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


@at_lax_levels
@pytest.mark.parametrize("name", BODIES)
def test_only_kernel_errors_come_out(interpreted, name, check):
    body, usual = BODIES[name]
    run_wild(body, np.float32, usual, 40, check, nbytes=sorting.NBYTES)
