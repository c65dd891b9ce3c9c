import ml_dtypes
import numpy as np
import pytest
from numpy.testing import assert_array_equal

import ascgpu
from ascgpu import asc
from tests.support.backends import wide
from tests.support.kernels import back_door, ub_tensor
from tests.support.matmuls import (
    FLOAT,
    HALF,
    NZ,
    UNTOUCHED,
    blank,
    blocks_of,
    exact,
    kind,
    numbers,
    run,
    tiling_for,
    to_nz,
    whole,
)

BASE = (32, 16, 16)
TURNABLE = (kind(trans=True), kind(trans=True), FLOAT)
UB_IN, UB_OUT, TSCM = asc.TPosition.VECOUT, asc.TPosition.VECIN, asc.TPosition.TSCM


@asc.jit
def part(mm, a, b, c, bias, flip_a, flip_b, m, n, k, biased, atomic):
    mm.set_tensor_a(a, flip_a)
    mm.set_tensor_b(b, transpose=flip_b)
    mm.set_bias(bias)
    if not biased:
        mm.disable_bias()
    mm.set_tail(m, n, k)
    mm.iterate_all(c, en_atomic=atomic, sync=False, wait_iterate_all=True)
    mm.wait_iterate_all()


def test_a_part_of_the_matrices_in_every_orientation_and_atomic_mode(backend):
    a, b, bias = numbers(40, 50), numbers(50, 37), numbers(37, dtype=np.float32)
    for mode, combine in enumerate((lambda old, new: new, np.add, np.maximum, np.minimum)):
        flip_a, flip_b, biased = mode & 1, mode >> 1, mode != 2
        c = numbers(40, 37, dtype=np.float32) * 9
        expected = c.copy()
        expected[:33, :21] = combine(c[:33, :21], exact(a[:33, :45], b[:45, :21]) + bias[:21] * biased)
        stored, arguments = (
            (a.T if flip_a else a, b.T if flip_b else b),
            (flip_a, flip_b, 33, 21, 45, biased, mode),
        )
        run(part, *stored, c, tiling_for(40, 37, 50), *arguments, extra=bias, types=TURNABLE)
        assert_array_equal(c, expected)


@pytest.mark.parametrize("backend", ["numpy", "native"], indirect=True)
def test_a_share_larger_than_scratch_memory(backend):
    a, b, bias = numbers(530, 700), numbers(700, 300), numbers(300, dtype=np.float32)
    arguments = (0, 0, -1, -1, -1, 1, 0)
    c = run(part, a, b, blank(530, 300), tiling_for(530, 300, 700), *arguments, extra=bias, types=TURNABLE)
    assert_array_equal(c, exact(a, b) + bias)


@asc.jit
def stepwise(mm, a, b, c, log, sequential):
    mm.set_tensor_a(a)
    mm.set_tensor_b(b)
    with mm.iterate() as count:
        mm.get_tensor_c(c[count * sequential :], en_sequential_write=sequential != 0)
        place = mm.get_offset_c()
        for column, value in enumerate((place.offset, place.row, place.col, place.height, place.width)):
            log.set_value(count * 5 + column, value)


@pytest.mark.parametrize("across", [0, 1])
def test_iterate_gives_base_blocks_in_order(backend, across):
    a, b, blocks = numbers(70, 40), numbers(40, 37), blocks_of(70, 37, BASE, across)
    tiling, log = tiling_for(70, 37, 40, iterate_order=across), np.zeros((len(blocks), 5), np.int32)
    assert_array_equal(run(stepwise, a, b, blank(70, 37), tiling, 0, extra=log), exact(a, b))
    assert log.tolist() == [
        [
            down.start * 37 + along.start,
            down.start,
            along.start,
            down.stop - down.start,
            along.stop - along.start,
        ]
        for down, along in blocks
    ]
    packed = run(stepwise, a, b, blank(len(blocks), 512), tiling, 512, extra=log)
    for row, block in zip(packed, blocks, strict=True):
        values = exact(a, b)[block].ravel()
        assert_array_equal(row, np.pad(values, (0, 512 - values.size), constant_values=UNTOUCHED))


@wide
def test_the_longest_base_block(backend):
    a, b, log = numbers(2048, 100), numbers(100, 16), np.zeros(5, np.int32)
    c = run(stepwise, a, b, blank(2048, 16), tiling_for(2048, 16, 100, (2048, 16, 16)), 0, extra=log)
    assert_array_equal(c, exact(a, b))


