"""Compiling and executing single operators."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from ...drivers.thread import selected_device
from ...errors import AclError
from ...memory.space import GLOBAL_MEMORY
from ...runtime.selection import current_backend
from ...status import Status
from ..arguments import Handle, live, member
from ..constants import VALUES, aclopCompileType, aclopEngineType
from ..descriptors import aclDataBuffer
from .attributes import KINDS, aclopAttr
from .built_in import prepare, value_inputs
from .descriptions import Spec, aclTensorDesc
from .execution import Job, bind, buffers_of, operands
from .inference import inferred
from .models import MODELS, Model, Signature, described, signature_of

__all__ = [
    "aclopCast",
    "aclopCompile",
    "aclopCompileAndExecute",
    "aclopCreateHandle",
    "aclopCreateHandleForCast",
    "aclopDestroyHandle",
    "aclopExecWithHandle",
    "aclopExecute",
    "aclopExecuteV2",
    "aclopInferShape",
]

Descs = Iterable[aclTensorDesc]
Buffers = Iterable[aclDataBuffer]


@dataclass(eq=False)
class aclopHandle(Handle):
    """A call, and once it is matched its model."""

    call: Signature
    on_host: list[bool]
    outputs: tuple[aclTensorDesc, ...]
    model: Model | None = None

    def run(self, inputs: Buffers, outputs: Buffers, stream: Any) -> tuple[Spec, ...]:
        """Queue the work, and give the outputs' true descriptions."""
        call, read, written = self.call, buffers_of("inputs", inputs), buffers_of("outputs", outputs)
        model = self.model = self.model or self._match(read)
        places = [(each.data, each.size) for each in (*read, *written) if type(each.data) is int]
        is_on_device = len(places) == len(read) + len(written) and not any(self.on_host)
        key = call, model, current_backend(), selected_device(), len(read), *places
        jobs = GLOBAL_MEMORY.calls
        job: Job | None = jobs.get(key) if is_on_device else None
        if job is None:
            given = operands("inputs", read, call.inputs, self.on_host)
            job = bind(model, call, given, operands("outputs", written, call.outputs), stream)
            if is_on_device and job.can_repeat:
                jobs.keep(key, job)
        job.submit(stream)
        return job.outputs

    def _match(self, inputs: Sequence[aclDataBuffer]) -> Model:
        """Host data is as good as a constant, for a model that has one."""
        call = self.call
        if not any(self.on_host) or call in MODELS.cache:
            return MODELS.match(call)
        specs = (
            each.spec._replace(const=each.check_size().content()) if each.on_host else each.spec
            for each in operands("inputs", inputs, call.inputs, self.on_host)
        )
        return MODELS.match(call._replace(inputs=tuple(specs)))

    def compile(self) -> aclopHandle:
        """Make the call its own model, and check all of it that can be checked without data."""
        call = self.call
        constants = [call.inputs[at].const for at in value_inputs(call)]
        if call.is_static and None not in constants:
            prepare(call, tuple(constants), current_backend())
        self.model = self.model or Model(call, "aclopCompile")
        return self


def _call(opType: str, inputDesc: Descs, outputDesc: Descs, attr: aclopAttr | None) -> aclopHandle:
    inputs, outputs = described("inputDesc", inputDesc), described("outputDesc", outputDesc)
    if True in [each.on_host for each in outputs]:
        raise AclError(
            Status.ACL_ERROR_FEATURE_UNSUPPORTED, "`outputDesc`: outputs on the host are not implemented"
        )
    return aclopHandle(
        signature_of(opType, inputs, outputs, attr), [each.on_host for each in inputs], outputs
    )


def aclopExecuteV2(
    opType: str,
    inputDesc: Descs,
    inputs: Buffers,
    outputDesc: Descs,
    outputs: Buffers,
    attr: aclopAttr | None,
    stream: Any,
) -> None:
    """Match a model and queue it. Where the model is dynamic, `outputDesc` is given the true shapes."""
    call = _call(opType, inputDesc, outputDesc, attr)
    for desc, spec in zip(call.outputs, call.run(inputs, outputs, stream), strict=True):
        desc.spec = spec


