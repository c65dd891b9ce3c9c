"""The machinery under every operator: each schedule, split and movement, against NumPy in float64."""

import re
from functools import partial
from typing import Annotated

import ml_dtypes
import numpy as np
import pytest
from scipy import special

import ascgpu
from ascgpu import dtypes
from ascgpu.drivers.libraries import library_of
from ascgpu.ops import xp
from ascgpu.ops.lazy.tensor import Tensor
from ascgpu.ops.on_arrays import array_function
from ascgpu.ops.plans import PLANS
from ascgpu.ops.table import Operator, Output, Typing
from ascgpu.runtime.selection import current_backend
from ascgpu.testing import assert_close
from tests.support.backends import on_the_host


def run(function, *arrays, outputs=1, out=None):
    def body(tensors: list[Annotated[Tensor, dtypes.ALL]]):
        return function(*tensors)

    results = tuple(Output(f"out{index}", "returned") for index in range(outputs))
    entry = Operator("Test", body, dtypes.ALL, Typing.PROMOTE, results, None, False)
    return array_function(entry)(arrays, out=out)


def random(shape, dtype=np.float32, seed=0):
    return np.random.default_rng(seed).uniform(-2, 2, shape).astype(dtype)


@pytest.fixture
def small_blocks(backend, monkeypatch):
    monkeypatch.setattr(library_of(current_backend().driver), "block", 2000)


def workspace():
    return next(reversed(PLANS.values())).workspace


@pytest.mark.parametrize(
    ("shape", "axes"),
    [
        ((37, 64), (1,)),
        ((5, 1031), (1,)),
        ((1031, 3), (1,)),
        ((131, 36), (0,)),
        ((9001, 3), (0,)),
        ((5, 7, 33), (0, 2)),
        ((6, 50, 21), (1,)),
        ((3, 5, 2, 7), (1, 3)),
        ((523, 521), (0, 1)),
        ((2, 270001), (1,)),
    ],
)
def test_folds_that_feed_each_other(backend, shape, axes):
    def softmax(x):
        top = xp.max(x, axes, keepdims=True)
        weights = xp.exp(x - top)
        total = xp.sum(weights, axes, keepdims=True)
        return weights / total * 1000, xp.squeeze(total, axes)

    x = random(shape)
    weights = np.exp(x - x.max(axes, keepdims=True).astype(float))
    result, total = run(softmax, x, outputs=2)
    assert_close(total, weights.sum(axes), rtol=1e-5, atol=0)
    assert_close(result, weights / weights.sum(axes, keepdims=True) * 1000, rtol=1e-5, atol=0)


@pytest.mark.parametrize("shape", [(1 << 22,), (1 << 21, 2)])
def test_long_sums_stay_accurate(backend, shape):
    if backend == "stand-in":
        shape = (shape[0] >> 4, *shape[1:])
    x = np.broadcast_to(np.float32(0.1), shape).copy()
    assert_close(run(lambda x: xp.sum(x, 0), x), x.sum(0, float), rtol=1e-4, atol=0)


@pytest.mark.parametrize(
    ("shape", "axis"), [((7, 100), 1), ((100, 20), 0), ((3, 9, 5), 1), ((2, 20011), 1), ((20011, 2), 0)]
)
def test_running_totals(backend, shape, axis):
    x = (random(shape) * 50).astype(np.int32)
    sums, highest = run(lambda x: (xp.cumulative_sum(x, axis), xp.cumulative_max(x, axis)), x, outputs=2)
    assert_close(sums, np.cumsum(x, axis))
    assert_close(highest, np.maximum.accumulate(x, axis))


@pytest.mark.parametrize("shape", [(5, 101), (1, 20011)])
def test_a_running_total_in_place(backend, shape):
    x = (random(shape) * 50).astype(np.int32)
    expected = np.cumsum(x, 1)
    assert_close(run(lambda x: xp.cumulative_sum(x, 1), x, out=x), expected)


@pytest.mark.parametrize("axis", [0, 1])
def test_the_first_extreme_is_found_and_nan_wins(backend, axis):
    x = np.round(random((150, 70))).astype(np.float16)
    x[5, [9, 30]] = x[100, 9] = np.nan
    best, index = run(lambda x: xp.extreme(x, axis, largest=True), x, outputs=2)
    assert_close(best, x.max(axis, keepdims=True))
    assert_close(index, x.argmax(axis, keepdims=True))


