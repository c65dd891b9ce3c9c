import numpy as np
import pytest

from ascgpu import asc
from ascgpu.asc import reg
from tests.support.kernels import check_cases, fault


@asc.reg.vf
def operands(ub, count):
    """Two registers, and a mask: random bits if `count` is negative."""
    x, y, lanes = reg.RegTensor(ub.dtype), reg.RegTensor(ub.dtype), 256 // ub.dtype.sizeof()
    mask, _ = reg.update_mask(ub.dtype, max(count, 0))
    if count < 0:
        reg.load_align(mask, ub[2 * lanes :])
    reg.load_align(x, ub)
    reg.load_align(y, ub[lanes:])
    return x, y, mask


def operands_of(ub, count):
    x, y, bits = ub.reshape(-1, 256 // ub.itemsize)[:3]
    active = np.unpackbits(bits.view(np.uint8)[:32], bitorder="little")[:: ub.itemsize] == 1
    return x, y, active if count < 0 else np.arange(len(x)) < count


@asc.reg.vf
def lanewise(ub, gm, count):
    (x, y, mask), value, lanes = operands(ub, count), reg.RegTensor(ub.dtype), 256 // ub.dtype.sizeof()
    whole, out = reg.create_mask(ub.dtype), ub[4 * lanes :]
    reg.adds(value, x, ub.get_value(5), mask)
    out = reg.store_align(out, value, lanes, whole)
    reg.select(value, x, y, mask)
    out = reg.store_align(out, value, lanes, whole)
    reg.duplicate(value, 3, mask)
    out = reg.store_align(out, value, lanes, whole)
    reg.duplicate(value, 4)
    reg.move(value, y, mask)
    out = reg.store_align(out, value, lanes, whole)
    reg.move(value, x)
    reg.duplicate(value, 6, mask, mode=reg.MaskMergeMode.MERGING)
    reg.local_mem_bar(reg.MemType.VEC_STORE, reg.MemType.VEC_STORE)
    reg.store_align(out, value, whole)


@pytest.mark.parametrize("dtype", [np.int8, np.float16, np.uint64])
def test_lanewise(backend, dtype):
    def reference(ub, gm, count):
        x, y, active = operands_of(ub, count)
        for row, (chosen, other) in enumerate([(x + ub[5], 0), (x, y), (3, 0), (y, 4), (6, x)], 4):
            ub.reshape(-1, len(x))[row] = np.where(active, chosen, other)

    check_cases(lanewise, reference, dtype, [(-1,), (-1,), (0,), (9,), (999,)])


@asc.reg.vf
def reductions(ub, gm, count):
    x, _, mask = operands(ub, count)
    for row, how in enumerate((reg.ReduceType.SUM, reg.ReduceType.MAX, reg.ReduceType.MIN), 4):
        dtype = asc.int32 if ub.dtype is asc.int16 and how is reg.ReduceType.SUM else ub.dtype
        result = reg.RegTensor(dtype)
        reg.reduce_data_block(result, x, mask, type=how)
        reg.store_align(
            ub.reinterpret_cast(dtype)[row * 256 // dtype.sizeof() :], result, reg.create_mask(dtype)
        )


@pytest.mark.parametrize("dtype", [np.int16, np.uint32, np.float16, np.float32])
def test_reduce_data_block(backend, dtype):
    is_float = np.dtype(dtype).kind == "f"
    lowest, highest = (-np.inf, np.inf) if is_float else (np.iinfo(dtype).min, np.iinfo(dtype).max)

    def prepare(ub, gm, count):
        ub[20] = np.nan if is_float else 1

    def reference(ub, gm, count):
        x, _, active = operands_of(ub, count)
        for row, (combine, neutral) in enumerate(
            [(np.add, 0), (np.maximum, lowest), (np.minimum, highest)], 4
        ):
            terms = np.where(active, x, neutral).astype(np.int32 if (dtype, row) == (np.int16, 4) else dtype)
            while len(terms) > 8:
                terms = combine(terms[::2], terms[1::2])
            result = ub.reshape(-1, len(x))[row].view(terms.dtype)
            result[:8], result[8:] = terms, 0

    check_cases(reductions, reference, dtype, [(-1,), (-1,), (0,), (19,), (999,)], prepare)


@asc.reg.vf
def gather_blocks(ub, gm, count):
    (value, _, mask), index = operands(ub, count), reg.RegTensor(asc.uint32)
    reg.load_align(index, ub[384:].reinterpret_cast(asc.uint32))
    reg.gather_b(value, ub[1024:], index, mask)
    reg.store_align(ub[512:], value, reg.create_mask(ub.dtype))


def test_gather_b_follows_every_fourth_mask_bit(backend):
    def prepare(ub, gm, count):
        ub[384:400].view(np.uint32)[:] = np.random.default_rng(count + 1).integers(0, 190, 8) * 32

    def reference(ub, gm, count):
        active = operands_of(ub, count)[2]
        for block, offset in enumerate(ub[384:400].view(np.uint32)):
            ub[512 + 16 * block :][:16] = ub[1024 + offset // 2 :][:16] if active[2 * block] else 0

    check_cases(gather_blocks, reference, np.int16, [(-1,), (0,), (5,), (16,), (128,)], prepare)
    fault(gather_blocks, (128,), "misaligned-address", "not a multiple of 32", np.int16)


@asc.reg.vf
def on_pairs(ub, gm, count):
    pair = reg.RegTrait.RegTraitNumTwo
    x, y, index = (
        reg.RegTensor(ub.dtype, reg_trait=pair),
        reg.RegTensor(ub.dtype, reg_trait=pair),
        reg.RegTensor(asc.uint32),
    )
    mask, _ = reg.update_mask(ub.dtype, count, reg_trait=pair)
    reg.load_align(index, ub[64:].reinterpret_cast(asc.uint32))
    reg.load_align(x, ub)
    reg.gather(y, ub, index, mask)
    reg.add(x, x, y, mask)
    reg.store_align(ub[128:], x, reg.create_mask(ub.dtype, reg_trait=pair))
    reg.scatter(ub[256:], x, index, mask)
    reg.store(ub[385:], y, min(count, 64))


def test_a_pair_of_registers_has_64_lanes_of_64_bits(backend):
    order = np.random.default_rng(0).permutation(64)

    def prepare(ub, gm, count):
        ub[64:96].view(np.uint32)[:] = order

    def reference(ub, gm, count):
        ub[128:192] = 0
        for lane in range(min(count, 64)):
            ub[385 + lane] = ub[order[lane]]
            ub[128 + lane] = ub[256 + order[lane]] = ub[lane] + ub[order[lane]]

    check_cases(on_pairs, reference, np.int64, [(0,), (33,), (64,), (99,)], prepare)
