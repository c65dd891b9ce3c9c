"""Functions that run on a core. Each call is traced into its caller."""

from __future__ import annotations

import ast
import enum
import inspect
import typing
from collections.abc import Callable
from functools import cached_property, partial, update_wrapper
from types import FunctionType, MethodType
from typing import Any

from ...errors import CompileError, type_name
from ...ir.arithmetic import as_expr
from ...ir.builder import current
from . import outside, scalars
from .builtins import ConstExpr
from .expressions import Inlinable
from .source import Source
from .statements import Frame

MAX_CALL_DEPTH = 32


class DeviceFunction(Inlinable):
    __name__: str

    def __init__(self, function: Callable[..., Any]) -> None:
        if not isinstance(function, FunctionType):
            raise TypeError(f"only a function can run on a core, not {type_name(function)}")
        update_wrapper(self, function)
        self.function = function
        self.source = Source(function)
        self.signature = inspect.signature(function)

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        return self if instance is None else MethodType(self, instance)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        raise TypeError(f"`{self.__name__}` runs on a core, so only a kernel can call it")

    @cached_property
    def constants(self) -> frozenset[str]:
        """The parameters that are annotated `ConstExpr`."""
        return frozenset(
            name for name, each in self.signature.parameters.items() if _is_constant(each.annotation)
        )

    def inline(self, *args: Any, **kwargs: Any) -> Any:
        builder = current()
        if builder.depth >= MAX_CALL_DEPTH:
            raise CompileError(
                f"Calls nest more than {MAX_CALL_DEPTH} deep; recursion must end at compile time."
            )
        try:
            given = self.signature.bind(*args, **kwargs).arguments
        except TypeError as error:
            raise CompileError(f"{self.__name__}: {error}.") from None
        frame = Frame(self.function, self.source)
        builder.depth += 1
        result = frame.run(
            {name: self._argument(each, given) for name, each in self.signature.parameters.items()}
        )
        builder.depth -= 1
        return result

    def _argument(self, parameter: inspect.Parameter, given: dict[str, Any]) -> Any:
        name = parameter.name
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            return given.get(name, () if parameter.kind is parameter.VAR_POSITIONAL else {})
        value = (
            given[name]
            if name in given
            else outside.read(parameter, name, partial(getattr, parameter, "default"))
        )
        if name in self.constants:
            return scalars.constant(outside.admit(value), f"`{name}` of {self.__name__}")
        # A number gets its C type even when it is known, so that the callee means the same for every caller.
        return (
            as_expr(value) if isinstance(value, int | float) and not isinstance(value, enum.Enum) else value
        )


def _is_constant(annotation: Any) -> bool:
    if isinstance(annotation, str):  # under `from __future__ import annotations`
        try:
            node = ast.parse(annotation.strip("'\""), mode="eval").body
        except SyntaxError:
            return False
        return ast.unparse(node.value if isinstance(node, ast.Subscript) else node).endswith(
            ConstExpr.__name__
        )
    return annotation is ConstExpr or typing.get_origin(annotation) is ConstExpr
