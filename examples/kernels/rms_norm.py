"""RMS normalisation along the rows of a matrix, with the basic API.

`y = x / sqrt(mean(x * x) + epsilon) * gamma`. The vector unit works out the factors of a whole tile of rows
together, so that the scalar unit, which hands each to `muls`, waits for it only once in a tile.
`for_each_tile` has the queues, and widens 16-bit floats to float32.
"""

import numpy as np

from ascgpu import asc
from ascgpu.demo.kernels import copy_in
from ascgpu.demo.rows import for_each_tile, global_tensor, plan_rows, then, workspace
from ascgpu.testing import assert_close

EPSILON = 1e-6
PARTIAL_SUMS = 256
"""`reduce_sum` needs room for one for every 64 elements of a row."""


@asc.jit
def rms_norm_tile(dst, src, rows, tiling, gamma, epsilon, squares, partial_sums, deviations, event):
    pitch, width = tiling.pitch, tiling.width
    asc.mul(squares, src, src, rows * pitch)
    for row in range(rows):
        then()
        asc.reduce_sum(deviations[row:], squares[row * pitch :], partial_sums, width)
    then()
    asc.muls(deviations, deviations, 1.0 / width, rows)
    then()
    asc.adds(deviations, deviations, epsilon, rows)
    then()
    asc.sqrt(deviations, deviations, rows)
    asc.set_flag(asc.HardEvent.V_S, event)
    asc.wait_flag(asc.HardEvent.V_S, event)
    for row in range(rows):
        at = row * pitch
        asc.muls(dst[at:], src[at:], 1.0 / deviations.get_value(row), width)
        then()
        asc.mul(dst[at:], dst[at:], gamma, width)


@asc.jit
def rms_norm(x: asc.GlobalAddress, gamma: asc.GlobalAddress, y: asc.GlobalAddress, epsilon: float, tiling):
    pipe, gamma_queue = asc.TPipe(), asc.TQue(asc.TPosition.VECIN, 1)
    pipe.init_buffer(gamma_queue, 1, tiling.pitch * gamma.dtype.sizeof())
    gamma_local = gamma_in = copy_in(gamma_queue, global_tensor(gamma), tiling.width)
    if gamma.dtype != asc.float32:
        gamma_local = workspace(pipe, asc.float32, tiling.pitch)
        asc.cast(gamma_local, gamma_in, asc.RoundMode.CAST_NONE, tiling.width)
    squares = workspace(pipe, asc.float32, tiling.tile_rows * tiling.pitch)
    partial_sums = workspace(pipe, asc.float32, PARTIAL_SUMS)
    deviations = workspace(pipe, asc.float32, tiling.tile_rows)
    event = pipe.fetch_event_id(asc.HardEvent.V_S)
    for_each_tile(
        pipe, x, y, tiling, rms_norm_tile, (gamma_local, epsilon, squares, partial_sums, deviations, event)
    )
    gamma_queue.free_tensor(gamma_in)


def launch(x, gamma, y, rows, width, epsilon=EPSILON):
    """For `rows` rows of `width` floats of any of the three types. `gamma` is one row of that type."""

    def own_bytes(tile_rows, pitch, size):
        for_gamma = pitch * (4 if size == 4 else 2 + 4)
        return for_gamma + 4 * (tile_rows * pitch + PARTIAL_SUMS) + -(-tile_rows // 8) * 32

    cores, tiling = plan_rows(x.dtype, rows, width, own_bytes)
    rms_norm[cores](x, gamma, y, epsilon, tiling)


def reference(x, gamma, epsilon=EPSILON):
    wide = x.astype(np.float32, copy=False)
    y = wide * (1 / np.sqrt(np.vecdot(wide, wide)[..., None] / x.shape[-1] + epsilon))
    y *= gamma.astype(np.float32)
    return y.astype(x.dtype, copy=False)


def main():
    rng = np.random.default_rng(0)
    for dtype, rows, width in ((np.float32, 23, 781), (np.float16, 3, 7001)):
        x, gamma = rng.standard_normal((rows, width)).astype(dtype), rng.standard_normal(width).astype(dtype)
        y = np.zeros_like(x)
        launch(x, gamma, y, rows, width)
        assert_close(y, reference(x, gamma))
        print(f"{rows} rows of {width} {x.dtype}: ok")


if __name__ == "__main__":
    raise SystemExit(main())
