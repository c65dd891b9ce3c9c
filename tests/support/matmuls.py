"""Running a piece of a kernel on one `Matmul`. Operands are small integers, so every sum is exact."""

import re

import numpy as np
import pytest

import ascgpu
from ascgpu import asc
from ascgpu.asc.adv import MatmulType, TCubeTiling

GM, ND, NZ = asc.TPosition.GM, asc.CubeFormat.ND, asc.CubeFormat.NZ
UNTOUCHED = 99


def kind(dtype=asc.float16, form=ND, at=GM, trans=False, layout=asc.LayoutMode.NONE):
    return MatmulType(at, form, dtype, trans, layout)


HALF, FLOAT = kind(), kind(asc.float32)


def tiling_for(m, n, k, base=(32, 16, 16), /, **fields):
    shapes = {"m": m, "n": n, "k_a": k, "k_b": k, "single_core_m": m, "single_core_n": n, "single_core_k": k}
    bases = dict(zip(("base_m", "base_n", "base_k"), base, strict=True))
    return TCubeTiling(**{"used_core_num": 1, "is_bias": 1} | shapes | bases | fields)


def numbers(*shape, dtype=np.float16, seed=0):
    return np.random.default_rng([seed, *shape]).integers(-4, 5, shape).astype(dtype)


def blank(*shape, dtype=np.float32):
    return np.full(shape, UNTOUCHED, dtype)


def exact(a, b):
    return a.astype(np.float64) @ b.astype(np.float64)


def to_nz(matrix, width, padding=0):
    """Groups of `width` columns, each with its rows padded to 16."""
    padded = np.pad(
        matrix, [(0, -matrix.shape[0] % 16), (0, -matrix.shape[1] % width)], constant_values=padding
    )
    return np.concatenate([group.ravel() for group in np.hsplit(padded, padded.shape[1] // width)])


def blocks_of(m, n, base, across=False):
    """The slices of C's base blocks, in the order of iteration."""
    corners = [(row, column) for column in range(0, n, base[1]) for row in range(0, m, base[0])]
    return [
        np.s_[row : min(row + base[0], m), column : min(column + base[1], n)]
        for row, column in (sorted(corners) if across else corners)
    ]


@asc.jit
def _with_matmul(a, b, c, extra, table, tiling, body, setup):
    types, config, policy, columns = setup
    mm = asc.adv.Matmul(*types, matmul_config=config, matmul_policy=policy)
    asc.adv.register_matmul(asc.TPipe(), table, mm, tiling)
    tensors, arguments = (), ()
    for pointer, dtype in ((a, types[0].dtype), (b, types[1].dtype), (c, c.dtype), (extra, extra.dtype)):
        tensors += (asc.GlobalTensor(asc.GlobalAddress(pointer, dtype)),)
    for column in asc.static_range(columns):
        arguments += (asc.GlobalTensor(table).get_value(column),)
    if asc.get_block_idx() == 0:
        body(mm, *tensors, *arguments)


@asc.jit
def _mixed(a, b, c, extra, table, tiling, body: asc.ConstExpr, setup: asc.ConstExpr):
    _with_matmul(a, b, c, extra, table, tiling, body, setup)


@asc.jit(matmul_cube_only=True)
def _cube_only(a, b, c, extra, table, tiling, body: asc.ConstExpr, setup: asc.ConstExpr):
    _with_matmul(a, b, c, extra, table, tiling, body, setup)


def run(
    body,
    a,
    b,
    c,
    tiling,
    *arguments,
    extra=None,
    types=(HALF, HALF, FLOAT),
    cube=False,
    config=None,
    policy=0,
):
    """Call `body(mm, a, b, c, extra, *arguments)` on one core, with run-time arguments. Gives `c`."""
    extra = np.zeros(1, np.float32) if extra is None else extra
    table = np.array([*arguments, 0], np.int64)
    operands = (np.ascontiguousarray(each) for each in (a, b))
    setup = (types, config, policy, len(arguments))
    (_cube_only if cube else _mixed)[1](*operands, c, extra, table, tiling, body, setup)
    return c


@asc.jit
def whole(mm, a, b, c, extra):
    mm.set_tensor_a(a)
    mm.set_tensor_b(b)
    mm.iterate_all(c)
    mm.end()


def assert_fault(kind, message, body, tiling=None, *arguments, c=None, **options):
    """A product of 32 x 32 matrices must fail so; with no `kind`, at compile time."""
    c = blank(32, 32) if c is None else c
    with pytest.raises(
        ascgpu.KernelError if kind else ascgpu.CompileError, match=re.escape(message)
    ) as caught:
        run(
            body, numbers(32, 32), numbers(32, 32), c, tiling or tiling_for(32, 32, 32), *arguments, **options
        )
    assert getattr(caught.value, "kind", None) == kind
