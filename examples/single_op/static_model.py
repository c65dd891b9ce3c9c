"""A static single-operator model, run on raw .bin inputs and checked against a golden .bin.

Give it a folder with x1.bin, x2.bin and golden.bin, or let it make them.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np

from ascgpu import acl
from ascgpu.testing import assert_close

SHAPES = {"x1": [48, 100], "x2": [30, 100], "golden": [48, 30]}


def make_data(folder):
    rng = np.random.default_rng(0)
    x1, x2 = (rng.uniform(-1, 1, SHAPES[name]).astype(np.float16) for name in ("x1", "x2"))
    for name, array in {"x1": x1, "x2": x2, "golden": x1.astype(float) @ x2.T}.items():
        array.astype(np.float16).tofile(folder / f"{name}.bin")


def run(folder):
    acl.aclInit(None)
    acl.aclopSetModelDir(Path(__file__).with_name("op_models"))
    acl.aclrtSetDevice(0)
    descs = [acl.aclCreateTensorDesc(acl.ACL_FLOAT16, shape, acl.ACL_FORMAT_ND) for shape in SHAPES.values()]
    sizes = [acl.aclGetTensorDescSize(desc) for desc in descs]
    addresses = [acl.aclrtMalloc(size, acl.ACL_MEM_MALLOC_HUGE_FIRST) for size in sizes]
    buffers = list(map(acl.aclCreateDataBuffer, addresses, sizes))
    for name, address, size in zip(("x1", "x2"), addresses, sizes, strict=False):
        acl.aclrtMemcpy(
            address, size, (folder / f"{name}.bin").read_bytes(), size, acl.ACL_MEMCPY_HOST_TO_DEVICE
        )

    attr, stream = acl.aclopCreateAttr(), acl.aclrtCreateStream()
    acl.aclopSetAttrBool(attr, "transpose_x2", True)
    acl.aclopExecuteV2("MatMulV2", descs[:2], buffers[:2], descs[2:], buffers[2:], attr, stream)
    acl.aclrtSynchronizeStream(stream)

    result = np.empty(sizes[2] // 2, np.float16)
    acl.aclrtMemcpy(result, sizes[2], addresses[2], sizes[2], acl.ACL_MEMCPY_DEVICE_TO_HOST)
    for address in addresses:
        acl.aclrtFree(address)
    acl.aclFinalize()  # which destroys the stream too
    assert_close(result, np.fromfile(folder / "golden.bin", np.float16))
    print(f"{result.size} results match golden.bin")


def main():
    if sys.argv[1:]:
        return run(Path(sys.argv[1]))
    with tempfile.TemporaryDirectory() as folder:
        make_data(Path(folder))
        return run(Path(folder))


if __name__ == "__main__":
    raise SystemExit(main())
