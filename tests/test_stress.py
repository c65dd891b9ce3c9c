"""Extremes and accidents. Each gives the right result or a clear error, and the next launch works."""

import linecache
import os
import resource
import signal
import subprocess
import sys
import tempfile
from contextlib import contextmanager

import numpy as np
import pytest

import ascgpu
from ascgpu import acl, asc, ops
from ascgpu.demo import kernels
from ascgpu.runtime import selection
from tests.support.acl_calls import download, upload
from tests.support.kernels import load_module

PAST_INT32 = (1 << 31) + 4096
ON_HOST = pytest.mark.parametrize("backend", ["numpy", "native"], indirect=True)
ON_NATIVE = pytest.mark.parametrize("backend", ["native"], indirect=True)


@pytest.fixture(autouse=True)
def _the_next_launch_works(backend):
    yield
    x = np.arange(8, dtype=np.float32)
    kernels.add[1](x, x, x, 8)
    assert x.tolist() == list(range(0, 16, 2))


@asc.jit
def copy_block(x, source, target):
    local = asc.LocalTensor(x.dtype, asc.TPosition.VECIN, 0, 32)
    asc.data_copy(local, asc.GlobalTensor(x)[source:], 32)
    asc.pipe_barrier(asc.PipeID.PIPE_ALL)
    asc.data_copy(asc.GlobalTensor(x + target), local, 32)


@ON_HOST
def test_a_kernel_reaches_past_two_to_the_31_elements():
    x = np.zeros(PAST_INT32, np.uint8)  # only the pages that are touched take memory
    x[-64:-32] = range(32)
    copy_block[1](x, np.int64(PAST_INT32 - 64), np.int64(PAST_INT32 - 32))
    assert x[-64:].tolist() == 2 * list(range(32))
    with pytest.raises(ascgpu.KernelError, match=rf"\.\.{PAST_INT32} of `x`, which has {PAST_INT32}"):
        copy_block[1](x, np.int64(0), np.int64(PAST_INT32 - 31))


@ON_HOST
@pytest.mark.slow
def test_operators_take_more_than_two_to_the_31_elements():
    x = np.zeros(PAST_INT32, np.int8)
    x[-3] = 5
    ops.add(x, np.int8([1]), out=x)
    assert (x[0], x[(1 << 31) + 1], x[-3], x[-1]) == (1, 1, 6, 1)
    assert ops.arg_max(x, 0, False) == PAST_INT32 - 3
    assert ops.reduce_sum(x, [0], False, np.int64) == PAST_INT32 + 5
    assert ops.amax(x.reshape(-1, 4096), [0], False)[-4:].tolist() == [1, 6, 1, 1]
    assert ops.index_select(x, 0, np.int64([PAST_INT32 - 3])).tolist() == [6]


@asc.jit
def number_blocks(out):
    asc.GlobalTensor(out).set_value(asc.get_block_idx(), asc.get_block_idx())


@ON_HOST
def test_the_most_blocks():
    out = np.zeros(65535, np.int32)
    number_blocks[65535](out)
    np.testing.assert_array_equal(out, np.arange(65535))
    with pytest.raises(ascgpu.KernelError, match="core 65534"):
        number_blocks[65535](out[1:])


@ON_HOST
@pytest.mark.parametrize("check", ["on", "full"])
def test_no_work(check):
    nothing = np.zeros(0, np.float32)
    with ascgpu.configure(check=check):
        kernels.add[4](nothing, nothing, nothing, 0)
    assert ops.softmax(nothing.reshape(3, 0), -1).shape == (3, 0)
    assert ops.matmul(nothing.reshape(2, 0), nothing.reshape(0, 2)).tolist() == [[0, 0], [0, 0]]


def constant_kernel(directory, value):
    """One that no cache has seen."""
    source = f"@asc.jit\ndef kernel(out): asc.GlobalTensor(out).set_value(0, {value})\n"
    return load_module(directory, source).kernel


def result_of(kernel):
    out = np.zeros(1, np.int64)
    kernel[1](out)
    return out[0]


@contextmanager
def full_disk():
    limits, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1024, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)


@ON_NATIVE
def test_a_full_disk(tmp_path, monkeypatch):
    monkeypatch.setenv("ASCGPU_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temporary"))
    (tmp_path / "temporary").mkdir()
    kernel = constant_kernel(tmp_path, 71)
    with pytest.raises(ascgpu.BackendError, match=r"(?i)file (size|too large)"), full_disk():
        result_of(kernel)
    assert not [*(tmp_path / "cache").iterdir(), *(tmp_path / "temporary").iterdir()]
    assert result_of(kernel) == 71