@pytest.mark.parametrize(
    ("chip", "dtype", "bias_type", "result"),
    [
        ("dav-2002", np.float16, np.float32, np.float16),
        ("dav-2201", np.float32, np.float16, ml_dtypes.bfloat16),
        ("dav-2201", np.int8, np.int32, np.int32),
        ("dav-3510", ml_dtypes.bfloat16, ml_dtypes.bfloat16, np.float32),
        ("dav-3510", ml_dtypes.float8_e4m3fn, np.float32, np.float16),
    ],
)
@wide
def test_types(backend, chip, dtype, bias_type, result):
    a, b, bias = numbers(19, 70, dtype=dtype), numbers(70, 21, dtype=dtype), numbers(21, dtype=bias_type)
    types = tuple(kind(ascgpu.dtypes.of(each)) for each in (dtype, dtype, result, bias_type))
    with ascgpu.configure(chip=chip):
        arguments = (0, 0, -1, -1, -1, 1, 0)
        c = run(
            part,
            a,
            b,
            blank(19, 21, dtype=result),
            tiling_for(19, 21, 70),
            *arguments,
            extra=bias,
            types=types,
        )
    assert_array_equal(c, (exact(a, b) + bias.astype(np.float64)).astype(result))


@wide
def test_four_bit_operands(backend):
    a, b = numbers(5, 70, dtype=np.int8) * 2 - 1, numbers(70, 22, dtype=np.int8)
    a = a.clip(-8, 7)
    packed = [(each[:, ::2] & 15 | each[:, 1::2] << 4) for each in (a, b)]
    types = (kind(asc.int4x2), kind(asc.int4x2), kind(asc.int32))
    with ascgpu.configure(chip="dav-2201"):
        c = run(whole, *packed, blank(5, 22, dtype=np.int32), tiling_for(5, 22, 70), types=types, cube=True)
    assert_array_equal(c, exact(a, b))


@asc.jit
def flipped_steps(mm, a, b, c, extra, flip):
    mm.set_tensor_a(a, flip)
    mm.set_tensor_b(b, flip)
    while mm.iterate():
        mm.get_tensor_c(c)


@pytest.mark.parametrize(
    ("dtype", "result", "split"),
    [(np.float16, np.float16, 0), (np.int8, np.int32, 0), (np.float32, np.float32, 1)],
)
@wide
def test_nz_operands_and_result(backend, dtype, result, split):
    a, b, width = numbers(40, 70, dtype=dtype), numbers(70, 50, dtype=dtype), 32 // np.dtype(dtype).itemsize
    types = tuple(kind(ascgpu.dtypes.of(each), NZ, trans=True) for each in (dtype, dtype, result))
    expected = to_nz(exact(a, b).astype(result), 8 if split else 16, UNTOUCHED)
    config = asc.adv.MatmulConfig(is_enable_channel_split=bool(split))
    for flip in (0, 1):
        stored = [to_nz(each.T if flip else each, width, 7) for each in (a, b)]
        c = blank(expected.size, dtype=result)
        run(flipped_steps, *stored, c, tiling_for(40, 50, 70), flip, types=types, config=config)
        assert_array_equal(c, expected)


@wide
def test_column_major_vector_and_aligned_formats(backend):
    a, b, formats = numbers(9, 20), numbers(20, 13), asc.CubeFormat
    types = tuple(kind(each, formats.COLUMN_MAJOR) for each in (asc.float16, asc.float16, asc.float32))
    assert_array_equal(run(whole, a.T, b.T, blank(13, 9), tiling_for(9, 13, 20), types=types).T, exact(a, b))
    types = (kind(form=formats.VECTOR), HALF, kind(asc.float32, formats.ND_ALIGN))
    assert_array_equal(
        run(whole, a[0], b, blank(16), tiling_for(1, 13, 20), types=types)[:13], exact(a[0], b)
    )
    types = (HALF, HALF, types[2])
    assert_array_equal(
        run(whole, a, b, blank(9, 16), tiling_for(9, 13, 20), types=types)[:, :13], exact(a, b)
    )


@asc.jit
def restrided(mm, a, b, c, extra):
    mm.set_org_shape(10, 30, 25, org_kb=40, org_kc=17)
    mm.set_single_shape(7, 11, 13)
    mm.set_tensor_a(a[2:])
    mm.set_tensor_b(b[3:], True)
    mm.iterate_all(c[1:])
    mm.iterate_all(c[0:], fake_msg=True)


