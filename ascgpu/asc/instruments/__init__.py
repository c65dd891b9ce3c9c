"""The checks of `check=full` and the profile. A process loads only those that it uses."""

from __future__ import annotations

from .base import Instrument

__all__ = ["Instrument", "chosen"]


def chosen(check: str, profiling: bool, dead_writes: bool) -> list[type[Instrument]]:
    kinds: list[type[Instrument]] = []
    if profiling:
        from .counting import Counting

        kinds.append(Counting)
    if dead_writes:
        from .dead_writes import DeadWrites

        kinds.append(DeadWrites)
    if check == "full":
        from .sharing import Sharing
        from .unwritten import Unwritten

        kinds += [Sharing, Unwritten]
    return kinds
