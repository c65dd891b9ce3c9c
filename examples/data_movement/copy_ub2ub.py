"""Copy within UB, with a mask to pick elements and strides to place them.

`asc.copy` works in repeats of eight 32-byte blocks. In the normal mode the mask picks the first elements of
each repeat. In counter mode it is a repeat's length, which may then run past eight blocks.
"""

from typing import NamedTuple

import numpy as np

import ascgpu
from ascgpu import asc
from ascgpu.testing import assert_close

WIDTH = 64  # a row of int32 is eight blocks


class Scenario(NamedTuple):
    rows: int
    columns: int  # how many of each row are kept
    mask: int
    repeats: int
    strides: tuple  # in blocks: dst and src from block to block, then dst and src from repeat to repeat
    counter_mode: bool = False


SCENARIOS = {
    "whole rows": Scenario(8, 64, mask=64, repeats=8, strides=(1, 1, 8, 8)),
    "8 columns, a repeat for each row": Scenario(18, 8, mask=8, repeats=18, strides=(1, 1, 1, 8)),
    "8 columns in one repeat": Scenario(18, 8, mask=144, repeats=1, strides=(1, 8, 8, 8), counter_mode=True),
}


@asc.jit
def first_columns(x: asc.GlobalAddress, y: asc.GlobalAddress, scenario: asc.ConstExpr):
    asc.init_soc_state()
    x_size, y_size = scenario.rows * WIDTH, scenario.rows * scenario.columns
    x_gm, y_gm = asc.GlobalTensor(), asc.GlobalTensor()
    x_gm.set_global_buffer(x, x_size)
    y_gm.set_global_buffer(y, y_size)
    ub = asc.LocalMemAllocator()
    x_ub, y_ub = ub.alloc(x.dtype, x_size), ub.alloc(y.dtype, y_size)

    asc.data_copy(x_ub, x_gm, x_size)
    asc.set_flag(asc.HardEvent.MTE2_V)
    asc.wait_flag(asc.HardEvent.MTE2_V)

    strides = asc.CopyRepeatParams(*scenario.strides)
    if scenario.counter_mode:
        asc.set_mask_count()
        asc.set_vector_mask(scenario.mask, x.dtype, asc.MaskMode.COUNTER)
        asc.copy(y_ub, x_ub, asc.MASK_PLACEHOLDER, scenario.repeats, strides, is_set_mask=False)
        # The mode and the mask belong to the core, so later instructions would inherit them.
        asc.set_mask_norm()
        asc.reset_mask()
    else:
        asc.copy(y_ub, x_ub, scenario.mask, scenario.repeats, strides)
    asc.set_flag(asc.HardEvent.V_MTE3)
    asc.wait_flag(asc.HardEvent.V_MTE3)

    asc.data_copy(y_gm, y_ub, y_size)
    asc.pipe_barrier(asc.PipeID.PIPE_ALL)


def main():
    rng = np.random.default_rng(0)
    for chip in ("dav-2201", "dav-3510"):
        for name, scenario in SCENARIOS.items():
            x = rng.integers(-(2**31), 2**31, (scenario.rows, WIDTH), np.int32)
            y = np.zeros((scenario.rows, scenario.columns), np.int32)
            with ascgpu.configure(chip=chip):
                first_columns[1](x, y, scenario)
            assert_close(y, x[:, : scenario.columns], rtol=0, atol=0)
            print(f"{chip}: {name}: ok")
    return 0


if __name__ == "__main__":
    raise SystemExit(main())
