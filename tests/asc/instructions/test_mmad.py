from itertools import product

import ml_dtypes
import numpy as np
import pytest

import ascgpu
from ascgpu import asc
from tests.support.kernels import back_door, draw

ELEMENTS = 4096
START, ADD, FROM_TABLE, FROM_TENSOR = range(4)


@asc.jit
def brought_in(images, position: asc.ConstExpr, count):
    local = asc.LocalTensor(images.dtype, position, 0, count)
    back_door(local, asc.GlobalTensor(images + asc.get_block_idx() * count), count * images.dtype.sizeof())
    return local


@asc.jit
def multiply(a_images, b_images, c_images, biases, table, codes: asc.ConstExpr = None):
    a, b = brought_in(a_images, asc.TPosition.A2, ELEMENTS), brought_in(b_images, asc.TPosition.B2, ELEMENTS)
    if codes:
        a, b = a.reinterpret_cast(codes[0]), b.reinterpret_cast(codes[1])
    c, bias = (
        brought_in(c_images, asc.TPosition.CO1, ELEMENTS),
        asc.LocalTensor(biases.dtype, asc.TPosition.C2, 0, 64),
    )
    asc.data_copy(bias, brought_in(biases, asc.TPosition.C1, 64), 64)
    case = asc.GlobalTensor(table + asc.get_block_idx() * 5)
    how, params = case.get_value(3), asc.MmadParams(case.get_value(0), case.get_value(1), case.get_value(2))
    params.cmatrix_init_val, params.cmatrix_source, params.disable_gemv = (
        how == START,
        how == FROM_TABLE,
        case.get_value(4),
    )
    asc.pipe_barrier(asc.PipeID.PIPE_ALL)
    if how == FROM_TENSOR:
        asc.mmad(c, a, b, bias, params)
    else:
        asc.mmad(c, a, b, params)
    back_door(asc.GlobalTensor(c_images + asc.get_block_idx() * ELEMENTS), c, 4 * ELEMENTS)


def reference(a, b, c, bias, nz, m, n, k, how, disable_gemv, e=None):
    e = e or 32 // a.itemsize
    m1, n1, k1 = -(-m // 16), -(-n // 16), -(-k // e)
    p = np.arange(k)
    for i, j in product(range(m if k else 0), range(n)):
        in_a = (
            (p // e * 16 * m1 + i) * e + p % e
            if nz
            else (i // 16 * k1 + p // e) * 16 * e + i % 16 * e + p % e
        )
        row = a[p if m == 1 and not (disable_gemv and nz) else in_a].astype(np.float64)
        column = b[(p // e * 16 * n1 + j) * e + p % e].astype(np.float64)
        at = (j // 16 * 16 * m1 + i) * 16 + j % 16
        c[at] = row @ column + (0, c[at], bias[j], bias[j])[how]


def images(dtype, count):
    """Small whole numbers, so that a sum is the same in any order."""
    rng, total = np.random.default_rng(0), np.int32 if dtype is np.int8 else np.float32
    shapes = [(ELEMENTS, dtype), (ELEMENTS, dtype), (ELEMENTS, total), (64, total)]
    return [rng.integers(-128, 128, (count, size)).astype(kind) for size, kind in shapes]


@pytest.mark.parametrize(
    ("chip", "dtype"),
    [
        ("dav-2201", np.int8),
        ("dav-2201", np.float32),
        ("dav-3510", np.float16),
        ("dav-3510", ml_dtypes.bfloat16),
    ],
)
def test_against_the_documented_layouts(backend, chip, dtype):
    cases = draw(lambda pick: (pick(1, 48), pick(0, 48), pick(0, 64), pick(0, 3), pick(0, 1)), 10)
    cases += [(1, 20, 40, START, 0), (1, 20, 40, ADD, 1), (0, 16, 16, START, 0), (64, 64, 64, ADD, 0)]
    a, b, c, bias = images(dtype, len(cases))
    expected = c.copy()
    for index, case in enumerate(cases):
        reference(a[index], b[index], expected[index], bias[index], chip == "dav-3510", *case)
    with ascgpu.configure(chip=chip):
        multiply[len(cases)](a, b, c, bias, np.array(cases))
    np.testing.assert_array_equal(c, expected)


@pytest.mark.parametrize(
    ("check", "sizes", "message"),
    [
        ("on", (16, 4096, 16), "`n` is 4096, and must be from 0 to 4095"),
        ("on", (80, 16, 64), "`fm` reads bytes 0..10239 of L0A"),
        ("off", (4000, 16, 4000), "`fm` takes 32000000 bytes of L0A, which has 65536"),
    ],
)
def test_sizes_that_do_not_fit(backend, check, sizes, message):
    with ascgpu.configure(check=check), pytest.raises(ascgpu.KernelError) as caught:
        multiply[1](*images(np.float16, 1), np.array([*sizes, START, 0]))
    assert message in caught.value.message
    assert caught.value.pipe == "M"


def test_int4_has_64_numbers_in_a_fractals_row(backend):
    cases = [(20, 33, 127, START, 0), (1, 16, 65, ADD, 0)]
    a, b, c, bias = images(np.int8, len(cases))
    expected = c.copy()
    for index, case in enumerate(cases):
        nibbles = (np.stack([each[index] << 4, each[index]], 1).ravel() >> 4 for each in (a, b))
        reference(*nibbles, expected[index], bias[index], False, *case, e=64)
    with ascgpu.configure(chip="dav-2201"):
        multiply[len(cases)](a, b, c, bias, np.array(cases), (asc.int4x2, asc.int4x2))
    np.testing.assert_array_equal(c, expected)


def hifloat8(code):
    """By the table of its layouts: a prefix, the exponent's bits, the fraction's."""
    sign, bits = -1 if code >> 7 else 1, f"{code & 127:07b}"
    if bits.startswith("0000"):
        return sign * 2.0 ** (int(bits, 2) - 23) if int(bits, 2) else np.nan if code else 0
    prefix, width = next(
        each for each in {"0001": 0, "001": 1, "01": 2, "10": 3, "11": 4}.items() if bits.startswith(each[0])
    )
    exponent, fraction = bits[len(prefix) :][:width], bits[len(prefix) + width :]
    power = int("1" + exponent[1:], 2) * (-1 if exponent[0] == "1" else 1) if width else 0
    value = 2.0**power * (1 + int(fraction, 2) / 2 ** len(fraction))
    return sign * (np.inf if value > 2**15 else value)


@pytest.mark.parametrize(
    ("left", "right", "one"),
    [
        ("float8_e4m3fn", "float8_e5m2", 0x3C),
        ("float8_e5m2", "float8_e4m3fn", 0x38),
        ("hifloat8", "hifloat8", 0x08),
    ],
)
def test_every_8_bit_float_times_one(backend, left, right, one):
    a, b = np.zeros((2, 2, ELEMENTS), np.uint8)
    a[:, ::32], b[:, 0] = np.arange(256).reshape(2, 128), one
    c, bias = np.zeros((2, ELEMENTS), np.float32), np.zeros((2, 64), np.float32)
    multiply[2](
        a, b, c, bias, np.array([(128, 1, 1, START, 0)] * 2), (getattr(asc, left), getattr(asc, right))
    )
    codes = np.arange(256, dtype=np.uint8)
    expected = list(map(hifloat8, range(256))) if left == "hifloat8" else codes.view(getattr(ml_dtypes, left))
    np.testing.assert_array_equal(c[:, :2048:16].ravel(), np.array(expected, np.float32))
