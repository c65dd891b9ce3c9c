"""Devices, contexts and peer access."""

from __future__ import annotations

from .. import config
from ..drivers.thread import THREAD
from ..errors import AclError
from ..runtime import contexts
from ..runtime.contexts import Context, Device, Process, current_context, refuse_in_callback, working_context
from ..runtime.faults import report_leaks
from ..runtime.selection import current_backend
from ..status import Status
from .arguments import deadline, integer, invalid, live
from .constants import VALUES

__all__ = [
    "aclrtCreateContext",
    "aclrtDestroyContext",
    "aclrtDeviceCanAccessPeer",
    "aclrtDeviceDisablePeerAccess",
    "aclrtDeviceEnablePeerAccess",
    "aclrtGetCurrentContext",
    "aclrtGetDevice",
    "aclrtGetDeviceCount",
    "aclrtGetRunMode",
    "aclrtGetSocName",
    "aclrtResetDevice",
    "aclrtResetDeviceForce",
    "aclrtSetCurrentContext",
    "aclrtSetDevice",
    "aclrtSynchronizeDevice",
    "aclrtSynchronizeDeviceWithTimeout",
]

_BAD_DEVICE = Status.ACL_ERROR_RT_INVALID_DEVICEID


def checked_device(name: str, value: int) -> int:
    return contexts.existing_device(name, integer(name, value, 0, _BAD_DEVICE))


def aclrtGetDeviceCount() -> int:
    """The CUDA devices on the `cupy` backend, and four simulated ones on the others."""
    return current_backend().driver.device_count


def aclrtSetDevice(deviceId: int) -> None:
    """Make the device's default context current for this thread."""
    contexts.set_device(checked_device("deviceId", deviceId))


def aclrtGetDevice() -> int:
    return current_context().device_id


def _open_device(deviceId: int, *, needs_user: bool) -> Device:
    refuse_in_callback()
    device = Process.devices.get(integer("deviceId", deviceId, 0, _BAD_DEVICE))
    if device is None or (needs_user and not device.users):
        checked_device("deviceId", deviceId)
        raise AclError(
            Status.ACL_ERROR_RT_CONTEXT_NULL, f"`deviceId` is {deviceId}, and that device is not set"
        )
    return device


def aclrtResetDevice(deviceId: int) -> None:
    """Undo one `aclrtSetDevice`. The last reset waits for the device's work, and frees all that is on it."""
    streams, waited = [], False
    while True:
        with Process.lock:
            device = _open_device(deviceId, needs_user=True)
            if device.users > 1:
                device.users -= 1
                return
            if waited:
                leaked = device.release()
                break
            streams = device.streams
        contexts.wait_before_destroying(streams)  # meanwhile another thread may set the device
        waited = True
    contexts.raise_failures(streams)
    report_leaks(leaked)


def aclrtResetDeviceForce(deviceId: int) -> None:
    """Free all that is on the device, whoever else uses it, and drop work that is held back."""
    report_leaks(_open_device(deviceId, needs_user=False).release())


def aclrtSynchronizeDevice() -> None:
    aclrtSynchronizeDeviceWithTimeout(-1)


def aclrtSynchronizeDeviceWithTimeout(timeout: int) -> None:
    contexts.synchronize_device(working_context(), deadline(timeout))


def aclrtGetRunMode() -> int:
    return VALUES["ACL_HOST"]


def aclrtGetSocName() -> str:
    return config.requested().chip


def _context(context: Context) -> Context:
    return live("context", context, Context, Status.ACL_ERROR_RT_CONTEXT_NULL)


def aclrtCreateContext(deviceId: int) -> Context:
    """A context with a default stream of its own. It becomes current for this thread."""
    return contexts.create_context(checked_device("deviceId", deviceId))


def aclrtSetCurrentContext(context: Context) -> None:
    THREAD.context = _context(context)


def aclrtGetCurrentContext() -> Context:
    return current_context()


def aclrtDestroyContext(context: Context) -> None:
    """Wait for its streams and destroy them. Memory and events belong to the device, and stay."""
    refuse_in_callback()
    if _context(context) is context.device.default_context:
        raise invalid("`context` is a device's default one, which only aclrtResetDevice destroys")
    with Process.lock:
        streams = list(context.streams)
    contexts.wait_before_destroying(streams)
    context.destroy()
    contexts.raise_failures(streams)


def _peer(device_id: int, peerDeviceId: int) -> int:
    peer = checked_device("peerDeviceId", peerDeviceId)
    if peer == device_id:
        raise AclError(
            Status.ACL_ERROR_RT_PARAM_INVALID, f"`peerDeviceId` is {peer}, and must be another device"
        )
    return peer


def aclrtDeviceCanAccessPeer(deviceId: int, peerDeviceId: int) -> int:
    """1 for any two devices."""
    _peer(checked_device("deviceId", deviceId), peerDeviceId)
    return 1


def aclrtDeviceEnablePeerAccess(peerDeviceId: int, flags: int = 0) -> None:
    """Let copies that are issued on the current device go between it and another."""
    device = current_context().device
    peer = _peer(device.id, peerDeviceId)
    if integer("flags", flags):
        raise AclError(Status.ACL_ERROR_RT_FEATURE_NOT_SUPPORT, f"`flags` is {flags}, and must be 0")
    current_backend().driver.connect(peer)
    device.peers.add(peer)


def aclrtDeviceDisablePeerAccess(peerDeviceId: int) -> None:
    device = current_context().device
    device.peers.discard(_peer(device.id, peerDeviceId))