@wide
def test_the_original_shape_gives_the_strides(backend):
    a, b, expected = numbers(10, 25), numbers(30, 40), blank(10, 17)
    expected[:7, 1:12] = exact(a[:7, 2:15], b[:11, 3:16].T)
    assert_array_equal(run(restrided, a, b, blank(10, 17), tiling_for(1, 1, 1), types=TURNABLE), expected)


@asc.jit
def in_slabs(mm, a, b, c, bias, depth):
    mm.set_bias(bias)
    for k in range(0, depth, 24):
        mm.set_tail(tail_k=min(24, depth - k))
        mm.set_tensor_a(a[k:])
        mm.set_tensor_b(b[k * 16 :])
        mm.iterate(en_partial_sum=k != 0)
    mm.get_tensor_c(c)


@wide
def test_partial_sums_take_the_bias_once(backend):
    a, b, bias = numbers(32, 60), numbers(60, 16), numbers(16, dtype=np.float32)
    assert_array_equal(
        run(in_slabs, a, b, blank(32, 16), tiling_for(32, 16, 60), 60, extra=bias), exact(a, b) + bias
    )


@asc.jit
def by_number(mm, a, b, c, extra, on_left):
    mm.set_tensor_a(a)
    mm.set_tensor_b(b)
    if on_left:
        mm.set_tensor_a(2)
    else:
        mm.set_tensor_b(scalar=0.5)
    mm.iterate_all(c)


@wide
def test_a_number_stands_for_a_row_or_a_column(backend):
    x = numbers(20, 20)
    assert_array_equal(run(by_number, x, x, blank(20), tiling_for(1, 20, 20), 1), 2 * x.sum(0))
    assert_array_equal(run(by_number, x, x, blank(20), tiling_for(20, 1, 20), 0), x.sum(1) / 2)


@asc.jit
def ahead(mm, a, b, c, workspace, steps):
    mm.set_workspace(workspace)
    mm.set_tensor_a(a)
    mm.set_tensor_b(b)
    mm.iterate(sync=False)
    mm.set_tensor_a(b)  # for the next product
    local = ub_tensor(asc.float32, 0, 512)
    mm.async_get_tensor_c(local)
    mm.wait_get_tensor_c()
    back_door(c, local, 2048)
    for step in range(1, steps):
        back_door(local, mm.get_tensor_c(sync=False), 2048)
        back_door(c[step * 512 :], local, 2048)


@asc.jit
def all_in_sequence(mm, a, b, c, extra):
    mm.set_tensor_a(a)
    mm.set_tensor_b(b)
    mm.iterate_all(c, en_sequential_write=True)


@wide
def test_asynchronous_and_sequential_blocks(backend):
    a, b, workspace = numbers(64, 20), numbers(20, 48), blank(64 * 48)
    expected = np.concatenate([exact(a, b)[block].ravel() for block in blocks_of(64, 48, BASE)])
    assert_array_equal(run(ahead, a, b, blank(64 * 48), tiling_for(64, 48, 20), 6, extra=workspace), expected)
    assert_array_equal(workspace[:-512], expected[512:])
    with pytest.raises(ascgpu.KernelError, match="no block of C to get"):
        run(ahead, a, b, blank(64 * 48), tiling_for(64, 48, 20), 7, extra=workspace)
    ragged = np.concatenate([exact(a[:41], b)[block].ravel() for block in blocks_of(41, 48, BASE)])
    assert_array_equal(run(all_in_sequence, a, b, blank(41 * 48), tiling_for(41, 48, 20)), ragged)


@asc.jit
def to_both(mm, a, b, c, copies):
    mm.set_tensor_a(a)
    mm.set_tensor_b(b)
    local = ub_tensor(asc.float32, 0, 512)
    with mm.iterate(sync=False) as count:
        mm.get_tensor_c(tensor=c, sync=False, optional_tensor=local)
        back_door(copies[count * 512 :], local, 2048)


@wide
def test_a_block_can_go_to_gm_and_ub_at_once(backend):
    a, b, copies = numbers(32, 20), numbers(20, 32), blank(2, 32, 16)
    assert_array_equal(run(to_both, a, b, blank(32, 32), tiling_for(32, 32, 20), extra=copies), exact(a, b))
    assert_array_equal(np.hstack(copies), exact(a, b))


