import dataclasses

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import ascgpu
from ascgpu import asc
from ascgpu.asc import adv
from tests.support.matmuls import FLOAT, HALF, assert_fault, blank, exact, numbers, run, tiling_for, whole

LARGE = asc.BatchMode.BATCH_LARGE_THAN_L1


def differences(config):
    default = dataclasses.asdict(adv.MatmulConfig())
    return {name: value for name, value in dataclasses.asdict(config).items() if value != default[name]}


def test_each_template_sets_its_options():
    other = {"do_norm": False, "en_unit_flag": False}
    block = {"basic_m": 16, "basic_n": 32, "basic_k": 48}
    single = {"single_core_m": 64, "single_core_n": 96, "single_core_k": 5}
    assert differences(adv.get_normal_config(True, True, True, LARGE, False, en_unit_flag=None)) == {
        **dict.fromkeys(("intrinsics_check", "is_n_batch", "en_vec_nd2nz"), True),
        **{"batch_mode": LARGE, "enable_reuse": False, "iterate_order": asc.IterateOrder.ORDER_M},
    }
    assert differences(adv.get_mdl_config(do_mte2_preload=2)) == {
        **other,
        **{"do_multi_data_load": True, "do_mte2_preload": 2, "enable_ub_reuse": True},
    }
    assert differences(adv.get_special_mdl_config(do_mte2_pre_load=1)) == {
        **other,
        **{"do_special_mdl": True, "do_mte2_preload": 1},
    }
    assert differences(adv.get_ib_share_norm_config(is_double_cache=True)) == {
        **{"do_norm": False, "do_ib_share_norm": True, "enable_double_cache": True}
    }
    assert differences(adv.get_basic_config(16, 32, 48)) == other | block | {"do_basic_block": True}
    assert differences(adv.get_special_basic_config(16, 32, 48, 64, 96, 5, 2, 3)) == {
        **other | block | single,
        **{"do_special_basic_block": True, "step_m": 2, "step_n": 3, "base_mn": 512, "single_core_mn": 6144},
    }
    parts = (
        adv.MatmulShapeParams(64, 96, 5, 16, 32, 48),
        adv.MatmulQuantParams(True),
        adv.MatmulBatchParams(True),
        adv.MatmulFuncParams(
            enable_l1_cache=True, is_a2_b2_shared=True, iterate_order=asc.IterateOrder.UNDEF
        ),
    )
    assert differences(adv.get_mm_config(*parts, mode=asc.MatmulConfigMode.CONFIG_MDL)) == {
        **other | block | single,
        **dict.fromkeys(("do_multi_data_load", "is_per_tensor", "is_n_batch"), True),
        **{"is_bias_batch": False, "enable_l1_cache_ub": True, "is_a2b2_shared": True},
    }
    with pytest.raises(TypeError, match="MatmulConfigMode and parameters"):
        adv.get_mm_config(3)


def test_the_tilings_are_laid_out_as_declared():
    tiling = adv.TCubeTiling(m=5, base_k=7, batch_m=2, db_l0c=1, c_layout_info_s2=9, batch_num=3)
    words = np.frombuffer(tiling.pack(), np.int32)
    assert (words.size, {int(at): words[at] for at in words.nonzero()[0]}) == (
        49,
        {1: 5, 10: 7, 22: 2, 32: 1, 47: 9, 48: 3},
    )
    assert np.frombuffer(adv.MatmulApiStaticTiling().pack(), np.int32).tolist() == [-1] * 46


@asc.jit
def without_a_tiling(
    a: asc.GlobalAddress, b: asc.GlobalAddress, c: asc.GlobalAddress, single_k: asc.ConstExpr
):
    config = asc.adv.get_mm_config(asc.adv.MatmulShapeParams(40, 24, single_k, 32, 16, 16))
    mm = asc.adv.Matmul(
        HALF, HALF, FLOAT, FLOAT, asc.adv.get_matmul_api_tiling(config, 524288, HALF, HALF, FLOAT)
    )
    asc.adv.register_matmul(asc.TPipe(), a, mm)
    if asc.get_block_idx() == 0:
        whole(mm, asc.GlobalTensor(a), asc.GlobalTensor(b), asc.GlobalTensor(c), None)


def test_a_static_tiling_with_the_single_core_shape_needs_no_other(interpreted):
    a, b, c = numbers(40, 20), numbers(20, 24), blank(40, 24)
    without_a_tiling[1](a, b, c, 20)
    assert_array_equal(c, exact(a, b))
    with pytest.raises(ascgpu.KernelError, match="has no tiling"):
        without_a_tiling[1](a, b, c, 0)


def test_what_is_fixed_at_compile_time_must_agree_with_the_tiling(interpreted):
    a, basic = numbers(32, 32), adv.get_basic_config(32, 16, 16)
    static = adv.get_matmul_api_tiling(basic, 4096, HALF, HALF, FLOAT)
    assert (static.base_m, static.single_core_m, static.depth_a1, static.cfg) == (32, -1, 2, basic)
    for config in (basic, static):
        assert_array_equal(
            run(whole, a, a, blank(32, 32), tiling_for(32, 32, 32), config=config), exact(a, a)
        )
        message = "`base_m` is 16, but the config fixes it at 32"
        assert_fault("param-range", message, whole, tiling_for(32, 32, 32, (16, 16, 16)), config=config)
    for config, l1_size, message in ((basic, 1000, "does not fit"), (adv.MatmulConfig(), 4096, "must give")):
        with pytest.raises(ascgpu.CompileError, match=message):
            adv.get_matmul_api_tiling(config, l1_size, HALF, HALF, FLOAT)
