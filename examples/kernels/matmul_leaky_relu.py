"""A dense layer, `leaky_relu(a @ b + bias)`, as one mixed kernel.

The host's tiling gives each vector core a rectangle of the result. The core has its cube core multiply that
rectangle into GM, where rows can have any length, and then applies the activation in place while the
rectangle is still in the cache. The last rectangle of each row and column is smaller, which `set_tail` says.
"""

import ml_dtypes
import numpy as np

from ascgpu import asc, chips, config, dtypes
from ascgpu.asc.lib import host
from ascgpu.testing import assert_close

TILE_ROWS, TILE_COLUMNS = 32, 256
BLOCK = 8
"""Floats in 32 bytes. In UB each row of a tile starts a block."""
HOST_TYPES = {
    asc.float32: host.DataType.DT_FLOAT,
    asc.float16: host.DataType.DT_FLOAT16,
    asc.bfloat16: host.DataType.DT_BF16,
}


@asc.jit
def tensor_at(pointer, offset):
    tensor = asc.GlobalTensor()
    tensor.set_global_buffer(pointer + offset)
    return tensor


@asc.jit
def in_gm(dtype: asc.ConstExpr):
    return asc.adv.MatmulType(asc.TPosition.GM, asc.CubeFormat.ND, dtype)


@asc.jit
def activate(inward, outward, tile, rows, columns, pitch, slope):
    """In place, on a tile of GM whose rows are `pitch` floats apart."""
    row_bytes, gap_bytes = columns * 4, (pitch - columns) * 4
    x = inward.alloc_tensor(asc.float32)
    padded = asc.ceildiv(columns, BLOCK) * BLOCK
    zeros = asc.DataCopyPadExtParams(asc.float32, True, 0, padded - columns, 0)
    asc.data_copy_pad(x, tile, asc.DataCopyExtParams(rows, row_bytes, gap_bytes, 0, 0), zeros)
    inward.enque(x)

    x, y = inward.deque(asc.float32), outward.alloc_tensor(asc.float32)
    asc.leaky_relu(y, x, slope, count=rows * padded)
    outward.enque(y)
    inward.free_tensor(x)

    y = outward.deque(asc.float32)
    asc.data_copy_pad(tile, y, asc.DataCopyExtParams(rows, row_bytes, 0, gap_bytes, 0))
    outward.free_tensor(y)


@asc.jit
def dense(
    a: asc.GlobalAddress,
    b: asc.GlobalAddress,
    bias: asc.GlobalAddress,
    c: asc.GlobalAddress,
    slope: float,
    tiling: asc.adv.TCubeTiling,
    workspace: asc.GlobalAddress,
):
    pipe = asc.TPipe()
    matmul = asc.adv.Matmul(in_gm(a.dtype), in_gm(b.dtype), in_gm(asc.float32), in_gm(asc.float32))
    asc.adv.register_matmul(pipe, workspace, matmul, tiling)  # only the vector cores go on from here
    inward, outward = asc.TQue(asc.TPosition.VECIN, 1), asc.TQue(asc.TPosition.VECOUT, 1)
    pipe.init_buffer(inward, 2, TILE_ROWS * TILE_COLUMNS * 4)
    pipe.init_buffer(outward, 2, TILE_ROWS * TILE_COLUMNS * 4)

    core, cores_down = asc.get_block_idx(), asc.ceildiv(tiling.m, tiling.single_core_m)
    if core < tiling.used_core_num:
        top = (core % cores_down * tiling.single_core_m).cast(asc.int64)
        left = core // cores_down * tiling.single_core_n
        height, width = min(tiling.single_core_m, tiling.m - top), min(tiling.single_core_n, tiling.n - left)
        share = tensor_at(c, top * tiling.n + left)

        matmul.set_tensor_a(tensor_at(a, top * tiling.k_a))
        matmul.set_tensor_b(tensor_at(b, left))
        matmul.set_bias(tensor_at(bias, left))
        matmul.set_tail(height, width)
        matmul.iterate_all(share)  # it returns once the rectangle is in GM
        matmul.end()

        for row in range(0, height, TILE_ROWS):
            for column in range(0, width, TILE_COLUMNS):
                rows, columns = min(TILE_ROWS, height - row), min(TILE_COLUMNS, width - column)
                activate(inward, outward, share[row * tiling.n + column :], rows, columns, tiling.n, slope)


def plan(dtype, m, n, k):
    planner = host.MultiCoreMatmulTiling(host.get_ascendc_platform())
    planner.set_a_type(host.TPosition.GM, host.CubeFormat.ND, HOST_TYPES[dtype], False)
    planner.set_b_type(host.TPosition.GM, host.CubeFormat.ND, HOST_TYPES[dtype], False)
    planner.set_c_type(host.TPosition.GM, host.CubeFormat.ND, host.DataType.DT_FLOAT)
    planner.set_bias_type(host.TPosition.GM, host.CubeFormat.ND, host.DataType.DT_FLOAT)
    planner.set_dim(chips.BY_NAME[config.requested().chip].vector_cores)
    planner.set_org_shape(m, n, k)
    planner.set_shape(m, n, k)
    planner.enable_bias(True)
    tiling = asc.adv.TCubeTiling()
    if planner.get_tiling(tiling) == -1:
        raise ValueError(f"there is no tiling for {m} x {k} by {k} x {n} {dtype}")
    return tiling


def launch(a, b, bias, c, m, n, k, slope=0.01, workspace=None):
    """`a` is m x k and `b` is k x n, in any one of the three float types. `bias` and `c` are float32.

    A chip passes its cores' messages through `workspace`, and needs 16 MiB of it; the simulator needs none.
    """
    tiling = plan(dtypes.of(a.dtype), m, n, k)
    workspace = asc.GlobalAddress(None, asc.uint8) if workspace is None else workspace
    dense[(tiling.used_core_num + 1) // 2](a, b, bias, c, slope, tiling, workspace)


def reference(a, b, bias, slope=0.01):
    c = a.astype(np.float32, copy=False) @ b.astype(np.float32, copy=False)
    c += bias
    return np.maximum(c, c * np.float32(slope), out=c)


def main():
    rng = np.random.default_rng(0)
    for dtype, m, n, k in (
        (np.float16, 37, 21, 301),
        (ml_dtypes.bfloat16, 3, 27, 77),
        (np.float32, 18, 9, 45),
    ):
        a, b = (rng.standard_normal(shape).astype(dtype) for shape in ((m, k), (k, n)))
        bias, c = rng.standard_normal(n, np.float32), np.zeros((m, n), np.float32)
        launch(a, b, bias, c, m, n, k)
        assert_close(c, reference(a, b, bias), atol=1e-4)
        print(f"{m} x {k} by {k} x {n} {a.dtype}: ok")


if __name__ == "__main__":
    raise SystemExit(main())
