from itertools import product

import numpy as np
import pytest

import ascgpu
from ascgpu import asc
from tests.support.backends import on_the_host, wide
from tests.support.kernels import check_cases, draw, fault

T = asc.TransposeType
BIG = {"nbytes": 32768}


@asc.jit
def turn(ub, _, kind, to, n, c, h, w):
    dst, temp = ub[to * (32 // ub.dtype.sizeof()) :], ub.reinterpret_cast(asc.uint8)[16384:]
    if kind == T.TRANSPOSE_NCHW2NHWC:
        asc.transpose(dst, ub, temp, asc.TransposeParamsExt(n, c, h, w, T.TRANSPOSE_NCHW2NHWC))
    elif kind == T.TRANSPOSE_NHWC2NCHW:
        asc.transpose(dst, ub, temp, asc.TransposeParamsExt(n, c, h, w, T.TRANSPOSE_NHWC2NCHW))
    elif kind == T.TRANSPOSE_TYPE_NONE:
        asc.transpose(dst, ub, temp, asc.TransposeParamsExt(n, c, h, w, T.TRANSPOSE_TYPE_NONE))
    elif kind == T.TRANSPOSE_ND2ND_B16:
        asc.transpose(dst, ub, temp, asc.TransposeParamsExt(h_size=h, w_size=w))
    elif kind == T.TRANSPOSE_ND2ND_ONLY:
        asc.transpose(dst, ub, temp, asc.TransposeParamsExt(transpose_type=T.TRANSPOSE_ND2ND_ONLY))
    else:
        asc.transpose(dst, ub)


def check_turns(dtype):
    def reference(ub, _, kind, to, n, c, h, w):
        dst, size = ub[to * 32 // ub.itemsize :], n * c * h * w
        if kind in (-1, T.TRANSPOSE_ND2ND_B16):
            dst[:256] = ub[:256].reshape(16, 16).T.flatten()
        elif kind and size:
            to_nhwc = kind == T.TRANSPOSE_NCHW2NHWC
            image = ub[:size].reshape((n, c, h, w) if to_nhwc else (n, h, w, c))
            dst[:size] = image.transpose((0, 2, 3, 1) if to_nhwc else (0, 3, 1, 2)).ravel()
            tiles = c + 2 if to_nhwc else 2 * c + 1
            ub.view(np.uint8)[16384:][: tiles * (1024 if ub.itemsize == 1 else 512)] = 255

    per_block = 32 // np.dtype(dtype).itemsize
    cases = draw(lambda pick: (pick(11, 12), 256, pick(0, 3), pick(0, 7), 2 * pick(1, 3), per_block // 2), 16)
    cases += [(T.TRANSPOSE_TYPE_NONE, 256, 1, 1, 4, 8)]
    if dtype is np.int16:
        cases += [(kind, to, 0, 0, 16, 16) for kind in (-1, T.TRANSPOSE_ND2ND_B16) for to in (0, 3, 99)]
        cases += [(T.TRANSPOSE_NCHW2NHWC, 256, 2, 16, 4, 8)]
    check_cases(turn, reference, dtype, cases, **BIG)


@on_the_host
def test_transpose(backend):
    check_turns(np.int16)


@pytest.mark.parametrize("dtype", [np.uint8, np.int32])
def test_transpose_other_widths(interpreted, dtype):
    check_turns(dtype)


@pytest.mark.parametrize(
    ("case", "kind", "message"),
    [
        ((11, 1, 1, 2, 4, 4), "operand-overlap", "cannot work in place"),
        ((11, 256, 1, 2, 3, 4), "param-range", "`h_size * w_size` is 12"),
        ((12, 256, 1, 16, 4, 4), "local-out-of-bounds", "`shared_tmp_buffer` writes bytes 16384..33279"),
        ((10, 256, 0, 0, 16, 8), "param-range", "`w_size` is 8"),
        ((7, 256, 0, 0, 16, 16), "param-range", "no chip supports TRANSPOSE_ND2ND_ONLY"),
    ],
)
def test_transpose_faults(interpreted, case, kind, message):
    fault(turn, case, kind, message, np.int16, **BIG)


@asc.jit
def by_tensors(ub, _, dst_high, src_high, repeats, dst_stride, src_stride, *blocks):
    tensors = ()
    for entry in asc.static_range(32):
        tensors += (ub[blocks[entry] * (32 // ub.dtype.sizeof()) :],)
    params = asc.TransDataTo5HDParams(dst_high, src_high, repeats, dst_stride, src_stride)
    asc.trans_data_to_5hd(tensors[:16], tensors[16:], params)


@asc.jit
def by_arrays(ub, _, dst_high, src_high, repeats, dst_stride, src_stride, *blocks):
    dst, src = asc.array(asc.uint64, 16), asc.array(asc.uint64, 16)
    for entry in asc.static_range(16):
        dst[entry] = ub.get_phy_addr() + blocks[entry] * 32
        src[entry] = ub.get_phy_addr() + blocks[16 + entry] * 32
    params = asc.TransDataTo5HDParams(dst_high, src_high, repeats, dst_stride, src_stride)
    asc.trans_data_to_5hd(dst, src, params)


@asc.jit
def by_address_tensors(ub, _, dst_high, src_high, repeats, dst_stride, src_stride, *blocks):
    addresses = asc.LocalTensor(asc.uint64, asc.TPosition.VECCALC, 65536, 32)
    for entry in asc.static_range(32):
        addresses.set_value(entry, blocks[entry] * 32)
    params = asc.TransDataTo5HDParams(dst_high, src_high, repeats, dst_stride, src_stride)
    asc.trans_data_to_5hd(addresses, addresses[16:], params, dtype=ub.dtype)


def lists_reference(ub, _, dst_high, src_high, repeats, dst_stride, src_stride, *entries):
    blocks = ub.reshape(-1, 32 // ub.itemsize)
    for repeat in [1] if repeats == 1 else range(repeats):
        rows = blocks[np.array(entries[16:]) + repeat * src_stride]
        for j, to in enumerate(np.array(entries[:16]) + repeat * dst_stride):
            if ub.itemsize == 1:
                blocks[to, 16 * dst_high :][:16] = rows[:, 16 * src_high + j]
            else:
                blocks[to] = rows[:, j] if ub.itemsize == 2 else rows[8 * (j % 2) :][:8, j // 2]


def list_cases():
    rng, entry = np.random.default_rng(0), np.arange(16)
    layouts = [
        (16, 1, 500 + entry, 4 * entry),  # NCHW to NC1HWC0
        (1, 16, 500 + 4 * entry, entry),
        (2, 1, 500 + entry // 2 * 8 + entry % 2, 300 - 5 * entry),
        (16, 16, entry, entry),  # in place
        (16, 16, 16 + entry, entry),  # each repeat reads what the last wrote
        (3, 1, 500 + entry, 4 * entry),  # the repeats overwrite each other
        (40, 7, 500 + rng.permutation(16) * 2, rng.integers(0, 600, 16)),
        (1, 1, 500 + 4 * entry, np.append(4 * entry[:15], 99)),
    ]
    return [
        (*rng.integers(0, 2, 2), repeats, *strides, *dst, *src)
        for (*strides, dst, src), repeats in product(layouts, (0, 1, 4))
    ]


FORMS = [
    *product([by_tensors], [np.int8, np.float16, np.float32]),
    (by_arrays, np.int16),
    (by_address_tensors, np.uint32),
]


@wide
@pytest.mark.parametrize(("body", "dtype"), FORMS)
def test_trans_data(backend, body, dtype):
    check_cases(body, lists_reference, dtype, list_cases(), **BIG)


def test_trans_data_compiled(compiled_backend):
    check_cases(by_tensors, lists_reference, np.int32, list_cases()[2::3], **BIG)


@asc.jit
def from_sixteen_tensors(ub, _, repeats, skew):
    dst, src = (), ()
    for entry in asc.static_range(16):
        dst += (ub[2048 + 16 * entry + skew * (entry == 7) :],)
        src += (asc.LocalTensor(ub.dtype, asc.TPosition.VECIN, 96 * entry, 32),)
    asc.trans_data_to_5hd(dst, src, asc.TransDataTo5HDParams(False, False, repeats, 16, 1))


def test_each_entry_is_held_to_its_own_tensor(interpreted):
    def reference(ub, gm, repeats, _):
        lists_reference(ub, gm, 0, 0, repeats, 16, 1, *range(128, 144), *range(0, 48, 3))

    check_cases(from_sixteen_tensors, reference, np.int16, [(1, 0), (2, 0)])
    fault(from_sixteen_tensors, (3, 0), "local-out-of-bounds", "needs 96 bytes, but one has 64", np.int16)
    fault(from_sixteen_tensors, (2, 1), "misaligned-address", "An entry of `dst_list`", np.int16)
    fault(
        by_tensors, (0, 0, 1, 1, 0, *range(240, 256), *range(16)), "local-out-of-bounds", "`dst_list` writes"
    )


def test_a_list_has_sixteen_entries(interpreted):
    @asc.jit
    def body(ub, _, address):
        asc.trans_data_to_5hd([address] * 15, [0] * 16, asc.TransDataTo5HDParams())

    with pytest.raises(ascgpu.CompileError, match="must have 16 entries, not 15"):
        check_cases(body, None, np.int16, [(0,)])
