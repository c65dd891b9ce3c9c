"""Arithmetic, logic, shifts and comparisons."""

import operator
from fractions import Fraction

import ml_dtypes
import numpy as np
import pytest

from tests.asc.reg.harness import FLOATS, INTEGERS, MASK, NUMBERS, Case, check, lanewise, refusal
from tests.support.backends import wide

SIGNED = INTEGERS[::2]
WIDE = [*INTEGERS[2:], *FLOATS]


def exactly(function, *arrays):
    """On Python's integers, and wrapped afterward."""
    columns = [each.tolist() for each in np.broadcast_arrays(*arrays)]
    results = [function(*row) % (1 << 64) for row in zip(*columns, strict=True)]
    return np.array(results, np.uint64).astype(arrays[0].dtype)


def larger(x, y):
    return np.where((x == 0) & (y == 0) & np.signbit(x), y, np.where((x >= y) | (x != x), x, y))


def smaller(x, y):
    return np.where((x == 0) & (y == 0) & ~np.signbit(x), y, np.where((x <= y) | (x != x), x, y))


def leaky(x, slope):
    return np.where(x > 0, x, x * slope)


def fused(x, y, term):
    if x.dtype.kind in "iu":
        return x * y + term
    return x.astype(np.float64) * np.float64(y) + term.astype(np.float64)


def flush(x):
    return np.where(np.abs(x) < ml_dtypes.finfo(x.dtype).tiny, np.copysign(x.dtype.type(0), x), x)


def divide(x, y):
    if x.dtype.kind == "f":
        return flush(flush(x) / flush(y))
    return exactly(lambda a, b: int(Fraction(a, b)) if b else 0, x, y)


def shift_left(x, places):
    """One place at a time; a signed number loses its second highest bit."""
    bits = 8 * x.itemsize

    def shift(value, count):
        for _ in range(min(count, bits)):
            value = (
                value * 2 % (1 << bits - 1) - (value < 0) * (1 << bits - 1)
                if x.dtype.kind == "i"
                else value * 2
            )
        return 0 if count > bits else value

    return exactly(shift, x, places)


def shift_right(x, places):
    return exactly(lambda value, count: value >> min(count, 64), x, places)


UNARY = {
    "abs": (np.abs, [*SIGNED, *FLOATS]),
    "neg": (np.negative, [*SIGNED, *FLOATS]),
    "relu": (lambda x: larger(np.zeros_like(x), x), [*FLOATS, "int32", "int64"]),
    "bitwise_not": (lambda x: (~x.view(np.uint8)).view(x.dtype), [*INTEGERS, *FLOATS]),
    "not_": (np.invert, ["int8"]),
}
BINARY = {
    "add": (np.add, NUMBERS),
    "sub": (np.subtract, NUMBERS),
    "mul": (np.multiply, NUMBERS[2:]),
    "div": (divide, WIDE),
    "max": (larger, NUMBERS),
    "min": (smaller, NUMBERS),
    "prelu": (leaky, FLOATS),
    "abs_sub": (lambda x, y: np.abs(x - y), [*FLOATS, "int64"]),
    "bitwise_and": (np.bitwise_and, ["bool", "int8", "uint32"]),
    "bitwise_or": (np.bitwise_or, ["bool", "int16", "uint64"]),
    "bitwise_xor": (np.bitwise_xor, ["bool", "uint8", "int64"]),
    "and_": (np.bitwise_and, ["int16"]),
    "or_": (np.bitwise_or, ["int32"]),
    "xor": (np.bitwise_xor, ["uint16"]),
}
WITH_SCALAR = {
    "adds": (np.add, NUMBERS),
    "muls": (np.multiply, WIDE),
    "maxs": (larger, NUMBERS),
    "mins": (smaller, NUMBERS),
    "leaky_relu": (leaky, FLOATS),
}
FUSED = {
    "axpy(d, x, s, m)": (lambda r: fused(r.x, r.s, r.d), [*FLOATS, "int64", "uint64"]),
    "mul_add_dst(d, x, y, m)": (lambda r: fused(r.x, r.y, r.d), NUMBERS[2:]),
    "mul_dst_add(d, x, y, m)": (lambda r: fused(r.d, r.x, r.y), [*FLOATS, "bfloat16"]),
}


