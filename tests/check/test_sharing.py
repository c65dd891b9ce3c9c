"""Faults in how cores share memory: each kind's trigger, and what looks like it."""

import textwrap
import tracemalloc

import numpy as np
import pytest

import ascgpu
from ascgpu import acl, asc
from ascgpu.asc.instruments import sharing
from tests.support.backends import wide
from tests.support.kernels import load_module

pytestmark = pytest.mark.usefixtures("fully_checked")

PREAMBLE = """
E, P, T, C = asc.HardEvent, asc.PipeID, asc.TPosition, asc.CacheLine
set_flag, wait_flag = asc.cross_core_set_flag, asc.cross_core_wait_flag

@asc.jit
def settle():
    asc.pipe_barrier(P.PIPE_ALL)

@asc.jit
def put(gm, count=8):
    ub = asc.LocalTensor(gm.dtype, T.VECOUT, 0, 1024)
    asc.data_copy(gm, ub, count)

@asc.jit
def get(gm, count=8):
    asc.data_copy(asc.LocalTensor(gm.dtype, T.VECIN, 4096, 1024), gm, count)
    settle()

@asc.jit
def flush(gm, extent: asc.ConstExpr = C.SINGLE_CACHE_LINE):
    asc.data_cache_clean_and_invalid(extent, gm)

@asc.jit(kernel_type=asc.KernelType.{kernel_type})
def kernel(x, y, flags, n: int):
    x, y, flags, i = asc.GlobalTensor(x), asc.GlobalTensor(y), asc.GlobalTensor(flags), asc.get_block_idx()
    ub, work = asc.LocalTensor(y.dtype, T.VECOUT, 0, 1024), asc.LocalTensor(y.dtype, T.VECIN, 8192, 1024)
    l1, cube, sub = asc.LocalTensor(x.dtype, T.A1, 0, 1024), asc.ascend_is_aic(), asc.get_sub_block_idx()
    if not cube:
        asc.duplicate(ub, 1, 1024)
    settle()
"""
RACE, TAIL, LINE, STALE = "cross-core-race", "tail-overrun", "cache-line-conflict", "stale-scalar-cache"
MIXED = {"kernel_type": "MIX_AIC_1_2", "blocks": 2}
EXCHANGE = "put(x[8 * i :]); {}; get(x[8 * ((i + 1) % 4) :])"
PAD = "asc.data_copy_pad(x[5 * i :], ub, asc.DataCopyExtParams(1, 20, 0, 0, 0))"
TO_CUBE = "if cube:\n  {}; asc.data_copy(l1, x[16 * i :], 16)\nelse:\n  put(x[8 * i :]); {}"

