import math
from itertools import product

import ml_dtypes
import numpy as np
import pytest

import ascgpu
from ascgpu import asc, dtypes
from ascgpu.formulas import codes
from tests.support.backends import wide
from tests.support.elementwise import (
    Row,
    check_rows,
    part,
    places,
    random_mask,
    walk,
)
from tests.support.kernels import assert_same_bits, check_cases, draw, fault, run_cases
from tests.support.rounding import ROUNDINGS, integral, rounded_array

FIVE = "RINT FLOOR CEIL ROUND TRUNC"
CASTS = {
    "int8": {"NONE": "float16 int16 int32"},
    "uint8": {"NONE": "float16 uint16 uint32"},
    "int16": {"NONE": "float32 uint8 int32 uint32 float16", FIVE: "float16"},
    "uint16": {"NONE": "uint8 uint32"},
    "int32": {"NONE": "int64 uint8 int16 uint16 float32", FIVE: "float32"},
    "uint32": {"NONE": "uint8 int16 uint16"},
    "int64": {"NONE": "int32", FIVE: "float32 float64"},
    "float16": {"NONE": "int8 uint8 float32", FIVE: "int8 uint8 int16 int32 bfloat16"},
    "bfloat16": {"NONE": "float32", FIVE: "int32 float16"},
    "float32": {"NONE ODD": "float16", FIVE: "int16 int32 int64 float16 bfloat16 float32"},
    "float64": {FIVE: "float32 bfloat16", "TRUNC": "int32 int64"},
    "float8_e4m3fn": {"NONE": "float32"},
    "float8_e5m2": {"NONE": "float32"},
}


def mode_named(name):
    return asc.RoundMode[f"CAST_{name}"]


def whole(x, rounding):
    return np.array([integral(each, rounding) for each in x.astype(np.float64).tolist()]).astype(x.dtype)


def converted(old, x, mode):
    rounding = ROUNDINGS[mode.name.removeprefix("CAST_")]
    return whole(x, rounding) if x.dtype == old.dtype else rounded_array(x, dtypes.of(old.dtype), rounding)


@wide
@pytest.mark.parametrize("source", CASTS)
def test_every_pair_and_mode(backend, source):
    rows = [
        Row("tm", converted, dtypes.of(source), dtypes.of(target), mode_named(mode))
        for modes, targets in CASTS[source].items()
        for target in targets.split()
        for mode in modes.split()
    ]
    check_rows(asc.cast, [rows[0]._replace(repeats=source != "float64"), *rows[1:]])


@pytest.mark.parametrize("dtype", [np.float16, ml_dtypes.bfloat16])
def test_cast(backend, dtype):
    narrow = getattr(asc, np.dtype(dtype).name)

    @asc.jit
    def body(ub, gm, count, mask, repeats, *strides):
        halves = ub[1024:].reinterpret_cast(narrow)
        asc.cast(halves, ub, asc.RoundMode.CAST_RINT, mask, repeats, asc.UnaryRepeatParams(*strides))
        asc.cast(halves[1024:], ub, asc.RoundMode.CAST_RINT, count)
        asc.cast(ub, halves[1024:], asc.RoundMode.CAST_NONE, count)

    def reference(ub, gm, count, mask, repeats, dst_block, src_block, dst_repeat, src_repeat):
        halves = ub[1024:].view(dtype)
        for repeat, element in product(range(repeats), range(mask)):
            halves[places(repeat, element, dst_block, dst_repeat, 16)] = ub[
                places(repeat, element, src_block, src_repeat, 8)
            ]
        halves[1024 : 1024 + count] = ub[:count]
        ub[:count] = halves[1024 : 1024 + count]

    cases = draw(
        lambda pick: (pick(0, 999), pick(0, 64), pick(0, 4), pick(1, 3), pick(0, 3), pick(0, 12), pick(0, 12))
    )
    check_cases(body, reference, np.float32, cases)


@wide
def test_truncate(backend):
    @asc.jit
    def truncate(dst, src, mode, count):
        asc.truncate(dst, src, count, round_mode=mode)

    types = asc.float16, asc.bfloat16, asc.float32
    check_rows(truncate, [Row("tm", converted, t, t, mode_named(m)) for t in types for m in FIVE.split()])


@asc.jit
def cast_all(ub, gm, source: asc.ConstExpr, target: asc.ConstExpr, mode: asc.ConstExpr):
    asc.cast(ub[4096:].reinterpret_cast(target), ub.reinterpret_cast(source), mode, 1024)


