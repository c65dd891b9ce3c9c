"""The example kernels against NumPy."""

import numpy as np
import pytest

from ascgpu import dtypes
from ascgpu.demo.workloads import random
from ascgpu.testing import assert_close
from bench import tables
from bench.example_jobs import JOBS, RAGGED

FLOATS = ("float32", "float16", "bfloat16")


def verified(device, name, size, dtype, **sizes):
    job = JOBS[name](size, dtypes.of(dtype).numpy, **sizes)
    workload = device.workload(job.launch, lambda *arrays: job.numpy(*arrays[:-1]), *job.arrays)
    workload.run()
    assert_close(workload.result(), workload.numpy(), atol=job.atol, rtol=0 if job.atol == 0 else None)
    return workload


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("ragged", [False, True], ids=["round", "ragged"])
@pytest.mark.parametrize("name", JOBS)
def test_example(backend, device, large, name, ragged, dtype):
    if backend == "numpy" and (ragged or dtype != "float32"):
        pytest.skip("the interpreter is timed on float32 alone")
    job = verified(device, name, large + 12_345 * ragged, dtype, **(RAGGED.get(name, {}) if ragged else {}))
    table, peers = "Example kernels" + ", ragged" * ragged, {"NumPy": tables.best(job.numpy)}
    targets = {"NumPy": 0.7} if backend == "native" else {}
    tables.record(table, f"{name}, {dtype}", tables.best(job.run), peers, job.nbytes, targets, dtype)


@pytest.mark.parametrize("name", ["cube_matmul", "matmul_leaky_relu"])
def test_a_float16_product_against_blas(backend, device, large, name):
    job, (left, right) = verified(device, name, large, "float16"), random((2, 1024, 1024), np.float32)
    peers = {"float32 BLAS": tables.best(lambda: left @ right)}
    targets = {"float32 BLAS": 0.7} if backend == "native" else {}
    tables.record("1024^3", name, tables.best(job.run), peers, targets=targets)
