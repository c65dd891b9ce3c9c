"""The kinds that one instruction can be faulted for: each one's trigger, and what looks like it."""

import textwrap
import warnings

import numpy as np
import pytest

import ascgpu
from ascgpu import asc
from tests.support.backends import slow_except
from tests.support.kernels import load_module

PREAMBLE = """
E, P, T, B, Mutex = asc.HardEvent, asc.PipeID, asc.TPosition, asc.BinaryRepeatParams, asc.Mutex
F, NONE, tell, hear = asc.float32, asc.RoundMode.CAST_NONE, asc.cross_core_set_flag, asc.cross_core_wait_flag

@asc.jit
def queue(pipe, buffers=1, depth: asc.ConstExpr = 1, position=T.VECIN):
    made = asc.TQue(position, depth)
    pipe.init_buffer(made, buffers, 256)
    return made

@asc.jit
def times(left, right):
    return left * right

@asc.jit
def counted(tensor, ends: asc.ConstExpr):
    asc.set_mask_count()
    asc.set_vector_mask(100, F, asc.MaskMode.COUNTER)
    asc.duplicate(tensor, 0, 0, 1, 1, 8, False)
    if ends:
        asc.set_mask_norm()

@asc.jit
def matmul(pipe):
    kind = asc.adv.MatmulType(T.GM, asc.CubeFormat.ND, F)
    asc.adv.register_matmul(pipe, asc.adv.Matmul(kind, kind, kind))

@asc.jit({options})
def kernel(p, out, n: int):
    x, y, pipe = asc.GlobalTensor(p), asc.GlobalTensor(out), asc.TPipe()
    a, b = asc.LocalTensor(F, T.VECCALC, 65536, 1024), asc.LocalTensor(F, T.VECCALC, 131072, 1024)
    h = a.reinterpret_cast(asc.half)
"""
FIRST_LINE = PREAMBLE.count("\n") + 3
A2, MIXED = {"chip": "Ascend910B1"}, {"options": "kernel_type=asc.KernelType.MIX_AIC_1_2"}
VECTORS = {"options": "kernel_type=asc.KernelType.MIX_AIV_1_0", "blocks": 3}
WARNS = {"warns": True}
TAKEN = "q = queue(pipe); t = q.alloc_tensor(F)\n"
PIPELINE = """
for i in range(n):
    if asc.ascend_is_aic():
        if i >= 16:
            hear(1)
        tell(0, 2, P.PIPE_FIX)
    else:
        hear(0)
        if i < n - 16:
            tell(1, 2, P.PIPE_V)
"""
HAND_OVER = """
Mutex.lock(3, P.PIPE_MTE2); asc.data_copy(a, x, n); Mutex.unlock(3, P.PIPE_MTE2)
Mutex.lock(4, P.PIPE_V); asc.abs(b, a, n); Mutex.unlock(4, P.PIPE_V)
"""