@pytest.mark.parametrize("largest", [True, False])
def test_the_extreme_of_a_long_row(backend, monkeypatch, largest):
    monkeypatch.setattr("ascgpu.ops.lazy.searching._STRETCH", 16)
    x = random((7, 1029))[:, :: 1 if largest else -1]
    peak = 9 if largest else -9
    x[0], x[1, -1], x[2, [15, 16]], x[3, [1020, 1026]], x[4, 1024] = -peak * np.inf, peak, peak, peak, peak
    x[5, [3, 500, 900]] = peak, np.nan, np.nan
    best, index = run(lambda x: xp.extreme(x, 1, largest), x, outputs=2)
    assert_close(best, (np.max if largest else np.min)(x, 1, keepdims=True), rtol=0, atol=0)
    assert_close(index, (np.argmax if largest else np.argmin)(x, 1, keepdims=True))


@pytest.mark.parametrize("dtype", [np.float32, np.int8])
def test_folds_of_a_broadcast(backend, dtype):
    x = np.broadcast_to(np.array([[-0.0], [100], [-3]], dtype), (301, 3, 5))

    def folds(x):
        return xp.sum(x, 0), xp.sum(x, (1, 2)), xp.min(x, (0, 2)), xp.max(xp.cumulative_sum(x, 2), 2)

    expected = x.sum(0, dtype), x.sum((1, 2), dtype), x.min((0, 2)), x.cumsum(2, dtype).max(2)
    for result, wanted in zip(run(folds, x, outputs=4), expected, strict=True):
        assert_close(result, wanted, rtol=0, atol=0)


FEW_COLUMNS = {
    "arithmetic": lambda xp, x, i: x * 2 - x[:, :1],
    "a running total": lambda xp, x, i: xp.cumulative_sum(x, axis=1),
    "a fold": lambda xp, x, i: xp.sum(x, axis=1),
    "rows taken": lambda xp, x, i: xp.take(x, i, 1),
    "rows taken and changed": lambda xp, x, i: xp.take(x[1], i, 0) + 1,
    "rows taken from a strided view": lambda xp, x, i: xp.take(x[..., ::2], i, 1),
    "rows taken and stretched": lambda xp, x, i: xp.broadcast_to(xp.take(x[0], i, 0), x.shape),
    "columns taken": lambda xp, x, i: xp.take(x, i[:2] & 1, 2),
    "one row taken": lambda xp, x, i: xp.take(x, i[:1], 1),
}


@pytest.mark.parametrize("piece", [100, 1 << 17])
@pytest.mark.parametrize("name", FEW_COLUMNS)
def test_a_few_columns_in_pieces(interpreted, monkeypatch, name, piece):
    monkeypatch.setattr("ascgpu.backends.interpreter.sweeps._PIECE", piece)
    x, index = (random((2, 151, 3)) * 99).astype(np.int32), np.arange(151, dtype=np.int32) ** 2 % 151
    assert_close(run(partial(FEW_COLUMNS[name], xp), x, index), FEW_COLUMNS[name](np, x, index))


