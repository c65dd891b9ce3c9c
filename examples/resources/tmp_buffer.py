"""Scratch space with `TBuf`.

dav-2201 cannot add bfloat16, so this kernel adds in float32. Only the vector unit touches the widened values,
so they need no queue, and a `TBuf` holds each.
"""

import ml_dtypes
import numpy as np

import ascgpu
from ascgpu import asc
from ascgpu.testing import assert_close

LENGTH = 2048


@asc.jit
def load_widened(pipe, src):
    queue, scratch = asc.TQue(asc.TPosition.VECIN, 1), asc.TBuf(asc.TPosition.VECCALC)
    pipe.init_buffer(queue, 1, LENGTH * src.dtype.sizeof())
    pipe.init_buffer(scratch, LENGTH * asc.float32.sizeof())

    narrow = queue.alloc_tensor(src.dtype)
    asc.data_copy(narrow, asc.GlobalTensor(src), LENGTH)
    queue.enque(narrow)

    narrow, wide = queue.deque(src.dtype), scratch.get(asc.float32)
    asc.cast(wide, narrow, asc.RoundMode.CAST_NONE, LENGTH)
    queue.free_tensor(narrow)
    return wide


@asc.jit
def store_narrowed(pipe, dst, wide):
    queue = asc.TQue(asc.TPosition.VECOUT, 1)
    pipe.init_buffer(queue, 1, LENGTH * dst.dtype.sizeof())

    narrow = queue.alloc_tensor(dst.dtype)
    asc.cast(narrow, wide, asc.RoundMode.CAST_RINT, LENGTH)
    queue.enque(narrow)

    narrow = queue.deque(dst.dtype)
    asc.data_copy(asc.GlobalTensor(dst), narrow, LENGTH)
    queue.free_tensor(narrow)


@asc.jit
def add_bfloat16(x, y, z):
    pipe = asc.TPipe()
    total, addend = load_widened(pipe, x), load_widened(pipe, y)
    asc.pipe_barrier(asc.PipeID.PIPE_V)  # on dav-2201 a vector instruction may start before the last ends
    asc.add(total, total, addend, LENGTH)
    asc.pipe_barrier(asc.PipeID.PIPE_V)
    store_narrowed(pipe, z, total)


def main():
    x, y = np.random.default_rng(0).standard_normal((2, LENGTH)).astype(ml_dtypes.bfloat16)
    expected = (x.astype(np.float32) + y.astype(np.float32)).astype(ml_dtypes.bfloat16)
    for chip in ("dav-2201", "dav-3510"):
        z = np.zeros_like(x)
        with ascgpu.configure(chip=chip):
            add_bfloat16[1](x, y, z)
        assert_close(z, expected, rtol=0, atol=0)
        print(f"{chip}: bfloat16 added in float32 scratch buffers: ok")


if __name__ == "__main__":
    raise SystemExit(main())
