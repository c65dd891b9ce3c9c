"""The forms of `data_copy` that select, pad or rearrange."""

from itertools import product

import numpy as np
import pytest

import ascgpu
from ascgpu import asc
from tests.support.kernels import check_cases, draw, fault, run_cases

L1 = asc.TPosition.A1


@asc.jit
def slice_info(numbers, axis: asc.ConstExpr, burst):
    start, end, stride, shape = numbers[4 * axis : 4 * axis + 4]
    return asc.SliceInfo(start, end, stride, 1 if axis else burst, shape)


@asc.jit
def by_slices(ub, gm, inward, burst, *numbers):
    local = [slice_info(numbers, 0, burst), slice_info(numbers, 1, burst), slice_info(numbers, 2, burst)]
    remote = [
        slice_info(numbers[12:], 0, burst),
        slice_info(numbers[12:], 1, burst),
        slice_info(numbers[12:], 2, burst),
    ]
    if inward:
        asc.data_copy(ub, gm, local, remote, 3)
    else:
        asc.data_copy(gm, ub, remote, local, 3)


def slices_case(pick):
    burst, counts = pick(1, 2), (pick(1, 2), pick(2, 3), 2)
    numbers = []
    for side in (counts, (counts[0], counts[2], counts[1])):  # as many runs, perhaps arranged otherwise
        for run, count, most in zip((16 * burst, 1, 1), side, (9, 1, 1), strict=True):
            start, stride = pick(0, most), pick(0, most)
            end = start + count * (run + stride) - stride - 1
            numbers += [start, end, stride, end + 1 + pick(0, most)]
    return pick(0, 1), burst, *numbers


def selected(numbers, burst):
    offsets, pitch = [0], 1
    for axis in range(3):
        (start, end, stride, shape), run = numbers[4 * axis : 4 * axis + 4], 1 if axis else 16 * burst
        positions = [each for each in range(start, end + 1) if (each - start) % (run + stride) < run]
        offsets, pitch = [inner + pitch * each for each in positions for inner in offsets], pitch * shape
    return offsets


def test_slices(backend):
    def reference(ub, gm, inward, burst, *numbers):
        for local, remote in zip(selected(numbers, burst), selected(numbers[12:], burst), strict=True):
            ub[local] = gm[remote] = gm[remote] if inward else ub[local]

    check_cases(by_slices, reference, np.int16, draw(slices_case))


@pytest.mark.parametrize(
    ("first", "message"),
    [
        ((0, 16, 0, 32), "`slice_list1[0].end_index` is 16, where no run of 16 ends"),
        ((0, 47, 0, 32), "must be from 1 to 32"),
        ((0, 31, 0, 32), "The destination has 8 runs, and the source has 4"),
    ],
)
def test_slice_faults(backend, first, message):
    outer = (0, 1, 0, 2) * 2
    fault(by_slices, (1, 1, *first, *outer, 0, 15, 0, 16, *outer), "param-range", message, np.int16)


@asc.jit
def by_loops(ub, gm, nearest, left_override, *numbers):
    info = asc.NdDmaLoopInfo(numbers[0:3], numbers[3:6], numbers[6:9], numbers[9:12], numbers[12:15])
    asc.nd_dma_dci()
    asc.data_copy(ub, gm, asc.NdDmaParams(info, 9), config=asc.NdDmaConfig(nearest, left_override))


def loops_case(pick):
    override = (0xFFFF, 0xFFFF, 1)[pick(0, 2)]
    sizes, before, after = ([pick(low, high) for _ in range(3)] for low, high in ((1, 5), (0, 2), (0, 2)))
    strides, covered = [0] * 3, 0
    for axis in np.random.default_rng(pick(0, 99)).permutation(3):
        strides[axis] = covered + 1 + pick(0, 1) * (axis == 1)
        covered += strides[axis] * (sizes[axis] + 3)
    return pick(0, 1), override, *(pick(0, 40) for _ in range(3)), *strides, *sizes, *before, *after


@pytest.mark.parametrize("dtype", [np.uint8, np.float32])
def test_nddma(backend, dtype):
    def reference(ub, gm, nearest, override, *numbers):
        src_strides, strides, sizes, before, after = np.reshape(numbers, (5, 3))
        before = before if override == 0xFFFF else np.full(3, override)
        for place in product(*map(range, before + sizes + after)):
            index = np.clip(place - before, 0, sizes - 1)
            ub[place @ strides] = gm[index @ src_strides] if nearest or (index == place - before).all() else 9

    check_cases(by_loops, reference, dtype, draw(loops_case))


