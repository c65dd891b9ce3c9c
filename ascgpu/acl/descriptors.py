"""Tensors, scalars and data buffers. None of them owns the memory that it points at."""

from __future__ import annotations

import enum
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..dtypes import DType
from ..errors import AclError, type_name
from ..ops.views import dense_strides
from ..status import Status
from .arguments import Handle, integer, invalid, live, member
from .constants import DTYPES, aclDataType, aclFormat

__all__ = [
    "aclCreateDataBuffer",
    "aclCreateScalar",
    "aclCreateTensor",
    "aclDataTypeSize",
    "aclDestroyDataBuffer",
    "aclDestroyScalar",
    "aclDestroyTensor",
    "aclGetDataBufferAddr",
    "aclGetDataBufferSizeV2",
    "aclGetDataType",
    "aclGetFormat",
    "aclGetRawTensorAddr",
    "aclGetStorageShape",
    "aclGetViewOffset",
    "aclGetViewShape",
    "aclGetViewStrides",
    "aclUpdateDataBuffer",
]

_INVALID = Status.ACLNN_ERR_PARAM_INVALID


@dataclass(eq=False)
class aclTensor(Handle):
    shape: tuple[int, ...]
    data_type: enum.IntEnum
    strides: tuple[int, ...]
    offset: int
    format: enum.IntEnum
    storage_shape: tuple[int, ...]
    address: int | None

    @property
    def dtype(self) -> DType:
        return DTYPES[self.data_type]


@dataclass(eq=False)
class aclScalar(Handle):
    value: bool | int | float | complex


@dataclass(eq=False)
class aclDataBuffer(Handle):
    data: Any
    size: int


def _data_type(dataType: int) -> enum.IntEnum:
    chosen = member("dataType", dataType, aclDataType)
    if chosen not in DTYPES:
        raise AclError(Status.ACL_ERROR_FEATURE_UNSUPPORTED, f"{chosen.name} is not implemented")
    return chosen


def _dims(name: str, values: Iterable[int]) -> tuple[int, ...]:
    if not isinstance(values, Iterable):
        raise invalid(f"`{name}` must be a list of ints, not {type_name(values)}")
    return tuple(integer(f"{name}[{axis}]", value) for axis, value in enumerate(values))


def aclDataTypeSize(dataType: int) -> int:
    return DTYPES[_data_type(dataType)].size


def aclCreateTensor(
    viewDims: Iterable[int],
    dataType: int,
    stride: Iterable[int] | None,
    offset: int,
    format: int,
    storageDims: Iterable[int] | None,
    tensorData: int | None,
) -> aclTensor:
    """Strides and the offset count elements. None stands for dense strides, and for the view's own dims."""
    shape = _dims("viewDims", viewDims)
    strides = dense_strides(shape, 1) if stride is None else _dims("stride", stride)
    if len(strides) != len(shape):
        raise invalid(f"`stride` has {len(strides)} entries, and `viewDims` has {len(shape)}")
    storage = shape if storageDims is None else _dims("storageDims", storageDims)
    address = None if tensorData is None else integer("tensorData", tensorData) or None
    layout = member("format", format, aclFormat)
    return aclTensor(
        shape, _data_type(dataType), strides, integer("offset", offset), layout, storage, address
    )


def _tensor(tensor: aclTensor) -> aclTensor:
    return live("tensor", tensor, aclTensor, _INVALID)


def aclDestroyTensor(tensor: aclTensor) -> None:
    _tensor(tensor).destroyed = True


def aclGetViewShape(tensor: aclTensor) -> list[int]:
    return list(_tensor(tensor).shape)


def aclGetViewStrides(tensor: aclTensor) -> list[int]:
    return list(_tensor(tensor).strides)


def aclGetViewOffset(tensor: aclTensor) -> int:
    return _tensor(tensor).offset


def aclGetStorageShape(tensor: aclTensor) -> list[int]:
    return list(_tensor(tensor).storage_shape)


def aclGetDataType(tensor: aclTensor) -> int:
    return _tensor(tensor).data_type


def aclGetFormat(tensor: aclTensor) -> int:
    return _tensor(tensor).format


def aclGetRawTensorAddr(tensor: aclTensor) -> int | None:
    return _tensor(tensor).address


def aclCreateScalar(value: Any, dataType: int) -> aclScalar:
    """The value is rounded to a float type; an integer type must hold it exactly."""
    dtype = DTYPES[_data_type(dataType)]
    number = value.item() if isinstance(value, np.generic | np.ndarray) and value.size == 1 else value
    if not isinstance(number, int | float | complex):
        raise invalid(f"`value` must be a number, not {type_name(value)}")
    try:
        with np.errstate(over="ignore"):
            held = dtype.numpy.type(float(number) if dtype.kind == "float" else number).item()  # type: ignore[arg-type]
    except (TypeError, ValueError, OverflowError):
        held = None
    if held is None or (dtype.is_integer and held != number):
        raise invalid(f"`value` is {number!r}, which {dtype} cannot hold")
    return aclScalar(held)


def aclDestroyScalar(scalar: aclScalar) -> None:
    live("scalar", scalar, aclScalar, _INVALID).destroyed = True


def aclCreateDataBuffer(data: Any, size: int) -> aclDataBuffer:
    buffer = aclDataBuffer(None, 0)
    aclUpdateDataBuffer(buffer, data, size)
    return buffer


def aclUpdateDataBuffer(dataBuffer: aclDataBuffer, data: Any, size: int) -> None:
    buffer, size = live("dataBuffer", dataBuffer, aclDataBuffer), integer("size", size)
    if data is None and size:
        raise invalid(f"`data` is None, so `size` must be 0, not {size}")
    buffer.data, buffer.size = data, size


def aclGetDataBufferAddr(dataBuffer: aclDataBuffer) -> Any:
    return live("dataBuffer", dataBuffer, aclDataBuffer).data


def aclGetDataBufferSizeV2(dataBuffer: aclDataBuffer) -> int:
    return live("dataBuffer", dataBuffer, aclDataBuffer).size


def aclDestroyDataBuffer(dataBuffer: aclDataBuffer) -> None:
    live("dataBuffer", dataBuffer, aclDataBuffer).destroyed = True