@asc.jit
def chained(x: asc.GlobalAddress, w: asc.GlobalAddress, y: asc.GlobalAddress, tiling):
    """Each vector core takes its x from UB to TSCM, and on to UB. The two objects' steps overlap."""
    pipe, core = asc.TPipe(), asc.get_block_idx()
    first = asc.adv.Matmul(
        asc.adv.MatmulType(UB_IN, asc.CubeFormat.ND, asc.half), HALF, asc.adv.MatmulType(TSCM, NZ, asc.half)
    )
    second = asc.adv.Matmul(
        asc.adv.MatmulType(TSCM, NZ, asc.half),
        HALF,
        asc.adv.MatmulType(UB_OUT, asc.CubeFormat.ND, asc.float),
        asc.adv.MatmulType(UB_IN, asc.CubeFormat.ND, asc.half),
    )
    asc.adv.register_matmul(pipe, w, first, tiling)
    asc.adv.register_matmul(pipe, second)
    second.init(tiling)
    local, result = ub_tensor(asc.half, 0, 1024), ub_tensor(asc.float, 2048, 1024)
    middle = asc.LocalTensor(asc.half, TSCM, 0, 1024)
    back_door(local, asc.GlobalTensor(x + core * 1024), 2048)
    first.set_tensor_a(local)
    first.set_tensor_b(asc.GlobalTensor(w))
    first.iterate_all(middle)
    second.set_tensor_a(middle)
    second.set_tensor_b(asc.GlobalTensor(w))
    second.set_bias(local)
    while second.iterate():
        first.iterate()
        second.get_tensor_c(result)
    back_door(asc.GlobalTensor(y + core * 1024), result, 4096)


def test_several_objects_and_local_memories(backend):
    x, w, y = numbers(4, 32, 32), numbers(32, 32), blank(4, 32, 32)
    chained[2](x, w, y, tiling_for(32, 32, 32))
    assert_array_equal(y, exact(exact(x, w), w) + x[:, :1])


@asc.jit
def from_l1(mm, a, b, c, extra):
    staged = asc.LocalTensor(asc.half, asc.TPosition.A1, 0, 1024)
    asc.data_copy(staged, a, 1024)
    asc.pipe_barrier(asc.PipeID.PIPE_ALL)
    whole(mm, staged, b, c, extra)


@wide
def test_l1_holds_only_the_cores_share(backend):
    a, b, types = numbers(30, 32), numbers(32, 32), (kind(form=NZ, at=TSCM), HALF, FLOAT)
    tiling = tiling_for(500, 32, 32, single_core_m=30)
    for cube in (True, False):
        c = run(from_l1, to_nz(a, 16), b, blank(30, 32), tiling, types=types, cube=cube)
        assert_array_equal(c, exact(a, b))


@asc.jit
def in_own_l0c(mm, a, b, c, extra):
    sums = asc.LocalTensor(asc.float, asc.TPosition.CO1, 0, 1024)
    mm.set_tensor_b(b)
    for turn in range(4):
        mm.set_tensor_a(a[turn * 32 * 20 :])
        mm.iterate(turn >= 2, local_c_matrix=sums[turn % 2 * 512 :])
    back_door(c, sums, 4096)


@wide
def test_the_kernel_can_keep_the_sums_in_its_own_l0c(backend):
    a, b = numbers(4, 32, 20), numbers(20, 16)
    types = (HALF, HALF, kind(asc.float32, NZ, asc.TPosition.CO1))
    with ascgpu.configure(chip="dav-2201"):
        c = run(in_own_l0c, a, b, blank(2, 32, 16), tiling_for(32, 16, 20), types=types, cube=True)
    assert_array_equal(c, exact(a[:2] + a[2:], b))


@asc.jit
def scaled(mm, a, b, c, words, by_column):
    if by_column:
        mm.set_quant_vector(words)
    else:
        mm.set_quant_scalar(words.get_value(0))
    flipped_steps(mm, a, b, c, words, False)


