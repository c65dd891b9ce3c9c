"""The part of CuPy that the CUDA driver uses, over the stand-in GPU."""

import ctypes
import itertools
import mmap
import time
import weakref
from types import ModuleType, SimpleNamespace

import numpy as np

from tests.support import stand_in_arrays, stand_in_libraries
from tests.support.stand_in_gpu import CAPACITY, DEVICES, JUNK, LEGACY, NON_BLOCKING, PER_THREAD

_NOT_READY = 600


def make(gpu):
    """Stand-ins for `cupy` and its modules, by name."""
    cupy, cuda = ModuleType("cupy"), ModuleType("cupy.cuda")
    events, streams, functions = weakref.WeakValueDictionary(), weakref.WeakValueDictionary(), []
    cupy.cuda = cuda
    vars(cuda).update(_streams(gpu, streams, events), **_device(gpu, functions))
    vars(cuda).update(
        runtime=_runtime(gpu, events), driver=_driver(gpu, streams, functions), nvrtc=_nvrtc(gpu)
    )
    modules = {"cupy": cupy, "cupy.cuda": cuda}
    stand_in_arrays.extend(cupy, gpu)
    stand_in_libraries.extend(modules, gpu)
    return modules


def _named(*members):
    return {each.__name__: each for each in members}


def _streams(gpu, streams, events):
    numbers = itertools.count(PER_THREAD + 1)

    class Event:
        def __init__(self):
            self.ptr, self.device_id, self.work, self.time = next(numbers), gpu.thread.device, None, None
            events[self.ptr] = self

        def synchronize(self):
            gpu.advance(self.work)

    class Stream:
        def __init__(self, null=False, non_blocking=False, ptds=False):
            self.ptr = 0 if null else PER_THREAD if ptds else next(numbers) + NON_BLOCKING * non_blocking
            self.device_id = -1 if null or ptds else gpu.thread.device
            streams[self.ptr] = self

        @classmethod
        def from_external(cls, obj):
            stream = cls.__new__(cls)
            (version, stream.ptr), stream.device_id = obj.__cuda_stream__(), -1
            assert version == 0
            streams.setdefault(stream.ptr, stream)
            return stream

        def __enter__(self):
            gpu.thread.entered.append((gpu.thread.device, self.use()))
            return self

        def __exit__(self, *args):
            """It goes back to the enclosing `with`, and forgets any `use()`."""
            device, _ = gpu.thread.entered.pop()
            outer = [stream for each, stream in gpu.thread.entered if each == device]
            gpu.thread.streams[device] = outer[-1] if outer else Stream.null

        def use(self):
            assert self.device_id in (-1, gpu.thread.device), "the stream is on another device"
            gpu.thread.streams[gpu.thread.device] = self
            return self

        def synchronize(self):
            gpu.advance(self.ptr)

        def record(self):
            event = Event()
            assert self.device_id in (-1, event.device_id), "the stream is on another device"
            event.work = gpu.defer(self.ptr, lambda: setattr(event, "time", time.perf_counter()))
            return event

        def wait_event(self, event):
            gpu.defer(self.ptr, lambda: None, event.work)

    Stream.null, Stream.ptds = Stream(null=True), Stream(ptds=True)

    def get_current_stream(device_id=-1):
        return gpu.thread.streams.get(gpu.thread.device if device_id == -1 else device_id, Stream.null)

    def get_elapsed_time(start_event, end_event):
        assert start_event.device_id == end_event.device_id
        return 1000 * (end_event.time - start_event.time)

    return _named(Event, Stream, get_current_stream, get_elapsed_time)


def _device(gpu, functions):
    class Device:
        def __init__(self, device=None):
            self.id = gpu.thread.device if device is None else device

        def __enter__(self):
            assert 0 <= self.id < DEVICES
            vars(gpu.thread).setdefault("earlier_devices", []).append(gpu.thread.device)
            gpu.thread.device = self.id
            return self

        def __exit__(self, *args):
            gpu.thread.device = gpu.thread.earlier_devices.pop()

        def synchronize(self):
            gpu.advance(None)

    class Module:
        def load(self, cubin):
            self._loaded = gpu.load(cubin), gpu.thread.device

        def get_function(self, name):
            functions.append(self._loaded)
            return SimpleNamespace(ptr=len(functions) - 1)

    class PinnedMemory:
        def __init__(self, size, flags=0):
            self._pages = np.frombuffer(mmap.mmap(-1, size), np.uint8)
            self._pages[:] = JUNK
            self.ptr = self._pages.ctypes.data
            gpu.pinned[self.ptr] = size

        def __del__(self):
            del gpu.pinned[self.ptr]

    return _named(Device, Module, PinnedMemory)


