"""Checking a call, and running the operator's function on lazy tensors to find what the call must do."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import prod
from typing import Any, NamedTuple

import numpy as np

from ..backends.interface import Backend
from ..drivers.libraries import Layout
from ..dtypes import DType, component, float32, float64
from ..ir.sweep import Element, densest_axis, positions
from . import xp
from .lazy.schedule import Task, in_order
from .lazy.storage import TRACE, Buffer, Trace, Writing, writings
from .lazy.strides import dense_strides
from .lazy.tensor import Joined, Lanes, Paired, Tensor
from .parameters import Kind, Parameter
from .promotion import can_cast, type_of
from .rules import Unbroadcastable, invalid, is_null, one_of, require
from .table import FLOATS, Operator, Output, Typing

MAX_RANK = 8
_MAX_ELEMENTS = 1 << 48


class Slot(NamedTuple):
    """One tensor of a call. A call gives an address for each of its slots: inputs first, then outputs."""

    name: str
    layout: Layout


class Traced(NamedTuple):
    slots: list[Slot]
    first_output: int
    results: list[int | list[int] | None]
    """For each output, its slot or slots; None if it is not written."""
    tasks: list[Task]


def trace(operator: Operator, arguments: Sequence[Any], outputs: Sequence[Any], backend: Backend) -> Traced:
    """Tensors are given as their layouts. An output that is None is given a dense one."""
    token = TRACE.set(Trace(backend))
    try:
        with np.errstate(all="ignore"):
            return _Tracer(operator).run(arguments, outputs)
    finally:
        TRACE.reset(token)


def _members(name: str, value: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(value, list):
        yield from ((f"{name}[{index}]", each) for index, each in enumerate(value) if each is not None)
    elif value is not None:
        yield name, value


def _require_given(parameter: Parameter, value: Any) -> None:
    if value is None and (parameter.kind is Kind.TENSORS or not parameter.optional):
        raise is_null(parameter.name)
    if parameter.kind is Kind.TENSORS:
        require(value, f"`{parameter.name}` is empty")
        if None in value and not parameter.optional:
            raise is_null(f"{parameter.name}[{value.index(None)}]")


class _Tracer:
    def __init__(self, operator: Operator) -> None:
        self.operator = operator
        self.slots: list[Slot] = []
        self.writings: list[tuple[int, Writing]] = []
        """Each with the size of its output."""

    def run(self, arguments: Sequence[Any], outputs: Sequence[Any]) -> Traced:
        operator, first = self.operator, outputs[0]
        given = list(zip(operator.parameters, arguments, strict=True))
        self.promoted = self._promoted(given, first.dtype if isinstance(first, Layout) else None)
        values = {parameter.name: self._argument(parameter, value, first) for parameter, value in given}
        first_output = len(self.slots)
        try:
            returned = operator.function(**values)
        except Unbroadcastable as error:
            shapes = ", ".join(f"`{name}` {list(layout.shape)}" for name, layout in self.slots)
            raise invalid(f"{error.message}; the tensors are {shapes}") from None
        results = zip(operator.outputs, returned if len(outputs) > 1 else [returned], outputs, strict=True)
        slots = [self._outputs(*each) for each in results]
        # The largest output goes first. Smaller ones are its by-products, and need little scratch kept.
        jobs = [job for _, job in sorted(self.writings, key=lambda each: -each[0])]
        return Traced(self.slots, first_output, slots, in_order(TRACE.get().checks, jobs))

    def _promoted(self, given: list[tuple[Parameter, Any]], wanted: DType | None) -> DType:
        operator = self.operator
        shared: list[Slot] = []
        for parameter, value in given:
            _require_given(parameter, value)
            for name, layout in _members(parameter.name, value) if parameter.holds_tensors else ():
                one_of(f"{name}.dtype", layout.dtype, parameter.types or operator.types)
                shared += [Slot(name, layout)] * (parameter.types is None)
        if operator.typing is Typing.SAME:
            for name, layout in shared[1:]:
                model, dtype = shared[0].name, shared[0].layout.dtype
                require(
                    layout.dtype is dtype, f"`{name}` is {layout.dtype}, and must be {dtype} as `{model}` is"
                )
        numbers = {parameter: value for parameter, value in given if parameter.role and value is not None}
        promoted = xp.result_type(
            *(layout.dtype for _, layout in shared),
            *(value for each, value in numbers.items() if each.role == "promotes"),
        )
        if operator.typing is Typing.FLOATING and promoted.kind not in ("float", "complex"):
            promoted = float64 if wanted is float64 else float32
        for parameter, number in numbers.items():
            problem = (
                f"`{parameter.name}` is {number!r}, which cannot be cast to the tensors' type, {promoted}"
            )
            require(
                can_cast(type_of(number), promoted) or (type(number) is int and promoted.kind == "bool"),
                problem,
            )
            implemented = type(number) is not complex or any(
                each.kind == "complex" for each in operator.types
            )
            require(
                implemented, f"`{parameter.name}` is {number!r}, and complex numbers are not implemented here"
            )
        return promoted

    def _argument(self, parameter: Parameter, value: Any, first_output: Any) -> Any:
        if parameter.from_output and value is None and isinstance(first_output, Layout):
            return first_output.dtype
        if not parameter.holds_tensors or value is None:
            return value
        tensors = [self._tensor(*each) for each in _members(parameter.name, value)]
        converted = iter(tensors if parameter.types else [xp.astype(each, self.promoted) for each in tensors])
        if isinstance(value, list):
            return [None if each is None else next(converted) for each in value]
        return next(converted)

    def _tensor(self, name: str, layout: Layout) -> Tensor:
        dtype, shape, strides = layout
        require(len(shape) <= MAX_RANK, f"`{name}` has {len(shape)} dimensions; the limit is {MAX_RANK}")
        require(
            prod(filter(None, shape)) < _MAX_ELEMENTS,
            f"`{name}` has shape {list(shape)}; the limit is 2**48 elements",
        )
        buffer, part = Buffer(slot=len(self.slots)), component(dtype)
        self.slots.append(Slot(name, layout))
        count = dtype.size // part.size
        steps = tuple([stride * count * (extent > 1) for stride, extent in zip(strides, shape, strict=True)])
        parts = [Lanes(shape, Element(part, offset, steps, buffer)) for offset in range(count)]
        return parts[0] if count == 1 else Paired(*parts)

    def _outputs(self, output: Output, result: Any, given: Any) -> int | list[int] | None:
        if result is None or given is SKIPPED:
            return None
        if not output.many:
            return self._output(output, output.name, result, given)
        given = [given] * len(result) if given is None or given is MISSING else given
        require(
            len(given) == len(result),
            f"`{output.name}` has {len(given)} tensors, and must have {len(result)}",
        )
        pairs = enumerate(zip(result, given, strict=True))
        return [self._output(output, f"{output.name}[{index}]", *pair) for index, pair in pairs]

    def _output(self, output: Output, name: str, result: Tensor, layout: Layout | None) -> int:
        if layout is MISSING:
            raise is_null(name)
        natural = (
            self.promoted
            if output.dtype == "promoted"
            else result.dtype
            if output.dtype == "returned"
            else output.dtype
        )
        layout = layout or Layout(natural, result.shape, self._strides_for(result))
        if layout.dtype is not natural:
            one_of(f"{name}.dtype", layout.dtype, self._types_for(output, natural))
        if (output.any_shape or (result.shape, layout.shape) == ((), (1,))) and prod(
            layout.shape
        ) == result.size:
            result = xp.reshape(result, layout.shape)
        require(
            layout.shape == result.shape,
            f"`{name}` has shape {list(layout.shape)}, and must have {list(result.shape)}",
        )
        require_distinct(name, layout)
        if layout.dtype in output.also and natural.kind == "float":
            natural = layout.dtype  # so that float32 statistics of 16-bit data are not rounded first
        jobs = writings(self._tensor(name, layout), xp.astype(xp.astype(result, natural), layout.dtype))
        self.writings += [(result.size, job) for job in jobs]
        return len(self.slots) - 1

    def _strides_for(self, result: Tensor) -> tuple[int, ...]:
        """Column-major where the inputs are, as in NumPy: to change the order is to transpose."""
        shape = result.shape
        return dense_strides(shape[::-1])[::-1] if self._is_by_columns(result) else dense_strides(shape)

    def _is_by_columns(self, result: Tensor) -> bool:
        if isinstance(result, Joined):
            return all(map(self._is_by_columns, result.parts))
        shape = result.shape
        by_columns = dense_strides(shape[::-1])[::-1]
        alike = [layout.strides for _, layout in self.slots if layout.shape == shape]
        agree = all(
            n == 1 or a == b for each in alike for n, a, b in zip(shape, each, by_columns, strict=True)
        )
        follows = isinstance(result, Lanes) and densest_axis(shape, positions([result.value])) == 0
        return bool(alike) and agree and follows and shape[-1] > 1

    def _types_for(self, output: Output, natural: DType) -> list[DType]:
        operator = self.operator
        others = list(output.also)
        if output.dtype == "promoted" and operator.typing is not Typing.SAME:
            others += [*operator.types, *FLOATS * (operator.typing is Typing.FLOATING)]
        return [each for each in dict.fromkeys([natural, *others]) if can_cast(natural, each)]


SKIPPED: Any = object()
"""In place of an optional output that the caller does not want."""
MISSING: Any = object()
"""In place of an output that the caller left null, which is an error only if the call would write it."""


def require_distinct(name: str, output: Layout) -> None:
    """No two indices may name one place. Only a view that interleaves its axes is refused wrongly."""
    reach = 1
    for stride, extent in sorted(zip(map(abs, output.strides), output.shape, strict=True)):
        if extent > 1 and stride < reach and 0 not in output.shape:
            raise invalid(f"`{name}` has strides that put several of its elements in one place")
        reach += stride * (extent - 1)
