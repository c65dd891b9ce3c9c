"""Tensor descriptions: a type, a format and dims, with no strides and no data."""

from __future__ import annotations

import enum
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from math import prod
from typing import Any, NamedTuple

import numpy as np

from ...dtypes import DType
from ...errors import AclError, type_name
from ...status import Status
from ..arguments import Handle, each_of, integer, invalid, live, member, text
from ..constants import DTYPES, VALUES, aclDataType, aclFormat, aclMemType
from ..copies import aclrtMemcpy

__all__ = [
    "aclCreateTensorDesc",
    "aclDestroyTensorDesc",
    "aclGetTensorDescDimRange",
    "aclGetTensorDescDimV2",
    "aclGetTensorDescElementCount",
    "aclGetTensorDescFormat",
    "aclGetTensorDescName",
    "aclGetTensorDescNumDims",
    "aclGetTensorDescSize",
    "aclGetTensorDescType",
    "aclSetTensorConst",
    "aclSetTensorDescName",
    "aclSetTensorDynamicInput",
    "aclSetTensorFormat",
    "aclSetTensorOriginFormat",
    "aclSetTensorOriginShape",
    "aclSetTensorPlaceMent",
    "aclSetTensorShape",
    "aclSetTensorShapeRange",
    "aclSetTensorValueRange",
]

UNKNOWN, ANY_RANK, ANY_EXTENT = -1, (-2,), (1, -1)
Range = tuple[int, int]
"""The least and the most; -1 for no most."""


class Spec(NamedTuple):
    """All of a description that a model is matched on."""

    data_type: enum.IntEnum
    format: enum.IntEnum
    shape: tuple[int, ...]
    ranges: tuple[Range, ...] = ()
    """One for every dim, or none."""
    const: bytes | None = None

    @property
    def is_absent(self) -> bool:
        return self.data_type is VALUES["ACL_DT_UNDEFINED"]

    @property
    def is_static(self) -> bool:
        return min(self.shape, default=0) >= 0

    @property
    def dtype(self) -> DType:
        if self.data_type not in DTYPES:
            raise AclError(
                Status.ACL_ERROR_UNSUPPORTED_DATA_TYPE, f"{self.data_type.name} is not implemented"
            )
        return DTYPES[self.data_type]

    @property
    def nbytes(self) -> int:
        return 0 if self.is_absent or not self.is_static else prod(self.shape) * self.dtype.size

    def range_of(self, axis: int) -> Range:
        extent = self.shape[axis]
        return (extent, extent) if extent != UNKNOWN else self.ranges[axis] if self.ranges else ANY_EXTENT


@dataclass(eq=False)
class aclTensorDesc(Handle):
    spec: Spec
    name: str = ""
    on_host: bool = False


def checked_dims(name: str, dims: Iterable[int] | None) -> tuple[int, ...]:
    shape = () if dims is None else each_of(name, dims, partial(integer, low=-2))
    if ANY_RANK[0] in shape and shape != ANY_RANK:
        raise invalid(f"`{name}` is {list(shape)}, and -2, for an unknown rank, must stand alone")
    return shape


def checked_range(name: str, pair: Iterable[int]) -> Range:
    ends = each_of(name, pair, partial(integer, low=-1))
    if len(ends) != 2 or ends[0] < 0 or 0 <= ends[1] < ends[0]:
        raise invalid(f"`{name}` is {list(ends)}, and must be [least, most], with -1 for no most")
    return ends[0], ends[1]


def bytes_of(name: str, data: Any, size: int | None) -> bytes:
    """The first bytes of an array or a buffer, or those at a pinned or device address."""
    if isinstance(data, int | np.integer):
        content = bytearray(integer(f"the size of {name}", size))
        aclrtMemcpy(content, len(content), data, len(content), VALUES["ACL_MEMCPY_DEFAULT"])
        return bytes(content)
    try:
        whole = data.tobytes() if isinstance(data, np.ndarray) else bytes(memoryview(data))
    except TypeError:
        raise invalid(f"`{name}` must be an array, a buffer or an address, not {type_name(data)}") from None
    if size is not None and integer(f"the size of {name}", size) > len(whole):
        raise invalid(f"`{name}` has {len(whole)} bytes, and {size} are needed")
    return whole[:size]


def _desc(desc: aclTensorDesc) -> aclTensorDesc:
    return live("desc", desc, aclTensorDesc)


def _change(desc: aclTensorDesc, **fields: Any) -> None:
    spec = _desc(desc).spec._replace(**fields)
    if spec.const is not None and len(spec.const) != spec.nbytes:
        raise invalid(f"the constant has {len(spec.const)} bytes, and the description has {spec.nbytes}")
    desc.spec = spec


