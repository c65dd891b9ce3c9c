"""One large, many-core case for each family of data movement, against NumPy moving the same data."""

import numpy as np
import pytest

from ascgpu import asc
from ascgpu.asc import reg
from ascgpu.demo.workloads import random

ROWS, COLUMNS = 128, 128
TILE = ROWS * COLUMNS
"""The float16s that a core moves at a time. An array is a stack of such tiles."""
TARGET = {"native": 0.7}
P, EVENT = asc.TPosition, asc.HardEvent


@asc.jit
def order(event):
    asc.set_flag(event)
    asc.wait_flag(event)


@asc.jit
def each_tile(x, out, tiles, out_tile, move: asc.ConstExpr):
    share = asc.ceildiv(tiles, asc.get_block_num() * asc.get_task_ratio())
    for tile in range(asc.get_block_idx() * share, min(tiles, (asc.get_block_idx() + 1) * share)):
        move(asc.GlobalTensor(out + tile * out_tile, out_tile), asc.GlobalTensor(x + tile * TILE, TILE))
        asc.pipe_barrier(asc.PipeID.PIPE_ALL)


@asc.jit
def ub(slot, dtype: asc.ConstExpr = asc.half):
    return asc.LocalTensor(dtype, P.VECCALC, slot * 4 * TILE, 4 * TILE // dtype.sizeof())


@asc.jit
def then_out(out, local):
    asc.pipe_barrier(asc.PipeID.PIPE_ALL)
    asc.data_copy(out, local, out.get_size())


@asc.jit
def brought_in(x):
    asc.data_copy(ub(0), x, TILE)
    order(EVENT.MTE2_V)
    return ub(0)


@asc.jit
def by_pieces(out, x):
    asc.data_copy(ub(0), x, asc.DataCopyParams(ROWS, 6, 2, 0))
    then_out(out, ub(0))


@asc.jit
def by_slices(out, x):
    source = [asc.SliceInfo(5, 124, 24, 3, COLUMNS), asc.SliceInfo(0, ROWS - 2, 1, 1, ROWS)]
    asc.data_copy(ub(0), x, [asc.SliceInfo(0, 95, 0, 3, 96), asc.SliceInfo(0, 63, 0, 1, 64)], source, 2)
    then_out(out, ub(0))


@asc.jit
def padded(out, x):
    asc.data_copy_pad(
        ub(0), x, asc.DataCopyExtParams(ROWS, 202, 54), asc.DataCopyPadExtParams(asc.half, True, 3, 8, 1)
    )
    then_out(out, ub(0))


@asc.jit
def compact(out, x):
    asc.set_loop_mode_para(asc.LoopModeParams(2, 1, TILE, 6464, 0, 0), asc.DataCopyMVType.OUT_TO_UB)
    pieces, padding = asc.DataCopyExtParams(32, 202, 54), asc.DataCopyPadExtParams(asc.half)
    asc.data_copy_pad(ub(0), x, pieces, padding, mode=asc.PaddingMode.Compact)
    asc.reset_loop_mode_para(asc.DataCopyMVType.OUT_TO_UB)
    then_out(out, ub(0))


@asc.jit
def nddma_padding(out, x):
    info = asc.NdDmaLoopInfo([1, COLUMNS], [1, COLUMNS + 16], [COLUMNS, ROWS], [5, 2], [11, 2])
    asc.data_copy(ub(0), x, asc.NdDmaParams(info), config=asc.NdDmaConfig(True))
    then_out(out, ub(0))


@asc.jit
def nddma_transpose(out, x):
    asc.data_copy(ub(0), x, asc.NdDmaParams(asc.NdDmaLoopInfo([COLUMNS, 1], [1, ROWS], [ROWS, COLUMNS])))
    then_out(out, ub(0))


@asc.jit
def to_nz(local, x):
    asc.data_copy(local, x, asc.Nd2NzParams(1, ROWS, COLUMNS, 0, COLUMNS, ROWS, 1))


@asc.jit
def nd_to_nz(out, x):
    to_nz(ub(0), x)
    then_out(out, ub(0))


@asc.jit
def nz_to_nd(out, x):
    local = brought_in(x)
    order(EVENT.MTE2_MTE3)
    asc.data_copy(out, local, asc.Nz2NdParamsFull(1, ROWS, COLUMNS, 1, ROWS, COLUMNS))


@asc.jit
def copy_in_ub(out, x):
    asc.copy(ub(1), brought_in(x), 64, ROWS, asc.CopyRepeatParams(1, 2, 4, 8))
    then_out(out, ub(1))


@asc.jit
def gather_in_ub(out, x):
    """Each row of the tile holds 64 uint32 byte offsets, which pick from the tile itself."""
    local = brought_in(x)
    asc.gather(ub(1), local, local.reinterpret_cast(asc.uint32), 0, TILE // 2)
    then_out(out, ub(1))


def on_registers(function):
    @asc.jit
    def move(out, x):
        function(ub(1), brought_in(x))
        then_out(out, ub(1))

    return move


@asc.reg.vf
def deinterleave(dst, src):
    even, odd, whole = reg.RegTensor(asc.half), reg.RegTensor(asc.half), reg.create_mask(asc.half)
    for step in range(TILE // 256):
        src = reg.load_align(even, odd, src, 256, dist=reg.LoadDist.DIST_DINTLV_B16)
        reg.store_align(dst[step * 128 :], even, whole)
        reg.store_align(dst[TILE // 2 + step * 128 :], odd, whole)


@asc.reg.vf
def upsample(dst, src):
    value, whole = reg.RegTensor(asc.half), reg.create_mask(asc.half)
    for _ in range(TILE // 64):
        src = reg.load_align(value, src, 64, dist=reg.LoadDist.DIST_US_B16)
        dst = reg.store_align(dst, value, 128, whole)


@asc.reg.vf
def block_strided(dst, src):
    value, whole = reg.RegTensor(asc.half), reg.create_mask(asc.half)
    for step in range(TILE // 128):
        reg.load_align(value, src[step % 16 * 1024 + step // 16 * 16 :], 8, whole)
        reg.store_align(dst[step // 16 * 2048 + step % 16 * 128 :], value, whole)


@asc.reg.vf
def unaligned(dst, src):
    value, reader, writer = reg.RegTensor(asc.half), reg.UnalignRegForLoad(), reg.UnalignRegForStore()
    src = src[3:]
    reg.load_unalign_pre(reader, src)
    for _ in range(ROWS):
        src = reg.load_unalign(value, reader, src, COLUMNS)
        dst = reg.store_unalign(dst, value, writer, 101)
    reg.store_unalign_post(dst, writer)


@asc.reg.vf
def under_loaded_masks(dst, src):
    """Each row is its own mask: its first 32 bytes."""
    value, zero, mask, whole = (
        reg.RegTensor(asc.half),
        reg.RegTensor(asc.half),
        reg.MaskReg(),
        reg.create_mask(asc.half),
    )
    reg.duplicate(zero, 0)
    for _ in range(ROWS):
        reg.load_align(mask, src)
        src = reg.load_align(value, src, COLUMNS)
        reg.select(value, value, zero, mask)
        dst = reg.store_align(dst, value, COLUMNS, whole)


def numpy_masked(x, out):
    bits = np.unpackbits(x[:, :, :16].view(np.uint8), axis=2, bitorder="little")[:, :, ::2]
    np.multiply(x.view(np.uint16), bits, out=out.view(np.uint16))


def numpy_padded(x, out):
    out[:, :, :3], out[:, :, 3:104], out[:, :, 104:] = 1, x[:, :, :101], 1


def numpy_edges(x, out):
    out[:, 2:-2, 5:-11], out[:, 2:-2, :5], out[:, 2:-2, -11:] = x, x[:, :, :1], x[:, :, -1:]
    out[:, :2], out[:, -2:] = out[:, 2:3], out[:, -3:-2]


def numpy_slices(x, out):
    out[:, :, :48], out[:, :, 48:] = x[:, ::2, 5:53], x[:, ::2, 77:125]


def numpy_gather(x, out):
    flat = x.reshape(len(x), -1)
    out[...] = np.take_along_axis(flat, flat.view(np.uint32) >> 1, 1)


def copying(view):
    return view(np.empty((1, ROWS, COLUMNS), np.float16)).shape[1:], lambda x, out: np.copyto(out, view(x))


FAMILIES = {
    "data_copy in pieces": (by_pieces, *copying(lambda x: x[:, :, :96])),
    "data_copy by slices": (by_slices, (64, 96), numpy_slices),
    "data_copy_pad": (padded, (ROWS, 112), numpy_padded),
    "data_copy_pad, compact, in loop mode": (
        compact,
        *copying(lambda x: x.reshape(-1, 2, 64, COLUMNS)[:, :, :32, :101]),
    ),
    "NDDMA with padding": (nddma_padding, (ROWS + 4, COLUMNS + 16), numpy_edges),
    "NDDMA transposing": (nddma_transpose, *copying(lambda x: x.swapaxes(1, 2))),
    "ND to NZ": (nd_to_nz, *copying(lambda x: x.reshape(-1, ROWS, 8, 16).swapaxes(1, 2))),
    "NZ to ND": (nz_to_nd, *copying(lambda x: x.reshape(-1, 8, ROWS, 16).swapaxes(1, 2))),
    "copy in UB": (copy_in_ub, *copying(lambda x: x.reshape(-1, ROWS, 8, 16)[:, :, ::2])),
    "gather in UB": (gather_in_ub, (TILE // 2,), numpy_gather),
    "Reg deinterleaving load": (
        on_registers(deinterleave),
        *copying(lambda x: x.reshape(-1, TILE // 2, 2).swapaxes(1, 2)),
    ),
    "Reg upsampling load": (
        on_registers(upsample),
        (TILE, 2),
        lambda x, out: np.stack([x.reshape(-1, TILE)] * 2, 2, out=out),
    ),
    "Reg block-strided load": (
        on_registers(block_strided),
        *copying(lambda x: x.reshape(-1, ROWS, 8, 16).swapaxes(1, 2)),
    ),
    "Reg unaligned load and store": (on_registers(unaligned), *copying(lambda x: x[:, :, 3:104])),
    "Reg mask load and select": (on_registers(under_loaded_masks), (ROWS, COLUMNS), numpy_masked),
}


def workload(device, move, numpy, x, shape, dtype=np.float16, blocks=None):
    def launch(source, target):
        each_tile[blocks or device.cores](source, target, len(x), int(np.prod(shape)), move)

    def reference(x, out):
        numpy(x, out)
        return out

    return device.workload(launch, reference, x, np.zeros((len(x), *shape), dtype))


@pytest.mark.parametrize("family", FAMILIES)
def test_on_vector_cores(compare, device, large, family):
    move, shape, numpy = FAMILIES[family]
    x = random((2 * large // TILE, ROWS, COLUMNS), np.float16)
    if move is gather_in_ub:
        x.view(np.uint32)[...] &= 2 * TILE - 2
    compare(family, workload(device, move, numpy, x, shape), TARGET)


@asc.jit
def square_and_quantise(out, l1):
    """out = int8(l1 @ l1 / 4), a tile at a time."""
    left, right = asc.LocalTensor(asc.half, P.A2, 0, TILE), asc.LocalTensor(asc.half, P.B2, 0, TILE)
    sums = asc.LocalTensor(asc.float32, P.CO1, 0, TILE)
    asc.load_data(left, l1, asc.LoadData2DParamsV2(0, 0, 8, 8, 8, 8))
    asc.load_data(right, l1, asc.LoadData2DParamsV2(0, 0, 8, 8, 8, 8, if_transpose=True))
    order(EVENT.MTE1_M)
    asc.mmad(sums, left, right, asc.MmadParams(ROWS, COLUMNS, COLUMNS))
    order(EVENT.M_FIX)
    asc.fixpipe(
        out,
        sums,
        asc.FixpipeParamsV220(COLUMNS, ROWS, ROWS, COLUMNS, asc.QuantModes.QF322B8_PRE, 1 << 46 | 0x3E800000),
    )


@asc.jit
def cube_alone(out, x):
    l1 = asc.LocalTensor(asc.half, P.A1, 0, TILE)
    to_nz(l1, x)
    order(EVENT.MTE2_MTE1)
    square_and_quantise(out, l1)


@asc.jit
def fed_by_vector_cores(x, out, tiles):
    l1, half = asc.LocalTensor(asc.half, P.A1, 0, TILE), asc.get_sub_block_idx() * (ROWS // 2)
    block = asc.get_block_idx() // asc.get_task_ratio()
    for tile in range(block, tiles, asc.get_block_num()):
        if asc.ascend_is_aic():
            asc.cross_core_wait_flag(0, 2)
            square_and_quantise(asc.GlobalTensor(out + tile * TILE, TILE), l1)
            asc.cross_core_set_flag(1, 2, asc.PipeID.PIPE_MTE1)
        else:
            asc.data_copy(ub(0), asc.GlobalTensor(x + tile * TILE + half * COLUMNS), TILE // 2)
            order(EVENT.MTE2_MTE3)
            asc.data_copy(l1[half * 16 :], ub(0), asc.Nd2NzParams(1, ROWS // 2, COLUMNS, 0, COLUMNS, ROWS, 1))
            asc.cross_core_set_flag(0, 2, asc.PipeID.PIPE_MTE3)
            asc.cross_core_wait_flag(1, 2)
        asc.pipe_barrier(asc.PipeID.PIPE_ALL)


def numpy_square(x, out):
    wide = x.astype(np.float32)
    sums = wide @ wide
    sums *= 0.25
    np.copyto(out, np.clip(np.rint(sums, out=sums), -128, 127, out=sums), casting="unsafe")
    return out


@pytest.mark.parametrize("mixed", [False, True])
def test_on_cube_cores(compare, device, large, mixed):
    x, blocks = np.rint(random((large // TILE, ROWS, COLUMNS), np.float16)), device.cores // 2
    if mixed:
        job = device.workload(
            lambda *pointers: fed_by_vector_cores[blocks](*pointers, len(x)),
            numpy_square,
            x,
            np.zeros(x.shape, np.int8),
        )
    else:
        job = workload(device, cube_alone, numpy_square, x, x.shape[1:], np.int8, blocks)
    compare(
        f"{'UB to L1 with cross-core flags' if mixed else 'GM to L1'}, load_data, mmad, quantising fixpipe",
        job,
        TARGET,
    )
