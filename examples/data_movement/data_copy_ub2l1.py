"""Feed the cube from the vector cores, through the direct path from UB to L1 that dav-3510 has.

A block has one cube core and two vector cores, and all three reach its L1. One vector core brings A and the
other B, so they write different bytes. The cube wants NZ: groups of 16 columns, one group after another.
"""

import numpy as np

import ascgpu
from ascgpu import asc
from ascgpu.testing import assert_close

SIDE = 32  # of all three matrices
SIZE = SIDE * SIDE
GROUP = 16  # the halves in a block
GROUPS = SIDE // GROUP
OPERANDS_READY = 8  # a cross-core flag


@asc.jit
def order(event):
    """Hold the event's second pipe until its first has finished all its work so far."""
    asc.set_flag(event)
    asc.wait_flag(event)


@asc.jit
def rearrange_to_nz(nz, rows):
    """One copy for each group of columns, which takes one block from every row."""
    one_block_of_each_row = asc.DataCopyParams(block_count=SIDE, block_len=1, src_stride=GROUPS - 1)
    for group in range(GROUPS):
        address = nz.get_phy_addr(group * SIDE * GROUP)
        columns = asc.LocalTensor(nz.dtype, asc.TPosition.VECOUT, address, SIDE * GROUP)
        asc.data_copy(columns, rows[group * GROUP :], one_block_of_each_row)


@asc.jit
def bring_to_l1(l1, matrix, is_nz: asc.ConstExpr):
    ub = asc.LocalMemAllocator()
    nz = ub.alloc(matrix.dtype, SIZE)
    if is_nz:
        asc.data_copy(nz, asc.GlobalTensor(matrix, SIZE), SIZE)
        order(asc.HardEvent.MTE2_MTE3)
    else:
        rows = ub.alloc(matrix.dtype, SIZE)
        asc.data_copy(rows, asc.GlobalTensor(matrix, SIZE), SIZE)
        order(asc.HardEvent.MTE2_V)
        rearrange_to_nz(nz, rows)
        order(asc.HardEvent.V_MTE3)
    asc.data_copy(l1, nz, SIZE)


@asc.jit
def multiply(c, a_l1, b_l1):
    a_l0 = asc.LocalTensor(a_l1.dtype, asc.TPosition.A2, 0, SIZE)
    b_l0 = asc.LocalTensor(b_l1.dtype, asc.TPosition.B2, 0, SIZE)
    c_l0 = asc.LocalTensor(c.dtype, asc.TPosition.CO1, 0, SIZE)
    whole = asc.LoadData2DParamsV2(m_step=GROUPS, k_step=GROUPS, src_stride=GROUPS, dst_stride=GROUPS)
    asc.load_data(a_l0, a_l1, whole)
    whole.if_transpose = True  # L0B holds B column by column
    asc.load_data(b_l0, b_l1, whole)
    order(asc.HardEvent.MTE1_M)
    asc.mmad(c_l0, a_l0, b_l0, asc.MmadParams(m=SIDE, n=SIDE, k=SIDE))
    order(asc.HardEvent.M_FIX)
    params = asc.FixpipeParamsV220(n_size=SIDE, m_size=SIDE, src_stride=SIDE, dst_stride=SIDE)
    asc.fixpipe(asc.GlobalTensor(c, SIZE), c_l0, params, asc.FixpipeConfig.cfg_row_major)


@asc.jit(kernel_type=asc.KernelType.MIX_AIC_1_2)
def matmul(a: asc.GlobalAddress, b: asc.GlobalAddress, c: asc.GlobalAddress, is_nz: asc.ConstExpr):
    asc.init_soc_state()
    l1 = asc.LocalMemAllocator(asc.Hardware.L1)
    a_l1, b_l1 = l1.alloc(asc.TPosition.A1, a.dtype, SIZE), l1.alloc(asc.TPosition.B1, b.dtype, SIZE)
    if asc.ascend_is_aiv():
        if asc.get_sub_block_idx() == 0:
            bring_to_l1(a_l1, a, is_nz)
        else:
            bring_to_l1(b_l1, b, is_nz)
        asc.cross_core_set_flag(OPERANDS_READY, mode_id=2, pipe=asc.PipeID.PIPE_MTE3)
    if asc.ascend_is_aic():
        asc.cross_core_wait_flag(OPERANDS_READY, mode_id=2)  # in this mode, for both vector cores
        multiply(c, a_l1, b_l1)
    asc.pipe_barrier(asc.PipeID.PIPE_ALL)


def as_nz(matrix):
    return np.stack(np.hsplit(matrix, GROUPS))


def main():
    rng = np.random.default_rng(0)
    for name, is_nz in (("inputs already in NZ", True), ("row-major inputs", False)):
        a, b = (rng.integers(-16, 17, (2, SIDE, SIDE)) / 4).astype(np.float16)  # so that the sums are exact
        inputs = (as_nz(a), as_nz(b)) if is_nz else (a, b)
        c = np.zeros((SIDE, SIDE), np.float32)
        with ascgpu.configure(chip="dav-3510"):
            matmul[1](*inputs, c, is_nz)
        assert_close(c, a.astype(np.float32) @ b.astype(np.float32), rtol=0, atol=0)
        print(f"dav-3510: {name}: ok")
    return 0


if __name__ == "__main__":
    raise SystemExit(main())
