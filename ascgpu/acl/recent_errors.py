"""The record of failed calls."""

from __future__ import annotations

import threading
from collections import deque
from collections.abc import Callable
from functools import wraps
from typing import Any

from ..errors import AclError, KernelError
from ..status import Status
from .arguments import member
from .constants import aclrtLastErrLevel

__all__ = ["aclGetRecentErrMsg", "aclrtGetLastError", "aclrtPeekAtLastError"]

MAX_MESSAGES = 64


class _Log(threading.local):
    code: int = Status.ACL_SUCCESS

    def __init__(self) -> None:
        self.messages: deque[str] = deque(maxlen=MAX_MESSAGES)


class _Process:
    messages: deque[str] | None = None
    """Where every thread's go, if they share them."""


_thread = _Log()


def share_messages(shared: bool) -> None:
    _Process.messages = deque(maxlen=MAX_MESSAGES) if shared else None


def _messages() -> deque[str]:
    shared = _Process.messages
    return _thread.messages if shared is None else shared


def recorded(function: Callable[..., Any]) -> Callable[..., Any]:
    """The function, with its failures recorded."""

    @wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        try:
            return function(*args, **kwargs)
        except (AclError, KernelError) as error:
            _thread.code = error.code if isinstance(error, AclError) else Status.ACL_ERROR_RT_AICORE_EXCEPTION
            _messages().append(f"{function.__name__}: {error}")
            raise

    return call


def aclGetRecentErrMsg() -> str | None:
    """Take the messages of failed calls, newest first. None if there are none."""
    pending, taken = _messages(), []
    try:
        while True:
            taken.append(pending.pop())
    except IndexError:
        return "\n".join(taken) or None


def aclrtPeekAtLastError(level: int = 0) -> int:
    """The status of this thread's last failed call, or 0."""
    member("level", level, aclrtLastErrLevel)
    return _thread.code


def aclrtGetLastError(level: int = 0) -> int:
    """As `aclrtPeekAtLastError`, and it clears the status."""
    code = aclrtPeekAtLastError(level)
    _thread.code = Status.ACL_SUCCESS
    return code
