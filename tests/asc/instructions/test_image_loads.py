"""The 3-D loads, against a matrix that is unfolded by slicing."""

from itertools import product

import numpy as np
import pytest

import ascgpu
from ascgpu import asc
from tests.asc.instructions.test_load_data import INTO_A, INTO_B, fractals
from tests.support.kernels import check_cases, draw, fault

PAD, DST_STRIDE = -2, 8


def unfolded(src, pads, height, width, channels, window):
    """With room below and to the right, all padding."""
    left, right, top, bottom = pads
    stride_w, stride_h, filter_w, filter_h, dilation_w, dilation_h = window
    c0, groups = 32 // src.itemsize, []
    for first in range(0, channels, c0):
        group = src[first * height * width :][: height * width * min(c0, channels - first)]
        margins = [(top, bottom), (left, right), (0, 0)]
        groups.append(np.pad(group.reshape(height, width, -1), margins, constant_values=PAD))
    ys = range(0, top + height + bottom - (filter_h - 1) * dilation_h, stride_h)
    xs = range(0, left + width + right - (filter_w - 1) * dilation_w, stride_w)
    matrix = np.full((512, 64 * c0), PAD, src.dtype)
    for row, (y, x) in enumerate(product(ys, xs)):
        taps = [each[y::dilation_h, x::dilation_w][:filter_h, :filter_w].ravel() for each in groups]
        matrix[row, : sum(map(len, taps))] = np.concatenate(taps)
    return matrix


