import numpy as np
import pytest

import ascgpu
from ascgpu import asc
from tests.support.backends import wide
from tests.support.kernels import check_cases, draw, fault, run_cases
from tests.support.reductions import (
    BITS,
    COUNT,
    COUNTER,
    arch,
    chip_sum,
    draw_mask,
    first_extreme,
    repeats_of,
)

ORDERS = list(asc.ReduceOrder)
SOURCE = 2048
"""Elements of UB before the source; the results go there."""
NBYTES = 16384


@asc.jit
def mask_of(way: asc.ConstExpr, low, high):
    if way == COUNTER:
        asc.set_mask_count()
    return [low, high] if way == BITS else low


def kernel(way, call):
    @asc.jit
    def body(ub, gm, low, high, repeats, dst_stride, block_stride, repeat_stride):
        call(ub, ub[SOURCE:], mask_of(way, low, high), repeats, (dst_stride, block_stride, repeat_stride))
        asc.set_mask_norm()

    return body


def check(call, write, dtype, way):
    """`write(ub, repeat * dst_rep_stride, values, active)` is what one repeat does."""

    def reference(ub, gm, low, high, repeats, dst_stride, *strides):
        for repeat, (_, values, active) in enumerate(
            repeats_of(ub, SOURCE, way, low, high, repeats, *strides)
        ):
            write(ub, repeat * dst_stride, values, active)

    def case(pick):
        strides = (1, 8) if pick(0, 1) else (pick(0, 3), pick(0, 20))
        return (*draw_mask(pick, dtype, way), pick(0, 5), pick(0, 2), *strides)

    check_cases(kernel(way, call), reference, dtype, draw(case, 20), few_values, nbytes=NBYTES)


def few_values(ub, gm, *case):
    """Ties, extremes that equal what stands for an idle element, and sums that overflow."""
    rng = np.random.default_rng(case[0])
    if ub.dtype.kind == "f":
        special = np.array([np.inf, -np.inf, 60000, -60000, 400, -400, np.nan], ub.dtype)
    else:
        special = np.array([np.iinfo(ub.dtype).min, np.iinfo(ub.dtype).max], ub.dtype)
    share = rng.choice([0, 0.03, 1])
    chosen = rng.choice(special[rng.permutation(len(special))[: rng.integers(1, 4)]], len(ub))
    ub[:] = np.where(rng.random(len(ub)) < share, chosen, ub)


@asc.jit
def by_groups(dst, src, mask, repeats, strides):
    asc.block_reduce_sum(dst, src, repeats, mask, *strides)
    asc.block_reduce_max(dst[128:], src, repeats, mask, *strides)
    asc.block_reduce_min(dst[256:], src, repeats, mask, *strides)
    asc.pair_reduce_sum(dst[384:], src, repeats, mask, *strides)


def write_groups(ub, place, values, active):
    per_block = 32 // ub.itemsize
    for start, group, fold in (
        (0, per_block, lambda x, on: chip_sum(x)),
        (128, per_block, lambda x, on: x[on].max(initial=-np.inf)),
        (256, per_block, lambda x, on: x[on].min(initial=np.inf)),
        (384, 2, lambda x, on: chip_sum(x)),
    ):
        groups = list(zip(values.reshape(-1, group), active.reshape(-1, group), strict=True))
        for number, (members, on) in enumerate(groups):
            if on.any() or arch() == 3510:
                ub[start + place * len(groups) + number] = fold(members, on)


@asc.jit
def by_repeats(dst, src, mask, repeats, strides):
    sums = dst.reinterpret_cast(asc.int32 if dst.dtype is asc.int16 else dst.dtype)
    asc.whole_reduce_sum(sums, src, mask, repeats, *strides)
    for order in ORDERS:
        asc.whole_reduce_max(dst[64 + 64 * order.value :], src, mask, repeats, *strides, order)
    asc.whole_reduce_min(dst[320:], src, mask, repeats, *strides)


def write_repeats(ub, place, values, active):
    words = ub.view(f"u{ub.itemsize}")
    sums = ub.view(f"{ub.dtype.kind}4") if ub.dtype.kind in "iu" else ub
    sums[place] = chip_sum(values.astype(sums.dtype))
    high, low = first_extreme(values, active, 1), first_extreme(values, active, -1)
    ub[64 + 2 * place], words[65 + 2 * place] = values[high], high
    words[128 + 2 * place], ub[129 + 2 * place] = high, values[high]
    ub[192 + place], ub[256:].view(np.uint32)[place] = values[high], high
    ub[320 + 2 * place], words[321 + 2 * place] = values[low], low


