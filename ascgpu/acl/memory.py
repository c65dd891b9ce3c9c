"""Device memory."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from ..drivers import HOST, Driver, home_of
from ..errors import AclError, type_name
from ..memory.arrays import is_writable
from ..memory.space import GLOBAL_MEMORY
from ..runtime.contexts import current_context
from ..runtime.selection import current_backend
from ..status import Status
from .arguments import device_bytes, integer, invalid, member
from .constants import aclrtMemcpyKind

__all__ = ["aclrtFree", "aclrtMalloc", "aclrtMemcpy", "aclrtMemset"]


def aclrtMalloc(size: int, policy: int = 0) -> int:
    """The address of `size` bytes, which start as zeros. The policy changes nothing."""
    context, size = current_context(), integer("size", size, 1)
    integer("policy", policy)
    try:
        allocation = GLOBAL_MEMORY.allocate(current_backend().driver, size, context.device_id)
    except (MemoryError, ValueError):  # NumPy gives the second for a size that no machine has
        raise AclError(Status.ACL_ERROR_RT_MEMORY_ALLOCATION, f"there is no room for {size} bytes") from None
    return allocation.address


def aclrtFree(devPtr: int) -> None:
    current_context()
    place = device_bytes("devPtr", integer("devPtr", devPtr, 1), 0)
    if place.offset:
        raise AclError(
            Status.ACL_ERROR_RT_PARAM_INVALID, f"`devPtr` is {place.offset} bytes into its allocation"
        )
    GLOBAL_MEMORY.free(place.allocation)


class _Side(NamedTuple):
    driver: Driver
    address: int
    owner: object


def _side(name: str, where: Any, nbytes: int, *, written: bool) -> _Side:
    if isinstance(where, int | np.integer):
        place = device_bytes(name, int(where), nbytes)
        return _Side(place.allocation.driver, place.real_address, place)
    try:
        array = where if home_of(where) else np.asarray(memoryview(where))
    except (TypeError, ValueError):
        raise invalid(
            f"`{name}` must be a device address, an array or a buffer, not {type_name(where)}"
        ) from None
    if array.dtype.hasobject:
        raise invalid(f"`{name}` holds Python objects, which have no bytes to copy")
    if nbytes > array.nbytes:
        raise invalid(f"`count` is {nbytes}, and `{name}` has {array.nbytes} bytes")
    if written and not (is_writable(array) and array.flags.c_contiguous):
        raise invalid(f"`{name}` must be writable and C-contiguous")
    array = array if array.flags.c_contiguous else array.copy("C")
    driver = home_of(array) or HOST
    return _Side(driver, driver.address(array), array)


def _count(count: int, limit_name: str, limit: int) -> int:
    if integer("count", count) > integer(limit_name, limit):
        raise invalid(f"`count` is {count}, which is more than `{limit_name}`, {limit}")
    return int(count)


def aclrtMemcpy(dst: Any, destMax: int, src: Any, count: int, kind: int) -> None:
    """Each side is a device address, or any array or buffer. They decide the direction, not `kind`."""
    current_context()
    member("kind", kind, aclrtMemcpyKind)
    count = _count(count, "destMax", destMax)
    target, source = _side("dst", dst, count, written=True), _side("src", src, count, written=False)
    driver = source.driver if target.driver is HOST else target.driver
    if target.driver is source.driver and 0 < abs(target.address - source.address) < count:
        spare = driver.allocate(count)  # CUDA leaves an overlapping copy undefined
        driver.copy(spare.address, source.address, count)
        source = _Side(driver, spare.address, spare)
    if count and target.address != source.address:
        driver.copy(target.address, source.address, count)


def aclrtMemset(devPtr: Any, maxCount: int, value: int, count: int) -> None:
    """Set `count` bytes to the low byte of `value`."""
    current_context()
    count = _count(count, "maxCount", maxCount)
    target = _side("devPtr", devPtr, count, written=True)
    target.driver.fill(target.address, integer("value", value, -(1 << 31)) & 0xFF, count)
