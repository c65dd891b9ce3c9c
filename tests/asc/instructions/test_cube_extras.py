"""Filling, sparse products, HFLOAT32, the bias copy and the parameter classes."""

from fractions import Fraction
from itertools import product

import ml_dtypes
import numpy as np
import pytest

import ascgpu
from ascgpu import asc
from tests.asc.instructions.test_mmad import ELEMENTS, brought_in
from tests.support.backends import on_the_host
from tests.support.kernels import back_door, check_cases, draw, fault

P = asc.TPosition


@asc.jit
def init_const(dst, _, repeats, blocks, gap):
    asc.init_const_value(dst=dst, init_const_value_params=asc.InitConstValueParams(repeats, blocks, gap, 2.2))


@pytest.mark.parametrize(
    ("chip", "position", "dtype"),
    [
        ("dav-3510", P.A1, np.float32),
        ("dav-2201", P.A2, ml_dtypes.bfloat16),
        ("dav-2201", P.B2, np.int32),
        ("dav-2002", P.B1, np.float16),
    ],
)
def test_init_const_value(interpreted, chip, position, dtype):
    def reference(dst, _, repeats, blocks, gap):
        unit = (32 if position in (P.A1, P.B1) else 512) // dst.itemsize
        if chip == "dav-2002":
            unit, blocks, gap = 256, 1, 0
        for repeat in range(repeats):
            dst[repeat * (blocks + gap) * unit :][: blocks * unit] = 2.2

    cases = draw(lambda pick: (pick(0, 3), pick(0, 3), pick(0, 2)), 10)
    with ascgpu.configure(chip=chip):
        check_cases(init_const, reference, dtype, cases, at=(position, None))


def test_init_const_value_faults(interpreted):
    fault(init_const, (1, 1, 0), "wrong-position", "must be in L1.", at=(P.A2, None))
    assert fault(init_const, (1, 257, 0), "local-out-of-bounds", at=(P.A1, None)).pipe == "MTE2"
    with ascgpu.configure(chip="dav-2201"):
        assert fault(init_const, (1, 17, 0), "local-out-of-bounds", at=(P.A2, None)).pipe == "MTE1"
        fault(init_const, (1, 1, 0), "param-range", "int8 is not supported", np.int8, at=(P.A1, None))


