"""Broadcast a row from UB into a tile of L0C, as one does to start a matrix product from a bias.

On dav-2002 the cube and the vector unit share a core, so the vector pipe can write L0C and read it back.
"""

import numpy as np

import ascgpu
from ascgpu import asc
from ascgpu.testing import assert_close

SIDE = 16  # of a tile in L0C


@asc.jit(kernel_type=asc.KernelType.AIV_ONLY)
def broadcast_row(row: asc.GlobalAddress, tile: asc.GlobalAddress):
    asc.init_soc_state()
    row_gm, tile_gm = asc.GlobalTensor(), asc.GlobalTensor()
    row_gm.set_global_buffer(row, SIDE)
    tile_gm.set_global_buffer(tile, SIDE * SIDE)
    row_ub = asc.LocalTensor(row.dtype, asc.TPosition.VECIN, 0, SIDE)
    tile_l0c = asc.LocalTensor(row.dtype, asc.TPosition.CO1, 0, SIDE * SIDE)
    # On this chip CO2 is UB, so the result lies on top of the row.
    tile_ub = asc.LocalTensor(row.dtype, asc.TPosition.CO2, 0, SIDE * SIDE)

    asc.data_copy(row_ub, row_gm, SIDE)
    asc.set_flag(asc.HardEvent.MTE2_V)
    asc.wait_flag(asc.HardEvent.MTE2_V)

    asc.broad_cast_vec_to_mm(tile_l0c, row_ub, block_count=1, block_len=1, src_gap=0, dst_gap=1)
    asc.pipe_barrier(asc.PipeID.PIPE_V)  # the next copy reads the tile, and overwrites the row
    in_tiles = asc.DataCopyEnhancedParams(asc.BlockMode.BLOCK_MODE_MATRIX)
    asc.data_copy(tile_ub, tile_l0c, asc.DataCopyParams(block_count=1, block_len=1), in_tiles)
    asc.set_flag(asc.HardEvent.V_MTE3)
    asc.wait_flag(asc.HardEvent.V_MTE3)

    asc.data_copy(tile_gm, tile_ub, SIDE * SIDE)
    asc.pipe_barrier(asc.PipeID.PIPE_ALL)


def main():
    row = np.random.default_rng(0).standard_normal(SIDE, np.float32)
    tile = np.zeros((SIDE, SIDE), np.float32)
    with ascgpu.configure(chip="dav-2002"):
        broadcast_row[1](row, tile)
    assert_close(tile, np.tile(row, (SIDE, 1)), rtol=0, atol=0)
    print(f"dav-2002: one row to {SIDE} x {SIDE}: ok")
    return 0


if __name__ == "__main__":
    raise SystemExit(main())