def _driver(gpu, streams, functions):
    def launchKernel(f, *arguments):
        blocks, *grid, threads, block_y, block_z, shared_bytes, stream, parameters, extra = arguments
        module, device = functions[f]
        assert device == gpu.thread.device, "the function is of another device"
        assert streams[stream].device_id in (-1, device), "the stream is on another device"
        assert (*grid, block_y, block_z, shared_bytes, parameters) == (1, 1, 1, 1, 0, 0)
        assert 0 < blocks < 1 << 31
        assert threads in range(32, 1025, 32)
        buffer_key, buffer, size_key, size, end = (ctypes.c_size_t * 5).from_address(extra)
        assert (buffer_key, size_key, end) == (1, 2, 0)
        gpu.enqueue(
            stream, module, blocks, ctypes.string_at(buffer, ctypes.c_size_t.from_address(size).value)
        )

    return SimpleNamespace(launchKernel=launchKernel)


def _runtime(gpu, events):
    def getDevice():
        return gpu.thread.device

    def getDeviceCount():
        return DEVICES

    def getDeviceProperties(device):
        return {"name": b"a stand-in GPU", "major": 9, "minor": 0, "multiProcessorCount": 1}

    def deviceEnablePeerAccess(peerDevice):
        assert peerDevice in set(range(DEVICES)) - {gpu.thread.device}

    def memGetInfo():
        return CAPACITY - sum(gpu.allocations.copy().values()), CAPACITY

    def memcpy(dst, src, size, kind):
        gpu.advance(0)
        gpu.copy(dst, src, size)

    def memcpyAsync(dst, src, size, kind, stream):
        memcpy2DAsync(dst, size, src, size, size, 1, kind, stream)

    def memcpy2DAsync(dst, dpitch, src, spitch, width, height, kind, stream):
        def copy():
            for row in range(height):
                gpu.copy(dst + row * dpitch, src + row * spitch, width)

        assert width <= min(dpitch, spitch)
        if stream >= NON_BLOCKING or gpu.is_pageable(dst) or gpu.is_pageable(src):
            gpu.advance(stream)
            copy()
        else:
            gpu.defer(stream, copy)

    def memset(ptr, value, size):
        memsetAsync(ptr, value, size, 0)

    def memsetAsync(ptr, value, size, stream):
        assert gpu.host_address(ptr, size) != ptr, "this is no device memory"
        gpu.defer(stream, lambda: ctypes.memset(gpu.host_address(ptr, size), value, size))

    def streamQuery(stream):
        return 0 if gpu.advance(stream, timeout=0.05) else _NOT_READY

    def eventQuery(event):
        return streamQuery(events[event].work)

    return SimpleNamespace(
        memcpyDefault=4,
        memcpyDeviceToDevice=3,
        hostAllocPortable=1,
        streamLegacy=LEGACY,
        streamPerThread=PER_THREAD,
        **_named(getDevice, getDeviceCount, getDeviceProperties, deviceEnablePeerAccess, memGetInfo),
        **_named(memcpy, memcpyAsync, memcpy2DAsync, memset, memsetAsync, streamQuery, eventQuery),
    )


def _nvrtc(gpu):
    def getVersion():
        return "stand-in", gpu.threads

    def getSupportedArchs():
        return 80, 90

    def createProgram(src, name, headers, include_names):
        return SimpleNamespace(source=src)

    def compileProgram(prog, options):
        prog.binary = gpu.build(prog.source, options)

    def getCUBIN(prog):
        return prog.binary

    def destroyProgram(prog):
        pass

    functions = (getVersion, getSupportedArchs, createProgram, compileProgram, getCUBIN, destroyProgram)
    return SimpleNamespace(NVRTCError=RuntimeError, **_named(*functions))
