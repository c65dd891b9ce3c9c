"""Constants fold through the same formulas that kernels run, so no kernel is needed here."""

import pytest

from ascgpu import dtypes
from ascgpu.formulas.rounding import Rounding, convert_rounded
from ascgpu.ir.expr import Const, known
from tests.support.rounding import awkward, exactly_rounded

_NUMBERS = (*dtypes.FLOATS, dtypes.int16, dtypes.uint8, dtypes.int32, dtypes.int64, dtypes.uint64)


@pytest.mark.parametrize("source", _NUMBERS, ids=str)
def test_every_conversion_rounds_once(source):
    for turn, (target, rounding) in enumerate((a, b) for a in _NUMBERS if a is not source for b in Rounding):
        for index, bits in enumerate(awkward(source, 30, turn).view(source.storage)):
            x, saturate = Const(bits, source), (index + turn) % 2 == 0
            got = known(convert_rounded(x, target, rounding, saturate=saturate))
            wanted = exactly_rounded(known(x), target, rounding, saturate)
            assert repr(got) == repr(wanted), (known(x), target, rounding, saturate)