# The kind, a kernel in which n is 64, a text in it and what that is changed to that makes it right, and
# a part of the message.
CASES = {
    "too many buffers": (
        *("buffer-capacity", "pipe.init_buffer(asc.TBuf(), 192 * 1024 + 32)", " + 32", ""),
        *("196640 bytes of UB", A2),
    ),
    "no reset between": (
        "buffer-capacity",
        "pipe.init_buffer(asc.TBuf(), 150_000); pass; pipe.init_buffer(asc.TBuf(), 150_000)",
        *("pass", "pipe.reset()", "150016 of"),
    ),
    "past a tensor": ("local-out-of-bounds", "asc.duplicate(a, 0, 17 * n)", "17", "16", "65536..69887 of UB"),
    "an active lane past a tensor": (
        *("local-out-of-bounds", "asc.duplicate(a[1016:], 0, 9, 1, 1, 8)", "9", "8", "69600..69635"),
    ),
    "a length rounded up": (
        "gm-out-of-bounds",
        "asc.data_copy(a, x[995:], 8)",
        "data_copy(a, x[995:], 8)",
        "data_copy_pad(a, x[995:], asc.DataCopyExtParams(1, 20, 0, 0, 0), asc.DataCopyPadExtParams(F))",
        "3980..4011 of `p`",
    ),
    "a ragged tail": (
        *("tail-overrun", "asc.data_copy(y[995:], a, 8)", "data_copy(y[995:], a, 8)"),
        *("data_copy_pad(y[995:], a, asc.DataCopyExtParams(1, 20, 0, 0, 0))", "use data_copy_pad"),
    ),
    "part of a block": (
        "copy-length-truncated",
        "asc.data_copy(a, x, n + 4)",
        "4",
        "8",
        "data_copy_pad",
        WARNS,
    ),
    "off a block": (
        *("misaligned-address", "asc.data_copy(a[1:], x[1:], 8)", "a[1:]", "a[8:]", "byte 65540 of UB"),
    ),
    "shifted up": ("operand-overlap", "asc.abs(a[8:], a, n)", "a[8:]", "a", "bytes 65568..65823 of UB"),
    "shifted down": ("operand-overlap", "asc.abs(a, a[56:], 4 * n)", "56", "64", "overlaps `src`"),
    "a later repeat reads it": (
        *("operand-overlap", "asc.add(a[64:], b, a, n, 2, B())", "a[64:], b, a", "a, b, a[64:]", "Repeat 1"),
    ),
    "a running sum in src0": (
        *("operand-overlap", "asc.add(a, a, b, n, 4, B(1, 1, 1, 0, 0, 8))"),
        *("a, b, n, 4, B(1, 1, 1, 0, 0, 8)", "b, a, n, 4, B(1, 1, 1, 0, 8, 0)", "`src0`"),
    ),
    "a running quotient": (
        "operand-overlap",
        "asc.div(a, b, a, n, 4, B(1, 1, 1, 0, 8, 0))",
        "div",
        "max",
        "",
    ),
    "blocks that interleave": (
        *("operand-overlap", "asc.add(a[16:], a, b, n, 1, B(2, 2, 1))", "16", "8", "Repeat 0"),
    ),
    "widening in place": (
        *(
            "operand-overlap",
            "asc.cast(a, h, NONE, 4 * n)",
            "a, h,",
            "h, a, NONE, 4 * n); asc.cast(a, h[256:],",
            "",
        ),
    ),
    "a widening axpy": ("operand-overlap", "asc.axpy(a, h[64:], 2, n)", "64", "128", "these dtypes"),
    "another queue's": (
        *("wrong-position", TAKEN + "queue(pipe).free_tensor(t.reinterpret_cast(asc.half))"),
        *("queue(pipe).free", "q.free", "bytes 0..255 of UB is not from this queue"),
    ),
    "a scalar in L1": ("wrong-position", "asc.LocalTensor(F, T.A1, 0, 8).get_value(1)", "A1", "VECIN", "L1"),
    "256 repeats": ("repeat-overflow", "asc.duplicate(a, 0, n, n + 192, 1, 0)", "192", "191", "cuts to 0"),
    "a gap too wide": (
        *("param-overflow", "asc.data_copy(a, x, asc.DataCopyParams(1, 1, 65536, 0))", "65536", "65535"),
        "is 65536, which its uint16 field cuts to 0",
    ),
    "a mask too long": ("param-range", "asc.duplicate(a, 0, n + 1, 1, 1, 8)", " + 1", "", "from 0 to 64"),
    "a product": (
        *("offset-overflow", "x.get_value(n * (1 << 26) // (1 << 26))", "n *", "asc.int64(n) *"),
        "is 0 and should be 64",
    ),
    "widened too late": (
        *("offset-overflow", "asc.GlobalTensor(p + asc.int64(times(n, 1 << 26))).get_value(0)"),
        *("1 << 26", "2", "return left * right"),
    ),
    "constants that wrap": (
        "offset-overflow",
        "p + asc.int64(times(65536, 65536))",
        "65536)",
        "0)",
        "4294967296",
    ),
    "a running offset": (
        "offset-overflow",
        "at = asc.uint32(0)\nfor i in range(n):\n    at += 1 << 26\nasc.duplicate(a, 0, at)",
        *("0, at)", "0, at % 8)", "`count` is 0"),
    ),
    "a hash that is not masked": (
        "offset-overflow",
        "key = n\nfor i in range(9):\n    key = key * 1000003 + i\nx.get_value(key if n > 0 else 0)",
        *("(key if", "(key & 255 if", "key * 1000003"),
    ),
    "an unsigned difference": (
        *("offset-overflow", "x.get_value(asc.uint32(n) - 65 + -1)", "65", "65 + 2", "should be -2"),
    ),
    "counter mode and bits": (
        *(
            "mask-state-leak",
            "asc.set_mask_count(); asc.duplicate(a, 0, [2**40, 0], 1, 1, 8); asc.set_mask_norm()",
        ),
        *("2**40", "130", "set_mask_norm first"),
    ),
    "counter mode left by a function": (
        *(
            "mask-state-leak",
            "counted(a, False); asc.duplicate(b, 0, [255, 0], 1, 1, 8)",
            "False",
            "True",
            "from line",
        ),
    ),
    "counter mode at exit": ("mask-state-leak", "counted(a, False)", "False", "True", "kernel ends", WARNS),
    "atomic mode at exit": (
        *(
            "atomic-state-leak",
            "asc.set_atomic_add(F); asc.data_copy(y, a, n); pass",
            "pass",
            "asc.set_atomic_none()",
            "",
        ),
    ),
    "a flag not drained": (
        "flag-unconsumed",
        "asc.set_flag(E.V_S, 7); pass",
        "pass",
        "asc.wait_flag(E.V_S, 7)",
        "V_S",
    ),
    "a flag set twice": (
        "flag-double-set",
        "asc.set_flag(E.V_S); event = E.V_S; asc.set_flag(event); asc.wait_flag(E.V_S); asc.wait_flag(event)",
        *("= E.V_S", "= E.S_V", "V_S flag 0"),
    ),
    "event id 8": (
        "flag-id-misuse",
        "i = n // 8; asc.set_flag(E.V_S, i); asc.wait_flag(E.V_S, i)",
        "8",
        "9",
        "is 8",
    ),
    "an id of sync_all, after it": (
        *(
            "flag-id-misuse",
            "asc.sync_all(); tell(14, 0, P.PIPE_V); hear(14)",
            "asc.sync_all(); ",
            "",
            "11 to 14",
            VECTORS,
        ),
    ),
    "an id of sync_all, before it": (
        *(
            "flag-id-misuse",
            "i = 11; tell(i, 0, P.PIPE_V); hear(i); asc.sync_all()",
            "11",
            "10",
            "flag 11",
            VECTORS,
        ),
    ),
    "an id of Matmul": (
        *(
            "flag-id-misuse",
            "i = 1; matmul(pipe); tell(i, 1, P.PIPE_V); hear(i)",
            "i = 1",
            "i = 2",
            "ids 0 to 1",
            MIXED,
        ),
    ),
    "unlock first": (
        *(
            "flag-id-misuse",
            "pass; Mutex.unlock(27, P.PIPE_V)",
            "pass",
            "Mutex.lock(27, P.PIPE_V)",
            "mutex 27",
        ),
    ),
    "unlock on another pipe": (
        *(
            "flag-id-misuse",
            "Mutex.lock(n // 7, P.PIPE_M); Mutex.unlock(9, P.PIPE_V)",
            "E_M",
            "E_V",
            "V does not hold",
        ),
    ),
    "lock twice": (
        "flag-id-misuse",
        "i = asc.alloc_mutex_id(); j = i\nMutex.lock(i, P.PIPE_V); Mutex.lock(j, P.PIPE_V)\n"
        "Mutex.unlock(i, P.PIPE_V); Mutex.unlock(j, P.PIPE_V); asc.release_mutex_id(j)",
        *("j = i", "j = asc.alloc_mutex_id()", "still locked"),
    ),
    "never unlocked": (
        "flag-unconsumed",
        "Mutex.lock(8, P.PIPE_V); pass",
        "pass",
        "Mutex.unlock(8, P.PIPE_V)",
        "",
    ),
    "two mutexes": ("race-raw", HAND_OVER, "(4,", "(3,", ""),
    "a mutex and one pipe": (
        "missing-pipe-barrier",
        "for i in range(2):\n    pass\n"
        "    Mutex.lock(0, P.PIPE_MTE2); asc.data_copy(a, x, n); Mutex.unlock(0, P.PIPE_MTE2)",
        *("pass", "Mutex.lock(0, P.PIPE_V); Mutex.unlock(0, P.PIPE_V)", ""),
    ),
    "no priming": (
        "deadlock",
        "pass; asc.wait_flag(E.V_MTE2)",
        "pass",
        "asc.set_flag(E.V_MTE2)",
        "MTE2 is blocked",
    ),
    "a core that returns": (
        *(
            "deadlock",
            "if asc.get_block_idx() == 1:\n    return\nasc.sync_all()",
            "== 1",
            "== 3",
            "blocks 0, 2",
            VECTORS,
        ),
    ),
    "sets before any wait": (
        "cross-core-flag-overflow",
        "for i in range(16):\n    tell(0, 0, P.PIPE_V)\nfor i in range(16):\n    hear(0)",
        *("16", "15", "16 sets of cross-core flag 0", VECTORS),
    ),
    "a producer too far ahead": ("cross-core-flag-overflow", PIPELINE, "16", "15", "a vector core", MIXED),
    "a producer with no barrier": (
        "cross-core-flag-overflow",
        "for i in range(20):\n    hear(0) if asc.ascend_is_aic() else tell(0, 2, P.PIPE_V)\n    pass",
        *("pass", "if i == 14:\n        asc.sync_all(False)", "the cube core", MIXED),
    ),
    "one of a pair is not answered": (
        "cross-core-flag-overflow",
        "for i in range(20):\n    if asc.ascend_is_aic():\n"
        "        hear(2, 4); hear(18, 4); tell(3, 4, P.PIPE_FIX); pass\n    else:\n"
        "        tell(2, 4, P.PIPE_V)\n        if asc.get_sub_block_idx() == 0:\n            hear(3, 4)",
        "pass\n    else:\n        tell(2, 4, P.PIPE_V)\n        if asc.get_sub_block_idx() == 0",
        *(
            "tell(19, 4, P.PIPE_FIX)\n    else:\n        tell(2, 4, P.PIPE_V)\n        if True",
            "vector core 1",
            MIXED,
        ),
    ),
    "two from one buffer": (
        *(
            "queue-exhausted",
            TAKEN + "q.free_tensor(q.alloc_tensor(F)); q.free_tensor(t)",
            "(pipe)",
            "(pipe, 2)",
            "",
        ),
    ),
    "two at depth 1": (
        "queue-overflow",
        "q = queue(pipe, 2, 1)\nfor i in range(2):\n    q.enque(q.alloc_tensor(F))\n"
        "for i in range(2):\n    q.free_tensor(q.deque(F))",
        *("2, 1", "2, 2", "depth of 1"),
    ),
    "nothing queued": (
        *("queue-empty", "q = queue(pipe)\nif True:\n    q.deque(F)", "True", "q.has_tensor_in_que()", ""),
    ),
    "still enqueued": (
        *("queue-state", TAKEN + "q.enque(t); pass; asc.abs(b, t[8:], 8); q.free_tensor(t)"),
        *("pass", "q.enque(q.deque(F)); q.deque(F)", "`src`, bytes 32..255 of UB, is still in its queue"),
    ),
    "a ninth buffer": (
        *("event-exhausted", "q = queue(pipe, 8); pass; queue(pipe)", "pass", "q.free_all_event()", "9 live"),
    ),
    "a ninth at one position": (
        *("event-exhausted", "queue(pipe, 5); queue(pipe, 4, 1, T.VECIN)", "VECIN", "VECOUT", "at VECIN"),
    ),
    "events taken again": (
        "event-exhausted",
        "q = queue(pipe); q.free_all_event(); queue(pipe, n // 8); q.free_tensor(q.alloc_tensor(F))",
        *("8", "9", ""),
    ),
    "a pool's events": (
        "event-exhausted",
        "pool = asc.TBufPool(T.VECIN, 8); pipe.init_buf_pool(pool, 4096); queue(pool, 8); pass; queue(pipe)",
        *("pass", "pool.reset()", ""),
    ),
    "a 65th buffer": (
        *(
            "event-exhausted",
            "for i in range(n + 1):\n    pipe.init_buffer(asc.TBuf(), 32)",
            " + 1",
            "",
            "64",
        ),
    ),
    "freed first": (
        *("use-after-free", TAKEN + "q.free_tensor(t); asc.data_copy(t, x, n)"),
        *(
            "q.free_tensor(t); asc.data_copy(t, x, n)",
            "asc.data_copy(t, x, n); q.free_tensor(t)",
            "0..255 of UB",
        ),
    ),
    "a stale handle": (
        "use-after-free",
        TAKEN
        + "for i in range(n * 5):\n    q.free_tensor(t); old = t; t = q.alloc_tensor(F); old.get_value(0)\n"
        "q.free_tensor(t)",
        *("old.get", "t.get", "has been freed"),
    ),
    "one of two queues": (
        "use-after-free",
        TAKEN + "r = queue(pipe); u = r.alloc_tensor(F); r.free_tensor(u)\n"
        "(u if n > 0 else t).get_value(0); q.free_tensor(t)",
        *("n > 0", "n < 0", "256..511"),
    ),
    "freed twice": (
        *(
            "double-free",
            TAKEN + "q.free_tensor(t); pass; q.free_tensor(t)",
            "pass",
            "t = q.alloc_tensor(F)",
            "0..255",
        ),
    ),
    "never freed": ("tensor-leak", TAKEN + "pass", "pass", "q.free_tensor(t)", "free_tensor", WARNS),
    "not freed on one path": (
        "tensor-leak",
        "if n < 0:\n    return\n" + TAKEN + "if n > 9:\n    return\nq.free_tensor(t)",
        *("n > 9", "n > 99", "", WARNS),
    ),
    "no init_buffer": (
        *(
            "buffer-uninitialised",
            "t = asc.TBuf(); pass; t.get(F)",
            "pass",
            "pipe.init_buffer(t, 32)",
            "init_buffer",
        ),
    ),
}
ON_EVERY_BACKEND = [
    "a later repeat reads it",
    "a running offset",
    "a producer too far ahead",
    "a stale handle",
]


