"""Every expected count is worked out by hand from the kernel's text."""

import os
import runpy
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pytest

import ascgpu
from ascgpu import asc, config
from ascgpu.asc import reg
from tests.support.backends import slow_on

P = asc.TPosition


def profiled(kernel, *arguments, **settings):
    with ascgpu.configure(**settings), ascgpu.profile() as launches:
        kernel(*arguments)
    (launch,) = launches
    return launch


def work(counts):
    return counts.instructions, counts.read, counts.written


def by_name(launch):
    """Bytes read, bytes written, active lanes and issued lanes."""
    return {
        line.instruction: (each.read.total(), each.written.total(), each.active_lanes, each.issued_lanes)
        for line in launch.lines
        for each in [line.counts]
    }


def floats(number):
    return np.zeros(number, np.float32)


@asc.reg.vf
def square(dst, src, count: int):
    value = reg.RegTensor(asc.float32)
    for turn in range(asc.ceildiv(count, 64)):
        mask, count = reg.update_mask(asc.float32, count)
        reg.load_align(value, src[turn * 64 :])
        reg.mul(value, value, value, mask)
        reg.store_align(dst[turn * 64 :], value, mask)


@asc.jit
def tiles(x: asc.GlobalAddress, y: asc.GlobalAddress, extra: int):
    """Block b works on `b + extra` tiles of 72 floats."""
    pipe, inward, outward = asc.TPipe(), asc.TQue(P.VECIN, 1), asc.TQue(P.VECOUT, 1)
    pipe.init_buffer(inward, 2, 1024)
    pipe.init_buffer(outward, 1, 512)
    for _ in range(asc.get_block_idx() + extra):
        src = inward.alloc_tensor(asc.float32)
        asc.data_copy(src, asc.GlobalTensor(x), 72)
        inward.enque(src)
        src, dst = inward.deque(asc.float32), outward.alloc_tensor(asc.float32)
        square(dst, src, 72)
        asc.adds(dst, dst, 1.0, [0b1011, 0], 2, asc.UnaryRepeatParams(1, 1, 8, 8))
        inward.free_tensor(src)
        outward.enque(dst)
        dst = outward.deque(asc.float32)
        asc.data_copy(asc.GlobalTensor(y + asc.get_block_idx() * 80), dst, 72)
        outward.free_tensor(dst)


def tiles_profile(blocks=3, extra=1, **settings):
    return profiled(tiles[blocks], floats(72), floats(80 * blocks), extra, **settings)


def test_the_counts_of_a_kernel_with_queues_registers_and_masks(backend):
    x, y = np.arange(72, dtype=np.float32), floats(240)
    launch = profiled(tiles[3], x, y, 1)
    assert y[:5].tolist() == [1, 2, 4, 10, 16]
    assert (launch.kernel, launch.blocks, launch.times, launch.finished) == ("tiles", 3, 1, True)
    # There are 1 + 2 + 3 tiles. Each is two registers, and two repeats of three lanes.
    assert {pipe: work(counts) for pipe, counts in launch.pipes.items()} == {
        "S": (3 * 3 + 6 * 8, {}, {}),
        "V": (6 * (2 * 4 + 1), {"UB": 6 * (512 + 24)}, {"UB": 6 * (288 + 24)}),
        "MTE2": (6, {"GM": 6 * 288}, {"UB": 6 * 288}),
        "MTE3": (6, {"UB": 6 * 288}, {"GM": 6 * 288}),
    }
    assert {name: counts[2:] for name, counts in by_name(launch).items() if counts[3]} == {
        "load_align": (6 * 128, 6 * 128),
        "mul": (6 * 72, 6 * 128),
        "store_align": (6 * 72, 6 * 128),
        "adds": (6 * 6, 6 * 128),
    }
    assert {core.name: core.pipes["V"].instructions for core in launch.cores} == {
        "vector 0": 9,
        "vector 1": 18,
        "vector 2": 27,
    }
    (ub,) = launch.memories
    assert ub[:5] == ("UB", "vector", 248 * 1024, 2560, 2 * 512 + 288)
    assert [(each.name, each.kind, *each[3:]) for each in ub.buffers] == [
        ("inward", "TQue VECIN", 0, 1024, 2, 2 * 512),
        ("outward", "TQue VECOUT", 2048, 512, 1, 288),
    ]
    (order,) = launch.orders
    waits = [(order.steps[each.released_by], each) for each in order.steps if each.kind == "wait"]
    filled, computed = ("enque", "MTE2", "deque", "V"), ("enque", "V", "deque", "MTE3")
    stored, used = ("free_tensor", "MTE3", "alloc_tensor", "V"), ("free_tensor", "V", "alloc_tensor", "MTE2")
    assert [(a.name, a.pipe, b.name, b.pipe) for a, b in waits] == [
        *(filled, computed),
        *(filled, stored, computed),
        *(used, filled, stored, computed),
    ]
    assert (order.core, order.is_cut) == ("vector 2", False)


