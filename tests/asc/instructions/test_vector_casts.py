from itertools import product

import ml_dtypes
import numpy as np
import pytest

import ascgpu
from ascgpu import asc
from tests.support.kernels import check_cases, draw, run_cases


def place(repeat, element, block_stride, repeat_stride, per_block):
    return (repeat * repeat_stride + element // per_block * block_stride) * per_block + element % per_block


@pytest.mark.parametrize("dtype", [np.float16, ml_dtypes.bfloat16])
def test_cast(backend, dtype):
    narrow = getattr(asc, np.dtype(dtype).name)

    @asc.jit
    def body(ub, gm, count, mask, repeats, *strides):
        halves = ub[1024:].reinterpret_cast(narrow)
        asc.cast(halves, ub, asc.RoundMode.CAST_RINT, mask, repeats, asc.UnaryRepeatParams(*strides))
        asc.cast(halves[1024:], ub, asc.RoundMode.CAST_RINT, count)
        asc.cast(ub, halves[1024:], asc.RoundMode.CAST_NONE, count)

    def reference(ub, gm, count, mask, repeats, dst_block, src_block, dst_repeat, src_repeat):
        halves = ub[1024:].view(dtype)
        for repeat, element in product(range(repeats), range(mask)):
            halves[place(repeat, element, dst_block, dst_repeat, 16)] = ub[
                place(repeat, element, src_block, src_repeat, 8)
            ]
        halves[1024 : 1024 + count] = ub[:count]
        ub[:count] = halves[1024 : 1024 + count]

    cases = draw(
        lambda pick: (pick(0, 999), pick(0, 64), pick(0, 4), pick(1, 3), pick(0, 3), pick(0, 12), pick(0, 12))
    )
    check_cases(body, reference, np.float32, cases)


def test_a_cast_that_is_not_implemented_is_refused_by_name(interpreted):
    @asc.jit
    def body(ub, gm):
        asc.cast(ub.reinterpret_cast(asc.int32), ub, asc.RoundMode.CAST_FLOOR, 8)

    with pytest.raises(ascgpu.CompileError, match="float32 to int32 with CAST_FLOOR is not implemented"):
        run_cases(body, np.float32, [()])
