"""Sizing tiles by asking how large UB is.

On dav-3510, `get_ub_size_in_bytes` is a compile-time constant, and `get_runtime_ub_size` is what this launch
has. Either lets a kernel take the largest tiles that fit, with no size written into it.
"""

import numpy as np

import ascgpu
from ascgpu import asc
from ascgpu.testing import assert_close


@asc.jit
def hand_over(event):
    asc.set_flag(event, 0)
    asc.wait_flag(event, 0)


@asc.jit
def absolute(x, y, length: int, ub_size: asc.ConstExpr, expected_tile: int):
    asc.init_soc_state()
    tile = min(length, ub_size() // (x.dtype.sizeof() + y.dtype.sizeof()))
    assert tile == expected_tile, f"the tile is {tile}"
    ub = asc.LocalMemAllocator()
    x_local, y_local = ub.alloc(x.dtype, tile), ub.alloc(y.dtype, tile)

    for start in range(0, length, tile):
        count = min(tile, length - start)
        asc.data_copy(x_local, asc.GlobalTensor(x + start), count)
        hand_over(asc.HardEvent.MTE2_V)
        asc.abs(y_local, x_local, count)
        hand_over(asc.HardEvent.V_MTE3)
        asc.data_copy(asc.GlobalTensor(y + start), y_local, count)
        hand_over(asc.HardEvent.MTE3_MTE2)  # the next tile takes the same buffers
    asc.pipe_barrier(asc.PipeID.PIPE_ALL)


def main():
    rng = np.random.default_rng(0)
    for query, length, tile in (
        ("get_ub_size_in_bytes", 16384, 16384),
        ("get_runtime_ub_size", 126976, 63488),  # the two buffers fill all 248 KiB
    ):
        x = rng.standard_normal(length).astype(np.float16)
        y = np.zeros_like(x)
        with ascgpu.configure(chip="dav-3510"):
            absolute[1](x, y, length, getattr(asc, query), tile)
        assert_close(y, np.abs(x), rtol=0, atol=0)
        print(f"dav-3510: {query}, {length} elements in tiles of {tile}: ok")


if __name__ == "__main__":
    raise SystemExit(main())
