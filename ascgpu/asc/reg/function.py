"""Vector functions."""

from __future__ import annotations

import enum
from collections.abc import Callable
from typing import Any

from ...check.ordering import VECTOR_FUNCTION, memory_barrier
from ...errors import CompileError
from ..core import this_core
from ..define import Refusal, forms, on_chips, runs_on
from ..frontend.function import DeviceFunction
from .registers import register_instruction

MemType = enum.Enum("MemType", "VEC_STORE VEC_LOAD SCALAR_STORE SCALAR_LOAD VEC_ALL SCALAR_ALL")


def _run_on_registers(body: Any) -> Any:
    on_chips("it", 3510)
    runs_on("vector")
    core = this_core()
    core.in_vector_function = True
    result = body()
    core.in_vector_function = False
    for state in core.states.values():
        state.at_end_of_function()
    return result


_run = forms(VECTOR_FUNCTION, "V", _run_on_registers)


class VectorFunction(DeviceFunction):
    def inline(self, *args: Any, **kwargs: Any) -> Any:
        if this_core().in_vector_function:
            return super().inline(*args, **kwargs)
        result = _run(lambda: super(VectorFunction, self).inline(*args, **kwargs))
        if result is not None:
            raise CompileError("A vector function cannot return a value to the kernel; store it in UB.")
        return None


def vf(function: Callable[..., Any]) -> VectorFunction:
    """Mark a function that works on registers. A kernel calls it with tensors in UB and with scalars."""
    return VectorFunction(function)


@register_instruction
def local_mem_bar(src: MemType, dst: MemType) -> None:
    """Order earlier UB accesses of one kind before later ones of another."""
    names = src.name, dst.name
    if all(name.endswith("ALL") for name in names):
        has_hazard = True
    else:
        has_hazard = any(name.endswith("STORE") for name in names) and not any(
            "ALL" in name for name in names
        )
    if not has_hazard or all(name.startswith("SCALAR") for name in names):
        raise Refusal("param-range", f"there is no barrier from {src.name} to {dst.name}.")
    if src in (MemType.VEC_STORE, MemType.VEC_ALL) and not dst.name.endswith("STORE"):
        memory_barrier(before_scalar_loads=dst.name.startswith("SCALAR"))
