"""A large operator through an `aclop` handle, against the same one through aclnn."""

import numpy as np
import pytest

from ascgpu import acl
from ascgpu.demo import workloads
from bench import tables


@pytest.mark.parametrize("dtype", ["float32", "float16"])
def test_a_handle(device, large, dtype):
    x, code = workloads.random(large, dtype), acl.ACL_FLOAT if dtype == "float32" else acl.ACL_FLOAT16
    pointers = [device.upload(x) for _ in range(3)]
    desc = acl.aclCreateTensorDesc(code, [large], acl.ACL_FORMAT_ND)
    acl.aclopCompile("Mul", [desc] * 2, [desc], None)
    handle = acl.aclopCreateHandle("Mul", [desc] * 2, [desc], None)
    buffers = [acl.aclCreateDataBuffer(each.offset, x.nbytes) for each in pointers]
    tensors = [
        acl.aclCreateTensor([large], code, [1], 0, acl.ACL_FORMAT_ND, [large], each.offset)
        for each in pointers
    ]
    jobs = (
        lambda: acl.aclopExecWithHandle(handle, buffers[:2], buffers[2:], None),
        lambda: acl.aclnnMul(None, *acl.aclnnMulGetWorkspaceSize(*tensors), None),
    )
    jobs[0]()
    assert np.array_equal(device.download(pointers[2], x), x * x)
    ours, aclnn = np.min([[tables.best_queued(job) for job in jobs] for _ in range(3)], axis=0)
    tables.record(
        "Single operators", f"Mul by handle, {dtype}", ours, {"aclnn": aclnn}, 3 * x.nbytes, {"aclnn": 0.95}
    )
