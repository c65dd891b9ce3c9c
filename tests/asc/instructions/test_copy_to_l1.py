from itertools import product

import numpy as np
import pytest

import ascgpu
from ascgpu import asc
from tests.support.kernels import check_cases, draw, fault

P = asc.TPosition


@asc.jit
def to_l1(l1, ub, form, rows, length, ub_gap, gap, columns, c0_stride, n_stride, matrices):
    """`length` and `gap` count elements."""
    size = ub.dtype.sizeof()
    matrix = asc.Nd2NzParams(matrices, rows, columns, 0, length + gap, c0_stride, n_stride, 0)
    if form == 0:
        asc.data_copy_pad(l1, ub, asc.DataCopyExtParams(rows, length * size, ub_gap, gap * size), matrix)
    elif form == 1:
        asc.data_copy_pad(l1, ub, asc.DataCopyParams(rows, length * size, ub_gap, gap * size), matrix)
    else:
        asc.data_copy(l1, ub, matrix)


def by_hand(l1, ub, form, rows, length, ub_gap, gap, columns, c0_stride, n_stride, _):
    pitch = length + gap if form == 2 else (-(-length // 16) + ub_gap) * 16
    for row, column in product(range(rows), range(-(-columns // 16) * 16)):
        value = 0 if column >= columns else ub[row * pitch + column] if column < length or form == 2 else -1
        l1[(column // 16 * c0_stride + row * n_stride) * 16 + column % 16] = value


def case(pick):
    length, gap = pick(1, 50), pick(0, 20)
    return pick(0, 2), pick(1, 4), length, pick(0, 2), gap, pick(1, length + gap), pick(8, 12), pick(1, 2), 1


@pytest.mark.parametrize("chip", ["dav-2201", pytest.param("dav-3510", marks=pytest.mark.slow)])
def test_from_ub_to_fractals_in_l1(backend, chip):
    with ascgpu.configure(chip=chip):
        check_cases(to_l1, by_hand, np.int16, draw(case), at=(P.TSCM, P.VECOUT))


def test_faults(interpreted):
    usual = (0, 2, 16, 0, 0, 16, 8, 1)
    fault(to_l1, (*usual, 2), "param-range", "`nd_num` is 2", at=(P.A1, P.VECOUT))
    with ascgpu.configure(chip="dav-2201"):
        fault(to_l1, (*usual, 1), "wrong-position", "only a Matmul's TSCM", at=(P.A1, P.VECOUT))
    with ascgpu.configure(chip="dav-2002"):
        fault(to_l1, (*usual, 1), "param-range", "needs dav-2201 or dav-3510", at=(P.A1, P.VECOUT))


@pytest.mark.filterwarnings("ignore::ascgpu.KernelWarning")
@pytest.mark.parametrize("check", ["off", "warn"])
def test_a_workspace_too_large_is_a_fault_or_is_clipped(interpreted, check):
    with ascgpu.configure(check=check), pytest.raises(ascgpu.KernelError):
        check_cases(to_l1, by_hand, np.int16, [(0, 4, 16, 0, 2**56, 16, 8, 1, 1)], at=(P.A1, P.VECOUT))
