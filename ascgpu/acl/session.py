"""Initialisation, the device and streams."""

from __future__ import annotations

import json
import os
import threading
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .. import config
from ..errors import AclError
from ..memory.space import GLOBAL_MEMORY, Allocation
from ..runtime.selection import current_backend
from ..runtime.streams import Stream
from ..status import Status
from .arguments import integer, invalid, live
from .constants import VALUES

__all__ = [
    "aclFinalize",
    "aclInit",
    "aclrtCreateStream",
    "aclrtDestroyStream",
    "aclrtGetDevice",
    "aclrtGetDeviceCount",
    "aclrtGetRunMode",
    "aclrtGetSocName",
    "aclrtResetDevice",
    "aclrtResetDeviceForce",
    "aclrtSetDevice",
    "aclrtSynchronizeDevice",
    "aclrtSynchronizeStream",
]

_DEVICES = 1


@dataclass(eq=False)
class Context:
    """The device's default context, from the first `aclrtSetDevice` to the last reset."""

    users: int = 0
    streams: set[Stream] = field(default_factory=set)
    allocations: set[Allocation] = field(default_factory=set)

    def release(self) -> None:
        self.users = 0
        for stream in self.streams:
            stream.synchronize()
            stream.destroyed = True
        for allocation in self.allocations:
            GLOBAL_MEMORY.free(allocation)
        self.streams, self.allocations = set(), set()


class _Process:
    lock = threading.RLock()
    initialised: bool | None = None
    """None before the first `aclInit`."""
    default_device: int | None = None
    context = Context()


_thread = threading.local()


def current_context() -> Context:
    if not getattr(_thread, "context", Context()).users and _Process.default_device is not None:
        aclrtSetDevice(_Process.default_device)
    context: Context = getattr(_thread, "context", Context())
    if not context.users:
        raise AclError(
            Status.ACL_ERROR_RT_CONTEXT_NULL, "this thread has no device; call aclrtSetDevice first"
        )
    return context


def checked_stream(stream: Any) -> Stream | None:
    current_context()
    return None if stream is None else live("stream", stream, Stream, Status.ACL_ERROR_RT_STREAM_CONTEXT)


def aclInit(configPath: str | os.PathLike[str] | None = None) -> None:
    """Of the JSON file's settings only `defaultDevice` means anything here."""
    with _Process.lock:
        if _Process.initialised:
            raise AclError(Status.ACL_ERROR_REPEAT_INITIALIZE, "aclInit has been called already")
        _Process.default_device = _default_device(configPath) if configPath else None
        _Process.initialised = True


def _default_device(path: str | os.PathLike[str]) -> int | None:
    try:
        settings = json.loads(Path(path).read_bytes() or b"{}")
        device = settings.get("defaultDevice", {}).get("default_device")
        return None if device is None else _device_id(int(device))
    except OSError as error:
        raise AclError(Status.ACL_ERROR_INVALID_FILE, f"{path} cannot be read: {error.strerror}") from None
    except (ValueError, AttributeError, TypeError, RecursionError) as error:
        raise AclError(Status.ACL_ERROR_PARSE_FILE, f"{path} is no valid configuration: {error}") from None


def aclFinalize() -> None:
    with _Process.lock:
        if _Process.initialised is False:
            raise AclError(Status.ACL_ERROR_REPEAT_FINALIZE, "aclFinalize has been called already")
        _Process.initialised, _Process.default_device = False, None
        _release()


def _release() -> None:
    _Process.context.release()
    _Process.context = Context()


def _device_id(deviceId: int) -> int:
    if integer("deviceId", deviceId, 0, Status.ACL_ERROR_RT_INVALID_DEVICEID) >= _DEVICES:
        raise AclError(
            Status.ACL_ERROR_RT_INVALID_DEVICEID, f"`deviceId` is {deviceId}, and there is only device 0"
        )
    return deviceId


def aclrtGetDeviceCount() -> int:
    return _DEVICES


def aclrtSetDevice(deviceId: int) -> None:
    _device_id(deviceId)
    current_backend()  # so that a backend that cannot start says so here
    with _Process.lock:
        _Process.context.users += 1
        _thread.context = _Process.context


def aclrtGetDevice() -> int:
    current_context()
    return 0


def aclrtResetDevice(deviceId: int) -> None:
    """Undo one `aclrtSetDevice`. The last reset frees the device's streams and memory."""
    _device_id(deviceId)
    with _Process.lock:
        if not _Process.context.users:
            raise AclError(Status.ACL_ERROR_RT_CONTEXT_NULL, f"device {deviceId} is not set")
        _Process.context.users -= 1
        if not _Process.context.users:
            _release()


def aclrtResetDeviceForce(deviceId: int) -> None:
    with _Process.lock:
        aclrtResetDevice(deviceId)
        _release()


def aclrtSynchronizeDevice() -> None:
    current_context()
    current_backend().driver.synchronize()


def aclrtGetRunMode() -> int:
    return VALUES["ACL_HOST"]


def aclrtGetSocName() -> str:
    return config.requested().chip


def aclrtCreateStream() -> Stream:
    stream = Stream()
    current_context().streams.add(stream)
    return stream


def aclrtSynchronizeStream(stream: Stream | None) -> None:
    if checked_stream(stream) is None:
        aclrtSynchronizeDevice()
    elif stream is not None:
        stream.synchronize()


def aclrtDestroyStream(stream: Stream) -> None:
    if checked_stream(stream) is None:
        raise invalid("the default stream cannot be destroyed")
    stream.synchronize()
    stream.destroyed = True
    current_context().streams.discard(stream)
