import numpy as np
import pytest

from ascgpu import asc
from ascgpu.asc.define import forms
from ascgpu.asc.instructions import trees
from ascgpu.ir.builder import load, store
from tests.support.kernels import check_cases, draw, fault
from tests.support.reductions import tree_sum


def _fold_each_way(ub, rows, length, pitch):
    for place, fold in enumerate((trees.SUM, trees.MAX, trees.MIN)):
        values = trees.rows_of(ub[96:], "src", pitch)
        results = trees.fold_rows(fold, values, rows, length, dense=pitch == length)
        store([rows], (ub[32 * place :].access("dst", [1]), load(results.access("results", [1]))))


fold_each_way = forms("fold_each_way", "V", _fold_each_way)


@asc.jit
def folds(ub, gm, rows, length, pitch):
    fold_each_way(ub, rows, length, pitch)


@pytest.mark.parametrize("dtype", [np.float32, np.float16])
def test_rows_of_any_length_are_folded_by_pairs(interpreted, dtype):
    def reference(ub, gm, rows, length, pitch):
        for row in range(rows):
            values = ub[96 + row * pitch :][:length]
            ub[row], ub[32 + row] = tree_sum(values), values.max(initial=-np.inf)
            ub[64 + row] = values.min(initial=np.inf)

    cases = [(3, length, length + gap) for length in (0, 1, 2, 3, 4, 5, 8, 63, 64, 65, 129) for gap in (0, 3)]
    cases += draw(lambda pick: (pick(0, 4), pick(1, 400), pick(0, 400)), 6)
    check_cases(folds, reference, dtype, cases)


def test_more_rows_than_a_core_holds_are_refused(interpreted):
    fault(folds, (1 << 20, 64, 0), "param-range", "more elements than a core can hold")
