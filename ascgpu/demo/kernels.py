"""The kernels that `ascgpu demo` runs and the benchmarks time. They are ordinary user code."""

# mypy: ignore-errors
from ascgpu import asc

TILE_BYTES = 32 * 1024


@asc.jit
def copy_in(queue, source, count):
    """Bring `count` elements into one of the queue's buffers, and hand it to the vector unit."""
    local = queue.alloc_tensor(source.dtype)
    piece = asc.DataCopyExtParams(1, count * source.dtype.sizeof(), 0, 0, 0)
    asc.data_copy_pad(local, source, piece, asc.DataCopyPadExtParams(source.dtype, False, 0, 0, 0))
    queue.enque(local)
    return queue.deque(source.dtype)


@asc.jit
def copy_out(target, queue, local, count):
    queue.enque(local)
    local = queue.deque(target.dtype)
    asc.data_copy_pad(target, local, asc.DataCopyExtParams(1, count * target.dtype.sizeof(), 0, 0, 0))
    queue.free_tensor(local)


@asc.jit
def double_buffered(pipe, position, nbytes):
    queue = asc.TQue(position, 2)
    pipe.init_buffer(queue, 2, nbytes)
    return queue


@asc.jit
def add(x: asc.GlobalAddress, y: asc.GlobalAddress, z: asc.GlobalAddress, length: int):
    """z = x + y. Each core takes a run of tiles."""
    pipe = asc.TPipe()
    x_queue = double_buffered(pipe, asc.TPosition.VECIN, TILE_BYTES)
    y_queue = double_buffered(pipe, asc.TPosition.VECIN, TILE_BYTES)
    z_queue = double_buffered(pipe, asc.TPosition.VECOUT, TILE_BYTES)
    tile = TILE_BYTES // x.dtype.sizeof()
    share = asc.ceildiv(asc.ceildiv(length, tile), asc.get_block_num()) * tile
    first = asc.get_block_idx() * share
    for offset in range(first, min(first + share, length), tile):
        count = min(tile, length - offset)
        x_local = copy_in(x_queue, asc.GlobalTensor(x + offset), count)
        y_local = copy_in(y_queue, asc.GlobalTensor(y + offset), count)
        z_local = z_queue.alloc_tensor(z.dtype)
        asc.add(z_local, x_local, y_local, count)
        x_queue.free_tensor(x_local)
        y_queue.free_tensor(y_local)
        copy_out(asc.GlobalTensor(z + offset), z_queue, z_local, count)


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
