"""The add that `ascgpu demo` runs and the benchmarks time, and its copies. It is ordinary user code."""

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