# The kind, a kernel, and what a text in it is changed to that makes it right.
CASES = {
    "two writers": (RACE, "put(x[0:])", "0:", "8 * i:"),
    "two readers": (RACE, "put(y[8 * i :]); get(x); put(x)", "; put(x)", ""),
    "a halo, in place": (RACE, "get(x[8 * i :], 16); put(x[8 * i :])", "16", "8"),
    "one atomic": (
        RACE,
        "if i > 0: asc.set_atomic_add(x.dtype)\nput(x); asc.set_atomic_none()",
        *("i > 0", "i >= 0"),
    ),
    "interleaved tiles": (RACE, "for t in range(n): put(x[(3 * t + i) * 8 :])", "3 * t", "4 * t"),
    "interleaved rows": (
        RACE,
        "asc.data_copy(x[8 * i :], ub, asc.DataCopyParams(n, 1, 0, 2))",
        "0, 2",
        "0, 3",
    ),
    "downwards": (RACE, "for t in range(n + 1): put(x[(n * i + n - t) * 8 :])", "n + 1", "n"),
    "a tail": (TAIL, "put(x[5 * i :])", "put(x[5 * i :])", PAD),
    "a barrier": (RACE, EXCHANGE.format("settle()"), "settle", "asc.sync_all"),
    "a barrier of some": (RACE, EXCHANGE.format("asc.sync_all(flags, work, 3)"), ", 3", ""),
    "every core zeroes the workspace": (
        RACE,
        "asc.duplicate(ub, 0, 32); settle(); put(x, 32); asc.sync_all(flags, work)",
        *("put(x", "put(flags"),
    ),
    "a second round": (
        RACE,
        "for t in range(n):\n  " + EXCHANGE.format("asc.sync_all()") + "; pass",
        *("pass", "asc.sync_all()"),
    ),
    "mode 0": (
        RACE,
        "set_flag(1, 0, P.PIPE_MTE3); put(x[8 * i :]); wait_flag(1); get(x[8 * ((i + 1) % 4) :])",
        *("set_flag(1, 0, P.PIPE_MTE3); put(x[8 * i :])", "put(x[8 * i :]); set_flag(1, 0, P.PIPE_MTE3)"),
    ),
    "a wait pairs with the first set": (
        RACE,
        "set_flag(1, 0, P.PIPE_MTE3); " + EXCHANGE.format("set_flag(1, 0, P.PIPE_MTE3); wait_flag(1); pass"),
        *("pass", "wait_flag(1)"),
    ),
    "a flag on another pipe": (
        RACE,
        EXCHANGE.format("pass; set_flag(1, 0, P.PIPE_V); wait_flag(1)"),
        *("pass", "asc.set_flag(E.MTE3_V); asc.wait_flag(E.MTE3_V)"),
    ),
    "a chain of ib flags": (
        RACE,
        "if i > 0: asc.ib_wait(flags, work, i - 1, 0)\nif i < 3: asc.ib_set(flags, work, i, 0)\n"
        "if i == 0 or i == 3: put(x)",
        "if i < 3: asc.ib_set(flags, work, i, 0)\nif i == 0 or i == 3: put(x)",
        "if i == 0 or i == 3: put(x)\nif i < 3: asc.ib_set(flags, work, i, 0)",
    ),
    "turns": (
        RACE,
        "for t in range(3):\n  asc.wait_pre_block(flags, work); asc.notify_next_block(flags, work); put(x)",
        *("asc.notify_next_block(flags, work); put(x)", "put(x); asc.notify_next_block(flags, work)"),
    ),
    "waves": (RACE, "if i % 64 == 0: put(x[0:])", "0:", "i // 8:", {"blocks": 65}),
    "mode 1": (
        RACE,
        "if not cube:\n  put(x[8 * i :]); set_flag(2, 1, P.PIPE_MTE3); wait_flag(2); get(x[8 * (i ^ 2) :])",
        *("i ^ 2", "i ^ 1", MIXED),
    ),
    "mode 2": (
        RACE,
        TO_CUBE.format("pass", "set_flag(2, 2, P.PIPE_MTE3)"),
        *("pass", "wait_flag(2)", MIXED),
    ),
    "mode 4": (
        RACE,
        TO_CUBE.format("wait_flag(2); pass", "set_flag(2, 4, P.PIPE_MTE3)"),
        *("pass", "wait_flag(18)", MIXED),
    ),
    "a barrier without the cube cores": (
        RACE,
        TO_CUBE.format("asc.sync_all(True)", "asc.sync_all(True)"),
        *("True", "False", MIXED),
    ),
    "L1, back from the cube core": (
        RACE,
        "if cube:\n  asc.data_copy(l1, x, 8); set_flag(3, 2, P.PIPE_MTE2)\n"
        "else:\n  pass; asc.data_copy(l1, ub, 8)",
        *("pass", "wait_flag(3)", MIXED),
    ),
    "L1, by two vector cores": (
        RACE,
        "if not cube: asc.data_copy(l1[8 * sub :], ub, 16)",
        "8 * sub",
        "0",
        MIXED,
    ),
    "one line": (LINE, "x.set_value(8 * i, 1); flush(x[8 * i :])", "8 *", "16 *"),
    "one line, and a copy": (LINE, "if i == 0: x.set_value(15, 1)\nif i == 1: put(x)", "15", "16"),
    "one line, in turns": (
        LINE,
        "asc.wait_pre_block(flags, work); x.set_value(i, 1); pass; asc.notify_next_block(flags, work)",
        *("pass", "flush(x[i:])"),
    ),
    "one line, loaded too soon": (
        LINE,
        "v = x.get_value(15); asc.wait_pre_block(flags, work); pass\n"
        "x.set_value(i, v); flush(x); asc.notify_next_block(flags, work)",
        *("pass", "flush(x)"),
    ),
    "one word": (RACE, "x.set_value(0, 1)", "(0,", "(16 * i,"),
    "not flushed": (
        STALE,
        "x.set_value(16 * i, 1); pass; asc.sync_all(); y.set_value(16 * i, x.get_value(16 * (i ^ 1)))",
        *("pass", "flush(y, C.ENTIRE_DATA_CACHE)"),
    ),
    "another line flushed": (
        STALE,
        "x.set_value(32 * i + 16, 1); flush(x[32 * i + 15 :]); asc.sync_all(); get(x[32 * (i ^ 1) + 16 :])",
        *("15", "31"),
    ),
    "flushed too late": (
        STALE,
        "x.set_value(16 * i, 1); asc.sync_all(); flush(x[16 * i :]); get(x[16 * (i ^ 1) :])",
        *("asc.sync_all(); flush(x[16 * i :])", "flush(x[16 * i :]); asc.sync_all()"),
    ),
    "not invalidated": (
        STALE,
        "v = x.get_value(16 * (i ^ 1)); asc.sync_all(); put(x[16 * i :]); asc.sync_all(); pass\n"
        "y.set_value(16 * i, v + x.get_value(16 * (i ^ 1)))",
        *("pass", "flush(x[16 * (i ^ 1) :])"),
    ),
    "a core's own copy": (
        STALE,
        "x.set_value(16 * i, 1); settle(); get(x[16 * i :])",
        *("get(x[16 * i :])", "y.set_value(16 * i, x.get_value(16 * i))"),
    ),
    "a core's own store": (
        STALE,
        "v = x.get_value(16 * i); settle(); put(x[16 * i :]); settle(); pass\n"
        "y.set_value(16 * i, x.get_value(16 * i))",
        *("pass", "x.set_value(16 * i, v)"),
    ),
}


