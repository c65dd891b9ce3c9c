"""One entry of the operator table, and the checks of a call to it."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, reduce
from typing import Any, NamedTuple

import numpy as np

from .. import dtypes
from ..dtypes import DType, bool_
from ..errors import AclError
from ..status import Status
from .promotion import can_cast, promote, working_type
from .task import Recipe, Task
from .views import View

MAX_RANK = 8


class Shaped(NamedTuple):
    dtype: DType
    shape: tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Operator:
    name: str
    formula: Callable[..., Any]
    types: tuple[DType, ...]
    in_place: bool

    @cached_property
    def signature(self) -> inspect.Signature:
        return inspect.signature(self.formula)

    @cached_property
    def tensors(self) -> list[str]:
        return [name for name, each in self.signature.parameters.items() if each.annotation == "Tensor"]

    @cached_property
    def scalars(self) -> list[str]:
        return [name for name, each in self.signature.parameters.items() if each.annotation == "Scalar"]

    def invalid(self, problem: str) -> AclError:
        return AclError(Status.ACLNN_ERR_PARAM_INVALID, f"{self.name}: {problem}")

    def plan(self, tensors: Sequence[Shaped], scalars: Sequence[Any], out: Shaped | None) -> Task:
        """Check a call. Scalars are Python numbers; without `out` the result has the promoted type."""
        recipe, shape = _check_tensors(self, tuple(tensors), out)
        if all(type(each) is int and each == 1 for each in scalars):
            return Task(recipe, shape, ())
        numbers = [self._scalar(*each, recipe.promoted) for each in zip(self.scalars, scalars, strict=True)]
        passed = [number for number in numbers if number != 1]
        if recipe.promoted.kind == "complex":
            passed = [part for number in passed for part in (number.real, number.imag)]
        return Task(
            recipe._replace(ones=tuple(bool(number == 1) for number in numbers)), shape, tuple(passed)
        )

    def check_tensors(
        self, tensors: tuple[Shaped, ...], out: Shaped | None
    ) -> tuple[Recipe, tuple[int, ...]]:
        """The recipe for when every scalar is 1, and the result's shape."""
        named = dict(zip(self.tensors, tensors, strict=True))
        for name, tensor in (named if out is None else named | {"out": out}).items():
            if tensor.dtype not in self.types:
                raise self.invalid(f"`{name}` is {tensor.dtype}; it can be {', '.join(map(str, self.types))}")
            if len(tensor.shape) > MAX_RANK:
                raise self.invalid(f"`{name}` has {len(tensor.shape)} dimensions; the limit is {MAX_RANK}")
        promoted, shape = reduce(self._promote, (each.dtype for each in tensors)), self._broadcast(named)
        if out is not None and out.shape != shape:
            raise self.invalid(f"the output has shape {list(out.shape)}, and must have {list(shape)}")
        if out is not None and not can_cast(promoted, out.dtype):
            raise self.invalid(
                f"the result is {promoted}, which cannot be stored in an output of {out.dtype}"
            )
        inputs, output = tuple(tensor.dtype for tensor in tensors), promoted if out is None else out.dtype
        return Recipe(self.name, self.formula, inputs, promoted, output, (True,) * len(self.scalars)), shape

    def require_distinct(self, name: str, output: View) -> None:
        if output.may_repeat_elements():
            raise self.invalid(f"`{name}` has strides that put several of its elements in one place")

    def _promote(self, left: DType, right: DType) -> DType:
        promoted = promote(left, right)
        if promoted is None:
            raise self.invalid(f"{left} and {right} have no common type")
        return promoted

    def _broadcast(self, named: dict[str, Shaped]) -> tuple[int, ...]:
        shapes = {tensor.shape for tensor in named.values()}
        try:
            return shapes.pop() if len(shapes) == 1 else np.broadcast_shapes(*shapes)
        except ValueError:
            listing = " and ".join(f"`{name}` {list(tensor.shape)}" for name, tensor in named.items())
            raise self.invalid(f"the shapes of {listing} do not broadcast") from None

    def _scalar(self, name: str, number: bool | int | float | complex, promoted: DType) -> Any:
        kind = {float: dtypes.float64, complex: dtypes.complex128}.get(type(number), bool_)
        if not can_cast(kind, promoted):
            raise self.invalid(
                f"`{name}` is {number!r}, which cannot be cast to the tensors' type, {promoted}"
            )
        try:
            with np.errstate(over="ignore"):
                return working_type(promoted).numpy.type(
                    bool(number) if promoted is bool_ else _wrapped(number, promoted)
                )
        except OverflowError:
            raise self.invalid(f"`{name}` is too large for any type") from None


_check_tensors = lru_cache(1024)(Operator.check_tensors)


def _wrapped(number: Any, dtype: DType) -> Any:
    """An integer wraps to an integer type, as the result would."""
    return (number - dtype.limits[0]) % (1 << dtype.bits) + dtype.limits[0] if dtype.is_integer else number
