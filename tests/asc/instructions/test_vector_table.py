"""The arithmetic and fused instructions, in every dtype and form. test_vector.py tries the forms harder."""

import operator

import numpy as np
import pytest

import ascgpu
from ascgpu import asc, dtypes
from tests.support.backends import wide
from tests.support.elementwise import PART, Row, check_rows, fill_parts, part
from tests.support.kernels import assert_same_bits, check_cases, fault, run_cases
from tests.support.rounding import Rounding, rounded_array

SHORT = {f"{each.name[0]}{each.bits}": each for each in (*dtypes.SIGNED, *dtypes.UNSIGNED, *dtypes.FLOATS)}
FLOATS, INTEGERS = "f16 f32", "i16 i8 u8 u16 i32 u32 i64 u64"
ALL = f"f32 f16 b16 {INTEGERS}"
SCALAR_PRODUCTS = "f16 f32 b16 i16 i32 i64 u64"
SCALAR_SUMS = f"{SCALAR_PRODUCTS} i8 u8"
NARROWING = "f16>i8 i16>i8 f32>f16 i64>i32 i64>f32"


def exactly(function):
    """On Python integers, wrapping the result."""

    def apply(*arrays):
        kind = arrays[0].dtype
        results = np.frompyfunc(function, len(arrays), 1)(*(each.astype(object) for each in arrays))
        return (results % 2 ** (8 * kind.itemsize)).astype(f"u{kind.itemsize}").view(kind)

    return apply


def divide(x, y):
    if x.dtype.kind not in "iu":
        return x / y
    return exactly(lambda a, b: b and abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1))(x, y)


def maximum(x, y):
    return np.where((x == 0) & (y == 0), x + y, np.maximum(x, y))


def minimum(x, y):
    return np.where((x == 0) & (y == 0), -(-x - y), np.minimum(x, y))


def relu(x):
    return maximum(x, np.zeros_like(x))


def leaky(x, slope):
    return np.where(x > 0, x, x * slope)


def shift_left(x, places):
    bits = 8 * x.itemsize
    top = 1 << bits - 1 if x.dtype.kind == "i" else 0
    return exactly(lambda a, n: (a << n) & ~top | a & top if 0 <= n <= bits else 0)(x, places)


def shift_right(x, places):
    return exactly(lambda a, n: a >> (n if 0 <= n < 64 else 64))(x, places)


def in_float64(function):
    return lambda x: function(x.astype(np.float64)).astype(x.dtype)


def narrowed(function, rounding=Rounding.NEAREST_EVEN):
    return lambda old, *sources: rounded_array(function(*sources), dtypes.of(old.dtype), rounding)


def plus_product(old, x, y):
    return x.astype(old.dtype) * y.astype(old.dtype) + old


