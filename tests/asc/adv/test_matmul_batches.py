import numpy as np
import pytest
from numpy.testing import assert_array_equal

from ascgpu import asc
from ascgpu.asc.lib import host
from tests.support.backends import wide
from tests.support.kernels import at_lax_levels, back_door, only_kernel_errors, ub_tensor
from tests.support.matmuls import (
    FLOAT,
    ND,
    NZ,
    assert_fault,
    blank,
    exact,
    kind,
    numbers,
    run,
    tiling_for,
    to_nz,
)

M, N, K = 19, 24, 21
NORMAL, BSNGD, SBNGD, BNGS1S2 = (asc.LayoutMode(value) for value in range(1, 5))
STORED_AS = {BSNGD: (0, 3, 1, 2, 4), SBNGD: (3, 0, 1, 2, 4), BNGS1S2: (0, 1, 2, 3, 4)}
"""How each layout orders the axes B, N, G, S and D."""


def types_for(inputs, output, form=ND):
    return (
        kind(form=form, layout=inputs),
        kind(form=form, trans=True, layout=inputs),
        kind(asc.float32, layout=output),
    )


def tiling_of(a, b, c):
    """For arrays whose axes are B, N, G, S and D."""
    planner, tiling = host.BatchMatmulTiling(host.get_ascendc_platform()), asc.adv.TCubeTiling()
    planner.set_shape(M, N, K)
    planner.enable_bias(True)
    for setter, shape in ((planner.set_a_layout, a), (planner.set_b_layout, b), (planner.set_c_layout, c)):
        setter(*(shape[axis] for axis in STORED_AS[BSNGD]))
    assert planner.get_tiling(tiling) == 0
    return tiling


@asc.jit
def one_batch(mm, a, b, c, bias, batch_a, batch_b, stride_a):
    mm.set_tensor_a(a)
    mm.set_tensor_b(b, True)
    mm.set_bias(bias)
    mm.iterate_batch(
        c, batch_a, batch_b, False, matrix_stride_a=stride_a, sync=False, wait_iterate_batch=True
    )
    mm.wait_iterate_batch()


