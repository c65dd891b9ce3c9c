"""What the compiler makes of each kernel for an H100, as a table. It takes no GPU, and times none."""

from contextlib import nullcontext

import numpy as np
import pytest

import ascgpu
from ascgpu.demo import workloads
from bench.example_jobs import JOBS
from tests.support.cuda_report import report_on
from tests.support.stand_in_gpu import real_nvrtc

pytestmark = [pytest.mark.slow, pytest.mark.skipif(real_nvrtc() is None, reason="NVRTC is not installed")]

SIZE = 1 << 16
PRODUCTS = {
    **{name: {"m": 128, "n": 128, "k": 128} for name in ("cube_matmul", "matmul_leaky_relu")},
    "flash_attention": {"heads": 1, "tokens": 128},
}
CASES = [
    *((name, "on") for name in ("add", "gather", "scatter", *JOBS)),
    *((name, mode) for name in ("add", "softmax") for mode in ("off", "full", "profile")),
]


@pytest.fixture(scope="module")
def table():
    rows = []
    yield rows
    heading = ["Kernel", "Registers", "Spill bytes", "Stack bytes", "Shared bytes", "Barriers"]
    heading += ["16-byte accesses", "NVRTC"]
    print("", *(f"| {' | '.join(map(str, row))} |" for row in [heading, ["---"] * 8, *rows]), sep="\n")


def launch(name):
    if name in JOBS:
        job = JOBS[name](SIZE, np.float16 if name in PRODUCTS else np.float32, **PRODUCTS.get(name, {}))
        job.launch(*job.arrays)
        return
    with workloads.on_device() as device:
        getattr(workloads, f"{name}_kernel")(device, SIZE, "float32").run()


@pytest.mark.parametrize(("name", "mode"), CASES)
def test_report(table, tmp_path, monkeypatch, name, mode):
    monkeypatch.setenv("ASCGPU_DUMP", str(tmp_path))
    check, profile = ("on", ascgpu.profile) if mode == "profile" else (mode, nullcontext)
    with ascgpu.configure(backend="numpy", check=check), profile():
        launch(name)
    (path,) = tmp_path.glob("*.cu")
    report = report_on(path.read_text())
    assert report.moves_16_bytes
    assert report.spill_bytes < 2048
    sizes = report.registers, report.spill_bytes, report.stack_bytes, report.shared_bytes, report.barriers
    table.append([name if mode == "on" else f"{name}, {mode}", *sizes, "yes", f"{report.seconds:.1f} s"])
