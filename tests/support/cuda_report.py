"""What NVRTC and ptxas say of a kernel for an H100. It takes no GPU."""

import re
import time
from typing import NamedTuple

from ascgpu.drivers.nvrtc import CudaCompiler
from tests.support.stand_in_gpu import compile_with_nvrtc


class Report(NamedTuple):
    ptx: str
    registers: int
    spill_bytes: int
    """Of the stores in the text, in all its functions."""
    stack_bytes: int
    shared_bytes: int
    seconds: float
    """Of CPU time, to make the cubin."""

    @property
    def barriers(self):
        return len(re.findall(r"\bbar\.", self.ptx))

    @property
    def moves_16_bytes(self):
        wide = r"\b{}\.(global\.)?(v4\.[ubf]32|v2\.[ub]64)"
        return all(re.search(wide.format(direction), self.ptx) for direction in ("ld", "st"))


def report_on(source):
    options, started = CudaCompiler(90).options, time.process_time()
    _, ptx, log = compile_with_nvrtc(source, [*options, "--ptxas-options=-v"])
    seconds = time.process_time() - started
    totals = (
        sum(map(int, re.findall(rf"(\d+) {what}", log)))
        for what in ("registers", "bytes spill stores", "bytes stack frame", "bytes smem")
    )
    return Report(ptx.decode(), *totals, seconds)
