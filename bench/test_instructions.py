"""One large case for each family of vector and register arithmetic, on rows of 64 float32s."""

import numpy as np
import pytest
from scipy import special

from ascgpu.demo.workloads import random
from ascgpu.testing import assert_close
from bench import tables
from bench.test_data_movement import TILE, each_tile
from tests.support.kernels import load_module

WIDTH, REPEATS = 64, TILE // 128
"""A tile is done in two halves, because a repeat count has 8 bits."""
COUNT = WIDTH * REPEATS
ODD_LANES = 0xAAAA_AAAA_AAAA_AAAA


def where(picked, values):
    """Lanes that an instruction leaves alone keep the source, which it works on in place."""
    return lambda x: np.where(picked, values(x), x)


def in_rows(fold, width):
    return lambda x: fold(x.reshape(-1, width), axis=1)


VECTOR = {
    "add": ("asc.add(x, x, x, COUNT)", lambda x: x + x),
    "add, a mask": (
        "asc.add(x, x, x, 37, REPEATS, asc.BinaryRepeatParams())",
        where(np.arange(WIDTH) < 37, lambda x: x + x),
    ),
    "add, a bit mask": (
        "asc.add(x, x, x, [ODD_LANES, 0], REPEATS, asc.BinaryRepeatParams())",
        where(np.arange(WIDTH) % 2 == 1, lambda x: x + x),
    ),
    "exp": ("asc.exp(x, x, COUNT)", np.exp),
    "abs and ln": ("asc.abs(x, x, COUNT); asc.ln(x, x, COUNT)", lambda x: np.log(abs(x))),
    "max": ("asc.maxs(x, x, 0.5, COUNT)", lambda x: np.maximum(x, 0.5)),
    "compare and select": (
        "asc.compare_scalar(bits, x, 1.0, asc.CMPMODE.LT, COUNT);"
        "asc.select(x, bits, x, 2.0, asc.SelMode.VSEL_TENSOR_SCALAR_MODE, COUNT)",
        lambda x: np.where(x < 1, x, 2),
    ),
    "cast to int32 and back": (
        "asc.cast(words, x, asc.RoundMode.CAST_FLOOR, COUNT);"
        "asc.cast(x, words, asc.RoundMode.CAST_RINT, COUNT)",
        lambda x: np.floor(x).astype(np.int32).astype(np.float32),
    ),
    "cast to float16 toward zero": (
        "asc.cast(halves, x, asc.RoundMode.CAST_TRUNC, COUNT);"
        "asc.cast(x, halves, asc.RoundMode.CAST_NONE, COUNT)",
        lambda x: (x.view(np.uint32) & 0xFFFFE000).view(np.float32).astype(np.float16).astype(np.float32),
    ),
    "pair_reduce_sum": (
        "asc.pair_reduce_sum(y, x, REPEATS, 64, 1, 1, 8)",
        lambda x: x[..., ::2] + x[..., 1::2],
    ),
    "block_reduce_max": ("asc.block_reduce_max(y, x, REPEATS, 64, 1, 1, 8)", in_rows(np.max, 8)),
    "whole_reduce_sum": ("asc.whole_reduce_sum(y, x, 64, REPEATS, 1, 1, 8)", in_rows(np.sum, WIDTH)),
    "adv.sin": ("asc.adv.sin(y, x, COUNT)", np.sin),
    "adv.erf": ("asc.adv.erf(y, x, COUNT)", special.erf),
}
REGISTER = {
    "Reg mul_add_dst": ("reg.mul_add_dst(a, a, a, whole)", lambda x: x * x + x),
    "Reg div": ("reg.duplicate(b, 3.0); reg.div(a, a, b, whole)", lambda x: x / 3),
    "Reg compare and select": (
        "reg.compares(mask, a, 1.0, whole, mode=asc.CMPMODE.LT); reg.duplicate(b, 2.0);"
        "reg.select(a, a, b, mask)",
        lambda x: np.where(x < 1, x, 2),
    ),
    "Reg reduce and duplicate": (
        "reg.reduce(b, a, whole, type=reg.ReduceType.MAX); reg.duplicate(b, b, whole);"
        "reg.sub(a, a, b, whole)",
        lambda x: x - x.max(-1, keepdims=True),
    ),
}
SOURCE = """
from ascgpu.asc import reg
from bench.test_data_movement import TILE, then_out
from bench.test_instructions import COUNT, ODD_LANES, REPEATS, WIDTH

@reg.vf
def on_registers(x):
    a, b = reg.RegTensor(asc.float32), reg.RegTensor(asc.float32)
    mask, whole = reg.MaskReg(), reg.create_mask(asc.float32)
    for row in range(REPEATS):
        reg.load_align(a, x[row * WIDTH :])
        {register}
        reg.store_align(x[row * WIDTH :], a, whole)

@asc.jit
def move(out, source):
    ub = asc.LocalTensor(asc.float32, asc.TPosition.VECCALC, 0, 3 * TILE)
    words = ub[2 * TILE :].reinterpret_cast(asc.int32)
    bits, halves = words.reinterpret_cast(asc.uint8), words.reinterpret_cast(asc.half)
    asc.data_copy(ub, source, TILE)
    asc.pipe_barrier(asc.PipeID.PIPE_ALL)
    for half in range(2):
        x, y = ub[half * COUNT :], ub[TILE + half * out.get_size() // 2 :]
        {vector}
    then_out(out, ub[{result}:])
"""


@pytest.mark.parametrize("name", VECTOR | REGISTER)
def test_instruction(backend, device, large, tmp_path, name):
    line, numpy = (VECTOR | REGISTER)[name]
    vector, register = ("on_registers(x)", line) if name in REGISTER else (line, "pass")
    source = SOURCE.format(vector=vector, register=register, result=TILE * ("(y," in line))
    x, move = (
        random((large // TILE, TILE // WIDTH, WIDTH), np.float32) + 2**-22,
        load_module(tmp_path, source).move,
    )
    expected = numpy(x).astype(np.float32)

    def launch(*pointers):
        each_tile[device.cores](*pointers, len(x), expected.size // len(x), move)

    job = device.workload(launch, lambda x, _: numpy(x), x, np.zeros_like(expected))
    job.run()
    assert_close(job.result(), expected)
    peers, targets = {"NumPy": tables.best(job.numpy)}, {"NumPy": 0.7} if backend == "native" else {}
    tables.record("Instructions", name, tables.best(job.run), peers, job.nbytes, targets, "float32")
