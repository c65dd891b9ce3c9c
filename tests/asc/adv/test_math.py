import math

import ml_dtypes
import numpy as np
import pytest
import scipy.special

import ascgpu
from ascgpu import asc
from ascgpu.testing import assert_close
from tests.support.backends import wide
from tests.support.kernels import assert_same_bits, check_cases, fault, run_cases

REFERENCES = {
    **{name: getattr(np, name) for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh", "log")},
    **{name: getattr(np, "arc" + name[1:]) for name in ("asin", "acos", "atan", "asinh", "acosh", "atanh")},
    **{name: getattr(scipy.special, name) for name in ("erf", "erfc", "digamma")},
    **{name: getattr(np, name) for name in ("floor", "ceil", "trunc")},
    "lgamma": lambda x: np.where(np.isinf(x), np.inf, scipy.special.gammaln(x)),
    "round": np.rint,
    "frac": lambda x: np.where(np.isinf(x), np.nan, np.modf(x)[0]),
    "sign": lambda x: np.nan_to_num(np.sign(x)),
}
EDGES = np.array([0, 1e-3, 0.5, 0.99, 1, 1.5, 2, 2.5, 3.5, 11.089, 100.25, 65504, np.inf, np.nan])
COUNT = 250
PITCH = 256


def samples(seed=0):
    rng = np.random.default_rng(seed)
    edges = np.concatenate([EDGES, -EDGES])
    return np.concatenate([edges, rng.uniform(-1, 1, 100), rng.normal(0, 5, PITCH - 100 - edges.size)])


def assert_accurate(actual, exact):
    """float16 is rounded once; float32 is within a few units in the last place."""
    info = np.finfo(actual.dtype)
    with np.errstate(over="ignore"):
        exact = np.where(np.isinf(exact.astype(actual.dtype)), exact * np.inf + (exact == 0), exact)
    units = 0.51 if actual.dtype == np.float16 else 32
    assert_close(actual, exact, rtol=units * float(info.eps), atol=units * float(info.smallest_subnormal))


@asc.jit
def each_function(ub, functions: asc.ConstExpr, count):
    for index in asc.static_range(len(functions)):
        functions[index](ub[(index + 1) * PITCH :], ub, count)


def check_functions(names, dtype):
    functions = tuple(getattr(asc.adv, name) for name in names)

    @asc.jit
    def body(ub, gm, count):
        each_function(ub, functions, count)

    def prepare(ub, gm, count):
        ub[:PITCH] = samples()

    nbytes = (len(names) + 1) * PITCH * np.dtype(dtype).itemsize
    (before, _), (after, _) = run_cases(body, dtype, [(COUNT,)], prepare, nbytes=nbytes)
    before, after = before.reshape(-1, PITCH), after.reshape(-1, PITCH)
    assert_same_bits(after[0], before[0])
    assert_same_bits(after[:, COUNT:], before[:, COUNT:])
    for name, row in zip(names, after[1:], strict=True):
        with np.errstate(all="ignore"):
            print(name)  # a failure shows which it was
            assert_accurate(row[:COUNT], REFERENCES[name](before[0, :COUNT].astype(np.float64)))


@wide
@pytest.mark.parametrize("dtype", [np.float16, np.float32])
def test_every_function(backend, dtype):
    check_functions(list(REFERENCES), dtype)


def test_the_functions_that_are_formulas(backend):
    check_functions(["lgamma", "digamma", "frac", "sign", "round", "erf"], np.float16)


@asc.jit
def signs(ub, gm, count):
    asc.adv.sign(ub[512:], ub, count)


def test_sign_takes_int64_on_one_chip(interpreted):
    def prepare(ub, gm, count):
        ub[:3] = 0, -(2**63), 2**32

    def reference(ub, gm, count):
        ub[512 : 512 + count] = np.sign(ub[:count])

    check_cases(signs, reference, np.int64, [(0,), (77,)], prepare)
    with ascgpu.configure(chip="dav-2201"):
        fault(signs, (1,), "param-range", "int64 is not supported", np.int64)


def exp_at(level):
    @asc.jit
    def body(ub, gm, count):
        asc.adv.exp(ub[PITCH:], ub, count=count, taylor_expand_level=level)

    return body


@pytest.mark.parametrize("dtype", [np.float16, np.float32])
@pytest.mark.parametrize("level", [0, 1, 2, 5, 15, 255])
def test_exp_takes_so_many_terms(interpreted, level, dtype):
    def prepare(ub, gm, count):
        ub[:PITCH] = samples().clip(-80, np.inf)
        ub[PITCH - 1] = -np.inf

    _, (after, _) = run_cases(exp_at(level), dtype, [(PITCH,)], prepare)
    x = after[0, :PITCH].astype(np.float64)
    with np.errstate(all="ignore"):
        series = np.exp(np.floor(x)) * sum((x % 1) ** n / math.factorial(n) for n in range(min(level, 30)))
        assert_accurate(
            after[0, PITCH : 2 * PITCH], np.where(np.isfinite(x) & (level > 0), series, np.exp(x))
        )


def test_exp_has_limits(interpreted):
    fault(exp_at(256), (8,), "param-range", "`taylor_expand_level` is 256")
    with ascgpu.configure(chip="dav-2002"):
        fault(exp_at(0), (8,), "param-range", "not supported")


@asc.jit
def powers(ub, gm, count, number):
    asc.adv.power(ub[2 * PITCH :], ub, ub[PITCH:], count)
    asc.adv.power(ub[3 * PITCH :], ub, number, count)
    asc.adv.power(ub[4 * PITCH :], number, ub[PITCH:], count)


def check_integer_powers(dtype):
    info = np.iinfo(dtype)

    def prepare(ub, gm, count, number):
        small = np.arange(-8, 8).astype(dtype)
        ub[:200], ub[PITCH : PITCH + 200] = np.repeat(small, 16)[40:240], np.tile(small, 16)[40:240]

    def power(base, exponent):
        base, exponent = int(base), int(exponent)
        if exponent < 0:
            return base ** (exponent % 2) if abs(base) == 1 else 0
        return (pow(base, exponent, 1 << info.bits) - info.min) % (1 << info.bits) + info.min

    def reference(ub, gm, count, number):
        for i in range(count):
            base, exponent = ub[i], ub[PITCH + i]
            ub[2 * PITCH + i : 5 * PITCH : PITCH] = (
                power(base, exponent),
                power(base, number),
                power(number, exponent),
            )

    check_cases(powers, reference, dtype, [(COUNT, 3), (1, 0)], prepare)


@pytest.mark.parametrize("dtype", [np.int8, np.uint8, np.int16, np.uint16, np.int32, np.uint32])
def test_integer_powers_wrap(interpreted, dtype):
    check_integer_powers(dtype)


@pytest.mark.slow
@pytest.mark.parametrize("dtype", [np.int8, np.uint16, np.int32])
def test_integer_powers_compiled(compiled_backend, dtype):
    check_integer_powers(dtype)


@pytest.mark.parametrize("dtype", [np.float16, ml_dtypes.bfloat16, np.float32])
def test_float_powers(interpreted, dtype):
    def prepare(ub, gm, count, number):
        ub[:PITCH], ub[PITCH : 2 * PITCH] = samples(), np.round(samples(1)[::-1] * 2) / 2

    _, (after, _) = run_cases(powers, dtype, [(PITCH, 3)], prepare)
    base, exponent = after[0, : 2 * PITCH].astype(np.float64).reshape(2, -1)
    with np.errstate(all="ignore"):
        expected = np.concatenate([base**exponent, base**3, 3**exponent]).astype(dtype)
    assert_close(
        after[0, 2 * PITCH : 5 * PITCH], expected, rtol=float(ml_dtypes.finfo(dtype).eps), atol=1e-44
    )


@asc.jit
def xor_whole(ub, gm, first, second):
    src0, src1 = ub[0:], ub[1024:]
    src0.set_size(first)
    src1.set_size(second)
    asc.adv.xor(ub[2048:], src0, src1)


@pytest.mark.parametrize("dtype", [np.int16, np.uint16])
def test_without_a_count_the_whole_source_is_covered(interpreted, dtype):
    def reference(ub, gm, size, _):
        ub[2048 : 2048 + size] = ub[:size] ^ ub[1024 : 1024 + size]

    check_cases(xor_whole, reference, dtype, [(0, 0), (37, 37), (1024, 1024)])
    fault(xor_whole, (16, 32), "param-range", "the sources must have one size", dtype)
    fault(xor_whole, (16, 16), "param-range", "uint8 is not supported", np.uint8)


def axpy_of(target, source):
    @asc.jit
    def body(ub, gm, count):
        asc.adv.axpy(ub[2048:].reinterpret_cast(target), ub.reinterpret_cast(source), 0.3, count)

    return body


@pytest.mark.parametrize(
    "types", [(asc.half, asc.half), (asc.float, asc.half), (asc.float, asc.float)], ids=str
)
def test_axpy_works_in_float32(interpreted, types):
    def views(ub):
        return [ub[at:].view(each.numpy)[:COUNT] for at, each in zip((2048, 0), types, strict=True)]

    def prepare(ub, gm, count):
        for seed, view in enumerate(views(ub)):
            view[:] = samples(seed)[:COUNT]

    def reference(ub, gm, count):
        dst, src = views(ub)
        dst[:] = src.astype(np.float32) * np.float32(src.dtype.type(0.3)) + dst.astype(np.float32)

    check_cases(axpy_of(*types), reference, np.float16, [(COUNT,)], prepare)


def test_axpy_does_not_narrow(interpreted):
    fault(axpy_of(asc.half, asc.float), (8,), "param-range", "float32 is not supported", np.float16)


@asc.jit
def floor_between(ub, gm, to, source, temp, count):
    temp_buffer = ub[temp:].reinterpret_cast(asc.uint8)
    temp_buffer.set_size(256)
    asc.adv.floor(ub[to:], ub[source:], count=count, temp_buffer=temp_buffer, is_reuse_source=True)


def floored(ub, gm, to, source, temp, count):
    ub[to : to + count] = np.floor(ub[source : source + count])


def test_operands_may_touch(interpreted):
    check_cases(floor_between, floored, np.float32, [(0, 64, 128, 64), (128, 64, 0, 64), (8, 0, 0, 0)])


@pytest.mark.parametrize(
    ("case", "kind", "message"),
    [
        ((0, 56, 512, 64), "operand-overlap", "`dst` and `src` overlap in part"),
        ((0, 512, 56, 64), "operand-overlap", "`temp_buffer` must not overlap `dst`"),
        ((0, 512, 456, 64), "operand-overlap", "`temp_buffer` must not overlap `src`"),
        ((0, 512, 257, 64), "misaligned-address", "temp_buffer"),
        ((1, 512, 256, 64), "misaligned-address", "`dst`"),
        ((0, 2040, 256, 64), "local-out-of-bounds", "`src`"),
        ((0, 512, 256, -1), "param-range", "`count` is -1"),
    ],
)
def test_faults(interpreted, case, kind, message):
    fault(floor_between, case, kind, message)


def test_in_place_warns_unless_the_reference_allows_it(interpreted):
    with pytest.warns(ascgpu.KernelWarning, match="does not support this call in place"):
        check_cases(floor_between, floored, np.float32, [(0, 0, 512, 64)])

    @asc.jit
    def body(ub, gm, count):
        asc.adv.trunc(ub, ub, count)

    check_cases(body, lambda ub, gm, count: np.trunc(ub[:count], out=ub[:count]), np.float32, [(70,)])


def test_a_temp_buffer_is_bytes(interpreted):
    @asc.jit
    def body(ub, gm, count):
        asc.adv.sin(ub[64:], ub, count, ub[128:])

    with pytest.raises(ascgpu.CompileError, match="`temp_buffer` must be uint8"):
        run_cases(body, np.float32, [(8,)])
