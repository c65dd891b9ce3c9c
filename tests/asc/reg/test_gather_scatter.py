import numpy as np
import pytest

import ascgpu
from ascgpu import asc
from tests.support.kernels import check_cases, draw, fault, run_cases, ub_tensor

INDEX_AT, OUT_AT, SPREAD = 4096, 6144, 90
"""The byte offsets of the indices and of the register that is stored or loaded; how far indices reach."""
TYPES = [
    (np.int8, np.uint16),
    (np.float16, np.uint16),
    (np.float32, np.uint32),
    (np.int64, np.uint32),
    (np.uint64, np.uint64),
]


def asc_type(dtype):
    return getattr(asc, np.dtype(dtype).name)


def lane_type(dtype):
    return np.dtype(np.uint16 if np.dtype(dtype).itemsize == 1 else dtype)


def kernel(dtype, index_dtype, scatters):
    index_type, lane = asc_type(index_dtype), asc_type(lane_type(dtype))

    @asc.reg.vf
    def move(table, indices, row, count):
        index, value = asc.reg.RegTensor(index_type), asc.reg.RegTensor(row.dtype)
        mask, _ = asc.reg.update_mask(lane, count)
        asc.reg.load_align(index, indices)
        if scatters:
            asc.reg.load_align(value, row)
            asc.reg.scatter(table, value, index, mask)
        else:
            asc.reg.gather(value, table, index, mask)
            asc.reg.store_align(row, value, asc.reg.create_mask(lane))

    @asc.jit
    def body(ub, gm, start, count, *_):
        row_type = ub.dtype if scatters else lane
        move(
            ub[start:],
            ub_tensor(index_type, INDEX_AT, 32),
            ub_tensor(row_type, OUT_AT, 256 // row_type.sizeof()),
            count,
        )

    return body


def view(ub, at, dtype):
    return ub.view(np.uint8)[at : at + 256].view(dtype)


@pytest.mark.parametrize(("dtype", "index_dtype"), TYPES)
@pytest.mark.parametrize("scatters", [False, True], ids=["gather", "scatter"])
def test_against_loops(backend, dtype, index_dtype, scatters):
    lane = lane_type(dtype)
    lanes = 256 // lane.itemsize

    def prepare(ub, gm, start, count):
        index = view(ub, INDEX_AT, index_dtype)
        index[:count] = np.random.default_rng(count).integers(
            0, SPREAD, len(index[:count])
        )  # the rest stay wild

    def reference(ub, gm, start, count):
        index, active = view(ub, INDEX_AT, index_dtype).tolist(), range(min(count, lanes))
        if scatters:
            for each in active:
                ub[start + index[each]] = view(ub, OUT_AT, dtype)[each * lane.itemsize // ub.itemsize]
        else:
            table = ub.view(np.uint8) if ub.itemsize == 1 else ub
            view(ub, OUT_AT, lane)[:] = [
                table[start + index[each]] if each in active else 0 for each in range(lanes)
            ]

    cases = draw(lambda pick: (32 * pick(0, 4), pick(0, lanes + 20)), 12)
    check_cases(kernel(dtype, index_dtype, scatters), reference, dtype, [*cases, (0, lanes), (0, 0)], prepare)


GATHER, SCATTER = (kernel(np.float32, np.uint32, scatters) for scatters in (False, True))


def with_index(ub, gm, start, count, last):
    view(ub, INDEX_AT, np.uint32)[:] = [0] * 63 + [last]


@pytest.mark.parametrize("check", ["on", "off"])
@pytest.mark.parametrize("body", [GATHER, SCATTER], ids=["gather", "scatter"])
@pytest.mark.parametrize("index", [253952 // 4, 1 << 30, 2**32 - 1])
def test_an_index_outside_ub_is_a_fault_at_every_level(backend, body, index, check):
    with (
        ascgpu.configure(check=check),
        pytest.raises(ascgpu.KernelError, match=f"bytes 0..{4 * index + 3} of UB") as caught,
    ):
        run_cases(body, np.float32, [(0, 63, index), (0, 64, index)], with_index)
    assert (caught.value.kind, caught.value.core) == ("local-out-of-bounds", 1)


def test_a_gather_may_reach_the_end_of_ub_but_a_scatter_only_that_of_its_tensor(backend):
    _, (ub, _) = run_cases(GATHER, np.float32, [(0, 64, 253952 // 4 - 1)], with_index)
    assert view(ub[0], OUT_AT, np.uint32)[63] == 0xFFFFFFFF
    with pytest.raises(ascgpu.KernelError, match=r"but the tensor is bytes 0\.\.8191"):
        run_cases(SCATTER, np.float32, [(0, 64, 2048)], with_index)


def test_at_warn_a_stray_gather_reads_ones(backend):
    with ascgpu.configure(check="warn"), pytest.warns(ascgpu.KernelWarning, match="local-out-of-bounds"):
        (before, _), (ub, _) = run_cases(GATHER, np.float32, [(0, 64, 1 << 30)], with_index)
    assert view(ub[0], OUT_AT, np.uint32).tolist() == [before.view(np.uint32)[0, 0]] * 63 + [0xFFFFFFFF]


def test_the_table_must_start_a_block(backend):
    fault(GATHER, (1, 0, 0), "misaligned-address", "`src` starts at byte 4 of UB")


def test_only_dav_3510_has_vector_functions(interpreted):
    with ascgpu.configure(chip="Ascend910B1"):
        fault(GATHER, (0, 0), "param-range", "needs dav-3510")
