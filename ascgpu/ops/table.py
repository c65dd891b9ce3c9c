"""The operator table. One entry gives the array function, the aclnn pair and the in-place twin."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeAlias

from ..dtypes import DType
from .entry import Operator
from .on_arrays import array_function

Tensor: TypeAlias = Any
Scalar: TypeAlias = Any
"""A formula's annotations say which of its parameters are which. Tensors come first."""

OPERATORS: dict[str, Operator] = {}


def elementwise(
    name: str, types: tuple[DType, ...], *, in_place: bool = False
) -> Callable[[Any], Callable[..., Any]]:
    """Enter a formula in the table, and put the operator's array function in its place."""

    def enter(formula: Callable[..., Any]) -> Callable[..., Any]:
        OPERATORS[name] = Operator(name, formula, types, in_place)
        return array_function(OPERATORS[name])

    return enter