def arithmetic():
    for table, names in ((UNARY, "x"), (BINARY, "xy"), (WITH_SCALAR, "xs")):
        for name, (function, types) in table.items():
            for dtype in types:
                yield lanewise(
                    f"{name}(d, {', '.join(names)}, m)",
                    lambda r, function=function, names=names: function(*(getattr(r, each) for each in names)),
                    **dict.fromkeys(f"d{names}", dtype),
                )
    for code, (function, types) in FUSED.items():
        yield from (lanewise(code, function, **dict.fromkeys("dxys", dtype)) for dtype in types)
    for name in ("add", "max", "min"):
        for dtype, pair in (("int8", False), ("float32", False), ("bfloat16", False), ("int64", True)):
            yield lanewise(
                f"{name}(d, x, d, m, mode=MaskMergeMode.MERGING)",
                lambda r, name=name: BINARY[name][0](r.x, r.d),
                **{"merging": True, "pair": pair, "d": dtype, "x": dtype},
            )


def elementary():
    functions = {
        "exp": np.exp,
        "ln": np.log,
        "log": np.log,
        "log2": np.log2,
        "log10": np.log10,
        "sqrt": np.sqrt,
    }
    for dtype in FLOATS:
        for name, function in functions.items():

            def exact(x, function=function):
                return function(x.astype(np.float64)).astype(x.dtype)

            options = {
                "d": dtype,
                "x": dtype,
                "ulps": 0 if name == "sqrt" else 1 if dtype == "float16" else 4,
            }
            mode = f"{name.title()}SpecificMode(algo={name.title()}Algo.PRECISION_1ULP_FTZ_FALSE)"
            yield lanewise(f"{name}(d, x, m)", lambda r, f=exact: flush(f(flush(r.x))), **options)
            yield lanewise(f"{name}(d, x, m, mode={mode})", lambda r, f=exact: f(r.x), **options)
        mode = "DivSpecificMode(MaskMergeMode.ZEROING, True, DivAlgo.PRECISION_1ULP_FTZ_FALSE)"
        yield lanewise(f"div(d, x, y, m, mode={mode})", lambda r: r.x / r.y, d=dtype, x=dtype, y=dtype)
    code = "sqrt(d, x, m, mode=SqrtSpecificMode(precision_mode=True))"
    yield lanewise(code, lambda r: np.sqrt(r.x), d="float32", x="float32")


def shifts():
    def no_negative_counts(r, rng):
        counts = r.s if hasattr(r, "s") else r.y
        counts[:] = rng.choice([0, 1, 3, 7, 8, 9, 15, 16, 17, 31, 32, 63, 64, 65, 127], len(counts))

    for name, function in (("shift_left", shift_left), ("shift_right", shift_right)):
        for dtype in INTEGERS:
            options = {"d": dtype, "x": dtype, "inputs": no_negative_counts}
            yield lanewise(
                f"{name}(d, x, y, m)", lambda r, f=function: f(r.x, r.y), **options, y=dtype.lstrip("u")
            )
            yield lanewise(f"{name}s(d, x, s, m)", lambda r, f=function: f(r.x, r.s), **options, s="int16")


def long_arithmetic():
    def carrying(r, sign, carry_in):
        x, y = (each.view(np.uint32).astype(np.int64) for each in (r.x, r.y))
        total = x + y + carry_in if sign > 0 else x - y - (1 - carry_in)
        r.d[:], r.c[:] = np.where(r.active, total, 0), False
        r.c[::4] = r.active & (total >= 1 << 32 if sign > 0 else total >= 0)

    def multiply(r):
        halves = exactly(operator.mul, r.x, r.y), exactly(lambda x, y: x * y >> 32, r.x, r.y)
        r.d[:], r.x[:] = (np.where(r.active, half, 0) for half in halves)

    for dtype in ("int32", "uint32"):
        operands = {"d": dtype, "x": dtype, "y": dtype, "c": MASK}
        yield Case("add(c, d, x, y, m)", lambda r: carrying(r, 1, 0), **operands)
        yield Case("sub(c, d, x, y, m)", lambda r: carrying(r, -1, 1), **operands)
        yield Case("add_c(c, d, x, y, c, m)", lambda r: carrying(r, 1, r.c[::4] * 1), **operands)
        yield Case("sub_c(c, d, x, y, c, m)", lambda r: carrying(r, -1, r.c[::4] * 1), **operands)
        yield Case("mull(d, x, x, y, m)", multiply, **operands)


