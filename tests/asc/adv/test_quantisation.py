import numpy as np
import pytest

from ascgpu import asc
from tests.support.kernels import check_cases, fault

EDGES = [0, 2, 6, 10, -2, -6, 510, 512, -512, -516, 2049, 60000, np.inf, -np.inf, np.nan]


@asc.jit
def quantise(ub, gm, to, count, scale, offset):
    asc.adv.quant(ub[to:].reinterpret_cast(asc.int8), ub, scale / 1000.0, offset / 1000.0, count)


def quantised(ub, gm, to, count, scale, offset):
    steps = ub[:count].astype(np.float16) * np.float16(scale / 1000) + np.float16(offset / 1000)
    ub[to:].view(np.int8)[:count] = np.nan_to_num(np.rint(steps.astype(np.float32))).clip(-128, 127)


def check_quantise(dtype):
    def prepare(ub, gm, *case):
        ub[: len(EDGES)] = EDGES

    cases = [(1024, 1022, 250, 0), (1024, 999, 20, 900), (0, 512, -1337, 12345), (0, 0, 1, 1)]
    check_cases(quantise, quantised, dtype, cases, prepare)


def test_each_step_is_rounded_to_float16(backend):
    check_quantise(np.float32)


def test_a_float16_source(interpreted):
    check_quantise(np.float16)


@asc.jit
def configured(ub, gm, count, calc_count, room):
    src, temp = ub[0:], ub[1024:].reinterpret_cast(asc.uint8)
    src.set_size(512)
    temp.set_size(1024)
    config = asc.adv.QuantConfig(calc_count=calc_count, work_local_size=room)
    asc.adv.quant(ub[512:].reinterpret_cast(asc.int8), src, 0.5, 1.0, count, temp, config=config)
    asc.adv.quant(ub[1536:].reinterpret_cast(asc.int8), src, 0.5, 1)


def test_a_whole_config_replaces_the_count(interpreted):
    def reference(ub, gm, count, calc_count, room):
        quantised(ub, gm, 512, calc_count if calc_count and room else count, 500, 1000)
        quantised(ub, gm, 1536, 512, 500, 1000)

    check_cases(configured, reference, np.float32, [(64, 128, 1024), (64, 128, 0), (64, 0, 1024)])


@pytest.mark.parametrize(
    ("body", "case", "dtype", "kind", "message"),
    [
        (configured, (64, 513, 32), np.float32, "param-range", "`calc_count` is 513"),
        (configured, (64, 64, 1025), np.float32, "param-range", "`work_local_size` is 1025"),
        (configured, (513, 0, 0), np.float32, "local-out-of-bounds", "`src`"),
        (quantise, (1024, 32, 1, 1), np.int32, "param-range", "int32 is not supported"),
    ],
)
def test_faults(interpreted, body, case, dtype, kind, message):
    fault(body, case, kind, message, dtype)
