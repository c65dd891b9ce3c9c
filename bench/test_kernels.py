import numpy as np
import pytest

from ascgpu.demo import kernels, workloads

GPU = {"cupy": 100}


@pytest.mark.parametrize(("dtype", "target"), [("float32", 0.7), ("float16", 8), ("bfloat16", 0.7)])
def test_add(compare, device, large, dtype, target):
    compare(
        f"add kernel, {dtype}",
        workloads.add_kernel(device, large, dtype),
        {"native": target, "numpy": 0.3} | GPU,
    )


def test_add_of_a_ragged_length(compare, device, large):
    job = workloads.add_kernel(device, large + 1_234_567, "float32")
    compare("add kernel, float32, ragged length", job, {"native": 0.7, "numpy": 0.3} | GPU)


@pytest.mark.parametrize(("dtype", "width"), [("float32", 8192), ("float16", 8192), ("float32", 1009)])
@pytest.mark.parametrize(("name", "target"), [("gather", 6), ("scatter", 0.7)])
def test_permute(compare, device, large, name, target, dtype, width):
    job = getattr(workloads, f"{name}_kernel")(device, large, dtype, width)
    compare(f"Reg {name}, {dtype}, rows of {width}", job, {"native": target} | GPU)


def test_gather_against_a_loop_of_takes(compare, device, large):
    """NumPy's quickest way, though not its usual one."""

    def take_rows(x, index, out):
        for row in range(len(x)):
            x[row].take(index[row], out=out[row], mode="clip")
        return out

    job = workloads.permutation(device, large, "float32", kernels.gather_row, take_rows, workloads.ROW)
    compare("Reg gather, float32, against `take` row by row", job)


def test_small_launch_on_arrays(compare):
    x, y, z, expected = (workloads.random(8, np.float32, seed) for seed in range(4))
    job = workloads.Workload(
        lambda: kernels.add[1](x, y, z, 8), lambda: z, lambda: np.add(x, y, expected), 96
    )
    compare("add kernel, 8 elements", job, {"native": 1 / 40})
