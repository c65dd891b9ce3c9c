"""The smallest AscendCL program: out = x + alpha * y, by aclnnAdd."""

import numpy as np

from ascgpu import acl


def to_device(array):
    """A tensor, and the device memory that it describes."""
    address = acl.aclrtMalloc(array.nbytes, acl.ACL_MEM_MALLOC_HUGE_FIRST)
    acl.aclrtMemcpy(address, array.nbytes, array, array.nbytes, acl.ACL_MEMCPY_HOST_TO_DEVICE)
    shape = list(array.shape)
    return acl.aclCreateTensor(shape, acl.ACL_FLOAT, [1], 0, acl.ACL_FORMAT_ND, shape, address), address


def main():
    acl.aclInit(None)
    acl.aclrtSetDevice(0)
    stream = acl.aclrtCreateStream()

    x = np.arange(1, 9, dtype=np.float32)
    y = np.linspace(0.5, 4.0, 8, dtype=np.float32)
    result = np.zeros_like(x)
    tensors, addresses = zip(*map(to_device, (x, y, result)), strict=True)
    alpha = acl.aclCreateScalar(1.0, acl.ACL_FLOAT)
    output = acl.aclCreateDataBuffer(addresses[2], result.nbytes)

    # The first phase checks the arguments; the second queues the work.
    size, executor = acl.aclnnAddGetWorkspaceSize(tensors[0], tensors[1], alpha, tensors[2])
    workspace = acl.aclrtMalloc(size, acl.ACL_MEM_MALLOC_HUGE_FIRST) if size else None
    acl.aclnnAdd(workspace, size, executor, stream)
    acl.aclrtSynchronizeStream(stream)

    source, nbytes = acl.aclGetDataBufferAddr(output), acl.aclGetDataBufferSizeV2(output)
    acl.aclrtMemcpy(result, result.nbytes, source, nbytes, acl.ACL_MEMCPY_DEVICE_TO_HOST)
    expected = x + y
    for index, (got, wanted) in enumerate(zip(result, expected, strict=True)):
        print(f"result[{index}] = {got:4.1f} (expected: {wanted:4.1f})")

    acl.aclDestroyDataBuffer(output)
    acl.aclDestroyScalar(alpha)
    for tensor in tensors:
        acl.aclDestroyTensor(tensor)
    for address in filter(None, (*addresses, workspace)):
        acl.aclrtFree(address)
    acl.aclrtDestroyStream(stream)
    acl.aclrtResetDeviceForce(0)
    acl.aclFinalize()
    return 0 if np.array_equal(result, expected) else 1


if __name__ == "__main__":
    raise SystemExit(main())
