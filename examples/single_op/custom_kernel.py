"""A custom operator: a kernel that doubles its input, and a selector that tiles it for each shape."""

import numpy as np

from ascgpu import acl, asc
from ascgpu.testing import assert_close

TILE = 1024


@asc.jit
def double(x: asc.GlobalAddress, y: asc.GlobalAddress, tiling: asc.GlobalAddress):
    numbers = asc.GlobalTensor(asc.GlobalAddress(tiling, asc.int32))
    length, share = numbers.get_value(0), numbers.get_value(1)
    local = asc.LocalTensor(x.dtype, asc.TPosition.VECIN, 0, TILE)
    first = asc.get_block_idx() * share
    for offset in range(first, min(first + share, length), TILE):
        count = min(TILE, length - offset)
        piece = asc.DataCopyExtParams(1, count * x.dtype.sizeof(), 0, 0, 0)
        padding = asc.DataCopyPadExtParams(x.dtype, False, 0, 0, 0)
        asc.data_copy_pad(local, asc.GlobalTensor(x + offset), piece, padding)
        asc.pipe_barrier(asc.PipeID.PIPE_ALL)
        asc.add(local, local, local, count)
        asc.pipe_barrier(asc.PipeID.PIPE_ALL)
        asc.data_copy_pad(asc.GlobalTensor(y + offset), local, piece)
        asc.pipe_barrier(asc.PipeID.PIPE_ALL)


def select(input_descs, output_descs, attr, kernel_desc):
    """Whole tiles for each of up to eight cores."""
    length = acl.aclGetTensorDescElementCount(input_descs[0])
    tiles = -(-length // TILE)
    blocks = min(tiles, 8)
    acl.aclopSetKernelArgs(
        kernel_desc, "tiled", blocks, np.array([length, -(-tiles // blocks) * TILE], np.int32)
    )


def main():
    acl.aclInit(None)
    acl.aclrtSetDevice(0)
    acl.aclopRegisterCompileFunc("Double", select)
    acl.aclopCreateKernel("Double", "tiled", "double", double, acl.ACL_ENGINE_AICORE, None)

    for shape in ([5, 7], [100, 333]):
        x = np.random.default_rng(0).random(shape, np.float32)
        desc = acl.aclCreateTensorDesc(acl.ACL_FLOAT, shape, acl.ACL_FORMAT_ND)
        source, target = (acl.aclrtMalloc(x.nbytes, acl.ACL_MEM_MALLOC_HUGE_FIRST) for _ in range(2))
        acl.aclrtMemcpy(source, x.nbytes, x, x.nbytes, acl.ACL_MEMCPY_HOST_TO_DEVICE)
        inputs, outputs = ([acl.aclCreateDataBuffer(address, x.nbytes)] for address in (source, target))

        acl.aclopUpdateParams("Double", [desc], [desc], None)
        acl.aclopExecuteV2("Double", [desc], inputs, [desc], outputs, None, None)
        acl.aclrtSynchronizeStream(None)

        result = np.empty_like(x)
        acl.aclrtMemcpy(result, x.nbytes, target, x.nbytes, acl.ACL_MEMCPY_DEVICE_TO_HOST)
        acl.aclrtFree(source)
        acl.aclrtFree(target)
        assert_close(result, 2 * x)
        print(f"{shape} is doubled")
    acl.aclFinalize()


if __name__ == "__main__":
    raise SystemExit(main())
