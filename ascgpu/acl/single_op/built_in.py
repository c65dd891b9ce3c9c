"""A signature as a call of one of ascgpu's own op types: its arguments, its output shapes and its plan."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from difflib import get_close_matches
from functools import lru_cache
from inspect import Parameter as Declared
from typing import Any, NamedTuple

from ...backends.interface import Backend
from ...drivers.libraries import Layout
from ...errors import AclError
from ...memory.arrays import dense_strides
from ...ops.graph import OpType, op_types
from ...ops.parameters import Kind, Parameter
from ...ops.rules import blamed
from ...ops.tracing import SKIPPED, trace
from ...status import Status
from ..constants import DTYPES, PLAIN_FORMATS
from ..plans import DevicePlan
from .descriptions import ANY_RANK, UNKNOWN, Spec
from .models import Signature, values_of

_REORDERING = ("Transpose", "Permute", "Reshape")
"""Their input and output may name their axes differently."""
_ACLNN_CODES = (Status.ACLNN_ERR_PARAM_INVALID, Status.ACLNN_ERR_PARAM_NULLPTR)
_CODES = {".dtype`": Status.ACL_ERROR_UNSUPPORTED_DATA_TYPE, "format": Status.ACL_ERROR_FORMAT_NOT_MATCH}
"""The status for an operator's complaint, by what it mentions."""


class Translation(AbstractContextManager[object]):
    """Operators raise aclnn's statuses, and in this block those become aclop's."""

    def __init__(self, op_type: str) -> None:
        self._op_type = op_type

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, AclError) and error.code in _ACLNN_CODES:
            codes = (code for word, code in _CODES.items() if word in error.message)
            message = blamed(self._op_type, error).message
            raise AclError(next(codes, Status.ACL_ERROR_INVALID_PARAM), message, error.kind) from None


def op_type_of(name: str) -> OpType:
    if name not in op_types():
        close = "".join(f"; there is {each}" for each in get_close_matches(name, op_types(), 1))
        raise AclError(Status.ACL_ERROR_OP_NOT_FOUND, f"the op type {name!r} is not implemented{close}")
    return op_types()[name]


def _dealt(side: str, count: int, takes_many: Sequence[bool], least: int) -> list[range]:
    """Which descriptions each input or output takes. A list takes all that the others leave."""
    most = count if any(takes_many) else len(takes_many)
    if not least <= count <= most:
        code = (
            Status.ACL_ERROR_OP_INPUT_NOT_MATCH
            if side == "inputDesc"
            else Status.ACL_ERROR_OP_OUTPUT_NOT_MATCH
        )
        allowed = f"at least {least}" if count < least else f"at most {most}"
        raise AclError(code, f"`{side}` has {count} descriptions, and must have {allowed}")
    shares, start = [], 0
    for many in takes_many:
        size = max(1, count - len(takes_many) + 1) if many else 1
        shares.append(range(min(start, count), min(start := start + size, count)))
    return shares


@lru_cache(1024)
def input_shares(name: str, count: int) -> list[tuple[Parameter, range]]:
    operator, inputs, _ = op_type_of(name)
    parameters = operator.parameters[:inputs]
    least = max((at + 1 for at, each in enumerate(parameters) if not each.optional), default=0)
    shares = _dealt("inputDesc", count, [each.kind is Kind.TENSORS for each in parameters], least)
    return list(zip(parameters, shares, strict=True))


def value_inputs(call: Signature) -> list[int]:
    """Those whose values, and not just their shapes, decide what the operator does."""
    shares = input_shares(call.op_type, len(call.inputs))
    return [
        at
        for each, share in shares
        if not each.holds_tensors
        for at in share
        if not call.inputs[at].is_absent
    ]


def _layout(spec: Spec) -> Layout | None:
    return None if spec.is_absent else Layout(spec.dtype, spec.shape, dense_strides(spec.shape))


def _value(parameter: Parameter, value: Any, code: Status) -> Any:
    try:
        if parameter.kind is Kind.DTYPE:
            return DTYPES[value]
        lone = isinstance(value, list) and len(value) == 1 and parameter.kind is not Kind.INTS
        return parameter.plain(value[0] if lone else value)
    except KeyError:
        raise AclError(
            code, f"`{parameter.name}` is {value!r}, which is no aclDataType that is implemented"
        ) from None
    except AclError as error:
        raise AclError(code, error.message) from None


def _check_formats(call: Signature, entry: OpType) -> None:
    specs = [each for each in (*call.inputs, *call.outputs) if not each.is_absent]
    private = next((each.format for each in specs if each.format not in PLAIN_FORMATS), None)
    orders = {each.format.name for each in specs if len(each.shape) >= 4} - {"ACL_FORMAT_ND"}
    if any(each.name == "formats" for each in entry.operator.parameters):
        return
    if entry.lanewise and len({(each.format, each.shape) for each in specs if each.is_static}) == 1:
        return
    if private is not None or (len(orders) > 1 and not call.op_type.startswith(_REORDERING)):
        given = private.name if private is not None else " with ".join(sorted(orders))
        raise AclError(
            Status.ACL_ERROR_FORMAT_NOT_MATCH, f"{call.op_type} cannot take {given}; convert with TransData"
        )


