"""What a backend does."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from ..check.findings import Finding
from ..drivers import Driver
from ..ir.access import Memory, Scope
from ..ir.statements import Program
from ..memory.pool import SlabLayout, Spares

if TYPE_CHECKING:
    from ..ir.sweep import Sweep


class Launch(NamedTuple):
    arguments: Sequence[Any]
    """One number for each of the program's parameters; a 16-bit float as its bits."""
    slots: int
    regions: Mapping[int, int]
    """The size of each piece of global memory that the program may touch, by its base."""
    stream: object = None


Executable = Callable[[Launch], list[Finding]]

Step = Callable[[Sequence[int], object], None]
"""It takes the address of each of its operands, and a stream."""


class Backend(ABC):
    parallel = True
    """Whether a sweep's rows are shared out, so that it pays to make more of them."""

    def __init__(self, name: str, driver: Driver) -> None:
        self.name = name
        self.driver = driver
        self.pools = Spares(driver)

    @abstractmethod
    def prepare(self, program: Program) -> Executable: ...

    @abstractmethod
    def prepare_sweep(self, sweep: Sweep) -> Step:
        """Its operands are the sweep's elements, each at its own offset."""


def layout_of(program: Program, scope: Scope = Scope.SLOT) -> SlabLayout[Memory]:
    """Where the memories that a program uses lie in a slab."""
    return SlabLayout({each: each.size * each.copies for each in program.memories if each.scope is scope})
