import ml_dtypes
import numpy as np
import pytest

import ascgpu
from ascgpu import asc
from tests.support.kernels import check_cases, draw, fault, run_cases

PATHS = GM_TO_UB, UB_TO_GM, UB_TO_UB = range(3)


def sides(ub, gm, path):
    return [(ub, gm), (gm, ub), (ub, ub)][path]


@asc.jit
def by_count(ub, gm, path, to, start, count):
    if path == GM_TO_UB:
        asc.data_copy(ub[to:], gm[start:], count)
    elif path == UB_TO_GM:
        asc.data_copy(gm[to:], ub[start:], count)
    else:
        asc.data_copy(ub[to:], ub[start:], count)


def offsets(pick, path, per_block):
    """A destination and a source, of which only those in UB need start a block."""
    return [
        pick(0, 200) if in_gm else pick(0, 20) * per_block for in_gm in (path == UB_TO_GM, path == GM_TO_UB)
    ]


@pytest.mark.parametrize("dtype", [np.int8, np.float16, np.uint64])
def test_count_form_copies_whole_blocks_and_reads_before_it_writes(backend, dtype):
    per_block = 32 // np.dtype(dtype).itemsize

    def reference(ub, gm, path, to, start, count):
        dst, src = sides(ub, gm, path)
        dst[to : to + count] = src[start : start + count].copy()

    cases = draw(lambda pick: (path := pick(0, 2), *offsets(pick, path, per_block), pick(0, 150) * per_block))
    check_cases(by_count, reference, dtype, cases)


def test_a_ragged_count_is_rounded_down_with_a_warning(backend):
    with pytest.warns(ascgpu.KernelWarning, match="Only 16 of the 20 elements") as caught:
        (ub, gm), (after, _) = run_cases(by_count, np.float16, [(GM_TO_UB, 0, 0, 20)] * 3)
    assert [each.message.kind for each in caught] == ["copy-length-truncated"]
    np.testing.assert_array_equal(after, np.hstack([gm[:, :16], ub[:, 16:]]))


@pytest.mark.parametrize(
    ("case", "kind", "message"),
    [
        ((GM_TO_UB, 8, 0, 4096), "misaligned-address", "`dst` starts at byte 16 of UB"),
        (
            (GM_TO_UB, 16, 0, 4096),
            "local-out-of-bounds",
            "bytes 32..8223 of UB, but the tensor is bytes 0..8191",
        ),
        ((GM_TO_UB, -16, 0, 16), "local-out-of-bounds", "bytes -32..-1"),
        (
            (GM_TO_UB, 0, 1, 4096),
            "gm-out-of-bounds",
            "`src` reads bytes 2..8193 of `gm_images`, which has 8192",
        ),
        ((GM_TO_UB, 0, 1 << 61, 16), "gm-out-of-bounds", ""),
        ((GM_TO_UB, 0, -(1 << 62), 16), "gm-out-of-bounds", ""),
        ((UB_TO_GM, 4091, 0, 16), "tail-overrun", "use data_copy_pad"),
        ((UB_TO_GM, 4096, 0, 16), "gm-out-of-bounds", "`dst` writes bytes 8192..8223"),
        ((UB_TO_UB, 0, 0, -16), "param-overflow", "`count` is -16"),
    ],
)
def test_count_form_faults(backend, case, kind, message):
    fault(by_count, case, kind, message, np.float16)


@asc.jit
def by_pieces(ub, gm, path, to, start, count, length, src_gap, dst_gap):
    params = asc.DataCopyParams(count, length, src_gap, dst_gap)
    if path == GM_TO_UB:
        asc.data_copy(ub[to:], gm[start:], params)
    elif path == UB_TO_GM:
        asc.data_copy(gm[to:], ub[start:], repeat_params=params)
    else:
        asc.data_copy(ub[to:], ub[start:], params)


def test_pieces_have_gaps_between_them(backend):
    def reference(ub, gm, path, to, start, count, length, src_gap, dst_gap):
        dst, src = sides(ub, gm, path)
        src = src.copy()
        for piece in range(count):
            for element in range(8 * length):
                dst[to + 8 * piece * (length + dst_gap) + element] = src[
                    start + 8 * piece * (length + src_gap) + element
                ]

    def case(pick):
        return (path := pick(0, 2), *offsets(pick, path, 8), pick(0, 12), pick(0, 9), pick(0, 7), pick(0, 7))

    check_cases(by_pieces, reference, np.float32, draw(case, 40))


@pytest.mark.parametrize(
    ("params", "kind", "message"),
    [
        ((4096, 0, 0, 0), "param-range", "`block_count` is 4096, and must be from 0 to 4095"),
        ((2, 1, 65536, 0), "param-overflow", "`src_stride` is 65536, which its uint16 field cuts to 0"),
        ((2, 1, 0, 255), "local-out-of-bounds", "bytes 0..8223"),
    ],
)
def test_piece_faults(backend, params, kind, message):
    fault(by_pieces, (GM_TO_UB, 0, 0, *params), kind, message)


