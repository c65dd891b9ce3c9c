"""The example kernels as jobs: arrays, of which the last are outputs, the launch, and NumPy's way."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ascgpu.demo.workloads import random
from examples.kernels import (
    cube_matmul,
    flash_attention,
    gelu,
    matmul_leaky_relu,
    rms_norm,
    softmax,
    top_k,
    transpose,
)


class Job(NamedTuple):
    arrays: list
    launch: Callable
    """It takes all the arrays, and `numpy` all but the last, which is what it gives."""
    numpy: Callable
    atol: float | None = None


def _rows(size, width, dtype):
    return random((size // width, width), dtype)


def softmax_job(size, dtype, width=4096):
    x = _rows(size, width, dtype)
    return Job(
        [x, np.zeros_like(x)], lambda *arrays: softmax.launch(*arrays, *x.shape), softmax.reference, 1e-7
    )


def rms_norm_job(size, dtype, width=4096):
    x, gamma = _rows(size, width, dtype), random(width, dtype, 1)
    return Job(
        [x, gamma, np.zeros_like(x)], lambda *arrays: rms_norm.launch(*arrays, *x.shape), rms_norm.reference
    )


def gelu_job(size, dtype):
    x = random(size, dtype)
    return Job([x, np.zeros_like(x)], lambda *arrays: gelu.launch(*arrays, size), gelu.with_numpy)


def transpose_job(size, dtype, width=4096):
    x = _rows(size, width, dtype)
    y = np.zeros(x.shape[::-1], x.dtype)

    def with_numpy(x):
        np.copyto(y, x.T)
        return y

    return Job([x, y], lambda *arrays: transpose.launch(*arrays, *x.shape), with_numpy, 0)


def top_k_job(size, dtype, width=256, k=8):
    x = _rows(size, width, dtype)
    return Job(
        [x, np.zeros((len(x), k), np.int32), np.zeros((len(x), k), x.dtype)],
        lambda source, indices, values: top_k.launch(source, values, indices, *x.shape, k),
        lambda x, _: top_k.reference(x, k)[0],
        0,
    )


def cube_matmul_job(size, dtype, m=1024, n=1024, k=1024):
    x, w = random((m, k), dtype), random((n, k), dtype, 1)
    return Job(
        [x, w, np.zeros((m, n), x.dtype)],
        lambda *arrays: cube_matmul.launch(*arrays, m, n, k),
        cube_matmul.reference,
        0.01,
    )


def matmul_leaky_relu_job(size, dtype, m=1024, n=1024, k=1024):
    arrays = [
        random((m, k), dtype),
        random((k, n), dtype, 1),
        random(n, np.float32, 2),
        np.zeros((m, n), np.float32),
    ]
    return Job(
        arrays, lambda *arrays: matmul_leaky_relu.launch(*arrays, m, n, k), matmul_leaky_relu.reference, 0.01
    )


def flash_attention_job(size, dtype, heads=16, tokens=1024, depth=64):
    q, k, v = (random((heads, tokens, depth), dtype, seed) / np.asarray(4, dtype) for seed in range(3))
    return Job(
        [q, k, v, np.zeros_like(q)],
        lambda *arrays: flash_attention.launch(*arrays, heads, tokens, tokens, depth),
        flash_attention.reference,
    )


JOBS = {name.removesuffix("_job"): job for name, job in list(globals().items()) if name.endswith("_job")}
RAGGED = {
    **{name: {"width": 781} for name in ("softmax", "rms_norm", "transpose")},
    "top_k": {"width": 1000, "k": 6},
    **{name: {"m": 1003, "n": 777, "k": 1201} for name in ("cube_matmul", "matmul_leaky_relu")},
    "flash_attention": {"heads": 7, "tokens": 1500, "depth": 80},
}