def findings_of(directory, body, options="", blocks=1, warns=False, **settings):
    """The warnings, and then the error."""
    source = PREAMBLE.format(options=options) + textwrap.indent(body, "    ")
    kernel = load_module(directory, source).kernel
    with ascgpu.configure(**settings), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            kernel[blocks](np.zeros(1000, np.float32), np.zeros(1000, np.float32), 64)
        except ascgpu.KernelError as error:
            return [*(each.message for each in caught), error]
    return [each.message for each in caught]


def check_case(directory, name):
    kind, body, wrong, right, message, options = (*CASES[name], {})[:6]
    (found,) = findings_of(directory, body, **options)
    assert (found.kind, isinstance(found, ascgpu.KernelWarning)) == (kind, "warns" in options)
    assert message in found.message
    assert wrong in body
    assert findings_of(directory, body.replace(wrong, right), **options) == []


@pytest.mark.parametrize("name", CASES)
def test_each_trigger_and_its_look_alike(interpreted, tmp_path, name):
    check_case(tmp_path, name)


@pytest.mark.parametrize("name", slow_except(ON_EVERY_BACKEND, CASES))
def test_compiled_code_agrees(compiled_backend, tmp_path, name):
    check_case(tmp_path, name)


@pytest.mark.parametrize(
    "name", [*ON_EVERY_BACKEND, "shifted up", "a ninth buffer", "counter mode left by a function"]
)
def test_warn_runs_on_and_off_says_nothing(interpreted, tmp_path, name):
    kind, body, *_, options = (*CASES[name], {})[:6]
    found = findings_of(tmp_path, body, check="warn", **options)
    assert all(isinstance(each, ascgpu.KernelWarning) for each in found)
    assert kind in [each.kind for each in found]
    assert findings_of(tmp_path, body, check="off", **options) == []