def comparisons():
    def reference(r, function):
        r.c[:] = False
        r.c[:: 256 // len(r.x)] = holds = r.active & function(r.x, getattr(r, "s", r.y))
        r.x[:] = np.where(holds, r.x, r.y)

    for number, dtype in enumerate(NUMBERS * 2):
        mode = ("LT", "GT", "EQ", "LE", "GE", "NE")[number % 6]
        for code, scalar in (("compare(c, x, y", {}), ("compares(c, x, s", {"s": dtype})):
            yield Case(
                f"{code}, m, mode=CMPMODE.{mode})\nselect(x, x, y, c)",
                lambda r, mode=mode: reference(r, getattr(operator, mode.lower())),
                **{"x": dtype, "y": dtype, "c": MASK, "pair": number >= len(NUMBERS), **scalar},
            )


TABLES = [arithmetic, elementary, shifts, long_arithmetic, comparisons]


@wide
@pytest.mark.parametrize("table", TABLES)
def test_table(backend, table):
    check(table())


def test_some_of_each_table_compiled(compiled_backend):
    check(case for table in TABLES for case in list(table())[7::23])


def test_a_compared_mask_follows_control_flow(backend):
    code = """compares(c, x, 0, m, mode=CMPMODE.GT)
for turn in range(count % 4):
    adds(x, x, -20, c)
    compares(c, x, 0, c, mode=CMPMODE.GT)
if count > 30:
    not_(c, c, m)
duplicate(x, 7, c, mode=MaskMergeMode.MERGING)"""

    def reference(r):
        holds = r.active & (r.x > 0)
        for _ in range(r.count % 4):
            r.x[:] = np.where(holds, r.x - 20, 0)
            holds &= r.x > 0
        r.c[:] = False
        r.c[::2] = holds
        if r.count > 30:
            r.c[:] = ~r.c & r.m
        r.x[r.c[::2]] = 7

    check([Case(code, reference, x="int16", c=MASK)])


def test_a_multiply_add_keeps_the_rounding_error_of_a_product(interpreted):
    def inputs(r, rng):
        r.x[:], r.y[:] = rng.uniform(1, 2, (2, 64))

    def error(r):
        pairs = zip(r.x, r.y, strict=True)
        return [float(Fraction(float(x)) * Fraction(float(y)) - Fraction(float(x * y))) for x, y in pairs]

    code = "mul(d, x, y, m)\nneg(d, d, m)\nmul_add_dst(d, x, y, m)"
    check([lanewise(code, error, inputs=inputs, **dict.fromkeys("dxy", "float32"))])


def test_float16_saturates_when_ctrl_says_so(interpreted):
    case = lanewise("mul(d, d, x, m)", lambda r: np.nan_to_num(r.d * r.x), d="float16", x="float16")
    check([case], "reset_ctrl_spr(start_bit=48, end_bit=48)")


@pytest.mark.parametrize(
    ("code", "dtype", "message", "kind"),
    [
        ("mul(x, x, x, m)", "int8", "int8 is not supported", "param-range"),
        ("sub(x, x, x, m, mode=MaskMergeMode.MERGING)", "int8", "takes ZEROING", "param-range"),
        ("exp(x, x, m, mode=ExpSpecificMode(MaskMergeMode.MERGING))", "float32", "ZEROING", "param-range"),
        (
            "sqrt(x, x, m, mode=SqrtSpecificMode(algo=SqrtAlgo.FAST_INVERSE))",
            "float16",
            "float32",
            "param-range",
        ),
        ("div(x, x, x, m, mode=DivSpecificMode(algo=ExpAlgo.INTRINSIC))", "float32", "DivAlgo", None),
        ("shift_lefts(x, x, count - 1, m)", "int32", "`scalar` is -1", "param-range"),
        ("shift_right(x, x, x, m)", "uint8", "must be signed", None),
        ("mull(x, x, x, x, m)", "int32", "different registers", "operand-overlap"),
        ("add(x, x, RegTensor(asc.int8), m)", "int32", "one dtype", None),
        ("local_mem_bar(MemType.VEC_LOAD, MemType.VEC_LOAD)", "int8", "no barrier", "param-range"),
        ("local_mem_bar(MemType.SCALAR_ALL, MemType.SCALAR_ALL)", "int8", "no barrier", "param-range"),
    ],
)
def test_refusals(interpreted, code, dtype, message, kind):
    refusal(code, message, kind, x=dtype)
