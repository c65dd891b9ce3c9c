"""Vector functions."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ...check.kinds import Severity
from ...check.require import require
from ...errors import CompileError
from ...ir.builder import instruction
from ..core import this_core
from ..frontend.function import DeviceFunction


class VectorFunction(DeviceFunction):
    def inline(self, *args: Any, **kwargs: Any) -> Any:
        core = this_core()
        if core.in_vector_function:
            return super().inline(*args, **kwargs)
        with instruction("vector function", "V"):
            message = f"Vector functions need dav-3510, not {core.chip}."
            require(core.chip.arch == 3510, "param-range", message, severity=Severity.FATAL)
            core.in_vector_function = True
            result = super().inline(*args, **kwargs) if core.chip.arch == 3510 else None
            core.in_vector_function = False
        if result is not None:
            raise CompileError("A vector function cannot return a value to the kernel; store it in UB.")
        return None


def vf(function: Callable[..., Any]) -> VectorFunction:
    """Mark a function that works on registers. A kernel calls it with tensors in UB and with scalars."""
    return VectorFunction(function)
