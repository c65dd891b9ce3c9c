import dataclasses
import pickle
import re
from typing import NamedTuple

import numpy as np
import pytest

import ascgpu
from ascgpu import asc
from tests.support.kernels import load_module

PREAMBLE = """
TABLE = np.arange(4)
def plain(): return 1
@asc.jit
def forever(n): return forever(n + 1)
@asc.jit
def wants_constant(n: asc.ConstExpr[int]): return n
@asc.jit
def kernel(x, n):
    t = asc.LocalTensor(asc.float32, asc.TPosition.VECIN, 0, 64)
"""


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("y = [i for i in range(3)]", "ListComp"),
        ("y = lambda: 1", "mark it @asc.jit"),
        ("with x: pass", "takes one `Matmul.iterate()`"),
        ("import os", "top of the file"),
        ("if False: raise ValueError", "Use `assert`"),
        ("print(n)", "cannot call `print`"),
        ("plain()", "cannot call `plain`; mark it @asc.jit"),
        ("y = missing", "`missing` is not defined"),
        ("y = y + 1", "`y` is not set on every path"),
        ("y = TABLE[0]", "An array must come into a kernel as an argument"),
        ("y = n ** 2", "`**` is not defined"),
        ("y = 2 ** 10 ** 10", "far too large"),
        ("y = n * 1.5 % 2", "`%` is not defined for a run-time float32"),
        ("y = (1, 2)[2]", "IndexError"),
        ("y = n is True", "use `==`"),
        ("y = x + 0 == x", "`==` is not defined for a GlobalAddress"),
        ("y = (t if n else t[8:]) is t", "chosen at run time"),
        ("(t if n else t[8:]).set_size(8); t.get_size()", "changed through another name"),
        ("y = (1, 2)[n]", "must be known at compile time"),
        ("y = t if n else 3", "different kinds of thing"),
        ("a, b = 1, 2, 3", "3 values cannot be unpacked into 2"),
        ("t[0] = 1", "use set_value"),
        ("t.start = 1", "cannot set `start`"),
        ("y = t[1:5]", "only a start"),
        ("y = t[0.5:]", "must be an integer, not float"),
        ("asc.no_such_thing(t)", "`asc.no_such_thing` is not implemented, or does not exist"),
        ("asc.DataCopy(t, t, 8)", "Did you mean `asc.data_copy`?"),
        ("asc.softmax(t)", "Did you mean `asc.adv.softmax`?"),
        ("asc.adv.muls(t)", "Did you mean `asc.muls`?"),
        ("y = asc.TPosition.VEC_IN", "Did you mean `TPosition.VECIN`?"),
        ("t.getvalue(0)", "Did you mean `LocalTensor.get_value`?"),
        ("count = 8; y = cont", "Did you mean `count`?"),
        ("asc.abs(t, t, cnt=8)", "it has no parameter `cnt`. Did you mean `count`?"),
        ("asc.abs(t, t)", "\n  abs(dst: LocalTensor, src: LocalTensor, count)\n"),
        ("t.reinterpret_cast(np.int32)", "a type such as asc.float32, not the class np.int32"),
        ("y = t * n", "`*` is not defined for LocalTensor and a run-time int32. Compute with instructions"),
        ("y = asc.get_block_idx * 8", "Is a call's `()` missing?"),
        ("pipe = asc.TPipe; pipe.reset()", "Is the `()` of `TPipe()` missing?"),
        ("g = asc.GlobalTensor; g.set_global_buffer(x, 8)", "Is the `()` of `GlobalTensor()` missing?"),
        ("asc.add(t, t, x, 8)", "`src1` must be a LocalTensor, not GlobalAddress"),
        ("asc.add(t, t, t)", "Its forms are"),
        ("asc.duplicate(t, 0, n * 0.5)", "`count` must be an integer, not a run-time float32"),
        ("asc.data_copy(t, asc.GlobalTensor(), 8)", "call set_global_buffer first"),
        ("asc.add(t, t, asc.LocalTensor(asc.half, addr=0, tile_size=8), 8)", "`src1` is float16"),
        ("asc.reg.RegTensor(asc.half)", "can only be used inside @asc.reg.vf"),
        ("wants_constant(n)", "`n` of wants_constant must be known at compile time"),
        ("for i in asc.static_range(10**9): pass", "at most 4096"),
        ("for i in t: pass", "cannot be iterated"),
    ],
)
def test_what_cannot_compile_is_refused_at_its_line(interpreted, tmp_path, line, message):
    module = load_module(tmp_path, f"{PREAMBLE}    {line}\n")
    with pytest.raises(ascgpu.CompileError, match=re.escape(message)) as caught:
        module.kernel[1](np.zeros(8, np.float32), 3)
    assert (caught.value.filename, caught.value.lineno) == (module.__file__, PREAMBLE.count("\n") + 3)
    assert line in str(pickle.loads(pickle.dumps(caught.value)))


