"""Faults of host programs: races between streams, and the lives of memory, workspaces and executors."""

import inspect
import os
import pickle
import runpy
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest

import ascgpu
from ascgpu import acl, asc
from ascgpu.errors import AclWarning
from ascgpu.memory.space import GLOBAL_MEMORY
from ascgpu.runtime.hazards import MAX_USES
from tests.support.acl_calls import PATIENCE, append_digit, download, held, pinned, tensor, upload

H2D, D2H, D2D = acl.ACL_MEMCPY_HOST_TO_DEVICE, acl.ACL_MEMCPY_DEVICE_TO_HOST, acl.ACL_MEMCPY_DEVICE_TO_DEVICE
EXAMPLES = Path(__file__).parents[2] / "examples"
leaks_are_errors = pytest.mark.filterwarnings("error:device-leak")


@pytest.fixture
def streams(interpreted_device):
    return acl.aclrtCreateStream(), acl.aclrtCreateStream()


@contextmanager
def found(kind, *parts):
    with pytest.raises(ascgpu.AclError) as caught:
        yield
    assert caught.value.kind == kind
    for part in (kind, *parts):
        assert part in str(caught.value)


def line(offset):
    return f"{__file__}:{inspect.currentframe().f_back.f_lineno + offset},"


def fill(address, nbytes, stream, value=1):
    acl.aclrtMemsetAsync(address, nbytes, value, nbytes, stream)


def run(name, *arguments, stream, workspace=None):
    size, executor = getattr(acl, f"aclnn{name}GetWorkspaceSize")(*arguments)
    getattr(acl, f"aclnn{name}")(workspace or (size and acl.aclrtMalloc(size)), size, executor, stream)


def signal(source, target):
    event = acl.aclrtCreateEvent()
    acl.aclrtRecordEvent(event, source)
    acl.aclrtStreamWaitEvent(target, event)


def floats(address):
    return asc.GlobalAddress(address, np.float32)


def test_a_race_shows_both_calls_and_refuses_the_second(device):
    one, other, address = acl.aclrtCreateStream(), acl.aclrtCreateStream(), acl.aclrtMalloc(64)
    acl.aclrtMemsetAsync(address + 8, 16, 1, 16, one)
    parts = line(-1), line(-2), line(3), "stream 1, which writes bytes 8..23", "stream 2 writes bytes 20..27"
    for _ in range(2):
        with found("stream-race", *parts, f"64 bytes of device memory at {address:#x}", "Record an event"):
            acl.aclrtMemsetAsync(address + 20, 8, 2, 8, other)
    assert acl.aclrtPeekAtLastError(0) == 507004
    fill(address + 24, 8, other, 3)
    acl.aclrtSynchronizeStream(one)
    assert download(address + 22, 2, np.uint8) == [1, 1]
    with found("stream-race", "aclrtMemcpy reads bytes 23..24", "Synchronise stream 2"):
        download(address + 23, 2, np.uint8)


def test_a_finding_survives_pickling():
    assert pickle.loads(pickle.dumps(ascgpu.AclError(1, "text", "stream-race"))).kind == "stream-race"
    assert str(pickle.loads(pickle.dumps(AclWarning("device-leak", "text")))) == "text"


def recorded(stream):
    acl.aclrtRecordEvent(event := acl.aclrtCreateEvent(), stream)
    return event


def poll_the_wait(one, other):
    acl.aclrtStreamWaitEvent(acl.aclrtCreateStream(), event := recorded(one))
    assert acl.aclrtQueryEventWaitStatus(event) == 0


