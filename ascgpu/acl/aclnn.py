"""The two-phase aclnn calls, made from the operator table."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Hashable, Iterator, Mapping
from functools import cache
from types import NoneType
from typing import Any

from ..backends.interface import Backend
from ..drivers.libraries import Layout
from ..drivers.thread import selected_device
from ..errors import AclError
from ..memory.space import GLOBAL_MEMORY
from ..ops.parameters import Kind, Parameter
from ..ops.plans import PLANS, remember
from ..ops.rules import invalid, require
from ..ops.table import Operator, Output, operators
from ..ops.tracing import MISSING, SKIPPED
from ..runtime.selection import current_backend
from .arguments import live
from .constants import DTYPES, PLAIN_FORMATS, VALUES, aclDataType
from .descriptors import aclIntArray, aclScalar, aclTensor, aclTensorList
from .executors import CALLS, INVALID, Binding, BoundPlan, aclOpExecutor, in_c_names
from .plans import DevicePlan, camel

_CHANNELS_FIRST = PLAIN_FORMATS - {VALUES[f"ACL_FORMAT_{name}"] for name in ("NHWC", "HWCN", "NDHWC")}
_DESCRIPTORS = {aclTensor, aclScalar, aclIntArray}
_LITERALS = {bool, int, float, str, bytes, NoneType, aclDataType}
FIRST_PHASE = "GetWorkspaceSize"


def keyword(name: str) -> str:
    """A parameter's C name, but for the underscore that keeps `lambda_` from being Python's."""
    return camel(name) + "_" * name.endswith("_")


def c_parameters(operator: Operator) -> list[Parameter | Output]:
    """The first phase's, in order."""
    inputs = [each for each in operator.parameters if not each.from_output]
    last = [each for each in inputs if each.name == operator.trailing]
    return [*(each for each in inputs if each not in last), *operator.separate_outputs, *last]


class _Tensors:
    """Reads the descriptors of one call."""

    def __init__(self, operator: Operator) -> None:
        self._formats = _CHANNELS_FIRST if operator.channels_first else PLAIN_FORMATS
        self.bindings: dict[str, list[Binding | None]] = {}

    def describe(self, name: str, value: Any, many: bool) -> Any:
        bindings = self.bindings[name] = []
        if not many or value is None:
            return self._layout(name, value, bindings)
        members = enumerate(live(name, value, aclTensorList, INVALID).tensors)
        return [self._layout(f"{name}[{index}]", each, bindings) for index, each in members]

    def _layout(self, name: str, tensor: Any, bindings: list[Binding | None]) -> Layout | None:
        if tensor is None:
            bindings.append(None)
            return None
        dtype = live(name, tensor, aclTensor, INVALID).dtype
        if tensor.format not in self._formats:
            allowed = ", ".join(sorted(each.name for each in self._formats))
            raise invalid(
                f"`{name}` has format {tensor.format.name}, which is not implemented; use {allowed}"
            )
        bindings.append(Binding(name, tensor.address, tensor.offset * dtype.size, tensor))
        return Layout(dtype, tensor.shape, tensor.strides)


def _plain(parameter: Parameter, value: Any) -> Any:
    name = parameter.name
    if value is None:
        return None
    if parameter.kind is Kind.SCALAR:
        return live(name, value, aclScalar, INVALID).value
    if parameter.kind is Kind.INTS:
        return live(name, value, aclIntArray, INVALID).values
    if parameter.kind is Kind.DTYPE:
        require(
            isinstance(value, int) and value in DTYPES,
            f"`{name}` is {value!r}, which is no aclDataType that is implemented",
        )
        return DTYPES[value]
    return parameter.plain(value.decode(errors="replace") if isinstance(value, bytes) else value)


