from itertools import count

import numpy as np
import pytest

from ascgpu import acl, ops
from ascgpu.demo import kernels, permutations, workloads
from ascgpu.runtime.selection import current_backend
from bench import tables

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

    job = workloads.permutation(device, large, "float32", permutations.gather_row, take_rows, workloads.ROW)
    compare("Reg gather, float32, against `take` row by row", job)


def test_small_calls(backend, device):
    """Each is repeated as it stands, but for the launch that has a new length every time."""
    host = [workloads.random(1000, np.float32, seed) for seed in range(3)]
    arrays = [current_backend().driver.xp.array(each) for each in host]
    pointers, lengths = list(map(device.upload, host)), count()
    x, y, z = (each[:8] for each in arrays)
    tensors = [
        acl.aclCreateTensor([8], acl.ACL_FLOAT, [1], 0, acl.ACL_FORMAT_ND, [8], each.offset)
        for each in pointers
    ]
    desc, alpha = (
        acl.aclCreateTensorDesc(acl.ACL_FLOAT, [8], acl.ACL_FORMAT_ND),
        acl.aclCreateScalar(1.0, acl.ACL_FLOAT),
    )
    *inputs, output = (acl.aclCreateDataBuffer(each.offset, 32) for each in pointers)
    acl.aclopCompile("Add", [desc] * 2, [desc], None)
    handle = acl.aclopCreateHandle("Add", [desc] * 2, [desc], None)
    calls = {
        "a kernel on arrays": lambda: kernels.add[1](x, y, z, 8),
        "a kernel on arrays, a new length": lambda: kernels.add[1](*arrays, next(lengths) % 1000),
        "a kernel on addresses": lambda: kernels.add[1](*pointers, 8),
        "ops": lambda: ops.add(x, y, out=z),
        "aclnn, both phases": lambda: acl.aclnnAdd(
            None, *acl.aclnnAddGetWorkspaceSize(*tensors[:2], alpha, tensors[2]), None
        ),
        "aclopExecuteV2": lambda: acl.aclopExecuteV2("Add", [desc] * 2, inputs, [desc], [output], None, None),
        "an aclop handle": lambda: acl.aclopExecWithHandle(handle, inputs, [output], None),
    }
    a, b, c = (each[:8].copy() for each in host)
    for title, call in calls.items():
        call()
        peers = {"np.add": tables.best(lambda: np.add(a, b, c))}
        targets = {"np.add": 1 / 40} if backend == "native" else {}
        tables.record("Adding 8 elements", title, tables.best_queued(call), peers, targets=targets)
    acl.aclrtSynchronizeDevice()
    assert z.tolist() == device.download(pointers[2], c).tolist() == c.tolist()
