"""A core's own arrays of scalars, which can be indexed and changed at run time."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from ..check.kinds import Severity
from ..dtypes import DType
from ..errors import CompileError
from ..ir.access import ONE, Access
from ..ir.arithmetic import all_ones, cast
from ..ir.builder import let, load, store
from ..ir.expr import Expr
from .core import this_core
from .define import checked, forms, wide, within
from .signatures import Constant, Integer, Number
from .tensors import scratch

MAX_ARRAY_BYTES = 32 * 1024
"""The size of a core's stack."""


class Array(Sequence[Expr]):
    def __init__(self, dtype: DType, length: int) -> None:
        if not 0 < length * dtype.size <= MAX_ARRAY_BYTES:
            raise CompileError(
                f"An array of {dtype} has 1 to {MAX_ARRAY_BYTES // dtype.size} elements, not {length}."
            )
        self.dtype, self._length = dtype, length
        self._tensor = scratch(dtype, f"array{this_core().call_site()}", length * dtype.size)

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[Expr]:
        return map(self.__getitem__, range(self._length))

    @checked
    def __getitem__(self, index: Integer) -> Expr:  # type: ignore[override]
        return load(self._element(index))

    @checked
    def __setitem__(self, index: Integer, value: Number) -> None:
        store((), (self._element(index), cast(value, self.dtype)))

    def fill(self, value: Expr) -> None:
        store([self._length], (self._tensor.access("array", [ONE]), let(value)))

    def _element(self, index: Integer) -> Access:
        within("index", wide(index), 0, self._length - 1, Severity.FATAL)
        return self._tensor.access("array", at=wide(index) * self.dtype.size)


def _of_length(dtype: DType, length: Constant, /, fill_value: Number | None = None) -> Array:
    """An array of one value; without one, every bit is set."""
    made = Array(dtype, length)
    made.fill(all_ones(dtype) if fill_value is None else cast(fill_value, dtype))
    return made


def _of_values(dtype: DType, values: Sequence[Number], /) -> Array:
    made = Array(dtype, len(values))
    for index, value in enumerate(values):
        made[index] = value
    return made


array: Any = forms("array", "S", _of_length, _of_values, where="anywhere")