@ON_NATIVE
@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("echo out of order >&2; exit 1", "out of order"),
        ("kill -KILL $$", "signal 9"),
        ("exit 0", "could not build"),
        ('while [ "$1" != -o ]; do shift; done; echo nonsense > "$2"', "cannot be loaded"),
    ],
)
def test_a_compiler_that_breaks(tmp_path, monkeypatch, script, message):
    monkeypatch.setenv("ASCGPU_CACHE_DIR", str(tmp_path / "cache"))
    compiler, kernel = selection.current_backend().compiler, constant_kernel(tmp_path, 72)
    with monkeypatch.context() as patch:
        patch.setattr(compiler, "command", ["sh", "-c", script, "cc"])
        with pytest.raises(ascgpu.BackendError, match=message):
            result_of(kernel)
    assert result_of(kernel) == 72


@ON_HOST
def test_running_out_of_memory(device):
    with pytest.raises(ascgpu.AclError) as caught:
        acl.aclrtMalloc(1 << 46, acl.ACL_MEM_MALLOC_HUGE_FIRST)
    assert caught.value.code == acl.ACL_ERROR_RT_MEMORY_ALLOCATION
    side = np.ones(1 << 22, np.float32)
    with pytest.raises(MemoryError):
        ops.add(side, side[:, None])
    assert ops.add(side[:1], side[:1]) == 2


@ON_NATIVE
def test_the_host_backends_share_live_allocations(device):
    x = asc.GlobalAddress(upload(np.ones(8, np.float32)), np.float32)
    for name in ("numpy", "native", "numpy"):
        with ascgpu.configure(backend=name):
            kernels.add[1](x, x, x, 8)
    assert download(x.offset, 8, np.float32) == [8] * 8


@pytest.mark.parametrize("backend", ["stand-in", pytest.param("cupy", marks=pytest.mark.gpu)], indirect=True)
def test_a_gpus_allocation_outlives_a_switch_of_backend(device):
    x = asc.GlobalAddress(upload(np.ones(8, np.float32)), np.float32)
    with ascgpu.configure(backend="numpy"), pytest.raises(ValueError, match="the backend has changed"):
        kernels.add[1](x, x, x, 8)
    kernels.add[1](x, x, x, 8)
    assert download(x.offset, 8, np.float32) == [2] * 8


@ON_HOST
def test_kernels_that_are_redefined_in_a_notebook(monkeypatch):
    """A notebook has no files: it puts each cell's text in `linecache`."""
    names = {"asc": asc}

    def run_cell(text):
        monkeypatch.setitem(linecache.cache, "<cell>", (len(text), None, text.splitlines(True), "<cell>"))
        exec(compile(text, "<cell>", "exec"), names)

    run_cell("@asc.jit\ndef value(): return 1\n")
    run_cell("@asc.jit\ndef kernel(out): asc.GlobalTensor(out).set_value(0, value())\n")
    first = names["kernel"]
    assert result_of(first) == 1
    run_cell("@asc.jit\ndef value(): return 2\n")
    run_cell("@asc.jit\ndef kernel(out): asc.GlobalTensor(out).set_value(0, 10 * value())\n")
    assert (result_of(first), result_of(names["kernel"])) == (2, 20)


SCRIPT = """
import numpy as np, asc
@asc.jit
def 加一(数据):
    张量 = asc.GlobalTensor(数据)
    asc.printf("值 */ \\\\ %d\\n", 张量.get_value(0) + {})
    张量.set_value(1, 0)
加一[1](np.int32([1]))
"""


@ON_NATIVE
def test_a_kernel_is_edited_on_disk_under_paths_with_spaces_and_chinese(tmp_path):
    folder = tmp_path / "我的 算子 $(x)"
    folder.mkdir()
    places = {name: str(folder) for name in ("TMPDIR", "ASCGPU_DUMP")} | {
        "ASCGPU_CACHE_DIR": str(folder / "缓 存")
    }
    for addend in (1, 2):
        (folder / "加 一.py").write_text(SCRIPT.format(addend), "utf-8-sig", newline="\r\n")
        result = subprocess.run(
            [sys.executable, "-m", "ascgpu", "run", folder / "加 一.py"],
            env=os.environ | places | {"ASCGPU_BACKEND": "native", "PYTHONUTF8": "1"},
            capture_output=True,
            encoding="utf-8",
        )
        assert result.stdout == f"值 */ \\ {1 + addend}\n"
        assert f"gm-out-of-bounds at {folder / '加 一.py'}:7, in 加一" in result.stderr
        assert "`数据`" in result.stderr
    assert len(list(folder.glob("加一-*.cu"))) == 2


@ON_HOST
def test_limits_are_refused(tmp_path):
    with pytest.raises(ascgpu.AclError, match="8"):
        ops.neg(np.ones([1] * 9, np.float32))
    nest = "for a in asc.static_range(4096):\n  for b in asc.static_range(4096):\n   for c in (1, 2): pass"
    with pytest.raises(ascgpu.CompileError, match="unroll less"):
        load_module(tmp_path, f"@asc.jit\ndef kernel():\n {nest}\n").kernel[1]()
