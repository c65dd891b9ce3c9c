from itertools import product

import numpy as np
import pytest

import ascgpu
from ascgpu import asc
from tests.support.backends import on_the_host, wide
from tests.support.elementwise import places
from tests.support.kernels import check_cases, draw, fault

BIG = {"nbytes": 32768}
OFFSETS, DST = 8192, 16384
"""Byte addresses. The source is at 0."""


@asc.jit
def part(ub, address, dtype: asc.ConstExpr = None):
    return ub.reinterpret_cast(asc.uint8)[address:].reinterpret_cast(ub.dtype if dtype is None else dtype)


def view(ub, address, dtype=None):
    return ub.view(np.uint8)[address:].view(dtype or ub.dtype)


@asc.jit
def by_blocks(ub, _, gathers, to, repeats, block_stride, repeat_stride):
    if gathers:
        params = asc.GatherRepeatParams(block_stride, repeat_stride)
        asc.gatherb(
            part(ub, to), ub, part(ub, OFFSETS, asc.uint32), repeat_time=repeats, repeat_params=params
        )
    else:
        asc.brcb(part(ub, to), ub, repeats, asc.BrcbRepeatParams(block_stride, repeat_stride))


def block_offsets(ub, *_):
    view(ub, OFFSETS, np.uint32)[:512] = np.random.default_rng(0).integers(0, 128, 512) * 32