def test_nddma_faults(backend):
    fault(
        by_loops,
        (0, 0xFFFF, 1, 1, 1, 1, 4, 99, 4, 2, 1, 0, 0, 0, 1, 0, 0),
        "operand-overlap",
        "`loop_dst_stride[1]` is 4, and must be above 4",
    )
    fault(by_loops, (0, 0xFFFF, *[1] * 6, 0, 1, 1, *[0] * 6), "param-range", "`loop_size[0]` is 0")
    with ascgpu.configure(chip="dav-2201"):
        fault(by_loops, (0, 0xFFFF, *[1] * 15), "param-range", "NDDMA needs dav-3510")


@pytest.mark.parametrize("check", ["off", "warn"])
@pytest.mark.filterwarnings("ignore::ascgpu.KernelWarning")
def test_a_copy_that_would_never_end_is_refused_at_every_level(backend, check):
    with ascgpu.configure(check=check):
        fault(by_loops, (0, 0xFFFF, *[0] * 6, *[(1 << 20) - 1] * 3, *[0] * 6), "param-range", "far more than")


@asc.jit
def to_fractals(local, gm, *numbers):
    asc.data_copy(local, gm[3:], asc.Nd2NzParams(*numbers))


def test_groups_of_columns_cannot_overlap(interpreted):
    fault(to_fractals, (1, 4, 9, 0, 9, 3, 1, 0), "operand-overlap", "`dst_nz_c0_stride` is 3")
    run_cases(to_fractals, np.float32, [(1, 4, 9, 0, 9, 4, 1, 0), (1, 4, 8, 0, 9, 1, 1, 0)])