@pytest.mark.parametrize("check", ["off", "warn", "full"])
def test_the_check_level_changes_no_count(interpreted, check):
    launch, usual = tiles_profile(check=check), tiles_profile()
    assert (launch, launch.orders) == (usual, usual.orders)


def test_a_core_sums_the_blocks_that_it_runs(interpreted):
    launch = tiles_profile(66, -63)  # only blocks 64 and 65 have tiles
    copies = [core.pipes["MTE2"].instructions if "MTE2" in core.pipes else 0 for core in launch.cores]
    assert copies == [1, 2] + [0] * 62


@asc.jit
def forms(x: asc.GlobalAddress):
    a, b = (
        asc.LocalTensor(asc.float32, P.VECCALC, 0, 1024),
        asc.LocalTensor(asc.float32, P.VECCALC, 4096, 1024),
    )
    halves = asc.LocalTensor(asc.float16, P.VECCALC, 8192, 1024)
    offsets = asc.LocalTensor(asc.uint32, P.VECCALC, 12288, 64)
    asc.duplicate(offsets, 8, 10)
    asc.add(a, b, b[512:], 65)
    asc.muls(a, b, 2.0, 20, 3, asc.UnaryRepeatParams(2, 1, 16, 0))
    asc.abs(a, b, 64, 4, asc.UnaryRepeatParams(1, 1, 8, 1))
    asc.cast(halves, a, asc.RoundMode.CAST_RINT, 100)
    asc.reduce_max(a, b, b[512:], 131, True)
    asc.whole_reduce_sum(a, b, 11, 5, 1, 1, 8)
    asc.gather(a, b, offsets, 0, 10)
    asc.set_mask_count()
    asc.set_vector_mask(200, asc.float32, asc.MaskMode.COUNTER)
    asc.relu(a, b, 0, 1, asc.UnaryRepeatParams(1, 1, 8, 8), is_set_mask=False)
    asc.set_mask_norm()
    asc.reset_mask()
    asc.pipe_barrier(asc.PipeID.PIPE_ALL)
    padding = asc.DataCopyPadExtParams(asc.float32, False, 0, 0, 0)
    asc.data_copy_pad(a, asc.GlobalTensor(x), asc.DataCopyExtParams(3, 20, 0, 0, 0), padding)
    b.set_value(0, a.get_value(1))


@slow_on("native", "stand-in")
def test_bytes_and_lanes_of_each_form(backend):
    launch = profiled(forms[1], floats(15))
    assert {name: counts for name, counts in by_name(launch).items() if any(counts)} == {
        "duplicate": (0, 40, 10, 64),
        "add": (2 * 260, 260, 65, 128),
        "muls": (80, 3 * 80, 60, 192),  # each repeat has the same source
        "abs": (1024, 1024, 256, 256),
        "cast": (400, 200, 100, 128),
        "reduce_max": (524, 8, 131, 192),
        "whole_reduce_sum": (5 * 44, 5 * 4, 55, 320),
        "gather": (40 + 40, 40, 10, 64),
        "relu": (800, 800, 200, 256),
        "data_copy_pad": (60, 96, 0, 0),
        "get_value": (4, 0, 0, 0),
        "set_value": (0, 4, 0, 0),
    }
    touched = {each.name: each.touched for each in launch.memories[0].buffers}
    assert (touched["halves"], touched["offsets"]) == (200, 40)


@asc.reg.vf
def chosen(data):
    index, value = reg.RegTensor(asc.int32), reg.RegTensor(asc.int32)
    everything, thirds = reg.create_mask(asc.int32), reg.create_mask(asc.int32, reg.MaskPattern.M3)
    low = reg.MaskReg()
    reg.arange(index, 0)
    reg.compares(low, index, 10, thirds, mode=asc.CMPMODE.LT)
    reg.adds(value, index, 1, low)
    reg.select(value, value, index, low)
    reg.reduce(value, index, everything, type=reg.ReduceType.MAX)
    reg.scatter(data, value, index.reinterpret_cast(asc.uint32), low)
    reg.load_align(value, data, dist=reg.LoadDist.DIST_BRC_B32)