ORDERINGS = {
    "event": signal,
    "chain of events": lambda one, other: (signal(one, None), signal(None, other)),
    "stream": lambda one, other: acl.aclrtSynchronizeStream(one),
    "stream that waited": lambda one, other: (signal(one, None), acl.aclrtSynchronizeStream(None)),
    "device": lambda one, other: acl.aclrtSynchronizeDevice(),
    "synchronised event": lambda one, other: acl.aclrtSynchronizeEvent(recorded(one)),
    "queried event": lambda one, other: acl.aclrtQueryEventStatus(recorded(one)),
    "queried wait": poll_the_wait,
    "queried stream": lambda one, other: acl.aclrtStreamQuery(one),
    "destroyed stream": lambda one, other: acl.aclrtDestroyStream(one),
    "pageable copy": lambda one, other: acl.aclrtMemcpyAsync(acl.aclrtMalloc(1), 1, b"x", 1, H2D, one),
    "kernel on an array": lambda one, other: append_digit(one, np.zeros(1, np.int32), 1),
    "host function": lambda one, other: acl.aclrtLaunchHostFunc(one, id, None),
}
LOOK_ALIKES = {
    "record alone": lambda one, other: recorded(one),
    "event the wrong way": lambda one, other: signal(other, one),
    "wrong stream": lambda one, other: acl.aclrtSynchronizeStream(other),
    "default stream": lambda one, other: acl.aclrtSynchronizeStream(None),
    "synchronous copy": lambda one, other: upload(np.zeros(1)),
    "chain out of order": lambda one, other: (signal(None, other), signal(one, None)),
}


@pytest.mark.parametrize("order", ORDERINGS.values(), ids=ORDERINGS)
def test_what_orders_two_streams(streams, order):
    fill(address := acl.aclrtMalloc(4), 4, streams[0])
    order(*streams)
    fill(address, 4, streams[1], 2)
    acl.aclrtSynchronizeDevice()
    assert download(address, 1, np.uint8) == [2]


@pytest.mark.parametrize("order", LOOK_ALIKES.values(), ids=LOOK_ALIKES)
def test_what_does_not(streams, order):
    fill(address := acl.aclrtMalloc(4), 4, streams[0])
    order(*streams)
    with found("stream-race"):
        fill(address, 4, streams[1])


@pytest.mark.parametrize("seed", range(4))
def test_random_programs_agree_with_sets_of_earlier_calls(streams, seed):
    random, queues, address = (
        np.random.default_rng(seed),
        [*streams, acl.aclrtCreateStream()],
        acl.aclrtMalloc(64),
    )
    fills, known, before, events, refused = [], set(), [set() for _ in queues], [], 0
    for action, at, start, length in random.integers((0, 0, 0, 1), (12, 3, 48, 16), (300, 4)).tolist():
        event, captured = events[-1 - start % min(4, len(events))] if events else (None, None)
        if action < 6:
            covered = set(range(start, start + length))
            if any(covered & each and number not in known | before[at] for number, each in enumerate(fills)):
                refused += 1
                with found("stream-race"):
                    fill(address + start, length, queues[at])
            else:
                fill(address + start, length, queues[at])
                before[at].add(len(fills))
                fills.append(covered)
        elif action < 8 or not events:
            events.append((recorded(queues[at]), set(before[at])))
        elif action < 10:
            acl.aclrtStreamWaitEvent(queues[at], event)
            before[at] |= captured
        elif action == 10:
            acl.aclrtSynchronizeEvent(event)
            known |= captured
        else:
            acl.aclrtSynchronizeStream(queues[at])
            known |= before[at]
    assert min(refused, len(fills)) > 20


def test_an_event_covers_only_the_work_before_its_record(streams):
    (one, other), address = streams, acl.aclrtMalloc(8)
    fill(address, 4, one)
    event = recorded(one)
    fill(address + 4, 4, one)
    acl.aclrtStreamWaitEvent(other, event)
    fill(address, 4, other)
    with found("stream-race"):
        fill(address + 4, 4, other)


def test_a_wait_that_comes_before_its_record(streams):
    (one, other), address = streams, acl.aclrtMalloc(8)
    event = acl.aclrtCreateEventWithFlag(acl.ACL_EVENT_SYNC)
    acl.aclrtStreamWaitEvent(other, event)
    fill(address, 8, other, 2)
    fill(address, 4, one)
    acl.aclrtRecordEvent(event, one)
    fill(address, 4, other, 3)
    with found("stream-race"):
        fill(address + 4, 4, one)
    acl.aclrtSynchronizeStream(other)
    assert download(address + 3, 2, np.uint8) == [3, 2]