MOVES = {
    "a reshape that strides cannot give": lambda xp, x: (
        xp.reshape(xp.permute_dims(x, (2, 0, 1)), (15, 16)) + 1
    ),
    "slices": lambda xp, x: (x * 2)[1:, None, ::-2, 3][..., 1:],
    "joins inside joins": lambda xp, x: (
        xp.concat([xp.concat([x, -x], axis=2)[:, :, 5:], x], axis=2)[1:3, :, 2:-1] * 3
    ),
    "a transposed join": lambda xp, x: xp.permute_dims(xp.stack([x, x * x], axis=1), (3, 1, 0, 2)),
    "a fold that is moved": lambda xp, x: xp.flip(x - xp.max(x, axis=1, keepdims=True), axis=0)[:, 2],
    "folds of different axes": lambda xp, x: x - xp.max(x, axis=0) + xp.sum(x, axis=2, keepdims=True),
    "an index that is counted": lambda xp, x: (
        x[..., np.arange(30) // 3] if xp is np else xp.pick(x, {2: xp.quotient(xp.indices([30], 0), 3)})
    ),
    "a broadcast that is folded": lambda xp, x: xp.sum(xp.broadcast_to(x[:, :1], (4, 33, 10)), axis=1),
}


@pytest.mark.parametrize("name", MOVES)
def test_movement(backend, name):
    x = np.arange(240, dtype=np.int32).reshape(4, 6, 10)
    assert_close(run(lambda x: MOVES[name](xp, x), x), MOVES[name](np, x))


def test_windows_of_a_padded_tensor(backend):
    x = random((3, 41))
    padded = np.pad(x[:, :-2], [(0, 0), (3, 0)], constant_values=1)
    expected = np.lib.stride_tricks.sliding_window_view(padded, 7, 1)[:, ::2, ::3].max(-1)
    assert_close(run(lambda x: xp.max(xp.windows(xp.pad(x, 1, 3, -2, 1), 1, 3, 2, 3), -1), x), expected)


@pytest.mark.parametrize("axis", [0, 1])
def test_picking_and_putting(backend, axis):
    x, values = (np.round(random((21, 23), seed=seed) * 64) for seed in range(2))  # so that sums are exact
    index = np.random.default_rng(0).integers(-21, 21, x.shape)

    def all_three(x, index, values):
        at = {axis: xp.checked_index("index", index, x.shape[axis], negative=True)}
        return xp.pick(x, at), xp.put(x, at, values), xp.put(x, at, values, "add")

    replaced, added = x.copy(), x.copy()
    for point in np.ndindex(x.shape):
        place = (index[point], point[1]) if axis == 0 else (point[0], index[point])
        replaced[place] = values[point]
        added[place] += values[point]
    expected = np.take_along_axis(x, index, axis), replaced, added
    for result, wanted in zip(run(all_three, x, index, values, outputs=3), expected, strict=True):
        assert_close(result, wanted, rtol=0, atol=0)


def test_whole_rows_by_two_indices(backend):
    x, values = random((5, 6, 19))[::-1], random((4, 19), seed=1)
    first, second = np.array([4, 0, 4, 2]), np.array([1, 5, 1, 0], np.int32)

    def both(x, first, second, values):
        at = {0: first[:, None, None], 1: second[:, None, None]}
        return xp.pick(x, at)[:, 0], xp.put(x, at, values[:, None]), xp.take(x, xp.reshape(second, (2, 2)), 1)

    picked, replaced, taken = run(both, x, first, second, values, outputs=3)
    assert_close(picked, x[first, second])
    assert_close(taken, x[:, second.reshape(2, 2)])
    x[first, second] = values
    assert_close(replaced, x)


@pytest.mark.parametrize("wrong", [-6, 5, 1 << 40, -(1 << 63)])
def test_a_stray_index_leaves_the_output_alone(backend, wrong):
    out = np.zeros(3, np.float32)
    with pytest.raises(
        ascgpu.AclError, match=re.escape(f"`index` holds {wrong}, and its values must be from -5 to 4")
    ):
        run(
            lambda x, i: xp.take(x, xp.checked_index("index", i, 5, negative=True), 0),
            random(5),
            np.array([0, wrong, 4]),
            out=out,
        )
    assert not out.any()


PRODUCTS = {
    "tall": lambda a: (a((301, 17)), a((17, 23))),
    "wide and transposed": lambda a: (a((40, 19)).T, a((211, 40)).T),
    "deep": lambda a: (a((3, 2003)), a((2003, 2))),
    "batches that broadcast": lambda a: (a((3, 1, 21, 10)), a((5, 10, 24))[::-1, :, ::2]),
    "a batch by one matrix": lambda a: (a((7, 30, 11)), a((11, 13))),
    "a row": lambda a: (a((1, 50)), a((50, 90))),
    "a column": lambda a: (a((90, 50))[:, :49], a((49, 2))[:, :1]),
}


@pytest.mark.parametrize("dtype", [np.float32, ml_dtypes.bfloat16])
@pytest.mark.parametrize("name", PRODUCTS)
def test_products_in_blocks(small_blocks, name, dtype):
    a, b = PRODUCTS[name](lambda shape: random(shape, dtype))
    assert_close(
        run(lambda a, b: a @ b + 1, a, b), a.astype(float) @ b.astype(float) + 1, rtol=1e-5, atol=2e-4
    )
    assert workspace() <= 4 * 5 * 2000


def test_a_product_goes_straight_into_its_output(compiled_backend):
    a = random((50, 50))
    expected = a.astype(float) @ a.T
    assert_close(run(lambda a: a @ a.mT, a), expected, atol=1e-4)
    assert workspace() == 0
    assert_close(run(lambda a: a @ a.mT, a, out=a), expected, atol=1e-4)


@pytest.mark.parametrize("dtype", [np.float16, np.float64, np.uint64])
def test_sorting_is_stable(small_blocks, dtype):
    x = np.round(abs(random((3, 9, 201))) * 9).astype(dtype)
    if dtype is not np.uint64:
        x[..., :6] = np.nan, -0.0, -np.nan, np.inf, -np.inf, -3
    up = np.argsort(x, stable=True)
    down = 200 - np.argsort(x[..., ::-1], stable=True)[..., ::-1][..., :7]
    for order, descending in ((up, False), (down, True)):
        values, indices = run(lambda x: xp.sort(x, order.shape[-1], descending), x, outputs=2)  # noqa: B023
        assert_close(indices, order)
        assert values.tobytes() == np.take_along_axis(x, order, -1).tobytes()
        assert workspace() <= 8 * 2 * 2000


@on_the_host
@pytest.mark.parametrize("dtype", [np.float32, np.float16, np.int64, np.int8, np.uint8])
def test_ranking_by_counting(small_blocks, dtype):
    x = np.frombuffer(np.random.default_rng(0).bytes(2501 * dtype().itemsize), dtype).copy()
    x[np.isnan(x)] = 1
    words = x.view(f"u{x.itemsize}")
    words[:600] = words[600] ^ np.arange(600).astype(words.dtype) >> 1  # alike but for the last digit
    if is_float := x.dtype.kind == "f":
        x[-4:] = np.inf, -np.inf, 0.0, -0.0
    for rank in (0, np.sum(x < x[600]) + 1, 1250, 2500):
        assert run(partial(xp.ranked, rank=int(rank)), x) == np.sort(x)[rank]
    for nan in (np.nan, -np.nan) * is_float:
        x[7] = nan
        assert np.isnan(run(partial(xp.ranked, rank=1250), x))


@pytest.mark.parametrize(("name", "ulps"), [("exp", 2), ("erf", 3), ("erfc", 80)])
def test_spelled_out_functions(backend, name, ulps):
    edge = 10 if name != "exp" else 105
    x = np.concatenate(
        [np.linspace(-edge, edge, 20001), np.geomspace(1e-38, 1, 999), [np.inf, -np.inf, np.nan, 1e30]]
    ).astype(np.float32)
    with np.errstate(over="ignore"):
        expected = getattr(special, name, np.exp)(x.astype(float)).astype(np.float32)
    assert_close(run(getattr(xp, name), x), expected, rtol=ulps * 2.0**-23, atol=2.0**-148)


def test_powers_of_ordinary_and_special_numbers(backend):
    rng = np.random.default_rng(0)
    special = np.float32(
        [0, 1e-45, 1e-39, 0.3, 0.5, 1, 1 + 2**-23, 2, 3, 2**24 - 1, 2**24, 3e38, np.inf, np.nan]
    )
    pairs = [each.ravel() for each in np.meshgrid(*[np.concatenate([special, -special])] * 2)]
    bases = np.exp2(rng.uniform(-149, 128, 3000) * rng.choice([1, 1e-2, 1e-5], 3000))
    drawn = bases, rng.uniform(-155, 130, 3000) / np.log2(bases)
    x, y = (np.concatenate(each).astype(np.float32) for each in zip(pairs, drawn, strict=True))
    with np.errstate(all="ignore"):
        expected = (x.astype(float) ** y.astype(float)).astype(np.float32)
    result, numbers = run(xp.pow, x, y), ~np.isnan(expected)
    assert np.isnan(result[~numbers]).all()
    apart = abs(result[numbers].view(np.int32).astype(int) - expected[numbers].view(np.int32))
    assert apart.max() <= 4


def test_the_logarithm_of_every_float16(backend):
    x = np.arange(1 << 16, dtype=np.uint16).view(np.float16)
    with np.errstate(all="ignore"):
        expected = np.log(x.astype(float)).astype(np.float32)
    assert_close(run(xp.log, x), expected, rtol=2.0**-23 * (1 if backend == "native" else 4), atol=0)


def test_float_remainders_are_exact(backend):
    """Random bits have quotients of every size."""
    edges = np.array(
        [0, 1e-45, 3e-45, 1.2e-38, 0.1, 1, 3, 2**28, 2**29 - 32, 3.4028235e38, np.inf, np.nan], "f"
    )
    pairs = np.reshape(np.meshgrid(*[[*edges, *-edges]] * 2), (2, -1))
    x, y = np.hstack([pairs, np.random.default_rng(0).integers(0, 1 << 32, (2, 20011), np.uint32).view("f")])
    with np.errstate(all="ignore"):
        expected = np.fmod(x, y)
    result, numbers = run(xp.fmod, x, y), ~np.isnan(expected)
    assert np.isnan(result[~numbers]).all()
    assert result[numbers].tobytes() == expected[numbers].tobytes()


def test_the_last_clashing_value_wins_whatever_the_strides(backend):
    values = np.arange(24, dtype=np.float32).reshape(2, 4, 3)
    index = np.zeros(values.shape, np.int32)
    for layout in (lambda a: a[::-1].copy()[::-1], np.asfortranarray):
        result = run(lambda x, i, v: xp.put(x, {0: i}, v), values[:1, :1], layout(index), layout(values))
        assert result.ravel().tolist() == [21, 22, 23]


def test_the_last_of_reversed_values_wins_under_one_index(backend):
    values, index = np.arange(120).reshape(3, 40)[:, ::-1], np.broadcast_to([[1], [2], [0]], (3, 40))
    result = run(lambda x, i, v: xp.put(x, {1: i}, v), np.full((3, 3), -1), index, values)
    assert result.tolist() == [[-1, 0, -1], [-1, -1, 40], [80, -1, -1]]


def test_many_rows_onto_few(backend):
    x, values, index = np.zeros((7, 12), np.int64), np.arange(1200).reshape(100, 12), np.arange(100) ** 2 % 7

    def both(x, index, values):
        return xp.put(x, {0: index[:, None]}, values), xp.put(x, {0: index[:, None]}, values, "add")

    replaced, added = run(both, x, index, values, outputs=2)
    assert_close(added, (index == np.arange(7)[:, None]) @ values)
    for place, row in zip(index, values, strict=True):
        x[place] = row
    assert_close(replaced, x)


@pytest.mark.parametrize(("rows", "width"), [(1, 300), (9, 300), (701, 257), (701, 1)])
def test_rows_are_summed_into_bins(backend, rows, width):
    values, index = np.arange(rows * width).reshape(rows, width), np.arange(rows)[:, None] ** 2 % 5
    assert_close(run(partial(xp.binned, bins=5), values, index), (index == np.arange(5)).T @ values)


@pytest.mark.parametrize("dtype", [np.bool_, np.int8, np.float16, np.float64])
def test_a_choice_among_many_keeps_every_bit(interpreted, dtype):
    x, y = np.array([[-0.0, 1, 0, 1] * 999, [0, 0, 1, -0.0] * 999]).astype(dtype)
    chosen = random(x.shape) > 0
    assert run(xp.where, chosen, x, y).tobytes() == np.where(chosen, x, y).tobytes()
    assert (
        run(lambda c, x: xp.where(c, x, False), chosen, x).tobytes() == np.where(chosen, x, False).tobytes()
    )


def test_long_running_sums_stay_accurate_and_keep_the_sign_of_zero(backend):
    x = np.full(131071, 0.1, np.float32)
    x[:2] = -0.0
    result = run(lambda x: xp.cumulative_sum(x, 0), x)
    assert_close(result, np.cumsum(x, dtype=float), rtol=1e-4, atol=0)
    assert np.signbit(result[:2]).all()