def test_a_leak_is_put_down_to_its_allocation(interpreted, tmp_path):
    body = "q = queue(pipe, 2)\nt = q.alloc_tensor(F)\nu = q.alloc_tensor(F)\nq.free_tensor(t)"
    assert [each.lineno for each in findings_of(tmp_path, body)] == [FIRST_LINE + 2]


def test_a_deadlock_says_what_every_core_waits_for(backend, tmp_path):
    body = "i = asc.get_block_idx()\nif i == 4:\n    hear(7)\nhear(i % 7 if i > 29 else 0)"
    (found,) = findings_of(tmp_path, body, **VECTORS | {"blocks": 40})
    heading, *groups, rest = found.message.splitlines()[1:]
    assert (found.core, heading, len(groups), rest) == (0, "40 cores are blocked:", 6, "  and 2 more")
    assert groups[0].startswith(f"  vector core of blocks 0-3, 5-29, 35, at line {FIRST_LINE + 3}: ")
    assert groups[1].endswith("flag 7, and no core that could set it is running")


@asc.jit
def move(dst_type: asc.ConstExpr, src_type: asc.ConstExpr, to, at, total, low, repeats, b0, b1, r0, r1):
    dst, src = asc.LocalTensor(dst_type, 32 * to), asc.LocalTensor(src_type, 32 * at)
    params, mode = asc.UnaryRepeatParams(b0, b1, r0, r1), asc.RoundMode.CAST_NONE
    if dst_type == src_type:
        mode = asc.RoundMode.CAST_RINT
    if repeats == 0:
        asc.cast(dst, src, mode, total)
    elif total == 0:
        asc.cast(dst, src, mode, [low, 0], repeats, params)
    else:
        asc.set_mask_count()
        asc.cast(dst, src, mode, total, 1, params)
        asc.set_mask_norm()


