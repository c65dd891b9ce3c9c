"""Masks in memory.

A mask register has one bit for each byte of a data register, and is loaded and stored as 32 bytes, lowest bit
first. A lane follows the bit of its first byte: lane i of float32 follows bit 4i.
"""

import numpy as np

import ascgpu
from ascgpu import asc
from ascgpu.testing import assert_close

REGISTER_BYTES = 256
MASK_BYTES = REGISTER_BYTES // 8
MARK = 2
FLOATS = 256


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
def mark_lanes(data, bits):
    """Mark the bytes that `bits` picks, then replace `bits` with a full mask."""
    picked, marks = asc.reg.MaskReg(), asc.reg.RegTensor(asc.uint8)
    asc.reg.load_align(picked, bits)
    asc.reg.duplicate(marks, MARK, picked)
    asc.reg.store_align(data, marks, picked)
    asc.reg.local_mem_bar(asc.reg.MemType.VEC_LOAD, asc.reg.MemType.VEC_STORE)
    asc.reg.store_align(bits, asc.reg.create_mask(asc.uint8, asc.reg.MaskPattern.ALL))


@asc.jit
def mark(data, bits):
    asc.init_soc_state()
    ub = asc.LocalMemAllocator()
    data_local, bits_local = copy_in(ub, data, REGISTER_BYTES), copy_in(ub, bits, MASK_BYTES)
    hand_over(asc.HardEvent.MTE2_V)
    mark_lanes(data_local, bits_local)
    hand_over(asc.HardEvent.V_MTE3)
    asc.data_copy(asc.GlobalTensor(data), data_local, REGISTER_BYTES)
    asc.data_copy(asc.GlobalTensor(bits), bits_local, MASK_BYTES)
    asc.pipe_barrier(asc.PipeID.PIPE_ALL)


@asc.reg.vf
def select_lanes(z, x, y, bits):
    from_x, from_y = asc.reg.RegTensor(x.dtype), asc.reg.RegTensor(y.dtype)
    chosen = asc.reg.RegTensor(z.dtype)
    take_x, every = asc.reg.MaskReg(), asc.reg.create_mask(z.dtype)
    for start in range(0, FLOATS, REGISTER_BYTES // z.dtype.sizeof()):
        bits = asc.reg.load_align(take_x, bits, MASK_BYTES)  # with a step, it returns the moved pointer
        asc.reg.load_align(from_x, x[start:])
        asc.reg.load_align(from_y, y[start:])
        asc.reg.select(chosen, from_x, from_y, take_x)
        asc.reg.store_align(z[start:], chosen, every)


@asc.jit
def select(x, y, bits, z):
    asc.init_soc_state()
    ub = asc.LocalMemAllocator()
    x_local, y_local, z_local = copy_in(ub, x, FLOATS), copy_in(ub, y, FLOATS), ub.alloc(z.dtype, FLOATS)
    bits_local = copy_in(ub, bits, FLOATS * z.dtype.sizeof() // 8)
    hand_over(asc.HardEvent.MTE2_V)
    select_lanes(z_local, x_local, y_local, bits_local)
    hand_over(asc.HardEvent.V_MTE3)
    asc.data_copy(asc.GlobalTensor(z), z_local, FLOATS)
    asc.pipe_barrier(asc.PipeID.PIPE_ALL)


def check_mark(rng):
    data = rng.integers(MARK + 1, 256, REGISTER_BYTES, np.uint8)
    picked = np.isin(np.arange(REGISTER_BYTES), (0, 248))
    bits, expected = np.packbits(picked, bitorder="little"), np.where(picked, MARK, data)
    mark[1](data, bits)
    assert_close(data, expected, rtol=0, atol=0)
    assert_close(bits, np.full(MASK_BYTES, 0xFF), rtol=0, atol=0)
    print("dav-3510: load a mask, store under it, store a mask: ok")


def check_select(rng):
    x, y = rng.standard_normal((2, FLOATS), np.float32)
    bit_for_each_byte, z = rng.random(x.nbytes) < 0.5, np.zeros_like(x)
    select[1](x, y, np.packbits(bit_for_each_byte, bitorder="little"), z)
    assert_close(z, np.where(bit_for_each_byte[::4], x, y), rtol=0, atol=0)
    print("dav-3510: select by a stream of masks: ok")


def main():
    rng = np.random.default_rng(0)
    with ascgpu.configure(chip="dav-3510"):
        check_mark(rng)
        check_select(rng)


if __name__ == "__main__":
    raise SystemExit(main())