def aclCreateTensorDesc(dataType: int, dims: Iterable[int] | None, format: int) -> aclTensorDesc:
    """A dim of -1 is unknown. `ACL_DT_UNDEFINED` describes an optional tensor that is absent."""
    kind, layout = member("dataType", dataType, aclDataType), member("format", format, aclFormat)
    return aclTensorDesc(Spec(kind, layout, checked_dims("dims", dims)))


def aclDestroyTensorDesc(desc: aclTensorDesc) -> None:
    _desc(desc).destroyed = True


def aclGetTensorDescType(desc: aclTensorDesc) -> int:
    return _desc(desc).spec.data_type


def aclGetTensorDescFormat(desc: aclTensorDesc) -> int:
    return _desc(desc).spec.format


def aclGetTensorDescName(desc: aclTensorDesc) -> str:
    return _desc(desc).name


def aclGetTensorDescSize(desc: aclTensorDesc) -> int:
    """In bytes; 0 while a dim is unknown."""
    return _desc(desc).spec.nbytes


def aclGetTensorDescElementCount(desc: aclTensorDesc) -> int:
    spec = _desc(desc).spec
    return prod(spec.shape) if spec.is_static else 0


def aclGetTensorDescNumDims(desc: aclTensorDesc) -> int:
    shape = _desc(desc).spec.shape
    return VALUES["ACL_UNKNOWN_RANK"] if shape == ANY_RANK else len(shape)


def _axis(desc: aclTensorDesc, index: int) -> int:
    shape = _desc(desc).spec.shape
    if shape == ANY_RANK or integer("index", index) >= len(shape):
        raise invalid(f"`index` is {index}, and the dims are {list(shape)}")
    return index


def aclGetTensorDescDimV2(desc: aclTensorDesc, index: int) -> int:
    return _desc(desc).spec.shape[_axis(desc, index)]


def aclGetTensorDescDimRange(desc: aclTensorDesc, index: int) -> list[int]:
    return list(_desc(desc).spec.range_of(_axis(desc, index)))


def aclSetTensorShapeRange(desc: aclTensorDesc, dimsRange: Iterable[Iterable[int]]) -> None:
    """One pair for every dim. That of a known dim has it at both ends."""
    shape, ranges = _desc(desc).spec.shape, each_of("dimsRange", dimsRange, checked_range)
    pairs = zip(shape, ranges, strict=False)
    if len(ranges) != len(shape) or any(n != UNKNOWN and pair != (n, n) for n, pair in pairs):
        raise invalid(f"`dimsRange` is {list(map(list, ranges))}, which does not fit the dims {list(shape)}")
    _change(desc, ranges=ranges)


def aclSetTensorValueRange(desc: aclTensorDesc, valueRange: Iterable[Iterable[int]]) -> None:
    """It is checked, and not needed: the values themselves are read."""
    _desc(desc)
    each_of("valueRange", valueRange, partial(each_of, convert=partial(integer, low=-(1 << 63))))


def aclSetTensorConst(desc: aclTensorDesc, dataBuffer: Any, length: int | None = None) -> None:
    """The host data is copied now."""
    _change(desc, const=bytes_of("dataBuffer", dataBuffer, length))


def aclSetTensorPlaceMent(desc: aclTensorDesc, memType: int) -> None:
    _desc(desc).on_host = member("memType", memType, aclMemType) is not VALUES["ACL_MEMTYPE_DEVICE"]


def aclSetTensorDescName(desc: aclTensorDesc, name: str) -> None:
    _desc(desc).name = text("name", name)


def aclSetTensorDynamicInput(desc: aclTensorDesc, dynamicInputName: str) -> None:
    """It is checked, and not needed: tensors are taken in their order."""
    _desc(desc)
    text("dynamicInputName", dynamicInputName)


def aclSetTensorFormat(desc: aclTensorDesc, format: int) -> None:
    """The format that the data is in."""
    _change(desc, format=member("format", format, aclFormat))


def aclSetTensorShape(desc: aclTensorDesc, dims: Iterable[int] | None) -> None:
    """The dims that the data has in that format."""
    _change(desc, shape=checked_dims("dims", dims), ranges=())


def aclSetTensorOriginFormat(desc: aclTensorDesc, format: int) -> None:
    """It is checked, and not needed: operators go by the format that the data is in."""
    _desc(desc)
    member("format", format, aclFormat)


def aclSetTensorOriginShape(desc: aclTensorDesc, dims: Iterable[int] | None) -> None:
    _desc(desc)
    checked_dims("dims", dims)
