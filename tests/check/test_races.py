"""Races between one core's pipes: each kind's trigger, and what looks like it."""

import textwrap

import numpy as np
import pytest

import ascgpu
from ascgpu import asc
from tests.support.backends import slow_except
from tests.support.kernels import load_module

PREAMBLE = """
E, P, T, reg = asc.HardEvent, asc.PipeID, asc.TPosition, asc.reg

@asc.jit
def order(event):
    asc.set_flag(event, 0)
    asc.wait_flag(event, 0)

@asc.jit
def local(position, start=0, dtype: asc.ConstExpr = asc.float32):
    return asc.LocalTensor(dtype, position, start * dtype.sizeof(), 1024)

@asc.reg.vf
def twice(a, b, barrier: asc.ConstExpr, same: asc.ConstExpr = False):
    first, second, every = reg.RegTensor(a.dtype), reg.RegTensor(a.dtype), reg.create_mask(a.dtype)
    for i in range(4):
        reg.store_align(a[64 * i :], first, every)
    if barrier is not None:
        reg.local_mem_bar(barrier[0], barrier[1])
    reg.load_align(first if same else second, b)

@asc.jit({options})
def kernel(x, y, n: int):
    x, y, a, b = asc.GlobalTensor(x), asc.GlobalTensor(y), local(T.VECIN), local(T.VECOUT, 1024)
"""
MANUAL, A2 = {"options": "auto_sync=False"}, {"chip": "Ascend910B1"}
EVERY_SECOND = "asc.DataCopyParams(4, 1, 0, 1)"
QUEUE = (
    "pipe, q = asc.TPipe(), asc.TQue(T.VECIN, 1); pipe.init_buffer(q, 1, 256); t = q.alloc_tensor(x.dtype)\n"
)
L0C, L0B = (f"asc.LocalTensor(x.dtype, T.{each}, 0)" for each in ("CO1", "B2"))
MMAD = f"asc.mmad({L0C}, local(T.A2), {L0B}, asc.MmadParams"
FIXPIPE = "asc.fixpipe(y, local(T.CO1), asc.FixpipeParamsV220(16, 16, 16, 16"
STORE, LOAD = "reg.MemType.VEC_STORE", "reg.MemType.VEC_LOAD"

