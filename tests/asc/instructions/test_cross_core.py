import numpy as np
import pytest

import ascgpu
from ascgpu import asc
from tests.support.kernels import back_door, ub_tensor

MTE3 = asc.PipeID.PIPE_MTE3


def who_am_i(out, uses: asc.ConstExpr):
    if "cube" in uses:
        asc.data_copy(asc.LocalTensor(out.dtype, asc.TPosition.A1, 0, 8), asc.GlobalTensor(out), 0)
    if "vector" in uses:
        asc.duplicate(ub_tensor(out.dtype, 0, 8), 0, 8)
    record = asc.get_block_num() * 100 + asc.get_task_ratio() * 10 + asc.get_sub_block_idx()
    asc.GlobalTensor(out).set_value(asc.get_block_idx() + 4 * asc.ascend_is_aic(), record)


@pytest.mark.parametrize(
    ("kernel_type", "uses", "vectors", "cubes"),
    [
        (None, (), [210, 210, 0, 0], [0, 0]),
        (None, ("cube",), [0, 0, 0, 0], [210, 210]),
        (None, ("cube", "vector"), [220, 221, 220, 221], [210, 210]),
        (asc.KernelType.MIX_AIC_1_1, ("vector",), [210, 210, 0, 0], [210, 210]),
    ],
)
def test_the_instructions_decide_the_cores(backend, kernel_type, uses, vectors, cubes):
    out = np.zeros(6, np.int32)
    asc.jit(kernel_type=kernel_type)(who_am_i)[2](out, uses)
    assert out.tolist() == vectors + cubes


def test_a_kernel_type_without_the_core_that_it_needs(interpreted):
    with pytest.raises(ascgpu.KernelError, match="needs a cube core, and a kernel of type AIV_ONLY has none"):
        asc.jit(kernel_type=asc.KernelType.AIV_ONLY)(who_am_i)[1](np.zeros(6, np.int32), ("cube",))


@asc.jit
def relay(out, rounds, silent):
    """In each round the vector cores fill their halves of L1, and the cube core copies it out."""
    shared = asc.LocalTensor(asc.int32, asc.TPosition.A1, 0, 16)
    for turn in range(rounds):
        if asc.ascend_is_aic():
            asc.cross_core_wait_flag(3, 2, asc.PipeID.PIPE_S)
            back_door(asc.GlobalTensor(out + (asc.get_block_idx() * rounds + turn) * 16), shared, 64)
            asc.cross_core_set_flag(4, 2, asc.PipeID.PIPE_FIX)
        elif asc.get_block_idx() != silent:
            local = ub_tensor(asc.int32, 0, 8)
            asc.duplicate(local, local.get_value(0) + 1 + (asc.get_block_idx() * 100 if turn == 0 else 0), 8)
            asc.pipe_barrier(asc.PipeID.PIPE_ALL)
            asc.data_copy(shared[asc.get_sub_block_idx() * 8 :], local, 8)
            asc.cross_core_set_flag(3, 2, MTE3)
            asc.cross_core_wait_flag(4)


@pytest.mark.parametrize("blocks", [2, 35])
def test_a_cube_core_and_two_vector_cores_share_l1_in_waves(backend, blocks):
    out = np.zeros((blocks, 3, 2, 8), np.int32)
    relay[blocks](out, 3, -1)
    block, turn, half, _ = np.indices(out.shape)
    np.testing.assert_array_equal(out, (2 * block + half) * 100 + turn)


def test_one_vector_core_is_not_enough_in_mode_2(backend):
    with pytest.raises(ascgpu.KernelError, match="This cube core waits for cross-core flag 3") as caught:
        relay[3](np.zeros((3, 1, 16), np.int32), 1, 3)
    assert (caught.value.kind, caught.value.core) == ("deadlock", 1)


@asc.jit(kernel_type=asc.KernelType.MIX_AIV_1_0)
def rotate(rows, rounds):
    me, count, table = asc.get_block_idx(), asc.get_block_num(), asc.GlobalTensor(rows)
    for turn in range(rounds):
        table.set_value((turn + 1) * count + me, table.get_value(turn * count + (me + 1) % count))
        asc.cross_core_set_flag(1, 0, MTE3)
        asc.cross_core_wait_flag(1, 0, MTE3)


def test_mode_0_is_a_barrier_across_blocks(backend):
    rows = np.zeros((4, 5), np.int64)
    rows[0] = range(5)
    rotate[5](rows, 3)
    assert rows[3].tolist() == [3, 4, 0, 1, 2]


def test_a_barrier_across_more_blocks_than_cores_is_a_deadlock(backend):
    with pytest.raises(ascgpu.KernelError, match="deadlock"):
        rotate[65](np.zeros((2, 65), np.int64), 1)


@asc.jit
def pairs(out, flag):
    table = asc.GlobalTensor(out)
    if asc.ascend_is_aic():
        asc.cross_core_wait_flag(16 + flag, 4)
        table.set_value(0, table.get_value(2) + 1)
        asc.cross_core_set_flag(flag, 4, MTE3)
        return
    if asc.get_sub_block_idx() == 1:
        table.set_value(2, 5)
        asc.cross_core_set_flag(flag, 4, MTE3)
    else:
        asc.cross_core_wait_flag(flag, 4)
        table.set_value(1, table.get_value(0) + 1)
    asc.cross_core_set_flag(15, 1, MTE3)
    asc.cross_core_wait_flag(15, 1)
    table.set_value(3 + asc.get_sub_block_idx(), table.get_value(1) + 1)


def test_modes_4_and_1(backend):
    out = np.zeros(5, np.int64)
    pairs[1](out, 10)
    assert out.tolist() == [6, 7, 5, 8, 8]
    with pytest.raises(ascgpu.KernelError, match="flag-id-misuse"):
        pairs[1](out, 11)


@asc.jit
def lopsided(out, reads_ub):
    local = ub_tensor(asc.int32, 0, 8)
    if asc.ascend_is_aic():
        asc.data_copy(asc.LocalTensor(out.dtype, asc.TPosition.A1, 0, 8), asc.GlobalTensor(out), 0)
    else:
        asc.GlobalTensor(out).set_value(asc.get_block_idx(), 1)
    if reads_ub is not None:
        asc.set_mask_count()
        asc.duplicate(local, 0, 8)  # which, on a vector core, ends counter mode
        asc.set_vector_mask(8, asc.int32)
        assert asc.get_block_idx() != 3
        if reads_ub:
            local.get_value(0)


def test_scalar_work_given_to_one_side_keeps_that_side(backend):
    out = np.zeros(4, np.int32)
    lopsided[2](out, None)
    assert out.all()


def test_a_fault_names_the_core_within_its_block(backend):
    with pytest.raises(ascgpu.KernelError, match=r"(?s)assertion.*core 1.*on the block's vector core 1"):
        lopsided[2](np.zeros(4, np.int32), False)
    with pytest.raises(ascgpu.KernelError, match=r"(?s)no UB to read.*on the block's cube core"):
        lopsided[1](np.zeros(4, np.int32), True)
