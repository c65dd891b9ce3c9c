"""An operator as a function on NumPy and CuPy arrays."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any

import numpy as np

from .. import dtypes
from ..drivers import Driver, home_of
from ..dtypes import DType
from ..errors import AclError, type_name
from ..memory.arrays import is_aligned, is_writable, move
from ..runtime.selection import current_backend
from ..status import Status
from .entry import Operator, Shaped
from .execution import execute
from .views import View


def array_function(operator: Operator) -> Callable[..., Any]:
    parameters = operator.signature.parameters
    defaults = [each.default for each in parameters.values() if each.default is not each.empty]
    required, split = len(parameters) - len(defaults), len(operator.tensors)

    @wraps(operator.formula)
    def function(*args: Any, out: Any = None, **kwargs: Any) -> Any:
        if kwargs or not required <= len(args) <= len(parameters):
            bound = operator.signature.bind(*args, **kwargs)
            bound.apply_defaults()
            args = bound.args
        values = [*args, *defaults[len(args) - required :]]
        return _call(operator, values[:split], values[split:], out)

    out = inspect.Parameter("out", inspect.Parameter.KEYWORD_ONLY, default=None)
    function.__signature__ = operator.signature.replace(parameters=[*parameters.values(), out])  # type: ignore[attr-defined]
    return function


def _call(operator: Operator, arrays: list[Any], scalars: list[Any], out: Any) -> Any:
    described = [_describe(operator, *each) for each in zip(operator.tensors, arrays, strict=True)]
    numbers = [_number(operator, *each) for each in zip(operator.scalars, scalars, strict=True)]
    task = operator.plan(described, numbers, None if out is None else _describe(operator, "out", out))
    if out is not None and not is_writable(out):
        raise operator.invalid("`out` is read-only")
    if out is not None and not out.flags.c_contiguous:
        operator.require_distinct("out", View(0, task.recipe.output, out.shape, out.strides))
    backend = current_backend()
    driver, home = backend.driver, home_of(arrays[0] if out is None else out)
    assert home is not None
    direct = out is not None and home is driver and is_aligned(out)
    result = out if direct else driver.xp.empty(task.shape, task.recipe.output.numpy)
    inputs = [move(array, driver) for array in arrays]
    views = [_view(array, each.dtype, driver) for array, each in zip(inputs, described, strict=True)]
    target = _view(result, task.recipe.output, driver)
    execute(task, views, target, backend, None)
    if out is None or direct:
        return move(result, home)
    out[...] = move(result, home)
    return out


def _describe(operator: Operator, name: str, array: Any) -> Shaped:
    if array is None:
        raise AclError(Status.ACLNN_ERR_PARAM_NULLPTR, f"{operator.name}: `{name}` is None")
    if home_of(array) is None:
        raise TypeError(f"{operator.name}: `{name}` must be a NumPy or CuPy array, not {type_name(array)}")
    try:
        return Shaped(dtypes.of(array.dtype), array.shape)
    except TypeError as error:
        raise operator.invalid(f"`{name}`: {error}") from None


def _number(operator: Operator, name: str, scalar: Any) -> Any:
    number = scalar.item() if isinstance(scalar, np.generic) else scalar
    if type(number) not in (bool, int, float, complex):
        raise TypeError(f"{operator.name}: `{name}` must be a number, not {type_name(scalar)}")
    return number


def _view(array: Any, dtype: DType, driver: Driver) -> View:
    return View(driver.address(array), dtype, array.shape, array.strides)