def build(directory, body, kernel_type="AIV_ONLY"):
    source = PREAMBLE.format(kernel_type=kernel_type) + textwrap.indent(body, "    ")
    return load_module(directory, source).kernel


def launch(kernel, n=8, blocks=4, x=None, y=None):
    x, y = (np.zeros(4096, np.int32) if each is None else each for each in (x, y))
    kernel[blocks](x, y, np.zeros(1024, np.int32), n)


def fault(kernel, *args, **options):
    with pytest.raises(ascgpu.KernelError) as caught:
        launch(kernel, *args, **options)
    return caught.value


def check_case(directory, kind, body, wrong, right, options=None):
    options = {"kernel_type": "AIV_ONLY", "blocks": 4} | (options or {})
    faulty, mended = (
        build(directory, each, options["kernel_type"]) for each in (body, body.replace(wrong, right))
    )
    error = fault(faulty, blocks=options["blocks"])
    assert error.kind == kind, error
    launch(mended, blocks=options["blocks"])


@wide
@pytest.mark.parametrize("name", CASES)
def test_trigger_and_look_alike(backend, tmp_path, name):
    check_case(tmp_path, *CASES[name])


EVERY_KIND = """\
put(x[(5 if n == 0 else 8) * i :])
y.set_value((8 if n == 1 else 16) * i, 1)
if n != 2: flush(y[16 * i :])
if n != 3: asc.sync_all()
get(x[8 * (3 - i) :]); get(y[16 * (3 - i) :])
"""
FIRST_LINE = PREAMBLE.count("\n") + 3