OF_SOURCES = {
    "add": ("tt", operator.add, ALL),
    "sub": ("tt", operator.sub, ALL),
    "mul": ("tt", operator.mul, f"{SCALAR_PRODUCTS} u16 u32"),
    "div": ("tt", divide, "f32 f16 i16 u16 i32 u32 i64 u64"),
    "max": ("tt", maximum, ALL),
    "min": ("tt", minimum, ALL),
    "bitwise_and": ("tt", operator.and_, INTEGERS),
    "bitwise_or": ("tt", operator.or_, INTEGERS),
    "bitwise_not": ("t", lambda x: (~x.view(f"u{x.itemsize}")).view(x.dtype), f"{INTEGERS} {FLOATS}"),
    "abs": ("t", np.abs, f"{FLOATS} i8 i16 i32 i64"),
    "neg": ("t", operator.neg, f"{FLOATS} i8 i16 i32 i64"),
    "exp": ("t", in_float64(np.exp), FLOATS),
    "ln": ("t", in_float64(np.log), FLOATS),
    "sqrt": ("t", np.sqrt, FLOATS),
    "rsqrt": ("t", in_float64(lambda x: 1 / np.sqrt(x)), FLOATS),
    "reciprocal": ("t", lambda x: divide(np.ones_like(x), x), f"{FLOATS} i64 u64"),
    "relu": ("t", relu, f"{FLOATS} i32 i64"),
    "adds": ("ts", operator.add, SCALAR_SUMS),
    "subs": ("ts st", operator.sub, SCALAR_PRODUCTS),
    "muls": ("ts", operator.mul, SCALAR_PRODUCTS),
    "divs": ("ts st", divide, f"{FLOATS} i64 u64"),
    "maxs": ("ts", maximum, SCALAR_SUMS),
    "mins": ("ts", minimum, SCALAR_SUMS),
    "ands": ("ts", operator.and_, "i16 u16 i64 u64"),
    "ors": ("ts", operator.or_, "i16 u16 i64 u64"),
    "leaky_relu": ("ts", leaky, FLOATS),
    "prelu": ("tt", leaky, FLOATS),
    "shift_left": ("ts", shift_left, INTEGERS),
    "shift_right": ("ts", shift_right, INTEGERS),
    "add_relu": ("tt", lambda x, y: relu(x + y), f"{FLOATS} i16 i64 u64"),
    "sub_relu": ("tt", lambda x, y: relu(x - y), f"{FLOATS} i16 i64 u64"),
    "abs_sub": ("tt", lambda x, y: np.abs(x - y), FLOATS),
    "exp_sub": ("tt", lambda x, y: in_float64(np.exp)(np.float32(x) - np.float32(y)), "f32 f16 f16>f32"),
}
TABLE = {
    **{name: (a, lambda old, *x, f=f: f(*x), b) for name, (a, f, b) in OF_SOURCES.items()},
    "add_relu_cast": ("tt", narrowed(lambda x, y: relu(x + y)), NARROWING),
    "sub_relu_cast": ("tt", narrowed(lambda x, y: relu(x - y)), NARROWING),
    "mul_cast": ("tt", narrowed(operator.mul), "f16>i8 f16>u8 i64>i32 i64>f32"),
    "muls_cast": ("ts st", narrowed(operator.mul, Rounding.HALF_AWAY), "f32>f16"),
    "axpy": ("ts", plus_product, "f16>f32 f16 f32 b16 i64 u64"),
    "mul_add_dst": ("tt", plus_product, "f16>f32 f16 f32 i64 u64"),
    "fused_mul_add": ("tt", lambda old, x, y: x * old + y, f"{FLOATS} b16 i64 u64"),
    "fused_mul_add_relu": ("tt", lambda old, x, y: relu(x * old + y), f"{FLOATS} i64 u64"),
}
BY_COUNT_ONLY = {"neg", "prelu", "abs_sub", "exp_sub", "muls_cast"}
ULPS = {"exp": 2, "ln": 2, "rsqrt": 1, "exp_sub": 2}


def rows_of(name):
    shapes, reference, types = TABLE[name]
    pairs = [(SHORT[each.split(">")[0]], SHORT[each.split(">")[-1]]) for each in types.split()]
    return [
        Row(shape, reference, *pair, repeats=index == 0 and name not in BY_COUNT_ONLY, ulps=ULPS.get(name, 0))
        for shape in shapes.split()
        for index, pair in enumerate(pairs)
    ]


@wide
@pytest.mark.parametrize("name", TABLE)
def test_every_dtype_and_form(backend, name):
    check_rows(getattr(asc, name), rows_of(name))


@asc.jit
def each_by_count(ub, gm, calls: asc.ConstExpr, count):
    x, y = ub.reinterpret_cast(asc.float16), ub[256:].reinterpret_cast(asc.float16)
    for index in asc.static_range(len(calls)):
        instruction, shape = calls[index]
        others = (y,) if shape == "tt" else (0.3,) if shape == "ts" else ()
        instruction(ub[512 + 256 * index :].reinterpret_cast(asc.float16), x, *others, count)


