import numpy as np
import pytest

import ascgpu
from ascgpu import asc
from tests.support.kernels import fault, run_cases

KINDS = [f"is_{unit}_{verb}" for unit in ("scalar", "vector", "mte") for verb in ("read", "write")]
TOUCHED = [1, 3, 5, 7, 9, 11]
"""The block of UB that `watched` touches in each way."""


@pytest.fixture(autouse=True)
def _on_a_chip_that_has_them():
    with ascgpu.configure(chip="dav-2201"):
        yield


@asc.jit
def watched(ub, gm, register, start, end, kinds, cleared):
    flags = ()
    for bit in asc.static_range(6):
        flags += ((kinds >> bit) & 1,)
    asc.check_local_memory_ia(asc.CheckLocalMemoryIAParam(register, start, end, *flags, True))
    asc.check_local_memory_ia(asc.CheckLocalMemoryIAParam(enable_bit=cleared))
    ub.set_value(31, ub.get_value(8))
    asc.add(ub[56:], ub[40:], ub[40:], 8)
    asc.data_copy(gm, ub[72:], 8)
    asc.data_copy(ub[88:], gm[8:], 8)
    asc.check_local_memory_ia(asc.CheckLocalMemoryIAParam(register))


def test_only_a_watched_access_to_a_watched_block_is_a_fault(backend):
    harmless = [(2, block - 1, block, 63 ^ (1 << kind), 0) for kind, block in enumerate(TOUCHED)]
    between = [(1, block, block + 1, 63, 0) for block in TOUCHED]
    run_cases(watched, np.float32, [*harmless, *between, (3, 0, 99, 63, 3)])
    for kind, block in enumerate(TOUCHED):
        message = f"bytes {32 * block}..{32 * block + 31} of UB, which check_local_memory_ia's register 2"
        error = fault(watched, (2, block - 1, block, 63, 0), "assertion", message)
        assert KINDS[kind] in str(error)


def test_faults(interpreted):
    fault(watched, (4, 0, 0, 0, 0), "param-range", "`enable_bit` is 4")
    with ascgpu.configure(chip="dav-3510"):
        fault(watched, (0, 0, 0, 0, 0), "param-range", "needs dav-2002 or dav-2201")
