"""PyTorch's "npu" device, which stands for the backend's own. PyTorch is imported only by the program."""

from __future__ import annotations

import sys
from collections.abc import Callable, Sequence
from functools import cache
from importlib.abc import Loader
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

from .. import config
from ..asc.lib import runtime
from ..asc.runtime.config import set_device
from ..runtime.selection import current_backend

_TAKE_A_DEVICE_FIRST = ("device", "to")


def install() -> None:
    if _Finder not in sys.meta_path:
        sys.meta_path.insert(0, _Finder)
    if "torch" in sys.modules:
        _extend(sys.modules["torch"])


class _Finder:
    """Extends PyTorch once it is loaded, and stands in for `torch_npu`, which only registers the device."""

    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None = None, target: object = None) -> ModuleSpec | None:
        if name == "torch_npu" and PathFinder.find_spec("torch"):
            return ModuleSpec(name, _TorchNpu())
        if name != "torch" or not (spec := PathFinder.find_spec(name)) or spec.loader is None:
            return None
        load = spec.loader.exec_module

        def load_and_extend(module: ModuleType) -> None:
            load(module)
            _extend(module)

        spec.loader.exec_module = load_and_extend  # type: ignore[method-assign]
        return spec


class _TorchNpu(Loader):
    def exec_module(self, module: ModuleType) -> None:
        vars(module)["npu"] = __import__("torch").npu


def _index_of(device: Any) -> int:
    return device if isinstance(device, int) else int(str(device).partition(":")[2] or 0)


@cache
def _extend(torch: Any) -> None:
    def own_device(device: Any) -> Any:
        if not isinstance(device, str) or device.partition(":")[0] != "npu":
            return device
        on_gpu = current_backend().name == "cupy" and torch.cuda.is_available()
        return device.replace("npu", "cuda") if on_gpu else "cpu"

    class NpuMode(torch.overrides.TorchFunctionMode):  # type: ignore[misc]
        def __torch_function__(
            self, function: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None
        ) -> Any:
            if getattr(function, "__name__", "").removeprefix("_parse_") in _TAKE_A_DEVICE_FIRST:
                args = map(own_device, args)
            if kwargs and "device" in kwargs:
                kwargs = kwargs | {"device": own_device(kwargs["device"])}
            return function(*args, **(kwargs or {}))

    def to_npu(self: Any, device: Any = None, **options: Any) -> Any:
        return self.to(own_device(f"npu:{device}" if isinstance(device, int) else device or "npu"), **options)

    torch.npu = sys.modules["torch.npu"] = ModuleType("torch.npu")
    vars(torch.npu).update(
        is_available=runtime.is_available,
        device_count=runtime.device_count,
        current_device=runtime.current_device,
        get_device_name=lambda device=None: config.requested().chip,
        set_device=lambda device: set_device(_index_of(device)),
        synchronize=lambda device=None: runtime.synchronize_device(),
    )
    torch.Tensor.npu = torch.nn.Module.npu = to_npu
    NpuMode().__enter__()
