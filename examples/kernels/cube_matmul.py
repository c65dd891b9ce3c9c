"""A linear layer, `y = x @ w.T`, on the cube with the basic API.

Data climbs a ladder of memories: GM to L1 (turning rows into fractals), L1 to L0A and L0B, sums in L0C, and
back to GM. Each rung is a queue of two buffers, so the four pipes work on different steps at once. The queues
are all the synchronisation that there is.
"""

import ml_dtypes
import numpy as np

import ascgpu
from ascgpu import asc, chips
from ascgpu.testing import assert_close

BASE_M, BASE_N, BASE_K_BYTES = 128, 256, 128
STEPS = 4
"""L1 holds this many steps of depth, so that GM is read in longer runs."""
SIDE, BLOCK = 16, 32  # a fractal is 16 rows of one 32-byte block
NARROWING = {asc.float32: "NoQuant", asc.float16: "F322F16", asc.bfloat16: "F322BF16"}


@asc.jit
def make_queue(pipe, position, buffers, nbytes):
    queue = asc.TQue(position, 1)
    pipe.init_buffer(queue, buffers, nbytes)
    return queue


@asc.jit
def at(pointer, row, column, pitch):
    tensor = asc.GlobalTensor()
    tensor.set_global_buffer(pointer + row.cast(asc.int64) * pitch + column)
    return tensor


@asc.jit
def to_l1(queue, source, rows, columns, pitch):
    """A block of a row-major matrix, as fractals that go down each column."""
    in_l1, padded = queue.alloc_tensor(source.dtype), asc.ceildiv(rows, SIDE) * SIDE
    asc.data_copy(in_l1, source, asc.Nd2NzParams(1, rows, columns, 0, pitch, padded, 1, 0))
    queue.enque(in_l1)
    return queue.deque(source.dtype)


@asc.jit
def to_l0(queue, in_l1, rows, first_column, columns, by_rows: asc.ConstExpr):
    """Some columns of such a block, as fractals in the same order or row by row."""
    dtype, down = in_l1.dtype, asc.ceildiv(rows, SIDE)
    across, source = asc.ceildiv(columns * dtype.sizeof(), BLOCK), in_l1[first_column * down * SIDE :]
    in_l0 = queue.alloc_tensor(dtype)
    if by_rows:
        for row in range(down):
            start = row * across * SIDE * BLOCK // dtype.sizeof()
            asc.load_data(in_l0[start:], source, asc.LoadData2DParams(row, across, down))
    else:
        asc.load_data(in_l0, source, asc.LoadData2DParams(0, down * across, 1))
    queue.enque(in_l0)
    return queue.deque(dtype)


@asc.jit(kernel_type=asc.KernelType.AIC_ONLY)
def linear(x, w, y, m: int, n: int, k: int, narrowing: asc.ConstExpr, zz: asc.ConstExpr):
    """`zz` says that L0A holds its fractals row by row, as it does before dav-3510."""
    pipe, base_k = asc.TPipe(), BASE_K_BYTES // x.dtype.sizeof()
    a1 = make_queue(pipe, asc.TPosition.A1, 2, BASE_M * BASE_K_BYTES * STEPS)
    b1 = make_queue(pipe, asc.TPosition.B1, 2, BASE_N * BASE_K_BYTES * STEPS)
    a2 = make_queue(pipe, asc.TPosition.A2, 2, BASE_M * BASE_K_BYTES)
    b2 = make_queue(pipe, asc.TPosition.B2, 2, BASE_N * BASE_K_BYTES)
    co1 = make_queue(pipe, asc.TPosition.CO1, 1, BASE_M * BASE_N * 4)
    across = asc.ceildiv(n, BASE_N)
    for tile in range(asc.get_block_idx(), asc.ceildiv(m, BASE_M) * across, asc.get_block_num()):
        top, left = tile // across * BASE_M, tile % across * BASE_N
        rows, columns = min(BASE_M, m - top), min(BASE_N, n - left)
        padded = asc.ceildiv(rows, SIDE) * SIDE  # also keeps one row from being read as a plain vector
        sums = co1.alloc_tensor(asc.float32)
        for done in range(0, k, base_k * STEPS):
            held = min(base_k * STEPS, k - done)
            a_l1 = to_l1(a1, at(x, top, done, k), rows, held, k)
            b_l1 = to_l1(b1, at(w, left, done, k), columns, held, k)
            for step in range(0, held, base_k):
                depth = min(base_k, held - step)
                a, b = to_l0(a2, a_l1, rows, step, depth, zz), to_l0(b2, b_l1, columns, step, depth, False)
                asc.pipe_barrier(asc.PipeID.PIPE_M)  # a small product may overlap the one before
                asc.mmad(
                    sums, a, b, asc.MmadParams(padded, columns, depth, cmatrix_init_val=done + step == 0)
                )
                a2.free_tensor(a)
                b2.free_tensor(b)
            a1.free_tensor(a_l1)
            b1.free_tensor(b_l1)
        co1.enque(sums)

        sums = co1.deque(asc.float32)
        asc.fixpipe(at(y, top, left, n), sums, asc.FixpipeParamsV220(columns, rows, padded, n, narrowing))
        co1.free_tensor(sums)


def launch(x, w, y, m, n, k):
    """`x` is [m, k], `w` is [n, k], and `y` is [m, n], of their type or of float32."""
    chip, narrowing = (
        chips.BY_NAME[ascgpu.settings().chip],
        asc.QuantModes[NARROWING[ascgpu.dtypes.of(y.dtype)]],
    )
    cores = min(chip.cube_cores, asc.ceildiv(m, BASE_M) * asc.ceildiv(n, BASE_N))
    linear[cores](x, w, y, m, n, k, narrowing, chip.arch != 3510)


def reference(x, w):
    return (x.astype(np.float32, copy=False) @ w.astype(np.float32, copy=False).T).astype(x.dtype, copy=False)


def main():
    rng = np.random.default_rng(0)
    for chip, dtype, m, n, k in (
        ("Ascend950PR", np.float16, 257, 301, 777),
        ("Ascend910B1", ml_dtypes.bfloat16, 129, 530, 300),
        ("Ascend910B1", np.float32, 33, 7, 145),
    ):
        x, w = (rng.integers(-3, 4, (rows, k)).astype(dtype) for rows in (m, n))
        y = np.zeros((m, n), dtype)
        with ascgpu.configure(chip=chip):
            launch(x, w, y, m, n, k)
        assert_close(y, reference(x, w), rtol=0, atol=0)
        print(f"{chip}: {m} x {n} x {k} of {y.dtype}: ok")


if __name__ == "__main__":
    raise SystemExit(main())
