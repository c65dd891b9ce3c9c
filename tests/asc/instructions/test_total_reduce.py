import functools

import numpy as np
import pytest

import ascgpu
from ascgpu import asc
from tests.asc.instructions.test_vector_reduce import few_values, mask_of
from tests.support.backends import wide
from tests.support.kernels import check_cases, draw, fault, run_cases
from tests.support.reductions import (
    BITS,
    COUNT,
    COUNTER,
    arch,
    chip_sum,
    draw_mask,
    first_extreme,
    repeats_of,
    saturating_add,
)

TMP, SOURCE = 64, 256
"""Elements of UB before each; the results go at the start."""


def spoil(ub, elements):
    ub[TMP : TMP + elements].view(np.uint8)[:] = 0xFF


def write_sum(ub, repeats, counter, tmp_elements, in_turn=False):
    rows = [values for _, values, _ in repeats]
    if arch() == 3510 and (ub.itemsize == 8 or 256 < counter * ub.itemsize <= 1024):
        ub[0] = chip_sum(functools.reduce(saturating_add, rows, np.zeros_like(rows[0])))
    elif in_turn:
        ub[0] = functools.reduce(saturating_add, map(chip_sum, rows))
    else:
        ub[0] = chip_sum(np.array([chip_sum(row) for row in rows]))
        spoil(ub, tmp_elements)


def write_extremes(ub, repeats, tmp_elements):
    places, values, active = map(np.concatenate, zip(*repeats, strict=True))
    order = np.argsort(places, kind="stable")
    for at, sign, indexed in ((2, 1, True), (4, -1, True), (7, 1, False), (9, -1, False)):
        found = order[first_extreme(values[order], active[order], sign)]
        ub[at] = values[found]
        if indexed:
            ub.view(f"u{ub.itemsize}")[at + 1] = places[found]
    if arch() != 3510:
        spoil(ub, 2 * tmp_elements)


@asc.jit
def each_reduction(ub, which):
    if ub.dtype.sizeof() > 2 or ub.dtype is asc.float16:
        asc.reduce_sum(ub, ub[SOURCE:], ub[TMP:], *which)
    asc.reduce_max(ub[2:], ub[SOURCE:], ub[TMP:], *which, cal_index=True)
    asc.reduce_min(ub[4:], ub[SOURCE:], ub[TMP:], *which, True)
    asc.reduce_max(ub[7:], ub[SOURCE:], ub[TMP:], *which)
    asc.reduce_min(ub[9:], ub[SOURCE:], ub[TMP:], *which)


@asc.jit
def by_count(ub, gm, count):
    each_reduction(ub, (count,))


def check_counts(dtype):
    per_repeat = 256 // np.dtype(dtype).itemsize

    def reference(ub, gm, count):
        if repeats := list(repeats_of(ub, SOURCE, COUNTER, count, 0, 0, 1, 8)):
            if ub.itemsize > 2 or ub.dtype.kind == "f":
                write_sum(ub, repeats, count, max(count // per_repeat, 1), in_turn=arch() == 2201)
            write_extremes(ub, repeats, max(count // per_repeat, 1))

    edges = [(per_repeat * repeats + more,) for repeats in (0, 1, 4, 16) for more in (0, 1)]
    cases = edges + draw(lambda pick: (pick(1, pick(1, 23) * per_repeat),), 16)
    check_cases(by_count, reference, dtype, cases, few_values)


def check_repeats(dtype, way):
    @asc.jit
    def body(ub, gm, low, high, repeats, stride):
        each_reduction(ub, (mask_of(way, low, high), repeats, stride))
        asc.set_mask_norm()

    def reference(ub, gm, low, high, times, stride):
        if repeats := list(repeats_of(ub, SOURCE, way, low, high, times, 1, stride)):
            write_sum(ub, repeats, low * (way == COUNTER), len(repeats))
            write_extremes(ub, repeats, len(repeats))

    cases = draw(lambda pick: (*draw_mask(pick, dtype, way), pick(0, 11), 8 if pick(0, 1) else pick(0, 16)))
    check_cases(body, reference, dtype, cases, few_values)


TABLE = [
    *((chip, np.float16, None) for chip in ("dav-2002", "dav-2201", "dav-3510")),
    *(("dav-3510", dtype, None) for dtype in (np.int16, np.uint32, np.int64, np.uint64)),
    *(("dav-3510", np.float16, way) for way in (COUNT, BITS, COUNTER)),
    ("dav-2201", np.float32, None),
    ("dav-2201", np.float32, COUNT),
    ("dav-3510", np.int32, BITS),
]


@wide
@pytest.mark.parametrize(("chip", "dtype", "way"), TABLE)
def test_each_chips_order_and_types(backend, chip, dtype, way):
    with ascgpu.configure(chip=chip):
        check_counts(dtype) if way is None else check_repeats(dtype, way)


def test_backends_agree(backend):
    check_counts(np.float32)


@asc.jit
def many_repeats(ub, gm, repeats):
    asc.reduce_sum(ub, ub, ub, mask=1, repeat_time=repeats, src_rep_stride=1, cal_index=True)


def test_there_may_be_more_than_255_repeats_and_the_operands_may_share_a_tensor(interpreted):
    (before, _), (after, _) = run_cases(many_repeats, np.int32, [(3000,)], nbytes=96000)
    assert after[0, 0] == before[0, ::8].sum(dtype=np.int32)


@asc.jit
def from_registers(ub, gm, count):
    asc.reduce_sum(ub, ub[SOURCE:], ub[TMP:], count)
    gm.set_value(0, asc.get_reduce_repeat_sum_spr(ub.dtype))
    asc.whole_reduce_min(ub[TMP:], ub[SOURCE:], 64, 5, 1, 1, 8, asc.ReduceOrder.ORDER_ONLY_VALUE)
    value, index = asc.get_reduce_repeat_max_min_spr(ub.dtype)
    gm.set_value(1, value)
    gm.set_value(2, index)


def test_registers_keep_the_latest_results(interpreted):
    with ascgpu.configure(chip="dav-2201"):
        (before, _), (ub, gm) = run_cases(from_registers, np.float32, [(300,)])
    values = before[0, SOURCE:][:320]
    assert gm[0, 0] == ub[0, 0] == pytest.approx(values[:300].sum(), rel=1e-4)
    assert (gm[0, 1], gm.view(np.uint32)[0, 2]) == (values.min(), values.argmin())
    fault(from_registers, (300,), "param-range", "does not keep this result")


@asc.jit
def greatest(ub, gm, at, count, tmp):
    asc.reduce_max(ub[at:], ub, ub[tmp:], count, cal_index=True)


def test_faults(interpreted):
    def last_is_greatest(ub, gm, *case):
        ub[65536] = np.inf

    fault(greatest, (1, 8, 0), "misaligned-address", "multiple of 8")
    fault(greatest, (0, -1, 0), "param-range", "`count` is -1")
    fault(greatest, (0, 2049, 0), "local-out-of-bounds", "`src` reads")
    options = {"prepare": last_is_greatest, "nbytes": 1 << 17 | 32}
    fault(greatest, (0, 65537, 0), "param-overflow", "`index` is 65536", np.float16, **options)
    with ascgpu.configure(chip="dav-2201"):
        fault(greatest, (0, 2048, 2040), "local-out-of-bounds", "`shared_tmp_buffer` writes")
        fault(greatest, (0, 8, 0), "param-range", "int32 is not supported", np.int32)
