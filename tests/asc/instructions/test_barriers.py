import contextlib

import numpy as np
import pytest

import ascgpu
from ascgpu import asc
from tests.support.kernels import ub_tensor

MIXED = asc.KernelType.MIX_AIC_1_2


def workspace(cores):
    return np.zeros((cores, 8), np.int32)


@contextlib.contextmanager
def faults(kind, message):
    with pytest.raises(ascgpu.KernelError, match=message) as caught:
        yield
    assert caught.value.kind == kind


@asc.jit
def rotate(rows, flags, rounds, used, absent):
    """Each round takes the next core's number from the round before. Odd rounds end in a software barrier."""
    me, count, table = asc.get_block_idx(), asc.get_block_num(), asc.GlobalTensor(rows)
    for turn in range(rounds):
        table.set_value((turn + 1) * count + me, table.get_value(turn * count + (me + 1) % count))
        if turn == absent and me == 1:
            return
        if turn % 2:
            asc.sync_all(asc.GlobalTensor(flags), ub_tensor(asc.int32, 0, 512), used_cores=used)
        else:
            asc.sync_all()


def run_rotate(blocks, flags=None, rounds=5, used=0, absent=-1):
    rows = np.zeros((rounds + 1, blocks), np.int64)
    rows[0] = range(blocks)
    rotate[blocks](rows, workspace(blocks) if flags is None else flags, rounds, used, absent)
    return rows[-1].tolist()


def test_both_barriers_order_the_cores(backend):
    blocks = 7 if backend == "stand-in" else 64
    flags = workspace(blocks)
    assert run_rotate(blocks, flags) == [(core + 5) % blocks for core in range(blocks)]
    assert flags.tolist() == [[2] + [0] * 7] * blocks
    with faults("flag-double-set", "is 2; zero the workspace"):
        run_rotate(3, flags)
    with faults("deadlock", "A core of block 1 never reaches"):
        run_rotate(3, absent=2)
    with faults("deadlock", "One of the first 3 cores never reaches"):
        run_rotate(3, absent=3)
    with faults("deadlock", "65 blocks and the chip runs 64"):
        run_rotate(65)


def test_what_the_barriers_require(interpreted):
    with faults("gm-out-of-bounds", "`gm_workspace` needs 96 bytes, and has 64"):
        run_rotate(3, workspace(2))
    with faults("param-range", "`used_cores` is 4"):
        run_rotate(3, used=4)
    with ascgpu.configure(chip="dav-2002"), faults("param-range", "the hardware form needs"):
        run_rotate(3)


@asc.jit
def some_then_all(out, few, everyone):
    me, table, local = asc.get_block_idx(), asc.GlobalTensor(out), ub_tensor(asc.int32, 0, 32)
    for word in range(32):  # each core may zero the workspace for itself, though another has already arrived
        asc.GlobalTensor(everyone).set_value(word, 0)
    if me < 2:
        table.set_value(me, me + 1)
        asc.sync_all(asc.GlobalTensor(few), local, 2)
        table.set_value(2 + me, table.get_value(1 - me) * 10)
    asc.sync_all(asc.GlobalTensor(everyone), local)
    table.set_value(4 + me, table.get_value(2) + table.get_value(3))


@pytest.mark.parametrize(
    "backend", ["numpy", "native"], indirect=True
)  # the stand-in refuses the racing zeros
def test_a_barrier_of_some_cores_and_a_workspace_zeroed_in_the_kernel(backend):
    out = np.zeros(8, np.int32)
    some_then_all[4](out, workspace(2), workspace(4) + 9)
    assert out.tolist() == [1, 2, 20, 10, 30, 30, 30, 30]