def test_a_method_can_be_called_through_its_class(interpreted, tmp_path):
    line = "g = asc.GlobalTensor(); asc.GlobalTensor.set_global_buffer(g, x, 2); g.set_value(1, n)"
    x = np.zeros(2, np.int32)
    load_module(tmp_path, f"{PREAMBLE}    {line}\n").kernel[1](x, 3)
    assert x.tolist() == [0, 3]


@pytest.mark.parametrize("name", ["no_such_thing", "instruction", "_name__"])
def test_no_name_is_guessed_that_is_far_off_or_internal(interpreted, tmp_path, name):
    with pytest.raises(ascgpu.CompileError) as caught:
        load_module(tmp_path, f"{PREAMBLE}    asc.{name}\n").kernel[1](np.zeros(8), 3)
    assert caught.value.message.endswith("does not exist.")


def test_help_shows_each_form_with_its_text():
    assert "init_buffer(que: TQueBind, num, len)\n    `num` buffers" in asc.TPipe.init_buffer.__doc__
    assert asc.muls.__doc__.startswith("`src * scalar`.\n\nmuls(dst: LocalTensor, src: LocalTensor, scalar, ")


def test_endless_recursion_is_refused(interpreted, tmp_path):
    with pytest.raises(ascgpu.CompileError, match="recursion must end"):
        load_module(tmp_path, f"{PREAMBLE}    forever(n)\n").kernel[1](np.zeros(8), 3)


def test_carets_line_up_under_wide_characters(interpreted, tmp_path):
    with pytest.raises(ascgpu.CompileError) as caught:
        load_module(tmp_path, f"{PREAMBLE}    长度 = n + missing\n").kernel[1](np.zeros(8), 3)
    assert "    长度 = n + missing\n               ^^^^^^^\n" in str(caught.value)


def test_a_function_without_source_is_refused(interpreted):
    names = {}
    exec("def kernel(): pass", names)
    with pytest.raises(ascgpu.CompileError, match=r"cannot be read.*prompt of Python 3\.13"):
        asc.jit(names["kernel"])[1]()


def result_of(kernel, *args, blocks=1, **kwargs):
    out = np.zeros(blocks, np.int64)
    kernel[blocks](out, *args, **kwargs)
    return out.tolist()


@asc.jit
def put(out, value):
    asc.GlobalTensor(out).set_value(asc.get_block_idx(), value)


def test_a_kernel_is_compiled_again_when_what_it_read_changes(interpreted):
    @dataclasses.dataclass
    class Tiling:
        size: int

    scale, sizes, tiling = 2, [1, 10], Tiling(100)

    @asc.jit
    def kernel(out, extra: asc.ConstExpr = Tiling(0)):  # noqa: B008
        put(out, scale * sizes[1] + tiling.size + extra.size)

    assert result_of(kernel) == [120]
    scale = 3
    assert result_of(kernel) == [130]
    sizes[1] = 20
    assert result_of(kernel) == [160]
    tiling.size = 200
    assert result_of(kernel) == [260]
    assert result_of(kernel, extra=Tiling(1)) == [261]


def test_constants_that_are_equal_in_python_are_kept_apart(interpreted):
    @asc.jit
    def kernel(out, value: "asc.ConstExpr"):
        put(out, len(repr(value)))

    assert [result_of(kernel, value) for value in (1, 1.0, True, 0.0, -0.0)] == [[1], [3], [4], [3], [4]]


def test_editing_the_file_does_not_change_a_loaded_kernel(interpreted, tmp_path):
    module = load_module(
        tmp_path, "from tests.asc.test_frontend import put\n@asc.jit\ndef kernel(out): put(out, 1)\n"
    )
    (tmp_path / f"{module.__name__}.py").write_text("gone = True\n")
    assert result_of(module.kernel) == [1]


