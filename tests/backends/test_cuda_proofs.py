"""Evidence on the CUDA path that needs no GPU. Every test on the stand-in backend adds to it."""

import inspect
import re
import subprocess

import numpy as np
import pytest

import ascgpu
from ascgpu import asc
from ascgpu.backends.c import program as renderer
from ascgpu.demo import kernels, permutations
from ascgpu.drivers.nvrtc import THREADS, CudaCompiler
from tests.support.cuda_report import report_on
from tests.support.stand_in_gpu import DeviceFault, real_nvrtc

needs_nvrtc = pytest.mark.skipif(real_nvrtc() is None, reason="CuPy with NVRTC is not installed")


def rows(width=200):
    x = np.random.default_rng(0).random((2, width), np.float32)
    return x, np.argsort(x).astype(np.uint32), np.zeros_like(x)


@asc.jit
def shift_through_ub(x, out):
    local = asc.LocalTensor(asc.float32, asc.TPosition.VECCALC, 0, 400)
    asc.data_copy(local, asc.GlobalTensor(x), 400)
    asc.pipe_barrier(asc.PipeID.PIPE_ALL)
    asc.data_copy(asc.GlobalTensor(out), local[8:], 392)


def without_barrier(number, monkeypatch):
    """Have the renderer leave out one barrier; give the list that counts them."""
    monkeypatch.setenv("ASCGPU_CHECK", "off")  # the race check has barriers of its own
    original, seen = renderer._Renderer._statement, []

    def statement(self, statement, write):
        lines = original(self, statement, write)
        seen.extend(line for line in lines if lines == ["BARRIER();"])
        return [] if lines == ["BARRIER();"] and len(seen) == number else lines

    monkeypatch.setattr(renderer._Renderer, "_statement", statement)
    return seen


def test_removing_a_barrier_is_caught(stand_in, monkeypatch):
    x, _, out = rows()
    backend = stand_in.new_backend()
    seen = without_barrier(0, monkeypatch)
    with stand_in.in_place(backend):
        shift_through_ub[1](x, out)
    assert len(seen) == 3  # before the copy in, before the copy out, and before the next wave's fill
    monkeypatch.undo()
    backend = stand_in.new_backend()
    without_barrier(3, monkeypatch)
    with stand_in.in_place(backend), pytest.raises(DeviceFault, match="data race"):
        shift_through_ub[1](x, out)


def test_the_real_number_of_threads(stand_in, monkeypatch):
    monkeypatch.setattr(stand_in.gpu, "threads", THREADS)
    x, index, out = rows()
    with stand_in.in_place(stand_in.new_backend()):
        permutations.permute_rows[1](x, index, out, 2, 200, permutations.scatter_row)
    np.testing.assert_array_equal(np.take_along_axis(out, index, 1), x)


@pytest.fixture
def dumped(tmp_path, monkeypatch, interpreted):
    """Gives the file that a launch of a fresh copy of a kernel dumps."""
    monkeypatch.setenv("ASCGPU_DUMP", str(tmp_path))

    def dump(kernel, *arguments, suffix="cu"):
        asc.jit(kernel.__wrapped__)[1](*arguments)
        return next(tmp_path.glob(f"*.{suffix}"))

    return dump


@needs_nvrtc
@pytest.mark.parametrize("check", ["off", "on"])
@pytest.mark.parametrize("name", ["add", "gather", "scatter"])
def test_ptx_has_16_byte_accesses_no_spills_and_exact_arithmetic(dumped, monkeypatch, request, name, check):
    monkeypatch.setenv("ASCGPU_CHECK", check)
    x, index, out = rows()
    row_function = getattr(permutations, f"{name}_row", None)
    path = (
        dumped(permutations.permute_rows, x, index, out, 2, 200, row_function)
        if row_function
        else dumped(kernels.add, x, x, out, 8)
    )
    report = report_on(path.read_text())
    assert report.moves_16_bytes
    assert not re.search(r"\.ftz\b|\bfma\.|\.local\b|\.nc\b", report.ptx)  # `nc` would miss others' stores
    assert report.shared_bytes < 256  # so the registers are in registers
    if row_function and check == "on":
        request.applymarker(pytest.mark.xfail(reason="the checks' scalars take about ten registers too many"))
    assert report.spill_bytes == 0