def across_sides(out):
    """Vector cores read a neighbour's number, the next block's cube core adds two up, and it comes back."""
    table, blocks, me = asc.GlobalTensor(out), asc.get_block_num(), asc.get_block_idx()
    if asc.ascend_is_aiv():
        table.set_value(me, me)
    asc.sync_all()
    if asc.ascend_is_aiv():
        table.set_value(8 + me, table.get_value((me + 1) % (2 * blocks)))
    asc.sync_all(is_aiv_only=False)
    if asc.ascend_is_aic():
        table.set_value(16 + (me + 1) % blocks, table.get_value(8 + 2 * me) + table.get_value(9 + 2 * me))
    asc.sync_all(False)
    if asc.ascend_is_aiv():
        table.set_value(24 + me, table.get_value(16 + me // 2))


def test_a_barrier_of_both_sides(backend):
    out = np.zeros(32, np.int32)
    asc.jit(kernel_type=MIXED)(across_sides)[3](out)
    assert out[24:30].tolist() == [5, 5, 3, 3, 7, 7]


def test_forms_that_need_other_cores(interpreted):
    with faults("deadlock", "waits for cube cores"):
        asc.jit(kernel_type=asc.KernelType.AIV_ONLY)(across_sides)[2](np.zeros(32, np.int32))

    @asc.jit
    def in_software(flags):
        asc.sync_all(asc.GlobalTensor(flags), ub_tensor(asc.int32, 0, 8), is_aiv_only=False)

    with faults("param-range", "for vector cores only"):
        in_software[1](workspace(1))


@asc.jit
def hand_down(out, flags, rounds, event):
    """The last core produces numbers in one cell, and core 0 collects them."""
    table, gm, ub = asc.GlobalTensor(out), asc.GlobalTensor(flags), ub_tensor(asc.int32, 0, 8)
    me, last = asc.get_block_idx(), asc.get_block_num() - 1
    for turn in range(rounds):
        if me == last:
            table.set_value(0, turn * turn)
            asc.ib_set(gm, ub, block_idx=last, event_id=1)
            asc.ib_wait(gm, ub, block_idx=0, event_id=0)
        elif me == 0:
            asc.ib_wait(gm, ub, last, event)
            table.set_value(1 + turn, table.get_value(0))
            asc.ib_set(gm, ub, 0, 0)


def test_flags_between_two_cores_can_be_used_again(backend):
    out, flags = np.zeros(5, np.int32), workspace(6)
    hand_down[3](out, flags, 4, 1)
    assert out[1:].tolist() == [0, 1, 4, 9]
    assert not flags.any()
    with faults("deadlock", "block 2 and event 0 gets no ib_set"):
        hand_down[3](out, flags, 1, 0)
    assert np.argwhere(flags).tolist() == [[5, 0]]


def test_what_the_flags_require(interpreted):
    out = np.zeros(5, np.int32)
    with faults("deadlock", "was not zeroed"):
        hand_down[1](out, workspace(2) + 7, 1, 1)
    with faults("gm-out-of-bounds", "needs 192 bytes, and has 160"):
        hand_down[3](out, workspace(5), 1, 1)
    with faults("param-range", "`event_id` is -1"):
        hand_down[3](out, workspace(6), 1, -1)
    with faults("param-range", "float32 is not supported"):
        hand_down[3](out, workspace(6).view(np.float32), 1, 1)


def in_turn(out, flags, rounds, silent, room):
    """Each turn appends the core's number to a list."""
    table, gm, ub = asc.GlobalTensor(out), asc.GlobalTensor(flags), ub_tensor(asc.int32, 0, room)
    asc.init_determine_compute_workspace(gm, ub)
    for _ in range(rounds):
        asc.wait_pre_block(gm, ub)
        if asc.ascend_is_aiv():
            table.set_value(0, table.get_value(0) + 1)
            table.set_value(table.get_value(0), asc.get_block_idx())
        if asc.get_block_idx() != silent:
            asc.notify_next_block(gm, ub)


def test_cores_take_turns(backend):
    kernel, out, flags = asc.jit(kernel_type=MIXED)(in_turn), np.zeros(19, np.int32), workspace(6) + 5
    kernel[3](out, flags, 3, -1, 56)
    assert out[1:].tolist() == [*range(6)] * 3
    assert flags[:, 0].tolist() == [3] * 6
    with faults("deadlock", "Vector core 2 never calls"):
        kernel[3](out * 0, flags, 1, 2, 56)
    with faults("local-out-of-bounds", "`ub_workspace` needs 224 bytes, and has 192"):
        kernel[3](out * 0, flags, 1, -1, 48)


@pytest.mark.filterwarnings("ignore::ascgpu.KernelWarning")
@pytest.mark.parametrize("check", ["off", "warn"])
@pytest.mark.parametrize("wild", [-1, -(2**31), 5, 2**31 - 1, 2**40 + 9])
def test_wild_numbers_end_in_a_fault(interpreted, check, wild):
    with ascgpu.configure(check=check):
        with pytest.raises(ascgpu.KernelError):
            hand_down[3](np.zeros(5, np.int32), workspace(6), 2, np.int64(wild))
        with contextlib.suppress(ascgpu.KernelError):  # a negative count stands for all
            assert run_rotate(3, used=np.int64(wild)) == [2, 0, 1]
