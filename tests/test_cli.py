import os
import re
import subprocess
import sys

import pytest

from ascgpu import cli
from ascgpu.demo import workloads


def ascgpu(*arguments, **variables):
    environment = os.environ | {"CUDA_VISIBLE_DEVICES": ""} | variables
    result = subprocess.run(
        [sys.executable, "-m", "ascgpu", *arguments], env=environment, capture_output=True, text=True
    )
    return result.returncode, result.stdout + result.stderr


@pytest.mark.parametrize(
    ("compiler", "reason"), [("no-such-cc", "install gcc or clang"), ("false", "false failed")]
)
def test_without_a_working_compiler_auto_falls_back_and_says_why(compiler, reason):
    status, output = ascgpu("info", CC=compiler)
    assert status == 0
    assert output.startswith("backend  numpy (asked for: auto)\n  cupy   unavailable: CuPy")
    assert reason in output


def test_a_backend_that_is_asked_for_and_cannot_start_is_an_error():
    status, output = ascgpu("demo", ASCGPU_BACKEND="cupy")
    assert (status, output.count("\n")) == (2, 1)
    assert output.startswith("ascgpu: the cupy backend cannot start")
    assert ascgpu("info", ASCGPU_BACKEND="cupy")[0] == 1


def test_run_gives_a_script_its_arguments_and_the_alias(tmp_path):
    script = tmp_path / "my script.py"
    script.write_text("import sys, asc.reg, ascgpu\nprint(asc is ascgpu.asc, sys.argv[1:])\nsys.exit(3)\n")
    assert ascgpu("run", str(script), "-m", "x") == (3, "True ['-m', 'x']\n")
    assert "no file" in ascgpu("run", str(tmp_path / "absent.py"))[1]


@pytest.mark.parametrize(
    ("source", "frames", "ending"),
    [
        ("import asc\n@asc.jit\ndef k():\n    asc.trap()\nk[1]()", ["job.py"], "KernelError: assertion"),
        ("import asc\nasc.jit(colour=1)", ["job.py", "kernel.py"], "TypeError: the jit option"),
        ("x = (", ["job.py"], "SyntaxError"),
    ],
)
def test_a_traceback_starts_in_the_script_and_ends_there_for_a_fault(tmp_path, source, frames, ending):
    (tmp_path / "job.py").write_text(source)
    status, output = ascgpu("run", str(tmp_path / "job.py"), ASCGPU_BACKEND="numpy")
    assert (status, re.findall(r'File ".*?([\w.]+)>?"', output)) == (1, frames)
    assert ending in output


def test_the_demo_verifies_each_job(capsys):
    assert cli.main(["demo"]) == 0
    assert capsys.readouterr().out.count("verified") == 5


@pytest.mark.parametrize(
    "make", [workloads.aclnn_add, workloads.add_kernel, workloads.gather_kernel, workloads.scatter_kernel]
)
def test_a_workload_is_wrong_until_it_has_run(backend, make):
    with workloads.on_device() as device:
        job = make(device, 2 * workloads.ROW, "float16")
        assert not job.verify()
        job.run()
        assert job.verify()
