"""`pytest bench` times each job on each backend beside its peers, and ends with tables of ratios."""

import pytest

import ascgpu
from ascgpu.demo.workloads import on_device
from ascgpu.runtime import selection
from bench import tables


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


@pytest.fixture
def compare(backend):
    """Verify a workload, and time it and its NumPy twin."""

    def measure(title, job, target=None):
        job.run()
        assert job.verify()
        wanted = {"NumPy": target[backend]} if backend in (target or {}) else {}
        tables.record(
            "Jobs", title, tables.best(job.run), {"NumPy": tables.best(job.numpy)}, job.nbytes, wanted
        )

    return measure


def pytest_terminal_summary(terminalreporter):
    for heading, lines in tables.tables():
        terminalreporter.section(heading)
        terminalreporter.line("\n".join(lines))