def test_a_host_function_may_wait_for_the_host_until_its_stream_is_synchronised(streams):
    (one, other), address, seen = streams, acl.aclrtMalloc(4), []
    with held(one):
        acl.aclrtLaunchHostFunc(one, lambda _: seen.extend(download(address, 1, np.uint8)), None)
        fill(address, 4, one, 2)
        acl.aclrtMemset(address, 4, 1, 4)
    acl.aclrtSynchronizeStream(one)
    assert seen == [1]
    fill(address, 4, one)
    with found("stream-race"):
        fill(address, 4, other)


def test_reads_do_not_race_and_pinned_memory_does(streams):
    (one, other), first, second = streams, acl.aclrtMalloc(4), acl.aclrtMalloc(4)
    with pinned(4) as (host, array):
        acl.aclrtMemcpyAsync(first, 4, host, 4, H2D, one)
        acl.aclrtMemcpyAsync(second, 4, array, 4, H2D, other)
        with found("stream-race", "pinned memory"):
            acl.aclrtMemcpy(array[2:], 2, b"ab", 2, acl.ACL_MEMCPY_HOST_TO_HOST)
        with found("device-use-after-free", "aclrtFreeHost"):
            acl.aclrtFreeHost(host)
        acl.aclrtSynchronizeDevice()


def test_only_full_has_a_synchronous_copy_race_with_the_default_stream(streams):
    fill(address := acl.aclrtMalloc(4), 4, None)
    with ascgpu.configure(check="full"), found("stream-race", "Synchronise the default stream"):
        download(address, 1)
    assert download(address, 1, np.uint8) == [1]


def test_interleaved_rows_and_views_share_no_byte(streams):
    (one, other), source, target = streams, acl.aclrtMalloc(64), acl.aclrtMalloc(64)
    acl.aclrtMemcpy2dAsync(target, 16, source, 16, 8, 4, D2D, one)
    run("Neg", tensor(source, [4, 2]), tensor(target, [4, 2], [4, 1], 2), stream=other)
    with found("stream-race", "aclnnNeg on stream 2 writes some of bytes 4..59 through `out`"):
        run("Neg", tensor(source, [4, 2]), tensor(target, [4, 2], [4, 1], 1), stream=other)


def test_an_operator_that_uses_a_part_of_a_tensor(streams):
    (one, other), table = streams, acl.aclrtMalloc(64)
    rows, row = tensor(table, [4, 4]), tensor(acl.aclrtMalloc(16), [1, 4])
    index = tensor(upload(np.zeros(1, np.int64)), [1], dtype=acl.ACL_INT64)
    fill(table + 48, 16, one)
    run("Slice", rows, 0, 0, 1, 1, row, stream=other)
    run("IndexSelect", rows, 0, index, row, stream=other)
    run("InplaceIndexCopy", rows, 0, index, row, stream=other)
    run(
        "InplaceScatter",
        rows,
        0,
        tensor(acl.aclrtMalloc(32), [1, 4], dtype=acl.ACL_INT64),
        row,
        0,
        stream=other,
    )
    with found("stream-race", "reads bytes 0..63 through `self`"):
        run("Neg", rows, tensor(acl.aclrtMalloc(64), [4, 4]), stream=other)
    with found("stream-race", "some of bytes 0..63"):
        fill(table, 64, one)


def test_a_single_operator(streams):
    source, target = acl.aclrtMalloc(32), acl.aclrtMalloc(32)
    desc = acl.aclCreateTensorDesc(acl.ACL_FLOAT, [8], acl.ACL_FORMAT_ND)
    inputs, outputs = ([acl.aclCreateDataBuffer(each, 32)] for each in (source, target))
    acl.aclopCompileAndExecute("Neg", [desc], inputs, [desc], outputs, None, 0, 0, None, streams[0])
    where = line(-1)
    download(source, 8)
    with found("stream-race", "the Neg operator on stream 1, which writes bytes 0..31", where):
        download(target, 8)


