"""Each row's k largest values and their columns, as a mixture of experts picks the experts for a token.

The chip sorts 32 scores at a time, which is slow beside taking a maximum, so as little as possible is sorted.
The k largest values lie in the k blocks whose maxima are largest. So the blocks' maxima compete first, and
then only the elements of the blocks that won. Every sort is stable: of equal values the leftmost comes first.
"""

import math

import numpy as np

from ascgpu import asc, chips, settings
from ascgpu.demo.rows import global_tensor, then, workspace
from ascgpu.testing import assert_close

TILE = 8192
BLOCK, REPEAT, SORTED = 8, 64, 32
"""Floats in 32 bytes, floats in one repeat, and scores that are sorted together."""
MAX_K = SORTED // 2
MAX_CANDIDATES = TILE // 2


@asc.jit
def sort_and_cut(work, ids, count, taken):
    """Sort each 32 of `count` scores, and pack the first `taken` records of each into `winners`."""
    scores, _, records, winners = work
    then()
    asc.sort32(records, scores, ids, count // SORTED)
    then()
    pieces = asc.DataCopyParams(count // SORTED, taken // 4, (SORTED - taken) // 4, 0)  # four to a block
    asc.data_copy(winners, records, pieces)
    then()


@asc.jit
def keep_best(work, ids, rows, length, keep, last_keep):
    """A knockout among each row's `length` scores, which leaves its best `last_keep` records in `winners`."""
    scores, winners_ids, _, winners = work
    while length > SORTED:
        lists = length // SORTED
        taken = max(keep, SORTED // lists)
        sort_and_cut(work, ids, rows * length, taken)
        ids, length = winners_ids, lists * taken
        asc.adv.extract(scores, ids, winners, rows * length // SORTED)
    sort_and_cut(work, ids, rows * SORTED, last_keep)


@asc.jit
def select(work, x, offsets, columns, chosen, rows, pitch, keep):
    """Leave the best `MAX_K` records of each row in `winners`."""
    scores, ids, records, winners = work
    asc.block_reduce_max(scores, x, rows * pitch // REPEAT, REPEAT, 1, 1, 8)
    keep_best(work, offsets, rows, pitch // BLOCK, keep, keep)

    # Put the chosen blocks back from left to right, so that ties, and ties with padding, go the right way.
    blocks = rows * keep
    asc.adv.extract(scores, chosen, winners, blocks // SORTED)
    then()
    asc.cast(scores, chosen.reinterpret_cast(asc.int32), asc.RoundMode.CAST_RINT, blocks)
    then()
    asc.muls(scores, scores, -1.0, blocks)
    then()
    asc.sort32(records, scores, chosen, blocks // SORTED)
    then()
    asc.adv.extract(scores, chosen, records, blocks // SORTED)

    then()
    dense = asc.GatherRepeatParams(1, 8)
    asc.gatherb(
        scores.reinterpret_cast(asc.uint32), x.reinterpret_cast(asc.uint32), chosen, blocks // 8, dense
    )
    asc.gatherb(ids, columns, chosen, blocks // 8, dense)
    keep_best(work, ids, rows, keep * BLOCK, keep, MAX_K)


@asc.jit
def load_table(pipe, table, count):
    queue = asc.TQue(asc.TPosition.VECIN, 1)
    pipe.init_buffer(queue, 1, count * 4)
    local = queue.alloc_tensor(asc.uint32)
    asc.data_copy(local, global_tensor(table), count)
    queue.enque(local)
    return queue, queue.deque(asc.uint32)


@asc.jit
def send(queue, local, pointer, rows, k):
    """The first k of each row's `MAX_K` elements."""
    size = local.dtype.sizeof()
    queue.enque(local)
    local = queue.deque(local.dtype)
    gap = (MAX_K - k) * size // 32
    asc.data_copy_pad(global_tensor(pointer), local, asc.DataCopyExtParams(rows, k * size, gap, 0, 0))
    queue.free_tensor(local)


@asc.jit
def top_k(x, values, indices, tables, rows: int, width: int, pitch: int, k: int):
    dtype, size, pipe = x.dtype, x.dtype.sizeof(), asc.TPipe()
    tile_rows, keep = TILE // pitch, BLOCK if k <= BLOCK else MAX_K
    x_queue = asc.TQue(asc.TPosition.VECIN, 1)
    value_queue, index_queue = asc.TQue(asc.TPosition.VECOUT, 1), asc.TQue(asc.TPosition.VECOUT, 1)
    pipe.init_buffer(x_queue, 2, TILE * size)
    pipe.init_buffer(value_queue, 1, tile_rows * MAX_K * size)
    pipe.init_buffer(index_queue, 1, tile_rows * MAX_K * 4)
    scores, ids = workspace(pipe, asc.float32, MAX_CANDIDATES), workspace(pipe, asc.uint32, MAX_CANDIDATES)
    records = workspace(pipe, asc.float32, 2 * MAX_CANDIDATES)
    winners = workspace(pipe, asc.float32, MAX_CANDIDATES)
    chosen = workspace(pipe, asc.uint32, tile_rows * MAX_K)
    if dtype != asc.float32:
        wide = workspace(pipe, asc.float32, TILE)
    table_queue, columns = load_table(pipe, tables, TILE + TILE // BLOCK)

    # No copy touches the padding after a row's last block, so both buffers are filled just once.
    for buffer in (x_queue.alloc_tensor(dtype), x_queue.alloc_tensor(dtype)):
        asc.duplicate(buffer, -math.inf, TILE)
        x_queue.free_tensor(buffer)
    padding = asc.DataCopyPadExtParams(dtype, True, 0, -width & (32 // size - 1), -math.inf)

    step = asc.get_block_num() * tile_rows
    for row in range(asc.get_block_idx() * tile_rows, rows, step):
        count, first = min(tile_rows, rows - row), row.cast(asc.int64)
        x_local = x_queue.alloc_tensor(dtype)
        pieces = asc.DataCopyExtParams(count, width * size, 0, (pitch - width) * size // 32, 0)
        asc.data_copy_pad(x_local, global_tensor(x + first * width), pieces, padding)
        x_queue.enque(x_local)

        x_local = x_queue.deque(dtype)
        then()
        if dtype == asc.float32:
            wide = x_local
        else:
            asc.cast(wide, x_local, asc.RoundMode.CAST_NONE, TILE)
            then()
        select((scores, ids, records, winners), wide, columns[TILE:], columns, chosen, tile_rows, pitch, keep)
        x_queue.free_tensor(x_local)

        value_local, index_local = value_queue.alloc_tensor(dtype), index_queue.alloc_tensor(indices.dtype)
        best = value_local if dtype == asc.float32 else scores
        asc.adv.extract(best, index_local.reinterpret_cast(asc.uint32), winners, tile_rows * MAX_K // SORTED)
        if dtype != asc.float32:
            then()
            asc.cast(value_local, best, asc.RoundMode.CAST_RINT, tile_rows * MAX_K)
        send(value_queue, value_local, values + first * k, count, k)
        send(index_queue, index_local, indices + first * k, count, k)
    table_queue.free_tensor(columns)


def launch(x, values, indices, rows, width, k):
    """`x` is `rows` by `width` floats of any type; `values` and the int32 `indices` are `rows` by k."""
    if not 1 <= k <= min(MAX_K, width) or width > TILE // 4:
        raise ValueError(f"this takes up to {MAX_K} of up to {TILE // 4}, not {k} of {width}")
    pitch = max(SORTED * BLOCK, 1 << (width - 1).bit_length())
    # The column of each element of a tile, and then the byte at which each of its blocks starts.
    tables = np.concatenate([np.arange(TILE) % pitch, np.arange(0, 4 * TILE, 32)]).astype(np.uint32)
    cores = max(1, min(chips.BY_NAME[settings().chip].vector_cores, math.ceil(rows * pitch / TILE)))
    top_k[cores](x, values, indices, tables, rows, width, pitch, k)


def reference(x, k):
    """The quick way in NumPy. It breaks ties in no particular order."""
    wide = x.astype(np.float32, copy=False)
    unsorted = np.argpartition(wide, -k, axis=1)[:, -k:]
    indices = np.take_along_axis(unsorted, np.argsort(-np.take_along_axis(wide, unsorted, 1), axis=1), 1)
    return np.take_along_axis(x, indices, 1), indices


def main():
    rows, width, k = 21, 1003, 6
    x = np.random.default_rng(0).standard_normal((rows, width), np.float32)
    x[::7, 3:-1] = -np.inf  # experts that are masked out
    values, indices = np.zeros((rows, k), x.dtype), np.zeros((rows, k), np.int32)
    launch(x, values, indices, rows, width, k)
    assert_close(values, reference(x, k)[0], rtol=0, atol=0)
    np.testing.assert_array_equal(indices, np.argsort(-x, kind="stable")[:, :k])
    print(f"the best {k} of {width}, {rows} times: ok")


if __name__ == "__main__":
    raise SystemExit(main())