def test_the_exact_float16_instructions_in_one_kernel(backend):
    names = [name for name, (*_, types) in TABLE.items() if "f16" in types.split() and name not in ULPS]
    calls = tuple((getattr(asc, name), TABLE[name][0][:2]) for name in names)

    @asc.jit
    def body(ub, gm, count):
        each_by_count(ub, gm, calls, count)

    def prepare(ub, gm, count):
        fill_parts(ub, [asc.float16] * 3, count)

    (before, _), (after, _) = run_cases(body, np.uint8, [(125,)], prepare)
    (x, y, *olds), results = (each.view(np.float16).reshape(-1, 128) for each in (before, after))
    for name, old, got, (_, shape) in zip(names, olds, results[2:], calls, strict=False):
        with np.errstate(all="ignore"):
            wanted = TABLE[name][1](old, x, *{"tt": [y], "ts": [np.float16([0.3])], "t": []}[shape])
        assert_same_bits(got, np.concatenate([wanted[:125], old[125:]]), name)


@wide
@pytest.mark.parametrize("dtype", [np.int8, np.uint16, np.int32, np.uint64])
def test_shifts_by_a_tensor(backend, dtype):
    signed, step = dtypes.of(f"int{np.iinfo(dtype).bits}"), 128

    @asc.jit
    def body(ub, gm):
        asc.shift_left(ub[2 * step :], ub, ub[step:].reinterpret_cast(signed), step)
        asc.shift_right(ub[3 * step :], ub, ub[step:].reinterpret_cast(signed), step)

    def prepare(ub, gm):
        ub[step : 2 * step] = np.arange(step) % (signed.bits + 3)

    def reference(ub, gm):
        x, places = ub[:step], ub[step : 2 * step]
        ub[2 * step : 4 * step] = np.concatenate([shift_left(x, places), shift_right(x, places)])

    check_cases(body, reference, dtype, [()], prepare)


@asc.jit
def shift_rounding(ub, gm, places):
    asc.shift_right(ub, ub, places, 64, 1, asc.UnaryRepeatParams(), round_en=True)