@asc.jit
def copy_tiles(x, y, first: int, tiles: int):
    pipe, queue = asc.TPipe(), asc.TQueBind(asc.TPosition.VECIN, asc.TPosition.VECOUT, 1)
    pipe.init_buffer(queue, 2, 32)
    for tile in range(tiles):
        start = first + 8 * (asc.get_block_idx() * tiles + tile)
        local = queue.alloc_tensor(asc.float32)
        asc.data_copy(local, asc.GlobalTensor(x + start), 8)
        queue.enque(local)
        local = queue.deque(asc.float32)
        asc.data_copy(asc.GlobalTensor(y + start), local, 8)
        queue.free_tensor(local)


def test_kernels_race_only_where_they_are_sure_to(device):
    one, other = acl.aclrtCreateStream(), acl.aclrtCreateStream()
    x, y = floats(upload(np.arange(96, dtype=np.float32))), floats(acl.aclrtMalloc(384))
    copy_tiles[2, one](x, y, 0, 2)
    where = line(-1)
    copy_tiles[2, other](x + 32, y + 32, 0, 2)
    copy_tiles[2, None](x, y, 64, 2)
    copy_tiles[2, other](y, y, 0, 0)
    ranges = "writes bytes 0..31 through `y`", "reads bytes 0..31 through `x`"
    with found("stream-race", where, line(1), *ranges):
        copy_tiles[1, other](y, x, 0, 1)
    with found("device-use-after-free", "the kernel copy_tiles"):
        acl.aclrtFree(x.offset)
    acl.aclrtSynchronizeDevice()
    assert download(y.offset, 96) == list(range(96))


@asc.jit
def store_as_told(tiling, y):
    asc.GlobalTensor(y).set_value(asc.GlobalTensor(tiling).get_value(0), 1.0)


@pytest.mark.parametrize("check", ["on", "full"])
def test_a_kernel_that_loads_its_place_races_with_a_copy_of_everything(streams, check):
    y = upload(np.zeros(64, np.float32))
    with ascgpu.configure(check=check):
        for stream, place in zip(streams, (0, 32), strict=True):
            store_as_told[1, stream](asc.GlobalAddress(upload(np.int32([place])), np.int32), floats(y))
        download(y + 64, 1)
        with found("stream-race", "writes some of bytes 0..255 through `y`"):
            download(y, 64)


def test_a_custom_operator_does_not_wait_for_its_tiling(interpreted):
    def select(inputs, outputs, attr, kernel):
        acl.aclopSetKernelArgs(kernel, "id", 1, np.int32([1]))

    @asc.jit
    def mark(y, tiling):
        store_as_told(tiling, y)

    acl.aclInit(None)
    acl.aclrtSetDevice(0)
    desc, y = acl.aclCreateTensorDesc(acl.ACL_FLOAT, [2], acl.ACL_FORMAT_ND), upload(np.float32([0, 0]))
    acl.aclopRegisterCompileFunc("Mark", select)
    acl.aclopCreateKernel("Mark", "id", "mark", mark, acl.ACL_ENGINE_AICORE, None)
    acl.aclopUpdateParams("Mark", [], [desc], None)
    acl.aclopExecuteV2("Mark", [], [], [desc], [acl.aclCreateDataBuffer(y, 8)], None, acl.aclrtCreateStream())
    with found("stream-race", "the kernel mark", line(-1)):
        download(y, 2)
    acl.aclFinalize()


@asc.jit
def accumulate(y):
    local = asc.LocalTensor(asc.float32, asc.TPosition.VECOUT, 0, 8)
    asc.duplicate(local, 1.0, 8)
    asc.pipe_barrier(asc.PipeID.PIPE_ALL)
    asc.set_atomic_add(asc.float32)
    asc.data_copy(asc.GlobalTensor(y), local, 8)
    asc.set_atomic_none()


def test_atomic_stores_do_not_race_with_each_other(streams):
    y = upload(np.zeros(8, np.float32))
    for stream in streams:
        accumulate[1, stream](floats(y))
    with found("stream-race"):
        download(y, 1)


def test_a_deferred_launch_is_checked_when_it_is_issued(streams):
    address = acl.aclrtMalloc(4)
    with held(streams[0]):
        append_digit(streams[0], address, 7)
        with found("device-use-after-free", "Synchronise stream 1"):
            acl.aclrtFree(address)
    acl.aclrtSynchronizeStream(streams[0])
    assert download(address, 1, np.int32) == [7]


