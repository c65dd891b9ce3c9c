"""Copy pieces that are not whole 32-byte blocks, and see what fills the rest of their blocks in UB.

In the normal mode each piece starts a block. In the compact mode of dav-3510 the pieces lie end to end, and
only the last is padded. That chip also has a loop mode, which repeats one copy over two more axes.
"""

from typing import NamedTuple

import numpy as np

import ascgpu
from ascgpu import asc
from ascgpu.testing import assert_close


class Copy(NamedTuple):
    pieces: int
    piece_bytes: int
    right_padding: int = 0  # in elements
    value: int = 0
    is_pad: bool = True
    mode: asc.PaddingMode = asc.PaddingMode.Normal
    loops: tuple = ()  # two sizes, inner first; then each loop's strides in GM and in UB, in bytes
    starts: tuple = ((0, 0),)  # of each call, in GM and in UB, in elements


def padded(x, count, value=0):
    """`x` with `count` more elements at the end of its last axis."""
    return np.pad(x, [(0, 0)] * (x.ndim - 1) + [(0, count)], constant_values=value)


COMPACT = asc.PaddingMode.Compact
TWO_BY_TWO = (2, 2, 80, 128, 160, 288)
PLANE, TILE = 128 * 126, 64 * 128  # of the five-axis input, and of its corner in UB

# The input's dtype and shape, the copy, and what it leaves in UB.
ON_BOTH_CHIPS = {
    "filler from set_pad_value": (
        (np.float16, (20,)),
        Copy(1, 40, right_padding=12, value=1, is_pad=False),
        lambda x: padded(x, 12, 1),
    ),
    "rows of 59 floats": ((np.float32, (32, 59)), Copy(32, 236, right_padding=5), lambda x: padded(x, 5)),
}
ON_3510 = {
    "compact": (
        (np.float16, (3, 24)),
        Copy(3, 48, right_padding=8, mode=COMPACT),
        lambda x: padded(x.ravel(), 8),
    ),
    "compact, in loops": (
        (np.int8, (2, 2, 80)),
        Copy(2, 40, value=-1, mode=COMPACT, loops=TWO_BY_TWO),
        lambda x: padded(padded(padded(x, 16, -1), 32).reshape(2, 256), 32),
    ),
    "normal, in loops": (
        (np.int8, (2, 2, 2, 40)),
        Copy(2, 40, value=-1, loops=TWO_BY_TWO),
        lambda x: padded(padded(x, 24, -1).reshape(2, 256), 32),
    ),
    "a corner of five axes": (
        (np.int8, (2, 4, 3, 128, 126)),
        Copy(
            64, 126, loops=(2, 2, PLANE, TILE, 3 * PLANE, 2 * TILE), starts=((0, 0), (12 * PLANE, 4 * TILE))
        ),
        lambda x: padded(x[:, :2, :2, :64], 2).reshape(512, 128),
    ),
}


@asc.jit
def through_ub(x: asc.GlobalAddress, y: asc.GlobalAddress, y_size: int, copy: asc.ConstExpr):
    """Bring `x` into UB, and write all that is then there to `y`."""
    asc.init_soc_state()
    x_gm, y_gm = asc.GlobalTensor(), asc.GlobalTensor()
    x_gm.set_global_buffer(x)
    y_gm.set_global_buffer(y)
    local = asc.LocalTensor(x.dtype, asc.TPosition.VECIN, 0, y_size)

    if copy.loops:
        asc.duplicate(local, 0, y_size)  # nothing else writes the gaps between the loops' turns
        asc.set_flag(asc.HardEvent.V_MTE2)
        asc.wait_flag(asc.HardEvent.V_MTE2)
        asc.set_loop_mode_para(asc.LoopModeParams(*copy.loops), asc.DataCopyMVType.OUT_TO_UB)
    if copy.is_pad:
        padding = asc.DataCopyPadExtParams(x.dtype, True, 0, copy.right_padding, copy.value)
    else:  # which still pads, but with the core's own value
        asc.set_pad_value(copy.value)
        padding = asc.DataCopyPadExtParams(x.dtype, False, 0, copy.right_padding)
    pieces = asc.DataCopyExtParams(copy.pieces, copy.piece_bytes)
    for in_gm, in_ub in copy.starts:
        asc.data_copy_pad(local[in_ub:], x_gm[in_gm:], pieces, padding, mode=copy.mode)
    if copy.loops:
        asc.reset_loop_mode_para(asc.DataCopyMVType.OUT_TO_UB)
    asc.set_flag(asc.HardEvent.MTE2_MTE3)
    asc.wait_flag(asc.HardEvent.MTE2_MTE3)

    asc.data_copy_pad(y_gm, local, asc.DataCopyExtParams(1, y_size * y.dtype.sizeof()))
    asc.pipe_barrier(asc.PipeID.PIPE_ALL)


def main():
    rng = np.random.default_rng(0)
    for chip, scenarios in (("dav-2201", ON_BOTH_CHIPS), ("dav-3510", ON_BOTH_CHIPS | ON_3510)):
        for name, ((dtype, shape), copy, reference) in scenarios.items():
            x = rng.uniform(2, 127, shape).astype(dtype)  # unlike any filler
            expected = reference(x)
            y = np.full(expected.shape, -2, dtype)
            with ascgpu.configure(chip=chip):
                through_ub[1](x, y, y.size, copy)
            assert_close(y, expected, rtol=0, atol=0)
            print(f"{chip}: {name}: ok")
    return 0


if __name__ == "__main__":
    raise SystemExit(main())