def test_tensors_and_tuples_follow_control_flow(backend):
    @asc.jit
    def kernel(out, first, second):
        chosen, pair = asc.GlobalTensor(), (0, 1)
        chosen.set_global_buffer(first)
        if asc.get_block_idx() % 2:
            chosen.set_global_buffer(second + 1)
        for _ in range(asc.get_block_idx()):
            chosen, pair = chosen[1:], (pair[1], pair[0] + pair[1])
        put(out, chosen.get_value(0) + pair[0])

    arrays = np.arange(8) * 100, np.arange(8) * 1000
    assert result_of(kernel, *arrays, blocks=6) == [0, 2001, 201, 4002, 403, 6005]


def test_a_loop_can_be_left_unconditionally(backend):
    @asc.jit
    def kernel(out, once: asc.ConstExpr):
        n, total = asc.get_block_idx(), 0
        for _ in range(n):
            total += 5
            if once:
                break
        for i in asc.static_range(4):
            if n == i:
                break
            total += 10
            if i == 2:
                break
        put(out, total)

    assert result_of(kernel, True, blocks=5) == [0, 15, 25, 35, 35]


def test_code_after_a_branch_that_cannot_be_taken(backend):
    @asc.jit
    def kernel(out, n):
        put(out, 7)
        if n < 8:
            if n >= 16:
                loaded = asc.GlobalTensor(out).get_value(0)
            else:
                return
            put(out, loaded + 1)

    assert result_of(kernel, 3) == [7]


def test_a_descriptor_from_the_host_can_be_used_in_a_loop(interpreted):
    one_block = asc.DataCopyParams(1, 1, 0, 0)

    @asc.jit
    def kernel(out, data, n):
        local = asc.LocalTensor(asc.int64, asc.TPosition.VECIN, 0, 4)
        for i in range(n):
            asc.data_copy(local, asc.GlobalTensor(data + i), one_block)
            asc.pipe_barrier(asc.PipeID.PIPE_ALL)
        put(out, local.get_value(0))

    assert result_of(kernel, np.arange(9), 3) == [2]


def test_numpy_scalars_inside_constants_keep_their_types(interpreted):
    class Settings(NamedTuple):
        scale: np.float32
        extra: np.int64

    @asc.jit
    def kernel(out, n, settings: asc.ConstExpr, more):
        put(out, n * settings.scale + settings[1] + more)

    assert result_of(kernel, 10, Settings(np.float32(2.5), np.int64(100)), asc.ConstExpr(np.int32(3))) == [
        128
    ]


def test_a_name_that_starts_as_a_literal_is_a_run_time_value_in_its_loop(interpreted):
    @asc.jit
    def kernel(out, start, step):
        turns = 0
        for i in range(start, 0, step):
            if i == 1:
                put(out, 100 // turns + turns.cast(asc.int64))
            turns = turns + 1

    assert result_of(kernel, np.uint32(5), -1) == [29]


def test_conditions_short_circuit(backend):
    @asc.jit
    def kernel(out, data):
        i = asc.get_block_idx()
        put(out, 0 < i <= 2 and asc.GlobalTensor(data).get_value(i - 1) in (5, 6))

    assert result_of(kernel, np.array([5, 7]), blocks=4) == [0, 1, 0, 0]


def test_no_name_or_message_becomes_code(backend, tmp_path, monkeypatch):
    directory = tmp_path / '内核 */ #error "'
    directory.mkdir(parents=True)
    monkeypatch.setenv("ASCGPU_DUMP", str(tmp_path / "dump"))
    module = load_module(
        directory,
        """
        @asc.jit
        def NAME(goto, 长度, THREADS, __LINE__):
            unsigned = asc.GlobalTensor()
            unsigned.set_global_buffer(goto)
            fuel = core = 长度 + THREADS + __LINE__
            unsigned.set_value(0, fuel + core)
            assert fuel < 10, '*/ #error %s {0} "\\n'
        """,
    )
    assert result_of(module.NAME, 1, 2, 3) == [12]
    with pytest.raises(ascgpu.KernelError, match=re.escape('failed: */ #error %s {0} "')):
        result_of(module.NAME, 10, 2, 3)
    texts = {path.suffix: path.read_text(encoding="utf-8") for path in (tmp_path / "dump").iterdir()}
    assert sorted(texts) == [".c", ".cu", ".ir"]
    assert all(texts[suffix].isascii() and "#error" not in texts[suffix] for suffix in (".c", ".cu"))
