from itertools import product

import numpy as np
import pytest

import ascgpu
from ascgpu import asc
from tests.support.kernels import check_cases, draw, fault

P = asc.TPosition
INTO_A, INTO_B = ({"at": (position, P.A1), "nbytes": 32768} for position in (P.A2, P.B2))
TYPES = [np.int8, np.float16, np.float32]


def fractals(image):
    return image.reshape(-1, 16, 32 // image.itemsize)


def transposed(parts):
    """The fractals of a square, once it has been transposed."""
    axis = 0 if parts[0].itemsize == 1 else 1
    return np.split(np.concatenate(parts, axis).T, len(parts), axis)


@asc.jit
def by_repeats(dst, src, start, repeats, stride, gap, transpose, backward):
    asc.load_data(dst, src, asc.LoadData2DParams(start, repeats, stride, 0, gap, transpose, backward))


@pytest.mark.parametrize("chip", ["dav-2201", "dav-3510"])
def test_2d(backend, chip):
    def reference(dst, src, start, repeats, stride, gap, transpose, backward):
        for repeat in range(repeats):
            fractal = fractals(src)[start + repeat * stride * (-1 if backward else 1)]
            fractals(dst)[repeat * (1 + gap * (chip == "dav-2201"))] = fractal.T if transpose else fractal

    cases = draw(lambda pick: (pick(24, 32), pick(0, 6), pick(0, 4), pick(0, 3), pick(0, 1), pick(0, 1)))
    with ascgpu.configure(chip=chip):
        check_cases(by_repeats, reference, np.float16, cases, **INTO_A)
        fault(
            by_repeats, (0, 256, 1, 0, 0, 0), "param-overflow", "`repeat_times` is 256", np.float16, **INTO_A
        )
        fault(
            by_repeats,
            (0, 2, 1, 0, 0, 1),
            "local-out-of-bounds",
            "bytes -512..511 of L1",
            np.float16,
            **INTO_A,
        )


def test_only_b16_fractals_can_be_transposed_singly(interpreted):
    fault(by_repeats, (0, 1, 1, 0, 1, 0), "param-range", "`if_transpose` is 1", np.int8, **INTO_A)


@asc.jit
def by_rectangle(dst, src, *numbers):
    asc.load_data(dst, src, asc.LoadData2DParamsV2(*numbers))


@pytest.mark.parametrize("dtype", TYPES)
def test_2d_v2(backend, dtype):
    def reference(dst, src, m_start, k_start, m_step, k_step, src_stride, dst_stride, transpose):
        def source(i, j):
            return fractals(src)[(k_start + j) * src_stride + m_start + i]

        for i, j in product(range(m_step), range(k_step)):
            if not transpose:
                fractals(dst)[j * dst_stride + i] = source(i, j)
            elif dtype is np.float16:
                fractals(dst)[i * dst_stride + j] = source(i, j).T
            elif dtype is np.int8:
                halves = transposed([source(i & -2, j), source(i | 1, j)])
                fractals(dst)[i // 2 * dst_stride + 2 * j + i % 2] = halves[i % 2]
            else:
                halves = transposed([source(i, j & -2), source(i, j | 1)])
                fractals(dst)[(2 * i + j % 2) * dst_stride + j // 2] = halves[j % 2]

    cases = draw(
        lambda pick: (pick(0, 3), pick(0, 3), 2 * pick(0, 2), 2 * pick(0, 2), pick(0, 7), 8, pick(0, 1))
    )
    check_cases(by_rectangle, reference, dtype, cases, **INTO_B)


@asc.jit
def by_squares(dst, src, second_version, start, repeats, stride, gap, dst_half, src_half, backward):
    if second_version:
        params = asc.LoadData2dTransposeParamsV2(start, repeats, stride, gap, dst_half, src_half, backward)
        asc.load_data_with_transpose(dst, src, params)
    else:
        asc.load_data_with_transpose(
            dst, src, asc.LoadData2dTransposeParams(start, repeats, stride, gap, dst_half, backward)
        )


@pytest.mark.parametrize("dtype", TYPES)
def test_with_transpose(backend, dtype):
    parts = 1 if dtype is np.float16 else 2

    def reference(dst, src, second_version, start, repeats, stride, gap, dst_half, src_half, backward):
        for repeat in range(repeats):
            first = (start + repeat * stride * (-1 if backward else 1)) * (1 if second_version else parts)
            square = [fractals(src)[first + part * (1 + src_half * second_version)] for part in range(parts)]
            for part, fractal in enumerate(transposed(square)):
                fractals(dst)[repeat * (1 + gap) + part * (1 + dst_half)] = fractal

    def case(pick):
        gaps = [(pick(3, 5), pick(0, 2)), (0, pick(4, 9))][pick(0, 1)]
        return pick(0, 1), pick(12, 16), pick(0, 4), pick(0, 3), *gaps, pick(0, 3), pick(0, 1)

    check_cases(by_squares, reference, dtype, draw(case), **INTO_B)


@asc.jit
def by_image(dst, src, left, right, top, bottom, *numbers):
    asc.set_load_data_repeat(asc.LoadDataRepeatParam(dst_stride=4))
    asc.load_data(dst, src, asc.LoadData3DParamsV2([left, right, top, bottom], *numbers, pad_value=-2))


@pytest.mark.parametrize(
    ("chip", "dtype"), [("dav-2201", np.float16), ("dav-3510", np.int8), ("dav-2201", np.float32)]
)
def test_3d(backend, chip, dtype):
    c0 = 32 // np.dtype(dtype).itemsize

    def reference(
        dst,
        src,
        left,
        right,
        top,
        bottom,
        height,
        width,
        channels,
        k_count,
        m_count,
        k_first,
        m_first,
        *window,
    ):
        stride_w, stride_h, filter_w, filter_h, dilation_w, dilation_h = window
        image = src[: channels * height * width].reshape(-1, height, width, c0)
        padded = np.pad(image, [(0, 0), (top, bottom), (left, right), (0, 0)], constant_values=-2)
        ys = range(0, top + height + bottom - (filter_h - 1) * dilation_h, stride_h)
        xs = range(0, left + width + right - (filter_w - 1) * dilation_w, stride_w)
        matrix = np.full((256, 32 * c0), -2, dtype)
        for row, (y, x) in enumerate(product(ys, xs)):
            taps = padded[:, y::dilation_h, x::dilation_w][:, :filter_h, :filter_w]
            matrix[row, : taps.size] = taps.ravel()
        for i, j in product(range(-(-m_count // 16)), range(k_count // c0)):
            part = matrix[m_first + 16 * i :, k_first + j * c0 :][:16, :c0]
            fractals(dst)[j * 4 + i if chip == "dav-3510" else i * (k_count // c0) + j] = part

    def case(pick):
        image = *(pick(0, 2) for _ in range(4)), pick(5, 8), pick(5, 8), pick(1, 2) * c0
        extents = pick(0, 9) * c0, pick(0, 64), pick(0, 3) * c0, pick(0, 20)
        return *image, *extents, pick(1, 2), pick(1, 2), pick(1, 3), pick(1, 3), pick(1, 2), pick(1, 2)

    with ascgpu.configure(chip=chip):
        check_cases(by_image, reference, dtype, draw(case, 16), **INTO_A)
        odd = (0, 0, 0, 0, 4, 4, 3, c0, 16, 0, 0, *[1] * 6)
        fault(by_image, odd, "param-range", "`channel_size` is 3", dtype, **INTO_A)


@asc.jit
def broadcast(dst, src, *numbers):
    asc.broad_cast_vec_to_mm(dst, src, *numbers)


@pytest.mark.parametrize("dtype", [np.float16, np.int32])
def test_broadcast_into_l0c(backend, dtype):
    def reference(dst, src, count, length, src_gap, dst_gap):
        for piece, group, row, column in product(range(count), range(length), range(16), range(16)):
            value = src[piece * (16 * length + 32 // src.itemsize * src_gap) + 16 * group + column]
            dst[256 * (piece * (length + dst_gap) + group) + 16 * row + column] = value

    options = {"at": (P.CO1, P.VECIN), "nbytes": 16384}
    fault(broadcast, (1, 1, 0, 0), "wrong-position", "no path from UB to L0C", dtype, **options)
    with ascgpu.configure(chip="dav-2002"):
        cases = draw(lambda pick: (pick(1, 3), pick(1, 3), pick(0, 3), pick(0, 2)), 8)
        check_cases(broadcast, reference, dtype, cases, **options)


@pytest.mark.parametrize(
    ("mode", "unit"), [(asc.BlockMode.BLOCK_MODE_MATRIX, 256), (asc.BlockMode.BLOCK_MODE_VECTOR, 16)]
)
def test_enhanced_copy_out_of_l0c(backend, mode, unit):
    @asc.jit
    def body(dst, src, *numbers):
        asc.data_copy(dst, src, asc.DataCopyParams(*numbers), asc.DataCopyEnhancedParams(mode))

    def reference(dst, src, count, length, src_gap, dst_gap):
        for piece, each in product(range(count), range(length * unit)):
            dst[piece * (length * unit + 8 * dst_gap) + each] = src[
                piece * (length * unit + 256 * src_gap) + each
            ]

    with ascgpu.configure(chip="dav-2002"):
        cases = draw(lambda pick: (pick(0, 3), pick(0, 3), pick(0, 2), pick(0, 9)), 8)
        check_cases(body, reference, np.float32, cases, at=(P.CO2, P.CO1), nbytes=16384)