@wide
@pytest.mark.parametrize("dtype", [np.int16, np.int32, np.uint16])
def test_shift_right_rounds_signed_halves_up(backend, dtype):
    info = np.iinfo(dtype)

    def reference(ub, gm, places):
        ub[:64] = [(each + (info.min < 0) * (2**places // 2)) >> places for each in ub[:64].tolist()]

    with ascgpu.configure(chip="Ascend910B1"):
        check_cases(shift_rounding, reference, dtype, [(places,) for places in range(info.bits + 1)])
        fault(shift_rounding, (info.bits + 1,), "param-range", f"must be from 0 to {info.bits}", dtype)


@wide
@pytest.mark.parametrize("dtype", [np.int32, np.uint32])
def test_mull_gives_both_halves(backend, dtype):
    @asc.jit
    def body(ub, gm, count):
        asc.mull(ub[256:], ub[384:], ub, ub[128:], count)

    def reference(ub, gm, count):
        x, y = ub[:count], ub[128 : 128 + count]
        ub[256 : 256 + count], ub[384 : 384 + count] = x * y, exactly(lambda a, b: a * b >> 32)(x, y)

    check_cases(body, reference, dtype, [(99,)])


def test_a_bitwise_count_is_of_16_bit_elements_on_dav_2201(interpreted):
    @asc.jit
    def body(ub, gm):
        asc.bitwise_and(ub, ub, ub[64:], 20)

    def reference(ub, gm):
        ub[:10] &= ub[64:74]

    with ascgpu.configure(chip="Ascend910B1"):
        check_cases(body, reference, np.int32, [()])


def test_duplicate_takes_a_tensor_and_codes(interpreted):
    @asc.jit
    def body(ub, gm):
        asc.duplicate(ub[64:].reinterpret_cast(asc.int64), ub.reinterpret_cast(asc.int64), 3)
        asc.duplicate(ub[128:].reinterpret_cast(asc.hifloat8), 0x6E, 5)
        asc.duplicate(ub[160:].reinterpret_cast(asc.bool_), 7, 2)

    def reference(ub, gm):
        ub[64:88], ub[128:133], ub[160:162] = np.tile(ub[:8], 3), 0x6E, 1

    check_cases(body, reference, np.uint8, [()])


def test_accumulating_repeats_run_in_order(interpreted):
    @asc.jit
    def body(ub, gm):
        asc.axpy(ub, ub[64:], 2.0, mask=64, repeat_time=3, repeat_params=asc.UnaryRepeatParams(1, 1, 0, 8))

    def reference(ub, gm):
        for row in ub[64:256].reshape(3, 64):
            ub[:64] += row * 2

    check_cases(body, reference, np.float32, [()])


@asc.jit
def by_the_mask_register(ub, gm, counted, count):
    asc.set_mask_count()
    asc.set_vector_mask(counted, ub.dtype, asc.MaskMode.COUNTER)
    asc.adds(ub, ub, 1, count, is_set_mask=False)
    asc.set_mask_norm()


@pytest.mark.parametrize(("chip", "count"), [("Ascend910B1", 0), ("Ascend950PR", 70)])
def test_a_count_form_may_leave_the_mask_to_the_caller(interpreted, chip, count):
    def reference(ub, gm, *case):
        ub[:70] += 1

    with ascgpu.configure(chip=chip):
        check_cases(by_the_mask_register, reference, np.float32, [(70, count)])


@pytest.mark.parametrize(
    ("chip", "flag", "saturates"),
    [
        ("Ascend950PR", None, False),
        ("Ascend910B1", None, False),
        ("Ascend310P3", None, True),
        ("Ascend910B1", 1, True),
    ],
)
def test_float16_overflows_as_the_chips_mode_says(interpreted, chip, flag, saturates):
    @asc.jit
    def body(ub, gm, value):
        x, wide = ub.reinterpret_cast(asc.float16), ub[PART:].reinterpret_cast(asc.float32)
        if flag is not None:
            asc.set_saturation_flag(value, asc.SaturationMode.FLOAT)
        asc.muls(x, x, 2.0, 4)
        asc.cast(x[16:], wide, asc.RoundMode.CAST_NONE, 4)
        gm.set_value(0, asc.get_saturation_flag(asc.SaturationMode.FLOAT))

    def prepare(ub, gm, value):
        part(ub, 0, asc.float16)[:4] = 4e4, -np.inf, np.nan, 1
        part(ub, 1, asc.float32)[:4] = 8e4, -np.inf, np.nan, 2

    with ascgpu.configure(chip=chip):
        _, (ub, gm) = run_cases(body, np.uint8, [(flag or 0,)], prepare)
    wanted = np.float16([65504, -65504, 0, 2] if saturates else [np.inf, -np.inf, np.nan, 2])
    for first in (0, 16):
        assert_same_bits(ub[0].view(np.float16)[first : first + 4], wanted)
    assert gm[0, 0] == saturates


PARAMS = asc.BinaryRepeatParams()


@pytest.mark.parametrize(
    ("chip", "dtype", "name", "rest", "message"),
    [
        ("Ascend910B1", np.int32, "div", (8,), "int32 is not supported on Ascend910B1"),
        ("Ascend910B1", np.float32, "prelu", (8,), "this form takes nothing"),
        ("Ascend950PR", np.int64, "sub", (8, 1, PARAMS), "int64 is not supported"),
        ("Ascend950PR", np.int64, "mul_add_dst", (8, 1, PARAMS), "int64 to int64 is not supported"),
        ("Ascend950PR", np.float16, "mul_cast", (8,), "takes float16 to int8, float16 to uint8"),
        ("Ascend310P3", np.int32, "bitwise_or", (8,), "takes int16, uint16"),
        ("Ascend950PR", np.float32, "max", (-1,), "`count` is -1"),
    ],
)
def test_faults(interpreted, chip, dtype, name, rest, message):
    instruction = getattr(asc, name)

    @asc.jit
    def body(ub, gm):
        instruction(ub, ub, ub, *rest)

    with ascgpu.configure(chip=chip):
        fault(body, (), "param-range", message, dtype)


def test_faults_of_dav_3510(interpreted):
    fault(shift_rounding, (1,), "param-range", "`round_en` needs dav-2201", np.int32)
    fault(by_the_mask_register, (70, 0), "mask-state-leak", "`count` is 0, not 70")
