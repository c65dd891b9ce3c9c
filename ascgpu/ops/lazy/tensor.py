"""The forms that a lazy tensor takes, and its operators."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property, wraps
from math import prod
from types import ModuleType
from typing import Any, Concatenate, ParamSpec, TypeAlias

from ...dtypes import DType, complex64, complex128, float32
from ...ir.expr import Expr
from ...ir.sweep import Shape
from ..rules import invalid

Operand: TypeAlias = "Tensor | complex"
"""A tensor, or a Python number, which takes the type of the tensor that it meets."""
_P = ParamSpec("_P")


def _xp() -> Any:
    from .. import xp  # which builds on this module

    return xp


def _binary(name: str, swap: bool = False) -> Callable[[Tensor, Operand], Tensor]:
    def method(self: Tensor, other: Operand) -> Tensor:
        function: Callable[..., Tensor] = getattr(_xp(), name)
        return function(other, self) if swap else function(self, other)

    return method


def _unary(name: str) -> Callable[[Tensor], Tensor]:
    return lambda self: getattr(_xp(), name)(self)


class Tensor:
    """An array whose values are not known yet. Arithmetic on 16-bit floats gives float32."""

    shape: Shape
    dtype: DType

    __add__, __radd__ = _binary("add"), _binary("add", swap=True)
    __sub__, __rsub__ = _binary("subtract"), _binary("subtract", swap=True)
    __mul__, __rmul__ = _binary("multiply"), _binary("multiply", swap=True)
    __truediv__, __rtruediv__ = _binary("divide"), _binary("divide", swap=True)
    __pow__, __rpow__ = _binary("pow"), _binary("pow", swap=True)
    __and__, __rand__ = _binary("bitwise_and"), _binary("bitwise_and", swap=True)
    __or__, __ror__ = _binary("bitwise_or"), _binary("bitwise_or", swap=True)
    __xor__, __rxor__ = _binary("bitwise_xor"), _binary("bitwise_xor", swap=True)
    __lshift__, __rlshift__ = _binary("bitwise_left_shift"), _binary("bitwise_left_shift", swap=True)
    __rshift__, __rrshift__ = _binary("bitwise_right_shift"), _binary("bitwise_right_shift", swap=True)
    __lt__, __gt__ = _binary("less"), _binary("less", swap=True)
    __le__, __ge__ = _binary("less_equal"), _binary("less_equal", swap=True)
    __matmul__ = _binary("matmul")
    __neg__, __abs__, __invert__ = _unary("negative"), _unary("abs"), _unary("bitwise_invert")
    __hash__ = object.__hash__

    def __eq__(self, other: Operand) -> Tensor:  # type: ignore[override]
        return _binary("equal")(self, other)

    def __ne__(self, other: Operand) -> Tensor:  # type: ignore[override]
        return _binary("not_equal")(self, other)

    def __bool__(self) -> bool:
        raise TypeError("a tensor's values are not known while its operator is traced")

    def __getitem__(self, key: Any) -> Tensor:
        result: Tensor = _xp().subscript(self, key)
        return result

    def __array_namespace__(self, *, api_version: str | None = None) -> ModuleType:
        namespace: ModuleType = _xp()
        return namespace

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        return prod(self.shape)

    @property
    def mT(self) -> Tensor:
        result: Tensor = _xp().moveaxis(self, -1, -2)
        return result

    @cached_property
    def stored(self) -> Lanes:
        """The same values, worked out into dense scratch memory."""
        from .storage import store  # which builds on this module

        return store(self)

    @property
    def lanes(self) -> Lanes:
        return self.stored


class Lanes(Tensor):
    """One expression for every element."""

    def __init__(self, shape: Shape, value: Expr) -> None:
        self.shape, self.value, self.dtype = shape, value, value.dtype

    @property
    def lanes(self) -> Lanes:
        return self


class Reshaped(Tensor):
    """A reshape that strides cannot express. Its target is reshaped instead, when it is written."""

    def __init__(self, inner: Tensor, shape: Shape) -> None:
        self.inner, self.shape, self.dtype = inner, shape, inner.dtype


class Joined(Tensor):
    """Parts side by side, each of which is written by itself."""

    def __init__(self, parts: Sequence[Tensor], axis: int) -> None:
        self.parts, self.axis, self.dtype = parts, axis, parts[0].dtype
        shape = parts[0].shape
        self.shape = (*shape[:axis], sum(part.shape[axis] for part in parts), *shape[axis + 1 :])

    def spans(self) -> list[tuple[Tensor, range]]:
        spans, start = [], 0
        for part in self.parts:
            spans.append((part, range(start, start := start + part.shape[self.axis])))
        return spans


class Paired(Tensor):
    """Complex numbers as two real tensors, so that every backend rounds each step alike."""

    def __init__(self, real: Tensor, imag: Tensor) -> None:
        self.real, self.imag, self.shape = real, imag, real.shape
        self.dtype = complex64 if real.dtype is float32 else complex128

    @property
    def lanes(self) -> Lanes:
        raise invalid(f"this is not implemented for {self.dtype}")


def part_by_part(
    function: Callable[Concatenate[Tensor, _P], Tensor],
) -> Callable[Concatenate[Tensor, _P], Tensor]:
    """Extend to complex tensors a function that treats real and imaginary parts alike."""

    @wraps(function)
    def extended(x: Tensor, /, *args: _P.args, **kwargs: _P.kwargs) -> Tensor:
        if isinstance(x, Paired):
            return Paired(function(x.real, *args, **kwargs), function(x.imag, *args, **kwargs))
        return function(x, *args, **kwargs)

    return extended
