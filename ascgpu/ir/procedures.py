"""Making and calling procedures: code that a pass needs in many places, and that is compiled once."""

from __future__ import annotations

import inspect
from collections.abc import Callable

from ..dtypes import int64
from .access import ZERO
from .arithmetic import cast
from .builder import Builder, emit
from .expr import Expr, Input, Value, Var
from .simplify import simplify
from .statements import Assign, Call, Program


def procedure(trace: Callable[..., Value | None]) -> Callable[..., Expr]:
    """A function that emits a call. The arguments and the result are int64; the result of None is 0.

    The body may use no variable from outside and no register, report nothing, and must end soon. None of its
    maps may write what another of its lanes reads. No other statement may write a memory that it touches.
    """
    parameters = [Input(name, int64) for name in inspect.signature(trace).parameters]
    result = Var("result", int64)
    with Builder().active() as builder:
        value = trace(*parameters)
        emit(Assign(result, ZERO if value is None else cast(value, int64)))
    body = simplify(Program(trace.__name__, parameters, builder.body, result))

    def call(*arguments: Value) -> Expr:
        target = Var(trace.__name__, int64)
        emit(Call(target, body, tuple(cast(each, int64) for each in arguments)))
        return target

    return call
