import numpy as np
import pytest
from numpy.testing import assert_array_equal

import ascgpu
from ascgpu import asc, chips
from ascgpu.asc.lib import host
from tests.support.matmuls import FLOAT, HALF, exact, numbers

GM, ND, TYPES = host.TPosition.GM, host.CubeFormat.ND, host.DataType
SIZES = {TYPES.DT_FLOAT16: 2, TYPES.DT_BF16: 2, TYPES.DT_FLOAT: 4, TYPES.DT_INT8: 1}


def planner_for(m, n, k, cores=8, chip="Ascend910B1", kind=host.MultiCoreMatmulTiling):
    planner = kind(host.PlatformAscendCManager.get_instance(chip))
    if kind is host.MultiCoreMatmulTiling:
        assert planner.set_dim(cores) == 0
    assert planner.set_org_shape(m, n, k) == planner.set_shape(m, n, k) == 0
    return planner


def solved(planner):
    tiling = asc.adv.TCubeTiling()
    assert planner.get_tiling(tiling) == 0
    return tiling


def shares(tiling):
    return tiling.single_core_m, tiling.single_core_n, tiling.single_core_k


def bases(tiling):
    return tiling.base_m, tiling.base_n, tiling.base_k


@pytest.mark.parametrize("chip", ["Ascend910B1", "Ascend950PR", "Ascend310P3"])
def test_random_requests_give_valid_tilings(chip):
    rng, room = np.random.default_rng(0), chips.BY_NAME[chip].memories
    for _ in range(100):
        (m, n, k), cores = (int(2**each) for each in rng.uniform(0, 15, 3)), int(rng.integers(1, 80))
        dtype = TYPES(rng.choice([TYPES.DT_FLOAT16, TYPES.DT_INT8] if "310" in chip else list(SIZES)))
        planner, total = (
            planner_for(m, n, k, cores, chip),
            TYPES.DT_INT32 if SIZES[dtype] == 1 else TYPES.DT_FLOAT,
        )
        planner.set_a_type(GM, ND, dtype, bool(rng.integers(2)))
        planner.set_b_type(GM, ND, dtype, bool(rng.integers(2)))
        planner.set_c_type(GM, ND, total)
        planner.set_bias_type(GM, ND, total)
        planner.enable_bias(True)
        t = solved(planner)
        down, along = -(-m // t.single_core_m), -(-n // t.single_core_n)
        a_block, b_block = (side * t.base_k * SIZES[dtype] for side in bases(t)[:2])
        assert (t.m, t.n, t.k_a, t.k_b, t.single_core_k, t.is_bias) == (m, n, k, k, k, 1)
        assert t.used_core_num == down * along <= min(cores, chips.BY_NAME[chip].vector_cores)
        assert t.single_core_m <= m
        assert t.single_core_n <= n
        assert all(side > 0 and side % 16 == 0 for side in bases(t))
        assert 0 < a_block * t.db_l0a <= room["L0A"]
        assert 0 < b_block * t.db_l0b <= room["L0B"]
        assert 0 < t.base_m * t.base_n * 4 * t.db_l0c <= room["L0C"]
        assert a_block * t.depth_a1 + b_block * t.depth_b1 + t.base_n * 4 <= room["L1"]
        assert {t.depth_a1 / (t.step_m * t.step_k_a), t.depth_b1 / (t.step_n * t.step_k_b)} <= {1, 2}
        assert planner.get_core_num() == (t.used_core_num, down, along)
        assert planner.get_single_shape() == shares(t)
        assert (planner.get_base_m(), planner.get_base_n(), planner.get_base_k()) == bases(t)


def test_a_large_product_takes_every_core_and_the_usual_block():
    tiling = solved(planner_for(6144, 4096, 4096, 24))
    assert (tiling.used_core_num, tiling.base_m * tiling.base_n, tiling.db_l0a, tiling.db_l0b) == (
        24,
        32768,
        2,
        2,
    )


@pytest.mark.parametrize(
    ("call", "arguments", "holds"),
    [
        ("set_fix_split", (96, 48, -1), lambda t: bases(t)[:2] == (96, 48)),
        ("set_fix_split", (96, 48), lambda t: t.single_core_m % 96 == t.single_core_n % 48 == 0),
        ("set_single_shape", (250, 600), lambda t: (*shares(t), t.used_core_num) == (250, 600, 300, 8)),
        ("set_single_range", (128, -1, -1), lambda t: t.single_core_m <= 128),
        (
            "set_single_range",
            (-1, -1, -1, 900, 500),
            lambda t: t.single_core_m >= 900 and t.single_core_n >= 500,
        ),
        ("set_align_split", (100, 0, -1), lambda t: t.single_core_m % 100 == 0),
        ("set_split_range", (32, -1, 16, -1, 300), lambda t: bases(t) == (32, 304, 16)),
        ("set_buffer_space", (-1, 4096), lambda t: t.base_m * t.base_n <= 1024),
        (
            "set_buffer_space",
            (9000,),
            lambda t: (t.base_m * t.depth_a1 + t.base_n * t.depth_b1) * t.base_k <= 4500,
        ),
        ("set_traverse", (host.MatrixTraverse.FIRSTN,), lambda t: t.iterate_order == 1),
        ("set_double_buffer", (False, True, True, True), lambda t: (t.db_l0a, t.db_l0b) == (1, 2)),
        (
            "set_org_shape",
            (2000, 3000, 400, 500),
            lambda t: (t.m, t.n, t.k_a, t.k_b) == (2000, 3000, 400, 500),
        ),
        ("set_shape", (16, -1, 20), lambda t: (t.single_core_m, t.single_core_k, t.n) == (16, 20, 1200)),
        ("set_batch_num", (3,), lambda t: t.batch_num == 3),
        ("set_b_layout", (2, 3, 4, 5, 6), lambda t: (t.b_layout_info_s, t.b_layout_info_d) == (3, 6)),
        ("set_batch_info_for_normal", (2, 4, 5, 6, 7), lambda t: (t.c_layout_info_s2, t.batch_num) == (6, 4)),
    ],
)
def test_each_setter_is_honoured(call, arguments, holds):
    planner = planner_for(1000, 1200, 300)
    assert not holds(solved(planner))
    assert getattr(planner, call)(*arguments) == 0
    assert holds(solved(planner))


def test_the_config_parameters_in_both_forms():
    across = host.MatrixTraverse.FIRSTN
    for arguments in (
        (0, False, host.ScheduleType.INNER_PRODUCT, across),
        (host.MatmulConfigParams(traverse=across),),
    ):
        planner = planner_for(64, 64, 64)
        planner.set_matmul_config_params(*arguments)
        assert solved(planner).iterate_order == 1


def test_bias_scales_and_a_result_in_ub_take_room():
    planner = planner_for(16, 4096, 16, 1)
    planner.set_buffer_space(l1_size=512 + 256 * 32)
    widths = [solved(planner).base_n]
    planner.set_dequant_type(host.DequantType.TENSOR)
    widths.append(solved(planner).base_n)
    planner.set_bias(True)
    planner.set_buffer_space(bt_size=512, ub_size=4096)
    widths.append(solved(planner).base_n)
    planner.set_c_type(host.TPosition.VECIN, ND, TYPES.DT_FLOAT)
    assert [*widths, solved(planner).base_n] == [256, 192, 128, 64]


@pytest.mark.parametrize(
    ("call", "arguments", "status"),
    [
        ("set_fix_split", (256, 256, -1), 0),
        ("set_fix_split", (20, 16, -1), 0),
        ("set_fix_split", (320, 16, -1), 0),
        ("set_single_shape", (16, 16, -1), 0),
        ("set_single_shape", (-1, -1, 16), 0),
        ("set_single_range", (16, 16, -1), 0),
        ("set_buffer_space", (100,), 0),
        ("set_shape", (0, 1, 1), 0),
        ("set_b_type", (GM, ND, TYPES.DT_FLOAT, False), 0),
        ("set_a_type", (GM, ND, TYPES.DT_DOUBLE, False), -1),
        ("set_sparse", (True,), 0),
        ("set_mad_type", (host.MatrixMadType.MXMODE,), 0),
    ],
)
def test_failures_say_why(call, arguments, status, caplog):
    planner, tiling = planner_for(300, 300, 300), asc.adv.TCubeTiling()
    assert getattr(planner, call)(*arguments) == status
    assert planner.get_tiling(tiling) == planner.get_base_m() == -1
    assert not any(tiling.pack())
    assert planner.get_core_num() is None
    assert "MatmulApi Tiling" in caplog.text


def test_setters_refuse_nonsense():
    planner = planner_for(1, 1, 1)
    refusals = (
        planner.set_dim(0),
        planner.set_fix_split(0),
        planner.set_buffer_space(-2),
        planner.set_batch_num(0),
    )
    assert (*refusals, planner.set_a_layout(1, 0, 1, 1, 1)) == (-1,) * 5
    with pytest.raises(ascgpu.ConfigError, match="no known chip"):
        host.PlatformAscendCManager.get_instance("Ascend1")


def test_single_core_tilings_follow_the_chip_in_force():
    single = host.MatmulApiTiling(host.get_ascendc_platform())
    single.set_org_shape(512, 512, org_k_in=512)
    single.set_fix_split(256, 256)
    with ascgpu.configure(chip="dav-2201"):
        assert single.get_tiling(asc.adv.TCubeTiling()) == -1
    with ascgpu.configure(chip="dav-3510"):
        assert shares(solved(single)) == (512, 512, 512)
    batched = planner_for(32, 32, 32, kind=host.BatchMatmulTiling)
    assert (solved(batched).used_core_num, batched.get_core_num()) == (1, (1, 1, 1, 1, 1))


@asc.jit(matmul_cube_only=True)
def split_k(a: asc.GlobalAddress, b: asc.GlobalAddress, c: asc.GlobalAddress, tiling):
    mm = asc.adv.Matmul(HALF, HALF, FLOAT)
    asc.adv.register_matmul(asc.TPipe(), a, mm, tiling)
    k = asc.get_block_idx() * tiling.single_core_k
    mm.set_tensor_a(asc.GlobalTensor(a + k))
    mm.set_tensor_b(asc.GlobalTensor(b + k * tiling.n))
    mm.set_tail(tail_k=min(tiling.single_core_k, tiling.k_a - k))
    mm.iterate_all(asc.GlobalTensor(c), en_atomic=1)


def test_cores_can_share_k(backend):
    planner = planner_for(10, 12, 500, 4)
    assert solved(planner).used_core_num == 1
    planner.enable_multi_core_split_k(True)
    a, b, c, tiling = numbers(10, 500), numbers(500, 12), np.zeros((10, 12), np.float32), solved(planner)
    assert (tiling.used_core_num, tiling.single_core_k) == (4, 128)
    split_k[4](a, b, c, tiling)
    assert_array_equal(c, exact(a, b))


def test_each_way_to_the_platform_gives_one():
    for platform in (host.get_ascendc_platform(), host.PlatformAscendCManager.get_instance("Ascend910B1")):
        assert isinstance(platform, host.PlatformAscendC)