def overlaps(sizes, starts, total, low, repeats, strides):
    """By the rules, block by block."""
    if repeats == 0:
        strides = (1, 1, 2 * sizes[0], 2 * sizes[1])
    elements = range(total) if total else [each for each in range(64 * repeats) if low >> each % 64 & 1]
    written = set()
    for repeat in range(len(elements) and elements[-1] // 64 + 1):
        pairs = {
            tuple(
                starts[side] + repeat * strides[2 + side] + each % 64 * sizes[side] // 32 * strides[side]
                for side in range(2)
            )
            for each in elements
            if each // 64 == repeat
        }
        targets = {to for to, _ in pairs}
        if any(at in written or (sizes[0] == sizes[1] and at != to and at in targets) for to, at in pairs):
            return True
        written |= targets
    return False


@pytest.mark.parametrize(
    "types", [(asc.float32, asc.float32), (asc.half, asc.float32), (asc.float32, asc.half)]
)
def test_random_overlaps_against_the_rules(interpreted, types):
    rng, outcomes = np.random.default_rng(0), []
    for _ in range(300):
        starts, repeats = rng.integers(0, 14, 2).tolist(), int(rng.integers(0, 4))
        total = int(rng.integers(1, 250)) * (repeats == 0 or rng.random() < 0.3)
        low = int.from_bytes((rng.integers(0, 2, 8) * 0x11).astype(np.uint8).tobytes(), "little")
        strides = rng.integers([1, 0, 0, 0], [3, 3, 10, 10]).tolist()
        try:
            move[1](*types, *starts, total, np.int64(low), repeats, *strides)
            outcomes.append(None)
        except ascgpu.KernelError as error:
            outcomes.append(error.kind)
        expected = overlaps([each.size for each in types], starts, total, low, repeats, strides)
        assert outcomes[-1] == ("operand-overlap" if expected else None), (
            starts,
            total,
            low,
            repeats,
            strides,
        )
    assert len(set(outcomes)) == 2