def test_every_backend_gives_the_same_findings(tmp_path, backend):
    kernel = build(tmp_path, EVERY_KIND)
    launch(kernel, 4)
    expected = [
        (
            TAIL,
            0,
            0,
            "On core 0, `dst` of data_copy writes bytes 20..31 of `x` on MTE3.\nOn core 1, ",
            "_pad",
        ),
        (
            LINE,
            1,
            1,
            "On core 1, `tensor` of set_value writes bytes 32..35 of `y` on S.\nOn core 0, ",
            "64-byte",
        ),
        (
            STALE,
            0,
            1,
            "reads bytes 192..195 of `y` on MTE2.\nOn core 3, `tensor` of set_value",
            "before that core",
        ),
        (RACE, 2, 0, "writes bytes 64..95 of `x` on MTE3.\nOn core 1, `src` of data_copy reads", "sync_all"),
    ]
    for n, (kind, core, line, accesses, fix) in enumerate(expected):
        error = fault(kernel, n)
        assert (error.kind, error.core) == (kind, core), error
        assert accesses in error.message
        assert fix in error.message.splitlines()[-1]
        assert f".py:{FIRST_LINE + line}, in kernel" in str(error)


def test_it_is_left_to_full(tmp_path, interpreted):
    with ascgpu.configure(check="on"):
        launch(build(tmp_path, "put(x)"))


def test_arguments_that_overlap_share_bytes(tmp_path, interpreted):
    kernel, array = build(tmp_path, "get(y[8 * i :]); put(x[8 * i :])"), np.zeros(128, np.int32)
    launch(kernel, x=array, y=array)
    launch(kernel, x=array[:32], y=array[32:])
    message = fault(kernel, x=array, y=array[24:]).message
    assert "writes bytes 96..127 of `x`" in message
    assert "reads bytes 0..31 of `y`" in message


def test_lines_are_counted_from_the_start_of_an_array(tmp_path, interpreted):
    kernel, array = build(tmp_path, "x.set_value(n + i, 1)"), np.zeros(64, np.int32)
    for start in range(0, 16, 5):
        launch(kernel, 15, 2, x=array[start:])
        assert fault(kernel, 14, 2, x=array[start:]).kind == LINE


def test_a_loaded_address_may_lead_to_an_argument(tmp_path, interpreted_device):
    body = "z = asc.GlobalTensor(asc.GlobalAddress(x.get_value(0), y.dtype))\n"
    kernel = build(tmp_path, body + "get(y[8 * i :]); put(z[8 * i + n :])")
    address = acl.aclrtMalloc(256, acl.ACL_MEM_MALLOC_HUGE_FIRST)
    acl.aclrtMemset(address, 256, 0, 256)
    arrays = {"x": np.array([address]), "y": asc.GlobalAddress(address, np.int32)}
    launch(kernel, 0, **arrays)
    assert "behind a loaded address" in fault(kernel, 8, **arrays).message


MATMUL = """
adv = asc.adv

@asc.jit(kernel_type=asc.KernelType.AIC_ONLY)
def kernel(a, c, tiling, step: int):
    kinds = [adv.MatmulType(asc.TPosition.GM, asc.CubeFormat.ND, a.dtype)] * 3
    matmul = adv.Matmul(kinds[0], kinds[1], kinds[2])
    adv.register_matmul(asc.TPipe(), None, matmul, tiling)
    matmul.set_tensor_a(asc.GlobalTensor(a))
    matmul.set_tensor_b(asc.GlobalTensor(a))
    matmul.iterate_all(asc.GlobalTensor(c)[asc.get_block_idx() * step :])
"""


def test_matmuls_that_write_the_same_columns(tmp_path, interpreted):
    kernel, a, c = load_module(tmp_path, MATMUL).kernel, *np.ones((2, 32, 32), np.float32)
    tiling = asc.adv.TCubeTiling(
        m=32, n=32, k_a=32, k_b=32, single_core_m=32, single_core_n=16, single_core_k=32,
        base_m=16, base_n=16, base_k=16,
    )  # fmt: skip
    kernel[2](a, c, tiling, 16)
    with pytest.raises(ascgpu.KernelError, match=r"bytes 60\.\.63 of `c`") as caught:
        kernel[2](a, c, tiling, 15)
    assert caught.value.kind == RACE


