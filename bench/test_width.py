"""Operators and kernels on shapes, layouts and numbers of blocks that nothing was tuned to."""

from functools import cache, partial
from math import isqrt

import numpy as np
import pytest

from ascgpu import ops
from ascgpu.demo import kernels, workloads
from ascgpu.runtime.selection import current_backend
from ascgpu.testing import assert_close
from bench import operator_jobs, tables
from bench.test_operators import AGAINST_NUMPY, as_tensors, pytorch


def _rows(flat, width):
    return flat[: len(flat) // 2 // width * width].reshape(-1, width)


LAYOUTS = {
    "primes": lambda flat, side: _rows(flat, side - 3),
    "3 columns": lambda flat, side: _rows(flat, 3),
    "37 columns": lambda flat, side: _rows(flat, 37),
    "3 rows": lambda flat, side: _rows(flat, side * side // 3),
    "transposed": lambda flat, side: _rows(flat, side - 3).T,
    "3 rows, transposed": lambda flat, side: _rows(flat, 3).T,
    "every other column": lambda flat, side: flat.reshape(side, -1)[:, ::2],
    "reversed": lambda flat, side: _rows(flat, side - 3)[::-1, ::-1],
    "broadcast": lambda flat, side: np.broadcast_to(flat[: side + 3], (side - 3, side + 3)),
}
"""Each takes half of a flat array."""


def along(name, ours, numpy, torch=None):
    return {
        f"{name}, axis {axis}": (partial(ours, axis), partial(numpy, axis), torch and partial(torch, axis))
        for axis in (0, 1)
    }


@cache
def _order(length):
    return np.random.default_rng(0).permutation(length)


JOBS = {
    "mul": (lambda x: ops.mul(x, x), lambda x: x * x, lambda x: x * x),
    "sub a column": (lambda x: ops.sub(x, x[:, :1]), lambda x: x - x[:, :1], lambda x: x - x[:, :1]),
    "sub a row": (lambda x: ops.sub(x, x[0]), lambda x: x - x[0], lambda x: x - x[0]),
    "exp": (ops.exp, np.exp, lambda x: x.exp()),
    "cast to float16": (
        lambda x: ops.cast(x, np.float16),
        lambda x: x.astype(np.float16),
        lambda x: x.half(),
    ),
    "permute": (lambda x: ops.permute(x, [1, 0]), lambda x: x.T.copy(), lambda x: x.T.clone().contiguous()),
    **along(
        "reduce_sum", lambda d, x: ops.reduce_sum(x, [d], False), lambda d, x: x.sum(d), lambda d, x: x.sum(d)
    ),
    **along("amax", lambda d, x: ops.amax(x, [d], False), lambda d, x: x.max(d), lambda d, x: x.amax(d)),
    **along(
        "arg_max", lambda d, x: ops.arg_max(x, d, False), lambda d, x: x.argmax(d), lambda d, x: x.argmax(d)
    ),
    **along("cumsum", lambda d, x: ops.cumsum(x, d), lambda d, x: x.cumsum(d), lambda d, x: x.cumsum(d)),
    **along(
        "softmax",
        lambda d, x: ops.softmax(x, d),
        lambda d, x: operator_jobs.softmax(np, x, d),
        lambda d, x: x.softmax(d),
    ),
    **along("cat", lambda d, x: ops.cat([x, x], d), lambda d, x: np.concatenate([x, x], d)),
    **along(
        "index_select",
        lambda d, x: ops.index_select(x, d, _order(x.shape[d])),
        lambda d, x: x.take(_order(x.shape[d]), d),
    ),
}


@cache
def _flat(count):
    return workloads.random(count, "float32")


@pytest.mark.slow
@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("name", JOBS)
@pytest.mark.parametrize("backend", ["numpy", "native"], indirect=True)
def test_operator(backend, large, name, layout):
    x, (ours, numpy, with_torch) = LAYOUTS[layout](_flat(2 * large), isqrt(large)), JOBS[name]
    result, exact = (
        ours(x),
        numpy(x.astype(float) if name.startswith(("reduce_sum", "cumsum", "softmax")) else x),
    )
    part = tuple(np.s_[:: 1 + extent // 200] for extent in result.shape)
    assert_close(result[part], exact[part], atol=1e-3 * float(abs(exact[part]).mean()))
    del result, exact
    peers = {"NumPy": tables.best(lambda: numpy(x))}
    if with_torch and min(x.strides) > 0 and (torch := pytorch(backend)):
        peers["PyTorch"] = tables.best(partial(with_torch, *as_tensors(torch, [x])), 0.05)
    seconds = tables.best(lambda: ours(x))
    tables.record("Layouts", f"{name}, {layout}", seconds, peers, None, AGAINST_NUMPY[backend], layout)


@pytest.mark.parametrize("blocks", [1, 7, 1000, 65535])
@pytest.mark.parametrize("given", ["arrays", "addresses"])
def test_blocks(compare, device, large, blocks, given):
    length, xp = large - 3, current_backend().driver.xp
    host = [workloads.random(length, "float32", seed) for seed in range(3)]
    job = device.workload(lambda *pointers: kernels.add[blocks](*pointers, length), np.add, *host)
    if given == "arrays":
        x, y, z = map(xp.array, host)
        job = job._replace(
            run=lambda: kernels.add[blocks](x, y, z, length), result=getattr(z, "get", lambda: z)
        )
    compare(f"add kernel on {given}, {blocks} blocks", job, {"native": 0.7, "numpy": 0.3})


@pytest.mark.parametrize("name", ["add kernel", "softmax"])
def test_ten_times_the_size(backend, device, large, name):
    """Both sizes outgrow the caches. The target is at most twelve times the time."""

    def seconds(length):
        if name == "add kernel":
            return tables.best(workloads.add_kernel(device, length, "float32").run)
        x = current_backend().driver.xp.asarray(workloads.random((length // 4096, 4096), "float32"))
        return tables.best_queued(partial(ops.softmax, x, out=x.copy()))

    small, ten_times = seconds(large), seconds(10 * large)
    tables.record(
        "Growth", name, ten_times, {"ten small ones": 10 * small}, targets={"ten small ones": 10 / 12}
    )
