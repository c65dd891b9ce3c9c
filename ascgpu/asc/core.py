"""The simulated core that instructions are being traced for."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, ClassVar, TypeVar

from ..check.wrapping import Wraps
from ..chips import Chip
from ..errors import CompileError
from ..ir import control
from ..ir.access import Memory
from ..ir.builder import current
from ..ir.expr import Expr
from ..ir.merge import Stateful
from .enums import KernelType

_active: ContextVar[Core | None] = ContextVar("core", default=None)
_S = TypeVar("_S", bound="CoreState")


class CoreState(Stateful):
    """Something that every core has one of, such as its flags. A subclass registers itself."""

    copyable = False
    kinds: ClassVar[list[Callable[[], CoreState]]] = []

    def __init_subclass__(cls) -> None:
        CoreState.kinds.append(cls)

    @classmethod
    def of_core(cls: type[_S]) -> _S:
        state: _S = this_core().states[cls]
        return state

    def initialise(self) -> None:
        """Emit what `init_soc_state` does to it."""

    def at_end_of_function(self) -> None:
        """Emit what happens when a vector function returns."""

    def at_exit(self) -> None:
        """Emit what happens when the kernel returns."""


@dataclass(eq=False)
class Core:
    chip: Chip
    kernel_type: KernelType
    side: str
    """`cube` or `vector`. On dav-2002 a core is a vector one that does the cube's work too."""
    memories: Mapping[str, Memory]
    block: Expr
    blocks: Expr
    sub_block: Expr
    """Which of its block's cores of that side it is."""
    printers: list[Callable[[bytes], str]]
    """What turns each kind of entry in the kernel's log into text."""
    in_vector_function: bool = False
    must_use: object = None
    asked_side: bool = False
    cube_serves_matmul: bool = False
    """Whether the block's cube core has left the kernel's code, to do what its vector cores ask."""
    addressed_sizes: set[int] = field(default_factory=set)
    """Of the elements of the local tensors whose addresses have been taken."""
    sides_used: set[str] = field(default_factory=set)
    states: dict[object, Any] = field(default_factory=dict)
    wraps: Wraps = field(default_factory=Wraps)

    by_call_site: dict[int, Any] = field(default_factory=dict)
    _end: control.Junction = field(init=False)
    _call_sites: dict[object, int] = field(default_factory=dict)

    def leave(self) -> None:
        """End the kernel here, on this core."""
        self._end.jump()

    def call_site(self) -> int:
        """A number for the present place in the kernel. Each inlined or unrolled copy has its own."""
        return self._call_sites.setdefault((current().location, *current().unrolled), len(self._call_sites))

    @contextmanager
    def running(self) -> Iterator[None]:
        token = _active.set(self)
        try:
            self.states = {kind: kind() for kind in CoreState.kinds}
            with control.block() as self._end:
                yield
            for state in self.states.values():
                state.at_exit()
        finally:
            _active.reset(token)


def this_core() -> Core:
    core = _active.get()
    if core is None:
        raise CompileError("This can only be used inside a function marked @asc.jit.")
    return core
