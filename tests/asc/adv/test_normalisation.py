import numpy as np
import pytest

from ascgpu import asc
from ascgpu.testing import assert_close
from tests.support.backends import wide
from tests.support.kernels import assert_same_bits, at_lax_levels, fault, run_cases, run_wild

NBYTES = 64 * 1024
DST, SUM, MAX, GAMMA = 6144, 12288, 13312, 14336
"""Where operands lie, in elements. The source is at 0."""
SHAPES = [(1, 16, 1), (8, 64, 64), (5, 48, 37), (32, 16, 16), (3, 2000, 1999), (2, 1024, 1024), (0, 32, 32)]
"""Rows, columns, and columns that are not padding."""


def assert_rounded(actual, exact):
    info = np.finfo(actual.dtype)
    units = 0.52 if actual.dtype == np.float16 else 16
    assert_close(actual, exact, rtol=units * float(info.eps), atol=float(info.smallest_subnormal))


def softmax_of(statistics, **options):
    nz, basic_block = options.get("nz", False), options.get("basic_block", False)

    @asc.jit
    def body(ub, gm, to, rows, columns, used):
        src = ub[0:]
        src.set_shape_info(asc.ShapeInfo([1, rows, columns], [1, rows, used]))
        sums, maxima = ub[SUM:].reinterpret_cast(statistics), ub[MAX:].reinterpret_cast(statistics)
        tiling = asc.adv.SoftmaxTiling()
        asc.adv.softmax(ub[to:], sums, maxima, src, tiling, basic_block=basic_block, data_format_nz=nz)

    return body