def test_lanes_under_a_mask_that_the_data_decides(interpreted):
    @asc.jit
    def kernel():
        chosen(asc.LocalTensor(asc.int32, P.VECCALC, 0, 64))

    with ascgpu.configure(check="off"):
        counts = by_name(profiled(kernel[1]))
    assert {name: each for name, each in counts.items() if any(each)} == {
        "arange": (0, 0, 64, 64),
        "compares": (0, 0, 22, 64),
        "adds": (0, 0, 4, 64),  # lanes 0, 3, 6 and 9
        "select": (0, 0, 64, 64),
        "reduce": (0, 0, 64, 64),
        "scatter": (0, 16, 4, 64),
        "load_align": (4, 0, 64, 64),
    }


@asc.jit
def mixed(x: asc.GlobalAddress, y: asc.GlobalAddress):
    in_l1, in_ub = asc.LocalTensor(asc.float16, P.A1, 0, 512), asc.LocalTensor(asc.float32, P.VECIN, 0, 64)
    a, b = asc.LocalTensor(asc.float16, P.A2, 0, 256), asc.LocalTensor(asc.float16, P.B2, 0, 256)
    c = asc.LocalTensor(asc.float32, P.CO1, 0, 256)
    asc.data_copy(in_l1, asc.GlobalTensor(x), asc.Nd2NzParams(1, 16, 10, 0, 10, 16, 1, 0))
    asc.pipe_barrier(asc.PipeID.PIPE_ALL)
    asc.load_data(a, in_l1, asc.LoadData2DParams(0, 1, 1))
    asc.load_data(b, in_l1, asc.LoadData2DParams(0, 1, 1))
    asc.set_flag(asc.HardEvent.MTE1_M, 3)
    asc.wait_flag(asc.HardEvent.MTE1_M, 3)
    for turn in range(3):
        asc.mmad(c, a, b, asc.MmadParams(16, 16, 16, cmatrix_init_val=turn == 0))
        asc.pipe_barrier(asc.PipeID.PIPE_ALL)
    asc.fixpipe(asc.GlobalTensor(y), c, asc.FixpipeParamsV220(16, 16, 16, 16))
    asc.duplicate(in_ub, 0.0, 64)
    asc.sync_all(is_aiv_only=False)


@slow_on("stand-in")
def test_each_side_of_a_mixed_kernel_counts_its_own_work(backend):
    launch = profiled(mixed[1], np.zeros(160, np.float16), floats(256))
    cube, *vectors = ({pipe: work(each) for pipe, each in core.pipes.items()} for core in launch.cores)
    both = {"S": (6, {}, {}), "ALL": (1, {}, {})}
    assert cube == both | {
        "MTE2": (1, {"GM": 320}, {"L1": 512}),
        "MTE1": (2, {"L1": 1024}, {"L0A": 512, "L0B": 512}),
        "M": (3, {"L0A": 3 * 512, "L0B": 3 * 512, "L0C": 2 * 1024}, {"L0C": 3 * 1024}),
        "FIX": (1, {"L0C": 1024}, {"GM": 1024}),
    }
    assert vectors == [both | {"V": (1, {}, {"UB": 256})}] * 2
    assert [(each.name, each.side, each.reserved, each.touched) for each in launch.memories] == [
        ("L1", "cube", 1024, 512),
        ("L0A", "cube", 512, 512),
        ("L0B", "cube", 512, 512),
        ("L0C", "cube", 1024, 1024),
        ("UB", "vector", 256, 256),
    ]
    assert [order.core for order in launch.orders] == ["cube 0", "vector 0"]


def test_a_matmul_is_one_call_and_a_flag_between_cores_has_no_arrow(interpreted, tmp_path):
    example = runpy.run_path(str(Path(__file__).parents[1] / "examples/kernels/matmul_leaky_relu.py"))

    @asc.jit(kernel_type=asc.KernelType.MIX_AIC_1_2)
    def hand_over():
        if asc.ascend_is_aic():
            asc.cross_core_set_flag(1, 2, asc.PipeID.PIPE_FIX)
        else:
            asc.cross_core_wait_flag(1)

    with ascgpu.profile() as launches:
        example["launch"](floats(16 * 8), floats(8 * 16), floats(16), floats(16 * 16), 16, 16, 8)
        hand_over[1]()
    assert work(launches[0].pipes["ALL"]) == (1, {"GM": 512 + 512 + 64}, {"GM": 1024})
    assert "M" not in launches[0].pipes
    assert "belong to no one pipe (iterate_all)" in str(launches)
    last = [order.steps[-1] for order in launches[1].orders]
    assert [(each.kind, each.pipe, each.released_by) for each in last] == [
        ("set", "FIX", None),
        ("wait", "S", None),
    ]
    launches.save(tmp_path / "page.html")
    assert Page(tmp_path / "page.html").count("arrow") == 2  # those of the activation's two queues