@pytest.mark.parametrize(
    ("dtype", "position"), [(np.int8, L1), (np.float16, asc.TPosition.VECIN), (np.float32, L1)]
)
def test_nd_to_nz(backend, dtype, position):
    per_block = 32 // np.dtype(dtype).itemsize

    def reference(local, gm, count, rows, columns, src_matrix, src_row, group, row, matrix):
        for q, i, j in product(range(count), range(rows), range(-(-columns // per_block) * per_block)):
            value = gm[3 + q * src_matrix + i * src_row + j] if j < columns else 0
            local[q * matrix + (j // per_block * group + i * row) * per_block + j % per_block] = value

    def case(pick):
        rows, row = pick(0, 9), pick(1, 2)
        return (
            pick(0, 2),
            rows,
            pick(0, 3 * per_block),
            pick(0, 99),
            pick(0, 99),
            rows * row + pick(1, 5),
            row,
            99 * per_block,
        )

    check_cases(to_fractals, reference, dtype, draw(case), at=(position, None))


@asc.jit
def from_fractals(ub, gm, *numbers):
    asc.data_copy(gm[3:], ub, intri_params=asc.Nz2NdParamsFull(*numbers))


@pytest.mark.parametrize("dtype", [np.int8, np.float32])
def test_nz_to_nd(backend, dtype):
    def reference(ub, gm, count, rows, columns, src_matrix, group, row, matrix):
        for q, i, j in product(range(count), range(rows), range(columns)):
            gm[3 + q * matrix + i * row + j] = ub[256 * q * src_matrix + 16 * (j // 16 * group + i) + j % 16]

    cases = draw(
        lambda pick: (
            pick(0, 2),
            pick(0, 9),
            16 * pick(0, 4),
            pick(0, 3),
            pick(0, 12),
            pick(64, 80),
            pick(800, 900),
        )
    )
    check_cases(from_fractals, reference, dtype, cases)
    fault(from_fractals, (1, 2, 32, 0, 2, 31, 0), "operand-overlap", "`dst_d_stride` is 31", dtype)
    fault(
        from_fractals,
        (1, 2, 24, 0, 2, 32, 0),
        "param-range",
        "`d_value` is 24, and must be a multiple of 16",
        dtype,
    )


@asc.jit
def pieces(dst, src, *numbers):
    asc.data_copy(dst, src, asc.DataCopyParams(*numbers))


@pytest.mark.parametrize(
    ("chip", "at"),
    [("dav-2201", (L1, None)), ("dav-2201", (None, L1)), ("dav-3510", (L1, asc.TPosition.VECOUT))],
)
def test_pieces_to_and_from_l1(backend, chip, at):
    def reference(dst, src, count, length, src_gap, dst_gap):
        for piece, byte in product(range(count), range(32 * length)):
            dst[32 * piece * (length + dst_gap) + byte] = src[32 * piece * (length + src_gap) + byte]

    with ascgpu.configure(chip=chip):
        check_cases(pieces, reference, np.uint8, draw(lambda pick: [pick(0, 6) for _ in range(4)], 8), at=at)


def test_a_path_that_the_chip_lacks(interpreted):
    fault(pieces, (1, 1, 0, 0), "wrong-position", "no path from L1 to GM; it has GM to UB", at=(None, L1))


def test_scales_go_to_the_fixpipe_buffer_in_units_of_128_bytes(backend):
    def reference(dst, src, count, length, src_stride, dst_stride):
        for piece, word in product(range(count), range(16 * length)):
            dst[16 * piece * dst_stride + word] = src[4 * piece * src_stride + word]

    cases = draw(lambda pick: (pick(0, 3), pick(0, 3), pick(0, 9), pick(3, 5)), 8)
    check_cases(
        pieces, reference, np.uint64, cases, at=(asc.TPosition.C2PIPE2GM, asc.TPosition.C1), nbytes=2048
    )


@asc.jit
def looped(ub, gm, inward, compact, count, length, gm_gap, is_pad, *loops):
    direction, size = asc.DataCopyMVType.OUT_TO_UB, ub.dtype.sizeof()
    asc.set_pad_value(-3)
    if inward:
        asc.set_loop_mode_para(asc.LoopModeParams(*loops), direction)
        params = asc.DataCopyExtParams(count, length * size, gm_gap * size, 0, 0)
        padding = asc.DataCopyPadExtParams(ub.dtype, is_pad, 0, 1, 5)
        if compact:
            asc.data_copy_pad(ub, gm, params, padding, mode=asc.PaddingMode.Compact)
        else:
            asc.data_copy_pad(ub, gm, params, padding)
        asc.reset_loop_mode_para(direction)
    else:
        asc.set_loop_mode_para(asc.LoopModeParams(*loops), asc.DataCopyMVType.UB_TO_OUT)
        params = asc.DataCopyExtParams(count, length * size, 0, gm_gap * size, 0)
        if compact:
            asc.data_copy_pad(gm, ub, params, mode=asc.PaddingMode.Compact)
        else:
            asc.data_copy_pad(gm, ub, params)
    asc.pipe_barrier(asc.PipeID.PIPE_ALL)
    asc.data_copy(ub[4000:], gm[4000:], 16)  # neither mode applies to this


def test_loop_mode_and_the_compact_mode(backend):
    def reference(ub, gm, inward, compact, count, length, gm_gap, is_pad, inner, outer, *strides):
        pitch = length if compact else -(-(length + inward) // 16) * 16
        for a, b in product(range(outer), range(inner)):
            source, target = ((b * strides[side] + a * strides[2 + side]) // 2 for side in range(2))
            local, remote = (target, source) if inward else (source, target)
            if inward and length:
                ub[local : local + -(-count * pitch // 16) * 16] = 5 if is_pad else -3
            for piece, each in product(range(count), range(length)):
                here, there = local + piece * pitch + each, remote + piece * (length + gm_gap) + each
                ub[here] = gm[there] = gm[there] if inward else ub[here]
        ub[4000:4016] = gm[4000:4016]

    def case(pick):
        inward, in_gm, in_ub = (
            pick(0, 1),
            (2 * pick(170, 200), 2 * pick(600, 700)),
            (32 * pick(9, 12), 32 * pick(36, 40)),
        )
        strides = [pair[side] for pair in zip(in_gm, in_ub, strict=True) for side in (1 - inward, inward)]
        return (
            inward,
            pick(0, 1),
            pick(0, 3),
            pick(0, 40),
            pick(0, 9),
            pick(0, 1),
            pick(0, 3),
            pick(1, 3),
            *strides,
        )

    check_cases(looped, reference, np.float16, draw(case, 40))
    fault(
        looped, (1, 0, 1, 1, 0, 0, 1, 1, 0, 48, 0, 0), "param-range", "`loop1_dst_stride` is 48", np.float16
    )
    fault(
        looped, (1, 0, 1, 1, 0, 0, 2, 1, 0, 0, 0, 0), "operand-overlap", "`loop1_dst_stride` is 0", np.float16
    )


def test_descending_nddma_strides_may_interleave(interpreted):
    def reference(ub, gm, *_):
        for i, j in product(range(2), range(3)):
            ub[3 * i + 2 * j] = gm[i + 2 * j]

    check_cases(by_loops, reference, np.int32, [(0, 0xFFFF, 1, 2, 0, 3, 2, 9, 2, 3, 1, *[0] * 6)])


def test_none_stands_for_a_slices_defaults():
    assert vars(asc.SliceInfo(0, None, 0, None, 64)) == vars(asc.SliceInfo(shape_value=64))
