"""Flash attention: `softmax(q @ k.T / sqrt(depth)) @ v`, without ever holding all the scores.

A vector core takes a block of queries and walks along the keys. Its cube core multiplies, and it keeps each
query's running maximum and running sum. When a block of keys raises a maximum, what has been gathered so far
is scaled down to match, so one pass gives the exact softmax.
"""

import math

import ml_dtypes
import numpy as np

from ascgpu import asc, chips, dtypes, settings
from ascgpu.asc.lib import host
from ascgpu.demo.rows import global_tensor, then, workspace
from ascgpu.testing import assert_close

QUERIES, KEYS, MAX_DEPTH = 64, 256, 128
LANES, BLOCK = 64, 8
"""Floats in a repeat, and in 32 bytes."""
HOST_TYPES = {
    asc.float32: host.DataType.DT_FLOAT,
    asc.float16: host.DataType.DT_FLOAT16,
    asc.bfloat16: host.DataType.DT_BF16,
}


@asc.jit
def product_type(dtype: asc.ConstExpr, transposed: asc.ConstExpr):
    """A in UB times B in GM, into UB."""
    return asc.adv.Matmul(
        asc.adv.MatmulType(asc.TPosition.VECOUT, asc.CubeFormat.ND, dtype),
        asc.adv.MatmulType(asc.TPosition.GM, asc.CubeFormat.ND, dtype, transposed),
        asc.adv.MatmulType(asc.TPosition.VECIN, asc.CubeFormat.ND, asc.float32),
    )


@asc.jit
def multiply(matmul, result):
    asc.pipe_barrier(asc.PipeID.PIPE_ALL)  # the cube core is about to read and write this core's UB
    matmul.iterate_all(result)


