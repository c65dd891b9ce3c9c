"""Moving bits from a data register into a mask.

A mask has a bit for each byte, but conditions are best kept packed, with a bit for each element.
`mask_gen_with_reg_tensor` makes the one from the other: for a 32-bit type it repeats each of 64 bits four
times.
"""

import numpy as np

import ascgpu
from ascgpu import asc
from ascgpu.testing import assert_close

MASK_BYTES = 32
LANES = 64
LENGTH = 256
WORD_BITS = 32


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
def store_as_mask(dst, words):
    packed, mask = asc.reg.RegTensor(asc.int32), asc.reg.MaskReg()
    asc.reg.load_align(packed, words)
    asc.reg.mask_gen_with_reg_tensor(asc.int32, mask, packed, offset=0)
    asc.reg.store_align(dst, mask)


@asc.jit
def expand(words, mask):
    asc.init_soc_state()
    ub = asc.LocalMemAllocator()
    words_local, mask_local = copy_in(ub, words, LANES), ub.alloc(mask.dtype, MASK_BYTES)
    hand_over(asc.HardEvent.MTE2_V)
    store_as_mask(mask_local, words_local)
    hand_over(asc.HardEvent.V_MTE3)
    asc.data_copy(asc.GlobalTensor(mask), mask_local, MASK_BYTES)
    asc.pipe_barrier(asc.PipeID.PIPE_ALL)


@asc.reg.vf
def select_lanes(z, x, y, words):
    from_x, from_y = asc.reg.RegTensor(x.dtype), asc.reg.RegTensor(y.dtype)
    chosen = asc.reg.RegTensor(z.dtype)
    take_x, every = asc.reg.MaskReg(), asc.reg.create_mask(z.dtype)
    packed, head = asc.reg.RegTensor(asc.int32), asc.reg.UnalignRegForLoad()
    asc.reg.load_unalign_pre(head, words)
    for start in range(0, LENGTH, LANES):
        # A turn uses only 8 bytes of conditions, which is too short a step for an aligned load.
        words = asc.reg.load_unalign(packed, head, words, LANES // WORD_BITS)
        asc.reg.mask_gen_with_reg_tensor(asc.int32, take_x, packed)
        asc.reg.load_align(from_x, x[start:])
        asc.reg.load_align(from_y, y[start:])
        asc.reg.select(chosen, from_x, from_y, take_x)
        asc.reg.store_align(z[start:], chosen, every)


@asc.jit
def select(x, y, words, z):
    asc.init_soc_state()
    ub = asc.LocalMemAllocator()
    words_local = copy_in(ub, words, LENGTH // WORD_BITS)
    x_local, y_local, z_local = copy_in(ub, x, LENGTH), copy_in(ub, y, LENGTH), ub.alloc(z.dtype, LENGTH)
    hand_over(asc.HardEvent.MTE2_V)
    select_lanes(z_local, x_local, y_local, words_local)
    hand_over(asc.HardEvent.V_MTE3)
    asc.data_copy(asc.GlobalTensor(z), z_local, LENGTH)
    asc.pipe_barrier(asc.PipeID.PIPE_ALL)


def pack(bits):
    return np.packbits(bits, bitorder="little")


def check_expand(rng):
    bits, mask = rng.random(LANES * WORD_BITS) < 0.5, np.zeros(MASK_BYTES, np.uint8)
    expand[1](pack(bits).view(np.int32), mask)
    assert_close(mask, pack(bits[:LANES].repeat(4)), rtol=0, atol=0)
    print("dav-3510: a mask from a register's first 64 bits: ok")


def check_select(rng):
    x, y = rng.standard_normal((2, LENGTH), np.float32)
    take_x, z = rng.random(LENGTH) < 0.5, np.zeros_like(x)
    select[1](x, y, pack(take_x).view(np.int32), z)
    assert_close(z, np.where(take_x, x, y), rtol=0, atol=0)
    print("dav-3510: select by packed conditions: ok")


def main():
    rng = np.random.default_rng(0)
    with ascgpu.configure(chip="dav-3510"):
        check_expand(rng)
        check_select(rng)


if __name__ == "__main__":
    raise SystemExit(main())
