"""One model for any number of rows, with `aclopInferShape` to say how large its output can be."""

from pathlib import Path

import numpy as np

from ascgpu import acl
from ascgpu.testing import assert_close


def describe(dims):
    return acl.aclCreateTensorDesc(acl.ACL_FLOAT, dims, acl.ACL_FORMAT_ND)


def on_device(array):
    address = acl.aclrtMalloc(array.nbytes, acl.ACL_MEM_MALLOC_HUGE_FIRST)
    acl.aclrtMemcpy(address, array.nbytes, array, array.nbytes, acl.ACL_MEMCPY_HOST_TO_DEVICE)
    return acl.aclCreateDataBuffer(address, array.nbytes)


def free(*buffers):
    for buffer in buffers:
        acl.aclrtFree(acl.aclGetDataBufferAddr(buffer))


def main():
    acl.aclInit(None)
    acl.aclopSetModelDir(Path(__file__).with_name("op_models"))
    acl.aclrtSetDevice(0)

    rows, output = describe([-1, 16]), describe([])
    acl.aclSetTensorShapeRange(rows, [[1, 1000], [16, 16]])
    no_data = [acl.aclCreateDataBuffer(None, 0)] * 2
    acl.aclopInferShape("Add", [rows, describe([16])], no_data, [output], None)
    most = [acl.aclGetTensorDescDimRange(output, axis)[1] for axis in range(2)]
    room, bias = on_device(np.zeros(most, np.float32)), np.arange(16, dtype=np.float32)

    for count in (3, 777):
        x, output = np.random.default_rng(count).random((count, 16), np.float32), describe(most)
        inputs = [on_device(x), on_device(bias)]
        acl.aclopExecuteV2("Add", [describe(x.shape), describe([16])], inputs, [output], [room], None, None)
        acl.aclrtSynchronizeStream(None)
        result = np.empty([acl.aclGetTensorDescDimV2(output, axis) for axis in range(2)], np.float32)
        address = acl.aclGetDataBufferAddr(room)
        acl.aclrtMemcpy(result, result.nbytes, address, result.nbytes, acl.ACL_MEMCPY_DEVICE_TO_HOST)
        assert_close(result, x + bias)
        print(f"room for {most}, of which {list(result.shape)} is used")
        free(*inputs)
    free(room)
    acl.aclFinalize()


if __name__ == "__main__":
    raise SystemExit(main())
