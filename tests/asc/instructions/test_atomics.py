from unittest import mock

import ml_dtypes
import numpy as np
import pytest

import ascgpu
from ascgpu import asc
from ascgpu.asc.define import forms
from ascgpu.asc.instructions.atomics import store_in_mode, store_to_gm
from ascgpu.asc.signatures import Integer
from ascgpu.asc.tensors import Tensor
from ascgpu.backends.interpreter.machine import Interpreter
from ascgpu.ir.builder import load
from ascgpu.ir.statements import Map
from tests.support.backends import wide
from tests.support.kernels import check_cases, fault, run_cases, ub_tensor

TYPES = [np.float32, np.float16, np.int16, np.int32, np.int8, ml_dtypes.bfloat16]
COMBINE = [lambda old, new: new, np.add, np.maximum, np.minimum]


@asc.jit
def set_mode(mode, dtype: asc.ConstExpr):
    if mode == 1:
        asc.set_atomic_add(dtype)
    elif mode == 2:
        asc.set_atomic_max(dtype)
    elif mode == 3:
        asc.set_atomic_min(dtype=dtype)


@asc.jit
def crowd(rows, out, rounds):
    """Row `mode` of the output gets every block's row, `rounds` times."""
    local = ub_tensor(rows.dtype, 0, 1000)
    asc.data_copy(local, asc.GlobalTensor(rows + asc.get_block_idx() * 1000), 1000)
    asc.pipe_barrier(asc.PipeID.PIPE_ALL)
    for turn in range(3 * rounds):
        set_mode(turn % 3 + 1, rows.dtype)
        asc.data_copy(asc.GlobalTensor(out + turn % 3 * 1000), local, 1000)
    asc.set_atomic_none()


def test_many_cores_combine_into_one_place(backend):
    blocks, rounds = (12, 2) if backend == "stand-in" else (150, 20)
    rows = np.random.default_rng(0).integers(-99, 99, (blocks, 1000)).astype(np.float32)
    out = np.ones((3, 1000), np.float32)
    crowd[blocks](rows, out, rounds)
    np.testing.assert_array_equal(
        out, [rounds * rows.sum(0) + 1, rows.max(0, initial=1), rows.min(0, initial=1)]
    )


@asc.jit
def every_form(ub, gm, mode):
    per_block = 32 // ub.dtype.sizeof()
    set_mode(mode, ub.dtype)
    asc.data_copy(gm, ub, 2 * per_block)
    asc.data_copy(gm[4 * per_block :], ub, asc.DataCopyParams(2, 1, 1, 2))
    asc.data_copy_pad(gm[401:], ub, asc.DataCopyExtParams(2, 3 * ub.dtype.sizeof(), 0, ub.dtype.sizeof()))
    if ub.dtype.sizeof() > 1:
        asc.data_copy(gm[512:], ub, asc.Nz2NdParamsFull(1, 2, 32, 1, 2, 48, 1))
    asc.data_copy(ub[1024:], gm[1024:], per_block)  # only what goes into GM combines
    asc.set_atomic_none()
    asc.data_copy(gm[768:], ub, per_block)


def every_form_by_hand(ub, gm, mode):
    block = 32 // ub.itemsize
    runs = [
        (0, 0, 2 * block),
        (4 * block, 0, block),
        (7 * block, 2 * block, block),
        (401, 0, 3),
        (405, block, 3),
    ]
    if ub.itemsize > 1:
        runs += [
            (512 + 48 * row + 16 * group, 16 * row + 32 * group, 16) for row in (0, 1) for group in (0, 1)
        ]
    for to, start, length in runs:
        gm[to : to + length] = COMBINE[mode](gm[to : to + length], ub[start : start + length])
    ub[1024 : 1024 + block] = gm[1024 : 1024 + block]
    gm[768 : 768 + block] = ub[:block]


def edge_values(ub, gm, mode):
    if ub.dtype.kind != "i":
        ub[:4], gm[:4] = [np.nan, 1, np.inf, -np.inf], [1, np.nan, -np.inf, 2]


@wide
@pytest.mark.parametrize("dtype", TYPES)
def test_every_copy_into_gm_combines(backend, dtype):
    check_cases(every_form, every_form_by_hand, dtype, [(0,), (1,), (2,), (3,)], edge_values)


def test_the_set_type_decides_and_not_the_tensors(interpreted):
    @asc.jit
    def body(ub, gm, how):
        if how == 0:
            asc.set_atomic_add(asc.int16)
        elif how == 1:
            asc.set_atomic_add(asc.float32)
            asc.set_atomic_type(asc.int8)
        elif how == 2:
            asc.set_atomic_type(asc.int16)
            asc.set_atomic_add()
        elif how == 3:
            asc.set_atomic_add()
        else:
            asc.set_store_atomic_config(asc.AtomicDtype.ATOMIC_S8, asc.AtomicOp.ATOMIC_SUM)
        asc.data_copy(gm, ub, 64)
        asc.init_soc_state()
        asc.set_atomic_type(asc.int16)  # which turns nothing on
        asc.data_copy(gm[64:], ub, 8)

    def reference(ub, gm, how):
        dtype = [np.int16, np.int8, np.int16, np.int32, np.int8][how]
        gm[:64].view(dtype)[:] += ub[:64].view(dtype)
        gm[64:72] = ub[:8]

    check_cases(body, reference, np.int32, [(how,) for how in range(5)])


