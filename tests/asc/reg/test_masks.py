import numpy as np
import pytest

import ascgpu
from ascgpu import asc
from tests.support.kernels import check_cases, draw, fault, run_cases

PATTERNS = list(asc.reg.MaskPattern)


def lanes_of(pattern, lanes):
    name = pattern.name
    if name[0] == "M":
        return range(0, lanes, int(name[1]))
    return range(
        min(lanes, int(name[2:]))
        if name[0] == "V"
        else {"ALL": lanes, "ALLF": 0, "H": lanes // 2, "Q": lanes // 4}[name]
    )


@asc.reg.vf
def store_under_each_pattern(ub, gm):
    lanes = 256 // ub.dtype.sizeof()
    value = asc.reg.RegTensor(ub.dtype)
    asc.reg.load_align(value, ub)
    for row, pattern in enumerate(PATTERNS, 1):
        asc.reg.store_align(ub[row * lanes :], value, asc.reg.create_mask(ub.dtype, pattern))


@pytest.mark.parametrize("dtype", [np.uint8, np.float32])
def test_patterns(backend, dtype):
    lanes = 256 // np.dtype(dtype).itemsize

    def reference(ub, gm):
        for row, pattern in enumerate(PATTERNS, 1):
            for lane in lanes_of(pattern, lanes):
                ub[row * lanes + lane] = ub[lane]

    check_cases(store_under_each_pattern, reference, dtype, [()])


@asc.reg.vf
def add_under_masks(ub, gm, count, which):
    x, y, zeroed = asc.reg.RegTensor(ub.dtype), asc.reg.RegTensor(ub.dtype), asc.reg.RegTensor(ub.dtype)
    if which == 0:
        mask, _ = asc.reg.update_mask(asc.int8, count)
    elif which == 1:
        mask, _ = asc.reg.update_mask(asc.int16, count)
    elif which == 2:
        mask, _ = asc.reg.update_mask(asc.int32, count)
    else:
        mask = asc.reg.create_mask(asc.int8, asc.reg.MaskPattern.M3)
    asc.reg.load_align(x, ub)
    asc.reg.load_align(y, ub[128:])
    asc.reg.add(zeroed, x, y, mask)
    asc.reg.add(x, x, y, mask, mode=asc.reg.MaskMergeMode.MERGING)
    asc.reg.store_align(ub[256:], zeroed, asc.reg.create_mask(ub.dtype))
    asc.reg.store_align(ub[384:], x, asc.reg.create_mask(ub.dtype))


def test_a_mask_keeps_its_bits_across_types_and_branches(backend):
    def reference(ub, gm, count, which):
        bits = range(0, 256, 3) if which == 3 else range(0, count << which, 1 << which)
        for lane in range(128):
            total = ub[lane] + ub[128 + lane]
            ub[256 + lane], ub[384 + lane] = (total, total) if 2 * lane in bits else (0, ub[lane])

    check_cases(add_under_masks, reference, np.float16, draw(lambda pick: (pick(0, 300), pick(0, 3)), 40))


@asc.reg.vf
def load_then_store(ub, gm, start, to, count):
    value = asc.reg.RegTensor(ub.dtype)
    mask, _ = asc.reg.update_mask(ub.dtype, count)
    asc.reg.load_align(value, ub[start:])
    asc.reg.store_align(ub[to:], value, mask)


def test_a_load_may_pass_its_tensor_and_a_store_may_not(backend):
    (before, _), (ub, _) = run_cases(load_then_store, np.uint32, [(2040, 0, 9), (0, 2040, 8)])
    assert ub[0, :10].tolist() == [*before[0, 2040:], 0xFFFFFFFF, before[0, 9]]
    assert ub[1, 2040:].tolist() == before[1, :8].tolist()
    fault(load_then_store, (0, 2040, 9), "local-out-of-bounds", "`dst` writes bytes 8160..8195", np.uint32)
    fault(
        load_then_store, (253952 // 4 - 56, 0, 1), "local-out-of-bounds", "of UB, which has 253952", np.uint32
    )


def test_discarding_the_count_that_is_left_is_an_error(interpreted):
    @asc.reg.vf
    def discards(ub, gm):
        asc.reg.update_mask(ub.dtype, 5)

    with pytest.raises(ascgpu.CompileError, match="assign its result"):
        run_cases(discards, np.float32, [()])
