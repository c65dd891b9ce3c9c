"""An element-wise call once its arguments have been checked, and the arithmetic of one of its lanes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from ..dtypes import DType
from ..formulas import Complex, convert
from .promotion import working_type


class Recipe(NamedTuple):
    """All that decides the arithmetic."""

    name: str
    formula: Callable[..., Any]
    inputs: tuple[DType, ...]
    promoted: DType
    output: DType
    ones: tuple[bool, ...]
    """For each scalar, whether it is 1, and so need not be passed."""

    @property
    def output_parts(self) -> int:
        return 2 if self.output.kind == "complex" else 1

    def apply(self, tensors: Sequence[Any], scalars: Sequence[Any]) -> list[Any]:
        """From the real parts of the tensors and of the scalars that are passed to those of the result."""
        working = working_type(self.promoted)
        tensor_parts, scalar_parts = iter(tensors), iter(scalars)
        arguments = [
            convert(convert(_take(tensor_parts, each), self.promoted), working) for each in self.inputs
        ]
        arguments += [1 if one else _take(scalar_parts, working) for one in self.ones]
        result = convert(convert(self.formula(*arguments), self.promoted), self.output)
        return [result.real, result.imag] if isinstance(result, Complex) else [result]


def _take(parts: Any, dtype: DType) -> Any:
    return Complex(next(parts), next(parts)) if dtype.kind == "complex" else next(parts)


class Task(NamedTuple):
    recipe: Recipe
    shape: tuple[int, ...]
    scalars: tuple[Any, ...]
    """The real parts of those that are passed, as NumPy scalars of the working type."""
