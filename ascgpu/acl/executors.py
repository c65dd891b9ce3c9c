"""An executor: a planned operator call, and the device addresses that it is bound to."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Any

from ..drivers import Driver
from ..errors import AclError
from ..memory.space import Place
from ..ops.plans import Plan
from ..ops.rules import blamed, invalid, require
from ..status import Status
from .arguments import Handle, device_bytes, integer, live
from .descriptors import aclTensor, aclTensorList
from .streams import submit

INVALID = Status.ACLNN_ERR_PARAM_INVALID
_ALIGNMENT = 32


def camel(name: str) -> str:
    return re.sub("_(.?)", lambda match: match[1].upper(), name)


def in_c_names(operator: str, error: AclError) -> AclError:
    message = re.sub("`[a-z][a-z0-9_]*", lambda match: camel(match[0]), error.message)
    return blamed(operator, AclError(error.code, message))


@dataclass(eq=False, slots=True)
class Binding:
    """Where one of a call's tensors is."""

    name: str
    address: int | None
    offset: int
    """In bytes."""
    tensor: aclTensor | None = None


def place_of(binding: Binding, nbytes: int, alignment: int, driver: Driver) -> Place:
    name = binding.name
    if binding.address is None:
        raise AclError(Status.ACLNN_ERR_PARAM_NULLPTR, f"`{name}` has no address")
    allocation, offset = device_bytes(name, binding.address, binding.offset + nbytes, INVALID)
    if offset % alignment:
        raise invalid(f"the address of `{name}` is not a multiple of {alignment}")
    try:
        return Place(allocation.on(driver, f"`{name}`"), offset + binding.offset)
    except ValueError as error:
        raise invalid(str(error)) from None


@dataclass(eq=False)
class aclOpExecutor(Handle):
    plan: Plan
    bindings: list[Binding]
    """One for each of the plan's slots. An argument that is written in place has the same one twice."""
    inputs: list[list[Binding | None]]
    """For each tensor parameter, its tensor or its list's."""
    outputs: list[list[Binding | None]]
    repeatable: bool = False

    def places(self, allow_null: bool = False) -> list[Place | None]:
        """Where each tensor is now: memory can be freed, and a null address bound, after the first phase."""
        plan = self.plan
        return [
            place_of(binding, span.stop, slot.layout.dtype.size, plan.backend.driver)
            if span and not (allow_null and binding.address is None)
            else None
            for binding, span, slot in zip(self.bindings, plan.spans, plan.slots, strict=True)
        ]

    def _require_apart(self, addresses: list[int]) -> None:
        for binding, start, span in zip(self.bindings, addresses, self.plan.spans, strict=False):
            if span and -span.stop < start - addresses[-1] < self.plan.workspace:
                raise invalid(f"`workspace` overlaps `{binding.name}`")

    def run(self, workspace: int | None, size: int, stream: Any) -> None:
        plan, places = self.plan, self.places()
        if integer("workspaceSize", size, 0, INVALID) < plan.workspace:
            raise invalid(f"`workspaceSize` is {size}, and the first phase asked for {plan.workspace}")
        if plan.workspace:
            address = None if workspace is None else integer("workspace", workspace, 0, INVALID) or None
            places.append(
                place_of(Binding("workspace", address, 0), plan.workspace, _ALIGNMENT, plan.backend.driver)
            )
        addresses = [0 if place is None else place.real_address for place in places]
        plan.check_outputs(addresses)
        if plan.workspace:
            self._require_apart(addresses)

        def work(handle: object, _alive: object = places) -> None:
            try:
                plan.run(addresses, handle)
            except AclError as error:  # it may be raised by a later call, which knows nothing of this one
                raise in_c_names(plan.name, error) from None

        for at in range(plan.first_output, len(plan.slots)):
            if place := places[at]:
                place.note_written(plan.spans[at].stop)
        submit(stream, work, plan.backend.driver)
        self.destroyed = not self.repeatable


def _executor(executor: aclOpExecutor) -> aclOpExecutor:
    return _given("executor", executor, aclOpExecutor)  # type: ignore[no-any-return]


def _given(name: str, handle: Any, kind: type) -> Any:
    if handle is None:
        raise AclError(Status.ACLNN_ERR_INNER_NULLPTR, f"`{name}` is None")
    return live(name, handle, kind, INVALID)


def aclSetAclOpExecutorRepeatable(executor: aclOpExecutor) -> None:
    """Let the second phase run any number of times, until `aclDestroyAclOpExecutor`."""
    _executor(executor).repeatable = True


def aclDestroyAclOpExecutor(executor: aclOpExecutor) -> None:
    _executor(executor).destroyed = True


def _chosen(name: str, index: int, choices: list[Any]) -> Any:
    require(
        integer(name, index, 0, INVALID) < len(choices),
        f"`{name}` is {index}, and must be below {len(choices)}",
    )
    return choices[index]


def _rebind(executor: aclOpExecutor, binding: Binding | None, tensor: aclTensor | None, addr: int) -> None:
    require(executor.repeatable, "`executor` is not repeatable; call aclSetAclOpExecutorRepeatable first")
    if binding is None or tensor is None:
        raise invalid("the tensor at that index was None in the first phase")
    if addr is None:
        raise AclError(Status.ACLNN_ERR_INNER_NULLPTR, "`addr` is None")
    require(integer("addr", addr, 1, INVALID) % _ALIGNMENT == 0, f"`addr` is not a multiple of {_ALIGNMENT}")
    require(tensor is binding.tensor, f"this is not the one that was `{binding.name}` in the first phase")
    tensor.address = int(addr)
    for each in executor.bindings:
        if each.tensor is tensor:
            each.address = tensor.address


def _setters(side: str, *groups: str) -> dict[str, Any]:
    def parameters(executor: aclOpExecutor) -> list[list[Binding | None]]:
        return [each for group in groups for each in getattr(_executor(executor), group)]

    def set_tensor(executor: aclOpExecutor, index: int, tensor: aclTensor, addr: int) -> None:
        """Move a tensor of a repeatable executor. The index counts tensors, with lists flattened."""
        flattened = [binding for each in parameters(executor) for binding in each]
        _rebind(executor, _chosen("index", index, flattened), _given("tensor", tensor, aclTensor), addr)

    def set_member(
        executor: aclOpExecutor, irIndex: int, relativeIndex: int, tensors: aclTensorList, addr: int
    ) -> None:
        """Move a member of a list. `irIndex` counts the parameters that are tensors or lists."""
        binding = _chosen("relativeIndex", relativeIndex, _chosen("irIndex", irIndex, parameters(executor)))
        members = list(_given("tensors", tensors, aclTensorList).tensors)
        _rebind(executor, binding, _chosen("relativeIndex", relativeIndex, members), addr)

    functions = {f"aclSet{side}TensorAddr": set_tensor, f"aclSetDynamic{side}TensorAddr": set_member}
    for name, function in functions.items():
        function.__name__ = function.__qualname__ = name
    return functions


CALLS = {
    **{each.__name__: each for each in (aclSetAclOpExecutorRepeatable, aclDestroyAclOpExecutor)},
    **_setters("Input", "inputs"),
    **_setters("Output", "outputs"),
    **_setters("", "inputs", "outputs"),
}
