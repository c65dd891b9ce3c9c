import numpy as np
import pytest

from ascgpu import ops
from ascgpu.demo import workloads
from ascgpu.runtime.selection import current_backend

TARGET = {"native": 1, "numpy": 0.7}
LAYOUTS = {
    "contiguous": lambda x, y: (x, y),
    "a row broadcast": lambda x, y: (x, y[0]),
    "a column broadcast": lambda x, y: (x, y[:, :1]),
    "one side transposed": lambda x, y: (x, y.T),
    "rows of 3 plus a row": lambda x, y: (x.reshape(-1, 3), y[0, :3]),
}


@pytest.mark.parametrize("dtype", ["float32", "float16", "bfloat16"])
def test_aclnn_add(compare, device, large, dtype):
    compare(f"aclnnAdd, {dtype}", workloads.aclnn_add(device, large, dtype), TARGET)


def on_arrays(layout, x, y):
    """`ops.add` with `out=`, on arrays that live where the backend runs."""
    driver = current_backend().driver
    theirs, ours = layout(x, y), layout(driver.xp.asarray(x), driver.xp.asarray(y))
    expected = np.add(*theirs)
    out = driver.xp.zeros(expected.shape, x.dtype)

    def run():
        ops.add(*ours, out=out)
        driver.synchronize()

    nbytes = sum(each.nbytes for each in (*theirs, out))
    return workloads.Workload(
        run, getattr(out, "get", lambda: out), lambda: np.add(*theirs, out=expected), nbytes
    )


@pytest.mark.parametrize("layout", LAYOUTS)
def test_ops_add(compare, large, layout):
    side = 3 * (int(large**0.5) // 3 + 2)
    x, y = (workloads.random((side, side), np.float32, seed) for seed in range(2))
    compare(f"ops.add, float32, {layout}", on_arrays(LAYOUTS[layout], x, y), TARGET)


def test_small_call(compare):
    x, y = (workloads.random(8, np.float32, seed) for seed in range(2))
    compare("ops.add, 8 elements", on_arrays(LAYOUTS["contiguous"], x, y), {"native": 1 / 40})
