"""Operators on far more than a block of data: their results, and that their memory stays within bounds."""

import numpy as np
import pytest

from ascgpu import ops
from ascgpu.drivers.libraries import library_of
from ascgpu.ops.plans import PLANS
from ascgpu.runtime.selection import current_backend
from ascgpu.testing import assert_close
from tests.support.backends import on_the_host

BLOCK = 2000


@pytest.fixture
def bounded(backend, monkeypatch):
    """No input is copied aside, and no plan takes more than a few blocks."""
    library = library_of(current_backend().driver)
    monkeypatch.setattr(library, "block", BLOCK)
    monkeypatch.setattr(library, "grain", 32)
    monkeypatch.delattr("ascgpu.ops.plans.Plan._copy")
    PLANS.clear()
    yield
    largest = max(plan.workspace for plan in PLANS.values())
    PLANS.clear()
    assert largest <= 4 * 5 * BLOCK


def whole(*shape, below=9, dtype=np.float32):
    """Small whole numbers, so that sums are exact and ties are many."""
    return np.random.default_rng(shape).integers(0, below, shape).astype(dtype)


def assert_equal(actual, expected):
    assert_close(actual, expected, rtol=0, atol=0)


def test_a_product_is_added_in_place(bounded):
    total, a, b = whole(131, 103), whole(131, 5), whole(5, 103)
    expected = 2 * total + a @ b
    assert_equal(ops.inplace_addmm(total, a, b, 2), expected)


@on_the_host
def test_a_deep_product(bounded):
    bias, a, b = whole(75), whole(75, 700), whole(700, 75)
    assert_equal(ops.addmm(bias, a, b), bias + a @ b)


@on_the_host
def test_a_batch_by_one_matrix(bounded):
    bias, a, b = whole(21, 41), whole(15, 21, 4), whole(1, 4, 41)
    assert_equal(ops.baddbmm(bias, a, b), bias + a @ b)


@pytest.mark.parametrize(("shape", "dtype"), [((20011, 3), np.float32), ((40009,), np.float16)])
def test_running_extremes(bounded, shape, dtype):
    x = np.minimum(whole(*shape).T + np.arange(shape[0]) // 100, 300).T.astype(dtype)
    x[-30] = np.nan
    best, index = ops.cummax(x, 0)
    expected = np.maximum.accumulate(x)
    assert_equal(best, expected)
    assert_equal(index, np.maximum.accumulate(((x == expected) | np.isnan(x)) * np.indices(shape)[0]))


@pytest.mark.parametrize("density", [0.3, 0, 1])
def test_values_are_dealt_by_a_mask(bounded, density):
    x = whole(201, 199)
    mask = np.random.default_rng(0).random(x.shape) < density
    values, expected = np.arange(mask.sum(), dtype=np.float32), x.copy()
    expected[mask] = values
    assert_equal(ops.inplace_masked_scatter(x, mask, values), expected)
    expected[mask] += values
    assert_equal(ops.index_put_impl(x, [mask], values, True), expected)


def test_one_long_row_is_sorted_in_its_output(bounded):
    x = whole(20011)
    values, index = ops.sort(x)
    assert_equal(values, np.sort(x))
    assert_equal(index, np.argsort(x, stable=True))


@pytest.mark.parametrize("dtype", [np.float32, np.int64])
@on_the_host
def test_the_top_few_of_long_rows(bounded, dtype):
    x = whole(2, 7001, below=999, dtype=dtype)
    order = np.argsort(-x, stable=True)[:, :30]
    values, index = ops.topk(x, 30)
    assert_equal(values, np.take_along_axis(x, order, 1))
    assert_equal(index, order)


def test_groups_are_summed_in_runs(bounded):
    x, ends = whole(1003, 37), np.array([0, 125, 127, 1003])
    assert_equal(
        ops.grouped_bias_add_grad(x, ends), np.stack([each.sum(0) for each in np.split(x, ends[:-1])])
    )


@on_the_host
def test_a_long_median(backend):
    x = np.random.default_rng(0).standard_normal((262, 251), np.float32)
    assert ops.median(x) == np.sort(x, None)[(x.size - 1) // 2]


@on_the_host
def test_a_count_for_each_of_many_elements(backend):
    x, counts = np.arange(200003, dtype=np.int32), whole(200003, below=4, dtype=np.int64)
    assert_equal(ops.repeat_interleave(x, counts, int(counts.sum())), np.repeat(x, counts))


def test_parts_that_change_places_in_place_are_read_first(backend):
    x = whole(101)
    expected = np.roll(x, 7)
    assert_equal(ops.roll(x, [7], out=x), expected)
