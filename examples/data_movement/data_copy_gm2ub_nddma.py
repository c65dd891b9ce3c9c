"""Pad, transpose, broadcast or crop a matrix on its way into UB, with the NDDMA copy of dav-3510.

Each axis has a size, a stride on each side, and a padding before and after, all in elements. One kernel does
all of these jobs, and only the numbers differ.
"""

from typing import NamedTuple

import numpy as np

import ascgpu
from ascgpu import asc
from ascgpu.testing import assert_close


class Loops(NamedTuple):
    """Each pair is (along a row, down a column) of the result: the innermost axis comes first."""

    sizes: tuple
    src_strides: tuple
    before: tuple = (0, 0)
    after: tuple = (0, 0)
    nearest: bool = False


# The input's shape, the copy, and the same thing in NumPy.
SCENARIOS = {
    "pad with zeros": (
        (16, 32),
        Loops(sizes=(32, 16), src_strides=(1, 32), before=(15, 13), after=(17, 3)),
        lambda x: np.pad(x, ((13, 3), (15, 17))),
    ),
    "pad with the nearest value": (
        (28, 15),
        Loops(sizes=(15, 28), src_strides=(1, 15), before=(11, 3), after=(6, 1), nearest=True),
        lambda x: np.pad(x, ((3, 1), (11, 6)), mode="edge"),
    ),
    "transpose": ((16, 64), Loops(sizes=(16, 64), src_strides=(64, 1)), np.transpose),
    "broadcast": ((1, 16), Loops(sizes=(16, 3), src_strides=(1, 0)), lambda x: np.tile(x, (3, 1))),
    "crop": ((32, 64), Loops(sizes=(16, 16), src_strides=(1, 64)), lambda x: x[:16, :16]),
}


@asc.jit
def rearrange(x: asc.GlobalAddress, y: asc.GlobalAddress, height: int, width: int, loops: asc.ConstExpr):
    asc.init_soc_state()
    x_gm, y_gm = asc.GlobalTensor(), asc.GlobalTensor()
    x_gm.set_global_buffer(x)
    y_gm.set_global_buffer(y)
    local = asc.LocalMemAllocator().alloc(x.dtype, height * width)

    asc.duplicate(local, -1.0, height * width)  # so that any zeros in the result are the copy's own
    asc.set_flag(asc.HardEvent.V_MTE2)
    asc.wait_flag(asc.HardEvent.V_MTE2)

    asc.nd_dma_dci()  # this copy reads through a cache, which may hold older contents of GM
    axes = asc.NdDmaLoopInfo(loops.src_strides, (1, width), loops.sizes, loops.before, loops.after)
    config = asc.NdDmaConfig(is_nearest_value_mode=loops.nearest)
    asc.data_copy(local, x_gm, asc.NdDmaParams(axes, constant_value=0), config=config)
    asc.set_flag(asc.HardEvent.MTE2_MTE3)
    asc.wait_flag(asc.HardEvent.MTE2_MTE3)

    asc.data_copy(y_gm, local, height * width)
    asc.pipe_barrier(asc.PipeID.PIPE_ALL)


def main():
    rng = np.random.default_rng(0)
    for name, (shape, loops, reference) in SCENARIOS.items():
        x = rng.standard_normal(shape, np.float32)
        expected = reference(x)
        y = np.zeros(expected.shape, np.float32)
        with ascgpu.configure(chip="dav-3510"):
            rearrange[1](x, y, *y.shape, loops)
        assert_close(y, expected, rtol=0, atol=0)
        print(f"dav-3510: {name}, {x.shape} to {y.shape}: ok")
    return 0


if __name__ == "__main__":
    raise SystemExit(main())
