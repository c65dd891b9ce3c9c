"""The faults of host programs: the user's lines that they point at, and what each check level does."""

from __future__ import annotations

import linecache
import sys
import warnings
from collections import Counter, deque
from collections.abc import Sequence
from typing import NamedTuple

from .. import config
from ..check.kinds import Severity, plain_level
from ..errors import AclError, AclWarning, Location
from ..memory.space import PINNED_MEMORY, Allocation, Site

_OURS = tuple(f"{__name__.partition('.')[0]}.{layer}." for layer in ("acl", "asc", "runtime"))
_LEAKS_LISTED = 5


class _Extent(NamedTuple):
    """What a message tells of an allocation. It does not keep the memory alive."""

    address: int
    nbytes: int
    device: int | None
    origin: Site | None


_freed: deque[tuple[_Extent, Site]] = deque(maxlen=1024)
_warned: set[tuple[str, str, int]] = set()
"""Kinds and lines, since a device was last reset."""


def user_site(depth: int = 1) -> Site:
    """The call into the package that is under way. At least `depth` frames above this one are ours."""
    frame = sys._getframe(depth)
    while frame.f_globals.get("__name__", "").startswith(_OURS) and frame.f_back:
        frame = frame.f_back
    return frame.f_code, frame.f_lasti  # the line number is slow to work out


def located(site: Site | None) -> Location:
    if site is None:
        return Location("<unknown>", 0, "<unknown>")
    code, offset = site
    lineno = next((line for start, stop, line in code.co_lines() if start <= offset < stop), None) or 0
    return Location(code.co_filename, lineno, code.co_name, linecache.getline(code.co_filename, lineno))


def shown(site: Site | None) -> str:
    """The place, and under it the line if that can be read."""
    location = located(site)
    return f"{location}\n    {location.line.strip()}".rstrip()


def described(allocation: Allocation | _Extent) -> str:
    memory = "pinned" if allocation.device is None else "device"
    where = f"at {allocation.address:#x} (allocated at {located(allocation.origin)})"
    return f"the {allocation.nbytes} bytes of {memory} memory {where}"


def fault(kind: str, code: int, problem: str) -> AclError:
    """A fault of the call that is under way."""
    return AclError(code, f"{kind} at {shown(user_site())}\n{problem}", kind)


def report(error: AclError, severity: Severity) -> None:
    """Raise a fault, warn of it or pass over it, as the check level says."""
    is_fatal = severity.is_fatal(plain_level(config.requested().check))
    if is_fatal:
        raise error
    if is_fatal is not None and error.kind:
        location = located(user_site())
        if (key := (error.kind, location.filename, location.lineno)) not in _warned:
            _warn(error.kind, error.message, location)
            _warned.add(key)


def _warn(kind: str, message: str, location: Location) -> None:
    warnings.warn_explicit(AclWarning(kind, message), AclWarning, location.filename, location.lineno)


def note_freed(allocation: Allocation, site: Site) -> None:
    _freed.append(
        (_Extent(allocation.address, allocation.nbytes, allocation.device, allocation.origin), site)
    )


def how_freed(address: int) -> str | None:
    """A sentence on the allocation that held an address, if it is among the last to have been freed."""
    if PINNED_MEMORY.find(address):  # real addresses are used again
        return None
    for extent, site in reversed(_freed.copy()):
        if 0 <= (offset := address - extent.address) < extent.nbytes:
            return f"{address:#x} was freed at {shown(site)}\nIt is byte {offset} of {described(extent)}."
    return None


def report_leaks(leaked: Sequence[Allocation]) -> None:
    """After a reset, warn of the allocations that it had to free."""
    _warned.clear()
    if not leaked or config.requested().check == "off":
        return
    counts, sizes = Counter[Site | None](), Counter[Site | None]()
    for allocation in leaked:
        counts[allocation.origin] += 1
        sizes[allocation.origin] += allocation.nbytes
    lines = [
        f"{size} bytes, in {counts[origin]} allocation{'s' * (counts[origin] > 1)}, from {shown(origin)}\n"
        for origin, size in sizes.most_common(_LEAKS_LISTED)
    ]
    if (others := len(sizes) - _LEAKS_LISTED) > 0:
        lines.append(f"and more from {others} other call{'s' * (others > 1)}\n")
    site = user_site()
    problem = f"Device memory was never freed:\n{''.join(lines)}Call aclrtFree once for each aclrtMalloc."
    _warn("device-leak", f"device-leak at {shown(site)}\n{problem}", located(site))
