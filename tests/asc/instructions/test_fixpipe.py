import struct
from itertools import product

import ml_dtypes
import numpy as np
import pytest

import ascgpu
from ascgpu import asc
from tests.support.kernels import assert_same_bits, back_door, check_cases, draw

Q = asc.QuantModes
ELEMENTS, COLUMNS = 4096, 64
MODES = [
    (Q.NoQuant, np.float32, np.float32),
    (Q.NoQuant, np.int32, np.int32),
    (Q.F322F16, np.float32, np.float16),
    (Q.F322BF16, np.float32, ml_dtypes.bfloat16),
    (Q.DEQF16, np.int32, np.float16),
    (Q.VDEQF16, np.int32, np.float16),
    (Q.QF322B8_PRE, np.float32, np.int8),
    (Q.VQF322B8_PRE, np.float32, np.uint8),
    (Q.REQ8, np.int32, np.uint8),
    (Q.VREQ8, np.int32, np.int8),
]


@asc.jit
def copy_out(sums, out, words, table, mode: asc.ConstExpr, by_fixpipe: asc.ConstExpr):
    block, numbers = asc.get_block_idx(), ()
    for column in asc.static_range(10):
        numbers += (asc.GlobalTensor(table).get_value(block * 10 + column),)
    n, m, src_stride, dst_stride, relu, split, row_major, count, src_matrix, dst_matrix = numbers
    src, dst = asc.LocalTensor(sums.dtype, asc.TPosition.CO1, 0, ELEMENTS), asc.GlobalTensor()
    dst.set_global_buffer(out + block * ELEMENTS, ELEMENTS)
    back_door(src, asc.GlobalTensor(sums + block * ELEMENTS), 4 * ELEMENTS)
    scales, mine = (
        asc.LocalTensor(asc.uint64, asc.TPosition.C1, 0, COLUMNS),
        asc.GlobalTensor(words + block * COLUMNS),
    )
    asc.data_copy(scales, mine, COLUMNS)
    asc.pipe_barrier(asc.PipeID.PIPE_ALL)
    if by_fixpipe:
        params = asc.FixpipeParamsV220(
            n,
            m,
            src_stride,
            dst_stride,
            mode,
            mine.get_value(0),
            count,
            src_matrix,
            dst_matrix,
            relu,
            0,
            split,
        )
        if row_major:
            asc.fixpipe(dst, src, scales, params)
        else:
            asc.fixpipe(dst, src, scales, params, asc.FixpipeConfig.cfg_nz)
        return
    buffered = asc.LocalTensor(asc.uint64, asc.TPosition.C2PIPE2GM, 0, COLUMNS)
    asc.data_copy(buffered, scales, asc.DataCopyParams(1, COLUMNS // 16, 0, 0))
    asc.pipe_barrier(asc.PipeID.PIPE_ALL)
    asc.set_fix_pipe_config(buffered)
    asc.set_fix_pipe_pre_quant_flag(mine.get_value(0))
    asc.set_fixpipe_nz2nd_flag(count, src_matrix * (16 if asc.get_npu_arch() == 3510 else 1), dst_matrix)
    asc.data_copy(
        dst, src, asc.DataCopyCO12DstParams(n, m, dst_stride, src_stride, mode, relu, split, row_major)
    )


def converted(x, word, mode, dtype, relu, chip):
    """One element, by the documented steps."""
    if mode in (Q.NoQuant, Q.F322F16, Q.F322BF16):
        return 0 if relu and x < 0 else x
    if chip == "dav-2201" and isinstance(x, np.int32) and word >> 36 & 1:
        x = min(max(int(x) >> (word >> 32 & 15) + 1, -32768), 32767)
    scale = np.float32(struct.unpack("f", struct.pack("I", word & 0xFFFFE000))[0])
    y = float(np.float32(x) * (0 if relu and x < 0 else scale))
    if dtype is np.float16:
        return min(max(y, -65504), 65504)
    offset = (word >> 37 & 511) - 512 * (word >> 45 & 1)
    low, high = (-128, 127) if word >> 46 & 1 else (0, 255)
    return np.uint8(min(max(min(max(round(y), -256), 255) + offset, low), high) & 255).view(dtype)


def places(size, n, m, src_stride, dst_stride, relu, split, row_major, count, src_matrix, dst_matrix):
    """Each element's place in L0C and in GM, and its column."""
    for q, i, j in product(range(count if row_major else 1), range(m), range(n)):
        width = 8 if split else 32 if size == 1 else 16
        within = width if j // width < n // width else 16
        in_nz = j // width * 32 * dst_stride // size + i * within + j % width
        yield (
            256 * q * src_matrix + (j // 16 * src_stride + i) * 16 + j % 16,
            (q * dst_matrix + i * dst_stride + j if row_major else in_nz),
            j,
        )


@pytest.mark.parametrize(("mode", "source", "dtype"), MODES, ids=lambda each: getattr(each, "name", None))
@pytest.mark.parametrize(("chip", "by_fixpipe"), [("dav-2201", False), ("dav-3510", True)])
def test_against_loops(backend, chip, by_fixpipe, mode, source, dtype):
    def case(pick):
        m, row_major = pick(0, 12), pick(0, 1)
        split = pick(0, 1) * (dtype is np.float32 and not row_major)
        n = pick(0, 8) * 8 if split else pick(0, 4) * 16
        return (
            n,
            m,
            pick(12, 20),
            pick(64, 70) if row_major else pick(24, 30),
            pick(0, 1),
            split,
            row_major,
            pick(1, 2),
            pick(0, 5),
            pick(900, 999),
        )

    cases, rng = draw(case, 12), np.random.default_rng(1)
    sums = (
        (rng.standard_normal((len(cases), ELEMENTS)) * 10.0 ** rng.integers(1, 7, ELEMENTS))
        .round()
        .astype(source)
    )
    scales = rng.choice([0.5, 2.0, -0.25, 0.0123], (len(cases), COLUMNS)).astype(np.float32).view(np.uint32)
    words = rng.integers(0, 1 << 15, scales.shape, np.uint64) << 32 | scales
    out = rng.integers(0, 100, sums.shape).astype(dtype)
    expected = out.copy()
    for index, numbers in enumerate(cases):
        for at, to, column in places(out.itemsize, *numbers):
            word = int(words[index, column if mode.name[0] == "V" else 0])
            with np.errstate(over="ignore"):
                expected[index, to] = converted(sums[index, at], word, mode, dtype, numbers[4], chip)
    with ascgpu.configure(chip=chip):
        copy_out[len(cases)](sums, out, words, np.array(cases), mode, by_fixpipe)
    assert_same_bits(out, expected)


def launch(numbers, mode=Q.NoQuant, dtype=np.float32):
    out, sums = np.zeros(ELEMENTS, dtype), np.arange(ELEMENTS, dtype=np.float32)
    copy_out[1](sums, out, np.zeros(COLUMNS, np.uint64), np.array(numbers), mode, False)
    return out


def test_on_dav_3510_the_flags_matrix_stride_counts_16_elements(interpreted):
    assert launch([16, 1, 16, 16, 0, 0, 1, 2, 1, 16])[:32].tolist() == [*range(16), *range(256, 272)]


def test_bad_settings(interpreted):
    with pytest.raises(ascgpu.KernelError, match="`n_size` is 24, and must be a multiple of 16"):
        launch([24, 1, 16, 32, 0, 0, 1, 1, 0, 0])
    with pytest.raises(ascgpu.KernelError, match=r"`dst_stride` is 31.*at least 32"):
        launch([32, 16, 16, 31, 0, 0, 0, 1, 0, 0])
    with pytest.raises(
        ascgpu.CompileError, match="REQ8 turns int32 into int8 or uint8, not float32 into int8"
    ):
        launch([0] * 10, Q.REQ8, np.int8)


def test_the_dav_3510_parameters_count_elements(backend):
    @asc.jit
    def body(gm, sums, row_major):
        params = asc.FixpipeParamsArch3510(32, 2, 4, 40, nd_num=2, src_nd_stride=1, dst_nd_stride=500)
        if row_major:
            asc.fixpipe(gm, sums, params)
        else:
            asc.fixpipe(gm, sums, params, asc.FixpipeConfig.cfg_nz)

    def reference(gm, sums, row_major):
        for q, i, j in product(range(1 + row_major), range(2), range(32)):
            to = 500 * q + 40 * i + j if row_major else j // 16 * 40 + 16 * i + j % 16
            gm[to] = sums[16 * q + (j // 16 * 4 + i) * 16 + j % 16]

    check_cases(body, reference, np.float32, [(0,), (1,)], at=(None, asc.TPosition.CO1))


@pytest.mark.parametrize("mode", [Q.QF322B8_PRE, Q.VQF322B8_PRE])
@pytest.mark.parametrize("scale", [np.inf, np.nan, 1e-39])
def test_a_scale_must_be_a_normal_number(interpreted, mode, scale):
    words = np.full(COLUMNS, scale, np.float32).view(np.uint32).astype(np.uint64)
    sums, out = np.zeros(ELEMENTS, np.float32), np.zeros(ELEMENTS, np.int8)
    with pytest.raises(ascgpu.KernelError, match="infinite, NaN or subnormal"):
        copy_out[1](sums, out, words, np.array([16, 1, 16, 16, 0, 0, 1, 1, 0, 0]), mode, True)
