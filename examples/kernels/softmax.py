"""Softmax along the rows of a matrix, with the high-level API.

A row is read from GM once and written once, where NumPy makes five passes over the whole matrix. Short rows
go several to a tile. Each is padded to whole blocks in UB, and the tile's `ShapeInfo` keeps that padding out
of the maximum and the sum. `for_each_tile` has the queues, and widens 16-bit floats to float32.
"""

import numpy as np

from ascgpu import asc
from ascgpu.demo.rows import for_each_tile, plan_rows, workspace
from ascgpu.testing import assert_close

BLOCK = 8
"""Floats in 32 bytes. Each row's sum, and its maximum, takes a whole block."""
TEMP_BYTES = 8 * 1024


@asc.jit
def softmax_tile(dst, src, rows, tiling, sums, maxima, temp):
    padded, real = asc.array(asc.uint32, [rows, tiling.pitch]), asc.array(asc.uint32, [rows, tiling.width])
    tile = src[0:]
    tile.set_shape_info(asc.ShapeInfo(padded, real))
    # A tiling that does not match the shape is worked out again, so an empty one will do.
    asc.adv.softmax(dst, sums, maxima, tile, asc.adv.SoftmaxTiling(), temp)


@asc.jit
def softmax(x: asc.GlobalAddress, y: asc.GlobalAddress, tiling):
    pipe = asc.TPipe()
    sums = workspace(pipe, asc.float32, tiling.tile_rows * BLOCK)
    maxima = workspace(pipe, asc.float32, tiling.tile_rows * BLOCK)
    temp = workspace(pipe, asc.uint8, TEMP_BYTES)
    for_each_tile(pipe, x, y, tiling, softmax_tile, (sums, maxima, temp))


def launch(x, y, rows, width):
    """`y = softmax(x)`, for `rows` rows of `width` floats of any of the three types."""
    cores, tiling = plan_rows(x.dtype, rows, width, lambda tile_rows, *_: 2 * tile_rows * 32 + TEMP_BYTES)
    softmax[cores](x, y, tiling)


def reference(x):
    weights = x.astype(np.float32, copy=False)
    weights = weights - weights.max(axis=-1, keepdims=True)
    np.exp(weights, out=weights)
    weights *= 1 / weights.sum(axis=-1, keepdims=True)
    return weights.astype(x.dtype, copy=False)


def main():
    rng = np.random.default_rng(0)
    for dtype, rows, width in ((np.float32, 23, 781), (np.float16, 3, 12001)):
        x = (rng.standard_normal((rows, width)) * 4).astype(dtype)
        y = np.zeros_like(x)
        launch(x, y, rows, width)
        assert_close(y, reference(x), atol=1e-7)
        print(f"{rows} rows of {width} {x.dtype}: ok")


if __name__ == "__main__":
    raise SystemExit(main())
