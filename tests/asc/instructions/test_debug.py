import re

import numpy as np
import pytest

import ascgpu
from ascgpu import asc
from tests.support.kernels import fault, load_module, ub_tensor


@asc.jit
def chatter(failing):
    block = asc.get_block_idx()
    for turn in range(block % 3):
        asc.printf("%d.%d ", block, turn)
    asc.ascendc_assert(block != failing, "block %d of %s\n", block, "many")
    asc.printf(f"{block:02}\n")


def expected_chatter(block):
    return "".join(f"{block}.{turn} " for turn in range(block % 3)) + f"{block:02}\n"


def test_blocks_print_in_order_even_in_waves(backend, capsys):
    chatter[70](-1)
    assert capsys.readouterr().out == "".join(map(expected_chatter, range(70)))


def test_what_was_printed_before_a_fault_is_shown(backend, capsys):
    with pytest.raises(ascgpu.KernelError, match="The assertion failed: block 2 of many") as caught:
        chatter[9](2)
    assert (caught.value.kind, caught.value.core) == ("assertion", 2)
    assert capsys.readouterr().out == "00\n1.0 01\n2.0 2.1 "


def test_conversions(backend, capsys):
    @asc.jit
    def kernel(small, huge, real, half, flag):
        asc.printf(
            '%d|%5lld|%u|%x|%lu|%p|%.2f|%e|%-4s|100%%|{} */ "张"\n',
            small,
            small,
            small,
            small,
            huge,
            255,
            half,
            real,
            "a",
        )
        asc.printf(f"{small} {huge:x} {real:.1f} {flag} %d\n")
        asc.printf(f"{50}% done\n")

    kernel[1](-2, np.uint64(2**64 - 1), 1.25, np.float16(0.5), True)
    assert capsys.readouterr().out.splitlines() == [
        '-2|   -2|4294967294|fffffffe|18446744073709551615|0xff|0.50|1.250000e+00|a   |100%|{} */ "张"',
        "-2 ffffffffffffffff 1.2 True %d",
        "50% done",
    ]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ('"%d %d", n', "takes 2 values, and is given 1"),
        ('"%d", n * 0.5', "`%d` cannot show a run-time float32"),
        ('"%n", n', "`%n` cannot show"),
        ('"%s", n', "`%s` cannot show"),
        ('f"{n:c}"', "cannot be shown as a character"),
        ('f"{n:s}"', "Unknown format code"),
    ],
)
def test_bad_formats_are_refused_at_compile_time(interpreted, tmp_path, call, message):
    with pytest.raises(ascgpu.CompileError, match=re.escape(message)):
        load_module(tmp_path, f"@asc.jit\ndef kernel(n): asc.printf({call})\n").kernel[1](1)


def test_a_mixed_kernel_prints_its_cube_core_first(backend, capsys):
    @asc.jit(kernel_type=asc.KernelType.MIX_AIC_1_2)
    def kernel():
        asc.printf("%s%d ", "c" if asc.ascend_is_aic() else "v", asc.get_block_idx())

    kernel[2]()
    assert capsys.readouterr().out == "c0 v0 v1 c1 v2 v3 "


@asc.jit
def dump(x, count):
    local = ub_tensor(x.dtype, 64, 16)
    asc.data_copy(local, asc.GlobalTensor(x), 16)
    asc.dump_tensor(local, 7, 6, asc.ShapeInfo([2, 3]))
    asc.dump_tensor(asc.GlobalTensor(x + 1), 8, count)


def test_dump_tensor(backend, capsys):
    x = np.arange(1 << 20, dtype=np.float32).clip(max=99).astype(np.float16) / 2
    dump[1](x, 3)
    assert capsys.readouterr().out.splitlines() == [
        "DumpTensor: desc=7, addr=64, data_type=float16, position=UB",
        "[[0.0, 0.5, 1.0],",
        " [1.5, 2.0, 2.5]]",
        "DumpTensor: desc=8, addr=2, data_type=float16, position=GM",
        "[0.5, 1.0, 1.5]",
    ]
    with pytest.raises(ascgpu.KernelError, match="gm-out-of-bounds"):
        dump[1](x[:16], 16)
    with pytest.warns(ascgpu.KernelWarning, match="has printed its 1 MiB"):
        dump[1](x, 1 << 19)
    assert "desc=8" not in capsys.readouterr().out


def test_assert_and_trap(backend):
    @asc.jit
    def body(ub, gm, n):
        assert n < 10, f"n is {n}, or {n * 0.25:.2f} quarters"
        asc.trap()

    with ascgpu.configure(check="off"):
        fault(body, (10,), "assertion", "n is 10, or 2.50 quarters")
        fault(body, (9,), "assertion", "called trap")


def test_a_check_point_dumps_from_an_offset(interpreted, capsys):
    @asc.jit
    def kernel(values, offset):
        asc.dump_acc_chk_point(tensor=asc.GlobalTensor(values), index=7, count_off=offset, dump_size=3)

    kernel[1](np.arange(9, dtype=np.int16), 4)
    assert capsys.readouterr().out == "DumpTensor: desc=7, addr=8, data_type=int16, position=GM\n[4, 5, 6]\n"
    with pytest.raises(ascgpu.KernelError, match="gm-out-of-bounds"):
        kernel[1](np.arange(9, dtype=np.int16), 7)
