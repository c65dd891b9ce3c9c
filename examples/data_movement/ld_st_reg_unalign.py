"""Registers at addresses that are not multiples of 32.

An unaligned register carries the odd bytes from one access to the next. `load_unalign_pre` fills it before a
run of loads, and `store_unalign_post` empties it after a run of stores.
"""

import numpy as np

import ascgpu
from ascgpu import asc
from ascgpu.testing import assert_close

LENGTH, FIRST, COUNT = 1024, 1, 128
ROWS, WIDTH, BLOCKS = 14, 255, 4
GROUP = 16
"""The uint16s in 32 bytes, which `reduce_data_block` makes into one."""
GROUPS = asc.ceildiv(WIDTH, GROUP)


@asc.jit
def hand_over(event):
    asc.set_flag(event, 0)
    asc.wait_flag(event, 0)


@asc.reg.vf
def copy_span(dst, src):
    lanes, values = asc.get_vec_len() // src.dtype.sizeof(), asc.reg.RegTensor(src.dtype)
    head, tail = asc.reg.UnalignRegForLoad(), asc.reg.UnalignRegForStore()
    asc.reg.load_unalign_pre(head, src)
    for _ in range(COUNT // lanes):
        src = asc.reg.load_unalign(values, head, src, lanes)
        dst = asc.reg.store_unalign(dst, values, tail, lanes)
    asc.reg.store_unalign_post(dst, tail)


@asc.jit
def keep_span(x, y):
    asc.init_soc_state()
    ub = asc.LocalMemAllocator()
    x_local, y_local = ub.alloc(x.dtype, LENGTH), ub.alloc(y.dtype, LENGTH)
    asc.data_copy(x_local, asc.GlobalTensor(x), LENGTH)
    asc.duplicate(y_local, 0, LENGTH)
    hand_over(asc.HardEvent.MTE2_V)
    copy_span(y_local[FIRST:], x_local[FIRST:])
    hand_over(asc.HardEvent.V_MTE3)
    asc.data_copy(asc.GlobalTensor(y), y_local, LENGTH)
    asc.pipe_barrier(asc.PipeID.PIPE_ALL)


@asc.reg.vf
def group_maxima(dst, src, rows):
    """Rows lie end to end, so most start inside a block; and a register's maxima fill only half of one."""
    lanes = asc.get_vec_len() // src.dtype.sizeof()
    values, maxima = asc.reg.RegTensor(src.dtype), asc.reg.RegTensor(dst.dtype)
    head, tail = asc.reg.UnalignRegForLoad(), asc.reg.UnalignRegForStore()
    for row in range(rows):
        cursor, left = src[row * WIDTH :], WIDTH
        asc.reg.load_unalign_pre(head, cursor)
        for _ in range(asc.ceildiv(WIDTH, lanes)):
            in_row, left = asc.reg.update_mask(src.dtype, left)
            cursor = asc.reg.load_unalign(values, head, cursor, lanes)
            asc.reg.reduce_data_block(maxima, values, in_row, type=asc.reg.ReduceType.MAX)
            dst = asc.reg.store_unalign(dst, maxima, tail, lanes // GROUP)
    asc.reg.store_unalign_post(dst, tail)


@asc.jit
def max_pool(x, y):
    asc.init_soc_state()
    share = asc.ceildiv(ROWS, asc.get_block_num())
    first = asc.get_block_idx() * share
    rows = min(share, ROWS - first)
    ub = asc.LocalMemAllocator()
    x_local, y_local = ub.alloc(x.dtype, share * GROUPS * GROUP), ub.alloc(y.dtype, share * GROUPS)

    all_rows = asc.DataCopyExtParams(1, rows * WIDTH * x.dtype.sizeof(), 0, 0, 0)
    any_filler = asc.DataCopyPadExtParams(x.dtype, False, 0, 0, 0)  # the mask keeps it out of the result
    asc.data_copy_pad(x_local, asc.GlobalTensor(x + first * WIDTH), all_rows, any_filler)
    hand_over(asc.HardEvent.MTE2_V)
    group_maxima(y_local, x_local, rows)
    hand_over(asc.HardEvent.V_MTE3)
    asc.data_copy(asc.GlobalTensor(y + first * GROUPS), y_local, rows * GROUPS)
    asc.pipe_barrier(asc.PipeID.PIPE_ALL)


def check_keep_span(rng):
    x = rng.standard_normal(LENGTH, np.float32)
    y = np.full_like(x, np.nan)
    keep_span[1](x, y)
    assert_close(y, np.pad(x[FIRST : FIRST + COUNT], (FIRST, LENGTH - FIRST - COUNT)), rtol=0, atol=0)
    print(f"dav-3510: copy {COUNT} floats from element {FIRST} on: ok")


def check_max_pool(rng):
    x, y = rng.integers(0, 1 << 16, (ROWS, WIDTH), np.uint16), np.zeros((ROWS, GROUPS), np.uint16)
    max_pool[BLOCKS](x, y)
    assert_close(y, np.maximum.reduceat(x, range(0, WIDTH, GROUP), axis=1), rtol=0, atol=0)
    print(f"dav-3510: maxima of {GROUP} in rows of {WIDTH}, on {BLOCKS} blocks: ok")


def main():
    rng = np.random.default_rng(0)
    with ascgpu.configure(chip="dav-3510"):
        check_keep_span(rng)
        check_max_pool(rng)


if __name__ == "__main__":
    raise SystemExit(main())
