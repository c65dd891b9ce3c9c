"""The JSON that `atc --singleop` takes, which stands in for the `.om` files that it would make."""

from __future__ import annotations

import json
from collections.abc import Mapping
from math import prod
from typing import Any

import numpy as np

from ...errors import AclError
from ...status import Status
from ..arguments import each_of, held, text
from ..constants import DTYPE_CODES, VALUES, aclDataType, aclFormat
from .attributes import KINDS
from .descriptions import UNKNOWN, Spec, checked_dims, checked_range
from .models import Model, Signature

OM_MAGIC = b"IMOD"
MAX_BYTES = 1 << 26
_TYPES = {
    **{each.name.removeprefix("ACL_").removeprefix("DT_").lower(): each for each in aclDataType},
    **{dtype.name: code for dtype, code in DTYPE_CODES.items()},
    **dict.fromkeys(("fp16", "half"), VALUES["ACL_FLOAT16"]),
}
_FORMATS = {each.name.removeprefix("ACL_").removeprefix("FORMAT_").lower(): each for each in aclFormat}
_FORMATS["reserved"] = _FORMATS["undefined"]


def refusal_of_om(source: str) -> AclError:
    problem = (
        "holds Ascend machine code, which cannot run here; pass the --singleop JSON that it was built from"
    )
    return AclError(Status.ACL_ERROR_PARSE_MODEL, f"{source} {problem}")


def parse(content: bytes, source: str) -> Any:
    if content.startswith(OM_MAGIC):
        raise refusal_of_om(source)
    if len(content) > MAX_BYTES:
        raise AclError(Status.ACL_ERROR_MODEL_SIZE_INVALID, f"{source} is larger than {MAX_BYTES >> 20} MiB")
    try:
        return json.loads(content)
    except (ValueError, RecursionError) as error:
        raise AclError(Status.ACL_ERROR_PARSE_FILE, f"{source} is not valid JSON: {error}") from None


def models_in(document: Any, source: str) -> list[Model]:
    try:
        if not isinstance(document, list) or not document:
            raise _wrong("the document", document, "a list of one or more operators")
        signatures = each_of("", document, _signature)
    except AclError as error:
        missing = error.code == Status.ACL_ERROR_FILE_MISSING_ATTR
        raise AclError(
            error.code if missing else Status.ACL_ERROR_FILE_ATTR_INVALID, f"{source}: {error.message}"
        ) from None
    return [Model(each, f"{source}, entry {index}") for index, each in enumerate(signatures)]


def _wrong(place: str, value: Any, wanted: str) -> AclError:
    return AclError(
        Status.ACL_ERROR_FILE_ATTR_INVALID, f"`{place}` is {json.dumps(value):.60}, and must be {wanted}"
    )


class _Object:
    """A JSON object, and where it is in its file. A null counts as missing."""

    def __init__(self, place: str, fields: Any) -> None:
        if not isinstance(fields, dict):
            raise _wrong(place, fields, "an object")
        self.place, self.fields = place, {key: value for key, value in fields.items() if value is not None}

    def __getitem__(self, key: str) -> tuple[str, Any]:
        if key not in self.fields:
            raise AclError(Status.ACL_ERROR_FILE_MISSING_ATTR, f"`{self.place}` has no {key!r}")
        return f"{self.place}.{key}", self.fields[key]

    def items(self, key: str) -> tuple[str, list[Any]]:
        place, value = self[key]
        if not isinstance(value, list):
            raise _wrong(place, value, "a list")
        return place, value

    def named(self, key: str, choices: Mapping[str, Any]) -> Any:
        place, value = self[key]
        name = text(place, value).strip().lower().removeprefix("dt_")
        if name not in choices:
            raise _wrong(place, value, f"one of {', '.join(choices)}")
        return choices[name]


def _signature(place: str, fields: Any) -> Signature:
    operator = _Object(place, fields)
    inputs, outputs = (each_of(*operator.items(key), _spec) for key in ("input_desc", "output_desc"))
    attributes = each_of(*operator.items("attr"), _attribute) if "attr" in operator.fields else ()
    if len(dict(attributes)) < len(attributes):
        raise _wrong(f"{place}.attr", [name for name, _ in attributes], "a list in which no name comes twice")
    attributes = tuple(sorted(attributes))
    return Signature(text(*operator["op"]).strip(), inputs, outputs, attributes, repr(attributes))


def _spec(place: str, fields: Any) -> Spec:
    tensor = _Object(place, fields)
    spec = Spec(tensor.named("type", _TYPES), tensor.named("format", _FORMATS), ())
    if spec.is_absent:
        return spec
    spec = spec._replace(shape=checked_dims(*tensor.items("shape")))
    if tensor.fields.get("shape_range"):
        pairs = list(each_of(*tensor.items("shape_range"), checked_range))
        if len(pairs) != spec.shape.count(UNKNOWN):
            raise _wrong(*tensor["shape_range"], f"one pair for each -1 of {list(spec.shape)}")
        spec = spec._replace(ranges=tuple(pairs.pop(0) if n == UNKNOWN else (n, n) for n in spec.shape))
    if not isinstance(is_const := tensor.fields.get("is_const", False), int):
        raise _wrong(*tensor["is_const"], "true or false")
    return spec._replace(const=_const(tensor, spec)) if is_const else spec


def _const(tensor: _Object, spec: Spec) -> bytes:
    values = each_of(*tensor.items("const_value"), lambda place, value: held(place, value, spec.dtype))
    if not spec.is_static or len(values) != prod(spec.shape):
        raise _wrong(*tensor["const_value"], f"the elements of shape {list(spec.shape)}")
    return np.array(values, spec.dtype.numpy).tobytes()


def _attribute(place: str, fields: Any) -> tuple[str, Any]:
    attribute = _Object(place, fields)
    kind = attribute.named("type", {name: name for name in KINDS})
    where, value = attribute.items("value") if kind.startswith("list_") else attribute["value"]
    if kind == "data_type" and isinstance(value, str):
        value = attribute.named("value", _TYPES)
    return text(*attribute["name"]), KINDS[kind](where, value)
