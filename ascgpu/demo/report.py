"""What `ascgpu demo` prints."""

from __future__ import annotations

from timeit import repeat

from .. import chips, config
from ..runtime.selection import current_backend
from . import workloads

_JOBS = (
    ("aclnnAdd", workloads.aclnn_add, "float32"),
    ("tiled add kernel", workloads.add_kernel, "float32"),
    ("tiled add kernel", workloads.add_kernel, "float16"),
    ("Reg gather kernel", workloads.gather_kernel, "float32"),
    ("Reg scatter kernel", workloads.scatter_kernel, "float32"),
)


def run_demo() -> int:
    backend, chip = current_backend(), chips.BY_NAME[config.requested().chip]
    chip = chip if chip.arch == 3510 else chips.BY_NAME["dav-3510"]  # only it has the Reg API
    power = 22 if backend.name == "numpy" else 24
    print(f"Backend {backend.name} ({backend.driver.description}), simulating {chip}; 2^{power} elements.\n")
    print(f"{'':28}{'ascgpu':>10}{'NumPy':>11}{'speed':>9}  result")
    wrong = 0
    for title, make, dtype in _JOBS:
        with config.configure(chip=chip.name), workloads.on_device() as device:
            job = make(device, 1 << power, dtype)
            ours, theirs = (
                min(repeat(side, number=1, repeat=runs)) for side, runs in ((job.run, 4), (job.numpy, 3))
            )
            right = job.verify()
        wrong += not right
        times = f"{ours * 1e3:7.2f} ms {theirs * 1e3:7.2f} ms {theirs / ours:7.2f}x"
        print(f"{f'{title}, {dtype}':28}{times}  {'verified' if right else 'WRONG'}", flush=True)
    return 1 if wrong else 0
