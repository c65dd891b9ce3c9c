from itertools import product

import numpy as np
import pytest

import ascgpu
from ascgpu import asc
from tests.support.backends import wide
from tests.support.kernels import back_door, check_cases, fault

P, D = asc.TPosition, asc.DeqScale
TABLE = 4096
"""The byte of UB at which the scales lie."""


@asc.jit
def convert(out, values, scales, mode: asc.ConstExpr, word, layout, relu):
    """Two pieces of three rows, with a gap of a tile in L0C and of a block in UB."""
    dst, src = asc.LocalTensor(out.dtype, P.CO2, 0, 256), asc.LocalTensor(values.dtype, P.CO1, 0, 512)
    back_door(dst, asc.GlobalTensor(out), 256 * out.dtype.sizeof())
    back_door(src, asc.GlobalTensor(values), 512 * values.dtype.sizeof())
    back_door(asc.LocalTensor(scales.dtype, P.VECIN, TABLE, 32), asc.GlobalTensor(scales), 256)
    options = asc.DataCopyEnhancedParams(
        asc.BlockMode.BLOCK_MODE_VECTOR, mode, word, layout, relu, asc.pad_t.PAD_NONE, 0, TABLE
    )
    asc.data_copy(dst, src, params=asc.DataCopyParams(2, 3, 1, 1), enhanced_params=options)
    back_door(asc.GlobalTensor(out), dst, 256 * out.dtype.sizeof())


def by_hand(x, word, mode, dtype, relu):
    if mode is D.DEQ_NONE:
        return max(x, 0) if relu else x
    if mode in (D.DEQ, D.VDEQ):
        y = np.float32(x) * np.float32(np.uint16(word & 0xFFFF).view(np.float16))
    else:
        if word >> 36 & 1 or dtype is np.int16:
            x = np.clip(int(x) >> (word >> 32 & 15) + 1, -32768, 32767)
        y = x if dtype is np.int16 else np.float32(x) * np.uint32(word & 0xFFFFFFFF).view(np.float32)
    y = max(y, 0) if relu else y
    if np.dtype(dtype).itemsize == 2:
        return np.clip(float(y), -65504, 65504)
    offset = (word >> 37 & 255) - (word >> 37 & 256)
    return np.clip(np.rint(y) + offset, np.iinfo(dtype).min, np.iinfo(dtype).max)


def scale_words(rng, mode, dtype):
    if mode in (D.DEQ, D.VDEQ):
        return rng.standard_normal(128).astype(np.float16).view(np.uint16)
    low = (rng.standard_normal(32) / 20).astype(np.float32).view(np.uint32).astype(np.uint64)
    shift, offset = rng.integers(0, 4, 32) + 16 * rng.integers(0, 2, 32), rng.integers(-99, 99, 32) % 512
    return low | (shift << 32 | offset << 37 | (dtype is np.int8) << 46).astype(np.uint64)


def check_conversion(mode, source, dtype):
    rng, size = np.random.default_rng(0), np.dtype(dtype).itemsize
    values = (rng.standard_normal(512) * 2000).astype(source)
    values[:2] = (2**30, -(2**30)) if source is np.int32 else 0
    scales = scale_words(rng, mode, dtype)
    for layout, relu in product(range(3), range(2)):
        word, out = int(scales[layout]), np.full(256, 7, dtype)
        expected, row_pitch = out.copy(), 32 if size == 1 and layout < 2 else 16
        piece_pitch = (-(-3 * row_pitch * size // 32) + 1) * 32 // size
        for piece, row, column in product(range(2), range(3), range(16)):
            own = int(scales[column + 16 * piece * (mode is not D.VDEQ)]) if mode.name[0] == "V" else word
            at = piece * piece_pitch + row * row_pitch + column + 16 * (size == layout == 1)
            expected[at] = by_hand(values[piece * (48 + 256) + 16 * row + column], own, mode, dtype, relu)
        in_word = mode in (D.DEQ8, D.DEQ16) and layout == 0  # the word has a ReLU bit of its own
        arguments = np.uint64(word | (relu and in_word) << 47), layout, int(relu and not in_word)
        with ascgpu.configure(chip="dav-2002"):
            convert[1](out, values, scales.view(np.uint64), mode, *arguments)
        np.testing.assert_array_equal(out, expected)


CONVERSIONS = [
    (D.DEQ_NONE, np.float32, np.float16),
    (D.DEQ_NONE, np.int32, np.int32),
    (D.DEQ, np.float16, np.float16),
    *((mode, np.int32, np.float16) for mode in (D.DEQ, D.VDEQ, D.DEQ16, D.VDEQ16)),
    *((mode, np.int32, dtype) for mode in (D.DEQ8, D.VDEQ8) for dtype in (np.int8, np.uint8)),
    *((mode, np.int32, np.int16) for mode in (D.DEQ16, D.VDEQ16)),
]


@wide
@pytest.mark.parametrize(("mode", "source", "dtype"), CONVERSIONS)
def test_conversions_out_of_l0c(backend, mode, source, dtype):
    check_conversion(mode, source, dtype)


def test_what_is_reserved_or_has_no_conversion(interpreted):
    @asc.jit
    def body(dst, src, which):
        if which:
            options = asc.DataCopyEnhancedParams(asc.BlockMode.BLOCK_MODE_DEPTHWISE)
            asc.data_copy(dst, src, asc.DataCopyParams(1, 1), options)
        options = asc.DataCopyEnhancedParams(asc.BlockMode.BLOCK_MODE_MATRIX, pad_mode_in=asc.pad_t.PAD_MODE1)
        asc.data_copy(dst, src, asc.DataCopyParams(1, 1), options)

    with ascgpu.configure(chip="dav-2002"):
        fault(body, (1,), "param-range", "must be BLOCK_MODE_MATRIX or", at=(P.CO2, P.CO1))
        fault(body, (0,), "param-range", "`pad_mode_in` is reserved", at=(P.CO2, P.CO1))
    with pytest.raises(ascgpu.CompileError, match="not int32 into float32"):
        check_conversion(D.DEQ_NONE, np.int32, np.float32)


def test_on_other_paths_it_is_the_plain_copy(interpreted):
    @asc.jit
    def body(ub, gm, length):
        options = asc.DataCopyEnhancedParams(asc.BlockMode.BLOCK_MODE_MATRIX, D.DEQ, is_relu_in=True)
        asc.data_copy(ub, gm, asc.DataCopyParams(1, length), options)
        asc.pipe_barrier(asc.PipeID.PIPE_ALL)
        asc.data_copy(gm[64:], ub, params=asc.DataCopyParams(1, length))

    def reference(ub, gm, length):
        ub[: 8 * length] = gm[64 : 64 + 8 * length] = gm[: 8 * length]

    check_cases(body, reference, np.float32, [(3,)])