def test_slices_loops_and_l1_combine_too(interpreted):
    @asc.jit
    def sliced_and_looped(ub, gm, _):
        asc.set_atomic_add(asc.int32)
        asc.data_copy(gm, ub, [asc.SliceInfo(0, 23, 8, 1, 24)], [asc.SliceInfo(0, 15, 0, 1, 16)], 1)
        asc.set_loop_mode_para(asc.LoopModeParams(3, 1, 32, 64), asc.DataCopyMVType.UB_TO_OUT)
        asc.data_copy(gm[64:], ub, 8)
        asc.init_soc_state()

    @asc.jit
    def from_l1(l1, gm, _):
        asc.set_atomic_add(asc.int32)
        asc.data_copy(gm, l1, 16)
        asc.set_atomic_none()

    def adding(*runs):
        def reference(local, gm, _):
            for block, to in enumerate(runs):
                gm[to : to + 8] += local[8 * block :][:8]

        return reference

    both = adding(0, 16), adding(64, 80, 96)
    check_cases(sliced_and_looped, lambda *case: [each(*case) for each in both], np.int32, [(0,)])
    with ascgpu.configure(chip="dav-2201"):
        check_cases(from_l1, adding(0, 8), np.int32, [(0,)], at=(asc.TPosition.A1, None))


def test_a_copy_has_code_only_for_the_modes_that_reach_it(interpreted):
    with mock.patch.object(Interpreter, "prepare", autospec=True, side_effect=Interpreter.prepare) as prepare:

        @asc.jit
        def body(ub, gm, adds):
            asc.data_copy(gm, ub, 8)
            if adds:
                asc.set_atomic_add(asc.float32)
            asc.data_copy(gm[8:], ub, 8)
            asc.set_atomic_none()
            asc.data_copy(gm[16:], ub, 8)

        run_cases(body, np.float32, [(1,)])
    assert sum(isinstance(each, Map) and each.atomic for each in prepare.call_args.args[1].statements) == 1


def test_the_configuration_reads_back(interpreted):
    @asc.jit
    def kernel(out, mode):
        table = asc.GlobalTensor(out)
        asc.set_store_atomic_config(asc.AtomicDtype.ATOMIC_F16, asc.AtomicOp.ATOMIC_SUM)
        for turn in range(3):
            atomic_type, atomic_op = asc.get_store_atomic_config()
            table.set_value(turn, atomic_type * 10 + atomic_op)
            asc.set_store_atomic_config(asc.AtomicDtype.ATOMIC_NONE, asc.AtomicOp.ATOMIC_SUM)
            set_mode(mode * (turn == 0), asc.bfloat16)

    out = np.zeros(3, np.int32)
    kernel[1](out, 3)
    assert out.tolist() == [20, 62, 0]


def _store_lanes(gm: Tensor, ub: Tensor, mode: Integer):
    store_in_mode(mode, [8], gm.access("dst", [2]), load(ub.access("src", [1])))
    store_to_gm([8], gm[16:].access("dst", [2]), load(ub.access("src", [1])))


store_lanes = forms("store_lanes", "FIX", _store_lanes)


@asc.jit
def lanes_in_two_modes(ub, gm, given, of_core):
    set_mode(of_core, asc.int32)
    store_lanes(gm, ub, given)
    asc.set_atomic_none()


def test_lanes_under_a_given_mode_and_under_the_cores(interpreted):
    def reference(ub, gm, given, of_core):
        gm[:16:2] = COMBINE[given](gm[:16:2], ub[:8])
        gm.view(np.int32)[16:32:2] = COMBINE[of_core](gm.view(np.int32)[16:32:2], ub[:8].view(np.int32))

    check_cases(lanes_in_two_modes, reference, np.float32, [(0, 1), (1, 0), (2, 3), (3, 2)])
    fault(lanes_in_two_modes, (0, 1), "param-range", "is int32, but this writes float16", np.float16)
    fault(lanes_in_two_modes, (1, 0), "param-range", "uint32 cannot be combined", np.uint32)


@asc.jit
def misuse(ub, gm, how):
    if how == 0:
        asc.set_atomic_max(asc.int8)
    elif how == 1:
        asc.set_atomic_add(asc.uint8)
    elif how == 2:
        asc.set_atomic_add(asc.int32)
        asc.data_copy_pad(gm, ub, asc.DataCopyExtParams(1, 6))
    elif how == 3:
        asc.set_atomic_add()
        asc.data_copy(gm, ub, 32)


@pytest.mark.parametrize(
    ("how", "kind", "message"),
    [
        (0, "atomic-state-leak", "asc.set_atomic_max(asc.int8)"),
        (1, "param-range", "uint8 is not supported"),
        (2, "misaligned-address", "6 bytes splits the atomic type, int32"),
        (3, "param-range", "uint16 cannot be combined"),
    ],
)
def test_faults(interpreted, how, kind, message):
    fault(misuse, (how,), kind, message, np.uint16)


def test_dav_2002_only_adds_and_a_pipe_turns_that_off(interpreted):
    @asc.jit
    def body(ub, gm, mode):
        set_mode(mode, asc.float32)
        asc.TPipe()

    with ascgpu.configure(chip="dav-2002"):
        run_cases(body, np.float32, [(1,)])
        fault(body, (2,), "param-range", "an atomic maximum needs")