def _first_phase(operator: Operator, given: Mapping[str, Any], backend: Backend) -> BoundPlan:
    tensors = _Tensors(operator)
    arguments = {
        each.name: tensors.describe(each.name, given[each.name], each.kind is Kind.TENSORS)
        if each.holds_tensors
        else _plain(each, given.get(each.name))
        for each in operator.parameters
    }
    inputs, outputs = list(tensors.bindings.values()), []
    for each in operator.outputs:
        in_place = each.name in arguments
        layout = (
            arguments[each.name] if in_place else tensors.describe(each.name, given[each.name], each.many)
        )
        if isinstance(layout, list):
            layout = [member or MISSING for member in layout]
        outputs.append(layout if layout is not None else SKIPPED if each.optional or in_place else MISSING)
    key = (operator, backend, *map(_hashable, (*arguments.values(), *outputs)))
    plan = PLANS.get(key) or remember(key, DevicePlan(operator, list(arguments.values()), outputs, backend))
    assert isinstance(plan, DevicePlan)
    named = {each.name: each for group in tensors.bindings.values() for each in group if each}
    written = [tensors.bindings[each.name] for each in operator.outputs]
    bound = BoundPlan(plan, [named[slot.name] for slot in plan.slots], inputs, written)
    bound.placed(allow_null=True)
    return bound


def _state(argument: Any) -> Hashable:
    """It is equal only for the same argument, unchanged."""
    kind = type(argument)
    if kind in _DESCRIPTORS:
        return argument, *vars(argument).values()
    if kind is aclTensorList:
        return argument, argument.destroyed, *map(_state, argument.tensors)
    return (kind, repr(argument)) if kind in _LITERALS else object()


def _hashable(value: Any) -> Any:
    """`==` does not tell 1 from 1.0, or 0.0 from -0.0."""
    return (
        tuple(value)
        if isinstance(value, list)
        else repr(value)
        if isinstance(value, int | float | complex)
        else value
    )


def _get_workspace_size(operator: Operator) -> Callable[..., tuple[int, aclOpExecutor]]:
    names = [each.name for each in c_parameters(operator)]
    signature = inspect.Signature(
        [inspect.Parameter(keyword(each), inspect.Parameter.POSITIONAL_OR_KEYWORD) for each in names]
    )

    def get_workspace_size(*args: Any, **kwargs: Any) -> tuple[int, aclOpExecutor]:
        if kwargs or len(args) != len(names):
            args = signature.bind(*args, **kwargs).args
        backend, known = current_backend(), GLOBAL_MEMORY.calls
        key = operator, backend, selected_device(), *map(_state, args)
        if (bound := known.get(key)) is None:
            try:
                bound = _first_phase(operator, dict(zip(names, args, strict=True)), backend)
            except AclError as error:
                raise in_c_names(operator.name, error) from None
            known.keep(key, bound)
        return bound.plan.workspace, aclOpExecutor(bound)

    get_workspace_size.__signature__ = signature  # type: ignore[attr-defined]
    get_workspace_size.__doc__ = (
        f"{operator.function.__doc__}\n\nThis checks the call, and gives the workspace size and an executor."
    )
    return get_workspace_size


def _second_phase(operator: Operator) -> Callable[..., None]:
    name = f"aclnn{operator.name}"

    def run(workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any) -> None:
        """Queue the work that the first phase checked. This uses the executor up, unless it is repeatable."""
        try:
            if not isinstance(executor, aclOpExecutor) or executor.bound.plan.name != operator.name:
                made_for = live("executor", executor, aclOpExecutor, INVALID).bound.plan.name
                raise invalid(f"`executor` is one for aclnn{made_for}")
            executor.run(name, workspace, workspaceSize, stream)
        except AclError as error:
            raise in_c_names(operator.name, error) from None

    return run


class _Functions(Mapping[str, Callable[..., Any]]):
    """Each is made when it is first asked for."""

    def __getitem__(self, name: str) -> Callable[..., Any]:
        return CALLS[name] if not name.startswith("aclnn") else _function(name)

    def __iter__(self) -> Iterator[str]:
        yield from CALLS
        yield from (f"aclnn{name}{phase}" for name in operators() for phase in (FIRST_PHASE, ""))

    def __len__(self) -> int:
        return len(CALLS) + 2 * len(operators())


@cache
def _function(name: str) -> Callable[..., Any]:
    operator = operators()[name.removeprefix("aclnn").removesuffix(FIRST_PHASE)]
    function = _get_workspace_size(operator) if name.endswith(FIRST_PHASE) else _second_phase(operator)
    function.__name__ = function.__qualname__ = name
    return function


FUNCTIONS = _Functions()
