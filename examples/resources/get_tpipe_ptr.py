"""Reaching the kernel's pipe without passing it around.

The kernel makes the `TPipe`, and any function that it calls finds that pipe with `get_tpipe_ptr`.
"""

import numpy as np

import ascgpu
from ascgpu import asc
from ascgpu.testing import assert_close

BLOCKS = 8
TILES_PER_BLOCK = 16
TILE = 128


@asc.jit
def double_buffered_queue(position, dtype):
    queue = asc.TQue(position, 2)
    asc.get_tpipe_ptr().init_buffer(queue, 2, TILE * dtype.sizeof())
    return queue


@asc.jit
def copy_in(queue, src):
    tile = queue.alloc_tensor(src.dtype)
    asc.data_copy(tile, asc.GlobalTensor(src), TILE)
    queue.enque(tile)


@asc.jit
def copy_out(dst, queue):
    tile = queue.deque(dst.dtype)
    asc.data_copy(asc.GlobalTensor(dst), tile, TILE)
    queue.free_tensor(tile)


@asc.jit
def add_tiles(z, x, y, length):
    x_queue = double_buffered_queue(asc.TPosition.VECIN, x.dtype)
    y_queue = double_buffered_queue(asc.TPosition.VECIN, y.dtype)
    z_queue = double_buffered_queue(asc.TPosition.VECOUT, z.dtype)
    for start in range(0, length, TILE):
        copy_in(x_queue, x + start)
        copy_in(y_queue, y + start)

        x_tile, y_tile = x_queue.deque(x.dtype), y_queue.deque(y.dtype)
        z_tile = z_queue.alloc_tensor(z.dtype)
        asc.add(z_tile, x_tile, y_tile, TILE)
        z_queue.enque(z_tile)
        x_queue.free_tensor(x_tile)
        y_queue.free_tensor(y_tile)

        copy_out(z + start, z_queue)


@asc.jit
def add(x, y, z, length: int):
    blocks = asc.get_block_num()
    asc.ascendc_assert(length % (blocks * TILE) == 0, "%d elements do not tile evenly", length)
    share = length // blocks
    first = asc.get_block_idx() * share

    pipe = asc.TPipe()
    add_tiles(z + first, x + first, y + first, share)
    pipe.destroy()


def main():
    x, y = np.random.default_rng(0).standard_normal((2, BLOCKS * TILES_PER_BLOCK * TILE), np.float32)
    for chip in ("dav-2201", "dav-3510"):
        z = np.zeros_like(x)
        with ascgpu.configure(chip=chip):
            add[BLOCKS](x, y, z, x.size)
        assert_close(z, x + y, rtol=0, atol=0)
        print(f"{chip}: queues from get_tpipe_ptr, on {BLOCKS} blocks: ok")


if __name__ == "__main__":
    raise SystemExit(main())