# The kind, a kernel, and what a text in it is changed to that makes it right.
CASES = {
    "copy and add": (
        "race-raw",
        "asc.data_copy(a, x, n); pass; asc.add(b, a, a, n)",
        "pass",
        "order(E.MTE2_V)",
    ),
    "a chain": (
        "race-raw",
        "asc.data_copy(a, x, n); order(E.V_MTE3); order(E.MTE2_V); asc.data_copy(y, a, n)",
        *("order(E.V_MTE3); order(E.MTE2_V)", "order(E.MTE2_V); order(E.V_MTE3)"),
    ),
    "a flag set too soon": (
        "race-raw",
        "asc.set_flag(E.MTE2_V); asc.data_copy(a, x, n); asc.wait_flag(E.MTE2_V); asc.abs(b, a, n)",
        *("asc.set_flag(E.MTE2_V); asc.data_copy(a, x, n)", "asc.data_copy(a, x, n); asc.set_flag(E.MTE2_V)"),
    ),
    "a barrier of one pipe": (
        "race-raw",
        "asc.data_copy(a, x, n); asc.pipe_barrier(P.PIPE_MTE2); asc.abs(b, a, n)",
        *("PIPE_MTE2", "PIPE_ALL"),
    ),
    "a queue's own pipes": (
        "race-raw",
        QUEUE + "asc.duplicate(t, 1, n); q.enque(t); t = q.deque(x.dtype)\n"
        "asc.data_copy(y, t, n); q.free_tensor(t)",
        *("T.VECIN", "T.VECOUT"),
    ),
    "freed too soon": (
        "race-war",
        QUEUE + "u = asc.LocalTensor(x.dtype, T.VECIN, 0, n); q.free_tensor(t); asc.abs(b, u, n)\n"
        "t = q.alloc_tensor(x.dtype); asc.data_copy(t, x, n); q.free_tensor(t)",
        *("q.free_tensor(t); asc.abs(b, u, n)", "asc.abs(b, u, n); q.free_tensor(t)"),
    ),
    "ping-pong": (
        "race-war",
        "for i in range(4):\n  asc.data_copy(a[i % 2 * n :], x, n); order(E.MTE2_V)\n"
        "  asc.abs(b, a[i % 2 * n :], n); pass",
        *("pass", "order(E.V_MTE2)"),
    ),
    "not the latest turn": (
        "race-war",
        "for i in range(3): asc.abs(b[i * n :], a[i * i * n :], n)\nasc.data_copy(a[1 * n :], x, n)",
        *("1 * n", "2 * n"),
    ),
    "only the padding": (
        "race-raw",
        "asc.data_copy_pad(a, x, asc.DataCopyExtParams(1, 4, 0, 0, 0),"
        " asc.DataCopyPadExtParams(x.dtype, False, 0, 0, 0)); a.get_value(7)",
        *("(7)", "(8)", MANUAL),
    ),
    "clear and fill": ("race-waw", "asc.duplicate(a, 0, n + 1); asc.data_copy(a[n:], x, n)", "n + 1", "n"),
    "interleaved": (
        "race-waw",
        f"asc.duplicate(a[8:], 0, 32, 1, 3, 8); asc.data_copy(a, x, {EVERY_SECOND})",
        *("1, 3, 8", "1, 2, 8"),
    ),
    "a bit mask": (
        "race-waw",
        "asc.duplicate(a, 0, [0b1010, 0], 4, 1, 8); a.set_value(3 * 64 + 3, 1)",
        *("+ 3", "+ 2", MANUAL),
    ),
    "long ago": (
        "race-raw",
        "for i in range(n): a.set_value(3 * i, i)\nasc.abs(b, a, 1)",
        *("a, 1)", "a[192:], 1)", MANUAL),
    ),
    "through GM": ("race-raw", "asc.data_copy(y, a, n); asc.data_copy(b, y[n - 1 :], n)", "n - 1", "n"),
    "a scalar read": (
        "race-raw",
        "asc.reduce_sum(b, a, a[512:], n); asc.pipe_barrier(P.PIPE_V); y.set_value(0, b.get_value(0))",
        *("asc.pipe_barrier(P.PIPE_V)", "order(E.V_S)", MANUAL),
    ),
    "what the compiler waits for": (
        "race-war",
        "asc.abs(b, a, n); b.get_value(n); asc.data_copy(a, x, n)",
        *("get_value(n)", "get_value(0)"),
    ),
    "a scalar store to GM": (
        "race-raw",
        "y.set_value(0, 1); pass; asc.data_copy(a, y, n)",
        "pass",
        "order(E.S_MTE2)",
    ),
    "two copies in": (
        "missing-pipe-barrier",
        "asc.data_copy(a, x, n); pass; asc.data_copy(a[8:], x, 8)",
        *("pass", "order(E.MTE2_V); order(E.V_MTE2)"),
    ),
    "two copies out": (
        "missing-pipe-barrier",
        "pass; asc.data_copy(y, a, n); asc.data_copy(y, b, n); asc.set_atomic_none()",
        *("pass", "asc.set_atomic_add(asc.float32)"),
    ),
    "clear L1": (
        "missing-pipe-barrier",
        "asc.init_const_value(local(T.A1), asc.InitConstValueParams(1, 8, 0, 0)); pass\n"
        "asc.data_copy(local(T.A1), x, n)",
        *("pass", "asc.pipe_barrier(P.PIPE_MTE2)"),
    ),
    "V after V": (
        "missing-pipe-barrier",
        "asc.abs(b, a, n); pass; asc.abs(b, b, n)",
        *("pass", "asc.pipe_barrier(P.PIPE_V)", MANUAL | A2),
    ),
    "small products": ("missing-pipe-barrier", f"for _ in range(2): {MMAD}(16, 144, 8))", "144", "160"),
    "unit flags": (
        "race-raw",
        f"{MMAD}(16, 16, 8, 3)); {FIXPIPE}, unit_flag=0))",
        "unit_flag=0",
        "unit_flag=3",
    ),
    "a vector function": (
        "race-raw",
        "twice(a, b, None); asc.data_copy(y, a[248:], 8)",
        *("248", "256"),
    ),
    "a load's full width": (
        "race-raw",
        "asc.data_copy(b, x, 8); twice(a, b, None)",
        "twice(a, b",
        "twice(a, a[1016:]",
    ),
    "no barrier": ("missing-mem-bar", "twice(a, a[64:], None)", "None", f"({STORE}, {LOAD})"),
    "the wrong barrier": ("missing-mem-bar", f"twice(a, a, ({LOAD}, {STORE}))", "a, a,", "a, a[256:],"),
    "another register": ("missing-mem-bar", "twice(a, a, None, False)", "False", "True"),
}


