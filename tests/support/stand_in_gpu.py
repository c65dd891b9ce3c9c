"""A GPU for machines that have none.

Its memory is at addresses that this process cannot touch, and starts as junk. Its streams hold work back
until something waits for it. Its kernels run in another process, a host thread for each CUDA thread,
under ThreadSanitizer and the undefined-behaviour sanitizer.
"""

import ctypes
import functools
import hashlib
import itertools
import mmap
import os
import subprocess
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np

HERE = Path(__file__).parent
BASE, CAPACITY = 0x10_0000_0000, 1 << 31
GUARD, JUNK = 512, 0xA5
THREADS = 64
"""Fewer than a real launch has, to be quick; generated code takes any multiple of 32."""
DEVICES = 2
"""They share one memory and one null stream, but each allocation, stream and module belongs to one."""
NON_BLOCKING = 1 << 32
"""Streams from this number on do not synchronise with the null stream, which is 0."""
LEGACY, PER_THREAD = 1, 2
"""CUDA's names for the null stream, and for the calling thread's own."""
_own_streams = itertools.count(NON_BLOCKING // 2)

_SANITIZE = ["-fsanitize=thread,undefined", "-fsanitize-undefined-trap-on-error", "-std=c++17", "-w", "-pipe"]
_EPILOGUE = """
extern "C" void launch(const void *arguments) { ENTRY(*(const Arguments *)arguments); }
extern "C" const unsigned long argument_bytes = sizeof(Arguments);
"""


class DeviceFault(AssertionError):
    """A kernel raced, crashed or wrote outside its allocations."""


@functools.cache
def real_nvrtc():
    """CuPy's NVRTC binding, or None where it is not installed."""
    try:
        from cupy.cuda import nvrtc

        nvrtc.getVersion()
    except (ImportError, RuntimeError):
        return None
    return nvrtc


def compile_with_nvrtc(source, options):
    """The cubin and the PTX that NVRTC makes of a source, and its log."""
    nvrtc = real_nvrtc()
    program = nvrtc.createProgram(source, "kernel.cu", (), ())
    try:
        nvrtc.compileProgram(program, options)
        return nvrtc.getCUBIN(program), nvrtc.getPTX(program), nvrtc.getProgramLog(program)
    except nvrtc.NVRTCError:
        raise AssertionError(nvrtc.getProgramLog(program)) from None
    finally:
        nvrtc.destroyProgram(program)


@dataclass(eq=False)
class Work:
    stream: int
    action: object
    """A function to call, or a launch's command and arguments."""
    after: "Work | None" = None


class _Thread(threading.local):
    device = 0

    def __init__(self):
        self.streams, self.entered, self.own_stream = {}, [], next(_own_streams)


class Gpu:
    def __init__(self, directory):
        self.directory, self.threads = directory, THREADS
        self.runner, self._file = directory / "runner", directory / "memory"
        build = [
            "g++",
            *_SANITIZE,
            "-O1",
            "-rdynamic",
            HERE / "cuda_runner.cpp",
            "-o",
            self.runner,
            "-pthread",
            "-ldl",
        ]
        subprocess.run(build, check=True, capture_output=True)
        with self._file.open("w+b") as file:
            file.truncate(CAPACITY)
            self.memory = np.frombuffer(mmap.mmap(file.fileno(), CAPACITY), np.uint8)
        self.allocations = {}
        self.devices = {}
        """The device of each allocation."""
        self.pinned = {}
        self.queue = []
        """Unfinished work, in the order that it was queued."""
        self.thread = _Thread()
        self._lock = threading.RLock()
        self._running = None

    def allocate(self, nbytes):
        with self._lock:
            return self._allocate(nbytes)

    def _allocate(self, nbytes):
        start = GUARD
        for taken, size in sorted(self.allocations.copy().items()):
            if start + nbytes + GUARD <= taken:
                break
            start = (taken + size + 2 * GUARD - 1) // GUARD * GUARD
        if start + nbytes + GUARD > CAPACITY:
            raise MemoryError("out of memory")
        self.allocations[start], self.devices[start] = nbytes, self.thread.device
        self.memory[start - GUARD : start + nbytes + GUARD] = JUNK
        block = np.frombuffer(memoryview(self.memory[start : start + nbytes]), np.uint8)
        weakref.finalize(block, self.allocations.pop, start)
        return block

    def address_of(self, array):
        return BASE + array.ctypes.data - self.memory.ctypes.data

    def device_of(self, address):
        starts = (start for start in self.allocations.copy() if start <= address - BASE)
        return self.devices.get(max(starts, default=None), self.thread.device)

    def is_pageable(self, address):
        pinned = any(start <= address < start + size for start, size in self.pinned.copy().items())
        return not (pinned or 0 <= address - BASE < CAPACITY)

    def host_address(self, address, nbytes):
        """Where this process has the bytes at a host or device address."""
        offset = address - BASE
        if not 0 <= offset < CAPACITY:
            return address
        live = self.allocations.copy().items()
        assert any(start <= offset and offset + nbytes <= start + size for start, size in live), (
            "no such memory"
        )
        return self.memory.ctypes.data + offset

    def copy(self, target, source, nbytes):
        assert not (0 < abs(target - source) < nbytes), "the ranges of a copy overlap"
        ctypes.memmove(self.host_address(target, nbytes), self.host_address(source, nbytes), nbytes)

    def build(self, source, options):
        """The source as a host library, once the real NVRTC has taken it for both sm_80 and sm_90."""
        output = self.directory / f"built-{threading.get_ident()}.so"
        command = [
            "g++",
            *_SANITIZE,
            "-O0",
            "-ffp-contract=off",
            "-shared",
            "-fPIC",
            f"-DTHREADS={self.threads}",
        ]
        command += ["-include", HERE / "cuda_shim.h", "-x", "c++", "-", "-o", output]
        with ThreadPoolExecutor() as pool:
            # The real options for the newer card; for the older, a quick build shows as much.
            variants = [options, ["-arch=sm_80", "--Ofast-compile=max", *options[1:]]] if real_nvrtc() else []
            cubins = pool.map(functools.partial(compile_with_nvrtc, source), variants)
            result = subprocess.run(command, input=source + _EPILOGUE, capture_output=True, text=True)
            assert all(cubin.startswith(b"\x7fELF") for cubin, *_ in cubins)
        assert result.returncode == 0, result.stderr
        return self.threads.to_bytes(2) + output.read_bytes()

    def load(self, binary):
        path = self.directory / f"{hashlib.sha256(binary).hexdigest()}.so"
        with self._lock:
            if not path.exists():  # it may be running
                path.write_bytes(binary[2:])
        return path, int.from_bytes(binary[:2])

    def enqueue(self, stream, module, blocks, arguments):
        path, threads = module
        command = [self.runner, path, self._file, *map(str, (BASE, CAPACITY, blocks, threads))]
        self.defer(stream, (command, arguments))

    def resolve(self, stream):
        return {LEGACY: 0, PER_THREAD: self.thread.own_stream}.get(stream, stream)

    def defer(self, stream, action, after=None):
        """Queue a function, to be called in stream order, and not before some work of another stream."""
        self.queue.append(work := Work(self.resolve(stream), action, after))
        return work

    def advance(self, awaited, timeout=None):
        """Run what a stream or one piece of work depends on, or for None all. Say whether it has finished."""
        with self._lock:
            while work := self._first_needed(self.resolve(awaited)):
                if self._running:
                    work = self._running[0]
                if callable(work.action):
                    self.queue.remove(work)
                    work.action()
                elif not self._launch(work, timeout):
                    return False
        return True

    def _first_needed(self, awaited):
        first, needed = None, {awaited}
        for work in self.queue[::-1]:
            blocking = any(isinstance(each, int) and each < NON_BLOCKING for each in needed)
            implied = blocking if work.stream == 0 else 0 in needed and work.stream < NON_BLOCKING
            if awaited is None or implied or needed & {work, work.stream}:
                first = work
                needed |= {work.stream, work.after}
        return first

    def _launch(self, work, timeout):
        if self._running is None:
            command, arguments = work.action
            environment = os.environ | {"TSAN_OPTIONS": "halt_on_error=1 atexit_sleep_ms=0"}
            pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE}
            self._running = work, subprocess.Popen(command, env=environment, start_new_session=True, **pipes)
            os.write(self._running[1].stdin.fileno(), arguments)
        process = self._running[1]
        try:
            _, complaint = process.communicate(timeout=timeout)
        except subprocess.TimeoutExpired:
            return False
        self._running = None
        self.queue.remove(work)
        if process.returncode:
            raise DeviceFault(f"status {process.returncode}: {complaint.decode()[:3000]}")
        self._check_guards()
        return True

    def _check_guards(self):
        for start, size in self.allocations.copy().items():
            guards = self.memory[start - GUARD : start], self.memory[start + size : start + size + GUARD]
            if any((guard != JUNK).any() for guard in guards):
                raise DeviceFault("a kernel wrote outside an allocation")
