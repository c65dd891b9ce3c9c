"""Reading scalars inside a vector function.

A vector function has a scalar unit of its own, so `get_value` there reads UB as part of the vector pipe's
work. The one MTE2_V flag covers it, where the same read in the kernel would stall the core's scalar unit.
"""

import numpy as np

import ascgpu
from ascgpu import asc
from ascgpu.testing import assert_close

ROWS = 4
LANES = 128


@asc.jit
def hand_over(event):
    asc.set_flag(event, 0)
    asc.wait_flag(event, 0)


@asc.reg.vf
def add_to_each_row(dst, src, biases):
    values, every = asc.reg.RegTensor(src.dtype), asc.reg.create_mask(src.dtype)
    for row in range(ROWS):
        src = asc.reg.load_align(values, src, LANES)
        asc.reg.adds(values, values, biases.get_value(row), every)
        dst = asc.reg.store_align(dst, values, LANES, every)


@asc.jit
def add_bias(x, biases, y):
    asc.init_soc_state()
    ub = asc.LocalMemAllocator()
    x_local, y_local = ub.alloc(x.dtype, ROWS * LANES), ub.alloc(y.dtype, ROWS * LANES)
    biases_local = ub.alloc(biases.dtype, asc.get_data_block_size_in_bytes() // biases.dtype.sizeof())

    asc.data_copy(x_local, asc.GlobalTensor(x), ROWS * LANES)
    asc.data_copy_pad(  # the biases are less than the block that data_copy needs
        biases_local,
        asc.GlobalTensor(biases),
        asc.DataCopyExtParams(1, ROWS * biases.dtype.sizeof(), 0, 0, 0),
        asc.DataCopyPadExtParams(biases.dtype, False, 0, 0, 0),
    )
    hand_over(asc.HardEvent.MTE2_V)
    add_to_each_row(y_local, x_local, biases_local)
    hand_over(asc.HardEvent.V_MTE3)
    asc.data_copy(asc.GlobalTensor(y), y_local, ROWS * LANES)
    asc.pipe_barrier(asc.PipeID.PIPE_ALL)


def main():
    rng = np.random.default_rng(0)
    x, biases = (rng.standard_normal((ROWS, width)).astype(np.float16) for width in (LANES, 1))
    y = np.zeros_like(x)
    with ascgpu.configure(chip="dav-3510"):
        add_bias[1](x, biases, y)
    assert_close(y, x + biases, rtol=0, atol=0)
    print(f"dav-3510: {ROWS} scalars read in a vector function: ok")


if __name__ == "__main__":
    raise SystemExit(main())
