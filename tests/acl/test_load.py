"""Many threads, and many rounds."""

import gc
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from ascgpu import acl
from ascgpu.memory.space import GLOBAL_MEMORY
from tests.support.acl_calls import PATIENCE, append_digit, pinned, tensor, upload

COUNT = 256


def allocate_run_free(stream, host, array, value, *, kernel, deferred):
    address, event = upload(np.full(COUNT, value, np.int32)), acl.aclrtCreateEvent()
    numbers, alpha = tensor(address, [COUNT], dtype=acl.ACL_INT32), acl.aclCreateScalar(2, acl.ACL_INT32)
    if deferred:
        acl.aclrtLaunchHostFunc(stream, array.fill, -1)
    size, executor = acl.aclnnAddGetWorkspaceSize(numbers, numbers, alpha, numbers)
    workspace = acl.aclrtMalloc(size, 0) if size else None
    acl.aclnnAdd(workspace, size, executor, stream)
    if kernel:
        append_digit(stream, address, 7)
    acl.aclrtMemcpyAsync(host, array.nbytes, address, array.nbytes, acl.ACL_MEMCPY_DEVICE_TO_HOST, stream)
    acl.aclrtRecordEvent(event, stream)
    acl.aclrtSynchronizeEvent(event)
    assert array[0] == (30 * value + 7 if kernel else 3 * value)
    assert (array[1:] == 3 * value).all()
    acl.aclrtDestroyEvent(event)
    acl.aclDestroyTensor(numbers)
    acl.aclDestroyScalar(alpha)
    for each in filter(None, (address, workspace)):
        acl.aclrtFree(each)


def test_eight_threads_on_their_own_streams(device, backend):
    rounds, together = 2 if backend == "stand-in" else 40, threading.Barrier(8, timeout=PATIENCE)

    def work(thread):
        if thread % 2:
            acl.aclrtSetDevice(0)
        else:
            acl.aclrtCreateContext(0)
        stream = acl.aclrtCreateStream()
        with pinned(COUNT, np.int32) as (host, array):
            together.wait()
            for turn in range(rounds):
                allocate_run_free(stream, host, array, 1000 * thread + turn, kernel=True, deferred=turn % 2)
        acl.aclrtDestroyStream(stream)

    with pinned(COUNT, np.int32) as host:  # so that they do not all compile
        allocate_run_free(None, *host, 0, kernel=True, deferred=False)
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(work, range(8)))
    assert GLOBAL_MEMORY.of_device(0) == []


def test_ten_thousand_rounds_leave_memory_flat(device, backend):
    rounds, stream = 10 if backend == "stand-in" else 10_000, acl.aclrtCreateStream()
    kernel_every = 20 if backend == "numpy" else 1  # the interpreter takes a millisecond to launch

    def usage_after(count):
        for turn in range(count):
            allocate_run_free(stream, *host, turn, kernel=turn % kernel_every == 0, deferred=turn % 50 == 0)
        acl.aclrtSynchronizeDevice()
        gc.collect()
        if backend == "cupy":  # the card's free memory also depends on other processes
            return -sys.modules["cupy"].get_default_memory_pool().total_bytes(), sys.getallocatedblocks()
        return acl.aclrtGetMemInfo(acl.ACL_HBM_MEM)[0], sys.getallocatedblocks()

    with pinned(COUNT, np.int32) as host:
        free_before, objects_before = usage_after(rounds // 10)
        free_after, objects_after = usage_after(rounds)
    # The pool keeps a few blocks for each stream. One leaked allocation a round would be 10 MB.
    assert free_before - free_after <= (4 << 20) * (backend == "cupy")
    assert objects_after - objects_before < 2000