def test_bytes_that_are_given_out_again_count_for_each_buffer_apart(interpreted):
    @asc.jit
    def kernel():
        pipe, first, second = asc.TPipe(), asc.TBuf(), asc.TBuf()
        pipe.init_buffer(first, 1024)
        asc.duplicate(first.get(asc.float32), 0.0, 200)
        pipe.reset()
        pipe.init_buffer(second, 2048)
        asc.duplicate(second.get(asc.float32)[192:], 0.0, 64)

    (ub,) = profiled(kernel[1]).memories
    assert (ub.reserved, ub.touched) == (2048, 1024)
    assert [(each.name, each.start, each.touched) for each in ub.buffers] == [
        ("first", 0, 800),
        ("second", 0, 256),
    ]


def test_buffers_past_the_limit_are_owned_up_to(interpreted):
    @asc.jit
    def kernel(number: int):
        for each in range(number):
            asc.LocalTensor(asc.uint8, P.VECCALC, each * 32, 32)

    with ascgpu.profile() as launches:
        kernel[1](127)
        kernel[1](200)
    assert [(len(each.memories[0].buffers), each.memories[0].is_cut) for each in launches] == [
        (127, False),
        (127, True),
    ]
    assert str(launches).count("more buffers than a profile keeps") == 1


@asc.jit
def fill(count: int, start: int):
    asc.duplicate(asc.LocalTensor(asc.float32, P.VECCALC, 0, 64)[start:], 0.0, count)


def test_equal_launches_are_folded_and_the_rest_are_bounded(interpreted):
    with ascgpu.profile() as outer:
        with ascgpu.profile() as inner:
            fill[1](1, 0)
        for count in (*range(1, 26), 2, 2):
            fill[1](count, 0)
        with ascgpu.configure(check="off"):
            fill[1](3, 0)
    fill[1](1, 0)
    assert [each.times for each in inner] == [1]
    assert [each.times for each in outer] == [2, 3, 2] + [1] * 17
    assert "5 more launches of fill" in str(outer)
    assert config.profiles == []


@pytest.mark.parametrize(("count", "start"), [(2**31 - 1, 0), (8, -(2**28)), (64, 63480)])
@slow_on("stand-in")
def test_a_wild_access_faults_as_it_would_unprofiled(backend, count, start):
    with pytest.raises(ascgpu.KernelError) as plain:
        fill[1](count, start)
    with ascgpu.profile() as launches, pytest.raises(ascgpu.KernelError) as counted:
        fill[1](count, start)
    assert str(counted.value) == str(plain.value)
    assert [each.finished for each in launches] == [False]


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.open, self.elements, self.texts, self.rows = [], [], [], []
        self.feed(path.read_text(encoding="utf-8"))
        assert self.open == []

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))
        self.open += [tag] * (tag != "meta")
        self.rows += [[]] * (tag == "tr")
        if tag == "td":
            self.rows[-1].append("")

    def handle_endtag(self, tag):
        assert self.open.pop() == tag

    def handle_data(self, text):
        self.texts.append(text)
        if "td" in self.open and "svg" not in self.open:
            self.rows[-1][-1] += text

    def count(self, name):
        return sum(name in each.get("class", "").split() for _, each in self.elements)


def test_the_page_has_the_tables_and_the_pictures(interpreted, tmp_path):
    with ascgpu.profile() as launches:
        tiles[3](floats(72), floats(240), 1)
    launches.save(tmp_path / "page.html")
    page = Page(tmp_path / "page.html")
    assert ["V", "54", "3,216 UB", "1,872 UB", "1,668 of 3,072", "54.3%"] in page.rows
    assert ["vector", "GM bytes read", "288", "vector 0", "576", "864", "vector 2", "66.7%", ""] in page.rows
    assert [page.count(each) for each in ("arrow", "work", "barrier", "buffer", "lane")] == [9, 12, 1, 2, 3]
    text = "\n".join(page.texts)
    assert all(each in text for each in ("inward [1]", "order, not time", "inward.enque(src)", "dark"))
    assert "cut after" not in text
    assert not any(each in text for each in ("url(", "@import", "http"))
    links = {each.get(name) for _, each in page.elements for name in ("src", "href")}
    assert links == {None}