def up(number, unit):
    return -(-number // unit) * unit


def lay_out(dst, matrix, pitches):
    """`pitches` gives the steps down and across, from the numbers of fractals."""
    c0 = 32 // dst.itemsize
    matrix = np.pad(matrix, [(0, -matrix.shape[0] % 16), (0, -matrix.shape[1] % c0)], constant_values=PAD)
    counts = matrix.shape[0] // 16, matrix.shape[1] // c0
    down, across = pitches(*counts)
    for i, j in product(*map(range, counts)):
        fractals(dst)[i * down + j * across] = matrix[16 * i :, c0 * j :][:16, :c0]


@asc.jit
def by_rectangles(dst, src, times, step, sideways, left, right, top, bottom, *numbers):
    asc.set_load_data_repeat(asc.LoadDataRepeatParam(times, step, sideways, DST_STRIDE))
    asc.load_data(dst, src, asc.LoadData3DParamsV2([left, right, top, bottom], *numbers, pad_value=PAD))


def rectangles_reference(chip, into_b):
    def reference(dst, src, times, step, sideways, *numbers):
        k_count, m_count, k_first, m_first = numbers[7:11]
        c0, transposed = 32 // dst.itemsize, into_b or numbers[17]
        matrix = unfolded(src, numbers[:4], *numbers[4:7], numbers[11:17])
        rows = up(m_count, 8 if (chip, c0) == ("dav-3510", 8) and transposed else 16)
        parts = [
            matrix[m_first + each * step * 16 * (not sideways) :, k_first + each * step * c0 * sideways :]
            for each in range(times)
        ]
        if parts:
            whole = np.concatenate([part[:rows, : up(k_count, c0)] for part in parts], axis=sideways)
            lay_out(
                dst,
                whole.T if transposed else whole,
                lambda down, across: (
                    (1, DST_STRIDE) if chip == "dav-3510" else (1, down) if into_b else (across, 1)
                ),
            )

    return reference


def rectangle_cases(dtype, count, transposable=True):
    c0 = 32 // np.dtype(dtype).itemsize
    spares = [each for each in (0, 4, 8, 16) if each < c0]

    def case(pick):
        plain, sideways = pick(0, 2) == 0, pick(0, 1)
        channels = pick(0, 2) * c0 + spares[pick(0, len(spares) - 1)] or c0
        pads = [0 if plain else pick(0, 2) for _ in range(4)]
        window = [1 if plain else pick(1, most) for most in (2, 2, 3, 3, 2, 2)]
        extents = pick(0, 2 * c0), pick(0, 40), pick(0, 1 if plain else 9) * c0, pick(0, 20)
        image = pick(5, 9), pick(5, 9), 4 * c0 if plain else channels
        return (
            pick(0, 4) // 2 or pick(0, 1),
            pick(0, 2),
            sideways,
            *pads,
            *image,
            *extents,
            *window,
            pick(0, transposable),
        )

    return draw(case, count)


TABLE = [
    (chip, dtype, into_b)
    for chip, dtype, into_b in product(
        ["dav-2201", "dav-3510"], [np.int8, np.float16, np.float32], [False, True]
    )
    if (chip, dtype, into_b) != ("dav-2201", np.int8, True)
]


def check_rectangles(chip, dtype, into_b):
    cases = rectangle_cases(dtype, 40, (chip, dtype) != ("dav-2201", np.int8))
    with ascgpu.configure(chip=chip):
        reference = rectangles_reference(chip, into_b)
        check_cases(by_rectangles, reference, dtype, cases, **(INTO_B if into_b else INTO_A))


@pytest.mark.parametrize(("chip", "dtype", "into_b"), TABLE)
def test_v2(interpreted, chip, dtype, into_b):
    check_rectangles(chip, dtype, into_b)


@pytest.mark.slow
@pytest.mark.parametrize(("chip", "dtype", "into_b"), TABLE[1::2])
def test_v2_compiled(compiled_backend, chip, dtype, into_b):
    check_rectangles(chip, dtype, into_b)


def test_int4_channels_count_numbers(interpreted):
    @asc.jit
    def body(dst, src, channels):
        params = asc.LoadData3DParamsV2((0, 0, 0, 0), 5, 5, channels, 128, 16, filter_w=2, pad_value=PAD)
        asc.load_data(dst.reinterpret_cast(asc.int4x2), src.reinterpret_cast(asc.int4x2), params)

    def reference(dst, src, channels):
        matrix = unfolded(src, (0, 0, 0, 0), 5, 5, channels // 2, (1, 1, 2, 1, 1, 1))
        lay_out(dst, matrix[:16, :64], lambda down, across: (across, 1))

    with ascgpu.configure(chip="dav-2201"):
        check_cases(body, reference, np.int8, [(8,), (32,), (64,)], **INTO_A)
        fault(body, (4,), "param-range", "`channel_size` is 4", np.int8, **INTO_A)


@asc.jit
def by_fractals(dst, src, left, right, top, bottom, *numbers):
    asc.load_data(dst, src, asc.LoadData3DParamsV1([left, right, top, bottom], *numbers, pad_value=PAD))


def check_fractals(dtype, into_b):
    c0 = 32 // np.dtype(dtype).itemsize

    def reference(dst, src, *numbers):
        height, width, group, fetch_w, fetch_h, x, y = numbers[4:11]
        (left, right, top, _), window, (jump, downward, times, few) = (
            numbers[:4],
            numbers[11:17],
            numbers[17:],
        )
        stride_w, stride_h, filter_w, filter_h, dilation_w, _ = window
        channels = c0 // 4 if few else c0
        matrix = unfolded(src, numbers[:4], height, width, channels if few else 6 * c0, window)
        per_row = len(range(0, left + width + right - (filter_w - 1) * dilation_w, stride_w))
        row = (y + top) // stride_h * per_row + (x + left) // stride_w
        column = ((group * filter_h + fetch_h) * filter_w + fetch_w) * channels
        for each in range(times):
            part = matrix[row + 16 * each * downward :, column + c0 * each * (not downward) :][:16, :c0]
            fractals(dst)[each * jump] = part.T if into_b else part

    def case(pick):
        pads, few = [pick(0, 2) for _ in range(4)], pick(0, 1)
        window = [pick(1, most) for most in (2, 2, 3, 3, 2, 1)]
        fetch = pick(0, 1 - few), pick(0, window[2] - 1), pick(0, window[3] - 1)
        corner = pick(0, 1) * window[0] - pads[0], pick(0, 1) * window[1] - pads[2]
        return (
            *pads,
            pick(7, 9),
            pick(7, 9),
            *fetch,
            *corner,
            *window,
            pick(1, 3),
            pick(0, 1),
            pick(1, 4),
            few,
        )

    with ascgpu.configure(chip="dav-2002"):
        check_cases(by_fractals, reference, dtype, draw(case), **(INTO_B if into_b else INTO_A))


@pytest.mark.parametrize(("dtype", "into_b"), [(np.int8, False), (np.float16, False), (np.float16, True)])
def test_v1(interpreted, dtype, into_b):
    check_fractals(dtype, into_b)


@pytest.mark.slow
def test_v1_compiled(compiled_backend):
    check_fractals(np.float16, True)


def test_v2_pro_takes_the_map_and_the_padding_from_earlier_calls(backend):
    @asc.jit
    def body(dst, src, m_first):
        asc.load_data(dst, src, asc.LoadData3DParamsV2([1, 0, 2, 1], 5, 6, 20, 0, pad_value=7))
        if m_first == 0:
            asc.set_fmatrix(6, 5, [0, 1, 0, 0])
        asc.set_load_data_padding_value(PAD)
        asc.set_load_data_repeat(asc.LoadDataRepeatParam(repeatTime=2, repeatStride=3, repeatMode=1))
        extents = m_first << 48 | 16 << 32 | 20 << 16 | 32
        asc.load_data(
            dst, src, asc.LoadData3DParamsV2Pro(20, True, ext_config=extents, filter_config=0x010202030201)
        )

    def reference(dst, src, m_first):
        image = (1, 0, 2, 1, 5, 6) if m_first else (0, 1, 0, 0, 6, 5)
        numbers = 2, 3, 1, *image, 20, 32, 20, 16, m_first, 1, 2, 3, 2, 2, 1, True
        rectangles_reference("dav-2201", False)(dst, src, *numbers)

    with ascgpu.configure(chip="dav-2201"):
        check_cases(body, reference, np.float16, [(0,), (3,)], **INTO_A)


@asc.jit
def past_a_boundary(dst, src, boundary, reset):
    asc.set_load_data_boundary(boundary)
    if reset:
        asc.init_soc_state()
    asc.load_data(dst, src[256:], asc.LoadData3DParamsV2((0, 0, 0, 0), 4, 8, 32, 32, 32))


def test_a_load_wraps_at_the_boundary(interpreted):
    def reference(dst, src, boundary, reset):
        ring = np.resize(src[: boundary // 2] if boundary and not reset else src, 2048)
        fractals(dst)[:4] = fractals(ring[256:])[[0, 2, 1, 3]]

    with ascgpu.configure(chip="dav-2201"):
        check_cases(past_a_boundary, reference, np.int16, [(0, 0), (2048, 0), (1600, 0), (1600, 1)], **INTO_A)
        fault(past_a_boundary, (1000, 0), "param-range", "must be 1024 or more", np.int16, **INTO_A)
    fault(past_a_boundary, (0, 0), "param-range", "a boundary needs dav-2002 or dav-2201", np.int16, **INTO_A)


def test_faults(interpreted):
    @asc.jit
    def packed(dst, src, extents):
        asc.load_data(dst, src, asc.LoadData3DParamsV2Pro(16, ext_config=extents))

    def sizes(k, m):
        return 1, 0, 0, 0, 0, 0, 0, 4, 4, 32, k, m, 0, 0, *[1] * 6, 0

    fault(packed, (0x100010,), "param-range", "No feature map", np.float16, **INTO_A)
    fault(by_rectangles, sizes(32, 16 * 9), "operand-overlap", "at least 9", np.float16, **INTO_A)
    fault(by_rectangles, sizes(4096, 4096), "local-out-of-bounds", "takes 33554432 bytes", np.int16, **INTO_A)
    fault(by_fractals, (0, 0, 0, 0, 4, 4), "param-range", "needs dav-2002", np.float16, **INTO_A)
    with ascgpu.configure(chip="dav-2201"):
        fault(by_rectangles, sizes(32, 16), "param-range", "cannot transpose int8", np.int8, **INTO_B)
    with ascgpu.configure(chip="dav-2002"):
        off_the_grid = 0, 0, 0, 0, 4, 4, 0, 0, 0, 1, 0, 2
        fault(by_fractals, off_the_grid, "param-range", "whole number of strides", np.float16, **INTO_A)