FAMILIES = {"groups": (by_groups, write_groups), "repeats": (by_repeats, write_repeats)}
TABLE = [
    *((family, "dav-3510", np.float16, way) for family in FAMILIES for way in (COUNT, BITS, COUNTER)),
    *(("groups", "dav-2201", np.float32, way) for way in (COUNT, BITS, COUNTER)),
    ("repeats", "dav-2201", np.float32, BITS),
    ("repeats", "dav-3510", np.int16, BITS),
    ("repeats", "dav-3510", np.uint32, COUNT),
]


@wide
@pytest.mark.parametrize(("family", "chip", "dtype", "way"), TABLE)
def test_every_mask_and_stride(backend, family, chip, dtype, way):
    with ascgpu.configure(chip=chip):
        check(*FAMILIES[family], dtype, way)


@asc.jit
def some_of_each(dst, src, mask, repeats, strides):
    asc.whole_reduce_min(dst, src, mask, repeats, *strides)
    asc.block_reduce_sum(dst[64:], src, repeats, mask, *strides)


def test_backends_agree(backend):
    def write(ub, place, values, active):
        low = first_extreme(values, active, -1)
        ub[2 * place], ub.view(np.uint32)[2 * place + 1] = values[low], low
        ub[64 + 8 * place :][:8] = [chip_sum(block) for block in values.reshape(8, 8)]

    check(some_of_each, write, np.float32, COUNT)


@asc.jit
def with_the_mask_register(dst, src, mask, repeats, strides):
    asc.set_vector_mask(mask, dst.dtype)
    asc.repeat_reduce_sum(
        dst, src, repeats, asc.MASK_PLACEHOLDER, 77, strides[1], strides[0], strides[2], False
    )


def test_the_mask_can_be_set_beforehand(interpreted):
    def write(ub, place, values, active):
        ub[place] = chip_sum(values)

    check(with_the_mask_register, write, np.float32, COUNT)


@asc.jit
def sum_in_place(ub, gm, mask, repeats, at):
    asc.whole_reduce_sum(ub[at:], ub, mask, repeats, 1, 1, 8)


@asc.jit
def sum_in_mode(ub, gm, saturates):
    asc.set_saturation_flag(saturates, asc.SaturationMode.FLOAT)
    sum_in_place(ub, gm, 4, 1, 0)
    asc.set_saturation_flag(False, asc.SaturationMode.FLOAT)


def test_each_partial_sum_of_halves_saturates_in_that_mode(interpreted):
    def prepare(ub, gm, *case):
        ub[:4] = 40000, 40000, -32768, -1024

    with ascgpu.configure(chip="dav-2201"):
        _, (after, _) = run_cases(sum_in_mode, np.float16, [(0,), (1,)], prepare)
    assert after[:, 0].tolist() == [np.inf, 65504 - 32768 - 1024]


@asc.jit
def greatest(ub, gm, at, stride):
    asc.whole_reduce_max(ub[at:], ub, 64, 2, 1, 1, stride, asc.ReduceOrder.ORDER_ONLY_INDEX)
    asc.whole_reduce_max(ub[at:], ub, 64, 2, 1, 1, stride)


@asc.jit
def block_sums(ub, gm, at, high):
    asc.block_reduce_sum(ub[at:], ub, 1, [1, high], 1, 1, 8)


@pytest.mark.parametrize(
    ("body", "case", "kind", "message"),
    [
        (sum_in_place, (65, 1, 0), "param-range", "`mask` is 65"),
        (sum_in_place, (64, 256, 0), "repeat-overflow", "`repeat_time` is 256"),
        (sum_in_place, (64, 33, 0), "local-out-of-bounds", "`src` reads"),
        (sum_in_place, (64, 2, 2047), "local-out-of-bounds", "`dst` writes"),
        (greatest, (1, 8), "misaligned-address", "multiple of 8"),
        (greatest, (0, 65536), "param-overflow", "`src_rep_stride`"),
        (block_sums, (4, 0), "misaligned-address", "multiple of 32"),
        (block_sums, (0, 1), "param-range", "bits set past"),
    ],
)
def test_faults(interpreted, body, case, kind, message):
    fault(body, case, kind, message)


def test_what_a_chip_lacks_is_refused(interpreted):
    fault(block_sums, (0, 0), "param-range", "int32 is not supported", np.int32)
    with ascgpu.configure(chip="dav-2002"):
        fault(greatest, (0, 8), "param-range", "ORDER_ONLY_INDEX needs")
    with pytest.raises(ascgpu.CompileError, match="must be int32 for a sum of int16"):
        run_cases(sum_in_place, np.int16, [(1, 1, 0)])
