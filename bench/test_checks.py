"""What each check level costs, on large tiles and on the kernels that are the worst for it."""

from functools import partial

import numpy as np
import pytest

import ascgpu
from ascgpu import asc
from ascgpu.demo.workloads import add_kernel, gather_kernel, random
from bench import tables
from bench.example_jobs import JOBS
from bench.test_examples import verified

TILE, TURNS = 2048, 200


@asc.jit
def double_each(x, y, length: int):
    share = length // asc.get_block_num()
    for at in range(asc.get_block_idx() * share, (asc.get_block_idx() + 1) * share):
        asc.GlobalTensor(y).set_value(at, 2 * asc.GlobalTensor(x).get_value(at))


@asc.jit
def pass_along(x, y):
    """In each turn, every core takes its neighbour's tile."""
    local, core = asc.LocalTensor(x.dtype, asc.TPosition.VECCALC, 0, TILE), asc.get_block_idx()
    asc.data_copy(local, asc.GlobalTensor(x + core * TILE), TILE)
    for _ in range(TURNS):
        asc.sync_all()
        asc.data_copy(asc.GlobalTensor(y + core * TILE), local, TILE)
        asc.sync_all()
        asc.data_copy(local, asc.GlobalTensor(y + (core + 1) % asc.get_block_num() * TILE), TILE)


def scalar_stores(device, large, dtype):
    x = random(large // 4, dtype)
    launch = double_each[device.cores]
    return device.workload(
        lambda *pointers: launch(*pointers, len(x)), lambda x, _: 2 * x, x, np.zeros_like(x)
    )


def hand_offs(device, large, dtype):
    x = random((device.cores, TILE), dtype)
    return device.workload(
        pass_along[device.cores], lambda x, _: np.roll(x, 1 - TURNS, 0), x, np.zeros_like(x)
    )


EXACT = {
    "add": add_kernel,
    "gather": gather_kernel,
    "gather, rows of 1009": partial(gather_kernel, width=1009),
    "scalar stores": scalar_stores,
    "hand-offs": hand_offs,
}


@pytest.mark.parametrize("name", [*EXACT, *JOBS])
def test_cost_of_checks(backend, device, large, name):
    """A kernel remembers that a launch had no race, so `on` is also timed as if each were the first."""
    if backend == "numpy":
        pytest.skip("the targets are for compiled code")
    job = EXACT[name](device, large, "float32") if name in EXACT else verified(device, name, large, "float32")
    seconds = {}
    for check in ("off", "on", "full"):
        with ascgpu.configure(check=check):
            job.run()
            seconds[check] = tables.best(job.run)
    assert name not in EXACT or job.verify()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("ascgpu.asc.compiled.CompiledKernel._data_steers_races", property(lambda _: True))
        seconds["on, first launch"] = tables.best(job.run)
    tables.record("Checks, as times the cost of off", name, seconds.pop("off"), seconds)
