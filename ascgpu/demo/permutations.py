"""Gathering and scattering within rows, in registers. It is ordinary user code."""

# mypy: ignore-errors
from ascgpu import asc

from .kernels import TILE_BYTES, copy_in, copy_out, double_buffered


@asc.reg.vf
def gather_row(dst, src, index, count: int):
    """dst[i] = src[index[i]]"""
    lanes = asc.get_vec_len() // dst.dtype.sizeof()
    where, value = asc.reg.RegTensor(index.dtype), asc.reg.RegTensor(dst.dtype)
    left = count
    for i in range(asc.ceildiv(count, lanes)):
        mask, left = asc.reg.update_mask(dst.dtype, left)
        asc.reg.load_align(where, index[i * lanes :])
        asc.reg.gather(value, src, where, mask)
        asc.reg.store_align(dst[i * lanes :], value, mask)


@asc.reg.vf
def scatter_row(dst, src, index, count: int):
    """dst[index[i]] = src[i]"""
    lanes = asc.get_vec_len() // dst.dtype.sizeof()
    where, value = asc.reg.RegTensor(index.dtype), asc.reg.RegTensor(dst.dtype)
    left = count
    for i in range(asc.ceildiv(count, lanes)):
        mask, left = asc.reg.update_mask(dst.dtype, left)
        asc.reg.load_align(where, index[i * lanes :])
        asc.reg.load_align(value, src[i * lanes :])
        asc.reg.scatter(dst, value, where, mask)


@asc.jit
def permute_rows(x, index, out, rows: int, width: int, row_function: asc.ConstExpr):
    """Apply `gather_row` or `scatter_row` to each row. A row has at most `TILE_BYTES`."""
    pipe = asc.TPipe()
    x_queue = double_buffered(pipe, asc.TPosition.VECIN, TILE_BYTES)
    index_queue = double_buffered(pipe, asc.TPosition.VECIN, TILE_BYTES)
    out_queue = double_buffered(pipe, asc.TPosition.VECOUT, TILE_BYTES)
    share = asc.ceildiv(rows, asc.get_block_num())
    first = asc.get_block_idx() * share
    for row in range(first, min(first + share, rows)):
        x_local = copy_in(x_queue, asc.GlobalTensor(x + row * width), width)
        index_local = copy_in(index_queue, asc.GlobalTensor(index + row * width), width)
        out_local = out_queue.alloc_tensor(out.dtype)
        row_function(out_local, x_local, index_local, width)
        x_queue.free_tensor(x_local)
        index_queue.free_tensor(index_local)
        copy_out(asc.GlobalTensor(out + row * width), out_queue, out_local, width)
