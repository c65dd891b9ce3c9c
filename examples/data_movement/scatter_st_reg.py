"""Storing each lane where an index says.

`asc.reg.scatter` writes lane i to `dst[index[i]]`. Indices count elements, and are uint16 for 16-bit data.
They should be distinct: where two are equal, the chip does not say which lane wins.
"""

import numpy as np

import ascgpu
from ascgpu import asc
from ascgpu.testing import assert_close

LANES = 128


@asc.jit
def hand_over(event):
    asc.set_flag(event, 0)
    asc.wait_flag(event, 0)


@asc.jit
def copy_in(ub, src, count):
    local = ub.alloc(src.dtype, count)
    asc.data_copy(local, asc.GlobalTensor(src), count)
    return local


@asc.reg.vf
def scatter_register(dst, src, index):
    values, where = asc.reg.RegTensor(src.dtype), asc.reg.RegTensor(index.dtype)
    asc.reg.load_align(values, src)
    asc.reg.load_align(where, index)
    asc.reg.scatter(dst, values, where, asc.reg.create_mask(src.dtype))


@asc.jit
def permute(x, index, y):
    asc.init_soc_state()
    ub = asc.LocalMemAllocator()
    x_local, index_local, y_local = copy_in(ub, x, LANES), copy_in(ub, index, LANES), ub.alloc(y.dtype, LANES)
    hand_over(asc.HardEvent.MTE2_V)
    scatter_register(y_local, x_local, index_local)
    hand_over(asc.HardEvent.V_MTE3)
    asc.data_copy(asc.GlobalTensor(y), y_local, LANES)
    asc.pipe_barrier(asc.PipeID.PIPE_ALL)


def main():
    rng = np.random.default_rng(0)
    x = rng.standard_normal(LANES).astype(np.float16)
    # A reversal is its own inverse, so only the shuffle tells a scatter from a gather.
    for name, index in (("reversed", np.arange(LANES)[::-1]), ("shuffled", rng.permutation(LANES))):
        y = np.zeros_like(x)
        with ascgpu.configure(chip="dav-3510"):
            permute[1](x, index.astype(np.uint16), y)
        assert_close(y[index], x, rtol=0, atol=0)
        print(f"dav-3510: scatter by {name} indices: ok")


if __name__ == "__main__":
    raise SystemExit(main())
