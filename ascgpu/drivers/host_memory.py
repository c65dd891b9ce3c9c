"""How much of the host's memory is left to allocate.

The system hands out pages only when they are touched, and kills the process if it then has none. So
allocations are counted in full, against what was available.
"""

from __future__ import annotations

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from .thread import hold_across_fork

_LARGE = 1 << 26
"""From this size on, an allocation is worth asking the system again."""
_CGROUPS, _MEMBERSHIP = Path("/sys/fs/cgroup"), Path("/proc/self/cgroup")
# By the controller's name, empty in version 2: the limit, the use, and the use that can be reclaimed.
_CGROUP_FILES = {
    "": ("memory.max", "memory.current", ("active_file", "inactive_file")),
    "memory": (
        "memory.limit_in_bytes",
        "memory.usage_in_bytes",
        ("total_active_file", "total_inactive_file"),
    ),
}


def available() -> int:
    return max(0, min([_in_system(), *_in_cgroups()]))


def _counters(path: Path) -> dict[str, int]:
    return {name: int(value) for name, value, *_ in map(str.split, path.read_text().splitlines())}


def _in_system() -> int:
    with suppress(OSError, KeyError, ValueError):
        return 1024 * _counters(Path("/proc/meminfo"))["MemAvailable:"]
    with suppress(OSError, AttributeError, ValueError):
        return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    return sys.maxsize


def _in_cgroups() -> Iterator[int]:
    with suppress(OSError, ValueError):
        for line in _MEMBERSHIP.read_text().splitlines():
            _, controller, path = line.split(":", 2)
            if controller in _CGROUP_FILES:
                own = Path(path.lstrip("/"))
                for group in (own, *own.parents):
                    with suppress(OSError, KeyError, ValueError):  # no limit reads as "max"
                        yield _in_cgroup(_CGROUPS / controller / group, *_CGROUP_FILES[controller])


def _in_cgroup(folder: Path, limit: str, use: str, reclaimable: tuple[str, ...]) -> int:
    left = int((folder / limit).read_text()) - int((folder / use).read_text())
    counters = _counters(folder / "memory.stat")
    return left + sum(counters[name] for name in reclaimable)


class Ledger:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        hold_across_fork(self._lock)
        self._total = self._claimed = 0

    def info(self) -> tuple[int, int]:
        """The free bytes and the total."""
        with self._lock:
            self._total = self._total or available()
            return self._total - self._claimed, self._total

    def claim(self, nbytes: int) -> None:
        with self._lock:
            free = self._total - self._claimed
            if nbytes >= _LARGE or nbytes > free:
                now = available()
                if nbytes > free and (not self._total or nbytes <= now - self._claimed):
                    self._total = now  # the first look, or others have given memory back
                if nbytes > min(now, self._total - self._claimed):
                    raise MemoryError
            self._claimed += nbytes

    def release(self, nbytes: int) -> None:
        with self._lock:
            self._claimed -= nbytes


LEDGER = Ledger()
