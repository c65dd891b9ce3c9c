"""Programs written for PyAsc. The alias changes a whole process, so each runs in its own."""

import textwrap
from importlib.util import find_spec

import pytest

import ascgpu
from ascgpu.asc.lib import runtime as rt
from ascgpu.asc.runtime import config
from tests.test_cli import ascgpu as command

KERNEL = """
import asc
import asc.lib.runtime as rt
import asc.runtime.config as config
from asc.language.core.struct import Field, Struct


class Tiling(Struct):
    length = Field(dtype=asc.int32, default=0)


@asc.jit(kernel_type=config.KernelType.AIV_ONLY)
def double(x: asc.GlobalAddress, tiling: Tiling):
    tensor = asc.GlobalTensor()
    tensor.set_global_buffer(x)
    for i in asc.range(tiling.length):
        tensor.set_value(i, tensor.get_value(i) * 2)
"""


def write(path, source):
    path.write_text(KERNEL + textwrap.dedent(source), encoding="utf-8")
    return str(path)


def test_a_users_own_suite_runs(tmp_path):
    source = """
    def test_double():
        import numpy as np

        config.set_platform("NPU")
        double[1, rt.current_stream()](x := np.arange(4), Tiling(length=3))
        assert (x.tolist(), rt.current_platform()) == ([0, 2, 4, 3], "Ascend910B1")
    """
    status, output = command(
        "run", "-m", "pytest", write(tmp_path / "test_own.py", source), ASCGPU_BACKEND="numpy"
    )
    assert (status, "1 passed" in output) == (0, True), output


@pytest.mark.skipif(not find_spec("torch"), reason="PyTorch is not installed")
def test_pytorch_has_an_npu_device(tmp_path):
    source = """
    import torch
    import torch_npu

    torch.npu.set_device("npu:0")
    for x in (
        torch.arange(4.0, device="npu"),
        torch.arange(4).to(torch.bfloat16).npu(),
        torch.arange(4).to(torch.device("npu:0")),
        torch.arange(4).to("npu", torch.half),
    ):
        version = x._version
        double[1](x, Tiling(length=4))
        torch.npu.synchronize()
        assert (x.cpu().tolist(), x._version > version) == ([0, 2, 4, 6], True)
    assert torch.nn.Linear(2, 2).npu().to("npu")(x[:2].float()).shape == (2,)
    assert torch_npu.npu.is_available()
    """
    assert command("run", write(tmp_path / "script.py", source), ASCGPU_BACKEND="numpy") == (0, "")


@pytest.fixture
def platform(interpreted):
    with ascgpu.configure(chip="Ascend950PR"):
        yield
    rt.use_model()
    rt.reset_device()


def test_set_platform_picks_the_chip(platform, monkeypatch):
    config.set_platform(config.Backend.NPU, config.Platform.Ascend910B4_1, device_id=1)
    assert (ascgpu.settings().chip, rt.is_model(), rt.current_device()) == ("Ascend910B4-1", False, 1)
    assert (
        rt.device_info(rt.DeviceModuleType.RT_MODULE_TYPE_VECTOR_CORE, rt.DeviceInfoType.INFO_TYPE_CORE_NUM)
        == 40
    )
    config.set_platform("Model")
    assert (rt.get_soc_version(), rt.is_model()) == (config.Platform.Ascend910B1, True)
    monkeypatch.setenv("ASCGPU_CHIP", "dav-3510")
    config.set_platform("Model")
    assert rt.current_platform() == "Ascend950PR"
    rt.set_soc_version(config.Platform.Ascend910_9382)
    assert ascgpu.settings().chip == "Ascend910_9382"
    with pytest.raises(ascgpu.ConfigError, match="no known chip"):
        config.set_platform("Model", "Ascend1")


def test_devices_and_streams_are_those_of_acl(platform):
    rt.acl_init()
    rt.use_npu()
    assert (rt.is_available(), rt.is_initialized(), rt.device_count()) == (True, False, 4)
    stream, ran = rt.create_stream(), []
    assert (rt.is_initialized(), ascgpu.acl.aclrtGetDevice()) == (True, rt.default_device())
    for finish in (rt.synchronize, lambda _: rt.synchronize_device(), rt.destroy_stream):
        ascgpu.acl.aclrtLaunchHostFunc(stream, ran.append, 1)
        finish(stream)
        assert ran.pop() == 1
    with pytest.raises(ascgpu.AclError, match="has been destroyed"):
        rt.synchronize(stream)
    with pytest.raises(ascgpu.AclError, match="must be from 0 to 3"):
        rt.set_device(4)
    with pytest.raises(ascgpu.CompileError, match="`malloc` is not implemented"):
        rt.malloc(8)
    rt.reset_device()
    rt.acl_finalize()
    assert not rt.is_initialized()
