"""One kernel, two pipes in turn.

A core has one `TPipe` at a time. `destroy` waits for its work and takes back its buffers and events, so the
next phase of a kernel can make a pipe of its own and lay out UB afresh.
"""

import numpy as np

import ascgpu
from ascgpu import asc
from ascgpu.testing import assert_close

LENGTH = 128
FACTOR = 3.0


@asc.jit
def scale(pipe, dst, src):
    in_queue, out_queue = asc.TQue(asc.TPosition.VECIN, 1), asc.TQue(asc.TPosition.VECOUT, 1)
    for queue in (in_queue, out_queue):
        pipe.init_buffer(queue, 1, LENGTH * src.dtype.sizeof())

    values = in_queue.alloc_tensor(src.dtype)
    asc.data_copy(values, asc.GlobalTensor(src), LENGTH)
    in_queue.enque(values)

    values, scaled = in_queue.deque(src.dtype), out_queue.alloc_tensor(dst.dtype)
    asc.muls(scaled, values, FACTOR, LENGTH)
    in_queue.free_tensor(values)
    out_queue.enque(scaled)

    scaled = out_queue.deque(dst.dtype)
    asc.data_copy(asc.GlobalTensor(dst), scaled, LENGTH)
    out_queue.free_tensor(scaled)


@asc.jit
def scale_twice(x, once, twice):
    first = asc.TPipe()
    scale(first, once, x)
    first.destroy()  # it drains every pipe, so `once` is in GM before it is read back

    second = asc.TPipe()
    scale(second, twice, once)


def main():
    x = np.random.default_rng(0).standard_normal(LENGTH, np.float32)
    for chip in ("dav-2201", "dav-3510"):
        once, twice = np.zeros_like(x), np.zeros_like(x)
        with ascgpu.configure(chip=chip):
            scale_twice[1](x, once, twice)
        assert_close(once, x * FACTOR, rtol=0, atol=0)
        assert_close(twice, x * FACTOR * FACTOR, rtol=0, atol=0)
        print(f"{chip}: a second pipe after destroy: ok")


if __name__ == "__main__":
    raise SystemExit(main())
