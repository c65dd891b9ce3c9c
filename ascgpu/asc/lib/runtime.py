"""Devices and streams, by PyAsc's names. They are the ones that `acl` has."""

from __future__ import annotations

import enum
from typing import Any

from ... import chips, config
from ...runtime import contexts
from ...runtime.contexts import Context, Process
from ...runtime.selection import current_backend
from ...runtime.streams import Stream
from ..runtime.config import Backend, Chosen, Platform, set_device, set_platform
from ..status import no_effect, refused

__all__ = [
    *("DeviceInfoType", "DeviceModuleType", "acl_finalize", "acl_init", "create_stream", "current_device"),
    *(
        "current_platform",
        "current_stream",
        "default_device",
        "destroy_stream",
        "device_count",
        "device_info",
    ),
    *("get_soc_version", "is_available", "is_initialized", "is_model", "reset_device", "set_device"),
    *("set_soc_version", "synchronize", "synchronize_device", "use_model", "use_npu"),
]


class DeviceModuleType(enum.IntEnum):
    RT_MODULE_TYPE_AICORE = 4
    RT_MODULE_TYPE_VECTOR_CORE = 7


class DeviceInfoType(enum.IntEnum):
    INFO_TYPE_CORE_NUM = 3


def use_model(custom_lib_prefix: str | None = None) -> None:
    Chosen.backend = Backend.Model


def use_npu(custom_lib_prefix: str | None = None) -> None:
    Chosen.backend = Backend.NPU


def is_model() -> bool:
    return Chosen.backend is Backend.Model


def is_available() -> bool:
    return True


def is_initialized() -> bool:
    return bool(Process.devices)


def set_soc_version(soc_version: Any) -> None:
    set_platform(Chosen.backend, soc_version)


def get_soc_version() -> Any:
    return Platform(current_platform())


def current_platform() -> str:
    return config.requested().chip


def device_count() -> int:
    return current_backend().driver.device_count


def device_info(
    module_type: DeviceModuleType, info_type: DeviceInfoType, device_id: int | None = None
) -> int:
    """The number of cube or vector cores."""
    chip, _ = chips.BY_NAME[current_platform()], DeviceInfoType(info_type)
    is_cube = DeviceModuleType(module_type) is DeviceModuleType.RT_MODULE_TYPE_AICORE
    return chip.cube_cores if is_cube else chip.vector_cores


def default_device() -> int:
    return 0


def current_device() -> int:
    stream = contexts.stream_for_launch(None)
    return default_device() if stream is None else stream.context.device_id


def _context() -> Context:
    """PyAsc's programs need not set a device."""
    if contexts.stream_for_launch(None) is None:
        set_device(default_device())
    return contexts.working_context()


def reset_device(device_id: int | None = None) -> None:
    """Wait for a device's work, and free all that is on it."""
    if device := Process.devices.get(current_device() if device_id is None else device_id):
        streams = device.streams
        contexts.wait_before_destroying(streams)
        device.release()
        contexts.raise_failures(streams)


def current_stream(device_id: int | None = None) -> None:
    """None, which stands for the default stream."""


def create_stream(priority: int = 0) -> Stream:
    return _context().create_stream()


def destroy_stream(stream_handle: Stream) -> None:
    contexts.finish_stream(stream_handle)


def synchronize(stream_handle: Stream | None = None, timeout: int = 0) -> None:
    streams = [_context().stream(stream_handle)]
    contexts.wait_for(streams)
    contexts.raise_failures(streams)


def synchronize_device() -> None:
    contexts.synchronize_device(_context())


@no_effect("nothing needs starting")
def acl_init() -> None:
    pass


@no_effect("nothing needs stopping")
def acl_finalize() -> None:
    pass


_LEFT_OUT = {
    "pass arrays to kernels, or use acl.aclrtMalloc and acl.aclrtMemcpy": (
        "malloc free memcpy copy_data_to_device copy_data_from_device"
    ),
    "there are no chip binaries": (
        "register_device_binary_kernel unregister_device_binary_kernel register_function launch_kernel"
    ),
    "there are no hardware timings": "current_tick set_pro_switch",
}
for _reason, _names in _LEFT_OUT.items():
    globals().update({name: refused(name, _reason) for name in _names.split()})
    __all__ += _names.split()
