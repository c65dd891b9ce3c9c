"""Checking the arguments of `acl` calls."""

from __future__ import annotations

import enum
import operator
import time
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, TypeVar

import numpy as np

from ..dtypes import DType
from ..errors import AclError, type_name
from ..memory.space import GLOBAL_MEMORY, Place
from ..runtime.faults import fault, how_freed
from ..status import Status

_H = TypeVar("_H")
_T = TypeVar("_T")
_LIMIT = 1 << 63


class Handle:
    """An object that a create call gives and a destroy call takes."""

    destroyed = False


def invalid(problem: str) -> AclError:
    return AclError(Status.ACL_ERROR_INVALID_PARAM, problem)


def integer(name: str, value: Any, low: int = 0, code: Status = Status.ACL_ERROR_INVALID_PARAM) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise AclError(code, f"`{name}` must be an int, not {type_name(value)}") from None
    if not low <= number < _LIMIT:
        raise AclError(
            code, f"`{name}` is {number}, and must be {f'at least {low}' if number < low else 'below 2**63'}"
        )
    return number


def each_of(name: str, values: Iterable[Any], convert: Callable[[str, Any], _T]) -> tuple[_T, ...]:
    try:
        items = enumerate(None if isinstance(values, str) else values)  # type: ignore[arg-type]
    except TypeError:
        raise invalid(f"`{name}` must be a list, not {type_name(values)}") from None
    return tuple([convert(f"{name}[{index}]", value) for index, value in items])


def held(name: str, value: Any, dtype: DType) -> Any:
    """A number as a type holds it: rounded by a float type, and exactly by an integer type."""
    number = value.item() if isinstance(value, np.generic | np.ndarray) and value.size == 1 else value
    if not isinstance(number, int | float | complex):
        raise invalid(f"`{name}` must be a number, not {type_name(value)}")
    try:
        with np.errstate(over="ignore"):
            result = dtype.numpy.type(float(number) if dtype.kind == "float" else number).item()  # type: ignore[arg-type]
    except (TypeError, ValueError, OverflowError):
        result = None
    if result is None or (dtype.is_integer and result != number):
        raise invalid(f"`{name}` is {number!r}, which {dtype} cannot hold")
    return result


def text(name: str, value: Any) -> str:
    if not isinstance(value, str):
        raise invalid(f"`{name}` must be a str, not {type_name(value)}")
    return value


def member(name: str, value: Any, enumeration: type[enum.IntEnum]) -> enum.IntEnum:
    if type(value) is enumeration:
        return value
    try:
        return enumeration(integer(name, value, -_LIMIT))
    except ValueError:
        known = ", ".join(str(each.value) for each in enumeration)
        raise invalid(f"`{name}` is {value}, which is no {enumeration.__name__}; use {known}") from None


def flags(name: str, value: Any, enumeration: type[enum.IntEnum], implemented: int) -> int:
    bits = integer(name, value)
    if bits & ~sum(enumeration):
        raise invalid(f"`{name}` is {bits:#x}, and may combine {', '.join(enumeration.__members__)}")
    for flag in enumeration:
        if bits & flag & ~implemented:
            raise AclError(
                Status.ACL_ERROR_RT_FEATURE_NOT_SUPPORT, f"`{name}`: {flag.name} is not implemented"
            )
    return bits


def deadline(timeout: Any) -> float | None:
    """The `time.monotonic()` at which a timeout in milliseconds expires."""
    milliseconds = integer("timeout", timeout, -_LIMIT, Status.ACL_ERROR_RT_PARAM_INVALID)
    if milliseconds != -1 and not 0 < milliseconds < 1 << 31:
        raise AclError(
            Status.ACL_ERROR_RT_PARAM_INVALID,
            f"`timeout` is {milliseconds}, and must be -1, for no limit, or from 1 to 2**31 - 1 ms",
        )
    return None if milliseconds == -1 else time.monotonic() + milliseconds / 1000


def live(name: str, handle: Any, kind: type[_H], code: Status = Status.ACL_ERROR_INVALID_PARAM) -> _H:
    if handle is None and code is Status.ACLNN_ERR_PARAM_INVALID:
        code = Status.ACLNN_ERR_PARAM_NULLPTR
    if not isinstance(handle, kind):
        raise AclError(code, f"`{name}` must be of type {kind.__name__}, not {type_name(handle)}")
    if getattr(handle, "destroyed", False):
        raise AclError(code, f"`{name}` has been destroyed")
    return handle


def all_live(name: str, handles: Iterable[_H], kind: type[_H]) -> tuple[_H, ...]:
    if type(handles) is list:  # which spares naming each
        for each in handles:
            if type(each) is not kind or getattr(each, "destroyed", False):
                break
        else:
            return tuple(handles)
    return each_of(name, handles, partial(live, kind=kind))


def device_bytes(
    name: str, address: int, nbytes: int, code: Status = Status.ACL_ERROR_RT_PARAM_INVALID
) -> Place:
    """Where some bytes of device memory are. They must all be in one live allocation."""
    place = GLOBAL_MEMORY.find(address)
    if place is None:
        raise not_found(name, address, GLOBAL_MEMORY.why_not_found(address), code)
    return within(name, place, nbytes, code)


def not_found(name: str, address: int, why: str, code: Status) -> AclError:
    if freed := how_freed(address):
        return fault("device-use-after-free", code, f"`{name}`: {freed}\nFree it only after its last use.")
    return AclError(code, f"`{name}`: {why}")


def within(name: str, place: Place, nbytes: int, code: Status = Status.ACL_ERROR_RT_PARAM_INVALID) -> Place:
    if nbytes > place.room:
        raise AclError(
            code, f"`{name}` needs {nbytes} bytes, and its allocation has {place.room} from there on"
        )
    return place
