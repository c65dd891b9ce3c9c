"""The op types of the single-operator API. Each adapts a graph prototype to the operators in `families`."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from typing import Any, NamedTuple, TypeVar

from ...dtypes import DType
from ..parameters import Parameter
from ..table import Operator, Output, Typing

_F = TypeVar("_F", bound=Callable[..., Any])


class OpType(NamedTuple):
    operator: Operator
    inputs: int
    """So many of its first parameters are inputs. One that is no tensor takes that input's values."""
    lanewise: bool

    @property
    def attributes(self) -> list[Parameter]:
        rest = self.operator.parameters[self.inputs :]
        return [each for each in rest if not each.from_output and each.name not in ("formats", "out_shape")]


_ENTERED: dict[str, OpType] = {}


def op_type(
    names: str,
    types: Sequence[DType],
    inputs: int,
    typing: Typing = Typing.SAME,
    *,
    outputs: Sequence[Output | str] = ("y",),
    lanewise: bool = False,
) -> Callable[[_F], _F]:
    """Enter a function under each of some names. After its inputs come its attributes, by their own names.

    Three more parameters are filled from the descriptions, if it has them: `out_shape` and a keyword-only
    `dtype` from the first output's, and `formats`, which names the format of each input that is given and
    then of each output, with spaces between. Without that last one it only gets formats that are plainly
    row-major; but a `lanewise` one takes any, if all its tensors share a format and a shape.
    """

    def enter(function: _F) -> _F:
        results = tuple(Output(each) if isinstance(each, str) else each for each in outputs)
        for name in names.split():
            assert name not in _ENTERED, name
            operator = Operator(name, function, tuple(types), typing, results, None, False)
            _ENTERED[name] = OpType(operator, inputs, lanewise)
        return function

    return enter


@cache
def op_types() -> Mapping[str, OpType]:
    for module in iter_modules(__path__):
        import_module(f"{__name__}.{module.name}")
    return _ENTERED
