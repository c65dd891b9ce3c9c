"""An executor: a planned operator call, and the device addresses that it is bound to."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from ..check.kinds import Severity
from ..drivers import Driver
from ..drivers.thread import selected_device
from ..errors import AclError
from ..memory.space import GLOBAL_MEMORY, Place, Site
from ..ops.rules import blamed, invalid, require
from ..runtime.contexts import working_context
from ..runtime.faults import described, fault, report, shown, user_site
from ..runtime.hazards import Uses, note
from ..status import Status
from .arguments import Handle, device_bytes, integer, live, within
from .descriptors import aclTensor, aclTensorList
from .plans import DevicePlan, camel

INVALID = Status.ACLNN_ERR_PARAM_INVALID
_ALIGNMENT = 32


def in_c_names(operator: str, error: AclError) -> AclError:
    if error.kind:  # it has C names already, and quotes the user's own
        return AclError(error.code, f"{operator}: {error.message}", error.kind)
    message = re.sub("`[a-z][a-z0-9_]*", lambda match: camel(match[0]), error.message)
    return blamed(operator, AclError(error.code, message))


class Binding(NamedTuple):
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
    place = GLOBAL_MEMORY.find(binding.address) or device_bytes(camel(name), binding.address, 0, INVALID)
    allocation, offset = within(name, place, binding.offset + nbytes, INVALID)
    if offset % alignment:
        raise invalid(f"the address of `{name}` is not a multiple of {alignment}")
    try:
        allocation.on(driver, f"`{name}`")
    except ValueError as error:
        raise invalid(str(error)) from None
    return Place(allocation, offset + binding.offset) if binding.offset else place


class _Placed(NamedTuple):
    places: list[Place | None]
    addresses: list[int]
    uses: Uses


@dataclass(frozen=True, eq=False)
class BoundPlan:
    """What a first phase works out. The executors of equal calls share it."""

    plan: DevicePlan
    bindings: list[Binding]
    """One for each of the plan's slots. An argument that is written in place has the same one twice."""
    inputs: list[list[Binding | None]]
    """For each tensor parameter, its tensor or its list's."""
    outputs: list[list[Binding | None]]

    def placed(self, allow_null: bool = False) -> _Placed:
        """Where each tensor is now: memory can be freed, and a null address bound, after the first phase."""
        plan, known, key = self.plan, GLOBAL_MEMORY.calls, (self, selected_device())
        placed: _Placed | None = known.get(key)
        if placed is None:
            places = [
                place_of(binding, span.stop, slot.layout.dtype.size, plan.backend.driver)
                if span and not (allow_null and binding.address is None)
                else None
                for binding, span, slot in zip(self.bindings, plan.spans, plan.slots, strict=True)
            ]
            placed = _Placed(places, [each.real_address if each else 0 for each in places], plan.uses(places))
            if not allow_null or None not in [each.address for each in self.bindings]:
                known.keep(key, placed)
        return placed

    def with_workspace(self, placed: _Placed, workspace: Place) -> _Placed:
        for binding, start, span in zip(self.bindings, placed.addresses, self.plan.spans, strict=True):
            if span and -span.stop < start - workspace.real_address < self.plan.workspace:
                raise invalid(f"`workspace` overlaps `{binding.name}`")
        places = [*placed.places, workspace]
        return _Placed(places, [*placed.addresses, workspace.real_address], self.plan.uses(places))


@dataclass(eq=False)
class aclOpExecutor(Handle):
    bound: BoundPlan
    repeatable: bool = False
    ended: Site | None = None
    """The call that used it up or destroyed it."""
    has_run: bool = False

    def _check_reuse(self) -> None:
        is_spent = self.has_run and not self.repeatable
        problem = (
            f"`executor` has {'run already' if is_spent else 'been destroyed'}, at {shown(self.ended)}\n"
            "Get another from the first phase, or call aclSetAclOpExecutorRepeatable and destroy it last."
        )
        report(fault("executor-reuse", INVALID, problem), Severity.ERROR if is_spent else Severity.FATAL)

    def _workspace(self, workspace: int | None, size: int) -> Place | None:
        """None if it is too small, and the check level lets the call go on with memory of its own."""
        plan = self.bound.plan
        needed, code = plan.workspace, INVALID
        address = 0 if workspace is None else integer("workspace", workspace, 0, INVALID)
        asked = f"and the first phase asked for {needed}"
        if size < needed:
            problem = f"`workspaceSize` is {size}, {asked}"
        elif not address:
            problem, code = f"`workspace` has no address, {asked} bytes", Status.ACLNN_ERR_PARAM_NULLPTR
        else:
            place = place_of(Binding("workspace", address, 0), 0, _ALIGNMENT, plan.backend.driver)
            if place.room >= needed:
                return place
            problem = f"`workspace` needs {needed} bytes, and has the last {place.room} of "
            problem += described(place.allocation)
        problem += ".\nAllocate and pass the size that the first phase gives."
        report(fault("workspace-too-small", code, problem), Severity.UNSAFE)
        return None

    def run(self, name: str, workspace: int | None, size: int, stream: Any) -> None:
        if self.destroyed:
            self._check_reuse()
        plan, placed, size = self.bound.plan, self.bound.placed(), integer("workspaceSize", size, 0, INVALID)
        scratch = self._workspace(workspace, size) if plan.workspace else None
        plan.check_outputs(placed.addresses)
        if scratch:
            placed = self.bound.with_workspace(placed, scratch)
        run = plan.run_with_own_workspace if plan.workspace and not scratch else plan.run

        def work(handle: object) -> None:
            try:
                run(placed.addresses.copy(), handle)
            except AclError as error:  # it may be raised by a later call, which knows nothing of this one
                raise in_c_names(plan.name, error) from None

        queue, site = working_context().stream(stream), user_site(4)
        note(queue.timeline, name, site, placed.uses)
        queue.submit(plan.backend.driver, work)
        self.destroyed, self.has_run, self.ended = not self.repeatable, True, site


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
    _executor(executor).destroyed, executor.ended = True, user_site()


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
    moved = [
        each._replace(address=tensor.address) if each.tensor is tensor else each
        for each in executor.bound.bindings
    ]
    executor.bound = replace(executor.bound, bindings=moved)


def _setters(side: str, *groups: str) -> dict[str, Any]:
    def parameters(executor: aclOpExecutor) -> list[list[Binding | None]]:
        return [each for group in groups for each in getattr(_executor(executor).bound, group)]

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