def test_a_refused_launch_stops_no_stream(streams):
    acl.aclrtSetStreamFailureMode(streams[1], acl.ACL_STOP_ON_FAILURE)
    append_digit(streams[0], address := acl.aclrtMalloc(4), 1)
    with found("stream-race"):
        append_digit(streams[1], address, 2)
    signal(*streams)
    append_digit(streams[1], address, 3)
    acl.aclrtSynchronizeStream(streams[1])
    assert download(address, 1, np.int32) == [13]


def test_memory_can_be_freed_after_the_failure_of_its_work(streams):
    address = acl.aclrtMalloc(4)
    with pytest.raises(ascgpu.KernelError):
        copy_tiles[1, streams[0]](floats(address), floats(address), 0, 1)
    acl.aclrtFree(address)


def test_the_history_is_bounded(streams):
    address = acl.aclrtMalloc(1000)
    for offset in range(1000):
        fill(address + offset, 1, streams[0])
    with found("stream-race"):
        fill(address + 999, 1, streams[1])
    uses = GLOBAL_MEMORY.find(address).allocation.uses
    assert sum(map(len, uses.values())) == MAX_USES
    acl.aclrtSynchronizeDevice()
    for _ in range(50):
        fill(address, 1, stream := acl.aclrtCreateStream())
        acl.aclrtDestroyStream(stream)
    assert len(uses) == 1


def gather(out=None):
    source, index = upload(np.float32([0, 1, 2, 3])), upload(np.int64([3, 1]))
    out = out or acl.aclrtMalloc(8)
    arguments = tensor(source, [4]), 0, tensor(index, [2], dtype=acl.ACL_INT64), tensor(out, [2])
    return acl.aclnnGatherGetWorkspaceSize(*arguments)


def test_a_workspace_is_in_use_until_its_stream_is_synchronised(device):
    one, other, workspace = acl.aclrtCreateStream(), acl.aclrtCreateStream(), acl.aclrtMalloc(1024)
    for _ in range(2):
        acl.aclnnGather(workspace, *gather(), one)
    size, executor = gather()
    with found("device-use-after-free", line(-2), "through `workspace`"):
        acl.aclnnGather(workspace, size, executor, other)
    with found("device-use-after-free", line(1), "aclrtFree frees it"):
        acl.aclrtFree(workspace)
    signal(one, other)
    acl.aclnnGather(workspace, size, executor, other)
    acl.aclrtSynchronizeStream(other)
    acl.aclrtFree(workspace)
    with found("device-use-after-free", f"was freed at {line(-1)}", line(1)):
        acl.aclnnGather(workspace, *gather(), one)


def test_bad_frees(device):
    address = acl.aclrtMalloc(8)
    with found("device-bad-free", "4 bytes into", line(-1)):
        acl.aclrtFree(address + 4)
    acl.aclrtFree(address)
    with found("device-bad-free", line(-4), line(-1), line(1)):
        acl.aclrtFree(address)
    with found("device-use-after-free", "byte 4 of the 8 bytes"):
        download(address + 4, 1)
    with pinned(1) as (host, _), found("device-bad-free", "aclrtMallocHost"):
        acl.aclrtFree(host)
    with found("device-bad-free"):
        acl.aclrtFreeHost(host)


def test_a_workspace_that_is_too_small(device):
    size, executor = gather(out := acl.aclrtMalloc(8))
    for workspace, given in (
        (acl.aclrtMalloc(size), size - 1),
        (None, size),
        (acl.aclrtMalloc(size - 1), size),
    ):
        with found("workspace-too-small", str(size), line(1)):
            acl.aclnnGather(workspace, given, executor, None)
    with ascgpu.configure(check="off"), found("workspace-too-small"):
        acl.aclnnGather(None, 0, executor, None)
    with ascgpu.configure(check="warn"), pytest.warns(AclWarning, match="workspace-too-small"):
        acl.aclnnGather(None, 0, executor, None)
    assert download(out, 2) == [3, 1]


