"""Allocating device memory and pinned host memory."""

from __future__ import annotations

from collections.abc import Callable

from ..drivers import HOST, Driver
from ..errors import AclError
from ..memory.space import GLOBAL_MEMORY, PINNED_MEMORY, Allocation, Allocations, Place
from ..runtime.contexts import current_context, refuse_in_callback, working_context
from ..runtime.selection import current_backend
from ..status import Status
from .arguments import device_bytes, integer, member
from .constants import VALUES, aclrtMemAttr

__all__ = [
    "aclrtFree",
    "aclrtFreeHost",
    "aclrtGetMemInfo",
    "aclrtMalloc",
    "aclrtMallocAlign32",
    "aclrtMallocHost",
]

_READ_ONLY = VALUES["ACL_MEM_ACCESS_USER_SPACE_READONLY"]
_INVALID = Status.ACL_ERROR_RT_PARAM_INVALID


def _allocate(allocate: Callable[[], Allocation], size: int, home: Driver) -> int:
    try:
        return allocate().address
    except (MemoryError, ValueError):  # NumPy gives the second for a size that no machine has
        free, total = home.memory_info()
        raise AclError(
            Status.ACL_ERROR_RT_MEMORY_ALLOCATION,
            f"`size`: there is no room for {size} bytes on {home.description}; {free} of {total} are free",
        ) from None


def _free(name: str, place: Place, allocations: Allocations) -> None:
    if place.offset:
        raise AclError(
            _INVALID, f"`{name}` is {place.offset} bytes into its allocation, and must be its start"
        )
    if not allocations.free(place.allocation):
        raise AclError(_INVALID, f"`{name}` was freed by another thread")


def aclrtMalloc(size: int, policy: int = 0) -> int:
    """The address of exactly `size` bytes, which start as zeros. The kind of page changes nothing."""
    device, size = working_context().device_id, integer("size", size, 1)
    if integer("policy", policy, -(1 << 31)) & _READ_ONLY and policy > 0:
        raise AclError(
            Status.ACL_ERROR_RT_FEATURE_NOT_SUPPORT, f"`policy`: {_READ_ONLY.name} is not implemented"
        )
    driver = current_backend().driver
    return _allocate(lambda: GLOBAL_MEMORY.allocate(driver, size, device), size, driver)


def aclrtMallocAlign32(size: int, policy: int = 0) -> int:
    """As `aclrtMalloc`, with the size rounded up to a multiple of 32."""
    size = integer("size", size, 1)
    return aclrtMalloc(size + -size % 32, policy)


def aclrtFree(devPtr: int) -> None:
    working_context()
    _free("devPtr", device_bytes("devPtr", integer("devPtr", devPtr, 1), 0), GLOBAL_MEMORY)


def aclrtMallocHost(size: int) -> int:
    """The real address of pinned memory, which `ctypes` can read and write. It outlives the devices."""
    refuse_in_callback()
    size, driver = integer("size", size, 1), current_backend().driver
    return _allocate(lambda: PINNED_MEMORY.allocate(driver, size), size, HOST)


def aclrtFreeHost(hostPtr: int) -> None:
    refuse_in_callback()
    place = PINNED_MEMORY.find(integer("hostPtr", hostPtr, 1))
    if place is None:
        raise AclError(_INVALID, f"`hostPtr`: {hostPtr:#x} was freed, or does not come from aclrtMallocHost")
    _free("hostPtr", place, PINNED_MEMORY)


def aclrtGetMemInfo(attr: int) -> tuple[int, int]:
    """The free bytes and the total. A device has only HBM, so each DDR kind gives 0 and 0."""
    current_context()
    is_ddr = member("attr", attr, aclrtMemAttr).name.startswith("ACL_DDR")
    return (0, 0) if is_ddr else current_backend().driver.memory_info()