def cast_array(x, source, target, mode):
    """Any number of elements, 1024 to a case."""
    chunks = np.resize(x, (-(-len(x) // 1024), 1024)).view(np.uint8)

    @asc.jit
    def body(ub, gm, index):
        cast_all(ub, gm, source, target, mode)

    def prepare(ub, gm, index):
        ub[: chunks.shape[1]] = chunks[index]

    _, (ub, _) = run_cases(body, np.uint8, [(each,) for each in range(len(chunks))], prepare)
    return ub[:, 4096 : 4096 + 1024 * target.size].ravel().view(target.numpy)[: len(x)]


def around_every_code():
    """Each float32 with five bits of fraction in the range of the 8-bit floats, and its neighbours."""
    bits = np.arange(100 << 23, 145 << 23, 1 << 18)[:, None] + [-1, 0, 1, 0x12345]
    x = np.concatenate(
        [bits.ravel().astype(np.uint32).view(np.float32), np.float32([0, 3e38, np.inf, np.nan])]
    )
    return np.concatenate([x, -x])


@wide
@pytest.mark.parametrize("target", [asc.float8_e4m3fn, asc.float8_e5m2], ids=str)
def test_to_float8(backend, target):
    x = around_every_code()
    with np.errstate(all="ignore"):
        assert_same_bits(cast_array(x, asc.float32, target, asc.RoundMode.CAST_RINT), x.astype(target.numpy))


HIFLOAT8 = [0.0] + [2.0**power for power in range(-22, -15)]
HIFLOAT8 += [
    2.0**power * (1 + step / steps)
    for power in range(-15, 16)
    for steps in [8 if abs(power) <= 3 else 4 if abs(power) <= 7 else 2]
    for step in range(steps)
]
"""Its magnitudes. The last stands for infinity."""


def nearest_hifloat8(number, threshold):
    """`threshold` is how much of the gap between neighbours rounds up, outside the middle range."""
    size = abs(float(number))
    if not size < HIFLOAT8[-1]:
        return number * math.inf
    above = int(np.searchsorted(HIFLOAT8, size, "right"))
    share = (size - HIFLOAT8[above - 1]) / (HIFLOAT8[above] - HIFLOAT8[above - 1])
    chosen = HIFLOAT8[above - (size < 2**-23 or share < (0.5 if 2**-3 <= size < 2**4 else threshold))]
    return chosen and math.copysign(math.inf if chosen == HIFLOAT8[-1] else chosen, number)


@wide
@pytest.mark.parametrize("mode", ["ROUND", "HYBRID"])
@pytest.mark.parametrize("wide", [asc.float16, asc.float32], ids=str)
def test_to_hifloat8_and_back(backend, wide, mode):
    if wide is asc.float16:
        x = np.arange(0, 2**16, 11, dtype=np.uint16).view(np.float16)
        thresholds = x.view(np.uint16) % 2 / 2 + 0.25
    else:
        x = around_every_code()
        thresholds = x.view(np.uint32) % 2**14 / 2**14
    wanted = map(nearest_hifloat8, x.tolist(), thresholds if mode == "HYBRID" else [0.5] * len(x))
    there = cast_array(x, wide, asc.hifloat8, mode_named(mode))
    back = cast_array(there, asc.hifloat8, wide, asc.RoundMode.CAST_NONE)
    assert_same_bits(back, np.array(list(wanted), wide.numpy))


def test_the_8_bit_floats_can_saturate():
    x = np.float32([1e9, -np.inf, np.nan, 1])
    with np.errstate(invalid="ignore"):
        for dtype in (asc.float8_e4m3fn, asc.float8_e5m2):
            largest = float(ml_dtypes.finfo(dtype.numpy).max)
            assert codes.to_float8(x, dtype, True).view(dtype.numpy).tolist() == [largest, -largest, 0, 1]
        assert codes.DECODERS[asc.hifloat8](codes.to_hifloat8(x, True))[0].tolist() == [2**15, -(2**15), 0, 1]


@asc.jit
def cast_in_a_way(dst, src, mode, way, low, high, repeats, strides):
    """Way 3 is counter mode."""
    params = asc.UnaryRepeatParams(*strides)
    if way == 0:
        asc.cast(dst, src, mode, low)
    elif way == 2:
        asc.cast(dst, src, mode, mask=[low, high], repeat_times=repeats, params=params)
    else:
        if way == 3:
            asc.set_mask_count()
        asc.cast(dst, src, mode, low, repeats, params)
        asc.set_mask_norm()


def nibble_kernel(source, target, mode):
    @asc.jit
    def body(ub, gm, way, low, high, repeats, *strides):
        dst, src = ub.reinterpret_cast(target), ub[2560:].reinterpret_cast(source)
        cast_in_a_way(dst, src, mode, way, low, high, repeats, strides)

    return body


@wide
@pytest.mark.parametrize(
    ("wide", "mode", "packs"),
    [
        ("float16", "CEIL", True),
        ("int16", "NONE", True),
        *((each, "NONE", False) for each in ("float16", "bfloat16", "int16")),
    ],
)
def test_int4x2_counts_numbers(backend, wide, mode, packs):
    wide = dtypes.of(wide)
    types = (asc.int4x2, wide) if packs else (wide, asc.int4x2)

    def case(pick):
        way, bits = pick(0, 3), sum(3 * pick(0, 1) << 2 * pair for pair in range(64))
        mask = (bits % 2**64, bits >> 64) if way == 2 else (2 * pick(0, 64 if way == 1 else 200), 0)
        dense = (1, 1, 2, 8) if packs else (1, 1, 8, 2)
        return way, *mask, pick(1, 3), *((pick(1, 3), pick(0, 3), pick(0, 14), pick(0, 14)) if way else dense)

    def prepare(ub, gm, *case):
        part(ub, packs, wide)[:] = np.random.default_rng(0).uniform(-11, 11, 1280)

    def reference(ub, gm, way, low, high, repeats, *strides):
        numbers, bytes_ = part(ub, packs, wide), part(ub, not packs, asc.uint8)
        for repeat, active in enumerate(walk(way, low, high, repeats, 128, counter_way=3)):
            at = places(repeat, active, *strides[packs::2], 16)
            nibble = places(repeat, active, *strides[not packs :: 2], 64)
            if packs:
                fours = np.clip(np.ceil(numbers[at]), -8, 7).astype(int) % 16
                bytes_[nibble[::2] // 2] = fours[::2] + 16 * fours[1::2]
            else:
                numbers[at] = (bytes_[nibble // 2] // 16 ** (nibble % 2) + 8) % 16 - 8

    check_cases(nibble_kernel(*types[::-1], mode_named(mode)), reference, np.uint8, draw(case), prepare)


@pytest.mark.parametrize(
    ("chip", "source", "target", "mode", "case", "message"),
    [
        ("Ascend910B1", "int8", "float32", "NONE", (0, 8), "int8 converts to float16, and not to float32"),
        ("Ascend910B1", "float32", "bfloat16", "NONE", (0, 8), "takes CAST_RINT or CAST_FLOOR or"),
        ("Ascend310P3", "float32", "float16", "RINT", (0, 8), "takes CAST_NONE or CAST_ODD, not CAST_RINT"),
        ("Ascend950PR", "float64", "float32", "RINT", (1, 8), "only by count"),
        ("Ascend950PR", "int32", "float16", "NONE", (0, 8), "needs set_deq_scale(scale) first"),
        ("Ascend950PR", "int4x2", "float16", "NONE", (0, 7), "`count` is 7, and must be a multiple of 2"),
        ("Ascend950PR", "int4x2", "float16", "NONE", (1, 130), "`mask` is 130"),
        ("Ascend950PR", "int4x2", "float16", "NONE", (2, 0b110), "both 4-bit elements of a byte"),
    ],
)
def test_cast_faults(interpreted, chip, source, target, mode, case, message):
    body = nibble_kernel(dtypes.of(source), dtypes.of(target), mode_named(mode))
    with ascgpu.configure(chip=chip):
        fault(body, (*case, 0, 1, 1, 1, 8, 8), "param-range", message, np.uint8)


@wide
def test_without_cast_saturation_the_low_bits_are_kept(backend):
    @asc.jit
    def cast(dst, src, mode, count):
        asc.set_saturation_flag(False, asc.SaturationMode.CAST)
        asc.cast(dst, src, mode, count)

    def wrapped(old, x, mode):
        return rounded_array(x, dtypes.of(old.dtype), saturate=False)

    rows = [
        Row("tm", wrapped, asc.int32, asc.int16, asc.RoundMode.CAST_NONE),
        Row("tm", wrapped, asc.float16, asc.uint8, asc.RoundMode.CAST_RINT),
        Row("tm", wrapped, asc.float32, asc.int64, asc.RoundMode.CAST_RINT),
    ]
    with ascgpu.configure(chip="Ascend910B1"):
        check_rows(cast, rows)


@wide
@pytest.mark.parametrize("name", ["cast", "cast_deq", "add_deq_relu"])
def test_int32_to_float16_is_scaled_and_saturates(backend, name):
    scale, chosen = -0.013, getattr(asc, name)

    @asc.jit
    def instruction(*operands, count=None, mask=None, repeat_times=None, repeat_params=None):
        asc.set_deq_scale(scale)
        if count is None:
            chosen(*operands, mask, repeat_times, repeat_params)
        else:
            chosen(*operands, count)

    def scaled(old, x, other=None):
        total = x + other if name == "add_deq_relu" else x
        result = np.clip(total * float(np.float16(scale)), -65504, 65504).astype(np.float16)
        return np.where(result > 0, result, 0) if name == "add_deq_relu" else result

    shape = {"cast": "tm", "cast_deq": "t", "add_deq_relu": "tt"}[name]
    check_rows(instruction, [Row(shape, scaled, asc.int32, asc.float16, asc.RoundMode.CAST_CEIL, True)])


SCALES = [(-1.5) ** (index - 9) for index in range(16)]
OFFSETS = [37 * index - 256 for index in range(16)]


def dequantising_kernel(dtype, by_table, half_block):
    @asc.jit
    def body(ub, gm, signed, way, low, high, repeats, *strides):
        dst, src = ub.reinterpret_cast(dtype), ub[2560:].reinterpret_cast(asc.int16)
        if by_table:
            asc.set_deq_scale(
                ub[5120:].reinterpret_cast(asc.uint64), asc.VdeqInfo(SCALES, OFFSETS, [signed] * 16)
            )
        else:
            asc.set_deq_scale(SCALES[7], OFFSETS[7], signed)
        asc.pipe_barrier(asc.PipeID.PIPE_V)
        params = asc.UnaryRepeatParams(*strides)
        if way == 0:
            asc.cast_deq(dst, src, low, is_vec_deq=by_table, half_block=half_block)
        elif way == 1:
            asc.cast_deq(dst, src, low, repeats, params, True, by_table, half_block)
        else:
            asc.cast_deq(
                dst,
                src,
                [low, high],
                repeat_time=repeats,
                repeat_params=params,
                is_vec_deq=by_table,
                half_block=half_block,
            )

    return body


@wide
@pytest.mark.parametrize(
    ("dtype", "by_table", "half_block"), [(asc.int8, True, False), (asc.uint8, False, True)]
)
def test_cast_deq_fills_half_of_each_block(backend, dtype, by_table, half_block):
    scale_bits = np.float32(SCALES).view(np.uint32)

    def case(pick):
        way = pick(0, 2)
        if way == 0:
            return dtype is asc.int8, 0, pick(0, 600), 0, 0, 1, 1, 8, 8
        strides = pick(1, 3), pick(0, 3), pick(0, 14), pick(0, 14)
        return dtype is asc.int8, way, *random_mask(pick, way, 128), pick(1, 3), *strides

    def prepare(ub, gm, *case):
        part(ub, 1, asc.int16)[:] >>= np.arange(1280, dtype=np.int16) % 13

    def reference(ub, gm, signed, way, low, high, repeats, *strides):
        if by_table:
            words = zip(scale_bits.tolist(), OFFSETS, strict=True)
            part(ub, 2, asc.uint64)[:16] = [a | b % 512 << 37 | signed << 46 for a, b in words]
        for repeat, active in enumerate(walk(way, low, high, repeats, 128, counter_way=3)):
            to, lane = places(repeat, active, *strides[::2], 16), np.array(active) % 16 if by_table else 7
            x = part(ub, 1, asc.int16)[places(repeat, active, *strides[1::2], 16)]
            scaled = np.clip(np.rint(x * (scale_bits >> 13 << 13).view(np.float32)[lane]), -256, 255)
            result = np.clip(scaled + ((np.array(OFFSETS)[lane] + 256) % 512 - 256), *dtype.limits)
            part(ub, 0, dtype)[to // 16 * 32 + to % 16 + 16 * half_block] = result

    check_cases(dequantising_kernel(dtype, by_table, half_block), reference, np.uint8, draw(case), prepare)


def test_cast_deq_needs_the_register_set_to_match(interpreted):
    @asc.jit
    def unset(ub, gm):
        asc.set_deq_scale(1.0, 0, False)
        asc.cast_deq(ub, ub[256:].reinterpret_cast(asc.int16), 16)

    fault(unset, (), "param-range", "needs set_deq_scale(vdeq, vdeq_info) first", np.uint8)
    signed = dequantising_kernel(asc.int8, False, False)
    fault(signed, (0, 0, 16, 0, 0, 1, 1, 8, 8), "param-range", "`sign_mode` must be True", np.uint8)
    with pytest.raises(ascgpu.CompileError, match="must have 16 items"):
        asc.VdeqInfo([1.0], [0], [True])