def aclopExecute(
    opType: str,
    inputDesc: Descs,
    inputs: Buffers,
    outputDesc: Descs,
    outputs: Buffers,
    attr: aclopAttr | None,
    stream: Any,
) -> None:
    """The deprecated form, which leaves `outputDesc` as it is."""
    warnings.warn("aclopExecute is deprecated; use aclopExecuteV2", DeprecationWarning, stacklevel=3)
    _call(opType, inputDesc, outputDesc, attr).run(inputs, outputs, stream)


def _compiled(call: aclopHandle, engineType: int, compileFlag: int, opPath: None) -> aclopHandle:
    member("engineType", engineType, aclopEngineType)
    if (
        member("compileFlag", compileFlag, aclopCompileType) is not VALUES["ACL_COMPILE_SYS"]
        or opPath is not None
    ):
        problem = "ACL_COMPILE_UNREGISTERED and `opPath` are not implemented; use aclopCreateKernel"
        raise AclError(Status.ACL_ERROR_FEATURE_UNSUPPORTED, problem)
    call.model = MODELS.cache.get(call.call)
    model = call.model or call.compile().model
    assert model
    MODELS.remember(model)
    return call


def aclopCompile(
    opType: str,
    inputDesc: Descs,
    outputDesc: Descs,
    attr: aclopAttr | None,
    engineType: int = 0,
    compileFlag: int = 0,
    opPath: None = None,
) -> None:
    """Make a model of these descriptions, static or dynamic, with no file."""
    _compiled(_call(opType, inputDesc, outputDesc, attr), engineType, compileFlag, opPath)


def aclopCompileAndExecute(
    opType: str,
    inputDesc: Descs,
    inputs: Buffers,
    outputDesc: Descs,
    outputs: Buffers,
    attr: aclopAttr | None,
    engineType: int,
    compileFlag: int,
    opPath: None,
    stream: Any,
) -> None:
    call = _static(_call(opType, inputDesc, outputDesc, attr))
    _compiled(call, engineType, compileFlag, opPath).run(inputs, outputs, stream)


def _static(call: aclopHandle) -> aclopHandle:
    if not call.call.is_static:
        problem = "a description has an unknown dim, which only aclopCompile and aclopExecuteV2 take"
        raise AclError(Status.ACL_ERROR_OP_UNSUPPORTED_DYNAMIC, problem)
    return call


def aclopCreateHandle(
    opType: str, inputDesc: Descs, outputDesc: Descs, opAttr: aclopAttr | None
) -> aclopHandle:
    """Match once. The handle keeps its model, whatever becomes of the cache and of the descriptions."""
    handle = _static(_call(opType, inputDesc, outputDesc, opAttr))
    model = MODELS.match(handle.call)
    handle.model = model._replace(signature=handle.call)
    return handle if model.launch else handle.compile()


def aclopExecWithHandle(handle: aclopHandle, inputs: Buffers, outputs: Buffers, stream: Any) -> None:
    live("handle", handle, aclopHandle).run(inputs, outputs, stream)


def aclopDestroyHandle(handle: aclopHandle) -> None:
    live("handle", handle, aclopHandle).destroyed = True


def aclopCreateHandleForCast(srcDesc: aclTensorDesc, dstDesc: aclTensorDesc, truncate: int) -> aclopHandle:
    """It needs no model. `truncate` is reserved: a float is always cut toward zero to make an integer."""
    KINDS["bool"]("truncate", truncate)
    source, target = live("srcDesc", srcDesc, aclTensorDesc), live("dstDesc", dstDesc, aclTensorDesc)
    return _static(
        _call("Cast", [source], [target], aclopAttr({"dst_type": int(target.spec.data_type)}))
    ).compile()


def aclopCast(
    srcDesc: aclTensorDesc,
    srcBuffer: aclDataBuffer,
    dstDesc: aclTensorDesc,
    dstBuffer: aclDataBuffer,
    truncate: int,
    stream: Any,
) -> None:
    aclopCreateHandleForCast(srcDesc, dstDesc, truncate).run([srcBuffer], [dstBuffer], stream)


def aclopInferShape(
    opType: str, inputDesc: Descs, inputs: Buffers, outputDesc: Descs, attr: aclopAttr | None
) -> None:
    """Give `outputDesc` exact dims, or -1 and a range, or [-2]. The buffers are host memory, or null."""
    call = _call(opType, inputDesc, outputDesc, attr)
    for desc, spec in zip(
        call.outputs,
        inferred(call.call, operands("inputs", buffers_of("inputs", inputs), call.call.inputs)),
        strict=True,
    ):
        desc.spec = spec
