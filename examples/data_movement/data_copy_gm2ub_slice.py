"""Pick rows and runs of columns out of a matrix with one copy, and put them back with another.

A `SliceInfo` describes one axis, and the innermost comes first. Unlike a Python slice it includes its end,
and its `stride` is the gap between runs. A run is `burst_len` 32-byte blocks, or on an outer axis one row.
"""

import numpy as np

import ascgpu
from ascgpu import asc
from ascgpu.testing import assert_close

SHAPE, PACKED_SHAPE = (3, 87), (2, 48)
PICKED = np.ix_([0, 2], np.r_[16:40, 47:71])


@asc.jit
def pick(x: asc.GlobalAddress, packed: asc.GlobalAddress, put_back: asc.GlobalAddress):
    asc.init_soc_state()
    spread = [
        asc.SliceInfo(start_index=16, end_index=70, stride=7, burst_len=3, shape_value=SHAPE[1]),
        asc.SliceInfo(start_index=0, end_index=2, stride=1, burst_len=1, shape_value=SHAPE[0]),
    ]
    dense = [
        asc.SliceInfo(start_index=0, end_index=47, stride=0, burst_len=3, shape_value=PACKED_SHAPE[1]),
        asc.SliceInfo(start_index=0, end_index=1, stride=0, burst_len=1, shape_value=PACKED_SHAPE[0]),
    ]
    local = asc.LocalTensor(x.dtype, asc.TPosition.VECIN, 0, PACKED_SHAPE[0] * PACKED_SHAPE[1])

    # As with the tensors, the destination's slices come first.
    asc.data_copy(local, asc.GlobalTensor(x), dense, spread, dim_value=2)
    asc.set_flag(asc.HardEvent.MTE2_MTE3)
    asc.wait_flag(asc.HardEvent.MTE2_MTE3)
    asc.data_copy(asc.GlobalTensor(packed), local, dense, dense, dim_value=2)
    asc.data_copy(asc.GlobalTensor(put_back), local, spread, dense, dim_value=2)
    asc.pipe_barrier(asc.PipeID.PIPE_ALL)


def main():
    x = np.random.default_rng(0).standard_normal(SHAPE, np.float32)
    only_picked = np.zeros_like(x)
    only_picked[PICKED] = x[PICKED]
    for chip in ("dav-2201", "dav-3510"):
        packed, put_back = np.zeros(PACKED_SHAPE, np.float32), np.zeros_like(x)
        with ascgpu.configure(chip=chip):
            pick[1](x, packed, put_back)
        assert_close(packed, x[PICKED], rtol=0, atol=0)
        assert_close(put_back, only_picked, rtol=0, atol=0)
        print(f"{chip}: {SHAPE} to {PACKED_SHAPE} and back: ok")
    return 0


if __name__ == "__main__":
    raise SystemExit(main())
