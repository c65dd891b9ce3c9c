"""Running a model on data buffers."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ...errors import AclError
from ...runtime.contexts import working_context
from ...runtime.faults import user_site
from ...runtime.hazards import note
from ...runtime.selection import current_backend
from ...runtime.timelines import observe
from ...status import Status
from ..arguments import all_live, invalid
from ..descriptors import aclDataBuffer
from ..executors import Binding, place_of
from ..streams import aclrtSynchronizeStream
from .built_in import Translation, infer, prepare, value_inputs
from .descriptions import ANY_RANK, UNKNOWN, Spec, bytes_of
from .models import Model, Signature


class Operand(NamedTuple):
    name: str
    spec: Spec
    data: Any
    size: int
    on_host: bool = False

    @property
    def is_from_host(self) -> bool:
        return self.on_host or self.spec.const is not None

    def content(self) -> bytes:
        const = self.spec.const
        return (
            const
            if const is not None
            else bytes_of(self.name, self.data, self.spec.nbytes)
            if self.spec.nbytes
            else b""
        )

    def address(self) -> int | None:
        if not isinstance(self.data, int | np.integer | None):
            raise invalid(
                f"`{self.name}` must hold a device address; an input on the host needs aclSetTensorPlaceMent"
            )
        return None if self.data is None else int(self.data)

    def check_size(self) -> Operand:
        if self.size < self.spec.nbytes and self.spec.const is None:
            raise invalid(
                f"`{self.name}` has {self.size} bytes, and its description needs {self.spec.nbytes}"
            )
        return self


def buffers_of(name: str, buffers: Iterable[aclDataBuffer]) -> tuple[aclDataBuffer, ...]:
    return all_live(name, buffers, aclDataBuffer)


def operands(
    name: str, given: Sequence[aclDataBuffer], specs: Sequence[Spec], on_host: Sequence[bool] = ()
) -> list[Operand]:
    if len(given) != len(specs):
        raise invalid(f"`{name}` has {len(given)} buffers for {len(specs)} descriptions")
    return [
        Operand(f"{name}[{at}]", spec, buffer.data, buffer.size, bool(on_host) and on_host[at])
        for at, (spec, buffer) in enumerate(zip(specs, given, strict=True))
    ]


class Job(NamedTuple):
    """A model with its buffers."""

    submit: Callable[[Any], None]
    """It takes the stream."""
    outputs: tuple[Spec, ...]
    """Their true descriptions."""
    can_repeat: bool = False


def bind(model: Model, call: Signature, inputs: list[Operand], outputs: list[Operand], stream: Any) -> Job:
    for each in inputs:
        if not each.spec.is_static:
            raise invalid(
                f"`{each.name}` is described as {list(each.spec.shape)}, and its dims must be known"
            )
    for each in (*inputs, *outputs):
        each.check_size()
    if model.launch:
        return Job(partial(model.launch, inputs, outputs), call.outputs)
    backend, values = current_backend(), [inputs[at] for at in value_inputs(call)]
    if any(each.spec.const is None and not each.on_host for each in values):
        aclrtSynchronizeStream(stream)  # earlier work may be writing them
    contents = tuple([each.content() for each in values])
    if is_dynamic := not all(spec.is_static for spec in model.signature.outputs):
        try:
            layouts = infer(call, contents, backend)
        except AclError:  # an op type that goes by its output's dims may have been given only their limits
            layouts = infer(call._replace(outputs=model.signature.outputs), contents, backend)
        found = zip(outputs, layouts, strict=True)
        outputs = [
            _resized(each, layout.shape) if layout and not each.spec.is_absent else each
            for each, layout in found
        ]
        call = call._replace(outputs=tuple([each.spec for each in outputs]))
    plan, read, written = prepare(call, contents, backend)
    used = [*(inputs[at] for at in read), *(outputs[at] for at in written)]
    driver, translation = backend.driver, Translation(call.op_type)
    with translation:
        uploads = {
            at: driver.upload(np.frombuffer(each.content(), np.uint8))
            for at, each in enumerate(used[: len(read)])
            if each.is_from_host and each.spec.nbytes
        }
        places = {
            at: place_of(
                Binding(each.name, each.address(), 0), each.spec.nbytes, each.spec.dtype.size, driver
            )
            for at, each in enumerate(used)
            if at not in uploads and each.spec.nbytes
        }
        addresses = [
            uploads[at].address if at in uploads else places[at].real_address if at in places else 0
            for at in range(len(used))
        ]
        plan.check_outputs(addresses)

    name, uses = f"the {call.op_type} operator", plan.uses(map(places.get, range(len(used))))

    def work(handle: object, _alive: object = places) -> None:
        with translation:
            plan.run_with_own_workspace(addresses, handle)
        if uploads:
            driver.synchronize(handle)  # before they go

    def submit(stream: Any) -> None:
        queue = working_context().stream(stream)
        note(queue.timeline, name, user_site(4), uses)
        queue.submit(driver, work)
        if is_dynamic:
            observe(queue.timeline.now(), waited=False)  # a device makes this call wait, for the true shapes

    return Job(submit, call.outputs, not (is_dynamic or values or uploads))


def _resized(output: Operand, shape: tuple[int, ...]) -> Operand:
    """The description gives the most that the output may be."""
    most = output.spec.shape
    fits = len(most) == len(shape) and all(
        limit == UNKNOWN or n <= limit for n, limit in zip(shape, most, strict=False)
    )
    if not fits and most != ANY_RANK:
        problem = f"`{output.name}` comes out as {list(shape)}, and is described as at most {list(most)}"
        raise AclError(Status.ACL_ERROR_OP_OUTPUT_NOT_MATCH, problem)
    return output._replace(spec=output.spec._replace(shape=shape, ranges=())).check_size()
