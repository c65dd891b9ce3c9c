"""A GPU for machines that have none.

Its memory is at addresses that this process cannot touch, and starts as junk. Its streams hold work back
until something waits for it. Its kernels run in another process, a host thread for each CUDA thread,
under ThreadSanitizer and the undefined-behaviour sanitizer.
"""

import ctypes
import functools
import hashlib
import mmap
import os
import subprocess
import weakref
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

HERE = Path(__file__).parent
BASE, CAPACITY = 0x10_0000_0000, 1 << 31
GUARD, JUNK = 512, 0xA5
THREADS = 64
"""Fewer than a real launch has, to be quick; generated code takes any multiple of 32."""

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


def compile_with_nvrtc(source, options, result="getCUBIN"):
    """What NVRTC makes of a source, and its log."""
    nvrtc = real_nvrtc()
    program = nvrtc.createProgram(source, "kernel.cu", (), ())
    try:
        nvrtc.compileProgram(program, options)
        return getattr(nvrtc, result)(program), nvrtc.getProgramLog(program)
    except nvrtc.NVRTCError:
        raise AssertionError(nvrtc.getProgramLog(program)) from None
    finally:
        nvrtc.destroyProgram(program)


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
        self.queue = []
        """Launches in the order that they were made, as (stream, command, arguments)."""
        self._running = None

    def allocate(self, nbytes):
        start = GUARD
        for taken, size in sorted(self.allocations.copy().items()):
            if start + nbytes + GUARD <= taken:
                break
            start = (taken + size + 2 * GUARD - 1) // GUARD * GUARD
        if start + nbytes + GUARD > CAPACITY:
            raise MemoryError("out of memory")
        self.allocations[start] = nbytes
        self.memory[start - GUARD : start + nbytes + GUARD] = JUNK
        block = np.frombuffer(memoryview(self.memory[start : start + nbytes]), np.uint8)
        weakref.finalize(block, self.allocations.pop, start)
        return block

    def address_of(self, array):
        return BASE + array.ctypes.data - self.memory.ctypes.data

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
        output = self.directory / "built.so"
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
            assert all(cubin.startswith(b"\x7fELF") for cubin, _ in cubins)
        assert result.returncode == 0, result.stderr
        return self.threads.to_bytes(2) + output.read_bytes()

    def load(self, binary):
        path = self.directory / f"{hashlib.sha256(binary).hexdigest()}.so"
        path.write_bytes(binary[2:])
        return path, int.from_bytes(binary[:2])

    def enqueue(self, stream, module, blocks, arguments):
        path, threads = module
        command = [self.runner, path, self._file, *map(str, (BASE, CAPACITY, blocks, threads))]
        self.queue.append((stream, command, arguments))

    def advance(self, stream, timeout=None):
        """Run a stream's launches, or all for stream 0. Say whether they have finished."""
        while work := next((each for each in self.queue if stream in (0, each[0]) or each[0] == 0), None):
            if self._running is None:
                environment = os.environ | {"TSAN_OPTIONS": "halt_on_error=1 atexit_sleep_ms=0"}
                pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE}
                self._running = subprocess.Popen(work[1], env=environment, start_new_session=True, **pipes)
                os.write(self._running.stdin.fileno(), work[2])
            try:
                _, complaint = self._running.communicate(timeout=timeout)
            except subprocess.TimeoutExpired:
                return False
            status, self._running = self._running.returncode, None
            self.queue.remove(work)
            if status:
                raise DeviceFault(f"status {status}: {complaint.decode()[:3000]}")
            self._check_guards()
        return True

    def _check_guards(self):
        for start, size in self.allocations.copy().items():
            guards = self.memory[start - GUARD : start], self.memory[start + size : start + size + GUARD]
            if any((guard != JUNK).any() for guard in guards):
                raise DeviceFault("a kernel wrote outside an allocation")
