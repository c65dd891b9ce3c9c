"""The two-phase aclnn calls, made from the operator table."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from ..drivers import Driver
from ..errors import AclError
from ..ops.entry import Operator, Shaped
from ..ops.execution import execute
from ..ops.table import OPERATORS
from ..ops.task import Task
from ..ops.views import View
from ..runtime.selection import current_backend
from ..runtime.streams import handle_of
from ..status import Status
from .arguments import Handle, device_bytes, integer, live
from .constants import PLAIN_FORMATS
from .descriptors import aclScalar, aclTensor
from .session import checked_stream

_INVALID = Status.ACLNN_ERR_PARAM_INVALID


@dataclass(eq=False)
class aclOpExecutor(Handle):
    name: str
    task: Task
    tensors: list[tuple[str, aclTensor]]
    """The inputs, then the output."""


def _relative(tensor: aclTensor) -> View:
    size = tensor.dtype.size
    return View(
        tensor.offset * size, tensor.dtype, tensor.shape, tuple(size * each for each in tensor.strides)
    )


def _view(name: str, tensor: aclTensor, driver: Driver) -> View:
    view = _relative(tensor)
    if 0 in view.shape:
        return view
    if tensor.address is None:
        raise AclError(Status.ACLNN_ERR_PARAM_NULLPTR, f"`{name}` has no address")
    place = device_bytes(name, tensor.address, view.span[1], _INVALID)
    if place.offset % tensor.dtype.size:
        raise AclError(_INVALID, f"the address of `{name}` is not a multiple of its element's size")
    try:
        place.allocation.on(driver, f"`{name}`")
    except ValueError as error:
        raise AclError(_INVALID, str(error)) from None
    return view._replace(address=place.real_address + view.address)


def _pair(operator: Operator, in_place: bool) -> Iterator[Callable[..., Any]]:
    name = f"aclnn{'Inplace' * in_place}{operator.name}"
    inputs = ["selfRef", *operator.tensors[1:]] if in_place else operator.tensors
    output = inputs[0] if in_place else "out"
    names = dict.fromkeys([*inputs, *operator.scalars, output])
    signature = inspect.Signature(
        [inspect.Parameter(each, inspect.Parameter.POSITIONAL_OR_KEYWORD) for each in names]
    )

    def get_workspace_size(*args: Any, **kwargs: Any) -> tuple[int, aclOpExecutor]:
        given = signature.bind(*args, **kwargs).arguments
        tensors = [(each, live(each, given[each], aclTensor, _INVALID)) for each in (*inputs, output)]
        scalars = [live(each, given[each], aclScalar, _INVALID).value for each in operator.scalars]
        *sources, target = (tensor for _, tensor in tensors)
        task = operator.plan(
            [Shaped(each.dtype, each.shape) for each in sources], scalars, Shaped(target.dtype, target.shape)
        )
        operator.require_distinct(output, _relative(target))
        for each, tensor in tensors:
            if tensor.format not in PLAIN_FORMATS:
                raise operator.invalid(f"`{each}` has format {tensor.format.name}, and must be ACL_FORMAT_ND")
            _view(each, tensor, current_backend().driver)
        return 0, aclOpExecutor(name, task, tensors)

    def run(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None:
        if isinstance(executor, aclOpExecutor) and executor.destroyed:
            raise AclError(
                _INVALID, f"{name}: the executor has run already; get another from the first phase"
            )
        if live("executor", executor, aclOpExecutor, _INVALID).name != name:
            raise AclError(_INVALID, f"{name}: the executor is one for {executor.name}")
        integer("workspaceSize", workspaceSize, 0, _INVALID)
        backend = current_backend()
        handle = handle_of(checked_stream(stream), backend.driver)
        *sources, target = (_view(each, tensor, backend.driver) for each, tensor in executor.tensors)
        executor.destroyed = True
        execute(executor.task, sources, target, backend, handle)

    get_workspace_size.__signature__ = signature  # type: ignore[attr-defined]
    get_workspace_size.__doc__ = f"{operator.formula.__doc__} Gives the workspace size and an executor."
    run.__doc__ = "Queue the work that the first phase checked. This uses the executor up."
    for function, suffix in ((get_workspace_size, "GetWorkspaceSize"), (run, "")):
        function.__name__ = function.__qualname__ = name + suffix
        yield function


FUNCTIONS = {
    function.__name__: function
    for operator in OPERATORS.values()
    for in_place in {False, operator.in_place}
    for function in _pair(operator, in_place)
}
