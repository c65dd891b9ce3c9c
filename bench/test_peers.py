"""The same tile kernels in other simulators: Triton's interpreter, and Pallas's TPU interpret mode.

They come with the `peers` extra. They are given a sixteenth of the rows, and their time is scaled up.
"""

import os

import numpy as np
import pytest

from ascgpu.demo import kernels
from ascgpu.demo.workloads import random
from ascgpu.testing import assert_close
from bench import tables
from examples.kernels import softmax

os.environ["TRITON_INTERPRET"] = "1"
torch, triton, tl, jax, pallas, tpu = map(
    pytest.importorskip,
    ("torch", "triton", "triton.language", "jax", "jax.experimental.pallas", "jax.experimental.pallas.tpu"),
)

WIDTH, TILE_ROWS, SHARE = 4096, 2, 16
"""A tile has 32 KiB, as ours do."""


@triton.jit
def triton_kernel(x, y, out, adds: tl.constexpr, rows: tl.constexpr, width: tl.constexpr):
    where = (tl.program_id(0) * rows + tl.arange(0, rows))[:, None] * width + tl.arange(0, width)[None, :]
    tile = tl.load(x + where)
    if adds:
        tile += tl.load(y + where)
    else:
        tile = tl.exp(tile - tl.max(tile, 1)[:, None])
        tile /= tl.sum(tile, 1)[:, None]
    tl.store(out + where, tile)


def in_triton(adds, x, y):
    tensors = [torch.from_numpy(each) for each in (x, y, np.zeros_like(x))]

    def run():
        triton_kernel[len(x) // TILE_ROWS,](*tensors, adds, TILE_ROWS, WIDTH)
        return tensors[-1].numpy()

    return run


def in_pallas(adds, x, y):
    def kernel(*tiles):
        tiles[-1][...] = tiles[0][...] + tiles[1][...] if adds else jax.nn.softmax(tiles[0][...])

    arrays, tile = (
        [jax.numpy.asarray(each) for each in (x, y)[: 1 + adds]],
        pallas.BlockSpec((TILE_ROWS, WIDTH), lambda i: (i, 0)),
    )
    call = pallas.pallas_call(
        kernel,
        jax.ShapeDtypeStruct(x.shape, x.dtype),
        grid=(len(x) // TILE_ROWS,),
        in_specs=[tile] * len(arrays),
        out_specs=tile,
        interpret=tpu.InterpretParams(),
    )
    compiled = jax.jit(call)
    return lambda: np.asarray(compiled(*arrays))


@pytest.mark.parametrize("name", ["add", "softmax"])
@pytest.mark.parametrize("backend", ["native"], indirect=True)
def test_peers(backend, large, name):
    x, y, out = (random((large // WIDTH, WIDTH), np.float32, seed) for seed in range(3))
    adds, rows = name == "add", len(x) // SHARE
    seconds = tables.best(
        lambda: kernels.add[64](x, y, out, x.size) if adds else softmax.launch(x, out, *x.shape)
    )
    assert_close(out, x + y if adds else softmax.reference(x), atol=1e-7)
    peers = {}
    for peer, make in {"Triton": in_triton, "Pallas": in_pallas}.items():
        run = make(adds, x[:rows], y[:rows])
        assert_close(run(), out[:rows], atol=1e-7)
        peers[peer] = SHARE * tables.best(run)
    tables.record("Other simulators", f"{name}, float32", seconds, peers, targets=dict.fromkeys(peers, 100))
