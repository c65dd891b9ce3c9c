import numpy as np
import pytest

import ascgpu
from ascgpu import asc
from tests.support.backends import wide
from tests.support.kernels import check_cases, draw, fault, run_cases
from tests.support.reductions import arch

NBYTES = 32768
HALF = NBYTES // 2


def records_at(ub, byte):
    """Rows of bytes, to the end of the image."""
    size = 8 * ub.itemsize if arch() == 2002 else 8
    rest = ub.view(np.uint8)[byte:]
    return rest[: len(rest) // size * size].reshape(-1, size)


def scores_of(records, dtype):
    return records.view(dtype)[:, 4 if arch() == 2002 else 0]


def rank(score):
    """Lower is earlier."""
    return (0, 0) if np.isnan(score) else (1, -float(score))


def sort_groups(records, dtype, length):
    for group in records.reshape(-1, length, records.shape[1]):
        scores = scores_of(group, dtype)
        group[:] = group[sorted(range(length), key=lambda each, scores=scores: rank(scores[each]))]


def with_ties(ub, gm, *case):
    rng = np.random.default_rng(sum(case))
    special = np.array([0, -0.0, np.nan, -np.nan, np.inf, -np.inf, 1, -1, 1e-7], ub.dtype)
    ub[:] = np.where(rng.random(len(ub)) < 0.3, rng.choice(special, len(ub)), ub)


@asc.jit
def at(ub, byte):
    return ub[byte // ub.dtype.sizeof() :]


@asc.jit
def indices_at(ub, byte):
    return at(ub, byte).reinterpret_cast(asc.uint32)


def write_sorted(ub, number, length):
    """Scores at byte 0 and indices at 2048 become records at `HALF`."""
    records = records_at(ub, HALF)[:number]
    if arch() != 2002:
        records[:] = 0
    scores_of(records, ub.dtype)[:] = ub[:number]
    records.view(np.uint32)[:, 0 if arch() == 2002 else 1] = ub.view(np.uint32)[512:][:number]
    sort_groups(records, ub.dtype, max(length, 1))
    return records


@asc.jit
def by_32(ub, gm, repeats):
    asc.sort32(at(ub, HALF), ub, indices_at(ub, 2048), repeats)


@pytest.mark.parametrize("dtype", [np.float32, np.float16])
def test_sort32_is_stable(interpreted, dtype):
    cases = [(0,), (1,), (3,), (16,)]
    check_cases(by_32, lambda ub, gm, n: write_sorted(ub, 32 * n, 32), dtype, cases, with_ties, nbytes=NBYTES)


SORTS = [
    ("dav-3510", np.float32, True),
    ("dav-2201", np.float16, True),
    ("dav-2201", np.float16, False),
    ("dav-2002", np.float16, True),
    ("dav-2002", np.float32, False),
]


@wide
@pytest.mark.parametrize(("chip", "dtype", "full"), SORTS)
def test_concat_sort_extract(backend, chip, dtype, full):
    each = 16 if chip == "dav-2002" else 32

    @asc.jit
    def body(ub, gm, repeats):
        asc.adv.concat(at(ub, HALF), ub, ub, repeats * each // 16)
        asc.sort(at(ub, HALF), at(ub, HALF), indices_at(ub, 2048), ub, repeats, is_full_sort=full)
        asc.adv.extract(at(ub, 4096), indices_at(ub, 8192), at(ub, HALF), repeats)

    def reference(ub, gm, repeats):
        number = repeats * each
        records = write_sorted(ub, number, number if full else each)
        ub[4096 // ub.itemsize :][:number] = scores_of(records, dtype)
        ub.view(np.uint32)[2048:][:number] = records.view(np.uint32)[:, 0 if each == 16 else 1]

    with ascgpu.configure(chip=chip):
        check_cases(body, reference, dtype, [(0,), (1,), (2,), (5,), (13,)], with_ties, nbytes=NBYTES)


@asc.jit
def through_an_empty_tensor(ub, gm, repeats):
    ready = asc.LocalTensor(ub.dtype)
    for _ in range(repeats):
        asc.adv.concat(ready, ub, ub, 2)
        asc.sort(at(ub, HALF), ready, indices_at(ub, 2048), ub, 1)


def test_concat_gives_an_empty_tensor_its_place(interpreted):
    check_cases(
        through_an_empty_tensor, lambda ub, gm, _: write_sorted(ub, 32, 32), np.float16, [(2,)], nbytes=NBYTES
    )


@asc.jit
def lists_of(ub, gap, lengths):
    step = asc.get_sort_offset(1, ub.dtype)
    second = ub[(lengths[0] + gap) * step :]
    third = second[(lengths[1] + gap) * step :]
    return asc.MrgSortSrcList(ub.dtype, ub, second, third, third[(lengths[2] + gap) * step :])


@asc.jit
def note(gm, counts):
    for number in asc.static_range(4):
        gm.set_value(number, counts[number])


def by_info(merge):
    @asc.jit
    def body(ub, gm, a, b, c, d, gap, valid_bit, stops, repeats, disorder):
        info = asc.MrgSort4Info([a, b, c, d], stops, valid_bit)
        info.repeat_times = repeats
        merge(at(ub, HALF), lists_of(ub, gap, [a, b, c]), info)
        note(gm, asc.get_mrg_sort_result())

    return body


def by_numbers(as_array):
    @asc.jit
    def body(ub, gm, a, b, c, d, gap, valid_bit, stops, repeats, disorder):
        taken = asc.array(asc.uint32, 4, 0) if as_array else [0, 0, 0, 0]
        asc.mrg_sort(
            at(ub, HALF), lists_of(ub, gap, [a, b, c]), [a, b, c, d], taken, valid_bit, repeats, stops
        )
        note(gm, taken)

    return body


def lists_in(ub, lengths, gap, repeats):
    records, first = records_at(ub, 0), 0
    for _ in range(repeats):
        lists = []
        for length in lengths:
            lists.append(records[first : first + length])
            first += length + gap
        yield lists


def sort_lists(ub, gm, *case):
    with_ties(ub, gm, *case)
    *lengths, gap, _, _, repeats, disorder = case
    for lists in () if disorder else lists_in(ub, lengths, gap, repeats):
        for records in lists:
            sort_groups(records, ub.dtype, max(len(records), 1))


def merge_head_by_head(ub, gm, *case):
    *lengths, gap, valid_bit, stops, repeats, _ = case
    results, taken = iter(records_at(ub, HALF)), [0] * 4
    for lists in lists_in(ub, lengths, gap, repeats):
        taken, left = [0] * 4, [each for each in range(4) if valid_bit >> each & 1 and lengths[each]]
        while left:
            best = min(
                left,
                key=lambda each, lists=lists, taken=taken: rank(
                    scores_of(lists[each], ub.dtype)[taken[each]]
                ),
            )
            next(results)[:] = lists[best][taken[best]]
            taken[best] += 1
            if taken[best] == lengths[best]:
                left = [] if stops else [each for each in left if each != best]
    gm[:4] = taken


def merge_case(pick):
    if pick(0, 3) == 0:
        return (*[pick(1, 20)] * 4, 0, 15, 0, pick(0, 5), pick(0, 1))
    lengths = (pick(0, 1) * pick(0, 60) + pick(0, 3) for _ in range(4))
    return (*lengths, pick(0, 3), (3, 7, 15)[pick(0, 2)], pick(0, 1), 1, int(pick(0, 3) == 0))


def check_merges(body, dtype):
    check_cases(body, merge_head_by_head, dtype, draw(merge_case, 32), sort_lists, nbytes=NBYTES)


def test_mrg_sort_takes_the_best_head_each_time(backend):
    check_merges(by_info(asc.mrg_sort), np.float32)


@pytest.mark.parametrize(
    ("chip", "dtype", "body"),
    [
        ("dav-2201", np.float16, by_numbers(as_array=False)),
        ("dav-2002", np.float32, by_numbers(as_array=True)),
        ("dav-2002", np.float16, by_info(asc.mrg_sort4)),
    ],
)
def test_the_other_merges(interpreted, chip, dtype, body):
    with ascgpu.configure(chip=chip):
        check_merges(body, dtype)


@asc.jit
def two_lists(ub, gm, valid_bit, start, length, repeats):
    lists = asc.MrgSortSrcList(dtype=ub.dtype, src1=ub, src2=ub)
    lists.src2 = ub[start:]
    asc.mrg_sort(ub[1024:], lists, asc.MrgSort4Info([length] * 4, False, valid_bit, repeats))


@asc.jit
def proposals(ub, gm, repeats, into, out_of):
    asc.proposal_concat(at(ub, HALF), ub, repeats, into)
    asc.rp_sort16(at(ub, HALF), at(ub, HALF), repeats)
    asc.proposal_extract(ub, at(ub, HALF), repeats, out_of)


@pytest.mark.parametrize("dtype", [np.float16, np.float32])
def test_proposals_move_whole(interpreted, dtype):
    def reference(ub, gm, repeats, into, out_of):
        records = records_at(ub, HALF)[: 16 * repeats]
        records.view(dtype)[:, into] = ub[: len(records)]
        sort_groups(records, dtype, 16)
        ub[: len(records)] = records.view(dtype)[:, out_of]

    cases = draw(lambda pick: (pick(0, 9), pick(0, 5), pick(0, 5)), 12)
    with ascgpu.configure(chip="dav-2002"):
        check_cases(proposals, reference, dtype, cases, with_ties, nbytes=NBYTES)


@asc.jit
def sizes(ub, gm, number):
    in_bytes = asc.get_sort_len(number), asc.get_sort_offset(number)
    note(gm, (*in_bytes, asc.get_sort_len(number, asc.float16), asc.get_sort_offset(number, asc.float32)))


@pytest.mark.parametrize(("chip", "each"), [("dav-2201", [8, 8, 4, 2]), ("dav-2002", [32, 32, 8, 8])])
def test_sizes_of_records(interpreted, chip, each):
    with ascgpu.configure(chip=chip):
        _, (_, gm) = run_cases(sizes, np.int32, [(7,)])
    assert gm[0, :4].tolist() == [7 * size for size in each]


@pytest.mark.parametrize(
    ("chip", "body", "case", "kind", "message"),
    [
        ("dav-3510", two_lists, (5, 8, 4, 1), "param-range", "`valid_bit` is 5"),
        ("dav-3510", two_lists, (7, 8, 4, 1), "param-range", "`src3` is to be merged"),
        ("dav-3510", two_lists, (3, 8, 4096, 1), "param-range", "`element_lengths[0]` is 4096"),
        ("dav-3510", two_lists, (3, 8, 4, 2), "param-range", "can only repeat"),
        ("dav-3510", two_lists, (3, 9, 4, 1), "misaligned-address", "multiple of 8"),
        ("dav-3510", two_lists, (3, 8, 3999, 1), "local-out-of-bounds", "`src2` reads"),
        ("dav-3510", by_32, (256,), "repeat-overflow", "`repeat_time` is 256"),
        ("dav-3510", by_32, (65,), "local-out-of-bounds", "`dst` writes"),
        ("dav-3510", proposals, (1, 4, 4), "param-range", "needs dav-2002"),
        ("dav-2002", proposals, (1, 6, 4), "param-range", "`mode_number` is 6"),
        ("dav-2002", by_32, (1,), "param-range", "needs dav-2201 or dav-3510"),
    ],
)
def test_faults(interpreted, chip, body, case, kind, message):
    with ascgpu.configure(chip=chip):
        fault(body, case, kind, message, nbytes=32000)