@pytest.mark.parametrize(
    ("dtype", "result"), [(np.int8, np.float16), (np.int8, np.int8), (np.float16, np.int8)]
)
@wide
def test_quantisation(backend, dtype, result):
    a, b = numbers(40, 50, dtype=dtype), numbers(50, 37, dtype=dtype)
    scales, offsets = np.arange(1, 38, dtype=np.float32) / 8, np.arange(37) - 20
    words = (scales.view(np.uint32) | (offsets & 0x1FF) << 37 | 1 << 46).astype(np.uint64)
    types = tuple(kind(ascgpu.dtypes.of(each)) for each in (dtype, dtype, result))
    for by_column, used in enumerate((np.s_[:1], np.s_[:])):
        expected = exact(a, b) * scales[used]
        if result is np.int8:
            expected = (np.rint(expected).clip(-256, 255) + offsets[used]).clip(-128, 127)
        c = blank(40, 37, dtype=result)
        run(scaled, a, b, c, tiling_for(40, 37, 50), by_column, extra=words, types=types)
        assert_array_equal(c, expected.astype(result))
    with pytest.raises(ascgpu.KernelError, match="A scale is infinite"):
        run(scaled, a, b, c, tiling_for(40, 37, 50), 1, extra=words | np.uint64(0x7F800000), types=types)


@asc.jit
def rounded(mm, a, b, c, extra, enable, mode):
    mm.set_hf32(enable, mode)
    whole(mm, a, b, c, extra)


@wide
def test_hf32_rounds_the_operands(backend):
    unit = 2.0**-10
    a, b = np.float32([[1 + unit / 2], [-1 - 1.5 * unit], [1 + unit / 4]]), np.float32([[1, 2 + unit]])
    for arguments, left, right in (
        ((0, 0), a, b),
        ((1, 0), [[1], [-1 - 2 * unit], [1]], [[1, 2]]),
        ((1, 1), [[1 + unit], [-1 - 2 * unit], [1]], [[1, 2 + 2 * unit]]),
    ):
        c = run(rounded, a, b, blank(3, 2), tiling_for(3, 2, 1), *arguments, types=(FLOAT,) * 3, cube=True)
        assert_array_equal(c, np.float32(left) * np.float32(right))


@asc.jit
def sparse(mm, a, b, c, index):
    mm.set_tensor_a(a)
    mm.set_tensor_b(b, True)
    mm.set_sparse_index(index)
    mm.iterate_all(c)


