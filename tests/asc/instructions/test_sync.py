import numpy as np
import pytest

from ascgpu import asc
from tests.support.kernels import fault, run_cases


@asc.jit
def ping_pong(ub, gm, primed, turns, drained, extra):
    for each in range(primed):
        asc.set_flag(asc.HardEvent.MTE3_MTE2, each)
    for turn in range(turns):
        asc.wait_flag(asc.HardEvent.MTE3_MTE2, turn % 2)
        asc.set_flag(asc.HardEvent.MTE2_V, extra)
        asc.wait_flag(asc.HardEvent.MTE2_V, extra)
        asc.set_flag(asc.HardEvent.MTE3_MTE2, (turn + extra) % 2)
    for each in range(drained):
        asc.wait_flag(asc.HardEvent.MTE3_MTE2, each)
    ub.set_value(0, turns)


def test_flags_that_alternate_pass(backend):
    assert run_cases(ping_pong, np.int32, [(2, 5, 2, 0), (8, 0, 8, 0)])[1][0][:, 0].tolist() == [5, 0]


@pytest.mark.parametrize(
    ("case", "kind", "line"),
    [
        ((1, 2, 1, 0), "deadlock", "wait_flag(asc.HardEvent.MTE3_MTE2, turn % 2)"),
        ((2, 1, 2, 1), "flag-double-set", "(turn + extra) % 2"),
        ((2, 1, 1, 0), "flag-unconsumed", "set_flag(asc.HardEvent.MTE3_MTE2, each)"),
        ((2, 2, 1, 0), "flag-unconsumed", "(turn + extra) % 2"),
        ((2, 1, 2, 8), "flag-id-misuse", "set_flag(asc.HardEvent.MTE2_V, extra)"),
    ],
)
def test_misuse_of_flags(backend, case, kind, line):
    fault(ping_pong, case, kind, line, np.int32)
