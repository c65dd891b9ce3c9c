"""The transpose of a matrix of any shape, a tile at a time.

Walking down a column of GM would touch a new row for every element. So a tile comes into UB by rows, is
turned there, and goes out by rows again. `trans_data_to_5hd` turns 16 blocks, one from each of 16 rows, and
its repeats walk along those rows. An edge tile is turned whole, but only its real part is copied.
"""

import ml_dtypes
import numpy as np

import ascgpu
from ascgpu import asc, chips
from ascgpu.testing import assert_close

BLOCK = 32
BAND = 16
"""The rows that one instruction takes."""
TILE_ROWS = 64
TILE_ROW_BYTES = 512


@asc.jit
def turn(dst, src, width: asc.ConstExpr):
    per_block = BLOCK // src.dtype.sizeof()
    pieces = BAND // per_block  # a column of the band fills one block of 16-bit elements, or two of 32-bit
    params = asc.TransDataTo5HDParams(False, False, width // per_block, TILE_ROWS, 1)
    for top in range(0, TILE_ROWS, BAND):
        band, columns = src[top * width :], dst[top:]
        dst_list, src_list = (), ()
        for i in asc.static_range(BAND):
            src_list += (band[i * width :],)
            dst_list += (columns[i // pieces * TILE_ROWS + i % pieces * per_block :],)
        asc.trans_data_to_5hd(dst_list, src_list, params)


@asc.jit
def spacing(length, gm_pitch, ub_pitch, size):
    """For rows of `length` elements: their bytes, and the gaps in GM (bytes) and in UB (blocks)."""
    return length * size, (gm_pitch - length) * size, (ub_pitch - length) * size // BLOCK


@asc.jit
def transpose(x: asc.GlobalAddress, y: asc.GlobalAddress, rows: int, columns: int):
    size = x.dtype.sizeof()
    width = TILE_ROW_BYTES // size
    bits = asc.uint16 if size == 2 else asc.uint32  # dav-2201 can turn these, but not bfloat16
    x_gm, y_gm = asc.GlobalTensor(), asc.GlobalTensor()
    x_gm.set_global_buffer(x)
    y_gm.set_global_buffer(y)
    pipe, inbox, outbox = asc.TPipe(), asc.TQue(asc.TPosition.VECIN, 1), asc.TQue(asc.TPosition.VECOUT, 1)
    pipe.init_buffer(inbox, 2, TILE_ROWS * TILE_ROW_BYTES)
    pipe.init_buffer(outbox, 2, TILE_ROWS * TILE_ROW_BYTES)

    down = asc.ceildiv(rows, TILE_ROWS)
    tiles = down * asc.ceildiv(columns, width)
    share = asc.ceildiv(tiles, asc.get_block_num())
    for tile in range(asc.get_block_idx() * share, min((asc.get_block_idx() + 1) * share, tiles)):
        top, left = asc.int64(tile % down * TILE_ROWS), asc.int64(tile // down * width)
        height, breadth = min(rows - top, TILE_ROWS), min(columns - left, width)

        src = inbox.alloc_tensor(x.dtype)
        nbytes, gm_gap, ub_gap = spacing(breadth, columns, width, size)
        params = asc.DataCopyExtParams(height, nbytes, gm_gap, ub_gap)
        asc.data_copy_pad(src, x_gm[top * columns + left :], params, asc.DataCopyPadExtParams(x.dtype))
        inbox.enque(src)

        src, dst = inbox.deque(x.dtype), outbox.alloc_tensor(x.dtype)
        turn(dst.reinterpret_cast(bits), src.reinterpret_cast(bits), width)
        outbox.enque(dst)
        inbox.free_tensor(src)

        dst = outbox.deque(x.dtype)
        nbytes, gm_gap, ub_gap = spacing(height, rows, TILE_ROWS, size)
        asc.data_copy_pad(
            y_gm[left * rows + top :], dst, asc.DataCopyExtParams(breadth, nbytes, ub_gap, gm_gap)
        )
        outbox.free_tensor(dst)


def launch(x, y, rows, columns):
    """`y = x.T`, where `x` is `rows` x `columns` elements of 16 or 32 bits."""
    transpose[chips.BY_NAME[ascgpu.settings().chip].vector_cores](x, y, rows, columns)


def main():
    rng = np.random.default_rng(0)
    for dtype, rows, columns in (
        (np.float32, 333, 781),
        (np.float16, 1001, 37),
        (ml_dtypes.bfloat16, 1, 517),
    ):
        x = rng.standard_normal((rows, columns)).astype(dtype)
        y = np.zeros((columns, rows), dtype)
        launch(x, y, rows, columns)
        assert_close(y, x.T, rtol=0, atol=0)
        print(f"{rows} x {columns} {x.dtype}: ok")


if __name__ == "__main__":
    raise SystemExit(main())
