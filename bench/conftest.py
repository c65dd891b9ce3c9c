"""`pytest bench` times each job on each backend beside NumPy, and ends with a table of ratios."""

from timeit import Timer

import numpy as np
import pytest

import ascgpu
from ascgpu import drivers
from ascgpu.demo.workloads import on_device
from ascgpu.runtime import selection

COPY_BYTES = 1 << 28
_rows = []


@pytest.fixture(params=["numpy", "native", pytest.param("cupy", marks=pytest.mark.gpu)])
def backend(request):
    if isinstance(reason := selection.attempt(request.param), str):
        pytest.skip(reason)
    with ascgpu.configure(backend=request.param):
        yield request.param


@pytest.fixture
def device(backend):
    with on_device() as device:
        yield device


@pytest.fixture
def large(backend):
    """Elements in a large job. A GPU needs more of them to outlast a launch and to outgrow its cache."""
    return 1 << (26 if backend == "cupy" else 24)


def _best(function, seconds=0.5):
    timer = Timer(function)
    once = timer.timeit(1)
    number = max(1, int(1e-3 / once))
    return min(timer.repeat(min(50, max(3, int(seconds / (once * number)))), number)) / number


@pytest.fixture
def compare(backend, benchmark):
    """Time a workload and its NumPy twin, best of several runs each, and verify it."""

    def measure(title, job, target=None):
        job.run()
        assert job.verify()
        once = Timer(job.run).timeit(1)
        iterations = max(1, int(1e-3 / once))
        benchmark.pedantic(
            job.run, rounds=min(50, max(3, int(0.5 / (once * iterations)))), iterations=iterations
        )
        if benchmark.stats:
            ours, theirs = benchmark.stats.stats.min, _best(job.numpy)
            benchmark.extra_info["times NumPy"] = theirs / ours
            _rows.append((backend, title, ours, theirs, job.nbytes, (target or {}).get(backend)))

    return measure


def _copy_bandwidth():
    """Bytes read and written in a second by the GPU's own copy."""
    driver = drivers.cuda()
    source, target = driver.allocate(COPY_BYTES), driver.allocate(COPY_BYTES)
    return 2 * COPY_BYTES / _best(lambda: driver.copy(target.address, source.address, COPY_BYTES))


def _duration(seconds):
    return f"{seconds * 1e3:.2f} ms" if seconds > 1e-4 else f"{seconds * 1e6:.2f} µs"


def pytest_terminal_summary(terminalreporter):
    for backend in dict.fromkeys(row[0] for row in _rows):
        bandwidth = _copy_bandwidth() if backend == "cupy" else None
        hardware = selection.backend_named(backend).driver.description
        terminalreporter.section(f"{backend} ({hardware}) against NumPy {np.__version__}")
        lines = [["Job", "ascgpu", "NumPy", "Speed", "Target", *["Of copy bandwidth"] * bool(bandwidth)]]
        lines.append(["---"] * len(lines[0]))
        for _, title, ours, theirs, nbytes, target in (row for row in _rows if row[0] == backend):
            verdict = "" if target is None else f"{target}x" + " (missed)" * (theirs / ours < target)
            share = [f"{nbytes / ours / bandwidth:.0%}"] if bandwidth else []
            lines.append(
                [title, _duration(ours), _duration(theirs), f"{theirs / ours:.3g}x", verdict, *share]
            )
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        for line in lines:
            terminalreporter.line(f"| {' | '.join(map(str.ljust, line, widths))} |")