@asc.jit
def padded_in(ub, gm, start, count, length, src_gap, dst_gap, is_pad, left, right):
    params = asc.DataCopyExtParams(count, length * ub.dtype.sizeof(), src_gap, dst_gap, 0)
    asc.data_copy_pad(ub[32:], gm[start:], params, asc.DataCopyPadExtParams(ub.dtype, is_pad, left, right, 7))


@pytest.mark.parametrize(
    ("dtype", "chip"), [(np.int8, "dav-3510"), (ml_dtypes.bfloat16, "dav-3510"), (np.float32, "dav-2201")]
)
def test_padding_on_the_way_in(backend, dtype, chip):
    size = np.dtype(dtype).itemsize

    def reference(ub, gm, start, count, length, src_gap, dst_gap, is_pad, left, right):
        width = -(-(left + length + right) * size // 32) * 32 // size
        for piece in range(count if length else 0):
            at = start * size + piece * (length * size + src_gap)
            data = gm.view(np.uint8)[at : at + length * size].view(dtype)
            row = ub[32 + piece * (width + dst_gap * 32 // size) :][:width]
            if left == right == 0 and not (is_pad and chip == "dav-3510"):
                row[:] = data[0]
            elif is_pad:
                row[:] = 7
            else:
                row.view(np.uint8)[:] = 0xFF
            row[left : left + length] = data

    def case(pick):
        paddings = [pick(0, 1) * pick(0, 32 // size) for _ in range(2)]
        return pick(0, 99), pick(0, 9), pick(0, 70), pick(0, 20) * size, pick(0, 3), pick(0, 1), *paddings

    with ascgpu.configure(chip=chip):
        check_cases(padded_in, reference, dtype, draw(case, 40))


@asc.jit
def padded_out(ub, gm, to, count, length, src_gap, dst_gap):
    asc.data_copy_pad(gm[to:], ub, asc.DataCopyParams(count, length, src_gap, dst_gap))


def test_exactly_the_bytes_asked_for_reach_gm(backend):
    def reference(ub, gm, to, count, length, src_gap, dst_gap):
        for piece in range(count):
            for byte in range(length):
                gm[to + piece * (length + dst_gap) + byte] = ub[
                    piece * 32 * (-(-length // 32) + src_gap) + byte
                ]

    cases = draw(lambda pick: (pick(0, 99), pick(0, 9), pick(0, 300), pick(0, 3), pick(0, 50)), 40)
    check_cases(padded_out, reference, np.uint8, cases)


@pytest.mark.parametrize(
    ("case", "kind", "message"),
    [
        ((0, 1, 4, 0, 0, 1, 17, 0), "param-range", "`left_padding` is 17, and must be from 0 to 16"),
        ((0, 2, 4, -9, 0, 1, 0, 0), "param-range", "`src_stride` is -9, and must be from -8"),
        ((4090, 1, 7, 0, 0, 0, 0, 0), "gm-out-of-bounds", "bytes 8180..8193"),
        ((0, 1, 4064, 0, 0, 1, 0, 1), "local-out-of-bounds", "bytes 8192..8223"),
    ],
)
def test_padding_faults(backend, case, kind, message):
    fault(padded_in, case, kind, message, ml_dtypes.bfloat16)


@pytest.mark.parametrize("check", ["off", "warn"])
@pytest.mark.filterwarnings("ignore::ascgpu.KernelWarning")
def test_a_stride_cannot_wrap_back_into_bounds(backend, check):
    with ascgpu.configure(check=check):
        fault(
            padded_in,
            (0, 5, 32, (1 << 62) - 32, 0, 0, 0, 0),
            "gm-out-of-bounds",
            "leaves every memory",
            np.int8,
        )


@pytest.mark.filterwarnings("ignore::ascgpu.KernelWarning")
def test_at_warn_a_wild_length_does_not_run_on(backend):
    with ascgpu.configure(check="warn"):
        fault(by_count, (GM_TO_UB, 0, 0, -16), "param-range", "far more than a core can hold", np.float16)


def test_a_ragged_local_tensor_owns_its_last_block(backend):
    @asc.jit
    def body(ub, gm):
        five = asc.LocalMemAllocator().alloc(asc.float32, 5)
        asc.data_copy_pad(five, gm, asc.DataCopyExtParams(1, 20), asc.DataCopyPadExtParams(asc.float32, True))
        asc.pipe_barrier(asc.PipeID.PIPE_ALL)
        asc.data_copy(gm[8:], five, 8)

    def reference(ub, gm):
        ub[:8] = gm[8:16] = [*gm[:5], 0, 0, 0]

    check_cases(body, reference, np.float32, [()])
