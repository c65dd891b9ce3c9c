"""The `backend` fixture runs a test on every backend, and on the `cupy` one over a stand-in GPU too."""

import os
import subprocess
import sys
from collections import Counter
from contextlib import contextmanager
from unittest import mock

import pytest

import ascgpu
from ascgpu import acl, drivers
from ascgpu.backends.c.cuda import CUDA
from ascgpu.backends.compiled import Compiled
from ascgpu.drivers.cuda_device import Gpus
from ascgpu.runtime import selection
from tests.support import stand_in_cupy, stand_in_gpu

BACKENDS = ["numpy", "native", "stand-in", pytest.param("cupy", marks=pytest.mark.gpu)]


def pytest_configure(config):
    # Most tests leave their memory to the reset. Those of `device-leak` turn the warning on again.
    config.addinivalue_line("filterwarnings", "ignore:device-leak")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """The stand-in GPU takes seconds to build a kernel, so all but a test's first case on it are slow."""
    seen = set()
    for item in items:
        if (
            hasattr(item, "callspec")
            and "stand-in" in item.callspec.id
            and not item.get_closest_marker("slow")
        ):
            if item.function in seen:
                item.add_marker(pytest.mark.slow)
            seen.add(item.function)


def pytest_terminal_summary(terminalreporter):
    reasons = Counter(report.longrepr[2] for report in terminalreporter.stats.get("skipped", ()))
    for reason, count in reasons.items():
        terminalreporter.line(f"{count} x {reason}")


@pytest.fixture(scope="session", autouse=True)
def _clean_environment(tmp_path_factory):
    cache = os.environ.get("ASCGPU_CACHE_DIR") or str(tmp_path_factory.mktemp("cache"))
    kept = {name: value for name, value in os.environ.items() if not name.startswith("ASCGPU_")}
    with mock.patch.dict(os.environ, kept | {"ASCGPU_CACHE_DIR": cache}, clear=True):
        yield


class StandIn:
    def __init__(self, directory):
        stand_in_gpu.real_nvrtc()  # before CuPy is hidden
        self.gpu = stand_in_gpu.Gpu(directory)
        self.modules = stand_in_cupy.make(self.gpu)
        with self._modules():
            self.gpus = Gpus()
        self.driver = self.gpus.driver(0)
        with self.in_place():
            self.backend = selection.current_backend()

    def new_backend(self):
        with self._modules():
            return Compiled("cupy", self.driver, CUDA)

    @contextmanager
    def _modules(self):
        with pytest.MonkeyPatch.context() as patch:
            for name, module in self.modules.items():
                patch.setitem(sys.modules, name, module)
            yield patch

    @contextmanager
    def in_place(self, backend=None):
        with self._modules() as patch, ascgpu.configure(backend="cupy"):
            patch.setattr(drivers, "gpus", lambda: self.gpus)
            if backend:
                patch.setattr(selection, "_on_gpu", lambda gpus, device: backend)
            yield


@pytest.fixture(scope="session")
def stand_in(tmp_path_factory):
    try:
        return StandIn(tmp_path_factory.mktemp("gpu"))
    except (OSError, subprocess.CalledProcessError) as error:
        pytest.skip(f"the stand-in GPU needs g++ with ThreadSanitizer: {error}")
    except stand_in_gpu.DeviceFault as error:
        if "FATAL: ThreadSanitizer" not in str(error):
            raise
        pytest.skip(f"ThreadSanitizer cannot run here: {error}")


@contextmanager
def _using(name, request):
    if name == "stand-in":
        with request.getfixturevalue("stand_in").in_place():
            yield
        return
    if isinstance(reason := selection.attempt(name), str):
        pytest.skip(f"no {'GPU' if name == 'cupy' else 'C compiler'}: {reason}")
    with ascgpu.configure(backend=name):
        yield


@pytest.fixture(params=BACKENDS)
def backend(request):
    with _using(request.param, request):
        yield request.param


@pytest.fixture(params=BACKENDS[1:])
def compiled_backend(request):
    with _using(request.param, request):
        yield request.param


@pytest.fixture(params=BACKENDS[2:])
def cupy(request):
    """CuPy or its stand-in, with the `cupy` backend in force."""
    with _using(request.param, request):
        yield sys.modules["cupy"]


@pytest.fixture
def interpreted():
    """For what is settled before any backend has a say."""
    with ascgpu.configure(backend="numpy"):
        yield


@pytest.fixture
def fully_checked():
    with ascgpu.configure(check="full"):
        yield


def _with_device_set():
    acl.aclrtSetDevice(0)
    yield
    acl.aclrtResetDeviceForce(0)


@pytest.fixture
def device(backend):
    yield from _with_device_set()


@pytest.fixture
def interpreted_device(interpreted):
    yield from _with_device_set()


@pytest.fixture
def cuda_device(cupy):
    yield from _with_device_set()
