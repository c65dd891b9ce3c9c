import numpy as np
import pytest

import ascgpu
from ascgpu import asc
from tests.support.kernels import assert_same_bits
from tests.support.rounding import ROUNDINGS, rounded_array

MODES = asc.RoundMode
TO_INT32 = ("RINT", "FLOOR", "CEIL", "ROUND")


@asc.jit
def each_helper(words, floats, counts, integers, halves, count, modes: asc.ConstExpr):
    for at in range(count):
        word, real = asc.GlobalTensor(words).get_value(at), asc.GlobalTensor(floats).get_value(at)
        out = asc.GlobalTensor(counts + 6 * at)
        for bit in range(2):
            out.set_value(bit, asc.scalar_get_count_of_value(word, bit))
            out.set_value(2 + bit, asc.scalar_get_sff_value(word, count_value=bit))
        out.set_value(4, asc.scalar_count_leading_zero(word))
        out.set_value(5, asc.count_bits_cnt_same_as_sign_bit(word))
        for column, mode in enumerate(modes):
            asc.GlobalTensor(integers).set_value(4 * at + column, asc.scalar_cast(real, asc.int32, mode))
        asc.GlobalTensor(halves).set_value(at, asc.scalar_cast(real, asc.half, MODES.CAST_ODD))


def counts_of(word):
    text = f"{word:064b}"
    after_sign = text[1:].find("10"[int(text[0])])
    return [*map(text.count, "01"), *map(text[::-1].find, "01"), 64 - word.bit_length(), after_sign]


def test_against_text_and_plain_arithmetic(backend):
    rng = np.random.default_rng(0)
    random = rng.integers(0, 2**64, 20, np.uint64) >> rng.integers(0, 64, 20, np.uint64)
    words = np.concatenate([np.array([0, 1, 2**63 - 1, 2**40], np.uint64), random])
    words = np.concatenate([words, ~words])
    edges = [0.0, 0.5, 0.49999997, 1.5, 2.5, 2049, 65505, 1e5, 1e-9, 3e9, np.inf, np.nan]
    floats = np.concatenate([edges, rng.random(12) * 99]).astype(np.float32)
    floats = np.concatenate([floats, -floats])
    counts, integers, halves = (
        np.zeros((48, 6), np.int64),
        np.zeros((48, 4), np.int32),
        np.zeros(48, np.float16),
    )
    each_helper[1](
        words, floats, counts, integers, halves, 48, tuple(MODES[f"CAST_{name}"] for name in TO_INT32)
    )
    assert counts.tolist() == [counts_of(word) for word in words.tolist()]
    assert integers.T.tolist() == [
        rounded_array(floats, asc.int32, ROUNDINGS[name]).tolist() for name in TO_INT32
    ]
    assert_same_bits(halves, rounded_array(floats, asc.half, ROUNDINGS["ODD"]))


def test_literals_and_faults(interpreted):
    @asc.jit
    def kernel(out, bit, mode: asc.ConstExpr):
        asc.GlobalTensor(out).set_value(0, asc.scalar_get_count_of_value(0xFFFFFFFFFFFFFFF0, bit))
        asc.GlobalTensor(out).set_value(1, asc.scalar_cast(6.5, asc.int32, mode))

    out = np.zeros(2, np.int64)
    kernel[1](out, 1, MODES.CAST_ROUND)
    assert out.tolist() == [60, 7]
    with pytest.raises(ascgpu.KernelError, match="`count_value` is 2"):
        kernel[1](out, 2, MODES.CAST_ROUND)
    with pytest.raises(ascgpu.CompileError, match="cannot give int32 by CAST_ODD"):
        kernel[1](out, 1, MODES.CAST_ODD)


def test_the_version_the_counter_and_the_clock(interpreted):
    @asc.jit
    def kernel(out):
        table, start = asc.GlobalTensor(out), asc.get_system_cycle()
        table.set_value(0, asc.get_arch_version(0))
        first = asc.get_program_counter()
        table.set_value(1, asc.get_program_counter() - first)
        while asc.get_system_cycle() - start < 50:
            table.set_value(2, table.get_value(2) + 1)

    out = np.zeros(3, np.int64)
    with ascgpu.configure(chip="dav-2201"):
        kernel[1](out)
    assert out.tolist() == [0x2201, 1, 49]


def test_the_version_cannot_come_back_through_the_argument(interpreted):
    @asc.jit
    def kernel(version):
        asc.get_arch_version(version)

    with pytest.raises(ascgpu.CompileError, match="get_arch_version"):
        kernel[1](0)
