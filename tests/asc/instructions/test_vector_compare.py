import operator

import numpy as np
import pytest

import ascgpu
from ascgpu import asc, dtypes
from tests.support.backends import wide
from tests.support.elementwise import PART, active_elements, part, places, random_mask, walk
from tests.support.kernels import check_cases, draw, fault, run_cases

RELATIONS = [operator.lt, operator.gt, operator.eq, operator.le, operator.ge, operator.ne]
MODES = tuple(asc.CMPMODE)
BITS, SPARE = 3 * PART, 3 * PART + 256
SAME_BITS, SCALAR, TENSORS = asc.SelMode


def few_values(dtype):
    """So that many pairs are equal."""
    values = [0, 1, 2, *(dtype.limits if dtype.is_integer else (-0.0, np.nan, -np.inf))]

    def prepare(ub, gm, *case):
        for index in (1, 2):
            elements = part(ub, index, dtype)
            elements[:] = np.random.default_rng(index).choice(np.array(values, dtype.numpy), len(elements))

    return prepare


@asc.jit
def parts(ub, dtype):
    return (
        ub.reinterpret_cast(dtype),
        ub[PART:].reinterpret_cast(dtype),
        ub[2 * PART :].reinterpret_cast(dtype),
    )


def packed(flags):
    return np.packbits(flags, bitorder="little")