def check_softmax(body, dtype, statistics, cases, nz=False):
    def matrix(ub, at, rows, columns):
        flat = ub[at : at + rows * columns]
        strips = flat.reshape(columns // 16, rows, 16).swapaxes(0, 1) if nz else flat
        return strips.reshape(rows, columns)

    def prepare(ub, gm, *case):
        ub[:DST] = ub[:DST] / 50 + 200  # enough to overflow exp

    (before, _), (after, _) = run_cases(body, dtype, cases, prepare, nbytes=NBYTES)
    per_block = 32 // np.dtype(statistics).itemsize
    for old, new, (to, rows, columns, used) in zip(before, after, cases, strict=True):
        x = matrix(old, 0, rows, columns).astype(np.float64)
        peak = x[:, :used].max(axis=1, keepdims=True)
        total = np.exp(x - peak)[:, :used].sum(axis=1, keepdims=True)
        assert_rounded(matrix(new, to, rows, columns), np.exp(x - peak) / total)
        new[to : to + x.size] = old[to : to + x.size]
        for at, expected in ((SUM, total), (MAX, peak)):
            blocks, was = (each[at:].view(statistics)[: rows * per_block] for each in (new, old))
            assert_rounded(blocks, expected.repeat(per_block))
            blocks[:] = was
        assert_same_bits(new, old, "what lies around the results")


CASES = [(to, *shape) for shape in SHAPES for to in (0, DST)]


def test_softmax(backend):
    check_softmax(softmax_of(asc.float32), np.float32, np.float32, CASES)


@wide
@pytest.mark.parametrize("types", [(asc.half,) * 2, (asc.half, asc.float), (asc.float,) * 2], ids=str)
@pytest.mark.parametrize("nz", [False, True])
def test_softmax_types_and_formats(backend, types, nz):
    dtype, statistics = types
    check_softmax(softmax_of(statistics, nz=nz), dtype.numpy, statistics.numpy, CASES, nz)


@asc.jit
def shaped_by_tiling(ub, gm, to, rows, columns, used):
    asc.adv.softmax(ub[to:], ub[SUM:], ub[MAX:], ub, asc.adv.SoftmaxTiling(src_m=rows, src_k=columns))


@asc.jit
def shaped_by_argument(ub, gm, to, rows, columns, used):
    shape = asc.adv.SoftMaxShapeInfo(rows, columns, rows, used)
    asc.adv.softmax(ub[to:], ub[SUM:], ub[MAX:], ub, asc.adv.SoftmaxTiling(src_m=1, src_k=8), shape)


def test_other_ways_to_give_the_shape(interpreted):
    check_softmax(shaped_by_tiling, np.float32, np.float32, [(DST, 7, 24, 24)])
    check_softmax(shaped_by_argument, np.float32, np.float32, [(DST, 7, 24, 19)])


def test_softmax_of_infinities_and_nan(interpreted):
    def prepare(ub, gm, *case):
        ub[:32] = 0
        ub[:4], ub[8:16], ub[16], ub[31] = -np.inf, -np.inf, np.inf, np.nan

    _, (after, _) = run_cases(shaped_by_tiling, np.float32, [(0, 4, 8, 8)], prepare, nbytes=NBYTES)
    assert_close(after[0, :32], np.array([0] * 4 + [0.25] * 4 + [np.nan] * 24), rtol=0, atol=0)


def test_a_basic_block_has_limits(interpreted):
    body = softmax_of(asc.half, basic_block=True)
    check_softmax(body, np.float16, np.float16, [(DST, 8, 128, 128), (0, 16, 192, 192)])
    for shape in ((7, 128, 128), (8, 64, 64), (8, 144, 144), (8, 2048, 2048)):
        fault(body, (0, *shape), "param-range", "`basic_block` needs", np.float16, nbytes=NBYTES)


@pytest.mark.parametrize(
    ("body", "case", "kind", "message"),
    [
        (shaped_by_tiling, (0, 0, 0, 0), "param-range", "is 0 rows of 0"),
        (shaped_by_tiling, (0, 2, 12, 12), "param-range", "must be a multiple of 8"),
        (shaped_by_tiling, (8, 2, 16, 16), "operand-overlap", "`dst` and `src` overlap in part"),
        (shaped_by_tiling, (SUM, 2, 16, 16), "operand-overlap", "`sum` must not overlap `dst`"),
        (shaped_by_tiling, (0, 129, 8, 8), "operand-overlap", "`sum` must not overlap `max`"),
        (shaped_by_tiling, (16376, 2, 8, 8), "local-out-of-bounds", "`dst`"),
        (shaped_by_argument, (0, 2, 16, 17), "param-range", "is 17, and must be from 1 to 16"),
        (softmax_of(asc.float, nz=True), (0, 2, 24, 24), "param-range", "must be a multiple of 16"),
        (softmax_of(asc.half), (0, 2, 8, 8), "param-range", "float16 is not supported"),
    ],
)
def test_softmax_faults(interpreted, body, case, kind, message):
    fault(body, case, kind, message, nbytes=NBYTES)


@asc.jit
def normalise(ub, gm, to, batch, rows, columns, used, divisor):
    tiling = asc.adv.RmsNormTiling(b_length=batch, s_length=rows, h_length=columns, original_h_length=used)
    if divisor != 0:
        tiling.reciprocal_of_h_length = 1.0 / divisor
    asc.adv.rmsnorm(ub[to:], ub, ub[GAMMA:], 0.3, tiling)


def check_rmsnorm(dtype):
    cases = [(to, 1, *shape, shape[-1]) for shape in SHAPES for to in (0, DST)]
    cases += [(DST, 3, 2, 32, 0, 0), (DST, 2, 3, 32, 20, 0), (DST, 2, 2, 32, 20, 7)]

    def prepare(ub, gm, *case):
        ub[:16] /= 300  # so that epsilon matters; elsewhere a square overflows float16

    (before, _), (after, _) = run_cases(normalise, dtype, cases, prepare, nbytes=NBYTES)
    for old, new, (to, batch, rows, columns, used, divisor) in zip(before, after, cases, strict=True):
        x = old[: batch * rows * columns].reshape(-1, columns).astype(np.float64)
        mean = (x[:, : used or columns] ** 2).sum(axis=1, keepdims=True) / (divisor or used or columns)
        expected = x / np.sqrt(mean + float(dtype(0.3))) * old[GAMMA : GAMMA + columns]
        assert_rounded(new[to : to + x.size], expected.ravel())
        new[to : to + x.size] = old[to : to + x.size]
        assert_same_bits(new, old, "what lies around the result")


def test_rmsnorm(backend):
    check_rmsnorm(np.float16)


def test_rmsnorm_of_float32(interpreted):
    check_rmsnorm(np.float32)


@asc.jit
def normalise_basic_block(ub, gm, rows, columns):
    tiling = asc.adv.RmsNormTiling(b_length=1, s_length=rows, h_length=columns)
    asc.adv.rmsnorm(ub, ub, ub[GAMMA:], 0, tiling, ub[GAMMA + 64 :].reinterpret_cast(asc.uint8), True)


@pytest.mark.parametrize(
    ("body", "case", "kind", "message"),
    [
        (normalise, (0, 1, 1, 12, 12, 12), "param-range", "must be a multiple of 8"),
        (normalise, (0, -1, -1, 8, 8, 8), "param-range", "`b_length` is -1"),
        (normalise, (GAMMA, 1, 1, 8, 8, 8), "operand-overlap", "`dst` must not overlap `gamma`"),
        (normalise, (0, 1, 1, 4096, 0, 0), "local-out-of-bounds", "`gamma`"),
        (normalise_basic_block, (4, 64), "param-range", "`basic_block` needs"),
        (normalise_basic_block, (8, 128), "operand-overlap", "`temp_buffer` must not overlap `gamma`"),
    ],
)
def test_rmsnorm_faults(interpreted, body, case, kind, message):
    fault(body, case, kind, message, nbytes=NBYTES)


@at_lax_levels
@pytest.mark.parametrize(
    ("body", "usual"),
    [(softmax_of(asc.float, nz=True), (0, 4, 32, 30)), (normalise, (DST, 2, 2, 32, 30, 30))],
    ids=["softmax", "rmsnorm"],
)
def test_wild_shapes_give_only_kernel_errors(interpreted, body, usual, check):
    run_wild(body, np.float16, usual, 60, check, nbytes=NBYTES)
