"""What the IR promises, on programs that are written in it directly."""

import ml_dtypes
import numpy as np
import pytest

import ascgpu
from ascgpu import dtypes, ops
from ascgpu.backends.interface import Launch
from ascgpu.check.require import checking, wait_until
from ascgpu.dtypes import int32, int64
from ascgpu.ir.access import GLOBAL, ONE, ZERO, Access, Memory, Scope
from ascgpu.ir.arithmetic import cast, const
from ascgpu.ir.builder import Builder, emit, let, load, observe, store
from ascgpu.ir.control import branch, count
from ascgpu.ir.expr import SLOT, SLOTS, SUBCORE, Input
from ascgpu.ir.statements import Program, Signal
from ascgpu.ir.verify import InvalidProgram
from ascgpu.memory.arrays import Staging
from ascgpu.runtime.launching import Runnable
from ascgpu.runtime.selection import current_backend
from tests.support.kernels import assert_same_bits


def run(build, slots, *arrays, **options):
    bases, backend = [Input("base", int64) for _ in arrays], current_backend()
    with checking("on"), Builder().active() as builder:
        build(*bases)
    staging = Staging(backend.driver, arrays)
    regions = {address: array.nbytes for address, array in zip(staging.addresses, arrays, strict=True)}
    Runnable(Program("test", bases, builder.body, SLOT, **options), backend).run(
        Launch(staging.addresses, slots, regions)
    )
    for index in range(len(arrays)):
        staging.write_back(index)


def word(base, index):
    return Access(GLOBAL, int64, base, let(cast(index, int64) * 8))


def wait(counter, value):
    wait_until(lambda: observe(counter) >= value, "No core can move.")


def ring(laps):
    """A token goes down the slots and round again; each holder appends its number to a log."""

    def build(counters, log):
        me, slots = cast(SLOT, int64), cast(SLOTS, int64)
        last = me == slots - 1

        def lap(number, _):
            wait(word(counters, (me + 1) % slots), number + cast(~last, int64))
            store((), (word(log, number * slots + slots - 1 - me), me + 10 * number))
            emit(Signal(word(counters, me), number + 1))

        count(ZERO, laps(me), ONE, lap)

    return build


def test_cores_wait_for_each_other_across_slots(backend):
    log = np.zeros(12, np.int64)
    run(ring(lambda me: const(3, int64)), 4, np.zeros(4, np.int64), log)
    assert log.tolist() == [3, 2, 1, 0, 13, 12, 11, 10, 23, 22, 21, 20]


def test_a_round_without_progress_is_a_deadlock(backend):
    with pytest.raises(ascgpu.KernelError, match="No core can move") as caught:
        run(ring(lambda me: 2 + cast(me == 1, int64)), 4, np.zeros(4, np.int64), np.zeros(12, np.int64))
    assert caught.value.core == 1


def test_the_cores_of_a_slot_share_memory_and_keep_their_variables_across_a_wait(backend):
    shared = Memory("L1", Scope.SLOT, 1024, copies=2)

    def build(counters, out):
        me, first = cast(SUBCORE, int64), cast(SLOT, int64) * 2
        kept = let(cast(SLOT, dtypes.float32) + 0.5)

        def consume():
            for other in range(2):
                wait(word(counters, first + other), ONE)
            halves = [load(Access(shared, int32, const(other, int64), strides=(ONE,))) for other in range(2)]
            total = cast(halves[0] * halves[1], dtypes.float32) + kept
            store([256], (Access(GLOBAL, dtypes.float32, out, first * 512, (ONE,)), total))

        def produce():
            store([256], (Access(shared, int32, me - 1, strides=(ONE,)), SUBCORE + SLOT))
            emit(Signal(word(counters, first + me - 1), ONE))

        branch(me == 0, consume, produce)

    out = np.zeros((3, 256), np.float32)
    run(build, 3, np.zeros(6, np.int64), out, core_names=("consumer", "first", "second"))
    np.testing.assert_array_equal(out, np.repeat([[2.5], [7.5], [14.5]], 256, axis=1))


def in_a_kernel(values, target):
    def build(source, out):
        lanes = load(Access(GLOBAL, dtypes.of(values.dtype), source, strides=(ONE,)))
        local = Access(Memory("local", Scope.SLOT, 4 * len(values)), dtypes.of(target), strides=(ONE,))
        store([len(values)], (local, cast(lanes, local.dtype)))
        store([len(values)], (Access(GLOBAL, local.dtype, out, strides=(ONE,)), load(local)))

    result = np.zeros(len(values), target)
    run(build, 1, values, result)
    return result


@pytest.mark.parametrize("converted", [in_a_kernel, lambda *both: ops.cast(*both)], ids=["kernel", "sweep"])
@pytest.mark.parametrize("narrow", [np.float16, ml_dtypes.bfloat16])
def test_every_16_bit_float_widens_and_every_tie_narrows(backend, narrow, converted):
    everything = np.arange(1 << 16, dtype=np.uint16).view(narrow)
    wide = everything.astype(np.float32)
    assert_same_bits(converted(everything, np.float32), wide)
    half_step = 1 << (12 if narrow is np.float16 else 15)
    bits = np.concatenate([wide.view(np.uint32) + half_step + np.uint32(nudge) - 1 for nudge in range(3)])
    subnormal_ties = (np.arange(1024, dtype=np.float32) + 0.5) * 2.0**-24
    values = np.concatenate([wide, bits.view(np.float32), subnormal_ties])
    with np.errstate(all="ignore"):
        assert_same_bits(converted(values, narrow), values.astype(narrow))


def test_an_ill_formed_program_reaches_no_backend(interpreted):
    with pytest.raises(InvalidProgram, match="stores do not convert"):
        run(lambda base: store((), (word(base, 0), SLOT)), 1, np.zeros(1, np.int64))