@pytest.fixture
def small_ledger(monkeypatch):
    """Sixty-four rows for each of four cores."""
    for name, rows in {"FEWEST_ROWS": 256, "MOST_ROWS": 256, "ROWS_PER_BLOCK": 0}.items():
        monkeypatch.setattr(sharing, name, rows)


LONG = """\
for t in range(n):
    for j in range(3):
        put(x[(4 * ((t + j) % 5) + i) * 8 :]); asc.pipe_barrier(P.PIPE_MTE3)
    if t < 1000:
        for j in range(2):
            put(y[(4 * j + i) * 8 :]); asc.sync_all(); get(y[(4 * j + (i ^ 1)) * 8 :]); asc.sync_all()
if n % 2 == 1: get(x[8 * (i ^ 1) :])
"""


@pytest.mark.parametrize("backend", ["native"], indirect=True)
def test_a_long_loop_takes_no_more_room(tmp_path, backend, small_ledger):
    kernel = build(tmp_path, LONG)
    launch(kernel, 2)
    tracemalloc.start()
    launch(kernel, 300_000)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1 << 20
    assert fault(kernel, 300_001).kind == RACE


@pytest.mark.parametrize("backend", ["native"], indirect=True)
def test_the_most_blocks(tmp_path, backend):
    kernel, x = build(tmp_path, "put(x[8 * (i % n) :])"), np.zeros(8 * 65535, np.int32)
    launch(kernel, 65535, 65535, x)
    assert fault(kernel, 65534, 65535, x).core == 65534
    assert fault(kernel, 1, 65535, x).core == 1


def test_a_full_ledger_is_never_passed_over_in_silence(tmp_path, interpreted, small_ledger):
    body = "for t in range(100): put(x[(t * t * t % 107 * 4 + i % n) * 8 :]); settle()"
    kernel = build(tmp_path, body)
    with pytest.warns(ascgpu.KernelWarning, match="Only a part of this launch was checked"):
        launch(kernel, 4)
    assert fault(kernel, 3).kind == RACE


RANDOM = """\
for t in range(n):
    at = (t * 4 + i) * 2
    what, where = y.get_value(at), y.get_value(at + 1)
    if what == 0: put(x[where:])
    if what == 1: get(x[where:])
    if what == 2: set_flag(0, 0, P.PIPE_MTE3)
    if what == 3: wait_flag(0)
    settle()
"""


def _has_race(script):
    """By brute force. An access is before another if a set after it pairs with a wait before the other."""
    what, where = script.T
    sets, waits = (np.cumsum(what == each, axis=1) for each in (2, 3))
    steps = [step for step in np.ndindex(what.shape) if what[step] < 2]
    return any(
        a[0] != b[0] and 0 in (what[a], what[b]) and abs(where[a] - where[b]) < 8
        for a in steps
        for b in steps
        if waits[b] <= sets[a] and waits[a] <= sets[b]
    )


@pytest.mark.parametrize("backend", ["native"], indirect=True)
def test_random_scripts_against_brute_force(tmp_path, backend):
    kernel, rng, verdicts = build(tmp_path, RANDOM), np.random.default_rng(0), []
    for _ in range(100):
        script = np.empty((40, 4, 2), np.int32)
        for core in range(4):
            what = rng.integers(0, 2, 40)
            what[np.sort(rng.choice(40, 16, replace=False))] = [2, 3] * 8
            script[:, core, 0] = what
            strays = rng.random(40) < 0.015
            script[:, core, 1] = 8 * rng.integers(0, 3, 40) + 24 * np.where(strays, (core + 1) % 4, core)
        try:
            launch(kernel, 40, y=script)
            verdicts.append(False)
        except ascgpu.KernelError as error:
            verdicts.append(error.kind == RACE)
        assert verdicts[-1] == _has_race(script)
    assert 20 < sum(verdicts) < 80
