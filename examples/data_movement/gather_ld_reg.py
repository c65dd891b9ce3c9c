"""Three gathers, and what their indices count.

`asc.reg.gather` fills a register's lanes by element index, and `asc.reg.gather_b` fills its eight blocks by
byte offset. `asc.gather` goes from tensor to tensor, with a byte offset for each element.
"""

import numpy as np

import ascgpu
from ascgpu import asc
from ascgpu.testing import assert_close

TABLE = 1024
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
def elements_to_register(dst, table, indices):
    where, values = asc.reg.RegTensor(asc.uint16), asc.reg.RegTensor(table.dtype)
    every = asc.reg.create_mask(table.dtype)
    asc.reg.load_align(where, indices)
    asc.reg.gather(values, table, where, every)
    asc.reg.store_align(dst, values, every)


@asc.reg.vf
def blocks_to_register(dst, table, offsets):
    where, values = asc.reg.RegTensor(asc.uint32), asc.reg.RegTensor(table.dtype)
    asc.reg.load_align(where, offsets)  # it reads past the eight offsets, into lanes that gather_b ignores
    asc.reg.gather_b(values, table, where, asc.reg.create_mask(asc.uint32))
    asc.reg.store_align(dst, values, asc.reg.create_mask(table.dtype))


@asc.jit
def elements_to_tensor(dst, table, offsets):
    asc.gather(dst, table, offsets, src_base=0, count=LANES)


@asc.jit
def look_up(table, index, out, index_count: int, gather: asc.ConstExpr):
    asc.init_soc_state()
    ub = asc.LocalMemAllocator()
    out_local = ub.alloc(out.dtype, LANES)
    index_local, table_local = copy_in(ub, index, index_count), copy_in(ub, table, TABLE)
    hand_over(asc.HardEvent.MTE2_V)
    gather(out_local, table_local, index_local)
    hand_over(asc.HardEvent.V_MTE3)
    asc.data_copy(asc.GlobalTensor(out), out_local, LANES)
    asc.pipe_barrier(asc.PipeID.PIPE_ALL)


def main():
    rng = np.random.default_rng(0)
    table = rng.standard_normal(TABLE).astype(np.float16)
    elements = rng.integers(0, TABLE, LANES, np.uint32)
    blocks = rng.integers(0, TABLE // BLOCK, LANES // BLOCK, np.uint32)
    for gather, index, expected in (
        (elements_to_register, elements.astype(np.uint16), table[elements]),
        (blocks_to_register, blocks * BLOCK * table.itemsize, table.reshape(-1, BLOCK)[blocks].ravel()),
        (elements_to_tensor, elements * table.itemsize, table[elements]),
    ):
        out = np.zeros(LANES, np.float16)
        with ascgpu.configure(chip="dav-3510"):
            look_up[1](table, index, out, index.size, gather)
        assert_close(out, expected, rtol=0, atol=0)
        print(f"dav-3510: {gather.__name__}: ok")


if __name__ == "__main__":
    raise SystemExit(main())