@asc.jit
def sparse_product(a, b, indices, c, m: int, n: int, k: int):
    left, sums = brought_in(a, P.A2, ELEMENTS), brought_in(c, P.CO1, ELEMENTS)
    idx = asc.LocalTensor(asc.uint8, P.B1, ELEMENTS, ELEMENTS // 4)
    asc.data_copy(idx, asc.GlobalTensor(indices), ELEMENTS // 4)
    right, weights = asc.LocalTensor(asc.int8, P.B2, 1024, ELEMENTS), brought_in(b, P.B1, ELEMENTS)
    rest = asc.LoadData2DParams(start_index=2, repeat_times=asc.ceildiv(n, 16) * asc.ceildiv(k, 64) - 1)
    asc.pipe_barrier(asc.PipeID.PIPE_ALL)
    asc.load_data_with_sparse(right, weights, idx, asc.LoadData2DParams(1))
    asc.load_data_with_sparse(dst=right[512:], src=weights, idx=idx, load_data_param=rest)
    asc.pipe_barrier(asc.PipeID.PIPE_ALL)
    asc.mmad_with_sparse(sums, left, right, asc.MmadParams(m, n, k, True, 0, False, False, False))
    asc.pipe_barrier(asc.PipeID.PIPE_ALL)
    back_door(asc.GlobalTensor(c), sums, 4 * ELEMENTS)


def in_fractals(matrix, rows, columns):
    """Padded, as (fractal row, fractal column, row, column)."""
    matrix = np.pad(matrix, [(0, -matrix.shape[0] % rows), (0, -matrix.shape[1] % columns)])
    return matrix.reshape(-1, rows, matrix.shape[1] // columns, columns).transpose(0, 2, 1, 3)


def image(part, count, skip=0):
    return np.pad(part.ravel(), (skip, count - skip - part.size))


@on_the_host
def test_a_sparse_product_equals_the_dense_one(backend):
    rng = np.random.default_rng(0)
    for m, n, k in [(20, 33, 128), (1, 16, 72)]:
        a, kept = rng.integers(-128, 128, (m, k), np.int8), rng.integers(-128, 128, (k // 2, n), np.int8)
        b, index = np.zeros((k, n), np.int32), np.zeros((k // 2, n), np.uint8)
        for four, j in product(range(k // 4), range(n)):
            places = np.sort(rng.choice(4, 2, replace=False))
            b[4 * four + places, j] = kept[2 * four : 2 * four + 2, j]
            index[2 * four : 2 * four + 2, j] = places - [0, 1]
        weights, index = (in_fractals(each, 32, 16).transpose(0, 1, 3, 2) for each in (kept, index))
        packed = (index.reshape(-1, 4) << np.arange(0, 8, 2, np.uint8)).sum(1, np.uint8)
        c = np.ones(ELEMENTS, np.int32)
        inputs = image(in_fractals(a, 16, 32), ELEMENTS), image(weights, ELEMENTS, 512)
        with ascgpu.configure(chip="dav-2201"):
            sparse_product[1](*inputs, image(packed, ELEMENTS // 4, 128), c, m, n, k)
        expected = image(in_fractals(a @ b, 16, 16).transpose(1, 0, 2, 3), ELEMENTS) + 1
        np.testing.assert_array_equal(c, expected)


def test_only_dav_2201_has_sparse_products(interpreted):
    arrays = (np.zeros(ELEMENTS, dtype) for dtype in (np.int8, np.int8, np.uint8, np.int32))
    with pytest.raises(ascgpu.KernelError, match="a sparse matrix needs dav-2201"):
        sparse_product[1](*arrays, 16, 16, 64)


@asc.jit
def float_product(a, b, c, hf32: int, toward_zero: int, m: int, k: int, aligned: int):
    left, right, sums = (
        brought_in(a, P.A2, ELEMENTS),
        brought_in(b, P.B2, ELEMENTS),
        brought_in(c, P.CO1, ELEMENTS),
    )
    asc.set_hf32_mode(hf32)
    asc.set_hf32_trans_mode(toward_zero)
    asc.set_mm_layout_transform(True)
    asc.pipe_barrier(asc.PipeID.PIPE_ALL)
    asc.mmad(sums, left, right, asc.MmadParams(m, 16, k, k_direction_align=aligned))
    asc.pipe_barrier(asc.PipeID.PIPE_ALL)
    back_door(asc.GlobalTensor(c), sums, 4 * ELEMENTS)


@pytest.mark.parametrize(("chip", "kept"), [("dav-2201", 11), ("dav-3510", 10)])
def test_hf32_rounds_both_operands(interpreted, chip, kept):
    def rounded(x, hf32, toward_zero):
        steps = Fraction(abs(float(x))) * 2**kept
        nearest = int(steps) if toward_zero and steps.denominator == 2 else round(steps)
        return np.copysign(nearest / 2**kept, x) if hf32 else x

    column = ((1 + np.arange(16) / 2 ** (kept + 2)) * (-1) ** (np.arange(16) // 8)).astype(np.float32)
    a = np.zeros(ELEMENTS, np.float32)
    a[:128:8] = column
    for modes in product(range(2), repeat=2):
        c, near = np.zeros(ELEMENTS, np.float32), np.array([rounded(x, *modes) for x in column], np.float32)
        with ascgpu.configure(chip=chip):
            float_product[1](a, a.copy(), c, *modes, 16, 1, 0)
        np.testing.assert_array_equal(c[:256].reshape(16, 16), np.outer(near, near))


@on_the_host
def test_the_depth_of_a_float32_left_matrix_can_be_padded_to_16(backend):
    rng = np.random.default_rng(0)
    a, b = (rng.integers(-9, 9, shape).astype(np.float32) for shape in ((32, 20), (20, 16)))
    left = in_fractals(np.pad(a, [(0, 0), (0, 12)]), 16, 8)
    right, c = in_fractals(b, 8, 16).transpose(0, 1, 3, 2), np.zeros(ELEMENTS, np.float32)
    with ascgpu.configure(chip="dav-2201"):
        float_product[1](
            image(left * np.float32(1 + 2**-14), ELEMENTS), image(right, ELEMENTS), c, 1, 0, 32, 20, 1
        )
    np.testing.assert_array_equal(c[:512].reshape(32, 16), a @ b)  # HFLOAT32 has dropped the nudge


@pytest.mark.parametrize(("chip", "unit"), [("dav-2201", 64), ("dav-3510", 32)])
@pytest.mark.parametrize("source", [asc.float16, asc.float32])
def test_into_the_bias_table(interpreted, chip, unit, source):
    @asc.jit
    def body(dst, src, *numbers):
        asc.data_copy(dst, src.reinterpret_cast(source), asc.DataCopyParams(*numbers))

    def reference(dst, src, count, length, src_gap, dst_gap):
        piece = length * unit // source.size
        for each in range(count):
            values = src.view(source.numpy)[each * (piece + src_gap * 32 // source.size) :][:piece]
            dst[each * (piece + dst_gap * unit // 4) :][:piece] = values

    cases = draw(lambda pick: (pick(0, 2), pick(0, 2) * 64 // unit, pick(0, 3), pick(0, 2)), 8)
    with ascgpu.configure(chip=chip):
        check_cases(body, reference, np.float32, cases, at=(P.C2, P.C1), nbytes=1024)


@pytest.mark.parametrize(
    ("rest", "changed"),
    [
        ((), {}),
        ((True,), {"is_bias": True}),
        ((True, 5), {"is_bias": True, "fm_offset": 5}),
        ((1, 0, 0, 0, 1), {"is_bias": 1, "en_winograd_b": 1}),
        ((3,), {"unit_flag": 3}),
        ((0, True, False), {"cmatrix_source": True, "cmatrix_init_val": False}),
        ((False, False, False), {"cmatrix_init_val": False}),
    ],
)
def test_the_two_orders_of_mmad_params(rest, changed):
    expected = dict.fromkeys(asc.MmadParams.fields, 0) | {"m": 1, "n": 2, "k": 3, "cmatrix_init_val": 1}
    assert vars(asc.MmadParams(1, 2, 3, *rest)) == expected | changed


@asc.jit
def to_plain_matrices(gm, sums, layout, n, m, step):
    params = asc.FixpipeParamsArch3510(n, m, 12, 40, nd_num=2, src_nd_stride=37, dst_nd_stride=1700)
    params.src_nz_c0_stride = step
    if layout == asc.CO2Layout.ROW_MAJOR:
        asc.set_atomic_add(asc.float32)
        asc.fixpipe(gm, sums, params, asc.FixpipeConfig.cfg_row_major())
        asc.set_atomic_none()
    else:
        asc.fixpipe(gm, sums, params, asc.FixpipeConfig(asc.CO2Layout.COLUMN_MAJOR))


def test_fixpipe_to_ragged_rows_atomically_and_to_columns(backend):
    def reference(gm, sums, layout, n, m, step):
        for q, i, j in product(range(2), range(m), range(n)):
            if layout == asc.CO2Layout.ROW_MAJOR:
                gm[1700 * q + 40 * i + j] += sums[(37 * q + j // 16 * 12 + i) * 16 + j % 16]
            else:
                gm[1700 * q + 40 * j + i] = sums[(37 * q + j // 16 * 12 + i * step) * 16 + j % 16]

    cases = draw(lambda pick: (pick(1, 2), pick(0, 40), pick(0, 6), pick(1, 2)), 12)
    check_cases(to_plain_matrices, reference, np.float32, cases, at=(None, P.CO1), nbytes=16384)
