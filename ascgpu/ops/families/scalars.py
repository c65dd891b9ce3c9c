"""How a number meets a tensor where wrapping, or keeping its extra precision, would give a wrong answer."""

from __future__ import annotations

from ...dtypes import DType
from .. import rules, xp
from ..lazy.tensor import Tensor


def held(name: str, number: float, dtype: DType) -> Tensor:
    """A number in the type that arithmetic on `dtype` is done in. An integer type must be able to hold it."""
    fits = not dtype.is_integer or dtype.limits[0] <= number <= dtype.limits[1]
    rules.require(fits, f"`{name}` is {number}, which {dtype} cannot hold")
    return xp.astype(number, xp.working_type(dtype))


def require_storable(name: str, number: complex, dtype: DType) -> None:
    rules.require(dtype.kind == "complex" or not number.imag, f"`{name}` is {number}, and {dtype} is real")


def filling(name: str, number: complex, dtype: DType) -> Tensor:
    """A number that is to be stored, converted as `Cast` would, except that it keeps any imaginary part."""
    require_storable(name, number, dtype)
    return xp.astype(number, dtype)