@pytest.mark.parametrize("form", [asc.CubeFormat.ND, NZ])
@wide
def test_a_sparse_b(backend, form):
    n, k, rng = 40, 320, np.random.default_rng(0)
    a, kept = numbers(9, k, dtype=np.int8), numbers(n, k // 4, 2, dtype=np.int8)
    places = np.sort(rng.permuted(np.tile(np.arange(4), (n, k // 4, 1)), axis=2)[..., :2])
    dense = np.zeros((n, k // 4, 4), np.int8)
    np.put_along_axis(dense, places, kept, axis=2)
    index = ((places - [0, 1]).reshape(n, -1, 4) << [0, 2, 4, 6]).sum(axis=2).astype(np.uint8)
    b = to_nz(kept.reshape(n, -1), 32) if form is NZ else kept
    types, config = (
        (kind(asc.int8), kind(asc.int8, form, trans=True), kind(asc.int32)),
        asc.adv.get_mdl_config(),
    )
    with ascgpu.configure(chip="dav-2201"):
        c = blank(9, n, dtype=np.int32)
        run(
            sparse, a, b, c, tiling_for(9, n, k), extra=to_nz(index, 8), types=types, config=config, cube=True
        )
    assert_array_equal(c, exact(a, dense.reshape(n, k).T))


@pytest.mark.parametrize(("policy", "side"), [(1, np.triu), (2, np.tril)])
@wide
def test_a_triangular_policy_leaves_out_whole_blocks(backend, policy, side):
    a, b, tiling = numbers(48, 20), numbers(20, 48), tiling_for(48, 48, 20, (16, 16, 16))
    expected = np.where(np.kron(side(np.ones((3, 3))), np.ones((16, 16))), exact(a, b), UNTOUCHED)
    assert_array_equal(run(whole, a, b, blank(48, 48), tiling, policy=asc.MatmulPolicy(policy)), expected)
    assert_array_equal(run(flipped_steps, a, b, blank(48, 48), tiling, 0, policy=policy), expected)


@wide
def test_partial_output_gives_each_slab_of_k(backend):
    a, b, log = numbers(32, 40), numbers(40, 32), np.zeros((6, 5), np.int32)
    config = asc.adv.get_mm_config(
        asc.MatmulConfigMode.CONFIG_MDL, asc.adv.MatmulFuncParams(is_partial_output=True)
    )
    c = run(stepwise, a, b, blank(2, 3, 32, 16), tiling_for(32, 32, 40), 512, extra=log, config=config)
    slabs = [[exact(a[:, k : k + 16], b[k : k + 16, n : n + 16]) for k in (0, 16, 32)] for n in (0, 16)]
    assert_array_equal(c, slabs)


@wide
def test_an_outer_product_takes_two_blocks_a_step(backend):
    a, b, log = numbers(40, 16), numbers(16, 48), np.zeros((4, 5), np.int32)
    config = asc.adv.get_normal_config(schedule_type=asc.ScheduleType.OUTER_PRODUCT)
    c = run(stepwise, a, b, blank(40, 48), tiling_for(40, 48, 16), 0, extra=log, config=config, cube=True)
    assert_array_equal(c, exact(a, b))
    assert log[:, 3:].tolist() == [[32, 32], [8, 32], [32, 16], [8, 16]]


@asc.jit
def under_the_cores_mode(mm, a, b, c, extra):
    asc.set_atomic_add(asc.float32)
    whole(mm, a, b, c, extra)
    asc.set_atomic_none()


@pytest.mark.parametrize("cube", [False, True])
def test_only_a_cube_cores_own_atomic_mode_counts(interpreted, cube):
    a = numbers(8, 8)
    c = run(under_the_cores_mode, a, a, blank(8, 8), tiling_for(8, 8, 8), cube=cube)
    assert_array_equal(c, exact(a, a) + UNTOUCHED * cube)


@asc.jit
def who_runs(
    a: asc.GlobalAddress, c: asc.GlobalAddress, marks: asc.GlobalAddress, tiling, config: asc.ConstExpr
):
    mm = asc.adv.Matmul(HALF, HALF, FLOAT, matmul_config=config)
    asc.adv.register_matmul(asc.TPipe(), a, mm, tiling)
    mm.set_self_define_data(a)
    mm.set_user_def_info(a)
    asc.GlobalTensor(marks).set_value(16 * (0 if asc.ascend_is_aic() else 1 + asc.get_block_idx()), 1)
    if asc.get_block_idx() == 0:
        whole(mm, asc.GlobalTensor(a), asc.GlobalTensor(a), asc.GlobalTensor(c), None)


@pytest.mark.parametrize("dual", [False, True])
def test_the_cube_core_goes_on_only_as_a_second_master(interpreted, dual):
    a, c, marks = numbers(8, 8), blank(8, 8), np.zeros((3, 16), np.int32)
    who_runs[1](a, c, marks, tiling_for(8, 8, 8), asc.adv.get_mdl_config(enable_mix_dual_master=dual))
    assert_array_equal(c, exact(a, a))
    assert marks[:, 0].tolist() == [dual, 1, 1]


@asc.jit
def through_tscm(mm, a, b, c, extra, keys):
    """A goes from UB to L1 by a queue, and the shapes change at every turn of a loop."""
    queue, local = asc.TQue(TSCM, 1), ub_tensor(asc.half, 0, 512)
    asc.get_tpipe_ptr().init_buffer(queue, 1, 1024)
    back_door(local, a, 1024)
    asc.pipe_barrier(asc.PipeID.PIPE_ALL)
    staged = queue.alloc_tensor(asc.half)
    asc.data_copy(staged, local, 512)
    queue.enque(staged)
    staged = queue.deque(asc.half)
    for first in range(0, keys, 16):
        mm.set_org_shape(16, min(16, keys - first), 32, 32, keys)
        mm.set_tail(16, min(16, keys - first), 32)
        mm.set_tensor_a(staged)
        mm.set_tensor_b(b[first * 32 :], True)
        mm.iterate_all(c[first:])
    queue.free_tensor(staged)


@pytest.mark.parametrize("chip", ["dav-2201", "dav-3510"])
def test_a_vector_core_can_fill_tscm_from_ub(interpreted, chip):
    a, b, types = numbers(16, 32), numbers(37, 32), (kind(form=NZ, at=TSCM), kind(trans=True), FLOAT)
    with ascgpu.configure(chip=chip):
        c = run(through_tscm, to_nz(a, 16), b, blank(16, 37), tiling_for(16, 16, 32), 37, types=types)
    assert_array_equal(c, exact(a, b.T))