def test_the_shorter_batch_is_repeated(backend):
    for batch_a, batch_b, gap in ((4, 2, 0), (1, 4, 0), (4, 4, 3)):
        a, b, bias = numbers(batch_a, M + gap, K), numbers(batch_b, N, K), numbers(4, 1, N, dtype=np.float32)
        arguments, types = (batch_a, batch_b, gap and (M + gap) * K), types_for(NORMAL, NORMAL)
        c = run(one_batch, a, b, blank(4, M, N), tiling_for(M, N, K), *arguments, extra=bias, types=types)
        assert_array_equal(c, exact(a[:, :M].repeat(4 // batch_a, 0), b.repeat(4 // batch_b, 0).mT) + bias)


@wide
def test_nz_batches_with_one_bias(backend):
    a, b, bias = numbers(3, M, K), numbers(3, N, K), numbers(N, dtype=np.float32)
    stored = [np.stack([to_nz(matrix, 16) for matrix in each]) for each in (a, b)]
    options = {"config": asc.adv.MatmulConfig(is_bias_batch=False), "types": types_for(NORMAL, NORMAL, NZ)}
    c = run(one_batch, *stored, blank(3, M, N), tiling_for(M, N, K), 3, 3, 0, extra=bias, **options)
    assert_array_equal(c, exact(a, b.mT) + bias)


@asc.jit
def every_batch(mm, a, b, c, bias, turns, batch_a, batch_b):
    mm.set_tensor_a(a)
    mm.set_tensor_b(b, True)
    mm.set_bias(bias)
    mm.set_workspace(c.get_phy_addr(), 0)
    mm.iterate_n_batch(turns, batch_a, batch_b, False)


N_BATCH = asc.adv.get_normal_config(batch_loop=True)


@wide
@pytest.mark.parametrize(("inputs", "output"), [(BSNGD, BNGS1S2), (SBNGD, BSNGD), (BNGS1S2, SBNGD)])
def test_layouts_with_broadcasts_and_sums_over_g(backend, inputs, output):
    for a_groups, b_groups, c_groups in ((3, 3, 3), (3, 1, 3), (1, 3, 1)):
        a, b = numbers(2, 2, a_groups, M, K), numbers(2, 2, b_groups, N, K)
        bias, expected = numbers(2, 2, c_groups, 1, N, dtype=np.float32), exact(a, b.mT)
        expected = (expected if c_groups == 3 else expected.sum(2, keepdims=True)) + bias
        tiling, stored = tiling_of(a.shape, b.shape, expected.shape), expected.transpose(STORED_AS[output])
        operands = (each.transpose(STORED_AS[inputs]) for each in (a, b))
        options = {"extra": bias, "types": types_for(inputs, output), "config": N_BATCH}
        c = run(every_batch, *operands, blank(*stored.shape), tiling, 4, a_groups, b_groups, **options)
        assert_array_equal(c, stored)


@asc.jit
def fetched(mm, a, b, c, workspace):
    mm.set_tensor_a(a)
    mm.set_tensor_b(b, True)
    mm.set_workspace(workspace)
    mm.iterate_n_batch(3, 2, 2, False, sync=False)
    local, size = ub_tensor(asc.float32, 0, 2 * M * N), 2 * M * N
    for turn in range(2):
        mm.get_batch_tensor_c(tensor=local, sync=False)
        back_door(c[turn * size :], local, size * 4)
    back_door(local, mm.get_batch_tensor_c(2, 2, sync=False), size * 4)
    back_door(c[2 * size :], local, size * 4)


@wide
def test_batches_are_fetched_in_order(backend):
    a, b = numbers(6, M, K), numbers(6, N, K)
    options = {"extra": blank(6, M, N), "types": types_for(NORMAL, NORMAL), "config": N_BATCH}
    assert_array_equal(run(fetched, a, b, blank(6, M, N), tiling_for(M, N, K), **options), exact(a, b.mT))


@asc.jit
def preset(mm, a, b, c, extra):
    mm.set_tensor_a(a)
    mm.set_tensor_b(b, True)
    mm.set_batch_num(2, 1)
    mm.iterate_batch(c, False, 0, False)
    mm.iterate_batch(tensor=c, en_partial_sum=False, en_atomic=1, en_sequential_write=False)
    mm.set_batch_num(1, 1)
    mm.iterate_batch(c[2 * M * N :], True, 0, False)


@wide
def test_a_cube_only_kernel_sets_the_numbers_first(backend):
    a, b, tiling = numbers(2, M, K), numbers(N, K), tiling_for(M, N, K, (32, 32, 16))
    c = run(preset, a, b, blank(3, M, N), tiling, types=types_for(NORMAL, NORMAL), cube=True)
    assert_array_equal(c, [*(2 * exact(a, b.T)), exact(a.sum(0), b.T)])


def test_faults(interpreted):
    small, options = tiling_for(8, 8, 8), {"extra": blank(999), "types": types_for(NORMAL, NORMAL)}
    assert_fault("param-range", "have 3 and 2 matrices", one_batch, small, 3, 2, 0, **options)
    assert_fault("param-range", "have 0 and 2 matrices", one_batch, small, 0, 2, 0, **options)
    assert_fault("gm-out-of-bounds", "A has 17 x 8 x 8 elements", one_batch, small, 17, 1, 0, **options)
    assert_fault("param-range", "needs a cube-only kernel", preset, small, **options)
    assert_fault(None, "needs `is_n_batch`", every_batch, small, 1, 1, 1, **options)
    assert_fault(None, "one layout", one_batch, small, 1, 1, 0, types=(kind(), kind(trans=True), FLOAT))
    assert_fault(None, "needs the format ND", one_batch, small, 1, 1, 0, types=types_for(BSNGD, BSNGD, NZ))


@at_lax_levels
def test_wild_numbers_give_only_kernel_errors(interpreted, check):
    wild = [-(2**31), -1, 0, 2, 65536, 2**31 - 1]
    a, b, c = numbers(2, 1, 2, M, K), numbers(2, 1, 2, N, K), blank(2, 1, 2, M, N)
    options = {"extra": blank(4 * N), "types": types_for(BSNGD, SBNGD), "config": N_BATCH}

    def attempt(rng, turn):
        tiling = tiling_of(a.shape, b.shape, c.shape)
        setattr(tiling, str(rng.choice(tiling.fields[-16:])), int(rng.choice(wild)))
        run(every_batch, a, b, c, tiling, *np.where(rng.random(3) < 0.2, rng.choice(wild, 3), 2), **options)

    only_kernel_errors(attempt, 60, check)