def build(directory, body, options="", chip="Ascend950PR"):
    kernel = load_module(directory, PREAMBLE.format(options=options) + textwrap.indent(body, "    ")).kernel

    def launch(n=64, x=None, y=None):
        arrays = [np.zeros(4096, np.float32) if each is None else each for each in (x, y)]
        with ascgpu.configure(chip=chip):
            kernel[1](*arrays, n)

    return launch


def check_case(directory, name):
    kind, body, wrong, right, *settings = CASES[name]
    assert wrong in body
    with pytest.raises(ascgpu.KernelError) as caught:
        build(directory, body, **dict(*settings))()
    assert caught.value.kind == kind
    build(directory, body.replace(wrong, right), **dict(*settings))()


@pytest.mark.parametrize("name", CASES)
def test_a_trigger_and_its_look_alike(interpreted, tmp_path, name):
    check_case(tmp_path, name)


_ONE_OF_EACH_KIND = ("a bit mask", "ping-pong", "through GM", "small products", "no barrier")


@pytest.mark.parametrize("name", slow_except(_ONE_OF_EACH_KIND, CASES))
def test_the_same_when_compiled(compiled_backend, tmp_path, name):
    check_case(tmp_path, name)


@pytest.mark.parametrize(
    ("body", "settings"),
    [
        (CASES["V after V"][1], A2),
        (CASES["V after V"][1], MANUAL),
        (CASES["a scalar read"][1], A2),
        (CASES["a bit mask"][1], A2),
        (CASES["copy and add"][1], {"options": "insert_sync=True"}),
    ],
)
def test_what_the_compiler_or_the_chip_orders(interpreted, tmp_path, body, settings):
    build(tmp_path, body, **settings)()


def test_a_race_names_both_accesses_and_the_event(backend, tmp_path):
    launch = build(tmp_path, "asc.data_copy(a, x, n)\nasc.add(b, b, a[8:], n)")
    with pytest.raises(ascgpu.KernelError) as caught:
        launch()
    error = caught.value
    assert (error.core, error.pipe, error.location.line.strip()) == (0, "V", "asc.add(b, b, a[8:], n)")
    assert error.message.splitlines()[:4] == [
        "`src1` of add reads bytes 32..255 of UB on V, while `dst` of data_copy may still be writing them on "
        f"MTE2, at {error.filename}:{error.lineno - 1}, in kernel:",
        "    asc.data_copy(a, x, n)",
        "    ^^^^^^^^^^^^^^^^^^^^^^",
        "No MTE2_V event orders the two. "
        "Put set_flag and wait_flag of HardEvent.MTE2_V between them, or use a queue.",
    ]


def test_the_levels(interpreted, tmp_path):
    launch = build(tmp_path, CASES["copy and add"][1])
    with ascgpu.configure(check="off"):
        launch()
    for _ in range(2):
        with ascgpu.configure(check="warn"), pytest.warns(ascgpu.KernelWarning, match="race-raw"):
            launch()


def test_a_launch_that_passed_does_not_excuse_one_that_differs(interpreted, tmp_path):
    launch, shared = (
        build(tmp_path, "asc.data_copy(y, a, 64); asc.data_copy(b, x[n:], 8)"),
        np.zeros(256, np.float32),
    )
    for passes, fails in (
        ((0,), (0, shared, shared)),
        ((64, shared, shared), (56, shared, shared)),
        ((0, shared[64:], shared), (0, shared[56:248], shared)),
    ):
        launch(*passes)
        with pytest.raises(ascgpu.KernelError, match="race-raw"):
            launch(*fails)


@pytest.mark.parametrize(
    "steered",
    [
        "asc.abs(b, a[int(x(0)) * 8 + n - 8 :], 1)",
        "if x(0) == 0: asc.abs(b, a, 1)",
        "for _ in range(1 - int(x(0))): asc.abs(b, a, 1)",
    ],
)
def test_nor_one_with_other_data(interpreted, tmp_path, steered):
    launch, x = build(tmp_path, f"asc.data_copy(a, x, n)\n{steered}"), np.ones(64, np.float32)
    launch(x=x)
    x[0] = 0
    with pytest.raises(ascgpu.KernelError, match="race-raw"):
        launch(x=x)