def test_an_executor_runs_once_unless_it_is_repeatable(device):
    numbers = tensor(address := upload(np.float32([2])), [1])
    size, once = acl.aclnnInplaceMulGetWorkspaceSize(numbers, numbers)
    acl.aclnnInplaceMul(None, size, once, None)
    with found("executor-reuse", line(-1), line(1), "aclSetAclOpExecutorRepeatable"):
        acl.aclnnInplaceMul(None, size, once, None)
    size, again = acl.aclnnInplaceMulGetWorkspaceSize(numbers, numbers)
    acl.aclSetAclOpExecutorRepeatable(again)
    for _ in range(2):
        acl.aclnnInplaceMul(None, size, again, None)
    acl.aclDestroyAclOpExecutor(again)
    with found("executor-reuse", "destroyed", line(-1)):
        acl.aclnnInplaceMul(None, size, again, None)
    assert download(address, 1) == [256]


def test_warn_warns_once_for_a_line_and_off_keeps_only_memory_safe(streams):
    def sloppy():
        address = acl.aclrtMalloc(4)
        for value in range(6):
            fill(address, 4, streams[value % 2], value)
        assert download(address, 1, np.uint8) == [5]
        acl.aclrtFree(address)
        with found("device-use-after-free"):
            download(address, 1)
        acl.aclrtFree(address)

    with ascgpu.configure(check="warn"), pytest.warns(AclWarning) as caught:
        sloppy()
    kinds = ["stream-race", "stream-race", "device-use-after-free", "device-bad-free"]
    assert [each.message.kind for each in caught] == kinds
    assert caught[0].filename == __file__
    with ascgpu.configure(check="off"), found("device-bad-free"):
        sloppy()


@leaks_are_errors
@pytest.mark.parametrize("release", ["aclrtResetDevice", "aclrtResetDeviceForce", "aclFinalize"])
def test_a_leak_is_a_warning_at_the_release(interpreted, release):
    def program(*, frees):
        if release == "aclFinalize":
            acl.aclInit(None)
        acl.aclrtSetDevice(0)
        addresses = [acl.aclrtMalloc(24) for _ in range(3)]
        for address in addresses[:frees]:
            acl.aclrtFree(address)
        getattr(acl, release)(*[0] * (release != "aclFinalize"))

    with pytest.warns(AclWarning, match=f"48 bytes, in 2 allocations, from .*{line(-5)}") as caught:
        program(frees=1)
    assert [each.message.kind for each in caught] == ["device-leak"]
    assert GLOBAL_MEMORY.of_device(0) == []
    program(frees=3)
    with ascgpu.configure(check="off"):
        program(frees=0)


@leaks_are_errors
@pytest.mark.parametrize(
    "path", [EXAMPLES / "hello_cann.py", *sorted(EXAMPLES.glob("single_op/*.py"))], ids=lambda path: path.stem
)
def test_the_examples_are_clean_at_full(interpreted, path, monkeypatch):
    monkeypatch.setattr(sys, "argv", [str(path)])
    with ascgpu.configure(check="full"):
        assert not runpy.run_path(str(path))["main"]()


_ALONE = """
import threading
from ascgpu import AclError, acl

acl.aclrtSetDevice(0)
stream, event = acl.aclrtCreateStream(), acl.aclrtCreateEventWithFlag(acl.ACL_EVENT_SYNC)
acl.aclrtStreamWaitEvent(stream, event)
try:
    acl.aclrtSynchronizeStream(stream)
except AclError as error:
    print(error)
threading.Timer(0.15, lambda: (acl.aclrtSetDevice(0), acl.aclrtRecordEvent(event, None))).start()
acl.aclrtSynchronizeStream(stream)
"""


def test_a_wait_for_a_record_that_no_thread_can_make():
    """It needs a process of its own, as the test runner may have threads."""
    environment = os.environ | {"ASCGPU_BACKEND": "numpy"}
    output = subprocess.check_output(
        [sys.executable, "-c", _ALONE], env=environment, text=True, timeout=PATIENCE
    )
    assert output.endswith("no other thread is left to do it (status 507004)\n")
