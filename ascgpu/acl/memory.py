"""Allocating device memory and pinned host memory."""

from __future__ import annotations

from collections.abc import Callable

from ..check.kinds import Severity
from ..drivers import HOST, Driver
from ..errors import AclError
from ..memory.space import GLOBAL_MEMORY, PINNED_MEMORY, Allocation, Allocations
from ..runtime.contexts import current_context, refuse_in_callback, working_context
from ..runtime.faults import described, fault, how_freed, note_freed, report, user_site
from ..runtime.hazards import check_free
from ..runtime.selection import current_backend
from ..status import Status
from .arguments import integer, member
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


def _free(call: str, name: str, address: int, allocations: Allocations, why: Callable[[int], str]) -> None:
    place = allocations.find(address)
    if place and not place.offset:
        check_free(call, place.allocation)
        if allocations.free(place.allocation):
            return note_freed(place.allocation, user_site())
        problem = f"`{name}` was freed by another thread."
    elif place:
        problem = (
            f"`{name}` is {place.offset} bytes into its allocation, and must be its start. "
            f"That is {described(place.allocation)}."
        )
    else:
        problem = f"`{name}`: {how_freed(address) or why(address) + '.'}"
    fix = "Free each allocation once, by the address that it was given."
    report(fault("device-bad-free", _INVALID, f"{problem}\n{fix}"), Severity.UNSAFE)


def aclrtMalloc(size: int, policy: int = 0) -> int:
    """The address of exactly `size` bytes, which start as zeros. The kind of page changes nothing."""
    device, size = working_context().device_id, integer("size", size, 1)
    if integer("policy", policy, -(1 << 31)) & _READ_ONLY and policy > 0:
        raise AclError(
            Status.ACL_ERROR_RT_FEATURE_NOT_SUPPORT, f"`policy`: {_READ_ONLY.name} is not implemented"
        )
    driver, site = current_backend().driver, user_site()
    return _allocate(lambda: GLOBAL_MEMORY.allocate(driver, size, device, site), size, driver)


def aclrtMallocAlign32(size: int, policy: int = 0) -> int:
    """As `aclrtMalloc`, with the size rounded up to a multiple of 32."""
    size = integer("size", size, 1)
    return aclrtMalloc(size + -size % 32, policy)


def aclrtFree(devPtr: int) -> None:
    working_context()
    _free("aclrtFree", "devPtr", integer("devPtr", devPtr, 1), GLOBAL_MEMORY, GLOBAL_MEMORY.why_not_found)


def aclrtMallocHost(size: int) -> int:
    """The real address of pinned memory, which `ctypes` can read and write. It outlives the devices."""
    refuse_in_callback()
    size, driver, site = integer("size", size, 1), current_backend().driver, user_site()
    return _allocate(lambda: PINNED_MEMORY.allocate(driver, size, site), size, HOST)


def aclrtFreeHost(hostPtr: int) -> None:
    refuse_in_callback()
    why = "{:#x} was freed, or does not come from aclrtMallocHost".format
    _free("aclrtFreeHost", "hostPtr", integer("hostPtr", hostPtr, 1), PINNED_MEMORY, why)


def aclrtGetMemInfo(attr: int) -> tuple[int, int]:
    """The free bytes and the total. A device has only HBM, so each DDR kind gives 0 and 0."""
    current_context()
    is_ddr = member("attr", attr, aclrtMemAttr).name.startswith("ACL_DDR")
    return (0, 0) if is_ddr else current_backend().driver.memory_info()