PIPES = ("MTE2", "V", "MTE3")
EVENTS = tuple(asc.HardEvent[f"{a}_{b}"] for a in PIPES for b in PIPES if a != b)
BARRIERS = tuple(asc.PipeID[f"PIPE_{each}"] for each in PIPES)
STEPS = 10


@asc.jit(auto_sync=False)
def obey(orders, gm):
    """Each order is what to do, and the blocks of UB and GM that it does it to."""
    orders, ub, gm = (
        asc.GlobalTensor(orders),
        asc.LocalTensor(asc.int32, asc.TPosition.VECIN, 0),
        asc.GlobalTensor(gm),
    )
    for at in range(0, 6 * STEPS, 6):
        what, start, pieces, length, gap, other = (
            orders(at),
            orders(at + 1),
            orders(at + 2),
            orders(at + 3),
            orders(at + 4),
            orders(at + 5),
        )
        if what == 0:
            asc.data_copy(ub[start * 8 :], gm[other * 8 :], asc.DataCopyParams(pieces, length, 0, gap))
        elif what == 1:
            asc.duplicate(ub[start * 8 :], 0, length * 8, pieces, 1 + gap, other)
        elif what == 2:
            asc.data_copy(gm[other * 8 :], ub[start * 8 :], asc.DataCopyParams(pieces, length, gap, 0))
        for number, event in enumerate(EVENTS):
            if what == 3 + number:
                asc.set_flag(event)
                asc.wait_flag(event)
        for number, pipe in enumerate(BARRIERS):
            if what == 9 + number:
                asc.pipe_barrier(pipe)


def first_race(orders):
    """By a graph: each pipe has the set of earlier steps that it has waited for."""
    waited, steps = {pipe: set() for pipe in PIPES}, []
    for what, start, pieces, length, gap, other in orders.tolist():
        if what >= 3:
            source, target = EVENTS[what - 3].name.split("_") if what < 9 else [PIPES[what - 9]] * 2
            waited[target] |= waited[source] | {
                index for index, step in enumerate(steps) if step[0] == source
            }
            continue
        pitch, step = (other, 1 + gap) if what == 1 else (length + gap, 1)
        ub = {
            ("UB", start + piece * pitch + block * step) for piece in range(pieces) for block in range(length)
        }
        gm = {("GM", other + block) for block in range(pieces * length)}
        pipe, reads, writes = PIPES[what], (gm, set(), ub)[what], gm if what == 2 else ub
        for index, (_, its_reads, its_writes) in enumerate(steps):
            if index not in waited[pipe] and (writes & (its_reads | its_writes) or reads & its_writes):
                return pipe
        steps.append((pipe, reads, writes))
    return None


def test_random_programs_against_a_graph_of_what_waits_for_what(backend):
    rng, outcomes = np.random.default_rng(0), []
    for _ in range({"native": 3000, "numpy": 200}.get(backend, 12)):
        what = np.where(rng.random(STEPS) < 0.5, rng.integers(0, 3, STEPS), rng.integers(3, 12, STEPS))
        sizes = rng.integers([0, 1, 1, 0, 1], [40, 4, 4, 5, 40], (STEPS, 5))
        orders, found = np.column_stack([what, sizes]).astype(np.int32), None
        try:
            with ascgpu.configure(chip="Ascend910B1"):
                obey[1](orders, np.zeros(1024, np.int32))
        except ascgpu.KernelError as error:
            assert error.kind.startswith(("race-", "missing-pipe"))  # noqa: PT017
            found = error.pipe
        assert found == first_race(orders), orders
        outcomes.append(found)
    assert None in outcomes
    assert len(set(outcomes)) > 2


def test_a_dead_write_is_a_warning_for_those_who_ask(backend, tmp_path):
    body = """
    for turn in range(3):
        asc.duplicate(a, 0, 1024)
        asc.pipe_barrier(P.PIPE_ALL)
        for _ in range(2):
            asc.data_copy(a[8:], x, 16)
            asc.pipe_barrier(P.PIPE_ALL)
            asc.abs(b, a[8:], n)
            asc.pipe_barrier(P.PIPE_ALL)
    """
    launch = build(tmp_path, textwrap.dedent(body), "dead_writes=True")
    launch(1)
    with pytest.warns(ascgpu.KernelWarning, match=r"(?s)dead-write.*bytes 32\.\.95 of UB"):
        launch(0)
