"""A whole process that runs one kernel, against one that only imports NumPy."""

import os
import subprocess
import sys
from itertools import count

import numpy as np
import pytest

from ascgpu.demo.workloads import Workload

PROGRAM = """
import numpy as np
from ascgpu.demo import kernels
x = np.ones(8, np.float32)
kernels.add[1](x, x, x, 8)
assert (x == 2).all()
"""


@pytest.mark.parametrize(("cache", "slower"), [("cold", 10), ("warm", 4)])
def test_one_kernel(compare, backend, tmp_path, cache, slower):
    numbers, nothing = count(), np.zeros(0)

    def run(program):
        directory = tmp_path / str(next(numbers) if cache == "cold" else 0)
        variables = {"ASCGPU_BACKEND": backend, "ASCGPU_CACHE_DIR": str(directory)}
        # An installed package has its bytecode, whatever a checkout has.
        variables |= {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(tmp_path / "bytecode")}
        subprocess.run([sys.executable, "-c", program], env=os.environ | variables, check=True)
        return nothing

    job = Workload(lambda: run(PROGRAM), lambda: nothing, lambda: run("import numpy"), 0)
    compare(f"a process with one kernel, {cache} cache", job, {"native": 1 / slower})
