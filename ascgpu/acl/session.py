"""Initialisation and its configuration file."""

from __future__ import annotations

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import AclError, type_name
from ..runtime.contexts import Process, refuse_in_callback
from ..runtime.faults import report_leaks
from ..status import Status
from .arguments import invalid
from .devices import checked_device
from .recent_errors import share_messages

__all__ = ["aclFinalize", "aclFinalizeReference", "aclInit", "aclnnFinalize", "aclnnInit"]

_Path = str | os.PathLike[str] | None


class Configuration(NamedTuple):
    default_device: int | None = None
    err_msg_mode: int = 0
    max_opqueue_num: int = 20000


class _State:
    references: int | None = None
    """None before the first `aclInit` or finalize."""
    aclnn_initialised: bool | None = None
    configuration = Configuration()


AT_FINALIZE: list[Callable[[], None]] = []


def configuration() -> Configuration:
    return _State.configuration


def _read(path: _Path) -> Configuration:
    if path is None or path == "":
        return Configuration()
    if not isinstance(path, str | os.PathLike):
        raise invalid(f"`configPath` must be a path or None, not {type_name(path)}")
    import json  # late, because few programs have such a file

    try:
        content = Path(path).read_bytes()
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", error)
        raise AclError(
            Status.ACL_ERROR_INVALID_FILE, f"`configPath`: {path} cannot be read: {reason}"
        ) from None
    try:
        return _configuration(json.loads(content.strip() or b"{}"))
    except (ValueError, RecursionError) as error:
        problem = f"`configPath`: {path} is no valid configuration: {error}"
        raise AclError(Status.ACL_ERROR_PARSE_FILE, problem) from None


def _configuration(settings: Any) -> Configuration:
    if not isinstance(settings, dict) or not isinstance(device := settings.pop("defaultDevice", {}), dict):
        raise ValueError("it and its `defaultDevice` must be JSON objects")
    given = {}
    for key, value in (settings | device).items():
        if key in Configuration._fields and (key == "default_device") == (key in device):
            if type(value) not in (int, str) or not str(value).strip().removeprefix("-").isdecimal():
                raise ValueError(f"`{key}` is {value!r}, and must be a whole number")
            given[key] = int(value)
        elif value:
            raise AclError(
                Status.ACL_ERROR_FEATURE_UNSUPPORTED,
                f"the configuration key `{key}` is not implemented; "
                "those that are: defaultDevice.default_device, err_msg_mode, max_opqueue_num",
            )
    chosen = Configuration(**given)
    if chosen.default_device is not None:
        checked_device("default_device", chosen.default_device)
    if chosen.err_msg_mode not in (0, 1):
        raise invalid(f"`err_msg_mode` is {chosen.err_msg_mode}, and must be 0 (thread) or 1 (process)")
    if chosen.max_opqueue_num < 1:
        raise AclError(
            Status.ACL_ERROR_INVALID_MAX_OPQUEUE_NUM_CONFIG,
            f"`max_opqueue_num` is {chosen.max_opqueue_num}, and must be at least 1",
        )
    return chosen


def _apply(configuration: Configuration) -> None:
    _State.configuration, Process.default_device = configuration, configuration.default_device
    share_messages(configuration.err_msg_mode == 1)


def aclInit(configPath: _Path = None) -> None:
    """A repeat raises 100002, keeps the first configuration, and still counts as a reference."""
    with Process.lock:
        if _State.references:
            _State.references += 1
            raise AclError(Status.ACL_ERROR_REPEAT_INITIALIZE, "aclInit has been called already")
        _apply(_read(configPath))
        _State.references = 1


def aclFinalize() -> None:
    """Release every device, however many references there are."""
    refuse_in_callback()
    with Process.lock:
        if _State.references == 0:
            raise AclError(Status.ACL_ERROR_REPEAT_FINALIZE, "AscendCL has been finalised already")
        _State.references = 0
        _apply(Configuration())
        leaked = [each for device in list(Process.devices.values()) for each in device.release()]
        for release in AT_FINALIZE:
            release()
    report_leaks(leaked)


def aclFinalizeReference() -> int:
    """Undo one `aclInit`, and give how many are left. The last one finalises."""
    with Process.lock:
        if _State.references and _State.references > 1:
            _State.references -= 1
            return _State.references
        aclFinalize()
        return 0


def aclnnInit(configPath: _Path = None) -> None:
    """Its configuration holds unless `aclInit` has been called."""
    with Process.lock:
        if _State.aclnn_initialised:
            raise AclError(Status.ACL_ERROR_REPEAT_INITIALIZE, "aclnnInit has been called already")
        configuration = _read(configPath)
        if not _State.references:
            _apply(configuration)
        _State.aclnn_initialised = True


def aclnnFinalize() -> None:
    """It leaves the devices as they are."""
    with Process.lock:
        if _State.aclnn_initialised is False:
            raise AclError(Status.ACL_ERROR_REPEAT_FINALIZE, "aclnnFinalize has been called already")
        if not _State.references:
            _apply(Configuration())
        _State.aclnn_initialised = False
