import ml_dtypes
import numpy as np
import pytest

import ascgpu
from ascgpu import asc
from tests.support.elementwise import active_elements, places
from tests.support.kernels import assert_same_bits, check_cases, draw, fault, run_cases


@asc.jit
def add_count(ub, gm, to, first, second, count):
    asc.add(ub[to:], ub[first:], ub[second:], count)


@pytest.mark.parametrize("dtype", [np.int8, np.int16, np.uint64, np.float16, ml_dtypes.bfloat16, np.float32])
def test_add_covers_exactly_its_count(backend, dtype):
    per_block = 32 // np.dtype(dtype).itemsize

    def reference(ub, gm, to, first, second, count):
        ub[to : to + count] = ub[first : first + count] + ub[second : second + count]

    cases = draw(lambda pick: (*(pick(0, 6) * 10 * per_block for _ in range(3)), pick(0, 60 * per_block)))
    with ascgpu.configure(check="off"):  # the operands overlap at random
        check_cases(add_count, reference, dtype, cases)


@pytest.mark.parametrize("dtype", [np.float16, ml_dtypes.bfloat16, np.float32])
def test_add_keeps_subnormals_zeros_and_infinities(backend, dtype):
    info = ml_dtypes.finfo(dtype)
    special = np.array(
        [0, info.smallest_subnormal, info.tiny, 1, info.eps / 2, info.max, np.inf, np.nan], dtype
    )
    special = np.concatenate([special, -special])

    def prepare(ub, gm, *case):
        ub[:256], ub[256:512] = np.repeat(special, 16), np.tile(special, 16)

    (before, _), (after, _) = run_cases(add_count, dtype, [(512, 0, 256, 256)], prepare)
    with np.errstate(all="ignore"):
        assert_same_bits(after[0, 512:768], before[0, :256] + before[0, 256:512])


def add_in_repeats(ub, active, starts, repeats, strides):
    """Repeats run in order, and each reads before it writes."""
    for repeat in range(repeats):
        to, first, second = (
            starts[side] + places(repeat, active, strides[side], strides[3 + side], 32 // ub.itemsize)
            for side in range(3)
        )
        ub[to] = ub[first] + ub[second]


def repeat_case(pick, per_block):
    starts = [pick(0, 2) * 64 * per_block for _ in range(3)]
    return (
        *starts,
        pick(0, 6),
        pick(1, 3),
        pick(0, 3),
        pick(0, 3),
        *(pick(0, 1) * pick(1, 16) for _ in range(3)),
    )


@asc.jit
def add_leading(ub, gm, mask, to, first, second, repeats, *strides):
    asc.add(ub[to:], ub[first:], ub[second:], mask, repeats, asc.BinaryRepeatParams(*strides))


@asc.jit
def add_bits(ub, gm, low, high, to, first, second, repeats, *strides):
    asc.add(ub[to:], ub[first:], ub[second:], [low, high], repeats, asc.BinaryRepeatParams(*strides))


@pytest.mark.parametrize("dtype", [np.float16, np.int32])
def test_add_in_repeats_of_leading_elements(backend, dtype):
    per_block = 32 // np.dtype(dtype).itemsize

    def reference(ub, gm, mask, *case):
        add_in_repeats(ub, range(mask), case[:3], case[3], case[4:])

    cases = draw(lambda pick: (pick(0, 8 * per_block), *repeat_case(pick, per_block)), 60)
    with ascgpu.configure(check="off"):  # the operands overlap at random
        check_cases(add_leading, reference, dtype, cases)


def test_add_in_repeats_under_a_bit_mask(backend):
    def reference(ub, gm, low, high, *case):
        active = active_elements(2, low, high, 128)
        add_in_repeats(ub, active, case[:3], case[3], case[4:])

    def case(pick):
        return *(pick(0, 2**32 - 1) << 32 | pick(0, 2**32 - 1) for _ in range(2)), *repeat_case(pick, 16)

    with ascgpu.configure(check="off"):  # the operands overlap at random
        check_cases(add_bits, reference, np.int16, draw(case, 40))


def test_masked_off_lanes_may_lie_past_the_tensor(backend):
    def reference(ub, gm, mask, *case):
        ub[2040:2043] += ub[2040:2043]

    check_cases(add_leading, reference, np.int32, [(3, 2040, 2040, 2040, 1, 9, 9, 9, 8, 8, 8)])


@pytest.mark.parametrize(
    ("case", "kind", "message"),
    [
        ((64, 0, 0, 0, 256, 1, 1, 1, 0, 0, 0), "repeat-overflow", "`repeat_times` is 256"),
        ((65, 0, 0, 0, 1, 1, 1, 1, 8, 8, 8), "param-range", "`mask` is 65, and must be from 0 to 64"),
        ((64, 0, 0, 0, 1, 1, 1, 1, 256, 8, 8), "param-overflow", "`dst_rep_stride` is 256"),
        ((9, 0, 0, 0, 1, 0, 1, 1, 8, 8, 8), "param-range", "block stride is 0"),
        ((9, 2040, 0, 0, 1, 1, 1, 1, 8, 8, 8), "local-out-of-bounds", "`dst` writes bytes 8160..8195"),
        ((8, 0, 4, 0, 1, 1, 1, 1, 8, 8, 8), "misaligned-address", "`src0` starts at byte 16"),
    ],
)
def test_repeat_faults(backend, case, kind, message):
    fault(add_leading, case, kind, message, np.int32)


@asc.jit
def fill(ub, gm, value, count, mask, repeats, block_stride, repeat_stride):
    asc.duplicate(ub, value, count)
    asc.duplicate(ub[512:], -value, mask, repeats, block_stride, repeat_stride)


@pytest.mark.parametrize("dtype", [np.float16, np.int32])
def test_duplicate(backend, dtype):
    per_block = 32 // np.dtype(dtype).itemsize

    def reference(ub, gm, value, count, mask, repeats, *strides):
        ub[:count] = value
        for repeat in range(repeats):
            ub[512 + places(repeat, range(mask), *strides, per_block)] = -value

    cases = draw(lambda pick: (pick(1, 9999), pick(0, 500), pick(0, 64), pick(0, 5), pick(1, 4), pick(0, 20)))
    check_cases(fill, reference, dtype, cases)


def test_a_dtype_that_the_chip_lacks_is_a_fault(interpreted):
    with ascgpu.configure(chip="Ascend910B1"):
        fault(
            add_count,
            (0, 0, 0, 16),
            "param-range",
            "bfloat16 is not supported on Ascend910B1",
            ml_dtypes.bfloat16,
        )
