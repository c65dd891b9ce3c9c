from itertools import product

import numpy as np
import pytest

from ascgpu import asc
from tests.support.elementwise import places
from tests.support.kernels import check_cases, draw, fault


@asc.jit
def copy(ub, gm, way, mask, repeats, *strides):
    """The mask comes from the call (way 0), or from the register as a length (1) or as a count (2)."""
    dst, params = ub[4096 // ub.dtype.sizeof() :], asc.CopyRepeatParams(*strides)
    if way == 0:
        asc.copy(dst, ub, mask, repeats, params)
        return
    if way == 1:
        asc.set_vector_mask(mask, dtype=ub.dtype, mode=asc.MaskMode.NORMAL)
    else:
        asc.set_mask_count()
        asc.set_vector_mask(mask, dtype=ub.dtype, mode=asc.MaskMode.COUNTER)
    asc.copy(dst, ub, 0, repeats, params, is_set_mask=False)
    asc.set_mask_norm()
    asc.reset_mask()


@pytest.mark.parametrize("dtype", [np.int16, np.float32, np.uint64])
def test_copy(backend, dtype):
    per_block = 32 // np.dtype(dtype).itemsize

    def reference(ub, gm, way, mask, repeats, dst_block, src_block, dst_repeat, src_repeat):
        for repeat, element in product(range(repeats), range(mask)):
            value = ub[places(repeat, element, src_block, src_repeat, per_block)]
            ub[128 * per_block + places(repeat, element, dst_block, dst_repeat, per_block)] = value

    def case(pick):
        way = pick(0, 2)
        return (
            way,
            pick(0, (20 if way == 2 else 8) * per_block),
            pick(0, 4),
            pick(1, 3),
            pick(0, 3),
            pick(0, 20),
            pick(0, 20),
        )

    check_cases(copy, reference, dtype, draw(case, 40))


@asc.jit
def in_counter_mode(ub, gm, count, *strides):
    asc.set_mask_count()
    asc.set_vector_mask(0, count, ub.dtype, asc.MaskMode.COUNTER)
    asc.muls(ub[1024:], ub, 3, 0, 77, asc.UnaryRepeatParams(*strides), is_set_mask=False)
    asc.abs(ub, ub, 8)  # a count form leaves normal mode and a full mask
    asc.abs(ub[8:], ub[8:], 0, 1, asc.UnaryRepeatParams(), is_set_mask=False)


@pytest.mark.parametrize("dtype", [np.int32, np.float32])
def test_counter_mode_counts_all_repeats_together(backend, dtype):
    def reference(ub, gm, count, dst_block, src_block, dst_repeat, src_repeat):
        for repeat, element in (divmod(each, 64) for each in range(count)):
            ub[1024 + places(repeat, element, dst_block, dst_repeat, 8)] = ub[
                places(repeat, element, src_block, src_repeat, 8)
            ] * dtype(3)
        ub[:72] = np.abs(ub[:72])

    cases = draw(lambda pick: (pick(0, 300), pick(1, 2), pick(0, 2), pick(0, 16), pick(0, 16)))
    check_cases(in_counter_mode, reference, dtype, cases)


def test_a_counter_mask_needs_counter_mode(interpreted):
    @asc.jit
    def body(ub, gm):
        asc.set_vector_mask(5, ub.dtype, asc.MaskMode.COUNTER)

    fault(body, (), "mask-state-leak", "needs set_mask_count first")


@asc.jit
def gather(ub, gm, base, count, mask, repeats, stride):
    per_block = 32 // ub.dtype.sizeof()
    offsets = ub[64 * per_block :].reinterpret_cast(asc.uint32)
    asc.gather(ub[128 * per_block :], ub, offsets, base, mask, repeats, stride)
    asc.gather(ub, ub, offsets, base, count)


@pytest.mark.parametrize("dtype", [np.float16, np.int32])
def test_gather_by_byte_offsets(backend, dtype):
    size = np.dtype(dtype).itemsize

    def prepare(ub, gm, base, *_):
        ub.view(np.uint32)[512:1024] = np.random.default_rng(base).integers(0, 1024 // size, 512) * size

    def reference(ub, gm, base, count, mask, repeats, stride):
        picked = [ub[(base + offset) // size] for offset in ub.view(np.uint32)[512:1024]]
        for repeat, element in product(range(repeats), range(mask)):
            ub[(4096 + 32 * repeat * stride) // size + element] = picked[repeat * 256 // size + element]
        ub[:count] = picked[:count]

    cases = draw(
        lambda pick: (pick(0, 99) * size, pick(0, 500), pick(0, 256 // size), pick(0, 4), pick(0, 12))
    )
    check_cases(gather, reference, dtype, cases, prepare)
    fault(gather, (8192, 1, 0, 0, 0), "local-out-of-bounds", "`src` reads", dtype, prepare=prepare)
    fault(gather, (1, 0, 0, 0, 0), "misaligned-address", "`src_base` is 1", dtype)