@asc.reg.vf
def reverse_in_turn(dst, src, index, times: asc.ConstExpr):
    """Each step has a register of its own, whose lanes cross."""
    where, value = asc.reg.RegTensor(index.dtype), asc.reg.RegTensor(src.dtype)
    asc.reg.load_align(where, index)
    asc.reg.load_align(value, src)
    for _ in asc.static_range(times):
        previous, value = value, asc.reg.RegTensor(src.dtype)
        asc.reg.gather(value, previous, where)
    asc.reg.store_align(dst, value, asc.reg.create_mask(dst.dtype))


def reversing(times):
    @asc.reg.vf
    def row_function(dst, src, index, count: int):
        reverse_in_turn(dst, src, index, times)

    x, _, out = rows(64)
    return x, np.tile(np.arange(64, dtype=np.uint32)[::-1], (2, 1)), out, 2, 64, row_function


def test_registers_that_overflow_shared_memory_go_in_the_slab(stand_in, monkeypatch):
    monkeypatch.setattr(renderer, "_SHARED_BYTES", 256)
    x, _, out, *_ = arguments = reversing(3)
    with stand_in.in_place(stand_in.new_backend()), ascgpu.configure(check="off"):
        permutations.permute_rows[2](*arguments)
    np.testing.assert_array_equal(out, x[:, ::-1])


@needs_nvrtc
@pytest.mark.slow
def test_more_registers_than_a_card_has_shared_memory_for(dumped):
    report = report_on(dumped(permutations.permute_rows, *reversing(201)).read_text())
    assert 40 << 10 < report.shared_bytes <= 48 << 10


@asc.jit
def last_field(out, tiling):
    asc.GlobalTensor(out).set_value(0, tiling.field599)


def test_arguments_of_more_than_4_kib(cupy):
    tiling = type("Tiling", (asc.Struct,), {f"field{at}": asc.Field(asc.int32, at) for at in range(600)})
    out = np.zeros(1, np.int32)
    last_field[1](out, tiling())
    assert out[0] == 599


@needs_nvrtc
def test_a_card_newer_than_nvrtc_gets_ptx(dumped):
    source = dumped(shift_through_ub, *rows()[::2]).read_text()
    assert CudaCompiler(80).compile(source).startswith(b"\x7fELF")
    assert b".entry ascgpu_entry" in CudaCompiler(990).compile(source)
    with pytest.raises(ascgpu.BackendError, match="cannot compile for sm_30"):
        CudaCompiler(30)


def test_the_dumped_c_builds_with_no_options(dumped, compiled_backend):
    path = dumped(shift_through_ub, *rows()[::2], suffix="c")
    subprocess.run(
        ["cc", "-c", "-Werror=implicit-function-declaration", path, "-o", path.with_suffix(".o")], check=True
    )


def parameter_names(function):
    if inspect.isfunction(function):
        return list(inspect.signature(function).parameters)
    declared = re.match(r"[\w.]+\((.*?)\)", function.__doc__)[1]  # Cython keeps it there
    return [each.split("=")[0].split(":")[0].split()[-1] for each in declared.split(",") if each]


@needs_nvrtc
def test_the_stand_in_takes_what_cupy_takes(stand_in):
    import cupy

    fake = stand_in.modules["cupy"]
    pairs = [
        (fake, cupy),
        *((getattr(fake.cuda, name), getattr(cupy.cuda, name)) for name in ("runtime", "nvrtc")),
    ]
    pairs += [
        (fake.cuda, cupy.cuda),
        *((getattr(fake.cuda, name), getattr(cupy.cuda, name)) for name in ("Stream", "Module", "Device")),
    ]
    checked = 0
    for ours, theirs in pairs:
        for name, member in vars(ours).items():
            if isinstance(member, int):
                assert name == "id" or getattr(theirs, name) == member
            elif inspect.isfunction(member) and not name.startswith("_"):
                taken = inspect.signature(member).parameters
                names = [name for name, each in taken.items() if each.kind is not each.KEYWORD_ONLY]
                declared = parameter_names(getattr(theirs, name))
                assert declared[: len(names)] == names
                assert set(taken) <= set(declared)
                checked += 1
    assert checked > 15
