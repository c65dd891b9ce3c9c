"""The plumbing of kernels that work along the rows of a matrix. It is ordinary user code."""

# mypy: ignore-errors
from ascgpu import asc, chips, config, dtypes

from .kernels import TILE_BYTES


class RowTiling(asc.Struct):
    rows = asc.Field(asc.int32)
    width = asc.Field(asc.int32)
    pitch = asc.Field(asc.int32)
    """Elements from one row to the next in UB, where each starts a block."""
    tile_rows = asc.Field(asc.int32)
    buffers = asc.Field(asc.int32)
    """In each queue: two, so that copies overlap the arithmetic, unless a row is too wide for that."""


def plan_rows(dtype, rows, width, own_bytes):
    """How many cores to launch, and their tiling.

    `own_bytes(tile_rows, pitch, size)` is how much UB the kernel needs beyond what `for_each_tile` takes,
    for elements of `size` bytes.
    """
    chip, size = chips.BY_NAME[config.requested().chip], dtypes.of(dtype).size
    pitch = -(-width * size // chips.BLOCK) * chips.BLOCK // size
    tile_rows = max(1, TILE_BYTES // (4 * pitch))
    elements = tile_rows * pitch
    free = chip.memories["UB"] - own_bytes(tile_rows, pitch, size) - (4 * elements if size < 4 else 0)
    buffers = min(2, free // (2 * elements * size))
    if buffers < 1:
        raise ValueError(f"rows of {width} do not fit in the UB of {chip}")
    tiling = RowTiling(rows=rows, width=width, pitch=pitch, tile_rows=tile_rows, buffers=buffers)
    return max(1, min(-(-rows // tile_rows), chip.vector_cores)), tiling


@asc.jit
def workspace(pipe, dtype: asc.ConstExpr, count):
    buffer = asc.TBuf(asc.TPosition.VECCALC)
    pipe.init_buffer(buffer, count * dtype.sizeof())
    return buffer.get(dtype)


@asc.jit
def then():
    """The next vector instruction depends on the last."""
    asc.pipe_barrier(asc.PipeID.PIPE_V)


@asc.jit
def global_tensor(pointer):
    tensor = asc.GlobalTensor()
    tensor.set_global_buffer(pointer)
    return tensor


@asc.jit
def for_each_tile(pipe, x, y, tiling, compute: asc.ConstExpr, tensors):
    """Call `compute(dst, src, rows, tiling, *tensors)` on each of this core's tiles, as float32.

    For a 16-bit type `dst` is `src`.
    """
    dtype, elements = x.dtype, tiling.tile_rows * tiling.pitch
    x_queue, y_queue = asc.TQue(asc.TPosition.VECIN, 1), asc.TQue(asc.TPosition.VECOUT, 1)
    pipe.init_buffer(x_queue, tiling.buffers, elements * dtype.sizeof())
    pipe.init_buffer(y_queue, tiling.buffers, elements * dtype.sizeof())
    if dtype != asc.float32:
        wide = workspace(pipe, asc.float32, elements)
    share = asc.ceildiv(tiling.rows, asc.get_block_num())
    first = asc.get_block_idx() * share
    end = min(first + share, tiling.rows)
    for row in range(first, end, tiling.tile_rows):
        rows, offset = min(tiling.tile_rows, end - row), row.cast(asc.int64) * tiling.width
        pieces = asc.DataCopyExtParams(rows, tiling.width * dtype.sizeof(), 0, 0, 0)
        x_local = x_queue.alloc_tensor(dtype)
        asc.data_copy_pad(
            x_local, global_tensor(x + offset), pieces, asc.DataCopyPadExtParams(dtype, False, 0, 0, 0)
        )
        x_queue.enque(x_local)

        x_local, y_local = x_queue.deque(dtype), y_queue.alloc_tensor(dtype)
        then()
        if dtype != asc.float32:
            asc.cast(wide, x_local, asc.RoundMode.CAST_NONE, rows * tiling.pitch)
            then()
            compute(wide, wide, rows, tiling, *tensors)
            then()
            asc.cast(y_local, wide, asc.RoundMode.CAST_RINT, rows * tiling.pitch)
        else:
            compute(y_local, x_local, rows, tiling, *tensors)
        x_queue.free_tensor(x_local)
        y_queue.enque(y_local)

        y_local = y_queue.deque(dtype)
        asc.data_copy_pad(global_tensor(y + offset), y_local, pieces)
        y_queue.free_tensor(y_local)
