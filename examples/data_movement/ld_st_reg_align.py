"""Six ways to move registers to and from aligned addresses.

Each function adds x and y. The first three differ in how they find the next address, and the last three in
which elements a load puts in the lanes.
"""

import numpy as np

import ascgpu
from ascgpu import asc
from ascgpu.testing import assert_close

LENGTH = 1024
RAGGED_LENGTH = 1021
LANES = 128
BLOCK = 16
"""Halves in 32 bytes, as `LANES` is in a register."""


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
def registers():
    return asc.reg.RegTensor(asc.half), asc.reg.RegTensor(asc.half), asc.reg.create_mask(asc.half)


@asc.reg.vf
def by_offset(z, x, y):
    """Slice the tensors. The mask shrinks at the tail, so what lies past it is kept."""
    a, b, mask = registers()
    left = RAGGED_LENGTH
    for start in range(0, RAGGED_LENGTH, LANES):
        mask, left = asc.reg.update_mask(asc.half, left)
        asc.reg.load_align(a, x[start:])
        asc.reg.load_align(b, y[start:])
        asc.reg.add(a, a, b, mask)
        asc.reg.store_align(z[start:], a, mask)


@asc.reg.vf
def by_post_update(z, x, y):
    """Given a step, an access returns its pointer moved on."""
    a, b, every = registers()
    update = asc.reg.PostLiteral.POST_MODE_UPDATE
    for _ in range(LENGTH // LANES):
        x = asc.reg.load_align(a, x, LANES, post_mode=update)
        y = asc.reg.load_align(b, y, LANES, post_mode=update)
        asc.reg.add(a, a, b, every)
        z = asc.reg.store_align(z, a, LANES, every, post_mode=update)


@asc.reg.vf
def by_address_register(z, x, y):
    """One address register serves all three pointers, which stay put."""
    a, b, every = registers()
    for i in range(LENGTH // LANES):
        offset = asc.reg.create_addr_reg(asc.half, i, LANES)
        asc.reg.load_align(a, x, offset)
        asc.reg.load_align(b, y, offset)
        asc.reg.add(a, a, b, every)
        asc.reg.store_align(z, a, offset, every)


@asc.reg.vf
def every_second_block(z, x, y):
    """Strides count blocks: first between a register's eight, then from one register to the next."""
    a, b, every = registers()
    blocks = asc.reg.DataCopyMode.DATA_BLOCK_COPY
    for _ in range(LENGTH // (2 * LANES)):
        x = asc.reg.load_align(a, x, 2, 16, every, mode=blocks)
        y = asc.reg.load_align(b, y, 2, 16, every, mode=blocks)
        asc.reg.add(a, a, b, every)
        z = asc.reg.store_align(z, a, 1, 8, every, mode=blocks)


@asc.reg.vf
def broadcast(z, x, y):
    """One element of y fills all the lanes."""
    a, b, every = registers()
    for start in range(0, LENGTH, LANES):
        asc.reg.load_align(a, x[start:])
        asc.reg.load_align(b, y[start:], dist=asc.reg.LoadDist.DIST_BRC_B16)
        asc.reg.add(a, a, b, every)
        asc.reg.store_align(z[start:], a, every)


@asc.reg.vf
def upsample(z, x, y):
    """Each element fills two lanes, so a load reads half a register's worth."""
    a, b, every = registers()
    for start in range(0, LENGTH, LANES // 2):
        asc.reg.load_align(a, x[start:], dist=asc.reg.LoadDist.DIST_US_B16)
        asc.reg.load_align(b, y[start:], dist=asc.reg.LoadDist.DIST_US_B16)
        asc.reg.add(a, a, b, every)
        asc.reg.store_align(z[2 * start :], a, every)


@asc.jit
def add(x, y, z, outputs: int, vector_function: asc.ConstExpr):
    asc.init_soc_state()
    ub = asc.LocalMemAllocator()
    x_local, y_local, z_local = copy_in(ub, x, LENGTH), copy_in(ub, y, LENGTH), ub.alloc(z.dtype, outputs)
    asc.duplicate(z_local, 0, outputs)
    hand_over(asc.HardEvent.MTE2_V)
    vector_function(z_local, x_local, y_local)
    hand_over(asc.HardEvent.V_MTE3)
    asc.data_copy(asc.GlobalTensor(z), z_local, outputs)
    asc.pipe_barrier(asc.PipeID.PIPE_ALL)


def main():
    x, y = np.random.default_rng(0).standard_normal((2, LENGTH)).astype(np.float16)
    for vector_function, expected in (
        (by_offset, np.where(np.arange(LENGTH) < RAGGED_LENGTH, x + y, 0)),
        (by_post_update, x + y),
        (by_address_register, x + y),
        (every_second_block, (x + y).reshape(-1, BLOCK)[::2].ravel()),
        (broadcast, x + y[::LANES].repeat(LANES)),
        (upsample, (x + y).repeat(2)),
    ):
        z = np.full_like(expected, np.nan)
        with ascgpu.configure(chip="dav-3510"):
            add[1](x, y, z, z.size, vector_function)
        assert_close(z, expected, rtol=0, atol=0)
        print(f"dav-3510: {vector_function.__name__}, {z.size} outputs: ok")


if __name__ == "__main__":
    raise SystemExit(main())