def check_blocks(dtype):
    def reference(ub, _, gathers, to, repeats, block_stride, repeat_stride):
        blocks, offsets = ub.reshape(-1, 32 // ub.itemsize), view(ub, OFFSETS, np.uint32)
        for i, j in product(range(repeats), range(8)):
            value = blocks[offsets[8 * i + j] // 32] if gathers else ub[8 * i + j]
            blocks[to // 32 + i * repeat_stride + j * (block_stride or 1)] = value

    cases = draw(lambda pick: (pick(0, 1), DST, pick(0, 5), pick(1, 6), pick(0, 20)))
    cases += [(1, DST, 3, 0, 8), (0, DST, 4, 4, 1), (0, DST, 60, 1, 8)]
    check_cases(by_blocks, reference, dtype, cases, block_offsets, **BIG)


@on_the_host
def test_brcb_and_gatherb(backend):
    check_blocks(np.int16)


@pytest.mark.parametrize("dtype", [np.uint8, np.int32, np.int64])
def test_brcb_and_gatherb_in_other_widths(interpreted, dtype):
    check_blocks(dtype)


def test_brcb_and_gatherb_faults(interpreted):
    def with_offset(offset):
        return {"prepare": lambda ub, *_: view(ub, OFFSETS, np.uint32)[:8].fill(offset), **BIG}

    fault(by_blocks, (0, 0, 1, 1, 8), "operand-overlap", "cannot work in place", **BIG)
    fault(by_blocks, (0, DST, 1, 0, 8), "param-range", "`dst_blk_stride` is 0", **BIG)
    fault(by_blocks, (0, DST, 256, 1, 0), "repeat-overflow", **BIG)
    fault(by_blocks, (1, DST, 1, 1, 8), "misaligned-address", "no multiple of 32", **with_offset(16))
    fault(by_blocks, (1, DST, 1, 1, 8), "local-out-of-bounds", "`src0` reads", **with_offset(2**32 - 32))
    with ascgpu.configure(chip="dav-2201"):
        fault(by_blocks, (1, DST, 1, 1, 8), "param-range", "float32 is not supported", **BIG)


COUNT, LEADING, BITS, COUNTER = range(4)


@asc.jit
def scatter(ub, _, form, to, base, mask, high, repeats, stride):
    dst, offsets = part(ub, to), part(ub, OFFSETS, asc.uint32)
    if form == COUNT:
        asc.scatter(dst, ub, offsets, dst_base=base, count=mask)
    elif form == BITS:
        asc.scatter(dst, ub, offsets, base, [mask, high], repeats, stride)
    else:
        if form == COUNTER:
            asc.set_mask_count()
        asc.scatter(dst, ub, offsets, base, mask, repeats, stride)
        asc.set_mask_norm()
    asc.reset_mask()


def check_scatter(dtype):
    size = np.dtype(dtype).itemsize
    lanes = 256 // size

    def prepare(ub, *_):
        view(ub, OFFSETS, np.uint32)[:1024] = np.random.default_rng(0).integers(0, 900, 1024) * size

    def reference(ub, _, form, to, base, mask, high, repeats, stride):
        src, offsets, stride = ub.copy(), view(ub, OFFSETS, np.uint32).copy(), 8 if form == COUNT else stride
        for number in range(mask if form in (COUNT, COUNTER) else repeats * lanes):
            repeat, lane = divmod(number, lanes)
            if {LEADING: lane < mask, BITS: (high << 64 | mask) >> lane & 1}.get(form, True):
                ub[(to + base + offsets[number]) // size] = src[repeat * stride * 32 // size + lane]

    def case(pick):
        form = pick(0, 3 * (size > 1))
        mask = {LEADING: pick(0, lanes), BITS: pick(1, 2 ** min(lanes, 62) - 1)}.get(form, pick(0, 700))
        return (
            form,
            DST * pick(0, 1),
            pick(0, 9) * size,
            mask,
            pick(0, 2**62) * (size == 2),
            pick(0, 4),
            pick(0, 9),
        )

    check_cases(scatter, reference, dtype, draw(case), prepare, **BIG)


@on_the_host
def test_scatter(backend):
    check_scatter(np.int16)


@pytest.mark.parametrize("dtype", [np.int8, np.uint32, np.int64])
def test_scatter_in_other_widths(interpreted, dtype):
    check_scatter(dtype)


@pytest.mark.parametrize(
    ("offset", "base", "kind", "message"),
    [
        (3, 0, "misaligned-address", "`dst_offset` is no multiple of 2"),
        (0, 1, "misaligned-address", "`dst_base` is 1"),
        (2**17, 0, "param-range", "below 131072"),
        (DST, 0, "local-out-of-bounds", "`dst` writes bytes 16384..32769"),
    ],
)
def test_scatter_faults(interpreted, offset, base, kind, message):
    def prepare(ub, *_):
        view(ub, OFFSETS, np.uint32)[:2] = 0, offset

    fault(scatter, (COUNT, DST, base, 2, 0, 0, 0), kind, message, np.int16, prepare=prepare, **BIG)


def test_dav_2201_has_no_scatter(interpreted):
    with ascgpu.configure(chip="dav-2201"):
        fault(scatter, (COUNT, DST, 0, 0, 0, 0, 0), "param-range", "not supported", **BIG)


@asc.jit
def compact(ub, gm, pattern, to, counted, mask, block_stride, *rest):
    dst, params = part(ub, to), asc.GatherMaskParams(block_stride, *rest)
    words = part(ub, OFFSETS, (asc.uint8, asc.uint16, None, asc.uint32)[ub.dtype.sizeof() - 1])
    if pattern:
        kept = asc.gather_mask(dst, ub, pattern, counted, mask, params, asc.GatherMaskMode.DEFAULT)
    elif block_stride == 1:
        params.src0_block_stride = 1  # a constant, which takes another path
        kept = asc.gather_mask(dst, ub, words, counted, mask, params)
    else:
        kept = asc.gather_mask(dst, ub, words, counted, mask, params)
    counts = gm.reinterpret_cast(asc.uint64)
    counts.set_value(0, kept)
    counts.set_value(1, asc.get_gather_mask_remain_count())


def check_compact(chip, dtype):
    per_block = 32 // np.dtype(dtype).itemsize
    built_in = [None, 0x55, 0xAA, 0x11, 0x22, 0x44, 0x88, 0xFF]

    def reference(ub, gm, pattern, to, counted, mask, block_stride, repeats, stride, pattern_stride):
        length, kept = mask if counted and chip != "dav-2002" else 8 * per_block, []
        for number in range(mask if counted and chip == "dav-2002" else repeats * length):
            repeat, lane = divmod(number, length)
            byte = built_in[pattern] or view(ub, OFFSETS, np.uint8)[32 * repeat * pattern_stride + lane // 8]
            if byte >> lane % 8 & 1:
                kept.append(ub[places(repeat, lane, block_stride, stride, per_block)])
        view(ub, to)[: len(kept)] = kept
        gm.view(np.uint64)[:2] = len(kept)

    def case(pick):
        pattern = pick(0, 1) * pick(1, 6 if chip == "dav-2002" else 7)
        return pattern, DST, pick(0, 1), pick(0, 300), pick(1, 2), pick(0, 5), pick(0, 9), pick(0, 2)

    in_place = [(pattern, 0, 0, 0, 1, 9, 8, 1) for pattern in (0, 2)]
    with ascgpu.configure(chip=chip):
        check_cases(compact, reference, dtype, [*draw(case, 30), *in_place], **BIG)


COMPACTIONS = [("dav-3510", np.int8), ("dav-2201", np.int16), ("dav-2002", np.int32)]


def test_gather_mask(backend):
    check_compact("dav-3510", np.uint32)


@wide
@pytest.mark.parametrize(("chip", "dtype"), COMPACTIONS)
def test_gather_mask_elsewhere(backend, chip, dtype):
    check_compact(chip, dtype)


def test_a_constant_pattern_ends_counter_mode(interpreted):
    @asc.jit
    def body(ub, _, repeats):
        asc.set_mask_count()
        asc.gather_mask(ub, ub, 5, False, 0, asc.GatherMaskParams(1, repeats, 8))
        asc.duplicate(part(ub, 4096), 7, 3, 2, 1, 8)
        asc.reset_mask()

    def reference(ub, _, repeats):
        ub[: 16 * repeats] = ub[2 : 64 * repeats : 4]
        ub[1024:1027] = ub[1088:1091] = 7

    check_cases(body, reference, np.int32, [(3,)])


def test_gather_mask_faults(interpreted):
    fault(compact, (8, DST, 0, 0, 1, 1, 8, 0), "param-range", "`src1_pattern` is 8", **BIG)
    fault(compact, (7, 32768 - 32, 1, 9, 1, 1, 8, 0), "local-out-of-bounds", "`dst` writes", **BIG)
    fault(compact, (7, DST + 4, 1, 9, 1, 1, 8, 0), "misaligned-address", **BIG)
    fault(compact, (0, DST, 1, 2**31, 1, 9, 8, 0), "param-range", "more elements than a core", **BIG)


@asc.jit
def interpolate(ub, _, by_bits, mask, *numbers):
    operands = part(ub, DST), ub, part(ub, OFFSETS, asc.uint32), part(ub, 4096)
    temp = part(ub, 12288, asc.uint8)
    if by_bits:
        asc.bilinear_interpolation(*operands, [mask, mask], *numbers, temp)
    else:
        asc.bilinear_interpolation(*operands, mask, *numbers, temp)
    asc.reset_mask()


@on_the_host
def test_bilinear_interpolation(backend):
    def reference(ub, _, by_bits, mask, terms, each_block, block_stride, pitch, results):
        offsets, weights = view(ub, OFFSETS, np.uint32), view(ub, 4096)
        for result, lane in product(range(results), range(128)):
            if mask >> lane % 64 & 1 if by_bits else lane < mask:
                (block, within), products = divmod(lane, 16), []
                for term in range(result * terms, (result + 1) * terms):
                    weight = weights[8 * term + block if each_block else term]
                    products.append(ub[offsets[8 * term + block] // 2 + within] * weight)
                view(ub, DST)[result * pitch + block * block_stride * 16 + within] = sum(
                    products[1:], products[0]
                )

    def case(pick):
        by_bits = pick(0, 1)
        mask = pick(1, 2**62) if by_bits else pick(1, 128)
        return by_bits, mask, pick(1, 4), pick(0, 1), pick(1, 2), 16 * pick(16, 20), pick(1, 3)

    check_cases(interpolate, reference, np.float16, draw(case, 10), block_offsets, **BIG)
    options = {"prepare": block_offsets, **BIG}
    fault(interpolate, (0, 128, 1, 0, 1, 64, 1), "param-range", "`v_r_offset` is 64", np.float16, **options)


def test_a_counted_gather_finds_the_offsets_of_its_last_repeat(interpreted):
    @asc.jit
    def body(ub, _, count):
        asc.set_mask_count()
        asc.gather(part(ub, DST), ub, part(ub, OFFSETS, asc.uint32), 0, count, 1, 8)
        asc.set_mask_norm()
        asc.reset_mask()

    def reference(ub, _, count):
        view(ub, DST)[:count] = ub[view(ub, OFFSETS, np.uint32)[:count] // 2]

    check_cases(body, reference, np.int16, [(300,)], block_offsets, **BIG)
