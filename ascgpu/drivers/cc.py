"""The host's C compiler."""

from __future__ import annotations

import os
import platform
import shlex
import shutil
from pathlib import Path

from ..errors import BackendError
from .interface import Compiler

# Nothing here may change a result: no fast-math, and no fused multiply-add.
_OPTIONS = (
    *("-O3", "-ffp-contract=off", "-fno-math-errno", "-fno-trapping-math", "-fno-strict-aliasing"),
    *("-fopenmp-simd", "-std=gnu11", "-shared", "-fPIC", "-pipe"),
    "-Werror=implicit-function-declaration",  # as newer compilers have it
)
_TUNING = {
    "x86_64": ("-march=native", "-mprefer-vector-width=512"),
    "aarch64": ("-mcpu=native",),
}
_CPU_FIELDS = ("model name", "flags", "Features", "CPU part")


class HostCompiler(Compiler):
    def __init__(self) -> None:
        program, *prefix = _find()
        self.command = [program, *prefix, *_OPTIONS, *_TUNING.get(platform.machine(), ())]
        status = Path(program).stat()
        self.identity = repr((self.command, status.st_size, status.st_mtime_ns, _cpu()))

    def compile(self, source: str) -> bytes:
        import subprocess  # late, because a warm cache needs neither
        import tempfile

        try:
            with tempfile.TemporaryDirectory(prefix="ascgpu-") as directory:
                output = Path(directory, "kernel.so")
                command = [*self.command, "-x", "c", "-", "-o", str(output), "-lm"]
                result = subprocess.run(
                    command, input=source, capture_output=True, text=True, errors="replace"
                )
                if result.returncode < 0:
                    raise BackendError(f"{self.command[0]} was killed by signal {-result.returncode}")
                if result.returncode:
                    raise BackendError(f"{self.command[0]} failed:\n{result.stderr[-2000:]}".strip())
                return output.read_bytes()
        except OSError as error:
            raise BackendError(f"{self.command[0]} could not build a library: {error}") from error


def _find() -> list[str]:
    named = os.environ.get("CC", "").strip()
    try:
        candidates = [shlex.split(named)] if named else [["cc"], ["gcc"], ["clang"]]
    except ValueError as error:
        raise BackendError(f"CC is {named!r}, which is no command: {error}") from None
    for program, *prefix in candidates:
        if path := shutil.which(program):
            return [path, *prefix]
    looked_for = f"CC is {named!r}, which was not found" if named else "there is no cc, gcc or clang on PATH"
    raise BackendError(f"{looked_for}; install gcc or clang, or point CC at one")


def _cpu() -> list[str]:
    """What `-march=native` depends on. Machines that share a home must not share its output."""
    try:
        with Path("/proc/cpuinfo").open() as lines:
            return [
                line for line in iter(lambda: lines.readline().strip(), "") if line.startswith(_CPU_FIELDS)
            ]
    except OSError:
        return [platform.machine(), platform.node()]
