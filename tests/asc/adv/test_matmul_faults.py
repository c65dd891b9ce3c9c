import numpy as np
import pytest

import ascgpu
from ascgpu import asc
from tests.asc.adv.test_matmul import TURNABLE, UB_IN, flipped_steps, in_slabs, part, rounded
from tests.support.kernels import at_lax_levels, only_kernel_errors, ub_tensor
from tests.support.matmuls import (
    FLOAT,
    HALF,
    NZ,
    assert_fault,
    blank,
    kind,
    numbers,
    run,
    tiling_for,
    whole,
)


@asc.jit
def forgetful(mm, a, b, c, extra, sets_b):
    mm.set_tensor_a(a)
    if sets_b:
        mm.set_tensor_b(b)
    mm.get_tensor_c(c) if sets_b else mm.iterate_all(c)


@asc.jit
def into_ub(mm, a, b, c, extra):
    whole(mm, a, b, ub_tensor(asc.float32, 0, 1024), extra)


def test_faults(interpreted):
    usual, bias = tiling_for(32, 32, 32), np.zeros(32, np.float32)
    for kind_, message, tiling, arguments in (
        ("param-range", "only be transposed if", usual, (1, 0, -1, -1, -1, 0, 0)),
        ("param-range", "`single_core_n` is 0", usual, (0, 0, -1, 0, -1, 0, 0)),
        ("param-range", "`en_atomic` is 4", usual, (0, 0, -1, -1, -1, 0, 4)),
        ("param-range", "A is 32 long on an axis", tiling_for(32, 32, 16), (0, 0, -1, -1, 32, 0, 0)),
        ("param-range", "`is_bias` is 0", tiling_for(32, 32, 32, is_bias=0), (0, 0, -1, -1, -1, 1, 0)),
        ("param-range", "`base_m` is 0", asc.adv.TCubeTiling(), (0,) * 7),
        ("buffer-capacity", "bytes of L0C", tiling_for(32, 32, 32, (512, 256, 16)), (0,) * 7),
        ("buffer-capacity", "bytes of L0A", tiling_for(32, 32, 32, (256, 16, 256)), (0,) * 7),
        ("gm-out-of-bounds", "A has 33 x 32 elements", usual, (0, 0, 33, -1, -1, 0, 0)),
        ("gm-out-of-bounds", "`B` reads bytes", tiling_for(32, 40, 32), (0, 0, -1, 8, -1, 0, 0)),
    ):
        assert_fault(kind_, message, part, tiling, *arguments, extra=bias)
    assert_fault("param-range", "has no B", forgetful, usual, 0)
    assert_fault("param-range", "no block of C to get", forgetful, usual, 1)
    assert_fault("param-range", "one base block", in_slabs, tiling_for(32, 17, 32), 32, extra=bias)
    assert_fault("param-range", "needs a cube-only kernel", rounded, usual, 1, 0)
    assert_fault("misaligned-address", "ND_ALIGN", into_ub, tiling_for(32, 30, 32))
    bytes_ = {"types": (HALF, HALF, kind(asc.int8)), "c": blank(32, 32, dtype=np.int8)}
    assert_fault("param-range", "needs set_quant_scalar", whole, **bytes_)
    with ascgpu.configure(chip="dav-2201"):
        assert_fault("param-overflow", "intrinsics_check", whole, tiling_for(1, 32, 32, k_a=70000))


def test_what_does_not_compile(interpreted):
    config = asc.adv.MatmulConfig
    for message, options in (
        ("so B cannot be float32", {"types": (HALF, FLOAT, FLOAT)}),
        ("not int32", {"types": (HALF, HALF, kind(asc.int32))}),
        ("not ZZ", {"types": (kind(form=asc.CubeFormat.ZZ), HALF, FLOAT)}),
        ("not in L0A", {"types": (kind(at=asc.TPosition.A2), HALF, FLOAT)}),
        ("says float16 in UB", {"types": (kind(at=UB_IN), HALF, FLOAT)}),
        ("C is float32, but", {"types": (HALF, HALF, HALF)}),
        ("needs `enable_end`", {"config": config(enable_end=False)}),
        ("needs ITERATE_MODE_ALL", {"config": config(iterate_mode=asc.IterateMode.ITERATE_MODE_NORMAL)}),
    ):
        assert_fault(None, message, whole, **options)


@at_lax_levels
def test_wild_numbers_give_only_kernel_errors(interpreted, check):
    a = numbers(32, 32)
    wild = [-(2**31), -7, -1, 0, 1, 17, 255, 2048, 4096, 65536, 2**31 - 1]
    names = asc.adv.TCubeTiling.fields[1:11]

    def attempt(rng, turn):
        tiling = tiling_for(32, 32, 32, **{str(rng.choice(names)): int(rng.choice(wild)) for _ in range(2)})
        if turn % 2:
            run(part, a, a, blank(32, 32), tiling, 0, 1, -1, -1, -1, 1, 1, extra=blank(32), types=TURNABLE)
        else:
            run(
                flipped_steps,
                a,
                a,
                blank(32, 32),
                tiling,
                0,
                types=(HALF, kind(form=NZ), kind(asc.float, NZ)),
            )

    only_kernel_errors(attempt, 120, check)


@pytest.mark.parametrize("check", ["on", "off"])
def test_a_matmul_must_be_registered_on_a_block_with_a_cube_core(interpreted, check):
    @asc.jit
    def unregistered(x: asc.GlobalAddress, tiling):
        mm = asc.adv.Matmul(FLOAT, FLOAT, FLOAT)
        mm.init(tiling)
        whole(mm, asc.GlobalTensor(x), asc.GlobalTensor(x), asc.GlobalTensor(x), None)

    @asc.jit(kernel_type=asc.KernelType.AIV_ONLY)
    def without_cube(x: asc.GlobalAddress, tiling):
        asc.adv.register_matmul(asc.TPipe(), x, asc.adv.Matmul(FLOAT, FLOAT, FLOAT), tiling)

    for kernel, message in (
        (unregistered, "not been given to register_matmul"),
        (without_cube, "needs a cube core"),
    ):
        with ascgpu.configure(check=check), pytest.raises(ascgpu.KernelError, match=message):
            kernel[1](blank(4, 4), tiling_for(4, 4, 4))