def _arguments(call: Signature, contents: Sequence[bytes]) -> list[Any]:
    entry, values = op_type_of(call.op_type), dict(zip(value_inputs(call), contents, strict=True))
    _check_formats(call, entry)
    arguments: list[Any] = []
    for parameter, share in input_shares(call.op_type, len(call.inputs)):
        given = [
            _value(parameter, values_of(call.inputs[at], values[at]), Status.ACL_ERROR_OP_INPUT_NOT_MATCH)
            if at in values
            else _layout(call.inputs[at])
            for at in share
        ]
        arguments.append(given if parameter.kind is Kind.TENSORS else next(iter(given), None))
    return arguments + _attributes(call, entry)


def _attributes(call: Signature, entry: OpType) -> list[Any]:
    code, given, first = Status.ACL_ERROR_OP_ATTR_NOT_MATCH, dict(call.attributes), call.outputs[0]
    own = entry.attributes
    values = {each.name: _value(each, given.pop(each.name), code) for each in own if each.name in given}
    values = {
        "dtype": None if first.is_absent else first.dtype,
        "out_shape": first.shape if first.is_static else None,
        "formats": " ".join(
            each.format.name.removeprefix("ACL_").removeprefix("FORMAT_")
            for each in (*(it for it in call.inputs if not it.is_absent), *call.outputs)
        ),
    } | {each.name: values.get(each.name, each.default) for each in own}
    if given:
        known = ", ".join(each.name for each in own) or "none"
        raise AclError(code, f"{call.op_type} has no attribute {next(iter(given))!r}; it has {known}")
    for each in (each for each in own if values[each.name] is Declared.empty):
        raise AclError(code, f"{call.op_type} needs the attribute {each.name!r}")
    return [values[each.name] for each in entry.operator.parameters[entry.inputs :]]


def _outputs(call: Signature, layout: Callable[[Spec], Any]) -> list[Any]:
    declared = op_type_of(call.op_type).operator.outputs
    least = max((at + 1 for at, each in enumerate(declared) if not each.optional), default=1)
    shares = _dealt("outputDesc", len(call.outputs), [each.many for each in declared], least)
    given = ([layout(call.outputs[at]) for at in share] for share in shares)
    return [
        each if output.many else next(iter(each), SKIPPED)
        for output, each in zip(declared, given, strict=True)
    ]


def _flattened(results: Sequence[Any]) -> list[int | None]:
    return [slot for each in results for slot in (each if isinstance(each, list) else [each])]


def _with_first_shape(call: Signature, shape: tuple[int, ...]) -> Signature:
    return call._replace(outputs=(call.outputs[0]._replace(shape=shape, ranges=()), *call.outputs[1:]))


@lru_cache(1024)
def infer(call: Signature, contents: tuple[bytes, ...], backend: Backend) -> list[Layout | None]:
    """For inputs of known shapes, each output's type and shape; None for one that is not written."""
    if call.outputs and UNKNOWN in (partial := call.outputs[0].shape):
        # The dims that are known may say how much padding to cut.
        guess = infer(_with_first_shape(call, ANY_RANK), contents, backend)[0]
        if guess and len(guess.shape) == len(partial):
            known = tuple(found if n == UNKNOWN else n for n, found in zip(partial, guess.shape, strict=True))
            call = _with_first_shape(call, known)
    with Translation(call.op_type):
        outputs = _outputs(call, lambda spec: None)
        traced = trace(op_type_of(call.op_type).operator, _arguments(call, contents), outputs, backend)
    return [
        None if slot is None else traced.slots[slot].layout
        for slot in _flattened(traced.results)[: len(call.outputs)]
    ]


class Prepared(NamedTuple):
    plan: DevicePlan
    inputs: list[int]
    """For each of the plan's input slots, which description it is; and then likewise for its outputs."""
    outputs: list[int]


@lru_cache(1024)
def prepare(call: Signature, contents: tuple[bytes, ...], backend: Backend) -> Prepared:
    """Every shape is known."""
    with Translation(call.op_type):
        outputs = _outputs(call, lambda spec: _layout(spec) or SKIPPED)
        for output, given in zip(op_type_of(call.op_type).operator.outputs, outputs, strict=True):
            if not output.optional and any(each is SKIPPED for each in _flattened([given])):
                problem = f"{call.op_type}: the output `{output.name}` is absent, and is not optional"
                raise AclError(Status.ACL_ERROR_OP_OUTPUT_NOT_MATCH, problem)
        plan = DevicePlan(op_type_of(call.op_type).operator, _arguments(call, contents), outputs, backend)
    values = value_inputs(call)
    inputs = [at for at, spec in enumerate(call.inputs) if not spec.is_absent and at not in values]
    return Prepared(
        plan, inputs, [at for at, slot in enumerate(_flattened(plan.results)) if slot is not None]
    )
