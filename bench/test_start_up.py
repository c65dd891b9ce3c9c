"""A whole process that runs one kernel, against one that only imports NumPy."""

import os
import subprocess
import sys
from timeit import timeit

import pytest

from bench import tables

PROGRAM = """
import numpy as np
from ascgpu.demo import kernels
x = np.ones(8, np.float32)
kernels.add[1](x, x, x, 8)
assert (x == 2).all()
"""


@pytest.mark.parametrize(("cache", "slower"), [("cold", 10), ("warm", 4)])
def test_one_kernel(backend, tmp_path, cache, slower):
    def seconds(program, turn):
        directory = tmp_path / str(turn if cache == "cold" else 0)
        variables = {"ASCGPU_BACKEND": backend, "ASCGPU_CACHE_DIR": str(directory)}
        # An installed package has its bytecode, whatever a checkout has.
        variables |= {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(tmp_path / "bytecode")}
        command = [sys.executable, "-c", program]
        return timeit(lambda: subprocess.run(command, env=os.environ | variables, check=True), number=1)

    # In turns, so that a slow spell of the machine falls on both.
    turns = [(seconds(PROGRAM, turn), seconds("import numpy", turn)) for turn in range(12)]
    ours, theirs = map(min, zip(*turns, strict=True))
    targets = {"NumPy": 1 / slower} if backend == "native" else {}
    tables.record(
        "Jobs", f"a process with one kernel, {cache} cache", ours, {"NumPy": theirs}, targets=targets
    )
