"""Operators on arrays that live where the backend runs. PyTorch is timed too, where it is installed."""

import inspect
from functools import cache, partial
from importlib.util import find_spec

import numpy as np
import pytest

from ascgpu import dtypes, ops
from ascgpu.demo import workloads
from ascgpu.memory import foreign
from ascgpu.ops.plans import PLANS
from ascgpu.ops.table import operators
from ascgpu.runtime.selection import current_backend
from ascgpu.testing import assert_close
from bench import tables
from bench.operator_jobs import MEMORY_BOUND
from tests.support.operator_cases import cases

FLOATS = ["float32", "float16", "bfloat16"]
AGAINST_NUMPY = {"native": {"NumPy": 1}, "numpy": {"NumPy": 0.7}}


@cache
def _random(xp, count, seed):
    return xp.asarray(workloads.random(count, "float32", seed))


def operand(name, side, dtype):
    xp, odd = current_backend().driver.xp, (side + 3) * (side - 3)
    x, y = (_random(xp, side * side, seed).reshape(side, side) for seed in range(2))
    makers = {
        "x": lambda: x,
        "y": lambda: y,
        "w": lambda: y[0],
        "b": lambda: y[1],
        "turned": lambda: y.T,
        "positive": lambda: abs(y),
        "odd": lambda: x.ravel()[:odd].reshape(side + 3, -1),
        "odd2": lambda: y.ravel()[:odd].reshape(side + 3, -1),
        "narrow": lambda: x.ravel()[: x.size // 24 * 24].reshape(-1, 24),
    }
    return y > 0 if name == "mask" else makers[name]().astype(dtypes.of(dtype).numpy)


def widening(function, arrays, dtype):
    """NumPy's way with 16-bit floats: in float32, and back."""
    narrow = dtypes.of(dtype).numpy
    result = function(
        *(each.astype(np.float32, copy=False) if each.dtype == narrow else each for each in arrays)
    )
    return result.astype(narrow, copy=False) if result.dtype == np.float32 else result


def pytorch(backend):
    if backend == "numpy" or not find_spec("torch"):
        return None
    import torch

    return torch if backend == "native" or torch.cuda.is_available() else None


def as_tensors(torch, arrays):
    return [foreign.like(torch.empty(0), each) for each in arrays]


@pytest.mark.filterwarnings("ignore::RuntimeWarning")  # a quotient can overflow
@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("name", MEMORY_BOUND)
def test_memory_bound(backend, large, name, dtype):
    job, xp = MEMORY_BOUND[name], current_backend().driver.xp
    arrays = [operand(each, int(large**0.5), dtype) for each in job.arguments.split()]
    plain = partial(job.numpy, xp)
    theirs = partial(plain, *arrays) if job.one_ufunc else partial(widening, plain, arrays, dtype)
    result = job.ours(*arrays)
    exact = plain(*(each if each.dtype == bool else each.astype(np.float32).astype(float) for each in arrays))
    part = np.s_[:: 1 + len(result) // 50] if result.ndim else ...
    assert_close(
        result[part],
        exact[part].astype(np.float32).astype(result.dtype),
        atol=1e-3 * float(abs(exact[part]).mean()),
    )
    seconds = tables.best_queued(lambda: job.ours(*arrays))
    peers = {"CuPy" if backend == "cupy" else "NumPy": tables.best_queued(theirs)}
    if torch := pytorch(backend):
        tensors = as_tensors(torch, arrays)
        peers["PyTorch"] = tables.best_queued(lambda: job.torch(torch, *tensors))
        if backend == "native" and "out" in inspect.signature(job.torch).parameters:
            (out,) = as_tensors(torch, [result])
            ratio = tables.best(lambda: job.torch(torch, *tensors, out=out)) / tables.best(
                lambda: job.ours(*arrays, out=result)
            )
            peers["PyTorch, both with out"] = ratio * seconds
    nbytes = sum(each.nbytes for each in (*arrays, result))
    tables.record("Operators", f"{name}, {dtype}", seconds, peers, nbytes, AGAINST_NUMPY.get(backend), dtype)


PRODUCTS = {
    "2048 x 2048 x 2048": ((2048, 2048), (2048, 2048)),
    "1531 x 3001 x 769": ((1531, 3001), (3001, 769)),
    "96 of 512 x 64 x 512": ((96, 512, 64), (96, 64, 512)),
    "1 x 4096 x 4096": ((1, 4096), (4096, 4096)),
}


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("name", PRODUCTS)
def test_products(backend, name, dtype):
    """Against `@`, which on the host needs 16-bit floats widened. A GPU gets sides four times as long."""
    xp, scale = current_backend().driver.xp, 4 if backend == "cupy" else 1
    shapes = [
        (*shape[:-2], *(side * scale if side > 1 else 1 for side in shape[-2:])) for shape in PRODUCTS[name]
    ]
    a, b = (xp.asarray(workloads.random(shape, dtype, seed)) for seed, shape in enumerate(shapes))
    exact = a[..., :4, :].astype(np.float32).astype(float) @ b.astype(np.float32).astype(float)
    assert_close(ops.matmul(a, b)[..., :4, :], exact, atol=1e-3 * float(abs(exact).mean()))
    peers = {}
    if backend != "cupy":
        peers["BLAS"] = tables.best(partial(widening, np.matmul, (a, b), dtype))
    elif a.ndim == 2 or dtype == "float32":  # CuPy does not give cuBLAS a batch of 16-bit floats
        peers["BLAS"] = tables.best_queued(lambda: a @ b)
    seconds = tables.best_queued(lambda: ops.matmul(a, b))
    if torch := pytorch(backend):
        left, right = as_tensors(torch, (a, b))
        if backend == "cupy" or dtype != "float16":  # which takes PyTorch minutes on a CPU
            peers["PyTorch"] = tables.best_queued(lambda: left @ right)
    title = f"{' @ '.join(map(str, map(list, shapes)))}, {dtype}"
    tables.record("Matrix products", title, seconds, peers, targets={"BLAS": 0.9}, group=dtype)


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name, case in cases().items() if case.large])
def test_each_operator(backend, name):
    """Against its test's reference, which shows gaps but is not always the quickest NumPy."""
    operator, case = operators()[name], cases()[name]
    usual = [dtypes.of(each) for each in case.large.only or operator.types]
    call = case.large.realised(
        next(each for each in (dtypes.float32, dtypes.float16, dtypes.int32, *usual) if each in usual).numpy
    )
    xp, function = current_backend().driver.xp, getattr(ops, operator.python_name)
    here = call.map(lambda each: xp.asarray(each) if isinstance(each, np.ndarray) else each)
    PLANS.clear()
    results = here.to(function)
    scratch = max(plan.workspace for plan in PLANS.values()) >> 20
    flat = [
        it
        for each in (*here.args, *here.kwargs.values(), results)
        for it in (each if isinstance(each, list | tuple) else [each])
    ]
    nbytes = sum(getattr(each, "nbytes", 0) for each in flat)
    seconds = (
        tables.best_queued(lambda: here.to(function))
        if backend == "cupy"
        else tables.best(lambda: here.to(function), 0.05)
    )
    with np.errstate(all="ignore"):
        peers = (
            {}
            if backend == "cupy"
            else {"NumPy": tables.best(lambda: call.to(case.baseline or case.reference), 0.05)}
        )
    title = f"{name} ({scratch} MiB of scratch, {nbytes >> 20} of operands)" if scratch else name
    tables.record("Each operator", title, seconds, peers, nbytes, AGAINST_NUMPY.get(backend), "usual type")


@pytest.mark.parametrize("dtype", FLOATS)
def test_aclnn_add(compare, device, large, dtype):
    compare(
        f"aclnnAdd and a wait, {dtype}",
        workloads.aclnn_add(device, large, dtype),
        {"native": 1, "numpy": 0.7},
    )