def test_a_long_order_is_cut_and_says_so(interpreted, tmp_path):
    with ascgpu.profile() as launches:
        tiles[1](floats(72), floats(80), 40)
    launches.save(tmp_path / "page.html")
    assert launches[0].pipes["MTE2"].instructions == 40
    assert 300 < len(launches[0].orders[0].steps) <= 400
    assert "cut after its first" in "".join(Page(tmp_path / "page.html").texts)


SCRIPT = """
import os, sys
import asc

@asc.jit
def 填充(count: int):
    数据 = asc.LocalTensor(asc.float32, asc.TPosition.VECCALC, 0, 64)  # </svg><script>alert("&amp;")</script>
    asc.duplicate(数据, 0.0, count)  # </title></td><img src=x> 中文

填充[2](10)
os.chdir("..")
ending = sys.argv[1]
填充[2](65) if ending == "fault" else sys.exit(int(ending))
"""


def command(directory, *arguments, **variables):
    here = str(Path(ascgpu.__file__).parents[1])
    environment = os.environ | {"ASCGPU_BACKEND": "numpy", "PYTHONPATH": here, "PYTHONUTF8": "1"} | variables
    result = subprocess.run(
        [sys.executable, "-m", "ascgpu", "profile", *arguments],
        cwd=directory,
        env=environment,
        capture_output=True,
        encoding="utf-8",
    )
    return result.returncode, result.stdout, result.stderr


def test_the_command_reports_what_ran_and_keeps_users_text_as_text(tmp_path):
    (tmp_path / "<b>核.py").write_text(SCRIPT, encoding="utf-8")
    status, output, _ = command(tmp_path, "<b>核.py", "3")
    assert status == 3
    assert "== 填充: 2 blocks on 2 vector cores" in output
    assert ["V", "2", "-", "80", "UB", "20", "of", "128", "15.6%"] in map(str.split, output.splitlines())
    page = Page(tmp_path / "<b>核.profile.html")
    assert not {"script", "img"} & {tag for tag, _ in page.elements}
    text = "\n".join(page.texts)
    assert all(
        each in text for each in ("<b>核.py:8", '<script>alert("&amp;")</script>', "<img src=x> 中文", "数据")
    )

    status, output, errors = command(tmp_path, "<b>核.py", "fault", PYTHONIOENCODING="ascii")
    assert (status, output.count("== "), output.count("did not finish")) == (1, 2, 1)
    assert "local-out-of-bounds" in errors
    assert "did not finish" in "".join(Page(tmp_path / "<b>核.profile.html").texts)


def test_the_command_overwrites_nothing_but_a_profile(tmp_path):
    (tmp_path / "job.py").write_text("print('it ran')\n")
    (tmp_path / "mine.html").write_text("<!DOCTYPE html>")
    for page in ("job.py", "mine.html", ".", "absent/page.html"):
        status, output, errors = command(tmp_path, "-o", page, "job.py")
        assert (status, output, errors.count("\n")) == (2, "", 1)
    assert (tmp_path / "mine.html").read_text() == "<!DOCTYPE html>"
    status, output, _ = command(tmp_path, "-o", "page.html", "-m", "job")
    assert (status, output.splitlines()[0]) == (0, "it ran")
    assert "No kernel was launched" in output
    assert "No kernel was launched" in "".join(Page(tmp_path / "page.html").texts)


def test_a_reader_that_has_left_changes_no_exit_status(tmp_path):
    (tmp_path / "job.py").write_text("raise SystemExit(5)\n")
    reader, writer = os.pipe()
    os.close(reader)
    arguments = [sys.executable, "-m", "ascgpu", "profile", "-o", tmp_path / "page.html", tmp_path / "job.py"]
    result = subprocess.run(arguments, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (result.returncode, result.stderr, (tmp_path / "page.html").exists()) == (5, b"", True)


def test_a_process_that_does_not_profile_imports_none_of_it(tmp_path):
    script = tmp_path / "plain.py"
    ending = "assert not {'ascgpu.profiling', 'ascgpu.asc.instruments.counting'} & set(sys.modules)"
    script.write_text(SCRIPT.partition("os.chdir")[0] + ending, encoding="utf-8")
    environment = os.environ | {"ASCGPU_BACKEND": "numpy"}
    subprocess.run([sys.executable, "-m", "ascgpu", "run", script], env=environment, check=True)
