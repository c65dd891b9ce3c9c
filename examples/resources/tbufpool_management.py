"""Using the same UB in several stages, with pools.

A `TBufPool` is a part of a pipe's memory that is reset on its own. A pool that shares another lies over the
same bytes, so each stage of a kernel can have all of them. An `ExternBufPool` places its buffers as you say.
"""

import numpy as np

import ascgpu
from ascgpu import asc
from ascgpu.testing import assert_close

KIB = 1024
SHORT, MEDIUM, LONG = 512, 16384, 32768


@asc.jit
def new_queue(pool, position, nbytes, buffers=1):
    queue = asc.TQue(position, 1)
    pool.init_buffer(queue, buffers, nbytes)
    return queue


@asc.jit
def copy_in(queue, src, count):
    local = queue.alloc_tensor(src.dtype)
    asc.data_copy(local, asc.GlobalTensor(src), count)
    queue.enque(local)
    return queue.deque(src.dtype)


@asc.jit
def add_out(dst, queue, x_local, y_local, count):
    total = queue.alloc_tensor(dst.dtype)
    asc.add(total, x_local, y_local, count)
    queue.enque(total)
    total = queue.deque(dst.dtype)
    asc.data_copy(asc.GlobalTensor(dst), total, count)
    queue.free_tensor(total)


@asc.jit
def add_stage(pool, nbytes, x_queue, x, y, z, count):
    """z = x + y, with queues for y and z from a pool that is then reset for the next stage."""
    y_queue = new_queue(pool, asc.TPosition.VECIN, nbytes)
    z_queue = new_queue(pool, asc.TPosition.VECOUT, nbytes)
    x_local, y_local = copy_in(x_queue, x, count), copy_in(y_queue, y, count)
    add_out(z, z_queue, x_local, y_local, count)
    x_queue.free_tensor(x_local)
    y_queue.free_tensor(y_local)
    pool.reset()  # it waits for the freed buffers, so the next stage can put the same queues there


@asc.jit
def shared_pools(x, y, z):
    """Six queues of 64 KiB, in 192 KiB."""
    pipe, first, second = asc.TPipe(), asc.TBufPool(), asc.TBufPool()
    pipe.init_buf_pool(first, 192 * KIB)
    pipe.init_buf_pool(second, 192 * KIB, share_buf=first)
    for pool, start in ((first, 0), (second, SHORT)):
        x_queue = new_queue(pool, asc.TPosition.VECIN, 64 * KIB)
        add_stage(pool, 64 * KIB, x_queue, x + start, y + start, z + start, SHORT)


@asc.jit
def nested_pools(x, y, z):
    """Two sub-pools take turns in one half of a pool, and a queue in the other half outlives both."""
    pipe, parent, first, second = asc.TPipe(), asc.TBufPool(), asc.TBufPool(), asc.TBufPool()
    pipe.init_buf_pool(parent, 128 * KIB)
    parent.init_buf_pool(first, 64 * KIB)
    x_queue = new_queue(parent, asc.TPosition.VECIN, 64 * KIB)
    parent.init_buf_pool(second, 64 * KIB, share_buf=first)
    for pool, start in ((first, 0), (second, MEDIUM)):
        add_stage(pool, 32 * KIB, x_queue, x + start, y + start, z + start, MEDIUM)
    pipe.reset()


class BumpPool(asc.ExternBufPool):
    """Puts each buffer straight after the last."""

    @asc.jit
    def init_buffer(self, owner, buffers, nbytes):
        used = self.get_cur_buf_size()
        owner.init_start_buf_handle(self.get_buf_handle(used), buffers, nbytes)
        for i in range(buffers):
            owner.init_buf_handle(self, i, self.get_buf_handle(used + i), self.get_cur_addr(), nbytes)
            self.set_cur_addr(self.get_cur_addr() + nbytes)
        self.set_cur_buf_size(used + buffers)


@asc.jit
def custom_pool(x, y, z):
    pipe, pool = asc.TPipe(), BumpPool(asc.TPosition.VECCALC, 16)
    pool.init()
    x_queue = new_queue(pool, asc.TPosition.VECIN, 64 * KIB)
    z_queue = new_queue(pool, asc.TPosition.VECOUT, 64 * KIB)
    y_buffer = asc.TBuf(asc.TPosition.VECCALC)
    pool.init_buffer(y_buffer, 1, 64 * KIB)

    # A TBuf orders nothing, so y goes first: the flag of x's queue covers all earlier copies.
    y_local = y_buffer.get(y.dtype)
    asc.data_copy(y_local, asc.GlobalTensor(y), LONG)
    x_local = copy_in(x_queue, x, LONG)
    add_out(z, z_queue, x_local, y_local, LONG)
    x_queue.free_tensor(x_local)
    pool.reset()
    pipe.destroy()


def main():
    x, y = np.random.default_rng(0).standard_normal((2, 2 * LONG)).astype(np.float16)
    for chip in ("dav-2201", "dav-3510"):
        for kernel, written in ((shared_pools, 2 * SHORT), (nested_pools, 2 * MEDIUM), (custom_pool, LONG)):
            z = np.zeros_like(x)
            with ascgpu.configure(chip=chip):
                kernel[1](x, y, z)
            assert_close(z, np.where(np.arange(z.size) < written, x + y, 0), rtol=0, atol=0)
            print(f"{chip}: {kernel.__name__}: ok")


if __name__ == "__main__":
    raise SystemExit(main())