@asc.jit
def by_rows(operation: asc.ConstExpr, matrix, per_row, spread, rows, width):
    """Combine each row with its own number, which a stride of 0 repeats along it."""
    asc.brcb(spread, per_row, QUERIES // BLOCK, asc.BrcbRepeatParams(1, 8))
    then()
    strides = asc.BinaryRepeatParams(1, 1, 0, width // BLOCK, width // BLOCK, 1)
    for left in range(0, width, LANES):
        operation(matrix[left:], matrix[left:], spread, min(LANES, width - left), rows, strides)
    then()


@asc.jit
def fold_rows(combine: asc.ConstExpr, reduce: asc.ConstExpr, result, scores, folded, rows):
    """Bring each row down to one repeat, and then that to one number."""
    wide, narrow = KEYS // BLOCK, LANES // BLOCK
    combine(folded, scores, scores[LANES:], LANES, rows, asc.BinaryRepeatParams(1, 1, 1, narrow, wide, wide))
    for left in range(2 * LANES, KEYS, LANES):
        then()
        combine(
            folded, folded, scores[left:], LANES, rows, asc.BinaryRepeatParams(1, 1, 1, narrow, narrow, wide)
        )
    then()
    reduce(result, folded, LANES, rows, 1, 1, narrow)
    then()


@asc.jit
def largest(dst, src, mask, repeats, dst_stride, block_stride, repeat_stride):
    asc.whole_reduce_max(
        dst, src, mask, repeats, dst_stride, block_stride, repeat_stride, asc.ReduceOrder.ORDER_ONLY_VALUE
    )


@asc.jit
def attention(q, k, v, out, queries: int, keys: int, depth: int, heads: int, scale: float, tilings, system):
    pipe, dtype = asc.TPipe(), q.dtype
    scoring, mixing = product_type(dtype, True), product_type(dtype, False)
    asc.adv.register_matmul(pipe, system, scoring, tilings.scoring, mixing, tilings.mixing)
    scoring.set_org_shape(QUERIES, KEYS, depth, depth, KEYS)  # rows of scores stay KEYS apart in a tail too
    inward, outward = asc.TQue(asc.TPosition.VECIN, 1), asc.TQue(asc.TPosition.VECOUT, 1)
    pipe.init_buffer(inward, 1, QUERIES * MAX_DEPTH * dtype.sizeof())
    pipe.init_buffer(outward, 1, QUERIES * MAX_DEPTH * 4)
    scores, mixed = (
        workspace(pipe, asc.float32, QUERIES * KEYS),
        workspace(pipe, asc.float32, QUERIES * MAX_DEPTH),
    )
    weights = scores if dtype == asc.float32 else workspace(pipe, dtype, QUERIES * KEYS)
    spread, numbers = workspace(pipe, asc.float32, QUERIES * BLOCK), workspace(pipe, asc.float32, 4 * QUERIES)
    maxima, sums, fresh, shrink = numbers, numbers[QUERIES:], numbers[2 * QUERIES :], numbers[3 * QUERIES :]

    down = asc.ceildiv(queries, QUERIES)
    for job in range(asc.get_block_idx(), heads * down, asc.get_block_num() * asc.get_task_ratio()):
        head, top = job // down, job % down * QUERIES
        rows, start = min(QUERIES, queries - top), (head * queries + top) * depth
        block = inward.alloc_tensor(dtype)
        asc.data_copy(block, global_tensor(q + start), rows * depth)
        inward.enque(block)
        block, total = inward.deque(dtype), outward.alloc_tensor(asc.float32)
        asc.duplicate(total, 0, rows * depth)
        asc.duplicate(maxima, -math.inf, QUERIES)
        asc.duplicate(sums, 0, 3 * QUERIES)
        then()

        for left in range(0, keys, KEYS):
            columns, offset = min(KEYS, keys - left), (head * keys + left) * depth
            if columns < KEYS:  # the product leaves these columns, which must get no weight
                asc.duplicate(scores, -math.inf, rows * KEYS)
            scoring.set_tensor_a(block)
            scoring.set_tensor_b(global_tensor(k + offset), True)
            scoring.set_tail(rows, columns, depth)
            multiply(scoring, scores)
            asc.muls(scores, scores, scale, rows * KEYS)
            then()

            fold_rows(asc.max, largest, fresh, scores, mixed, rows)
            asc.max(fresh, fresh, maxima, rows)
            then()
            asc.sub(shrink, maxima, fresh, rows)
            then()
            asc.exp(shrink, shrink, rows)
            asc.adds(maxima, fresh, 0, rows)
            then()
            by_rows(asc.sub, scores, maxima, spread, rows, KEYS)
            asc.exp(scores, scores, rows * KEYS)
            then()
            fold_rows(asc.add, asc.whole_reduce_sum, fresh, scores, mixed, rows)
            asc.fused_mul_add(sums, shrink, fresh, rows)

            if dtype != asc.float32:
                asc.cast(weights, scores, asc.RoundMode.CAST_RINT, rows * KEYS)
            mixing.set_tensor_a(weights)
            mixing.set_tensor_b(global_tensor(v + offset))
            mixing.set_tail(rows, depth, columns)
            multiply(mixing, mixed)
            by_rows(asc.mul, total, shrink, spread, rows, depth)
            asc.add(total, total, mixed, rows * depth)
            then()

        inward.free_tensor(block)
        by_rows(asc.div, total, sums, spread, rows, depth)
        if dtype != asc.float32:
            asc.cast(weights, total, asc.RoundMode.CAST_RINT, rows * depth)
            then()
            asc.data_copy(total.reinterpret_cast(dtype), weights, rows * depth)
        outward.enque(total)
        result = outward.deque(dtype)
        asc.data_copy(global_tensor(out + start), result, rows * depth)
        outward.free_tensor(result)
    scoring.end()
    mixing.end()


class Tilings(asc.Struct):
    scoring = asc.StructField(asc.adv.TCubeTiling)
    mixing = asc.StructField(asc.adv.TCubeTiling)


def plan(dtype, n, k, transposed):
    planner, kind = host.MatmulApiTiling(host.get_ascendc_platform()), HOST_TYPES[dtypes.of(dtype)]
    planner.set_a_type(host.TPosition.VECOUT, host.CubeFormat.ND, kind, False)
    planner.set_b_type(host.TPosition.GM, host.CubeFormat.ND, kind, transposed)
    planner.set_c_type(host.TPosition.VECIN, host.CubeFormat.ND, host.DataType.DT_FLOAT)
    planner.set_org_shape(QUERIES, n, k)
    planner.set_shape(QUERIES, n, k)
    planner.get_tiling(tiling := asc.adv.TCubeTiling())
    return tiling


def launch(q, k, v, out, heads, queries, keys, depth, system=None):
    """`q` and `out` are [heads, queries, depth], and `k` and `v` are [heads, keys, depth].

    A chip needs 16 MiB of `system` workspace for its cores' messages; the simulator needs none.
    """
    if depth % 16 or not 0 < depth <= MAX_DEPTH:
        raise ValueError(f"the depth must be a multiple of 16, up to {MAX_DEPTH}, not {depth}")
    tilings = Tilings(scoring=plan(q.dtype, KEYS, depth, True), mixing=plan(q.dtype, depth, KEYS, False))
    blocks = min(
        chips.BY_NAME[settings().chip].cube_cores, asc.ceildiv(heads * asc.ceildiv(queries, QUERIES), 2)
    )
    attention[blocks](q, k, v, out, queries, keys, depth, heads, depth**-0.5, tilings, system)


def reference(q, k, v):
    wide_q, wide_k, wide_v = (each.astype(np.float32, copy=False) for each in (q, k, v))
    scores = (wide_q * q.shape[-1] ** -0.5) @ wide_k.swapaxes(1, 2)
    scores -= scores.max(axis=-1, keepdims=True)
    np.exp(scores, out=scores)
    return (scores @ wide_v / scores.sum(axis=-1, keepdims=True)).astype(q.dtype, copy=False)


def main():
    rng = np.random.default_rng(0)
    for dtype, heads, queries, keys, depth in (
        (np.float32, 3, 70, 300, 48),
        (np.float16, 2, 129, 513, 128),
        (ml_dtypes.bfloat16, 5, 1, 77, 64),
    ):
        q, k, v = (rng.standard_normal((heads, rows, depth)).astype(dtype) for rows in (queries, keys, keys))
        out = np.zeros_like(q)
        launch(q, k, v, out, heads, queries, keys, depth)
        assert_close(out, reference(q, k, v))
        print(f"{heads} heads of {queries} x {keys} x {depth} {out.dtype}: ok")


if __name__ == "__main__":
    raise SystemExit(main())