@wide
@pytest.mark.parametrize("dtype", [*dtypes.FLOATS[:3], asc.int8, asc.uint16, asc.int32, asc.uint64], ids=str)
def test_every_relation_by_count(backend, dtype):
    count = 512 // dtype.size

    @asc.jit
    def body(ub, gm, count):
        _, x, y = parts(ub, dtype)
        for index in asc.static_range(6):
            asc.compare(ub[192 * index :], x, y, MODES[index], count)
            asc.compare_scalar(ub[192 * index + 96 :], x, 1, MODES[index], count)

    def reference(ub, gm, count):
        x, y = (part(ub, index, dtype)[:count] for index in (1, 2))
        for index, relation in enumerate(RELATIONS):
            ub[192 * index :][: count // 8] = packed(relation(x, y))
            ub[192 * index + 96 :][: count // 8] = packed(relation(x, 1))

    check_cases(body, reference, np.uint8, [(count,), (0,)], few_values(dtype))


def repeat_case(pick, per_repeat, way):
    strides = pick(1, 3), pick(0, 3), pick(0, 3), *(pick(0, 14) for _ in range(3))
    return way, *random_mask(pick, way, per_repeat), pick(0, 4), *strides


def comparing(dtype):
    @asc.jit
    def body(ub, gm, way, low, high, repeats, *strides):
        _, x, y = parts(ub, dtype)
        params = asc.BinaryRepeatParams(*strides)
        if way == 1:
            asc.compare(ub, x, y, asc.CMPMODE.LE, low, repeats, params)
            asc.compare(x, y, cmp_mode=asc.CMPMODE.LE, mask=low, repeat_params=params)
        else:
            unary = asc.UnaryRepeatParams(strides[0], strides[1], strides[3], strides[4])
            asc.compare_scalar(ub, x, 1, asc.CMPMODE.LE, [low, high], repeats, unary)
            asc.compare(x, y, asc.CMPMODE.LE, [low, high], params)
        asc.get_cmp_mask(ub[144:])

    return body


@wide
@pytest.mark.parametrize("chip", ["Ascend950PR", "Ascend910B1"])
@pytest.mark.parametrize("dtype", [asc.float16, asc.float32], ids=str)
def test_compare_in_repeats_and_into_the_register(backend, dtype, chip):
    per_repeat = 256 // dtype.size

    def reference(ub, gm, way, low, high, repeats, *strides):
        def row(side, repeat):
            at = places(repeat, range(per_repeat), strides[side], strides[3 + side], 32 // dtype.size)
            return part(ub, side, dtype)[at]

        active = np.isin(range(per_repeat), active_elements(way, low, high, per_repeat))
        for repeat in range(repeats):
            flags = (row(1, repeat) <= (row(2, repeat) if way == 1 else 1)) & (
                active | (chip != "Ascend950PR")
            )
            ub[repeat * per_repeat // 8 :][: per_repeat // 8] = packed(flags)
        ub[144:160] = packed(np.pad((row(1, 0) <= row(2, 0)) & active, (0, 128 - per_repeat)))

    with ascgpu.configure(chip=chip):
        cases = draw(lambda pick: repeat_case(pick, per_repeat, pick(1, 2)), 16)
        check_cases(comparing(dtype), reference, np.uint8, cases, few_values(dtype))


def selecting(dtype, mode):
    @asc.jit
    def body(ub, gm, way, low, high, repeats, *strides):
        """By count, length, bit mask, the registers, or in counter mode."""
        dst, x, y = parts(ub, dtype)
        other, bits, params = 7 if mode == SCALAR else y, ub[BITS:], asc.BinaryRepeatParams(*strides)
        if way == 0 or dtype.sizeof() not in (2, 4):
            asc.select(dst, bits, x, other, sel_mode=mode, count=low)
        elif way == 2:
            asc.select(dst, bits, x, other, mode, [low, high], repeats, params)
        elif way == 3:
            asc.set_vector_mask(high, low, dtype)
            if mode == TENSORS:
                ub[SPARE:].reinterpret_cast(asc.uint32).set_value(0, bits.get_phy_addr())
            elif mode == SCALAR:
                ub[SPARE:].reinterpret_cast(dtype).set_value(0, 7)
            asc.pipe_barrier(asc.PipeID.PIPE_ALL)
            asc.set_cmp_mask(bits if mode == SAME_BITS else ub[SPARE:])
            if mode == SCALAR:
                asc.select(dst, bits, x, repeat_times=repeats, repeat_params=params)
            else:
                asc.select(dst, x, y, repeat_times=repeats, repeat_params=params, sel_mode=mode)
        else:
            if way == 4:
                asc.set_mask_count()
            asc.select(dst, bits, x, other, mode, low, repeats, params)
            asc.set_mask_norm()

    return body


@wide
@pytest.mark.parametrize("mode", asc.SelMode, ids=lambda mode: mode.name)
@pytest.mark.parametrize("dtype", [asc.float16, asc.float32, asc.int8, asc.uint64], ids=str)
def test_select(backend, dtype, mode):
    per_repeat = 256 // dtype.size

    def case(pick):
        way = pick(0, 4) if dtype.size in (2, 4) else 0
        case = repeat_case(pick, per_repeat, way)
        if way in (0, 4):
            return way, pick(0, 4 * per_repeat), 0, 1, *(case[4:] if way else (1, 1, 1, 8, 8, 8))
        return case

    def reference(ub, gm, way, low, high, repeats, *strides):
        if way == 3 and mode != SAME_BITS:
            held = np.array([BITS], np.uint32) if mode == TENSORS else np.array([7], dtype.numpy)
            ub[SPARE:][: held.nbytes] = held.view(np.uint8)
        rows = walk(way, low, high, repeats, per_repeat, counter_way=4)
        flags = np.unpackbits(ub[BITS:], bitorder="little")
        dst, x, y = (part(ub, side, dtype) for side in range(3))
        for repeat, active in enumerate(rows):
            at = [
                places(repeat, active, strides[side], strides[3 + side], 32 // dtype.size)
                for side in range(3)
            ]
            chosen = flags[(mode != SAME_BITS) * repeat * per_repeat :][list(active)]
            dst[at[0]] = np.where(chosen, x[at[1]], 7 if mode == SCALAR else y[at[2]])

    check_cases(selecting(dtype, mode), reference, np.uint8, draw(case, 25))


def test_comparisons_feed_select(backend):
    @asc.jit
    def body(ub, gm, count):
        bits, params = ub[1024:].reinterpret_cast(asc.uint8), asc.BinaryRepeatParams()
        asc.compare(bits, ub, ub[256:], asc.CMPMODE.GT, 256)
        asc.select(ub, bits, ub, ub[256:], TENSORS, count)
        asc.compare(ub[512:], ub[576:], asc.CMPMODE.LT, 64, params)
        asc.select(ub[512:], ub[512:], ub[576:], 1, params, SAME_BITS)

    def reference(ub, gm, count):
        ub[1024:1032] = packed(ub[:256] > ub[256:512]).view(np.float32)
        ub[:count] = np.maximum(ub[:count], ub[256 : 256 + count])
        ub[512:576] = np.minimum(ub[512:576], ub[576:640])

    check_cases(body, reference, np.float32, [(203,)])


@asc.jit
def less_than(ub, gm, to, count):
    asc.compare(ub[to:].reinterpret_cast(asc.uint8), ub, ub, asc.CMPMODE.LT, count)


def test_faults(interpreted):
    fault(less_than, (0, 100), "param-range", "`count` is 100, and must be a multiple of 64")
    fault(less_than, (2040, 512), "local-out-of-bounds", "`dst` writes")
    with ascgpu.configure(chip="Ascend910B1"):
        fault(less_than, (0, 64), "param-range", "compares int32 only by EQ", np.int32)
        fault(
            selecting(asc.int8, TENSORS), (0, 8, *[1] * 8), "param-range", "int8 is not supported", np.uint8
        )

    @asc.jit
    def number_in_tensor_mode(ub, gm):
        asc.select(ub, ub.reinterpret_cast(asc.uint8), ub, 1.0, TENSORS, 8)

    with pytest.raises(ascgpu.CompileError, match="is a number in VSEL_TENSOR_SCALAR_MODE"):
        run_cases(number_in_tensor_mode, np.float32, [()])
