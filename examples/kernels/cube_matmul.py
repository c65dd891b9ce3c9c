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
def load(l1_queue, l0_queue, source, rows, columns, pitch, by_rows: asc.ConstExpr):
    """Bring a block of a row-major matrix into L0, as fractals in order of column or of row."""
    dtype = source.dtype
    down, across = asc.ceildiv(rows, SIDE), asc.ceildiv(columns * dtype.sizeof(), BLOCK)
    in_l1 = l1_queue.alloc_tensor(dtype)
    asc.data_copy(in_l1, source, asc.Nd2NzParams(1, rows, columns, 0, pitch, down * SIDE, 1, 0))
    l1_queue.enque(in_l1)

    in_l1, in_l0 = l1_queue.deque(dtype), l0_queue.alloc_tensor(dtype)
    if by_rows:
        for row in range(down):
            start = row * across * SIDE * BLOCK // dtype.sizeof()
            asc.load_data(in_l0[start:], in_l1, asc.LoadData2DParams(row, across, down))
    else:
        asc.load_data(in_l0, in_l1, asc.LoadData2DParams(0, down * across, 1))
    l1_queue.free_tensor(in_l1)
    l0_queue.enque(in_l0)
    return l0_queue.deque(dtype)


@asc.jit(kernel_type=asc.KernelType.AIC_ONLY)
def linear(x, w, y, m: int, n: int, k: int, narrowing: asc.ConstExpr, zz: asc.ConstExpr):
    """`zz` says that L0A holds its fractals row by row, as it does before dav-3510."""
    pipe, base_k = asc.TPipe(), BASE_K_BYTES // x.dtype.sizeof()
    a1, a2 = (
        make_queue(pipe, asc.TPosition.A1, 2, BASE_M * BASE_K_BYTES),
        make_queue(pipe, asc.TPosition.A2, 2, BASE_M * BASE_K_BYTES),
    )
    b1, b2 = (
        make_queue(pipe, asc.TPosition.B1, 2, BASE_N * BASE_K_BYTES),
        make_queue(pipe, asc.TPosition.B2, 2, BASE_N * BASE_K_BYTES),
    )
    co1 = make_queue(pipe, asc.TPosition.CO1, 1, BASE_M * BASE_N * 4)
    across = asc.ceildiv(n, BASE_N)
    for tile in range(asc.get_block_idx(), asc.ceildiv(m, BASE_M) * across, asc.get_block_num()):
        top, left = tile // across * BASE_M, tile % across * BASE_N
        rows, columns = min(BASE_M, m - top), min(BASE_N, n - left)
        padded = asc.ceildiv(rows, SIDE) * SIDE  # also keeps one row from being read as a plain vector
        sums = co1.alloc_tensor(asc.float32)
        for done in range(0, k, base_k):
            depth = min(base_k, k - done)
            a = load(a1, a2, at(x, top, done, k), rows, depth, k, zz)
            b = load(b1, b2, at(w, left, done, k), columns, depth, k, False)
            asc.pipe_barrier(asc.PipeID.PIPE_M)  # a small product may overlap the one before
            asc.mmad(sums, a, b, asc.MmadParams(padded, columns, depth, cmatrix_init_val=done == 0))
            a2.free_tensor(a)
            b2.free_tensor(b)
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
        ("Ascend950PR", np.float16, 257, 301, 77),
        ("Ascend910B1", ml_dtypes.bfloat16, 129, 530, 100),
        ("Ascend910B1", np.float32, 33, 7, 45),
    ):
        x, w = (rng.integers(-3, 4, (rows, k)).astype(dtype) for rows in (m, n))
        y = np.zeros((m, n), dtype)
        with ascgpu.configure(chip=chip):
            launch(x, w, y, m, n, k)
        assert_close(y, reference(x, w), rtol=0, atol=0)
        print(f"{chip}: {m} x {n} x {k} of {y.dtype}: ok")


if __name__ == "__main__":
    raise SystemExit(main())
