import io
import re
import sys
import time
from types import SimpleNamespace

import numpy as np
import pytest

from ascgpu import asc, progress


class Terminal(io.StringIO):
    def isatty(self):
        return True


def spin(out, turns):
    value = asc.uint32(asc.get_block_idx())
    for _ in range(turns):
        value = value * value + 1
    asc.GlobalTensor(out).set_value(asc.get_block_idx(), value)


@pytest.mark.parametrize("backend", ["native"], indirect=True)
@pytest.mark.parametrize("stream", [Terminal, io.StringIO])
def test_only_a_long_launch_on_a_terminal_shows_a_line_and_then_erases_it(backend, monkeypatch, stream):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys, "stderr", errors := stream())
    monkeypatch.setattr(progress, "PATIENCE", 60)
    kernel, out = asc.jit(spin), np.zeros(64, np.uint32)
    kernel[64](out, 1)
    assert errors.getvalue() == ""
    monkeypatch.setattr(progress, "PATIENCE", 0)
    deadline = time.monotonic() + (60 if stream is Terminal else 0.5)
    while "%" not in errors.getvalue() and time.monotonic() < deadline:
        kernel[64](out, 1_000_000)
    shown = r"(?s).*\rascgpu: running spin, \d+% in \d+ s\x1b\[K\r\x1b\[K" if stream is Terminal else ""
    assert re.fullmatch(shown, errors.getvalue())


def test_errors_may_go_to_anything_that_can_be_written_to(interpreted, monkeypatch):
    monkeypatch.setattr(sys, "stderr", SimpleNamespace(write=len))
    asc.jit(spin)[1](out := np.zeros(1, np.uint32), 3)
    assert out[0] == 5
