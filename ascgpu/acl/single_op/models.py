"""The models that are loaded or compiled, and matching a call against them."""

from __future__ import annotations

import threading
from collections import OrderedDict
from collections.abc import Callable, Iterable, Iterator
from difflib import SequenceMatcher
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from ...errors import AclError
from ...status import Status
from .. import session
from ..arguments import all_live, live, text
from .attributes import aclopAttr
from .descriptions import ANY_RANK, UNKNOWN, Spec, aclTensorDesc


class Signature(NamedTuple):
    op_type: str
    inputs: tuple[Spec, ...]
    outputs: tuple[Spec, ...]
    attributes: tuple[tuple[str, Any], ...]
    """In the order of their names."""
    spelling: str = ""
    """Of the attributes, because `==` does not tell 0.0 from -0.0."""

    @property
    def is_static(self) -> bool:
        return all(spec.is_static for spec in (*self.inputs, *self.outputs))


class Model(NamedTuple):
    signature: Signature
    source: str
    launch: Callable[..., None] | None = None
    """What a selector chose. Without one, the op type is ascgpu's own."""


def described(name: str, descs: Iterable[aclTensorDesc]) -> tuple[aclTensorDesc, ...]:
    return all_live(name, descs, aclTensorDesc)


def signature_of(
    opType: str, inputs: Iterable[aclTensorDesc], outputs: Iterable[aclTensorDesc], attr: aclopAttr | None
) -> Signature:
    values = {} if attr is None else live("attr", attr, aclopAttr).values
    attributes = tuple(sorted(values.items()))
    results = tuple([desc.spec._replace(const=None) if desc.spec.const else desc.spec for desc in outputs])
    specs = tuple([desc.spec for desc in inputs])
    return Signature(text("opType", opType), specs, results, attributes, repr(attributes))


class _Registry:
    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.clear()

    def clear(self) -> None:
        self.directory: str | None = None
        self.loaded: dict[Signature, Model] = {}
        self.cache: OrderedDict[Signature, Model] = OrderedDict()
        """Those that were compiled or selected, the least recently used first."""
        self.limit: int | None = None

    def remember(self, model: Model) -> None:
        with self.lock:
            self.cache[model.signature] = model
            self.cache.move_to_end(model.signature)
            self.trim()

    def trim(self) -> None:
        """What a selector chose ages only under a limit from `aclopSetMaxOpQueueNum`."""
        excess = len(self.cache) - (self.limit or session.configuration().max_opqueue_num)
        ageing = (key for key, model in self.cache.items() if self.limit or not model.launch)
        for key in list(islice(ageing, max(excess, 0))):
            if key != next(reversed(self.cache)):
                del self.cache[key]

    def match(self, call: Signature) -> Model:
        with self.lock:
            model = self.cache.get(call) or self.loaded.get(call) or self._search(call)
            if model.signature in self.cache:
                self.cache.move_to_end(model.signature)
            return model

    def _search(self, call: Signature) -> Model:
        models = [*self.cache.values(), *self.loaded.values()]
        if not models:
            raise AclError(
                Status.ACL_ERROR_OP_NOT_FOUND,
                f"no model is loaded for {call.op_type}; call aclopSetModelDir, aclopLoad or aclopCompile",
            )
        alike = [
            (list(_differences(call, each.signature)), each)
            for each in models
            if each.signature.op_type == call.op_type
        ]
        if not alike:
            nearest = max(
                models, key=lambda each: SequenceMatcher(None, each.signature.op_type, call.op_type).ratio()
            )
            name = nearest.signature.op_type
            problem = f"`opType` is {call.op_type!r}, and the nearest model ({nearest.source}) has {name!r}"
            raise AclError(Status.ACL_ERROR_OP_TYPE_NOT_MATCH, problem)
        differences, nearest = min(alike, key=lambda each: len(each[0]))
        if differences:
            code, field, given, wanted = differences[0]
            problem = (
                f"`{field}` is {given}, and the nearest {call.op_type} model ({nearest.source}) has {wanted}"
            )
            raise AclError(code, problem)
        return nearest


MODELS = _Registry()
session.AT_FINALIZE.append(MODELS.clear)


def _differences(call: Signature, model: Signature) -> Iterator[tuple[Status, str, object, object]]:
    sides = {
        "inputDesc": (Status.ACL_ERROR_OP_INPUT_NOT_MATCH, call.inputs, model.inputs),
        "outputDesc": (Status.ACL_ERROR_OP_OUTPUT_NOT_MATCH, call.outputs, model.outputs),
    }
    for name, (code, given, wanted) in sides.items():
        if len(given) != len(wanted):
            yield code, f"len({name})", len(given), len(wanted)
        for index, pair in enumerate(zip(given, wanted, strict=False)):
            yield from ((code, f"{name}[{index}].{field}", a, b) for field, a, b in _fields(*pair))
    ours, theirs = dict(call.attributes), dict(model.attributes)
    for name in sorted(ours | theirs):
        spelled = [repr(each[name]) if name in each else "unset" for each in (ours, theirs)]
        if spelled[0] != spelled[1] and ours.get(name) != theirs.get(name):  # NaN is only spelled alike
            yield Status.ACL_ERROR_OP_ATTR_NOT_MATCH, f"attr[{name!r}]", spelled[0], spelled[1]


def _fields(given: Spec, wanted: Spec) -> Iterator[tuple[str, object, object]]:
    if given.data_type is not wanted.data_type:
        yield "type", given.data_type.name, wanted.data_type.name
    if given.is_absent or wanted.is_absent:
        return
    if given.format is not wanted.format:
        yield "format", given.format.name, wanted.format.name
    if not _fits(given.shape, wanted):
        dims = (
            n if n != UNKNOWN else "{}..{}".format(*wanted.range_of(axis)).removesuffix("-1")
            for axis, n in enumerate(wanted.shape)
        )
        yield "shape", list(given.shape), f"[{', '.join(map(str, dims))}]"
    if wanted.const is not None and given.const != wanted.const:
        yield "const", given.const and values_of(given, given.const), values_of(wanted, wanted.const)


def _fits(shape: tuple[int, ...], wanted: Spec) -> bool:
    if wanted.shape == ANY_RANK:
        return True
    ranges = [wanted.range_of(axis) for axis in range(len(wanted.shape))]
    if not wanted.ranges:  # an empty tensor is a tensor too
        ranges = [(0, -1) if n == UNKNOWN else (n, n) for n in wanted.shape]
    return len(shape) == len(ranges) and all(
        n == model or (least <= n and (n <= most or most < 0))
        for n, model, (least, most) in zip(shape, wanted.shape, ranges, strict=True)
    )


def values_of(spec: Spec, content: bytes) -> list[Any]:
    values: list[Any] = np.frombuffer(content, spec.dtype.numpy).tolist()
    return values
