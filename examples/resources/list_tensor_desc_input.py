"""Several tensors in one argument.

The host passes a `TensorList`, and the kernel finds its members with `ListTensorDesc`. This kernel has no
pipe: it places two sets of buffers itself, and uses flags to fill one set while the other is at work.
"""

import numpy as np

import ascgpu
from ascgpu import asc
from ascgpu.testing import assert_close

BLOCKS = 8
TILES_PER_BLOCK = 16
TILE = 128
PING, PONG = 0, 1


@asc.jit
def buffers_of(side):
    nbytes = TILE * asc.float32.sizeof()
    base = side * 3 * nbytes
    return (
        asc.LocalTensor(asc.float32, asc.TPosition.VECIN, base, TILE),
        asc.LocalTensor(asc.float32, asc.TPosition.VECIN, base + nbytes, TILE),
        asc.LocalTensor(asc.float32, asc.TPosition.VECOUT, base + 2 * nbytes, TILE),
    )


@asc.jit
def add_pair(inputs, z):
    asc.init_soc_state()
    pair = asc.ListTensorDesc(inputs)
    x, y = pair.get_data_ptr(0, asc.float32), pair.get_data_ptr(1, asc.float32)
    ping, pong = buffers_of(PING), buffers_of(PONG)

    # MTE3_MTE2 says that a side is free, as both are at first.
    for side in (PING, PONG):
        asc.set_flag(asc.HardEvent.MTE3_MTE2, side)

    for tile in range(TILES_PER_BLOCK):
        start, side = (asc.get_block_idx() * TILES_PER_BLOCK + tile) * TILE, tile % 2
        x_local, y_local, z_local = ping if side == PING else pong

        asc.wait_flag(asc.HardEvent.MTE3_MTE2, side)
        asc.data_copy(x_local, asc.GlobalTensor(x + start), TILE)
        asc.data_copy(y_local, asc.GlobalTensor(y + start), TILE)
        asc.set_flag(asc.HardEvent.MTE2_V, side)

        asc.wait_flag(asc.HardEvent.MTE2_V, side)
        asc.add(z_local, x_local, y_local, TILE)
        asc.set_flag(asc.HardEvent.V_MTE3, side)

        asc.wait_flag(asc.HardEvent.V_MTE3, side)
        asc.data_copy(asc.GlobalTensor(z + start), z_local, TILE)
        asc.set_flag(asc.HardEvent.MTE3_MTE2, side)

    # A flag left set would let the next kernel's wait pass early.
    for side in (PING, PONG):
        asc.wait_flag(asc.HardEvent.MTE3_MTE2, side)
    asc.pipe_barrier(asc.PipeID.PIPE_ALL)


def main():
    rng = np.random.default_rng(0)
    x, y = (rng.standard_normal((BLOCKS, TILES_PER_BLOCK * TILE), np.float32) for _ in range(2))
    for chip in ("dav-2201", "dav-3510"):
        z = np.zeros_like(x)
        with ascgpu.configure(chip=chip):
            add_pair[BLOCKS](asc.TensorList([x, y]), z)
        assert_close(z, x + y, rtol=0, atol=0)
        print(f"{chip}: a list of two tensors, on {BLOCKS} blocks: ok")


if __name__ == "__main__":
    raise SystemExit(main())
